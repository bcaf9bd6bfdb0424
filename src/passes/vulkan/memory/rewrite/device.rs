//! Accesses through device addresses. Each sees the memory there as an array of what it accesses, or of pieces of that
//! if it is not aligned.
//!
//! ```text
//! a load of f32 at %bits + 8        %words: <2 x i32> = G_BITCAST %bits
//!                                   %block: ptr(PhysicalStorageBuffer, {[? x f32]}) = OpBitcast %words
//!                                   %p = OpAccessChain %block, 0, 2
//!                                   %x = OpLoad %p, Aligned, 4
//! ```

use std::sync::Arc;

use crate::base::{Loc, Result};
use crate::ir::{Body, Cursor, Decoration, Flags, Kind, Operand, Registry, Space, StructType, Type, TypeData};
use crate::passes::vulkan::memory::chains::{Budget, Layout, Lowering, Shapes, Style};
use crate::passes::vulkan::memory::origins::{Access, Action, Address, DeviceAddress};
use crate::passes::vulkan::memory::{Bounds, Code, Declaration, Length, Offset, Term};
use crate::tables::grammar::spv;
use crate::tables::{TypeSet, op};

const SPACE: Space = Space::PhysicalStorageBuffer;

pub struct DeviceMemory<'a> {
    pub shapes: &'a mut Shapes,
    pub storable: TypeSet,
    pub budget: &'a Budget,
    /// The module orders memory, so invocations may exchange data.
    pub is_coherent: bool,
    /// What [`nonuniform_zero`] has given, for the loads that need it.
    pub zero: Option<Operand>,
}

impl DeviceMemory<'_> {
    /// `operands` and `flags` are the instruction's.
    pub fn access(
        &mut self,
        code: &mut Code,
        access: &Access,
        at: DeviceAddress,
        operands: &[Operand],
        flags: Flags,
    ) -> Result<Operand> {
        let registry = code.registry;
        let shape = self.shapes.of(registry, access.ty, Style::Explicit);
        let unit = shape.least.min(access.align.max(1).into());
        let is_whole = matches!(access.action, Action::Pointer(_)) || !shape.ty.is_aggregate() && unit == shape.least;
        let element = if is_whole { shape.ty } else { Type::int(unit as u32 * 8) };
        let is_pointer = matches!(access.action, Action::Pointer(_));
        let is_in_words = !is_pointer && !element.scalar().is_in(self.storable) && element.kind() != Kind::Signed;
        let element = if is_in_words { Type::I32 } else { element };
        let stride = registry.size_of(element).max(1);
        let own_type =
            if let Action::Pointer(slot) = access.action { Some(code.type_of(operands[slot])) } else { None };
        let own_type = own_type.filter(|ty| ty.space() == Some(SPACE));

        let is_aligned = !is_in_words || access.align >= 4;
        let inside = if is_aligned && own_type.is_none() && at.offset % stride as i64 == 0 { at.offset } else { 0 };
        let bits = match at.offset - inside {
            0 => at.bits,
            rest => code.build(op::G_ADD, Type::I64, &[at.bits, code.int(Type::I64, rest)]),
        };
        let words = code.words(bits);
        if let Some(ty) = own_type {
            return Ok(code.build(op::OpBitcast, ty, &[words]));
        }
        let mut offset = Offset::fixed(inside);
        let words = if is_aligned { words } else { start_of_word(code, words, access.align.max(1), &mut offset) };
        let words = match self.zero.filter(|_| !matches!(access.action, Action::Store)) {
            Some(zero) => code.build(op::G_OR, code.type_of(words), &[words, zero]),
            None => words,
        };
        let layout = self.layout(code, element, stride);
        let block = code.build(op::OpBitcast, registry.pointer_to(layout.ty(), SPACE), &[words]);
        let mut lowering = Lowering::new(code, &layout, block, flags & Flags::VOLATILE);
        let value = lowering.perform(access, &Address { offset, ..Address::default() }, operands);
        lowering.check(self.budget).map(|()| value)
    }

    fn layout(&mut self, code: &Code, element: Type, stride: u64) -> Layout {
        let shape = self.shapes.array(code.registry, element, stride, Length::RunTime, Style::Explicit);
        let coherent = self.is_coherent.then(|| (0, Decoration::new(spv::Decoration::Coherent, &[])));
        let block = StructType {
            members: [shape.ty].into(),
            offsets: [0].into(),
            block: true,
            member_decorations: coherent.into_iter().collect(),
            ..StructType::default()
        };
        let declaration =
            Declaration { space: SPACE, ty: shape.ty, handle: None, descriptors: None, loc: Loc::UNKNOWN };
        let wrapper = Some(code.registry.intern_type(TypeData::Struct(block)));
        Layout { wrapper, ..Layout::declared(declaration, Arc::new(shape), false) }
    }
}

/// The address of the word that holds the byte at `address`, a multiple of `align`. The rest is added to `offset`.
fn start_of_word(code: &mut Code, address: Operand, align: u32, offset: &mut Offset) -> Operand {
    let stride = align.into();
    let [low, high] = [0, 1].map(|lane| code.extract(Type::I32, address, lane));
    let rest = code.word_op(op::G_UREM, low, 4);
    let index = code.word_op(op::G_UDIV, rest, stride);
    offset.add(code, Term { index, stride, bounds: Bounds::up_to(3 / u64::from(align)) });
    let start = code.build(op::G_XOR, Type::I32, &[low, rest]);
    code.build(op::G_CONSTRUCT, Type::I32.vector(2), &[start, high])
}

/// Two zero words that a driver takes to differ between invocations. An address that includes them is not uniform, so
/// a load from it waits for its branch. All compute shaders have subgroups, and a work-group may have one invocation.
pub fn nonuniform_zero(body: &mut Body, registry: &Registry) -> Option<Operand> {
    let first = body.all_insts().find(|&inst| body[inst].op != op::G_ALLOCA)?;
    let mut cursor = Cursor::before(body, registry, first);
    let lane = cursor.build(op::G_BUILTIN, Type::I32, &[Operand::Lit(spv::BuiltIn::SubgroupLocalInvocationId)]);
    let next = cursor.op_imm(op::G_ADD, lane, 1);
    let even = cursor.op(op::G_MUL, &[lane, next]);
    let zero = cursor.op_imm(op::G_AND, even, 1);
    Some(cursor.build(op::G_CONSTRUCT, Type::I32.vector(2), &[zero, cursor.u32(0)]))
}

//! How passes make instructions.

use cranelift_entity::packed_option::PackedOption;

use super::{Body, Flags, fold};
use crate::base::{Block, Inst, Line, Loc};
use crate::ir::{Operand, Operands, Registry, Type};
use crate::tables::{Opcode, ResultRule, op};

/// The type that `op` gives for operands of these types, where they decide it.
#[inline]
pub fn result_type(registry: &Registry, op: Opcode, operand_type: impl Fn(usize) -> Type) -> Option<Type> {
    Some(match op.info().result {
        ResultRule::Nothing => Type::VOID,
        ResultRule::OfOperand(index) => operand_type(index.into()),
        ResultRule::BoolLikeFirst => Type::BOOL.like(operand_type(0)),
        ResultRule::ElementOfOperand(index) => operand_type(index.into()).scalar(),
        ResultRule::WithFlag(index) => {
            let ty = operand_type(index.into());
            registry.tuple(&[ty, Type::BOOL.like(ty)])
        }
        ResultRule::Given(_) => return None,
    })
}

/// A place in a block to insert at, with the source position that new instructions get.
pub struct Cursor<'a> {
    pub body: &'a mut Body,
    pub registry: &'a Registry,
    pub loc: Loc,
    pub line: PackedOption<Line>,
    block: Block,
    next: Option<Inst>,
}

impl<'a> Cursor<'a> {
    pub fn at_end(body: &'a mut Body, registry: &'a Registry, block: Block, loc: Loc) -> Cursor<'a> {
        Cursor { body, registry, loc, line: None.into(), block, next: None }
    }

    /// Before `inst`, at its source position. For a parameter, at the start of the function.
    #[inline]
    pub fn before(body: &'a mut Body, registry: &'a Registry, inst: Inst) -> Cursor<'a> {
        let (block, next) = match body.block_of(inst) {
            Some(block) => (block, Some(inst)),
            None => {
                let entry = body.entry().unwrap_or_else(|| body.create_block());
                (entry, body.first_inst(entry))
            }
        };
        Cursor { loc: body[inst].loc, line: body[inst].line, body, registry, block, next }
    }

    /// At the first place where the result of `inst` can be used: after it and after any phis.
    pub fn after(body: &'a mut Body, registry: &'a Registry, inst: Inst) -> Cursor<'a> {
        let mut cursor = Cursor::before(body, registry, inst);
        while let Some(next) = cursor.next.filter(|&next| next == inst || cursor.body[next].op.is_phi()) {
            cursor.next = cursor.body.next_inst(next);
        }
        cursor
    }

    pub fn block(&self) -> Block {
        self.block
    }

    /// Goes before `next` of `block`, or to its end, and keeps the source position.
    pub fn move_to(&mut self, block: Block, next: Option<Inst>) {
        (self.block, self.next) = (block, next);
    }

    #[inline]
    pub fn type_of(&self, operand: Operand) -> Type {
        self.body.type_of(self.registry, operand)
    }

    /// Inserts exactly this instruction.
    #[inline]
    pub fn insert(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Inst {
        let inst = self.body.create_before((self.block, self.next), op, ty, operands, self.loc);
        self.body[inst].line = self.line;
        inst
    }

    /// The value of this instruction, which is inserted only if it does not fold.
    pub fn build(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Operand {
        self.build_with(op, ty, operands, Flags::empty())
    }

    pub fn build_with(&mut self, op: Opcode, ty: Type, operands: &[Operand], flags: Flags) -> Operand {
        fold(self.registry, self.body, op, ty, operands, flags).unwrap_or_else(|| {
            let inst = self.insert(op, ty, operands);
            self.body[inst].flags = flags;
            inst.into()
        })
    }

    /// [`Cursor::build`] for an opcode whose operands decide its type. Any other gets that of the first operand.
    pub fn op(&mut self, op: Opcode, operands: &[Operand]) -> Operand {
        let operand_type = |index: usize| operands.get(index).map_or(Type::VOID, |&operand| self.type_of(operand));
        let ty = result_type(self.registry, op, operand_type).unwrap_or_else(|| operand_type(0));
        self.build(op, ty, operands)
    }

    /// A binary operation on `value` and an integer of the same type.
    pub fn op_imm(&mut self, op: Opcode, value: Operand, imm: i64) -> Operand {
        let imm = self.int(self.type_of(value), imm);
        self.op(op, &[value, imm])
    }

    pub fn int(&self, ty: Type, value: i64) -> Operand {
        self.registry.int(ty, value).into()
    }

    pub fn u32(&self, value: u32) -> Operand {
        self.registry.u32(value).into()
    }

    pub fn bitcast(&mut self, ty: Type, value: Operand) -> Operand {
        self.build(op::G_BITCAST, ty, &[value])
    }

    /// `value` as a `ty`, which differs from its own type at most in where it points.
    pub fn cast_pointer(&mut self, ty: Type, value: Operand) -> Operand {
        let cast = if self.type_of(value).space() == ty.space() { op::G_BITCAST } else { op::G_ADDRSPACE_CAST };
        self.build(cast, ty, &[value])
    }

    pub fn zext_or_trunc(&mut self, ty: Type, value: Operand) -> Operand {
        self.resize(op::G_ZEXT, ty, value)
    }

    pub fn sext_or_trunc(&mut self, ty: Type, value: Operand) -> Operand {
        self.resize(op::G_SEXT, ty, value)
    }

    fn resize(&mut self, extend: Opcode, ty: Type, value: Operand) -> Operand {
        self.build(if ty.bits() < self.type_of(value).bits() { op::G_TRUNC } else { extend }, ty, &[value])
    }

    /// A member, an element or a lane.
    pub fn extract(&mut self, composite: Operand, index: u32) -> Operand {
        let ty = self.registry.member(self.type_of(composite), index.into()).unwrap_or(Type::VOID);
        self.build(op::G_EXTRACT, ty, &[composite, Operand::Lit(index)])
    }

    /// A scalar `value` in the shape of `shape`. A vector stays as it is.
    pub fn splat(&mut self, value: Operand, shape: Type) -> Operand {
        let ty = self.type_of(value);
        if ty.is_vector() || !shape.is_vector() {
            return value;
        }
        self.build(op::G_CONSTRUCT, ty.like(shape), &Operands::from_elem(value, shape.lanes() as usize))
    }

    pub fn load(&mut self, ty: Type, pointer: Operand, align: u32) -> Operand {
        self.insert(op::G_LOAD, ty, &[pointer, Operand::Lit(align)]).into()
    }

    pub fn store(&mut self, pointer: Operand, value: Operand, align: u32) -> Inst {
        self.insert(op::G_STORE, Type::VOID, &[pointer, value, Operand::Lit(align)])
    }

    /// `pointer`, moved by `index` values of type `element`.
    pub fn gep(&mut self, pointer: Operand, element: Type, index: Operand) -> Operand {
        self.build(op::G_GEP, self.type_of(pointer), &[pointer, element.into(), index])
    }

    pub fn offset_by(&mut self, pointer: Operand, bytes: i64) -> Operand {
        self.gep(pointer, Type::I8, self.int(self.registry.size_type(), bytes))
    }
}

//! Access chains, and what else computes with addresses. MIR's pointers have no pointee, so it moves into the
//! instruction.
//!
//! ```text
//! %p = OpInBoundsPtrAccessChain %ptr_float %a %i      becomes      %p = G_GEP inbounds %a, f32, %i
//! ```

use cranelift_entity::EntityRef;

use super::body::BodyReader;
use super::cooperative::Element;
use super::stream::{Instruction, Words};
use super::types::count;
use super::{Definition, malformed, unsupported};
use crate::base::{Global, Result};
use crate::ir::{Flags, Kind, Operand, Operands, Space, Type};
use crate::tables::{Opcode, op};

/// How a kind of access chain is spelled.
pub struct Chain {
    is_in_bounds: bool,
    /// Its first index steps over whole pointees.
    steps: bool,
    /// It names the type that it goes into.
    is_untyped: bool,
}

impl Chain {
    pub fn of(op: Opcode) -> Option<Chain> {
        let (is_in_bounds, steps, is_untyped) = match op {
            op::OpAccessChain => (false, false, false),
            op::OpInBoundsAccessChain => (true, false, false),
            op::OpPtrAccessChain => (false, true, false),
            op::OpInBoundsPtrAccessChain => (true, true, false),
            op::OpUntypedAccessChainKHR => (false, false, true),
            op::OpUntypedInBoundsAccessChainKHR => (true, false, true),
            op::OpUntypedPtrAccessChainKHR => (false, true, true),
            op::OpUntypedInBoundsPtrAccessChainKHR => (true, true, true),
            _ => return None,
        };
        Some(Chain { is_in_bounds, steps, is_untyped })
    }
}

impl BodyReader<'_> {
    pub(super) fn access_chain(&mut self, instruction: Instruction, chain: Chain) -> Result<Operand> {
        let reader = self.reader;
        let registry = self.registry;
        let mut words = instruction.words;
        let named = chain.is_untyped.then(|| reader.ty(words.id()?)).transpose()?;
        let base_id = words.id()?;
        let mut indices = words.ids().map(|id| Ok(self.value(id)?.operand)).collect::<Result<Operands>>()?;
        let flags = if chain.is_in_bounds { Flags::INBOUNDS } else { Flags::empty() };
        if let Some(&Definition::BuiltIns { first, count, is_arrayed }) = reader.definitions.get(&base_id) {
            let global = self.builtin_member(first, count, usize::from(is_arrayed), &mut indices)?;
            indices.insert(0, registry.u32(0).into());
            return self.gep(registry.address_of(global).into(), registry.globals[global].ty, &indices, flags);
        }
        let (base, space) = self.pointer(base_id)?;
        self.expect(base, reader.ty(instruction.ty()?)?.value)?;
        let whole = named.map_or_else(|| self.typed_pointee(base), Ok)?.in_space(space);
        if !chain.steps {
            indices.insert(0, registry.u32(0).into());
        }
        let mut reached = whole;
        let mut element = None;
        for &index in indices.get(1..).ok_or_else(|| malformed("this access chain needs an element"))? {
            let member = registry.member(reached, count(registry, index).unwrap_or(u64::MAX));
            let scalar = registry.cooperative_element(reached);
            element = scalar.map(|_| (reached, index));
            reached = member.or(scalar).ok_or_else(|| malformed("an index of this access chain names no member"))?;
        }
        indices.truncate(indices.len() - usize::from(element.is_some()));
        if let Some(pointee) = reader.pointee(instruction.ty()?)? {
            reader.expect(reached, pointee.in_space(space))?;
        }
        let mut address = base.operand;
        let stride = reader.ty(base.ty)?.stride.map(u64::from).filter(|&stride| stride != registry.size_of(whole));
        if let Some(stride) = stride.filter(|_| chain.steps) {
            let step = std::mem::replace(&mut indices[0], registry.u32(0).into());
            address = self.gep(address, registry.array(Type::I8, stride), &[step], flags)?;
        }
        let address = self.gep(address, whole, &indices, flags)?;
        if let Some((matrix, index)) = element {
            self.elements.insert(instruction.id()?, Element { address, matrix, index });
        }
        Ok(address)
    }

    /// Takes the index of the member, which is at `position`, out of a path into a block of built-ins.
    fn builtin_member(&self, first: Global, members: u32, position: usize, path: &mut Operands) -> Result<Global> {
        let index = path
            .get(position)
            .ok_or_else(|| unsupported("a block of built-ins can only be accessed by its members"))?;
        let member = count(self.registry, *index).filter(|&member| member < members.into());
        let member = member.ok_or_else(|| malformed("an index of this access chain names no member"))?;
        path.remove(position);
        Ok(Global::new(first.index() + member as usize))
    }

    fn gep(&mut self, base: Operand, element: Type, indices: &[Operand], mut flags: Flags) -> Result<Operand> {
        let registry = self.registry;
        // Front ends mark the index, the address or what is loaded, so one mark counts for all descriptors.
        if self.reader.outline.has_nonuniform
            && let Some(data) = registry.as_global(base).map(|global| &registry.globals[global])
            && (data.descriptor_array || data.space == Space::UniformConstant)
            && indices.get(1).is_some_and(|index| index.as_reg().is_some())
        {
            flags |= Flags::NONUNIFORM;
        }
        let operands: Operands = [base, element.into()].iter().chain(indices).copied().collect();
        let address = self.emit(op::G_GEP, self.type_of(base), &operands)?;
        if let Some(inst) = address.as_reg().filter(|_| address != base) {
            self.body[inst].flags = flags;
        }
        Ok(address)
    }

    pub(super) fn array_length(&mut self, ty: Type, mut words: Words) -> Result<Operand> {
        let (buffer, _) = self.pointer(words.id()?)?;
        let block = self.typed_pointee(buffer)?.stored;
        let member = u64::from(words.word()?);
        words.end()?;
        let is_open = |array: Type| array.kind() == Kind::Array && self.registry.member_count(array) == 0;
        if member + 1 != self.registry.member_count(block) || !self.registry.member(block, member).is_some_and(is_open)
        {
            return Err(malformed("OpArrayLength takes a struct, and its last member, which is a run-time array"));
        }
        let length = self.emit(op::G_RESOURCE_LENGTH, Type::I32, &[buffer.operand])?;
        if ty == Type::I32 { Ok(length) } else { self.emit(op::G_ZEXT, ty, &[length]) }
    }

    pub(super) fn difference(&mut self, ty: Type, mut words: Words) -> Result<Operand> {
        let size_type = self.registry.size_type();
        let (a, space) = self.pointer(words.id()?)?;
        let (b, _) = self.pointer(words.id()?)?;
        words.end()?;
        let size = self.reader.pointee(a.ty)?.map_or(1, |pointee| self.registry.size_of(pointee.in_space(space)));
        let stride = self.reader.ty(a.ty)?.stride.map_or(size, u64::from);
        if !ty.is_int() || ty.is_vector() {
            return Err(malformed("OpPtrDiff gives an integer"));
        }
        let addresses =
            [self.emit(op::G_PTRTOINT, size_type, &[a.operand])?, self.emit(op::G_PTRTOINT, size_type, &[b.operand])?];
        let mut cursor = self.cursor();
        let bytes = cursor.op(op::G_SUB, &addresses);
        let elements = cursor.op_imm(op::G_SDIV, bytes, stride.max(1) as i64);
        Ok(cursor.sext_or_trunc(ty, elements))
    }
}

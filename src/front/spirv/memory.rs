//! Local variables, loads, stores and copies.
//!
//! ```text
//! %b = OpLoad %bool %p      becomes, in a shader,      %b = G_ICMP_NE (G_LOAD i32 %p), 0
//! ```
//!
//! The Vulkan memory model says of each access whether others may see it. MIR says so of a variable, by `Coherent`.

use super::annotations::Decorations;
use super::body::BodyReader;
use super::stream::{Fields, Id, Instruction, Words, take_bits};
use super::symbols::Variable;
use super::types::DeclaredType;
use super::{Reader, Value, malformed};
use crate::base::Result;
use crate::ir::{Decoration, Flags, Kind, Operand, Space, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{Decoration as Decorated, ImageOperands, MemoryAccess};
use crate::tables::{Opcode, op};

const SHARES_MEMORY: u32 =
    MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible | MemoryAccess::NonPrivatePointer;
const SHARES_TEXEL: u32 =
    ImageOperands::MakeTexelAvailable | ImageOperands::MakeTexelVisible | ImageOperands::NonPrivateTexel;

bitflags::bitflags! {
    /// What accesses have said in the terms of the Vulkan memory model.
    #[derive(Clone, Copy, Default)]
    pub struct Sharing: u8 {
        const BUFFERS = 1;
        const IMAGES = 1 << 1;
        const VOLATILE_IMAGES = 1 << 2;
    }
}

/// What the memory operands of an access say.
#[derive(Clone, Default)]
struct Access {
    align: Option<u32>,
    flags: Flags,
    is_shared: bool,
    decorations: Vec<Decoration>,
}

impl Reader<'_> {
    fn share(&self, sharing: Sharing) {
        self.sharing.set(self.sharing.get() | sharing);
    }

    /// Decorates all buffers, or all storage images, if an access to any of them was shared.
    pub(super) fn make_coherent(&mut self) {
        let sharing = self.sharing.get();
        let registry = &mut self.module.registry;
        for global in registry.globals.keys().filter(|_| !sharing.is_empty()) {
            let data = &registry.globals[global];
            let handle = registry.member(data.ty, 0).unwrap_or(data.ty);
            let is_image = handle.kind() == Kind::Image && !registry.is_read_only_image(handle);
            let wanted = [
                (Decorated::Coherent, data.space == Space::StorageBuffer && sharing.contains(Sharing::BUFFERS)),
                (Decorated::Coherent, is_image && sharing.contains(Sharing::IMAGES)),
                (Decorated::Volatile, is_image && sharing.contains(Sharing::VOLATILE_IMAGES)),
            ];
            let symbol = &mut registry.globals[global].symbol;
            for (kind, is_wanted) in wanted {
                if is_wanted && symbol.decoration(kind).is_none() {
                    symbol.decorations.push(Decoration::new(kind, &[]));
                }
            }
        }
    }
}

impl<'a> BodyReader<'a> {
    /// Takes what belongs to the Vulkan memory model out of the operands of an instruction that may stay.
    pub(super) fn leave_memory_model(&self, fields: &mut Fields) {
        let of_texel = take_bits(fields, OperandKind::ImageOperands, SHARES_TEXEL | ImageOperands::VolatileTexel);
        let mut sharing = Sharing::empty();
        sharing.set(Sharing::BUFFERS, take_bits(fields, OperandKind::MemoryAccess, SHARES_MEMORY) != 0);
        sharing.set(Sharing::IMAGES, of_texel != 0);
        sharing.set(Sharing::VOLATILE_IMAGES, of_texel & ImageOperands::VolatileTexel != 0);
        self.reader.share(sharing);
    }

    pub(super) fn pointer(&self, id: Id) -> Result<(Value, Space)> {
        let value = self.value(id)?;
        let ty = self.type_of(value.operand);
        Ok((value, ty.space().filter(|_| !ty.is_vector()).ok_or_else(|| malformed(format!("{id} is no pointer")))?))
    }

    pub(super) fn typed_pointee(&self, pointer: Value) -> Result<&'a DeclaredType> {
        self.reader.pointee(pointer.ty)?.ok_or_else(|| malformed("this instruction needs a pointer with a pointee"))
    }

    /// A kernel's memory is aligned as OpenCL C's types are, and a shader's may be packed down to its scalars.
    fn natural_alignment(&self, ty: Type) -> u32 {
        match ty {
            _ if self.reader.outline.is_kernel => self.registry.align_of(ty) as u32,
            _ if ty.is_aggregate() || ty.is_handle() => 1,
            _ => self.registry.align_of(ty.scalar()) as u32,
        }
    }

    fn access(&self, words: &mut Words) -> Result<Access> {
        let mut access = Access::default();
        if words.is_empty() {
            return Ok(access);
        }
        let mask = words.enumerant(OperandKind::MemoryAccess)?;
        access.is_shared = mask & SHARES_MEMORY != 0;
        for bit in OperandKind::MemoryAccess.values_in(mask) {
            let mut scopes = |kind| Ok(Decoration::new(kind, &[self.reader.operand(words.id()?)?]));
            match bit {
                MemoryAccess::Volatile => access.flags |= Flags::VOLATILE,
                MemoryAccess::Nontemporal => access.flags |= Flags::NONTEMPORAL,
                MemoryAccess::Aligned => access.align = Some(words.word()?),
                MemoryAccess::MakePointerAvailable | MemoryAccess::MakePointerVisible => drop(self.value(words.id()?)?),
                MemoryAccess::AliasScopeINTELMask => access.decorations.push(scopes(Decorated::AliasScopeINTEL)?),
                MemoryAccess::NoAliasINTELMask => access.decorations.push(scopes(Decorated::NoAliasINTEL)?),
                _ => {}
            }
        }
        Ok(access)
    }

    /// Makes the instruction of an `access` to `space`.
    fn emit_access(
        &mut self,
        op: Opcode,
        ty: Type,
        operands: &[Operand],
        space: Space,
        access: Access,
    ) -> Result<Operand> {
        let Access { mut flags, is_shared, decorations, .. } = access;
        match space {
            Space::StorageBuffer if is_shared => self.reader.share(Sharing::BUFFERS),
            // A device address has no variable to decorate.
            Space::PhysicalStorageBuffer if is_shared => flags |= Flags::VOLATILE,
            _ => {}
        }
        let result = self.emit(op, ty, operands)?;
        if let Operand::Reg(inst) = result {
            self.body[inst].flags = flags;
            decorations.into_iter().for_each(|decoration| self.body.decorate(inst, decoration));
        }
        Ok(result)
    }

    /// The type that memory has where `pointer` is accessed as `declared`. A number needs no sign for that.
    fn accessed_type(&self, pointer: Value, space: Space, declared: &DeclaredType) -> Result<Type> {
        if let Some(pointee) = self.reader.pointee(pointer.ty)? {
            self.reader.expect(declared.value, pointee.value)?;
        }
        let held = declared.in_space(space);
        Ok(if held.kind() == Kind::Signed { declared.value } else { held })
    }

    fn read_memory(&mut self, pointer: Id, declared: &DeclaredType, access: Access) -> Result<Operand> {
        if let Some(&element) = self.elements.get(&pointer) {
            return self.load_element(element, declared.value);
        }
        let (pointer, space) = self.pointer(pointer)?;
        let held = self.accessed_type(pointer, space, declared)?;
        let align = access.align.unwrap_or_else(|| self.natural_alignment(held));
        let value = self.emit_access(op::G_LOAD, held, &[pointer.operand, align.into()], space, access)?;
        self.convert(value, declared.value)
    }

    fn write_memory(&mut self, pointer: Id, value: Operand, declared: &DeclaredType, access: Access) -> Result<()> {
        if let Some(&element) = self.elements.get(&pointer) {
            return self.store_element(element, value);
        }
        let (pointer, space) = self.pointer(pointer)?;
        let held = self.accessed_type(pointer, space, declared)?;
        let align = access.align.unwrap_or_else(|| self.natural_alignment(held));
        let operands = [pointer.operand, self.convert(value, held)?, align.into()];
        self.emit_access(op::G_STORE, Type::VOID, &operands, space, access).map(drop)
    }

    pub(super) fn load(&mut self, ty: Id, mut words: Words) -> Result<Operand> {
        let pointer = words.id()?;
        let access = self.access(&mut words)?;
        words.end()?;
        self.read_memory(pointer, self.reader.ty(ty)?, access)
    }

    pub(super) fn store(&mut self, mut words: Words) -> Result<()> {
        let pointer = words.id()?;
        let value = self.value(words.id()?)?;
        let access = self.access(&mut words)?;
        words.end()?;
        self.write_memory(pointer, value.operand, self.reader.ty(value.ty)?, access)
    }

    pub(super) fn copy_memory(&mut self, instruction: Instruction) -> Result<()> {
        let reader = self.reader;
        let mut words = instruction.words;
        let ids = [words.id()?, words.id()?];
        let size = (instruction.op == op::OpCopyMemorySized).then(|| self.value(words.id()?)).transpose()?;
        let writing = self.access(&mut words)?;
        let reading = if words.is_empty() { writing.clone() } else { self.access(&mut words)? };
        words.end()?;
        let (to, space) = self.pointer(ids[0])?;
        let (from, _) = self.pointer(ids[1])?;
        let size = match size {
            Some(size) => size.operand,
            None => {
                let declared = reader.pointee(to.ty)?.map_or_else(|| self.typed_pointee(from), Ok)?;
                if !reader.outline.is_kernel {
                    let value = self.read_memory(ids[1], declared, reading)?;
                    return self.write_memory(ids[0], value, declared, writing);
                }
                self.accessed_type(from, space, declared)?;
                self.registry.bits(self.registry.size_type(), self.registry.store_size_of(declared.stored)).into()
            }
        };
        let operands =
            [to.operand, from.operand, size, writing.align.unwrap_or(1).into(), reading.align.unwrap_or(1).into()];
        reader.share(if reading.is_shared { Sharing::BUFFERS } else { Sharing::empty() });
        let access = Access { flags: writing.flags | reading.flags, decorations: Vec::new(), ..writing };
        self.emit_access(op::G_MEMCPY, Type::VOID, &operands, space, access).map(drop)
    }

    pub(super) fn variable(&mut self, instruction: Instruction, decorations: &mut Decorations) -> Result<Operand> {
        let Variable { space, held, initializer } = self.reader.variable_operands(instruction)?;
        if space != Space::Function || self.body.entry() != Some(self.block) {
            return Err(malformed("a variable of a function is in its first block, and in the storage class Function"));
        }
        let align = decorations.take_word(Decorated::Alignment).unwrap_or(self.registry.align_of(held.stored) as u32);
        // Its initializer becomes a store.
        decorations.take(Decorated::NonWritable);
        let variable = self.emit(op::G_ALLOCA, Type::pointer(space), &[held.stored.into(), align.into()])?;
        if let Some(initializer) = initializer.map(|id| self.reader.value(id)).transpose()? {
            self.expect(initializer, held.value)?;
            let value = self.convert(initializer.operand, held.stored)?;
            self.emit(op::G_STORE, Type::VOID, &[variable, value, align.into()])?;
        }
        Ok(variable)
    }

    pub(super) fn variable_length_array(&mut self, instruction: Instruction, ty: Type) -> Result<Operand> {
        let mut words = instruction.words;
        let count = self.value(words.id()?)?.operand;
        let element = self.reader.pointee(instruction.ty()?)?.map_or(Type::I8, |element| element.stored);
        words.end()?;
        self.emit(op::G_ALLOCA, ty, &[element.into(), self.natural_alignment(element).into(), count])
    }
}

//! Types. Each has several forms in MIR, which `forms` converts between.
//!
//! ```text
//! OpTypeStruct %int %bool      as a value {i32, i1}      in memory {i32, i32}      between stages {s32, i1}
//! ```

use std::collections::BTreeMap;

use super::annotations::Decorations;
use super::stream::{Id, Instruction, Words};
use super::{Reader, malformed, unsupported};
use crate::base::Result;
use crate::ir::{
    ConstData, Decoration, Operand, Registry, Slots, Space, StructType, Type, TypeData, is_matrix_decoration,
};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{Decoration as Kind, FPEncoding};
use crate::tables::{Opcode, op};
use crate::verify;

#[derive(Clone, Copy)]
pub struct DeclaredType {
    /// With no signs, and with no pointees.
    pub value: Type,
    /// With integers for the booleans that MIR would pack into bits, or into bytes that Vulkan may lack.
    pub stored: Type,
    /// With the signs that Vulkan wants of texels and stage variables, and with no layout.
    pub interface: Type,
    /// With both the signs and the layout, for the reflection of a buffer.
    pub described: Type,
    /// Of a pointer that has one.
    pub pointee: Option<Id>,
    /// The distance that `OpPtrAccessChain` takes a pointer to step by, if that is stated.
    pub stride: Option<u32>,
    /// It is a `BufferBlock` or an array of them, which is how storage buffers were spelled before SPIR-V 1.3.
    pub is_buffer_block: bool,
}

/// Picks one of the forms.
type Form = fn(&DeclaredType) -> Type;

impl DeclaredType {
    fn new(value: Type, stored: Type, interface: Type) -> DeclaredType {
        let described = if value.is_bool() { stored } else { interface };
        DeclaredType { value, stored, interface, described, pointee: None, stride: None, is_buffer_block: false }
    }

    fn plain(ty: Type) -> DeclaredType {
        DeclaredType::new(ty, ty, ty)
    }

    /// The form that a variable in `space` has.
    pub fn in_space(&self, space: Space) -> Type {
        if space.is_between_stages() || space == Space::Image { self.interface } else { self.stored }
    }
}

pub fn space(words: &mut Words) -> Result<Space> {
    let class = words.enumerant(OperandKind::StorageClass)?;
    Space::from_storage_class(class).ok_or_else(|| {
        let name = OperandKind::StorageClass.enumerant(class).map_or("", |class| class.name());
        unsupported(format!("the storage class {name} is not supported"))
    })
}

impl Reader<'_> {
    pub(super) fn ty(&self, id: Id) -> Result<&DeclaredType> {
        self.types.get(&id).ok_or_else(|| malformed(format!("{id} is no type that is defined here")))
    }

    /// What the pointer type `id` points to, unless it is untyped.
    pub(super) fn pointee(&self, id: Id) -> Result<Option<&DeclaredType>> {
        self.ty(id)?.pointee.map(|pointee| self.ty(pointee)).transpose()
    }

    pub(super) fn intern_type(&self, data: TypeData) -> Result<Type> {
        verify::intern_type(&self.module.registry, data)
    }

    pub(super) fn forward_pointer(&mut self, instruction: Instruction) -> Result<()> {
        let mut words = instruction.words;
        let id = words.id()?;
        let pointer = DeclaredType::plain(Type::pointer(space(&mut words)?));
        self.types.entry(id).or_insert(pointer);
        words.end()
    }

    pub(super) fn declare_type(&mut self, instruction: Instruction) -> Result<()> {
        let Instruction { op, mut words, .. } = instruction;
        let id = instruction.result.ok_or_else(|| unsupported(format!("{op} is not supported")))?;
        let mut decorations = self.decorations(id)?;
        let stride = decorations.take_word(Kind::ArrayStride);
        let declared = match op {
            op::OpTypeStruct => self.structure(id, words, decorations)?,
            op::OpTypeFunction => self.function_type(words)?,
            op::OpTypeArray | op::OpTypeRuntimeArray => self.array(op, words, stride)?,
            op::OpTypePointer | op::OpTypeUntypedPointerKHR => {
                let pointer = DeclaredType::plain(Type::pointer(space(&mut words)?));
                let pointee = (op == op::OpTypePointer).then(|| words.id()).transpose()?;
                pointee.map(|pointee| self.ty(pointee)).transpose()?;
                words.end()?;
                DeclaredType { pointee, stride, ..pointer }
            }
            op::OpTypeVoid | op::OpTypeBool | op::OpTypeInt | op::OpTypeFloat | op::OpTypeVector | op::OpTypeOpaque => {
                let simple = self.simple(op, &mut words)?;
                words.end()?;
                simple
            }
            _ => self.builtin(id, op, words)?,
        };
        match self.types.insert(id, declared) {
            Some(forward) if forward.value != declared.value => {
                Err(malformed(format!("{id} is not the pointer that OpTypeForwardPointer announced")))
            }
            _ => Ok(()),
        }
    }

    fn simple(&self, op: Opcode, words: &mut Words) -> Result<DeclaredType> {
        let is_kernel = self.outline.is_kernel;
        Ok(match op {
            op::OpTypeVoid => DeclaredType::plain(Type::VOID),
            op::OpTypeBool => DeclaredType::new(Type::BOOL, if is_kernel { Type::BOOL } else { Type::I32 }, Type::BOOL),
            op::OpTypeInt => {
                let bits = words.word()?.into();
                let ty = Type::checked_int(bits)?;
                match words.word()? {
                    _ if ty.is_bool() => return Err(unsupported("an integer of one bit is not supported")),
                    1 if !is_kernel => DeclaredType::new(ty, ty, Type::checked_signed(bits)?),
                    0 | 1 => DeclaredType::plain(ty),
                    _ => return Err(malformed("the signedness of an integer is 0 or 1")),
                }
            }
            op::OpTypeFloat => {
                let bits = words.word()?;
                let encoding = (!words.is_empty()).then(|| words.enumerant(OperandKind::FPEncoding)).transpose()?;
                DeclaredType::plain(match (bits, encoding) {
                    (16 | 32 | 64, None) => Type::float(bits),
                    (16, Some(FPEncoding::BFloat16KHR)) => Type::BF16,
                    _ => return Err(unsupported(format!("this float of {bits} bits is not supported"))),
                })
            }
            op::OpTypeVector => {
                let lane = self.ty(words.id()?)?;
                let lanes = words.word()?;
                if lanes < 2 {
                    return Err(malformed("a vector has at least two lanes"));
                }
                let stored = if lane.stored.is_bool() { Type::I8 } else { lane.stored };
                DeclaredType::new(
                    lane.value.checked_vector(lanes.into())?,
                    stored.vector(lanes),
                    lane.interface.vector(lanes),
                )
            }
            _ => DeclaredType::plain(self.intern_type(TypeData::Opaque(self.intern(&words.string()?)))?),
        })
    }

    fn array(&self, op: Opcode, mut words: Words, stride: Option<u32>) -> Result<DeclaredType> {
        let registry = &self.module.registry;
        let element = self.ty(words.id()?)?;
        let length = (op == op::OpTypeArray).then(|| self.constant_of(words.id()?)).transpose()?;
        words.end()?;
        let of = |element: Type, stride: Option<u32>| {
            self.intern_type(match length.map(|length| (length, count(registry, length.into()))) {
                None => TypeData::Array { element, length: None, stride },
                Some((_, Some(0))) => return Err(malformed("an array has at least one element")),
                Some((_, length @ Some(_))) => TypeData::Array { element, length, stride },
                Some((length, None)) => TypeData::SpecArray { element, length, stride },
            })
        };
        let array =
            DeclaredType::new(of(element.value, stride)?, of(element.stored, stride)?, of(element.interface, None)?);
        Ok(DeclaredType {
            described: of(element.described, stride)?,
            is_buffer_block: element.is_buffer_block,
            ..array
        })
    }

    fn structure(&self, id: Id, words: Words, mut decorations: Decorations) -> Result<DeclaredType> {
        let members = words.ids().map(|member| self.ty(member)).collect::<Result<Vec<_>>>()?;
        let is_buffer_block = decorations.take_flag(Kind::BufferBlock);
        let mut annotated = Vec::new();
        for (member, decorations) in (0..).zip(self.member_decorations(id, members.len())?) {
            annotated.extend(decorations.0.into_iter().map(|decoration| (member, decoration)));
        }
        let names = self.outline.member_names.get(&id).into_iter().flatten();
        let names = names.filter(|(member, name)| (*member as usize) < members.len() && !name.is_empty());
        let member_names: BTreeMap<_, _> = names.map(|(member, name)| (*member, self.intern(name))).collect();
        let is_offset = |(_, decoration): &&(u32, Decoration)| decoration.kind == Kind::Offset;
        let offsets: Box<[u32]> =
            annotated.iter().filter(is_offset).filter_map(|(_, it)| it.operands[0].as_lit()).collect();
        // Between stages only transform feedback gives an offset a meaning, and only some members may have one.
        let is_layout = |kind| is_matrix_decoration(kind) || kind == Kind::Offset && !self.outline.has_feedback;
        let interface = StructType {
            name: self.outline.names.get(&id).map(|name| self.intern(name)),
            member_names: member_names.into_iter().collect(),
            packed: decorations.take_flag(Kind::CPacked),
            block: decorations.take_flag(Kind::Block) || is_buffer_block,
            member_decorations: annotated.iter().filter(|(_, it)| !is_layout(it.kind)).cloned().collect(),
            ..StructType::default()
        };
        let laid_out = StructType {
            offsets: if offsets.len() == members.len() { offsets } else { Box::default() },
            member_decorations: annotated.iter().filter(|it| !is_offset(it)).cloned().collect(),
            ..interface.clone()
        };
        let of = |fields: &StructType, form: Form| {
            let members = members.iter().map(|member| form(member)).collect();
            self.intern_type(TypeData::Struct(StructType { members, ..fields.clone() }))
        };
        let value = of(&laid_out, |member| member.value)?;
        let stored = of(&laid_out, |member| member.stored)?;
        let described = of(&laid_out, |member| member.described)?;
        let interface = of(&interface, |member| member.interface)?;
        Ok(DeclaredType { described, is_buffer_block, ..DeclaredType::new(value, stored, interface) })
    }

    fn function_type(&self, mut words: Words) -> Result<DeclaredType> {
        let result = self.ty(words.id()?)?.value;
        let params = words.ids().map(|param| Ok(self.ty(param)?.value)).collect::<Result<_>>()?;
        Ok(DeclaredType::plain(self.intern_type(TypeData::Function { result, params })?))
    }

    fn builtin(&mut self, id: Id, op: Opcode, words: Words) -> Result<DeclaredType> {
        let mut operands = self.operands(words, Slots::of_opcode(op))?;
        if let (op::OpTypeImage, Some(texel)) = (op, words.ids().next()) {
            operands[0] = self.ty(texel)?.interface.into();
        }
        let ty = self.intern_type(TypeData::Builtin { op, operands: operands[..].into() })?;
        self.has_cooperative_matrices |= op == op::OpTypeCooperativeMatrixKHR;
        let name = self.outline.names.get(&id).map(|name| (ty, self.intern(name)));
        self.module.registry.type_names.extend(name);
        Ok(DeclaredType::plain(ty))
    }
}

/// The value of a plain scalar integer.
pub fn count(registry: &Registry, operand: Operand) -> Option<u64> {
    let constant = operand.as_const()?;
    match *registry.const_data(constant) {
        ConstData::Bits(bits) if registry.const_type(constant).is_int() => Some(bits),
        _ => None,
    }
}

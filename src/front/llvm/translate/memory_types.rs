//! For a type that the module's data layout lays out otherwise than SPIR-V's, one that has those sizes and offsets in
//! SPIR-V.
//!
//! ```text
//! with i128:128    { i32, i128 }        is held as    { i32, [3 x i32], i128 }
//! with ve          [2 x <3 x float>]    is held as    [2 x [3 x float]]
//! ```

use std::rc::Rc;

use hashbrown::HashMap;

use super::data_layout::{DataLayout, Extent};
use super::types::spelling;
use crate::base::{Error, Loc, Result};
use crate::ir::{Operand, Operands, Registry, StructType, Type, TypeData, round_up};
use crate::tables::op;

pub(super) struct MemoryTypes<'a> {
    layout: &'a DataLayout,
    registry: &'a Registry,
    aggregates: HashMap<Type, Rc<Aggregate>>,
    held: HashMap<Type, Rc<Held>>,
    stated: HashMap<Type, Type>,
}

/// An array or a struct in the module's layout.
struct Aggregate {
    extent: Extent,
    /// Of a struct's members.
    offsets: Vec<u64>,
    /// Its size, or an offset at any depth, is another in SPIR-V.
    differs: bool,
}

/// The type that holds another in memory.
pub(super) struct Held {
    pub ty: Type,
    /// For each member of a struct, its index in `ty`.
    pub indices: Vec<u32>,
}

// Types nest only so deep, so these may recurse.
impl<'a> MemoryTypes<'a> {
    pub fn new(layout: &'a DataLayout, registry: &'a Registry) -> Self {
        MemoryTypes { layout, registry, aggregates: HashMap::new(), held: HashMap::new(), stated: HashMap::new() }
    }

    pub fn extent(&mut self, ty: Type) -> Extent {
        if ty.is_aggregate() {
            return self.aggregate(ty).extent;
        }
        self.layout.extent(self.registry, ty).unwrap_or_else(|| Extent::in_spirv(self.registry, ty))
    }

    pub fn differs(&mut self, ty: Type) -> bool {
        if ty.is_aggregate() { self.aggregate(ty).differs } else { self.extent(ty).size != self.registry.size_of(ty) }
    }

    /// Of a member or an element.
    pub fn offset_of(&mut self, ty: Type, index: u64) -> u64 {
        match self.registry.type_data(ty) {
            Some(&TypeData::Array { element, .. }) => self.extent(element).size.wrapping_mul(index),
            _ => self.aggregate(ty).offsets[index as usize],
        }
    }

    fn aggregate(&mut self, ty: Type) -> Rc<Aggregate> {
        if let Some(known) = self.aggregates.get(&ty) {
            return known.clone();
        }
        let registry = self.registry;
        let aggregate = match (registry.struct_type(ty), registry.member(ty, 0)) {
            (Some(fields), _) => self.structure(ty, fields),
            (None, element) => {
                let element = element.unwrap_or(Type::I8);
                let Extent { size, align } = self.extent(element);
                let extent = Extent { size: size.saturating_mul(registry.member_count(ty)), align };
                Aggregate { extent, offsets: Vec::new(), differs: self.differs(element) }
            }
        };
        self.aggregates.entry(ty).or_insert(Rc::new(aggregate)).clone()
    }

    fn structure(&mut self, ty: Type, fields: &StructType) -> Aggregate {
        let mut offsets = Vec::with_capacity(fields.members.len());
        let mut end = 0;
        let mut align = if fields.packed { 1 } else { self.layout.struct_align };
        let mut differs = false;
        for &member in &fields.members {
            let extent = self.extent(member);
            let member_align = if fields.packed { 1 } else { extent.align };
            let offset = round_up(end, member_align);
            offsets.push(offset);
            end = offset.saturating_add(extent.size);
            align = align.max(member_align);
            differs |= self.differs(member);
        }
        let extent = Extent::new(end, align);
        differs |= extent.size != self.registry.size_of(ty) || offsets != self.registry.offsets_of(ty);
        Aggregate { extent, offsets, differs }
    }

    pub fn held_type(&mut self, ty: Type) -> Result<Type> {
        if self.differs(ty) { Ok(self.held(ty)?.ty) } else { Ok(ty) }
    }

    /// For a type that differs.
    pub fn held(&mut self, ty: Type) -> Result<Rc<Held>> {
        if let Some(known) = self.held.get(&ty) {
            return Ok(known.clone());
        }
        let registry = self.registry;
        let size = self.extent(ty).size;
        let plain = |ty| Held { ty, indices: Vec::new() };
        let held = match registry.type_data(ty) {
            Some(TypeData::Struct(fields)) => self.held_struct(ty, fields)?,
            Some(&TypeData::Array { element, length, .. }) => {
                plain(registry.array(self.held_type(element)?, length.unwrap_or(0)))
            }
            _ if ty.is_pointer() && self.differs(ty.scalar()) => return Err(self.pointer_too_short(ty.scalar())),
            _ if ty.is_vector() && !registry.is_bit_packed(ty) && size.is_multiple_of(registry.stride_of(ty)) => {
                plain(registry.array(ty.scalar(), size / registry.stride_of(ty)))
            }
            _ => plain(filler(registry, 0, size)),
        };
        registry.within_limits(held.ty)?;
        Ok(self.held.entry(ty).or_insert(Rc::new(held)).clone())
    }

    /// A struct with its gaps spelled out, which is packed only if a member needs that.
    fn held_struct(&mut self, ty: Type, fields: &StructType) -> Result<Held> {
        let registry = self.registry;
        let aggregate = self.aggregate(ty);
        let size = aggregate.extent.size;
        let mut members = Vec::new();
        let mut indices = Vec::new();
        let mut packed = false;
        let mut end = 0;
        for (&member, &offset) in fields.members.iter().zip(&aggregate.offsets) {
            let member = self.held_type(member)?;
            members.extend((offset > end).then(|| filler(registry, end, offset)));
            indices.push(members.len() as u32);
            members.push(member);
            packed |= !offset.is_multiple_of(registry.align_of(member));
            end = offset.saturating_add(registry.size_of(member));
        }
        members.extend((size > end).then(|| filler(registry, end, size)));
        packed |= members.iter().any(|&member| !size.is_multiple_of(registry.align_of(member)));
        let fields = StructType { name: fields.name, members: members.into(), packed, ..StructType::default() };
        Ok(Held { ty: registry.intern_type(TypeData::Struct(fields)), indices })
    }

    fn pointer_too_short(&mut self, pointer: Type) -> Error {
        let message = format!(
            "`{}` takes {} bytes in the module's `target datalayout`, and cannot be kept in memory, since every \
             pointer of SPIR-V takes {}",
            spelling(self.registry, pointer),
            self.extent(pointer).size,
            self.registry.size_of(pointer),
        );
        Error::unsupported(Loc::UNKNOWN, message)
    }

    /// The members of a buffer are asked for by their indices, so its contents state offsets and have no fillers.
    pub fn handle(&mut self, ty: Type) -> Type {
        let Some(operands) = self.registry.builtin_operands(ty, op::G_TYPE_BUFFER) else { return ty };
        let stated = |&operand: &Operand| operand.as_type().map_or(operand, |contents| self.stated(contents).into());
        let operands: Operands = operands.iter().map(stated).collect();
        self.registry.builtin_type(op::G_TYPE_BUFFER, &operands)
    }

    fn stated(&mut self, ty: Type) -> Type {
        if !self.differs(ty) {
            return ty;
        } else if let Some(&known) = self.stated.get(&ty) {
            return known;
        }
        let word = |bytes: u64| u32::try_from(bytes).unwrap_or(u32::MAX);
        let data = match self.registry.type_data(ty) {
            Some(&TypeData::Array { element, length, .. }) => {
                let stride = Some(word(self.extent(element).size)).filter(|&stride| stride > 0);
                TypeData::Array { element: self.stated(element), length, stride }
            }
            Some(TypeData::Struct(fields)) => TypeData::Struct(StructType {
                members: fields.members.iter().map(|&member| self.stated(member)).collect(),
                offsets: self.aggregate(ty).offsets.iter().copied().map(word).collect(),
                size_and_align: Some((word(self.extent(ty).size), word(self.extent(ty).align))),
                ..fields.clone()
            }),
            _ => return ty,
        };
        *self.stated.entry(ty).or_insert(self.registry.intern_type(data))
    }
}

/// An array for the bytes from `start` to `end`: of words if it can be, since not every device stores bytes.
fn filler(registry: &Registry, start: u64, end: u64) -> Type {
    let unit = if (start | end).is_multiple_of(4) { Type::I32 } else { Type::I8 };
    registry.array(unit, (end - start) / registry.size_of(unit))
}

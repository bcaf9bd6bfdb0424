//! The type that a variable gets in SPIR-V, together with where each part of it lies in the program's address space.
//!
//! The two can differ. The program computes offsets by its data layout, where `<3 x f32>` takes 16 bytes, and a
//! buffer that a shader declares packs it into 12.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::ir::{Kind, Registry, Space, StructType, Type, TypeData, round_up};
use crate::passes::vulkan::memory::Length;
use crate::passes::vulkan::memory::derivation::address_type;
use crate::tables::TypeSet;
use crate::target::Device;

/// The size of what ends in a run-time array.
pub const UNBOUNDED: i64 = i64::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Style {
    /// No layout decorations. Arrays of arrays become one array, which any index into any row may cross.
    Plain,
    /// No layout decorations, and the nesting that the other stage expects.
    Interface,
    /// Like `Plain`, with the offsets and strides of the data layout spelled out.
    Explicit,
    /// Explicit, with each member at the next multiple of its scalars' size.
    Packed,
    /// Like `Packed`, for a uniform buffer, whose padding fills rows of 16 bytes.
    Rows,
}

const ROW: u64 = 16;

impl Style {
    pub fn is_explicit(self) -> bool {
        self == Style::Explicit || self.is_packed()
    }

    pub fn is_packed(self) -> bool {
        matches!(self, Style::Packed | Style::Rows)
    }
}

#[derive(Clone, Debug)]
pub enum Parts {
    None,
    /// Of an array or a vector.
    Elements {
        element: Arc<Shape>,
        stride: i64,
        length: Length,
    },
    /// In rising order of offset, without gaps and empty members.
    Members(Box<Members>),
}

/// Each with its offset.
pub type Members = [(i64, Arc<Shape>)];

#[derive(Clone, Debug)]
pub struct Shape {
    pub ty: Type,
    pub parts: Parts,
    /// In the program's address space, as are the offsets in `parts`.
    pub size: i64,
    /// The bytes that it takes in the buffer.
    pub extent: u64,
    /// The kinds of its scalars.
    pub numbers: TypeSet,
    /// The sizes of its least and greatest scalars.
    pub least: u64,
    greatest: u64,
    /// Each part lies where the program thinks it does.
    pub is_faithful: bool,
    /// Vulkan can lay it out: every scalar is aligned, and only a last member is unbounded.
    pub is_sound: bool,
    /// It is or holds a cooperative matrix, which has no bytes to be seen as another type.
    pub is_opaque: bool,
}

impl Shape {
    fn scalar(ty: Type) -> Shape {
        Shape::whole(ty, ty.bits().div_ceil(8).into())
    }

    fn whole(ty: Type, bytes: u64) -> Shape {
        let signless = if ty.kind() == Kind::Signed { ty.as_int() } else { ty };
        Shape {
            ty,
            parts: Parts::None,
            size: bytes as i64,
            extent: bytes,
            numbers: signless.class() & TypeSet::NUMBERS,
            least: bytes,
            greatest: bytes,
            is_faithful: true,
            is_sound: true,
            is_opaque: ty.is_handle(),
        }
    }

    /// What the program takes it to hold. That is narrower than `ty` in a widened input or output.
    pub fn value_type(&self) -> Type {
        match self.least as u32 * 8 {
            bits if bits >= self.ty.bits() => self.ty,
            bits if self.ty.is_float() => Type::float(bits).like(self.ty),
            bits => Type::int(bits).like(self.ty),
        }
    }

    fn stride(&self) -> u64 {
        round_up(self.extent, self.greatest)
    }

    /// A front end works out padding from the size of `ty` in the data layout, which is too large if there is a vector
    /// of three inside. What follows it is then placed by the rules of rows, and not by that padding.
    fn is_miscounted(&self, registry: &Registry, ty: Type) -> bool {
        self.extent < registry.store_size_of(ty)
    }

    /// The first offset from `free` on where it starts a row, or fits in the rest of one.
    fn place_in_rows(&self, free: u64) -> u64 {
        let place = round_up(free, self.greatest);
        if self.ty.is_aggregate() || place % ROW + self.extent > ROW { round_up(place, ROW) } else { place }
    }
}

/// The numbers that a variable in `space` may hold. One that can only be stored is of no use to the program.
pub fn storable(device: &Device, space: Space) -> TypeSet {
    device.storable_types(space.storage_class()) & device.legal_types()
}

/// Makes each shape once.
pub struct Shapes {
    made: HashMap<(Type, Style), Arc<Shape>>,
    /// Of any other number the legalizer leaves only accesses to its bits.
    legal: TypeSet,
    /// What inputs and outputs may hold.
    interface: TypeSet,
}

impl Shapes {
    pub fn new(device: &Device) -> Shapes {
        Shapes { made: HashMap::new(), legal: device.legal_types(), interface: storable(device, Space::Input) }
    }

    pub fn of(&mut self, registry: &Registry, ty: Type, style: Style) -> Arc<Shape> {
        if let Some(shape) = self.made.get(&(ty, style)) {
            return shape.clone();
        }
        let shape = Arc::new(self.make(registry, ty, style));
        self.made.insert((ty, style), shape.clone());
        shape
    }

    fn make(&mut self, registry: &Registry, ty: Type, style: Style) -> Shape {
        match registry.type_data(ty) {
            Some(TypeData::Struct(fields)) => self.structure(registry, ty, fields, style),
            Some(&TypeData::Array { element, .. } | &TypeData::SpecArray { element, .. }) => {
                self.array(registry, element, registry.stride_of(ty), Length::of(registry, ty), style)
            }
            Some(data) if data.is_cooperative() => Shape::whole(ty, registry.size_of(ty)),
            _ => self.value(registry, ty, style),
        }
    }

    /// A number, an address or a vector of them.
    fn value(&mut self, registry: &Registry, ty: Type, style: Style) -> Shape {
        let bytes = registry.size_of(ty);
        let scalar = match ty.scalar() {
            Type::BOOL if !ty.is_vector() => {
                return Shape::scalar(if style == Style::Interface { ty } else { Type::I8 });
            }
            _ if registry.is_object(ty) => return Shape::whole(ty, bytes),
            scalar @ (Type::I8 | Type::I16 | Type::F16)
                if style == Style::Interface && !scalar.is_in(self.interface) =>
            {
                return self.widened(registry, ty);
            }
            scalar if scalar.bits() == 64 && !scalar.is_in(self.legal) && !self.legal.contains(TypeSet::I64) => {
                // Six words would take a location each.
                let words = if style == Style::Interface { bytes as u32 / 4 } else { 2 * ty.lanes() };
                return Shape { greatest: 8, ..self.value(registry, Type::I32.vector(words), style) };
            }
            scalar if scalar.is_float() && !scalar.is_in(self.legal) => scalar.as_int(),
            scalar if !scalar.is_numeric() => {
                let words = address_type(registry);
                let shape = self.value(registry, words.with_lanes(words.lanes() * ty.lanes()), style);
                return Shape { greatest: registry.size_of(words), ..shape };
            }
            scalar if matches!(scalar.bits(), 8 | 16 | 32 | 64) => scalar,
            _ => {
                let unit = if registry.store_size_of(ty).is_multiple_of(4) { 4 } else { 1 };
                return self.array(registry, Type::int(unit as u32 * 8), unit, Length::Fixed(bytes / unit), style);
            }
        };
        let lanes = u64::from(ty.lanes());
        let unit = registry.size_of(scalar);
        match lanes {
            1 => Shape::scalar(scalar),
            2..=4 => Shape {
                ty: scalar.like(ty),
                parts: Parts::Elements {
                    element: self.of(registry, scalar, style),
                    stride: unit as i64,
                    length: Length::Fixed(lanes),
                },
                size: (unit * lanes) as i64,
                extent: unit * lanes,
                ..Shape::scalar(scalar)
            },
            _ if lanes.is_multiple_of(4) => {
                self.array(registry, scalar.vector(4), unit * 4, Length::Fixed(lanes / 4), style)
            }
            _ => self.array(registry, scalar, unit, Length::Fixed(lanes), style),
        }
    }

    /// An input or an output of narrow numbers, each of which travels as 32 bits.
    fn widened(&mut self, registry: &Registry, ty: Type) -> Shape {
        let wide = if ty.is_float() { Type::F32 } else { Type::I32 };
        let scalar = Shape { ty: wide, numbers: wide.class(), ..Shape::scalar(ty.scalar()) };
        if !ty.is_vector() {
            return scalar;
        }
        let unit = scalar.least;
        let lanes = Length::Fixed(ty.lanes().into());
        Shape { ty: wide.like(ty), ..array_of(registry, Arc::new(scalar), unit, unit, lanes, Style::Interface) }
    }

    /// `length` values of `element`, which the program takes to be `stride` bytes apart.
    pub fn array(&mut self, registry: &Registry, element: Type, stride: u64, length: Length, style: Style) -> Shape {
        let padded = padded_element(registry, element).filter(|_| style.is_packed());
        let shape = self.of(registry, padded.map_or(element, |(inner, _)| inner), style);
        let spacing = match padded {
            _ if style == Style::Rows && shape.is_miscounted(registry, padded.map_or(element, |(inner, _)| inner)) => {
                round_up(shape.extent, ROW)
            }
            Some((_, padding)) => shape.extent.saturating_add(padding),
            None if style.is_packed() && stride == registry.size_of(element) => shape.stride(),
            None => stride,
        };
        match (&shape.parts, length) {
            (
                &Parts::Elements { ref element, stride: inner, length: Length::Fixed(row) },
                Length::Fixed(_) | Length::RunTime,
            ) if matches!(style, Style::Plain | Style::Explicit)
                && shape.ty.is_aggregate()
                && row.checked_mul(inner as u64) == Some(stride) =>
            {
                let length = match length {
                    Length::Fixed(rows) => Length::Fixed(rows.saturating_mul(row)),
                    other => other,
                };
                array_of(registry, element.clone(), inner as u64, inner as u64, length, style)
            }
            _ => array_of(registry, shape, stride, spacing, length, style),
        }
    }

    fn structure(&mut self, registry: &Registry, ty: Type, fields: &StructType, style: Style) -> Shape {
        if let Some((element, length)) = array_without_last_padding(registry, fields).filter(|_| style.is_packed()) {
            return self.array(registry, element, registry.size_of(element), Length::Fixed(length), style);
        }
        let mut members: Vec<_> = (fields.members.iter().zip(registry.offsets_of(ty)).enumerate())
            .map(|(number, (&member, &offset))| {
                let shape = (!registry.is_padding(member)).then(|| self.of(registry, member, style));
                Member { number: number as u32, ty: member, offset, shape }
            })
            .collect();
        members.sort_by_key(|member| member.offset);
        let last = members.last().map(|member| member.number);
        let is_dense =
            |member: &Member| member.shape.as_ref().is_none_or(|shape| shape.stride() == registry.size_of(member.ty));
        let repacks =
            style.is_packed() && fields.offsets.is_empty() && (fields.packed || !members.iter().all(is_dense));

        let mut whole = Shape { size: 0, extent: 0, numbers: TypeSet::empty(), least: 8, ..Shape::scalar(Type::I8) };
        let mut parts = Vec::new();
        let mut offsets = Vec::new();
        let mut numbers = HashMap::new();
        // Where the next member may start: by the front end's count, and in fact.
        let mut counted = 0u64;
        let mut free = 0;
        let mut is_adrift = false;
        for Member { number, ty, offset, shape } in members {
            counted = counted.saturating_add(registry.store_size_of(ty));
            let Some(shape) = shape else {
                // Padding of a row or more comes from an explicit offset.
                is_adrift &= registry.size_of(ty) < ROW;
                if !is_adrift {
                    whole.extent =
                        if style == Style::Rows { counted } else { whole.extent.saturating_add(registry.size_of(ty)) };
                    free = whole.extent;
                }
                continue;
            };
            let unbounded = shape.size == UNBOUNDED;
            if shape.size == 0 || unbounded && (Some(number) != last || !style.is_explicit()) {
                continue;
            }
            let place = match (repacks, is_adrift) {
                (false, _) => offset,
                (true, false) => round_up(free, shape.greatest),
                (true, true) => shape.place_in_rows(whole.extent),
            };
            is_adrift |= style == Style::Rows && shape.is_miscounted(registry, ty);
            let is_nested_tail = unbounded && matches!(shape.parts, Parts::Members(_));
            let is_placed = place.is_multiple_of(shape.greatest) && place >= whole.extent && place <= u32::MAX.into();
            whole.is_sound &= shape.is_sound && !is_nested_tail && (is_placed || !style.is_explicit());
            whole.is_opaque |= shape.is_opaque;
            whole.is_faithful &= shape.is_faithful && place == offset;
            whole.size = (offset as i64).saturating_add(shape.size);
            whole.extent = place.saturating_add(shape.extent);
            free = place.saturating_add(shape.stride());
            (whole.least, whole.greatest) = (whole.least.min(shape.least), whole.greatest.max(shape.greatest));
            whole.numbers |= shape.numbers;
            numbers.insert(number, parts.len() as u32);
            offsets.extend(style.is_explicit().then_some(place as u32));
            parts.push((offset as i64, shape));
        }
        if !repacks {
            whole.extent = whole.extent.max(registry.size_of(ty));
        }
        let member_decorations = (fields.member_decorations.iter())
            .filter_map(|(number, decoration)| Some((*numbers.get(number)?, decoration.clone())));
        let member_names = fields.member_names.iter().filter_map(|(number, name)| Some((*numbers.get(number)?, *name)));
        whole.ty = registry.intern_type(TypeData::Struct(StructType {
            name: fields.name,
            members: parts.iter().map(|(_, shape)| shape.ty).collect(),
            packed: false,
            size_and_align: None,
            offsets: offsets.into(),
            block: fields.block && style == Style::Interface,
            member_decorations: member_decorations.collect(),
            member_names: member_names.collect(),
        }));
        Shape { parts: Parts::Members(parts.into()), ..whole }
    }
}

struct Member {
    number: u32,
    ty: Type,
    offset: u64,
    /// Padding has none.
    shape: Option<Arc<Shape>>,
}

/// The program takes the elements to be `stride` bytes apart, and in the buffer they are `spacing` apart.
fn array_of(
    registry: &Registry,
    element: Arc<Shape>,
    stride: u64,
    spacing: u64,
    length: Length,
    style: Style,
) -> Shape {
    let (size, extent) = match length {
        Length::Fixed(count) => {
            let span = |stride: u64, last: u64| stride.saturating_mul(count.saturating_sub(1)).saturating_add(last);
            let size = span(stride, element.size as u64).min(UNBOUNDED as u64 - 1);
            (size as i64, span(spacing, element.extent))
        }
        Length::Specialized(_) | Length::RunTime => (UNBOUNDED, 0),
    };
    let is_spaced = spacing.is_multiple_of(element.greatest) && (element.extent..=u32::MAX.into()).contains(&spacing);
    Shape {
        ty: length.array_of(registry, element.ty, style.is_explicit().then_some(spacing as u32)),
        size: if element.size == 0 { 0 } else { size },
        extent,
        numbers: element.numbers,
        least: element.least,
        greatest: element.greatest,
        is_opaque: element.is_opaque,
        is_faithful: element.is_faithful && spacing == stride,
        is_sound: element.is_sound && element.size != UNBOUNDED && (is_spaced || !style.is_explicit()),
        parts: Parts::Elements { element, stride: stride.clamp(1, 1 << 62) as i64, length },
    }
}

/// `{T, padding}` is how an array element spells a stride.
fn padded_element(registry: &Registry, ty: Type) -> Option<(Type, u64)> {
    match registry.struct_type(ty)?.members[..] {
        [inner, padding] if registry.is_padding(padding) => Some((inner, registry.size_of(padding))),
        _ => None,
    }
}

/// `{[n x {T, padding}], T}` is how an array spells that its last element has no padding.
fn array_without_last_padding(registry: &Registry, fields: &StructType) -> Option<(Type, u64)> {
    let [leading, last] = fields.members[..] else { return None };
    let &TypeData::Array { element, length: Some(length), .. } = registry.type_data(leading)? else { return None };
    (fields.packed && padded_element(registry, element)?.0 == last).then_some((element, length.saturating_add(1)))
}

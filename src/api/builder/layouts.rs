//! Types whose members lie where a shading language, or the front end, says.
//!
//! ```text
//! {f32, [2 x f32], <3 x f32>}    by std140    struct size 64 align 16 {f32 at 0, [2 x f32 stride 16] at 16, <3 x f32> at 48}
//! ```

use hashbrown::HashMap;

use super::{Builder, Type, misuse};
use crate::base::Result;
use crate::ir::{self, Decoration, StructType, TypeData, round_up};
use crate::tables::grammar::spv;

/// The rules by which [`Builder::laid_out`] places members.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Layout {
    /// GLSL's for uniform buffers: like `Std430`, with arrays, structs and columns at multiples of 16 bytes.
    Std140,
    /// GLSL's for storage buffers and push constants: a vector of three is aligned like one of four, and takes the room
    /// of three.
    Std430,
    /// C's, as if vectors and matrices were arrays. On Vulkan the device may need `scalarBlockLayout`.
    Scalar,
}

/// Which elements of a matrix are neighbours in memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum MatrixOrder {
    /// Those of a column.
    ColumnMajor,
    /// Those of a row.
    RowMajor,
}

/// The name of the struct around matrices that are in no other, since only a member can state their layout.
const WRAPPER: &str = "laid_out.matrices";

/// Layouts in memory. An address remembers the layout of what it points to, so `member`, `element`, `load` and `store`
/// on it may name the type with or without that layout.
impl Builder {
    /// `ty`, with all that is in it placed by these rules. Parts that have a layout already keep theirs.
    #[track_caller]
    pub fn laid_out(&mut self, ty: Type, layout: Layout, matrices: MatrixOrder) -> Type {
        self.attempt(|b| {
            let ty = b.own_type(ty)?;
            let mut placer = Placer { builder: b, layout, order: matrices, placed: HashMap::new() };
            let placed = placer.place(ty)?;
            let laid = match placed.matrix_stride {
                Some(_) => {
                    let name = Some(placer.builder.module.registry.intern_str(WRAPPER));
                    placer.structure(StructType { name, ..StructType::default() }, &[placed])?.ty
                }
                None => placed.ty,
            };
            Ok(b.public_type(laid))
        })
    }

    /// A struct with each member at the offset beside it, in rising order. It is as aligned as those offsets allow.
    #[track_caller]
    pub fn explicit_struct_type(&mut self, name: &str, members: &[(Type, u32)]) -> Type {
        self.attempt(|b| {
            let registry = &b.module.registry;
            let mut end = 0;
            let mut align = 1;
            let types = members.iter().map(|&(ty, _)| b.own_type(ty)).collect::<Result<Vec<_>>>()?;
            for (index, (&ty, &(_, offset))) in types.iter().zip(members).enumerate() {
                let needed = b.least_align(ty);
                if u64::from(offset) < end || !u64::from(offset).is_multiple_of(needed) {
                    let message =
                        format!("member {index} cannot be at {offset}: give it a multiple of {needed} from {end} on");
                    return Err(misuse(message));
                }
                end = u64::from(offset).saturating_add(registry.store_size_of(ty));
                align = align.max(ir::align_at(registry.align_of(ty) as u32, offset.into()));
            }
            b.aggregate(TypeData::Struct(StructType {
                name: (!name.is_empty()).then(|| registry.intern_str(name)),
                members: types.into(),
                offsets: members.iter().map(|&(_, offset)| offset).collect(),
                size_and_align: Some((narrow(round_up(end, align.into()))?, align)),
                ..StructType::default()
            }))
        })
    }

    /// The type of an array of any kind of length, with its elements `stride` bytes apart.
    #[track_caller]
    pub fn with_stride(&mut self, array: Type, stride: u32) -> Type {
        self.attempt(|b| {
            let array = b.own_type(array)?;
            let no_array = || misuse(format!("only an array has a stride, and `{}` is none", b.name_of(array)));
            let element = b.array_element(array).ok_or_else(no_array)?;
            let size = b.module.registry.store_size_of(element).max(1);
            let align = b.least_align(element);
            if u64::from(stride) < size || !u64::from(stride).is_multiple_of(align) {
                return Err(misuse(format!(
                    "the stride cannot be {stride}: give a multiple of {align} from {size} on"
                )));
            }
            b.strided(array, element, stride)
        })
    }
}

fn narrow(bytes: u64) -> Result<u32> {
    u32::try_from(bytes)
        .map_err(|_| misuse("a type with a layout takes less than 4 GiB; end it in a `runtime_array_type`"))
}

impl Builder {
    /// Interns an array or a struct, and notes what it would be with no layout anywhere inside.
    pub(super) fn aggregate(&mut self, data: TypeData) -> Result<Type> {
        if self.addresses.plain.is_empty() && !data.has_layout() {
            return self.intern(data);
        }
        let mut bare = data.clone();
        let ty = self.intern(data)?;
        let laid = self.own_type(ty)?;
        bare.drop_layout();
        bare.members_mut().iter_mut().for_each(|member| *member = self.plain(*member));
        let plain =
            self.wrapped(laid).map_or_else(|| self.module.registry.intern_type(bare), |inner| self.plain(inner));
        self.addresses.plain.extend((plain != laid).then_some((laid, plain)));
        Ok(ty)
    }

    /// The matrix, or the array of them, that `ty` only stands around.
    pub(super) fn wrapped(&self, ty: ir::Type) -> Option<ir::Type> {
        let registry = &self.module.registry;
        let fields = registry.struct_type(ty).filter(|fields| !fields.member_decorations.is_empty())?;
        fields.members.first().copied().filter(|_| fields.name.is_some_and(|name| registry.str(name) == WRAPPER))
    }

    fn array_element(&self, ty: ir::Type) -> Option<ir::Type> {
        match self.module.registry.type_data(ty)? {
            &TypeData::Array { element, .. } | &TypeData::SpecArray { element, .. } => Some(element),
            _ => None,
        }
    }

    /// The alignment of the scalars of a vector, a matrix or an array of them; that of any other type itself.
    fn least_align(&self, ty: ir::Type) -> u64 {
        let registry = &self.module.registry;
        let inner = |&ty: &ir::Type| registry.member(ty, 0).filter(|_| registry.struct_type(ty).is_none());
        registry.align_of(std::iter::successors(Some(ty), inner).last().unwrap_or(ty))
    }

    /// An array as long as `array`.
    fn strided(&mut self, array: ir::Type, element: ir::Type, stride: u32) -> Result<Type> {
        let stride = Some(stride);
        self.aggregate(match self.module.registry.type_data(array) {
            Some(&TypeData::SpecArray { length, .. }) => TypeData::SpecArray { element, length, stride },
            Some(&TypeData::Array { length, .. }) => TypeData::Array { element, length, stride },
            _ => TypeData::Array { element, length: None, stride },
        })
    }
}

/// A type that has been laid out.
#[derive(Clone, Copy)]
struct Placed {
    ty: ir::Type,
    size: u64,
    align: u64,
    /// Of a matrix or an array of them, for the struct around it to state.
    matrix_stride: Option<u32>,
}

/// Follows "Offset and Stride Assignment" in Vulkan's specification.
struct Placer<'a> {
    builder: &'a mut Builder,
    layout: Layout,
    order: MatrixOrder,
    placed: HashMap<ir::Type, Placed>,
}

impl Placer<'_> {
    fn place(&mut self, ty: ir::Type) -> Result<Placed> {
        if let Some(&known) = self.placed.get(&ty) {
            return Ok(known);
        }
        let registry = &self.builder.module.registry;
        let placed = match registry.type_data(ty) {
            Some(data) if data.has_layout() => {
                let align = self.aggregate_align(registry.align_of(ty));
                Placed { ty, size: round_up(registry.size_of(ty), align), align, matrix_stride: None }
            }
            Some(data) if let Some((column, columns)) = data.columns() => {
                let (line, count) = match self.order {
                    MatrixOrder::ColumnMajor => (column, columns),
                    MatrixOrder::RowMajor => (column.vector(columns), column.lanes()),
                };
                let (stride, align) = self.spacing(self.value(line)?)?;
                Placed { ty, size: (stride * count).into(), align, matrix_stride: Some(stride) }
            }
            Some(&TypeData::Array { element, .. } | &TypeData::SpecArray { element, .. }) => {
                let count = registry.member_count(ty);
                let element = self.place(element)?;
                let (stride, align) = self.spacing(element)?;
                let laid = self.builder.strided(ty, element.ty, stride)?;
                Placed { ty: self.builder.own_type(laid)?, size: count.saturating_mul(stride.into()), align, ..element }
            }
            Some(TypeData::Struct(fields)) => {
                let StructType { name, members, member_names, .. } = fields.clone();
                let members = members.iter().map(|&member| self.place(member)).collect::<Result<Vec<_>>>()?;
                self.structure(StructType { name, member_names, ..StructType::default() }, &members)?
            }
            _ => self.value(ty)?,
        };
        Ok(*self.placed.entry(ty).or_insert(placed))
    }

    /// A number, an address or a vector.
    fn value(&self, ty: ir::Type) -> Result<Placed> {
        let bits = self.builder.module.registry.scalar_bits(ty);
        if !matches!(bits, 8 | 16 | 32 | 64) || ty.lanes() > 4 {
            return Err(misuse(format!(
                "a layout has no place for `{}`: it takes numbers of 8 to 64 bits and vectors of up to 4, so use an `I32` \
                 for a boolean and an array for a longer vector",
                self.builder.name_of(ty)
            )));
        }
        let bytes = u64::from(bits / 8);
        let lanes = u64::from(ty.lanes());
        let align = if self.layout == Layout::Scalar { bytes } else { bytes * lanes.next_power_of_two() };
        Ok(Placed { ty, size: bytes * lanes, align, matrix_stride: None })
    }

    fn aggregate_align(&self, of_members: u64) -> u64 {
        if self.layout == Layout::Std140 { of_members.max(16) } else { of_members }
    }

    /// The stride and the alignment of an array.
    fn spacing(&self, element: Placed) -> Result<(u32, u64)> {
        let align = self.aggregate_align(element.align);
        Ok((narrow(round_up(element.size, align))?, align))
    }

    /// `named` has only the names.
    fn structure(&mut self, named: StructType, members: &[Placed]) -> Result<Placed> {
        let mut end = 0;
        let mut offsets = Vec::new();
        let mut decorations = Vec::new();
        let order = match self.order {
            MatrixOrder::ColumnMajor => spv::Decoration::ColMajor,
            MatrixOrder::RowMajor => spv::Decoration::RowMajor,
        };
        for (index, member) in (0..).zip(members) {
            let offset = round_up(end, member.align);
            offsets.push(narrow(offset)?);
            end = offset.saturating_add(member.size);
            if let Some(stride) = member.matrix_stride {
                decorations.push((index, Decoration::new(order, &[])));
                decorations.push((index, Decoration::new(spv::Decoration::MatrixStride, &[stride.into()])));
            }
        }
        let align = self.aggregate_align(members.iter().map(|member| member.align).fold(1, u64::max));
        let size = round_up(end, align);
        let laid = self.builder.aggregate(TypeData::Struct(StructType {
            members: members.iter().map(|member| member.ty).collect(),
            offsets: offsets.into(),
            size_and_align: Some((narrow(size)?, align as u32)),
            member_decorations: decorations.into(),
            ..named
        }))?;
        Ok(Placed { ty: self.builder.own_type(laid)?, size, align, matrix_stride: None })
    }
}

//! The types of buffers' contents and of stage variables.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::ir::{Kind, MatrixLayout, Registry, Type};

/// A number, a vector, a matrix or a struct, perhaps in arrays.
#[derive(Clone, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataType {
    /// Its scalars: `f32`, `u32`, `i32`, `f16` and so on, `bool` or `address`. An integer is `u` unless it is marked as
    /// signed. A struct has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scalar: Option<String>,
    /// The length of a vector, or of a matrix's columns; else 1.
    pub lanes: u32,
    /// For a matrix, what else there is to say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub matrix: Option<MatrixShape>,
    /// For a struct, its index in [`Reflection::structs`](super::Reflection::structs).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub structure: Option<u32>,
    /// The arrays around it, the outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrays: Vec<ArrayShape>,
    /// The bytes that it takes in a buffer, those arrays included. An array of no fixed length counts as empty.
    pub size: u64,
}

/// The columns of a matrix, and how it lies in a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MatrixShape {
    /// How many columns it has.
    pub columns: u32,
    /// The bytes from one column to the next, or from one row to the next.
    pub stride: u32,
    /// Whether it lies row by row.
    pub row_major: bool,
}

/// The length of an array, and how it lies in a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ArrayShape {
    /// `None` if it fills the buffer, or if a specialization constant gives it.
    pub length: Option<u64>,
    /// The bytes from one element to the next.
    pub stride: u64,
}

/// A struct in a buffer or in a stage variable.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Struct {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// In the order of the declaration.
    pub members: Vec<Member>,
}

/// A member of a struct.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Where it starts in the struct, in bytes.
    pub offset: u64,
    /// What it holds.
    pub contents: DataType,
}

/// As [`DataType::scalar`] has it.
pub(super) fn scalar_name(ty: Type) -> Option<String> {
    let prefix = match ty.kind() {
        _ if ty.is_pointer() => return Some("address".into()),
        _ if ty.is_bool() => return Some("bool".into()),
        Kind::Signed => "i",
        Kind::Int => "u",
        Kind::Float => "f",
        Kind::BFloat => "bf",
        _ => return None,
    };
    Some(format!("{prefix}{}", ty.bits()))
}

/// Describes each struct once, so that nesting does not make the reflection grow exponentially.
#[derive(Default)]
pub(super) struct Structs {
    pub described: Vec<Struct>,
    numbers: HashMap<Type, u32>,
}

impl Structs {
    pub fn describe(&mut self, registry: &Registry, ty: Type) -> DataType {
        self.with_layout(registry, ty, None)
    }

    /// `layout` is what the struct around it says of its matrices.
    fn with_layout(&mut self, registry: &Registry, mut ty: Type, layout: Option<MatrixLayout>) -> DataType {
        let mut size = registry.store_size_of(ty);
        let mut arrays = Vec::new();
        while let Some(element) =
            registry.member(ty, 0).filter(|_| ty.kind() == Kind::Array && registry.columns(ty).is_none())
        {
            let length = Some(registry.member_count(ty)).filter(|&length| length != 0);
            arrays.push(ArrayShape { length, stride: registry.stride_of(ty) });
            ty = element;
        }
        let matrix = registry.columns(ty).map(|(column, columns)| {
            let plain = MatrixLayout { stride: registry.size_of(column) as u32, is_row_major: false };
            let MatrixLayout { stride, is_row_major } = layout.unwrap_or(plain);
            if arrays.is_empty() {
                size = u64::from(stride) * u64::from(if is_row_major { column.lanes() } else { columns });
            }
            ty = column;
            MatrixShape { columns, stride, row_major: is_row_major }
        });
        DataType {
            scalar: scalar_name(ty),
            lanes: ty.lanes(),
            matrix,
            structure: self.number(registry, ty),
            arrays,
            size,
        }
    }

    /// Recurses as deep as types nest, which is limited.
    fn number(&mut self, registry: &Registry, ty: Type) -> Option<u32> {
        let fields = registry.struct_type(ty)?;
        if let Some(&number) = self.numbers.get(&ty) {
            return Some(number);
        }
        let names: HashMap<_, _> = fields.member_names.iter().copied().collect();
        let member = |(index, (&member, &offset)): (u32, _)| Member {
            name: names.get(&index).map(|&name| registry.str(name).into()),
            offset,
            contents: self.with_layout(registry, member, registry.matrix_layout(fields, index)),
        };
        let members = (0..).zip(fields.members.iter().zip(registry.offsets_of(ty))).map(member).collect();
        self.described.push(Struct { name: fields.name.map(|name| registry.str(name).into()), members });
        Some(*self.numbers.entry(ty).or_insert(self.described.len() as u32 - 1))
    }
}

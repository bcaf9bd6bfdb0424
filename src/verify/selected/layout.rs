//! Checks the offsets and strides of buffers, by Vulkan's scalar block layout.

use super::{Validator, Verdict};
use crate::ir::{Kind, Space, StructType, Type, TypeData};
use crate::tables::grammar::spv::Decoration;
use crate::tables::op;
use crate::verify::require;

#[derive(Clone, Copy)]
pub struct Extent {
    /// `None` if it ends in an array of no fixed length.
    size: Option<u64>,
    align: u64,
}

/// The stride of a member's matrices, and whether it is that of their rows.
type MatrixLayout = Option<(u64, bool)>;

impl Validator<'_> {
    /// Requires a sound layout of what `pointer` points to.
    pub fn laid_out(&self, pointer: Type) -> Verdict {
        let mut ty = self.registry.pointee(pointer);
        let element = self.parts().element(ty);
        if ty.kind() == Kind::Array && self.registry.struct_type(element).is_some_and(|fields| fields.block) {
            let has_stride = matches!(self.registry.type_data(ty), Some(TypeData::Array { stride: Some(_), .. }));
            require!(!has_stride, "cannot have an array of blocks with a stride");
            ty = element;
        }
        self.extent(ty, None).map(drop)
    }

    /// Recurses as deep as types nest, which is limited.
    fn extent(&self, ty: Type, matrices: MatrixLayout) -> Result<Extent, String> {
        let name = || self.quote(ty);
        let fixed = |size, align| Ok(Extent { size: Some(size), align });
        match self.registry.type_data(ty) {
            Some(TypeData::Struct(fields)) => {
                let known = self.memo.extents.borrow().get(&ty).copied();
                let extent = known.map_or_else(|| self.struct_extent(ty, fields), Ok)?;
                self.memo.extents.borrow_mut().insert(ty, extent);
                Ok(extent)
            }
            Some(
                &TypeData::Array { element, stride: Some(stride), .. }
                | &TypeData::SpecArray { element, stride: Some(stride), .. },
            ) => {
                let length = self.parts().count(ty);
                let Extent { size, align } = self.extent(element, matrices)?;
                let stride = u64::from(stride);
                let size = size.filter(|&size| size <= stride && stride.is_multiple_of(align));
                let size =
                    size.ok_or_else(|| format!("cannot hold {}, whose stride does not suit its elements", name()))?;
                let whole = |length: u64| length.saturating_sub(1).saturating_mul(stride).saturating_add(size);
                Ok(Extent { size: length.map(whole), align })
            }
            Some(TypeData::Builtin { op: op::OpTypeMatrix, .. }) => {
                let column = self.parts().element(ty);
                let columns = self.parts().count(ty).unwrap_or(0);
                let rows = u64::from(column.lanes());
                let align = u64::from(column.bits().div_ceil(8)).max(1);
                let lacks = || format!("needs a MatrixStride, and RowMajor or ColMajor, for {}", name());
                let (stride, is_by_rows) = matrices.ok_or_else(lacks)?;
                let (lines, length) = if is_by_rows { (rows, columns) } else { (columns, rows) };
                require!(
                    stride >= length * align && stride.is_multiple_of(align),
                    "needs another stride for {}",
                    name()
                );
                fixed(if is_by_rows { (lines - 1) * stride + length * align } else { lines * stride }, align)
            }
            _ if ty.kind() == Kind::Array => Err(format!("needs a stride for {}", name())),
            _ if ty.space() == Some(Space::PhysicalStorageBuffer) => fixed(8, 8),
            _ if ty.is_numeric() && !ty.is_bool() => {
                let bytes = u64::from(ty.bits().div_ceil(8));
                fixed(bytes * u64::from(ty.lanes()), bytes)
            }
            _ => Err(format!("cannot hold {}", name())),
        }
    }

    fn struct_extent(&self, ty: Type, fields: &StructType) -> Result<Extent, String> {
        let name = || self.quote(ty);
        require!(fields.offsets.len() == fields.members.len(), "needs offsets for the members of {}", name());
        let mut matrices = vec![(None, None); fields.members.len()];
        for (member, decoration) in &fields.member_decorations {
            let (stride, is_by_rows) = &mut matrices[*member as usize];
            match decoration.kind {
                Decoration::MatrixStride => {
                    *stride = decoration.operands.first().and_then(|&it| self.parts().number(it))
                }
                Decoration::RowMajor | Decoration::ColMajor => {
                    *is_by_rows = Some(decoration.kind == Decoration::RowMajor)
                }
                _ => {}
            }
        }
        let mut order: Vec<usize> = (0..fields.members.len()).collect();
        order.sort_by_key(|&member| fields.offsets[member]);
        let mut whole = Extent { size: Some(0), align: 1 };
        for member in order {
            let offset = u64::from(fields.offsets[member]);
            let (stride, is_by_rows) = matrices[member];
            let Extent { size, align } = self.extent(fields.members[member], stride.zip(is_by_rows))?;
            require!(
                whole.size.is_some_and(|end| end <= offset),
                "cannot hold {}, whose member {member} overlaps another",
                name()
            );
            require!(offset.is_multiple_of(align), "cannot hold {}, whose member {member} is not aligned", name());
            let may_be_open = fields.block && member + 1 == fields.members.len();
            require!(size.is_some() || may_be_open, "can have an array of no fixed length only at the end of a block");
            whole = Extent { size: size.map(|size| size.saturating_add(offset)), align: whole.align.max(align) };
        }
        Ok(whole)
    }
}

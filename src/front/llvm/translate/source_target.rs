//! The target that the front end compiled for. It says what the module's address spaces and sizes mean.

use super::data_layout::DataLayout;
use super::memory_types::MemoryTypes;
use super::types::SPACES;
use crate::base::Result;
use crate::front::llvm::unsupported;
use crate::ir::{Registry, Space, Type};

/// How a target numbers its address spaces.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum AddressSpaces {
    #[default]
    Spirv,
    Nvptx,
}

impl AddressSpaces {
    /// Space 0, which text leaves unwritten.
    #[inline]
    pub fn default_space(self) -> Space {
        match self {
            AddressSpaces::Spirv => Space::Function,
            AddressSpaces::Nvptx => Space::Generic,
        }
    }

    #[inline]
    pub fn get(self, number: u64) -> Option<Space> {
        match (self, number) {
            (AddressSpaces::Spirv, _) => SPACES.get(usize::try_from(number).ok()?).copied(),
            (AddressSpaces::Nvptx, 0) => Some(Space::Generic),
            (AddressSpaces::Nvptx, 1) => Some(Space::CrossWorkgroup),
            (AddressSpaces::Nvptx, 3) => Some(Space::Workgroup),
            (AddressSpaces::Nvptx, 4) => Some(Space::UniformConstant),
            // The second holds a kernel's arguments.
            (AddressSpaces::Nvptx, 5 | 101) => Some(Space::Function),
            (AddressSpaces::Nvptx, _) => None,
        }
    }

    #[inline]
    pub fn space(self, number: u64, at: usize) -> Result<Space> {
        self.get(number).ok_or_else(|| unsupported(at, &format!("address space {number}")))
    }
}

#[derive(Clone, Default)]
pub struct SourceTarget {
    pub spaces: AddressSpaces,
    /// Only if it differs from SPIR-V's.
    pub(super) layout: Option<DataLayout>,
}

impl SourceTarget {
    /// What an access to a `ty` promises if it states no alignment.
    pub(super) fn align_of(&self, registry: &Registry, ty: Type) -> u64 {
        match &self.layout {
            Some(layout) => MemoryTypes::new(layout, registry).extent(ty).align,
            None => registry.align_of(ty),
        }
    }

    /// `ty`, or if it is the handle of a buffer, one whose contents state where the layout puts them.
    pub fn with_stated_layout(&self, registry: &Registry, ty: Type) -> Type {
        self.layout.as_ref().map_or(ty, |layout| MemoryTypes::new(layout, registry).handle(ty))
    }
}

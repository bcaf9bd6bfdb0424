//! What a module needs of its host besides the arguments of its kernels. The reflection passes it on.

use cranelift_entity::EntityRef;
use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::{ConstData, Operand, Registry, Type};
use crate::base::{Const, Func, Loc, Str};

/// Implicit arguments take the free ids from here on, well clear of the sizes of local arguments.
const FIRST_IMPLICIT_ID: u32 = 1024;

/// A fact about a launch that Vulkan does not tell a kernel, so that the host gives it in a specialization constant.
///
/// An `argument` is an index into the arguments of the entry point.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
#[serde(tag = "value")]
#[non_exhaustive]
pub enum Implicit {
    /// How many dimensions the grid has.
    WorkDim,
    /// The global id of the first invocation.
    GlobalOffset {
        /// 0, 1 or 2.
        axis: u32,
    },
    /// 1 if a buffer is null. Its binding still needs a descriptor.
    IsNull {
        /// The buffer.
        argument: u32,
    },
    /// An image's `cl_channel_order`, such as 0x10b5 for `CL_RGBA`.
    ChannelOrder {
        /// The image.
        argument: u32,
    },
    /// An image's `cl_channel_type`, such as 0x10de for `CL_FLOAT`.
    ChannelType {
        /// The image.
        argument: u32,
    },
    /// 1 if a sampler is meant to have normalized coordinates, plus 4 if it clamps to a border, plus 0x20 if it filters
    /// linearly. The kernel then scales the coordinates itself, and the host creates the sampler with normalized ones
    /// either way.
    SamplerFlags {
        /// The sampler.
        argument: u32,
    },
    /// On a device with no 64-bit integers, the high word of one of the module's own constants. That holds the low word.
    HighWord {
        /// The id of that constant.
        id: u32,
    },
}

impl Implicit {
    /// What a host gets that leaves the constant alone.
    fn default_value(self) -> u32 {
        match self {
            Implicit::WorkDim => 3,
            Implicit::SamplerFlags { .. } => 1,
            _ => 0,
        }
    }
}

/// A program-scope variable or a table that lives in a buffer.
#[derive(Clone, Debug)]
pub struct HostVariable {
    pub name: Str,
    pub size: u32,
    /// Its first bytes, in hexadecimal. The rest are zeros.
    pub data: Str,
}

/// A string that `printf` takes. As a format it has the types of its arguments, where a pointer is a string.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct PrintfString {
    pub text: Str,
    pub arguments: Vec<Type>,
}

#[derive(Clone, Copy, Debug)]
pub struct TrapSite {
    pub loc: Loc,
    /// The file and the line of the source, where the input has debug information.
    pub line: Option<(Str, u32)>,
}

#[derive(Clone, Debug, Default)]
pub struct Host {
    /// The ids of the specialization constants, with what each stands for.
    pub constants: Vec<(u32, Implicit)>,
    /// The descriptor set of the buffers, once there is one.
    pub set: Option<u32>,
    /// By binding, from [`Host::FIRST_VARIABLE`] on.
    pub variables: Vec<HostVariable>,
    pub strings: Vec<PrintfString>,
    /// The traps that are reported, by their numbers from 1 on.
    pub traps: Vec<TrapSite>,
    /// The entry points that report them. On OpenCL their last parameter is the buffer.
    pub reporting: Vec<Func>,
}

impl Host {
    pub const PRINTF_BINDING: u32 = 0;
    pub const TRAP_BINDING: u32 = 1;
    pub const FIRST_VARIABLE: u32 = 2;

    /// The `i32` in which the host gives `value`.
    pub fn constant(&mut self, registry: &Registry, value: Implicit) -> Operand {
        let id = self.constants.iter().find(|known| known.1 == value).map(|known| known.0).unwrap_or_else(|| {
            let taken = spec_ids(registry);
            let id = (FIRST_IMPLICIT_ID..u32::MAX).find(|id| !taken.contains(id)).unwrap_or(u32::MAX);
            self.constants.push((id, value));
            id
        });
        registry.intern_const(Type::I32, ConstData::Spec { id, default: registry.u32(value.default_value()) }).into()
    }

    pub fn meaning_of(&self, id: u32) -> Option<Implicit> {
        self.constants.iter().find(|known| known.0 == id).map(|known| known.1)
    }

    pub fn has_global_offset(&self) -> bool {
        self.constants.iter().any(|known| matches!(known.1, Implicit::GlobalOffset { .. }))
    }
}

/// The ids of all specialization constants that have been made.
pub fn spec_ids(registry: &Registry) -> HashSet<u32> {
    let id_of = |index| match *registry.const_data(Const::new(index)) {
        ConstData::Spec { id, .. } => Some(id),
        _ => None,
    };
    (0..registry.const_count()).filter_map(id_of).collect()
}

/// Two digits for each byte.
pub fn to_hexadecimal(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

/// The reverse of [`to_hexadecimal`]. What is no digit counts as 0.
pub fn from_hexadecimal(text: &str) -> Vec<u8> {
    let digit = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    text.as_bytes().chunks_exact(2).map(|pair| digit(pair[0]) << 4 | digit(pair[1])).collect()
}

//! Global variables, and what they have in common with functions.

use smallvec::SmallVec;

use super::{Operand, Space, Type};
use crate::base::{Const, Global, Loc, Str};

/// A SPIR-V decoration, by its number in `grammar::spv::Decoration`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Decoration {
    pub kind: u32,
    pub operands: SmallVec<[Operand; 2]>,
}

impl Decoration {
    pub fn new(kind: u32, operands: &[Operand]) -> Decoration {
        Decoration { kind, operands: operands.into() }
    }
}

/// Who else can see a function or a global. One with no body or initializer that is not internal is an import.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Linkage {
    /// Only this module.
    #[default]
    Internal,
    /// Other modules too.
    External,
    /// Other modules may hold the same definition.
    LinkOnce,
    /// Another module may hold a different definition.
    Weak,
    /// A copy of a definition that lives elsewhere.
    AvailableExternally,
}

/// The name and the annotations of a function or a global.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Str,
    pub linkage: Linkage,
    pub decorations: Vec<Decoration>,
    /// For AuxData: a key, and a value unless it is empty.
    pub attributes: Vec<(Str, Option<Str>)>,
    /// For AuxData: a kind, and its strings and constants.
    pub metadata: Vec<(Str, Vec<Operand>)>,
    /// Handles are stable, so a pass that drops a symbol only marks it.
    pub removed: bool,
    pub loc: Loc,
}

impl Symbol {
    pub fn new(name: Str, linkage: Linkage, loc: Loc) -> Symbol {
        Symbol { name, linkage, decorations: vec![], attributes: vec![], metadata: vec![], removed: false, loc }
    }

    pub fn decoration(&self, kind: u32) -> Option<&Decoration> {
        self.decorations.iter().find(|decoration| decoration.kind == kind)
    }
}

/// A global variable. A Vulkan resource is one too, with `DescriptorSet` and `Binding` decorations.
#[derive(Clone, Debug)]
pub struct GlobalData {
    pub symbol: Symbol,
    /// The type of the value, not of its address.
    pub ty: Type,
    pub space: Space,
    /// `None` for an import or a resource; an undefined constant for a definition with no initial value.
    pub init: Option<Const>,
    pub constant: bool,
    pub align: Option<u32>,
    /// It starts as zeros even in a shader's workgroup memory, where an initializer alone promises nothing.
    pub zeroed: bool,
    /// For a resource with a set and no binding: its rank among those that get the lowest free ones.
    pub implicit_binding: Option<u32>,
    /// The variable is an array of descriptors, and not one descriptor that holds an array.
    pub descriptor_array: bool,
    /// The variable is the member at this offset of the buffer whose handle that global holds.
    pub member_of: Option<(Global, u32)>,
    /// A sampler whose border, if it has one, is for images of integers.
    pub integer_border: bool,
    /// For the reflection: what a shader said that it holds, or that each of its descriptors holds.
    pub declared: Option<Type>,
}

impl GlobalData {
    pub fn new(symbol: Symbol, ty: Type, space: Space) -> GlobalData {
        GlobalData {
            symbol,
            ty,
            space,
            init: None,
            constant: false,
            align: None,
            zeroed: false,
            implicit_binding: None,
            descriptor_array: false,
            member_of: None,
            integer_border: false,
            declared: None,
        }
    }
}

//! LLVM metadata, as both readers offer it: one node at a time, and only when asked.

use smallvec::SmallVec;

use super::operation::Value;
use crate::base::{Const, Result};
use crate::front::llvm::Bytes;
use crate::ir::Registry;

/// Names a node to the reader that found it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct NodeId(pub u32);

/// An operand of a node.
#[derive(Clone)]
pub enum Metadata<'a> {
    /// Also stands for what nothing has a use for, such as a symbol that is not known.
    Null,
    Node(NodeId),
    String(Bytes<'a>),
    Constant(Const),
    /// A value of the function that this is an argument in.
    Register(Value),
    /// A plain field of a debug node.
    Number(u64),
}

impl Metadata<'_> {
    pub fn of_value(value: Value) -> Self {
        value.operand.as_const().map_or(Metadata::Register(value), Metadata::Constant)
    }

    pub fn node(&self) -> Option<NodeId> {
        if let Metadata::Node(id) = *self { Some(id) } else { None }
    }

    pub fn string(&self) -> Option<&[u8]> {
        if let Metadata::String(text) = self { Some(text) } else { None }
    }

    pub fn constant(&self) -> Option<Const> {
        if let Metadata::Constant(constant) = *self { Some(constant) } else { None }
    }

    /// A plain number, or the bits of a constant one.
    pub fn number(&self, registry: &Registry) -> Option<u64> {
        match *self {
            Metadata::Number(number) => Some(number),
            Metadata::Constant(constant) => registry.as_bits(constant.into()),
            _ => None,
        }
    }
}

/// A tuple, or a debug node with named fields.
pub struct MetadataNode<'a> {
    pub at: usize,
    /// Such as `DIFile`; empty for a tuple.
    pub kind: &'a [u8],
    /// Each with the name that LLVM's text gives the field, if any.
    pub fields: SmallVec<[(&'a [u8], Metadata<'a>); 4]>,
}

impl<'a> MetadataNode<'a> {
    pub fn operands(&self) -> impl ExactSizeIterator<Item = &Metadata<'a>> {
        self.fields.iter().map(|(_, operand)| operand)
    }

    pub fn operand(&self, position: usize) -> &Metadata<'a> {
        self.fields.get(position).map_or(&Metadata::Null, |(_, operand)| operand)
    }

    pub fn field(&self, name: &str) -> &Metadata<'a> {
        self.fields.iter().find(|(field, _)| *field == name.as_bytes()).map_or(&Metadata::Null, |(_, operand)| operand)
    }
}

/// A node attached to a function or a variable, or the list that a name stands for, with its kind or name.
pub type Attachment<'a> = (Bytes<'a>, NodeId);

/// Where nodes come from.
pub trait MetadataSource: Sync {
    fn node(&self, registry: &Registry, id: NodeId) -> Result<MetadataNode<'_>>;

    /// The nodes among the operands of `id`.
    fn children(&self, registry: &Registry, id: NodeId) -> Result<Vec<MetadataNode<'_>>> {
        let parent = self.node(registry, id)?;
        parent.operands().filter_map(Metadata::node).map(|child| self.node(registry, child)).collect()
    }
}

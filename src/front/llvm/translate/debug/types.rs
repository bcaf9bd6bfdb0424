//! The types of source variables.

use super::{Translator, flag};
use crate::base::{Node, Result};
use crate::front::llvm::translate::metadata::{Metadata, MetadataNode, NodeId};
use crate::front::llvm::translate::source_target::AddressSpaces;
use crate::ir::{NodeData, Operand, Space, Type};
use crate::tables::grammar::spv::StorageClass;
use crate::tables::{Opcode, op};

const TYPES: [Opcode; 9] = [
    op::DebugTypeBasic,
    op::DebugTypePointer,
    op::DebugTypeQualifier,
    op::DebugTypeArray,
    op::DebugTypeVector,
    op::DebugTypedef,
    op::DebugTypeFunction,
    op::DebugTypeEnum,
    op::DebugTypeComposite,
];

/// DWARF's numbers.
mod tag {
    pub const ARRAY: u32 = 0x01;
    pub const CLASS: u32 = 0x02;
    pub const ENUMERATION: u32 = 0x04;
    pub const MEMBER: u32 = 0x0d;
    pub const POINTER: u32 = 0x0f;
    pub const REFERENCE: u32 = 0x10;
    pub const TYPEDEF: u32 = 0x16;
    pub const UNION: u32 = 0x17;
    pub const INHERITANCE: u32 = 0x1c;
    pub const POINTER_TO_MEMBER: u32 = 0x1f;
    pub const CONST: u32 = 0x26;
    pub const VOLATILE: u32 = 0x35;
    pub const RESTRICT: u32 = 0x37;
    pub const RVALUE_REFERENCE: u32 = 0x42;
    pub const ATOMIC: u32 = 0x47;
}

impl Translator<'_> {
    /// The type that `operand` names. A missing one is a basic type called `void`.
    pub(super) fn ty(&mut self, operand: &Metadata<'_>) -> Result<Operand> {
        Ok(match self.of_kind(operand, &TYPES)? {
            Some(ty) => ty.into(),
            None => {
                let name = self.around.registry.intern_str("void");
                self.shared(op::DebugTypeBasic, vec![name.into(), 0.into(), 0.into(), 0.into()]).into()
            }
        })
    }

    pub(super) fn type_node(&mut self, id: NodeId, node: &MetadataNode<'_>) -> Result<Option<Node>> {
        let (op, operands) = match (node.kind, self.number(node, "tag")) {
            (b"DIBasicType", _) => self.basic(node),
            (b"DISubroutineType", _) => self.signature(node)?,
            (b"DICompositeType", tag::ARRAY) => self.array(node)?,
            (b"DICompositeType", tag::ENUMERATION) if self.number(node, "size") != 0 => self.enumeration(node)?,
            (b"DICompositeType", _) => self.composite(id, node)?,
            (b"DIDerivedType", tag) => match self.derived(node, tag)? {
                Some(derived) => derived,
                None => return self.translate(node.field("baseType")),
            },
            _ => return Ok(None),
        };
        Ok(Some(self.shared(op, operands)))
    }

    fn basic(&self, node: &MetadataNode<'_>) -> (Opcode, Vec<Operand>) {
        let encoding = match self.number(node, "encoding") {
            address_or_boolean @ (1 | 2) => address_or_boolean,
            float_or_integer @ 4..=8 => float_or_integer - 1,
            _ => 0,
        };
        (op::DebugTypeBasic, vec![self.text(node, "name"), self.number(node, "size").into(), encoding.into(), 0.into()])
    }

    fn signature(&mut self, node: &MetadataNode<'_>) -> Result<(Opcode, Vec<Operand>)> {
        let types = self.list(node.field("types"))?;
        let result = match types.first() {
            None | Some(Metadata::Null) => Type::VOID.into(),
            Some(result) => self.ty(result)?,
        };
        let mut operands = vec![self.flags(node).into(), result];
        // A null at the end stands for `...`.
        for param in types.iter().skip(1).filter(|param| param.node().is_some()) {
            operands.push(self.ty(param)?);
        }
        Ok((op::DebugTypeFunction, operands))
    }

    /// `None` for a wrapper that SPIR-V does not have.
    fn derived(&mut self, node: &MetadataNode<'_>, tag: u32) -> Result<Option<(Opcode, Vec<Operand>)>> {
        let base = self.ty(node.field("baseType"))?;
        let qualified = |qualifier: u32| (op::DebugTypeQualifier, vec![base, qualifier.into()]);
        let space = node
            .field("dwarfAddressSpace")
            .number(self.around.registry)
            .and_then(|number| AddressSpaces::Spirv.get(number));
        let class = space.map_or(StorageClass::Function, Space::storage_class);
        let pointer = |flags: u32| (op::DebugTypePointer, vec![base, class.into(), flags.into()]);
        Ok(Some(match tag {
            tag::CONST => qualified(0),
            tag::VOLATILE => qualified(1),
            tag::RESTRICT => qualified(2),
            tag::ATOMIC => qualified(3),
            tag::POINTER | tag::POINTER_TO_MEMBER => pointer(self.flags(node)),
            tag::REFERENCE => pointer(flag::LVALUE_REFERENCE),
            tag::RVALUE_REFERENCE => pointer(flag::RVALUE_REFERENCE),
            tag::TYPEDEF
                if let Some(base) = base.as_node().filter(|&base| self.nodes.get(base).op != op::DebugTypeBasic) =>
            {
                return Ok(self.renamed(base, self.text(node, "name")));
            }
            tag::TYPEDEF => {
                let [source, line, column] = self.position(node)?;
                (op::DebugTypedef, vec![self.text(node, "name"), base, source, line, column, self.parent(node)?])
            }
            // A base class is a member with no name.
            tag::MEMBER | tag::INHERITANCE => {
                let mut operands = vec![self.text(node, "name"), base];
                operands.extend(self.position(node)?);
                operands.extend(
                    [self.number(node, "offset"), self.number(node, "size"), self.flags(node)].map(Operand::Lit),
                );
                (op::DebugTypeMember, operands)
            }
            _ => return Ok(None),
        }))
    }

    /// `DebugTypedef` takes only basic types. A struct or an enumeration with no name takes its typedef's instead.
    fn renamed(&self, base: Node, name: Operand) -> Option<(Opcode, Vec<Operand>)> {
        let NodeData { op, operands, .. } = self.nodes.get(base);
        let is_anonymous = operands.first()?.as_str().is_some_and(|own| self.around.registry.str(own).is_empty());
        is_anonymous.then(|| (*op, [&[name], &operands[1..]].concat()))
    }

    fn array(&mut self, node: &MetadataNode<'_>) -> Result<(Opcode, Vec<Operand>)> {
        const IS_VECTOR: u32 = 1 << 11;
        let base = self.ty(node.field("baseType"))?;
        let mut operands = vec![base];
        for range in self.list(node.field("elements"))?.iter().filter_map(Metadata::node) {
            let range = self.around.node(range)?;
            let bound = |field| range.field(field).number(self.around.registry);
            let span = || bound("upperBound")?.checked_sub(bound("lowerBound").unwrap_or(1))?.checked_add(1);
            // 0 is a length that is not known until run time.
            operands
                .push(Operand::Lit(bound("count").or_else(span).and_then(|count| count.try_into().ok()).unwrap_or(0)));
        }
        if operands.len() == 1 {
            operands.push(Operand::Lit(0));
        }
        let is_vector = self.number(node, "flags") & IS_VECTOR != 0
            && matches!(operands[..], [Operand::Node(base), Operand::Lit(1..=4)] if self.nodes.get(base).op == op::DebugTypeBasic);
        Ok((if is_vector { op::DebugTypeVector } else { op::DebugTypeArray }, operands))
    }

    fn enumeration(&mut self, node: &MetadataNode<'_>) -> Result<(Opcode, Vec<Operand>)> {
        let base =
            self.of_kind(node.field("baseType"), &TYPES)?.unwrap_or_else(|| self.shared(op::DebugInfoNone, vec![]));
        let mut operands = vec![self.text(node, "name"), base.into()];
        operands.extend(self.position(node)?);
        operands.extend([self.parent(node)?, self.number(node, "size").into(), self.flags(node).into()]);
        for enumerator in self.list(node.field("elements"))?.iter().filter_map(Metadata::node) {
            let enumerator = self.around.node(enumerator)?;
            operands.extend([self.number(&enumerator, "value").into(), self.text(&enumerator, "name")]);
        }
        Ok((op::DebugTypeEnum, operands))
    }

    /// Nodes cannot form a cycle, so inside itself a struct is only declared.
    fn composite(&mut self, id: NodeId, node: &MetadataNode<'_>) -> Result<(Opcode, Vec<Operand>)> {
        let kind = match self.number(node, "tag") {
            tag::CLASS => 0,
            tag::UNION => 2,
            _ => 1,
        };
        let is_inside_itself = !self.nodes.debug.open_composites.insert(id);
        let (parent, flags) = match is_inside_itself {
            true => (self.outermost_scope(node)?, self.flags(node) | flag::FORWARD_DECLARATION),
            false => (self.parent(node)?, self.flags(node)),
        };
        let mut operands = vec![self.text(node, "name"), Operand::Lit(kind)];
        operands.extend(self.position(node)?);
        operands.extend([parent, self.text(node, "identifier"), self.number(node, "size").into(), flags.into()]);
        if !is_inside_itself {
            for member in self.list(node.field("elements"))? {
                let is_method = member
                    .node()
                    .map_or(Ok(false), |member| self.around.node(member).map(|it| it.kind == b"DISubprogram"))?;
                if !is_method {
                    operands.extend(self.of_kind(&member, &[op::DebugTypeMember])?.map(Operand::Node));
                }
            }
            self.nodes.debug.open_composites.remove(&id);
        }
        Ok((op::DebugTypeComposite, operands))
    }
}

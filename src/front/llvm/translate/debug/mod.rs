//! LLVM's debug metadata as NonSemantic.Shader.DebugInfo.100: units, scopes, variables and expressions.
//!
//! Debug information never fails a compilation for what it says: what SPIR-V cannot express is left out.

mod types;

use std::sync::MutexGuard;

use hashbrown::{HashMap, HashSet};

use super::body::Surroundings;
use super::intern;
use super::lines::Location;
use super::metadata::{Metadata, MetadataNode, NodeId};
use super::module::Nodes;
use crate::base::{Global, Node, Result, Str, limits};
use crate::ir::{Operand, Registry, Type};
use crate::tables::grammar::spv::SourceLanguage;
use crate::tables::{Opcode, op};

/// What has been translated so far.
#[derive(Default)]
pub(super) struct Translations {
    done: HashMap<NodeId, Option<Node>>,
    /// The structs whose members are being translated.
    open_composites: HashSet<NodeId>,
    /// The parent of whatever names no unit.
    first_unit: Option<Node>,
}

/// The path that a `DIFile` names.
pub(super) fn file_path(registry: &Registry, file: &MetadataNode<'_>) -> Option<Str> {
    let name = file.field("filename").string()?;
    let is_absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', ..]);
    Some(match file.field("directory").string().filter(|directory| !is_absolute && !directory.is_empty()) {
        Some(directory) => intern(registry, &[directory.strip_suffix(b"/").unwrap_or(directory), name].join(&b'/')),
        None => intern(registry, name),
    })
}

/// Holds the lock on the module's nodes while it adds to them.
pub(super) struct Translator<'m> {
    around: Surroundings<'m>,
    nodes: MutexGuard<'m, Nodes>,
    depth: u32,
}

impl<'m> Surroundings<'m> {
    pub(super) fn debug(self) -> Translator<'m> {
        Translator { around: self, nodes: self.nodes(), depth: 0 }
    }
}

const SCOPES: [Opcode; 4] =
    [op::DebugCompilationUnit, op::DebugFunction, op::DebugLexicalBlock, op::DebugTypeComposite];

impl<'m> Translator<'m> {
    /// Translates the compile units of `!llvm.dbg.cu`, before anything that belongs to one.
    pub fn units(&mut self, list: NodeId) -> Result<()> {
        self.around.node(list)?.operands().try_for_each(|unit| self.of_kind(unit, &SCOPES).map(drop))
    }

    /// Translates what the units list and no code refers to.
    pub fn unreferenced(&mut self, list: NodeId) -> Result<()> {
        for unit in self.around.children(list)? {
            for field in ["enums", "retainedTypes"] {
                for ty in self.list(unit.field(field))? {
                    let ty = self.translate(&ty)?;
                    self.nodes.roots.extend(ty);
                }
            }
            for variable in self.list(unit.field("globals"))?.iter().filter_map(Metadata::node) {
                self.global_variable(variable, None)?;
            }
        }
        Ok(())
    }

    pub fn function(&mut self, id: NodeId) -> Result<Option<Node>> {
        self.of_kind(&Metadata::Node(id), &[op::DebugFunction])
    }

    /// The scope of `location`, and its `DebugInlinedAt`.
    pub fn scopes(&mut self, location: Location) -> Result<(Option<Node>, Option<Node>)> {
        let inlined_at = location.inlined_at.map_or(Metadata::Null, Metadata::Node);
        Ok((self.of_kind(&Metadata::Node(location.scope), &SCOPES)?, self.of_kind(&inlined_at, &[op::DebugInlinedAt])?))
    }

    /// A local variable, and its expression if SPIR-V has all its operations.
    pub fn variable(&mut self, variable: NodeId, expression: NodeId) -> Result<Option<(Node, Option<Node>)>> {
        let expression = self.of_kind(&Metadata::Node(expression), &[op::DebugExpression])?;
        Ok(self.of_kind(&Metadata::Node(variable), &[op::DebugLocalVariable])?.map(|variable| (variable, expression)))
    }

    /// Translates a `DIGlobalVariableExpression`, unless its variable is done.
    pub fn global_variable(&mut self, id: NodeId, global: Option<Global>) -> Result<()> {
        let id = self.around.node(id)?.field("var").node().unwrap_or(id);
        let node = self.around.node(id)?;
        if node.kind != b"DIGlobalVariable" || self.nodes.debug.done.insert(id, None).is_some() {
            return Ok(());
        }
        let mut operands = vec![self.text(&node, "name"), self.ty(node.field("type"))?];
        operands.extend(self.position(&node)?);
        let address = match global {
            Some(global) => self.around.registry.address_of(global).into(),
            None => self.shared(op::DebugInfoNone, vec![]).into(),
        };
        let is = |field, flag| if self.number(&node, field) == 0 { 0 } else { flag };
        let flags = Operand::Lit(is("isLocal", flag::LOCAL) | is("isDefinition", flag::DEFINITION));
        operands.extend([self.parent(&node)?, self.text(&node, "linkageName"), address, flags]);
        let variable = self.nodes.add(op::DebugGlobalVariable, operands);
        self.nodes.roots.push(variable);
        Ok(())
    }

    /// The translation of `operand`, if it is one of the instructions `kinds`.
    fn of_kind(&mut self, operand: &Metadata<'_>, kinds: &[Opcode]) -> Result<Option<Node>> {
        Ok(self.translate(operand)?.filter(|&node| kinds.contains(&self.nodes.get(node).op)))
    }

    /// Every recursion goes through here. What nests too deeply is left out, which also ends any cycle.
    fn translate(&mut self, operand: &Metadata<'_>) -> Result<Option<Node>> {
        let Some(id) = operand.node() else { return Ok(None) };
        if let Some(&done) = self.nodes.debug.done.get(&id) {
            return Ok(done);
        }
        if self.depth >= limits::NESTING {
            return Ok(None);
        }
        self.depth += 1;
        let node = self.around.node(id)?;
        let translated = match node.kind {
            b"DIFile" => {
                file_path(self.around.registry, &node).map(|path| self.shared(op::DebugSource, vec![path.into()]))
            }
            b"DICompileUnit" => Some(self.unit(&node)?),
            b"DISubprogram" => Some(self.subprogram(id, &node)?),
            b"DILexicalBlock" | b"DINamespace" => Some(self.lexical_block(id, &node)?),
            b"DILexicalBlockFile" => {
                // Locations take their file from this node, so it needs a `DebugSource`.
                self.source(&node)?;
                self.translate(node.field("scope"))?
            }
            b"DILocation" => self.inlined_at(&node)?,
            b"DILocalVariable" => Some(self.local_variable(&node)?),
            b"DIExpression" => self.expression(&node),
            _ => self.type_node(id, &node)?,
        };
        self.depth -= 1;
        if !self.nodes.debug.open_composites.contains(&id) {
            self.nodes.debug.done.insert(id, translated);
        }
        Ok(translated)
    }

    fn unit(&mut self, node: &MetadataNode<'_>) -> Result<Node> {
        let language = match self.number(node, "language") {
            0x15 => SourceLanguage::OpenCL_C,
            0x36 => SourceLanguage::HLSL,
            0x37 => SourceLanguage::OpenCL_CPP,
            0x38 => SourceLanguage::CPP_for_OpenCL,
            0x39 => SourceLanguage::SYCL,
            _ => SourceLanguage::Unknown,
        };
        let source = self.source(node)?;
        Ok(self.add_unit(source, language))
    }

    fn add_unit(&mut self, source: Operand, language: u32) -> Node {
        const VERSION: Operand = Operand::Lit(100);
        const DWARF_VERSION: Operand = Operand::Lit(5);
        let unit =
            self.nodes.add(op::DebugCompilationUnit, vec![VERSION, DWARF_VERSION, source, Operand::Lit(language)]);
        self.nodes.roots.push(unit);
        self.nodes.debug.first_unit.get_or_insert(unit);
        unit
    }

    fn subprogram(&mut self, id: NodeId, node: &MetadataNode<'_>) -> Result<Node> {
        let ty = match self.of_kind(node.field("type"), &[op::DebugTypeFunction])? {
            Some(ty) => ty,
            None => self.shared(op::DebugTypeFunction, vec![Operand::Lit(0), Type::VOID.into()]),
        };
        // Up to LLVM 7 each of these was a field of its own.
        let is = |bit: u32, field, flag| {
            if self.number(node, "spFlags") & bit != 0 || self.number(node, field) != 0 { flag } else { 0 }
        };
        let flags = self.flags(node)
            | is(1 << 2, "isLocal", flag::LOCAL)
            | is(1 << 3, "isDefinition", flag::DEFINITION)
            | is(1 << 4, "isOptimized", flag::OPTIMIZED);
        let mut operands = vec![self.text(node, "name"), ty.into()];
        operands.extend(self.position(node)?);
        operands.extend([
            self.parent(node)?,
            self.text(node, "linkageName"),
            flags.into(),
            self.number(node, "scopeLine").into(),
        ]);
        Ok(self.nodes.standing_for(id, op::DebugFunction, operands))
    }

    fn lexical_block(&mut self, id: NodeId, node: &MetadataNode<'_>) -> Result<Node> {
        let mut operands = self.position(node)?.to_vec();
        operands.push(self.parent(node)?);
        operands.extend((node.kind == b"DINamespace").then(|| self.text(node, "name")));
        Ok(self.nodes.standing_for(id, op::DebugLexicalBlock, operands))
    }

    fn inlined_at(&mut self, node: &MetadataNode<'_>) -> Result<Option<Node>> {
        let Some(location) = Location::of(node) else { return Ok(None) };
        let (Some(scope), outer) = self.scopes(location)? else { return Ok(None) };
        let operands = [location.line.into(), scope.into()].into_iter().chain(outer.map(Operand::Node)).collect();
        Ok(Some(self.nodes.add(op::DebugInlinedAt, operands)))
    }

    fn local_variable(&mut self, node: &MetadataNode<'_>) -> Result<Node> {
        let mut operands = vec![self.text(node, "name"), self.ty(node.field("type"))?];
        operands.extend(self.position(node)?);
        operands.extend([self.parent(node)?, (self.flags(node) | flag::LOCAL).into()]);
        operands.extend(Some(self.number(node, "arg")).filter(|&position| position != 0).map(Operand::Lit));
        Ok(self.nodes.add(op::DebugLocalVariable, operands))
    }

    fn expression(&mut self, node: &MetadataNode<'_>) -> Option<Node> {
        /// DWARF's code for each of SPIR-V's operations, and how many operands it has.
        const OPERATIONS: [(u32, usize); 10] = [
            (0x06, 0),
            (0x22, 0),
            (0x1c, 0),
            (0x23, 1),
            (0x9d, 2),
            (0x16, 0),
            (0x18, 0),
            (0x9f, 0),
            (0x10, 1),
            (0x1000, 2),
        ];
        let registry = self.around.registry;
        let mut words = node.operands().map(|word| word.number(registry).and_then(|word| u32::try_from(word).ok()));
        let mut operations = Vec::new();
        while let Some(code) = words.next() {
            let number = OPERATIONS.iter().position(|&(known, _)| Some(known) == code)?;
            let mut operands = vec![Operand::Lit(number as u32)];
            for _ in 0..OPERATIONS[number].1 {
                operands.push(Operand::Lit(words.next()??));
            }
            operations.push(self.shared(op::DebugOperation, operands).into());
        }
        Some(self.shared(op::DebugExpression, operations))
    }

    fn shared(&mut self, op: Opcode, operands: Vec<Operand>) -> Node {
        self.nodes.shared(op, Type::VOID, operands)
    }

    fn source(&mut self, node: &MetadataNode<'_>) -> Result<Operand> {
        Ok(match self.of_kind(node.field("file"), &[op::DebugSource])? {
            Some(source) => source.into(),
            None => self.shared(op::DebugSource, vec![self.around.registry.intern_str("").into()]).into(),
        })
    }

    /// The source, the line and the column.
    fn position(&mut self, node: &MetadataNode<'_>) -> Result<[Operand; 3]> {
        Ok([self.source(node)?, self.number(node, "line").into(), self.number(node, "column").into()])
    }

    fn parent(&mut self, node: &MetadataNode<'_>) -> Result<Operand> {
        for field in ["scope", "unit"] {
            if let Some(scope) = self.of_kind(node.field(field), &SCOPES)? {
                return Ok(scope.into());
            }
        }
        self.outermost_scope(node)
    }

    fn outermost_scope(&mut self, node: &MetadataNode<'_>) -> Result<Operand> {
        match self.nodes.debug.first_unit {
            Some(unit) => Ok(unit.into()),
            None => self.source(node).map(|source| self.add_unit(source, SourceLanguage::Unknown).into()),
        }
    }

    fn text(&self, node: &MetadataNode<'_>, field: &str) -> Operand {
        intern(self.around.registry, node.field(field).string().unwrap_or_default()).into()
    }

    /// SPIR-V's numbers have 32 bits. A missing one is 0.
    fn number(&self, node: &MetadataNode<'_>, field: &str) -> u32 {
        node.field(field).number(self.around.registry).unwrap_or(0) as u32
    }

    fn flags(&self, node: &MetadataNode<'_>) -> u32 {
        /// For each flag but those of access, its bit in LLVM and in SPIR-V.
        const BITS: [(u32, u32); 11] =
            [(2, 4), (6, 5), (7, 6), (8, 7), (10, 8), (12, 9), (13, 11), (14, 12), (24, 14), (22, 15), (23, 16)];
        let flags = self.number(node, "flags");
        // The two have `private` and `protected` the other way round.
        let access = (flags & 1) << 1 | (flags >> 1 & 1);
        BITS.iter().fold(access, |all, (from, to)| all | (flags >> from & 1) << to)
    }

    /// The operands of the tuple that `list` names, if it names one.
    fn list(&self, list: &Metadata<'_>) -> Result<Vec<Metadata<'m>>> {
        list.node().map_or(Ok(Vec::new()), |list| Ok(self.around.node(list)?.operands().cloned().collect()))
    }
}

/// From the instruction set's `DebugInfoFlags`.
mod flag {
    pub const LOCAL: u32 = 1 << 2;
    pub const DEFINITION: u32 = 1 << 3;
    pub const FORWARD_DECLARATION: u32 = 1 << 4;
    pub const LVALUE_REFERENCE: u32 = 1 << 11;
    pub const RVALUE_REFERENCE: u32 = 1 << 12;
    pub const OPTIMIZED: u32 = 1 << 13;
}

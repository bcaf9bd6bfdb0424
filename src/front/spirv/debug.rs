//! Source positions, NonSemantic.Shader.DebugInfo.100 and NonSemantic.AuxData.

use super::body::BodyReader;
use super::stream::{Field, Id, Instruction, Words, opcode};
use super::types::count;
use super::{Definition, Reader, malformed};
use crate::base::{Node, Result, Str};
use crate::ir::text::Checks;
use crate::ir::{Linkage, NodeData, Operand, Operands, Slots, SourceLine, Type};
use crate::tables::grammar::{self, Count, Roles};
use crate::tables::{Opcode, op};

/// What the instructions so far in a block say about the next.
#[derive(Clone, Copy, Default)]
pub struct Position {
    /// The file, the line and the column.
    place: Option<(Str, u32, u32)>,
    scope: Option<Node>,
    inlined_at: Option<Node>,
}

pub fn is_debug_info(op: Opcode) -> bool {
    let set_of = |op: Opcode| grammar::instruction(op.index()).map(|instruction| instruction.set);
    set_of(op) == set_of(op::DebugSource)
}

/// How many operands an instruction of the debug set may have in the version that MIR knows.
fn most_operands(op: Opcode) -> usize {
    let slots = grammar::instruction(op.index()).map_or(&[][..], |instruction| instruction.operands());
    if slots.iter().any(|slot| slot.count == Count::Repeated) { usize::MAX } else { slots.len() }
}

impl Reader<'_> {
    /// Reads the set and the number of an `OpExtInst`. `None` for an instruction that is left out.
    pub(super) fn extended_opcode(&self, words: &mut Words) -> Result<Option<Opcode>> {
        let set = words.id()?;
        let number = words.word()?;
        match self.definition(set)? {
            Definition::Set(set) if set.is_non_semantic() => Ok(opcode(set, number).ok().map(|(op, _)| op)),
            Definition::Set(set) => Ok(Some(opcode(set, number)?.0)),
            Definition::SkippedSet => Ok(None),
            _ => Err(malformed(format!("{set} is no set of instructions"))),
        }
    }

    /// An `OpExtInst` outside functions.
    pub(super) fn non_semantic(&mut self, instruction: Instruction) -> Result<Definition> {
        let mut words = instruction.words;
        match self.extended_opcode(&mut words)? {
            None | Some(op::DebugLine | op::DebugNoLine | op::DebugSourceContinued) => Ok(Definition::Skipped),
            // Lines name their file by this. Its text is left out.
            Some(op::DebugSource) => self.node(op::DebugSource, Type::VOID, words.at_most(1)),
            Some(op) if is_debug_info(op) && self.settings.debug_info => {
                self.node(op, Type::VOID, words.at_most(most_operands(op)))
            }
            Some(op) if is_debug_info(op) => Ok(Definition::Skipped),
            Some(op) => self.auxdata(op, words).map(|()| Definition::Skipped),
        }
    }

    pub(super) fn node(&mut self, op: Opcode, ty: Type, words: Words) -> Result<Definition> {
        let mut operands = Operands::new();
        for field in words.fields(Slots::of_opcode(op), &self.module.registry)? {
            operands.push(match field {
                // A length that is specialized counts as unknown.
                Field::Id(id) if op == op::DebugTypeArray && self.constant_of(id).is_ok() => {
                    self.number_of(id).unwrap_or(0).into()
                }
                Field::Id(id) if is_debug_info(op) => self.debug_operand(id)?,
                _ => field.operand(|id| self.operand(id))?,
            });
        }
        // A member that refers ahead has become nothing, which has no place in the list.
        if op == op::DebugTypeComposite {
            let is_none =
                |member: &Operand| member.as_node().is_some_and(|it| self.module.nodes[it].op == op::DebugInfoNone);
            let members: Operands = operands.drain(9..).filter(|member| !is_none(member)).collect();
            operands.extend(members);
        }
        let data = NodeData { op, ty, operands: operands.to_vec() };
        self.checks.node(&data).map_err(malformed)?;
        let node = self.module.nodes.push(data);
        if matches!(op, op::DebugCompilationUnit | op::DebugGlobalVariable) {
            self.module.root_nodes.push(node);
        }
        Ok(Definition::Node(node))
    }

    /// Nodes have no cycles, so what is defined later becomes `DebugInfoNone`.
    fn debug_operand(&mut self, id: Id) -> Result<Operand> {
        let is_absent = match self.definitions.get(&id) {
            None => !self.types.contains_key(&id),
            Some(definition) => matches!(definition, Definition::Skipped | Definition::BuiltIns { .. }),
        };
        if is_absent {
            return Ok(self
                .module
                .nodes
                .push(NodeData { op: op::DebugInfoNone, ty: Type::VOID, operands: Vec::new() })
                .into());
        }
        self.operand(id)
    }

    fn auxdata(&mut self, op: Opcode, mut words: Words) -> Result<()> {
        let subject = self.operand(words.id()?)?;
        let operands = words.ids().map(|id| self.operand(id)).collect::<Result<Operands>>()?;
        let module = &mut self.module;
        let symbol = match (subject, module.registry.as_global(subject)) {
            (Operand::Func(func), _) => &mut module.functions[func].symbol,
            (_, Some(global)) => &mut module.registry.globals[global].symbol,
            _ => return Err(malformed(format!("{op} cannot stand here, or is about no function or variable"))),
        };
        let is_attribute = matches!(op, op::AuxDataFunctionAttribute | op::AuxDataGlobalVariableAttribute);
        let is_metadata = matches!(op, op::AuxDataFunctionMetadata | op::AuxDataGlobalVariableMetadata);
        let is_plain = |operand: &Operand| matches!(operand, Operand::Str(_) | Operand::Const(_));
        match operands[..] {
            [_] if op == op::AuxDataLinkage => symbol.linkage = Linkage::AvailableExternally,
            [Operand::Str(key)] if is_attribute => symbol.attributes.push((key, None)),
            [Operand::Str(key), Operand::Str(value)] if is_attribute => symbol.attributes.push((key, Some(value))),
            [Operand::Str(kind), ref rest @ ..] if is_metadata && rest.iter().all(is_plain) => {
                symbol.metadata.push((kind, rest.to_vec()));
            }
            _ => return Err(malformed(format!("{op} does not take these operands"))),
        }
        Ok(())
    }

    fn node_of(&self, id: Id) -> Result<Node> {
        self.operand(id)?.as_node().ok_or_else(|| malformed(format!("{id} is no debug information")))
    }

    fn number_of(&self, id: Id) -> Result<u32> {
        let number = count(&self.module.registry, self.operand(id)?).and_then(|number| u32::try_from(number).ok());
        number.ok_or_else(|| malformed(format!("{id} is no constant integer")))
    }
}

impl BodyReader<'_> {
    /// `OpLine`, `OpNoLine`, or an instruction of the debug set.
    pub(super) fn debug(&mut self, op: Opcode, mut words: Words) -> Result<()> {
        let reader = self.reader;
        let no_file = || malformed("a line must name its file");
        match op {
            op::OpLine => {
                let file = reader.operand(words.id()?)?.as_str().ok_or_else(no_file)?;
                self.position.place = Some((file, words.word()?, words.word()?));
            }
            op::DebugLine => {
                let source = &reader.module.nodes[reader.node_of(words.id()?)?];
                let file = source.operands.first().and_then(|file| file.as_str()).ok_or_else(no_file)?;
                let line = reader.number_of(words.id()?)?;
                words.id()?;
                self.position.place = Some((file, line, reader.number_of(words.id()?)?));
            }
            op::OpNoLine | op::DebugNoLine => self.position.place = None,
            _ if !reader.settings.debug_info => {}
            op::DebugScope => {
                self.position.scope = Some(reader.node_of(words.id()?)?);
                self.position.inlined_at = words.optional_id().map(|id| reader.node_of(id)).transpose()?;
            }
            op::DebugNoScope => self.position = Position { place: self.position.place, ..Position::default() },
            op::DebugFunctionDefinition => self.debug_function = Some(reader.node_of(words.id()?)?),
            _ if op.has_role(Roles::LocatesVariable) => self.debug_variable(op, words)?,
            _ => {}
        }
        let Position { place, scope, inlined_at } = self.position;
        // Line 0 marks code that belongs to no line.
        let place = place.or_else(|| scope.map(|_| (reader.intern(""), 0, 0)));
        let line = place.map(|(file, line, column)| SourceLine { file, line, column, scope, inlined_at });
        self.line = line.map(|line| self.registry.intern_line(line)).into();
        Ok(())
    }

    /// A record is left out if it is of a part of a variable, or of a value that is defined later.
    fn debug_variable(&mut self, op: Opcode, mut words: Words) -> Result<()> {
        let variable = self.reader.operand(words.id()?);
        let value = self.value(words.id()?);
        let expression = self.reader.operand(words.id()?);
        if let (Ok(variable), Ok(value), Ok(expression), true) = (variable, value, expression, words.is_empty()) {
            let op = if op == op::DebugDeclare { op::G_DEBUG_DECLARE } else { op::G_DEBUG_VALUE };
            self.emit(op, Type::VOID, &[variable, value.operand, expression])?;
        }
        Ok(())
    }
}

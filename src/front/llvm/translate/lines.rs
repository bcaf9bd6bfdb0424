//! Source locations, and the records that say where source variables are.

use cranelift_entity::{EntityRef, EntitySet};
use hashbrown::HashMap;

use super::body::{BodyBuilder, Surroundings};
use super::debug;
use super::metadata::{Metadata, MetadataNode, NodeId};
use crate::base::{Inst, Line, Result, Str};
use crate::ir::analysis::{Cfg, Dominators};
use crate::ir::{Operand, SourceLine, Type};
use crate::tables::{Opcode, op};

/// The fields of a `DILocation`.
#[derive(Clone, Copy)]
pub struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: NodeId,
    pub inlined_at: Option<NodeId>,
}

impl Location {
    pub(super) fn of(node: &MetadataNode<'_>) -> Option<Location> {
        let number = |name| if let Metadata::Number(number) = *node.field(name) { number as u32 } else { 0 };
        let scope = node.field("scope").node()?;
        let inlined_at = node.field("inlinedAt").node();
        Some(Location { line: number("line"), column: number("column"), scope, inlined_at })
    }
}

/// What one function's locations have come to so far.
#[derive(Default)]
pub(super) struct LineCache {
    lines: HashMap<NodeId, Option<Line>>,
    /// For scopes and for files alike.
    paths: HashMap<NodeId, Option<Str>>,
}

impl LineCache {
    fn path_of_scope(&mut self, around: Surroundings<'_>, scope: NodeId) -> Result<Option<Str>> {
        if let Some(&path) = self.paths.get(&scope) {
            return Ok(path);
        }
        let file = around.node(scope)?.field("file").node().unwrap_or(scope);
        let path = match self.paths.get(&file) {
            Some(&path) => path,
            None => debug::file_path(around.registry, &around.node(file)?),
        };
        self.paths.extend([(scope, path), (file, path)]);
        Ok(path)
    }
}

impl BodyBuilder<'_> {
    /// The line of the `DILocation` node `id`.
    pub(super) fn line_of_node(&mut self, id: NodeId) -> Result<Option<Line>> {
        if let Some(&line) = self.lines.lines.get(&id) {
            return Ok(line);
        }
        let line = Location::of(&self.around.node(id)?).map_or(Ok(None), |location| self.line(location))?;
        self.lines.lines.insert(id, line);
        Ok(line)
    }

    pub fn line(&mut self, location: Location) -> Result<Option<Line>> {
        let around = self.around;
        let Some(file) = self.lines.path_of_scope(around, location.scope)? else { return Ok(None) };
        let (scope, inlined_at) = match around.settings.debug_info {
            true => around.debug().scopes(location)?,
            // Line 0 marks code that belongs to no line.
            false if location.line == 0 => return Ok(None),
            false => (None, None),
        };
        let Location { line, column, .. } = location;
        Ok(Some(around.registry.intern_line(SourceLine { file, line, column, scope, inlined_at })))
    }

    /// Gives `line` to all that the current instruction became.
    pub fn set_line(&mut self, line: Option<Line>) {
        for index in self.first_new..self.body.inst_count() {
            self.body[Inst::new(index)].line = line.into();
        }
    }

    /// A `G_DEBUG_VALUE` or a `G_DEBUG_DECLARE`, of a value, a variable and an expression. It goes before whatever
    /// the current instruction has become.
    pub fn debug_record(&mut self, op: Opcode, operands: &[Metadata<'_>], location: Option<NodeId>) -> Result<()> {
        let [value, Metadata::Node(variable), Metadata::Node(expression), ..] = operands else { return Ok(()) };
        let registry = self.site.registry;
        let settings = self.around.settings;
        let Some(block) = self.body.last_block().filter(|_| settings.debug_info) else { return Ok(()) };
        let Some((variable, expression)) = self.around.debug().variable(*variable, *expression)? else { return Ok(()) };
        let value = match (value, expression) {
            (&Metadata::Register(value), Some(_)) => value.operand,
            (&Metadata::Constant(constant), Some(_)) => constant.into(),
            // SPIR-V cannot say where the variable is now, but its last value no longer holds.
            _ => registry.undef(Type::I32).into(),
        };
        let is_address = self.body.type_of(registry, value).is_pointer() && !registry.is_undef(value);
        if op == op::G_DEBUG_DECLARE && !is_address {
            return Ok(());
        }
        let expression =
            expression.unwrap_or_else(|| self.around.nodes().shared(op::DebugExpression, Type::VOID, vec![]));
        let record = self.body.create(op, Type::VOID, &[variable.into(), value, expression.into()], self.site.loc());
        self.body[record].line = location.map_or(Ok(None), |id| self.line_of_node(id))?.into();
        let next = self.debug_records_follow.map_or(self.body.first_inst(block), |last| self.body.next_inst(last));
        self.body.insert(record, block, next);
        self.debug_records_follow = Some(record);
        Ok(())
    }

    /// LLVM lets a debug record name a value that does not dominate it; SPIR-V does not.
    pub(super) fn drop_unavailable_debug_values(&mut self) {
        let body = &self.body;
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let mut is_passed = EntitySet::with_capacity(body.inst_count());
        let mut unavailable = Vec::new();
        for block in body.blocks() {
            for inst in body.insts(block) {
                is_passed.insert(inst);
                if matches!(body[inst].op, op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE)
                    && let Operand::Reg(value) = body.operand(inst, 1)
                    && let Some(home) = body.block_of(value)
                {
                    let dominates =
                        || cfg.node(home).zip(cfg.node(block)).is_some_and(|(a, b)| dominators.dominates(a, b));
                    unavailable.extend((!is_passed.contains(value) || !dominates()).then_some(inst));
                }
            }
        }
        unavailable.into_iter().for_each(|record| self.body.remove(record));
    }
}

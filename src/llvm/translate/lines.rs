//! Source locations, and the records that say where source variables are.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use super::body::{BodyBuilder, Surroundings};
use super::debug;
use super::metadata::{Metadata, MetadataNode, NodeId};
use crate::entity::{Inst, Line, Str};
use crate::error::Result;
use crate::mir::Flags;
use crate::registry::{SourceLine, Type};
use crate::tables::{Opcode, op};

/// The fields of a `DILocation`.
#[derive(Clone, Copy)]
pub(in crate::llvm) struct Location {
    pub line: u32,
    pub column: u32,
    pub scope: NodeId,
    pub inlined_at: Option<NodeId>,
}

impl Location {
    pub(super) fn of(node: &MetadataNode<'_>) -> Option<Location> {
        let number = |name| if let Metadata::Number(number) = *node.field(name) { number as u32 } else { 0 };
        let (scope, inlined_at) = (node.field("scope").node()?, node.field("inlinedAt").node());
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
    /// Gives the current instruction the location in the `DILocation` node `id`.
    pub fn set_location_node(&mut self, id: NodeId) -> Result<()> {
        let line = match self.lines.lines.get(&id) {
            Some(&line) => line,
            None => {
                let location = Location::of(&self.around.node(id)?);
                let line = location.map(|location| self.line(location)).transpose()?.flatten();
                *self.lines.lines.entry(id).or_insert(line)
            }
        };
        self.set_line(line);
        Ok(())
    }

    pub fn line(&mut self, location: Location) -> Result<Option<Line>> {
        let around = self.around;
        let Some(file) = self.lines.path_of_scope(around, location.scope)? else { return Ok(None) };
        let (scope, inlined_at) = match around.settings.debug_info {
            true => debug::scopes(around, location)?,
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

    /// A `G_DEBUG_VALUE` or a `G_DEBUG_DECLARE`, of a value, a variable and an expression.
    pub fn debug_record(&mut self, op: Opcode, operands: &[Metadata<'_>]) -> Result<()> {
        let [value, Metadata::Node(variable), Metadata::Node(expression), ..] = operands else { return Ok(()) };
        let value = match *value {
            Metadata::Register(value) => value.operand,
            Metadata::Constant(constant) => constant.into(),
            // The variable is in no one place, so its last value no longer holds.
            _ => self.site.registry.undef(Type::I32).into(),
        };
        let is_variable =
            self.body.type_of(self.site.registry, value).is_pointer() && !self.site.registry.is_undef(value);
        if self.around.settings.debug_info
            && (op == op::G_DEBUG_VALUE || is_variable)
            && let Some([variable, expression]) = debug::variable(self.around, *variable, *expression)?
        {
            self.emit(op, Flags::empty(), Type::VOID, &[variable.into(), value, expression.into()])?;
        }
        Ok(())
    }
}

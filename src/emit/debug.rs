//! Source positions, and NonSemantic.Shader.DebugInfo.100.

use hashbrown::HashMap;

use super::Printer;
use super::declarations::Declaration;
use super::functions::Functions;
use crate::base::{Func, Inst, Line, Node, Result, Str};
use crate::ir::{Body, ConstData, Module, NodeData, Operand, SourceLine, Type};
use crate::tables::{Opcode, op};

/// What the instructions printed so far in a block say about the next one.
pub struct Lines {
    line: Option<Line>,
    scope: Option<(Node, Option<Node>)>,
    has_debug_line: bool,
    /// The `DebugSource` of each file.
    sources: HashMap<Str, Node>,
}

impl Lines {
    pub fn new(module: &Module, debug_info: bool) -> Lines {
        let mut sources = HashMap::new();
        for (node, data) in module.nodes.iter().filter(|(_, data)| debug_info && data.op == op::DebugSource) {
            if let Some(&Operand::Str(file)) = data.operands.first() {
                sources.entry(file).or_insert(node);
            }
        }
        Lines { line: None, scope: None, has_debug_line: false, sources }
    }

    #[inline]
    pub fn is_at(&self, line: Option<Line>) -> bool {
        self.line == line
    }

    /// Positions and scopes end with their block.
    pub fn start_block(&mut self) {
        (self.line, self.scope, self.has_debug_line) = (None, None, false);
    }
}

impl Printer<'_> {
    fn debug_code(&mut self, op: Opcode, operands: &[Operand]) -> Result<()> {
        let id = self.new_ids(1);
        self.code(op, Type::VOID, id, operands)
    }

    /// Says that the next instruction comes from `line`.
    pub fn change_line(&mut self, line: Option<Line>) -> Result<()> {
        let position = |line: &SourceLine| (line.file, line.line, line.column);
        let old = std::mem::replace(&mut self.lines.line, line).map(|old| position(self.registry.line(old)));
        let new = line.map(|line| self.registry.line(line));
        if let Some(&SourceLine { scope: Some(scope), inlined_at, .. }) = new.filter(|_| self.settings.debug_info)
            && self.lines.scope.replace((scope, inlined_at)) != Some((scope, inlined_at))
        {
            let operands = [scope.into(), inlined_at.unwrap_or(scope).into()];
            self.debug_code(op::DebugScope, &operands[..1 + usize::from(inlined_at.is_some())])?;
        }
        // Line 0 marks code that belongs to no line.
        let old = old.filter(|old| old.1 != 0);
        let new = new.map(position).filter(|new| new.1 != 0);
        if new == old {
            return Ok(());
        }
        let source = new.and_then(|(file, ..)| self.lines.sources.get(&file).copied());
        match (source, new, std::mem::replace(&mut self.lines.has_debug_line, source.is_some())) {
            (Some(source), Some((_, line, column)), _) => {
                self.debug_code(
                    op::DebugLine,
                    &[source.into(), line.into(), line.into(), column.into(), column.into()],
                )?;
            }
            (.., true) => self.debug_code(op::DebugNoLine, &[])?,
            _ => {}
        }
        match new {
            Some((file, line, column)) => self.debug_code(op::OpLine, &[file.into(), line.into(), column.into()]),
            None => self.debug_code(op::OpNoLine, &[]),
        }
    }

    /// Ties `func`, whose first block is being printed, to its `DebugFunction`.
    pub fn function_definition(&mut self, func: Func) -> Result<()> {
        let Some(node) = self.module.functions[func].debug.filter(|_| self.settings.debug_info) else { return Ok(()) };
        let id = self.new_ids(1);
        let open = self.open(op::DebugFunctionDefinition, Type::VOID, id)?;
        self.push_id(node.into())?;
        self.out.id(Functions::id(func));
        self.close(open)
    }

    /// Prints where a source variable is, unless what held it is gone.
    pub fn debug_variable(&mut self, body: &Body, inst: Inst) -> Result<()> {
        let operands = body.operands(inst);
        let (true, Some(&value)) = (self.settings.debug_info, operands.get(1)) else { return Ok(()) };
        let is_address = body[inst].op == op::DebugDeclare;
        let is_present = match value {
            Operand::Reg(value) if body[value].op == op::G_PARAM => true,
            Operand::Reg(value) => body.block_of(value).is_some() && (!is_address || body[value].op == op::OpVariable),
            // A value that only the debugger sees must not make the device need anything more.
            Operand::Const(value) => {
                let is_plain = matches!(self.registry.const_data(value), ConstData::Bits(_) | ConstData::Undef);
                !is_address && is_plain && self.declarations.types.contains_key(&self.registry.const_type(value))
            }
            _ => false,
        };
        if is_present {
            self.debug_code(if is_address { op::DebugDeclare } else { op::DebugValue }, operands)
        } else {
            Ok(())
        }
    }

    /// Prints the nodes that nothing refers to. It comes after the functions, which decide which globals there are.
    pub fn root_nodes(&mut self) -> Result<()> {
        let debug_set = self.instruction_of(op::DebugSource)?.set;
        for &node in &self.module.root_nodes {
            if self.settings.debug_info || self.instruction_of(self.module.nodes[node].op)?.set != debug_set {
                self.id_of(node.into())?;
            }
        }
        Ok(())
    }

    pub fn describe_node(&mut self, node: Node) -> Result<Declaration> {
        let NodeData { op, ty, operands } = &self.module.nodes[node];
        let mut declaration = Declaration::new(*op, self.instruction_of(*op)?.has_type.then_some(*ty), operands);
        if *op == op::DebugGlobalVariable {
            for operand in &mut declaration.operands {
                if let Some(global) = self.registry.as_global(*operand) {
                    let variable = self.variable(global);
                    if self.declarations.constants[variable].is_none() {
                        return Ok(Declaration::new(op::DebugInfoNone, Some(Type::VOID), &[]));
                    }
                    *operand = variable.into();
                }
            }
        }
        Ok(declaration)
    }
}

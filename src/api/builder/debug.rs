//! Source locations, and the debug information that is made from them.

use hashbrown::HashMap;

use super::{Builder, Variable, misuse};
use crate::base::{Func, Node, Result, Str};
use crate::ir::text::type_name;
use crate::ir::{Flags, NodeData, Operand, SourceLine, Type, TypeData};
use crate::tables::grammar::spv;
use crate::tables::{Opcode, op};

/// The versions of the debug information and of DWARF that a compilation unit states.
const VERSIONS: [u32; 2] = [100, 5];
const NO_FLAGS: Operand = Operand::Lit(0);

#[derive(Default)]
pub(super) struct DebugInfo {
    unit: Option<Node>,
    /// Nodes that have no identity: sources, types and the empty expression.
    shared: HashMap<(Opcode, Vec<Operand>), Node>,
    types: HashMap<Type, Node>,
    /// The current function, then the lexical blocks that are open in it.
    scopes: Vec<Node>,
    variables: HashMap<Variable, Node>,
}

/// Source locations and debug information.
///
/// Locations always become `OpLine`, and errors point at them. A function that begins while one is set also gets a
/// description, with its scopes and variables, which [`Options::debug_info`](crate::Options::debug_info) writes.
impl Builder {
    /// Says where in the front end's source the following calls come from. Lines and columns count from 1.
    pub fn set_source_location(&mut self, file: &str, line: u32, column: u32) {
        let registry = &self.module.registry;
        let same_file = self.source_line().map(|line| line.file).filter(|&known| registry.str(known) == file);
        let file = same_file.unwrap_or_else(|| registry.intern_str(file));
        let scope = self.debug.scopes.last().copied();
        self.line = registry.intern_line(SourceLine { file, line, column, scope, inlined_at: None }).into();
    }

    /// Says that the following calls come from nowhere in the source.
    pub fn clear_source_location(&mut self) {
        self.line = None.into();
    }

    /// Starts a lexical scope at the current source location.
    #[track_caller]
    pub fn begin_scope(&mut self) {
        self.attempt(|b| {
            let (at, parent) = b.debug_position()?;
            let operands = vec![b.debug_source(at.file).into(), at.line.into(), at.column.into(), parent.into()];
            let scope = b.node(op::DebugLexicalBlock, operands);
            b.debug.scopes.push(scope);
            b.rescope();
            Ok(())
        });
    }

    /// Ends a lexical scope.
    #[track_caller]
    pub fn end_scope(&mut self) {
        self.attempt(|b| {
            if b.debug.scopes.len() < 2 {
                return Err(misuse("`end_scope` has no `begin_scope` to belong to"));
            }
            b.debug.scopes.pop();
            b.rescope();
            Ok(())
        });
    }

    /// Lets a debugger show `variable` as `name` in the current scope, from here on. Its integers show as signed.
    #[track_caller]
    pub fn name_variable(&mut self, variable: Variable, name: &str) {
        self.attempt(|b| {
            let (at, scope) = b.debug_position()?;
            let value = b.read(variable)?;
            let ty = b.debug_type(b.inside()?.body.type_of(&b.module.registry, value));
            let name = b.module.registry.intern_str(name);
            let source = b.debug_source(at.file);
            let operands =
                vec![name.into(), ty.into(), source.into(), at.line.into(), at.column.into(), scope.into(), NO_FLAGS];
            let node = b.node(op::DebugLocalVariable, operands);
            b.debug.variables.insert(variable, node);
            b.note_debug_value(variable, value)
        });
    }
}

impl Builder {
    pub(super) fn begin_debug_function(&mut self, func: Func) {
        let Some(at) = self.source_line() else { return };
        let function = &self.module.functions[func];
        let name = Operand::from(function.symbol.name);
        let types: Vec<_> = [function.result].into_iter().chain(function.params.iter().map(|param| param.ty)).collect();
        let describe = |ty: Type| if ty.is_void() { ty.into() } else { self.debug_type(ty).into() };
        let signature = [NO_FLAGS].into_iter().chain(types.into_iter().map(describe)).collect();
        let ty = self.shared_node(op::DebugTypeFunction, signature);
        let source = self.debug_source(at.file);
        let unit = self.debug_unit(at.file);
        let line = at.line.into();
        let column = at.column.into();
        let node = self.node(
            op::DebugFunction,
            vec![name, ty.into(), source.into(), line, column, unit.into(), name, NO_FLAGS, line],
        );
        self.module.functions[func].debug = Some(node);
        self.debug.scopes.push(node);
        self.rescope();
    }

    pub(super) fn end_debug_function(&mut self) {
        self.debug.scopes.clear();
        self.debug.variables.clear();
        self.rescope();
    }

    pub(super) fn note_debug_value(&mut self, variable: Variable, value: Operand) -> Result<()> {
        let Some(&node) = self.debug.variables.get(&variable) else { return Ok(()) };
        let expression = self.shared_node(op::DebugExpression, Vec::new());
        self.place(op::G_DEBUG_VALUE, Type::VOID, &[node.into(), value, expression.into()], Flags::empty()).map(drop)
    }

    fn source_line(&self) -> Option<SourceLine> {
        self.line.expand().map(|line| *self.module.registry.line(line))
    }

    fn rescope(&mut self) {
        let rescoped = self.source_line().map(|line| SourceLine { scope: self.debug.scopes.last().copied(), ..line });
        self.line = rescoped.map(|line| self.module.registry.intern_line(line)).into();
    }

    fn debug_position(&self) -> Result<(SourceLine, Node)> {
        let position = self.source_line().zip(self.debug.scopes.last().copied());
        position.ok_or_else(|| misuse("this needs `set_source_location`, both before `begin_function` and now"))
    }

    fn node(&mut self, op: Opcode, operands: Vec<Operand>) -> Node {
        self.module.nodes.push(NodeData { op, ty: Type::VOID, operands })
    }

    fn shared_node(&mut self, op: Opcode, operands: Vec<Operand>) -> Node {
        let new = |(op, operands): &(Opcode, Vec<Operand>)| {
            self.module.nodes.push(NodeData { op: *op, ty: Type::VOID, operands: operands.clone() })
        };
        *self.debug.shared.entry((op, operands)).or_insert_with_key(new)
    }

    fn debug_source(&mut self, file: Str) -> Node {
        self.shared_node(op::DebugSource, vec![file.into()])
    }

    fn debug_unit(&mut self, file: Str) -> Node {
        let language = self.module.source.language.map_or(spv::SourceLanguage::Unknown, |(language, _)| language);
        let unit = self.debug.unit.unwrap_or_else(|| {
            let operands =
                vec![VERSIONS[0].into(), VERSIONS[1].into(), self.debug_source(file).into(), language.into()];
            let unit = self.node(op::DebugCompilationUnit, operands);
            self.module.root_nodes.push(unit);
            unit
        });
        *self.debug.unit.insert(unit)
    }

    /// Numbers, short vectors and arrays show their values; any other type only its name and size.
    fn debug_type(&mut self, ty: Type) -> Node {
        use spv::DebugBaseTypeAttributeEncoding as Encoding;
        if let Some(&known) = self.debug.types.get(&ty) {
            return known;
        }
        let registry = &self.module.registry;
        let count = u32::try_from(registry.member_count(ty)).unwrap_or(0);
        let element = registry.member(ty, 0);
        let node = match element.filter(|_| count > 0 && !matches!(registry.type_data(ty), Some(TypeData::Struct(_)))) {
            Some(element) => {
                let op = if ty.is_vector() && count <= 4 { op::DebugTypeVector } else { op::DebugTypeArray };
                let operands = vec![self.debug_type(element).into(), count.into()];
                self.node(op, operands)
            }
            None => {
                let encoding = match ty {
                    Type::BOOL => Encoding::Boolean,
                    _ if ty.is_int() => Encoding::Signed,
                    _ if ty.is_float() => Encoding::Float,
                    _ if ty.is_pointer() => Encoding::Address,
                    _ => Encoding::Unspecified,
                };
                let bits = u32::try_from(registry.size_of(ty).saturating_mul(8)).unwrap_or(0);
                self.node(
                    op::DebugTypeBasic,
                    vec![registry.intern_str(&type_name(registry, ty)).into(), bits.into(), encoding.into(), NO_FLAGS],
                )
            }
        };
        self.debug.types.insert(ty, node);
        node
    }
}

//! Gives ids to what lives outside functions, declaring each thing after all that it refers to.

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::Printer;
use super::needs::Contents;
use super::requirements::Feature;
use super::words::{Id, Section};
use crate::base::{Const, Error, Global, Node, Result, Str};
use crate::ir::{Operand, Operands, Type};
use crate::tables::grammar::{Extension, Instruction, Roles, Version};
use crate::tables::{Opcode, op};

#[derive(Clone, Copy)]
pub struct DeclaredType {
    pub id: Id,
    pub contents: Contents,
}

#[derive(Clone, Copy)]
pub struct DeclaredConstant {
    pub id: Id,
    /// Its value is not known until the module is specialized or loaded.
    pub is_specialized: bool,
    pub is_variable: bool,
    /// It is a variable, or refers to one or to a function.
    pub has_uses: bool,
}

/// A direct-mapped cache in front of the table of types, since nearly every instruction asks for one.
struct RecentTypes([Option<(Type, Id)>; 64]);

impl Default for RecentTypes {
    fn default() -> RecentTypes {
        RecentTypes([None; 64])
    }
}

impl RecentTypes {
    #[inline]
    fn slot(ty: Type) -> usize {
        (ty.to_bits().wrapping_mul(0x9e37_79b1) >> 26) as usize
    }
}

#[derive(Default)]
pub struct Declarations {
    pub types: HashMap<Type, DeclaredType>,
    pub constants: SecondaryMap<Const, Option<DeclaredConstant>>,
    /// The globals that were declared, in that order.
    pub globals: Vec<(Global, Id)>,
    pub variable_count: usize,
    /// The variable of each built-in, by its number and its type.
    pub builtins: HashMap<(u32, Type), Const>,
    /// The scalar floats that were declared, in that order.
    pub floats: Vec<Type>,
    pub type_names: Option<HashMap<Type, Str>>,
    pub has_device_addresses: bool,
    /// The decorations that several instructions may ask for, so that each is printed once.
    pub shared_decorations: HashSet<(Id, u32)>,
    /// Where among the annotations each decoration with no operand, or one literal, was first printed.
    pub decorations: HashMap<(u32, Option<u32>), Range<usize>>,
    /// Where among the annotations the latest `NoContraction` ends.
    pub contraction_end: usize,
    /// While one id is decorated: where in its list each decoration first occurs.
    pub first_decorations: HashMap<(u32, Option<Operand>), usize>,
    nodes: SecondaryMap<Node, Option<Id>>,
    strings: HashMap<Str, Id>,
    imports: Vec<Option<Id>>,
    recent_types: RecentTypes,
    /// The variables whose initializers are being declared.
    pending: HashSet<Operand>,
}

impl Declarations {
    fn is_missing(&self, operand: Operand) -> bool {
        match operand {
            Operand::Type(ty) => !self.types.contains_key(&ty),
            Operand::Const(constant) => self.constants[constant].is_none(),
            Operand::Node(node) => self.nodes[node].is_none(),
            _ => false,
        }
    }
}

/// The instruction that declares something.
pub struct Declaration {
    pub op: Opcode,
    pub ty: Option<Type>,
    pub operands: Operands,
}

impl Declaration {
    pub fn new(op: Opcode, ty: Option<Type>, operands: &[Operand]) -> Declaration {
        Declaration { op, ty, operands: operands.into() }
    }
}

impl Printer<'_> {
    #[inline(never)]
    pub fn id_of(&mut self, operand: Operand) -> Result<Id> {
        match operand {
            Operand::Reg(inst) => Ok(self.functions.register(inst)),
            Operand::Block(block) => Ok(self.functions.label(block)),
            Operand::Const(constant) => self.constant_id(constant),
            Operand::Type(ty) => self.type_id(ty),
            Operand::Lit(word) => self.constant_id(self.registry.u32(word)),
            Operand::Str(text) => self.string_id(text),
            Operand::Func(func) => {
                self.uses.push(operand);
                Ok(self.functions.refer_to(func))
            }
            Operand::Node(node) => match self.declarations.nodes[node] {
                Some(id) => Ok(id),
                None => self.declare(operand),
            },
        }
    }

    #[inline(always)]
    pub fn type_id(&mut self, ty: Type) -> Result<Id> {
        match self.declarations.recent_types.0[RecentTypes::slot(ty)] {
            Some((recent, id)) if recent == ty => Ok(id),
            _ => self.look_up_type(ty),
        }
    }

    #[inline(never)]
    fn look_up_type(&mut self, ty: Type) -> Result<Id> {
        let Some(&DeclaredType { id, .. }) = self.declarations.types.get(&ty) else { return self.declare(ty.into()) };
        self.declarations.recent_types.0[RecentTypes::slot(ty)] = Some((ty, id));
        Ok(id)
    }

    #[inline]
    fn constant_id(&mut self, constant: Const) -> Result<Id> {
        let Some(declared) = self.declarations.constants[constant] else {
            return match self.declare_word(constant)? {
                Some(id) => Ok(id),
                None => self.declare(constant.into()),
            };
        };
        if declared.has_uses {
            self.uses.push(constant.into());
        }
        Ok(declared.id)
    }

    fn string_id(&mut self, text: Str) -> Result<Id> {
        if let Some(&id) = self.declarations.strings.get(&text) {
            return Ok(id);
        }
        let id = self.write(Section::Strings, op::OpString, Type::VOID, &[text.into()])?;
        self.declarations.strings.insert(text, id);
        Ok(id)
    }

    /// The id of the set that `instruction` belongs to.
    #[inline]
    pub fn set_id(&mut self, instruction: &'static Instruction) -> Result<Id> {
        match self.declarations.imports.get(instruction.set.index()) {
            Some(&Some(id)) => Ok(id),
            _ => self.import(instruction),
        }
    }

    #[cold]
    fn import(&mut self, instruction: &'static Instruction) -> Result<Id> {
        let set = instruction.set;
        // Asking for debug information allows the extension that carries it.
        let is_asked_for = self.settings.debug_info && self.instruction_of(op::DebugSource)?.set == set;
        if !is_asked_for && !self.device.has_set(self.device.utmost(), set) {
            let way_out = match set.is_non_semantic() {
                true => "which needs `Options::extensions(\"+SPV_KHR_non_semantic_info\")` or SPIR-V 1.6".to_owned(),
                false => format!("which {} lacks", self.device.env()),
            };
            let message = format!("{} is an instruction of {}, {way_out}", instruction.name(), set.name());
            return self.unsupported(message);
        }
        if set.is_non_semantic() && !self.device.has_version(Version::V1_6) {
            let cause = self.cause(set.name(), "");
            self.requirements.add_feature(Feature::Extension(Extension::SPV_KHR_non_semantic_info), cause);
        }
        let id = self.write(Section::Imports, op::OpExtInstImport, Type::VOID, &[self.text(set.name())])?;
        let imports = &mut self.declarations.imports;
        imports.resize(imports.len().max(set.index() + 1), None);
        imports[set.index()] = Some(id);
        Ok(id)
    }

    /// Declares a type, a constant or a node. It keeps its own stack: initializers and nodes chain without bound.
    #[inline(never)]
    fn declare(&mut self, root: Operand) -> Result<Id> {
        let loc = self.loc;
        let mut stack = SmallVec::<[_; 4]>::new();
        if let Some(declaration) = self.describe(root)? {
            stack.push((root, declaration, 0, self.loc));
        }
        while let Some((_, declaration, next, _)) = stack.last_mut() {
            let is_missing = |&operand: &Operand| self.declarations.is_missing(operand);
            *next += declaration.operands[*next..].iter().take_while(|operand| !is_missing(operand)).count();
            let ty = declaration.ty.map(Operand::Type).filter(is_missing);
            if let Some(missing) = ty.or(declaration.operands.get(*next).copied()) {
                if let Operand::Const(constant) = missing
                    && self.declare_word(constant)?.is_some()
                {
                    continue;
                }
                if let Some(declaration) = self.describe(missing)? {
                    stack.push((missing, declaration, 0, self.loc));
                }
            } else if let Some((item, declaration, _, loc)) = stack.pop() {
                self.loc = loc;
                self.define(item, declaration)?;
            }
        }
        self.loc = loc;
        self.id_of(root)
    }

    fn describe(&mut self, item: Operand) -> Result<Option<Declaration>> {
        let declaration = match item {
            Operand::Type(ty) => return self.describe_type(ty).map(Some),
            Operand::Const(constant) => self.describe_constant(constant)?,
            Operand::Node(node) => Some(self.describe_node(node)?),
            _ => return Err(Error::internal(self.loc, format!("{item:?} cannot be declared"))),
        };
        let can_cycle =
            declaration.as_ref().is_some_and(|it| it.op == op::OpVariable) || matches!(item, Operand::Node(_));
        if can_cycle && !self.declarations.pending.insert(item) {
            let message = "this refers to itself through its initializer, and SPIR-V has no such forward reference";
            return self.unsupported(message);
        }
        Ok(declaration)
    }

    fn define(&mut self, item: Operand, declaration: Declaration) -> Result<()> {
        self.validate_declaration(item, declaration.op, &declaration.operands)?;
        match item {
            Operand::Type(ty) => self.define_type(ty, declaration),
            Operand::Const(constant) => self.define_constant(constant, declaration),
            Operand::Node(node) => {
                let Declaration { op, ty, operands } = declaration;
                let section = match self.instruction_of(op)? {
                    instruction if instruction.set.is_non_semantic() => Section::NonSemantic,
                    instruction if instruction.roles.has(Roles::DeclaresAliasing) => Section::Aliasing,
                    _ => Section::Globals,
                };
                // What a node refers to is no part of the interface of the function that first mentions it.
                let first_use = self.uses.len();
                self.declarations.nodes[node] = Some(self.write(section, op, ty.unwrap_or(Type::VOID), &operands)?);
                self.uses.truncate(first_use);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Records what `user` refers to: the uses from `first_use` on. Says whether there are any.
    pub fn take_uses(&mut self, user: Operand, first_use: usize) -> bool {
        if self.uses.len() == first_use {
            return false;
        }
        let mut uses = self.uses.split_off(first_use);
        uses.dedup();
        self.used_by.insert(user, uses);
        true
    }
}

//! Declares constants and global variables.

use hashbrown::HashSet;

use super::declarations::{Declaration, DeclaredConstant};
use super::words::{Id, Section};
use super::{Printer, limits};
use crate::base::{Const, Error, Global, Result};
use crate::ir::{ConstData, GlobalData, Operand, Operands, Space, Type, TypeData};
use crate::tables::grammar::spv::{Decoration, LinkageType};
use crate::tables::grammar::{self, OperandKind, Roles, Set, Situation};
use crate::tables::{Opcode, op};

impl Printer<'_> {
    /// The constant that is the variable `global` itself.
    pub fn variable(&self, global: Global) -> Const {
        let GlobalData { ty, space, .. } = self.registry.globals[global];
        let ty = self.split_initializers.get(&global).map_or(ty, |&init| self.registry.const_type(init));
        self.registry.intern_const(self.registry.pointer_to(ty, space), ConstData::Global(global))
    }

    /// Declares `constant` if it is a number of one word, as most are. Those refer to nothing and need only their type.
    pub fn declare_word(&mut self, constant: Const) -> Result<Option<Id>> {
        let (ty @ (Type::I32 | Type::F32), &ConstData::Bits(bits)) =
            (self.registry.const_type(constant), self.registry.const_data(constant))
        else {
            return Ok(None);
        };
        let id = self.new_ids(1);
        let ([number, ty, result, ..], _) = self.head(self.instruction_of(op::OpConstant)?, ty, id)?;
        let words = [4 << 16 | number, ty, result, self.out.word_for(bits as u32)];
        self.sections.get(Section::Globals).extend_from_slice(&words);
        self.declarations.constants[constant] =
            Some(DeclaredConstant { id, is_specialized: false, is_variable: false, has_uses: false });
        Ok(Some(id))
    }

    /// `None` if it shares the id of another, which it then has.
    pub fn describe_constant(&mut self, constant: Const) -> Result<Option<Declaration>> {
        let ty = self.registry.const_type(constant);
        let declare = |op, operands: &[Operand]| Ok(Some(Declaration::new(op, Some(ty), operands)));
        match *self.registry.const_data(constant) {
            ConstData::Bits(0) if ty.is_bool() => declare(op::OpConstantFalse, &[]),
            ConstData::Bits(_) if ty.is_bool() => declare(op::OpConstantTrue, &[]),
            ConstData::Bits(_) | ConstData::Wide(_) => declare(op::OpConstant, &[]),
            ConstData::Null if self.has_null(ty, &mut HashSet::new()) => declare(op::OpConstantNull, &[]),
            ConstData::Null if ty.is_aggregate() => {
                let count = self.registry.member_count(ty);
                limits::CONSTITUENTS.check(count.try_into().unwrap_or(usize::MAX), self.loc)?;
                let members = (0..count).filter_map(|index| self.registry.member(ty, index));
                declare(op::OpConstantComposite, &members.map(|it| self.registry.null(it).into()).collect::<Operands>())
            }
            // Nothing could be done with a null image.
            ConstData::Null | ConstData::Undef => declare(op::OpUndef, &[]),
            ConstData::Composite(ref members) => {
                limits::CONSTITUENTS.check(members.len(), self.loc)?;
                let operands: Operands = members.iter().map(|&member| self.constituent(member).into()).collect();
                declare(op::OpConstantComposite, &operands)
            }
            ConstData::Spec { default, .. } if ty.is_bool() && self.registry.is_null(default) => {
                declare(op::OpSpecConstantFalse, &[])
            }
            ConstData::Spec { .. } if ty.is_bool() => declare(op::OpSpecConstantTrue, &[]),
            ConstData::Spec { .. } => declare(op::OpSpecConstant, &[]),
            ConstData::Op { op, ref operands } => declare(op, operands),
            ConstData::BuiltIn(builtin) => self.describe_variable(constant, Some(builtin), None),
            ConstData::Global(global) if constant == self.variable(global) => self.describe_global(constant, global),
            ConstData::Global(global) => declare(op::OpBitcast, &[self.variable(global).into()]),
            ConstData::Function(func) => {
                let pointer =
                    self.registry.pointer_to(self.module.functions[func].ty(self.registry), Space::CodeSectionINTEL);
                let exact = self.registry.intern_const(pointer, ConstData::Function(func));
                match ty.space() {
                    _ if constant == exact => declare(op::OpConstantFunctionPointerINTEL, &[func.into()]),
                    Some(Space::Generic) => {
                        let generic = self.registry.in_space(pointer, Space::Generic);
                        let cast = ConstData::Op { op: op::OpPtrCastToGeneric, operands: [exact.into()].into() };
                        let cast = self.registry.intern_const(generic, cast);
                        if generic == ty { self.alias(constant, cast) } else { declare(op::OpBitcast, &[cast.into()]) }
                    }
                    _ => declare(op::OpBitcast, &[exact.into()]),
                }
            }
        }
    }

    /// Whether `OpConstantNull` takes `ty`. The types in `seen` have had their look.
    fn has_null(&self, ty: Type, seen: &mut HashSet<Type>) -> bool {
        match self.registry.type_data(ty) {
            Some(TypeData::Struct(fields)) => {
                !seen.insert(ty) || fields.members.iter().all(|&member| self.has_null(member, seen))
            }
            Some(&TypeData::Array { element, .. } | &TypeData::SpecArray { element, .. }) => {
                self.has_null(element, seen)
            }
            Some(TypeData::Builtin { op, .. }) => {
                grammar::instruction(op.index()).is_some_and(|instruction| instruction.roles.has(Roles::HasNull))
            }
            _ => true,
        }
    }

    /// A variable is no constant instruction, so a composite holds it through an access chain that goes nowhere.
    fn constituent(&self, member: Const) -> Const {
        match *self.registry.const_data(member) {
            ConstData::Global(global) if member == self.variable(global) => {
                let operands = [member.into(), self.registry.u32(0).into()].into();
                let chain = ConstData::Op { op: op::OpInBoundsPtrAccessChain, operands };
                self.registry.intern_const(self.registry.const_type(member), chain)
            }
            _ => member,
        }
    }

    fn describe_global(&mut self, constant: Const, global: Global) -> Result<Option<Declaration>> {
        let data = &self.registry.globals[global];
        self.loc = data.symbol.loc;
        let name = self.registry.str(data.symbol.name);
        if data.symbol.removed {
            return Err(Error::internal(self.loc, format!("the global `{name}` is used, but was removed")));
        }
        if matches!(data.space, Space::Function | Space::Generic) {
            return self.unsupported(format!("the global `{name}` cannot live in {:?} memory", data.space));
        }
        let builtin = data.symbol.decoration(Decoration::BuiltIn).and_then(|it| self.word_of(*it.operands.first()?));
        // On Vulkan the initializer of a literal sampler is for the host, which finds it in the reflection.
        let is_bound = data.space == Space::Input || data.space == Space::UniformConstant && self.is_vulkan;
        let initializer = self.split_initializers.get(&global).copied().or(data.init);
        let has_value = |&init: &Const| match self.registry.const_data(init) {
            ConstData::Null if data.ty.is_handle() => self.has_null(data.ty, &mut HashSet::new()),
            data => *data != ConstData::Undef,
        };
        let initializer = initializer.filter(|init| !is_bound && has_value(init));
        let initializer = initializer.map(|init| self.spelled_for(data.space, init));
        self.describe_variable(constant, builtin, initializer)
    }

    /// Vulkan's workgroup memory can start only as `OpConstantNull`, and not as a number that is zero.
    fn spelled_for(&self, space: Space, init: Const) -> Const {
        if !self.is_vulkan || space != Space::Workgroup || !self.registry.is_null(init) {
            return init;
        }
        let null = ConstData::Op { op: op::OpConstantNull, operands: [].into() };
        self.registry.intern_const(self.registry.const_type(init), null)
    }

    /// An entry point may list each built-in only once, so all its spellings are one variable.
    fn describe_variable(
        &mut self,
        constant: Const,
        builtin: Option<u32>,
        init: Option<Const>,
    ) -> Result<Option<Declaration>> {
        let ty = self.registry.const_type(constant);
        let first =
            builtin.map_or(constant, |builtin| *self.declarations.builtins.entry((builtin, ty)).or_insert(constant));
        if first != constant {
            return self.alias(constant, first);
        }
        let class = ty.space().unwrap_or(Space::Input).storage_class();
        let mut operands = Operands::from_slice(&[class.into()]);
        init.inspect(|&init| operands.push(init.into()));
        Ok(Some(Declaration { op: op::OpVariable, ty: Some(ty), operands }))
    }

    fn alias(&mut self, constant: Const, original: Const) -> Result<Option<Declaration>> {
        let first_use = self.uses.len();
        self.id_of(original.into())?;
        self.take_uses(constant.into(), first_use);
        let constants = &mut self.declarations.constants;
        constants[constant] = constants[original].map(|original| DeclaredConstant { is_variable: false, ..original });
        Ok(None)
    }

    pub fn define_constant(&mut self, constant: Const, declaration: Declaration) -> Result<()> {
        let ty = self.registry.const_type(constant);
        let first_use = self.uses.len();
        let Declaration { op, ref operands, .. } = declaration;
        let declared = |operand: &Operand| self.declarations.constants[operand.as_const()?];
        let mut is_specialized = operands.iter().filter_map(declared).any(|operand| operand.is_specialized);
        self.require_constant(op, ty)?;

        let id = match (op, self.registry.const_data(constant)) {
            (op::OpConstant, _) => self.write(Section::Globals, op, ty, &[constant.into()])?,
            (op::OpConstantComposite, _) => {
                let op = if is_specialized { op::OpSpecConstantComposite } else { op };
                self.write(Section::Globals, op, ty, operands)?
            }
            (op::OpVariable, _) => self.define_variable(constant, operands)?,
            (_, &ConstData::Spec { id: spec_id, default }) => {
                let default = [default.into()];
                let id = self.write(Section::Globals, op, ty, if ty.is_bool() { &[] } else { &default })?;
                is_specialized = true;
                self.decorate(id, Decoration::SpecId, &[spec_id.into()]).map(|()| id)?
            }
            _ if self.instruction_of(op)?.roles.has(Roles::DeclaresConstant) => {
                is_specialized |= matches!(op, op::OpSpecConstantCompositeReplicateEXT | op::OpSpecConstantDataKHR);
                self.write(Section::Globals, op, ty, operands)?
            }
            _ => {
                is_specialized = true;
                self.define_expression(op, ty, operands)?
            }
        };
        let is_variable = op == op::OpVariable;
        let has_uses = self.take_uses(constant.into(), first_use) || is_variable;
        self.declarations.constants[constant] = Some(DeclaredConstant { id, is_specialized, is_variable, has_uses });
        Ok(())
    }

    fn define_expression(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Result<Id> {
        let instruction = self.instruction_of(op)?;
        let key = [instruction.number.into(), self.is_vulkan.into()];
        if instruction.set != Set::CORE || !self.require(Situation::Specializes, &key, instruction.name()) {
            let message = format!("{} has no {} in a constant expression", self.device.env(), instruction.name());
            return self.unsupported(message);
        }
        self.require_instruction(instruction);
        let id = self.new_ids(1);
        let open = self.open(op::OpSpecConstantOp, ty, id)?;
        self.out.literal(instruction.number.into());
        self.push_operands(instruction.name(), instruction.operands(), operands)?;
        self.close_into(Section::Globals, open).map(|()| id)
    }

    fn define_variable(&mut self, constant: Const, operands: &[Operand]) -> Result<Id> {
        self.declarations.variable_count += 1;
        limits::GLOBAL_VARIABLES.check(self.declarations.variable_count, self.loc)?;
        let id = self.write(Section::Globals, op::OpVariable, self.registry.const_type(constant), operands)?;
        match *self.registry.const_data(constant) {
            ConstData::Global(global) => self.annotate_global(id, global)?,
            ConstData::BuiltIn(builtin) => self.annotate_builtin(id, builtin)?,
            _ => {}
        }
        Ok(id)
    }

    fn annotate_global(&mut self, id: Id, global: Global) -> Result<()> {
        let data = &self.registry.globals[global];
        self.declarations.globals.push((global, id));
        self.require_global(data);
        self.annotate_symbol(id, &data.symbol)?;
        let lacks = |kind| data.symbol.decoration(kind).is_none();
        if data.constant && lacks(Decoration::Constant) {
            self.decorate(id, Decoration::Constant, &[])?;
        }
        if let Some(align) = data.align.filter(|_| lacks(Decoration::Alignment)) {
            self.decorate(id, Decoration::Alignment, &[align.into()])?;
        }
        self.link(id, &data.symbol, data.init.is_some())
    }

    fn annotate_builtin(&mut self, id: Id, builtin: u32) -> Result<()> {
        let name = self.enumerant(OperandKind::BuiltIn, builtin)?.name();
        let name = self.registry.intern_str(&["__spirv_BuiltIn", name].concat());
        self.name(id, name)?;
        self.decorate(id, Decoration::BuiltIn, &[builtin.into()])?;
        if !self.is_vulkan {
            // Drivers that go back to LLVM IR take a built-in for an imported constant of this name.
            self.decorate(id, Decoration::Constant, &[])?;
            self.link_as(id, name, LinkageType::Import)?;
        }
        Ok(())
    }
}

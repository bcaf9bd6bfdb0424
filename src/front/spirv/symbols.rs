//! Global variables and the signatures of functions, with their names and linkage.

use cranelift_entity::EntityRef;

use super::annotations::Decorations;
use super::stream::{Id, Instruction};
use super::types::{DeclaredType, space};
use super::{Definition, Reader, Value, malformed, unsupported};
use crate::base::{Const, Global, Loc, Result};
use crate::ir::{Decoration, GlobalData, Linkage, Operand, Param, Space, Symbol, Type, TypeData};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{Decoration as Kind, LinkageType};
use crate::tables::op;
use crate::verify::is_storable;

/// What `OpVariable` and `OpUntypedVariableKHR` say.
pub struct Variable {
    pub space: Space,
    pub held: DeclaredType,
    pub initializer: Option<Id>,
}

impl Reader<'_> {
    /// The symbol of `id`, and whether it is an import.
    fn symbol(&self, id: Id, mut decorations: Decorations, loc: Loc) -> (Symbol, bool) {
        let stated = decorations.take(Kind::LinkageAttributes);
        let (name, kind) = match stated.as_ref().map(|stated| &stated.operands[..]) {
            Some(&[Operand::Str(name), Operand::Lit(kind)]) => (name, Some(kind)),
            _ => (self.intern(self.outline.names.get(&id).map_or("", String::as_str)), None),
        };
        let linkage = match kind {
            None => Linkage::Internal,
            Some(LinkageType::LinkOnceODR) => Linkage::LinkOnce,
            Some(_) => Linkage::External,
        };
        (Symbol { decorations: decorations.0, ..Symbol::new(name, linkage, loc) }, kind == Some(LinkageType::Import))
    }

    pub(super) fn signature(&mut self, instruction: Instruction) -> Result<()> {
        let id = instruction.id()?;
        let func = self.function(id)?;
        let outlined = &self.outline.functions[func.index()];
        let mut words = instruction.words;
        let control = words.enumerant(OperandKind::FunctionControl)?;
        let stated = self.ty(words.id()?)?.value;
        words.end()?;
        let result = self.ty(instruction.ty()?)?.value;
        let params = outlined.params.iter().map(|param| self.param(param).map_err(|error| error.or_at(param.loc)));
        let params = params.collect::<Result<Vec<_>>>()?;
        let types = params.iter().map(|param| param.ty).collect();
        self.expect(stated, self.intern_type(TypeData::Function { result, params: types })?)?;
        let (symbol, is_import) = self.symbol(id, self.decorations(id)?, instruction.loc);
        if is_import != outlined.code.is_empty() {
            return Err(malformed("a function has a body unless it is an import"));
        }
        let function = &mut self.module.functions[func];
        // AuxData may have come first.
        let early = std::mem::replace(&mut function.symbol, symbol);
        function.symbol.attributes = early.attributes;
        function.symbol.metadata = early.metadata;
        if early.linkage == Linkage::AvailableExternally {
            function.symbol.linkage = early.linkage;
        }
        function.result = result;
        function.params = params;
        function.control = control;
        Ok(())
    }

    fn param(&self, instruction: &Instruction) -> Result<Param> {
        let id = instruction.id()?;
        let mut param = Param::new(self.ty(instruction.ty()?)?.value);
        param.name = self.outline.names.get(&id).map(|name| self.intern(name));
        param.decorations = self.decorations(id)?.0;
        if self.outline.is_kernel {
            let pointee = self.pointee(instruction.ty()?)?.map(|pointee| pointee.stored);
            param.pointee = pointee.filter(|&pointee| is_storable(&self.module.registry, pointee));
        } else {
            // The rest repeat what is said of the variable, and a parameter may not stay a pointer.
            param.decorations.retain(|decoration| decoration.kind == Kind::RelaxedPrecision);
        }
        instruction.words.end().map(|()| param)
    }

    pub(super) fn variable_operands(&self, instruction: Instruction) -> Result<Variable> {
        let mut words = instruction.words;
        let space = space(&mut words)?;
        self.expect(self.ty(instruction.ty()?)?.value, Type::pointer(space))?;
        let held = match instruction.op {
            op::OpVariable => self.pointee(instruction.ty()?)?,
            _ => words.optional_id().map(|held| self.ty(held)).transpose()?,
        };
        let held = *held.ok_or_else(|| unsupported("a variable needs a type"))?;
        let initializer = words.optional_id();
        words.end().map(|()| Variable { space, held, initializer })
    }

    pub(super) fn variable(&mut self, instruction: Instruction) -> Result<Definition> {
        let registry = &self.module.registry;
        let Variable { space, held, initializer } = self.variable_operands(instruction)?;
        let space = if space == Space::Uniform && held.is_buffer_block { Space::StorageBuffer } else { space };
        let mut decorations = self.decorations(instruction.id()?)?;
        let is_builtin = decorations.has(Kind::BuiltIn);
        let ty = if is_builtin { held.value } else { held.in_space(space) };
        let align = decorations.take_word(Kind::Alignment);
        let is_constant = decorations.take_flag(Kind::Constant)
            || space == Space::Private && decorations.take_flag(Kind::NonWritable)
            || space == Space::UniformConstant && initializer.is_some();
        let (symbol, is_import) = self.symbol(instruction.id()?, decorations, instruction.loc);
        let init = match initializer.map(|id| self.constant_of(id)).transpose()? {
            Some(_) if is_import => return Err(malformed("an import has no initializer")),
            Some(init) => {
                self.expect(registry.const_type(init), held.value)?;
                Some(self.convert_constant(init, ty)?)
            }
            None if is_import || is_builtin => None,
            None => self.implied_initializer(space, ty),
        };
        let mut data = GlobalData { init, align, constant: is_constant, ..GlobalData::new(symbol, ty, space) };
        data.zeroed = space == Space::Workgroup && init.is_some_and(|init| registry.is_null(init));
        if space == Space::Workgroup && !self.outline.is_kernel && initializer.is_some() && !data.zeroed {
            return Err(malformed("a shader's workgroup memory can only start as zeros"));
        }
        let element = registry.member(ty, 0).filter(|_| registry.struct_type(ty).is_none() && ty.is_aggregate());
        let fields = registry.struct_type(element.unwrap_or(ty));
        self.spend(fields.map_or(0, |fields| fields.member_decorations.len() as u64))?;
        let of_members =
            |kind| fields.is_some_and(|fields| fields.member_decorations.iter().any(|it| it.1.kind == kind));
        match space {
            Space::Input | Space::Output if of_members(Kind::BuiltIn) => return self.split_builtins(data, held.value),
            Space::Workgroup if fields.is_some_and(|fields| fields.block) => {
                let operand = self.workgroup_block(data)?.into();
                return Ok(Definition::Value(Value { operand, ty: instruction.ty()? }));
            }
            Space::StorageBuffer | Space::Uniform => {
                data.descriptor_array = element.is_some();
                data.declared = element.map_or(Some(held.described), |_| registry.member(held.described, 0));
                // The buffer may get another type, without these members.
                for kind in [Kind::Coherent, Kind::Volatile] {
                    if of_members(kind) && data.symbol.decoration(kind).is_none() {
                        data.symbol.decorations.push(Decoration::new(kind, &[]));
                    }
                }
            }
            Space::PushConstant | Space::ShaderRecordBufferKHR => data.declared = Some(held.described),
            _ => {}
        }
        let global = self.add_global(data);
        Ok(Definition::Value(Value { operand: self.module.registry.address_of(global).into(), ty: instruction.ty()? }))
    }

    /// A resource has none. OpenCL's drivers start a program's variable as zeros, and front ends count on it.
    fn implied_initializer(&self, space: Space, ty: Type) -> Option<Const> {
        let registry = &self.module.registry;
        match space {
            Space::Workgroup | Space::Private | Space::Function => Some(registry.undef(ty)),
            Space::Input => None,
            _ => self.outline.is_kernel.then(|| registry.null(ty)),
        }
    }

    /// A built-in input gets the name by which `prepare` turns its loads into `G_BUILTIN`, unless that would lose a
    /// decoration.
    fn add_global(&mut self, mut data: GlobalData) -> Global {
        let is_implied = |it: &Decoration| matches!(it.kind, Kind::BuiltIn | Kind::Flat | Kind::RelaxedPrecision);
        let builtin = data.symbol.decoration(Kind::BuiltIn).and_then(|it| it.operands[0].as_lit());
        if let Some(builtin) = builtin.and_then(|builtin| OperandKind::BuiltIn.enumerant(builtin))
            && data.space != Space::Output
            && (self.outline.is_kernel || data.symbol.decorations.iter().all(is_implied))
        {
            data.symbol.name = self.intern(&format!("__spirv_BuiltIn{}", builtin.name()));
            data.symbol.linkage = Linkage::Internal;
        }
        self.module.registry.globals.push(data)
    }

    /// Makes a variable of each member of a block such as `gl_PerVertex`, so that those that are not used can go.
    fn split_builtins(&mut self, whole: GlobalData, signless: Type) -> Result<Definition> {
        let registry = &self.module.registry;
        let is_arrayed = registry.struct_type(whole.ty).is_none();
        let block =
            |ty| if is_arrayed { registry.member(ty, 0) } else { Some(ty) }.and_then(|ty| registry.struct_type(ty));
        let (Some(fields), Some(signless)) = (block(whole.ty), block(signless)) else {
            return Err(malformed("a block of built-ins is a struct"));
        };
        let count = fields.members.len() as u32;
        self.spend(
            u64::from(count) * (1 + whole.symbol.decorations.len() as u64) + fields.member_decorations.len() as u64,
        )?;
        let mut members = Vec::new();
        for (index, &member) in (0..).zip(&signless.members) {
            let mut ty = member;
            if let Some(mut array) = registry.type_data(whole.ty).filter(|_| is_arrayed).cloned() {
                if let TypeData::Array { element, .. } | TypeData::SpecArray { element, .. } = &mut array {
                    *element = member;
                }
                ty = self.intern_type(array)?;
            }
            let init = whole.init.map(|init| match registry.const_member(init, index) {
                _ if registry.is_null(init) => Ok(registry.null(ty)),
                Some(own) if !is_arrayed => self.convert_constant(own, ty),
                _ => Err(unsupported("an array of blocks of built-ins can only start as zeros")),
            });
            members.push(GlobalData { ty, init: init.transpose()?, ..whole.clone() });
        }
        for (member, decoration) in &fields.member_decorations {
            members[*member as usize].symbol.decorations.push(decoration.clone());
        }
        let first = registry.globals.next_key();
        members.into_iter().for_each(|member| _ = self.add_global(member));
        Ok(Definition::BuiltIns { first, count, is_arrayed })
    }

    /// The address of the largest block in workgroup memory.
    fn workgroup_block(&mut self, mut data: GlobalData) -> Result<Const> {
        let registry = &mut self.module.registry;
        data.symbol.decorations.retain(|decoration| decoration.kind != Kind::Aliased);
        let global = *self.workgroup_blocks.get_or_insert_with(|| registry.globals.push(data.clone()));
        let largest = registry.globals[global].ty;
        let is_specialized = |ty| matches!(registry.type_data(registry.tail(ty).1), Some(TypeData::SpecArray { .. }));
        if data.ty != largest && (is_specialized(data.ty) || is_specialized(largest)) {
            return Err(unsupported("blocks that overlap in workgroup memory cannot have a specialized size"));
        }
        if registry.size_of(data.ty) > registry.size_of(largest) {
            registry.globals[global] = data;
        }
        Ok(registry.address_of(global))
    }
}

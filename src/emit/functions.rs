//! Prints the functions that the module's entry points and exports reach.

use cranelift_entity::SecondaryMap;
use hashbrown::HashSet;

use super::float_controls::FloatDemands;
use super::words::{Id, Section};
use super::{Printer, limits};
use crate::base::{Block, Error, Func, Inst, Loc, Result, Str};
use crate::ir::{Body, Flags, Linkage, Module, Operand, Type};
use crate::tables::grammar::spv::{Decoration, FunctionControl, LinkageType};
use crate::tables::grammar::{Instruction, Roles};
use crate::tables::{Opcode, op};

/// Generous, so that the buffer seldom grows. It ends up holding the whole module.
const WORDS_PER_INSTRUCTION: usize = 6;
const SPARE_WORDS: usize = 256;

#[derive(Clone, Default)]
pub struct Printed {
    pub is_reached: bool,
    /// What its own instructions ask of floats.
    pub floats: FloatDemands,
}

pub struct Functions {
    pub printed: SecondaryMap<Func, Printed>,
    /// The functions that have been reached, in that order.
    queue: Vec<Func>,
    /// Where in the code each instruction starts, if that was asked for.
    pub origins: Vec<(usize, Func, Inst)>,
    /// Those that several functions have.
    shared_names: HashSet<Str>,
    first_register: u32,
    first_label: u32,
}

impl Functions {
    pub fn new(module: &Module) -> Functions {
        let printed = SecondaryMap::with_capacity(module.functions.len());
        let mut seen = HashSet::with_capacity(module.functions.len());
        let names = module.live_functions().map(|(_, function)| function.symbol.name);
        let shared_names = names.filter(|&name| !seen.insert(name)).collect();
        Functions { printed, queue: Vec::new(), origins: Vec::new(), shared_names, first_register: 0, first_label: 0 }
    }

    /// How many have been reached.
    pub fn count(&self) -> usize {
        self.queue.len()
    }

    pub fn id(func: Func) -> Id {
        Id(func.as_u32())
    }

    #[inline]
    pub fn register(&self, inst: Inst) -> Id {
        Id(self.first_register + inst.as_u32())
    }

    #[inline]
    pub fn label(&self, block: Block) -> Id {
        Id(self.first_label + block.as_u32())
    }

    fn reach(&mut self, func: Func) {
        if !std::mem::replace(&mut self.printed[func].is_reached, true) {
            self.queue.push(func);
        }
    }

    pub fn refer_to(&mut self, func: Func) -> Id {
        self.reach(func);
        Functions::id(func)
    }
}

impl Printer<'_> {
    /// Prints the entry points and what the module exports, with all that they reach.
    pub fn roots(&mut self) -> Result<()> {
        let module = self.module;
        let exports = !self.is_vulkan;
        self.out.reserve(SPARE_WORDS + module.inst_count() * WORDS_PER_INSTRUCTION);
        for (global, data) in self.registry.live_globals() {
            if exports && data.symbol.linkage != Linkage::Internal && data.init.is_some() {
                self.id_of(self.variable(global).into())?;
            }
        }
        self.uses.clear();
        for (func, function) in module.live_functions().filter(|&(func, _)| !module.bodies[func].is_declaration()) {
            if function.entry.is_some() || exports && function.symbol.linkage != Linkage::Internal {
                self.functions.reach(func);
            }
        }
        let mut next = 0;
        while let Some(&func) = self.functions.queue.get(next) {
            self.function(func)?;
            next += 1;
        }
        Ok(())
    }

    fn function(&mut self, func: Func) -> Result<()> {
        let function = &self.module.functions[func];
        let body = &self.module.bodies[func];
        let id = Functions::id(func);
        self.loc = function.symbol.loc;
        // Khronos's translator, which most OpenCL drivers use, takes functions of one name for one function.
        let is_hidden = function.symbol.linkage == Linkage::Internal && function.entry.is_none();
        if !(is_hidden && self.device.is_opencl() && self.functions.shared_names.contains(&function.symbol.name)) {
            self.name(id, function.symbol.name)?;
        }
        self.decorate_all(id, &function.symbol.decorations)?;
        if body.is_declaration() {
            return self.import_function(func);
        }
        if function.entry.is_none() {
            self.link(id, &function.symbol, true)?;
        }
        self.functions.first_register = self.new_ids(body.inst_count()).0;
        self.functions.first_label = self.new_ids(body.block_count()).0;
        let first_register = self.functions.first_register;
        let params = body.params.iter().map(|param| Id(first_register + param.as_u32()));
        self.open_function(func, params.clone())?;
        for (&param, id) in body.params.iter().zip(params) {
            self.decorate_all(id, body.decorations(param))?;
        }
        for block in body.blocks() {
            self.block(func, block)?;
        }
        self.bare_code(op::OpFunctionEnd, Type::VOID, id)?;
        self.take_uses(func.into(), 0);
        Ok(())
    }

    fn import_function(&mut self, func: Func) -> Result<()> {
        let function = &self.module.functions[func];
        let id = Functions::id(func);
        let start = self.out.len();
        let name = self.module.name_of(func);
        if function.symbol.removed {
            return Err(Error::internal(self.loc, format!("the function `{name}` is used, but was removed")));
        }
        if self.is_vulkan {
            return self.unsupported(format!("`{name}` has no definition, and Vulkan cannot import it"));
        }
        if function.symbol.decoration(Decoration::LinkageAttributes).is_none() {
            self.link_as(id, function.symbol.name, LinkageType::Import)?;
        }
        let first_param = self.new_ids(function.params.len()).0;
        self.open_function(func, (first_param..).map(Id))?;
        self.bare_code(op::OpFunctionEnd, Type::VOID, id)?;
        self.out.move_tail(start, self.sections.get(Section::FunctionDeclarations));
        Ok(())
    }

    fn open_function(&mut self, func: Func, params: impl Iterator<Item = Id>) -> Result<()> {
        let function = &self.module.functions[func];
        let contradicted =
            if function.control & FunctionControl::DontInline == 0 { 0 } else { FunctionControl::Inline };
        let control = function.control & !contradicted;
        let operands = [control.into(), function.ty(self.registry).into()];
        self.code(op::OpFunction, function.result, Functions::id(func), &operands)?;
        for (param, id) in function.params.iter().zip(params) {
            self.bare_code(op::OpFunctionParameter, param.ty, id)?;
            param.name.map_or(Ok(()), |name| self.name(id, name))?;
            self.decorate_all(id, &param.decorations)?;
        }
        Ok(())
    }

    fn block(&mut self, func: Func, block: Block) -> Result<()> {
        let body = &self.module.bodies[func];
        self.bare_code(op::OpLabel, Type::VOID, self.functions.label(block))?;
        self.lines.start_block();
        let mut next = body.first_inst(block);
        if body.entry() == Some(block) {
            let mut variables = 0;
            while let Some(variable) = next.filter(|&inst| body[inst].op == op::OpVariable) {
                self.inst(func, body, variable, self.instruction_of(op::OpVariable)?)?;
                variables += 1;
                next = body.next_inst(variable);
            }
            limits::LOCAL_VARIABLES.check(variables, self.loc)?;
            self.function_definition(func)?;
        }
        while let Some(inst) = if self.settings.explain { next } else { self.print_plain(func, body, next)? } {
            let data = &body[inst];
            let instruction = self.instruction_of(data.op)?;
            // Nothing may come between the phis, or between a merge and its branch.
            let follows_merge = || body.prev_inst(inst).is_some_and(|it| body[it].op.has_role(Roles::PrecedesBranch));
            if !(self.lines.is_at(data.line.expand()) || data.op == op::OpPhi || follows_merge()) {
                self.change_line(data.line.expand())?;
            }
            if instruction.roles.has(Roles::LocatesVariable) {
                self.debug_variable(body, inst)?;
            } else {
                self.inst(func, body, inst, instruction)?;
            }
            next = data.next();
        }
        Ok(())
    }

    #[inline(never)]
    fn inst(&mut self, func: Func, body: &Body, inst: Inst, instruction: &'static Instruction) -> Result<()> {
        let data = &body[inst];
        let id = self.functions.register(inst);
        let operands = body.operands(inst);
        if data.loc != Loc::UNKNOWN {
            self.loc = data.loc;
        }
        if self.settings.explain {
            self.functions.origins.push((self.out.len(), func, inst));
        }
        if operands.len() > limits::INDICES.most || data.op == op::OpFunctionCall {
            self.check_operand_count(data.op, operands)?;
        }
        let stated = body.decorations(inst);
        if let Some(extended) = data.op.extended() {
            self.declared_inst(id, data, operands, extended)?;
            self.decorate_all(id, stated)?;
        } else if stated.is_empty() {
            self.code(data.op, data.ty, id, operands)?;
        } else {
            self.decorated_code(id, data, operands, stated)?;
        }
        self.annotate_inst(func, body, inst, instruction)
    }

    /// Notes what `inst`, which has just been printed, needs, and prints the decorations that its flags stand for.
    #[inline(never)]
    pub fn annotate_inst(
        &mut self,
        func: Func,
        body: &Body,
        inst: Inst,
        instruction: &'static Instruction,
    ) -> Result<()> {
        let data = &body[inst];
        let roles = instruction.roles;
        self.require_inst(body, inst, instruction)?;
        if data.flags.intersects(self.decorated_flags) {
            self.decorate_flags(self.functions.register(inst), data.op, data.flags, body.decorations(inst))?;
        }
        if (self.is_vulkan || data.flags.intersects(Flags::FAST_MATH)) && roles.has(Roles::SeesSpecialFloats) {
            self.control_floats(func, body, inst, roles)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn check_operand_count(&self, op: Opcode, operands: &[Operand]) -> Result<()> {
        match (op, operands) {
            (op::OpFunctionCall, [Operand::Func(callee), arguments @ ..]) => {
                self.check_arguments(*callee, arguments.len())
            }
            _ if operands.len() <= limits::INDICES.most => Ok(()),
            (op::OpSwitch, _) => limits::SWITCH_CASES.check(operands.len() / 2 - 1, self.loc),
            (op::OpAccessChain | op::OpInBoundsAccessChain | op::OpCompositeExtract, _) => {
                limits::INDICES.check(operands.len() - 1, self.loc)
            }
            (op::OpPtrAccessChain | op::OpInBoundsPtrAccessChain | op::OpCompositeInsert, _) => {
                limits::INDICES.check(operands.len() - 2, self.loc)
            }
            (op::CL_printf, _) => limits::ARGUMENTS.check(operands.len(), self.loc),
            _ => Ok(()),
        }
    }

    fn check_arguments(&self, callee: Func, count: usize) -> Result<()> {
        let name = self.module.name_of(callee);
        let expected = self.module.functions[callee].params.len();
        if count == expected {
            return Ok(());
        }
        let message =
            format!("`{name}` has {expected} parameters but is given {count}; SPIR-V has no variadic functions");
        self.unsupported(message)
    }
}

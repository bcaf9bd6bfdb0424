//! Prints the functions that the module's entry points and exports reach.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::float_controls::Widths;
use super::words::{Id, Joiner, Section, Words};
use super::{Printer, limits};
use crate::entity::{Block, Func, Inst, Loc};
use crate::error::{Error, Result};
use crate::grammar::Roles;
use crate::grammar::spv::{Decoration, FunctionControl, LinkageType};
use crate::mir::{Body, Flags, Function, Module};
use crate::registry::{Linkage, Operand, Type, TypeData};
use crate::tables::op;

/// A generous average, so that the code buffer seldom grows.
const WORDS_PER_INSTRUCTION: usize = 5;

#[derive(Clone, Default)]
pub struct Printed {
    pub is_reached: bool,
    /// The floats whose NaNs, infinities and signed zeros matter to its own instructions.
    pub strict_floats: Widths,
    code: Range<usize>,
    origins: Range<usize>,
}

pub struct Functions {
    pub printed: SecondaryMap<Func, Printed>,
    /// The functions that have been reached, in that order.
    queue: Vec<Func>,
    origins: Vec<(usize, Func, Inst)>,
    first_register: u32,
    first_label: u32,
}

impl Functions {
    pub fn new(module: &Module) -> Functions {
        let printed = SecondaryMap::with_capacity(module.functions.len());
        Functions { printed, queue: Vec::new(), origins: Vec::new(), first_register: 0, first_label: 0 }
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

    /// Appends the definitions in the order of the module, whatever the order in which they were reached.
    pub fn append_definitions(&self, code: &Words, joined: &mut Joiner, origins: &mut Vec<(usize, Func, Inst)>) {
        for printed in self.printed.values() {
            let moved =
                |&(word, func, inst): &(usize, Func, Inst)| (word - printed.code.start + joined.len(), func, inst);
            origins.extend(self.origins[printed.origins.clone()].iter().map(moved));
            joined.append(code, printed.code.clone());
        }
    }
}

impl Printer<'_> {
    /// Prints the entry points and what the module exports, with all that they reach.
    pub fn roots(&mut self) -> Result<()> {
        let (module, exports) = (self.module, self.target.is_opencl());
        self.out.reserve(module.bodies.values().map(Body::inst_count).sum::<usize>() * WORDS_PER_INSTRUCTION);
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

    pub fn function_type(&self, func: Func) -> Type {
        let Function { result, params, .. } = &self.module.functions[func];
        self.registry
            .intern_type(TypeData::Function { result: *result, params: params.iter().map(|param| param.ty).collect() })
    }

    fn function(&mut self, func: Func) -> Result<()> {
        let (function, body) = (&self.module.functions[func], &self.module.bodies[func]);
        let (id, start, first_origin) = (Functions::id(func), self.out.len(), self.functions.origins.len());
        self.loc = function.symbol.loc;
        self.annotate_symbol(id, &function.symbol)?;
        if body.is_declaration() {
            return self.import_function(func);
        }
        if function.entry.is_none() {
            self.link(id, &function.symbol, true)?;
        }
        self.functions.first_register = self.new_ids(body.inst_count()).0;
        self.functions.first_label = self.new_ids(body.block_count()).0;
        let params: Vec<Id> = body.params.iter().map(|&param| self.functions.register(param)).collect();
        self.open_function(func, id, &params)?;
        for (&param, &id) in body.params.iter().zip(&params) {
            self.decorate_all(id, body.decorations(param))?;
        }
        for block in body.blocks() {
            self.block(func, block)?;
        }
        self.code(op::OpFunctionEnd, Type::VOID, id, &[])?;
        self.take_uses(func.into(), 0);
        let printed = &mut self.functions.printed[func];
        (printed.code, printed.origins) = (start..self.out.len(), first_origin..self.functions.origins.len());
        Ok(())
    }

    fn import_function(&mut self, func: Func) -> Result<()> {
        let (function, id, start) = (&self.module.functions[func], Functions::id(func), self.out.len());
        let name = self.module.name_of(func);
        if function.symbol.removed {
            return Err(Error::internal(self.loc, format!("the function `{name}` is used, but was removed")));
        }
        if self.target.is_vulkan() {
            return Err(Error::unsupported(
                self.loc,
                format!("`{name}` has no definition, and Vulkan cannot import it"),
            ));
        }
        if function.symbol.decoration(Decoration::LinkageAttributes).is_none() {
            self.decorate(
                id,
                Decoration::LinkageAttributes,
                &[function.symbol.name.into(), LinkageType::Import.into()],
            )?;
        }
        let params: Vec<Id> = function.params.iter().map(|_| self.new_ids(1)).collect();
        self.open_function(func, id, &params)?;
        self.code(op::OpFunctionEnd, Type::VOID, id, &[])?;
        self.out.move_tail(start, self.sections.get(Section::FunctionDeclarations));
        Ok(())
    }

    fn open_function(&mut self, func: Func, id: Id, params: &[Id]) -> Result<()> {
        let function = &self.module.functions[func];
        let contradicted =
            if function.control & FunctionControl::DontInline == 0 { 0 } else { FunctionControl::Inline };
        let control = function.control & !contradicted;
        self.code(op::OpFunction, function.result, id, &[control.into(), self.function_type(func).into()])?;
        for (param, &id) in function.params.iter().zip(params) {
            self.code(op::OpFunctionParameter, param.ty, id, &[])?;
            param.name.map_or(Ok(()), |name| self.name(id, name))?;
            self.decorate_all(id, &param.decorations)?;
        }
        Ok(())
    }

    fn block(&mut self, func: Func, block: Block) -> Result<()> {
        let body = &self.module.bodies[func];
        self.code(op::OpLabel, Type::VOID, self.functions.label(block), &[])?;
        self.lines.start_block();
        // Nothing may come between the variables, between the phis, or between a merge and its branch.
        let mut insts = body.insts(block).peekable();
        let mut variables = 0;
        while let Some(inst) = insts.next_if(|&inst| matches!(body[inst].op, op::OpVariable | op::OpPhi)) {
            variables += usize::from(body[inst].op == op::OpVariable);
            self.inst(func, body, inst)?;
        }
        limits::LOCAL_VARIABLES.check(variables, self.loc)?;
        if body.entry() == Some(block) {
            self.function_definition(func)?;
        }
        let mut precedes_branch = false;
        for inst in insts {
            if !precedes_branch {
                self.line(body[inst].line.expand())?;
            }
            match body[inst].op {
                op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE | op::DebugValue | op::DebugDeclare => {
                    self.debug_variable(body, inst)?
                }
                _ => precedes_branch = self.inst(func, body, inst)?.has(Roles::PrecedesBranch),
            }
        }
        Ok(())
    }

    #[inline]
    fn inst(&mut self, func: Func, body: &Body, inst: Inst) -> Result<Roles> {
        let (data, id, operands) = (&body[inst], self.functions.register(inst), body.operands(inst));
        if data.loc != Loc::UNKNOWN {
            self.loc = data.loc;
        }
        let instruction = self.instruction_of(data.op)?;
        if self.settings.origins {
            self.functions.origins.push((self.out.len(), func, inst));
        }
        if !instruction.takes_only_ids {
            self.check_operand_count(body, inst)?;
        }
        let stated = body.decorations(inst);
        if stated.is_empty() {
            self.code(data.op, data.ty, id, operands)?;
        } else {
            self.decorated_code(id, data, operands, stated)?;
        }
        self.require_inst(body, inst, instruction)?;
        if data.flags.intersects(Flags::NSW | Flags::NUW | Flags::ROUNDING | Flags::SATURATE | Flags::NONUNIFORM) {
            self.decorate_flags(id, data.op, data.flags, stated)?;
        }
        if instruction.roles.has(Roles::SeesSpecialFloats)
            && (self.target.is_vulkan() || data.flags.intersects(Flags::FAST_MATH))
        {
            self.control_floats(func, inst, instruction.roles)?;
        }
        Ok(instruction.roles)
    }

    #[inline]
    fn check_operand_count(&self, body: &Body, inst: Inst) -> Result<()> {
        let operands = body.operands(inst);
        match (body[inst].op, operands) {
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
            _ => Ok(()),
        }
    }

    fn check_arguments(&self, callee: Func, count: usize) -> Result<()> {
        let (name, expected) = (self.module.name_of(callee), self.module.functions[callee].params.len());
        if count == expected {
            return Ok(());
        }
        let message =
            format!("`{name}` has {expected} parameters but is given {count}; SPIR-V has no variadic functions");
        Err(Error::unsupported(self.loc, message))
    }
}

//! One invocation: its calls, branches and registers.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::grid::Grid;
use super::memory::{Buffer, Memory, Owner, Variable};
use super::schedule::{Flow, Group, Progress};
use super::{Argument, Launch};
use crate::base::{Block, Error, Func, Global, Inst, Loc, Result};
use crate::ir::{Body, ConstData, InstData, Module, Operand, Operands, Param, Registry, Settings, Type};
use crate::rules::routines;
use crate::tables::{Opcode, Traits, op};
use crate::workbench::semantics::{self, Bits, Number, Operation};

pub type Value = semantics::Value<Number>;
pub type Values = SmallVec<[Value; 4]>;

pub struct Outcome {
    /// Each buffer and image, with its index among the arguments.
    pub buffers: Vec<(usize, Buffer)>,
    /// The first.
    pub trap: Option<Error>,
}

const MAX_CALL_DEPTH: usize = 10_000;

pub struct Frame<'a> {
    pub body: &'a Body,
    /// The instruction that runs next, or the call that is running.
    pub at: Inst,
    /// Kept only in a module whose invocations may have to meet.
    pub progress: Option<Progress>,
    registers: SecondaryMap<Inst, Option<Value>>,
    /// The addresses that die with it.
    pub variables: Vec<u64>,
}

pub struct Invocation<'a> {
    pub local_id: [u64; 3],
    /// Where it waits.
    pub loc: Loc,
    pub frames: Vec<Frame<'a>>,
    pub variables: HashMap<Variable, u64>,
}

impl Invocation<'_> {
    pub fn new(local_id: [u64; 3], loc: Loc) -> Self {
        Invocation { local_id, loc, frames: Vec::new(), variables: HashMap::new() }
    }
}

pub struct Interpreter<'a> {
    pub module: &'a Module,
    pub registry: &'a Registry,
    pub rules: &'a crate::tables::Rules,
    pub launch: &'a Launch,
    pub is_vulkan: bool,
    pub entry: Func,
    pub grid: Grid,
    pub memory: Memory<'a>,
    /// The variables of the whole launch, and those of the work-group.
    pub shared: HashMap<Variable, u64>,
    pub grouped: HashMap<Variable, u64>,
    pub uninitialized: Vec<(u64, Global)>,
    pub group_id: [u64; 3],
    pub current: Invocation<'a>,
    pub loc: Loc,
    /// The first trap, and how many invocations of the work-group have trapped.
    trap: Option<Error>,
    pub trapped: u64,
    pub printed: Vec<u8>,
    /// The samplers that a kernel on Vulkan scales coordinates for.
    pub scaled_samplers: HashSet<usize>,
    /// `None` if no instruction is convergent.
    flows: Option<HashMap<*const Body, Rc<Flow>>>,
    steps_left: u64,
    /// The library's routines, each instantiated once for the call at an address.
    routines: &'a boxcar::Vec<Body>,
    instances: HashMap<*const InstData, usize>,
}

pub fn undefined_behaviour(why: impl std::fmt::Display) -> Error {
    Error::malformed(Loc::UNKNOWN, format!("undefined behaviour: {why}"))
}

/// The bits of a scalar that decides what happens next.
pub fn not_poison<'v>(value: &'v Value, role: &str) -> Result<&'v Number> {
    match value.as_scalar() {
        Some(scalar) if !scalar.poison => Ok(&scalar.bits),
        _ => Err(undefined_behaviour(format!("{role} is poison"))),
    }
}

pub fn positions([width, height, depth]: [u64; 3]) -> impl Iterator<Item = [u64; 3]> {
    (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
}

impl<'a> Interpreter<'a> {
    pub fn new(
        module: &'a Module,
        settings: &'a Settings,
        launch: &'a Launch,
        routines: &'a boxcar::Vec<Body>,
    ) -> Result<Interpreter<'a>> {
        let entry = super::grid::find_entry(module, &launch.entry)?;
        let is_convergent = |opcode: Opcode| opcode.has(Traits::Convergent) || opcode == op::G_ROUTINE;
        let may_meet = |body: &Body| body.find_where(is_convergent).next().is_some();
        Ok(Interpreter {
            module,
            registry: &module.registry,
            launch,
            rules: &settings.rules,
            is_vulkan: settings.device.is_vulkan(),
            entry,
            grid: Grid::new(module, entry, launch)?,
            memory: Memory::new(module.registry.pointer_bits()),
            shared: HashMap::new(),
            grouped: HashMap::new(),
            uninitialized: Vec::new(),
            group_id: [0; 3],
            current: Invocation::new([0; 3], Loc::UNKNOWN),
            loc: module.functions[entry].symbol.loc,
            trap: None,
            trapped: 0,
            printed: Vec::new(),
            scaled_samplers: HashSet::new(),
            flows: module.bodies.values().any(may_meet).then(HashMap::new),
            steps_left: launch.step_limit,
            routines,
            instances: HashMap::new(),
        })
    }

    pub fn run(&mut self) -> Result<Outcome> {
        self.place_buffers()?;
        for group_id in positions(self.grid.groups) {
            self.group_id = group_id;
            self.run_group().map_err(|error| error.or_at(self.loc))?;
        }
        let trap = self.trap.take().or(self.reported_trap()?);
        let buffers = self
            .launch
            .arguments
            .iter()
            .enumerate()
            .filter(|(_, it)| matches!(it, Argument::Buffer(_) | Argument::Image(..)));
        let take = |(index, _)| Some((index, self.memory.free(*self.shared.get(&Variable::Argument(index))?)?));
        Ok(Outcome { buffers: buffers.filter_map(take).collect(), trap })
    }

    /// What a module that reports its traps has left in their buffer.
    fn reported_trap(&mut self) -> Result<Option<Error>> {
        let Some(&address) = self.shared.get(&Variable::Traps) else { return Ok(None) };
        let number = self.load(Type::I32, address)?.known().and_then(|number| number.checked_sub(1));
        let site = number.and_then(|number| self.module.host.traps.get(number as usize));
        Ok(site.map(|site| Error::malformed(site.loc, "the kernel traps")))
    }

    pub fn with_invocation(&self, error: Error) -> Error {
        if error.kind() != crate::base::ErrorKind::Malformed || self.grid.global() == [1; 3] {
            return error;
        }
        let id: Vec<_> = self.global_id().iter().take(self.grid.dimensions).map(u64::to_string).collect();
        Error::malformed(error.loc(), format!("{}, in invocation ({})", error.message(), id.join(", ")))
    }

    /// Runs an instruction, or gives the group that it must wait for.
    pub fn step(&mut self, body: &'a Body, inst: Inst) -> Result<Option<Group>> {
        let out_of_steps =
            || Error::limit(Loc::UNKNOWN, format!("still running after {} steps", self.launch.step_limit));
        self.steps_left = self.steps_left.checked_sub(1).ok_or_else(out_of_steps)?;
        let data = &body[inst];
        let operands = body.operands(inst);
        let operation = Operation { op: data.op, flags: data.flags, ty: data.ty };
        match (data.op, operands) {
            (op::G_BR | op::OpBranch, &[Operand::Block(target)]) => self.jump(body, inst, target)?,
            (op::G_BRCOND | op::OpBranchConditional, &[condition, Operand::Block(yes), Operand::Block(no), ..]) => {
                let fails = not_poison(&self.value(condition)?, "a branch's condition")?.is_zero();
                self.jump(body, inst, if fails { no } else { yes })?;
            }
            (op::G_SWITCH | op::OpSwitch, [value, default, cases @ ..]) => {
                let value = self.value(*value)?;
                let mut target = default;
                let value = not_poison(&value, "a switch's value")?;
                for [case, block] in cases.as_chunks().0 {
                    if not_poison(&self.value(*case)?, "a case")?.resize(value.width()) == *value {
                        target = block;
                        break;
                    }
                }
                self.jump(body, inst, target.as_block().ok_or_else(|| operation.unknown())?)?;
            }
            (op::G_RET | op::OpReturn | op::OpReturnValue, results) => {
                let result = self.values(results)?.pop();
                let variables = self.current.frames.pop().map(|frame| frame.variables).unwrap_or_default();
                variables.into_iter().for_each(|address| drop(self.memory.free(address)));
                self.advance(result);
            }
            (op::G_CALL | op::OpFunctionCall, [Operand::Func(callee), arguments @ ..]) => {
                let arguments = self.values(arguments)?;
                self.enter(*callee, &arguments)?;
            }
            (op::G_ROUTINE, [_, arguments @ ..]) => {
                let routine = match self.instances.entry(data) {
                    Entry::Occupied(known) => *known.get(),
                    Entry::Vacant(new) => {
                        *new.insert(self.routines.push(routines::instantiate(self.registry, self.rules, body, inst)?))
                    }
                };
                // Its constant arguments are built in.
                let registers: Operands = arguments.iter().copied().filter(|it| it.as_reg().is_some()).collect();
                let arguments = self.values(&registers)?;
                self.enter_body(&self.routines[routine], &[], &arguments)?;
            }
            (op::G_CALL_INDIRECT | op::OpFunctionPointerCallINTEL, [pointer, arguments @ ..]) => {
                let pointer = self.value(*pointer)?;
                let arguments = self.values(arguments)?;
                let address = not_poison(&pointer, "a callee")?.saturated();
                let callee = self.shared.iter().find_map(|(variable, &at)| match *variable {
                    Variable::Function(func) if at == address => Some(func),
                    _ => None,
                });
                self.enter(callee.ok_or_else(|| undefined_behaviour("a call of what is no function"))?, &arguments)?;
            }
            (op::G_TRAP, _) => {
                let trap = self.with_invocation(Error::malformed(self.loc, "the kernel traps"));
                self.trap.get_or_insert(trap);
                self.trapped += 1;
                let variables = self.current.frames.drain(..).flat_map(|frame| frame.variables);
                variables.for_each(|address| drop(self.memory.free(address)));
            }
            (op::G_UNREACHABLE | op::OpUnreachable, _) => {
                return Err(undefined_behaviour("unreachable code is reached"));
            }
            (opcode, _)
                if opcode.has(Traits::Convergent)
                    && let Some(group) = self.group_of(body, inst)? =>
            {
                return Ok(Some(group));
            }
            _ => {
                let operands = self.values(operands)?;
                self.initialize_globals()?;
                let result = self.on_elements(operation, &operands)?;
                let result = result.map_or_else(|| semantics::compute(self, operation, &operands), Ok)?;
                self.advance(Some(result));
            }
        }
        Ok(None)
    }

    /// Completes the instruction that the innermost frame is at.
    pub fn advance(&mut self, result: Option<Value>) {
        if let Some(frame) = self.current.frames.last_mut() {
            frame.registers[frame.at] = result;
            frame.at = frame.body.next_inst(frame.at).unwrap_or(frame.at);
        }
    }

    fn jump(&mut self, body: &Body, from: Inst, target: Block) -> Result<()> {
        let mut inputs = Vec::new();
        for phi in body.phis(target) {
            let input = body.incoming(phi).find(|&(_, block)| Some(block) == body.block_of(from));
            let (value, _) = input.ok_or_else(|| Error::internal(body[phi].loc, "a phi lacks an input"))?;
            inputs.push((phi, self.value(value)?));
        }
        let first = body.first_after_phis(target).ok_or_else(|| Error::internal(self.loc, "a block is empty"))?;
        if let Some(frame) = self.current.frames.last_mut() {
            inputs.into_iter().for_each(|(phi, value)| frame.registers[phi] = Some(value));
            frame.at = first;
            frame.progress.iter_mut().for_each(|progress| progress.enter(target));
        }
        Ok(())
    }

    pub fn enter(&mut self, func: Func, arguments: &[Value]) -> Result<()> {
        let body = &self.module.bodies[func];
        let name = self.module.name_of(func);
        if body.is_declaration() {
            return Err(Error::unsupported(Loc::UNKNOWN, format!("`{name}` has no body to run")));
        }
        self.enter_body(body, &self.module.functions[func].params, arguments)
    }

    fn enter_body(&mut self, body: &'a Body, params: &[Param], arguments: &[Value]) -> Result<()> {
        let at = body.all_insts().next().ok_or_else(|| Error::internal(self.loc, "a function is empty"))?;
        self.initialize_globals()?;
        if self.current.frames.len() == MAX_CALL_DEPTH {
            return Err(Error::limit(Loc::UNKNOWN, format!("calls nest over {MAX_CALL_DEPTH} deep")));
        }
        let flow =
            self.flows.as_mut().map(|flows| flows.entry(body).or_insert_with(|| Rc::new(Flow::new(body))).clone());
        let mut frame = Frame {
            body,
            at,
            progress: flow.map(Progress::new),
            registers: SecondaryMap::new(),
            variables: Vec::new(),
        };
        frame.registers.resize(body.inst_count());
        for (index, (&register, argument)) in body.params.iter().zip(arguments).enumerate() {
            let mut value = argument.clone();
            if let Some(size) = params.get(index).and_then(|param| self.by_value_size(param)) {
                let copy = self.memory.allocate(Owner::Variable, size)?;
                self.copy(copy, not_poison(argument, "an argument's address")?.saturated(), size)?;
                frame.variables.push(copy);
                value = self.pointer(argument.ty(), copy);
            }
            frame.registers[register] = Some(value);
        }
        self.current.frames.push(frame);
        Ok(())
    }

    pub fn pointer(&self, ty: Type, address: u64) -> Value {
        Value::new(ty, Number::constant(self.registry.pointer_bits(), address))
    }

    pub fn values(&mut self, operands: &[Operand]) -> Result<Values> {
        let mut values = Values::new();
        for &operand in operands {
            values.push(self.value(operand)?);
        }
        Ok(values)
    }

    pub fn value(&mut self, operand: Operand) -> Result<Value> {
        match operand {
            Operand::Reg(inst) => (self.current.frames.last().and_then(|frame| frame.registers[inst].clone()))
                .ok_or_else(|| Error::internal(self.loc, "a register is used before it has a value")),
            Operand::Const(constant) => Value::constant(self.registry, constant, &mut |constant| {
                let ty = self.registry.const_type(constant);
                let variable = match *self.registry.const_data(constant) {
                    ConstData::Global(global) => Variable::Global(global),
                    ConstData::Function(func) => Variable::Function(func),
                    ConstData::BuiltIn(builtin) => Variable::BuiltIn(builtin, self.registry.pointee(ty)),
                    ConstData::Spec { id, default } => return self.specialized(id, default),
                    ConstData::Op { op, ref operands } => {
                        let operands = self.values(operands)?;
                        return semantics::compute(self, Operation::new(op, ty), &operands);
                    }
                    _ => return Err(Error::internal(self.loc, "a constant has no value")),
                };
                self.address_of(variable).map(|address| self.pointer(ty, address))
            }),
            Operand::Lit(word) => Ok(Value::literal(word)),
            Operand::Type(ty) => Ok(Value::of_type(ty)),
            _ => Ok(Value::of_type(Type::VOID)),
        }
    }
}

//! Turns each request for a handle into a load from a global variable with a set and a binding.
//!
//! ```text
//! %h = G_RESOURCE 0, 3, 1, 0          global @buffer: handle, set 0, binding 3
//! %x = G_ELEMENT_LOAD %h, %i    =>    %h = G_LOAD @buffer
//!                                     %x = G_LOAD (G_RESOURCE_POINTER %h, %i)
//! ```

use hashbrown::{HashMap, HashSet};

use super::used_handles::{drop_unused, is_request, used_handles};
use crate::base::{Error, Global, Inst, Loc, Result, Str};
use crate::ir::{
    Body, Cursor, Decoration, Flags, GlobalData, InstData, Linkage, Module, Operand, Registry, Settings, Space, Symbol,
    Type, TypeData,
};
use crate::tables::grammar::spv::{self, Scope};
use crate::tables::op;

/// The buffers that are no arguments take the first free set from this one on.
const FIRST_HOST_SET: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Binding {
    Given(u32),
    ByRank(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Request {
    set: u32,
    binding: Binding,
    /// 0 or less for an array of no fixed length.
    count: i32,
    handle: Type,
}

#[derive(Default)]
struct Binder {
    variables: HashMap<Request, Global>,
}

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let mut binder = Binder::default();
    for body in module.bodies.values_mut() {
        binder.function(body, &mut module.registry)?;
    }
    give_out_bindings(&mut module.registry);
    Ok(())
}

pub(in crate::passes::vulkan) fn bind(symbol: &mut Symbol, set: u32, binding: Option<u32>) {
    let decoration = |kind, number| Decoration::new(kind, &[Operand::Lit(number)]);
    symbol.decorations.push(decoration(spv::Decoration::DescriptorSet, set));
    symbol.decorations.extend(binding.map(|binding| decoration(spv::Decoration::Binding, binding)));
}

/// A variable at `binding` of `set`.
pub(super) fn resource(name: Str, loc: Loc, ty: Type, space: Space, set: u32, binding: Option<u32>) -> GlobalData {
    let mut symbol = Symbol::new(name, Linkage::Internal, loc);
    bind(&mut symbol, set, binding);
    GlobalData::new(symbol, ty, space)
}

/// The set of the buffers that the host makes for the module itself. All other resources must have theirs.
pub(super) fn host_set(module: &mut Module) -> u32 {
    *module.host.set.get_or_insert_with(|| {
        let set_of = |(_, data): (_, &GlobalData)| {
            data.symbol.decoration(spv::Decoration::DescriptorSet)?.operands.first()?.as_lit()
        };
        let taken: HashSet<u32> = module.registry.live_globals().filter_map(set_of).collect();
        (FIRST_HOST_SET..u32::MAX).find(|set| !taken.contains(set)).unwrap_or(u32::MAX)
    })
}

/// The address of a new buffer in that set.
pub fn host_buffer(module: &mut Module, name: &str, binding: u32, ty: Type, loc: Loc) -> Operand {
    let set = host_set(module);
    let registry = &mut module.registry;
    let global =
        registry.globals.push(resource(registry.intern_str(name), loc, ty, Space::StorageBuffer, set, Some(binding)));
    registry.address_of(global).into()
}

fn number(body: &Body, registry: &Registry, inst: Inst, slot: usize) -> Option<u32> {
    registry.as_bits(body.operand(inst, slot)).map(|bits| bits as u32)
}

impl Binder {
    fn function(&mut self, body: &mut Body, registry: &mut Registry) -> Result<()> {
        if body.find_where(is_request).next().is_some() {
            drop_unused(body, registry);
            let requests: Vec<Inst> = body.all_insts().filter(|&inst| is_request(body[inst].op)).collect();
            let used = used_handles(body, registry);
            // An index may be computed from the one that is marked, so one mark counts for all.
            let marked = body.all_insts().any(|inst| body[inst].op == op::G_NONUNIFORM);
            // Backwards, since a counter looks at the request for its buffer.
            for &inst in requests.iter().rev() {
                match used.contains(inst) {
                    true => self.request(body, registry, inst, marked)?,
                    false => body.replace(inst, registry.undef(body[inst].ty).into()),
                }
            }
        }
        let is_access =
            |opcode| matches!(opcode, op::G_NONUNIFORM | op::G_COUNTER_STEP | op::G_ELEMENT_LOAD | op::G_ELEMENT_STORE);
        let accesses: Vec<Inst> = body.find_where(is_access).collect();
        accesses.into_iter().for_each(|inst| expand_access(body, registry, inst));
        body.commit();
        Ok(())
    }

    fn request(&mut self, body: &mut Body, registry: &mut Registry, inst: Inst, is_nonuniform: bool) -> Result<()> {
        let opcode = body[inst].op;
        let InstData { ty: handle, loc, .. } = body[inst];
        let is_counter = matches!(opcode, op::G_COUNTER | op::G_IMPLICIT_COUNTER);
        let main = if is_counter { body.operand(inst, 2).as_reg() } else { Some(inst) };
        let main = main.filter(|&main| matches!(body[main].op, op::G_RESOURCE | op::G_IMPLICIT_RESOURCE));
        let [set, binding] = [0, 1].map(|slot| number(body, registry, inst, slot));
        let count = main.and_then(|main| number(body, registry, main, 2));
        let is_given = matches!(opcode, op::G_RESOURCE | op::G_COUNTER);
        let (Some(set), Some(binding), Some(main), Some(count)) = (set, binding, main, count) else {
            return Err(Error::unsupported(loc, "the set, the binding and the count of a resource must be constants"));
        };
        let binding = if is_given { Binding::Given(binding) } else { Binding::ByRank(binding) };
        let index = body.operand(main, 3);
        let rest = &body.operands(main)[4..];
        let is_nonuniform = is_nonuniform || rest.contains(&registry.bool(true).into());
        let name = rest.iter().find_map(|&operand| registry.c_string(registry.as_global(operand)?)).unwrap_or_default();
        let name = String::from_utf8_lossy(&name) + if is_counter { ".counter" } else { "" };
        let name = registry.intern_str(&name);
        let request = Request { set, binding, count: count as i32, handle };
        let space = request.space(registry, loc)?;
        let global = *self.variables.entry(request).or_insert_with(|| {
            let data = request.variable(registry, name, space, loc);
            registry.globals.push(data)
        });

        let mut cursor = Cursor::before(body, registry, inst);
        let mut address = registry.address_of(global).into();
        if registry.globals[global].descriptor_array {
            let flags = if is_nonuniform && index.as_const().is_none() { Flags::NONUNIFORM } else { Flags::empty() };
            address = cursor.build_with(op::G_GEP, cursor.type_of(address), &[address, handle.into(), index], flags);
        }
        body.mutate(inst, op::G_LOAD, &[address, Operand::Lit(1)]);
        Ok(())
    }
}

/// Gives the lowest free bindings of each set to the variables that have none, by rank.
fn give_out_bindings(registry: &mut Registry) {
    let number = |data: &GlobalData, kind| data.symbol.decoration(kind)?.operands.first()?.as_lit();
    let mut taken = HashSet::new();
    let mut waiting = Vec::new();
    for (global, data) in registry.live_globals() {
        let set = number(data, spv::Decoration::DescriptorSet).unwrap_or(0);
        match number(data, spv::Decoration::Binding) {
            Some(binding) => drop(taken.insert((set, binding))),
            None => waiting.extend(data.implicit_binding.map(|rank| (set, rank, global))),
        }
    }
    waiting.sort_by_key(|&(set, rank, _)| (set, rank));
    let mut free = HashMap::new();
    for (set, _, global) in waiting {
        let candidates = free.entry(set).or_insert(0..u32::MAX);
        let binding = candidates.find(|&binding| !taken.contains(&(set, binding))).unwrap_or(u32::MAX);
        let data = &mut registry.globals[global];
        data.implicit_binding = None;
        data.symbol.decorations.push(Decoration::new(spv::Decoration::Binding, &[Operand::Lit(binding)]));
    }
    let is_bound = |data: &&mut GlobalData| number(data, spv::Decoration::Binding).is_some();
    for data in registry.globals.values_mut().filter(is_bound) {
        if number(data, spv::Decoration::DescriptorSet).is_none() {
            data.symbol.decorations.push(Decoration::new(spv::Decoration::DescriptorSet, &[Operand::Lit(0)]));
        }
    }
}

impl Request {
    fn space(self, registry: &Registry, loc: Loc) -> Result<Space> {
        let Some(buffer) = registry.builtin_operands(self.handle, op::G_TYPE_BUFFER) else {
            return Ok(Space::UniformConstant);
        };
        match buffer.get(1).and_then(|class| Space::from_storage_class(class.as_lit()?)) {
            Some(space @ (Space::StorageBuffer | Space::Uniform)) => Ok(space),
            _ => Err(Error::malformed(loc, "the storage class of a buffer must be StorageBuffer (12) or Uniform (2)")),
        }
    }

    fn variable(self, registry: &Registry, name: Str, space: Space, loc: Loc) -> GlobalData {
        let ty = match self.count {
            1 => self.handle,
            2.. => registry.array(self.handle, self.count as u64),
            _ => registry.intern_type(TypeData::Array { element: self.handle, length: None, stride: None }),
        };
        let (binding, implicit_binding) = match self.binding {
            Binding::Given(binding) => (Some(binding), None),
            Binding::ByRank(rank) => (None, Some(rank)),
        };
        GlobalData {
            implicit_binding,
            descriptor_array: self.count != 1,
            ..resource(name, loc, ty, space, self.set, binding)
        }
    }
}

/// Spells the accesses that take a handle with a pointer.
fn expand_access(body: &mut Body, registry: &Registry, inst: Inst) {
    let opcode = body[inst].op;
    if opcode == op::G_NONUNIFORM {
        return body.replace(inst, body.operand(inst, 0));
    }
    let operands = body.resolved_operands(inst);
    let mut cursor = Cursor::before(body, registry, inst);
    let index = if opcode == op::G_COUNTER_STEP { cursor.u32(0) } else { operands[1] };
    let pointer =
        cursor.insert(op::G_RESOURCE_POINTER, Type::pointer(Space::StorageBuffer), &[operands[0], index]).into();
    match opcode {
        op::G_ELEMENT_LOAD => body.mutate(inst, op::G_LOAD, &[pointer, Operand::Lit(1)]),
        op::G_ELEMENT_STORE => body.mutate(inst, op::G_STORE, &[pointer, operands[2], Operand::Lit(1)]),
        _ => {
            let step = cursor.sext_or_trunc(Type::I32, operands[1]);
            let old = cursor.op(op::G_ATOMIC_ADD, &[pointer, cursor.u32(Scope::Device), cursor.u32(0), step]);
            let decrease = cursor.op_imm(op::G_SMIN, step, 0);
            body.mutate(inst, op::G_ADD, &[old, decrease]);
        }
    }
}

//! Finds what may run. As in rapid type analysis, a function whose address is taken counts only once some call through a
//! pointer has its signature.

use cranelift_entity::{EntityRef, EntitySet};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::Role;
use crate::base::{Const, Error, Func, Global, Inst, Loc};
use crate::ir::{
    Analysis, Body, ConstData, Function, GlobalData, Module, Operand, Registry, Settings, Show, Space, Type,
};
use crate::tables::op;

/// The result and the parameters of a function or a call. Pointers into any address space are alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature(SmallVec<[Type; 6]>);

impl Signature {
    fn new(types: impl Iterator<Item = Type>) -> Signature {
        Signature(types.map(|ty| if ty.is_pointer() { Type::pointer(Space::Generic).like(ty) } else { ty }).collect())
    }

    fn of_function(function: &Function) -> Signature {
        Signature::new([function.result].into_iter().chain(function.params.iter().map(|param| param.ty)))
    }

    pub fn of_call(body: &Body, registry: &Registry, call: Inst) -> Signature {
        let arguments = body.operands(call)[1..].iter().map(|&argument| body.type_of(registry, argument));
        Signature::new([body[call].ty].into_iter().chain(arguments))
    }
}

#[derive(Default)]
struct Group {
    address_taken: Vec<Func>,
    is_called: bool,
}

#[derive(Default)]
pub(super) struct Reach {
    pub functions: EntitySet<Func>,
    pub globals: EntitySet<Global>,
    pub address_taken: EntitySet<Func>,
    pub indirect_calls: Vec<(Func, Inst)>,
    /// The first `G_UNSUPPORTED` in the input that is reached.
    pub refusal: Option<Error>,
    groups: HashMap<Signature, Group>,
    /// The variadic ones among those whose address is taken. They are in no group.
    variadic: Vec<Func>,
}

/// Whether a function's address stays one. Only SPV_INTEL_function_pointers can then compile a use of it.
pub(super) fn keeps_addresses(role: Role, settings: &Settings) -> bool {
    role == Role::Library || settings.device.is_opencl() && settings.device.can_emit(op::OpFunctionPointerCallINTEL)
}

impl Reach {
    pub fn new(module: &Module, settings: &Settings) -> Reach {
        let role = Role::of(module, settings);
        let mut search = Search {
            module,
            keeps_addresses: keeps_addresses(role, settings),
            found: Reach::default(),
            seen: Vec::new(),
            pending: Vec::new(),
        };
        for (func, function) in module.live_functions().filter(|&(func, _)| !module.bodies[func].is_declaration()) {
            search
                .pending
                .extend((function.entry.is_some() || role.exports(&function.symbol)).then_some(Operand::Func(func)));
        }
        for (global, data) in module.registry.live_globals() {
            if data.init.is_some() && role.exports(&data.symbol) {
                search.pending.push(module.registry.address_of(global).into());
            }
        }
        search.seen.resize(module.registry.const_count(), false);
        while let Some(next) = search.pending.pop() {
            match next {
                Operand::Func(func) if search.found.functions.insert(func) => search.function(func),
                Operand::Const(constant) => search.constant(constant),
                _ => {}
            }
        }
        search.found.indirect_calls.sort();
        search.found
    }

    /// The functions that a call with this signature may lead to, in the module's order.
    pub fn callees(&self, module: &Module, signature: &Signature) -> Vec<Func> {
        let fits = |&&func: &&Func| signature.0.starts_with(&Signature::of_function(&module.functions[func]).0);
        let exact = self.groups.get(signature).into_iter().flat_map(|group| &group.address_taken);
        let mut callees: Vec<Func> = exact.chain(self.variadic.iter().filter(fits)).copied().collect();
        callees.sort();
        callees
    }
}

impl Analysis for Reach {
    fn comments(&self, _: &Registry, _: Func, _: Show) -> Vec<(Inst, String)> {
        Vec::new()
    }
}

struct Search<'a> {
    module: &'a Module,
    keeps_addresses: bool,
    found: Reach,
    /// For each constant, whether it has been pending.
    seen: Vec<bool>,
    /// Functions and constants.
    pending: Vec<Operand>,
}

impl Search<'_> {
    fn function(&mut self, func: Func) {
        let body = &self.module.bodies[func];
        for operands in body.operand_lists() {
            let is_new = |operand: &Operand| match *operand {
                Operand::Const(constant) => !self.seen[constant.index()],
                other => other.as_func().is_some(),
            };
            if operands.iter().any(is_new) {
                self.add(operands);
            }
        }
        for inst in body.find_all(op::G_UNSUPPORTED) {
            self.refuse(body[inst].loc, body.operands(inst));
        }
        for inst in body.find_all(op::G_CALL_INDIRECT) {
            self.found.indirect_calls.push((func, inst));
            let signature = Signature::of_call(body, &self.module.registry, inst);
            let group = self.found.groups.entry(signature).or_default();
            if !std::mem::replace(&mut group.is_called, true) {
                self.pending.extend(group.address_taken.iter().map(|&callee| Operand::Func(callee)));
            }
        }
    }

    #[inline(never)]
    fn add(&mut self, operands: &[Operand]) {
        for &operand in operands {
            match operand {
                Operand::Const(constant) if !std::mem::replace(&mut self.seen[constant.index()], true) => {
                    self.pending.push(operand);
                }
                Operand::Func(_) => self.pending.push(operand),
                _ => {}
            }
        }
    }

    fn constant(&mut self, constant: Const) {
        let registry = &self.module.registry;
        match *registry.const_data(constant) {
            ConstData::Global(global) if self.found.globals.insert(global) => {
                let GlobalData { init, ref symbol, .. } = registry.globals[global];
                match init.map(|init| registry.const_data(init)) {
                    Some(ConstData::Op { op: op::G_UNSUPPORTED, operands }) => self.refuse(symbol.loc, operands),
                    _ => self.add(init.map(Operand::Const).as_slice()),
                }
            }
            ConstData::Function(func) if self.found.address_taken.insert(func) => self.take_address(func),
            ConstData::Composite(ref members) => members.iter().for_each(|&member| self.add(&[member.into()])),
            ConstData::Op { ref operands, .. } => self.add(operands),
            _ => {}
        }
    }

    fn refuse(&mut self, loc: Loc, operands: &[Operand]) {
        if let [Operand::Str(why)] = *operands
            && self.found.refusal.as_ref().is_none_or(|known| loc.0 < known.loc().0)
        {
            self.found.refusal = Some(Error::unsupported(loc, self.module.registry.str(why)));
        }
    }

    fn take_address(&mut self, func: Func) {
        let function = &self.module.functions[func];
        let is_called = if function.variadic {
            self.found.variadic.push(func);
            true
        } else {
            let group = self.found.groups.entry(Signature::of_function(function)).or_default();
            group.address_taken.push(func);
            group.is_called
        };
        self.pending.extend((is_called || self.keeps_addresses).then_some(Operand::Func(func)));
    }
}

//! Lets a pass change the signature of a function that others can see: the body moves to an internal function, and a
//! wrapper keeps the old signature.
//!
//! ```text
//! func @f(%x) external { … }          func @f.body(%x) { … }
//! … G_CALL @f, 1                =>    func @f(%x) external { G_RET (G_CALL @f.body, %x) }
//!                                     … G_CALL @f.body, 1
//! ```

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::{Const, Func};
use crate::ir::analysis::calls;
use crate::ir::transform::forwarding_body;
use crate::ir::{ConstData, Function, Linkage, Module, Symbol};

/// The functions whose address an instruction or an initializer holds.
pub(super) fn address_taken(module: &Module) -> EntitySet<Func> {
    let registry = &module.registry;
    let operands = module.bodies.values().flat_map(|body| body.all_insts().flat_map(|inst| body.operands(inst)));
    let mut pending: Vec<Const> = operands.filter_map(|operand| operand.as_const()).collect();
    pending.extend(registry.live_globals().filter_map(|(_, data)| data.init));
    let mut seen = EntitySet::new();
    let mut taken = EntitySet::new();
    while let Some(constant) = pending.pop() {
        match *registry.const_data(constant) {
            _ if !seen.insert(constant) => {}
            ConstData::Function(func) => _ = taken.insert(func),
            _ => pending.extend(registry.const_parts(constant).iter().filter_map(|part| part.as_const())),
        }
    }
    taken
}

/// For each of `funcs`, the function that now has its body and is only ever called directly: itself, or a new one.
pub(super) fn internalize(module: &mut Module, funcs: &[Func]) -> Vec<Func> {
    let taken = address_taken(module);
    let mut moved = HashMap::new();
    for &func in funcs {
        if module.functions[func].symbol.linkage != Linkage::Internal || taken.contains(func) {
            let name = module.registry.intern_str(&format!("{}.body", module.name_of(func)));
            let outer = &mut module.functions[func];
            let symbol = Symbol::new(name, Linkage::Internal, outer.symbol.loc);
            let inner = Function { symbol, debug: outer.debug.take(), ..outer.clone() };
            let inner = module.add_function(inner);
            module.bodies[inner] = std::mem::take(&mut module.bodies[func]);
            module.bodies[func] = forwarding_body(module, inner);
            moved.insert(func, inner);
        }
    }
    for body in module.bodies.values_mut().filter(|_| !moved.is_empty()) {
        let redirected: Vec<_> = calls(body).filter_map(|(call, callee)| Some((call, *moved.get(&callee)?))).collect();
        redirected.into_iter().for_each(|(call, inner)| body.operands_mut(call)[0] = inner.into());
    }
    funcs.iter().map(|func| *moved.get(func).unwrap_or(func)).collect()
}

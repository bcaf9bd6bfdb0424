//! OpenCL C may call a kernel, but SPIR-V may not call an entry point: such a kernel is split in two.
//!
//! ```text
//! kernel @k(%x) { … }              func @k.body(%x) { … }
//! … G_CALL @k, 1             =>    kernel @k(%x) { G_CALL @k.body, %x }
//!                                  … G_CALL @k.body, 1
//! ```

use cranelift_entity::EntitySet;

use crate::base::{Func, Result};
use crate::ir::transform::forwarding_body;
use crate::ir::{Function, Linkage, Module, Settings, Symbol};
use crate::tables::op;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let mut called = EntitySet::<Func>::new();
    for body in module.bodies.values() {
        for call in body.find_all(op::G_CALL) {
            called.extend(body.operands(call)[0].as_func().filter(|&callee| module.functions[callee].entry.is_some()));
        }
    }
    for kernel in called.iter() {
        split(module, kernel);
    }
    Ok(())
}

/// The callers keep their handle, which becomes a plain function. A new entry point calls it.
fn split(module: &mut Module, kernel: Func) {
    if module.bodies[kernel].is_declaration() {
        module.functions[kernel].entry = None;
        return;
    }
    let name = module.registry.intern_str(&format!("{}.body", module.name_of(kernel)));
    let plain = &mut module.functions[kernel];
    let inner = Symbol::new(name, Linkage::Internal, plain.symbol.loc);
    let symbol = std::mem::replace(&mut plain.symbol, inner);
    let entry = Function { symbol, entry: plain.entry.take(), debug: None, ..plain.clone() };

    let entry = module.add_function(entry);
    module.bodies[entry] = forwarding_body(module, kernel);
}

//! Keeps a module within what a Vulkan driver can compile. Drivers inline every call, and where calls through pointers
//! and recursion meet, as in Rust's `core::fmt`, twenty thousand instructions can become millions. So the functions that
//! would grow most are merged into one loop, like those of a cycle, where each stands once.
//!
//! ```text
//! func @a() { @b(); @b() }                 func @a.loop() { loop { switch label { a, b, c, and after each call } } }
//! func @b() { @c(); @c() }           =>
//! func @c() { … }
//! ```

use cranelift_entity::SecondaryMap;

use crate::base::Func;
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{Body, Module, Type};
use crate::passes::calls::helpers;
use crate::passes::traps::with_callers;
use crate::tables::Traits;

/// With its callees inlined, a function of this many instructions, before it is legalized, takes a driver minutes.
const TOO_LARGE: u64 = 30_000;

/// One of this many is cheaper to copy than to call through the loop.
const SMALL: u64 = 100;

/// The functions to merge, sorted; none if the module is small enough or would gain little. `graph` has no cycle.
pub fn functions_to_merge(module: &Module, graph: &CallGraph) -> Vec<Func> {
    let own_size = |func: Func| module.bodies[func].all_insts().count() as u64;
    let mut sizes = SecondaryMap::<Func, u64>::new();
    for func in graph.callees_first(module.bodies.keys()) {
        sizes[func] =
            graph.neighbors(func, Toward::Callees).map(|it| sizes[it]).fold(own_size(func), u64::saturating_add);
    }
    let total: u64 = module.bodies.keys().map(own_size).sum();
    if sizes.values().all(|&size| size < TOO_LARGE.max(4 * total)) {
        return Vec::new();
    }
    // Invocations that meet would not take the same turns of the loop, and a frame cannot hold an image.
    let registry = &module.registry;
    let must_stay = with_callers(module, graph, |body: &Body| {
        let mut handles = TypeSearch::default();
        let mut values = body.params.iter().copied().chain(body.all_insts());
        values.any(|inst| {
            body[inst].op.has(Traits::Convergent) || handles.finds(registry, body[inst].ty, &Type::is_handle)
        })
    });
    helpers(module).filter(|&func| sizes[func] > SMALL && !must_stay.contains(func)).collect()
}

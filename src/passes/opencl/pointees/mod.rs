//! Gives pointers their pointees, for OpenCL's physical addressing, and casts where a use wants another.
//!
//! An `alloca`, a global and an address computation have a pointee of their own. A parameter or a loaded pointer takes
//! the one that its uses ask for, which saves most casts.
//!
//! ```text
//! func @f(%p: ptr) {                func @f(%p: ptr to f32) {
//!   %x = G_LOAD f32 %p        =>      %x = G_LOAD f32 %p
//!   G_STORE %p, i32 0                 G_STORE (G_BITCAST ptr to i32 %p), i32 0
//! ```

mod constants;
mod demand;
mod retype;
mod types;

use cranelift_entity::EntityRef;

use self::demand::Demand;
use self::types::pointing;
use crate::base::{Result, parallel};
use crate::ir::{Module, Settings};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let threads = module.is_worth_threads(settings);
    let registry = &module.registry;
    let functions = &module.functions;
    // Callers need every signature, so each is settled first, from its own body alone.
    let demands = parallel::try_map(threads, module.bodies.values_mut().into_slice(), |(), _, body| {
        Ok(Demand::of(registry, functions, body))
    })?;
    for ((func, function), demand) in module.functions.iter_mut().zip(&demands) {
        let body = &mut module.bodies[func];
        for (index, param) in function.params.iter_mut().enumerate() {
            let register = body.params.get(index).copied();
            let pointee = param.pointee.or_else(|| demand.pointee_of(register?));
            param.ty = pointing(registry, param.ty, pointee);
            if let Some(register) = register {
                body[register].ty = param.ty;
            }
        }
    }
    constants::retype_initializers(module);
    module.for_each_body(settings, |casts, cx, func, body| retype::run(cx, func, body, &demands[func.index()], casts))
}

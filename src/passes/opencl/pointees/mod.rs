//! Gives pointers their pointees, for OpenCL's physical addressing, and casts where a use wants another.
//!
//! An `alloca`, a global and an address computation have a pointee of their own. A parameter or a loaded pointer takes
//! the one that its uses ask for, which saves most casts.

mod constants;
mod demand;
mod offsets;
mod retype;

use cranelift_entity::EntityRef;

use self::demand::Demand;
use crate::base::{Result, parallel};
use crate::ir::{Module, Registry, Settings, Space, Type};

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

/// `pointer` with this pointee, unless it has one already or is no pointer.
fn pointing(registry: &Registry, pointer: Type, pointee: Option<Type>) -> Type {
    match (pointer.space(), pointee) {
        (Some(space), Some(pointee)) if pointer == Type::pointer(space) => registry.pointer_to(pointee, space),
        _ => pointer,
    }
}

fn space_of(pointer: Type) -> Space {
    pointer.space().unwrap_or(Space::Function)
}

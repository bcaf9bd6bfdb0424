//! Changes how a function takes its arguments.
//!
//! ```text
//! func @f(%p byval {i32, i32}) { … %p … }    =>    func @f(%original) { %p = G_ALLOCA;  G_MEMCPY %p, %original; … }
//! ```

use super::transfer::{Aligned, local_copy};
use crate::ir::{Body, Cursor, Function, Param, Registry, Type};
use crate::tables::op;

/// Makes the callee copy each `byval` argument itself.
pub(crate) fn copy_by_value(function: &mut Function, body: &mut Body, registry: &Registry) {
    for (number, param) in function.params.iter_mut().enumerate() {
        let Some(ty) = param.by_value() else { continue };
        *param = Param { name: param.name, ..Param::new(param.ty) };
        let old = body.params[number];
        let new = body.create(op::G_PARAM, param.ty, &[], body[old].loc);
        body.params[number] = new;
        let source = Aligned { value: new.into(), align: registry.align_of(ty) as u32 };
        let copy = local_copy(&mut Cursor::before(body, registry, new), ty, source, param.ty);
        body.replace(old, copy);
    }
    body.commit();
}

/// Makes the parameter with this `number` a pointer of type `ty`, which is cast to what the body expects.
pub(crate) fn cast_parameter(body: &mut Body, number: usize, ty: Type) {
    let old = body.params[number];
    let new = body.create(op::G_PARAM, ty, &[], body[old].loc);
    body.params[number] = new;
    body.mutate(old, op::G_ADDRSPACE_CAST, &[new.into()]);
    body.prepend(old);
}

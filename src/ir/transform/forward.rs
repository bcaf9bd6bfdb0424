//! Makes a function that stands in for another.
//!
//! ```text
//! func @f(%x) { G_RET (G_CALL @callee, %x) }
//! ```

use crate::base::Func;
use crate::ir::{Body, Cursor, Function, Module, Operand, Symbol, Type};
use crate::tables::op;

/// The body of a function like `callee` that only calls it.
pub(crate) fn forwarding_body(module: &Module, callee: Func) -> Body {
    let Function { symbol: Symbol { loc, .. }, result, ref params, .. } = module.functions[callee];
    let mut body = Body::default();
    body.history = module.bodies[callee].history.clone();
    let mut call = vec![Operand::Func(callee)];
    call.extend(params.iter().map(|param| Operand::Reg(body.add_param(param.ty, loc))));
    let block = body.create_block();
    body.append_block(block);
    let mut cursor = Cursor::at_end(&mut body, &module.registry, block, loc);
    let value = [cursor.insert(op::G_CALL, result, &call).into()];
    cursor.insert(op::G_RET, Type::VOID, if result.is_void() { &[] } else { &value });
    body
}

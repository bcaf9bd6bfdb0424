//! Makes a function's address a number, and a call through a pointer a choice among the functions whose address is taken
//! and whose signature fits. Calls of one type share the function that chooses.
//!
//! ```text
//!                                         func @dispatch(%f, %x) {
//! %f = G_SELECT %c, @a, @b                  switch %f { 16: G_RET @a(%x);  32: G_RET @b(%x);  else: G_TRAP }
//! %y = G_CALL_INDIRECT %f, %x       =>    }
//!                                         %f = G_SELECT %c, 16, 32
//!                                         %y = G_CALL @dispatch, %f, %x
//! ```

use std::sync::Arc;

use hashbrown::HashMap;

use super::Role;
use super::reach::{Reach, Signature, keeps_addresses};
use crate::base::{Error, Func, Inst, Loc, Result};
use crate::ir::transform::substitute;
use crate::ir::{ConstData, Cursor, Function, Linkage, Module, Operand, Operands, Param, Settings, Symbol, Type};
use crate::passes::builtins::is_block_function;
use crate::tables::op;

/// Between two functions' numbers. C++ keeps a flag in the low bit of a pointer to a member function.
const ALIGNMENT: u64 = 16;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if keeps_addresses(Role::of(module, settings), settings) {
        return Ok(());
    }
    let reach = module.take_analysis().unwrap_or_else(|_| Arc::new(Reach::new(module, settings)));
    // The builtins that enqueue a block look for its kernel and its function.
    let is_for_builtins = |func: Func| {
        let is_block = is_block_function(module.name_of(func));
        settings.device.is_opencl()
            && is_block
            && (module.functions[func].entry.is_some() || reach.indirect_calls.is_empty())
    };
    let numbered = reach.address_taken.iter().filter(|&func| !is_for_builtins(func));
    let numbers: HashMap<Func, u64> = numbered.zip((1..).map(|rank| rank * ALIGNMENT)).collect();

    let mut dispatchers = HashMap::new();
    for &(func, call) in &reach.indirect_calls {
        let body = &module.bodies[func];
        let mut operands = body.resolved_operands(call);
        let params: Vec<Type> = operands.iter().map(|&operand| body.type_of(&module.registry, operand)).collect();
        let key = (body[call].ty, params);
        let loc = body[call].loc;
        if !dispatchers.contains_key(&key) {
            let callees = reach.callees(module, &Signature::of_call(body, &module.registry, call));
            if callees.is_empty() && comes_from_outside(module, func, call) {
                let message = "this indirect call can lead to no function of the module";
                return Err(Error::unsupported(loc, message));
            }
            let cases = callees.into_iter().filter_map(|callee| Some((*numbers.get(&callee)?, callee)));
            dispatchers.insert(key.clone(), dispatcher(module, key.0, &key.1, cases, loc));
        }
        operands.insert(0, dispatchers[&key].into());
        module.bodies[func].mutate(call, op::G_CALL, &operands);
    }
    if numbers.is_empty() {
        return Ok(());
    }
    substitute(
        module,
        |pointer| pointer,
        |registry, address, ty| match registry.const_data(address) {
            ConstData::Function(func) if let Some(&number) = numbers.get(func) => {
                let operands = [registry.bits(registry.size_type(), number).into()].into();
                registry.intern_const(ty, ConstData::Op { op: op::G_INTTOPTR, operands })
            }
            _ => address,
        },
    );
    numbers.keys().filter(|&&func| !reach.functions.contains(func)).for_each(|&func| module.remove_function(func));
    Ok(())
}

/// Whether the host gives the address that `call` goes to. Any other call with no callee may just be never made.
fn comes_from_outside(module: &Module, func: Func, call: Inst) -> bool {
    let body = &module.bodies[func];
    let mut address = body.operand(call, 0);
    while let Operand::Reg(inst) = address {
        match body[inst].op {
            op::G_PARAM => return module.functions[func].entry.is_some(),
            op::G_LOAD | op::G_GEP | op::G_INTTOPTR | op::G_ADDRSPACE_CAST | op::G_BITCAST => {
                address = body.operand(inst, 0)
            }
            _ => break,
        }
    }
    false
}

/// A function that takes an address and the arguments for it.
fn dispatcher(
    module: &mut Module,
    result: Type,
    params: &[Type],
    callees: impl Iterator<Item = (u64, Func)>,
    loc: Loc,
) -> Func {
    // Khronos's translator, which OpenCL drivers use, crashes on two functions of one name.
    let name = module.registry.intern_str(&format!("dispatch.{}", module.functions.len()));
    let symbol = Symbol::new(name, Linkage::Internal, loc);
    let func = module.add_function(Function::new(symbol, result, params.iter().copied().map(Param::new).collect()));
    let Module { registry, functions, bodies, .. } = module;
    let body = &mut bodies[func];
    let params: Operands = params.iter().map(|&ty| body.add_param(ty, loc).into()).collect();
    let [entry, unknown] = [(); 2].map(|()| body.append_new_block());
    let mut cursor = Cursor::at_end(body, registry, unknown, loc);
    cursor.insert(op::G_TRAP, Type::VOID, &[]);
    cursor.insert(op::G_UNREACHABLE, Type::VOID, &[]);

    cursor.move_to(entry, None);
    let mut cases = Operands::from_slice(&[cursor.build(op::G_PTRTOINT, Type::I32, &params[..1]), unknown.into()]);
    for (number, callee) in callees {
        let block = cursor.body.append_new_block();
        cases.extend([registry.bits(Type::I32, number).into(), block.into()]);
        cursor.move_to(block, None);
        let function = &functions[callee];
        let mut call = Operands::from_slice(&[callee.into()]);
        for (index, &argument) in params[1..].iter().enumerate() {
            call.push(function.params.get(index).map_or(argument, |param| cursor.cast_pointer(param.ty, argument)));
        }
        let value = cursor.insert(op::G_CALL, function.result, &call).into();
        let value = (!result.is_void()).then(|| cursor.cast_pointer(result, value));
        cursor.insert(op::G_RET, Type::VOID, value.as_slice());
    }
    cursor.move_to(entry, None);
    cursor.insert(op::G_SWITCH, Type::VOID, &cases);
    func
}

//! Settles a program's calls of functions that are neither defined nor built in. One that never returns is how a language
//! reports a failure, so it is a trap.
//!
//! ```text
//! G_CALL @_ZSt20__throw_out_of_rangePKc, @text    =>    G_TRAP
//! G_UNREACHABLE                                         G_UNREACHABLE
//! ```

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Role;
use crate::base::{Error, Func, Global, Inst, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::{GlobalData, Linkage, Module, Settings, Space, Symbol, Type};
use crate::passes::wrappers::address_taken;
use crate::tables::{Opcode, op};

const REMEDIES: &str = "; `Compiler::link` takes one from another file, and `Options::library` leaves it an import";

/// A call of a function that another module would have to define.
#[derive(Clone, Copy)]
struct Import {
    caller: Func,
    call: Inst,
    callee: Func,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let role = Role::of(module, settings);
    if role == Role::Library {
        return Ok(());
    }
    // What was written for SPIR may import a variable on purpose, and flat pointers do not change a variable's type.
    let may_import = module.triple.starts_with("spir");
    settle_variables(module, role == Role::Program && settings.device.is_opencl() && !may_import)?;
    let mut imports: Vec<Import> = imports(module, op::G_CALL).collect();
    imports.retain(|&Import { caller, call, .. }| {
        let body = &mut module.bodies[caller];
        let returns = body.next_inst(call).is_none_or(|next| body[next].op != op::G_UNREACHABLE);
        if !returns {
            body[call].ty = Type::VOID;
            body.mutate(call, op::G_TRAP, &[]);
        }
        returns
    });
    // Every class with a virtual destructor names `operator delete`. With no allocator to link in, it has no work.
    if imports.iter().all(|import| is_deallocator(module, import.callee)) {
        imports.drain(..).for_each(|import| module.bodies[import.caller].remove(import.call));
    }
    match imports.iter().find(|import| !is_deallocator(module, import.callee)) {
        Some(import) if role == Role::Program => {
            let remedy = match settings.device.is_vulkan() {
                true => ", and Vulkan cannot link one in",
                false => REMEDIES,
            };
            Err(import.error(module, remedy))
        }
        Some(_) => {
            drop_unlinkable_exports(module, &imports);
            Ok(())
        }
        None => Ok(()),
    }
}

/// Defines the variables of C++'s run-time library of which only the address is used. If `all_must_be_defined`, refuses a
/// use of any other.
fn settle_variables(module: &mut Module, all_must_be_defined: bool) -> Result<()> {
    let registry = &mut module.registry;
    let is_import = |data: &GlobalData| data.init.is_none() && data.symbol.linkage != Linkage::Internal;
    let mut imports: Vec<Global> = registry.live_globals().filter(|(_, data)| is_import(data)).map(|it| it.0).collect();
    imports.retain(|&global| {
        let name = registry.str(registry.globals[global].symbol.name);
        // Type information points two entries into the tables of the library's own classes.
        let is_known = name == "__dso_handle" || name.starts_with("_ZTVN10__cxxabiv1");
        let ty = registry.array(Type::I32, 4);
        let init = Some(registry.null(ty));
        let data = &mut registry.globals[global];
        if is_known {
            let symbol = Symbol { linkage: Linkage::Internal, ..data.symbol.clone() };
            *data = GlobalData { init, constant: true, ..GlobalData::new(symbol, ty, data.space) };
        }
        !is_known && data.space != Space::Input
    });
    if imports.is_empty() || !all_must_be_defined {
        return Ok(());
    }
    let operands = module.bodies.values().flat_map(|body| body.all_insts().flat_map(|inst| body.operands(inst)));
    let used = registry.globals_named_by(operands.filter_map(|operand| operand.as_const()).collect());
    imports.into_iter().find(|&global| used.contains(global)).map_or(Ok(()), |global| {
        let Symbol { name, loc, .. } = registry.globals[global].symbol;
        Err(Error::unsupported(loc, format!("`{}` has no definition{REMEDIES}", registry.str(name))))
    })
}

/// For each function that a finished program imports, the first call of it.
pub fn warnings(module: &Module, settings: &Settings) -> Vec<Error> {
    if Role::of(module, settings) != Role::Linkable {
        return Vec::new();
    }
    let mut seen = EntitySet::new();
    let first_calls = imports(module, op::OpFunctionCall).filter(|import| seen.insert(import.callee));
    first_calls.map(|import| import.error(module, ", so the module loads only once it has been linked")).collect()
}

impl Import {
    fn error(&self, module: &Module, remedy: &str) -> Error {
        let message = format!("`{}` has no definition{remedy}", module.name_of(self.callee));
        Error::unsupported(module.bodies[self.caller][self.call].loc, message)
    }
}

fn imports(module: &Module, opcode: Opcode) -> impl Iterator<Item = Import> {
    let is_import = |&func: &Func| {
        module.bodies[func].is_declaration() && module.functions[func].symbol.linkage != Linkage::Internal
    };
    module.bodies.iter().flat_map(move |(caller, body)| {
        let import =
            move |call| Some(Import { caller, call, callee: body.operands(call)[0].as_func().filter(is_import)? });
        body.find_all(opcode).filter_map(import)
    })
}

/// C's `free`, or any `operator delete` of C++.
fn is_deallocator(module: &Module, func: Func) -> bool {
    let name = module.name_of(func);
    module.functions[func].result.is_void()
        && (name == "free" || name.starts_with("_ZdlPv") || name.starts_with("_ZdaPv"))
}

/// If the entry points need none of the `imports`, the exports that do would only keep the module from loading.
fn drop_unlinkable_exports(module: &mut Module, imports: &[Import]) {
    let mut needs_import = SecondaryMap::<Func, bool>::new();
    imports.iter().for_each(|import| needs_import[import.caller] = true);
    let graph = CallGraph::new(module);
    graph.propagate(Toward::Callers, &mut needs_import, |caller, &callee| callee && !std::mem::replace(caller, true));
    let needy: Vec<Func> = module.functions.keys().filter(|&func| needs_import[func]).collect();
    let taken = address_taken(module);
    if needy.iter().all(|&func| module.functions[func].entry.is_none() && !taken.contains(func)) {
        needy.into_iter().for_each(|func| module.remove_function(func));
    }
}

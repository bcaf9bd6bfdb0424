//! Calls to builtins become instructions, by the rules in `td/builtins`.
//!
//! ```text
//! %y = G_CALL @_Z3maxjj, %a, %b                   =>    %y = G_UMAX %a, %b
//! %id = G_LOAD @__spirv_BuiltInWorkgroupId        =>    %id = G_BUILTIN WorkgroupId
//! ```
//!
//! `names` and `demangle` find the rules for a function, `hooks` does what a rule cannot say, and `cache` repeats an
//! expansion. `variables`, `printf` and `handles` run first, on the whole module.

mod by_value;
pub(super) mod demangle;
mod enqueue;
mod handles;
mod hooks;
mod images;
mod names;
mod pointers;
mod printf;
mod sampled_images;
mod spirv;
mod variables;

use self::demangle::demangle;
pub(super) use self::enqueue::is_block_function;
use self::hooks::CallHooks;
#[cfg(feature = "prove")]
pub use self::hooks::fit;
use self::names::{Builtin, Builtins};
use self::pointers::pointing;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::{Body, Context, Cursor, Kind, Module, Operand, Operands, Settings, Stage, Type, Walk};
use crate::rules::{Call, ExpansionCache, Rewriter};
use crate::tables::schema::Rule;
use crate::tables::{Opcode, RuleSet, op};
use crate::verify::Checker;

/// Replaces the calls of declared builtins and the loads of `__spirv_BuiltIn*` variables.
///
/// A function of a builtin's name that no rule fits is the user's own overload, and stays an import. The declarations
/// of builtins stay too: nothing prints one that nothing uses.
pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    variables::replace_loads(module, settings)?;
    printf::adapt_calls(module)?;
    let table = settings.rules.table(RuleSet::Builtins);
    let resolve = |func| {
        let arity = module.functions[func].params.len();
        module.bodies[func].is_declaration().then(|| Builtin::named(module.name_of(func), arity, table))?
    };
    let builtins: Builtins = module.functions.keys().map(resolve).collect();
    // Such a call names its instruction and all the types, so no rule vouches for what comes of it.
    module.has_foreign_spirv |= builtins.values().flatten().any(|builtin| builtin.is_spirv);
    if builtins.values().any(Option::is_some) {
        handles::recover(module, &builtins)?;
        module.for_each_body(settings, |cache, cx, _, body| replace_calls(cx, body, &builtins, cache))?;
    }
    enqueue::forget_block_addresses(module);
    Ok(())
}

fn replace_calls(cx: Context, body: &mut Body, builtins: &Builtins, cache: &mut ExpansionCache) -> Result<()> {
    let mut rewriter = Rewriter::new(cx, RuleSet::Builtins);
    let mut walk = Walk::new(body);
    let mut has_sampled_images = false;
    while let Some(inst) = walk.next(body) {
        if body[inst].op == op::G_CALL
            && let Operand::Func(callee) = body.operands(inst)[0]
            && let Some(builtin) = &builtins[callee]
            && !cache.replay(body, cx.registry, inst)
        {
            let since = body.inst_count();
            has_sampled_images |= body[inst].ty.kind() == Kind::SampledImage;
            let is_repeatable = replace_call(cx, &mut rewriter, body, inst, callee, builtin)?;
            check_replacement(cx, body, inst, since, callee)?;
            if is_repeatable {
                cache.record(body, inst, since);
            }
        }
    }
    body.forget_if_gone(op::G_CALL);
    if has_sampled_images && cx.device.is_opencl() { sampled_images::make_at_uses(body, cx.registry) } else { Ok(()) }
}

/// A rule does not spell out every type of a builtin, so one that is declared with others can come out ill-typed.
/// SPIR-V's own instructions wait for their signatures.
fn check_replacement(cx: Context, body: &Body, call: Inst, since: usize, callee: Func) -> Result<()> {
    let Context { registry, functions, .. } = cx;
    let checker = Checker { registry, functions, body, result: Type::VOID, stage: Stage::Prepare };
    let refuse = |why| Error::unsupported(body[call].loc, format!("{}: {why}", misfit(source_name(cx, callee))));
    checker.replacement(call, since, Opcode::is_generic).map_err(refuse)
}

/// Says whether any call that differs only in its registers would become the same.
fn replace_call(
    cx: Context,
    rewriter: &mut Rewriter,
    body: &mut Body,
    mut call: Inst,
    callee: Func,
    builtin: &Builtin,
) -> Result<bool> {
    let function = &cx.functions[callee];
    if builtin.is_spirv {
        call =
            by_value::pass_aggregates(&mut Cursor::before(body, cx.registry, call), call, function, builtin.opcode());
    }
    let operands = body.resolved_operands(call);
    let arguments = &operands[1..];
    let mut hooks = CallHooks { cx, builtin, saw_definitions: builtin.is_spirv };
    let flags = body[call].flags;
    body[call].flags |= builtin.flags;

    if rewriter.rewrite_by(builtin.rules, body, call, Some(Call { arguments, signs: &builtin.signs }), &mut hooks)? {
        return Ok(!hooks.saw_definitions && builtin.rules.iter().all(Rule::sees_only_types));
    }
    if let Some((rules, subject)) = builtin.general {
        let mut cursor = Cursor::before(body, cx.registry, call);
        let declared = arguments.iter().enumerate().map(|(index, &argument)| {
            builtin.pointee(index).map_or(argument, |pointee| pointing(&mut cursor, argument, pointee))
        });
        let arguments: Operands = [Operand::Lit(subject)].into_iter().chain(declared).collect();
        if rewriter.rewrite_by(rules, body, call, Some(Call { arguments: &arguments, signs: &[] }), &mut hooks)? {
            return Ok(false);
        }
    }
    let name = source_name(cx, callee);
    let refuse = |why| Err(Error::unsupported(body[call].loc, why));
    if builtin.rules.is_empty() && builtin.general.is_none() {
        return refuse(format!("`{name}` names nothing in SPIR-V's grammar"));
    } else if cx.device.is_vulkan() && !builtin.is_spirv && builtin.rules.iter().all(|rule| !rule.serves(true)) {
        return refuse(format!("Vulkan has no `{name}`"));
    } else if builtin.is_reserved {
        return refuse(misfit(name));
    }
    body[call].flags = flags;
    handles::check_import(cx, body, call).map(|()| false)
}

/// The name of `callee` without its mangling.
fn source_name(cx: Context<'_>, callee: Func) -> &str {
    let symbol = cx.registry.str(cx.functions[callee].symbol.name);
    demangle(symbol).map_or(symbol, |function| function.name)
}

fn misfit(name: &str) -> String {
    format!("the builtin `{name}` does not have these types")
}

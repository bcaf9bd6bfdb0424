//! Makes a function of each routine that a `Routine` rule defines, once for the module and each set of types.
//!
//! ```text
//! %a = G_ROUTINE "exp", %x        %a = G_CALL @spvisel.exp.f32, %x
//! %b = G_ROUTINE "exp", %y   =>   %b = G_CALL @spvisel.exp.f32, %y
//!                                 func @spvisel.exp.f32(%x: f32) -> f32 { what the rule makes, legalized }
//! ```

use hashbrown::HashMap;

use crate::base::{Error, Func, Inst, Loc, Result, Str};
use crate::ir::{
    Body, Context, Cursor, Function, History, Linkage, Module, Operand, Operands, Param, Registry, Settings, Symbol,
    Type,
};
use crate::rules::{Call, NoHooks, Rewriter};
use crate::tables::schema::Rule;
use crate::tables::{RuleSet, op};

/// The name, the result and the parameters of a routine.
type Signature = (Str, Type, Vec<Type>);

/// The rules that define the routine of this `G_ROUTINE`. There are none if it is written in MIR text.
pub fn rules_for<'a>(cx: Context<'a>, body: &Body, call: Inst) -> &'a [Rule] {
    let name = body.operands(call)[0].as_str();
    name.map_or(&[], |name| cx.settings.rules.table(RuleSet::Routines).named(cx.registry.str(name)))
}

/// Replaces `call` with what its rule makes.
pub fn expand(cx: Context, body: &mut Body, call: Inst) -> Result<()> {
    let operands = body.resolved_operands(call);
    let rules = rules_for(cx, body, call);
    let arguments = Call { arguments: &operands[1..], signs: &[] };
    if Rewriter::new(cx, RuleSet::Routines).rewrite_by(rules, body, call, Some(arguments), &mut NoHooks)? {
        return Ok(());
    }
    let name = operands[0].as_str().map_or("", |name| cx.registry.str(name));
    Err(Error::malformed(body[call].loc, format!("the routine `{name}` cannot take these operands")))
}

/// Turns each `G_ROUTINE` that is left in `callers`, and in the functions that this adds, into a call.
pub fn add(
    module: &mut Module,
    settings: &Settings,
    mut callers: Vec<Func>,
    mut legalize: impl FnMut(Context, &mut Body) -> Result<()>,
) -> Result<()> {
    callers.sort_unstable_by(|a, b| b.cmp(a));
    let mut added = HashMap::<Signature, Func>::new();
    while let Some(caller) = callers.pop() {
        for call in module.bodies[caller].find_all(op::G_ROUTINE).collect::<Vec<_>>() {
            let body = &module.bodies[caller];
            let mut operands = body.resolved_operands(call);
            let Some(name) = operands[0].as_str() else { continue };
            let params = operands[1..].iter().map(|&operand| body.type_of(&module.registry, operand));
            let signature = (name, body[call].ty, params.collect());
            let callee = if let Some(&known) = added.get(&signature) {
                known
            } else {
                let loc = body[call].loc;
                let cx = Context::new(&module.registry, &module.functions, settings);
                let mut routine = instantiate(cx, &signature, body.history.as_deref(), loc)?;
                legalize(cx, &mut routine).map_err(|error| error.or_at(loc))?;
                routine.commit();
                let callee = module.add_function(declare(&module.registry, &signature));
                module.bodies[callee] = routine;
                callers.push(callee);
                *added.entry(signature).or_insert(callee)
            };
            operands[0] = callee.into();
            module.bodies[caller].mutate(call, op::G_CALL, &operands);
        }
    }
    Ok(())
}

fn declare(registry: &Registry, (name, result, params): &Signature) -> Function {
    let subject = params.first().unwrap_or(result);
    let lanes = if subject.is_vector() { format!("v{}", subject.lanes()) } else { String::new() };
    let name = registry.intern_str(&format!("spvisel.{}.{lanes}{:?}", registry.str(*name), subject.scalar()));
    let symbol = Symbol::new(name, Linkage::Internal, Loc::UNKNOWN);
    Function::new(symbol, *result, params.iter().copied().map(Param::new).collect())
}

/// `loc` is that of the first call, where any error is reported.
fn instantiate(cx: Context, (name, result, params): &Signature, history: Option<&History>, loc: Loc) -> Result<Body> {
    let mut body = Body::default();
    body.history = history.map(|history| Box::new(History { stage: history.stage, steps: Vec::new() }));
    let mut operands = Operands::from_elem((*name).into(), 1);
    operands.extend(params.iter().map(|&ty| Operand::Reg(body.add_param(ty, loc))));
    let block = body.create_block();
    body.append_block(block);
    let mut cursor = Cursor::at_end(&mut body, cx.registry, block, loc);
    let call = cursor.insert(op::G_ROUTINE, *result, &operands);
    let returned = Some(call.into()).filter(|_| !result.is_void());
    cursor.insert(op::G_RET, Type::VOID, returned.as_slice());
    expand(cx, &mut body, call)?;
    Ok(body)
}

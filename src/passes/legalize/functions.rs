//! Makes a function of each routine that a `Routine` rule defines, once for the module and each set of types.
//!
//! ```text
//! %a = G_ROUTINE "exp", %x        %a = G_CALL @spvisel.exp.f32, %x
//! %b = G_ROUTINE "exp", %y   =>   %b = G_CALL @spvisel.exp.f32, %y
//!                                 func @spvisel.exp.f32(%x: f32) -> f32 { what the rule makes, legalized }
//! ```
//!
//! Numbers that the device lacks are passed as for any other function.

use hashbrown::HashMap;

use super::parts::Editor;
use crate::base::{Error, Func, Inst, Loc, Result, Str};
use crate::ir::{
    Body, Context, Cursor, Function, History, Linkage, Module, Operand, Operands, Param, Registry, Settings, Symbol,
    Type, TypeData,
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

impl Editor<'_, '_> {
    /// Replaces a `G_ROUTINE` on illegal types with a `G_CALL` of its name and its signature, for [`add`] to finish.
    pub fn call_with_carriers(&mut self, call: Inst) -> Operand {
        let result = self.body[call].ty;
        let arguments = self.body.resolved_operands(call);
        let params = arguments[1..].iter().map(|&argument| self.type_of(argument)).collect();
        let signature = self.registry.intern_type(TypeData::Function { result, params });
        let mut operands = Operands::from_slice(&[arguments[0], signature.into()]);
        operands.extend(arguments[1..].iter().map(|&argument| self.pack(argument)));
        let carrier = self.types.carrier(result);
        let carried = self.insert(op::G_CALL, carrier, &operands);
        self.unpack(result, carried.into())
    }
}

/// The routine that `call` still names, and its arguments.
fn pending(registry: &Registry, body: &Body, call: Inst) -> Option<(Signature, Operands)> {
    let name = body.operand(call, 0).as_str()?;
    let mut arguments = body.resolved_operands(call);
    arguments.remove(0);
    if let Some(&Operand::Type(ty)) = arguments.first()
        && let Some(TypeData::Function { result, params }) = registry.type_data(ty)
    {
        return Some(((name, *result, params.to_vec()), arguments[1..].into()));
    }
    let params = arguments.iter().map(|&argument| body.type_of(registry, argument)).collect();
    Some(((name, body[call].ty, params), arguments))
}

/// Makes a call of each use of a routine that is left in `callers`, and in the functions that this adds.
pub fn add(
    module: &mut Module,
    settings: &Settings,
    mut callers: Vec<Func>,
    mut legalize: impl FnMut(Context, &mut Body) -> Result<()>,
) -> Result<()> {
    callers.sort_unstable_by(|a, b| b.cmp(a));
    let mut added = HashMap::<Signature, Func>::new();
    while let Some(caller) = callers.pop() {
        let calls = module.bodies[caller].find_where(|opcode| matches!(opcode, op::G_ROUTINE | op::G_CALL));
        for call in calls.collect::<Vec<_>>() {
            let body = &module.bodies[caller];
            let Some((signature, mut operands)) = pending(&module.registry, body, call) else { continue };
            let callee = if let Some(&known) = added.get(&signature) {
                known
            } else {
                let loc = body[call].loc;
                let cx = Context::new(&module.registry, &module.functions, settings);
                let mut routine = instantiate(cx, &signature, body.history.as_deref(), loc)?;
                legalize(cx, &mut routine).map_err(|error| error.or_at(loc))?;
                routine.commit();
                let params = routine.params.iter().map(|&param| Param::new(routine[param].ty)).collect();
                let function = Function::new(symbol(&module.registry, &signature), body[call].ty, params);
                let callee = module.add_function(function);
                module.bodies[callee] = routine;
                callers.push(callee);
                *added.entry(signature).or_insert(callee)
            };
            operands.insert(0, callee.into());
            module.bodies[caller].mutate(call, op::G_CALL, &operands);
        }
    }
    Ok(())
}

fn symbol(registry: &Registry, (name, result, params): &Signature) -> Symbol {
    let subject = params.first().unwrap_or(result);
    let lanes = if subject.is_vector() { format!("v{}", subject.lanes()) } else { String::new() };
    let name = registry.intern_str(&format!("spvisel.{}.{lanes}{:?}", registry.str(*name), subject.scalar()));
    Symbol::new(name, Linkage::Internal, Loc::UNKNOWN)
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

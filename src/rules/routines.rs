//! Routines in MIR text, for the expansions that need control flow or are too long for a rule.
//!
//! `G_ROUTINE "name", operands...` calls `func @name`. Its parameters are the first operands, and the types of all of
//! them fill in its template: `docs/legalizer.md` lists the names that a routine may use.

use cranelift_entity::PrimaryMap;

use crate::base::{Const, Error, Inst, Loc, Result};
use crate::ir::text::{Template, parse_routine};
use crate::ir::{Body, Flags, InstData, Operand, Registry, Stage, Type, Walk, fold};
use crate::tables::{Opcode, Rules, Traits, op};
use crate::verify::{self, Checker, Items};

/// The name and the text of each file in `td/routines`.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/routines.rs"));

/// In a routine, a call of this name stands for the opcode or the routine that the caller's last operand names.
const OPERATION: &str = "operation";

/// The routine that `call` names, for its types, with constant arguments in place of their parameters.
pub fn instantiate(registry: &Registry, rules: &Rules, caller: &Body, call: Inst) -> Result<Body> {
    let operands = caller.resolved_operands(call);
    let name = operands[0].as_str().map_or("", |name| registry.str(name));
    let arguments = &operands[1..];
    let malformed = |why: &str| Error::malformed(caller[call].loc, format!("the routine `{name}` {why}"));
    let (file, text, start) = find(rules, name).ok_or_else(|| malformed("is not in the library"))?;
    let operands: Vec<Type> = arguments.iter().map(|&argument| caller.type_of(registry, argument)).collect();
    let template = CallTypes { registry, result: caller[call].ty, operands: &operands };
    let (function, mut body) =
        parse_routine(text, start, registry, &template, &mut Items::new(rules)).map_err(|error| {
            malformed(&format!("cannot take these operands: {}", error.located_in(file, text.as_bytes())))
        })?;
    let given = arguments.iter().zip(&operands).take_while(|(argument, _)| argument.is_value()).map(|(_, &ty)| ty);
    let declared = function.params.iter().map(|param| param.ty);
    if function.result != template.result || !declared.eq(given.take(function.params.len())) {
        return Err(malformed("has another signature"));
    }

    if rules.routines().iter().any(|routines| routines.file == file) {
        let checker = Checker {
            registry,
            functions: &PrimaryMap::new(),
            body: &body,
            result: function.result,
            stage: Stage::Prepare,
        };
        verify::flow(&checker)
            .map_err(|error| malformed(&format!("is ill-formed: {}", error.located_in(file, text.as_bytes()))))?;
    }

    for (param, &argument) in std::mem::take(&mut body.params).into_iter().zip(arguments) {
        body[param].loc = Loc::UNKNOWN;
        match argument {
            Operand::Const(_) => body.replace(param, argument),
            _ => body.params.push(param),
        }
    }
    let mut walk = Walk::new(&body);
    let functions = &PrimaryMap::new();
    while let Some(inst) = walk.next(&body) {
        body[inst].loc = Loc::UNKNOWN;
        adapt(registry, &mut body, inst, caller[call].flags, arguments.last().copied());
        // The types are the caller's, and all that follows trusts them.
        let op = body[inst].op;
        let InstData { ty, flags, .. } = body[inst];
        let operands = body.resolved_operands(inst);
        let is_idle_cast = matches!(op, op::G_ZEXT | op::G_SEXT | op::G_TRUNC | op::G_FPEXT | op::G_FPTRUNC)
            && body.type_of(registry, operands[0]) == ty;
        if !is_idle_cast {
            let checker = Checker { registry, functions, body: &body, result: function.result, stage: Stage::Prepare };
            checker.inst(op, ty, &operands).map_err(|why| malformed(&format!("cannot take these operands: {why}")))?;
        }
        if let Some(value) = fold(registry, &body, op, ty, &operands, flags) {
            body.replace(inst, value);
        }
    }
    body.commit();
    Ok(body)
}

/// The file that holds the routine `name`, its text, and where the routine starts.
fn find<'a>(rules: &'a Rules, name: &str) -> Option<(&'a str, &'a str, usize)> {
    let header = format!("func @{name}(");
    let finder = memchr::memmem::Finder::new(&header);
    let declared = rules.routines().iter().rev().map(|routines| (routines.file.as_str(), routines.text.as_str()));
    declared.chain(FILES.iter().copied()).find_map(|(file, text)| Some((file, text, finder.find(text.as_bytes())?)))
}

/// Fills in what a routine leaves to its caller: the operation, which way a cast goes, and how memory is accessed.
fn adapt(registry: &Registry, body: &mut Body, inst: Inst, flags: Flags, operation: Option<Operand>) {
    let operands = body.resolved_operands(inst);
    let ty = body[inst].ty;
    match (body[inst].op, &operands[..], operation) {
        (op::G_ZEXT | op::G_SEXT, &[value], _) if ty.bits() < body.type_of(registry, value).bits() => {
            body.set_opcode(inst, op::G_TRUNC);
        }
        (op::G_LOAD | op::G_STORE, [_, stored @ .., Operand::Lit(0)], _) => {
            let ty = stored.first().map_or(ty, |&value| body.type_of(registry, value));
            body.operands_mut(inst)[operands.len() - 1] = Operand::Lit(registry.align_of(ty) as u32);
            body[inst].flags |= flags & Flags::VOLATILE;
        }
        (op::G_ROUTINE, [Operand::Str(name), rest @ ..], Some(operation)) if registry.str(*name) == OPERATION => {
            match operation
                .as_lit()
                .and_then(Opcode::from_number)
                .filter(|op| op.is_generic() && op.has(Traits::Elementwise))
            {
                Some(opcode) => body.mutate(inst, opcode, rest),
                None => body.operands_mut(inst)[0] = operation,
            }
        }
        _ => {}
    }
}

struct CallTypes<'a> {
    registry: &'a Registry,
    result: Type,
    operands: &'a [Type],
}

impl Template for CallTypes<'_> {
    fn ty(&self, name: &str) -> Option<Type> {
        let mut steps = name.split('.');
        let start = match steps.next()? {
            "R" => self.result,
            operand => *self.operands.get(operand.strip_prefix('T')?.parse::<usize>().ok()?)?,
        };
        steps.try_fold(start, |ty, step| {
            Some(match step {
                "int" => ty.as_int(),
                "packed" => Type::int(self.registry.scalar_bits(ty) * ty.lanes()),
                "bool" => Type::BOOL.like(ty),
                "scalar" => ty.scalar(),
                "wider" if ty.is_float() => Type::float(ty.bits() * 2).like(ty),
                "wider" => Type::int(ty.bits() * 2).like(ty),
                "i32" => Type::I32.like(ty),
                "i64" => Type::I64.like(ty),
                "f32" => Type::F32.like(ty),
                "f64" => Type::F64.like(ty),
                member => self.registry.member(ty, member.parse().ok()?)?,
            })
        })
    }

    fn constant(&self, name: &str, ty: Type) -> Option<Const> {
        let (subject, property) = name.rsplit_once('.')?;
        let subject = self.ty(subject)?;
        let value = match property {
            "bits" => subject.bits().into(),
            "lanes" => subject.lanes().into(),
            "mantissa" => subject.mantissa_bits().into(),
            "bias" => 1u64.checked_shl(subject.bits().checked_sub(subject.mantissa_bits() + 2)?)? - 1,
            "sign" => return Some(self.registry.bits(ty, 1u64.checked_shl(subject.bits().checked_sub(1)?)?)),
            _ => return None,
        };
        Some(if ty.is_float() { self.registry.float(ty, value as f64) } else { self.registry.bits(ty, value) })
    }
}

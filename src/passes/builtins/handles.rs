//! Gives images, samplers and the other handles their types back.
//!
//! LLVM 15 and 16 have opaque pointers but no target types, so a handle is a plain `ptr` there, and SPIR 1.2 has
//! samplers as `i32`. Only the builtins that take one know better. Union-find spreads that knowledge to all that the
//! value classes from or to.
//!
//! ```text
//! func @f(%image: ptr) { G_CALL @get_image_width(image2d_ro), %image }    =>    func @f(%image: image2d_ro)
//! ```

use hashbrown::HashMap;
use petgraph::unionfind::UnionFind;

use super::demangle::Element;
use super::images;
use super::names::{Builtin, Builtins};
use crate::base::{Error, Func, Inst, Loc, Result};
use crate::ir::{Body, Context, Cursor, Module, Operand, Param, Stage, Type, split_access};
use crate::tables::grammar::spv::AccessQualifier;
use crate::tables::op;
use crate::verify::Checker;

/// Handles that no mangled name mentions: a part of the builtin's name, the parameter or `None` for the result, and
/// the type. The first row that fits a position counts.
const UNMANGLED: &[(&str, Option<usize>, &str)] = &[
    ("__translate_sampler_initializer", None, "sampler"),
    ("async_work_group_", None, "event"),
    ("get_default_queue", None, "queue"),
    ("create_user_event", None, "clk_event"),
    ("__enqueue_kernel_", Some(0), "queue"),
    ("_read_pipe", Some(0), "pipe_ro"),
    ("_write_pipe", Some(0), "pipe_wo"),
    ("_packets_ro", Some(0), "pipe_ro"),
    ("_packets_wo", Some(0), "pipe_wo"),
    ("_reserve_read_pipe", None, "reserve_id"),
    ("_reserve_write_pipe", None, "reserve_id"),
    ("_commit_", Some(1), "reserve_id"),
    ("_pipe_4", Some(1), "reserve_id"),
];

#[derive(Clone, Copy)]
struct Handle {
    ty: Type,
    /// An image whose name has no access is read-only unless something writes to it.
    is_default: bool,
}

/// The handles of one builtin that its declaration has as something else, by parameter or `None` for the result.
type ErasedHandles = Vec<(Option<usize>, Handle)>;

fn erased_handles(module: &Module, func: Func, builtin: &Builtin) -> ErasedHandles {
    let registry = &module.registry;
    let function = &module.functions[func];
    let symbol = module.name_of(func);
    let handle = |position: Option<usize>, declared: Type| {
        let mangled = position.and_then(|index| match builtin.params.get(index)? {
            ty if let (Element::Named(name), false) = (ty.element, ty.indirect) => {
                name.text(symbol)?.strip_prefix("ocl_")
            }
            _ => None,
        });
        if !(declared.is_pointer() || (declared == Type::I32 && mangled == Some("sampler"))) {
            return None;
        }
        let listed = || UNMANGLED.iter().find(|row| row.1 == position && symbol.contains(row.0)).map(|row| row.2);
        let (name, access) = split_access(mangled.or_else(listed)?);
        let writes = symbol.contains("write_image");
        let usual = if writes { AccessQualifier::WriteOnly } else { AccessQualifier::ReadOnly };
        let ty = registry.opencl_type(name, access.unwrap_or(usual))?;
        Some((position, Handle { ty, is_default: access.is_none() && name.starts_with("image") && !writes }))
    };
    let params = function.params.iter().enumerate().map(|(index, param)| handle(Some(index), param.ty));
    let mut found: ErasedHandles = params.chain([handle(None, function.result)]).flatten().collect();
    if let (Some(&(Some(0), image)), Some(op::OpSampledImage)) = (found.first(), builtin.opcode()) {
        found.push((None, Handle { ty: registry.builtin_type(op::OpTypeSampledImage, &[image.ty.into()]), ..image }));
    }
    found
}

/// Something with a type that may change.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Typed {
    Value(Func, Inst),
    /// What a `G_ALLOCA` holds.
    Contents(Func, Inst),
    /// An operand that is a constant, which other uses share.
    Constant(Func, Inst, usize),
    Param(Func, usize),
    Result(Func),
}

struct Classes {
    numbers: HashMap<Typed, u32>,
    members: Vec<Typed>,
    sets: UnionFind<u32>,
    known: Vec<(u32, Handle, Loc)>,
}

pub(super) fn recover(module: &mut Module, builtins: &Builtins) -> Result<()> {
    let erased: HashMap<Func, ErasedHandles> = builtins
        .iter()
        .filter_map(|(func, builtin)| Some((func, erased_handles(module, func, builtin.as_ref()?))))
        .filter(|(_, handles)| !handles.is_empty())
        .collect();
    if erased.is_empty() {
        return Ok(());
    }
    let mut classes = Classes { numbers: HashMap::new(), members: vec![], sets: UnionFind::new_empty(), known: vec![] };
    for (func, body) in module.bodies.iter() {
        for (index, &param) in body.params.iter().enumerate() {
            classes.join(Typed::Param(func, index), Typed::Value(func, param));
        }
        body.all_insts().for_each(|inst| classes.add(func, body, inst, builtins, &erased));
    }

    classes.known.sort_by_key(|(_, handle, _)| handle.is_default);
    let mut types = HashMap::new();
    for &(typed, handle, loc) in &classes.known {
        if *types.entry(classes.sets.find_mut(typed)).or_insert(handle.ty) != handle.ty && !handle.is_default {
            return Err(Error::malformed(loc, "one value is used as two different builtin types"));
        }
    }
    for (number, &typed) in classes.members.iter().enumerate() {
        if let Some(&ty) = types.get(&classes.sets.find_mut(number as u32)) {
            retype(module, typed, ty)?;
        }
    }
    module.bodies.keys().try_for_each(|func| check_uses(module, func, builtins))
}

impl Classes {
    fn number(&mut self, typed: Typed) -> u32 {
        *self.numbers.entry(typed).or_insert_with(|| {
            self.members.push(typed);
            self.sets.new_set()
        })
    }

    fn join(&mut self, a: Typed, b: Typed) {
        let a = self.number(a);
        let b = self.number(b);
        self.sets.union(a, b);
    }

    fn add(&mut self, func: Func, body: &Body, inst: Inst, builtins: &Builtins, erased: &HashMap<Func, ErasedHandles>) {
        let operands = body.operands(inst);
        let result = Typed::Value(func, inst);
        let typed = |index: usize| match operands[index] {
            Operand::Reg(value) => Typed::Value(func, value),
            _ => Typed::Constant(func, inst, index),
        };
        let contents = || body.defined_by(operands[0], op::G_ALLOCA).map(|variable| Typed::Contents(func, variable));
        match (body[inst].op, operands) {
            (op::G_PHI, _) => (0..operands.len()).step_by(2).for_each(|index| self.join(result, typed(index))),
            (op::G_SELECT, _) => (1..3).for_each(|index| self.join(result, typed(index))),
            (op::G_COPY | op::G_FREEZE, _) => self.join(result, typed(0)),
            (op::G_LOAD, _) if let Some(contents) = contents() => self.join(result, contents),
            (op::G_STORE, _) if let Some(contents) = contents() => self.join(typed(1), contents),
            (op::G_RET, [_]) => self.join(typed(0), Typed::Result(func)),
            (op::G_CALL, &[Operand::Func(callee), ..]) if builtins[callee].is_none() => {
                self.join(result, Typed::Result(callee));
                (1..operands.len()).for_each(|index| self.join(typed(index), Typed::Param(callee, index - 1)));
            }
            (op::G_CALL, &[Operand::Func(callee), ..]) => {
                for &(position, handle) in erased.get(&callee).into_iter().flatten() {
                    let number = self.number(position.map_or(result, |index| typed(index + 1)));
                    self.known.push((number, handle, body[inst].loc));
                }
            }
            _ => {}
        }
    }
}

fn retype(module: &mut Module, typed: Typed, ty: Type) -> Result<()> {
    let registry = &module.registry;
    match typed {
        Typed::Result(func) => module.functions[func].result = ty,
        Typed::Param(func, index) => {
            if let Some(param) = module.functions[func].params.get_mut(index) {
                // What was said of the pointer is not true of the handle.
                *param = Param { name: param.name, ..Param::new(ty) };
            }
        }
        Typed::Contents(func, variable) => {
            let held = &mut module.bodies[func].operands_mut(variable)[0];
            if held.as_type().is_some_and(|held| !held.is_aggregate()) {
                *held = ty.into();
            }
        }
        Typed::Value(func, inst) => {
            let body = &mut module.bodies[func];
            if body[inst].ty == Type::I32
                && body[inst].op == op::G_LOAD
                && let Ok(sampler) = images::literal_sampler(&Cursor::before(body, registry, inst), ty, inst.into())
            {
                body.mutate(inst, op::G_COPY, &[sampler]);
            }
            let sources = [op::G_PARAM, op::G_PHI, op::G_SELECT, op::G_COPY, op::G_FREEZE, op::G_LOAD, op::G_CALL];
            if !sources.contains(&body[inst].op) {
                let message = format!("an image, a sampler or the like cannot be the result of {}", body[inst].op);
                return Err(Error::unsupported(body[inst].loc, message));
            }
            body[inst].ty = ty;
        }
        Typed::Constant(func, inst, index) => {
            let body = &mut module.bodies[func];
            let old = body.operands(inst)[index];
            body.operands_mut(inst)[index] = match registry.as_bits(old) {
                Some(_) => images::literal_sampler(&Cursor::before(body, registry, inst), ty, old)?,
                None if registry.is_undef(old) => registry.undef(ty).into(),
                None => registry.null(ty).into(),
            };
        }
    }
    Ok(())
}

/// Refuses what has turned out to be a handle where only a pointer or a number can stand.
fn check_uses(module: &Module, func: Func, builtins: &Builtins) -> Result<()> {
    let Module { registry, functions, .. } = module;
    let body = &module.bodies[func];
    let checker = Checker { registry, functions, body, result: functions[func].result, stage: Stage::Read };
    for inst in body.all_insts() {
        let data = &body[inst];
        let operands = body.operands(inst);
        // The declaration of a builtin keeps its erased types.
        if !matches!(operands, &[Operand::Func(callee), ..] if builtins[callee].is_some()) {
            checker.inst(data.op, data.ty, operands).map_err(|why| misused(data.loc, &why))?;
        }
    }
    Ok(())
}

/// For a call that no rule fits, which stays an import and so must have the types that are declared.
pub(super) fn check_import(cx: Context, body: &Body, call: Inst) -> Result<()> {
    let Context { registry, functions, .. } = cx;
    let checker = Checker { registry, functions, body, result: Type::VOID, stage: Stage::Read };
    checker.inst(op::G_CALL, body[call].ty, &body.resolved_operands(call)).map_err(|why| misused(body[call].loc, &why))
}

fn misused(loc: Loc, why: &str) -> Error {
    Error::unsupported(loc, format!("an image, a sampler or the like cannot be used so: {why}"))
}

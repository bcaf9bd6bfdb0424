//! The verifier: what must hold of any MIR, and what the passes so far have left true.
//!
//! It checks all input, so passes rely on it. Of a SPIR-V instruction it checks the shape that the grammar gives;
//! [`selected`] checks the types, once the legalizer has settled them. The driver of the passes says when.
//!
//! ```text
//! %z = G_ADD i32 1, f32 2.0      gives      G_ADD needs operands of one type, but has `i32` and `f32`
//! ```

mod cache;
mod constants;
mod describe;
mod flow;
mod generic;
pub mod selected;
mod sizes;
mod spirv;
mod symbols;
mod types;

use cranelift_entity::{EntityRef, PrimaryMap};

pub use self::cache::Passed;
use self::flow::Flow;
pub use self::sizes::check as sizes;
pub use self::spirv::enumerant;
pub use self::symbols::{check as symbols, definitions, entry_points};
pub use self::types::{Items, intern_type, is_like, is_storable, without_function};
use crate::base::{Error, Func, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::{Body, Function, Module, Operand, Properties, Registry, Settings, Stage, Type};
use crate::tables::Opcode;

/// What is wrong, for the caller to give a place.
pub type Verdict = Result<(), String>;

/// Returns the message unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::verify::complain(format_args!($($message)*)));
        }
    };
}
use require;

#[cold]
#[inline(never)]
fn complain(message: std::fmt::Arguments) -> String {
    message.to_string()
}

/// Checks `module`, and those of its `properties` that the passes take on trust.
pub fn run(module: &mut Module, settings: &Settings, properties: Properties) -> Result<()> {
    symbols::check(module)?;
    let stages = [
        (Properties::SELECTED, Stage::Select),
        (Properties::LEGAL, Stage::Legalize),
        (Properties::ORDERED, Stage::Prepare),
    ];
    let stage = stages.iter().find(|&&(property, _)| properties.contains(property)).map_or(Stage::Read, |it| it.1);
    if properties.is_empty() && (module.has_foreign_spirv || constants::has_removed_globals(module)) {
        constants::check(module)?;
    }
    module.for_each_body(settings, |flow: &mut Flow, cx, func, body| {
        let registry = cx.registry;
        let functions = cx.functions;
        let body = &*body;
        flow.is_input = properties.is_empty() && !settings.verify;
        flow.check(&Checker { registry, functions, body, result: functions[func].result, stage })
    })?;
    if properties.contains(Properties::DEFINED) { symbols::callees_are_defined(module) } else { Ok(()) }
}

/// Checks all of a body but what [`Checker::inst`] does, for a caller that has run that on each instruction.
pub fn flow(checker: &Checker) -> Result<()> {
    Flow::trusting_instructions().check(checker)
}

/// What it takes to check one instruction.
pub struct Checker<'a> {
    pub registry: &'a Registry,
    pub functions: &'a PrimaryMap<Func, Function>,
    pub body: &'a Body,
    /// What the function returns.
    pub result: Type,
    pub stage: Stage,
}

impl Checker<'_> {
    /// Checks the operands and the type of an instruction, which need not exist yet.
    ///
    /// [`Checker::inst_once`] knows how much of an operand this looks at.
    #[inline(never)]
    pub fn inst(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        if op.is_generic() { self.generic(op, ty, operands) } else { self.spirv(op, ty, operands) }?;
        require!(types::is_result(self.registry, ty), "there is no value of type `{}`", self.name(ty));
        Ok(())
    }

    /// Checks what has replaced `root` since [`Body::inst_count`] was `since`, of the opcodes that pass `test`.
    pub fn replacement(&self, root: Inst, since: usize, test: fn(Opcode) -> bool) -> Verdict {
        let body = self.body;
        let made = (since..body.inst_count()).map(Inst::new).chain([root]);
        let mut made = made.filter(|&inst| test(body[inst].op) && body.block_of(inst).is_some());
        made.try_for_each(|inst| self.inst(body[inst].op, body[inst].ty, &body.resolved_operands(inst)))
    }

    #[inline]
    fn type_of(&self, operand: Operand) -> Type {
        if operand.is_value() { self.body.type_of(self.registry, operand) } else { Type::VOID }
    }

    /// For the instructions whose operands `td/opcodes` does not list.
    fn no_token(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        let has_token = ty == Type::TOKEN || operands.iter().any(|&operand| self.type_of(operand) == Type::TOKEN);
        require!(!has_token, "{op} cannot take or give a token");
        Ok(())
    }

    fn name(&self, ty: Type) -> String {
        type_name(self.registry, ty)
    }

    fn describe(&self, operand: Operand) -> String {
        describe::describe_operand(self.registry, operand, self.type_of(operand))
    }
}

fn at(loc: crate::base::Loc) -> impl FnOnce(String) -> Error {
    move |why| Error::malformed(loc, why)
}

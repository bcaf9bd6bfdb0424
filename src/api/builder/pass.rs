//! Passes of a user's own, which look at instructions and rewrite them with the Builder.

use std::sync::Arc;

use super::function::{Current, Position};
use super::{Builder, Type, Value, misuse};
use crate::api::Compiler;
use crate::base::{Func, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::{self, Operand, Settings, Stage, Walk};
use crate::verify;

/// An instruction, as a pass sees it.
#[derive(Clone, Debug)]
pub struct Instruction {
    opcode: &'static str,
    result: Value,
    values: Vec<Value>,
    literals: Vec<u32>,
}

impl Instruction {
    /// Its name in MIR, such as `G_FDIV` or, after `select`, `OpFDiv`.
    pub fn opcode(&self) -> &'static str {
        self.opcode
    }

    /// The type of its result; [`Type::VOID`] if it has none.
    pub fn ty(&self) -> Type {
        self.result.ty()
    }

    /// Those of its operands that are values, in order.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// Those of its operands that are literals, such as an alignment or the index of a lane, in order.
    pub fn literals(&self) -> &[u32] {
        &self.literals
    }
}

/// What a pass wants done with an instruction.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Edit {
    /// Nothing. What the pass built stays in front of it.
    Keep,
    /// Its uses get this value, of the same type, and it goes.
    Replace(Value),
    /// It goes. It must have no result.
    Remove,
}

impl Compiler {
    /// A new Builder, whose [`instruction`](Builder::instruction) also knows the opcodes that this compiler's rule files
    /// declare.
    pub fn builder(&self) -> Builder {
        Builder { constants: verify::Items::new(&self.rules), ..Builder::new() }
    }

    /// Adds a pass that runs after `stage`, and after the passes that were added there before.
    ///
    /// `visit` is called for each instruction but phis, with a builder that inserts in front of it. It can build
    /// anything that stage allows, except control flow and variables. The verifier checks what comes of it.
    ///
    /// ```
    /// use spvisel::builder::Edit;
    ///
    /// let mut compiler = spvisel::Compiler::new(spvisel::Options::new())?;
    /// // x * 2 becomes x + x.
    /// compiler.add_pass(spvisel::Stage::Prepare, |b, instruction| match (instruction.opcode(), instruction.values()) {
    ///     ("G_FMUL", &[x, factor]) if factor == b.constant(x.ty(), 2.0) => Edit::Replace(b.fadd(x, x)),
    ///     _ => Edit::Keep,
    /// });
    /// # Ok::<(), spvisel::Error>(())
    /// ```
    pub fn add_pass(
        &mut self,
        after: Stage,
        visit: impl Fn(&mut Builder, &Instruction) -> Edit + Send + Sync + 'static,
    ) {
        self.passes.push((after, Arc::new(move |module, settings| run(module, settings, &visit))));
    }
}

type Visit<'a> = &'a dyn Fn(&mut Builder, &Instruction) -> Edit;

fn run(module: &mut ir::Module, settings: &Settings, visit: Visit) -> Result<()> {
    let mut builder = Builder::for_pass(module, settings);
    let outcome = builder.module.functions.keys().try_for_each(|func| builder.visit_function(func, visit));
    *module = builder.module;
    outcome
}

/// For passes; see [`Compiler::add_pass`].
impl Builder {
    /// The instruction that computes `value`; `None` for a constant or a parameter.
    pub fn definition(&self, value: Value) -> Option<Instruction> {
        let inst = self.own_value(value).ok()?.as_reg()?;
        let body = &self.current.as_ref()?.body;
        body.block_of(inst).filter(|_| body[inst].op != crate::tables::op::G_PARAM).map(|_| self.view(inst, body))
    }

    /// The bits of a constant number of up to 64 bits, or of each lane if all are alike.
    pub fn bits_of(&self, value: Value) -> Option<u64> {
        self.module.registry.as_bits(self.own_value(value).ok()?)
    }

    /// The name of the function that is being built or visited.
    pub fn function_name(&self) -> Option<&str> {
        self.current.as_ref().map(|current| self.module.name_of(current.func))
    }

    /// It takes the module, which its caller puts back.
    pub(super) fn for_pass(module: &mut ir::Module, settings: &Settings) -> Builder {
        let taken = std::mem::replace(module, ir::Module::new(String::new(), 64));
        Builder { constants: verify::Items::new(&settings.rules), ..Builder::around(taken) }
    }

    fn view(&self, inst: Inst, body: &ir::Body) -> Instruction {
        let operands = body.resolved_operands(inst);
        let values =
            operands.iter().filter(|operand| operand.is_value()).map(|&value| self.public_value(value)).collect();
        let literals = operands.iter().filter_map(|operand| operand.as_lit()).collect();
        Instruction { opcode: body[inst].op.name(), result: self.public_value(inst.into()), values, literals }
    }

    fn visit_function(&mut self, func: Func, visit: Visit) -> Result<()> {
        let body = std::mem::take(&mut self.module.bodies[func]);
        let mut walk = Walk::new(&body);
        self.current = Some(Current::new(func, self.owner, body));
        while let Some(inst) = walk.next(&self.inside()?.body) {
            let current = self.inside_mut()?;
            let op = current.body[inst].op;
            let ir::InstData { line, loc, .. } = current.body[inst];
            if !op.is_phi() {
                (current.position, self.line) = (Position::Before(inst), line);
                self.visit_instruction(inst, visit).map_err(|error| error.or_at(loc))?;
            }
        }
        if let Some(mut current) = self.current.take() {
            current.body.commit();
            self.module.bodies[func] = current.body;
        }
        Ok(())
    }

    fn visit_instruction(&mut self, inst: Inst, visit: Visit) -> Result<()> {
        let owner = self.owner;
        let since = self.inside()?.body.inst_count();
        let instruction = self.view(inst, &self.inside()?.body);
        let edit = visit(self, &instruction);
        self.error.take().map_or(Ok(()), Err)?;
        if self.owner != owner {
            return Err(misuse("a pass cannot swap its builder for another"));
        }
        let ty = instruction.result.inner_type();
        let op = self.inside()?.body[inst].op;
        let replacement: Option<Operand> = match edit {
            Edit::Keep if self.inside()?.body.inst_count() == since => return Ok(()),
            Edit::Keep => Some(inst.into()),
            _ if op.is_terminator() => {
                return Err(misuse(format!("a pass cannot take away {op}, which ends its block")));
            }
            Edit::Replace(value) if verify::is_like(value.inner_type(), ty) => Some(self.own_value(value)?),
            Edit::Remove if ty.is_void() => None,
            _ => {
                return Err(misuse(format!(
                    "a pass must replace this {op} with a value of type `{}`",
                    type_name(&self.module.registry, ty)
                )));
            }
        };
        let body = &mut self.inside_mut()?.body;
        body.record_pass(inst, since, "user pass");
        match replacement {
            Some(value) => body.replace(inst, value),
            None => body.remove(inst),
        }
        Ok(())
    }
}

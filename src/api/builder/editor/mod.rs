//! Passes of a user's own that see whole functions, which the crate exports as `pass`.
//!
//! ```text
//! editor.replace(y, x)    turns    %y = G_FREEZE %x;  G_RET %y    into    G_RET %x
//! ```

mod analyses;
mod edits;
mod selection;

use std::cell::OnceCell;
use std::sync::Arc;

pub use self::analyses::{ControlFlow, Uses};
pub use self::selection::Tile;
use super::function::{Current, Position};
use super::{Block, Builder, Flag, Function, Type, Value, misuse};
use crate::api::Compiler;
use crate::base::{self, Error, Inst, Result};
use crate::ir::{self, Body, Settings, analysis};
use crate::passes::placement;
pub use crate::passes::placement::Placement;
use crate::tables::{Traits, op};

impl Compiler {
    /// Adds `pass` to the table of passes, where it has a `name` to stop after, to time and to place others by. The
    /// verifier checks the module as it returns.
    ///
    /// # Errors
    /// If the name is taken, there is no such place, or the place is between an analysis and its user.
    pub fn insert_pass(
        &mut self,
        name: &'static str,
        placement: Placement,
        pass: impl Fn(&mut Editor) + Send + Sync + 'static,
    ) -> Result<()> {
        let run = move |module: &mut ir::Module, settings: &Settings| {
            let mut editor = Editor { builder: Builder::for_pass(module, settings), settings, error: OnceCell::new() };
            let owner = editor.builder.owner;
            pass(&mut editor);
            editor.close();
            let swapped = (editor.builder.owner != owner).then(|| misuse("a pass cannot swap its builder for another"));
            *module = editor.builder.module;
            editor.error.into_inner().or(editor.builder.error).or(swapped).map_or(Ok(()), Err)
        };
        placement::insert(self.table.to_mut(), name, placement, Arc::new(run))
    }
}

/// A module, as a pass sees and changes it, one open function at a time. An instruction goes by its [`Value`].
///
/// As with a [`Builder`], the first misuse is remembered and becomes the compilation's error. Later edits do nothing.
pub struct Editor<'a> {
    builder: Builder,
    settings: &'a Settings,
    error: OnceCell<Error>,
}

/// One operand of an instruction.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Operand {
    /// A result, a parameter or a constant.
    Value(Value),
    /// The target of a branch, or where a phi's value comes from.
    Block(Block),
    /// A number that is part of the instruction, such as an alignment.
    Literal(u32),
    /// A type, such as the one that an address steps over.
    Type(Type),
    /// What a call calls.
    Function(Function),
    /// A string, or debug information.
    Other,
}

impl Editor<'_> {
    /// The functions that have a body.
    pub fn functions(&self) -> Vec<Function> {
        let module = &self.builder.module;
        let is_open = |func| self.builder.current.as_ref().is_some_and(|current| current.func == func);
        let defined =
            module.live_functions().filter(|&(func, _)| is_open(func) || !module.bodies[func].is_declaration());
        defined.map(|(func, _)| self.public_function(func)).collect()
    }

    /// What the input calls it.
    pub fn name(&self, function: Function) -> &str {
        self.look(|| Ok(self.builder.module.name_of(self.builder.own_function(function)?)))
    }

    /// Makes `function` the one that the other methods are about.
    pub fn open(&mut self, function: Function) {
        self.close();
        self.edit(|builder| {
            let func = builder.own_function(function)?;
            let body = std::mem::take(&mut builder.module.bodies[func]);
            builder.current = Some(Current::new(func, builder.owner, body));
            Ok(())
        });
    }

    /// Its blocks, the entry first. From `prepare`'s `order-blocks` on, each follows those that dominate it.
    pub fn blocks(&self) -> Vec<Block> {
        self.look(|| self.body()?.blocks().map(|block| self.builder.public_block(block)).collect())
    }

    /// In order: phis first, and a branch or a return last.
    pub fn instructions(&self, block: Block) -> Vec<Value> {
        self.look(|| Ok(self.body()?.insts(self.builder.own_block(block)?).map(|inst| self.value(inst)).collect()))
    }

    /// `None` for a parameter, a constant, and an instruction that has been removed.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.builder.public_block(self.body().ok()?.block_of(self.inst(value).ok()?)?).ok()
    }

    /// Its name in MIR, such as `G_FDIV`, or nothing for what is no instruction.
    pub fn opcode(&self, value: Value) -> &'static str {
        self.data(value).map_or("", |data| data.op.name())
    }

    /// The operands of an instruction. A phi's are a value and a block for each predecessor.
    pub fn operands(&self, instruction: Value) -> Vec<Operand> {
        let public = |operand| match operand {
            ir::Operand::Reg(_) | ir::Operand::Const(_) => Ok(Operand::Value(self.builder.public_value(operand))),
            ir::Operand::Block(block) => self.builder.public_block(block).map(Operand::Block),
            ir::Operand::Lit(word) => Ok(Operand::Literal(word)),
            ir::Operand::Type(ty) => Ok(Operand::Type(self.builder.public_type(ty))),
            ir::Operand::Func(func) => Ok(Operand::Function(self.public_function(func))),
            ir::Operand::Str(_) | ir::Operand::Node(_) => Ok(Operand::Other),
        };
        self.look(|| self.body()?.resolved_operands(self.inst(instruction)?).into_iter().map(public).collect())
    }

    /// Those of its operands that are values.
    pub fn values(&self, instruction: Value) -> Vec<Value> {
        let operands = self.operands(instruction).into_iter();
        operands.filter_map(|operand| if let Operand::Value(value) = operand { Some(value) } else { None }).collect()
    }

    /// What `value` calls, if it is a direct call.
    pub fn callee(&self, value: Value) -> Option<Function> {
        analysis::callee(self.body().ok()?, self.inst(value).ok()?).map(|func| self.public_function(func))
    }

    /// Whether `value` is an instruction with this flag.
    pub fn has_flag(&self, value: Value, flag: Flag) -> bool {
        self.data(value).is_some_and(|data| data.flags.contains(flag.bits()))
    }

    /// Whether `value` is an instruction that may run where it did not before: it has no effect, cannot fail, and
    /// depends on nothing but its operands.
    pub fn is_speculatable(&self, value: Value) -> bool {
        self.data(value).is_some_and(|data| {
            let may_fail = matches!(data.op, op::G_UDIV | op::G_SDIV | op::G_UREM | op::G_SREM);
            let is_arithmetic = data.op.has(Traits::Elementwise | Traits::NamesMembers) || data.op == op::G_GEP;
            data.op.is_generic()
                && data.op.has(Traits::Pure)
                && is_arithmetic
                && !may_fail
                && !data.op.has(Traits::Convergent)
        })
    }

    /// For constants, types and the rest that a [`Builder`] can tell of a value.
    pub fn builder(&self) -> &Builder {
        &self.builder
    }

    /// Ends the compilation with an error at the place of `instruction` in the input.
    pub fn refuse(&self, instruction: Value, why: &str) {
        let loc = self.data(instruction).map(|data| data.loc).unwrap_or_default();
        self.error.get_or_init(|| Error::unsupported(loc, why));
    }

    fn close(&mut self) {
        if let Some(Current { func, mut body, .. }) = self.builder.current.take() {
            body.commit();
            self.builder.module.bodies[func] = body;
        }
    }

    fn look<T: Default>(&self, work: impl FnOnce() -> Result<T>) -> T {
        work().map_err(|error| self.error.get_or_init(|| error)).unwrap_or_default()
    }

    fn edit<T>(&mut self, work: impl FnOnce(&mut Builder) -> Result<T>) -> Option<T> {
        (self.error.get().is_none() && self.builder.error.is_none()).then_some(())?;
        if let Some(current) = &mut self.builder.current {
            current.position = Position::Nowhere;
        }
        work(&mut self.builder).map_err(|error| self.error.get_or_init(|| error)).ok()
    }

    fn body(&self) -> Result<&Body> {
        self.builder
            .current
            .as_ref()
            .map(|current| &current.body)
            .ok_or_else(|| misuse("call `open` for a function first"))
    }

    fn inst(&self, value: Value) -> Result<Inst> {
        self.builder.placed(value)
    }

    fn data(&self, value: Value) -> Option<&ir::InstData> {
        Some(&self.body().ok()?[self.inst(value).ok()?])
    }

    fn value(&self, inst: Inst) -> Value {
        self.builder.public_value(inst.into())
    }

    fn public_function(&self, func: base::Func) -> Function {
        Function { index: func.as_u32(), owner: self.builder.owner }
    }
}

impl Builder {
    /// The instruction that `value` is, which must be in a block of the current function.
    fn placed(&self, value: Value) -> Result<Inst> {
        let body = &self.inside()?.body;
        let inst = self.own_value(value)?.as_reg().filter(|&inst| body.block_of(inst).is_some());
        inst.ok_or_else(|| misuse("this value is no instruction, or has been removed"))
    }
}

/// Runs the code in the guide.
#[cfg(doctest)]
#[doc = include_str!("../../../../docs/passes.md")]
struct Guide;

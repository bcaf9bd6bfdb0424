//! The changes that a pass can make. Each keeps every block closed and every instruction well typed; that definitions
//! dominate their uses, and that phis fit their blocks, is checked when the pass returns.

use super::{Block, Builder, Editor, Flag, Operand, Position, Type, Value, misuse};
use crate::api::builder::handles::Failed;
use crate::base::{Inst, Result};
use crate::ir::transform::{before_call, end_of_block};
use crate::ir::{self, Operands};
use crate::tables::op;
use crate::verify;

impl Editor<'_> {
    /// A builder that inserts in front of `instruction`, which is no phi. It makes neither control flow nor variables.
    pub fn before(&mut self, instruction: Value) -> &mut Builder {
        self.edit(|builder| {
            let next = builder.place_before(instruction)?;
            builder.line = builder.inside()?.body[next].line;
            builder.inside_mut().map(|current| current.position = Position::Before(next))
        });
        &mut self.builder
    }

    /// Gives the uses of `instruction` to `value`, which has its type, and removes it.
    pub fn replace(&mut self, instruction: Value, value: Value) {
        self.edit(|builder| {
            let inst = builder.movable(instruction)?;
            let operand = builder.own_value(value)?;
            if value.inner_type().is_void() || !verify::is_like(value.inner_type(), instruction.inner_type()) {
                return Err(misuse("an instruction must be replaced with a value of its own type"));
            }
            builder.inside_mut().map(|current| current.body.replace(inst, operand))
        });
    }

    /// Removes an instruction that nothing uses any more, and that does not end its block.
    pub fn remove(&mut self, instruction: Value) {
        self.edit(|builder| {
            let inst = builder.movable(instruction)?;
            builder.inside_mut().map(|current| current.body.remove(inst))
        });
    }

    /// Moves `instruction` in front of `next`.
    pub fn move_before(&mut self, instruction: Value, next: Value) {
        self.edit(|builder| {
            let inst = builder.movable(instruction)?;
            let next = builder.place_before(next)?;
            let body = &mut builder.inside_mut()?.body;
            if let Some(block) = body.block_of(next).filter(|_| inst != next) {
                body.remove(inst);
                body.insert(inst, block, Some(next));
            }
            Ok(())
        });
    }

    /// Sets or clears a flag.
    pub fn set_flag(&mut self, instruction: Value, flag: Flag, is_set: bool) {
        self.edit(|builder| {
            let inst = builder.placed(instruction)?;
            builder.inside_mut().map(|current| current.body[inst].flags.set(flag.bits(), is_set))
        });
    }

    /// Gives an instruction other operands: a phi other inputs, a branch other targets, a call another callee.
    /// [`Operand::Other`] keeps the operand in that place.
    pub fn set_operands(&mut self, instruction: Value, operands: &[Operand]) {
        self.edit(|builder| {
            let inst = builder.placed(instruction)?;
            let operands = builder.own_operands(inst, operands)?;
            builder.set_operands(inst, &operands)
        });
    }

    /// Ends `block` in another way: with a jump to one target, or a choice between two by `condition`.
    pub fn set_branch(&mut self, block: Block, condition: Option<Value>, targets: &[Block]) {
        self.edit(|builder| {
            let last = builder
                .inside()?
                .body
                .last_inst(builder.own_block(block)?)
                .ok_or_else(|| misuse("this block is empty"))?;
            let listed = condition.map(Operand::Value).into_iter().chain(targets.iter().copied().map(Operand::Block));
            let operands = builder.own_operands(last, &listed.collect::<Vec<_>>())?;
            let op = if condition.is_some() { op::G_BRCOND } else { op::G_BR };
            builder.checker()?.inst(op, ir::Type::VOID, &operands).map_err(misuse)?;
            builder.inside_mut().map(|current| current.body.mutate(last, op, &operands))
        });
    }

    /// Moves `first` and all that follows it to a new block, to which the old one jumps.
    pub fn split_block(&mut self, first: Value) -> Block {
        let split = self.edit(|builder| {
            let first = builder.place_before(first)?;
            let body = &mut builder.inside_mut()?.body;
            let head = body.block_of(first).ok_or_else(|| misuse("this instruction is in no block"))?;
            let tail = body.split_block(head, first);
            let jump = body.create(op::G_BR, ir::Type::VOID, &[tail.into()], body[first].loc);
            body.append(jump, head);
            builder.public_block(tail)
        });
        split.unwrap_or(Block::FAILED)
    }

    /// A new phi at the start of `block`, with no inputs until [`Editor::set_operands`] gives it some.
    pub fn add_phi(&mut self, block: Block, ty: Type) -> Value {
        let phi = self.edit(|builder| {
            let block = builder.own_block(block)?;
            let ty = builder.own_type(ty)?;
            let body = &mut builder.inside_mut()?.body;
            let first = body.first_inst(block);
            let phi = body.create(op::G_PHI, ty, &[], first.map(|first| body[first].loc).unwrap_or_default());
            body.insert(phi, block, first);
            Ok(builder.public_value(phi.into()))
        });
        phi.unwrap_or(Value::FAILED)
    }
}

impl Builder {
    fn movable(&self, instruction: Value) -> Result<Inst> {
        let inst = self.placed(instruction)?;
        let op = self.inside()?.body[inst].op;
        if op.is_terminator() {
            Err(misuse(format!("{op} ends its block, so only `set_branch` can change it")))
        } else {
            Ok(inst)
        }
    }

    /// What to insert in front of, to come before `instruction`. A branch keeps its hints, and a call its marker.
    fn place_before(&self, instruction: Value) -> Result<Inst> {
        let inst = self.placed(instruction)?;
        let body = &self.inside()?.body;
        match body[inst].op {
            op if op.is_phi() => Err(misuse("nothing but a phi can come before a phi")),
            op if op.is_terminator() => {
                Ok(body.block_of(inst).and_then(|block| end_of_block(body, block)).unwrap_or(inst))
            }
            _ => Ok(before_call(body, inst)),
        }
    }

    fn own_operands(&self, inst: Inst, operands: &[Operand]) -> Result<Operands> {
        let old = self.inside()?.body.operands(inst);
        let own = |(position, &operand): (usize, &Operand)| match operand {
            Operand::Value(value) => self.own_value(value),
            Operand::Block(block) => self.own_block(block).map(Into::into),
            Operand::Literal(word) => Ok(word.into()),
            Operand::Type(ty) => self.own_type(ty).map(Into::into),
            Operand::Function(function) => self.own_function(function).map(Into::into),
            Operand::Other => old.get(position).copied().ok_or_else(|| misuse("there is no operand to keep here")),
        };
        operands.iter().enumerate().map(own).collect()
    }
}

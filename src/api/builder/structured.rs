//! `if`, loops and `switch`. They come as pairs of calls and not as closures, so that a front end can hold the builder
//! in its own state and leave early with `?`.

use super::construct::{Construct, Loop};
use super::function::Position;
use super::{Builder, Operand, Value, escape, misuse};
use crate::base::{Block, Inst, Result};
use crate::ir::{self, Operands};
use crate::tables::grammar::OperandKind;
use crate::tables::op;

/// Structured control flow.
///
/// ```
/// # use spvisel::builder::*;
/// # let mut b = Builder::new();
/// # let f = b.declare_function("f", &[Type::I32], Type::I32);
/// # b.begin_function(f);
/// // steps = 0; while (n > 1) { n >>= 1; steps += 1; }
/// let start = b.param(0);
/// let (n, steps) = (b.variable(Type::I32, start), b.variable(Type::I32, 0));
/// b.begin_loop();
/// let now = b.get(n);
/// let more = b.icmp_ugt(now, 1);
/// b.loop_while(more);
/// let (half, count) = (b.lshr(now, 1), b.get(steps));
/// let next = b.add(count, 1);
/// b.set(n, half);
/// b.set(steps, next);
/// b.end_loop();
/// # let steps = b.get(steps);
/// # b.ret(steps);
/// # b.end_function();
/// # b.finish().unwrap();
/// ```
impl Builder {
    /// What follows, up to `begin_else` or `end_if`, runs only if `condition` holds.
    #[track_caller]
    pub fn begin_if(&mut self, condition: impl Into<Operand>) {
        self.attempt(|b| {
            let end = b.new_block()?;
            let branch = Some(b.go_on_if(condition.into(), end)?);
            b.begin(Construct::If { branch, end })
        });
    }

    /// What follows, up to `end_if`, runs only if the condition does not hold.
    #[track_caller]
    pub fn begin_else(&mut self) {
        self.attempt(|b| {
            let Some(Construct::If { branch, end }) = b.innermost()? else { return Err(b.unmatched("begin_else")) };
            let branch = branch.take().ok_or_else(|| misuse("this `if` has an `else` already"))?;
            let end = *end;
            let otherwise = b.new_block()?;
            b.inside_mut()?.body.rename_block_operands(branch, end, otherwise);
            b.leave_for(end).and_then(|()| b.enter(otherwise))
        });
    }

    /// Ends an `if`.
    #[track_caller]
    pub fn end_if(&mut self) {
        self.attempt(|b| {
            let Some(&mut Construct::If { end, .. }) = b.innermost()? else { return Err(b.unmatched("end_if")) };
            b.leave_for(end).and_then(|()| b.end(end))
        });
    }

    /// What follows, up to `end_loop`, repeats until `loop_while`, `break_loop` or a return leaves it.
    #[track_caller]
    pub fn begin_loop(&mut self) {
        self.attempt(|b| {
            let header = b.new_block()?;
            let end = b.new_block()?;
            let outer = b.inside()?.innermost_loop;
            b.terminate(op::G_BR, &[header.into()]).and_then(|_| b.enter(header))?;
            b.inside_mut().map(|current| current.innermost_loop = Some(current.constructs.len()))?;
            b.begin(Construct::Loop(Loop { header, step: None, is_in_step: false, end, hint: None, outer }))
        });
    }

    /// Leaves the innermost loop unless `condition` holds. First in a loop it makes a `while`, and last a `do`-`while`.
    #[track_caller]
    pub fn loop_while(&mut self, condition: impl Into<Operand>) {
        self.attempt(|b| {
            let end = b.innermost_loop()?.end;
            b.go_on_if(condition.into(), end).map(drop)
        });
    }

    /// Leaves the innermost loop.
    #[track_caller]
    pub fn break_loop(&mut self) {
        self.attempt(|b| {
            let end = b.innermost_loop()?.end;
            b.terminate(op::G_BR, &[end.into()]).map(drop)
        });
    }

    /// Skips to the step of the innermost loop, or if it has none to its next round.
    #[track_caller]
    pub fn continue_loop(&mut self) {
        self.attempt(|b| b.step_block().and_then(|step| b.terminate(op::G_BR, &[step.into()])).map(drop));
    }

    /// What follows, up to `end_loop`, runs after each round, continued ones too: the third part of C's `for`.
    #[track_caller]
    pub fn begin_step(&mut self) {
        self.attempt(|b| {
            let Some(Construct::Loop(_)) = b.innermost()? else { return Err(b.unmatched("begin_step")) };
            b.enter_step()
        });
    }

    /// Asks the driver to treat the innermost loop in some way: `"Unroll"` or `"DontUnroll"`.
    #[track_caller]
    pub fn loop_hint(&mut self, control: &str) {
        self.attempt(|b| {
            let mask = escape::enumerants(OperandKind::LoopControl, control)?;
            crate::verify::enumerant(OperandKind::LoopControl, mask, &[]).map_err(misuse)?;
            b.innermost_loop().map(|innermost| innermost.hint = Some(mask))
        });
    }

    /// Asks the driver to treat the next branch, such as that of `begin_if`, in some way: `"Flatten"` or `"DontFlatten"`.
    #[track_caller]
    pub fn branch_hint(&mut self, control: &str) {
        self.attempt(|b| {
            let mask = escape::enumerants(OperandKind::SelectionControl, control)?;
            b.emit(op::G_BRANCH_HINT, ir::Type::VOID, &[mask.into()]).map(drop)
        });
    }

    /// Ends a loop.
    #[track_caller]
    pub fn end_loop(&mut self) {
        self.attempt(|b| {
            let Some(Construct::Loop(innermost)) = b.innermost()? else { return Err(b.unmatched("end_loop")) };
            let Loop { header, step, is_in_step, end, hint, outer } = innermost.clone();
            if step.is_some() && !is_in_step {
                b.enter_step()?;
            }
            if let (Some(mask), Position::AtEnd(_)) = (hint, b.inside()?.position) {
                b.emit(op::G_LOOP_HINT, ir::Type::VOID, &[mask.into()])?;
            }
            b.inside_mut()?.innermost_loop = outer;
            b.leave_for(header).and_then(|()| b.end(end))
        });
    }

    /// Chooses among the cases that follow by an integer. No case falls through to the next.
    #[track_caller]
    pub fn begin_switch(&mut self, value: Value) {
        self.attempt(|b| {
            let end = b.new_block()?;
            let operands = Operands::from_slice(&[b.own_value(value)?, end.into()]);
            let branch = b.terminate(op::G_SWITCH, &operands)?;
            b.inside_mut()?.position = Position::Nowhere;
            b.begin(Construct::Switch { branch, operands, end })
        });
    }

    /// What follows, up to the next case or `end_switch`, runs for these numbers.
    #[track_caller]
    pub fn begin_case(&mut self, numbers: &[i64]) {
        self.attempt(|b| {
            let (block, cases) = b.next_case("begin_case").map(|(block, operands, _)| (block, operands[0]))?;
            let ty = b.inside()?.body.type_of(&b.module.registry, cases);
            let pairs = numbers.iter().map(|&number| Ok([b.settle(number.into(), || Some(ty))?, block.into()]));
            let pairs = pairs.collect::<Result<Vec<_>>>()?;
            if let Some(Construct::Switch { operands, .. }) = b.innermost()? {
                operands.extend_from_slice(pairs.as_flattened());
            }
            Ok(())
        });
    }

    /// What follows, up to the next case or `end_switch`, runs for every number that has no case.
    #[track_caller]
    pub fn begin_default(&mut self) {
        self.attempt(|b| {
            let (block, operands, end) = b.next_case("begin_default")?;
            let earlier = std::mem::replace(&mut operands[1], block.into());
            if earlier == end.into() { Ok(()) } else { Err(misuse("this `switch` has a default already")) }
        });
    }

    /// Ends a `switch`.
    #[track_caller]
    pub fn end_switch(&mut self) {
        self.attempt(|b| {
            let Some(Construct::Switch { branch, operands, end }) = b.innermost()? else {
                return Err(b.unmatched("end_switch"));
            };
            let branch = *branch;
            let operands = std::mem::take(operands);
            let end = *end;
            b.set_operands(branch, &operands)?;
            b.leave_for(end).and_then(|()| b.end(end))
        });
    }
}

impl Builder {
    fn begin(&mut self, construct: Construct) -> Result<()> {
        let loc = self.loc();
        self.inside_mut().map(|current| current.constructs.push((construct, loc)))
    }

    fn end(&mut self, end: Block) -> Result<()> {
        self.inside_mut()?.constructs.pop();
        self.enter(end)
    }

    fn innermost(&mut self) -> Result<Option<&mut Construct>> {
        Ok(self.inside_mut()?.constructs.last_mut().map(|(construct, _)| construct))
    }

    fn unmatched(&self, method: &str) -> crate::base::Error {
        match self.current.as_ref().and_then(|current| current.constructs.last()) {
            Some((construct, _)) => {
                misuse(format!("`{method}` does not belong here: `{}` must come first", construct.ender()))
            }
            None => misuse(format!("`{method}` has no `begin_…` to belong to")),
        }
    }

    fn innermost_loop(&mut self) -> Result<&mut Loop> {
        let current = self.inside_mut()?;
        match current.innermost_loop.and_then(|index| current.constructs.get_mut(index)) {
            Some((Construct::Loop(innermost), _)) => Ok(innermost),
            _ => Err(misuse("this is in no loop")),
        }
    }

    /// Branches to a new block, which becomes the current one, or else to `otherwise`.
    fn go_on_if(&mut self, condition: Operand, otherwise: Block) -> Result<Inst> {
        let condition = self.settle(condition, || None)?;
        let next = self.new_block()?;
        let branch = self.terminate(op::G_BRCOND, &[condition, next.into(), otherwise.into()])?;
        self.enter(next).map(|()| branch)
    }

    /// Jumps to `target`, unless the block has ended.
    fn leave_for(&mut self, target: Block) -> Result<()> {
        match self.inside()?.position {
            Position::AtEnd(_) => self.terminate(op::G_BR, &[target.into()]).map(drop),
            _ => Ok(()),
        }
    }

    fn step_block(&mut self) -> Result<Block> {
        match *self.innermost_loop()? {
            Loop { is_in_step: true, .. } => Err(misuse("the step of this loop has begun already")),
            Loop { step: Some(step), .. } => Ok(step),
            _ => self.new_block().and_then(|step| Ok(*self.innermost_loop()?.step.insert(step))),
        }
    }

    fn enter_step(&mut self) -> Result<()> {
        let step = self.step_block()?;
        self.innermost_loop()?.is_in_step = true;
        self.leave_for(step).and_then(|()| self.enter(step))
    }

    /// Ends the current case and starts another. Gives its block, the operands of the `switch`, and its end.
    fn next_case(&mut self, method: &str) -> Result<(Block, &mut Operands, Block)> {
        let Some(&mut Construct::Switch { end, .. }) = self.innermost()? else { return Err(self.unmatched(method)) };
        let block = self.new_block()?;
        self.leave_for(end).and_then(|()| self.enter(block))?;
        match self.innermost()? {
            Some(Construct::Switch { operands, .. }) => Ok((block, operands, end)),
            _ => Err(misuse("this is in no `switch`")),
        }
    }
}

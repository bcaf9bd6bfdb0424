//! Expands a call by copying what an earlier one like it became, which costs a tenth of applying its rule.
//!
//! Two calls are alike if they differ only in which registers they take. The copy is just what the rule would have
//! made, so the output does not depend on what is remembered.

use std::hash::BuildHasher;
use std::ops::Range;

use cranelift_entity::EntityRef;
use hashbrown::{DefaultHashBuilder, HashTable};

use crate::base::{Inst, span};
use crate::ir::{Body, Cursor, Flags, Operand, Registry, Type};
use crate::tables::{Opcode, op};

/// An instruction whose registers are places in [`Recipes::values`]. The last of a recipe is for the call itself.
struct Step {
    op: Opcode,
    flags: Flags,
    ty: Type,
    operands: Range<u32>,
}

struct Recipe {
    hash: u64,
    key: Range<u32>,
    steps: Range<u32>,
}

#[derive(Default)]
pub(super) struct Recipes {
    recipes: HashTable<Recipe>,
    hasher: DefaultHashBuilder,
    steps: Vec<Step>,
    /// Of keys and steps alike.
    operands: Vec<Operand>,
    /// Of the current call: its flags and its type, and its operands with each register as its type. Empty if the call
    /// must have its rule applied.
    key: Vec<Operand>,
    hash: u64,
    /// The current call's registers, and then the results of its steps.
    values: Vec<Inst>,
    scratch: Vec<Operand>,
}

impl Recipes {
    /// Expands `call` if one like it has been seen. If not, [`Recipes::learn`] may follow.
    pub fn follow(&mut self, body: &mut Body, registry: &Registry, call: Inst) -> bool {
        if !self.describe(body, call) {
            self.key.clear();
            return false;
        }
        let found = self.recipes.find(self.hash, |recipe| self.operands[span(&recipe.key)] == self.key);
        let Some((last, steps)) = found.and_then(|recipe| self.steps[span(&recipe.steps)].split_last()) else {
            return false;
        };
        let fill = |scratch: &mut Vec<Operand>, values: &[Inst], step: &Step| {
            let operand = |&operand: &Operand| operand.as_reg().map_or(operand, |place| values[place.index()].into());
            scratch.clear();
            scratch.extend(self.operands[span(&step.operands)].iter().map(operand));
        };
        for step in steps {
            fill(&mut self.scratch, &self.values, step);
            let inst = Cursor::before(body, registry, call).insert(step.op, step.ty, &self.scratch);
            body[inst].flags = step.flags;
            self.values.push(inst);
        }
        fill(&mut self.scratch, &self.values, last);
        match (last.op, &self.scratch[..]) {
            (op::G_FORWARD, &[value]) => body.replace(call, value),
            (op, operands) => body.mutate(call, op, operands),
        }
        (body[call].flags, body[call].ty) = (last.flags, last.ty);
        true
    }

    /// Makes `call` the current one. False if the definitions of its arguments could matter, or are being explained.
    fn describe(&mut self, body: &Body, call: Inst) -> bool {
        self.values.clear();
        self.key.clear();
        self.key.extend([Operand::Lit(body[call].flags.bits()), body[call].ty.into()]);
        for &operand in body.operands(call) {
            self.key.push(match body.resolve(operand) {
                // Taking a member of this folds.
                Operand::Reg(inst) if body[inst].op == op::G_CONSTRUCT => return false,
                Operand::Reg(inst) => {
                    self.values.push(inst);
                    body[inst].ty.into()
                }
                other => other,
            });
        }
        self.hash = self.hasher.hash_one(&self.key);
        body.history.is_none()
    }

    /// Remembers what the current call has become, by a rule that saw no more than the types of its registers and
    /// made the instructions from `since` on.
    pub fn learn(&mut self, body: &Body, call: Inst, since: usize) {
        const MOST_VALUES: usize = 64;
        let made = (since..body.inst_count()).map(Inst::new);
        if self.key.is_empty() || self.values.len() + made.len() > MOST_VALUES {
            return;
        }
        // Of two arguments that are one register, there is no telling which went where.
        let are_distinct = (1..self.values.len()).all(|end| !self.values[..end].contains(&self.values[end]));
        let is_plain = |inst| body.block_of(inst).is_some() && body.decorations(inst).is_empty();
        if !(are_distinct && made.clone().all(is_plain) && (is_plain(call) || body[call].op == op::G_FORWARD)) {
            return;
        }
        self.values.extend(made.clone());
        let first_step = self.steps.len() as u32;
        for inst in made.chain([call]) {
            let first = self.operands.len() as u32;
            for &operand in body.operands(inst) {
                let place = |used| self.values.iter().position(|&value| value == used).map(Inst::new);
                let Some(operand) = operand.as_reg().map_or(Some(operand), |used| place(used).map(Operand::Reg)) else {
                    return;
                };
                self.operands.push(operand);
            }
            let data = &body[inst];
            self.steps.push(Step {
                op: data.op,
                flags: data.flags,
                ty: data.ty,
                operands: first..self.operands.len() as u32,
            });
        }
        let key = self.operands.len() as u32..(self.operands.len() + self.key.len()) as u32;
        self.operands.extend_from_slice(&self.key);
        let recipe = Recipe { hash: self.hash, key, steps: first_step..self.steps.len() as u32 };
        self.recipes.insert_unique(self.hash, recipe, |recipe| recipe.hash);
    }
}

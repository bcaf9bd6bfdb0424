//! Expands a call or another instruction by copying what an earlier one like it became, which costs a fraction of
//! applying its rule.
//!
//! Two calls are alike if they differ only in which registers they take. The copy is just what the rule would have
//! made, so the output does not depend on what is remembered.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;

use crate::base::Inst;
use crate::ir::{Body, Cursor, Flags, InstData, Operand, Operands, Registry, Type};
use crate::tables::{Opcode, op};

/// A longer expansion is not remembered, since recording takes quadratic time.
const MOST_VALUES: usize = 64;

/// An instruction whose registers are indices into [`ExpansionCache::values`].
struct Template {
    op: Opcode,
    flags: Flags,
    ty: Type,
    operands: Operands,
}

impl Template {
    #[inline(always)]
    fn fill<'s>(&self, values: &[Inst], operands: &'s mut Vec<Operand>) -> &'s [Operand] {
        operands.clear();
        operands.extend(self.operands.iter().map(|&it| it.as_reg().map_or(it, |index| values[index.index()].into())));
        operands
    }
}

#[derive(Default)]
pub struct ExpansionCache {
    /// The last template of each is for the call itself. A rule that did not fit has none.
    expansions: HashMap<Vec<Operand>, Vec<Template>>,
    /// Of the current call: its rule, its flags and its type, and its operands with each register as its type. Empty if
    /// the call must have its rule applied.
    key: Vec<Operand>,
    /// The current call's registers, and then the results of its templates.
    values: Vec<Inst>,
    scratch: Vec<Operand>,
}

impl ExpansionCache {
    /// Expands `call` if one like it has been seen. If not, [`ExpansionCache::record`] may follow.
    pub fn replay(&mut self, body: &mut Body, registry: &Registry, call: Inst) -> bool {
        self.replay_rule(body, registry, call, 0, true) == Some(true)
    }

    /// The same for the rule with this number, which [`extracts`](crate::tables::schema::Filter::extracts) or not.
    /// Says whether the rule fits, if that is known.
    pub(super) fn replay_rule(
        &mut self,
        body: &mut Body,
        registry: &Registry,
        call: Inst,
        rule: u32,
        extracts: bool,
    ) -> Option<bool> {
        if !self.describe(body, call, rule, extracts) {
            self.key.clear();
        }
        let templates = self.expansions.get(&self.key)?;
        let Some((last, before)) = templates.split_last() else { return Some(false) };
        let mut cursor = Cursor::before(body, registry, call);
        for template in before {
            let inst = cursor.insert(template.op, template.ty, template.fill(&self.values, &mut self.scratch));
            cursor.body[inst].flags = template.flags;
            self.values.push(inst);
        }
        match (last.op, last.fill(&self.values, &mut self.scratch)) {
            (op::G_FORWARD, &[value]) => body.replace(call, value),
            (op, operands) => body.mutate(call, op, operands),
        }
        (body[call].flags, body[call].ty) = (last.flags, last.ty);
        Some(true)
    }

    /// Makes `call` the current one. False if the definitions of its arguments could matter, or are being explained.
    fn describe(&mut self, body: &Body, call: Inst, rule: u32, extracts: bool) -> bool {
        self.values.clear();
        self.key.clear();
        self.key.extend([Operand::Lit(rule), Operand::Lit(body[call].flags.bits()), body[call].ty.into()]);
        for &operand in body.operands(call) {
            self.key.push(match body.resolve(operand) {
                // Taking a member of this folds.
                Operand::Reg(inst) if extracts && body[inst].op == op::G_CONSTRUCT => return false,
                Operand::Reg(inst) => {
                    self.values.push(inst);
                    body[inst].ty.into()
                }
                other => other,
            });
        }
        body.history.is_none()
    }

    /// Remembers that the current rule does not fit.
    pub(super) fn record_misfit(&mut self) {
        if !self.key.is_empty() {
            self.expansions.insert(self.key.clone(), Vec::new());
        }
    }

    /// Remembers what the current call has become, by a rule that saw no more than the types of its registers and
    /// made the instructions from `since` on.
    pub fn record(&mut self, body: &Body, call: Inst, since: usize) {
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
        let index = |used| self.values.iter().position(|&value| value == used).map(|it| Inst::new(it).into());
        let template = |inst: Inst| {
            let operands = body.operands(inst).iter().map(|&it| it.as_reg().map_or(Some(it), index));
            let op = body[inst].op;
            let InstData { flags, ty, .. } = body[inst];
            Some(Template { op, flags, ty, operands: operands.collect::<Option<_>>()? })
        };
        let templates = made.chain([call]).map(template).collect::<Option<_>>();
        self.expansions.extend(templates.map(|templates| (self.key.clone(), templates)));
    }
}

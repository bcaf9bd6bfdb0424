//! Walks a function once, and takes each instruction, and then all that replaces it, a step closer to legal.

use std::rc::Rc;

use cranelift_entity::EntityRef;

use super::fast_path::{IllegalConstants, RARE_NUMBERS, Triggers};
use super::functions;
use super::hooks::LegalizeHooks;
use super::parts::Editor;
use super::routines::{Instances, call_routine};
use super::types::LegalTypes;
use crate::base::limits::{EXPANDED_WORDS, EXPANDED_WORDS_PER_INSTRUCTION};
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::transform::{Positions, inline_call};
use crate::ir::{Body, Context, Cursor, Operand, Operands, Space, Type, fold};
use crate::rules::{ExpansionCache, Rewriter};
use crate::tables::{RuleSet, Traits, op};

/// What one function spares the next.
#[derive(Default)]
pub struct Caches {
    pub instances: Instances,
    lowerings: ExpansionCache,
    triggers: Triggers,
}

pub struct Legalizer<'a> {
    pub(super) cx: Context<'a>,
    pub(super) types: &'a LegalTypes<'a>,
    caches: &'a mut Caches,
    pub(super) hooks: LegalizeHooks<'a>,
    pub(super) lowerings: Rewriter<'a>,
    expansions: Rewriter<'a>,
    widenings: Rewriter<'a>,
    selections: Rewriter<'a>,
    simplifications: Rewriter<'a>,
    /// Instructions from this number on are the legalizer's own.
    first_new: usize,
    /// Whether registers need a look where they are used: once a value is illegal, or a rare number.
    has_parts: bool,
    /// How many instructions and operands it has made.
    pub(super) growth: usize,
    /// The phis that stand for an illegal one, and what that took from where.
    open_phis: Vec<(Vec<Inst>, Operands)>,
    calls_to_inline: Vec<(Inst, Rc<Body>)>,
    /// Whether it met a `G_ROUTINE`, and so may have left one for [`functions::add`].
    pub(super) calls_routines: bool,
}

impl<'a> Legalizer<'a> {
    pub fn new(cx: Context<'a>, types: &'a LegalTypes<'a>, caches: &'a mut Caches) -> Legalizer<'a> {
        let counter = Type::int(cx.device.limits().index_bits.min(cx.registry.pointer_bits()));
        Legalizer {
            cx,
            types,
            caches,
            hooks: LegalizeHooks { types, counter },
            lowerings: Rewriter::new(cx, RuleSet::Lowerings),
            expansions: Rewriter::new(cx, RuleSet::Expansions),
            widenings: Rewriter::new(cx, RuleSet::Widenings),
            selections: Rewriter::new(cx, RuleSet::Selections),
            simplifications: Rewriter::new(cx, RuleSet::Simplifications),
            first_new: 0,
            has_parts: false,
            growth: 0,
            open_phis: Vec::new(),
            calls_to_inline: Vec::new(),
            calls_routines: false,
        }
    }

    /// `body`'s blocks must follow their dominators, so that each definition comes before its uses.
    /// Without `constants`, each instruction gets a close look, and is simplified.
    pub fn legalize(&mut self, body: &mut Body, constants: Option<&IllegalConstants>) -> Result<()> {
        self.first_new = if constants.is_some() { body.inst_count() } else { 0 };
        self.carry_parameters(body);
        let has_constants = constants.is_none_or(|constants| constants.may_be_in(body));
        if has_constants {
            self.materialize_phi_inputs(body)?;
        }
        // A rule turns an old instruction into its result's last, of which the fast path knows nothing.
        let mut block = body.entry();
        let mut is_rewriting = false;
        while let Some(current) = block {
            let mut next = body.first_inst(current);
            while let Some(inst) = next {
                if !is_rewriting && let Some(constants) = constants {
                    next = self.skip_legal(body, inst, constants, has_constants);
                }
                let Some(inst) = next else { break };
                let before = body.prev_inst(inst);
                let since = body.inst_count();
                let loc = body[inst].loc;
                if self.step(body, inst).map_err(|error| error.or_at(loc))? {
                    self.account(body, since).map_err(|error| error.or_at(loc))?;
                    is_rewriting |= body.block_of(inst).is_some();
                    next = before.map_or_else(|| body.first_inst(current), |before| body.next_inst(before));
                } else {
                    is_rewriting &= inst.index() >= self.first_new;
                    next = body.next_inst(inst);
                }
            }
            block = body.next_block(current);
        }
        self.close_phis(body);
        for (call, routine) in self.calls_to_inline.iter().rev() {
            inline_call(body, self.cx.registry, *call, routine, Positions::OfCall);
        }
        Ok(())
    }

    /// The first instruction of its block, from `first` on, that is new or not legal at a glance.
    #[inline(never)]
    fn skip_legal(
        &mut self,
        body: &Body,
        first: Inst,
        constants: &IllegalConstants,
        has_constants: bool,
    ) -> Option<Inst> {
        let Legalizer { types, first_new, has_parts, .. } = *self;
        let settings = self.cx.settings;
        let triggers = &mut self.caches.triggers;
        let mut inst = first;
        loop {
            let data = &body[inst];
            if inst.index() >= first_new
                || triggers.fire(settings, types, body, data)
                || (has_parts || has_constants) && constants.are_among(types, body, body.operands_of(data), has_parts)
            {
                return Some(inst);
            }
            inst = body.next_inst(inst)?;
        }
    }

    /// Whether it changed `inst`. New instructions go before it.
    #[inline(never)]
    fn step(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        body.refresh(inst);
        let mut is_legal = self.note_type(body[inst].ty);
        for &operand in body.operands(inst) {
            match operand {
                Operand::Const(constant) if self.types.needs_instructions(constant) => {
                    return self.types.materialize_operands(body, inst).map(|()| true);
                }
                Operand::Const(constant) => is_legal &= self.note_type(self.cx.registry.const_type(constant)),
                Operand::Reg(definition) if self.has_parts => is_legal &= self.types.is_legal(body[definition].ty),
                _ => {}
            }
        }
        if (!is_legal || inst.index() >= self.first_new) && self.simplify(body, inst)? {
            return Ok(true);
        }
        if is_legal { self.step_on_legal_types(body, inst) } else { self.step_on_illegal_types(body, inst) }
    }

    /// Says whether a value of type `ty` is legal.
    #[inline(always)]
    fn note_type(&mut self, ty: Type) -> bool {
        let class = ty.class();
        let is_legal = self.types.legal.contains(class) || self.types.is_legal(ty);
        self.has_parts |= !is_legal || class.intersects(RARE_NUMBERS);
        is_legal
    }

    #[inline]
    fn step_on_legal_types(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        let opcode = body[inst].op;
        if !self.has_parts && !self.caches.triggers.fire(self.cx.settings, self.types, body, &body[inst]) {
            return Ok(false);
        }
        let cache = &mut self.caches.lowerings;
        if self.lowerings.rewrite_with(cache, body, inst, &mut self.hooks)? || self.custom(body, inst)? {
            return Ok(true);
        }
        if self.has_parts
            && Type::BF16.is_in(self.types.legal)
            && self.edit(body, inst, "compute in float", |editor, inst| editor.in_floats(inst))
        {
            return Ok(true);
        }
        let has_rules = |rules: &Rewriter| !rules.table().for_opcode(opcode).is_empty();
        let may_resize = has_rules(&self.widenings) && self.width_to_resize(body, inst).is_some();
        if !(may_resize || has_rules(&self.expansions)) {
            return Ok(false);
        } else if !opcode.is_generic() {
            return Ok(!self.cx.device.can_emit(opcode) && self.expansions.rewrite(body, inst, &mut self.hooks)?);
        }
        if self.selections.find(body, inst).is_some() {
            return Ok(false);
        }
        Ok((may_resize && self.resize(body, inst)?) || self.expansions.rewrite(body, inst, &mut self.hooks)?)
    }

    #[cold]
    fn step_on_illegal_types(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        let opcode = body[inst].op;
        let loc = body[inst].loc;
        if matches!(opcode, op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE) {
            body.remove(inst);
            return Ok(true);
        }
        let values = body.operands(inst).iter().filter(|operand| operand.is_value());
        let types = values.map(|&value| body.type_of(self.cx.registry, value)).chain([body[inst].ty]);
        let mut culprit = Type::VOID;
        let mut is_soft = false;
        for ty in types.filter(|&ty| !self.types.is_legal(ty)) {
            self.types.check_size(ty, loc)?;
            self.types.note_emulation(ty);
            culprit = ty;
            is_soft |= self.types.is_soft(ty);
        }
        if opcode.is_phi() {
            self.open_phi(body, inst);
            return Ok(true);
        }
        let is_elementwise = opcode.has(Traits::Elementwise);
        let changed = self.edit(body, inst, "split", |editor, inst| editor.split_elementwise(inst))
            || (is_soft && self.soften(body, inst)?)
            || (!is_elementwise && self.lowerings.rewrite(body, inst, &mut self.hooks)?)
            || self.custom(body, inst)?
            || self.edit(body, inst, "take apart", |editor, inst| editor.on_parts(inst))
            || self.edit(body, inst, "compute in float", |editor, inst| editor.in_floats(inst))
            || self.resize(body, inst)?
            || self.expansions.rewrite(body, inst, &mut self.hooks)?
            || (is_elementwise && self.lowerings.rewrite(body, inst, &mut self.hooks)?)
            || self.edit(body, inst, "split", |editor, inst| editor.split_paired(inst))
            || self.edit(body, inst, "compute in float", |editor, inst| editor.spirv_in_floats(inst));
        if changed {
            return Ok(true);
        }
        let what = if culprit.is_aggregate() { "this aggregate".to_owned() } else { format!("{culprit:?}") };
        Err(Error::unsupported(loc, format!("the target has no {opcode} for {what}, and it cannot be expanded")))
    }

    /// The instructions whose trouble is not only in the types of their values.
    #[inline]
    fn custom(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        let types = self.types;
        let registry = self.cx.registry;
        let operands = body.operands(inst);
        let type_at = |index: usize| body.type_of(registry, operands[index]);
        let has_odd_index = |first: usize| (first..operands.len()).any(|index| !types.is_native_index(type_at(index)));
        let is_foreign = |index: usize| self.cx.device.is_opencl() && !types.is_storable(type_at(index));
        let holds_booleans = |space: Space| Type::BOOL.is_in(self.cx.device.storable_types(space.storage_class()));
        let is_unstorable =
            |ty: Type| !(types.is_storable(ty) || ty == Type::BOOL && type_at(0).space().is_some_and(holds_booleans));
        let ty = body[inst].ty;
        let loc = body[inst].loc;
        let rewrite: fn(&mut Editor, Inst) -> Operand = match body[inst].op {
            op::G_LOAD if is_unstorable(ty) => {
                types.check_size(ty, loc)?;
                |editor, inst| editor.load_in_parts(inst)
            }
            op::G_STORE if is_unstorable(type_at(1)) => {
                types.check_size(type_at(1), loc)?;
                |editor, inst| {
                    editor.store_in_parts(inst);
                    inst.into()
                }
            }
            op::G_GEP | op::G_ALLOCA if has_odd_index(2) => {
                |editor, inst| editor.with_native_indices(inst, 2, editor.registry.size_type())
            }
            op::G_GEP if is_foreign(1) => |editor, inst| editor.address_in_steps(inst),
            op::G_ALLOCA if is_foreign(0) => |editor, inst| editor.allocate_storage(inst),
            op::G_EXTRACT_DYNAMIC if has_odd_index(1) => |editor, inst| editor.with_native_indices(inst, 1, Type::I32),
            op::G_INSERT_DYNAMIC if has_odd_index(2) => |editor, inst| editor.with_native_indices(inst, 2, Type::I32),
            op::G_SWITCH if !types.is_native_index(type_at(0)) => |editor, inst| editor.native_switch(inst),
            op::G_BITCAST if ty != type_at(0) && (ty.is_bool() || type_at(0).is_bool()) => {
                |editor, inst| editor.reinterpret(editor.body[inst].ty, editor.body.operand(inst, 0))
            }
            op::G_ROUTINE if !functions::rules_for(self.cx, body, inst).is_empty() => {
                self.calls_routines = true;
                let is_legal = |index: usize| operands[index].is_value() && types.is_legal(type_at(index));
                if types.is_legal(ty) && (1..operands.len()).all(is_legal) {
                    return Ok(false);
                }
                let is_usual = |index: usize| operands[index].is_value() && types.is_usual(type_at(index));
                if !types.is_usual(ty) || !(1..operands.len()).all(is_usual) {
                    return functions::expand(self.cx, body, inst).map(|()| true);
                }
                |editor, inst| editor.call_with_carriers(inst)
            }
            op::G_ROUTINE => {
                self.calls_routines = true;
                let (call, routine) =
                    call_routine(body, inst, types, &self.cx.settings.rules, self.caches, |caches, routine| {
                        Legalizer::new(self.cx, types, caches).legalize(routine, None)
                    })?;
                self.growth += routine.all_insts().count() * 4;
                self.calls_to_inline.push((call, routine));
                return Ok(true);
            }
            _ => return Ok(false),
        };
        Ok(self.edit(body, inst, "custom", |editor, inst| Some(rewrite(editor, inst))))
    }

    /// Replaces `inst` with the value that `rewrite` gives, if it gives one.
    pub(super) fn edit(
        &mut self,
        body: &mut Body,
        inst: Inst,
        name: &'static str,
        rewrite: impl FnOnce(&mut Editor, Inst) -> Option<Operand>,
    ) -> bool {
        let since = body.inst_count();
        let mut editor = Editor { cursor: &mut Cursor::before(body, self.cx.registry, inst), types: self.types };
        let Some(value) = rewrite(&mut editor, inst) else { return false };
        match body[inst].ty.is_void() {
            true => body.remove(inst),
            false => body.replace(inst, value),
        }
        body.record_pass(inst, since, name);
        true
    }

    fn simplify(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        let opcode = body[inst].op;
        let ty = body[inst].ty;
        let flags = body[inst].flags;
        // A constant expression would be turned back into this instruction.
        let is_settled = |value: &Operand| value.as_const().is_none_or(|value| !self.types.needs_instructions(value));
        if let Some(value) = fold(self.cx.registry, body, opcode, ty, body.operands(inst), flags).filter(is_settled) {
            body.replace(inst, value);
            return Ok(true);
        }
        self.simplifications.rewrite_refreshed(body, inst, &mut self.hooks)
    }

    /// Widens or narrows `inst` by the rules, as the width of its integers calls for.
    fn resize(&mut self, body: &mut Body, inst: Inst) -> Result<bool> {
        match self.width_to_resize(body, inst) {
            None => Ok(false),
            Some(bits) if bits == self.types.widened(bits) => self.rewrite_by(RuleSet::Narrowings, body, inst),
            _ => self.widenings.rewrite(body, inst, &mut self.hooks),
        }
    }

    pub(super) fn rewrite_by(&mut self, set: RuleSet, body: &mut Body, inst: Inst) -> Result<bool> {
        Rewriter::new(self.cx, set).rewrite(body, inst, &mut self.hooks)
    }

    /// The width of the integers that `inst` takes or, from floats, gives, unless it is one that resizing ends at.
    #[inline]
    fn width_to_resize(&self, body: &Body, inst: Inst) -> Option<u32> {
        let first = body.operands(inst).first().map_or(Type::VOID, |&first| body.type_of(self.cx.registry, first));
        let ty = if first.is_float() { body[inst].ty } else { first };
        ty.is_int().then(|| ty.bits()).filter(|&bits| bits != self.types.widened(bits) || bits > self.types.widest())
    }

    /// Counts the instructions from `since` on against the limit. That also ends rules that undo one another.
    fn account(&mut self, body: &Body, since: usize) -> Result<()> {
        let size = |index| 1 + body.operands(Inst::new(index)).len();
        self.growth += 1 + (since..body.inst_count()).map(size).sum::<usize>();
        check_growth(self.growth, self.first_new, "this function")
    }

    fn carry_parameters(&mut self, body: &mut Body) {
        for index in (0..body.params.len()).rev() {
            let param = body.params[index];
            let ty = body[param].ty;
            let loc = body[param].loc;
            if !self.note_type(ty) {
                let carried = body.create(op::G_PARAM, self.types.carrier(ty), &[], loc);
                body.params[index] = carried;
                self.edit(body, param, "take apart", |editor, _| Some(editor.unpack(ty, carried.into())));
            }
        }
    }

    /// What computes a phi's input goes into a block that the walk may have left by the time it meets the phi.
    fn materialize_phi_inputs(&mut self, body: &mut Body) -> Result<()> {
        let mut block = body.entry();
        while let Some(current) = block {
            let mut next = body.first_inst(current);
            while let Some(phi) = next.filter(|&inst| body[inst].op.is_phi()) {
                self.types.materialize_operands(body, phi).map_err(|error| error.or_at(body[phi].loc))?;
                next = body.next_inst(phi);
            }
            block = body.next_block(current);
        }
        Ok(())
    }

    /// Replaces a phi with one for each leaf. Their inputs may not be apart yet, so they come last.
    fn open_phi(&mut self, body: &mut Body, phi: Inst) {
        let ty = body[phi].ty;
        let inputs = body.resolved_operands(phi);
        let mut leaves = Vec::new();
        self.edit(body, phi, "take apart", |editor, _| {
            Some(editor.assemble(ty, true, &mut |editor, leaf_type| {
                let leaf = editor.insert(op::G_PHI, leaf_type, &[]);
                leaves.push(leaf);
                leaf.into()
            }))
        });
        self.growth += leaves.len() * inputs.len();
        self.open_phis.push((leaves, inputs));
    }

    fn close_phis(&mut self, body: &mut Body) {
        for (phis, inputs) in std::mem::take(&mut self.open_phis) {
            let Some(&first) = phis.first() else { continue };
            let editor = Editor { cursor: &mut Cursor::before(body, self.cx.registry, first), types: self.types };
            let leaves: Vec<_> = inputs.chunks_exact(2).map(|input| (editor.leaves(input[0]), input[1])).collect();
            for (index, phi) in phis.into_iter().enumerate() {
                let inputs: Operands = leaves.iter().flat_map(|(leaves, block)| [leaves[index], *block]).collect();
                body.set_operands(phi, &inputs);
            }
        }
    }
}

/// Refuses `growth` in `what`, which had `instructions` at the start.
pub fn check_growth(growth: usize, instructions: usize, what: &str) -> Result<()> {
    if growth <= EXPANDED_WORDS.saturating_add(instructions.saturating_mul(EXPANDED_WORDS_PER_INSTRUCTION)) {
        return Ok(());
    }
    let message = format!("expanding what the target lacks would grow {what} by over {EXPANDED_WORDS} words");
    Err(Error::limit(Loc::UNKNOWN, message))
}

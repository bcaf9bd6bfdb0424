//! Turns a choice among images or samplers, which SPIR-V has no instruction for, into a choice among their uses.
//!
//! ```text
//! %image = G_SELECT %c, %a, %b         becomes    %which = G_SELECT %c, 0, 1
//! %x = OpImageRead %image, %at                    G_SWITCH %which, ^first, 1, ^second
//!                                               ^first: %x0 = OpImageRead %a, %at …
//!                                                 %x = G_PHI %x0, ^first, %x1, ^second
//! ```
//!
//! OpenCL C cannot make such a choice, but an optimizer does, when it merges two reads.

use hashbrown::{HashMap, HashSet};

use crate::base::{Error, Inst, Result};
use crate::ir::{Body, Cursor, Kind, Module, Operand, Operands, Registry, Settings, Type};
use crate::tables::op;

/// The most steps for one function: each looks at one choice, or copies one use.
const STEPS: usize = 1 << 20;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        let choices: Vec<Inst> = body
            .find_where(|op| matches!(op, op::G_PHI | op::G_SELECT))
            .filter(|&inst| matches!(body[inst].ty.kind(), Kind::Image | Kind::Sampler))
            .collect();
        if choices.is_empty() {
            return Ok(());
        }
        let mut chooser =
            Chooser { registry: cx.registry, selectors: HashMap::new(), numbers: HashMap::new(), steps: 0 };
        // From the back, so that a block is split before no more than its tail.
        let mut users: Vec<Inst> = body.all_insts().collect();
        chooser.add_selectors(body, &choices)?;
        while let Some(user) = users.pop() {
            let is_kept =
                body[user].op.is_terminator() || matches!(body[user].op, op::OpSampledImage | op::G_DEBUG_VALUE);
            if !is_kept && !chooser.selectors.contains_key(&Operand::Reg(user)) {
                users.extend(chooser.branch_around(body, user)?);
            }
        }
        Ok(())
    })
}

struct Chooser<'a> {
    registry: &'a Registry,
    /// For each choice, the number of the handle that it gives.
    selectors: HashMap<Operand, Inst>,
    numbers: HashMap<Operand, u32>,
    steps: usize,
}

impl Chooser<'_> {
    fn add_selectors(&mut self, body: &mut Body, choices: &[Inst]) -> Result<()> {
        for &choice in choices {
            let opcode = body[choice].op;
            let selector = Cursor::before(body, self.registry, choice).insert(opcode, Type::I32, &[]);
            self.selectors.insert(choice.into(), selector);
        }
        for &choice in choices {
            let mut operands = body.resolved_operands(choice);
            for operand in operands.iter_mut().filter(|it| body.type_of(self.registry, **it) == body[choice].ty) {
                let next = self.numbers.len() as u32;
                let home = operand.as_reg().and_then(|handle| body.block_of(handle));
                *operand = match self.selectors.get(operand) {
                    Some(&selector) => selector.into(),
                    None if home.is_none() || home == body.entry() => {
                        self.registry.u32(*self.numbers.entry(*operand).or_insert(next)).into()
                    }
                    None => {
                        let message = "SPIR-V cannot choose among images or samplers that are computed in branches";
                        return Err(Error::unsupported(body[choice].loc, message));
                    }
                };
            }
            body.set_operands(self.selectors[&Operand::Reg(choice)], &operands);
        }
        Ok(())
    }

    /// The handles that `choice` may give.
    fn alternatives(&mut self, body: &Body, choice: Operand) -> Vec<Operand> {
        let mut seen: HashSet<Operand> = HashSet::from_iter([choice]);
        let mut pending = vec![choice];
        let mut found = Vec::new();
        while let Some(handle) = pending.pop() {
            self.steps += 1;
            match handle {
                Operand::Reg(inst) if self.selectors.contains_key(&handle) => {
                    let is_handle = |it: &Operand| body.type_of(self.registry, *it) == body[inst].ty;
                    pending.extend(
                        body.resolved_operands(inst).into_iter().filter(is_handle).filter(|&it| seen.insert(it)),
                    );
                }
                _ => found.push(handle),
            }
        }
        // Where the choice is undefined, any will do.
        if found.iter().any(|&handle| !self.registry.is_undef(handle)) {
            found.retain(|&handle| !self.registry.is_undef(handle));
        }
        found
    }

    /// If `user` takes a chosen handle, replaces it with a copy for each alternative, and gives the copies.
    fn branch_around(&mut self, body: &mut Body, user: Inst) -> Result<Vec<Inst>> {
        let operands = body.resolved_operands(user);
        let sampled = operands.iter().filter_map(|&operand| body.defined_by(operand, op::OpSampledImage));
        let mut handles = sampled.flat_map(|inst| body.resolved_operands(inst)).chain(operands.iter().copied());
        let choice = handles.find(|handle| self.selectors.contains_key(handle));
        let (Some(choice), Some(block)) = (choice, body.block_of(user)) else { return Ok(Vec::new()) };
        let alternatives = self.alternatives(body, choice);
        if self.steps > STEPS {
            return Err(Error::limit(body[user].loc, "this function chooses among too many images and samplers"));
        }
        let tail = body.split_block(block, user);
        let mut cursor = Cursor::before(body, self.registry, user);
        let mut cases = Operands::from_slice(&[self.selectors[&choice].into()]);
        let mut inputs = Operands::new();
        let mut copies = Vec::new();
        for handle in alternatives {
            let case = cursor.body.create_block();
            cursor.body.insert_block_after(case, block);
            cursor.move_to(case, None);
            let copy = copy_with(&mut cursor, user, choice, handle);
            cursor.insert(op::G_BR, Type::VOID, &[tail.into()]);
            // The first is the default.
            cases.extend(
                (!copies.is_empty()).then(|| cursor.u32(self.numbers[&handle])).into_iter().chain([case.into()]),
            );
            inputs.extend([copy.into(), case.into()]);
            copies.push(copy);
        }
        cursor.move_to(block, None);
        cursor.insert(op::G_SWITCH, Type::VOID, &cases);
        match body[user].ty.is_void() {
            true => body.remove(user),
            false => {
                let phi = body.create(op::G_PHI, body[user].ty, &inputs, body[user].loc);
                body.insert(phi, tail, Some(user));
                body.replace(user, phi.into());
            }
        }
        Ok(copies)
    }
}

/// A copy of `inst`, and of any sampled image that it takes, with `handle` in place of `choice`.
fn copy_with(cursor: &mut Cursor, inst: Inst, choice: Operand, handle: Operand) -> Inst {
    let mut operands = cursor.body.resolved_operands(inst);
    for operand in &mut operands {
        match cursor.body.defined_by(*operand, op::OpSampledImage) {
            Some(sampled) if cursor.body[inst].op != op::OpSampledImage => {
                *operand = copy_with(cursor, sampled, choice, handle).into()
            }
            _ if *operand == choice => *operand = handle,
            _ => {}
        }
    }
    let copy = cursor.insert(cursor.body[inst].op, cursor.body[inst].ty, &operands);
    cursor.body[copy].flags = cursor.body[inst].flags;
    cursor.body.copy_decorations(inst, copy);
    copy
}

//! The instructions and blocks of one function.

use std::ops::{Deref, Index, IndexMut, Range};

use cranelift_entity::PrimaryMap;
use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;

use super::{Flags, History};
use crate::base::{Block, Inst, Line, Loc};
use crate::ir::{Decoration, Operand, Operands, Registry, Type};
use crate::tables::{Opcode, OpcodeSet, op};

/// The index of a shuffle's lane that is poison.
pub const POISON_LANE: u32 = u32::MAX;

/// What anyone may read of an instruction, but only its [`Body`] writes, so that it knows which opcodes it has.
#[derive(Clone, Copy, Debug)]
pub struct ReadOnly {
    pub op: Opcode,
}

#[derive(Clone, Copy, Debug)]
pub struct InstData {
    read_only: ReadOnly,
    /// The reader has checked its operands and its type. This says nothing once a stage has run.
    pub is_checked: bool,
    pub flags: Flags,
    /// The type of the result; void if there is none.
    pub ty: Type,
    pub loc: Loc,
    pub line: PackedOption<Line>,
    first_operand: u32,
    operand_count: u32,
    pub(super) block: PackedOption<Block>,
    pub(super) prev: PackedOption<Inst>,
    pub(super) next: PackedOption<Inst>,
}

impl Deref for InstData {
    type Target = ReadOnly;

    #[inline(always)]
    fn deref(&self) -> &ReadOnly {
        &self.read_only
    }
}

impl InstData {
    /// [`Body::next_inst`], for a walk that has this in hand.
    #[inline(always)]
    pub fn next(&self) -> Option<Inst> {
        self.next.expand()
    }

    /// [`Body::prev_inst`], likewise.
    #[inline(always)]
    pub fn prev(&self) -> Option<Inst> {
        self.prev.expand()
    }

    /// Its opcode and its type as one key, and that key's place in a direct-mapped cache of a power of two of `slots`.
    #[inline(always)]
    pub fn cache_key(&self, slots: usize) -> (u64, usize) {
        let key = u64::from(self.ty.to_bits()) << 32 | u64::from(self.op.0);
        (key, (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - slots.ilog2())) as usize)
    }
}

// Every pass streams over these, so growth costs everywhere.
const _: () = assert!(size_of::<InstData>() <= 40);

#[derive(Clone, Copy, Default, Debug)]
pub(super) struct BlockData {
    pub first: PackedOption<Inst>,
    pub last: PackedOption<Inst>,
    pub prev: PackedOption<Block>,
    pub next: PackedOption<Block>,
}

/// A function's code in SSA form. A declaration has no blocks.
///
/// There are no use lists. [`Body::replace`] leaves a forwarding address, and [`Body::commit`] mends all operands in
/// one sweep; until then a replaced register is a `G_FORWARD` of the right type outside any block.
#[derive(Clone, Default, Debug)]
pub struct Body {
    /// One `G_PARAM` for each parameter. They are in no block.
    pub params: Vec<Inst>,
    /// What the passes did, if somebody asked.
    pub history: Option<Box<History>>,
    pub(super) insts: PrimaryMap<Inst, InstData>,
    pub(super) blocks: PrimaryMap<Block, BlockData>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    pub(super) operands: Vec<Operand>,
    decorations: HashMap<Inst, Vec<Decoration>>,
    /// Every opcode that an instruction has, or has had.
    opcodes: OpcodeSet,
    pub(super) has_forwards: bool,
    /// No use has gone and no instruction has come since dead code was last removed.
    pub(super) is_swept: bool,
}

impl Index<Inst> for Body {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl IndexMut<Inst> for Body {
    #[inline]
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst]
    }
}

/// Calling `memcpy` for a few operands costs more than copying them.
#[inline(always)]
fn append(pool: &mut Vec<Operand>, operands: &[Operand]) {
    match *operands {
        [a] => pool.push(a),
        [a, b] => pool.extend_from_slice(&[a, b]),
        [a, b, c] => pool.extend_from_slice(&[a, b, c]),
        _ => pool.extend_from_slice(operands),
    }
}

impl Body {
    /// Makes room for about this many more instructions.
    pub fn reserve(&mut self, insts: usize) {
        self.insts.reserve(insts);
        self.operands.reserve(insts * 5 / 2);
        self.blocks.reserve(insts / 12);
    }

    /// The bound for side tables indexed by [`Inst`]; removed instructions count.
    pub fn inst_count(&self) -> usize {
        self.insts.len()
    }

    /// False if no instruction has this opcode. It looks at none, so it may be true of one that has gone.
    #[inline]
    pub fn may_have(&self, op: Opcode) -> bool {
        self.opcodes.contains(op)
    }

    /// [`Body::may_have`] for any opcode that passes `test`.
    #[inline]
    pub fn may_have_any(&self, test: impl Fn(Opcode) -> bool) -> bool {
        !self.insts.is_empty() && self.opcodes.any(test)
    }

    /// Every instruction with this opcode that is in a block, in no useful order. Quicker than a walk, and free if the
    /// body never had one.
    pub fn find_all(&self, op: Opcode) -> impl Iterator<Item = Inst> {
        self.search(self.may_have(op), move |own| own == op)
    }

    /// [`Body::find_all`] for every opcode that passes `test`.
    pub fn find_where(&self, test: impl Fn(Opcode) -> bool) -> impl Iterator<Item = Inst> {
        self.search(self.may_have_any(&test), test)
    }

    fn search(&self, may_find: bool, test: impl Fn(Opcode) -> bool) -> impl Iterator<Item = Inst> {
        let insts = if may_find { self.insts.values().as_slice() } else { &[] };
        let mut rest = insts.iter();
        std::iter::from_fn(move || {
            rest.find(|data| test(data.op) && data.block.is_some())?;
            Some(Inst::from_u32((insts.len() - rest.len() - 1) as u32))
        })
    }

    /// Whether some instruction in a block passes `test`. Quicker than a walk.
    pub fn has(&self, test: impl Fn(&InstData) -> bool) -> bool {
        self.insts.values().any(|data| test(data) && data.block.is_some())
    }

    /// Forgets `op` if no instruction has it any more, which makes later searches for it free.
    pub fn forget_if_gone(&mut self, op: Opcode) {
        if self.may_have(op) && self.insts.values().all(|data| data.op != op) {
            self.opcodes.remove(op);
        }
    }

    /// The operands of every instruction that is in a block, in no useful order.
    #[inline]
    pub fn operand_lists(&self) -> impl Iterator<Item = &[Operand]> {
        self.insts.values().filter(|data| data.block.is_some()).map(|data| self.operands_of(data))
    }

    /// A new instruction that is in no block yet.
    #[inline(always)]
    pub fn create(&mut self, op: Opcode, ty: Type, operands: &[Operand], loc: Loc) -> Inst {
        self.create_linked(Default::default(), op, ty, operands, loc)
    }

    /// A new instruction at the end of `block`.
    #[inline(always)]
    pub fn create_last(&mut self, block: Block, op: Opcode, ty: Type, operands: &[Operand], loc: Loc) -> Inst {
        self.create_before((block, None), op, ty, operands, loc)
    }

    /// A new instruction before `next`, or at the end of `block` if there is no `next`.
    #[inline(always)]
    pub fn create_before(
        &mut self,
        (block, next): (Block, Option<Inst>),
        op: Opcode,
        ty: Type,
        operands: &[Operand],
        loc: Loc,
    ) -> Inst {
        let inst = self.insts.next_key().into();
        let ends = &mut self.blocks[block];
        let prev = std::mem::replace(next.map_or(&mut ends.last, |next| &mut self.insts[next].prev), inst);
        *prev.expand().map_or(&mut ends.first, |prev| &mut self.insts[prev].next) = inst;
        self.create_linked((block.into(), prev, next.into()), op, ty, operands, loc)
    }

    #[inline(always)]
    fn create_linked(
        &mut self,
        (block, prev, next): (PackedOption<Block>, PackedOption<Inst>, PackedOption<Inst>),
        op: Opcode,
        ty: Type,
        operands: &[Operand],
        loc: Loc,
    ) -> Inst {
        self.is_swept = false;
        self.opcodes.insert(op);
        let first_operand = self.operands.len() as u32;
        append(&mut self.operands, operands);
        self.insts.push(InstData {
            read_only: ReadOnly { op },
            is_checked: false,
            flags: Flags::empty(),
            ty,
            loc,
            line: None.into(),
            first_operand,
            operand_count: operands.len() as u32,
            block,
            prev,
            next,
        })
    }

    pub fn add_param(&mut self, ty: Type, loc: Loc) -> Inst {
        let param = self.create(op::G_PARAM, ty, &[], loc);
        self.params.push(param);
        param
    }

    #[inline]
    pub fn operands(&self, inst: Inst) -> &[Operand] {
        self.operands_of(&self.insts[inst])
    }

    #[inline(always)]
    pub fn operands_of(&self, data: &InstData) -> &[Operand] {
        let first = data.first_operand as usize;
        &self.operands[first..first + data.operand_count as usize]
    }

    #[inline]
    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Operand] {
        self.is_swept = false;
        self.insts[inst].is_checked = false;
        let InstData { first_operand, operand_count, .. } = self.insts[inst];
        &mut self.operands[first_operand as usize..][..operand_count as usize]
    }

    /// One operand, with forwarding followed. The verifier has seen to it that the opcode's operands are there.
    #[inline]
    pub fn operand(&self, inst: Inst, index: usize) -> Operand {
        self.resolve(self.operands(inst)[index])
    }

    /// A copy of the operands, with forwarding followed, to hold while the body changes.
    pub fn resolved_operands(&self, inst: Inst) -> Operands {
        let mut operands = Operands::from_slice(self.operands(inst));
        if self.has_forwards {
            operands.iter_mut().for_each(|operand| *operand = self.resolve(*operand));
        }
        operands
    }

    #[inline]
    pub fn set_operands(&mut self, inst: Inst, operands: &[Operand]) {
        self.is_swept = false;
        let data = &mut self.insts[inst];
        let fits = operands.len() <= data.operand_count as usize;
        (data.operand_count, data.is_checked) = (operands.len() as u32, false);
        if fits {
            self.operands[data.first_operand as usize..].iter_mut().zip(operands).for_each(|(old, &new)| *old = new);
        } else {
            data.first_operand = self.operands.len() as u32;
            append(&mut self.operands, operands);
        }
    }

    /// Gives `inst` another opcode, with the same operands and result.
    #[inline(always)]
    pub fn set_opcode(&mut self, inst: Inst, op: Opcode) {
        self.opcodes.insert(op);
        self.insts[inst].read_only.op = op;
    }

    /// Turns `inst` into another instruction with the same result, so its uses need no mending.
    #[inline]
    pub fn mutate(&mut self, inst: Inst, op: Opcode, operands: &[Operand]) {
        self.set_opcode(inst, op);
        self.set_operands(inst, operands);
    }

    /// [`Body::mutate`] with no copy in between: `push` adds the new operands to a pool that has the old at `before`.
    #[inline(always)]
    pub fn rearrange(&mut self, inst: Inst, op: Opcode, push: impl FnOnce(Range<usize>, &mut Vec<Operand>)) {
        self.is_swept = false;
        self.opcodes.insert(op);
        let data = &mut self.insts[inst];
        let first = self.operands.len() as u32;
        push(data.first_operand as usize..(data.first_operand + data.operand_count) as usize, &mut self.operands);
        (data.first_operand, data.operand_count) = (first, self.operands.len() as u32 - first);
        (data.read_only.op, data.is_checked) = (op, false);
    }

    /// The type of a value, the type that a type operand names, or void.
    #[inline]
    pub fn type_of(&self, registry: &Registry, operand: Operand) -> Type {
        match operand {
            Operand::Reg(inst) => self.insts[inst].ty,
            Operand::Const(constant) => registry.const_type(constant),
            Operand::Type(ty) => ty,
            _ => Type::VOID,
        }
    }

    /// The instruction behind `operand`, if its opcode is `op`.
    #[inline]
    pub fn defined_by(&self, operand: Operand, op: Opcode) -> Option<Inst> {
        self.resolve(operand).as_reg().filter(|&inst| self.insts[inst].op == op)
    }

    /// Removes `inst` and sends its uses to `value`, which must not lead back to `inst`.
    pub fn replace(&mut self, inst: Inst, value: Operand) {
        let value = self.resolve(value);
        if value != Operand::Reg(inst) {
            self.remove(inst);
            self.mutate(inst, op::G_FORWARD, &[value]);
            self.has_forwards = true;
        }
    }

    /// What `operand` has been replaced with, or else itself.
    #[inline]
    pub fn resolve(&self, mut operand: Operand) -> Operand {
        while self.has_forwards
            && let Operand::Reg(inst) = operand
            && self.insts[inst].op == op::G_FORWARD
        {
            operand = self.operands(inst)[0];
        }
        operand
    }

    /// Follows forwarding in the operands of one instruction.
    #[inline]
    pub fn refresh(&mut self, inst: Inst) {
        if self.has_forwards && self.are_stale(self.operands(inst)) {
            let InstData { first_operand, operand_count, .. } = self.insts[inst];
            (first_operand..first_operand + operand_count).for_each(|slot| self.follow(slot as usize));
        }
    }

    /// Whether one of `operands` has been replaced.
    #[inline(always)]
    pub fn are_stale(&self, operands: &[Operand]) -> bool {
        self.has_forwards && operands.iter().any(|&operand| self.is_forward(operand))
    }

    /// Follows forwarding in every operand. It costs nothing if nothing was replaced.
    pub fn commit(&mut self) {
        if self.has_forwards {
            let mut slot = 0;
            while let Some(distance) = self.operands[slot..].iter().position(|&operand| self.is_forward(operand)) {
                self.follow(slot + distance);
                slot += distance + 1;
            }
            self.has_forwards = false;
        }
    }

    #[inline(always)]
    fn is_forward(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Reg(inst) if self.insts[inst].op == op::G_FORWARD)
    }

    /// Shortens the chain that it follows, so that long chains stay linear overall.
    #[inline(never)]
    fn follow(&mut self, mut slot: usize) {
        let end = self.resolve(self.operands[slot]);
        while let Operand::Reg(inst) = std::mem::replace(&mut self.operands[slot], end)
            && Operand::Reg(inst) != end
        {
            slot = self.insts[inst].first_operand as usize;
        }
    }

    /// The decorations of `inst` that its flags do not stand for.
    #[inline]
    pub fn decorations(&self, inst: Inst) -> &[Decoration] {
        if self.decorations.is_empty() { &[] } else { self.decorations.get(&inst).map_or(&[], Vec::as_slice) }
    }

    pub fn has_decorations(&self) -> bool {
        !self.decorations.is_empty()
    }

    pub fn copy_decorations(&mut self, from: Inst, to: Inst) {
        self.decorations(from).to_vec().into_iter().for_each(|decoration| self.decorate(to, decoration));
    }

    pub fn decorate(&mut self, inst: Inst, decoration: Decoration) {
        self.decorations.entry(inst).or_default().push(decoration);
    }
}

//! Whose turn it is. An invocation runs until it must meet the others of its sub-group or of its work-group.
//!
//! Of a sub-group, those meet first that are least far on in the program, so that the rest wait for them where their
//! paths join. That is the maximal reconvergence of SPV_KHR_maximal_reconvergence.

use std::rc::Rc;

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::machine::{Frame, Interpreter, Invocation, Value, Values, undefined_behaviour};
use crate::base::{Block, Inst, Loc, Result};
use crate::ir::analysis::{Cfg, Dominators, Loops, Node};
use crate::ir::{Body, Operand, Slots};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::Scope;
use crate::tables::op;
use crate::workbench::semantics::Operation;

/// The invocations that an instruction needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Subgroup,
    Workgroup,
}

/// One invocation's part in an instruction that several run together.
pub struct Lane {
    /// Its index in the group.
    pub number: u64,
    pub operands: Values,
}

/// The order of a function's instructions.
pub struct Flow {
    cfg: Cfg,
    /// With the blocks on the way out that a merge instruction or a token keeps inside.
    loops: Loops,
    /// Of each instruction, its place in the function and how many loops it runs in.
    places: SecondaryMap<Inst, (usize, usize)>,
}

impl Flow {
    pub fn new(body: &Body) -> Flow {
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let natural = Loops::new(&cfg, &dominators);
        let constructs = loop_constructs(body, &cfg, &dominators);
        // The innermost loop that each instruction runs in. A token passes its own on to those that name it.
        let mut headers = SecondaryMap::new();
        let mut inside = Vec::new();
        for node in cfg.nodes() {
            let around = natural.innermost(node).max(constructs[node]);
            let mut header = around;
            for inst in body.insts(cfg.block(node)) {
                if matches!(body[inst].op, op::G_CONVERGED | op::G_CONVERGENCE_LOOP) {
                    header = around.max(body.operand(inst, 0).as_reg().and_then(|token| headers[token]));
                }
                headers[inst] = header;
                inside.extend(header.map(|header| (header, node)));
            }
        }
        inside.dedup();
        let loops = Loops::extended(&cfg, &dominators, &inside);
        let mut places = SecondaryMap::new();
        for (place, inst) in body.all_insts().enumerate() {
            places[inst] = (place, headers[inst].map_or(0, |header| loops.depth(header)));
        }
        Flow { cfg, loops, places }
    }
}

/// For each node, the header of the innermost loop whose merge block is still to come.
fn loop_constructs(body: &Body, cfg: &Cfg, dominators: &Dominators) -> Vec<Option<Node>> {
    let mut constructs = vec![None; cfg.len()];
    let mut merges = HashMap::new();
    for node in cfg.nodes().skip(1) {
        let around = merges.get(&cfg.block(node)).copied().unwrap_or(constructs[dominators.parent(node)]);
        let merge = body.insts(cfg.block(node)).find(|&inst| body[inst].op == op::OpLoopMerge);
        merges.extend(merge.and_then(|merge| body.operand(merge, 0).as_block()).map(|block| (block, around)));
        constructs[node] = merge.map(|_| node).or(around);
    }
    constructs
}

/// How far one call has come.
pub struct Progress {
    flow: Rc<Flow>,
    /// The header of each loop that it is in, and how often it has come back to that.
    iterations: Vec<[usize; 2]>,
    node: usize,
}

impl Progress {
    pub fn new(flow: Rc<Flow>) -> Progress {
        Progress { flow, iterations: Vec::new(), node: 0 }
    }

    pub fn enter(&mut self, block: Block) {
        self.node = self.flow.cfg.node(block).unwrap_or(0);
        let depth = self.flow.loops.depth(self.node);
        self.iterations.truncate(depth);
        match self.iterations.last_mut() {
            _ if !self.flow.loops.is_header(self.node) => {}
            Some([header, count]) if *header == self.node => *count += 1,
            _ => {
                self.iterations.truncate(depth - 1);
                self.iterations.push([self.node, 0]);
            }
        }
    }
}

impl Invocation<'_> {
    /// Less for an invocation that may yet come to where another is.
    fn position(&self) -> Vec<usize> {
        let mut position = Vec::new();
        for (progress, at) in self.frames.iter().filter_map(|frame| Some((frame.progress.as_ref()?, frame.at))) {
            let (place, depth) = progress.flow.places[at];
            position.extend(progress.iterations.iter().take(depth).flatten());
            position.extend([progress.node, place]);
        }
        position
    }

    fn next(&self) -> Option<(*const Body, Inst)> {
        self.frames.last().map(|frame| (std::ptr::from_ref(frame.body), frame.at))
    }
}

impl<'a> Interpreter<'a> {
    pub fn run_group(&mut self) -> Result<()> {
        self.trapped = 0;
        let size = self.grid.subgroup as usize;
        let ids: Vec<_> = super::machine::positions(self.grid.local).collect();
        let mut waiting = Vec::new();
        for ids in ids.chunks(size) {
            let members = ids.iter().map(|&local_id| self.start(local_id)).collect::<Result<_>>()?;
            self.run_subgroup(members, &mut waiting)?;
        }
        while let Some(first) = waiting.first() {
            let size = ids.len() as u64 - self.trapped;
            let arrived = waiting.iter().filter(|other| other.next() == first.next()).count();
            if arrived as u64 != size {
                let error = undefined_behaviour(format!("only {arrived} of {size} invocations reach this barrier"));
                return Err(error.or_at(first.loc));
            }
            self.run_together(&mut waiting, Group::Workgroup)?;
            let mut resumed = std::mem::take(&mut waiting).into_iter().peekable();
            while let Some(subgroup) = resumed.peek().map(|first| self.grid.subgroup_of(first.local_id)) {
                let is_member = |other: &Invocation| self.grid.subgroup_of(other.local_id) == subgroup;
                let members = std::iter::from_fn(|| resumed.next_if(is_member)).collect();
                self.run_subgroup(members, &mut waiting)?;
            }
        }
        self.grouped.drain().for_each(|(_, address)| drop(self.memory.free(address)));
        Ok(())
    }

    fn start(&mut self, local_id: [u64; 3]) -> Result<Invocation<'a>> {
        self.current = Invocation::new(local_id, self.loc);
        let arguments = self.entry_arguments()?;
        self.enter(self.entry, &arguments)?;
        Ok(self.suspend())
    }

    fn suspend(&mut self) -> Invocation<'a> {
        self.current.loc = self.loc;
        std::mem::replace(&mut self.current, Invocation::new([0; 3], Loc::UNKNOWN))
    }

    /// Runs each member to its end, or until it joins those `waiting` for the work-group.
    fn run_subgroup(&mut self, mut ready: Vec<Invocation<'a>>, waiting: &mut Vec<Invocation<'a>>) -> Result<()> {
        let first = waiting.len();
        let mut stalled = Vec::new();
        loop {
            for invocation in ready.drain(..) {
                self.current = invocation;
                match self.take_turn()? {
                    Some(Group::Subgroup) => stalled.push((self.current.position(), self.suspend())),
                    Some(Group::Workgroup) => waiting.push(self.suspend()),
                    None => {}
                }
            }
            let Some(least) = stalled.iter().map(|(position, _)| position).min().cloned() else { break };
            ready.extend(stalled.extract_if(.., |(position, _)| *position == least).map(|(_, member)| member));
            ready.sort_by_key(|member| self.grid.index_of(member.local_id));
            self.run_together(&mut ready, Group::Subgroup)?;
        }
        waiting[first..].sort_by_key(|member| self.grid.index_of(member.local_id));
        Ok(())
    }

    /// Runs the current invocation to its end, or up to an instruction that needs a group.
    fn take_turn(&mut self) -> Result<Option<Group>> {
        while let Some(&Frame { body, at, .. }) = self.current.frames.last() {
            if body[at].loc != Loc::UNKNOWN {
                self.loc = body[at].loc;
            }
            if let Some(group) = self.step(body, at).map_err(|error| self.with_invocation(error))? {
                return Ok(Some(group));
            }
        }
        self.current.variables.drain().for_each(|(_, address)| drop(self.memory.free(address)));
        Ok(None)
    }

    /// The group that a convergent instruction needs, if its scope says so.
    pub fn group_of(&mut self, body: &Body, inst: Inst) -> Result<Option<Group>> {
        let opcode = body[inst].op;
        let has_scope = opcode == op::G_BARRIER || Slots::of_opcode(opcode).next_kind() == Some(OperandKind::IdScope);
        let scope = match (opcode, body.operands(inst)) {
            (
                op::OpCooperativeMatrixLoadKHR | op::OpCooperativeMatrixStoreKHR | op::OpCooperativeMatrixMulAddKHR,
                _,
            ) => Scope::Subgroup,
            // Its scope is that of memory, and it waits for nobody.
            (op::OpMemoryBarrier, _) => return Ok(None),
            (_, &[scope @ (Operand::Const(_) | Operand::Reg(_)), ..]) if has_scope => {
                self.value(scope)?.known().unwrap_or(0) as u32
            }
            _ => return Ok(None),
        };
        Ok(Some(if scope <= Scope::Workgroup { Group::Workgroup } else { Group::Subgroup }))
    }

    /// Runs the instruction that all `members` are at.
    fn run_together(&mut self, members: &mut [Invocation<'a>], group: Group) -> Result<()> {
        let Some(&Frame { body, at, .. }) = members.first().and_then(|first| first.frames.last()) else {
            return Ok(());
        };
        self.loc = members[0].loc;
        let data = &body[at];
        let operation = Operation { op: data.op, flags: data.flags, ty: data.ty };
        let results = match data.op {
            op::G_BARRIER | op::OpControlBarrier => vec![Value::of_type(data.ty); members.len()],
            _ => {
                let size = if group == Group::Subgroup { self.grid.subgroup } else { u64::MAX };
                let mut lanes = Vec::new();
                for member in members.iter_mut() {
                    let operands = self.as_member(member, |this| this.values(body.operands(at)))?;
                    lanes.push(Lane { number: self.grid.index_of(member.local_id) % size, operands });
                }
                self.collective(operation, &lanes)?
            }
        };
        for (member, result) in members.iter_mut().zip(results) {
            self.as_member(member, |this| this.advance(Some(result)));
        }
        Ok(())
    }

    fn as_member<T>(&mut self, member: &mut Invocation<'a>, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.current, member);
        let outcome = work(self);
        std::mem::swap(&mut self.current, member);
        outcome
    }
}

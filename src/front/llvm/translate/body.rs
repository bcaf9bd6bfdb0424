//! Builds one function's body, in the order in which LLVM lists its instructions.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cranelift_entity::{PrimaryMap, SecondaryMap};

use super::Site;
use super::lines::LineCache;
use super::metadata::{MetadataNode, MetadataSource, NodeId};
use super::module::Nodes;
use super::operation::{Operation, Value, fast_math};
use super::source_target::SourceTarget;
use crate::base::limits::FREE_LANES;
use crate::base::{Block, Func, Inst, Result};
use crate::front::llvm::Settings;
use crate::ir::{Body, Flags, Function, History, Operand, Operands, Registry, Stage, Type};
use crate::rules::Rewriter;
use crate::tables::{Opcode, op};
use crate::verify::{Checker, Passed, Verdict};

/// All that bodies share. Any number of them can be built from it at once.
#[derive(Clone, Copy)]
pub struct Surroundings<'m> {
    pub settings: &'m Settings<'m>,
    pub triple: &'m str,
    pub target: &'m SourceTarget,
    pub registry: &'m Registry,
    pub functions: &'m PrimaryMap<Func, Function>,
    pub metadata: &'m dyn MetadataSource,
    pub(super) nodes: &'m Mutex<Nodes>,
    /// Whether any instruction has got the flag `fpmath`.
    pub(super) has_fpmath: &'m AtomicBool,
}

impl<'m> Surroundings<'m> {
    pub(super) fn node(&self, id: NodeId) -> Result<MetadataNode<'m>> {
        self.metadata.node(self.registry, id)
    }

    pub(super) fn children(&self, id: NodeId) -> Result<Vec<MetadataNode<'m>>> {
        self.metadata.children(self.registry, id)
    }

    pub(super) fn nodes(&self) -> MutexGuard<'m, Nodes> {
        self.nodes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// All of an instruction but its operands.
#[derive(Clone, Copy)]
pub struct Head {
    pub(super) op: Opcode,
    pub(super) flags: Flags,
    pub(super) ty: Type,
}

pub struct BodyBuilder<'m> {
    pub around: Surroundings<'m>,
    /// Where the current LLVM instruction is.
    pub site: Site<'m>,
    pub(super) body: Body,
    /// The block that has no terminator yet.
    pub(super) block: Option<Block>,
    /// The index of the first MIR instruction that the current LLVM one gave.
    pub(super) first_new: usize,
    /// The last instruction of the block before the current LLVM one, and then the last debug record since.
    pub(super) debug_records_follow: Option<Inst>,
    /// What the current LLVM instruction gave may depend on more than its own text and the types of its operands.
    pub saw_context: bool,
    pub(super) lines: LineCache,
    pub(super) rewriter: Rewriter<'m>,
    result: Type,
    passed: &'m mut Passed,
    /// For each block, the number of the last phi that had a value from it.
    last_phi: SecondaryMap<Block, u32>,
    phi_count: u32,
}

impl<'m> BodyBuilder<'m> {
    /// Starts the body of `func`, with room for about `size` instructions.
    pub fn new(around: Surroundings<'m>, func: Func, size: usize, passed: &'m mut Passed) -> Self {
        let function = &around.functions[func];
        let mut body = Body::default();
        body.history = around.settings.explain.then(|| Box::new(History { stage: Stage::Read, steps: Vec::new() }));
        body.reserve(size + function.params.len());
        body.params.reserve_exact(function.params.len());
        for param in &function.params {
            body.add_param(param.ty, function.symbol.loc);
        }
        BodyBuilder {
            around,
            site: Site { registry: around.registry, at: function.symbol.loc.0 as usize },
            body,
            block: None,
            first_new: 0,
            debug_records_follow: None,
            saw_context: false,
            lines: LineCache::default(),
            rewriter: Rewriter::portable(around.registry, around.functions, around.settings.intrinsics),
            result: function.result,
            passed,
            last_phi: SecondaryMap::new(),
            phi_count: 0,
        }
    }

    pub fn param(&self, position: usize) -> Value {
        let param = self.body.params[position];
        Value { operand: param.into(), ty: self.body[param].ty }
    }

    /// Makes the LLVM instruction at offset `at` the current one.
    #[inline]
    pub fn begin_instruction(&mut self, at: usize) {
        self.site.at = at;
        (self.first_new, self.saw_context) = (self.body.inst_count(), false);
        if self.around.settings.debug_info {
            self.debug_records_follow = self.block.and_then(|block| self.body.last_inst(block));
        }
    }

    /// The last MIR instruction that the current LLVM one gave, which is the one that its metadata is about.
    #[inline]
    pub fn current(&self) -> Option<Inst> {
        let last = self.body.last_inst(self.body.last_block()?)?;
        (last.as_u32() as usize >= self.first_new).then_some(last)
    }

    pub fn create_block(&mut self) -> Block {
        self.body.create_block()
    }

    pub fn is_in_block(&self) -> bool {
        self.block.is_some()
    }

    pub fn begin_block(&mut self, block: Block) -> Result<()> {
        self.require_terminator()?;
        self.body.append_block(block);
        self.block = Some(block);
        Ok(())
    }

    fn require_terminator(&self) -> Result<()> {
        match self.block {
            Some(_) => Err(self.site.error("the block that ends here has no terminator, such as `br` or `ret`")),
            None => Ok(()),
        }
    }

    pub(super) fn open_block(&self) -> Result<Block> {
        self.block.ok_or_else(|| self.site.error("this instruction is in no block"))
    }

    /// A stand-in for a value that is used before its definition.
    pub fn placeholder(&mut self, ty: Type) -> Value {
        Value { operand: self.body.create(op::G_PARAM, ty, &[], self.site.loc()).into(), ty }
    }

    pub fn resolve_placeholder(&mut self, placeholder: Value, value: Value) -> Result<()> {
        if value.ty != placeholder.ty {
            let defined = self.site.name(value.ty);
            let used = self.site.name(placeholder.ty);
            return Err(self
                .site
                .error(format!("type mismatch: this gives {defined}, but an earlier use expects {used}")));
        }
        if let Operand::Reg(placeholder) = placeholder.operand {
            // Only unreachable code can define a value as itself.
            let is_circular = self.body.resolve(value.operand) == Operand::Reg(placeholder);
            let value = if is_circular { self.site.registry.undef(value.ty).into() } else { value.operand };
            self.body.replace(placeholder, value);
        }
        Ok(())
    }

    pub(super) fn emit(&mut self, op: Opcode, flags: Flags, ty: Type, operands: &[Operand]) -> Result<Value> {
        self.append(Head { op, flags, ty }, operands, false)
    }

    /// [`BodyBuilder::emit`] for the commonest instructions, which are quicker to check now than later. One that fails
    /// is left for the verifier to refuse.
    pub(super) fn emit_common(&mut self, op: Opcode, flags: Flags, ty: Type, operands: &[Operand]) -> Result<Value> {
        let is_checked = self.check(op, ty, operands).is_ok();
        self.append(Head { op, flags, ty }, operands, is_checked)
    }

    #[inline(always)]
    fn check(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        let Surroundings { registry, functions, .. } = self.around;
        let checker = Checker { registry, functions, body: &self.body, result: self.result, stage: Stage::Read };
        checker.inst_once(self.passed, op, ty, operands)
    }

    /// With `is_checked`, the verifier has passed its like.
    #[inline(always)]
    fn append(&mut self, Head { op, flags, ty }: Head, operands: &[Operand], is_checked: bool) -> Result<Value> {
        let block = self.open_block()?;
        let inst = self.body.create_last(block, op, ty, operands, self.site.loc());
        let data = &mut self.body[inst];
        (data.flags, data.is_checked) = (flags, is_checked);
        Ok(Value { operand: inst.into(), ty })
    }

    /// The one instruction that the current LLVM one gave as `value`, if other registers and labels would give its like.
    pub fn repeatable(&mut self, value: Value) -> Option<(Head, &[Operand])> {
        let Surroundings { settings, registry, functions, .. } = self.around;
        let body = &self.body;
        let inst = value.operand.as_reg().filter(|&inst| Some(inst) == self.current())?;
        let is_alone = body.prev_inst(inst).is_none_or(|before| (before.as_u32() as usize) < self.first_new);
        let is_bare =
            !(self.saw_context || settings.debug_info || settings.explain) && body.decorations(inst).is_empty();
        let data = &body[inst];
        let operands = body.operands(inst);
        // Long shuffles are counted.
        (data.ty.lanes() <= FREE_LANES).then_some(())?;
        // Whether a return is right depends on its function.
        (is_alone && is_bare && data.op.is_generic() && data.op != op::G_RET).then_some(())?;
        let checker = Checker { registry, functions, body, result: self.result, stage: Stage::Read };
        (data.is_checked || checker.inst_once(self.passed, data.op, data.ty, operands).is_ok()).then_some(())?;
        let data = &mut self.body[inst];
        data.is_checked = true;
        Some((Head { op: data.op, flags: data.flags, ty: data.ty }, self.body.operands(inst)))
    }

    /// Adds the like of an instruction that is [`BodyBuilder::repeatable`], unless it needs a closer look.
    #[inline(always)]
    pub fn repeat(&mut self, head: Head, operands: &[Operand]) -> Result<Option<Value>> {
        if head.op == op::G_PHI {
            self.phi_count += 1;
            if !operands.iter().filter_map(|operand| operand.as_block()).all(|block| self.is_new_source(block)) {
                return Ok(None);
            }
        }
        let value = self.append(head, operands, true)?;
        if head.op.is_terminator() {
            self.block = None;
        }
        Ok(Some(value))
    }

    /// Whether the current phi has no value from `block` yet.
    fn is_new_source(&mut self, block: Block) -> bool {
        std::mem::replace(&mut self.last_phi[block], self.phi_count) != self.phi_count
    }

    /// The result of an instruction that gives no value.
    pub(super) fn nothing(&self) -> Value {
        Value { operand: Type::VOID.into(), ty: Type::VOID }
    }

    #[inline(always)]
    pub fn add(&mut self, operation: Operation) -> Result<Value> {
        let Operation { op, flags, ty, ref operands } = operation;
        if let (op::G_COPY, &[operand]) = (op, &operands[..]) {
            return Ok(Value { operand, ty });
        }
        self.check_and_append(Head { op, flags, ty }, operands)
    }

    #[inline(never)]
    fn check_and_append(&mut self, head: Head, operands: &[Operand]) -> Result<Value> {
        self.check(head.op, head.ty, operands).map_err(|why| self.site.ill_typed(why))?;
        self.append(head, operands, true)
    }

    /// LLVM lists a block once for each edge from it; MIR lists it once.
    pub fn phi(&mut self, flags: Flags, ty: Type, incoming: &[(Value, Block)]) -> Result<Value> {
        self.phi_count += 1;
        let mut operands = Operands::new();
        for &(value, block) in incoming {
            if self.is_new_source(block) {
                operands.push(value.operand);
                operands.push(block.into());
            }
        }
        self.emit(op::G_PHI, fast_math(flags, ty), ty, &operands)
    }

    fn terminate(&mut self, op: Opcode, operands: &[Operand]) -> Result<Value> {
        let terminator = self.emit(op, Flags::empty(), Type::VOID, operands)?;
        self.block = None;
        Ok(terminator)
    }

    pub fn ret(&mut self, value: Option<Value>) -> Result<Value> {
        self.terminate(op::G_RET, value.map(|value| value.operand).as_slice())
    }

    pub fn jump(&mut self, target: Block) -> Result<Value> {
        self.terminate(op::G_BR, &[target.into()])
    }

    pub fn branch(&mut self, test: Value, if_true: Block, if_false: Block) -> Result<Value> {
        self.terminate(op::G_BRCOND, &[test.operand, if_true.into(), if_false.into()])
    }

    pub fn switch(&mut self, selector: Value, default: Block, cases: &[(Value, Block)]) -> Result<Value> {
        let mut operands = Operands::from_slice(&[selector.operand, default.into()]);
        operands.extend(cases.iter().flat_map(|&(case, target)| [case.operand, target.into()]));
        self.terminate(op::G_SWITCH, &operands)
    }

    pub fn unreachable(&mut self) -> Result<Value> {
        self.terminate(op::G_UNREACHABLE, &[])
    }

    /// Ends the body. Every placeholder must have been resolved, and every block begun.
    pub fn finish(mut self) -> Result<Body> {
        self.require_terminator()?;
        if self.body.is_declaration() {
            return Err(self.site.error("a function's body needs at least one block"));
        }
        self.body.commit();
        self.body.forget_if_gone(op::G_INTRINSIC);
        if self.around.settings.debug_info {
            self.drop_unavailable_debug_values();
        }
        Ok(self.body)
    }
}

//! The function that is being built: its blocks, and where the next instruction goes.

use cranelift_entity::EntityRef;

use super::construct::Construct;
use super::handles::Owner;
use super::variables::Variables;
use super::{Block, Builder, Function, Operand, Type, Value, misuse};
use crate::base::{self, Error, Func, Inst, Loc, Result};
use crate::ir::analysis::Cfg;
use crate::ir::{self, Body, Flags, Operands};
use crate::tables::{Opcode, Traits, op};
use crate::verify::{self, Checker};

pub(super) struct Current {
    pub func: Func,
    pub owner: Owner,
    pub body: Body,
    pub position: Position,
    pub variables: Variables,
    /// The `if`s, loops and `switch`es that have not ended, and where each began.
    pub constructs: Vec<(Construct, Loc)>,
    /// Its place among the constructs.
    pub innermost_loop: Option<usize>,
    /// Where each block was made, and whether it has its place in the function.
    blocks: Vec<(Loc, bool)>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    AtEnd(base::Block),
    /// After a return or the like, where a source program may well go on.
    Unreachable,
    /// After a raw branch, or between a `switch` and its first case.
    Nowhere,
    /// In a user's pass.
    Before(Inst),
}

impl Current {
    pub fn new(func: Func, builder: Owner, body: Body) -> Current {
        let owner = builder.of_function(func);
        let variables = Variables::default();
        Current {
            func,
            owner,
            body,
            position: Position::Nowhere,
            variables,
            constructs: Vec::new(),
            innermost_loop: None,
            blocks: Vec::new(),
        }
    }

    #[inline]
    fn checker<'a>(&'a self, module: &'a ir::Module) -> Checker<'a> {
        let ir::Module { registry, functions, stage, .. } = module;
        Checker { registry, functions, body: &self.body, result: functions[self.func].result, stage: *stage }
    }

    /// What a pass makes is blamed on the instruction that it visits.
    #[inline]
    pub fn fixed_loc(&self) -> Option<Loc> {
        if let Position::Before(inst) = self.position { Some(self.body[inst].loc) } else { None }
    }
}

/// Functions.
impl Builder {
    /// Starts the body of a function that has been declared. Instructions now go to its first block.
    #[track_caller]
    pub fn begin_function(&mut self, function: Function) {
        self.attempt(|b| {
            b.outside_function("begin_function")?;
            let func = b.own_function(function)?;
            let loc = b.loc();
            // The functions of one program tend to be alike, and growing a body copies it.
            let mut body = Body::default();
            body.reserve(b.latest_size);
            if !b.module.bodies[func].is_declaration() {
                return Err(misuse(format!("`{}` is defined already", b.module.name_of(func))));
            }
            for param in &b.module.functions[func].params {
                body.add_param(param.ty, loc);
            }
            b.current = Some(Current::new(func, b.owner, body));
            b.begin_debug_function(func);
            let entry = b.new_block()?;
            b.enter(entry)
        });
    }

    /// A parameter of the current function, counted from 0.
    #[track_caller]
    pub fn param(&mut self, index: usize) -> Value {
        self.attempt(|b| {
            let params = &b.inside()?.body.params;
            let missing = || misuse(format!("there is no parameter {index}: the function has {}", params.len()));
            params.get(index).map(|&param| b.public_value(param.into())).ok_or_else(missing)
        })
    }

    /// Ends the current function. Every path through it must have returned.
    #[track_caller]
    pub fn end_function(&mut self) {
        self.attempt(|b| {
            b.outside_pass()?;
            if let Some((construct, loc)) = b.inside()?.constructs.last() {
                return Err(Error::malformed(*loc, format!("this is never ended; call `{}`", construct.ender())));
            }
            b.close_unreachable_blocks()?;
            verify::flow(&b.checker()?)?;
            if let Some(Current { func, mut body, variables, .. }) = b.current.take() {
                variables.promote(&mut body, &b.module.registry);
                b.latest_size = body.inst_count();
                b.module.bodies[func] = body;
            }
            b.end_debug_function();
            Ok(())
        });
    }

    /// Returns a value. Whatever is built after it, up to the next block or `end_…`, is dropped as unreachable.
    #[track_caller]
    pub fn ret(&mut self, value: impl Into<Operand>) {
        self.attempt(|b| {
            let result = b.checker()?.result;
            b.terminate(op::G_RET, &[b.settle(value.into(), || Some(result).filter(|ty| !ty.is_void()))?]).map(drop)
        });
    }

    /// Returns from a function that has no result.
    #[track_caller]
    pub fn ret_void(&mut self) {
        self.attempt(|b| b.terminate(op::G_RET, &[]).map(drop));
    }

    /// Promises that no invocation gets here.
    #[track_caller]
    pub fn unreachable(&mut self) {
        self.attempt(|b| b.terminate(op::G_UNREACHABLE, &[]).map(drop));
    }
}

/// Raw blocks, for any shape of control flow. They mix freely with `begin_if`, `begin_loop` and variables.
impl Builder {
    /// A new block of the current function.
    #[track_caller]
    pub fn create_block(&mut self) -> Block {
        self.attempt(|b| b.new_block().and_then(|block| b.public_block(block)))
    }

    /// Sends instructions to the end of `block`, which has not been ended by a branch or a return.
    #[track_caller]
    pub fn switch_to_block(&mut self, block: Block) {
        self.attempt(|b| b.enter(b.own_block(block)?));
    }

    /// The block that instructions go to.
    #[track_caller]
    pub fn current_block(&mut self) -> Block {
        self.attempt(|b| b.outside_pass().and_then(|()| b.open_block()).and_then(|block| b.public_block(block)))
    }

    /// Ends the block with a jump.
    #[track_caller]
    pub fn branch(&mut self, target: Block) {
        self.attempt(|b| b.raw_branch(op::G_BR, &[b.own_block(target)?.into()]));
    }

    /// Ends the block with a jump to one of two.
    #[track_caller]
    pub fn branch_if(&mut self, condition: impl Into<Operand>, if_true: Block, if_false: Block) {
        self.attempt(|b| {
            let condition = b.settle(condition.into(), || None)?;
            b.raw_branch(op::G_BRCOND, &[condition, b.own_block(if_true)?.into(), b.own_block(if_false)?.into()])
        });
    }

    /// Ends the block with a jump to the case that equals `value`, or else to `default`.
    #[track_caller]
    pub fn branch_table(&mut self, value: Value, cases: &[(i64, Block)], default: Block) {
        self.attempt(|b| {
            let mut operands = Operands::from_slice(&[b.own_value(value)?, b.own_block(default)?.into()]);
            for &(number, block) in cases {
                operands.extend([b.settle(number.into(), || Some(value.inner_type()))?, b.own_block(block)?.into()]);
            }
            b.raw_branch(op::G_SWITCH, &operands)
        });
    }

    /// A value that depends on the way into the current block, for a front end that has SSA form already.
    #[track_caller]
    pub fn phi(&mut self, ty: Type) -> Value {
        self.attempt(|b| b.outside_pass().and_then(|()| b.emit_value(op::G_PHI, b.own_type(ty)?, &[])))
    }

    /// Gives a phi its value for each block that branches to its own.
    #[track_caller]
    pub fn set_incoming(&mut self, phi: Value, incoming: &[(Value, Block)]) {
        self.attempt(|b| {
            let inst = b
                .inside()?
                .body
                .defined_by(b.own_value(phi)?, op::G_PHI)
                .ok_or_else(|| misuse("this value is no phi"))?;
            let pairs = incoming.iter().map(|&(value, block)| Ok([b.own_value(value)?, b.own_block(block)?.into()]));
            b.set_operands(inst, pairs.collect::<Result<Vec<_>>>()?.as_flattened())
        });
    }
}

impl Builder {
    #[inline]
    pub(super) fn inside(&self) -> Result<&Current> {
        self.current.as_ref().ok_or_else(no_function)
    }

    #[inline]
    pub(super) fn inside_mut(&mut self) -> Result<&mut Current> {
        self.current.as_mut().ok_or_else(no_function)
    }

    pub(super) fn outside_function(&self, method: &str) -> Result<()> {
        self.current.as_ref().map_or(Ok(()), |current| {
            Err(misuse(format!("call `end_function` for `{}` before `{method}`", self.module.name_of(current.func))))
        })
    }

    pub(super) fn is_pass(&self) -> bool {
        self.current.as_ref().is_some_and(|current| current.fixed_loc().is_some())
    }

    pub(super) fn outside_pass(&self) -> Result<()> {
        if self.is_pass() { Err(misuse("a pass can use neither control flow nor variables")) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn checker(&self) -> Result<Checker<'_>> {
        Ok(self.inside()?.checker(&self.module))
    }

    pub(super) fn public_block(&self, block: base::Block) -> Result<Block> {
        Ok(Block { index: block.as_u32(), owner: self.inside()?.owner })
    }

    pub(super) fn new_block(&mut self) -> Result<base::Block> {
        self.outside_pass()?;
        let loc = self.loc();
        let current = self.inside_mut()?;
        current.blocks.push((loc, false));
        Ok(current.body.create_block())
    }

    pub(super) fn enter(&mut self, block: base::Block) -> Result<()> {
        let Current { body, blocks, position, .. } = self.inside_mut()?;
        if body.last_inst(block).is_some_and(|last| body[last].op.is_terminator()) {
            return Err(misuse("this block has ended in a branch or a return, so nothing can be added to it"));
        }
        if !std::mem::replace(&mut blocks[block.index()].1, true) {
            body.append_block(block);
        }
        *position = Position::AtEnd(block);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn open_block(&mut self) -> Result<base::Block> {
        if let Position::AtEnd(block) = self.inside()?.position { Ok(block) } else { self.any_block() }
    }

    #[inline(never)]
    fn any_block(&mut self) -> Result<base::Block> {
        let current = self.inside()?;
        match current.position {
            Position::AtEnd(block) => Ok(block),
            Position::Before(inst) => current.body.block_of(inst).ok_or_else(no_function),
            Position::Unreachable => self.new_block().and_then(|block| self.enter(block).map(|()| block)),
            Position::Nowhere => Err(misuse(
                "the block has ended; start another with `switch_to_block`, `begin_case` or `begin_default`",
            )),
        }
    }

    /// Checks an instruction and inserts it.
    pub(super) fn emit(&mut self, op: Opcode, ty: ir::Type, operands: &[ir::Operand]) -> Result<Inst> {
        let Builder { module, current, passed, .. } = self;
        let checker = current.as_ref().ok_or_else(no_function)?.checker(module);
        checker.inst_once(passed, op, ty, operands).map_err(|why| self.ill_formed(op, ty, operands, &why))?;
        let mut flags = std::mem::take(&mut self.next_flags);
        if !self.fast_math.is_empty() && self.is_float_arithmetic(op, operands)? {
            flags |= self.fast_math;
        }
        self.place(op, ty, operands, flags)
    }

    fn is_float_arithmetic(&self, op: Opcode, operands: &[ir::Operand]) -> Result<bool> {
        let registry = &self.module.registry;
        let body = &self.inside()?.body;
        let takes_float = operands.iter().any(|&operand| body.type_of(registry, operand).is_float());
        Ok(takes_float && (op.has(Traits::Elementwise) || op == op::G_CALL))
    }

    #[inline]
    pub(super) fn emit_value(&mut self, op: Opcode, ty: ir::Type, operands: &[ir::Operand]) -> Result<Value> {
        self.emit(op, ty, operands).map(|inst| self.public_value(inst.into()))
    }

    #[inline(always)]
    pub(super) fn place(&mut self, op: Opcode, ty: ir::Type, operands: &[ir::Operand], flags: Flags) -> Result<Inst> {
        let block = self.open_block()?;
        let loc = self.loc();
        let line = self.line;
        let Current { body, position, .. } = self.inside_mut()?;
        let next = if let Position::Before(next) = *position { Some(next) } else { None };
        let inst = body.create_before((block, next), op, ty, operands, loc);
        let data = &mut body[inst];
        (data.flags, data.line) = (flags, line);
        Ok(inst)
    }

    pub(super) fn set_operands(&mut self, inst: Inst, operands: &[ir::Operand]) -> Result<()> {
        let checker = self.checker()?;
        checker.inst(checker.body[inst].op, checker.body[inst].ty, operands).map_err(misuse)?;
        self.inside_mut().map(|current| current.body.set_operands(inst, operands))
    }

    pub(super) fn terminate(&mut self, op: Opcode, operands: &[ir::Operand]) -> Result<Inst> {
        self.outside_pass()?;
        let inst = self.emit(op, ir::Type::VOID, operands)?;
        self.inside_mut()?.position = Position::Unreachable;
        Ok(inst)
    }

    fn raw_branch(&mut self, op: Opcode, operands: &[ir::Operand]) -> Result<()> {
        self.terminate(op, operands)?;
        self.inside_mut().map(|current| current.position = Position::Nowhere)
    }

    /// A block may be left open, or never started, only if nothing reaches it.
    fn close_unreachable_blocks(&mut self) -> Result<()> {
        let here = self.loc();
        let Current { body, blocks, position, .. } = self.inside_mut()?;
        let mut open = Vec::new();
        for (block, &(loc, is_placed)) in (0..).map(base::Block::from_u32).zip(blocks.iter()) {
            if !is_placed {
                body.append_block(block);
            }
            if body.last_inst(block).is_none_or(|last| !body[last].op.is_terminator()) {
                let end = body.create(op::G_UNREACHABLE, ir::Type::VOID, &[], loc);
                body.append(end, block);
                open.push((block, loc));
            }
        }
        let cfg = (!open.is_empty()).then(|| Cfg::new(body));
        match open.into_iter().find(|&(block, _)| cfg.as_ref().is_some_and(|cfg| cfg.node(block).is_some())) {
            Some((block, _)) if *position == Position::AtEnd(block) => {
                Err(Error::malformed(here, "the last block is left open: end it with `ret`, `ret_void` or a branch"))
            }
            Some((_, loc)) => {
                Err(Error::malformed(loc, "the block made here is left open: end it with a return or a branch"))
            }
            None => Ok(()),
        }
    }
}

#[cold]
fn no_function() -> Error {
    misuse("this needs a function to go in; call `begin_function` first")
}

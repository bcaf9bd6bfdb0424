//! Blocks, branches, phis and calls. A merge instruction leaves only its hint, since `structure` makes them anew.
//!
//! ```text
//! %head: OpLoopMerge %done %next Unroll      becomes      ^next: G_LOOP_HINT Unroll
//! %next: OpBranch %head                                          G_BR ^head
//! ```

use hashbrown::HashMap;

use super::body::BodyReader;
use super::debug::Position;
use super::malformed;
use super::stream::{Id, Instruction, Words};
use crate::base::{Block, Inst, Loc, Result};
use crate::ir::{Operand, Operands, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::op;

struct Label {
    block: Block,
    /// Where it was first named, until it is defined.
    awaited_at: Option<Loc>,
}

#[derive(Default)]
pub struct Control<'a> {
    labels: HashMap<Id, Label>,
    /// Their inputs may be defined later.
    phis: Vec<(Inst, Words<'a>)>,
    /// The controls of each loop's header that has some.
    hints: HashMap<Block, Operands>,
    /// The header and the merge block of each loop.
    pub loops: Vec<(Block, Block)>,
}

impl Control<'_> {
    pub fn name_entry(&mut self, id: Id, block: Block) {
        self.labels.insert(id, Label { block, awaited_at: None });
    }
}

impl<'a> BodyReader<'a> {
    fn label_of(&mut self, id: Id) -> &mut Label {
        self.control
            .labels
            .entry(id)
            .or_insert_with(|| Label { block: self.body.create_block(), awaited_at: Some(self.loc) })
    }

    fn target(&mut self, words: &mut Words) -> Result<Block> {
        Ok(self.label_of(words.id()?).block)
    }

    pub(super) fn label(&mut self, instruction: Instruction) -> Result<()> {
        let label = self.label_of(instruction.id()?);
        label.awaited_at = None;
        self.block = label.block;
        self.body.append_block(self.block);
        self.position = Position::default();
        self.line = None.into();
        instruction.words.end()
    }

    pub(super) fn merge(&mut self, instruction: Instruction) -> Result<()> {
        let mut words = instruction.words;
        if instruction.op == op::OpSelectionMerge {
            self.target(&mut words)?;
            let control = words.enumerant(OperandKind::SelectionControl)?;
            if control != 0 {
                self.emit(op::G_BRANCH_HINT, Type::VOID, &[control.into()])?;
            }
            return words.end();
        }
        if instruction.op == op::OpLoopMerge {
            let merge = self.target(&mut words)?;
            self.target(&mut words)?;
            self.control.loops.push((self.block, merge));
        }
        let control: Operands = words.0.iter().map(|&word| word.into()).collect();
        if words.enumerant(OperandKind::LoopControl)? != 0 {
            self.control.hints.insert(self.block, control);
        }
        Ok(())
    }

    pub(super) fn branch(&mut self, instruction: Instruction) -> Result<()> {
        let mut words = instruction.words;
        let mut operands = Operands::new();
        if instruction.op != op::OpBranch {
            operands.push(self.value(words.id()?)?.operand);
        }
        operands.push(self.target(&mut words)?.into());
        let op = match instruction.op {
            op::OpBranch => words.end().map(|()| op::G_BR)?,
            // Any weights are left out.
            op::OpBranchConditional => {
                operands.push(self.target(&mut words)?.into());
                op::G_BRCOND
            }
            _ => {
                while !words.is_empty() {
                    operands.push(self.reader.number(self.type_of(operands[0]), &mut words)?.into());
                    operands.push(self.target(&mut words)?.into());
                }
                op::G_SWITCH
            }
        };
        // A header comes before its latch, so a branch to one that is known closes its loop.
        if let Some(hint) = operands.iter().find_map(|target| self.control.hints.get(&target.as_block()?)).cloned() {
            self.emit(op::G_LOOP_HINT, Type::VOID, &hint)?;
        }
        self.emit(op, Type::VOID, &operands).map(drop)
    }

    pub(super) fn exit(&mut self, instruction: Instruction) -> Result<()> {
        let mut words = instruction.words;
        let value = (instruction.op == op::OpReturnValue).then(|| self.value(words.id()?)).transpose()?;
        let op = if instruction.op == op::OpUnreachable { op::G_UNREACHABLE } else { op::G_RET };
        self.emit(op, Type::VOID, value.map(|value| value.operand).as_slice())?;
        words.end()
    }

    pub(super) fn call(&mut self, ty: Type, mut words: Words) -> Result<Operand> {
        let mut operands = Operands::from_slice(&[self.reader.function(words.id()?)?.into()]);
        for argument in words.ids() {
            operands.push(self.value(argument)?.operand);
        }
        self.emit(op::G_CALL, ty, &operands)
    }

    /// It goes before any debug information that stands among the phis.
    pub(super) fn phi(&mut self, ty: Type, words: Words<'a>) -> Operand {
        let block = self.block;
        let previous =
            self.control.phis.last().map(|&(phi, _)| phi).filter(|&phi| self.body.block_of(phi) == Some(block));
        let next = previous.map_or_else(|| self.body.first_inst(block), |phi| self.body.next_inst(phi));
        let mut cursor = self.cursor();
        cursor.move_to(block, next);
        let phi = cursor.insert(op::G_PHI, ty, &[]);
        self.control.phis.push((phi, words));
        phi.into()
    }

    pub(super) fn finish_control(&mut self) -> Result<()> {
        if self.is_open() {
            return Err(malformed("the last block of this function has no end"));
        }
        for (phi, mut words) in std::mem::take(&mut self.control.phis) {
            self.loc = self.body[phi].loc;
            let mut operands = Operands::new();
            while !words.is_empty() {
                operands.push(self.value(words.id()?)?.operand);
                operands.push(self.target(&mut words)?.into());
            }
            self.body.set_operands(phi, &operands);
        }
        let awaited = self.control.labels.iter().filter_map(|(&id, label)| Some((label.awaited_at?, id)));
        match awaited.min_by_key(|&(loc, id)| (loc.0, id.0)) {
            Some((loc, id)) => Err(malformed(format!("{id} is no block of this function")).or_at(loc)),
            None => Ok(()),
        }
    }
}

//! The first look at a module: its header, where its functions are, and what it says of ids before it defines them.

use hashbrown::{HashMap, HashSet};

use super::stream::{HEADER_WORDS, Id, Instruction, Words, at_word};
use super::{malformed, spend, unsupported};
use crate::base::{Error, Loc, Result};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{AddressingModel, Decoration, MemoryModel};
use crate::tables::op;

/// A decoration that has yet to be read, since its operands may be ids.
#[derive(Clone, Copy)]
pub struct Annotation<'a> {
    pub loc: Loc,
    pub member: Option<u32>,
    pub kind: u32,
    pub operands: Words<'a>,
}

pub struct OutlinedFunction<'a> {
    pub header: Instruction<'a>,
    pub params: Vec<Instruction<'a>>,
    /// From the first label on. An import has none.
    pub code: Vec<Instruction<'a>>,
}

#[derive(Default)]
pub struct Outline<'a> {
    minor_version: u32,
    pub is_kernel: bool,
    pub pointer_bits: u32,
    pub names: HashMap<Id, String>,
    pub member_names: HashMap<Id, Vec<(u32, String)>>,
    annotations: HashMap<Id, Vec<Annotation<'a>>>,
    /// Whether anything is decorated `NonUniform`.
    pub has_nonuniform: bool,
    /// Whether any output is captured by transform feedback.
    pub has_feedback: bool,
    pub entry_points: Vec<Instruction<'a>>,
    pub modes: Vec<Instruction<'a>>,
    /// What else stands outside functions, and each `OpFunction`.
    pub declarations: Vec<Instruction<'a>>,
    pub functions: Vec<OutlinedFunction<'a>>,
    /// How many decorations the groups stand for.
    pub implied: u64,
    has_memory_model: bool,
    is_in_function: bool,
    /// Every id that is named or decorated, which must be defined somewhere.
    targets: Vec<(Id, Loc)>,
}

impl<'a> Outline<'a> {
    pub fn of(module: &'a [u32]) -> Result<Outline<'a>> {
        let [0, 1, minor @ 0..=6, 0] = module[1].to_be_bytes() else {
            let message = format!("the version {:#010x} is none of SPIR-V 1.0 to 1.6", module[1]);
            return Err(Error::unsupported(at_word(1), message));
        };
        let bound = module[3];
        let mut outline = Outline { minor_version: minor.into(), ..Outline::default() };
        let mut defined = HashSet::new();
        let mut offset = HEADER_WORDS;
        while offset < module.len() {
            let step = Instruction::at(module, offset).and_then(|(instruction, next)| match instruction.result {
                Some(id) if !(1..bound).contains(&id.0) => {
                    Err(malformed(format!("{id} is not between 0 and the header's bound of {bound}")))
                }
                Some(id) if !defined.insert(id) => Err(malformed(format!("{id} is defined twice"))),
                _ => outline.add(instruction).map(|()| next),
            });
            offset = step.map_err(|error| error.or_at(at_word(offset)))?;
        }
        if outline.is_in_function {
            return Err(Error::malformed(at_word(offset), "the module ends in the middle of a function"));
        }
        if !outline.has_memory_model {
            return Err(Error::malformed(at_word(offset), "the module has no OpMemoryModel"));
        }
        match outline.targets.iter().find(|(id, _)| !defined.contains(id)) {
            Some(&(id, loc)) => Err(Error::malformed(loc, format!("{id} is never defined"))),
            None => Ok(outline),
        }
    }

    /// A kernel module keeps its version. A shader module is for the first Vulkan that reads its version.
    pub fn triple(&self) -> String {
        match self.minor_version {
            minor if self.is_kernel => format!("spirv{}v1.{minor}-unknown-unknown", self.pointer_bits),
            0..=3 => "spirv-unknown-vulkan1.1".to_owned(),
            4 | 5 => "spirv-unknown-vulkan1.2".to_owned(),
            _ => "spirv-unknown-vulkan1.3".to_owned(),
        }
    }

    /// Those of `id` and of its members.
    pub fn annotations(&self, id: Id) -> &[Annotation<'a>] {
        self.annotations.get(&id).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, instruction: Instruction<'a>) -> Result<()> {
        if let Some(function) = self.functions.last_mut().filter(|_| self.is_in_function) {
            match instruction.op {
                op::OpFunctionEnd => self.is_in_function = false,
                op::OpFunctionParameter if function.code.is_empty() => function.params.push(instruction),
                op::OpLine | op::OpNoLine | op::OpNop if function.code.is_empty() => {}
                _ => function.code.push(instruction),
            }
            return Ok(());
        }
        let Instruction { loc, mut words, .. } = instruction;
        match instruction.op {
            // What the module needs is worked out again from what is left of it.
            op::OpExtension => drop(words.string()?),
            op::OpNop | op::OpLine | op::OpNoLine | op::OpSourceContinued | op::OpDecorationGroup => {}
            op::OpMemoryModel if self.has_memory_model => return Err(instruction.misplaced()),
            op::OpMemoryModel => self.memory_model(words)?,
            op::OpEntryPoint => self.entry_points.push(instruction),
            op::OpExecutionMode | op::OpExecutionModeId => self.modes.push(instruction),
            op::OpName => {
                let target = self.target(&mut words, loc)?;
                self.names.insert(target, words.string()?);
            }
            op::OpMemberName => {
                let target = self.target(&mut words, loc)?;
                self.member_names.entry(target).or_default().push((words.word()?, words.string()?));
            }
            op::OpDecorate | op::OpDecorateId | op::OpDecorateString => self.decorate(instruction, false)?,
            op::OpMemberDecorate | op::OpMemberDecorateString => self.decorate(instruction, true)?,
            op::OpGroupDecorate | op::OpGroupMemberDecorate => self.decorate_by_group(instruction)?,
            op::OpFunction => {
                self.functions.push(OutlinedFunction { header: instruction, params: Vec::new(), code: Vec::new() });
                self.declarations.push(instruction);
                self.is_in_function = true;
            }
            _ => self.declarations.push(instruction),
        }
        Ok(())
    }

    fn memory_model(&mut self, mut words: Words) -> Result<()> {
        let addressing = words.enumerant(OperandKind::AddressingModel)?;
        self.is_kernel = words.enumerant(OperandKind::MemoryModel)? == MemoryModel::OpenCL;
        self.pointer_bits = if addressing == AddressingModel::Physical32 { 32 } else { 64 };
        self.has_memory_model = true;
        if !self.is_kernel && matches!(addressing, AddressingModel::Physical32 | AddressingModel::Physical64) {
            return Err(unsupported("only OpenCL's memory model goes with physical addressing"));
        }
        words.end()
    }

    fn target(&mut self, words: &mut Words, loc: Loc) -> Result<Id> {
        let id = words.id()?;
        self.targets.push((id, loc));
        Ok(id)
    }

    fn decorate(&mut self, instruction: Instruction<'a>, is_of_member: bool) -> Result<()> {
        let Instruction { loc, mut words, .. } = instruction;
        let target = self.target(&mut words, loc)?;
        let member = is_of_member.then(|| words.word()).transpose()?;
        let kind = words.enumerant(OperandKind::Decoration)?;
        self.has_nonuniform |= kind == Decoration::NonUniform;
        self.has_feedback |= kind == Decoration::XfbBuffer;
        self.annotations.entry(target).or_default().push(Annotation { loc, member, kind, operands: words });
        Ok(())
    }

    /// The decorations of a group come before it is applied.
    fn decorate_by_group(&mut self, instruction: Instruction<'a>) -> Result<()> {
        let Instruction { op, loc, mut words, .. } = instruction;
        let group = self.target(&mut words, loc)?;
        while !words.is_empty() {
            let target = self.target(&mut words, loc)?;
            let member = (op == op::OpGroupMemberDecorate).then(|| words.word()).transpose()?;
            let shared = self.annotations(group);
            let cost = shared.iter().map(|annotation| 1 + annotation.operands.0.len() as u64).sum();
            let copies: Vec<_> = shared.iter().map(|&annotation| Annotation { member, ..annotation }).collect();
            self.implied = spend(self.implied, cost)?;
            self.annotations.entry(target).or_default().extend(copies);
        }
        Ok(())
    }
}

//! The body of a function: its ids, and which part of the reader takes each instruction.

use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;

use super::addresses::Chain;
use super::control::Control;
use super::cooperative::Element;
use super::debug::{Position, is_debug_info};
use super::outline::OutlinedFunction;
use super::stream::{Id, Instruction};
use super::{Reader, Value, convergence, malformed, unsupported};
use crate::base::{Block, Func, Line, Loc, Node, Result};
use crate::ir::{Body, Cursor, Operand, Registry, Stage, Type};
use crate::rules::Rewriter;
use crate::tables::grammar::Roles;
use crate::tables::{Opcode, Predicates, op};
use crate::verify::Checker;

pub struct BodyReader<'a> {
    pub reader: &'a Reader<'a>,
    pub registry: &'a Registry,
    pub rewriter: Rewriter<'a>,
    pub body: Body,
    /// What the function returns.
    returned: Type,
    values: HashMap<Id, Value>,
    /// The ids that point to an element of a cooperative matrix.
    pub elements: HashMap<Id, Element>,
    pub control: Control<'a>,
    /// The last one that has been begun.
    pub block: Block,
    pub loc: Loc,
    pub position: Position,
    pub line: PackedOption<Line>,
    pub debug_function: Option<Node>,
}

/// The body of `func`, and its `DebugFunction`.
pub fn read<'a>(reader: &'a Reader<'a>, func: Func, outlined: &OutlinedFunction<'a>) -> Result<(Body, Option<Node>)> {
    let Some(first) = outlined.code.first() else { return Ok((Body::default(), None)) };
    if first.op != op::OpLabel {
        return Err(first.misplaced());
    }
    let function = &reader.module.functions[func];
    let mut this = BodyReader::new(reader, function.result, first.loc);
    this.control.name_entry(first.id()?, this.block);
    this.body.reserve(outlined.code.len());
    this.values.reserve(outlined.code.len());
    for (param, instruction) in function.params.iter().zip(&outlined.params) {
        let operand = this.body.add_param(param.ty, instruction.loc).into();
        this.values.insert(instruction.id()?, Value { operand, ty: instruction.ty()? });
    }
    for &instruction in &outlined.code[1..] {
        this.loc = instruction.loc;
        this.instruction(instruction).map_err(|error| error.or_at(instruction.loc))?;
    }
    this.finish_control().map_err(|error| error.or_at(this.loc))?;
    this.body.commit();
    this.expand_splats();
    if !reader.outline.is_kernel {
        convergence::tie_to_loops(&mut this.body, this.registry, &this.control.loops);
    }
    Ok((this.body, this.debug_function))
}

impl<'a> BodyReader<'a> {
    fn new(reader: &'a Reader<'a>, returned: Type, loc: Loc) -> BodyReader<'a> {
        let registry = &reader.module.registry;
        let api = if reader.outline.is_kernel { Predicates::Vulkan.negated() } else { Predicates::Vulkan };
        let rewriter = Rewriter::portable(registry, &reader.module.functions, reader.settings.raisings).assuming(api);
        let mut body = Body::default();
        let block = body.create_block();
        body.append_block(block);
        BodyReader {
            reader,
            registry,
            rewriter,
            body,
            returned,
            values: HashMap::new(),
            elements: HashMap::new(),
            control: Control::default(),
            block,
            loc,
            position: Position::default(),
            line: None.into(),
            debug_function: None,
        }
    }

    /// A body that only computes the operation of an `OpSpecConstantOp`, and its value there.
    pub fn expression(reader: &'a Reader<'a>, instruction: Instruction<'a>) -> Result<(Body, Operand)> {
        let mut this = BodyReader::new(reader, Type::VOID, instruction.loc);
        this.instruction(instruction)?;
        let value = this.value(instruction.id()?)?.operand;
        Ok((this.body, value))
    }

    pub fn is_open(&self) -> bool {
        self.body.last_inst(self.block).is_none_or(|last| !self.body[last].op.is_terminator())
    }

    fn instruction(&mut self, mut instruction: Instruction<'a>) -> Result<()> {
        if matches!(instruction.op, op::OpExtInst | op::OpExtInstWithForwardRefsKHR) {
            let Some(op) = self.reader.extended_opcode(&mut instruction.words)? else { return Ok(()) };
            instruction.op = op;
        }
        let op = instruction.op;
        if matches!(op, op::OpLine | op::OpNoLine) || is_debug_info(op) {
            return self.debug(op, instruction.words);
        }
        if self.is_open() == (op == op::OpLabel) {
            let why = if self.is_open() {
                "the block before this label has no end"
            } else {
                "this instruction is in no block"
            };
            return Err(malformed(why));
        }
        let ty = instruction.result_type.map_or(Ok(Type::VOID), |ty| self.reader.ty(ty).map(|ty| ty.value))?;
        let operand = match op {
            op::OpLabel => return self.label(instruction),
            op::OpLoopMerge | op::OpSelectionMerge | op::OpLoopControlINTEL => return self.merge(instruction),
            op::OpBranch | op::OpBranchConditional | op::OpSwitch => return self.branch(instruction),
            op::OpReturn | op::OpReturnValue | op::OpUnreachable => return self.exit(instruction),
            // A lifetime may be that of a part of a variable, which MIR cannot say.
            op::OpNop | op::OpLifetimeStart | op::OpLifetimeStop => return Ok(()),
            op::OpStore => return self.store(instruction.words),
            op::OpCopyMemory | op::OpCopyMemorySized => return self.copy_memory(instruction),
            _ if op.has_role(Roles::IsDeclaration) => return Err(instruction.misplaced()),
            _ => self.computation(instruction, ty)?,
        };
        if let (Some(id), Some(type_id)) = (instruction.result, instruction.result_type) {
            self.values.insert(id, Value { operand: self.body.resolve(operand), ty: type_id });
        }
        Ok(())
    }

    fn computation(&mut self, instruction: Instruction<'a>, ty: Type) -> Result<Operand> {
        let mut words = instruction.words;
        let mut decorations = instruction.result.map(|id| self.reader.decorations(id)).transpose()?.unwrap_or_default();
        let since = self.body.inst_count();
        let result = match instruction.op {
            op::OpUndef | op::OpPoisonKHR => words.end().map(|()| self.registry.undef(ty).into())?,
            op::OpCopyObject | op::OpCopyLogical => {
                let source = self.value(words.id()?)?;
                words.end()?;
                match instruction.op {
                    op::OpCopyObject => self.expect(source, ty).map(|()| source.operand)?,
                    _ => self.copy_logical(source.operand, ty)?,
                }
            }
            op::OpPhi => self.phi(ty, words),
            op::OpFunctionCall => self.call(ty, words)?,
            op::OpVariable | op::OpUntypedVariableKHR => self.variable(instruction, &mut decorations)?,
            op::OpVariableLengthArrayINTEL => self.variable_length_array(instruction, ty)?,
            op::OpLoad => self.load(instruction.ty()?, words)?,
            op::OpArrayLength => self.array_length(ty, words)?,
            op::OpPtrDiff => self.difference(ty, words)?,
            op::OpVectorShuffle => self.shuffle(ty, words)?,
            op::OpCompositeConstruct if !ty.is_handle() => self.construct(ty, words)?,
            op::OpCompositeConstructReplicateEXT if !ty.is_handle() => self.replicate(ty, words)?,
            op::OpGroupAsyncCopy | op::OpGroupWaitEvents => self.group_copy(instruction, ty)?,
            op if let Some(chain) = Chain::of(op) => self.access_chain(instruction, chain)?,
            _ => self.operation(instruction, ty, &mut decorations)?,
        };
        // What has folded to an earlier value has nothing to decorate.
        if let Some(inst) = self.body.resolve(result).as_reg().filter(|inst| inst.as_u32() as usize >= since) {
            decorations.0.into_iter().for_each(|decoration| self.body.decorate(inst, decoration));
        }
        Ok(result)
    }

    pub fn value(&self, id: Id) -> Result<Value> {
        if self.elements.contains_key(&id) {
            return Err(unsupported("an element of a cooperative matrix can only be loaded and stored"));
        }
        self.values.get(&id).map_or_else(|| self.reader.value(id), |&value| Ok(value))
    }

    /// What `id` is as an operand of a SPIR-V instruction in MIR.
    pub fn operand(&self, id: Id) -> Result<Operand> {
        if self.values.contains_key(&id) { Ok(self.value(id)?.operand) } else { self.reader.operand(id) }
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.body.type_of(self.registry, operand)
    }

    /// Requires that the input gives `value` the type `ty`.
    pub fn expect(&self, value: Value, ty: Type) -> Result<()> {
        self.reader.expect(self.reader.ty(value.ty)?.value, ty)
    }

    pub fn cursor(&mut self) -> Cursor<'_> {
        let mut cursor = Cursor::at_end(&mut self.body, self.registry, self.block, self.loc);
        cursor.line = self.line;
        cursor
    }

    pub fn checker(&self) -> Checker<'_> {
        let functions = &self.reader.module.functions;
        Checker { registry: self.registry, functions, body: &self.body, result: self.returned, stage: Stage::Read }
    }

    /// Checks a generic instruction, and appends it unless it folds.
    pub fn emit(&mut self, op: Opcode, ty: Type, operands: &[Operand]) -> Result<Operand> {
        self.checker().inst(op, ty, operands).map_err(malformed)?;
        Ok(self.cursor().build(op, ty, operands))
    }
}

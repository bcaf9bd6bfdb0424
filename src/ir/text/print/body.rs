//! Prints functions, instructions and operands.

use hashbrown::HashMap;

use super::{Printer, SymbolKey, literal, put, separated};
use crate::base::{Block, Func, Inst};
use crate::ir::slots::Slots;
use crate::ir::{Body, Function, Module, Operand};
use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, op};

/// The numbers of one function's registers and blocks, in the order of the text. While it is empty, each goes by the
/// number of its handle.
#[derive(Default)]
pub(super) struct Numbering {
    registers: Vec<Option<u32>>,
    blocks: Vec<Option<u32>>,
}

impl Numbering {
    fn of(body: &Body) -> Numbering {
        let mut registers = vec![None; body.inst_count()];
        let mut blocks = vec![None; body.block_count()];
        let mut is_used = vec![false; body.inst_count()];
        let operands = body.all_insts().flat_map(|inst| body.operands(inst));
        operands
            .filter_map(|&operand| body.resolve(operand).as_reg())
            .for_each(|inst| is_used[inst.as_u32() as usize] = true);
        let results = body.all_insts().filter(|&inst| !body[inst].ty.is_void() || is_used[inst.as_u32() as usize]);
        for (number, inst) in (0..).zip(body.params.iter().copied().chain(results)) {
            registers[inst.as_u32() as usize] = Some(number);
        }
        (0..).zip(body.blocks()).for_each(|(number, block)| blocks[block.as_u32() as usize] = Some(number));
        Numbering { registers, blocks }
    }

    fn has_name(&self, inst: Inst) -> bool {
        self.registers.get(inst.as_u32() as usize).is_some_and(Option::is_some)
    }
}

/// Only a faulty pass leaves a reference to something that is not in the function.
fn numbered(out: &mut String, prefix: &str, numbers: &[Option<u32>], handle: u32) {
    match numbers.get(handle as usize).unwrap_or(&Some(handle)) {
        Some(number) => put!(out, "{prefix}{number}"),
        None => put!(out, "{prefix}.removed.{handle}"),
    }
}

fn slots_of(op: Opcode) -> Slots {
    match op {
        op::G_BUILTIN => Slots::of_kind(OperandKind::BuiltIn),
        op::G_LOOP_HINT => Slots::of_kind(OperandKind::LoopControl),
        op::G_BRANCH_HINT => Slots::of_kind(OperandKind::SelectionControl),
        _ => Slots::of_opcode(op),
    }
}

impl Printer<'_> {
    pub(super) fn function(&mut self, out: &mut String, func: Func, function: &Function, module: &Module) {
        let body = &module.bodies[func];
        self.signature(out, func, function);
        if !body.is_declaration() {
            self.numbering = Numbering::of(body);
            let mut show = |operand| {
                let mut text = String::new();
                self.operands(&mut text, [operand].into_iter(), Slots::new(&[]));
                text
            };
            let comments = module.analysis.as_ref().map(|found| found.comments(&module.registry, func, &mut show));
            let comments: HashMap<_, _> = comments.into_iter().flatten().collect();
            out.push_str(" {\n");
            for block in body.blocks() {
                self.label(out, block);
                out.push_str(":\n");
                for inst in body.insts(block) {
                    out.push_str("  ");
                    self.inst(out, body, inst);
                    comments.get(&inst).inspect(|comment| put!(out, "  ; {comment}"));
                    out.push('\n');
                }
            }
            out.push('}');
        }
        out.push('\n');
    }

    fn label(&self, out: &mut String, block: Block) {
        numbered(out, "^bb", &self.numbering.blocks, block.as_u32());
    }

    /// One instruction. Outside a whole module, registers and blocks go by the numbers of their handles.
    pub fn inst(&mut self, out: &mut String, body: &Body, inst: Inst) {
        let data = &body[inst];
        if !data.ty.is_void() || self.numbering.has_name(inst) {
            numbered(out, "%", &self.numbering.registers, inst.as_u32());
            out.push_str(": ");
            self.ty(out, data.ty);
            out.push_str(" = ");
        }
        out.push_str(data.op.name());
        data.flags.iter_names().for_each(|(flag, _)| put!(out, " {}", flag.to_ascii_lowercase()));
        out.push_str(if body.operands(inst).is_empty() { "" } else { " " });
        self.operands(out, body.operands(inst).iter().map(|&operand| body.resolve(operand)), slots_of(data.op));
        self.decorations(out, body.decorations(inst));
        if let Some(line) = data.line.expand().map(|line| self.registry.line(line)) {
            out.push_str(" at ");
            self.str(out, line.file);
            put!(out, ":{}:{}", line.line, line.column);
            line.scope.inspect(|node| put!(out, " scope !{}", node.as_u32()));
            line.inlined_at.inspect(|node| put!(out, " inlined !{}", node.as_u32()));
        }
    }

    pub(super) fn operands(&mut self, out: &mut String, operands: impl Iterator<Item = Operand>, mut slots: Slots) {
        separated(out, ", ", operands, |out, operand| match (operand, slots.fill(operand)) {
            (Operand::Reg(inst), _) => numbered(out, "%", &self.numbering.registers, inst.as_u32()),
            (Operand::Const(constant), _) => self.constant(out, constant),
            (Operand::Block(block), _) => self.label(out, block),
            (Operand::Lit(word), kind) => literal(out, kind, word),
            (Operand::Type(ty), _) => self.ty(out, ty),
            (Operand::Func(func), _) => self.symbol_name(out, SymbolKey::Function(func)),
            (Operand::Str(text), _) => self.str(out, text),
            (Operand::Node(node), _) => put!(out, "!{}", node.as_u32()),
        });
    }
}

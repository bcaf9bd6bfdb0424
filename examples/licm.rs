//! Loop-invariant code motion, as a pass of your own.
//!
//! `cargo run --example licm -- kernel.ll` prints the MIR after the pass.

use spvisel::builder::{Block, Value};
use spvisel::pass::{ControlFlow, Editor, Placement};
use spvisel::{Compiler, Options};

/// Moves each instruction that can run anywhere out of all the loops that compute none of its operands.
pub fn hoist_invariants(editor: &mut Editor) {
    for function in editor.functions() {
        editor.open(function);
        let Some(flow) = editor.control_flow() else { continue };
        // In this order an operand has moved before its users are looked at.
        for &block in flow.blocks() {
            for instruction in editor.instructions(block) {
                if let Some(target) = hoisted_to(editor, &flow, block, instruction)
                    && let Some(&branch) = editor.instructions(target).last()
                {
                    editor.move_before(instruction, branch);
                }
            }
        }
    }
}

/// The block in front of the outermost loop in which `instruction` does not vary.
fn hoisted_to(editor: &Editor, flow: &ControlFlow, mut block: Block, instruction: Value) -> Option<Block> {
    editor.is_speculatable(instruction).then_some(())?;
    let sources: Vec<Block> = editor.values(instruction).into_iter().filter_map(|it| editor.block_of(it)).collect();
    let mut target = None;
    while let Some(header) = flow.loop_of(block)
        && let Some(before) = flow.immediate_dominator(header)
        && sources.iter().all(|&source| flow.dominates(source, before))
        // The loop may start right where another ends.
        && flow.loop_of(before).is_none_or(|other| flow.is_in_loop(header, other))
    {
        block = before;
        target = Some(before);
    }
    target
}

#[allow(dead_code, reason = "the tests include this file")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name a file of LLVM IR or MIR")?;
    let mut compiler = Compiler::new(Options::new())?;
    compiler.insert_pass("licm", Placement::After("simplify"), hoist_invariants)?;
    let mut module = compiler.read(&path, std::fs::read(&path)?)?;
    compiler.run_passes(&mut module, "licm", |_, _, _| {})?;
    print!("{module}");
    Ok(())
}

//! A selector that covers each tree of instructions at the least cost (Aho and Johnson, 1976), in the place of the
//! built-in one, which takes the first rule that fits.
//!
//! `cargo run --example tiling -- kernel.ll [rules.td]` prints the module.

use std::collections::{HashMap, HashSet};

use spvisel::builder::Value;
use spvisel::pass::{Editor, Placement, Tile};
use spvisel::{Compiler, Options};

pub fn select_by_cost(editor: &mut Editor) {
    for function in editor.functions() {
        editor.open(function);
        let instructions: Vec<Value> = editor.blocks().into_iter().flat_map(|it| editor.instructions(it)).collect();
        let best = label(editor, &instructions);
        // Last to first, so that each pattern finds its operands still generic.
        let mut covered = HashSet::new();
        for instruction in instructions.iter().rev() {
            if let Some((_, tile)) = best.get(instruction).filter(|_| !covered.contains(instruction)) {
                editor.apply(tile);
                covered.extend(tile.covered.iter().copied());
            }
        }
    }
    editor.finish_selection();
}

/// For each instruction, its cheapest tile, and what the whole tree below it then costs.
fn label<'a>(editor: &mut Editor<'a>, instructions: &[Value]) -> HashMap<Value, (u32, Tile<'a>)> {
    let uses = editor.uses();
    // A value with several uses is computed anyway, so it is the root of a tree of its own.
    let is_inner = |value: &Value| uses.of(*value).len() == 1;
    let mut best: HashMap<Value, (u32, Tile)> = HashMap::new();
    for &instruction in instructions {
        let tiles = editor.tiles(instruction).into_iter().filter(|tile| tile.covered.iter().all(is_inner));
        let priced = tiles.map(|tile| {
            let operands = tile.covered.iter().chain([&tile.root]).flat_map(|&part| editor.values(part));
            let leaves = operands.filter(|operand| is_inner(operand) && !tile.covered.contains(operand));
            let below = leaves.filter_map(|leaf| best.get(&leaf)).map(|&(cost, _)| cost);
            (below.fold(tile.cost, u32::saturating_add), tile)
        });
        if let Some(cheapest) = priced.min_by_key(|&(cost, _)| cost) {
            best.insert(instruction, cheapest);
        }
    }
    best
}

#[allow(dead_code, reason = "the tests include this file")]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut paths = std::env::args().skip(1);
    let input = paths.next().ok_or("name a file of LLVM IR or MIR")?;
    let mut compiler = Compiler::new(Options::new())?;
    for rules in paths {
        compiler.add_rules(&rules, &std::fs::read_to_string(&rules)?, |_| None)?;
    }
    compiler.insert_pass("tiling", Placement::InPlaceOf("select-instructions"), select_by_cost)?;
    print!("{}", compiler.compile(compiler.read(&input, std::fs::read(&input)?)?)?.to_text());
    Ok(())
}

//! The parts from which to make a selector.

use super::{Editor, Value, misuse};
use crate::base::Inst;
use crate::ir::Context;
use crate::passes::select::tiles;
use crate::tables::RuleSet;
use crate::tables::schema::Rule;

/// One way to select an instruction: a `Select` rule whose pattern and conditions fit it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tile<'a> {
    /// The instruction.
    pub root: Value,
    /// The other instructions that the pattern matches, whose work the result does too.
    pub covered: Vec<Value>,
    /// The rule's `Cost`, which by default is the number of instructions that it makes.
    pub cost: u32,
    rule: &'a Rule,
}

impl Tile<'_> {
    /// The name of its rule.
    pub fn name(&self) -> &str {
        &self.rule.name
    }
}

impl<'a> Editor<'a> {
    /// The ways to select `instruction`, with the one that the built-in selector would take first. There are none for
    /// what only [`Editor::finish_selection`] can select, such as a variable.
    pub fn tiles(&mut self, instruction: Value) -> Vec<Tile<'a>> {
        let settings = self.settings;
        let tiles = self.edit(|builder| {
            let inst = builder.placed(instruction)?;
            let Some(current) = &mut builder.current else { return Ok(Vec::new()) };
            let cx = Context::new(&builder.module.registry, &builder.module.functions, settings);
            let rules = settings.rules.table(RuleSet::Selections).for_opcode(current.body[inst].op);
            let found = tiles::tiles(cx, rules, &mut current.body, inst);
            let tile = |(rule, covered): (&'a Rule, Vec<Inst>)| {
                let covered = covered.into_iter().map(|inst| builder.public_value(inst.into())).collect();
                Tile { root: instruction, covered, cost: rule.cost.into(), rule }
            };
            Ok(found.into_iter().map(tile).collect())
        });
        tiles.unwrap_or_default()
    }

    /// Rewrites the tile's root by its rule. What it covers must not have been selected yet, and stays until it is dead.
    pub fn apply(&mut self, tile: &Tile) {
        let settings = self.settings;
        self.edit(|builder| {
            let inst = builder.placed(tile.root)?;
            let cx = Context::new(&builder.module.registry, &builder.module.functions, settings);
            let body = builder.current.as_mut().map(|current| &mut current.body);
            match body.map(|body| tiles::apply(cx, body, inst, tile.rule)).transpose()? {
                Some(true) => Ok(()),
                _ => Err(misuse(format!("the rule `{}` no longer fits its instruction", tile.name()))),
            }
        });
    }

    /// Closes the open function. Then, in the whole module, removes dead code and has the built-in selector take what
    /// is still generic.
    pub fn finish_selection(&mut self) {
        self.close();
        let settings = self.settings;
        self.edit(|builder| tiles::finish(&mut builder.module, settings));
    }
}

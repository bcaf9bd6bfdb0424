//! Gives a user's pass its row in the table.

use super::Pass;
use super::table::{Api, Run, UserRun};
use crate::base::{Error, Result};
use crate::ir::{Properties, Stage};

/// Where a pass goes, by the name of another. `spvisel passes` lists them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Placement<'a> {
    /// Right before this pass or stage, for every target.
    Before(&'a str),
    /// Right after it.
    After(&'a str),
    /// In the place of this pass, for its targets. It must leave true what that pass does.
    InPlaceOf(&'a str),
}

pub fn insert(table: &mut Vec<Pass>, name: &'static str, placement: Placement, run: UserRun) -> Result<()> {
    let (Placement::Before(anchor) | Placement::After(anchor) | Placement::InPlaceOf(anchor)) = placement;
    let is_anchor = |pass: &Pass| pass.name == anchor || pass.stage.name() == anchor;
    let rows = match (table.iter().position(is_anchor).zip(table.iter().rposition(is_anchor)), placement) {
        (Some((first, _)), Placement::Before(_)) => first..first,
        (Some((_, last)), Placement::After(_)) => last + 1..last + 1,
        (Some((first, _)), Placement::InPlaceOf(_)) if table[first].name == anchor => first..first + 1,
        (None, Placement::After("read")) => 0..0,
        _ => return Err(Error::usage(format!("there is no pass `{anchor}` to place `{name}` by"))),
    };
    let is_spelled = name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.chars().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit() || it == '-');
    let others = table[..rows.start].iter().chain(&table[rows.end..]).map(|pass| pass.name);
    if !is_spelled || others.chain(Stage::ALL.iter().map(|stage| stage.name())).any(|taken| taken == name) {
        return Err(Error::usage(format!("`{name}` must be a new name, of small letters, digits and dashes")));
    }
    if [rows.start, rows.end].into_iter().any(|position| needs_earlier_analysis(table, position)) {
        return Err(Error::usage(format!("`{name}` would come between an analysis and the pass that uses it")));
    }
    let stage = table.iter().find(|pass| is_anchor(pass)).map_or(Stage::Prepare, |pass| pass.stage);
    let (api, needs, gives) = match &table[rows.clone()] {
        [replaced] => (replaced.api, replaced.needs, replaced.gives),
        _ => (Api::Both, Properties::empty(), Properties::empty()),
    };
    table.splice(rows, [Pass { name, stage, api, needs, gives, run: Run::User(run), summary: "a pass of your own" }]);
    Ok(())
}

/// Whether a pass from `position` on needs an analysis from before it, which no edit and no MIR text keeps.
pub(super) fn needs_earlier_analysis(passes: &[impl std::borrow::Borrow<Pass>], position: usize) -> bool {
    let (before, after) = passes.split_at(position);
    let mut lost =
        before.iter().fold(Properties::empty(), |all, pass| all | pass.borrow().gives) & Properties::ANALYSES;
    after.iter().any(|pass| {
        let needs_it = pass.borrow().needs.intersects(lost);
        lost -= pass.borrow().gives;
        needs_it
    })
}

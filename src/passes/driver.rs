//! Runs the passes of the table: it times them, shows them to an observer, stops, and calls the verifier.
//!
//! There is one rule for checking. What comes from outside is checked where it comes in, and a failure there is the
//! user's: the input, a user's pass as it returns, and after selection a module with SPIR-V that the built-in rules did
//! not make. (The rule engine checks a user's rule as it applies.) Any other failure is an internal error, and
//! [`Settings::verify`] looks for those after every pass.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::Pass;
use super::calls::unreached::{self, without_exports};
use super::placement::needs_earlier_analysis;
use super::table::{Run, UserRun};
use crate::base::{Error, Loc, Result};
use crate::front::Module;
use crate::ir::{self, History, Properties, Settings, Stage};
use crate::verify;

/// A pass of the user's own, and the stage after which it runs.
pub type UserPass = (Stage, UserRun);

/// Sees the module after each pass, with the time that the pass took.
pub type Observer<'a> = &'a mut dyn FnMut(&Module, &Pass, Duration);

/// Takes modules through the passes for one device. A position is the number of those that have run.
pub struct Driver<'a> {
    pub settings: Settings,
    pub passes: Vec<&'a Pass>,
    user_passes: &'a [UserPass],
}

impl<'a> Driver<'a> {
    pub fn new(settings: Settings, table: &'a [Pass], user_passes: &'a [UserPass]) -> Driver<'a> {
        let passes = table.iter().filter(|pass| pass.serves(settings.device.env())).collect();
        Driver { settings, passes, user_passes }
    }

    /// The positions in front of and behind the pass or the stage of this name.
    fn span(&self, name: &str) -> Result<(usize, usize)> {
        if let Some(index) = self.passes.iter().position(|pass| pass.name() == name) {
            return Ok((index, index + 1));
        }
        let env = self.settings.device.env();
        let unknown =
            |_| Error::usage(format!("{env} has no pass or stage `{name}`; `Compiler::passes_left` lists them"));
        let stage: Stage = name.parse().map_err(unknown)?;
        let start = self.passes.partition_point(|pass| pass.stage() < stage);
        Ok((start, self.passes.partition_point(|pass| pass.stage() <= stage)))
    }

    pub fn position(&self, module: &ir::Module) -> Result<usize> {
        let span = self.span(module.pass.as_deref().unwrap_or(module.stage.name()));
        span.map(|(_, end)| end).map_err(|error| Error::unsupported(Loc::UNKNOWN, error.message()))
    }

    fn set_position(&self, module: &mut ir::Module, position: usize) {
        let next_stage = self.passes.get(position).map(|next| next.stage());
        let mut finished = self.passes[..position].iter().map(|pass| pass.stage());
        module.stage = finished.rfind(|&stage| Some(stage) != next_stage).unwrap_or(Stage::Read);
        let last = self.passes[..position].last();
        module.pass = last.filter(|pass| pass.stage() > module.stage).map(|pass| pass.name().into());
    }

    fn properties(&self, position: usize) -> Properties {
        self.passes[..position].iter().fold(Properties::empty(), |all, pass| all | pass.gives)
    }

    /// Whether nothing from `position` on needs an analysis from before it, which MIR text would not hold.
    fn can_start_at(&self, position: usize) -> bool {
        !needs_earlier_analysis(&self.passes, position)
    }

    /// Checks a module that comes from outside, as of the position that it states.
    pub fn check_input(&self, module: &mut Module) -> Result<()> {
        let checked = self.position(&module.mir).and_then(|position| self.verify(&mut module.mir, position));
        checked.map_err(|error| module.locate(error))
    }

    fn verify(&self, module: &mut ir::Module, position: usize) -> Result<()> {
        verify::run(module, &self.settings, self.properties(position))
    }

    /// Declares that the pass or the stage `last` has just run.
    pub fn skip_through(&self, module: &mut Module, last: &str) -> Result<()> {
        self.skip(module, self.span(last)?.1)
    }

    /// Declares that the pass or the stage `next` is due, or else the analysis that it needs.
    pub fn skip_up_to(&self, module: &mut Module, next: &str) -> Result<()> {
        self.skip(module, (0..=self.span(next)?.0).rfind(|&position| self.can_start_at(position)).unwrap_or(0))
    }

    fn skip(&self, module: &mut Module, position: usize) -> Result<()> {
        if self.position(&module.mir).ok() != Some(position) {
            self.verify(&mut module.mir, position).map_err(|error| module.locate(error))?;
            self.set_position(&mut module.mir, position);
            module.mir.has_foreign_spirv = true;
            module.mir.analysis = None;
            module.reader = None;
            module.without_exports = None;
        }
        Ok(())
    }

    /// Whether `module` has been through a pass that comes after `name`.
    pub fn is_past(&self, module: &Module, name: &str) -> Result<bool> {
        Ok(self.position(&module.mir)? > self.span(name)?.1)
    }

    /// Runs the passes that `module` has not been through, up to the end of the pass or the stage `last`.
    pub fn run_until(&self, module: &mut Module, last: &str, mut observer: Option<Observer>) -> Result<()> {
        let start = self.position(&module.mir)?;
        let end = self.span(last)?.1;
        if start < end && module.mir.analysis.is_none() && !self.can_start_at(start) {
            let message = format!("`{:?}` needs an analysis that MIR text does not hold", self.passes[start]);
            return Err(module.locate(Error::unsupported(Loc::UNKNOWN, message)));
        }
        if start < end && std::mem::take(&mut module.is_fresh) {
            module.without_exports = without_exports(module, &self.settings);
        }
        match self.run_range(module, start..end, &mut observer) {
            Err(error) if module.give_up_exports(&error) => {
                let start = self.position(&module.mir)?;
                if start > 0 {
                    unreached::run(&mut module.mir, &self.settings).map_err(|error| module.locate(error))?;
                    module.mir.analysis = None;
                }
                self.run_range(module, start..end, &mut observer)
            }
            outcome => outcome,
        }
    }

    fn run_range(&self, module: &mut Module, positions: Range<usize>, observer: &mut Option<Observer>) -> Result<()> {
        for position in positions {
            // Only an observer makes the library read the clock.
            let started = observer.as_ref().map(|_| Instant::now());
            module.failure = self.run_pass(&mut module.mir, position).err().map(|error| module.locate(error));
            module.failure.clone().map_or(Ok(()), Err)?;
            if let (Some(observe), Some(started)) = (observer.as_mut(), started) {
                observe(module, self.passes[position], started.elapsed());
            }
        }
        Ok(())
    }

    fn run_pass(&self, module: &mut ir::Module, position: usize) -> Result<()> {
        let pass = self.passes[position];
        if position == 0 {
            // A module that the Builder made has not met this device before.
            verify::entry_points(module, self.settings.device.env())?;
            self.run_user_passes(module, position)?;
        }
        module.env = Some(self.settings.device.env());
        module.has_foreign_spirv |= self.settings.rules.are_changed();
        for body in module.bodies.values_mut().filter(|_| self.settings.explain) {
            let stage = pass.stage();
            body.history.get_or_insert_with(|| Box::new(History { stage, steps: Vec::new() })).stage = stage;
        }
        match &pass.run {
            Run::BuiltIn(run) => run(module, &self.settings)?,
            Run::User(run) => self.run_user_pass(run, module, position + 1)?,
        }
        if module.registry.has_too_many_types() {
            return Err(Error::limit(Loc::UNKNOWN, "the module has more types than SPIR-V has ids"));
        }
        self.set_position(module, position + 1);
        if self.settings.verify {
            self.verify(module, position + 1).map_err(|error| internal(pass, &error))?;
        }
        if module.pass.is_none() {
            module.analysis = None;
            self.run_user_passes(module, position + 1)?;
        }
        Ok(())
    }

    fn run_user_passes(&self, module: &mut ir::Module, position: usize) -> Result<()> {
        let stage = module.stage;
        self.user_passes
            .iter()
            .filter(|&&(after, _)| after == stage)
            .try_for_each(|(_, run)| self.run_user_pass(run, module, position))
    }

    /// `position` is where the module is afterwards.
    fn run_user_pass(&self, run: &UserRun, module: &mut ir::Module, position: usize) -> Result<()> {
        module.has_foreign_spirv = true;
        run(module, &self.settings).and_then(|()| self.verify(module, position))
    }

    /// Gives what `print` makes of a selected module, if that is valid.
    pub fn print<T>(&self, module: &ir::Module, print: impl FnOnce() -> Result<T>) -> Result<T> {
        if module.has_foreign_spirv {
            return verify::selected::bodies(module, &self.settings).and_then(|()| print());
        }
        // The printer refuses what the device lacks, so only what it lets through can be the selector's fault.
        let printed = print()?;
        if let (true, Some(last)) = (self.settings.verify, self.passes.last()) {
            verify::selected::bodies(module, &self.settings).map_err(|error| internal(last, &error))?;
        }
        Ok(printed)
    }
}

fn internal(after: &Pass, error: &Error) -> Error {
    Error::internal(error.loc(), format!("after {}: {}", after.name(), error.message()))
}

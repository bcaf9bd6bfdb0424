//! Finds the symbols that are used, and chooses for each the definition that LLVM's rules for linkage prefer.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::base::{Const, Error, Func, Global, Result};
use crate::front::Module;
use crate::ir::{self, ConstData, Function, Linkage, Operand, Symbol};
use crate::tables::grammar::spv::ExecutionMode;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Item {
    Function(Func),
    Variable(Global),
}

impl Item {
    pub fn symbol(self, module: &ir::Module) -> &Symbol {
        match self {
            Item::Function(func) => &module.functions[func].symbol,
            Item::Variable(global) => &module.registry.globals[global].symbol,
        }
    }

    pub fn is_defined(self, module: &ir::Module) -> bool {
        match self {
            Item::Function(func) => !module.bodies[func].is_declaration(),
            Item::Variable(global) => module.registry.globals[global].init.is_some(),
        }
    }

    fn as_function(self, module: &ir::Module) -> Option<&Function> {
        if let Item::Function(func) = self { Some(&module.functions[func]) } else { None }
    }
}

/// A symbol of one input.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    /// `None` for the module itself.
    pub library: Option<usize>,
    pub item: Item,
}

/// A symbol that is used, and the one that it stands for.
pub(super) struct Binding {
    pub used: Site,
    pub chosen: Site,
    /// The module's own symbol of that name.
    pub in_module: Option<Item>,
}

/// Of the symbols of one name the strongest is chosen, and of equals the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declared,
    AvailableExternally,
    LinkOnce,
    Weak,
    Strong,
}

/// Whether it is the kernel that runs a module's constructors or destructors.
pub(super) fn runs_itself(function: &Function) -> bool {
    let mut modes = function.entry.iter().flat_map(|entry| &entry.modes);
    modes.any(|it| matches!(it.mode, ExecutionMode::Initializer | ExecutionMode::Finalizer))
}

pub(super) struct Inputs<'a> {
    pub module: &'a Module,
    pub libraries: &'a [Module],
}

impl<'a> Inputs<'a> {
    /// One binding for each symbol that is used or chosen, in an order that depends only on the inputs.
    pub fn resolve(&self, keeps_exports: bool) -> Result<Vec<Binding>> {
        let mut by_name: HashMap<&str, SmallVec<[Site; 2]>> = HashMap::new();
        for site in [None].into_iter().chain((0..self.libraries.len()).map(Some)).flat_map(|it| self.sites(it)) {
            self.public_name(site).into_iter().for_each(|name| by_name.entry(name).or_default().push(site));
        }
        let mut pending: Vec<Site> = self.roots(keeps_exports);
        let mut seen = HashSet::new();
        let mut seen_constants = HashSet::new();
        let mut used_libraries = HashSet::new();
        let mut bindings = Vec::new();
        while let Some(used) = pending.pop() {
            if !seen.insert(used) {
                continue;
            }
            let alone = [used];
            let namesakes = self.public_name(used).map_or(&alone[..], |name| &by_name[name]);
            let chosen = self.choose(namesakes)?;
            let in_module = namesakes.iter().find(|site| site.library.is_none()).map(|site| site.item);
            bindings.push(Binding { used, chosen, in_module });
            if chosen != used {
                pending.push(chosen);
                continue;
            }
            self.references(used, &mut seen_constants, &mut pending);
            if used.library.is_some() && used_libraries.insert(used.library) {
                let mir = &self.input(used).mir;
                pending.extend(self.sites(used.library).filter(|it| it.item.as_function(mir).is_some_and(runs_itself)));
            }
        }
        Ok(bindings)
    }

    fn input(&self, site: Site) -> &'a Module {
        site.library.map_or(self.module, |library| &self.libraries[library])
    }

    fn sites(&self, library: Option<usize>) -> impl Iterator<Item = Site> + 'a {
        let mir = &library.map_or(self.module, |library| &self.libraries[library]).mir;
        let functions = mir.live_functions().map(|(func, _)| Item::Function(func));
        let variables = mir.registry.live_globals().map(|(global, _)| Item::Variable(global));
        functions.chain(variables).map(move |item| Site { library, item })
    }

    fn public_name(&self, site: Site) -> Option<&'a str> {
        let mir = &self.input(site).mir;
        let symbol = site.item.symbol(mir);
        let is_public = symbol.linkage != Linkage::Internal && !site.item.as_function(mir).is_some_and(runs_itself);
        Some(mir.registry.str(symbol.name)).filter(|name| is_public && !name.is_empty())
    }

    fn roots(&self, keeps_exports: bool) -> Vec<Site> {
        let mir = &self.module.mir;
        let is_entry = |site: &Site| site.item.as_function(mir).is_some_and(|function| function.entry.is_some());
        let keeps_exports = keeps_exports || !self.sites(None).any(|site| is_entry(&site));
        let is_export = |site: &Site| site.item.is_defined(mir) && self.public_name(*site).is_some();
        self.sites(None).filter(|site| is_entry(site) || (keeps_exports && is_export(site))).collect()
    }

    fn strength(&self, site: Site) -> Strength {
        let mir = &self.input(site).mir;
        match site.item.symbol(mir).linkage {
            _ if !site.item.is_defined(mir) => Strength::Declared,
            Linkage::AvailableExternally => Strength::AvailableExternally,
            Linkage::LinkOnce => Strength::LinkOnce,
            Linkage::Weak => Strength::Weak,
            Linkage::External | Linkage::Internal => Strength::Strong,
        }
    }

    fn choose(&self, namesakes: &[Site]) -> Result<Site> {
        let mut ranked = SmallVec::<[Site; 2]>::from_slice(namesakes);
        ranked.sort_by_key(|&site| Reverse(self.strength(site)));
        let Some(&second) = ranked.get(1).filter(|&&second| self.strength(second) == Strength::Strong) else {
            return Ok(ranked[0]);
        };
        let [first, again] =
            [ranked[0], second].map(|site| (self.input(site), site.item.symbol(&self.input(site).mir)));
        let earlier = first.0.place(first.1.loc).map_or("in another input".to_owned(), |place| format!("at {place}"));
        let message = format!("`{}` is defined twice: here and {earlier}", first.0.mir.registry.str(first.1.name));
        Err(again.0.locate(Error::malformed(again.1.loc, message)))
    }

    /// Adds the symbols that the definition of `site` names to `found`.
    fn references(&self, site: Site, seen: &mut HashSet<(Option<usize>, Const)>, found: &mut Vec<Site>) {
        let mir = &self.input(site).mir;
        let mut add = |item| found.push(Site { item, ..site });
        let mut operands: Vec<Operand> = Vec::new();
        match site.item {
            Item::Function(func) => {
                let body = &mir.bodies[func];
                operands.extend(body.all_insts().flat_map(|inst| body.resolved_operands(inst)));
            }
            Item::Variable(global) => {
                let data = &mir.registry.globals[global];
                data.member_of.into_iter().for_each(|(buffer, _)| add(Item::Variable(buffer)));
                operands.extend(data.init.map(Operand::Const));
            }
        }
        while let Some(operand) = operands.pop() {
            match operand {
                Operand::Func(func) => add(Item::Function(func)),
                Operand::Const(constant) if seen.insert((site.library, constant)) => {
                    match *mir.registry.const_data(constant) {
                        ConstData::Function(func) => add(Item::Function(func)),
                        ConstData::Global(global) => add(Item::Variable(global)),
                        _ => operands.extend(mir.registry.const_parts(constant)),
                    }
                }
                _ => {}
            }
        }
    }
}

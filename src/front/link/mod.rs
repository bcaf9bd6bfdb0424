//! The linker: it copies from libraries the definitions that a module uses and lacks.
//!
//! ```text
//! module:   func @k() entry { G_CALL @f }   func @f() external           func @k() entry { G_CALL @f }
//! library:  func @f() external { … }   func @g() external { … }    =>    func @f() { … }
//! ```
//!
//! `resolve` chooses a definition for each name, and `import` copies from one registry to another.

mod import;
mod resolve;

use hashbrown::HashMap;

use self::import::Importer;
use self::resolve::{Binding, Inputs, Item, Site, runs_itself};
use super::Module;
use crate::base::{Error, Func, Loc, Result};
use crate::ir::text::type_name;
use crate::ir::{self, Cursor, Function, Linkage, Registry, Type};
use crate::tables::grammar::spv::ExecutionMode;
use crate::tables::op;

/// With `keeps_exports`, all that `module` exports counts as used, and not only its entry points.
pub fn link(module: &mut Module, libraries: &[Module], keeps_exports: bool) -> Result<()> {
    for input in libraries.iter().chain([&*module]) {
        check_linkable(module, input).map_err(|error| input.locate(error))?;
    }
    let bindings = Inputs { module, libraries }.resolve(keeps_exports)?;
    module.reader = None;
    let mut linker =
        Linker { importers: libraries.iter().map(Importer::new).collect(), copies: HashMap::new(), module };
    // The module's own symbols come first, so that its names for structs are the ones that stay.
    let (shared, new): (Vec<_>, Vec<_>) = bindings.iter().partition(|binding| binding.in_module.is_some());
    shared.into_iter().chain(new).try_for_each(|binding| linker.bind(binding))?;
    bindings.iter().filter(|binding| binding.used == binding.chosen).for_each(|binding| linker.define(binding.chosen));
    [ExecutionMode::Initializer, ExecutionMode::Finalizer].into_iter().for_each(|mode| merge(&mut module.mir, mode));
    Ok(())
}

fn check_linkable(module: &Module, input: &Module) -> Result<()> {
    let [own, other] = [module, input].map(|module| module.mir.registry.pointer_bits());
    let why = match input.mir.is_as_read() {
        false => "this module is partly compiled, so it cannot be linked".to_owned(),
        true if own != other => format!("this library has {other}-bit pointers, and the module has {own}-bit ones"),
        true => return input.failure.clone().map_or(Ok(()), Err),
    };
    Err(Error::unsupported(Loc::UNKNOWN, why))
}

struct Linker<'a> {
    module: &'a mut Module,
    importers: Vec<Importer<'a>>,
    /// What stands in the module for each symbol that has been chosen.
    copies: HashMap<Site, Item>,
}

impl Linker<'_> {
    /// Lets a library's symbol stand for one of the module, which is declared if need be.
    fn bind(&mut self, &Binding { used, chosen, in_module }: &Binding) -> Result<()> {
        let Some(library) = used.library else { return Ok(()) };
        let importer = &mut self.importers[library];
        let module = &mut *self.module;
        let copy = *self
            .copies
            .entry(chosen)
            .or_insert_with(|| in_module.unwrap_or_else(|| importer.declare(module, used.item)));
        if importer.bind(&module.mir, used.item, copy) {
            return Ok(());
        }
        let library = importer.library;
        let symbol = copy.symbol(&module.mir);
        let message = format!(
            "`{}` is {} here, but {}{}",
            module.mir.registry.str(symbol.name),
            describe(&library.mir, used.item),
            describe(&module.mir, copy),
            module.place(symbol.loc).map(|place| format!(" at {place}")).unwrap_or_default(),
        );
        Err(library.locate(Error::malformed(used.item.symbol(&library.mir).loc, message)))
    }

    fn define(&mut self, chosen: Site) {
        let Some(library) = chosen.library else { return };
        let copy = self.copies[&chosen];
        let is_exported = copy.is_defined(&self.module.mir);
        self.importers[library].define(self.module, chosen.item, copy);
        let mir = &mut self.module.mir;
        // A function that is only borrowed is neither exported nor an entry point.
        if let Item::Function(func) = copy
            && copy.is_defined(mir)
            && !is_exported
            && !runs_itself(&mir.functions[func])
        {
            make_internal(&mut mir.functions[func]);
        }
    }
}

fn make_internal(function: &mut Function) {
    function.symbol.linkage = Linkage::Internal;
    function.entry = None;
}

fn describe(module: &ir::Module, item: Item) -> String {
    let name = |ty| type_name(&module.registry, ty);
    match item {
        Item::Variable(global) => format!("a variable in {:?}", module.registry.globals[global].space),
        Item::Function(func) => {
            let function = &module.functions[func];
            let params = function.params.iter().map(|param| name(param.ty));
            let params: Vec<_> = params.chain(function.variadic.then(|| "...".to_owned())).collect();
            format!("a function ({}) -> {}", params.join(", "), name(function.result))
        }
    }
}

/// Leaves one kernel with `mode`, which calls the others: before its own constructors, or after its own destructors.
fn merge(module: &mut ir::Module, mode: u32) {
    let has_mode = |function: &Function| function.entry.iter().flat_map(|entry| &entry.modes).any(|it| it.mode == mode);
    let kernels: Vec<Func> = module.live_functions().filter(|(_, it)| has_mode(it)).map(|(func, _)| func).collect();
    let Some((&kept, others)) = kernels.split_first() else { return };
    for &other in others.iter().filter(|&&other| module.functions[other].params.is_empty()) {
        call_from(&mut module.bodies[kept], &module.registry, other, mode == ExecutionMode::Initializer);
    }
    others.iter().for_each(|&other| make_internal(&mut module.functions[other]));
}

fn call_from(body: &mut ir::Body, registry: &Registry, callee: Func, comes_first: bool) {
    let places: Vec<_> = match comes_first {
        true => body.all_insts().take(1).collect(),
        false => body.find_all(op::G_RET).collect(),
    };
    for next in places {
        Cursor::before(body, registry, next).insert(op::G_CALL, Type::VOID, &[callee.into()]);
    }
}

//! Checks where constants stand, by what they hold at any depth.

use cranelift_entity::EntityRef;

use super::{Verdict, at, require};
use crate::base::{Const, Result, Str};
use crate::ir::{ConstData, Decoration, Module, Operand, Symbol};
use crate::tables::op;

/// What a constant is or holds that cannot stand everywhere.
#[derive(Clone, Copy, Default)]
struct Contents {
    /// A symbol that has been removed, which only debug information may name.
    removed: Option<Str>,
    /// A generic instruction. Those are selected only in functions and initializers.
    is_generic: bool,
    /// A SPIR-V instruction over a generic one, which the legalizer cannot take apart.
    is_mixed: bool,
}

struct Table<'a> {
    module: &'a Module,
    contents: Vec<Contents>,
}

pub fn has_removed_globals(module: &Module) -> bool {
    module.registry.globals.values().any(|data| data.symbol.removed)
}

/// Checks a module as it has been read, or as a pass has left it that removes symbols whoever names them.
pub fn check(module: &Module) -> Result<()> {
    let registry = &module.registry;
    let table = Table::new(module);
    for (_, data) in registry.live_globals() {
        let initializer = data.init.map_or(Ok(()), |init| table.live(init.into()));
        initializer.and_then(|()| table.decorations(&data.symbol.decorations)).map_err(at(data.symbol.loc))?;
    }
    for (func, function) in module.live_functions() {
        let modes = function.entry.iter().flat_map(|entry| &entry.modes).flat_map(|mode| &mode.operands);
        let of_params = function.params.iter().flat_map(|param| &param.decorations);
        let declared = of_params.chain(&function.symbol.decorations).flat_map(|decoration| &decoration.operands);
        modes.chain(declared).try_for_each(|&operand| table.declared(operand)).map_err(at(function.symbol.loc))?;
        let body = &module.bodies[func];
        for inst in body.all_insts() {
            let is_debug = matches!(body[inst].op, op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE);
            let operands = body.operands(inst).iter().try_for_each(|&operand| table.operand(operand, is_debug));
            operands.and_then(|()| table.decorations(body.decorations(inst))).map_err(at(body[inst].loc))?;
        }
    }
    Ok(())
}

impl Table<'_> {
    /// A constant is made after its parts, so one pass in the order of the handles sees those first.
    fn new(module: &Module) -> Table<'_> {
        let registry = &module.registry;
        let mut table = Table { module, contents: Vec::new() };
        for constant in (0..registry.const_count()).map(Const::new) {
            let contents = match registry.const_data(constant) {
                &ConstData::Global(global) => Contents::of(&registry.globals[global].symbol),
                &ConstData::Function(func) => Contents::of(&module.functions[func].symbol),
                ConstData::Composite(members) => table.of_all(members.iter().map(|&member| member.into())),
                ConstData::Op { op, operands } => match table.of_all(operands.iter().copied()) {
                    parts if op.is_generic() => Contents { is_generic: true, ..parts },
                    parts => Contents { is_mixed: parts.is_generic, ..parts },
                },
                _ => Contents::default(),
            };
            table.contents.push(contents);
        }
        table
    }

    fn of(&self, operand: Operand) -> Contents {
        match operand {
            Operand::Const(constant) => self.contents.get(constant.index()).copied().unwrap_or_default(),
            Operand::Func(func) => Contents::of(&self.module.functions[func].symbol),
            _ => Contents::default(),
        }
    }

    fn of_all(&self, parts: impl Iterator<Item = Operand>) -> Contents {
        parts.map(|part| self.of(part)).fold(Contents::default(), |all, part| Contents {
            removed: all.removed.or(part.removed),
            is_generic: all.is_generic || part.is_generic,
            is_mixed: all.is_mixed || part.is_mixed,
        })
    }

    fn live(&self, operand: Operand) -> Verdict {
        let name = self.of(operand).removed.map(|name| self.module.registry.str(name));
        name.map_or(Ok(()), |name| Err(format!("`{name}` is no part of the output, so it cannot be used here")))
    }

    fn operand(&self, operand: Operand, is_debug: bool) -> Verdict {
        require!(!self.of(operand).is_mixed, "in a function, a SPIR-V instruction over constants holds no generic one");
        if is_debug { Ok(()) } else { self.live(operand) }
    }

    fn declared(&self, operand: Operand) -> Verdict {
        require!(!self.of(operand).is_generic, "only a function or an initializer can hold a generic instruction");
        self.live(operand)
    }

    fn decorations(&self, decorations: &[Decoration]) -> Verdict {
        decorations.iter().flat_map(|decoration| &decoration.operands).try_for_each(|&operand| self.declared(operand))
    }
}

impl Contents {
    fn of(symbol: &Symbol) -> Contents {
        Contents { removed: symbol.removed.then_some(symbol.name), ..Contents::default() }
    }
}

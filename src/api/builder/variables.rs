//! Mutable variables. A read in the block of the last write is answered at once; the rest wait for the function's end.

use super::advice::how_to_convert;
use super::{Builder, Operand, Type, Value, Variable, misuse};
use crate::base::{Block, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::transform::{Access, order_blocks, promote_variables};
use crate::ir::{self, Body, Flags, Registry};
use crate::tables::{Opcode, op};
use crate::verify;

/// Stands for a read, with the variable's number, or for a write, with that and the value. No block holds a real one.
const ACCESS: Opcode = op::G_PARAM;

#[derive(Default)]
pub(super) struct Variables {
    types: Vec<ir::Type>,
    latest: Vec<Option<Latest>>,
}

/// What a variable is known to hold at the end of one block.
#[derive(Clone, Copy)]
struct Latest {
    block: Block,
    value: ir::Operand,
    /// Only a block's last write matters to other blocks.
    write: Option<Inst>,
}

impl Variables {
    pub fn promote(self, body: &mut Body, registry: &Registry) {
        if !self.types.is_empty() {
            order_blocks(body);
            promote_variables(body, registry, &self.types, |body, inst| match (body[inst].op, body.operands(inst)) {
                (ACCESS, &[ir::Operand::Lit(variable)]) => Some(Access::Read(variable as usize)),
                (ACCESS, &[ir::Operand::Lit(variable), value]) => Some(Access::Write(variable as usize, value)),
                _ => None,
            });
        }
    }
}

/// Variables. For one whose address is needed, such as an array to index, see [`Builder::alloca`].
impl Builder {
    /// A variable of the current function, which holds `initial` from here on.
    #[track_caller]
    pub fn variable(&mut self, ty: Type, initial: impl Into<Operand>) -> Variable {
        self.attempt(|b| {
            let ty = b.outside_pass().and_then(|()| b.own_type(ty))?;
            let current = b.inside_mut()?;
            let variable = Variable { index: current.variables.types.len() as u32, owner: current.owner };
            current.variables.types.push(ty);
            current.variables.latest.push(None);
            b.write(variable, initial.into()).map(|()| variable)
        })
    }

    /// What a variable holds here.
    #[track_caller]
    pub fn get(&mut self, variable: Variable) -> Value {
        self.attempt(|b| b.read(variable).map(|value| b.public_value(value)))
    }

    /// Gives a variable another value.
    #[track_caller]
    pub fn set(&mut self, variable: Variable, value: impl Into<Operand>) {
        self.attempt(|b| b.write(variable, value.into()));
    }

    /// The type of `variable`, and what is known of it in the current block.
    fn look_up(&mut self, variable: Variable) -> Result<(ir::Type, Block, Option<Latest>)> {
        let block = self.open_block()?;
        let current = self.inside()?;
        let index = variable.index as usize;
        if variable.owner != current.owner {
            return Err(misuse("this variable belongs to another function"));
        }
        Ok((
            current.variables.types[index],
            block,
            current.variables.latest[index].filter(|latest| latest.block == block),
        ))
    }

    pub(super) fn read(&mut self, variable: Variable) -> Result<ir::Operand> {
        let (ty, block, latest) = self.look_up(variable)?;
        if let Some(latest) = latest {
            return Ok(latest.value);
        }
        let value = self.place(ACCESS, ty, &[variable.index.into()], Flags::empty())?.into();
        self.inside_mut()?.variables.latest[variable.index as usize] = Some(Latest { block, value, write: None });
        Ok(value)
    }

    fn write(&mut self, variable: Variable, value: Operand) -> Result<()> {
        let (ty, block, latest) = self.look_up(variable)?;
        let registry = &self.module.registry;
        let value = self.settle(value, || Some(ty))?;
        let given = self.inside()?.body.type_of(registry, value);
        if ty.is_void() || !verify::is_like(given, ty) {
            return Err(misuse(format!(
                "a variable of type `{}` cannot hold `{}`{}",
                type_name(registry, ty),
                type_name(registry, given),
                how_to_convert(given, ty)
            )));
        }
        let write = Some(self.place(ACCESS, ir::Type::VOID, &[variable.index.into(), value], Flags::empty())?);
        let current = self.inside_mut()?;
        latest.and_then(|latest| latest.write).inspect(|&overwritten| current.body.remove(overwritten));
        current.variables.latest[variable.index as usize] = Some(Latest { block, value, write });
        self.note_debug_value(variable, value)
    }
}

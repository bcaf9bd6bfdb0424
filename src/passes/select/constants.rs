//! Selects the constant expressions in initializers, by the same patterns as instructions.

use hashbrown::HashMap;

use super::Selector;
use crate::base::{Const, Loc, Result};
use crate::ir::{Body, ConstData, Context, Module, Operand, Operands, Settings, Type};
use crate::tables::Opcode;

pub fn select_initializers(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut selected = HashMap::new();
    for global in module.registry.globals.keys() {
        let data = &module.registry.globals[global];
        if let (Some(init), false) = (data.init, data.symbol.removed) {
            let cx = Context::new(&module.registry, &module.functions, settings);
            let init = Constants { cx, loc: data.symbol.loc, selected: &mut selected }.constant(init)?;
            module.registry.globals[global].init = Some(init);
        }
    }
    Ok(())
}

struct Constants<'a> {
    cx: Context<'a>,
    loc: Loc,
    selected: &'a mut HashMap<Const, Const>,
}

impl Constants<'_> {
    fn constant(&mut self, constant: Const) -> Result<Const> {
        let registry = self.cx.registry;
        let ty = registry.const_type(constant);
        let data = registry.const_data(constant);
        let selected = match data {
            ConstData::Composite(_) | ConstData::Op { .. } if let Some(&known) = self.selected.get(&constant) => known,
            ConstData::Composite(members) => {
                let members: Vec<_> = members.iter().map(|&member| self.constant(member)).collect::<Result<_>>()?;
                registry.composite(ty, &members)
            }
            ConstData::Op { op, operands } => {
                let operands = operands.iter().map(|&operand| match operand {
                    Operand::Const(inner) => self.constant(inner).map(Operand::Const),
                    other => Ok(other),
                });
                let operands: Operands = operands.collect::<Result<_>>()?;
                self.expression(*op, ty, &operands)?.unwrap_or(constant)
            }
            _ => return Ok(constant),
        };
        self.selected.insert(constant, selected);
        Ok(selected)
    }

    /// Selects a body of this one instruction, and reads what it became back as constants.
    fn expression(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Result<Option<Const>> {
        let mut body = Body::default();
        let block = body.create_block();
        let root = body.create(op, ty, operands, self.loc);
        body.append_block(block);
        body.append(root, block);
        Selector::new(self.cx).body(&mut body)?;
        let mut values = HashMap::new();
        for inst in body.insts(block) {
            let value = |operand: &Operand| values.get(operand).copied().unwrap_or(*operand);
            let operands = body.resolved_operands(inst).iter().map(value).collect();
            let constant = self.cx.registry.intern_const(body[inst].ty, ConstData::Op { op: body[inst].op, operands });
            values.insert(Operand::Reg(inst), Operand::Const(constant));
        }
        let result = body.resolve(root.into());
        Ok(values.get(&result).unwrap_or(&result).as_const())
    }
}

//! Cooperative matrices, which in MIR have neither constants nor addresses of their elements.
//!
//! ```text
//! %x = OpLoad %float (OpAccessChain %m %i)      becomes      %x = G_COOPERATIVE_EXTRACT (G_LOAD %m), %i
//! ```

use super::body::BodyReader;
use crate::base::{Const, Inst, Result};
use crate::ir::transform::expand_constants;
use crate::ir::{ConstData, Operand, Type};
use crate::tables::op;

/// What an access chain into a cooperative matrix leads to.
#[derive(Clone, Copy)]
pub struct Element {
    pub address: Operand,
    pub matrix: Type,
    pub index: Operand,
}

impl BodyReader<'_> {
    fn load_matrix(&mut self, element: Element) -> Result<Operand> {
        self.emit(op::G_LOAD, element.matrix, &[element.address, Operand::Lit(1)])
    }

    pub(super) fn load_element(&mut self, element: Element, ty: Type) -> Result<Operand> {
        let matrix = self.load_matrix(element)?;
        self.emit(op::G_COOPERATIVE_EXTRACT, ty, &[matrix, element.index])
    }

    pub(super) fn store_element(&mut self, element: Element, value: Operand) -> Result<()> {
        let old = self.load_matrix(element)?;
        let new = self.emit(op::G_COOPERATIVE_INSERT, element.matrix, &[old, value, element.index])?;
        self.emit(op::G_STORE, Type::VOID, &[element.address, new, Operand::Lit(1)]).map(drop)
    }

    /// Computes each constant matrix where it is used.
    pub(super) fn expand_splats(&mut self) {
        if !self.reader.has_cooperative_matrices {
            return;
        }
        let registry = self.registry;
        let mut is_splat = |constant: Const| {
            matches!(registry.const_data(constant), ConstData::Op { op: op::OpCompositeConstruct, .. })
        };
        for inst in self.body.all_insts().collect::<Vec<Inst>>() {
            expand_constants(&mut self.body, registry, inst, &mut is_splat);
        }
    }
}

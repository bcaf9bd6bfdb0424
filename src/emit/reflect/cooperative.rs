//! The products of cooperative matrices that a module does, which a device must list.

use serde::{Deserialize, Serialize};

use crate::ir::{Body, Cooperative, Kind, Module, TypeData};
use crate::tables::grammar::spv::CooperativeMatrixOperands as Operands;
use crate::tables::op;

/// `A * B + C`, to look for among a device's `VkCooperativeMatrixPropertiesKHR` of a sub-group's scope.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CooperativeProduct {
    /// The rows of `A`, of `C` and of the result.
    pub m: u32,
    /// The columns of `B`, of `C` and of the result.
    pub n: u32,
    /// The columns of `A`, and the rows of `B`.
    pub k: u32,
    /// The elements of `A`, `B`, `C` and the result, such as `f16`, `i8` or `u32`.
    pub scalars: Vec<String>,
    /// Whether the sum saturates.
    pub saturates: bool,
}

/// Leaves out those whose shape is a specialization constant.
pub(super) fn products(module: &Module) -> Vec<CooperativeProduct> {
    let registry = &module.registry;
    if !registry.types().any(TypeData::is_cooperative) {
        return Vec::new();
    }
    let describe = |body: &Body, inst| {
        let operands = body.operands(inst);
        let mask = operands.get(3).and_then(|mask| mask.as_lit()).unwrap_or(0);
        let shape = |index: usize| registry.cooperative(body.type_of(registry, operands[index]));
        let [a, b, c] = [shape(0)?, shape(1)?, shape(2)?];
        let signs = [
            Operands::MatrixASignedComponentsKHR,
            Operands::MatrixBSignedComponentsKHR,
            Operands::MatrixCSignedComponentsKHR,
            Operands::MatrixResultSignedComponentsKHR,
        ];
        let scalar = |(Cooperative { element, .. }, sign): (Cooperative, u32)| match element.kind() {
            Kind::Int | Kind::Signed => format!("{}{}", if mask & sign == 0 { 'u' } else { 'i' }, element.bits()),
            _ => format!("{element:?}"),
        };
        let scalars = [a, b, c, registry.cooperative(body[inst].ty)?].into_iter().zip(signs).map(scalar).collect();
        let saturates = mask & Operands::SaturatingAccumulationKHR != 0;
        Some(CooperativeProduct { m: c.rows, n: c.columns, k: a.columns, scalars, saturates })
    };
    let mut products = Vec::new();
    for body in module.bodies.values() {
        products.extend(body.find_all(op::OpCooperativeMatrixMulAddKHR).filter_map(|inst| describe(body, inst)));
    }
    products.sort();
    products.dedup();
    products
}

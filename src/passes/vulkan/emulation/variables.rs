//! Global variables once their accesses are access chains: where they are used, and how to give them another type.

use std::collections::BTreeMap;

use crate::base::{Func, Global, Inst};
use crate::ir::{Body, ConstData, Module, Operand, Operands, Registry, Space, Type, Walk};
use crate::tables::op;

/// An operand that is a variable, or an access chain into one.
#[derive(Clone, Copy)]
pub struct Use {
    pub func: Func,
    pub inst: Inst,
    pub slot: usize,
}

/// The variable that `pointer` leads into, and the indices on the way.
pub fn path_of(body: &Body, registry: &Registry, pointer: Operand) -> Option<(Global, Operands)> {
    let Some(chain) = body.defined_by(pointer, op::OpAccessChain) else {
        return Some((registry.as_global(pointer)?, Operands::new()));
    };
    let (&base, indices) = body.operands(chain).split_first()?;
    Some((registry.as_global(base)?, indices.into()))
}

/// The uses of each variable, but for the chains themselves.
pub fn uses(module: &Module) -> BTreeMap<Global, Vec<Use>> {
    let registry = &module.registry;
    let mut found = BTreeMap::<Global, Vec<Use>>::new();
    for (func, body) in module.bodies.iter() {
        for inst in body.all_insts().filter(|&inst| path_of(body, registry, inst.into()).is_none()) {
            for (slot, &operand) in body.operands(inst).iter().enumerate() {
                if let Some((global, _)) = path_of(body, registry, operand) {
                    found.entry(global).or_default().push(Use { func, inst, slot });
                }
            }
        }
    }
    found
}

/// The address of `global`, with its type.
pub fn typed_address(registry: &Registry, global: Global) -> Operand {
    let data = &registry.globals[global];
    registry.intern_const(registry.pointer_to(data.ty, data.space), ConstData::Global(global)).into()
}

/// Mends the addresses of the `changed` variables, and the types of the chains into them, after a change of their types
/// or their storage classes that leaves every path valid.
pub fn follow_declarations(module: &mut Module, changed: impl Fn(Global) -> bool) {
    let registry = &module.registry;
    for body in module.bodies.values_mut() {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            for operand in body.operands_mut(inst) {
                if let Some(global) = registry.as_global(*operand).filter(|&global| changed(global)) {
                    *operand = typed_address(registry, global);
                }
            }
            if let Some((global, path)) = path_of(body, registry, inst.into()).filter(|&(global, _)| changed(global)) {
                let data = &registry.globals[global];
                body[inst].ty = registry.pointer_to(pointee_at(registry, data.ty, &path), data.space);
            }
        }
    }
}

fn pointee_at(registry: &Registry, whole: Type, path: &[Operand]) -> Type {
    path.iter().fold(whole, |ty, &index| registry.member(ty, registry.as_bits(index).unwrap_or(0)).unwrap_or(ty))
}

/// What one descriptor of `global` holds, or all of it if it is no array of descriptors.
pub fn contents(registry: &Registry, global: Global) -> Type {
    let data = &registry.globals[global];
    registry.member(data.ty, 0).filter(|_| data.descriptor_array).unwrap_or(data.ty)
}

/// The reverse of [`contents`].
pub fn set_contents(registry: &mut Registry, global: Global, ty: Type) {
    let data = &registry.globals[global];
    let mut descriptors = registry.type_data(data.ty).filter(|_| data.descriptor_array).cloned();
    descriptors.iter_mut().for_each(|array| array.members_mut().fill(ty));
    registry.globals[global].ty = descriptors.map_or(ty, |array| registry.intern_type(array));
}

pub fn has_block(space: Space) -> bool {
    matches!(space, Space::StorageBuffer | Space::Uniform | Space::PushConstant)
}

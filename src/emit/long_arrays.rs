//! Gives a kernel's global whose initializer is too long for one instruction another type with the same layout.
//!
//! `[N x T]` becomes `{[N / M x [M x T]], [N % M x T]}`, and users see the variable through a cast.

use hashbrown::{HashMap, HashSet};

use super::limits::CONSTITUENTS;
use crate::base::{Const, Global};
use crate::ir::{ConstData, Registry, StructType, Type, TypeData};

/// The new initializer of each global that needs one.
pub fn split_initializers(registry: &Registry) -> HashMap<Global, Const> {
    let mut splitter = Splitter { registry, short: HashSet::new(), types: HashMap::new(), constants: HashMap::new() };
    let large = registry.live_globals().filter(|(_, data)| registry.size_of(data.ty) > CONSTITUENTS.most as u64);
    let split = |(global, init)| splitter.is_long(init).then(|| (global, splitter.constant(init)));
    large.filter_map(|(global, data)| Some((global, data.init?))).filter_map(split).collect()
}

/// It recurses no deeper than types nest, and visits each type and constant once.
struct Splitter<'a> {
    registry: &'a Registry,
    short: HashSet<Const>,
    types: HashMap<Type, Type>,
    constants: HashMap<Const, Const>,
}

impl Splitter<'_> {
    fn is_long(&mut self, constant: Const) -> bool {
        let ConstData::Composite(members) = self.registry.const_data(constant) else { return false };
        if self.short.contains(&constant) {
            return false;
        }
        members.len() > CONSTITUENTS.most
            || members.iter().any(|&member| self.is_long(member))
            || !self.short.insert(constant)
    }

    fn ty(&mut self, ty: Type) -> Type {
        if let Some(&split) = self.types.get(&ty) {
            return split;
        }
        let registry = self.registry;
        let most = CONSTITUENTS.most as u64;
        let split = match registry.type_data(ty) {
            Some(&TypeData::Array { element, length: Some(length), .. }) => {
                let element = self.ty(element);
                let parts = [
                    registry.array(registry.array(element, most), length / most),
                    registry.array(element, length % most),
                ];
                match length % most {
                    _ if length <= most => registry.array(element, length),
                    0 => registry.tuple(&parts[..1]),
                    _ => registry.tuple(&parts),
                }
            }
            Some(TypeData::Struct(fields)) => {
                let members = fields.members.iter().map(|&member| self.ty(member)).collect();
                registry.intern_type(TypeData::Struct(StructType { members, ..fields.clone() }))
            }
            _ => ty,
        };
        self.types.insert(ty, split);
        split
    }

    fn constant(&mut self, constant: Const) -> Const {
        let registry = self.registry;
        let ty = self.ty(self.registry.const_type(constant));
        if ty == registry.const_type(constant) {
            return constant;
        }
        if let Some(&split) = self.constants.get(&constant) {
            return split;
        }
        let split = match registry.const_data(constant) {
            ConstData::Composite(members) => {
                let members: Vec<_> = members.iter().map(|&member| self.constant(member)).collect();
                registry.composite(ty, &if members.len() > CONSTITUENTS.most { self.parts(&members) } else { members })
            }
            ConstData::Null | ConstData::Undef => registry.intern_const(ty, registry.const_data(constant).clone()),
            _ => constant,
        };
        self.constants.insert(constant, split);
        split
    }

    /// The whole rows of a long array, then what is left over.
    fn parts(&self, elements: &[Const]) -> Vec<Const> {
        let array = |items: &[Const]| {
            let ty = self.registry.array(self.registry.const_type(*items.first()?), items.len() as u64);
            Some(self.registry.composite(ty, items))
        };
        let rows = elements.chunks_exact(CONSTITUENTS.most);
        let rest = array(rows.remainder());
        array(&rows.filter_map(array).collect::<Vec<_>>()).into_iter().chain(rest).collect()
    }
}

//! Gives each variable that is used its final type, initializer and decorations.

use std::rc::Rc;

use hashbrown::HashMap;

use super::access::Budget;
use super::code::UNKNOWN;
use super::images::{Descriptor, for_vulkan, has_access, is_untyped_image, texel_type};
use super::initializers::Initializers;
use super::layout::Chooser;
use super::rewrite::Placement;
use super::roots::{RootData, Storage, Variable};
use super::shape::{Length, Shapes, Style};
use super::sites::Site;
use crate::base::{Global, Result};
use crate::ir::{Body, ConstData, Decoration, Operand, Registry, Space, Symbol, Type, TypeData};
use crate::tables::grammar::spv;
use crate::tables::op;

pub(super) struct Declarer<'a> {
    pub registry: &'a mut Registry,
    pub shapes: Shapes,
    pub sites: &'a [Site],
    pub budget: &'a Budget,
    /// Of the variables whose address is in an initializer.
    pub tags: HashMap<Global, u64>,
    /// The module orders memory, so invocations may exchange data through buffers and images.
    pub synchronizes: bool,
}

impl Declarer<'_> {
    /// `body` is that of the function, for one of its variables.
    pub fn memory(&mut self, root: &RootData, body: Option<&mut Body>) -> Result<Placement> {
        let registry = &*self.registry;
        let (mut storage, ty) =
            Chooser { registry, shapes: &mut self.shapes, root, sites: self.sites, budget: self.budget }.choose()?;
        storage.is_array = root.descriptors.is_some();
        match (root.variable, body) {
            (Variable::Local(alloca), Some(body)) => {
                body[alloca].ty = registry.pointer_to(ty, Space::Function);
                body.operands_mut(alloca)[0] = ty.into();
                storage.variable = alloca.into();
            }
            (Variable::Global(global), _) => {
                let mut initializers = Initializers::new(registry, &self.tags);
                let init = registry.globals[global].init.map(|init| initializers.read(init, 0, &storage.shape));
                self.registry.globals[global].init = init.transpose().map_err(|error| error.or_at(root.loc))?;
                storage.variable = self.retype(global, root, ty);
                if root.space == Space::StorageBuffer {
                    self.decorate_buffer(global, root);
                }
            }
            (Variable::Local(_), None) => {}
        }
        Ok(Placement::Memory(storage))
    }

    fn decorate_buffer(&mut self, global: Global, root: &RootData) {
        let is_written = root.sites.iter().any(|&site| self.sites[site as usize].writes());
        let handle = root.handle.and_then(|ty| self.registry.builtin_operands(ty, op::G_TYPE_BUFFER));
        let is_declared_writable = handle.is_some_and(|operands| operands.last() != Some(&Operand::Lit(0)));
        let symbol = &mut self.registry.globals[global].symbol;
        if !is_written && !is_declared_writable {
            mark(symbol, spv::Decoration::NonWritable);
        }
        if is_written && self.synchronizes && root.handle.is_none() {
            mark(symbol, spv::Decoration::Coherent);
        }
    }

    /// `texels` are the types that instructions read or write it as.
    pub fn descriptors(&mut self, root: &RootData, global: Global, texels: &[Type]) -> Placement {
        if has_access(self.registry, root.declared, spv::AccessQualifier::WriteOnly) {
            mark(&mut self.registry.globals[global].symbol, spv::Decoration::NonReadable);
        }
        if self.synchronizes && has_access(self.registry, root.declared, spv::AccessQualifier::ReadWrite) {
            mark(&mut self.registry.globals[global].symbol, spv::Decoration::Coherent);
        }
        let texels =
            if texels.is_empty() || !is_untyped_image(self.registry, root.declared) { &[Type::F32] } else { texels };
        let channel = texel_type(self.registry, root.declared).unwrap_or(Type::I32).vector(4);
        let stride = self.registry.size_of(channel);
        let shape = Rc::new(self.shapes.array(self.registry, channel, stride, Length::RunTime, Style::Plain));
        let storage = Storage {
            variable: UNKNOWN,
            space: root.space,
            shape,
            is_wrapped: false,
            is_array: root.descriptors.is_some(),
            is_declared: true,
            is_interface: true,
        };
        let variant = |(number, &texel): (usize, &Type)| {
            let globals = &mut self.registry.globals;
            let global = if number == 0 { global } else { globals.push(globals[global].clone()) };
            let ty = for_vulkan(self.registry, root.declared, texel);
            (texel, Descriptor { ty, storage: Storage { variable: self.retype(global, root, ty), ..storage.clone() } })
        };
        Placement::Descriptors(texels.iter().enumerate().map(variant).collect())
    }

    /// Makes `global` hold a `ty`, or one for each descriptor, and gives its address.
    fn retype(&mut self, global: Global, root: &RootData, ty: Type) -> Operand {
        let array = |length| TypeData::Array { element: ty, length, stride: None };
        let ty = root.descriptors.map_or(ty, |length| {
            self.registry.intern_type(match length {
                Length::Fixed(count) => array(Some(count)),
                Length::Specialized(length) => TypeData::SpecArray { element: ty, length },
                Length::RunTime => array(None),
            })
        });
        self.registry.globals[global].ty = ty;
        self.registry.intern_const(self.registry.pointer_to(ty, root.space), ConstData::Global(global)).into()
    }
}

fn mark(symbol: &mut Symbol, kind: u32) {
    if symbol.decoration(kind).is_none() {
        symbol.decorations.push(Decoration::new(kind, &[]));
    }
}

//! A variable's layout, and the state of one access while it is lowered onto that.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::descend::{Chain, Fixups};
use super::shape::{Parts, Shape};
use crate::base::limits::{ACCESS_PIECES, FREE_PIECES, MODULE_PIECES};
use crate::base::{Error, Loc, Result};
use crate::ir::{Flags, Operand, Operands, Space, Type};
use crate::passes::vulkan::memory::origins::Address;
use crate::passes::vulkan::memory::{Code, Declaration};
use crate::tables::grammar::spv::Scope;
use crate::tables::op;

/// The type that a variable is given.
#[derive(Clone)]
pub struct Layout {
    pub declaration: Declaration,
    pub shape: Arc<Shape>,
    /// Where the program's offsets lead, if the host lays the variable out by other rules and it is held as words.
    pub view: Option<Arc<Shape>>,
    /// The block of which the shape is the only member.
    pub wrapper: Option<Type>,
    /// The shape comes from the type that the program declared.
    pub is_declared: bool,
    /// It is shared with the host or another stage, and its gaps hold nothing.
    pub is_interface: bool,
}

impl Layout {
    pub fn declared(declaration: Declaration, shape: Arc<Shape>, is_interface: bool) -> Layout {
        Layout { declaration, shape, view: None, wrapper: None, is_declared: true, is_interface }
    }

    /// What the variable holds; of an array of descriptors, what each holds.
    pub fn ty(&self) -> Type {
        self.wrapper.unwrap_or(self.shape.ty)
    }

    /// The size in bytes up to which its 32-bit indices, which are signed, reach all of it.
    pub fn max_size(&self) -> u64 {
        if matches!(self.shape.parts, Parts::Elements { stride: 1, .. }) { 1 << 31 } else { u32::MAX.into() }
    }

    /// The indices that lead to the shape.
    pub fn prefix(&self, code: &Code, address: &Address) -> Operands {
        let mut path = Operands::new();
        if self.declaration.descriptors.is_some() {
            path.push(address.descriptor.unwrap_or_else(|| code.word(0)));
        }
        if self.wrapper.is_some() {
            path.push(code.word(0));
        }
        path
    }

    pub fn prefix_length(&self) -> usize {
        usize::from(self.declaration.descriptors.is_some()) + usize::from(self.wrapper.is_some())
    }

    pub fn chain(&self, code: &mut Code, variable: Operand, path: &[Operand], pointee: Type, flags: Flags) -> Operand {
        if path.is_empty() || code.is_trial() {
            return variable;
        }
        let mut operands = Operands::new();
        operands.push(variable);
        path.iter().for_each(|&index| operands.push(index));
        let pointer = code.registry.pointer_to(pointee, self.declaration.space);
        code.build_with(op::OpAccessChain, pointer, &operands, flags & Flags::NONUNIFORM)
    }
}

/// Which invocations can write to the same variable in `space`, if several can.
pub fn sharing_scope(space: Space) -> Option<u32> {
    match space {
        Space::Workgroup | Space::TaskPayloadWorkgroupEXT => Some(Scope::Workgroup),
        Space::StorageBuffer | Space::PhysicalStorageBuffer => Some(Scope::Device),
        _ => None,
    }
}

/// Counts the pieces that a module's large accesses fall into.
#[derive(Default)]
pub struct Budget(AtomicU64);

impl Budget {
    /// Tells whether the module is still within its limit.
    pub fn charge(&self, lowering: &Lowering) -> bool {
        if lowering.pieces > FREE_PIECES {
            self.0.fetch_add((lowering.pieces - FREE_PIECES).into(), Ordering::Relaxed);
        }
        self.0.load(Ordering::Relaxed) <= MODULE_PIECES.into()
    }
}

/// One access of the program to one variable.
pub struct Lowering<'c, 'a, 's> {
    pub code: &'c mut Code<'a>,
    pub layout: &'s Layout,
    /// The variable's address.
    pub variable: Operand,
    /// For the loads, stores and chains that come of it.
    pub flags: Flags,
    pub fixups: Fixups,
    pub pieces: u32,
}

impl<'c, 'a, 's> Lowering<'c, 'a, 's> {
    pub fn new(code: &'c mut Code<'a>, layout: &'s Layout, variable: Operand, flags: Flags) -> Self {
        Lowering { code, layout, variable, flags, fixups: Fixups::empty(), pieces: 0 }
    }

    /// Where `address` points, before any descent that takes work.
    pub fn start(&mut self, address: &Address, align: u32) -> Chain<'s> {
        let layout = self.layout;
        let path = layout.prefix(self.code, address);
        let align = align.max(1).into();
        let shape = layout.view.as_ref().unwrap_or(&layout.shape);
        let mut chain = Chain { shape, path, offset: address.offset.clone(), align, is_in_view: layout.view.is_some() };
        let Some(part) = &address.part else { return chain };
        match &shape.parts {
            Parts::Elements { element, stride, .. } if layout.is_declared && part.step() % stride == 0 => {
                chain.path.push(part.in_units(self.code, *stride));
                chain.shape = element;
            }
            Parts::Members(members) if layout.is_declared && part.terms.is_empty() => {
                chain.offset.shift(part.constant);
                if let Ok(number) = members.binary_search_by_key(&part.constant, |&(start, _)| start) {
                    chain.enter_member(self.code, number, &members[number]);
                }
            }
            _ => chain.offset.add_all(self.code, part),
        }
        chain
    }

    pub fn descend(&mut self, chain: &mut Chain<'s>, ty: Type) {
        let is_typed = self.layout.is_interface && chain.is_in_view == self.layout.view.is_some();
        chain.descend(self.code, ty, is_typed, &mut self.fixups);
    }

    pub fn pointer(&mut self, chain: &Chain) -> Operand {
        self.layout.chain(self.code, self.variable, &chain.path, chain.shape.ty, self.flags)
    }

    pub fn give_up(&mut self, reason: Fixups, ty: Type) -> Operand {
        self.fixups |= reason;
        self.code.undef(ty)
    }

    /// The error for an access that did not fit.
    pub fn check(&self, budget: &Budget) -> Result<()> {
        if self.fixups.contains(Fixups::TOO_LARGE) {
            let message = format!("this value would take more than {ACCESS_PIECES} separate accesses on Vulkan");
            return Err(Error::limit(Loc::UNKNOWN, message));
        }
        if !budget.charge(self) {
            let message =
                format!("the module's large values would take more than {MODULE_PIECES} separate accesses on Vulkan");
            return Err(Error::limit(Loc::UNKNOWN, message));
        }
        if self.fixups.contains(Fixups::IMPOSSIBLE) {
            let space = self.layout.declaration.space;
            let message = format!("this access does not fit the type of its {space:?} variable, as Vulkan needs");
            return Err(Error::unsupported(Loc::UNKNOWN, message));
        }
        Ok(())
    }
}

//! Chooses the type of each variable: the first that all its accesses fit.
//!
//! In turn that is the type that was declared, an array of some type that the program accesses it as, and an array of
//! plain integers, which anything fits.

use std::cmp::Reverse;
use std::rc::Rc;

use smallvec::SmallVec;

use super::access::{Access, Budget, sharing_scope};
use super::code::{Code, UNKNOWN};
use super::locate::Effort;
use super::offset::gcd;
use super::roots::{RootData, Storage, Variable};
use super::shape::{Length, Parts, Shape, Shapes, Style, UNBOUNDED};
use super::sites::{Action, Site};
use crate::base::limits::{ACCESS_PIECES, MODULE_PIECES};
use crate::base::{Const, Error, Loc, Result};
use crate::ir::{ConstData, Flags, Kind, Operand, Registry, Space, StructType, Type, TypeData};
use crate::tables::{Opcode, op};

/// How many of the types that a variable is accessed as are tried.
const MAX_GUESSES: usize = 6;

pub(super) struct Chooser<'a> {
    pub registry: &'a Registry,
    pub shapes: &'a mut Shapes,
    pub root: &'a RootData,
    pub sites: &'a [Site],
    pub budget: &'a Budget,
}

impl<'a> Chooser<'a> {
    /// The storage, whose address is yet to be filled in, and the type of one descriptor of it.
    pub fn choose(mut self) -> Result<(Storage, Type)> {
        let mut storage = self.first_fit()?;
        if !self.style().is_explicit() {
            let ty = storage.shape.ty;
            return Ok((storage, ty));
        }
        let registry = self.registry;
        let fields = registry.struct_type(storage.shape.ty).cloned().unwrap_or_else(|| {
            storage.is_wrapped = true;
            StructType { members: [storage.shape.ty].into(), offsets: [0].into(), ..StructType::default() }
        });
        let block = registry.intern_type(TypeData::Struct(StructType { block: true, ..fields }));
        if !storage.is_wrapped {
            Rc::make_mut(&mut storage.shape).ty = block;
        }
        Ok((storage, block))
    }

    fn sites(&self) -> impl Iterator<Item = &'a Site> + use<'a> {
        let sites = self.sites;
        self.root.sites.iter().map(move |&site| &sites[site as usize]).filter(|site| site.action != Action::Length)
    }

    fn style(&self) -> Style {
        let is_packed = self
            .registry
            .struct_type(self.root.declared)
            .is_some_and(|fields| fields.packed && fields.offsets.is_empty());
        match self.root.space {
            Space::Input | Space::Output => Style::Interface,
            Space::PushConstant if is_packed => Style::Packed,
            Space::Uniform if self.root.handle.is_some() => Style::Rows,
            _ if self.root.handle.is_some() => Style::Packed,
            Space::StorageBuffer | Space::Uniform | Space::PushConstant => Style::Explicit,
            _ => Style::Plain,
        }
    }

    fn first_fit(&mut self) -> Result<Storage> {
        let registry = self.registry;
        let space = self.root.space;
        let style = self.style();
        let is_shared = sharing_scope(space).is_some();
        let declared = self.shapes.of(registry, self.root.declared, style);
        let is_interface = style.is_packed() || style == Style::Interface;
        let declared = Storage {
            variable: UNKNOWN,
            space,
            shape: declared,
            is_wrapped: false,
            is_array: false,
            is_declared: true,
            is_interface,
        };
        let length = self.length(&declared.shape)?;
        if style == Style::Interface || !declared.shape.is_faithful {
            return self.last_resort(declared);
        }

        let mut tolerated = Effort::NARROW_LOAD | Effort::DIVISION;
        tolerated.set(Effort::NARROW_STORE, !is_shared);
        tolerated.set(Effort::GAP, is_interface);
        let is_bytes = matches!(&declared.shape.parts, Parts::Elements { element, .. } if element.ty == Type::I8);
        // Narrow push constants would need a feature that words do without.
        let is_narrow =
            is_bytes && declared.shape.ty.is_aggregate() || space == Space::PushConstant && declared.shape.least < 4;
        let is_sized =
            declared.shape.size != 0 && (declared.shape.size != UNBOUNDED || !matches!(length, Length::Fixed(_)));
        if !is_narrow && is_sized && self.fits(&declared, tolerated) {
            return Ok(declared);
        }

        let mut guesses =
            if matches!(space, Space::Uniform | Space::PushConstant) { SmallVec::new() } else { self.guesses() };
        guesses.push(self.plain_unit());
        let inferred = Storage { is_declared: false, is_interface: false, ..declared };
        let storages = guesses.iter().map(|&element| {
            let stride = registry.size_of(element);
            let style = if style.is_explicit() { Style::Explicit } else { Style::Plain };
            let shape = self.shapes.array(registry, element, stride, length.in_units(registry, stride), style);
            Storage { shape: Rc::new(shape), ..inferred.clone() }
        });
        let storages: SmallVec<[Storage; MAX_GUESSES + 1]> = storages.collect();
        let (plain, guessed) = storages.split_last().unwrap_or((&inferred, &[]));
        match guessed.iter().find(|storage| self.fits(storage, Effort::empty())) {
            Some(storage) => Ok(storage.clone()),
            None => self.last_resort(plain.clone()),
        }
    }

    /// The variable's size in bytes.
    fn length(&self, declared: &Shape) -> Result<Length> {
        let registry = self.registry;
        let ty = self.root.declared;
        Ok(match (Length::of(registry, ty), self.root.space) {
            (Length::Specialized(count), _) => {
                Length::Specialized(specialized(registry, op::OpIMul, count, registry.stride_of(ty), 1))
            }
            (_, Space::StorageBuffer) if declared.size == UNBOUNDED => Length::RunTime,
            _ if declared.size == UNBOUNDED && matches!(self.root.variable, Variable::Global(_)) => {
                let message = "on Vulkan only a storage buffer can be an array with no length";
                return Err(Error::unsupported(self.root.loc, message));
            }
            _ => Length::Fixed(registry.size_of(ty).max(1)),
        })
    }

    fn effort(&self, storage: &Storage, site: &Site) -> Effort {
        let mut code = Code::trial(self.registry);
        let mut access = Access::new(&mut code, storage, Flags::empty());
        site.perform(&mut access, &[UNKNOWN; 6]);
        self.budget.charge(&access);
        access.effort
    }

    fn fits(&self, storage: &Storage, tolerated: Effort) -> bool {
        let fits = |site| !self.budget.is_spent() && tolerated.contains(self.effort(storage, site));
        storage.shape.is_sound && self.sites().all(fits)
    }

    /// What is impossible even here is reported when the access is rewritten.
    fn last_resort(&self, storage: Storage) -> Result<Storage> {
        match storage.shape.is_sound {
            true => Ok(storage),
            false => Err(Error::unsupported(self.root.loc, "Vulkan has no layout for the type of this variable")),
        }
    }

    /// The types that the variable may be an array of, the most telling first.
    fn guesses(&mut self) -> SmallVec<[Type; MAX_GUESSES + 1]> {
        let registry = self.registry;
        let mut guesses = SmallVec::<[Type; MAX_GUESSES + 1]>::new();
        for site in self.sites() {
            for ty in site.address.viewed_as.into_iter().chain([site.ty, site.ty.scalar()]) {
                if guesses.len() < MAX_GUESSES && !guesses.contains(&ty) && registry.size_of(ty) != 0 {
                    guesses.push(ty);
                }
            }
        }
        // Where a narrow store is cheap, it is better than cutting up every word.
        if sharing_scope(self.root.space).is_none() {
            let widest = guesses.iter().map(|ty| registry.size_of(ty.scalar())).max().unwrap_or(0);
            guesses.retain(|ty| registry.size_of(*ty) >= widest.min(4));
        }
        guesses.sort_by_key(|&ty| (ty.kind() != Kind::Struct, Reverse(registry.size_of(ty))));
        guesses
    }

    /// The element of the array that every access can be made to fit.
    fn plain_unit(&mut self) -> Type {
        let registry = self.registry;
        if self.root.space == Space::Uniform {
            return Type::I32.vector(4);
        }
        if sharing_scope(self.root.space).is_none() {
            return Type::I32;
        }
        let mut least = 4;
        let mut atomic = None;
        for site in self.sites() {
            let parts = site.address.part.iter().chain([&site.address.offset]);
            let computed = parts.fold(4, |align, part| gcd(align, gcd(part.step(), part.constant)));
            let align = (computed as u64).max(site.align.into());
            least = least.min(align).min(self.shapes.of(registry, site.ty, Style::Plain).least);
            if matches!(site.action, Action::Atomic(_) | Action::Pointer(_)) {
                atomic = atomic.max(Some(registry.size_of(site.ty).clamp(4, 8)));
            }
        }
        Type::int(atomic.unwrap_or(least).next_power_of_two() as u32 * 8)
    }
}

impl Length {
    /// From bytes to elements, rounded up.
    fn in_units(self, registry: &Registry, stride: u64) -> Length {
        match self {
            Length::Fixed(bytes) => Length::Fixed(bytes.div_ceil(stride)),
            Length::Specialized(bytes) => {
                let rounded = specialized(registry, op::OpIAdd, bytes, stride - 1, 0);
                Length::Specialized(specialized(registry, op::OpUDiv, rounded, stride, 1))
            }
            Length::RunTime => Length::RunTime,
        }
    }
}

/// An operation on a specialization constant and a number.
fn specialized(registry: &Registry, op: Opcode, value: Const, number: u64, neutral: u64) -> Const {
    let ty = registry.const_type(value);
    let operands = [Operand::Const(value), registry.bits(ty, number).into()].into();
    if number == neutral { value } else { registry.intern_const(ty, ConstData::Op { op, operands }) }
}

/// The error for an access that fits no layout.
pub(super) fn check(effort: Effort, storage: &Storage, budget: &Budget) -> Result<()> {
    if effort.contains(Effort::TOO_LARGE) {
        let message = format!("this value would take more than {ACCESS_PIECES} separate accesses on Vulkan");
        return Err(Error::limit(Loc::UNKNOWN, message));
    }
    if budget.is_spent() {
        let message =
            format!("the module's large values would take more than {MODULE_PIECES} separate accesses on Vulkan");
        return Err(Error::limit(Loc::UNKNOWN, message));
    }
    if effort.contains(Effort::IMPOSSIBLE) {
        let message = format!("this access does not fit the type of its {:?} variable, as Vulkan needs", storage.space);
        return Err(Error::unsupported(Loc::UNKNOWN, message));
    }
    Ok(())
}

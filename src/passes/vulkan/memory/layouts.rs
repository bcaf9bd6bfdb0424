//! The pass `layouts`: chooses the type of each variable, the first that all its accesses fit.
//!
//! In turn that is the type that was declared, an array of some type that the program accesses it as, and an array of
//! plain integers, which anything fits.
//!
//! ```text
//! a buffer of bytes, read as <4 x f32> at 16 * %i and as f32 at 16 * %j + 4      [? x <4 x f32>]
//! the same, and also written as i16 at 2 * %k                                    [? x i16]
//! the same, on a device that cannot store 16 bits                                [? x i32]
//! ```

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::chains::{
    Budget, Fixups, Layout, Lowering, Parts, Shape, Shapes, Style, UNBOUNDED, sharing_scope, storable,
};
use super::images::texel_type;
use super::origins::{Access, Action, Origins};
use super::{Code, Declaration, Length, Variable, gcd};
use crate::base::{Const, Error, Func, Inst, Result, parallel};
use crate::ir::{
    Analysis, ConstData, Emulated, Flags, Kind, Module, Operand, Registry, Settings, Show, Space, StructType, Type,
    TypeData,
};
use crate::tables::{Opcode, TypeSet, op};

/// How many of the types that a variable is accessed as are tried.
const MAX_GUESSES: usize = 6;

/// What the pass leaves for the next.
pub struct Layouts {
    pub origins: Arc<Origins>,
    /// Of the variables that are accessed.
    pub variables: BTreeMap<Variable, (Layout, Usage)>,
    pub budget: Budget,
}

/// What all functions do to one variable.
pub struct Usage {
    pub is_written: bool,
    /// The greatest alignment that an access claims.
    pub align: u32,
    /// The types that an image is read or written as.
    pub texels: Vec<Type>,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let origins: Arc<Origins> = module.take_analysis()?;
    let mut uses = HashMap::<Variable, Vec<&Access>>::with_capacity(module.registry.globals.len());
    origins.accesses().for_each(|(_, access)| {
        access.addresses().flat_map(|address| address.origin.variables()).for_each(|&variable| {
            let accesses = uses.entry(variable).or_default();
            if !matches!(access.action, Action::Length) {
                accesses.push(access);
            }
        });
    });
    let mut uses = Vec::from_iter(uses);
    uses.sort_unstable_by_key(|&(variable, _)| variable);
    let budget = Budget::default();
    let choose = |shapes: &mut Option<Shapes>, _, (variable, accesses): &mut (Variable, Vec<&Access>)| {
        let shapes = shapes.get_or_insert_with(|| Shapes::new(&settings.device));
        let declaration = Declaration::of(module, *variable);
        let storable = storable(&settings.device, declaration.space);
        let registry = &module.registry;
        let layout = Chooser { registry, shapes, declaration, storable, accesses, budget: &budget }.choose()?;
        let mut texels = Vec::new();
        for texel in accesses.iter().filter_map(|access| access.handles()?.texel) {
            if !texels.contains(&texel) {
                texels.push(texel);
            }
        }
        let is_written = accesses.iter().any(|access| access.writes());
        let align = accesses.iter().map(|access| access.align).fold(1, u32::max);
        Ok((*variable, (layout, Usage { is_written, align, texels })))
    };
    let variables = parallel::try_map(module.is_worth_threads(settings), &mut uses, choose)?;
    module.analysis = Some(Arc::new(Layouts { origins, variables: variables.into_iter().collect(), budget }));
    Ok(())
}

impl Analysis for Layouts {
    fn comments(&self, registry: &Registry, func: Func, show: Show) -> Vec<(Inst, String)> {
        let mut describe = |variable: &Variable| {
            format!("{} holds {}", show(variable.address(registry)), show(self.variables[variable].0.ty().into()))
        };
        self.origins.comment(func, |it| it.origin.variables().iter().map(&mut describe).collect::<Vec<_>>().join(", "))
    }
}

struct Chooser<'a> {
    registry: &'a Registry,
    shapes: &'a mut Shapes,
    declaration: Declaration,
    storable: TypeSet,
    accesses: &'a [&'a Access],
    budget: &'a Budget,
}

impl Chooser<'_> {
    fn choose(mut self) -> Result<Layout> {
        let registry = self.registry;
        let declaration = self.declaration;
        if declaration.is_opaque() {
            // A texel buffer may be accessed through pointers.
            let texel = texel_type(registry, declaration.ty).unwrap_or(Type::I32).vector(4);
            let shape = self.shapes.array(registry, texel, registry.size_of(texel), Length::RunTime, Style::Plain);
            return Ok(Layout::declared(declaration, Arc::new(shape), true));
        }
        let mut layout = self.first_fit()?;
        // An access that does not fit even the last resort is reported when it is rewritten.
        if !layout.shape.is_sound {
            return Err(Error::unsupported(declaration.loc, "Vulkan has no layout for the type of this variable"));
        }
        if registry.size_of(declaration.ty) > layout.max_size() {
            let message = format!("on Vulkan this variable may take {} bytes", layout.max_size());
            return Err(Error::limit(declaration.loc, message));
        }
        self.note_emulation();
        if self.style().is_explicit() {
            let block = |fields| registry.intern_type(TypeData::Struct(StructType { block: true, ..fields }));
            match registry.struct_type(layout.shape.ty) {
                Some(fields) => Arc::make_mut(&mut layout.shape).ty = block(fields.clone()),
                None => {
                    let members = [layout.shape.ty].into();
                    layout.wrapper = Some(block(StructType { members, offsets: [0].into(), ..StructType::default() }));
                }
            }
        }
        Ok(layout)
    }

    fn note_emulation(&self) {
        for (ty, what) in [(Type::I8, Emulated::STORAGE8), (Type::I16, Emulated::STORAGE16)] {
            let is_as_narrow = |access: &&Access| access.ty.bits() == ty.bits();
            if !ty.is_in(self.storable) && self.accesses.iter().any(is_as_narrow) {
                self.registry.note_emulated(what);
            }
        }
    }

    fn style(&self) -> Style {
        let Declaration { ty, space, handle, .. } = self.declaration;
        let is_packed = self.registry.struct_type(ty).is_some_and(|fields| fields.packed && fields.offsets.is_empty());
        match space {
            _ if space.is_between_stages() => Style::Interface,
            Space::PushConstant if is_packed => Style::Packed,
            Space::Uniform if handle.is_some() => Style::Rows,
            _ if handle.is_some() => Style::Packed,
            Space::StorageBuffer | Space::Uniform | Space::PushConstant | Space::ShaderRecordBufferKHR => {
                Style::Explicit
            }
            _ => Style::Plain,
        }
    }

    fn first_fit(&mut self) -> Result<Layout> {
        let registry = self.registry;
        let space = self.declaration.space;
        let style = self.style();
        let is_shared = sharing_scope(space).is_some();
        let is_interface = style.is_packed() || style == Style::Interface;
        let shape = self.shapes.of(registry, self.declaration.ty, style);
        let declared = Layout::declared(self.declaration, shape, is_interface);
        let length = self.length(&declared.shape)?;
        let is_repacked = !declared.shape.is_faithful;
        if style == Style::Interface
            || declared.shape.is_opaque
            || is_repacked && self.storable.contains(declared.shape.numbers)
        {
            return Ok(declared);
        }
        if is_repacked {
            return Ok(self.words_behind(declared));
        }

        let mut tolerated = Fixups::NARROW_LOAD | Fixups::DIVISION;
        tolerated.set(Fixups::NARROW_STORE, !is_shared);
        tolerated.set(Fixups::GAP, is_interface);
        let is_bytes = matches!(&declared.shape.parts, Parts::Elements { element, .. } if element.ty == Type::I8);
        // Narrow push constants would need a feature that words do without.
        let is_narrow =
            is_bytes && declared.shape.ty.is_aggregate() || space == Space::PushConstant && declared.shape.least < 4;
        let is_sized =
            declared.shape.size != 0 && (declared.shape.size != UNBOUNDED || !matches!(length, Length::Fixed(_)));
        if !is_narrow && is_sized && self.fits(&declared, tolerated) {
            return Ok(declared);
        }

        let style = if style.is_explicit() { Style::Explicit } else { Style::Plain };
        let array_of = |shapes: &mut Shapes, element| {
            let stride = registry.size_of(element);
            let shape = Arc::new(shapes.array(registry, element, stride, length.in_units(registry, stride), style));
            Layout { shape, view: None, is_declared: false, is_interface: false, ..declared }
        };
        for element in self.guesses().into_iter().filter(|_| !matches!(space, Space::Uniform | Space::PushConstant)) {
            let layout = array_of(self.shapes, element);
            if self.fits(&layout, Fixups::empty()) {
                return Ok(layout);
            }
        }
        let unit = self.plain_unit();
        Ok(array_of(self.shapes, unit))
    }

    /// The layout that holds the bytes of `declared` as words.
    fn words_behind(&mut self, declared: Layout) -> Layout {
        let registry = self.registry;
        let unit = self.plain_unit();
        let stride = registry.size_of(unit);
        let length =
            if declared.shape.size == UNBOUNDED { Length::RunTime } else { Length::Fixed(declared.shape.extent) };
        let mut words = self.shapes.array(registry, unit, stride, length.in_units(registry, stride), Style::Explicit);
        words.is_sound = declared.shape.is_sound;
        Layout { shape: Arc::new(words), view: Some(declared.shape.clone()), ..declared }
    }

    /// The variable's size in bytes.
    fn length(&self, declared: &Shape) -> Result<Length> {
        let registry = self.registry;
        let ty = self.declaration.ty;
        let (start, tail) = registry.tail(ty);
        Ok(match (Length::of(registry, tail), self.declaration.space) {
            (Length::Specialized(count), _) => {
                let bytes = specialized(registry, op::OpIMul, count, registry.stride_of(tail), 1);
                Length::Specialized(specialized(registry, op::OpIAdd, bytes, start, 0))
            }
            (_, Space::StorageBuffer) if declared.size == UNBOUNDED => Length::RunTime,
            _ if declared.size == UNBOUNDED && self.declaration.space != Space::Function => {
                let message = "on Vulkan only a storage buffer can be an array with no length";
                return Err(Error::unsupported(self.declaration.loc, message));
            }
            _ => Length::Fixed(registry.size_of(ty).max(1)),
        })
    }

    fn fits(&self, layout: &Layout, tolerated: Fixups) -> bool {
        let mut code = Code::trial(self.registry);
        let value = code.word(0);
        let fits = |access: &&Access| {
            let mut lowering = Lowering::new(&mut code, layout, value, Flags::empty());
            lowering.perform(access, &access.address, &[value; 6]);
            self.budget.charge(&lowering) && tolerated.contains(lowering.fixups)
        };
        layout.shape.is_sound && self.storable.contains(layout.shape.numbers) && self.accesses.iter().all(fits)
    }

    /// The types that the variable may be an array of, the most telling first.
    fn guesses(&mut self) -> SmallVec<[Type; MAX_GUESSES]> {
        let registry = self.registry;
        let mut guesses = SmallVec::<[Type; MAX_GUESSES]>::new();
        for access in self.accesses {
            for ty in access.address.viewed_as.into_iter().chain([access.ty, access.ty.scalar()]) {
                if guesses.len() < MAX_GUESSES && !guesses.contains(&ty) && registry.size_of(ty) != 0 {
                    guesses.push(ty);
                }
            }
        }
        // Where a narrow store is cheap, it is better than cutting up every word.
        if sharing_scope(self.declaration.space).is_none() {
            let widest = guesses.iter().map(|ty| registry.size_of(ty.scalar())).max().unwrap_or(0);
            guesses.retain(|ty| registry.size_of(*ty) >= widest.min(4));
        }
        guesses.sort_by_key(|&ty| (ty.kind() != Kind::Struct, Reverse(registry.size_of(ty))));
        guesses
    }

    /// The element of the array that every access can be made to fit.
    fn plain_unit(&mut self) -> Type {
        let registry = self.registry;
        if self.declaration.space == Space::Uniform {
            return Type::I32.vector(4);
        }
        if sharing_scope(self.declaration.space).is_none() {
            return Type::I32;
        }
        let mut least = 4;
        let mut atomic = None;
        for access in self.accesses {
            let parts = access.address.part.as_deref().into_iter().chain([&access.address.offset]);
            let computed = parts.fold(4, |align, part| gcd(align, gcd(part.step(), part.constant)));
            let align = (computed as u64).max(access.align.into());
            least = least.min(align).min(self.shapes.of(registry, access.ty, Style::Plain).least);
            if matches!(access.action, Action::Atomic(_) | Action::Pointer(_)) {
                atomic = atomic.max(Some(registry.size_of(access.ty).clamp(4, 8)));
            }
        }
        let unit = Type::int(atomic.unwrap_or(least).next_power_of_two() as u32 * 8);
        if unit.is_in(self.storable) { unit } else { Type::I32 }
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

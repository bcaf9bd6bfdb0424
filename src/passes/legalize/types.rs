//! Which types the device has, and what becomes of the others.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Range;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use crate::base::limits::VALUE_PARTS;
use crate::base::{Const, Error, Loc, Result};
use crate::ir::{Emulated, Implicit, Kind, Registry, Type, TypeData};
use crate::tables::TypeSet;
use crate::target::Device;

/// How a value of some type is held. Parts may be illegal in their turn.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Action {
    Legal,
    /// In one value of this type. The extra bits of an integer are zero; a float is held by its bits.
    Widen(Type),
    /// In two integers of this type, the low one first.
    Narrow(Type),
    /// In vectors of at most this many lanes; with 1, in scalars.
    Split(u32),
    /// In one value for each member.
    Members,
}

/// What a walk over an aggregate finds.
#[derive(Clone, Copy)]
pub struct Summary {
    legal: bool,
    storable: bool,
    /// At least the number of registers that it comes apart into.
    weight: u64,
}

/// What is known of aggregates and their constants, which may share their parts. It is kept from one function to the
/// next.
#[derive(Default)]
pub struct Summaries {
    walked: Memo<Type, Summary>,
    pub(super) stored_as: Memo<Type, Type>,
    pub(super) stored_constants: Memo<Const, Result<Const>>,
    pub(super) needs_instructions: Memo<Const, bool>,
}

type Memo<K, V> = RefCell<HashMap<K, V>>;

/// What `compute` gives for `key`, which is found only once. It may ask for other keys.
pub(super) fn memoized<K: Hash + Eq, V: Clone>(memo: &Memo<K, V>, key: K, compute: impl FnOnce() -> V) -> V {
    let known = memo.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = compute();
        memo.borrow_mut().entry(key).or_insert(value).clone()
    })
}

pub struct LegalTypes<'a> {
    pub registry: &'a Registry,
    pub device: &'a Device,
    pub summaries: &'a Summaries,
    /// The numbers that this run of the legalizer leaves alone.
    pub legal: TypeSet,
    /// The specialization constants that the host sets for the compiler's sake.
    pub implicit: &'a [(u32, Implicit)],
}

/// The numbers that a device may lack, and that are then emulated wherever they can stand.
const OPTIONAL: TypeSet = OPTIONAL_INTEGERS.union(TypeSet::F16).union(TypeSet::F64);
pub const OPTIONAL_INTEGERS: TypeSet = TypeSet::I8.union(TypeSet::I16).union(TypeSet::I64);

impl<'a> LegalTypes<'a> {
    pub fn new(registry: &'a Registry, device: &'a Device, summaries: &'a Summaries) -> LegalTypes<'a> {
        LegalTypes { registry, device, summaries, legal: device.legal_types(), implicit: &[] }
    }

    /// Whether `ty` would be legal on a device with all the usual numbers. A struct may hold such values.
    pub fn is_usual(&self, ty: Type) -> bool {
        let is_usual = |&ty: &Type| self.is_legal(ty) || ty.is_in(self.legal | OPTIONAL);
        is_usual(&ty) || self.registry.struct_type(ty).is_some_and(|fields| fields.members.iter().all(is_usual))
    }

    /// Tells the user that `ty` is emulated, if the device lacks its numbers.
    pub fn note_emulation(&self, ty: Type) {
        let what = match ty.scalar() {
            scalar if scalar.is_in(self.device.legal_types()) => return,
            Type::I8 => Emulated::INT8,
            Type::I16 => Emulated::INT16,
            Type::I64 => Emulated::INT64,
            Type::F16 => Emulated::HALF,
            Type::F64 => Emulated::DOUBLE,
            _ => return,
        };
        self.registry.note_emulated(what);
    }

    /// Whether `ty` holds halves or doubles that the device lacks.
    pub fn is_soft(&self, ty: Type) -> bool {
        ty.kind() == Kind::Float && !ty.scalar().is_in(self.legal)
    }

    #[inline]
    pub fn is_legal(&self, ty: Type) -> bool {
        self.action(ty) == Action::Legal
    }

    /// Whether `ty` is legal in memory too, where there are no booleans.
    #[inline]
    pub fn is_storable(&self, ty: Type) -> bool {
        if ty.is_aggregate() { self.summary(ty).storable } else { !ty.is_bool() && self.is_legal(ty) }
    }

    #[inline]
    pub fn action(&self, ty: Type) -> Action {
        let legal = self.legal;
        if ty.is_in(legal) {
            return Action::Legal;
        }
        if ty.is_vector() && (self.most_lanes(ty) == 1 || !legal.contains(ty.class() & TypeSet::SHAPES)) {
            return Action::Split(self.most_lanes(ty));
        }
        match (ty.kind(), ty.bits()) {
            (Kind::Int, bits) if bits == self.widened(bits) => Action::Narrow(Type::int(bits / 2)),
            (Kind::Int, bits) => Action::Widen(Type::int(self.widened(bits)).like(ty)),
            (Kind::Float | Kind::BFloat, _) => Action::Widen(ty.as_int()),
            (Kind::Array | Kind::Struct, _) if !self.summary(ty).legal => Action::Members,
            _ => Action::Legal,
        }
    }

    /// The length of the longest vector of `ty`'s elements that need not be split.
    pub fn most_lanes(&self, ty: Type) -> u32 {
        let legal = self.legal;
        let is_long = ty.bits() > self.widest() || ty.scalar() == Type::F64;
        if ty.is_pointer() || (is_long && !ty.scalar().is_in(legal)) {
            return 1;
        }
        TypeSet::LENGTHS.into_iter().find(|&(shape, _)| legal.contains(shape)).map_or(1, |(_, lanes)| lanes)
    }

    /// The width in which integers of `bits` bits are computed.
    pub fn widened(&self, bits: u32) -> u32 {
        bits.next_power_of_two().max(self.device.limits().word_bits)
    }

    /// The width that narrowing ends at.
    pub fn widest(&self) -> u32 {
        if Type::I64.is_in(self.legal) { Type::I64.bits() } else { self.device.limits().word_bits }
    }

    /// Whether `ty` can serve as an index, a count or a selector as it is.
    pub fn is_native_index(&self, ty: Type) -> bool {
        Type::int(ty.bits()).is_in(self.legal - TypeSet::I1 - TypeSet::OddInt - TypeSet::WideInt)
    }

    /// The types of the parts of `ty`, whose size has been checked.
    pub fn part_types(&self, ty: Type) -> SmallVec<[Type; 4]> {
        match self.action(ty) {
            Action::Legal => smallvec![ty],
            Action::Widen(wide) => smallvec![wide],
            Action::Narrow(half) => smallvec![half; 2],
            Action::Split(most) => pieces(ty.lanes(), most).map(|lanes| ty.with_lanes(lanes.len() as u32)).collect(),
            Action::Members => self.member_types(ty).collect(),
        }
    }

    pub fn member_types(&self, ty: Type) -> impl Iterator<Item = Type> {
        (0..self.registry.member_count(ty)).filter_map(move |index| self.registry.member(ty, index))
    }

    /// The legal types that `ty` comes apart into in the end.
    pub fn leaf_types(&self, ty: Type) -> Vec<Type> {
        let mut leaves = Vec::new();
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            match self.is_legal(ty) {
                true => leaves.push(ty),
                false => pending.extend(self.part_types(ty).into_iter().rev()),
            }
        }
        leaves
    }

    /// The one legal type in which a value of `ty` is passed and returned.
    pub fn carrier(&self, ty: Type) -> Type {
        match self.leaf_types(ty)[..] {
            [only] => only,
            // A host passes a kernel's vector by its size.
            _ if self.is_soft(ty) && self.is_legal(ty.as_int()) => ty.as_int(),
            ref leaves => self.registry.tuple(leaves),
        }
    }

    /// Refuses a type that would come apart into too many registers.
    pub fn check_size(&self, ty: Type, loc: Loc) -> Result<()> {
        check_part_count(self.summary(ty).weight, loc)
    }

    fn summary(&self, ty: Type) -> Summary {
        if !ty.is_aggregate() {
            let legal = self.is_legal(ty);
            let storable = self.is_storable(ty);
            let words = self.widened(ty.bits()).div_ceil(self.widest());
            return Summary { legal, storable, weight: if storable { 1 } else { u64::from(ty.lanes() * words) } };
        }
        memoized(&self.summaries.walked, ty, || self.summarize_members(ty))
    }

    fn summarize_members(&self, ty: Type) -> Summary {
        let mut summary = Summary { legal: true, storable: true, weight: 0 };
        let mut add = |member: Type, count: u64| {
            let member = self.summary(member);
            summary.legal &= member.legal && count > 0;
            summary.storable &= member.storable && count > 0;
            summary.weight = summary.weight.saturating_add(member.weight.saturating_mul(count));
        };
        match self.registry.type_data(ty) {
            Some(&TypeData::Array { element, length: Some(length), .. }) => add(element, length),
            Some(TypeData::Struct(fields)) => fields.members.iter().for_each(|&member| add(member, 1)),
            _ => {}
        }
        summary.weight = if summary.storable { 1 } else { summary.weight.max(1) };
        summary
    }
}

pub fn check_part_count(count: u64, loc: Loc) -> Result<()> {
    if count <= VALUE_PARTS {
        return Ok(());
    }
    Err(Error::limit(loc, format!("the target lacks this value's type, and it has more than {VALUE_PARTS} parts")))
}

/// The lanes of each piece of a vector, longest piece first.
pub fn pieces(lanes: u32, most: u32) -> impl Iterator<Item = Range<u32>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let (_, count) = TypeSet::LENGTHS.into_iter().find(|&(_, count)| count <= most.min(lanes - start))?;
        start += count;
        Some(start - count..start)
    })
}

//! Interned constants. Each value has one spelling, so equal constants have equal handles.

use cranelift_entity::EntitySet;
use half::{bf16, f16};
use smallvec::SmallVec;

use super::{Kind, Operand, Operands, Registry, Type};
use crate::base::{Const, Func, Global};
use crate::tables::{Opcode, op};

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum ConstData {
    /// A boolean, an integer or a float by its bits, zero-extended. Also a wider integer below 2^64.
    Bits(u64),
    /// An integer of 2^64 or more: its words, lowest first, the last not zero.
    Wide(Box<[u64]>),
    /// A null pointer or handle, or a vector or an aggregate of zeros.
    Null,
    /// Undefined or poison.
    Undef,
    Composite(Box<[Const]>),
    /// The address of a global variable.
    Global(Global),
    /// The address of a function.
    Function(Func),
    /// The address of the `Input` variable with this `BuiltIn` decoration; the type gives its pointee. Being a
    /// constant, it can be asked for while functions compile in parallel.
    BuiltIn(u32),
    /// A scalar specialization constant. Its id keeps it apart from all others.
    Spec {
        id: u32,
        default: Const,
    },
    /// An instruction over constants: a generic one until selection, then one for `OpSpecConstantOp`, or a constant
    /// instruction such as `OpConstantSampler`.
    Op {
        op: Opcode,
        operands: Box<[Operand]>,
    },
}

/// The low `bits` bits.
pub const fn mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// `value`, which has `bits` bits, as a signed number.
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    if bits == 0 || bits >= 64 { value as i64 } else { (value << (64 - bits)) as i64 >> (64 - bits) }
}

impl Registry {
    /// For the kinds that have no method of their own; those keep the spelling unique.
    #[inline]
    pub fn intern_const(&self, ty: Type, data: ConstData) -> Const {
        match data {
            ConstData::Bits(bits) => self.scalar(ty, bits),
            ConstData::Composite(members) => self.composite(ty, &members),
            _ => Const::from_u32(self.constants.intern((ty, data), |key, entry| key == entry, |key| key)),
        }
    }

    /// Nearly all constants are these, so they have a key that is quick to hash and to compare.
    #[inline]
    fn scalar(&self, ty: Type, bits: u64) -> Const {
        let is_match =
            |_: &_, entry: &_| matches!(*entry, (known, ConstData::Bits(held)) if (known, held) == (ty, bits));
        let intern = || Const::from_u32(self.constants.intern((ty, bits), is_match, |_| (ty, ConstData::Bits(bits))));
        self.recent.word(if ty == Type::I32 { bits } else { u64::MAX }, intern)
    }

    #[inline]
    pub fn const_type(&self, constant: Const) -> Type {
        self.recent.get(constant).map_or_else(|| self.look_up(constant).0, |(ty, _)| ty)
    }

    #[inline(never)]
    fn look_up(&self, constant: Const) -> &(Type, ConstData) {
        let entry = self.constants.get(constant.as_u32());
        self.recent.set(constant, entry.0, if let ConstData::Bits(bits) = entry.1 { Some(bits) } else { None });
        entry
    }

    #[inline]
    pub fn const_data(&self, constant: Const) -> &ConstData {
        &self.constants.get(constant.as_u32()).1
    }

    /// The bound for side tables indexed by [`Const`].
    pub fn const_count(&self) -> usize {
        self.constants.len()
    }

    /// A number of any type from its bits, zero-extended or cut to fit; in every lane of a vector.
    #[inline]
    pub fn bits(&self, ty: Type, bits: u64) -> Const {
        self.splat(ty, self.scalar(ty.scalar(), bits & mask(ty.bits())))
    }

    /// An integer, sign-extended or cut to fit; in every lane of a vector.
    pub fn int(&self, ty: Type, value: i64) -> Const {
        if ty.bits() <= 64 || value >= 0 {
            return self.bits(ty, value as u64);
        }
        let mut words = vec![u64::MAX; ty.bits().div_ceil(64) as usize];
        words[0] = value as u64;
        self.wide(ty, words)
    }

    /// An integer from its words, lowest first, zero-extended or cut to fit; in every lane of a vector.
    pub fn wide(&self, ty: Type, mut words: Vec<u64>) -> Const {
        words.truncate(ty.bits().div_ceil(64) as usize);
        if let Some(partial) = words.get_mut(ty.bits() as usize / 64) {
            *partial &= mask(ty.bits() % 64);
        }
        while words.last() == Some(&0) {
            words.pop();
        }
        match words[..] {
            [] => self.bits(ty, 0),
            [low] => self.bits(ty, low),
            _ => self.splat(ty, self.intern_const(ty.scalar(), ConstData::Wide(words.into()))),
        }
    }

    pub fn u32(&self, value: u32) -> Const {
        self.bits(Type::I32, value.into())
    }

    pub fn bool(&self, value: bool) -> Const {
        self.bits(Type::BOOL, value.into())
    }

    /// A float, rounded to nearest; in every lane of a vector.
    pub fn float(&self, ty: Type, value: f64) -> Const {
        let bits = match (ty.kind(), ty.bits()) {
            (Kind::BFloat, _) => bf16::from_f64(value).to_bits().into(),
            (_, 16) => f16::from_f64(value).to_bits().into(),
            (_, 32) => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        };
        self.bits(ty, bits)
    }

    /// Zero, of any type.
    pub fn null(&self, ty: Type) -> Const {
        self.intern_const(ty, if ty.is_numeric() && !ty.is_vector() { ConstData::Bits(0) } else { ConstData::Null })
    }

    pub fn undef(&self, ty: Type) -> Const {
        self.intern_const(ty, ConstData::Undef)
    }

    pub fn composite(&self, ty: Type, members: &[Const]) -> Const {
        if members.iter().all(|&member| self.is_null(member)) {
            self.null(ty)
        } else if members.iter().all(|&member| *self.const_data(member) == ConstData::Undef) {
            self.undef(ty)
        } else {
            let is_match = |_: &_, (known, data): &(Type, ConstData)| {
                *known == ty && matches!(data, ConstData::Composite(held) if **held == *members)
            };
            Const::from_u32(
                self.constants.intern((ty, members), is_match, |_| (ty, ConstData::Composite(members.into()))),
            )
        }
    }

    /// `scalar` in every lane of `ty`; itself if `ty` is no vector.
    #[inline]
    pub fn splat(&self, ty: Type, scalar: Const) -> Const {
        if ty.is_vector() {
            self.composite(ty, &SmallVec::<[Const; 16]>::from_elem(scalar, ty.lanes() as usize))
        } else {
            scalar
        }
    }

    /// The address of `global`, as a byte pointer.
    pub fn address_of(&self, global: Global) -> Const {
        self.intern_const(Type::pointer(self.globals[global].space), ConstData::Global(global))
    }

    pub fn is_null(&self, constant: Const) -> bool {
        matches!(self.const_data(constant), ConstData::Bits(0) | ConstData::Null)
    }

    pub fn is_undef(&self, operand: Operand) -> bool {
        operand.as_const().is_some_and(|constant| *self.const_data(constant) == ConstData::Undef)
    }

    /// A member, an element or a lane, if it is known before specialization.
    pub fn const_member(&self, constant: Const, index: u64) -> Option<Const> {
        let member = || self.member(self.const_type(constant), index);
        match self.const_data(constant) {
            ConstData::Composite(members) => members.get(usize::try_from(index).ok()?).copied(),
            ConstData::Null => Some(self.null(member()?)),
            ConstData::Undef => Some(self.undef(member()?)),
            _ => None,
        }
    }

    /// The operands of a constant expression, or the members of a composite.
    pub fn const_parts(&self, constant: Const) -> Operands {
        match self.const_data(constant) {
            ConstData::Op { operands, .. } => operands.iter().copied().collect(),
            ConstData::Composite(members) => members.iter().map(|&member| member.into()).collect(),
            _ => Operands::new(),
        }
    }

    /// The globals whose address is in these constants, or in the initializers of those globals.
    pub fn globals_named_by(&self, mut pending: Vec<Const>) -> EntitySet<Global> {
        let mut named = EntitySet::new();
        let mut seen = EntitySet::new();
        while let Some(constant) = pending.pop() {
            match self.const_data(constant) {
                &ConstData::Global(global) if named.insert(global) => pending.extend(self.globals[global].init),
                ConstData::Composite(_) | ConstData::Op { .. } if seen.insert(constant) => {
                    pending.extend(self.const_parts(constant).iter().filter_map(|part| part.as_const()));
                }
                _ => {}
            }
        }
        named
    }

    /// The globals whose address is in an initializer.
    pub fn globals_in_initializers(&self) -> EntitySet<Global> {
        self.globals_named_by(self.live_globals().filter_map(|(_, data)| data.init).collect())
    }

    /// The global whose address `operand` is.
    #[inline]
    pub fn as_global(&self, operand: Operand) -> Option<Global> {
        if let ConstData::Global(global) = *self.const_data(operand.as_const()?) { Some(global) } else { None }
    }

    /// What `address` is under any casts.
    pub fn without_casts(&self, mut address: Const) -> &ConstData {
        loop {
            match self.const_data(address) {
                ConstData::Op { op: op::G_BITCAST | op::G_ADDRSPACE_CAST, operands }
                    if let [Operand::Const(inner)] = operands[..] =>
                {
                    address = inner
                }
                data => return data,
            }
        }
    }

    /// The number that `address` is made of, such as that of a function.
    pub fn address_as_bits(&self, address: Const) -> Option<u64> {
        match self.without_casts(address) {
            ConstData::Op { op: op::G_INTTOPTR, operands } => self.as_bits(*operands.first()?),
            _ => None,
        }
    }

    /// The bytes that `global` starts with, up to the first zero. `None` if it has no initializer.
    pub fn c_string(&self, global: Global) -> Option<Vec<u8>> {
        let characters = self.const_parts(self.globals[global].init?);
        Some(
            characters
                .iter()
                .map_while(|&it| self.as_bits(it).filter(|&byte| byte != 0))
                .map(|byte| byte as u8)
                .collect(),
        )
    }

    /// The words of a scalar number of any width, lowest first. Those that are left out are zero.
    pub fn as_words(&self, constant: Const) -> Option<&[u64]> {
        match self.const_data(constant) {
            ConstData::Bits(word) => Some(std::slice::from_ref(word)),
            ConstData::Wide(words) => Some(words),
            _ => None,
        }
    }

    /// The bits of a constant number below 2^64, or of each lane if all are alike.
    #[inline]
    pub fn as_bits(&self, operand: Operand) -> Option<u64> {
        let constant = operand.as_const()?;
        match self.recent.get(constant) {
            Some((_, Some(bits))) => Some(bits.into()),
            _ => self.any_bits(constant),
        }
    }

    #[inline(never)]
    fn any_bits(&self, constant: Const) -> Option<u64> {
        let (ty, data) = self.constants.get(constant.as_u32());
        match data {
            &ConstData::Bits(bits) => Some(bits),
            ConstData::Null if ty.is_numeric() => Some(0),
            ConstData::Composite(lanes) if ty.is_vector() && lanes.iter().all(|lane| *lane == lanes[0]) => {
                match self.const_data(lanes[0]) {
                    &ConstData::Bits(bits) => Some(bits),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// Like [`Registry::as_bits`], for an integer read as signed.
    pub fn as_signed(&self, operand: Operand) -> Option<i64> {
        let width = self.const_type(operand.as_const()?).bits();
        let value = sign_extend(self.as_bits(operand)?, width);
        (width <= 64 || value >= 0).then_some(value)
    }

    /// Like [`Registry::as_bits`], for a float.
    pub fn as_float(&self, operand: Operand) -> Option<f64> {
        let ty = self.const_type(operand.as_const()?);
        let bits = self.as_bits(operand)?;
        match (ty.kind(), ty.bits()) {
            (Kind::BFloat, _) => Some(bf16::from_bits(bits as u16).to_f64()),
            (Kind::Float, 16) => Some(f16::from_bits(bits as u16).to_f64()),
            (Kind::Float, 32) => Some(f32::from_bits(bits as u32).into()),
            (Kind::Float, _) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }
}

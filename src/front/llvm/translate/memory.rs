//! Variables, loads, stores and atomics.

use super::body::BodyBuilder;
use super::operation::Value;
use crate::base::Result;
use crate::front::llvm::translate::types;
use crate::front::llvm::unsupported;
use crate::ir::{Flags, Operand, Operands, Space, Type};
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::{Opcode, op};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcquireRelease,
    Sequential,
}

/// With whom and how strongly an atomic operation synchronizes.
#[derive(Clone, Copy)]
pub struct Atomicity {
    /// A SPIR-V `Scope`.
    pub scope: u32,
    pub ordering: Ordering,
}

/// How a load or a store touches memory.
#[derive(Clone, Copy)]
pub struct Access {
    pub is_volatile: bool,
    /// In bytes; the type's own if there is none.
    pub align: Option<u64>,
    pub atomicity: Option<Atomicity>,
}

/// The scope that `syncscope` names. The widest is right for any that is not known.
pub fn scope_named(name: &[u8]) -> u32 {
    match name {
        b"singlethread" | b"work_item" => Scope::Invocation,
        b"subgroup" | b"sub_group" | b"wavefront" => Scope::Subgroup,
        b"workgroup" | b"work_group" | b"block" => Scope::Workgroup,
        b"device" | b"agent" => Scope::Device,
        _ => Scope::CrossDevice,
    }
}

/// The operations of `atomicrmw`, in the order of their numbers in bitcode.
pub const ATOMIC_UPDATES: [(&str, Opcode); 21] = [
    ("xchg", op::G_ATOMIC_XCHG),
    ("add", op::G_ATOMIC_ADD),
    ("sub", op::G_ATOMIC_SUB),
    ("and", op::G_ATOMIC_AND),
    ("nand", op::G_ATOMIC_NAND),
    ("or", op::G_ATOMIC_OR),
    ("xor", op::G_ATOMIC_XOR),
    ("max", op::G_ATOMIC_MAX),
    ("min", op::G_ATOMIC_MIN),
    ("umax", op::G_ATOMIC_UMAX),
    ("umin", op::G_ATOMIC_UMIN),
    ("fadd", op::G_ATOMIC_FADD),
    ("fsub", op::G_ATOMIC_FSUB),
    ("fmax", op::G_ATOMIC_FMAX),
    ("fmin", op::G_ATOMIC_FMIN),
    ("uinc_wrap", op::G_ATOMIC_UINC_WRAP),
    ("udec_wrap", op::G_ATOMIC_UDEC_WRAP),
    ("usub_cond", op::G_ATOMIC_USUB_COND),
    ("usub_sat", op::G_ATOMIC_USUB_SAT),
    ("fmaximum", op::G_ATOMIC_FMAXIMUM),
    ("fminimum", op::G_ATOMIC_FMINIMUM),
];

impl super::Site<'_> {
    /// An alignment as one word. A greater one promises no more that SPIR-V could use.
    #[inline]
    pub fn alignment(self, bytes: u64) -> Result<u32> {
        if !bytes.is_power_of_two() {
            return Err(self.error(format!("an alignment is a power of two, not {bytes}")));
        }
        Ok(bytes.min(1 << 31) as u32)
    }
}

pub(super) fn volatility(is_volatile: bool) -> Flags {
    if is_volatile { Flags::VOLATILE } else { Flags::empty() }
}

impl BodyBuilder<'_> {
    #[inline]
    fn alignment(&self, align: Option<u64>, ty: Type) -> Result<Operand> {
        self.site.require_sized(ty)?;
        self.site
            .alignment(align.unwrap_or_else(|| self.around.target.align_of(self.site.registry, ty)))
            .map(Operand::Lit)
    }

    #[inline]
    pub(super) fn address(&self, pointer: Value) -> Result<Operand> {
        self.site.require(pointer.ty.is_pointer() && !pointer.ty.is_vector(), pointer.ty, "a pointer")?;
        Ok(pointer.operand)
    }

    /// LLVM orders all memory at once, where SPIR-V names each kind.
    fn semantics(&self, ordering: Ordering) -> Operand {
        let order = match ordering {
            Ordering::Relaxed => return self.site.registry.u32(0).into(),
            Ordering::Acquire => MemorySemantics::Acquire,
            Ordering::Release => MemorySemantics::Release,
            Ordering::AcquireRelease => MemorySemantics::AcquireRelease,
            Ordering::Sequential => MemorySemantics::SequentiallyConsistent,
        };
        self.site.registry.u32(order | MemorySemantics::WorkgroupMemory | MemorySemantics::CrossWorkgroupMemory).into()
    }

    /// The scope and the semantics of an atomic access to a `ty`, which must not be ordered as `forbidden`.
    fn synchronization(&self, atomicity: Atomicity, ty: Type, forbidden: &[Ordering]) -> Result<[Operand; 2]> {
        if ty.is_pointer() && ty.is_vector() {
            return Err(unsupported(self.site.at, "an atomic access to a vector of pointers"));
        }
        let bits = self.site.registry.scalar_bits(ty) * ty.lanes();
        self.site.require(bits >= 8 && bits.is_power_of_two(), ty, "a number or a pointer of 8, 16, 32 … bits")?;
        if forbidden.contains(&atomicity.ordering) {
            return Err(self.site.error("this access cannot have that memory ordering"));
        }
        Ok([self.site.registry.u32(atomicity.scope).into(), self.semantics(atomicity.ordering)])
    }

    pub fn alloca(&mut self, ty: Type, count: Option<Value>, align: Option<u64>, space: Space) -> Result<Value> {
        let site = self.site;
        let align = self.alignment(align, ty)?;
        let pointer = Type::pointer(Space::Function);
        let none = Flags::empty();
        if let Some(count) = count {
            site.require(count.ty.is_int() && !count.ty.is_vector(), count.ty, "an integer count")?;
        }
        let variable = match count.map(|count| (count.operand, site.registry.as_bits(count.operand))) {
            None | Some((_, Some(1))) => self.emit(op::G_ALLOCA, none, pointer, &[ty.into(), align])?,
            Some((_, Some(length))) => {
                let array = types::array(site.registry, ty, length, site.at)?;
                self.emit(op::G_ALLOCA, none, pointer, &[array.into(), align])?
            }
            Some((count, None)) => self.emit(op::G_ALLOCA, none, pointer, &[ty.into(), align, count])?,
        };
        match space {
            Space::Function => Ok(variable),
            Space::Generic => self.emit(op::G_ADDRSPACE_CAST, none, Type::pointer(space), &[variable.operand]),
            _ => Err(unsupported(site.at, &format!("an `alloca` in {space:?} memory"))),
        }
    }

    #[inline]
    pub fn load(&mut self, ty: Type, pointer: Value, access: Access) -> Result<Value> {
        let address = self.address(pointer)?;
        let flags = volatility(access.is_volatile);
        let Some(atomicity) = access.atomicity else {
            let operands = [address, self.alignment(access.align, ty)?];
            return self.emit_common(op::G_LOAD, flags, ty, &operands);
        };
        let [scope, semantics] = self.synchronization(atomicity, ty, &[Ordering::Release, Ordering::AcquireRelease])?;
        let bits = self.emit(op::G_ATOMIC_LOAD, flags, as_scalar(ty), &[address, scope, semantics])?;
        self.add(self.site.cast(op::G_BITCAST, Flags::empty(), bits, ty)?)
    }

    #[inline]
    pub fn store(&mut self, pointer: Value, value: Value, access: Access) -> Result<Value> {
        let address = self.address(pointer)?;
        let flags = volatility(access.is_volatile);
        let Some(atomicity) = access.atomicity else {
            let operands = [address, value.operand, self.alignment(access.align, value.ty)?];
            return self.emit_common(op::G_STORE, flags, Type::VOID, &operands);
        };
        let [scope, semantics] =
            self.synchronization(atomicity, value.ty, &[Ordering::Acquire, Ordering::AcquireRelease])?;
        let bits = self.add(self.site.cast(op::G_BITCAST, Flags::empty(), value, as_scalar(value.ty))?)?;
        self.emit(op::G_ATOMIC_STORE, flags, Type::VOID, &[address, scope, semantics, bits.operand])
    }

    /// `atomicrmw`, whose `operation` is one of [`ATOMIC_UPDATES`].
    pub fn atomic_update(
        &mut self,
        (_, op): (&str, Opcode),
        pointer: Value,
        value: Value,
        is_volatile: bool,
        atomicity: Atomicity,
    ) -> Result<Value> {
        let ty = value.ty;
        let [scope, semantics] = self.synchronization(atomicity, ty, &[])?;
        self.emit(op, volatility(is_volatile), ty, &[self.address(pointer)?, scope, semantics, value.operand])
    }

    /// One update for each lane of `value`.
    pub fn atomic_updates(
        &mut self,
        operation: (&str, Opcode),
        pointer: Value,
        value: Value,
        is_volatile: bool,
        atomicity: Atomicity,
    ) -> Result<Value> {
        let site = self.site;
        site.registry.spend_lanes(value.ty, site.loc())?;
        let mut old = Operands::new();
        for lane in 0..value.ty.lanes() {
            let lane = Value::of(site.registry, site.registry.u32(lane));
            let part = self.add(site.extract_element(value, lane)?)?;
            let address = self.add(site.element_address(Flags::INBOUNDS, part.ty, pointer, &[lane])?)?;
            old.push(self.atomic_update(operation, address, part, is_volatile, atomicity)?.operand);
        }
        self.emit(op::G_CONSTRUCT, Flags::empty(), value.ty, &old)
    }

    /// `cmpxchg`, of a pointer, the expected value and the new one.
    pub fn compare_exchange(
        &mut self,
        [pointer, expected, value]: [Value; 3],
        is_volatile: bool,
        success: Atomicity,
        failure: Ordering,
    ) -> Result<Value> {
        let ty = value.ty;
        let none = Flags::empty();
        let on_failure = Atomicity { ordering: failure, ..success };
        let [scope, if_unequal] =
            self.synchronization(on_failure, ty, &[Ordering::Release, Ordering::AcquireRelease])?;
        // SPIR-V wants success to be ordered at least as strongly as failure.
        let if_equal = self.semantics(match (success.ordering, failure) {
            (Ordering::Relaxed, _) | (_, Ordering::Sequential) => failure,
            (Ordering::Release, Ordering::Acquire) => Ordering::AcquireRelease,
            (ordering, _) => ordering,
        });
        let operands = [self.address(pointer)?, scope, if_equal, if_unequal, value.operand, expected.operand];
        let old = self.emit(op::G_ATOMIC_CMPXCHG, volatility(is_volatile), ty, &operands)?.operand;
        let was_equal = self.emit(op::G_ICMP_EQ, none, Type::BOOL, &[old, expected.operand])?.operand;
        self.emit(op::G_CONSTRUCT, none, self.site.registry.tuple(&[ty, Type::BOOL]), &[old, was_equal])
    }

    pub fn fence(&mut self, atomicity: Atomicity) -> Result<Value> {
        let operands = self.synchronization(atomicity, Type::I32, &[Ordering::Relaxed])?;
        self.emit(op::G_FENCE, Flags::empty(), Type::VOID, &operands)
    }
}

/// Atomic loads and stores move a vector as one integer.
fn as_scalar(ty: Type) -> Type {
    if ty.is_vector() { Type::int((ty.bits() * ty.lanes()).min(Type::MAX_BITS)) } else { ty }
}

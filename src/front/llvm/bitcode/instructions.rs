//! The record of each instruction but `call`.

use llvm_bitcode::schema::blocks::FunctionCode as Code;
use smallvec::SmallVec;

use super::body::{BodyReader, Fields};
use super::stream::{alignment, damaged, signed};
use crate::base::Result;
use crate::front::llvm::translate::body::BodyBuilder;
use crate::front::llvm::translate::memory::{ATOMIC_UPDATES, Access, Atomicity, Ordering, scope_named};
use crate::front::llvm::translate::operation::{FloatPredicate, Operation, Value};
use crate::front::llvm::translate::{EXCEPTIONS, INDIRECT_BRANCHES, Site};
use crate::front::llvm::unsupported;
use crate::ir::{Flags, Type};
use crate::tables::{Opcode, op};

impl BodyReader<'_> {
    #[inline]
    pub fn instruction(&mut self, code: Option<Code>, fields: &mut Fields<'_>) -> Result<Value> {
        let site = self.builder.site;
        let operation = match code.ok_or_else(|| unsupported(site.at, "an instruction of a newer LLVM"))? {
            Code::UnOp => {
                let value = self.typed_value(fields)?;
                let _ = fields.take()?;
                site.unary(op::G_FNEG, fast_math(fields.optional()), value)
            }
            Code::Freeze => site.unary(op::G_FREEZE, Flags::empty(), self.typed_value(fields)?),
            Code::BinOp => {
                let (a, b) = self.pair(fields)?;
                return self.builder.add(binary(site, fields.take()?, fields.optional(), a, b)?);
            }
            Code::Cast => {
                let value = self.typed_value(fields)?;
                let to = self.ty(fields)?;
                cast(site, fields.take()?, fields.optional(), value, to)
            }
            Code::Cmp2 => {
                let (a, b) = self.pair(fields)?;
                compare(site, fields.take()?, fields.optional(), a, b)
            }
            Code::Vselect => {
                let (a, b) = self.pair(fields)?;
                let test = self.typed_value(fields)?;
                site.select(fast_math(fields.optional()), test, a, b)
            }
            Code::Gep => {
                let flags = flags_by_bit(fields.take()?, &[Flags::INBOUNDS, Flags::empty(), Flags::NUW]);
                let element = self.ty(fields)?;
                let base = self.typed_value(fields)?;
                let mut indices = SmallVec::<[Value; 6]>::new();
                while !fields.rest.is_empty() {
                    indices.push(self.typed_value(fields)?);
                }
                site.element_address(flags, element, base, &indices)
            }
            Code::ExtractElt => site.extract_element(self.typed_value(fields)?, self.typed_value(fields)?),
            Code::InsertElt => {
                let vector = self.typed_value(fields)?;
                site.insert_element(vector, self.value(fields, vector.ty.scalar())?, self.typed_value(fields)?)
            }
            Code::ShuffleVec => {
                let (a, b) = self.pair(fields)?;
                site.shuffle(a, b, self.typed_value(fields)?)
            }
            Code::ExtractVal => site.extract_value(self.typed_value(fields)?, fields.rest),
            Code::InsertVal => site.insert_value(self.typed_value(fields)?, self.typed_value(fields)?, fields.rest),
            Code::Call => return self.call(fields),
            Code::Phi => return self.phi(fields),
            code @ (Code::Ret | Code::Br | Code::Switch | Code::Unreachable) => return self.terminator(code, fields),
            code => return self.memory_instruction(code, fields),
        };
        self.builder.add(operation?)
    }

    /// Reads two values of one type.
    #[inline(always)]
    fn pair(&mut self, fields: &mut Fields<'_>) -> Result<(Value, Value)> {
        let first = self.typed_value(fields)?;
        Ok((first, self.value(fields, first.ty)?))
    }

    fn phi(&mut self, fields: &mut Fields<'_>) -> Result<Value> {
        let ty = self.ty(fields)?;
        let (pairs, flags) = fields.rest.as_chunks();
        let mut incoming = SmallVec::<[_; 8]>::new();
        for &[distance, block] in pairs {
            incoming.push((self.numbered_value(self.absolute(signed(distance) as u64), ty)?, self.block(block)?));
        }
        self.builder.phi(flags.first().map_or(Flags::empty(), |&bits| fast_math(bits)), ty, &incoming)
    }

    fn terminator(&mut self, code: Code, fields: &mut Fields<'_>) -> Result<Value> {
        match (code, fields.rest) {
            (Code::Ret, []) => self.builder.ret(None),
            (Code::Ret, _) => self.typed_value(fields).and_then(|value| self.builder.ret(Some(value))),
            (Code::Br, &[target]) => self.builder.jump(self.block(target)?),
            (Code::Br, _) => {
                let if_true = self.block(fields.take()?)?;
                let if_false = self.block(fields.take()?)?;
                let test = self.value(fields, Type::BOOL)?;
                self.builder.branch(test, if_true, if_false)
            }
            (Code::Switch, _) => {
                let ty = self.ty(fields)?;
                let selector = self.value(fields, ty)?;
                let default = self.block(fields.take()?)?;
                let case = |&[value, target]: &[u64; 2]| {
                    Ok((self.values.value(value as usize, fields.at)?, self.block(target)?))
                };
                let cases = fields.rest.as_chunks().0.iter().map(case).collect::<Result<Vec<_>>>()?;
                self.builder.switch(selector, default, &cases)
            }
            _ => self.builder.unreachable(),
        }
    }

    fn memory_instruction(&mut self, code: Code, fields: &mut Fields<'_>) -> Result<Value> {
        let at = fields.at;
        match code {
            Code::Alloca => {
                let ty = self.ty(fields)?;
                let count_type = self.ty(fields)?;
                let count = fields.take()?;
                let bits = fields.take()?;
                // Three flags lie between the low and the high bits of the alignment.
                let align = alignment(bits & 0x1f | (bits >> 8 & 7) << 5, at)?;
                let count = self.numbered_value(count as usize, count_type)?;
                let space = self.builder.around.target.spaces.space(fields.optional(), at)?;
                self.builder.alloca(ty, Some(count), align, space)
            }
            Code::Load | Code::LoadAtomic => {
                let pointer = self.typed_value(fields)?;
                let ty = self.ty(fields)?;
                let access = self.access(fields, code == Code::LoadAtomic)?;
                self.builder.load(ty, pointer, access)
            }
            Code::Store | Code::StoreAtomic => {
                let pointer = self.typed_value(fields)?;
                let value = self.typed_value(fields)?;
                let access = self.access(fields, code == Code::StoreAtomic)?;
                self.builder.store(pointer, value, access)
            }
            Code::AtomicRmw => {
                let pointer = self.typed_value(fields)?;
                let value = self.typed_value(fields)?;
                const ELEMENTWISE: u64 = 1 << 5;
                let code = fields.take()?;
                let operation = numbered(&ATOMIC_UPDATES, code & !ELEMENTWISE, at)?;
                let is_volatile = fields.take()? != 0;
                let atomicity = self.atomicity(fields)?;
                let update =
                    if code & ELEMENTWISE != 0 { BodyBuilder::atomic_updates } else { BodyBuilder::atomic_update };
                update(&mut self.builder, operation, pointer, value, is_volatile, atomicity)
            }
            Code::AtomicCmpXchg => {
                let pointer = self.typed_value(fields)?;
                let (expected, value) = self.pair(fields)?;
                let is_volatile = fields.take()? != 0;
                let success = self.atomicity(fields)?;
                self.builder.compare_exchange([pointer, expected, value], is_volatile, success, ordering(fields)?)
            }
            Code::Fence => self.builder.fence(self.atomicity(fields)?),
            Code::Invoke | Code::LandingPad | Code::Resume | Code::CatchSwitch | Code::CatchPad => {
                Err(unsupported(at, EXCEPTIONS))
            }
            Code::CatchRet | Code::CleanupPad | Code::CleanupRet => Err(unsupported(at, EXCEPTIONS)),
            Code::IndirectBr | Code::CallBr => Err(unsupported(at, INDIRECT_BRANCHES)),
            Code::VaArg => {
                let list_type = self.tables.types.get(fields.take()?, at)?;
                let list = self.value(fields, list_type)?;
                self.builder.va_arg(list, self.tables.types.get(fields.take()?, at)?)
            }
            _ => Err(unsupported(at, "an instruction as an older LLVM wrote it")),
        }
    }

    #[inline]
    fn access(&self, fields: &mut Fields<'_>, is_atomic: bool) -> Result<Access> {
        let align = alignment(fields.take()?, fields.at)?;
        let is_volatile = fields.take()? != 0;
        Ok(Access { align, is_volatile, atomicity: if is_atomic { Some(self.atomicity(fields)?) } else { None } })
    }

    fn atomicity(&self, fields: &mut Fields<'_>) -> Result<Atomicity> {
        let ordering = ordering(fields)?;
        let scope = self.tables.sync_scopes.get(fields.take()? as usize).copied().unwrap_or(scope_named(b""));
        Ok(Atomicity { scope, ordering })
    }
}

fn ordering(fields: &mut Fields<'_>) -> Result<Ordering> {
    use Ordering::{Acquire, AcquireRelease, Relaxed, Release, Sequential};
    numbered(&[Relaxed, Relaxed, Relaxed, Acquire, Release, AcquireRelease, Sequential], fields.take()?, fields.at)
}

#[inline]
fn numbered<T: Copy>(table: &[T], number: u64, at: usize) -> Result<T> {
    let entry = usize::try_from(number).ok().and_then(|number| table.get(number));
    entry.copied().ok_or_else(|| damaged(at, "an operation has an unknown number"))
}

/// The flags whose bits are set, given the flag of each bit from the lowest.
#[inline]
fn flags_by_bit(bits: u64, meanings: &[Flags]) -> Flags {
    if bits == 0 {
        return Flags::empty();
    }
    meanings.iter().enumerate().filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, &flag)| flag).collect()
}

#[inline]
pub(super) fn fast_math(bits: u64) -> Flags {
    use Flags as F;
    flags_by_bit(bits, &[F::FAST_MATH, F::NNAN, F::NINF, F::NSZ, F::ARCP, F::CONTRACT, F::AFN, F::REASSOC])
}

/// What the two lowest bits mean on any integer operation. Each operation keeps the flags that it can have.
#[inline]
fn integer_flags(bits: u64) -> Flags {
    flags_by_bit(bits, &[Flags::NUW | Flags::EXACT | Flags::DISJOINT | Flags::NNEG, Flags::NSW])
}

#[inline(always)]
pub(super) fn binary(site: Site<'_>, code: u64, bits: u64, a: Value, b: Value) -> Result<Operation> {
    use op::*;
    const INTEGER: [Opcode; 13] =
        [G_ADD, G_SUB, G_MUL, G_UDIV, G_SDIV, G_UREM, G_SREM, G_SHL, G_LSHR, G_ASHR, G_AND, G_OR, G_XOR];
    // Floats take the numbers of the signed operations.
    const FLOAT: [Opcode; 7] = [G_FADD, G_FSUB, G_FMUL, G_UDIV, G_FDIV, G_UREM, G_FREM];
    match a.ty.is_float() {
        true => site.binary(numbered(&FLOAT, code, site.at)?, fast_math(bits), a, b),
        false => site.binary(numbered(&INTEGER, code, site.at)?, integer_flags(bits), a, b),
    }
}

pub(super) fn cast(site: Site<'_>, code: u64, bits: u64, value: Value, to: Type) -> Result<Operation> {
    use op::*;
    #[rustfmt::skip]
    const CASTS: [Opcode; 14] = [
        G_TRUNC, G_ZEXT, G_SEXT, G_FPTOUI, G_FPTOSI, G_UITOFP, G_SITOFP, G_FPTRUNC, G_FPEXT, G_PTRTOINT, G_INTTOPTR,
        G_BITCAST, G_ADDRSPACE_CAST, G_PTRTOINT,
    ];
    let flags = if value.ty.is_float() { fast_math(bits) } else { integer_flags(bits) };
    site.cast(numbered(&CASTS, code, site.at)?, flags, value, to)
}

pub(super) fn compare(site: Site<'_>, predicate: u64, bits: u64, a: Value, b: Value) -> Result<Operation> {
    use op::*;
    const FIRST_INTEGER: u64 = 32;
    const INTEGER: [Opcode; 10] = [
        G_ICMP_EQ, G_ICMP_NE, G_ICMP_UGT, G_ICMP_UGE, G_ICMP_ULT, G_ICMP_ULE, G_ICMP_SGT, G_ICMP_SGE, G_ICMP_SLT,
        G_ICMP_SLE,
    ];
    match FloatPredicate::numbered(predicate) {
        Some(predicate) => site.compare_floats(predicate, fast_math(bits), a, b),
        None => site.compare_integers(numbered(&INTEGER, predicate.wrapping_sub(FIRST_INTEGER), site.at)?, a, b),
    }
}

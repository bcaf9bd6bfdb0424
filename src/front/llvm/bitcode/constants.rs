//! The table of values, and the blocks of constants that fill it.

use hashbrown::HashMap;
use llvm_bitcode::schema::blocks::ConstantsCodes as Code;
use smallvec::SmallVec;

use super::instructions::{binary, cast, compare};
use super::stream::{BlockReader, Record, damaged, signed, text};
use super::types::Types;
use crate::base::{Const, Error, Result, limits};
use crate::front::llvm::translate::calls::Assembly;
use crate::front::llvm::translate::intrinsics::Intrinsic;
use crate::front::llvm::translate::operation::Value;
use crate::front::llvm::translate::symbols::GlobalValue;
use crate::front::llvm::translate::unsupported::deferrable;
use crate::front::llvm::translate::{INDIRECT_BRANCHES, Site, constants, intern};
use crate::front::llvm::{past_limit, unsupported};
use crate::ir::{Flags, Registry, Type};
use crate::tables::op;

/// What a value number stands for.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    /// `depth` is how deeply a constant nests.
    Value {
        value: Value,
        depth: u32,
    },
    Intrinsic(Intrinsic),
    Assembly(Assembly),
    /// A constant whose parts may come later in its block.
    Unresolved,
    /// A constant of the module that MIR cannot hold. It is an error only where it is used.
    Refused,
}

impl Slot {
    pub fn of(value: Value) -> Slot {
        Slot::Value { value, depth: 0 }
    }

    pub fn of_global(registry: &Registry, global: GlobalValue) -> Slot {
        match global {
            GlobalValue::Address(address) => Slot::of(Value::of(registry, address)),
            GlobalValue::Intrinsic(intrinsic) => Slot::Intrinsic(intrinsic),
        }
    }
}

/// The values in scope, by their numbers.
#[derive(Default)]
pub(super) struct Values {
    /// The module's, and then those of a function.
    slots: Vec<Slot>,
    is_in_function: bool,
}

impl Values {
    pub fn of_module(globals: Vec<Slot>) -> Self {
        Values { slots: globals, is_in_function: false }
    }

    /// Leaves only the values of the `module`, which it has already unless it is new.
    pub fn enter_function(&mut self, module: &[Slot]) {
        self.slots.truncate(module.len());
        self.slots.extend_from_slice(&module[self.slots.len()..]);
        self.is_in_function = true;
    }

    pub fn into_slots(self) -> Vec<Slot> {
        self.slots
    }

    /// The number that the next value gets.
    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    #[inline]
    pub fn push(&mut self, slot: Slot) {
        self.slots.push(slot);
    }

    #[inline]
    pub fn get(&self, id: usize) -> Option<&Slot> {
        self.slots.get(id)
    }

    #[inline]
    pub fn value(&self, id: usize, at: usize) -> Result<Value> {
        match self.get(id) {
            Some(&Slot::Value { value, .. }) => Ok(value),
            Some(Slot::Refused) => Err(unsupported(at, "a constant with a `blockaddress` or a type such as `fp128`")),
            _ => Err(damaged(at, "a number does not name a value")),
        }
    }

    pub fn constant(&self, id: usize, at: usize) -> Result<Const> {
        self.value(id, at)?.operand.as_const().ok_or_else(|| damaged(at, "a number does not name a constant"))
    }

    /// What stands for a constant that has given `error`. In a function, the whole body does.
    fn refused(&self, error: Error) -> Result<Slot> {
        if self.is_in_function { Err(error) } else { deferrable(error).map(|_| Slot::Refused) }
    }

    /// Appends the constants of `blocks`, and resolves `aliases`, each of which is a value number and its record.
    pub fn read_constants<'a, 's>(
        &mut self,
        registry: &Registry,
        types: &Types,
        blocks: impl Iterator<Item = BlockReader<'a, 's>>,
        aliases: &[(usize, &Record<'a>)],
        record: &mut Record<'a>,
    ) -> Result<()> {
        let first = aliases.first().map_or(self.len(), |&(id, _)| id);
        let mut waiting = HashMap::new();
        for &(id, record) in aliases {
            waiting.insert(id, Waiting::Alias(record.clone()));
        }
        for mut block in blocks {
            let mut ty = Ok(Type::I32);
            while block.next_record(record)? {
                if record.kind() == Some(Code::Settype) {
                    ty = types.get(record.field(0)?, record.at);
                    continue;
                }
                let slot = ty.clone().and_then(|ty| {
                    let slot = literal(Site { registry, at: record.at }, ty, record)?;
                    if slot.is_none() {
                        waiting.insert(self.len(), Waiting::Constant(ty, record.clone()));
                    }
                    Ok(slot.unwrap_or(Slot::Unresolved))
                });
                self.push(slot.or_else(|error| self.refused(error))?);
            }
        }
        let ids = first..if waiting.is_empty() { first } else { self.len() };
        let mut resolver = Resolver { registry, types, values: self, waiting };
        ids.into_iter().try_for_each(|id| resolver.resolve(id, 0))
    }
}

/// A constant that refers to no other.
#[inline]
fn literal(site: Site<'_>, ty: Type, record: &Record<'_>) -> Result<Option<Slot>> {
    const BYTE: u64 = 35;
    const WIDE_BYTE: u64 = 36;
    let registry = site.registry;
    let code = match record.code {
        BYTE => Some(Code::Integer),
        WIDE_BYTE => Some(Code::WideInteger),
        _ => record.kind(),
    };
    if let Some(Code::Integer | Code::WideInteger | Code::Float) = code {
        registry.spend_lanes(ty, site.loc())?;
    }
    let constant = match code {
        Some(Code::Null) => constants::zero(site, ty)?,
        Some(Code::Undef | Code::Poison) => constants::undefined(site, ty)?,
        Some(Code::Integer) if ty.is_int() => registry.int(ty, signed(record.field(0)?)),
        Some(Code::WideInteger) if ty.is_int() => {
            registry.wide(ty, record.fields().iter().map(|&word| signed(word) as u64).collect())
        }
        Some(Code::Float) if ty.is_float() => registry.bits(ty, record.field(0)?),
        Some(code @ (Code::String | Code::CString | Code::Data)) => {
            let element = registry.member(ty, 0).unwrap_or(Type::VOID);
            site.require(element.is_numeric(), ty, "an array or a vector of numbers")?;
            let fields = record.fields().iter().copied().chain((code == Code::CString).then_some(0));
            let members: SmallVec<[Const; 16]> = fields.map(|bits| registry.bits(element, bits)).collect();
            constants::composite(site, ty, &members)?
        }
        Some(Code::InlineAsm) => {
            let assembly =
                assembly(registry, record).ok_or_else(|| damaged(site.at, "inline assembly is cut short"))?;
            return Ok(Some(Slot::Assembly(assembly)));
        }
        Some(Code::BlockAddress) => return Err(unsupported(site.at, INDIRECT_BRANCHES)),
        _ => return Ok(None),
    };
    Ok(Some(Slot::of(Value { operand: constant.into(), ty })))
}

fn assembly(registry: &Registry, record: &Record<'_>) -> Option<Assembly> {
    let mut rest = record.rest(2);
    let mut string = || {
        let length = usize::try_from(*rest.split_off_first()?).ok()?;
        Some(intern(registry, &text(rest.split_off(..length)?)))
    };
    Some(Assembly { text: string()?, constraints: string()?, has_effects: record.optional(1) & 1 != 0 })
}

enum Waiting<'a> {
    Alias(Record<'a>),
    Constant(Type, Record<'a>),
}

/// Builds the constants that are made of others, in whichever order they need one another.
struct Resolver<'r, 'a> {
    registry: &'r Registry,
    types: &'r Types,
    values: &'r mut Values,
    waiting: HashMap<usize, Waiting<'a>>,
}

impl Resolver<'_, '_> {
    /// Does nothing for a constant that is done or under way, so a cycle is met as a number that names no value.
    fn resolve(&mut self, id: usize, recursion: u32) -> Result<()> {
        let Some(waiting) = self.waiting.remove(&id) else { return Ok(()) };
        let (Waiting::Alias(record) | Waiting::Constant(_, record)) = &waiting;
        let site = Site { registry: self.registry, at: record.at };
        let too_deep = || past_limit(site.at, &format!("constants may nest {} deep", limits::NESTING));
        if recursion > limits::NESTING {
            return Err(too_deep());
        }
        let types = self.types;
        let mut depth = 0;
        let mut part = |field: u64| {
            let id = usize::try_from(field).unwrap_or(usize::MAX);
            self.resolve(id, recursion + 1)?;
            if let Some(&Slot::Value { depth: inner, .. }) = self.values.get(id) {
                depth = depth.max(inner + 1);
            }
            self.values.constant(id, site.at).map(|constant| Value::of(site.registry, constant))
        };
        let value = match waiting {
            Waiting::Alias(_) => part(record.field(4)?),
            Waiting::Constant(ty, _) => compound(site, types, ty, record, &mut part)
                .and_then(|value| site.expect_type(value.ty, ty).map(|()| value)),
        };
        if depth > limits::NESTING {
            return Err(too_deep());
        }
        let slot = value.map(|value| Slot::Value { value, depth }).or_else(|error| self.values.refused(error))?;
        self.values.slots[id] = slot;
        Ok(())
    }
}

/// An aggregate or an expression. `part` gives the constant that a field names.
#[expect(deprecated, reason = "older versions of LLVM write these codes")]
fn compound(
    site: Site<'_>,
    types: &Types,
    ty: Type,
    record: &Record<'_>,
    part: &mut dyn FnMut(u64) -> Result<Value>,
) -> Result<Value> {
    let none = Flags::empty();
    let operation = match (record.kind(), record.fields()) {
        (Some(Code::Aggregate), fields) => {
            let members =
                fields.iter().filter_map(|&field| part(field).map(|member| member.operand.as_const()).transpose());
            let constant = constants::composite(site, ty, &members.collect::<Result<Vec<_>>>()?)?;
            return Ok(Value::of(site.registry, constant));
        }
        (Some(Code::DsoLocalEquivalent | Code::NoCfiValue), &[_, global]) => return part(global),
        (Some(Code::UnOp), &[_, value]) => site.unary(op::G_FNEG, none, part(value)?),
        (Some(Code::BinOp), &[code, a, b, ..]) => binary(site, code, 0, part(a)?, part(b)?),
        (Some(Code::Cast), &[code, _, value]) => cast(site, code, 0, part(value)?, ty),
        (Some(Code::Cmp), &[_, a, b, predicate]) => compare(site, predicate, 0, part(a)?, part(b)?),
        (Some(Code::Select), &[test, a, b]) => site.select(none, part(test)?, part(a)?, part(b)?),
        (Some(Code::ExtractElt), &[_, vector, _, index]) => site.extract_element(part(vector)?, part(index)?),
        (Some(Code::InsertElt), &[vector, lane, _, index]) => {
            site.insert_element(part(vector)?, part(lane)?, part(index)?)
        }
        (Some(Code::ShuffleVec | Code::ShufVecEx), &[.., a, b, mask]) => site.shuffle(part(a)?, part(b)?, part(mask)?),
        (Some(Code::GepOld | Code::InboundsGep), &[element, _, base, ref indices @ ..])
        | (Some(Code::Gep | Code::GepWithInrangeIndexOld), &[element, _, _, base, ref indices @ ..])
        | (Some(Code::GepWithInrange), &[element, _, _, _, _, _, base, ref indices @ ..]) => {
            let indices = indices.as_chunks().0.iter().map(|&[_, index]| part(index)).collect::<Result<Vec<_>>>()?;
            site.element_address(none, types.get(element, site.at)?, part(base)?, &indices)
        }
        _ => Err(unsupported(site.at, &format!("this constant, with code {},", record.code))),
    };
    Ok(Value::of(site.registry, constants::expression(site, operation?)?))
}

//! Computes the bits of a pointer, apart from its origin, by doing to integers all that the program does to pointers.
//! They are exact even for a pointer that points nowhere, and for a device address they are all there is.
//!
//! ```text
//! %q = G_GEP %p, i32, %i            %bytes = G_SHL %i, 2
//! %n = G_PTRTOINT %q                %n = G_ADD (the bits of %p), %bytes
//! ```

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::address_map::AddressMap;
use crate::base::{Error, Func, Inst, Loc, Result};
use crate::ir::transform::addresses::{Step, fixed_offset, gep_steps};
use crate::ir::{Body, ConstData, Cursor, Operand, Operands, Registry, Space, Type};
use crate::passes::vulkan::memory::derivation::merged_values;
use crate::passes::vulkan::memory::points_to::FunctionFacts;
use crate::passes::vulkan::memory::{Derivation, Displacement, Variable};
use crate::tables::op;

/// What an access chain may add to a device address. Drivers compute that in 32 bits.
const CHAIN_BYTES: std::ops::Range<i64> = 0..1 << 30;

/// A device address: some bits, and a constant number of bytes past them.
#[derive(Clone, Copy)]
pub struct DeviceAddress {
    pub bits: Operand,
    pub offset: i64,
}

struct Mirror<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    func: Func,
    map: &'a AddressMap,
    bits: SecondaryMap<Inst, Option<Operand>>,
}

/// Replaces each use of a pointer's bits, and gives the address for each pointer that may be followed to the device.
pub fn run(
    body: &mut Body,
    registry: &Registry,
    func: Func,
    map: &AddressMap,
    facts: &FunctionFacts,
) -> Result<HashMap<Operand, DeviceAddress>> {
    let conversions: Vec<Inst> = body.find_all(op::G_PTRTOINT).collect();
    let mut redecoded: Vec<Inst> = facts.decoded.keys().copied().filter(|&it| body[it].op == op::G_GEP).collect();
    redecoded.sort();
    let mut mirror = Mirror { body, registry, func, map, bits: SecondaryMap::new() };
    let mut addresses = HashMap::new();
    for &pointer in &facts.device_pointers {
        let (base, offset) = mirror.split_offset(pointer);
        addresses.insert(pointer, DeviceAddress { bits: mirror.bits_for(base, Loc::UNKNOWN)?, offset });
    }
    for &comparison in &facts.compared_by_bits {
        for slot in 0..2 {
            let bits = mirror.bits_for(mirror.body.operand(comparison, slot), mirror.body[comparison].loc)?;
            mirror.body.operands_mut(comparison)[slot] = bits;
        }
    }
    for gep in redecoded {
        let bits = mirror.bits_for(gep.into(), mirror.body[gep].loc)?;
        mirror.body.mutate(gep, op::G_INTTOPTR, &[bits]);
    }
    for conversion in conversions {
        let ty = mirror.body[conversion].ty;
        let bits = mirror.bits_for(mirror.body.operand(conversion, 0), mirror.body[conversion].loc)?;
        let value = Cursor::before(mirror.body, registry, conversion).zext_or_trunc(ty, bits);
        mirror.body.replace(conversion, value);
    }
    addresses.values_mut().for_each(|address| address.bits = body.resolve(address.bits));
    body.commit();
    Ok(addresses)
}

impl Mirror<'_> {
    /// The pointer that `pointer` is a small constant past, and that constant.
    fn split_offset(&self, mut pointer: Operand) -> (Operand, i64) {
        let mut offset = 0i64;
        // Two steps find an element's member; a bound keeps long chains linear.
        for _ in 0..4 {
            let Some(gep) = self.body.defined_by(pointer, op::G_GEP) else { break };
            let sum = fixed_offset(self.registry, self.body.operands(gep)).and_then(|bytes| bytes.checked_add(offset));
            let Some(sum) = sum.filter(|sum| CHAIN_BYTES.contains(sum)) else { break };
            offset = sum;
            pointer = self.body.operand(gep, 0);
        }
        (pointer, offset)
    }

    fn bits_for(&mut self, pointer: Operand, loc: Loc) -> Result<Operand> {
        let mut pending: Vec<Inst> = pointer.as_reg().into_iter().collect();
        let mut phis = Vec::new();
        while let Some(&inst) = pending.last() {
            let inputs = self.inputs(inst);
            let missing = inputs.iter().filter_map(|input| input.as_reg()).filter(|&input| self.bits[input].is_none());
            let missing: Vec<Inst> = missing.collect();
            if self.bits[inst].is_some() {
                pending.pop();
            } else if self.body[inst].op == op::G_PHI {
                let phi =
                    Cursor::before(self.body, self.registry, inst).insert(op::G_PHI, self.registry.size_type(), &[]);
                self.bits[inst] = Some(phi.into());
                phis.push((inst, phi));
                pending.extend(missing);
            } else if missing.is_empty() {
                self.bits[inst] = Some(self.compute(inst).map_err(|error| error.or_at(loc))?);
            } else {
                pending.extend(missing);
            }
        }
        for (old, new) in phis {
            let operands = self.body.resolved_operands(old);
            let translate = |operand: Operand| if operand.is_value() { self.known(operand) } else { Ok(operand) };
            let operands = operands.into_iter().map(translate).collect::<Result<Operands>>()?;
            self.body.set_operands(new, &operands);
        }
        self.known(pointer).map_err(|error| error.or_at(loc))
    }

    fn inputs(&self, inst: Inst) -> Operands {
        match Derivation::of(self.body, self.registry, inst) {
            _ if self.bits[inst].is_some() => Operands::new(),
            Derivation::Same(pointer) | Derivation::Moved(pointer) => [pointer].into_iter().collect(),
            Derivation::Merge => merged_values(self.body, inst).collect(),
            Derivation::Variable | Derivation::FromInteger(_) | Derivation::Foreign => Operands::new(),
        }
    }

    fn known(&self, pointer: Operand) -> Result<Operand> {
        let registry = self.registry;
        let bits = match pointer {
            Operand::Reg(inst) => return self.bits[inst].ok_or_else(untraceable),
            _ => match *registry.const_data(pointer.as_const().ok_or_else(untraceable)?) {
                ConstData::Global(global) => self.map.start(Variable::Global(global)),
                ConstData::Null | ConstData::Undef => 0,
                _ => return Err(untraceable()),
            },
        };
        Ok(registry.bits(registry.size_type(), bits).into())
    }

    /// For a pointer whose inputs have their bits.
    fn compute(&mut self, inst: Inst) -> Result<Operand> {
        let registry = self.registry;
        let size = registry.size_type();
        Ok(match Derivation::of(self.body, registry, inst) {
            Derivation::Variable => registry.bits(size, self.map.start(Variable::Local(self.func, inst))).into(),
            Derivation::Same(pointer) => self.known(pointer)?,
            Derivation::Moved(pointer) => {
                let base = self.known(pointer)?;
                add_offset(&mut Cursor::before(self.body, registry, inst), inst, base)
            }
            Derivation::Merge => {
                let [condition, a, b] = [0, 1, 2].map(|slot| self.body.operand(inst, slot));
                let operands = [condition, self.known(a)?, self.known(b)?];
                Cursor::before(self.body, registry, inst).build(op::G_SELECT, size, &operands)
            }
            Derivation::FromInteger(value) => as_size(&mut Cursor::before(self.body, registry, inst), value),
            Derivation::Foreign if self.body[inst].ty.space() == Some(Space::PhysicalStorageBuffer) => {
                let mut cursor = Cursor::after(self.body, registry, inst);
                let words = cursor.insert(op::OpBitcast, Type::I32.vector(2), &[inst.into()]);
                cursor.bitcast(size, words.into())
            }
            Derivation::Foreign => return Err(untraceable()),
        })
    }
}

/// `base`, plus what `inst` adds to its pointer.
pub fn add_offset(cursor: &mut Cursor, inst: Inst, base: Operand) -> Operand {
    let registry = cursor.registry;
    let size = registry.size_type();
    let displacement = Displacement::of(cursor.body, registry, inst);
    let operands = cursor.body.resolved_operands(inst);
    let terms: Vec<(Operand, i64)> = match (displacement.descriptor, &operands[..]) {
        // The displacement's own indices are good for 32 bits only.
        (None, &[_, Operand::Type(element), ref indices @ ..]) => {
            let term =
                |step| if let Step::Indexed { index, stride, .. } = step { Some((index, stride as i64)) } else { None };
            gep_steps(registry, element, indices).filter_map(term).collect()
        }
        (descriptor, _) => {
            let terms = displacement.terms.iter().map(|term| (term.index, term.stride));
            terms.chain(descriptor.map(|index| (index, 1))).collect()
        }
    };
    let mut sum = base;
    for (index, stride) in terms {
        let index = cursor.sext_or_trunc(size, index);
        let bytes = match stride {
            1 => index,
            _ if stride.count_ones() == 1 => cursor.op_imm(op::G_SHL, index, stride.trailing_zeros().into()),
            _ => cursor.op_imm(op::G_MUL, index, stride),
        };
        sum = cursor.op(op::G_ADD, &[sum, bytes]);
    }
    if displacement.constant == 0 { sum } else { cursor.op_imm(op::G_ADD, sum, displacement.constant) }
}

/// What a pointer is made from, as an integer as wide as a pointer.
pub fn as_size(cursor: &mut Cursor, value: Operand) -> Operand {
    let size = cursor.registry.size_type();
    let ty = cursor.type_of(value);
    if ty.is_int() && !ty.is_vector() { cursor.zext_or_trunc(size, value) } else { cursor.bitcast(size, value) }
}

pub fn untraceable() -> Error {
    Error::unsupported(
        Loc::UNKNOWN,
        "this address does not come from a variable or a resource, and Vulkan has no other",
    )
}

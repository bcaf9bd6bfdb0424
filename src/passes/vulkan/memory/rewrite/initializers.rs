//! Initial values, read again as the type that their variable has been given.

use hashbrown::HashMap;

use crate::base::limits::CONSTANT_MEMBERS;
use crate::base::{Const, Error, Loc, Result};
use crate::ir::transform::addresses::fixed_offset;
use crate::ir::{ConstData, Operand, Registry, mask};
use crate::passes::vulkan::memory::chains::{Parts, Shape};
use crate::passes::vulkan::memory::origins::AddressMap;
use crate::passes::vulkan::memory::{Length, Variable};
use crate::tables::{Opcode, op};

pub struct Initializers<'a> {
    registry: &'a Registry,
    map: &'a AddressMap,
    /// Constants may share their parts, so each aggregate is read once at each offset and each expression computed once.
    aggregates: HashMap<(Const, u64, *const Shape), Const>,
    expressions: HashMap<Const, u64>,
}

impl<'a> Initializers<'a> {
    pub fn new(registry: &'a Registry, map: &'a AddressMap) -> Self {
        Initializers { registry, map, aggregates: HashMap::new(), expressions: HashMap::new() }
    }

    /// The value of `shape` that starts `offset` bytes into `whole`.
    pub fn read(&mut self, whole: Const, offset: u64, shape: &Shape) -> Result<Const> {
        let registry = self.registry;
        let (constant, inside) = self.part_around(whole, offset, shape.size as u64, Some(shape));
        match registry.const_data(constant) {
            _ if inside == 0 && registry.const_type(constant) == shape.ty => return Ok(constant),
            ConstData::Null => return Ok(registry.null(shape.ty)),
            ConstData::Undef => return Ok(registry.undef(shape.ty)),
            _ => {}
        }
        let key = (constant, inside, std::ptr::from_ref(shape));
        let members: Result<Vec<_>> = match &shape.parts {
            Parts::None => {
                let byte = |number: u64| Ok(self.byte(constant, inside + number)? << (8 * number));
                return Ok(registry.bits(shape.ty, (0..shape.size as u64).map(byte).sum::<Result<u64>>()?));
            }
            _ if let Some(&known) = self.aggregates.get(&key) => return Ok(known),
            Parts::Members(members) => {
                members.iter().map(|(start, member)| self.read(constant, inside + *start as u64, member)).collect()
            }
            &Parts::Elements { ref element, stride, length: Length::Fixed(count) }
                if count <= CONSTANT_MEMBERS as u64 =>
            {
                (0..count).map(|number| self.read(constant, inside + number * stride as u64, element)).collect()
            }
            Parts::Elements { .. } => {
                let message = format!("on Vulkan an initializer can list at most {CONSTANT_MEMBERS} elements");
                return Err(Error::limit(Loc::UNKNOWN, message));
            }
        };
        Ok(*self.aggregates.entry(key).or_insert(registry.composite(shape.ty, &members?)))
    }

    /// The innermost part that holds these bytes, or the first that is a `wanted`, and the offset in it.
    fn part_around(&self, mut constant: Const, mut offset: u64, size: u64, wanted: Option<&Shape>) -> (Const, u64) {
        let registry = self.registry;
        while let ConstData::Composite(members) = registry.const_data(constant) {
            let ty = registry.const_type(constant);
            let is_wanted = offset == 0 && wanted.is_some_and(|shape| shape.ty == ty);
            let Some(number) = registry.index_at(ty, offset).filter(|_| !is_wanted) else { break };
            let Some(&member) = usize::try_from(number).ok().and_then(|number| members.get(number)) else { break };
            let inside = offset.wrapping_sub(registry.offset_of(ty, number));
            if inside.saturating_add(size) > registry.store_size_of(registry.const_type(member)) {
                break;
            }
            (constant, offset) = (member, inside);
        }
        (constant, offset)
    }

    fn byte(&mut self, whole: Const, offset: u64) -> Result<u64> {
        let (constant, offset) = self.part_around(whole, offset, 1, None);
        let ty = self.registry.const_type(constant);
        let unknown = "on Vulkan this initializer cannot be worked out before the program runs";
        let word = match self.registry.const_data(constant) {
            ConstData::Wide(words) => words.get(offset as usize / 8).copied().unwrap_or(0),
            ConstData::Composite(lanes) if self.registry.is_bit_packed(ty) => {
                let width = u64::from(ty.bits());
                let bit = |number: u64| {
                    let lane = (offset * 8 + number) / width;
                    let inside = (offset * 8 + number) % width;
                    let byte = lanes.get(lane as usize).map_or(Ok(0), |&lane| self.byte(lane, inside / 8))?;
                    Ok((byte >> (inside % 8) & 1) << number)
                };
                return (0..8).map(bit).sum();
            }
            ConstData::Composite(_) => 0,
            _ if offset >= 8 => 0,
            _ => self.bits(constant).ok_or_else(|| Error::unsupported(Loc::UNKNOWN, unknown))?,
        };
        Ok(word >> (offset % 8 * 8) & 0xFF)
    }

    fn bits(&mut self, constant: Const) -> Option<u64> {
        let registry = self.registry;
        let bits = match registry.const_data(constant) {
            &ConstData::Bits(bits) => bits,
            ConstData::Null | ConstData::Undef => 0,
            &ConstData::Global(global) => self.map.start(Variable::Global(global)),
            ConstData::Op { .. } if let Some(&known) = self.expressions.get(&constant) => known,
            ConstData::Op { op, operands } => {
                let bits = self.compute(*op, operands)?;
                *self.expressions.entry(constant).or_insert(bits)
            }
            _ => return None,
        };
        Some(bits & mask(registry.scalar_bits(registry.const_type(constant))))
    }

    fn compute(&mut self, opcode: Opcode, operands: &[Operand]) -> Option<u64> {
        let registry = self.registry;
        let mut operand = |operand: &Operand| self.bits(operand.as_const()?);
        Some(match (opcode, operands) {
            (op::G_GEP, [base, ..]) => operand(base)?.wrapping_add_signed(fixed_offset(registry, operands)?),
            (op::G_ADD, [a, b]) => operand(a)?.wrapping_add(operand(b)?),
            (op::G_SUB, [a, b]) => operand(a)?.wrapping_sub(operand(b)?),
            (op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_PTRTOINT | op::G_INTTOPTR | op::G_TRUNC, [value]) => {
                operand(value)?
            }
            _ => return None,
        })
    }
}

//! Follows every pointer and handle of a function back to a variable and an offset.
//!
//! Phis, selects, comparisons and conversions of pointers become the same on integers here.

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::address::{Address, Origin};
use super::classes::{Class, Classes};
use super::derivation::{Derivation, Displacement};
use super::integers::offset_bits;
use crate::base::{Error, Func, Inst, Loc, Result};
use crate::ir::transform::addresses::{end_of_block, is_reference};
use crate::ir::{Body, ConstData, Flags, Kind, Operand, Operands, Registry, Type, Walk};
use crate::passes::vulkan::memory::{Bounds, Code, Offset, Term, Variable};
use crate::tables::{Opcode, op};

/// The addresses of one function.
#[derive(Default)]
pub struct Addresses {
    addresses: Vec<Address>,
    /// One more than the index in `addresses`.
    numbers: SecondaryMap<Inst, u32>,
    /// Numbered from 1, since 0 is null's.
    tags: HashMap<Variable, u32>,
    /// The instructions that only compute addresses, and go once all accesses are rewritten.
    pub derivations: Vec<Inst>,
}

impl Addresses {
    /// `None` for what a SPIR-V instruction made.
    pub fn address(&self, registry: &Registry, value: Operand) -> Option<Address> {
        let Some(inst) = value.as_reg() else {
            return match *registry.const_data(value.as_const()?) {
                ConstData::Global(global) => Some(Address::of(Variable::Global(global))),
                ConstData::Null | ConstData::Undef => Some(Address::default()),
                _ => None,
            };
        };
        Some(self.addresses[self.numbers[inst].checked_sub(1)? as usize].clone())
    }

    pub fn derives(&self, inst: Inst) -> bool {
        self.numbers[inst] != 0
    }

    /// [`Code::switch`] on which variable `origin` is.
    pub fn switch<'a>(
        &self,
        code: &mut Code<'a>,
        origin: &Origin,
        ty: Type,
        mut arm: impl FnMut(&mut Code<'a>, Variable) -> Operand,
    ) -> Operand {
        match origin {
            Origin::Nowhere => code.undef(ty),
            &Origin::Variable(variable) => arm(code, variable),
            Origin::Among { variables, tag } => {
                let tags: Vec<u32> =
                    variables.iter().map(|variable| self.tags.get(variable).copied().unwrap_or(0)).collect();
                code.switch(*tag, &tags, ty, |code, number| arm(code, variables[number]))
            }
        }
    }

    fn give_tag(&mut self, variable: Variable) -> u32 {
        let next = self.tags.len() as u32 + 1;
        *self.tags.entry(variable).or_insert(next)
    }

    fn tag_of(&mut self, code: &Code, address: &Address) -> Operand {
        match address.origin {
            Origin::Nowhere => code.word(0),
            Origin::Variable(variable) => code.word(self.give_tag(variable).into()),
            Origin::Among { tag, .. } => tag,
        }
    }
}

/// The integers that stand for the pointers of a class, where they can differ: tag, index and descriptor.
type Carried = [Option<Operand>; 3];

struct Tracer<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    func: Func,
    classes: Classes,
    trace: Addresses,
    phis: Vec<(Inst, Carried)>,
}

/// Blocks must follow their dominators. `in_initializers` get the first tags.
pub fn trace(body: &mut Body, registry: &Registry, func: Func, in_initializers: &[Variable]) -> Result<Addresses> {
    let classes = Classes::find(body, registry, func, in_initializers);
    let mut trace = Addresses::default();
    for &variable in in_initializers.iter().chain(classes.of_integers().variables.iter()) {
        trace.give_tag(variable);
    }
    let mut tracer = Tracer { body, registry, func, classes, trace, phis: Vec::new() };
    let mut walk = Walk::new(tracer.body);
    while let Some(inst) = walk.next(tracer.body) {
        tracer.visit(inst).map_err(|error| error.or_at(tracer.body[inst].loc))?;
    }
    for (phi, carried) in std::mem::take(&mut tracer.phis) {
        tracer.fill_phis(phi, carried)?;
    }
    Ok(tracer.trace)
}

impl Tracer<'_> {
    fn visit(&mut self, inst: Inst) -> Result<()> {
        let opcode = self.body[inst].op;
        let ty = self.body[inst].ty;
        if is_reference(self.registry, ty) {
            if let Some(address) = self.derive(inst)? {
                self.trace.addresses.push(address);
                self.trace.numbers[inst] = self.trace.addresses.len() as u32;
                self.trace.derivations.extend((opcode != op::G_ALLOCA).then_some(inst));
            }
        } else if opcode == op::G_PTRTOINT {
            let value = self.address_as_integer(inst)?;
            self.body.replace(inst, value);
        } else if ty == Type::BOOL
            && let Some(signed) = signed_comparison(opcode)
            && self.body.type_of(self.registry, self.body.operand(inst, 0)).is_pointer()
        {
            let value = self.compare(inst, signed)?;
            self.body.replace(inst, value);
        }
        Ok(())
    }

    fn required(&self, value: Operand, user: Inst) -> Result<Address> {
        self.trace.address(self.registry, self.body.resolve(value)).ok_or_else(|| untraceable(self.body[user].loc))
    }

    fn derive(&mut self, inst: Inst) -> Result<Option<Address>> {
        Ok(match Derivation::of(self.body, self.registry, inst) {
            Derivation::Variable => Some(Address::of(Variable::Local(self.func, inst))),
            Derivation::Same(pointer) => self.trace.address(self.registry, pointer),
            Derivation::Moved(pointer) => Some(self.moved(inst, self.required(pointer, inst)?)),
            Derivation::Merge => Some(self.merge(inst)?),
            Derivation::FromInteger(value) => Some(self.integer_as_address(inst, value)?),
            Derivation::Foreign => None,
        })
    }

    fn moved(&mut self, inst: Inst, mut address: Address) -> Address {
        let displacement = Displacement::of(self.body, self.registry, inst);
        let data = self.body[inst];
        let element = self.body.operands(inst)[1].as_type();
        let mut code = Code::before(self.body, self.registry, inst);
        let narrow = |code: &mut Code, index: Operand| {
            let opcode = if code.type_of(index).bits() > 32 { op::G_TRUNC } else { op::G_SEXT };
            code.build(opcode, Type::I32, &[index])
        };
        if let Some(index) = displacement.descriptor {
            address.descriptor = Some(narrow(&mut code, index));
            address.is_nonuniform = data.flags.contains(Flags::NONUNIFORM);
        }
        if address.offset.is_zero() && address.viewed_as.is_none() {
            address.viewed_as = element.filter(|ty| ty.kind() == Kind::Struct);
        }
        if data.op == op::G_RESOURCE_POINTER {
            address.offset = Offset::default();
        }
        address.offset.shift(displacement.constant);
        for term in displacement.terms {
            let index = narrow(&mut code, term.index);
            address.offset.add(&mut code, Term { index, ..term });
        }
        if data.op == op::G_RESOURCE_POINTER {
            address.part = Some(std::mem::take(&mut address.offset));
        }
        address
    }

    /// The three integers of `value` as a member of `class`, computed before `next`.
    fn carry(&mut self, class: &Class, value: Operand, user: Inst, next: Inst) -> Result<[Operand; 3]> {
        let address = self.required(value, user)?;
        let mut code = Code::before(self.body, self.registry, next);
        let mut offset = address.total(&mut code);
        offset.shift(class.excess.wrapping_neg());
        let is_member = class.step != 0 && offset.step() % class.step == 0;
        let index = if is_member { offset.in_units(&mut code, class.step) } else { code.word(0) };
        Ok([self.trace.tag_of(&code, &address), index, address.descriptor.unwrap_or_else(|| code.word(0))])
    }

    fn merge(&mut self, inst: Inst) -> Result<Address> {
        let class = self.classes.of(inst);
        let needs =
            [class.variables.len() + usize::from(class.may_be_null) > 1, class.step != 0, class.has_descriptors];
        let carried = if self.body[inst].op == op::G_PHI {
            let mut code = Code::before(self.body, self.registry, inst);
            let phis = needs.map(|needed| needed.then(|| code.build(op::G_PHI, Type::I32, &[])));
            self.phis.push((inst, phis));
            phis
        } else {
            let [condition, if_true, if_false] = [0, 1, 2].map(|slot| self.body.operand(inst, slot));
            let a = self.carry(&class, if_true, inst, inst)?;
            let b = self.carry(&class, if_false, inst, inst)?;
            let mut code = Code::before(self.body, self.registry, inst);
            let mut choose = |a, b| if a == b { a } else { code.build(op::G_SELECT, Type::I32, &[condition, a, b]) };
            [0, 1, 2].map(|number| needs[number].then(|| choose(a[number], b[number])))
        };
        Ok(member_of(&class, carried))
    }

    fn fill_phis(&mut self, phi: Inst, carried: Carried) -> Result<()> {
        let class = self.classes.of(phi);
        let mut operands: [Operands; 3] = Default::default();
        for (value, from) in self.body.incoming(phi).collect::<Vec<_>>() {
            let Some(end) = end_of_block(self.body, from) else { continue };
            for (operands, value) in operands.iter_mut().zip(self.carry(&class, value, phi, end)?) {
                operands.extend([value, from.into()]);
            }
        }
        for (new, operands) in carried.into_iter().zip(operands) {
            if let Some(Operand::Reg(new)) = new {
                self.body.set_operands(new, &operands);
            }
        }
        Ok(())
    }

    fn address_as_integer(&mut self, inst: Inst) -> Result<Operand> {
        let value = self.body.operand(inst, 0);
        let ty = self.body[inst].ty;
        let address = self.required(value, inst)?;
        let is_handle = self.body.type_of(self.registry, value).is_handle();
        if !is_handle && address.descriptor.is_some() {
            let message = "a pointer into an array of descriptors cannot be kept in memory or in an integer";
            return Err(Error::unsupported(self.body[inst].loc, message));
        }
        let mut code = Code::before(self.body, self.registry, inst);
        let low = match is_handle {
            true => address.descriptor.unwrap_or_else(|| code.word(0)),
            false => address.total(&mut code).in_units(&mut code, 1),
        };
        let bits = offset_bits(self.registry);
        if ty.bits() <= bits {
            return Ok(code.resize(ty, low));
        }
        let size = self.registry.size_type();
        let tag = self.trace.tag_of(&code, &address);
        let tag = code.resize(size, tag);
        let low = code.build(op::G_SEXT, size, &[low]);
        let high = code.build(op::G_SHL, size, &[tag, code.int(size, bits.into())]);
        let sum = code.build(op::G_ADD, size, &[high, low]);
        Ok(code.resize(ty, sum))
    }

    fn integer_as_address(&mut self, inst: Inst, value: Operand) -> Result<Address> {
        let class = self.classes.of_integers();
        let is_handle = self.body[inst].ty.is_handle();
        let size = self.registry.size_type();
        let bits = offset_bits(self.registry);
        if class.variables.is_empty() {
            return Err(untraceable(self.body[inst].loc));
        }
        if class.variables.len() as u64 >> (size.bits() - bits) != 0 {
            let message =
                "with 32-bit pointers, at most 15 variables can have their address in memory or in an integer";
            return Err(Error::limit(self.body[inst].loc, message));
        }
        if is_handle {
            // No instruction makes a handle of an integer; this one only names it until its uses are rewritten.
            self.body.mutate(inst, op::G_FREEZE, &[self.registry.undef(self.body[inst].ty).into()]);
        }
        let mut code = Code::before(self.body, self.registry, inst);
        let value = match code.type_of(value) {
            ty if ty.is_int() && !ty.is_vector() => code.resize(size, value),
            _ => code.reinterpret(size, value),
        };
        // An offset may be negative, so round to the nearest tag.
        let rounded = code.build(op::G_ADD, size, &[value, code.int(size, 1 << (bits - 1))]);
        let tag = code.build(op::G_LSHR, size, &[rounded, code.int(size, bits.into())]);
        let tag = code.resize(Type::I32, tag);
        let mut low = code.resize(Type::I32, value);
        if bits < 32 {
            let base = code.word_op(op::G_SHL, tag, bits.into());
            low = code.build(op::G_SUB, Type::I32, &[low, base]);
        }
        Ok(member_of(&class, [Some(tag), (!is_handle).then_some(low), is_handle.then_some(low)]))
    }

    /// Orders by tag and then by offset.
    fn compare(&mut self, inst: Inst, opcode: Opcode) -> Result<Operand> {
        let sides =
            [self.required(self.body.operand(inst, 0), inst)?, self.required(self.body.operand(inst, 1), inst)?];
        let mut code = Code::before(self.body, self.registry, inst);
        let offsets = sides.each_ref().map(|side| side.total(&mut code).in_units(&mut code, 1));
        let descriptors = sides.each_ref().map(|side| side.descriptor.unwrap_or_else(|| code.word(0)));
        let tags = sides.each_ref().map(|side| self.trace.tag_of(&code, side));
        let mut result = code.build(opcode, Type::BOOL, &offsets);
        for keys in [descriptors, tags].iter().filter(|[a, b]| a != b) {
            let same = code.build(op::G_ICMP_EQ, Type::BOOL, keys);
            let order = code.build(opcode, Type::BOOL, keys);
            result = code.build(op::G_SELECT, Type::BOOL, &[same, result, order]);
        }
        Ok(result)
    }
}

fn untraceable(loc: Loc) -> Error {
    Error::unsupported(loc, "this address does not come from a variable or a resource, and Vulkan has no other")
}

fn member_of(class: &Class, [tag, index, descriptor]: Carried) -> Address {
    let origin = match (tag, class.variables.first()) {
        (Some(tag), _) => Origin::Among { variables: class.variables.clone(), tag },
        (None, Some(&variable)) => Origin::Variable(variable),
        (None, None) => Origin::Nowhere,
    };
    let mut offset = Offset::fixed(class.excess);
    offset.terms.extend(index.map(|index| Term { index, stride: class.step.max(1), bounds: Bounds::ANY }));
    Address { origin, descriptor, is_nonuniform: descriptor.is_some(), offset, ..Address::default() }
}

/// Offsets compare as signed, since a loop may step to just before an array.
fn signed_comparison(opcode: Opcode) -> Option<Opcode> {
    Some(match opcode {
        op::G_ICMP_EQ | op::G_ICMP_NE => opcode,
        op::G_ICMP_ULT | op::G_ICMP_SLT => op::G_ICMP_SLT,
        op::G_ICMP_ULE | op::G_ICMP_SLE => op::G_ICMP_SLE,
        op::G_ICMP_UGT | op::G_ICMP_SGT => op::G_ICMP_SGT,
        op::G_ICMP_UGE | op::G_ICMP_SGE => op::G_ICMP_SGE,
        _ => return None,
    })
}

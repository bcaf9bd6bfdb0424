//! Follows every pointer and handle of a function back to a variable and an offset.
//!
//! Phis, selects and comparisons of pointers become the same on integers here.

use cranelift_entity::SecondaryMap;
use hashbrown::HashMap;

use super::address::{Address, Origin};
use super::address_map::AddressMap;
use super::bits::{DeviceAddress, as_size, untraceable};
use super::classes::{Class, Classes, decodable};
use crate::base::{Func, Inst, Result};
use crate::ir::transform::addresses::{end_of_block, is_reference};
use crate::ir::{Body, ConstData, Cursor, Flags, Kind, Operand, Operands, Registry, Space, Type};
use crate::passes::vulkan::memory::derivation::{memory_semantics, signed_comparison};
use crate::passes::vulkan::memory::points_to::PointsTo;
use crate::passes::vulkan::memory::{Bounds, Code, Congruence, Derivation, Displacement, Offset, Term, Variable};
use crate::tables::{Opcode, op};

/// What an access reaches at one time.
#[derive(Clone, Copy)]
pub enum Target {
    Variable(Variable),
    Device(DeviceAddress),
}

/// The addresses of one function.
#[derive(Default)]
pub struct Addresses {
    addresses: Vec<Address>,
    /// One more than the index in `addresses`.
    numbers: SecondaryMap<Inst, u32>,
    /// Null's is 0.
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

    /// [`Code::switch`] on which variable `origin` is. With none of their tags it is `device`, if there is that.
    pub fn switch<'a>(
        &self,
        code: &mut Code<'a>,
        origin: &Origin,
        device: Option<DeviceAddress>,
        ty: Type,
        mut arm: impl FnMut(&mut Code<'a>, Target) -> Operand,
    ) -> Operand {
        match origin {
            Origin::Nowhere => match device {
                Some(address) => arm(code, Target::Device(address)),
                None => code.undef(ty),
            },
            &Origin::Variable(variable) => arm(code, Target::Variable(variable)),
            Origin::Among { variables, tag } => {
                let case =
                    |&variable: &Variable| (self.tags.get(&variable).copied().unwrap_or(0), Target::Variable(variable));
                let cases = variables.iter().map(case).chain(device.map(|address| (0, Target::Device(address))));
                let (tags, targets): (Vec<u32>, Vec<Target>) = cases.unzip();
                code.switch(*tag, &tags, ty, |code, number| arm(code, targets[number]))
            }
        }
    }

    /// A variable that has an address keeps its tag in all functions.
    fn give_tag(&mut self, map: &AddressMap, variable: Variable) -> u32 {
        let next = map.count() + self.tags.len() as u32 + 1;
        *self.tags.entry(variable).or_insert_with(|| map.tag(map.number(variable).unwrap_or(next)))
    }

    fn tag_of(&mut self, map: &AddressMap, code: &Code, address: &Address) -> Operand {
        match address.origin {
            Origin::Nowhere => code.word(0),
            Origin::Variable(variable) => code.word(self.give_tag(map, variable).into()),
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
    facts: &'a PointsTo,
    map: &'a AddressMap,
    classes: Classes,
    trace: Addresses,
    phis: Vec<(Inst, Carried)>,
}

/// `insts` has all that take or give references. Blocks must follow their dominators.
pub fn trace(
    body: &mut Body,
    insts: &[Inst],
    registry: &Registry,
    func: Func,
    facts: &PointsTo,
    map: &AddressMap,
    has_merges: bool,
) -> Result<Addresses> {
    let classes = if has_merges { Classes::find(body, insts, registry, func, facts) } else { Classes::default() };
    let count = insts.iter().filter(|&&inst| !body[inst].ty.is_numeric()).count();
    let mut trace = Addresses::default();
    trace.addresses.reserve_exact(count);
    trace.derivations.reserve(count);
    trace.numbers.resize(body.inst_count());
    let mut tracer = Tracer { body, registry, func, facts, map, classes, trace, phis: Vec::new() };
    for &inst in insts {
        tracer.visit(inst).map_err(|error| error.or_at(tracer.body[inst].loc))?;
    }
    for (phi, carried) in std::mem::take(&mut tracer.phis) {
        tracer.fill_phis(phi, carried).map_err(|error| error.or_at(tracer.body[phi].loc))?;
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
                self.trace.derivations.extend((opcode != op::G_ALLOCA && opcode.is_generic()).then_some(inst));
            }
        } else if opcode == op::OpGenericPtrMemSemantics {
            let value = self.space_of(inst)?;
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

    fn required(&self, value: Operand) -> Result<Address> {
        self.trace.address(self.registry, self.body.resolve(value)).ok_or_else(untraceable)
    }

    fn derive(&mut self, inst: Inst) -> Result<Option<Address>> {
        Ok(match Derivation::of(self.body, self.registry, inst) {
            Derivation::Variable => Some(Address::of(Variable::Local(self.func, inst))),
            Derivation::Same(image) if self.body[inst].op == op::G_TEXEL_POINTER => {
                Some(Address { coordinates: Some(self.body.operand(inst, 1)), ..self.required(image)? })
            }
            Derivation::Same(pointer) => self.trace.address(self.registry, pointer),
            Derivation::Moved(pointer) => Some(self.moved(inst, self.required(pointer)?)),
            Derivation::Merge => Some(self.merge(inst)?),
            Derivation::FromInteger(value) => Some(self.decoded(inst, value)),
            Derivation::Foreign => {
                (self.body[inst].ty.space() == Some(Space::PhysicalStorageBuffer)).then(Address::default)
            }
        })
    }

    fn moved(&mut self, inst: Inst, mut address: Address) -> Address {
        let registry = self.registry;
        let is_interface =
            |variable: &Variable| variable.global(registry).is_some_and(|it| it.is_shader_interface(registry));
        let is_confined = address.origin.variables().iter().all(is_interface);
        let displacement = Displacement::within(self.body, registry, inst, is_confined);
        if is_confined && displacement.is_arithmetic {
            // An index may be one past its array, if a step back follows.
            address.offset.terms.iter_mut().for_each(|term| term.bounds.max = term.bounds.max.saturating_add(1));
        }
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
            address.part = Some(Box::new(std::mem::take(&mut address.offset)));
        }
        address
    }

    /// The three integers of `value` as a member of `class`, computed before `next`.
    fn carry(&mut self, class: &Class, value: Operand, next: Inst) -> Result<[Operand; 3]> {
        let address = self.required(value)?;
        let mut code = Code::before(self.body, self.registry, next);
        let mut offset = address.total(&mut code);
        offset.shift(class.excess.wrapping_neg());
        let is_member = class.step != 0 && offset.step() % class.step == 0;
        let index = if is_member { offset.in_units(&mut code, class.step) } else { code.word(0) };
        Ok([self.trace.tag_of(self.map, &code, &address), index, address.descriptor.unwrap_or_else(|| code.word(0))])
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
            let a = self.carry(&class, if_true, inst)?;
            let b = self.carry(&class, if_false, inst)?;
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
            for (operands, value) in operands.iter_mut().zip(self.carry(&class, value, end)?) {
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

    /// The address of `inst`, whose bits `value` gives.
    fn decoded(&mut self, inst: Inst, value: Operand) -> Address {
        let is_handle = self.body[inst].ty.is_handle();
        if is_handle {
            // No instruction makes a handle of an integer; this one only names it until its uses are rewritten.
            self.body.mutate(inst, op::G_FREEZE, &[self.registry.undef(self.body[inst].ty).into()]);
        }
        let Some(targets) = self.facts.functions[self.func].decoded.get(&inst) else { return Address::default() };
        let variables = self.facts.sets[targets.set].clone();
        let only = match variables[..] {
            [] => return Address::default(),
            [only] => Some(only),
            _ => None,
        };
        variables.iter().for_each(|&variable| _ = self.trace.give_tag(self.map, variable));
        let bits = as_size(&mut Cursor::before(self.body, self.registry, inst), value);
        let code = &mut Code::before(self.body, self.registry, inst);
        let (tag, low) = self.map.decode(code, bits, only);
        let Congruence { step, excess } = decodable(targets.offsets);
        let index = (step != 0 && !is_handle).then(|| {
            let bytes = code.word_op(op::G_ADD, low, -excess);
            code.word_op(op::G_SDIV, bytes, step)
        });
        let class = Class { variables, step, excess, ..Class::default() };
        member_of(&class, [Some(tag), index, is_handle.then_some(low)])
    }

    /// What is in no variable is a device address.
    fn space_of(&mut self, inst: Inst) -> Result<Operand> {
        let address = self.required(self.body.operand(inst, 0))?;
        let mut code = Code::before(self.body, self.registry, inst);
        let tag = self.trace.tag_of(self.map, &code, &address);
        let global = memory_semantics(Space::CrossWorkgroup);
        let mut result = code.word(global.into());
        for &variable in address.origin.variables() {
            let semantics = match variable {
                // A table of the whole program has become a private variable.
                Variable::Global(table) if self.registry.globals[table].constant => global,
                _ => memory_semantics(variable.global(self.registry).map_or(Space::Function, |it| it.space)),
            };
            let own = code.word(self.trace.give_tag(self.map, variable).into());
            let is_there = code.build(op::G_ICMP_EQ, Type::BOOL, &[tag, own]);
            result = code.build(op::G_SELECT, Type::I32, &[is_there, code.word(semantics.into()), result]);
        }
        Ok(result)
    }

    /// Orders by tag and then by offset.
    fn compare(&mut self, inst: Inst, opcode: Opcode) -> Result<Operand> {
        let sides = [self.required(self.body.operand(inst, 0))?, self.required(self.body.operand(inst, 1))?];
        let mut code = Code::before(self.body, self.registry, inst);
        let offsets = sides.each_ref().map(|side| side.total(&mut code).in_units(&mut code, 1));
        let descriptors = sides.each_ref().map(|side| side.descriptor.unwrap_or_else(|| code.word(0)));
        let tags = sides.each_ref().map(|side| self.trace.tag_of(self.map, &code, side));
        let mut result = code.build(opcode, Type::BOOL, &offsets);
        for keys in [descriptors, tags].iter().filter(|[a, b]| a != b) {
            let same = code.build(op::G_ICMP_EQ, Type::BOOL, keys);
            let order = code.build(opcode, Type::BOOL, keys);
            result = code.build(op::G_SELECT, Type::BOOL, &[same, result, order]);
        }
        Ok(result)
    }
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

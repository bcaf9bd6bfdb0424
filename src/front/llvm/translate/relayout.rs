//! Honours a data layout other than SPIR-V's. Values keep their types, and memory gets those of `memory_types`.
//!
//! ```text
//! %v = G_ALLOCA {i32, i128}                 %v = G_ALLOCA {i32, [3 x i32], i128}
//! %p = G_GEP %v, {i32, i128}, 0, 1    =>    %p = G_GEP %v, {i32, [3 x i32], i128}, 0, 2
//! %s: {i32, i128} = G_LOAD %v               %s = G_CONSTRUCT (G_LOAD %v), (G_LOAD %v + 16)
//! ```

use hashbrown::HashMap;

use super::data_layout::DataLayout;
use super::memory_types::MemoryTypes;
use crate::base::limits::VALUE_PARTS;
use crate::base::{Const, Error, Func, Inst, Loc, Result};
use crate::ir::{
    Body, ConstData, Cursor, Flags, Function, Kind, Module, Operand, Operands, Registry, Space, Type, Walk, align_at,
};
use crate::tables::op;

pub(super) fn apply(module: &mut Module, layout: &DataLayout) -> Result<()> {
    let Module { registry, functions, bodies, .. } = module;
    let mut this = Relayout {
        registry,
        types: MemoryTypes::new(layout, registry),
        constants: HashMap::new(),
        images: HashMap::new(),
        arguments: HashMap::new(),
        parts: 0,
    };
    for (func, function) in functions.iter_mut() {
        this.params(func, function).map_err(|error| error.or_at(function.symbol.loc))?;
    }
    for (func, body) in bodies.iter_mut() {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            this.instruction(body, inst).map_err(|error| error.or_at(body[inst].loc))?;
        }
        this.receive_arguments(func, body).map_err(|error| error.or_at(functions[func].symbol.loc))?;
        body.commit();
    }
    let mut changed = Vec::new();
    for (global, data) in registry.live_globals() {
        let variable = this.variable(data.ty, data.init).map_err(|error| error.or_at(data.symbol.loc))?;
        let align = this.types.extent(data.ty).align;
        changed.push((global, variable, (align != registry.align_of(variable.0)).then_some(align as u32)));
    }
    drop(this);
    for (global, (ty, init), align) in changed {
        let data = &mut registry.globals[global];
        data.ty = ty;
        data.init = init;
        data.align = data.align.or(align);
    }
    Ok(())
}

struct Relayout<'a> {
    registry: &'a Registry,
    types: MemoryTypes<'a>,
    /// With the addresses in them mended.
    constants: HashMap<Const, Const>,
    /// As constants of their held types.
    images: HashMap<Const, Const>,
    /// For a kernel, the positions of the parameters that have their held types, since the host lays them out.
    arguments: HashMap<Func, Vec<(usize, Type)>>,
    /// How many members the current instruction has been taken apart into.
    parts: u64,
}

// Types and constants nest only so deep, so these may recurse.
impl Relayout<'_> {
    /// A lone number or vector keeps its type, unless the layout gives it more room.
    fn variable_type(&mut self, ty: Type) -> Result<Type> {
        let has_room = ty.is_numeric() && self.types.extent(ty).size <= self.registry.size_of(ty);
        if has_room { Ok(ty) } else { self.types.held_type(ty) }
    }

    fn variable(&mut self, ty: Type, init: Option<Const>) -> Result<(Type, Option<Const>)> {
        let held = self.variable_type(ty)?;
        let init = init.map(|init| self.constant(init)).transpose()?;
        Ok((held, if held == ty { init } else { init.map(|init| self.image(init)).transpose()? }))
    }

    fn params(&mut self, func: Func, function: &mut Function) -> Result<()> {
        for (position, param) in function.params.iter_mut().enumerate() {
            param.pointee = param.pointee.map(|pointee| self.variable_type(pointee)).transpose()?;
            if function.entry.is_some() && param.ty.is_aggregate() && self.types.differs(param.ty) {
                let held = self.types.held_type(param.ty)?;
                self.arguments.entry(func).or_default().push((position, held));
                param.ty = held;
            }
        }
        Ok(())
    }

    fn receive_arguments(&mut self, func: Func, body: &mut Body) -> Result<()> {
        for (position, held) in self.arguments.get(&func).cloned().unwrap_or_default() {
            let old = body.params[position];
            let new = body.create(op::G_PARAM, held, &[], body[old].loc);
            body.params[position] = new;
            let ty = body[old].ty;
            self.parts = 0;
            let variable = self.temporary(body, held, old);
            let mut cursor = Cursor::after(body, self.registry, variable.base);
            cursor.store(variable.base.into(), new.into(), variable.align);
            let value = self.load(&mut cursor, ty, variable.into())?;
            body.replace(old, value);
        }
        Ok(())
    }

    fn pass_arguments(&mut self, body: &mut Body, call: Inst, callee: Func) -> Result<()> {
        for (position, held) in self.arguments.get(&callee).cloned().unwrap_or_default() {
            let variable = self.temporary(body, held, call);
            let value = body.operand(call, position + 1);
            let mut cursor = Cursor::before(body, self.registry, call);
            self.store(&mut cursor, value, variable.into())?;
            let passed = cursor.load(held, variable.base.into(), variable.align);
            body.operands_mut(call)[position + 1] = passed;
        }
        Ok(())
    }

    fn temporary(&self, body: &mut Body, ty: Type, user: Inst) -> Temporary {
        let align = self.registry.align_of(ty) as u32;
        let operands = [ty.into(), Operand::Lit(align)];
        let base = body.create(op::G_ALLOCA, Type::pointer(Space::Function), &operands, body[user].loc);
        body.prepend(base);
        Temporary { base, align }
    }

    fn instruction(&mut self, body: &mut Body, inst: Inst) -> Result<()> {
        let registry = self.registry;
        for slot in 0..body.operands(inst).len() {
            if let Operand::Const(old) = body.operands(inst)[slot] {
                let new = self.constant(old)?;
                if new != old {
                    body.operands_mut(inst)[slot] = new.into();
                }
            }
        }
        self.parts = 0;
        let flags = body[inst].flags;
        match (body[inst].op, body.operands(inst)) {
            (op::G_GEP, &[_, Operand::Type(element), ..]) if self.types.differs(element) => {
                let mut operands = body.resolved_operands(inst);
                self.address(&mut operands)?;
                body.set_operands(inst, &operands);
            }
            (op::G_ALLOCA, &[Operand::Type(ty), _, ref count @ ..]) if self.types.differs(ty) => {
                let held = if count.is_empty() { self.variable_type(ty)? } else { self.types.held_type(ty)? };
                body.operands_mut(inst)[0] = held.into();
            }
            (op::G_LOAD, &[base, Operand::Lit(align)]) if self.is_taken_apart(body[inst].ty)? => {
                let ty = body[inst].ty;
                let address = Address { base: body.resolve(base), offset: 0, align, flags };
                let value = self.load(&mut Cursor::before(body, registry, inst), ty, address)?;
                body.replace(inst, value);
            }
            (op::G_STORE, &[base, value, Operand::Lit(align)])
                if self.is_taken_apart(body.type_of(registry, value))? =>
            {
                let address = Address { base: body.resolve(base), offset: 0, align, flags };
                let value = body.resolve(value);
                self.store(&mut Cursor::before(body, registry, inst), value, address)?;
                body.remove(inst);
            }
            (op::G_CALL, &[Operand::Func(callee), ..]) => self.pass_arguments(body, inst, callee)?,
            _ => {}
        }
        Ok(())
    }

    /// Whether an access to a `ty` goes member by member. The padding after a number or a vector is no part of it.
    fn is_taken_apart(&mut self, ty: Type) -> Result<bool> {
        Ok(!ty.is_numeric() && self.types.held_type(ty)? != ty && ty.is_aggregate())
    }

    /// The type and the address of each member of the `ty` at `address`.
    fn members(&mut self, ty: Type, address: Address) -> Result<Vec<(Type, Address)>> {
        let count = self.registry.member_count(ty);
        self.parts = self.parts.saturating_add(count);
        if self.parts > VALUE_PARTS {
            let message = format!("the data layout moves this value's parts, and it has more than {VALUE_PARTS}");
            return Err(Error::limit(Loc::UNKNOWN, message));
        }
        let member = |index| {
            let offset = address.offset.wrapping_add(self.types.offset_of(ty, index));
            Some((self.registry.member(ty, index)?, Address { offset, ..address }))
        };
        Ok((0..count).filter_map(member).collect())
    }

    fn load(&mut self, cursor: &mut Cursor, ty: Type, address: Address) -> Result<Operand> {
        if !self.is_taken_apart(ty)? {
            let (pointer, align) = address.compute(cursor);
            return Ok(cursor.build_with(op::G_LOAD, ty, &[pointer, align], address.flags));
        }
        let members = self.members(ty, address)?.into_iter();
        let values = members.map(|(ty, address)| self.load(cursor, ty, address)).collect::<Result<Operands>>()?;
        Ok(if values.is_empty() { self.registry.null(ty).into() } else { cursor.build(op::G_CONSTRUCT, ty, &values) })
    }

    fn store(&mut self, cursor: &mut Cursor, value: Operand, address: Address) -> Result<()> {
        let ty = cursor.type_of(value);
        if !self.is_taken_apart(ty)? {
            let (pointer, align) = address.compute(cursor);
            cursor.build_with(op::G_STORE, Type::VOID, &[pointer, value, align], address.flags);
            return Ok(());
        }
        (0..).zip(self.members(ty, address)?).try_for_each(|(index, (_, address))| {
            let member = cursor.extract(value, index);
            self.store(cursor, member, address)
        })
    }

    /// Mends the operands of a `G_GEP`, which the verifier has passed.
    fn address(&mut self, operands: &mut [Operand]) -> Result<()> {
        let [_, Operand::Type(element), _, path @ ..] = operands else { return Ok(()) };
        let mut ty = *element;
        *element = self.types.held_type(ty)?;
        for index in path {
            let number = self.registry.as_bits(*index).unwrap_or(0);
            if ty.kind() == Kind::Struct
                && self.types.differs(ty)
                && let Some(&moved) = self.types.held(ty)?.indices.get(number as usize)
            {
                *index = self.registry.u32(moved).into();
            }
            ty = self.registry.member(ty, number).unwrap_or(ty);
        }
        Ok(())
    }

    fn constant(&mut self, constant: Const) -> Result<Const> {
        let registry = self.registry;
        let data = registry.const_data(constant);
        if !matches!(data, ConstData::Op { .. } | ConstData::Composite(_)) {
            return Ok(constant);
        } else if let Some(&known) = self.constants.get(&constant) {
            return Ok(known);
        }
        let mut parts = registry.const_parts(constant);
        for part in &mut parts {
            if let Operand::Const(part) = part {
                *part = self.constant(*part)?;
            }
        }
        let data = match *data {
            ConstData::Op { op: opcode, .. } => {
                if opcode == op::G_GEP {
                    self.address(&mut parts)?;
                }
                ConstData::Op { op: opcode, operands: parts[..].into() }
            }
            _ => ConstData::Composite(parts.iter().filter_map(|part| part.as_const()).collect()),
        };
        Ok(*self.constants.entry(constant).or_insert(registry.intern_const(registry.const_type(constant), data)))
    }

    /// The same bytes, as a constant of the held type.
    fn image(&mut self, constant: Const) -> Result<Const> {
        let registry = self.registry;
        let ty = registry.const_type(constant);
        if !self.types.differs(ty) {
            return Ok(constant);
        } else if let Some(&known) = self.images.get(&constant) {
            return Ok(known);
        }
        let held = self.types.held(ty)?;
        let member_types = (0..registry.member_count(held.ty)).filter_map(|index| registry.member(held.ty, index));
        let image = match registry.const_data(constant) {
            ConstData::Undef => registry.undef(held.ty),
            _ if registry.is_null(constant) => registry.null(held.ty),
            ConstData::Composite(members) if ty.is_aggregate() || registry.member(held.ty, 0) == Some(ty.scalar()) => {
                let mut all: Vec<Const> = member_types.map(|ty| registry.null(ty)).collect();
                for (index, &member) in members.iter().enumerate() {
                    let index = held.indices.get(index).map_or(index, |&moved| moved as usize);
                    all[index] = if ty.is_vector() { member } else { self.image(member)? };
                }
                registry.composite(held.ty, &all)
            }
            _ => as_words(registry, constant, held.ty).ok_or_else(|| {
                Error::unsupported(Loc::UNKNOWN, "the data layout changes the size of this constant expression")
            })?,
        };
        Ok(*self.images.entry(constant).or_insert(image))
    }
}

/// The bits of a number, or of a vector of them, in an `array` of integers.
fn as_words(registry: &Registry, constant: Const, array: Type) -> Option<Const> {
    let ty = registry.const_type(constant);
    let unit = registry.member(array, 0)?;
    let mut words = vec![0u64; registry.member_count(array) as usize];
    for lane in 0..ty.lanes() {
        let number = if ty.is_vector() { registry.const_member(constant, lane.into())? } else { constant };
        let bits = if registry.is_undef(number.into()) { &[] } else { registry.as_words(number)? };
        let is_set = |&bit: &u32| bits.get(bit as usize / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0);
        for bit in (0..ty.bits()).filter(is_set).map(|bit| lane * ty.bits() + bit) {
            words[(bit / unit.bits()) as usize] |= 1 << (bit % unit.bits());
        }
    }
    Some(registry.composite(array, &words.into_iter().map(|word| registry.bits(unit, word)).collect::<Vec<_>>()))
}

#[derive(Clone, Copy)]
struct Temporary {
    base: Inst,
    align: u32,
}

/// Where a member lies, and how it is accessed.
#[derive(Clone, Copy)]
struct Address {
    base: Operand,
    offset: u64,
    /// Of `base`.
    align: u32,
    flags: Flags,
}

impl From<Temporary> for Address {
    fn from(Temporary { base, align }: Temporary) -> Address {
        Address { base: base.into(), offset: 0, align, flags: Flags::empty() }
    }
}

impl Address {
    /// The pointer and its alignment.
    fn compute(self, cursor: &mut Cursor) -> (Operand, Operand) {
        (cursor.offset_by(self.base, self.offset as i64), Operand::Lit(align_at(self.align, self.offset)))
    }
}

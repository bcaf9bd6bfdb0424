//! Types the pointers of one function, in order, and casts their uses.

use hashbrown::HashMap;

use super::constants::{own_address, relabel};
use super::demand::{Demand, accessed_type};
use super::types::{follow, indices_of, pointing, space_of};
use crate::base::{Func, Inst, Result};
use crate::ir::{Body, Context, Cursor, Operand, Type, TypeData};
use crate::tables::op;

#[derive(Default)]
pub struct Scratch {
    /// Each cast stands right after its source, so it serves every use.
    casts: HashMap<(Operand, Type), Operand>,
    /// The type that each register had before, where that was not a byte pointer.
    stated: HashMap<Inst, Type>,
    phis: Vec<Inst>,
}

pub fn run(cx: Context, func: Func, body: &mut Body, demand: &Demand, scratch: &mut Scratch) -> Result<()> {
    scratch.casts.clear();
    scratch.stated.clear();
    let mut typer = Typer { cx, func, body, demand, scratch };
    for &inst in demand.with_pointers.iter().rev() {
        let since = typer.body.inst_count();
        typer.visit(inst);
        typer.record(inst, since);
    }
    // Only now do the values that come along back edges have their types.
    while let Some(phi) = typer.scratch.phis.pop() {
        let since = typer.body.inst_count();
        for index in (0..typer.body.operands(phi).len()).step_by(2) {
            typer.cast_operand(phi, index, typer.body[phi].ty);
        }
        typer.record(phi, since);
    }
    Ok(())
}

struct Typer<'a> {
    cx: Context<'a>,
    func: Func,
    body: &'a mut Body,
    demand: &'a Demand,
    scratch: &'a mut Scratch,
}

impl Typer<'_> {
    fn record(&mut self, inst: Inst, since: usize) {
        if self.body.inst_count() > since {
            self.body.record_pass(inst, since, "pointee cast");
        }
    }

    fn type_of(&self, operand: Operand) -> Type {
        self.body.type_of(self.cx.registry, operand)
    }

    fn operand_type(&self, inst: Inst, index: usize) -> Type {
        self.type_of(self.body.operands(inst)[index])
    }

    /// `inst`'s result as its uses would like it.
    fn demanded(&self, inst: Inst) -> Type {
        pointing(self.cx.registry, self.body[inst].ty, self.demand.pointee_of(inst))
    }

    fn visit(&mut self, inst: Inst) {
        let registry = self.cx.registry;
        let ty = self.body[inst].ty;
        if !self.body[inst].op.is_generic() {
            return self.keep_stated_types(inst);
        }
        if ty.is_pointer() && ty.is_interned() {
            self.scratch.stated.insert(inst, ty);
        }
        self.type_addresses(inst);
        let result = match self.body[inst].op {
            op::G_ALLOCA => self.alloca(inst),
            op::G_GEP => self.gep(inst),
            op::G_LOAD if ty.is_pointer() => {
                let held = registry.pointee(self.operand_type(inst, 0));
                let loaded = if held.space() == ty.space() { held } else { self.demanded(inst) };
                self.point_at(inst, loaded);
                loaded
            }
            op::G_STORE if self.operand_type(inst, 1).is_pointer() => {
                let held = registry.pointee(self.operand_type(inst, 0));
                let value = self.operand_type(inst, 1);
                let fits = held.space() == value.space();
                return if fits { self.cast_operand(inst, 1, held) } else { self.point_at(inst, value) };
            }
            op::G_PHI => {
                self.scratch.phis.push(inst);
                self.demanded(inst)
            }
            op::G_SELECT => {
                let chosen = self.demanded(inst);
                (1..=2).for_each(|index| self.cast_operand(inst, index, chosen));
                chosen
            }
            op::G_COPY | op::G_FREEZE => self.operand_type(inst, 0),
            op::G_BITCAST if ty.is_pointer() && self.operand_type(inst, 0).is_pointer() => {
                let cast = self.cast(self.body.operand(inst, 0), ty);
                return self.body.replace(inst, cast);
            }
            op::G_ADDRSPACE_CAST => registry.in_space(self.operand_type(inst, 0), space_of(ty)),
            op::G_INTTOPTR => self.demanded(inst),
            _ => return self.cast_arguments(inst),
        };
        self.body[inst].ty = result;
    }

    /// Follows replacements, and gives the addresses of globals their own types.
    fn type_addresses(&mut self, inst: Inst) {
        self.body.refresh(inst);
        for operand in self.body.operands_mut(inst) {
            if let Operand::Const(constant) = operand {
                *constant = own_address(self.cx.registry, self.cx.functions, *constant);
            }
        }
    }

    /// A SPIR-V instruction takes each pointer as the type that it had when the instruction was made.
    fn keep_stated_types(&mut self, inst: Inst) {
        if self.body[inst].ty.is_pointer() {
            self.scratch.stated.insert(inst, self.body[inst].ty);
        }
        for index in 0..self.body.operands(inst).len() {
            let operand = self.body.operands(inst)[index];
            let stated = match (operand, self.type_of(operand).space()) {
                (Operand::Reg(source), Some(space)) => {
                    self.scratch.stated.get(&source).copied().unwrap_or(Type::pointer(space))
                }
                (Operand::Const(_), Some(_)) => self.type_of(operand),
                _ => continue,
            };
            self.cast_operand(inst, index, stated);
        }
    }

    fn alloca(&mut self, inst: Inst) -> Type {
        let registry = self.cx.registry;
        let mut operands = self.body.resolved_operands(inst);
        let mut held = self.type_of(operands[0]);
        if let Some(count) = operands.get(2).and_then(|&count| registry.as_bits(count)) {
            held = if count > 1 { registry.array(held, count) } else { held };
            operands.truncate(2);
        }
        held = self.demand.pointee_of(inst).filter(|it| it.is_pointer() && it.space() == held.space()).unwrap_or(held);
        operands[0] = held.into();
        self.body.set_operands(inst, &operands);
        registry.pointer_to(held, space_of(self.body[inst].ty))
    }

    fn gep(&mut self, inst: Inst) -> Type {
        let registry = self.cx.registry;
        let mut operands = self.body.resolved_operands(inst);
        let own = registry.pointee(self.type_of(operands[0]));
        if let [base, Operand::Type(Type::I8), offset] = operands[..]
            && let (Some(offset), Some(wanted)) = (registry.as_signed(offset), self.demand.pointee_of(inst))
            && let Some(indices) = indices_of(registry, own, offset, wanted)
        {
            operands = [base, own.into()].into_iter().chain(indices).collect();
        }
        if operands.len() == 2 {
            operands.push(registry.u32(0).into());
        }
        let element = self.type_of(operands[1]);
        let reached = follow(registry, element, &mut operands[3..]);
        self.body.set_operands(inst, &operands);
        self.point_at(inst, element);
        registry.pointer_to(reached, space_of(self.body[inst].ty))
    }

    /// The instructions whose own type stays as it is.
    fn cast_arguments(&mut self, inst: Inst) {
        let registry = self.cx.registry;
        let functions = self.cx.functions;
        let count = self.body.operands(inst).len();
        match (self.body[inst].op, self.body.operands(inst)) {
            (op::G_CALL, &[Operand::Func(callee), ..]) => {
                for (index, param) in (1..count).zip(&functions[callee].params) {
                    self.cast_operand(inst, index, param.ty);
                }
            }
            (op::G_CALL_INDIRECT, _) => {
                self.cast_to_bytes(inst, 1..count);
                let params = (1..count).map(|index| self.operand_type(inst, index)).collect();
                self.point_at(inst, registry.intern_type(TypeData::Function { result: self.body[inst].ty, params }));
            }
            (op::G_RET, [_]) => self.cast_operand(inst, 0, functions[self.func].result),
            (op::G_CONSTRUCT, _) => {
                for index in 0..count {
                    let member = registry.member(self.body[inst].ty, index as u64);
                    self.cast_operand(inst, index, member.unwrap_or(Type::VOID));
                }
            }
            (op::G_INSERT, [_, _, path @ ..]) => {
                let member = registry.member_along(self.body[inst].ty, path);
                self.cast_operand(inst, 1, member.unwrap_or(Type::VOID));
            }
            _ if accessed_type(registry, self.body, inst).is_some() => {
                self.cast_to_bytes(inst, 1..count);
                // Asked again, since storing a pointer now stores a pointer to bytes.
                self.point_at(inst, accessed_type(registry, self.body, inst).unwrap_or(Type::I8));
            }
            _ => {}
        }
    }

    fn cast_to_bytes(&mut self, inst: Inst, operands: std::ops::Range<usize>) {
        for index in operands {
            self.cast_operand(inst, index, Type::pointer(space_of(self.operand_type(inst, index))));
        }
    }

    /// Makes the first operand point to a `pointee`.
    fn point_at(&mut self, inst: Inst, pointee: Type) {
        let registry = self.cx.registry;
        let pointer = self.operand_type(inst, 0);
        if registry.pointee(pointer) != pointee {
            self.cast_operand(inst, 0, registry.pointer_to(pointee, space_of(pointer)));
        }
    }

    fn cast_operand(&mut self, inst: Inst, index: usize, ty: Type) {
        if ty.is_pointer() && self.operand_type(inst, index).is_pointer() {
            self.body.operands_mut(inst)[index] = self.cast(self.body.operand(inst, index), ty);
        }
    }

    fn cast(&mut self, mut pointer: Operand, ty: Type) -> Operand {
        let registry = self.cx.registry;
        if let Operand::Const(constant) = pointer {
            let relabeled = relabel(registry, constant, ty);
            pointer = relabeled.unwrap_or_else(|| own_address(registry, self.cx.functions, constant)).into();
        }
        if self.type_of(pointer) != ty
            && let Some(cast) = self.body.defined_by(pointer, op::G_BITCAST)
            && self.operand_type(cast, 0).is_pointer()
        {
            pointer = self.body.operand(cast, 0);
        }
        if self.type_of(pointer) == ty {
            return pointer;
        }
        let body = &mut *self.body;
        *self.scratch.casts.entry((pointer, ty)).or_insert_with(|| {
            let first = body.entry().and_then(|entry| body.first_inst(entry));
            let cursor = match pointer {
                Operand::Reg(source) => Some(Cursor::after(body, registry, source)),
                _ => first.map(|first| Cursor::before(body, registry, first)),
            };
            cursor.map_or(pointer, |mut cursor| cursor.insert(op::G_BITCAST, ty, &[pointer]).into())
        })
    }
}

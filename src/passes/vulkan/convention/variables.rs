//! Turns local variables into values, as LLVM's SROA does: each range of bytes that is accessed on its own becomes one.
//! A variable stays in memory if it would need too many phis.
//!
//! ```text
//! %v = G_ALLOCA {i32, f32}
//! G_STORE %v + 4, %x          =>    %y is %x
//! %y = G_LOAD f32 %v + 4
//! ```

use cranelift_entity::SecondaryMap;

use crate::base::{Inst, Result};
use crate::ir::transform::addresses::{fixed_offset, is_reference, path_to};
use crate::ir::transform::{Access, promote_variables, too_costly};
use crate::ir::{Body, Cursor, Flags, Module, Operand, Operands, Registry, Settings, Type};
use crate::tables::op;

/// Each round of promotion sees through one more level of pointers to pointers.
const MAX_ROUNDS: usize = 12;

/// A load or a store at a constant offset into a variable.
#[derive(Clone, Copy)]
struct Slice {
    variable: u32,
    start: u64,
    end: u64,
    ty: Type,
    inst: Inst,
}

#[derive(Default)]
struct Uses {
    /// The variable and the offset that each pointer is known to have.
    addresses: SecondaryMap<Inst, Option<(u32, i64)>>,
    /// By variable: its size, or nothing once it must stay in memory.
    sizes: Vec<Option<u64>>,
    slices: Vec<Slice>,
    /// The instructions that go with their variable.
    dependents: Vec<(u32, Inst)>,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    module.for_each_body(settings, |(): &mut (), cx, _, body| {
        promote(body, cx.registry);
        Ok(())
    })
}

pub fn promote(body: &mut Body, registry: &Registry) {
    (0..MAX_ROUNDS).all(|_| promote_once(body, registry));
}

/// Tells whether any held a pointer, which may have been all that kept another variable in memory.
fn promote_once(body: &mut Body, registry: &Registry) -> bool {
    if body.find_all(op::G_ALLOCA).next().is_none() {
        return false;
    }
    let Uses { mut sizes, mut slices, dependents, .. } = Uses::of(body, registry);
    slices.retain(|slice| sizes[slice.variable as usize].is_some());
    // The widest access of a range comes first, and gives the range its type.
    slices.sort_by_key(|slice| (slice.variable, slice.start, !slice.end, !registry.depth(slice.ty), !slice.ty.lanes()));
    for range in ranges(&slices) {
        if range.iter().any(|slice| path_within(registry, &range[0], slice).is_none()) {
            sizes[range[0].variable as usize] = None;
        }
    }
    slices.retain(|slice| sizes[slice.variable as usize].is_some());
    costly_variables(body, registry, &slices).into_iter().for_each(|variable| sizes[variable as usize] = None);
    slices.retain(|slice| sizes[slice.variable as usize].is_some());

    let mut types = Vec::new();
    let mut numbers = SecondaryMap::<Inst, Option<u32>>::new();
    for range in ranges(&slices) {
        for slice in range {
            let path = path_within(registry, &range[0], slice).unwrap_or_default();
            for access in widen(body, registry, range[0].ty, slice, &path).into_iter().flatten() {
                numbers[access] = Some(types.len() as u32);
            }
        }
        types.push(range[0].ty);
    }
    if !types.is_empty() {
        body.commit();
        promote_variables(body, registry, &types, |body, inst| {
            let number = numbers[inst]? as usize;
            Some(if body[inst].op == op::G_LOAD {
                Access::Read(number)
            } else {
                Access::Write(number, body.operand(inst, 1))
            })
        });
    }
    for (_, inst) in dependents.into_iter().filter(|&(variable, _)| sizes[variable as usize].is_some()) {
        body.remove(inst);
    }
    body.commit();
    types.iter().any(|ty| ty.is_pointer())
}

impl Uses {
    fn of(body: &Body, registry: &Registry) -> Uses {
        let mut uses = Uses::default();
        for inst in body.all_insts().filter(|&inst| !body[inst].op.is_phi()) {
            uses.visit(body, registry, inst);
        }
        for phi in body.blocks().flat_map(|block| body.phis(block)) {
            uses.escape(body.operands(phi));
        }
        uses
    }

    fn address(&self, operand: Operand) -> Option<(u32, i64)> {
        self.addresses[operand.as_reg()?]
    }

    fn escape(&mut self, operands: &[Operand]) {
        for &operand in operands {
            if let Some((variable, _)) = self.address(operand) {
                self.sizes[variable as usize] = None;
            }
        }
    }

    fn follow(&mut self, inst: Inst, variable: u32, offset: i64) {
        self.addresses[inst] = Some((variable, offset));
        self.dependents.push((variable, inst));
    }

    fn visit(&mut self, body: &Body, registry: &Registry, inst: Inst) {
        let data = body[inst];
        let operands = body.operands(inst);
        let base = operands.first().and_then(|&first| self.address(first));
        match (data.op, base) {
            (op::G_ALLOCA, _) => {
                self.sizes.push(Some(registry.size_of(body.type_of(registry, operands[0]))));
                self.follow(inst, self.sizes.len() as u32 - 1, 0);
            }
            (op::G_GEP, Some((variable, offset)))
                if !data.ty.is_vector()
                    && let Some(bytes) = fixed_offset(registry, operands) =>
            {
                self.follow(inst, variable, offset.wrapping_add(bytes));
            }
            (op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_COPY, Some((variable, offset))) if data.ty.is_pointer() => {
                self.follow(inst, variable, offset);
            }
            (op::G_LOAD | op::G_STORE, Some((variable, offset))) => {
                self.escape(&operands[1..]);
                let ty = if data.op == op::G_LOAD { data.ty } else { body.type_of(registry, operands[1]) };
                let start = offset as u64;
                let size = &mut self.sizes[variable as usize];
                let end = start.saturating_add(registry.store_size_of(ty));
                let is_observed = data.flags.contains(Flags::VOLATILE) && ty.is_numeric();
                *size = size.filter(|&size| start < end && end <= size && !is_observed);
                self.slices.push(Slice { variable, start, end, ty, inst });
            }
            (op::G_DEBUG_DECLARE | op::G_DEBUG_VALUE, _) => {
                self.dependents.extend(self.address(operands[1]).map(|(variable, _)| (variable, inst)));
            }
            _ => self.escape(operands),
        }
    }
}

/// The variables that would need too many phis. Pointers and handles gain the most by promotion, so they come first.
fn costly_variables(body: &Body, registry: &Registry, slices: &[Slice]) -> Vec<u32> {
    let mut ranges: Vec<&[Slice]> = ranges(slices).collect();
    ranges.sort_by_key(|range| !is_reference(registry, range[0].ty));
    let mut accesses = SecondaryMap::<Inst, [Option<Access>; 2]>::new();
    for (number, range) in ranges.iter().enumerate() {
        for slice in *range {
            let is_load = body[slice.inst].op == op::G_LOAD;
            // A store to a part keeps the rest.
            let read = (is_load || slice.ty != range[0].ty).then_some(Access::Read(number));
            accesses[slice.inst] = [read, (!is_load).then(|| Access::Write(number, body.operand(slice.inst, 1)))];
        }
    }
    let costly = too_costly(body, ranges.len(), |inst| accesses[inst].into_iter().flatten());
    costly.into_iter().map(|number| ranges[number][0].variable).collect()
}

/// The runs of sorted slices that start inside the first of the run.
fn ranges(mut slices: &[Slice]) -> impl Iterator<Item = &[Slice]> {
    std::iter::from_fn(move || {
        let first = slices.first()?;
        let count =
            slices.iter().take_while(|slice| slice.variable == first.variable && slice.start < first.end).count();
        slices.split_off(..count)
    })
}

/// Whether one type is the other, or a cast away from it.
fn is_castable(a: Type, b: Type) -> bool {
    let bits = |ty: Type| ty.bits() * ty.lanes();
    a == b || a.is_numeric() && b.is_numeric() && bits(a) == bits(b) && bits(a).is_multiple_of(8)
}

/// The members that lead from the value of `whole` to that of `part`.
fn path_within(registry: &Registry, whole: &Slice, part: &Slice) -> Option<Operands> {
    let path = path_to(registry, whole.ty, part.start - whole.start, |ty| is_castable(ty, part.ty))?;
    Some(path.into_iter().map(|(_, index)| Operand::Lit(index)).collect())
}

/// Makes `slice` access the whole of its range, and gives the loads and stores that do.
fn widen(body: &mut Body, registry: &Registry, whole: Type, slice: &Slice, path: &[Operand]) -> [Option<Inst>; 2] {
    let inst = slice.inst;
    if slice.ty == whole {
        return [Some(inst), None];
    }
    let part = registry.member_along(whole, path).unwrap_or(whole);
    let pointer = body.operand(inst, 0);
    let is_load = body[inst].op == op::G_LOAD;
    let mut cursor = Cursor::before(body, registry, inst);
    let old = cursor.load(whole, pointer, 1);
    let along_path = |values: &[Operand]| values.iter().chain(path).copied().collect::<Operands>();
    if is_load {
        let value = if path.is_empty() { old } else { cursor.build(op::G_EXTRACT, part, &along_path(&[old])) };
        let value = cursor.bitcast(slice.ty, value);
        body.replace(inst, value);
        return [old.as_reg(), None];
    }
    let value = cursor.bitcast(part, cursor.body.operand(inst, 1));
    let new = if path.is_empty() { value } else { cursor.build(op::G_INSERT, whole, &along_path(&[old, value])) };
    body.operands_mut(inst)[1] = new;
    [old.as_reg(), Some(inst)]
}

//! Turns local variables into values: each range of bytes that is accessed on its own becomes one.

use cranelift_entity::SecondaryMap;

use crate::base::Inst;
use crate::ir::transform::addresses::fixed_offset;
use crate::ir::transform::{Access, promote_variables};
use crate::ir::{Body, Cursor, Flags, Operand, Operands, Registry, Type};
use crate::tables::op;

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
struct Survey {
    /// The variable and the offset that each pointer is known to have.
    places: SecondaryMap<Inst, Option<(u32, i64)>>,
    /// By variable: its size, or nothing once it must stay in memory.
    sizes: Vec<Option<u64>>,
    slices: Vec<Slice>,
    /// The instructions that go with their variable.
    dependents: Vec<(u32, Inst)>,
}

/// Tells whether any held a pointer, which may have been all that kept another variable in memory.
pub(super) fn promote(body: &mut Body, registry: &Registry) -> bool {
    if !body.all_insts().any(|inst| body[inst].op == op::G_ALLOCA) {
        return false;
    }
    let Survey { mut sizes, mut slices, dependents, .. } = Survey::of(body, registry);
    slices.retain(|slice| sizes[slice.variable as usize].is_some());
    // The widest access of a range comes first, and gives the range its type.
    slices.sort_by_key(|slice| (slice.variable, slice.start, !slice.end, !registry.depth(slice.ty), !slice.ty.lanes()));
    for range in ranges(&slices) {
        if range.iter().any(|slice| path_to(registry, &range[0], slice).is_none()) {
            sizes[range[0].variable as usize] = None;
        }
    }
    slices.retain(|slice| sizes[slice.variable as usize].is_some());

    let (mut types, mut numbers) = (Vec::new(), SecondaryMap::<Inst, Option<u32>>::new());
    for range in ranges(&slices) {
        for slice in range {
            let path = path_to(registry, &range[0], slice).unwrap_or_default();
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

impl Survey {
    fn of(body: &Body, registry: &Registry) -> Survey {
        let mut survey = Survey::default();
        for inst in body.all_insts().filter(|&inst| !body[inst].op.is_phi()) {
            survey.visit(body, registry, inst);
        }
        for phi in body.blocks().flat_map(|block| body.phis(block)) {
            survey.escape(body.operands(phi));
        }
        survey
    }

    fn place(&self, operand: Operand) -> Option<(u32, i64)> {
        self.places[operand.as_reg()?]
    }

    fn escape(&mut self, operands: &[Operand]) {
        for &operand in operands {
            if let Some((variable, _)) = self.place(operand) {
                self.sizes[variable as usize] = None;
            }
        }
    }

    fn follow(&mut self, inst: Inst, variable: u32, offset: i64) {
        self.places[inst] = Some((variable, offset));
        self.dependents.push((variable, inst));
    }

    fn visit(&mut self, body: &Body, registry: &Registry, inst: Inst) {
        let data = body[inst];
        let operands = body.operands(inst);
        let base = operands.first().and_then(|&first| self.place(first));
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
                self.dependents.extend(self.place(operands[1]).map(|(variable, _)| (variable, inst)));
            }
            _ => self.escape(operands),
        }
    }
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
fn path_to(registry: &Registry, whole: &Slice, part: &Slice) -> Option<Operands> {
    let mut ty = whole.ty;
    let mut offset = part.start - whole.start;
    let mut path = Operands::new();
    while offset != 0 || !is_castable(ty, part.ty) {
        let number = registry.index_at(ty, offset)?;
        offset = offset.checked_sub(registry.offset_of(ty, number)).filter(|_| number < registry.member_count(ty))?;
        ty = registry.member(ty, number)?;
        path.push(Operand::Lit(number.try_into().ok()?));
    }
    Some(path)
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

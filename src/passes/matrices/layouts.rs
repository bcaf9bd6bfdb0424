//! The pass `matrix-layouts`: a matrix that is `RowMajor`, or has a `MatrixStride` of its own, is in memory an array of
//! its rows or columns. As in SPIR-V, an access has the layout of the member that its address comes from.
//!
//! ```text
//! %p = G_GEP @u, {matrix[2 x <3 x f32>], member 0 #RowMajor}, 0, 0       %p = G_GEP @u, {[3 x <2 x f32>]}, 0, 0
//! %m = G_LOAD %p                                                    =>   %rows = G_LOAD %p
//!                                                                        %m = the transpose of %rows
//! ```

use hashbrown::HashMap;

use super::expand::transposed;
use crate::base::limits::VALUE_PARTS;
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{
    Body, Cursor, MatrixLayout, Module, Operand, Operands, Registry, Settings, Type, TypeData, Walk, align_at,
    is_matrix_decoration,
};
use crate::tables::op;

/// Whether any struct says how its matrices lie.
pub fn is_needed(registry: &Registry) -> bool {
    registry.types().any(|data| match data {
        TypeData::Struct(fields) => fields.member_decorations.iter().any(|(_, it)| is_matrix_decoration(it.kind)),
        _ => false,
    })
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    if !is_needed(&module.registry) {
        return Ok(());
    }
    module.for_each_body(settings, |(stored, expander): &mut (Stored, AddressExpander), cx, _, body| {
        expander.run(body, cx.registry);
        Rewriter { registry: cx.registry, stored, places: HashMap::new() }.run(body)
    })?;
    let mut stored = Stored::default();
    for global in module.registry.globals.keys() {
        let registry = &module.registry;
        let data = &registry.globals[global];
        let ty = stored.ty(registry, Laid::plain(data.ty));
        let init = match data.init {
            Some(init) if ty != data.ty && registry.is_null(init) => Some(registry.null(ty)),
            Some(init) if ty != data.ty && registry.is_undef(init.into()) => Some(registry.undef(ty)),
            Some(_) if ty != data.ty => {
                let message = "a matrix with a layout can only start as zero; store its value, or give it no layout";
                return Err(Error::unsupported(data.symbol.loc, message));
            }
            init => init,
        };
        let data = &mut module.registry.globals[global];
        data.ty = ty;
        data.init = init;
    }
    Ok(())
}

/// A type, and the layout of the matrix, or the array of matrices, that it may be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Laid {
    ty: Type,
    layout: Option<MatrixLayout>,
}

impl Laid {
    fn plain(ty: Type) -> Laid {
        Laid { ty, layout: None }
    }

    fn member(self, registry: &Registry, index: u64) -> Option<Laid> {
        let ty = registry.member(self.ty, index)?;
        let layout = match registry.struct_type(self.ty) {
            Some(fields) => registry.matrix_layout(fields, index as u32),
            None => self.layout,
        };
        let column = registry.columns_inside(ty).map(|(column, _)| registry.size_of(column));
        Some(Laid {
            ty,
            layout: layout.filter(|it| column.is_some_and(|size| it.is_row_major || size != u64::from(it.stride))),
        })
    }

    fn is_row_major_matrix(self, registry: &Registry) -> bool {
        self.layout.is_some_and(|layout| layout.is_row_major) && registry.columns(self.ty).is_some()
    }
}

/// What types are in memory.
#[derive(Default)]
struct Stored(HashMap<Laid, Type>);

impl Stored {
    fn ty(&mut self, registry: &Registry, laid: Laid) -> Type {
        let Some(data) = registry.type_data(laid.ty).filter(|_| laid.ty.is_aggregate()) else { return laid.ty };
        if let Some(&known) = self.0.get(&laid) {
            return known;
        }
        let mut data = data.clone();
        if let Some(((column, columns), layout)) = data.columns().zip(laid.layout) {
            let (line, count) =
                if layout.is_row_major { (column.vector(columns), column.lanes()) } else { (column, columns) };
            let stride = Some(layout.stride.max(1)).filter(|&stride| registry.size_of(line) != u64::from(stride));
            data = TypeData::Array { element: line, length: Some(count.into()), stride };
        }
        for (member, index) in data.members_mut().iter_mut().zip(0..).filter(|(member, _)| member.is_aggregate()) {
            *member = laid.member(registry, index).map_or(*member, |inner| self.ty(registry, inner));
        }
        if let TypeData::Struct(fields) = &mut data
            && registry.struct_type(laid.ty).is_some_and(|old| old.members != fields.members)
        {
            fields.retain_decorations(|kind| !is_matrix_decoration(kind));
        }
        *self.0.entry(laid).or_insert(registry.intern_type(data))
    }
}

/// What an address points to.
#[derive(Clone, Copy)]
enum Place {
    Whole(Laid),
    /// A column of a row-major matrix. The address is that of its first element; the others are in the further `rows`.
    Column {
        matrix: Operand,
        rows: Type,
        index: Operand,
    },
}

impl Place {
    /// Whether the type that an access names is enough to tell the layout.
    fn is_evident(self) -> bool {
        matches!(self, Place::Whole(Laid { layout: None, .. }))
    }
}

struct Rewriter<'a> {
    registry: &'a Registry,
    stored: &'a mut Stored,
    places: HashMap<Inst, Place>,
}

fn lost_layout() -> Error {
    let message = "only a load, a store or an index can take the address of a matrix with a layout of its own; pass on \
                   the matrix itself, or the address of the struct that holds it";
    Error::unsupported(Loc::UNKNOWN, message)
}

impl Rewriter<'_> {
    fn run(mut self, body: &mut Body) -> Result<()> {
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            self.inst(body, inst).map_err(|error| error.or_at(body[inst].loc))?;
        }
        // A phi may come before the addresses that it takes.
        let mut phis = body.blocks().flat_map(|block| body.phis(block));
        phis.try_for_each(|phi| self.check_passed_on(body.operands(phi)).map_err(|error| error.or_at(body[phi].loc)))
    }

    fn inst(&mut self, body: &mut Body, inst: Inst) -> Result<()> {
        let registry = self.registry;
        let operands = body.resolved_operands(inst);
        match (body[inst].op, &operands[..]) {
            (op::G_ALLOCA, &[Operand::Type(ty), ..]) => {
                body.operands_mut(inst)[0] = self.stored.ty(registry, Laid::plain(ty)).into();
                self.places.insert(inst, Place::Whole(Laid::plain(ty)));
            }
            (op::G_GEP, &[base, Operand::Type(element), ref indices @ ..]) => {
                self.address(body, inst, base, element, indices)?;
            }
            (op::G_BITCAST | op::G_COPY | op::G_ADDRSPACE_CAST, &[pointer]) => {
                let place = self.place_of(pointer);
                self.places.extend(place.map(|place| (inst, place)));
            }
            (op::G_LOAD, &[pointer, _]) => self.access(body, inst, pointer, None)?,
            (op::G_STORE, &[pointer, value, _]) => {
                self.check_passed_on(&[value])?;
                self.access(body, inst, pointer, Some(value))?;
            }
            (op::G_RESOURCE_LENGTH | op::OpArrayLength | op::G_DEBUG_VALUE | op::G_DEBUG_DECLARE, _) => {}
            (opcode, _) => {
                let pointees = operands.iter().map(|&operand| registry.pointee(body.type_of(registry, operand)));
                let mut is_changed = |ty| self.stored.ty(registry, Laid::plain(ty)) != ty;
                if !opcode.is_generic() && pointees.into_iter().any(&mut is_changed) {
                    let message =
                        format!("{opcode} cannot reach a matrix with a layout; use G_GEP, G_LOAD and G_STORE");
                    return Err(Error::unsupported(Loc::UNKNOWN, message));
                }
                self.check_passed_on(&operands)?;
            }
        }
        Ok(())
    }

    fn check_passed_on(&self, operands: &[Operand]) -> Result<()> {
        let mut places = operands.iter().filter_map(|&operand| self.place_of(operand));
        if places.all(Place::is_evident) { Ok(()) } else { Err(lost_layout()) }
    }

    fn place_of(&self, pointer: Operand) -> Option<Place> {
        match self.registry.as_global(pointer) {
            Some(global) => Some(Place::Whole(Laid::plain(self.registry.globals[global].ty))),
            None => self.places.get(&pointer.as_reg()?).copied(),
        }
    }

    /// What `pointer` points to when it is taken as a `ty`, which may be a first member at any depth.
    fn view(&mut self, pointer: Operand, ty: Type) -> Result<Place> {
        let registry = self.registry;
        let outer = match self.place_of(pointer) {
            None => return Ok(Place::Whole(Laid::plain(ty))),
            Some(Place::Whole(outer)) => outer,
            Some(column @ Place::Column { rows, .. }) => {
                let is_whole = ty.is_vector() && u64::from(ty.lanes()) == registry.member_count(rows);
                let is_alike = registry.member(rows, 0).is_some_and(|row| row.scalar() == ty.scalar());
                return if is_alike && (is_whole || !ty.is_vector()) { Ok(column) } else { Err(lost_layout()) };
            }
        };
        let first = |laid: &Laid| laid.member(registry, 0).filter(|_| registry.offset_of(laid.ty, 0) == 0);
        for laid in std::iter::successors(Some(outer), first) {
            if laid.ty == ty {
                return Ok(Place::Whole(laid));
            } else if laid.is_row_major_matrix(registry) && registry.member(laid.ty, 0) == Some(ty) {
                let rows = self.stored.ty(registry, laid);
                return Ok(Place::Column { matrix: pointer, rows, index: registry.u32(0).into() });
            }
        }
        match outer.layout.and(registry.columns_inside(ty)) {
            Some(_) => Err(lost_layout()),
            None => Ok(Place::Whole(Laid::plain(ty))),
        }
    }

    fn address(&mut self, body: &mut Body, gep: Inst, base: Operand, element: Type, indices: &[Operand]) -> Result<()> {
        let registry = self.registry;
        let zero = registry.u32(0).into();
        let Some((&step, path)) = indices.split_first() else { return self.check_passed_on(&[base]) };
        let (matrix, rows, column, row) = match self.view(base, element)? {
            Place::Column { matrix, rows, index } if !element.is_vector() => (matrix, rows, index, Some(step)),
            Place::Column { matrix, rows, index } if registry.as_bits(step) == Some(0) => {
                (matrix, rows, index, path.first().copied())
            }
            Place::Column { .. } => return Err(lost_layout()),
            Place::Whole(mut laid) => {
                let stored = self.stored.ty(registry, laid);
                let mut rest = path;
                while let [index, further @ ..] = rest
                    && !laid.is_row_major_matrix(registry)
                {
                    laid = laid.member(registry, registry.as_bits(*index).unwrap_or(0)).ok_or_else(lost_layout)?;
                    rest = further;
                }
                body.operands_mut(gep)[1] = stored.into();
                let Some(&column) = rest.first() else {
                    self.places.insert(gep, Place::Whole(laid));
                    return Ok(());
                };
                let to_matrix: Operands = body.operands(gep)[..2 + indices.len() - rest.len()].into();
                let ty = body[gep].ty;
                let matrix = Cursor::before(body, registry, gep).build(op::G_GEP, ty, &to_matrix);
                (matrix, self.stored.ty(registry, laid), column, rest.get(1).copied())
            }
        };
        if body[gep].ty.is_vector() {
            return Err(lost_layout());
        }
        body.set_operands(gep, &[matrix, rows.into(), zero, row.unwrap_or(zero), column]);
        self.places.extend(row.is_none().then_some((gep, Place::Column { matrix, rows, index: column })));
        Ok(())
    }

    /// A load, or a store of `value`.
    fn access(&mut self, body: &mut Body, inst: Inst, pointer: Operand, value: Option<Operand>) -> Result<()> {
        let registry = self.registry;
        let ty = value.map_or(body[inst].ty, |value| body.type_of(registry, value));
        let align = body.operands(inst).last().and_then(|align| align.as_lit()).unwrap_or(1);
        let flags = body[inst].flags;
        let transfer = |cursor: &mut Cursor, pointer, ty, value: Option<Operand>| {
            let align = Operand::Lit(align_at(align, registry.align_of(ty)));
            match value {
                Some(value) => cursor.build_with(op::G_STORE, Type::VOID, &[pointer, value, align], flags),
                None => cursor.build_with(op::G_LOAD, ty, &[pointer, align], flags),
            }
        };
        let place = self.view(pointer, ty)?;
        let cursor = &mut Cursor::before(body, registry, inst);
        let result = match place {
            Place::Column { matrix, rows, index } if ty.is_vector() => {
                let element = |row| {
                    let path = [matrix, rows.into(), cursor.u32(0), cursor.u32(row), index];
                    let at = cursor.build(op::G_GEP, cursor.type_of(matrix), &path);
                    let lane = value.map(|value| cursor.extract(value, row));
                    transfer(cursor, at, ty.scalar(), lane)
                };
                let lanes: Operands = (0..ty.lanes()).map(element).collect();
                value.unwrap_or_else(|| cursor.build(op::G_CONSTRUCT, ty, &lanes))
            }
            Place::Whole(laid)
                if let stored = self.stored.ty(registry, laid)
                    && stored != ty =>
            {
                let mut budget = VALUE_PARTS;
                let converted =
                    value.map(|value| self.convert(cursor, value, laid, stored, &mut budget)).transpose()?;
                let loaded = transfer(cursor, pointer, stored, converted);
                value.map_or_else(|| self.convert(cursor, loaded, laid, ty, &mut budget), Ok)?
            }
            _ => return Ok(()),
        };
        match value {
            Some(_) => body.remove(inst),
            None => body.replace(inst, result),
        }
        Ok(())
    }

    /// Takes a value of `laid` to the type that it has in memory, or back: `to` is the one or the other.
    fn convert(&self, cursor: &mut Cursor, value: Operand, laid: Laid, to: Type, budget: &mut u64) -> Result<Operand> {
        let registry = self.registry;
        let from = cursor.type_of(value);
        if from == to {
            return Ok(value);
        }
        let count = registry.member_count(from);
        let too_large =
            || Error::limit(Loc::UNKNOWN, format!("this value has more than {VALUE_PARTS} parts to lay out"));
        *budget = budget.checked_sub(count).ok_or_else(too_large)?;
        let mut members: Operands = (0..count as u32).map(|index| cursor.extract(value, index)).collect();
        if laid.is_row_major_matrix(registry) {
            members = transposed(cursor, &members);
        } else {
            for (member, index) in members.iter_mut().zip(0..) {
                let (inner, to) =
                    laid.member(registry, index).zip(registry.member(to, index)).ok_or_else(lost_layout)?;
                *member = self.convert(cursor, *member, inner, to, budget)?;
            }
        }
        Ok(cursor.build(op::G_CONSTRUCT, to, &members))
    }
}

//! Holds each matrix as an array of its columns, in memory and in registers, except where a SPIR-V instruction takes
//! or gives it. The passes that follow then know its size and can take it apart.
//!
//! ```text
//! %m: matrix = G_LOAD %p                 %a: [2 x <2 x f32>] = G_LOAD %p
//! %y = OpMatrixTimesVector %m, %x   =>   %m: matrix = OpCompositeConstruct (G_EXTRACT %a, 0), (G_EXTRACT %a, 1)
//!                                        %y = OpMatrixTimesVector %m, %x
//! ```

use hashbrown::HashMap;

use crate::base::{Const, Error, Inst, Loc, Result};
use crate::ir::{
    Body, ConstData, Cursor, Decoration, Module, Operand, Operands, Registry, Settings, StructType, Type, TypeData,
    Walk,
};
use crate::tables::grammar::spv;
use crate::tables::{Opcode, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let is_matrix = |data: &TypeData| matches!(data, TypeData::Builtin { op: op::OpTypeMatrix, .. });
    if !module.registry.types().any(is_matrix) {
        return Ok(());
    }
    let mut arrays = Arrays::default();
    for global in module.registry.globals.keys() {
        let data = &module.registry.globals[global];
        let ty = arrays.ty(&module.registry, data.ty).map_err(|error| error.or_at(data.symbol.loc))?;
        let init = data.init.map(|init| arrays.constant(&module.registry, init)).transpose()?;
        let data = &mut module.registry.globals[global];
        (data.ty, data.init) = (ty, init);
    }
    for function in module.functions.values_mut() {
        for ty in function.params.iter_mut().map(|param| &mut param.ty).chain([&mut function.result]) {
            *ty = arrays.ty(&module.registry, *ty).map_err(|error| error.or_at(function.symbol.loc))?;
        }
    }
    module.for_each_body(settings, |arrays: &mut Arrays, cx, _, body| arrays.body(cx.registry, body))
}

/// Whether `op` works on an array as it does on a matrix.
fn only_moves(op: Opcode) -> bool {
    op.is_generic()
        || matches!(op, op::OpCompositeConstruct | op::OpCompositeExtract | op::OpCompositeInsert | op::OpCopyObject)
        || matches!(op, op::OpLoad | op::OpStore | op::OpAccessChain | op::OpInBoundsAccessChain | op::OpUndef)
}

/// What the types and constants that have been met become.
#[derive(Default)]
struct Arrays {
    types: HashMap<Type, Type>,
    constants: HashMap<Const, Const>,
}

impl Arrays {
    fn body(&mut self, registry: &Registry, body: &mut Body) -> Result<()> {
        // The operands that must be matrices again, with their types.
        let mut uses = Vec::new();
        for inst in body.all_insts().filter(|&inst| !only_moves(body[inst].op)) {
            let values = body.operands(inst).iter().enumerate().filter(|(_, operand)| operand.is_value());
            let types = values.map(|(slot, &value)| (inst, slot, body.type_of(registry, value)));
            uses.extend(types.filter(|&(.., ty)| registry.columns(ty).is_some()));
        }
        for param in body.params.clone() {
            body[param].ty = self.ty(registry, body[param].ty)?;
        }
        let mut matrices = HashMap::new();
        let mut walk = Walk::new(body);
        while let Some(inst) = walk.next(body) {
            let matrix = self.inst(registry, body, inst).map_err(|error| error.or_at(body[inst].loc))?;
            matrices.extend(matrix.map(|matrix| (inst, matrix)));
        }
        for (mut inst, slot, ty) in uses {
            inst = matrices.get(&inst).copied().unwrap_or(inst);
            let array = body.operands(inst)[slot];
            body.operands_mut(inst)[slot] = match array.as_reg().and_then(|array| matrices.get(&array)) {
                Some(&matrix) => matrix.into(),
                None => {
                    let mut cursor = Cursor::before(body, registry, inst);
                    let count = registry.member_count(cursor.type_of(array)) as u32;
                    let columns: Operands = (0..count).map(|column| cursor.extract(array, column)).collect();
                    cursor.insert(op::OpCompositeConstruct, ty, &columns).into()
                }
            };
        }
        Ok(())
    }

    /// Where `inst` must give a matrix, a copy of it does so, and `inst` makes an array of that. Gives the copy.
    fn inst(&mut self, registry: &Registry, body: &mut Body, inst: Inst) -> Result<Option<Inst>> {
        for operand in body.operands_mut(inst) {
            match operand {
                Operand::Type(ty) => *ty = self.ty(registry, *ty)?,
                Operand::Const(constant) => *constant = self.constant(registry, *constant)?,
                _ => {}
            }
        }
        let ty = body[inst].ty;
        body[inst].ty = self.ty(registry, ty)?;
        let Some((column, count)) = registry.columns(ty).filter(|_| !only_moves(body[inst].op)) else {
            return Ok(None);
        };
        let operands = body.resolved_operands(inst);
        let opcode = body[inst].op;
        let mut cursor = Cursor::before(body, registry, inst);
        let matrix = cursor.insert(opcode, ty, &operands);
        let extract =
            |index| cursor.insert(op::OpCompositeExtract, column, &[matrix.into(), Operand::Lit(index)]).into();
        let columns: Operands = (0..count).map(extract).collect();
        body[matrix].flags = std::mem::take(&mut body[inst].flags);
        body.copy_decorations(inst, matrix);
        body.mutate(inst, op::G_CONSTRUCT, &columns);
        Ok(Some(matrix))
    }

    fn ty(&mut self, registry: &Registry, ty: Type) -> Result<Type> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let mut data = match (registry.columns(ty), registry.type_data(ty)) {
            (Some((column, count)), _) => return Ok(registry.array(column, count.into())),
            (None, Some(data)) => data.clone(),
            (None, None) => return Ok(ty),
        };
        match &mut data {
            TypeData::Array { element, .. }
            | TypeData::SpecArray { element, .. }
            | TypeData::Pointer { pointee: element, .. } => {
                *element = self.ty(registry, *element)?;
            }
            TypeData::Struct(fields) => {
                drop_matrix_layout(registry, fields)?;
                fields.members.iter_mut().try_for_each(|member| self.ty(registry, *member).map(|new| *member = new))?;
            }
            _ => {}
        }
        Ok(*self.types.entry(ty).or_insert(registry.intern_type(data)))
    }

    fn constant(&mut self, registry: &Registry, constant: Const) -> Result<Const> {
        let ty = self.ty(registry, registry.const_type(constant))?;
        if ty == registry.const_type(constant) && !matches!(registry.const_data(constant), ConstData::Op { .. }) {
            return Ok(constant);
        } else if let Some(&known) = self.constants.get(&constant) {
            return Ok(known);
        }
        let mut data = registry.const_data(constant).clone();
        if let ConstData::Composite(members) = &mut data {
            members.iter_mut().try_for_each(|member| self.constant(registry, *member).map(|new| *member = new))?;
        }
        Ok(*self.constants.entry(constant).or_insert(registry.intern_const(ty, data)))
    }
}

/// An array of columns has the layout that a matrix has by default, and cannot have another.
fn drop_matrix_layout(registry: &Registry, fields: &mut StructType) -> Result<()> {
    let is_layout = |(_, it): &(u32, Decoration)| {
        matches!(it.kind, spv::Decoration::RowMajor | spv::Decoration::ColMajor | spv::Decoration::MatrixStride)
    };
    for (member, decoration) in fields.member_decorations.iter().filter(|it| is_layout(it)) {
        let mut nested = std::iter::successors(Some(fields.members[*member as usize]), |&ty| registry.member(ty, 0));
        let stride = nested.find_map(|ty| registry.columns(ty)).map(|(column, _)| registry.size_of(column) as u32);
        if decoration.kind == spv::Decoration::RowMajor
            || decoration.operands.iter().any(|stated| stated.as_lit() != stride)
        {
            let message = "a matrix in memory lies as an array of its columns does; no other layout is supported";
            return Err(Error::unsupported(Loc::UNKNOWN, message));
        }
    }
    fields.member_decorations = fields.member_decorations.iter().filter(|it| !is_layout(it)).cloned().collect();
    Ok(())
}

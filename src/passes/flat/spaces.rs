//! Leaves only what a generic pointer can point to: a flat variable goes to global memory, and so does constant memory if
//! a flat pointer may reach it.
//!
//! ```text
//! global @table in Function                  global @table in CrossWorkgroup
//! %v: ptr(Function) = G_ALLOCA         =>    %v: ptr(Generic) = G_ADDRSPACE_CAST (G_ALLOCA)
//! %p = G_SELECT %c, %v, @table               %p = G_SELECT %c, %v, expr G_ADDRSPACE_CAST(@table)
//! ```

use cranelift_entity::EntitySet;

use crate::base::{Const, Func, Global, Inst};
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::transform::{cast_address, substitute};
use crate::ir::{Body, ConstData, Cursor, GlobalData, Module, Operand, Operands, Registry, Space, Type};
use crate::tables::op;

/// Whether `data` is ordinary memory in a space that can have no global variables.
pub fn is_flat(registry: &Registry, data: &GlobalData) -> bool {
    matches!(data.space, Space::Function | Space::Generic) && !holds_handle(registry, data)
}

fn holds_handle(registry: &Registry, data: &GlobalData) -> bool {
    TypeSearch::default().finds(registry, data.ty, &Type::is_handle)
}

/// Whether invocations share the memory of `space`.
pub fn is_shared(space: Space) -> bool {
    matches!(space, Space::CrossWorkgroup | Space::UniformConstant | Space::Workgroup)
}

/// Whether `test` holds of the spaces that some constant expression casts from and to. A function's number is no cast.
pub fn has_constant_cast(registry: &Registry, test: impl Fn(Space, Space) -> bool) -> bool {
    (0..registry.const_count() as u32).map(Const::from_u32).any(|constant| match registry.const_data(constant) {
        ConstData::Op { op: op::G_ADDRSPACE_CAST, operands } if let [Operand::Const(inner)] = operands[..] => {
            let spaces = registry.const_type(inner).space().zip(registry.const_type(constant).space());
            spaces.is_some_and(|(from, to)| test(from, to))
        }
        _ => false,
    })
}

/// If `zero_is_flat`, pointers into `Function` become generic. `is_physical` says that pointers keep their types in the
/// output, where one into constant memory cannot become generic.
pub fn assign(module: &mut Module, zero_is_flat: bool, is_physical: bool) {
    let moves_constants = is_physical && flattens_constants(module);
    let prints = prints(module);
    let strings = prints.iter().flat_map(|(.., operands)| operands).filter_map(|operand| operand.as_const());
    let strings: EntitySet<Global> = module.registry.globals_named_by(strings.collect());
    let registry = &mut module.registry;
    for global in registry.globals.keys() {
        let data = &registry.globals[global];
        let is_table =
            data.space == Space::UniformConstant && !strings.contains(global) && !holds_handle(registry, data);
        if is_flat(registry, data) || moves_constants && is_table {
            registry.globals[global].space = Space::CrossWorkgroup;
        }
    }
    let pointer = |ty: Type| match ty.space() {
        Some(Space::Function) if zero_is_flat => Type::pointer(Space::Generic).like(ty),
        Some(Space::UniformConstant) if moves_constants => Type::pointer(Space::CrossWorkgroup).like(ty),
        _ => ty,
    };
    substitute(module, pointer, |registry, address, ty| match *registry.const_data(address) {
        ConstData::Global(global) => cast_address(registry, registry.address_of(global), ty),
        _ => cast_address(registry, address, ty),
    });

    let Module { registry, bodies, nodes, .. } = module;
    for operand in nodes.values_mut().flat_map(|node| &mut node.operands) {
        *operand = registry.as_global(*operand).map_or(*operand, |global| registry.address_of(global).into());
    }
    bodies.values_mut().for_each(|body| mend_casts(body, registry));
    for (func, print, old) in prints.into_iter().filter(|_| moves_constants) {
        keep_strings_constant(&mut Cursor::before(&mut bodies[func], registry, print), print, &old);
    }
}

fn flattens_constants(module: &Module) -> bool {
    let flattens = |from, to| from == Space::UniformConstant && matches!(to, Space::Generic | Space::Function);
    let does_so = |body: &Body, cast: Inst| {
        let spaces = body.type_of(&module.registry, body.operand(cast, 0)).space().zip(body[cast].ty.space());
        spaces.is_some_and(|(from, to)| flattens(from, to))
    };
    has_constant_cast(&module.registry, flattens)
        || module.bodies.values().any(|body| body.find_all(op::G_ADDRSPACE_CAST).any(|cast| does_so(body, cast)))
}

/// Each `printf`, with its strings in constant memory, and a type in the place of each other operand.
fn prints(module: &Module) -> Vec<(Func, Inst, Operands)> {
    let mut found = Vec::new();
    for (func, body) in module.bodies.iter() {
        let string = |&operand: &Operand| match body.type_of(&module.registry, operand) {
            ty if ty.space() == Some(Space::UniformConstant) && operand.as_const().is_some() => operand,
            ty => ty.into(),
        };
        found.extend(body.find_all(op::CL_printf).map(|it| (func, it, body.operands(it).iter().map(string).collect())));
    }
    found
}

fn keep_strings_constant(cursor: &mut Cursor, print: Inst, old: &[Operand]) {
    for (position, &old) in old.iter().enumerate() {
        let new = cursor.body.operand(print, position);
        let operand = match old {
            Operand::Type(ty) if ty.space() == Some(Space::UniformConstant) => cursor.cast_pointer(ty, new),
            Operand::Type(_) => new,
            string => string,
        };
        cursor.body.operands_mut(print)[position] = operand;
    }
}

/// Removes the casts that do nothing now, and adds one to each instruction that can only give a private pointer.
fn mend_casts(body: &mut Body, registry: &Registry) {
    let is_private_source = |opcode| matches!(opcode, op::G_ALLOCA | op::OpVariable | op::OpGenericCastToPtrExplicit);
    for inst in
        body.find_where(|opcode| opcode == op::G_ADDRSPACE_CAST || is_private_source(opcode)).collect::<Vec<_>>()
    {
        let opcode = body[inst].op;
        let ty = body[inst].ty;
        let operands = body.resolved_operands(inst);
        let mut cursor = Cursor::before(body, registry, inst);
        if opcode == op::G_ADDRSPACE_CAST && cursor.type_of(operands[0]).space() == ty.space() {
            let same = cursor.bitcast(ty, operands[0]);
            body.replace(inst, same);
        } else if opcode != op::G_ADDRSPACE_CAST && ty.space() == Some(Space::Generic) {
            let private = cursor.insert(opcode, registry.in_space(ty, Space::Function), &operands);
            body.copy_decorations(inst, private);
            body.mutate(inst, op::G_ADDRSPACE_CAST, &[private.into()]);
        }
    }
    body.commit();
}

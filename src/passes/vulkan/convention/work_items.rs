//! The work-item functions that mean more in a kernel than Vulkan's built-in variables tell.
//!
//! ```text
//! G_BUILTIN WorkDim               =>    a specialization constant
//! G_BUILTIN GlobalOffset          =>    three more, which are also added to GlobalInvocationId
//! G_BUILTIN SubgroupSize          =>    the bits of a ballot at the start of the kernel
//! ```
//!
//! Vulkan's `SubgroupSize` is that of a full sub-group, and Vulkan does not say which invocations share one.

use cranelift_entity::SecondaryMap;

use crate::base::{Func, Inst, Result};
use crate::ir::analysis::{CallGraph, Toward};
use crate::ir::{Body, Cursor, GlobalData, Implicit, Linkage, Module, Operand, Settings, Space, Symbol, Type};
use crate::tables::grammar::spv::{BuiltIn, ExecutionModel, GroupOperation, Scope};
use crate::tables::op;

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let mut reads = Vec::new();
    for (func, body) in module.bodies.iter() {
        let insts = body.find_all(op::G_BUILTIN).filter(|&inst| body[inst].ty.is_int());
        reads.extend(
            insts.filter_map(|inst| Some((body.operands(inst)[0].as_lit()?, body[inst].ty.lanes(), func, inst))),
        );
    }
    let reads_of = |builtin, lanes| {
        reads.iter().filter(move |read| (read.0, read.1) == (builtin, lanes)).map(|&(_, _, func, inst)| (func, inst))
    };
    for (func, inst) in reads_of(BuiltIn::WorkDim, 1) {
        let value = module.host.constant(&module.registry, Implicit::WorkDim);
        replace(module, func, inst, |_| value);
    }
    let has_kernels = module.live_functions().any(|(func, _)| is_kernel(module, func));
    if has_kernels && (settings.global_offset || reads_of(BuiltIn::GlobalOffset, 3).next().is_some()) {
        let lanes = global_offset(module);
        let ty = Type::I32.vector(3);
        for (func, inst) in reads_of(BuiltIn::GlobalOffset, 3) {
            replace(module, func, inst, |cursor| cursor.build(op::G_CONSTRUCT, ty, &lanes));
        }
        for (func, inst) in reads_of(BuiltIn::GlobalInvocationId, 3) {
            replace(module, func, inst, |cursor| {
                let id = cursor.build(op::G_BUILTIN, ty, &[Operand::Lit(BuiltIn::GlobalInvocationId)]);
                let offset = cursor.build(op::G_CONSTRUCT, ty, &lanes);
                cursor.op(op::G_ADD, &[id, offset])
            });
        }
    }
    let sizes: Vec<_> = reads_of(BuiltIn::SubgroupSize, 1).collect();
    if has_kernels && !sizes.is_empty() {
        count_sub_groups(module, &sizes);
    }
    module.bodies.values_mut().for_each(Body::commit);
    Ok(())
}

pub fn global_offset(module: &mut Module) -> [Operand; 3] {
    [0, 1, 2].map(|axis| module.host.constant(&module.registry, Implicit::GlobalOffset { axis }))
}

fn is_kernel(module: &Module, func: Func) -> bool {
    module.functions[func].entry.as_ref().is_some_and(|entry| entry.model == ExecutionModel::Kernel)
}

/// `value` makes `i32`s.
fn replace(module: &mut Module, func: Func, inst: Inst, value: impl FnOnce(&mut Cursor) -> Operand) {
    let body = &mut module.bodies[func];
    let since = body.inst_count();
    let mut cursor = Cursor::before(body, &module.registry, inst);
    let value = value(&mut cursor);
    let value = cursor.zext_or_trunc(cursor.body[inst].ty, value);
    body.record_pass(inst, since, "work-item function");
    body.replace(inst, value);
}

/// Each entry point that needs the size finds it where all invocations are together. Helpers read it from a variable.
fn count_sub_groups(module: &mut Module, reads: &[(Func, Inst)]) {
    let mut in_helper = SecondaryMap::<Func, bool>::new();
    reads.iter().for_each(|&(func, _)| in_helper[func] = module.functions[func].entry.is_none());
    CallGraph::new(module)
        .propagate(Toward::Callers, &mut in_helper, |caller, &callee| callee && !std::mem::replace(caller, true));
    let registry = &mut module.registry;
    let symbol =
        Symbol::new(registry.intern_str("sub_group_size"), Linkage::Internal, module.functions[reads[0].0].symbol.loc);
    let variable = registry.globals.push(GlobalData::new(symbol, Type::I32, Space::Private));
    let variable = registry.address_of(variable).into();

    let mut sizes = SecondaryMap::<Func, Option<Operand>>::new();
    for func in reads.iter().map(|read| read.0).chain(module.bodies.keys().filter(|&func| in_helper[func])) {
        if module.functions[func].entry.is_none() || sizes[func].is_some() {
            continue;
        }
        let counts = is_kernel(module, func);
        let body = &mut module.bodies[func];
        let Some(first) = body.all_insts().next() else { continue };
        let mut cursor = Cursor::before(body, &module.registry, first);
        let size = if counts {
            let scope = cursor.u32(Scope::Subgroup);
            let ballot =
                cursor.build(op::OpGroupNonUniformBallot, Type::I32.vector(4), &[scope, cursor.int(Type::BOOL, 1)]);
            cursor.build(
                op::OpGroupNonUniformBallotBitCount,
                Type::I32,
                &[scope, Operand::Lit(GroupOperation::Reduce), ballot],
            )
        } else {
            cursor.build(op::G_BUILTIN, Type::I32, &[Operand::Lit(BuiltIn::SubgroupSize)])
        };
        if in_helper[func] {
            cursor.store(variable, size, 4);
        }
        sizes[func] = Some(size);
    }
    for &(func, inst) in reads {
        replace(module, func, inst, |cursor| sizes[func].unwrap_or_else(|| cursor.load(Type::I32, variable, 4)));
    }
}

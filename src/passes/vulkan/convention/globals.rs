//! Global variables: those that hold handles become local, and the rest get a storage class that Vulkan has.

use cranelift_entity::EntitySet;
use hashbrown::HashMap;

use crate::base::{Const, Error, Global, Inst, Result};
use crate::ir::transform::addresses::{References, place_for_operand};
use crate::ir::{Body, ConstData, Cursor, GlobalData, Linkage, Module, Operand, Registry, Space, Type, Walk};
use crate::tables::grammar::spv;
use crate::tables::op;

/// Gives each entry point its own copy of the private globals that hold handles or pointers and have no initial value,
/// so that promotion sees through them. Members of constant buffers become addresses in the buffer.
pub(super) fn localize_handles(module: &mut Module) -> Result<()> {
    let registry = &module.registry;
    let mut references = References::default();
    let in_initializers = registry.globals_in_initializers();
    let is_blank = |init: Const| matches!(registry.const_data(init), ConstData::Undef | ConstData::Null);
    let is_local = |(global, data): &(Global, &GlobalData)| {
        matches!(data.space, Space::Function | Space::Private)
            && data.init.is_none_or(is_blank)
            && !in_initializers.contains(*global)
            && references.inside(registry, data.ty)
    };
    let mut local = EntitySet::new();
    local.extend(registry.live_globals().filter(is_local).map(|(global, _)| global));
    if local.is_empty() && registry.live_globals().all(|(_, data)| data.member_of.is_none()) {
        return Ok(());
    }
    for body in module.bodies.values_mut() {
        let mut localizer = Localizer { body, registry, local: &local, copies: HashMap::new() };
        let mut walk = Walk::new(localizer.body);
        while let Some(inst) = walk.next(localizer.body) {
            for slot in 0..localizer.body.operands(inst).len() {
                localizer.operand(inst, slot)?;
            }
        }
    }
    Ok(())
}

struct Localizer<'a> {
    body: &'a mut Body,
    registry: &'a Registry,
    local: &'a EntitySet<Global>,
    copies: HashMap<Global, Operand>,
}

impl Localizer<'_> {
    fn operand(&mut self, inst: Inst, slot: usize) -> Result<()> {
        let registry = self.registry;
        let Some(global) = registry.as_global(self.body.operands(inst)[slot]) else { return Ok(()) };
        let data = &registry.globals[global];
        let Some((holder, offset)) = data.member_of else {
            self.body.operands_mut(inst)[slot] = self.address(global, inst);
            return Ok(());
        };
        let handle = registry.globals[holder].ty;
        let holder = self.address(holder, inst);
        let member = registry.buffer_contents(handle).and_then(|contents| {
            let offsets = registry.offsets_of(contents);
            let end = offsets.partition_point(|&start| start <= offset.into());
            (0..end)
                .rfind(|&number| registry.member(contents, number as u64).is_some_and(|ty| !registry.is_padding(ty)))
        });
        let member = member.ok_or_else(|| Error::malformed(data.symbol.loc, "this is no member of its buffer"))?;
        let place = place_for_operand(self.body, inst, slot);
        let mut cursor = Cursor::before(self.body, registry, place);
        let operands = [cursor.load(handle, holder, 1), cursor.u32(member as u32)];
        let pointer = cursor.insert(op::G_RESOURCE_POINTER, Type::pointer(data.space), &operands);
        self.body.operands_mut(inst)[slot] = pointer.into();
        Ok(())
    }

    fn address(&mut self, global: Global, user: Inst) -> Operand {
        let registry = self.registry;
        let data = &self.registry.globals[global];
        let Some(entry) = self.body.entry().filter(|_| self.local.contains(global)) else {
            return registry.address_of(global).into();
        };
        *self.copies.entry(global).or_insert_with(|| {
            let first = self.body.first_inst(entry);
            let mut cursor = Cursor::before(self.body, registry, user);
            cursor.move_to(entry, first);
            let variable =
                cursor.insert(op::G_ALLOCA, Type::pointer(Space::Function), &[data.ty.into(), Operand::Lit(1)]);
            if data.init.is_some_and(|init| registry.is_null(init)) {
                let zero = cursor.int(Type::I8, 0);
                let bytes = cursor.int(registry.size_type(), registry.size_of(data.ty) as i64);
                cursor.insert(op::G_MEMSET, Type::VOID, &[variable.into(), zero, bytes, Operand::Lit(1)]);
            }
            cursor.build(op::G_ADDRSPACE_CAST, Type::pointer(data.space), &[variable.into()])
        })
    }
}

/// Drops the globals that nothing uses, and moves the others to Vulkan's storage classes.
pub(super) fn assign_spaces(module: &mut Module, has_kernels: bool) -> Result<()> {
    let registry = &mut module.registry;
    let operands = module.bodies.values().flat_map(|body| body.all_insts().flat_map(|inst| body.operands(inst)));
    let addresses =
        operands.filter(|&&operand| registry.as_global(operand).is_some()).filter_map(|operand| operand.as_const());
    let used = registry.globals_named_by(addresses.collect());
    let mut moved = EntitySet::new();
    for global in registry.globals.keys() {
        let data = &registry.globals[global];
        if !used.contains(global) {
            registry.globals[global].symbol.removed = true;
            continue;
        }
        let space = vulkan_space(registry, data)?;
        let holds_handles = registry.member(data.ty, 0).is_some_and(Type::is_handle) && space == Space::UniformConstant;
        let data = &mut registry.globals[global];
        moved.extend((std::mem::replace(&mut data.space, space) != space).then_some(global));
        data.descriptor_array |= holds_handles;
        data.symbol.linkage = Linkage::Internal;
        // A shading language promises nothing of workgroup memory, whatever its front end writes.
        if !matches!(space, Space::Private | Space::Output | Space::UniformConstant)
            && (space != Space::Workgroup || !has_kernels)
        {
            data.init = None;
        }
    }
    if !moved.is_empty() {
        module.bodies.values_mut().for_each(|body| cast_moved(body, registry, &moved));
    }
    Ok(())
}

fn vulkan_space(registry: &Registry, data: &GlobalData) -> Result<Space> {
    let refuse =
        |why: &str| Err(Error::unsupported(data.symbol.loc, format!("`{}` {why}", registry.str(data.symbol.name))));
    let is_bound = data.symbol.decoration(spv::Decoration::Binding).is_some();
    let has_contents = data.init.is_some_and(|init| !registry.is_null(init) && !registry.is_undef(init.into()));
    match data.space {
        Space::StorageBuffer | Space::Uniform if !is_bound => refuse("is a buffer with no binding"),
        Space::StorageBuffer | Space::Uniform | Space::PushConstant | Space::Input | Space::Output => Ok(data.space),
        Space::UniformConstant if is_bound && registry.member(data.ty, 0).unwrap_or(data.ty).is_handle() => {
            Ok(data.space)
        }
        Space::CrossWorkgroup | Space::UniformConstant if is_bound => Ok(Space::StorageBuffer),
        Space::Workgroup if has_contents => {
            refuse("has an initial value, which workgroup memory cannot have on Vulkan")
        }
        Space::Workgroup => Ok(data.space),
        _ if data.init.is_none() && data.symbol.linkage != Linkage::Internal => {
            refuse("has no definition, and Vulkan cannot link one in")
        }
        Space::Function | Space::Private | Space::UniformConstant => Ok(Space::Private),
        _ if data.constant => Ok(Space::Private),
        _ => refuse("is a variable that all invocations share; on Vulkan it must be a buffer with a binding"),
    }
}

/// Keeps the types of the pointers that come from a moved global. Logical addressing sees through the casts.
fn cast_moved(body: &mut Body, registry: &Registry, moved: &EntitySet<Global>) {
    let mut casts = HashMap::new();
    let mut walk = Walk::new(body);
    while let Some(inst) = walk.next(body) {
        for slot in 0..body.operands(inst).len() {
            let operand = body.operands(inst)[slot];
            let Some(global) = registry.as_global(operand).filter(|&global| moved.contains(global)) else {
                continue;
            };
            let Some(entry) = body.entry() else { continue };
            body.operands_mut(inst)[slot] = *casts.entry(operand).or_insert_with(|| {
                let ty = body.type_of(registry, operand);
                let cast = body.create(op::G_ADDRSPACE_CAST, ty, &[registry.address_of(global).into()], body[inst].loc);
                body.insert(cast, entry, body.first_inst(entry));
                cast.into()
            });
        }
    }
}

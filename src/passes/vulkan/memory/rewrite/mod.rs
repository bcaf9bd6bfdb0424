//! The pass `rewrite-accesses`: declares each variable with its layout, and replaces each access with access chains on
//! the variables that it can reach.
//!
//! ```text
//! a load of i32 from @a or @b,     ^a:    %p = OpAccessChain @a, %index     ^b: likewise
//! by %tag, at 4 * %index                  %x = G_LOAD %p, 4
//!                                  ^join: %z = G_PHI %x, ^a, %y, ^b
//! ```

mod declare;
mod device;
mod handles;
mod initializers;
mod texels;

use std::sync::Arc;

use self::declare::Declarations;
use self::device::{DeviceMemory, nonuniform_zero};
use self::texels::Declared;
use super::chains::{Budget, Lowering, Parts, Shape, Shapes, storable};
use super::layouts::Layouts;
use super::origins::{Access, Action, Addresses, FunctionOrigins, Origin, Target};
use super::{Code, Length};
use crate::base::{Error, Loc, Result};
use crate::ir::{Body, DeadCode, Flags, Function, Module, Operand, Operands, Registry, Settings, Space, Type};
use crate::tables::grammar::spv::ExecutionModel;
use crate::tables::{Predicates, op};

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let layouts: Arc<Layouts> = module.take_analysis()?;
    let is_coherent = declare::synchronizes(module);
    let declared = &declare::declare(module, &layouts, is_coherent)?;
    let is_compute =
        |function: &Function| function.entry.as_ref().is_none_or(|it| it.model == ExecutionModel::GLCompute);
    let guards_loads =
        settings.device.satisfies(Predicates::SpeculatesUniformLoads) && module.functions.values().all(is_compute);
    let storable = storable(&settings.device, Space::PhysicalStorageBuffer);
    module.for_each_body(settings, |(dead_code, shapes): &mut (DeadCode, Option<Shapes>), cx, func, body| {
        let FunctionOrigins { addresses, accesses } = &layouts.origins.functions[func];
        let rewriter = Rewriter { registry: cx.registry, declared, addresses, budget: &layouts.budget };
        let shapes = shapes.get_or_insert_with(|| Shapes::new(cx.device));
        let device = &mut DeviceMemory { shapes, storable, budget: &layouts.budget, is_coherent, zero: None };
        let needs_zero = guards_loads && accesses.iter().any(|access| access.device.is_some());
        let zero = needs_zero.then(|| nonuniform_zero(body, cx.registry)).flatten();
        let always_runs = body.entry().filter(|_| cx.functions[func].entry.is_some());
        // Backwards, since splitting a block costs the length of its tail.
        for access in accesses.iter().rev() {
            let since = body.inst_count();
            let branches = !access.address.origin.variables().is_empty();
            device.zero = zero.filter(|_| branches || body.block_of(access.inst) != always_runs);
            rewriter.access(body, access, device).map_err(|error| error.or_at(body[access.inst].loc))?;
            body.record_pass(access.inst, since, "logical addressing");
        }
        addresses.derivations.iter().for_each(|&inst| body.remove(inst));
        // What made one handle from another has been repeated at each use.
        if accesses.iter().any(|access| access.handles().is_some()) {
            dead_code.remove(body);
        }
        Ok(())
    })
}

struct Rewriter<'a> {
    registry: &'a Registry,
    declared: &'a Declarations<'a>,
    addresses: &'a Addresses,
    budget: &'a Budget,
}

impl Rewriter<'_> {
    fn access(&self, body: &mut Body, access: &Access, device: &mut DeviceMemory) -> Result<()> {
        let inst = access.inst;
        let result = body[inst].ty;
        let since = body.inst_count();
        let value = match access.action {
            Action::Optional => {
                self.keep_or_drop(body, access);
                return Ok(());
            }
            Action::Handles(ref usage) => {
                self.with_handles(&mut Code::before(body, self.registry, inst), usage, &mut Operands::new(), result)?
            }
            Action::Pointer(slot)
                if access.address.origin.variables().len() + usize::from(access.device.is_some()) == 1 =>
            {
                body.operands_mut(inst)[slot] = self.on_each_origin(body, access, device)?;
                return Ok(());
            }
            Action::Pointer(_) => {
                let message = format!("on Vulkan, {} needs a pointer into one known variable", body[inst].op);
                return Err(Error::unsupported(Loc::UNKNOWN, message));
            }
            _ => self.on_each_origin(body, access, device)?,
        };
        match result {
            Type::VOID => body.remove(inst),
            // The loop of an emulated atomic may use its result.
            _ if matches!(access.action, Action::Atomic(_)) => body.replace(inst, value),
            _ => body.replace_with_new(inst, value, since),
        }
        Ok(())
    }

    /// A variable keeps its debug information if it is still there, and whole.
    fn keep_or_drop(&self, body: &mut Body, access: &Access) {
        let is_declare = body[access.inst].op == op::G_DEBUG_DECLARE;
        let address = is_declare.then(|| self.addresses.address(self.registry, body.operand(access.inst, 1)));
        if let Some(address) = address.flatten().filter(|address| address.offset.is_zero())
            && let Origin::Variable(variable) = address.origin
            && let Some(declared) = self.declared.get(&(variable, None)).filter(|it| !it.layout.declaration.is_opaque())
        {
            body.operands_mut(access.inst)[1] = declared.variable;
        } else {
            body.remove(access.inst);
        }
    }

    fn on_each_origin(&self, body: &mut Body, access: &Access, device: &mut DeviceMemory) -> Result<Operand> {
        let operands = body.resolved_operands(access.inst);
        let data = body[access.inst];
        let code = &mut Code::before(body, self.registry, access.inst);
        let mut outcome = Ok(());
        let value = self.addresses.switch(code, &access.address.origin, access.device, data.ty, |code, target| {
            let value = match target {
                Target::Device(address) => device.access(code, access, address, &operands, data.flags),
                Target::Variable(variable) => {
                    self.on_variable(code, &self.declared[&(variable, None)], access, &operands, data.flags)
                }
            };
            value.map_err(|error| outcome = Err(error)).unwrap_or_else(|()| code.undef(data.ty))
        });
        outcome.map(|()| value)
    }

    fn on_variable(
        &self,
        code: &mut Code,
        to: &Declared,
        access: &Access,
        operands: &[Operand],
        flags: Flags,
    ) -> Result<Operand> {
        let declaration = to.layout.declaration;
        if declaration.is_read_only() && access.writes() && !matches!(access.action, Action::Pointer(_)) {
            let message = format!("a {:?} variable cannot be written", declaration.space);
            return Err(Error::unsupported(Loc::UNKNOWN, message));
        }
        let nonuniform = declaration.descriptors.map_or(Flags::empty(), |_| access.address.flags());
        let flags = flags & (Flags::VOLATILE | Flags::NONTEMPORAL) | nonuniform;
        let lowering = &mut Lowering::new(code, to.layout, to.variable, flags);
        let value = match access.action {
            _ if declaration.is_opaque() => to.access_texel(lowering, access, operands),
            Action::Length => self.length(lowering, access)?,
            _ => lowering.perform(access, &access.address, operands),
        };
        lowering.check(self.budget).map(|()| value)
    }

    /// The length of the array that ends a buffer, in the elements that the program declared.
    fn length(&self, lowering: &mut Lowering, access: &Access) -> Result<Operand> {
        let registry = self.registry;
        let layout = lowering.layout;
        let declared = layout.view.as_ref().map_or(layout.declaration.ty, |view| view.ty);
        let (last, start, array): (_, _, &Shape) = match &layout.shape.parts {
            Parts::Members(members) if let Some((start, shape)) = members.last() => (members.len() - 1, *start, shape),
            _ => (0, 0, &layout.shape),
        };
        let Parts::Elements { stride, length: Length::RunTime, .. } = array.parts else {
            return Err(Error::unsupported(Loc::UNKNOWN, "this buffer does not end in an array with no length"));
        };
        let code = &mut *lowering.code;
        let mut path = layout.prefix(code, &access.address);
        path.truncate(layout.declaration.descriptors.is_some().into());
        let pointer = layout.chain(code, lowering.variable, &path, layout.ty(), lowering.flags);
        let length = code.build(op::OpArrayLength, Type::I32, &[pointer, Operand::Lit(last as u32)]);

        let (declared_start, tail) = registry.tail(declared);
        let declared_start = declared_start as i64;
        let declared_stride = registry.stride_of(tail).max(1) as i64;
        if (start, stride) == (declared_start, declared_stride) {
            return Ok(length);
        }
        let bytes = code.word_op(op::G_MUL, length, stride);
        let bytes = code.word_op(op::G_ADD, bytes, start - declared_start);
        Ok(code.word_op(op::G_UDIV, bytes, declared_stride))
    }
}

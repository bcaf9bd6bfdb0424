//! Holds a printed module against the profile: the features that no capability tells, and the limits.

use super::features::{first_unmet, in_stage};
use super::{Binding, DescriptorKind, EntryPoint, reflect};
use crate::base::{Error, Loc, Result};
use crate::emit::Binary;
use crate::front;
use crate::ir::analysis::{CallGraph, extent};
use crate::ir::{ConstData, GlobalData, Module, Operand, Space};
use crate::tables::grammar::spv::Decoration;
use crate::tables::grammar::{self, OperandKind};
use crate::target::{Device, Profile};

/// Each limit on descriptors, and the kinds that count against it.
const DESCRIPTOR_LIMITS: [(&str, &[DescriptorKind]); 7] = {
    use DescriptorKind::*;
    [
        ("maxPerStageDescriptorSamplers", &[Sampler, CombinedImageSampler]),
        ("maxPerStageDescriptorUniformBuffers", &[UniformBuffer]),
        ("maxPerStageDescriptorStorageBuffers", &[StorageBuffer]),
        ("maxPerStageDescriptorSampledImages", &[SampledImage, CombinedImageSampler, UniformTexelBuffer]),
        ("maxPerStageDescriptorStorageImages", &[StorageImage, StorageTexelBuffer]),
        ("maxPerStageDescriptorInputAttachments", &[InputAttachment]),
        (
            "maxPerStageResources",
            &[
                UniformBuffer,
                StorageBuffer,
                SampledImage,
                CombinedImageSampler,
                UniformTexelBuffer,
                StorageImage,
                StorageTexelBuffer,
                InputAttachment,
            ],
        ),
    ]
};

pub(crate) fn check(source: &front::Module, device: &Device, binary: &Binary) -> Result<()> {
    let Some(profile) = device.profile().filter(|_| device.is_vulkan()) else { return Ok(()) };
    let module = &source.mir;
    if let Some((cause, loc, missing)) = first_unmet(module, device, binary) {
        return Err(profile.refuse(loc, format_args!("this ({cause})"), missing));
    }
    check_names(module, device, profile, binary)?;
    let calls = CallGraph::new(module);
    for (entry, (func, globals)) in reflect(source, device, binary).entry_points.iter().zip(&binary.interfaces) {
        let loc = module.functions[*func].symbol.loc;
        let writes = entry.bindings.iter().any(|binding| binding.writable);
        for cause in in_stage(module, &calls, *func, &entry.model, writes) {
            let refuse =
                |missing| Err(profile.refuse(loc, format_args!("`{}`, which has {cause},", entry.name), missing));
            device.missing_for(&cause).map_or(Ok(()), refuse)?;
        }
        let limits = Limits { profile, entry, loc };
        limits.check_entry_point()?;
        for data in globals.iter().map(|&global| &module.registry.globals[global]) {
            if data.space == Space::Uniform && !data.descriptor_array {
                let bytes = extent(&module.registry, data.ty);
                let limits = Limits { loc: data.symbol.loc, ..limits };
                limits.check("maxUniformBufferRange", bytes, "bytes in a uniform buffer")?;
            }
        }
    }
    Ok(())
}

/// Refuses the instructions, the built-in variables and the execution modes that the profile is without.
fn check_names(module: &Module, device: &Device, profile: &Profile, binary: &Binary) -> Result<()> {
    let registry = &module.registry;
    let check = |name: &str, loc| device.missing_for(name).map_or(Ok(()), |it| Err(profile.refuse(loc, "this", it)));
    let check_enumerant = |kind: OperandKind, value, loc| match kind.enumerant(value) {
        Some(enumerant) => check(&format!("{}_{}", kind.name(), enumerant.name()), loc),
        None => Ok(()),
    };
    let builtin_of = |data: &GlobalData| data.symbol.decoration(Decoration::BuiltIn)?.operands.first()?.as_lit();
    for &(_, func, inst) in &binary.origins {
        let body = &module.bodies[func];
        let loc = body[inst].loc;
        grammar::instruction(body[inst].op.index()).map_or(Ok(()), |it| check(it.name(), loc))?;
        let builtin =
            body.operands(inst).first().and_then(|&first: &Operand| match *registry.const_data(first.as_const()?) {
                ConstData::BuiltIn(builtin) => Some(builtin),
                ConstData::Global(global) => builtin_of(&registry.globals[global]),
                _ => None,
            });
        builtin.map_or(Ok(()), |builtin| check_enumerant(OperandKind::BuiltIn, builtin, loc))?;
    }
    for function in binary.interfaces.iter().map(|&(func, _)| &module.functions[func]) {
        for mode in function.entry.iter().flat_map(|entry| &entry.modes) {
            check_enumerant(OperandKind::ExecutionMode, mode.mode, function.symbol.loc)?;
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Limits<'a> {
    profile: &'a Profile,
    entry: &'a EntryPoint,
    loc: Loc,
}

impl Limits<'_> {
    fn check(&self, limit: &str, amount: u64, what: &str) -> Result<()> {
        let Some(most) = self.profile.limit(limit).filter(|&most| amount > most.into()) else { return Ok(()) };
        let name = &self.entry.name;
        Err(Error::limit(self.loc, format!("`{name}` has {amount} {what}, and {limit} is {most} in {}", self.profile)))
    }

    fn check_entry_point(&self) -> Result<()> {
        let entry = self.entry;
        for (limit, kinds) in DESCRIPTOR_LIMITS {
            let counted = entry.bindings.iter().filter(|binding| kinds.contains(&binding.kind));
            self.check(limit, counted.map(|binding| u64::from(binding.count.unwrap_or(1))).sum(), "such descriptors")?;
        }
        let sets = entry.bindings.iter().map(|binding: &Binding| u64::from(binding.set) + 1).max();
        self.check("maxBoundDescriptorSets", sets.unwrap_or(0), "descriptor sets")?;
        self.check("maxPushConstantsSize", entry.push_constant_size.into(), "bytes of push constants")?;
        if entry.model != "GLCompute" {
            return Ok(());
        }
        self.check("maxComputeSharedMemorySize", entry.workgroup_memory_size, "bytes of workgroup memory")?;
        if let Some(size) = entry.workgroup_size {
            let invocations = size.iter().fold(1u64, |product, &length| product.saturating_mul(length.into()));
            self.check("maxComputeWorkGroupInvocations", invocations, "invocations in a work-group")?;
            for (axis, length) in size.into_iter().enumerate() {
                self.check(&format!("maxComputeWorkGroupSize[{axis}]"), length.into(), "invocations along an axis")?;
            }
        }
        Ok(())
    }
}

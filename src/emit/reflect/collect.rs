//! Reads the reflection off a selected module.

use std::cell::RefCell;

use hashbrown::HashSet;

use super::data::{Structs, scalar_name};
use super::features::Needs;
use super::{
    AddressMode, Argument, Binding, DataType, DescriptorKind, EntryPoint, ImageType, Mode, Number, Passing, Reflection,
    Sampler, SpecConstant, StageVariable, host,
};
use crate::base::{Const, Func, Global};
use crate::emit::Binary;
use crate::emit::uses::UseGraph;
use crate::front;
use crate::ir::analysis::{CallGraph, extent};
use crate::ir::{
    self, ArgumentPlace, ConstData, GlobalData, KernelArgument, Kind, Module, Operand, Param, Registry, Space, Type,
    TypeData, image,
};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{Decoration, Dim, ExecutionMode, SamplerAddressingMode};
use crate::tables::{Predicates, op};
use crate::target::Device;

pub(crate) fn reflect(source: &front::Module, device: &Device, binary: &Binary) -> Reflection {
    let module = &source.mir;
    let entries = || {
        binary
            .interfaces
            .iter()
            .filter_map(|(func, globals)| Some((*func, module.functions[*func].entry.as_ref()?, globals)))
    };
    // Without `LocalSizeId`, the sizes of one entry point are those of all.
    let shared_size = entries().find_map(|(_, entry, _)| size_operands(entry, ExecutionMode::LocalSizeId));
    let shared_size = shared_size.filter(|_| device.is_vulkan() && !device.satisfies(Predicates::HasLocalSizeId));
    let collector = Collector {
        module,
        registry: &module.registry,
        device,
        shared_size,
        specializations: specializations(module),
        structs: RefCell::default(),
    };
    let needs = Needs::of_module(module, device, binary);
    let entry_points =
        entries().map(|(func, entry, globals)| collector.entry_point(func, entry, globals, &needs)).collect();
    Reflection {
        entry_points,
        structs: collector.structs.into_inner().described,
        cooperative_products: super::cooperative::products(module),
        global_offset: module.host.has_global_offset(),
        variables: host::variables(module),
        printf: super::Printf::of(module),
        traps: host::traps(source),
        capabilities: binary.capabilities.iter().map(|capability| capability.name().into()).collect(),
        emulated: module.registry.emulated().names().collect(),
        target_env: device.env().name().into(),
        pointer_bits: module.registry.pointer_bits(),
        build_options: needs.build_options,
    }
}

fn size_operands(entry: &ir::EntryPoint, mode: u32) -> Option<[Operand; 3]> {
    entry.modes.iter().find(|stated| stated.mode == mode)?.operands[..].try_into().ok()
}

fn all_three(operands: [Operand; 3], number: impl Fn(Operand) -> Option<u32>) -> Option<[u32; 3]> {
    Some([number(operands[0])?, number(operands[1])?, number(operands[2])?])
}

fn number(ty: Type) -> Option<Number> {
    ty.is_numeric().then(|| Number { float: ty.is_float(), bits: ty.bits(), lanes: ty.lanes() })
}

fn decorated_number(data: &GlobalData, kind: u32) -> Option<u32> {
    data.symbol.decoration(kind)?.operands.first()?.as_lit()
}

struct Collector<'a> {
    module: &'a Module,
    registry: &'a Registry,
    device: &'a Device,
    shared_size: Option<[Operand; 3]>,
    specializations: UseGraph,
    structs: RefCell<Structs>,
}

impl Collector<'_> {
    fn entry_point(&self, func: Func, entry: &ir::EntryPoint, globals: &[Global], needs: &Needs) -> EntryPoint {
        let registry = self.registry;
        let variables = || globals.iter().map(|&global| &registry.globals[global]);
        let is_shader = self.device.is_vulkan() && entry.arguments.is_empty();
        let mut bindings: Vec<_> = variables().filter_map(|data| self.binding(data, is_shader)).collect();
        bindings.sort_by_key(|binding| (binding.set, binding.binding, !binding.writable));
        bindings.dedup_by_key(|binding| (binding.set, binding.binding));
        let stage_variables = |space| {
            let variables = variables().filter(|data| data.space == space);
            let mut found: Vec<_> = variables.filter_map(|data| self.stage_variable(data)).collect();
            found.sort_by_key(|variable| (variable.location, variable.component));
            found
        };
        let block_in =
            |space| variables().find(|data| is_shader && data.space == space).map(|data| self.contents(data));

        let own_size =
            size_operands(entry, ExecutionMode::LocalSizeId).or_else(|| size_operands(entry, ExecutionMode::LocalSize));
        let size = own_size.and(self.shared_size).or(own_size);
        let known = |operand: Operand| operand.as_lit().or_else(|| Some(registry.as_bits(operand)? as u32));
        // One with an operand that is no known number is left out.
        let mode = |stated: &ir::ExecutionMode| {
            let name =
                OperandKind::ExecutionMode.enumerant(stated.mode).filter(|it| !self.device.leaves_out(it))?.name();
            Some(Mode {
                name: name.into(),
                operands: stated.operands.iter().copied().map(known).collect::<Option<_>>()?,
            })
        };
        let id = |operand: Operand| match registry.const_data(operand.as_const()?) {
            &ConstData::Spec { id, .. } => Some(id),
            _ => None,
        };
        let (push_constant_size, push_constant_offsets) =
            self.push_constants(entry, variables().find(|data| data.space == Space::PushConstant));
        let model = OperandKind::ExecutionModel.enumerant(entry.model).map_or("", |model| model.name());
        let [features, extensions, properties] =
            needs.with(bindings.iter().any(|binding| binding.writable).then(|| format!("writes in {model}")));
        let reports_traps = self.module.host.reporting.contains(&func);
        let params = &self.module.functions[func].params;
        EntryPoint {
            name: self.module.name_of(func).into(),
            model: model.into(),
            modes: entry.modes.iter().filter_map(mode).collect(),
            workgroup_size: own_size.and_then(|size| all_three(size, known)),
            subgroup_size: (entry.modes.iter().find(|mode| mode.mode == ExecutionMode::SubgroupSize))
                .and_then(|mode| known(*mode.operands.first()?)),
            reports_traps,
            max_invocations: entry.max_invocations,
            workgroup_size_ids: size.and_then(|size| all_three(size, id)),
            workgroup_memory_size: variables()
                .filter(|data| data.space == Space::Workgroup && self.device.is_vulkan())
                .fold(0, |size, data| size.saturating_add(registry.size_of(data.ty))),
            arguments: (entry.arguments.iter().map(|argument| self.argument(argument)))
                .chain(
                    params
                        .iter()
                        .take(params.len().saturating_sub(reports_traps.into()))
                        .map(|param| self.parameter(param)),
                )
                .collect(),
            bindings,
            push_constant_size,
            push_constant_offsets,
            push_constants: block_in(Space::PushConstant),
            shader_record: block_in(Space::ShaderRecordBufferKHR),
            spec_constants: self.spec_constants(func, size, globals),
            inputs: stage_variables(Space::Input),
            outputs: stage_variables(Space::Output),
            features,
            extensions,
            properties,
        }
    }

    fn contents(&self, data: &GlobalData) -> DataType {
        self.structs.borrow_mut().describe(self.registry, data.declared.unwrap_or(self.registry.held_by(data)))
    }

    fn stage_variable(&self, data: &GlobalData) -> Option<StageVariable> {
        let plain = data.symbol.decorations.iter().filter(|decoration| decoration.operands.is_empty());
        Some(StageVariable {
            name: self.registry.str(data.symbol.name).into(),
            location: decorated_number(data, Decoration::Location)?,
            component: decorated_number(data, Decoration::Component).unwrap_or(0),
            contents: self.contents(data),
            qualifiers: plain
                .filter_map(|it| Some(OperandKind::Decoration.enumerant(it.kind)?.name().into()))
                .collect(),
        })
    }

    fn argument(&self, argument: &KernelArgument) -> Argument {
        let passing = match argument.place {
            ArgumentPlace::Binding(binding) => Passing::Descriptor { set: 0, binding },
            ArgumentPlace::Push { offset, size } => Passing::PushConstant { offset, size },
            ArgumentPlace::Buffer { binding, offset, size } => Passing::Buffer { set: 0, binding, offset, size },
            ArgumentPlace::Local { spec_id } => Passing::Local { spec_id },
        };
        Argument {
            name: argument.name.map(|name| self.registry.str(name).into()),
            passing,
            image: None,
            number: argument.number.and_then(number),
            fixed_size: None,
            address: argument.is_address,
        }
    }

    /// Only a kernel for OpenCL still has any.
    fn parameter(&self, param: &Param) -> Argument {
        let value = |ty| Passing::Value { size: self.registry.size_of(ty) as u32 };
        let passing = match (param.ty.kind(), param.ty.space()) {
            _ if let Some(ty) = param.by_value() => value(ty),
            (Kind::Image, _) => Passing::Image,
            (Kind::Sampler, _) => Passing::Sampler,
            _ if param.ty.is_handle() => Passing::Handle,
            (_, Some(Space::Workgroup)) if !param.ty.is_vector() => Passing::LocalPointer,
            (_, Some(_)) if !param.ty.is_vector() => Passing::GlobalPointer,
            _ => value(param.ty),
        };
        Argument {
            name: param.name.map(|name| self.registry.str(name).into()),
            passing,
            image: self.image(param.ty),
            number: number(param.ty),
            fixed_size: None,
            address: false,
        }
    }

    fn image(&self, ty: Type) -> Option<ImageType> {
        let combined = self.registry.builtin_operands(ty, op::OpTypeSampledImage).and_then(|it| it.first()?.as_type());
        let operands = self.registry.builtin_operands(combined.unwrap_or(ty), op::OpTypeImage)?;
        let field = |index: usize| operands.get(index)?.as_lit();
        let name = |kind: OperandKind, index| Some(kind.enumerant(field(index)?)?.name().to_owned());
        Some(ImageType {
            dim: name(OperandKind::Dim, image::DIM)?,
            depth: field(image::DEPTH)? == 1,
            arrayed: field(image::ARRAYED)? != 0,
            multisampled: field(image::MULTISAMPLED)? != 0,
            format: name(OperandKind::ImageFormat, image::FORMAT)?,
            sampled_type: operands.get(image::TEXEL)?.as_type().and_then(scalar_name),
        })
    }

    fn push_constants(&self, entry: &ir::EntryPoint, block: Option<&GlobalData>) -> (u32, Vec<u32>) {
        let argument = |argument: &KernelArgument| match argument.place {
            ArgumentPlace::Push { offset, size } => Some((offset, offset.saturating_add(size))),
            _ => None,
        };
        let mut values: Vec<_> = entry.arguments.iter().filter_map(argument).collect();
        if let Some(fields) = block.and_then(|block| self.registry.struct_type(block.ty)).filter(|_| values.is_empty())
        {
            let end = |offset: u32, member| offset.saturating_add(extent(self.registry, member) as u32);
            values.extend(
                fields.offsets.iter().zip(&fields.members).map(|(&offset, &member)| (offset, end(offset, member))),
            );
        }
        let end = values.iter().map(|&(_, end)| end).max().unwrap_or(0);
        (end.saturating_add(3) & !3, values.into_iter().map(|(offset, _)| offset).collect())
    }

    fn binding(&self, data: &GlobalData, is_shader: bool) -> Option<Binding> {
        let registry = self.registry;
        let ty = registry.held_by(data);
        let image = registry.builtin_operands(ty, op::OpTypeImage);
        let kind = match (data.space, ty.kind(), image.unwrap_or_default()) {
            (Space::StorageBuffer, ..) => DescriptorKind::StorageBuffer,
            (Space::Uniform, ..) => DescriptorKind::UniformBuffer,
            (_, Kind::Sampler, _) => DescriptorKind::Sampler,
            (_, Kind::SampledImage, _) => DescriptorKind::CombinedImageSampler,
            (.., &[_, Operand::Lit(dim), _, _, _, Operand::Lit(sampled), ..]) => match (dim, sampled) {
                (Dim::SubpassData, _) => DescriptorKind::InputAttachment,
                (Dim::Buffer, 1) => DescriptorKind::UniformTexelBuffer,
                (Dim::Buffer, _) => DescriptorKind::StorageTexelBuffer,
                (_, 1) => DescriptorKind::SampledImage,
                _ => DescriptorKind::StorageImage,
            },
            _ => registry
                .builtin_operands(ty, op::OpTypeAccelerationStructureKHR)
                .map(|_| DescriptorKind::AccelerationStructure)?,
        };
        let is_storage = matches!(
            kind,
            DescriptorKind::StorageBuffer | DescriptorKind::StorageImage | DescriptorKind::StorageTexelBuffer
        );
        let count = if data.descriptor_array { registry.member_count(data.ty) } else { 1 };
        Some(Binding {
            name: registry.str(data.symbol.name).into(),
            set: decorated_number(data, Decoration::DescriptorSet)?,
            binding: decorated_number(data, Decoration::Binding)?,
            kind,
            count: count.try_into().ok().filter(|&count| count != 0),
            alignment: data.align.filter(|_| data.space == Space::StorageBuffer),
            max_size: decorated_number(data, Decoration::MaxByteOffset),
            writable: is_storage && data.symbol.decoration(Decoration::NonWritable).is_none(),
            integer_border: data.integer_border,
            sampler: data.init.and_then(|init| self.sampler(init)),
            image: self.image(ty),
            input_attachment: decorated_number(data, Decoration::InputAttachmentIndex),
            contents: (is_shader && !ty.is_handle()).then(|| self.contents(data)),
        })
    }

    fn sampler(&self, constant: Const) -> Option<Sampler> {
        let [Operand::Lit(addressing), Operand::Lit(normalized), Operand::Lit(filter)] =
            self.registry.const_parts(constant)[..]
        else {
            return None;
        };
        let address_mode = match addressing {
            SamplerAddressingMode::Clamp => AddressMode::ClampToBorder,
            SamplerAddressingMode::Repeat => AddressMode::Repeat,
            SamplerAddressingMode::RepeatMirrored => AddressMode::MirroredRepeat,
            _ => AddressMode::ClampToEdge,
        };
        Some(Sampler { address_mode, normalized_coordinates: normalized != 0, linear: filter != 0 })
    }

    /// Those in the call tree of `func`, in its size, and in the lengths and initial values of its variables.
    fn spec_constants(&self, func: Func, size: Option<[Operand; 3]>, globals: &[Global]) -> Vec<SpecConstant> {
        let registry = self.registry;
        let mut pending: Vec<Operand> = size.into_iter().flatten().collect();
        pending.extend(self.specializations.reached_from(vec![func.into()]));
        for data in globals.iter().map(|&global| &registry.globals[global]) {
            pending.extend(data.init.map(Operand::Const));
            if let Some(&TypeData::SpecArray { length, .. }) = registry.type_data(registry.tail(data.ty).1) {
                pending.push(length.into());
            }
        }
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        while let Some(operand) = pending.pop() {
            match operand {
                Operand::Const(constant) if seen.insert(operand) => {
                    pending.extend(registry.const_parts(constant));
                    if let &ConstData::Spec { id, default } = registry.const_data(constant) {
                        let ty = registry.const_type(constant);
                        let size =
                            if ty == Type::BOOL && self.device.is_vulkan() { 4 } else { registry.size_of(ty) as u32 };
                        let default = registry.as_bits(default.into()).unwrap_or(0);
                        found.push(SpecConstant { id, size, default, implicit: self.module.host.meaning_of(id) });
                    }
                }
                _ => {}
            }
        }
        found.sort();
        found
    }
}

/// The callees of each function, and those of its constants that are or hold specialization constants.
fn specializations(module: &Module) -> UseGraph {
    let registry = &module.registry;
    let mut specialized = HashSet::new();
    // A constant comes after its parts.
    for constant in (0..registry.const_count() as u32).map(Const::from_u32) {
        let is_spec = matches!(registry.const_data(constant), ConstData::Spec { .. });
        if is_spec || registry.const_parts(constant).iter().any(|part| specialized.contains(part)) {
            specialized.insert(Operand::Const(constant));
        }
    }
    let mut graph = UseGraph::default();
    if !specialized.is_empty() {
        for (func, body) in module.bodies.iter() {
            let operands = body.all_insts().flat_map(|inst| body.operands(inst).iter().copied());
            let is_wanted =
                |it: &Operand| it.as_func().is_some() || it.as_const().is_some() && specialized.contains(it);
            graph.insert(func.into(), operands.filter(is_wanted).collect());
        }
        graph.bypass_callees(&CallGraph::new(module).callees_first(module.bodies.keys()));
    }
    graph
}

//! Which functions are entry points, and their execution modes.

use std::collections::BTreeMap;

use super::attribute::{Attribute, quoted};
use super::metadata::{MetadataNode, MetadataSource, NodeId};
use super::module::ModuleBuilder;
use super::{Site, constants, decorations};
use crate::base::Result;
use crate::front::llvm::{malformed, shown, unsupported};
use crate::ir::{EntryPoint, ExecutionMode, Module, Operand, Registry, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{ExecutionMode as Mode, ExecutionModel};

pub(super) fn mode(mode: u32, literals: &[u32]) -> ExecutionMode {
    ExecutionMode { mode, operands: literals.iter().map(|&literal| Operand::Lit(literal)).collect() }
}

/// The entry point that a definition's calling convention or attributes make of it.
pub(super) fn declared(site: Site<'_>, is_kernel: bool, attributes: &[Attribute<'_>]) -> Result<Option<EntryPoint>> {
    let mut modes = Vec::new();
    let model = match quoted(attributes, "hlsl.shader") {
        None if is_kernel => {
            if let Some(sizes) = quoted(attributes, "nvvm.reqntid") {
                let wrong = || site.error("\"nvvm.reqntid\" takes up to three positive numbers: \"8,8\"");
                modes.push(mode(Mode::LocalSize, &thread_counts(sizes, 1).ok_or_else(wrong)?));
            }
            ExecutionModel::Kernel
        }
        None => return Ok(None),
        Some(b"compute") => {
            let sizes = quoted(attributes, "hlsl.numthreads").and_then(|sizes| thread_counts(sizes, 3));
            let wrong =
                || site.error("a compute shader needs \"hlsl.numthreads\", as three positive numbers: \"8,8,1\"");
            modes.push(mode(Mode::LocalSize, &sizes.ok_or_else(wrong)?));
            ExecutionModel::GLCompute
        }
        Some(b"vertex") => ExecutionModel::Vertex,
        Some(b"pixel") => ExecutionModel::Fragment,
        Some(stage) => return Err(unsupported(site.at, &format!("the shader stage `{}`", shown(stage)))),
    };
    if quoted(attributes, "enable-maximal-reconvergence") == Some(b"true") {
        modes.push(mode(Mode::MaximallyReconvergesKHR, &[]));
    }
    Ok(Some(EntryPoint { modes, ..EntryPoint::new(model) }))
}

/// Of at least `fewest` dimensions.
fn thread_counts(text: &[u8], fewest: usize) -> Option<[u32; 3]> {
    let count = |count: &str| count.trim().parse().ok().filter(|&count| count > 0);
    let mut counts = str::from_utf8(text).ok()?.split(',').map(count).collect::<Option<Vec<u32>>>()?;
    if (fewest..3).contains(&counts.len()) {
        counts.resize(3, 1);
    }
    counts.try_into().ok()
}

/// The mode that a kernel's attachment of this `kind` asks for.
pub(super) fn attached_mode(
    registry: &Registry,
    metadata: &dyn MetadataSource,
    kind: &[u8],
    id: NodeId,
) -> Result<Option<ExecutionMode>> {
    let (number, count) = match kind {
        b"reqd_work_group_size" => (Mode::LocalSize, 3),
        b"work_group_size_hint" => (Mode::LocalSizeHint, 3),
        b"max_work_group_size" => (Mode::MaxWorkgroupSizeINTEL, 3),
        b"intel_reqd_sub_group_size" => (Mode::SubgroupSize, 1),
        b"max_global_work_dim" => (Mode::MaxWorkDimINTEL, 1),
        b"num_simd_work_items" => (Mode::NumSIMDWorkitemsINTEL, 1),
        b"no_global_work_offset" => return Ok(Some(mode(Mode::NoGlobalOffsetINTEL, &[]))),
        b"vec_type_hint" => return Ok(vector_type_hint(registry, &metadata.node(registry, id)?)),
        _ => return Ok(None),
    };
    let node = metadata.node(registry, id)?;
    let sizes: Option<Vec<u32>> = node.operands().map(|size| size.number(registry)?.try_into().ok()).collect();
    let is_usable =
        |sizes: &Vec<u32>| (1..=count).contains(&sizes.len()) && !(number == Mode::LocalSize && sizes.contains(&0));
    let wrong = || malformed(node.at, format!("`!{}` takes up to {count} positive numbers", shown(kind)));
    let mut sizes = sizes.filter(is_usable).ok_or_else(wrong)?;
    sizes.resize(count, 1);
    Ok(Some(mode(number, &sizes)))
}

fn vector_type_hint(registry: &Registry, node: &MetadataNode<'_>) -> Option<ExecutionMode> {
    const ELEMENTS: [Type; 7] = [Type::I8, Type::I16, Type::I32, Type::I64, Type::F16, Type::F32, Type::F64];
    let ty = registry.const_type(node.operand(0).constant()?);
    let element = ELEMENTS.iter().position(|&element| element == ty.scalar())? as u32;
    let lanes = if ty.is_vector() { ty.lanes() } else { 0 };
    Some(mode(Mode::VecTypeHint, &[lanes << 16 | element]))
}

impl ModuleBuilder<'_> {
    /// Reads `!spirv.ExecutionMode`. Modes mean nothing on a function that is no entry point.
    pub(super) fn stated_modes(&mut self, metadata: &dyn MetadataSource, list: NodeId) -> Result<()> {
        let registry = &self.module.registry;
        for node in metadata.children(registry, list)? {
            let func = node.operand(0).constant().and_then(|address| constants::function_at(registry, address));
            let func = func.ok_or_else(|| malformed(node.at, "an execution mode starts with its function"))?;
            let (mode, operands) = decorations::enumerant(registry, OperandKind::ExecutionMode, &node, 1)?;
            let mode = ExecutionMode { mode, operands: operands.to_vec() };
            if let Some(entry) = &mut self.module.functions[func].entry
                && !entry.modes.contains(&mode)
            {
                entry.modes.push(mode);
            }
        }
        Ok(())
    }

    /// Reads `!nvvm.annotations`: each node has a function or a variable, and then pairs of a key and a value.
    pub(super) fn nvvm_annotations(&mut self, metadata: &dyn MetadataSource, list: NodeId) -> Result<()> {
        let Module { registry, functions, bodies, .. } = &mut self.module;
        let mut sizes = BTreeMap::new();
        for node in metadata.children(registry, list)? {
            let func = node.operand(0).constant().and_then(|address| constants::function_at(registry, address));
            let Some(func) = func.filter(|&func| !bodies[func].is_declaration()) else { continue };
            for position in (1..node.fields.len()).step_by(2) {
                let value = node.operand(position + 1).number(registry).and_then(|value| u32::try_from(value).ok());
                match (node.operand(position).string().unwrap_or_default(), value) {
                    (b"kernel", Some(1)) => {
                        let function = &mut functions[func];
                        let site = Site { registry, at: node.at };
                        site.require(function.result.is_void(), function.result, "an entry point to return `void`")?;
                        function.entry.get_or_insert_with(|| EntryPoint::new(ExecutionModel::Kernel));
                    }
                    (key, Some(size @ 1..)) if let Some(&[axis @ b'x'..=b'z']) = key.strip_prefix(b"reqntid") => {
                        sizes.entry(func).or_insert([1; 3])[usize::from(axis - b'x')] = size;
                    }
                    _ => {}
                }
            }
        }
        for (func, size) in sizes {
            let entry = functions[func].entry.as_mut().filter(|entry| entry.size_mode().is_none());
            entry.into_iter().for_each(|entry| entry.modes.push(mode(Mode::LocalSize, &size)));
        }
        Ok(())
    }

    /// OpenCL C lets a driver fuse operations only where the front end says so.
    pub(super) fn forbid_contraction(&mut self) {
        let entries = self.module.functions.values_mut().filter_map(|function| function.entry.as_mut());
        for kernel in entries.filter(|entry| entry.model == ExecutionModel::Kernel) {
            kernel.modes.push(mode(Mode::ContractionOff, &[]));
        }
    }
}

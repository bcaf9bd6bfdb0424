//! Builds a module, and reads the metadata of its functions, its variables and itself.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use cranelift_entity::PrimaryMap;
use hashbrown::{HashMap, HashSet};

use super::body::Surroundings;
use super::data_layout::DataLayout;
use super::image_access::{self, StatedAccess};
use super::metadata::{Attachment, Metadata, MetadataSource, NodeId};
use super::source_target::{AddressSpaces, SourceTarget};
use super::{Site, debug, decorations, entry_points, intern, max_error, relayout};
use crate::base::{Func, Global, Node, Result, Str};
use crate::front::llvm::{Settings, malformed, shown};
use crate::ir::{Module, NodeData, Operand, Registry, Type};
use crate::tables::Opcode;
use crate::tables::grammar::spv::{AccessQualifier, SourceLanguage};
use crate::target::{is_nvptx, pointer_bits};

/// The module's nodes while it is read. Bodies add to them, so they are behind a lock.
#[derive(Default)]
pub(super) struct Nodes {
    all: PrimaryMap<Node, NodeData>,
    pub roots: Vec<Node>,
    pub debug: debug::Translations,
    by_contents: HashMap<(Opcode, Type, Vec<Operand>), Node>,
    by_origin: HashMap<(Opcode, NodeId), Node>,
}

impl Nodes {
    pub fn add(&mut self, op: Opcode, operands: Vec<Operand>) -> Node {
        self.all.push(NodeData { op, ty: Type::VOID, operands })
    }

    pub fn get(&self, node: Node) -> &NodeData {
        &self.all[node]
    }

    /// The one node with these contents.
    pub fn shared(&mut self, op: Opcode, ty: Type, operands: Vec<Operand>) -> Node {
        let entry = self.by_contents.entry((op, ty, operands));
        *entry.or_insert_with_key(|(_, _, operands)| self.all.push(NodeData { op, ty, operands: operands.clone() }))
    }

    /// The one node that the metadata `origin` becomes, however many others look like it.
    pub fn standing_for(&mut self, origin: NodeId, op: Opcode, operands: Vec<Operand>) -> Node {
        *self.by_origin.entry((op, origin)).or_insert_with(|| self.all.push(NodeData { op, ty: Type::VOID, operands }))
    }
}

pub struct ModuleBuilder<'r> {
    pub settings: &'r Settings<'r>,
    pub module: Module,
    pub target: SourceTarget,
    nodes: Mutex<Nodes>,
    has_fpmath: AtomicBool,
    stated_access: Vec<StatedAccess>,
}

impl<'r> ModuleBuilder<'r> {
    pub fn new(triple: &str, settings: &'r Settings) -> Result<Self> {
        // Another triple for the output does not change what the module's own numbers mean.
        let is_for_nvptx = is_nvptx(triple) || (triple.is_empty() && settings.triple.is_some_and(is_nvptx));
        let spaces = if is_for_nvptx { AddressSpaces::Nvptx } else { AddressSpaces::Spirv };
        let triple = settings.triple.unwrap_or(triple);
        Ok(ModuleBuilder {
            settings,
            module: Module::new(triple.to_owned(), pointer_bits(triple)?),
            target: SourceTarget { spaces, layout: None },
            nodes: Mutex::default(),
            has_fpmath: AtomicBool::new(false),
            stated_access: Vec::new(),
        })
    }

    /// Which references of debug information are cut, to leave no cycle, depends on the order in which bodies are read.
    pub fn may_use_threads(&self) -> bool {
        self.settings.parallel && !self.settings.debug_info
    }

    pub fn site(&self, at: usize) -> Site<'_> {
        Site { registry: &self.module.registry, at }
    }

    pub fn surroundings<'m>(&'m self, metadata: &'m dyn MetadataSource) -> Surroundings<'m> {
        let Module { registry, functions, triple, .. } = &self.module;
        let ModuleBuilder { settings, target, nodes, has_fpmath, .. } = self;
        Surroundings { settings, triple, target, registry, functions, metadata, nodes, has_fpmath }
    }

    /// Takes the module's `target datalayout`, which is empty if it has none.
    pub fn set_data_layout(&mut self, layout: &[u8], at: usize) -> Result<()> {
        self.target.layout = DataLayout::if_foreign(&shown(layout), self.target.spaces, &self.module.registry, at)?;
        Ok(())
    }

    /// Starts the debug information, if it is wanted, from the module's named metadata.
    pub fn describe_units(&self, named: &[Attachment<'_>], metadata: &dyn MetadataSource) -> Result<()> {
        let mut lists = named.iter().filter(|(name, _)| self.settings.debug_info && **name == *b"llvm.dbg.cu");
        lists.try_for_each(|&(_, list)| self.surroundings(metadata).debug().units(list))
    }

    /// Applies a function's attachments. `open_images` are the parameters whose types leave their access to these.
    pub fn describe_function(
        &mut self,
        func: Func,
        attachments: &[Attachment<'_>],
        open_images: &[usize],
        metadata: &dyn MetadataSource,
    ) -> Result<()> {
        for (kind, id) in attachments {
            if **kind == *b"dbg" && self.settings.debug_info {
                let debug = self.surroundings(metadata).debug().function(*id)?;
                self.module.functions[func].debug = debug;
            }
            let registry = &self.module.registry;
            let function = &mut self.module.functions[func];
            match &**kind {
                b"dbg" => continue,
                b"spirv.Decorations" => {
                    function.symbol.decorations.extend(decorations::list(registry, metadata, *id)?);
                    continue;
                }
                b"spirv.ParameterDecorations" => {
                    for (param, list) in function.params.iter_mut().zip(metadata.node(registry, *id)?.operands()) {
                        let Some(list) = list.node() else { continue };
                        let mut stated = decorations::list(registry, metadata, list)?;
                        stated.retain(|decoration| !param.decorations.contains(decoration));
                        param.decorations.append(&mut stated);
                    }
                    continue;
                }
                b"kernel_arg_name" => {
                    for (param, name) in function.params.iter_mut().zip(metadata.node(registry, *id)?.operands()) {
                        param.name = name.string().map(|name| intern(registry, name)).or(param.name);
                    }
                }
                b"kernel_arg_access_qual" if !open_images.is_empty() => {
                    let qualifiers = metadata.node(registry, *id)?;
                    for &position in open_images {
                        let access = match qualifiers.operand(position).string() {
                            Some(b"write_only") => AccessQualifier::WriteOnly,
                            Some(b"read_write") => AccessQualifier::ReadWrite,
                            _ => continue,
                        };
                        self.stated_access.push((func, position, access));
                    }
                }
                _ => {}
            }
            if let Some(entry) = &mut function.entry {
                entry.modes.extend(entry_points::attached_mode(registry, metadata, kind, *id)?);
            }
            if self.settings.auxdata {
                function.symbol.metadata.extend(aux_data(registry, metadata, kind, *id)?);
            }
        }
        Ok(())
    }

    pub fn describe_variable(
        &mut self,
        global: Global,
        attachments: &[Attachment<'_>],
        metadata: &dyn MetadataSource,
    ) -> Result<()> {
        for (kind, id) in attachments {
            let registry = &self.module.registry;
            match &**kind {
                b"dbg" if self.settings.debug_info => {
                    self.surroundings(metadata).debug().global_variable(*id, Some(global))?
                }
                b"dbg" => {}
                b"spirv.Decorations" => {
                    let decorations = decorations::list(registry, metadata, *id)?;
                    self.module.registry.globals[global].symbol.decorations.extend(decorations);
                }
                _ if self.settings.auxdata => {
                    let record = aux_data(registry, metadata, kind, *id)?;
                    self.module.registry.globals[global].symbol.metadata.extend(record);
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Ends the module, given its named metadata.
    pub fn finish(mut self, named: &[Attachment<'_>], metadata: &dyn MetadataSource) -> Result<Module> {
        image_access::apply(&mut self.module, &self.stated_access);
        self.consume_special_globals()?;
        let mut may_contract = false;
        for (name, list) in named {
            match &**name {
                b"spirv.ExecutionMode" => self.stated_modes(metadata, *list)?,
                b"nvvm.annotations" => self.nvvm_annotations(metadata, *list)?,
                b"hlsl.cbs" => self.constant_buffers(metadata, *list)?,
                b"llvm.dbg.cu" if self.settings.debug_info => {
                    self.surroundings(metadata).debug().unreferenced(*list)?
                }
                name => self.describe_source(name, *list, metadata)?,
            }
            may_contract |= matches!(&**name, b"spirv.ExecutionMode" | b"opencl.enable.FP_CONTRACT");
        }
        if let Some(layout) = &self.target.layout {
            relayout::apply(&mut self.module, layout)?;
        }
        if !may_contract {
            self.forbid_contraction();
        }
        if *self.has_fpmath.get_mut() {
            max_error::restore(&mut self.module, named, metadata)?;
        }
        let Module { functions, bodies, registry, .. } = &mut self.module;
        // AuxData is about definitions only.
        let declarations = functions.iter_mut().filter(|(func, _)| bodies[*func].is_declaration());
        declarations.for_each(|(_, function)| function.symbol.metadata.clear());
        let declarations = registry.globals.values_mut().filter(|variable| variable.init.is_none());
        declarations.for_each(|variable| variable.symbol.metadata.clear());

        let nodes = self.nodes.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok(Module { nodes: nodes.all, root_nodes: nodes.roots, ..self.module })
    }

    /// Reads the named metadata that `OpSource` and `OpSourceExtension` come from.
    fn describe_source(&mut self, name: &[u8], list: NodeId, metadata: &dyn MetadataSource) -> Result<()> {
        let registry = &self.module.registry;
        let source = &mut self.module.source;
        let language = match name {
            b"opencl.ocl.version" => SourceLanguage::OpenCL_C,
            b"opencl.cxx.version" => SourceLanguage::CPP_for_OpenCL,
            b"opencl.used.extensions" => {
                let mut seen = HashSet::new();
                for node in metadata.children(registry, list)? {
                    let names = node.operands().filter_map(Metadata::string).map(|name| intern(registry, name));
                    source.extensions.extend(names.filter(|&name| seen.insert(name)));
                }
                return Ok(());
            }
            _ => return Ok(()),
        };
        let is_outranked = source.language.is_some_and(|(known, _)| known == SourceLanguage::CPP_for_OpenCL);
        if let Some(node) = metadata.children(registry, list)?.first().filter(|_| !is_outranked) {
            let part = |position| node.operand(position).number(registry).unwrap_or(0).min(u32::MAX.into());
            let version = u32::try_from((part(0) * 100 + part(1)) * 1000 + part(2));
            source.language = Some((language, version.map_err(|_| malformed(node.at, "this version is too large"))?));
        }
        Ok(())
    }
}

/// An attachment as AuxData carries it, if its operands are all strings and numbers.
fn aux_data(
    registry: &Registry,
    metadata: &dyn MetadataSource,
    kind: &[u8],
    id: NodeId,
) -> Result<Option<(Str, Vec<Operand>)>> {
    let node = metadata.node(registry, id)?;
    let operand = |operand: &Metadata<'_>| match *operand {
        Metadata::String(ref text) => Some(intern(registry, text).into()),
        Metadata::Constant(constant) if super::constants::is_number(registry, constant) => Some(constant.into()),
        _ => None,
    };
    let operands: Option<Vec<Operand>> = node.operands().map(operand).collect();
    Ok(operands.filter(|_| node.kind.is_empty()).map(|operands| (intern(registry, kind), operands)))
}

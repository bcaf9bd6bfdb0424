//! The variables whose names start with `llvm.`, and HLSL's constant buffers.

use super::metadata::{Metadata, MetadataSource, NodeId};
use super::module::ModuleBuilder;
use super::{constants, entry_points, intern};
use crate::base::{Const, Error, Func, Loc, Result};
use crate::front::llvm::malformed;
use crate::ir::{Cursor, Decoration, EntryPoint, Function, Linkage, Registry, Symbol, Type};
use crate::tables::grammar::spv::{Decoration as Kind, ExecutionMode as Mode, ExecutionModel};
use crate::tables::op;

/// The `UserSemantic` for an annotation whose text is at `address`.
pub(super) fn annotation(registry: &Registry, address: Const) -> Option<Decoration> {
    let text = intern(registry, &registry.c_string(constants::variable_at(registry, address)?)?);
    Some(Decoration::new(Kind::UserSemantic, &[text.into()]))
}

impl ModuleBuilder<'_> {
    /// Acts on LLVM's own variables, and removes them.
    pub(super) fn consume_special_globals(&mut self) -> Result<()> {
        for global in self.module.registry.globals.keys() {
            let registry = &self.module.registry;
            let variable = &registry.globals[global];
            let Some(name) = registry.str(variable.symbol.name).strip_prefix("llvm.") else { continue };
            let entries = variable.init.map(|list| constants::members(registry, list).to_vec()).unwrap_or_default();
            match name {
                "global.annotations" => entries.into_iter().for_each(|entry| self.annotate(entry)),
                "global_ctors" => self.call_once(&entries, Mode::Initializer, variable.symbol.loc)?,
                "global_dtors" => self.call_once(&entries, Mode::Finalizer, variable.symbol.loc)?,
                "used" | "compiler.used" | "embedded.module" | "cmdline" => {}
                _ => continue,
            }
            self.module.registry.globals[global].symbol.removed = true;
        }
        Ok(())
    }

    fn annotate(&mut self, entry: Const) {
        let registry = &mut self.module.registry;
        let &[subject, text, ..] = constants::members(registry, entry) else { return };
        let decoration = annotation(registry, text);
        if let Some(func) = constants::function_at(registry, subject) {
            self.module.functions[func].symbol.decorations.extend(decoration);
        } else if let Some(global) = constants::variable_at(registry, subject) {
            registry.globals[global].symbol.decorations.extend(decoration);
        }
    }

    /// Adds a kernel with `mode`, `Initializer` or `Finalizer`, that calls the listed functions by their priority.
    fn call_once(&mut self, entries: &[Const], mode: u32, loc: Loc) -> Result<()> {
        let registry = &self.module.registry;
        let mut callees: Vec<(Option<u64>, Func)> = Vec::new();
        for &entry in entries {
            if let &[priority, address, ..] = constants::members(registry, entry) {
                callees.extend(
                    constants::function_at(registry, address).map(|func| (registry.as_bits(priority.into()), func)),
                );
            }
        }
        if callees.is_empty() {
            return Ok(());
        }
        callees.sort_by_key(|&(priority, _)| priority);
        let name = if mode == Mode::Initializer {
            "__spirv_global_ctors"
        } else {
            callees.reverse();
            "__spirv_global_dtors"
        };
        let mut kernel =
            Function::new(Symbol::new(registry.intern_str(name), Linkage::External, loc), Type::VOID, vec![]);
        kernel.entry =
            Some(EntryPoint { modes: vec![entry_points::mode(mode, &[])], ..EntryPoint::new(ExecutionModel::Kernel) });
        let kernel = self.module.add_function(kernel);
        let body = &mut self.module.bodies[kernel];
        let block = body.create_block();
        body.append_block(block);
        let mut cursor = Cursor::at_end(body, &self.module.registry, block, loc);
        for (_, callee) in callees {
            let function = &self.module.functions[callee];
            if !function.params.is_empty() {
                return Err(Error::malformed(loc, "a global constructor or destructor takes no arguments"));
            }
            cursor.insert(op::G_CALL, function.result, &[callee.into()]);
        }
        cursor.insert(op::G_RET, Type::VOID, &[]);
        Ok(())
    }

    /// Reads `!hlsl.cbs`: the variable that holds each buffer's handle, then one variable for each of its members.
    pub(super) fn constant_buffers(&mut self, metadata: &dyn MetadataSource, list: NodeId) -> Result<()> {
        let registry = &mut self.module.registry;
        for node in metadata.children(registry, list)? {
            let variable = |operand: &Metadata<'_>| constants::variable_at(registry, operand.constant()?);
            let variables: Vec<_> = node.operands().map(variable).collect();
            // The optimizer leaves a null where it removed a variable.
            let [Some(handle), members @ ..] = &variables[..] else { continue };
            let offsets =
                member_offsets(registry, registry.globals[*handle].ty).filter(|all| all.len() == members.len());
            let offsets =
                offsets.ok_or_else(|| malformed(node.at, "these are not a constant buffer and its members"))?;
            for (member, offset) in members.iter().zip(offsets) {
                if let Some(member) = member.filter(|member| member != handle) {
                    registry.globals[member].member_of = Some((*handle, offset));
                }
            }
        }
        Ok(())
    }
}

/// Where the members of the buffer type `handle` are, its padding aside.
fn member_offsets(registry: &Registry, handle: Type) -> Option<Vec<u32>> {
    let contents = registry.buffer_contents(handle)?;
    let members = registry.struct_type(contents)?.members.iter().zip(registry.offsets_of(contents));
    members.filter(|&(&member, _)| !registry.is_padding(member)).map(|(_, &offset)| offset.try_into().ok()).collect()
}

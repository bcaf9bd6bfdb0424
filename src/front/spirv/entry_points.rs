//! Entry points and their execution modes.

use cranelift_entity::{EntityRef, SecondaryMap};
use hashbrown::HashSet;

use super::floats::Floats;
use super::stream::Instruction;
use super::types::count;
use super::{Reader, malformed, unsupported};
use crate::base::{Func, Loc, Result, Str};
use crate::ir::transform::forwarding_body;
use crate::ir::{EntryPoint, ExecutionMode, Function, Linkage, Operand, Slots, Symbol, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{ExecutionMode as Mode, ExecutionModel};

impl Reader<'_> {
    pub(super) fn entry_points(&mut self) -> Result<()> {
        let mut modes = SecondaryMap::<Func, Vec<ExecutionMode>>::new();
        for instruction in &self.outline.modes {
            let (func, mode) = self.mode(instruction).map_err(|error| error.or_at(instruction.loc))?;
            modes[func].push(mode);
        }
        let functions = self.module.functions.values().map(|function| &function.symbol);
        let symbols = functions.chain(self.module.registry.globals.values().map(|data| &data.symbol));
        let mut linked =
            symbols.filter(|symbol| symbol.linkage != Linkage::Internal).map(|symbol| symbol.name).collect();
        let mut seen = HashSet::new();
        for instruction in &self.outline.entry_points {
            self.entry_point(instruction, &modes, &mut linked, &mut seen)
                .map_err(|error| error.or_at(instruction.loc))?;
        }
        self.floats = Floats::take_from(&mut self.module, self.outline.is_kernel);
        Ok(())
    }

    fn mode(&self, instruction: &Instruction) -> Result<(Func, ExecutionMode)> {
        let mut words = instruction.words;
        let func = self.function(words.id()?)?;
        let mode = words.enumerant(OperandKind::ExecutionMode)?;
        let operands = self.operands(words, Slots::of_enumerant(OperandKind::ExecutionMode, mode))?.to_vec();
        Ok((func, if mode == Mode::LocalSizeId { self.size_mode(operands) } else { ExecutionMode { mode, operands } }))
    }

    /// `LocalSize` where nothing is left to specialize, since every version has it.
    fn size_mode(&self, lengths: Vec<Operand>) -> ExecutionMode {
        let literal = |&length: &Operand| u32::try_from(count(&self.module.registry, length)?).ok().map(Operand::Lit);
        match lengths.iter().map(literal).collect() {
            Some(operands) => ExecutionMode { mode: Mode::LocalSize, operands },
            None => ExecutionMode { mode: Mode::LocalSizeId, operands: lengths },
        }
    }

    /// `linked` has the names that other modules can see, and `seen` the entry points so far.
    fn entry_point(
        &mut self,
        instruction: &Instruction,
        modes: &SecondaryMap<Func, Vec<ExecutionMode>>,
        linked: &mut HashSet<Str>,
        seen: &mut HashSet<(u32, Str)>,
    ) -> Result<()> {
        let mut words = instruction.words;
        let model = words.enumerant(OperandKind::ExecutionModel)?;
        let mut func = self.function(words.id()?)?;
        let name = self.intern(&words.string()?);
        words.ids().try_for_each(|variable| self.definition(variable).map(drop))?;
        if (model == ExecutionModel::Kernel) != self.outline.is_kernel {
            return Err(unsupported("a kernel, and no other entry point, goes with OpenCL's memory model"));
        }
        if !seen.insert((model, name)) {
            return Err(malformed("another entry point has this name and this execution model"));
        }
        let function = &self.module.functions[func];
        if self.outline.functions[func.index()].code.is_empty() || !function.result.is_void() {
            return Err(malformed("an entry point has a body, and returns no value"));
        }
        if !self.outline.is_kernel && !function.params.is_empty() {
            return Err(malformed("the entry point of a shader has no parameters"));
        }
        self.spend((modes[func].len() + function.params.len()) as u64)?;
        let mut entry = EntryPoint { modes: modes[func].clone(), ..EntryPoint::new(model) };
        if let Some(size) = self.workgroup_size.and_then(Operand::as_const)
            && (entry.size_mode().is_some() || model == ExecutionModel::GLCompute)
        {
            let lengths = (0..3).map(|axis| self.module.registry.const_member(size, axis).map(Operand::Const));
            let computed = || unsupported("the built-in WorkgroupSize must be a composite of its three lengths");
            entry.modes.retain(|mode| !matches!(mode.mode, Mode::LocalSize | Mode::LocalSizeId));
            entry.modes.push(self.size_mode(lengths.collect::<Option<_>>().ok_or_else(computed)?));
        }
        if function.entry.is_some() || function.symbol.linkage != Linkage::Internal && function.symbol.name != name {
            func = self.caller_of(func, name, instruction.loc);
        }
        let function = &mut self.module.functions[func];
        // The Khronos translator exports a kernel's body under the name of its entry point.
        if self.outline.is_kernel && linked.insert(name) {
            function.symbol.linkage = Linkage::External;
        }
        function.symbol.name = name;
        function.entry = Some(entry);
        Ok(())
    }

    /// A function that only calls `callee`, for a second name.
    fn caller_of(&mut self, callee: Func, name: Str, loc: Loc) -> Func {
        let params = self.module.functions[callee].params.clone();
        let caller =
            self.module.add_function(Function::new(Symbol::new(name, Linkage::Internal, loc), Type::VOID, params));
        self.module.bodies[caller] = forwarding_body(&self.module, callee);
        caller
    }
}

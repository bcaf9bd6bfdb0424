//! What a front end says about functions, variables and the module, besides their code.

use super::operand::{ArgumentForm, Form};
use super::{Argument, Builder, Function, Linkage, Operand, misuse};
use crate::base::Result;
use crate::ir::{self, ConstData, Decoration, ExecutionMode, Slots, Symbol};
use crate::tables::grammar::{Extension, OperandKind};
use crate::verify;

/// Annotations. A `target` is a [`Function`] or the address of a global. Names are those of the SPIR-V specification.
impl Builder {
    /// Says who else can see `target`. A function with no body that is not internal is an import.
    #[track_caller]
    pub fn set_linkage<'a>(&mut self, target: impl Into<Argument<'a>>, linkage: Linkage) {
        self.attempt(|b| b.symbol_of(target.into()).map(|symbol| symbol.linkage = linkage));
    }

    /// Adds a decoration, such as `"Flat"`. Here `target` may also be a parameter or the result of an instruction.
    #[track_caller]
    pub fn decorate<'a>(&mut self, target: impl Into<Argument<'a>>, decoration: &str, operands: &[Argument]) {
        self.attempt(|b| {
            let (kind, operands) = b.enumerant_with(OperandKind::Decoration, decoration, operands)?;
            let target = target.into();
            let decoration = Decoration::new(kind, &operands);
            if let ArgumentForm::Operand(Operand(Form::Value(value))) = target.0
                && let (ir::Operand::Reg(inst), Some(current)) = (b.own_value(value)?, &mut b.current)
            {
                match current.body.params.iter().position(|&param| param == inst) {
                    Some(index) => b.module.functions[current.func].params[index].decorations.push(decoration),
                    None => current.body.decorate(inst, decoration),
                }
                return Ok(());
            }
            b.symbol_of(target).map(|symbol| symbol.decorations.push(decoration))
        });
    }

    /// Adds an execution mode, such as `"SubgroupSize"`, to a kernel or a shader.
    #[track_caller]
    pub fn add_execution_mode(&mut self, entry_point: Function, mode: &str, operands: &[Argument]) {
        self.attempt(|b| {
            let (mode, operands) = b.enumerant_with(OperandKind::ExecutionMode, mode, operands)?;
            b.entry_point(entry_point)
                .map(|entry| entry.modes.push(ExecutionMode { mode, operands: operands.to_vec() }))
        });
    }

    /// Sets a function's control mask, such as `"Inline"` or `"DontInline|Pure"`.
    #[track_caller]
    pub fn set_function_control(&mut self, function: Function, control: &str) {
        self.attempt(|b| {
            let func = b.own_function(function)?;
            super::escape::enumerants(OperandKind::FunctionControl, control)
                .map(|mask| b.module.functions[func].control = mask)
        });
    }

    /// Names a parameter, for debuggers and for reflection.
    #[track_caller]
    pub fn name_param(&mut self, function: Function, index: usize, name: &str) {
        self.attempt(|b| {
            let func = b.own_function(function)?;
            let name = b.module.registry.intern_str(name);
            let param = b.module.functions[func].params.get_mut(index);
            param
                .map(|param| param.name = Some(name))
                .ok_or_else(|| misuse(format!("this function has no parameter {index}")))
        });
    }

    /// Adds an attribute, which [`Options::auxdata`](crate::Options::auxdata) carries to the driver. `value` may be empty.
    #[track_caller]
    pub fn add_attribute<'a>(&mut self, target: impl Into<Argument<'a>>, key: &str, value: &str) {
        self.attempt(|b| {
            let registry = &b.module.registry;
            let attribute = (registry.intern_str(key), (!value.is_empty()).then(|| registry.intern_str(value)));
            b.symbol_of(target.into()).map(|symbol| symbol.attributes.push(attribute))
        });
    }

    /// Adds metadata of strings and numbers, which [`Options::auxdata`](crate::Options::auxdata) carries to the driver.
    #[track_caller]
    pub fn add_metadata<'a>(&mut self, target: impl Into<Argument<'a>>, kind: &str, operands: &[Argument]) {
        self.attempt(|b| {
            let registry = &b.module.registry;
            let operands = b.arguments(Slots::new(&[]), operands)?;
            let is_plain = |&operand: &ir::Operand| operand.as_str().is_some() || registry.as_bits(operand).is_some();
            if !operands.iter().all(is_plain) {
                return Err(misuse("metadata holds only strings and constant numbers"));
            }
            let metadata = (registry.intern_str(kind), operands.to_vec());
            b.symbol_of(target.into()).map(|symbol| symbol.metadata.push(metadata))
        });
    }

    /// Names the language that the module was compiled from, such as `"OpenCL_C"` or `"Unknown"`.
    #[track_caller]
    pub fn set_source_language(&mut self, language: &str, version: u32) {
        self.attempt(|b| {
            super::escape::enumerants(OperandKind::SourceLanguage, language)
                .map(|language| b.module.source.language = Some((language, version)))
        });
    }

    /// Declares a capability or an extension although nothing in the module needs it. All that is needed is declared anyway.
    #[track_caller]
    pub fn require(&mut self, name: &str) {
        self.attempt(|b| {
            match Extension::from_name(name) {
                Some(_) => b.module.extensions.push(b.module.registry.intern_str(name)),
                None if name.starts_with("SPV_") => return Err(misuse(format!("there is no extension `{name}`"))),
                None => b.module.capabilities.push(super::escape::enumerants(OperandKind::Capability, name)?),
            }
            Ok(())
        });
    }

    fn enumerant_with(&self, kind: OperandKind, name: &str, operands: &[Argument]) -> Result<(u32, ir::Operands)> {
        let value = super::escape::enumerants(kind, name)?;
        let operands = self.arguments(Slots::of_enumerant(kind, value), operands)?;
        verify::enumerant(kind, value, &operands).map_err(misuse).map(|()| (value, operands))
    }

    pub(super) fn symbol_of(&mut self, target: Argument) -> Result<&mut Symbol> {
        let address = match target.0 {
            ArgumentForm::Function(function) => {
                return self.own_function(function).map(|func| &mut self.module.functions[func].symbol);
            }
            ArgumentForm::Operand(Operand(Form::Value(value))) => self.own_value(value)?.as_const(),
            _ => None,
        };
        match address.map(|address| self.module.registry.const_data(address)) {
            Some(&ConstData::Global(global)) => Ok(&mut self.module.registry.globals[global].symbol),
            _ => Err(misuse("the target must be a function or the address of a global")),
        }
    }
}

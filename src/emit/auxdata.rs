//! NonSemantic.AuxData: the attributes, metadata and linkage of definitions, for a tool that goes back to LLVM IR.

use super::Printer;
use super::functions::Functions;
use super::words::{Id, Section};
use crate::base::{Error, Loc, Result};
use crate::ir::{ConstData, Linkage, Operand, Operands, Symbol, Type};
use crate::tables::grammar::Extension;
use crate::tables::{Opcode, op};

/// The operand of a linkage record.
const AVAILABLE_EXTERNALLY: u32 = 0;

/// How the records of functions or of variables are written.
struct Form {
    metadata: Opcode,
    attribute: Opcode,
    carrier: Opcode,
    section: Section,
}

impl Printer<'_> {
    pub fn auxdata(&mut self) -> Result<()> {
        if !self.settings.auxdata {
            return Ok(());
        }
        if !self.device.can_emit(op::AuxDataLinkage) {
            let message =
                "`Options::auxdata` needs `Options::extensions(\"+SPV_KHR_non_semantic_info\")` or SPIR-V 1.6";
            return Err(Error::unsupported(Loc::UNKNOWN, message));
        }
        // Among the global instructions a function is a forward reference, which takes an extension.
        let (carrier, section) = match self.device.allows(Extension::SPV_KHR_relaxed_extended_instruction) {
            true => (op::OpExtInstWithForwardRefsKHR, Section::NonSemantic),
            false => (op::OpExtInst, Section::Trailer),
        };
        let form =
            Form { metadata: op::AuxDataFunctionMetadata, attribute: op::AuxDataFunctionAttribute, carrier, section };
        for (func, function) in self.module.live_functions() {
            if self.functions.printed[func].is_reached && !self.module.bodies[func].is_declaration() {
                self.records(&form, Functions::id(func), &function.symbol)?;
            }
        }
        let form = Form {
            metadata: op::AuxDataGlobalVariableMetadata,
            attribute: op::AuxDataGlobalVariableAttribute,
            carrier: op::OpExtInst,
            section: Section::NonSemantic,
        };
        for (global, id) in self.declarations.globals.clone() {
            let data = &self.registry.globals[global];
            if data.init.is_some() {
                self.records(&form, id, &data.symbol)?;
            }
        }
        Ok(())
    }

    fn records(&mut self, form: &Form, id: Id, symbol: &Symbol) -> Result<()> {
        self.loc = symbol.loc;
        for &(key, value) in &symbol.attributes {
            self.record(form, form.attribute, id, [key].into_iter().chain(value).map(Operand::Str).collect())?;
        }
        for (kind, operands) in &symbol.metadata {
            if let Some(operands) =
                operands.iter().map(|&operand| self.metadata_operand(operand)).collect::<Option<Operands>>()
            {
                self.record(form, form.metadata, id, [Operand::Str(*kind)].into_iter().chain(operands).collect())?;
            }
        }
        if symbol.linkage == Linkage::AvailableExternally {
            self.record(form, op::AuxDataLinkage, id, [AVAILABLE_EXTERNALLY.into()].into_iter().collect())?;
        }
        Ok(())
    }

    /// No pass legalizes metadata, so an integer of odd width is widened here. `None` for what has no place in a record.
    fn metadata_operand(&self, operand: Operand) -> Option<Operand> {
        let Operand::Const(constant) = operand else { return Some(operand) };
        let ty = self.registry.const_type(constant);
        match *self.registry.const_data(constant) {
            ConstData::Bits(_) if ty.is_float() || ty.is_bool() => Some(operand),
            ConstData::Bits(bits) => {
                Some(self.registry.bits(Type::int(ty.bits().next_power_of_two().clamp(8, 64)), bits).into())
            }
            _ => None,
        }
    }

    fn record(&mut self, form: &Form, op: Opcode, subject: Id, operands: Operands) -> Result<()> {
        let instruction = self.instruction_of(op)?;
        let result = self.new_ids(1);
        let set = self.set_id(instruction)?;
        let open = self.open(form.carrier, Type::VOID, result)?;
        self.out.id(set);
        self.out.literal(instruction.number.into());
        self.out.id(subject);
        operands.into_iter().try_for_each(|operand| self.push_id(operand))?;
        self.close_into(form.section, open)
    }
}

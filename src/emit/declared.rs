//! Prints the instructions of the extended sets that rule files declare.

use super::Printer;
use super::requirements::Feature;
use super::words::{Id, Section};
use crate::base::Result;
use crate::ir::{InstData, Operand, Type};
use crate::tables::declared::Extended;
use crate::tables::grammar::{Capability, Extension, OperandKind, Version};
use crate::tables::op;

#[derive(Default)]
pub struct DeclaredSets {
    imports: Vec<(&'static str, Id)>,
    /// Those that the grammar does not know.
    pub extensions: Vec<&'static str>,
}

impl Printer<'_> {
    pub fn declared_inst(
        &mut self,
        id: Id,
        data: &InstData,
        operands: &[Operand],
        extended: &'static Extended,
    ) -> Result<()> {
        self.require_declared(data.op.name(), extended)?;
        let known = self.declared_sets.imports.iter().find(|(name, _)| *name == extended.set).map(|&(_, id)| id);
        let set = match known {
            Some(set) => set,
            None => {
                let set = self.write(Section::Imports, op::OpExtInstImport, Type::VOID, &[self.text(&extended.set)])?;
                self.declared_sets.imports.push((&extended.set, set));
                set
            }
        };
        let open = self.open(op::OpExtInst, data.ty, id)?;
        self.out.id(set);
        self.out.literal(extended.number);
        operands.iter().try_for_each(|&operand| self.push_id(operand))?;
        self.close(open)
    }

    fn require_declared(&mut self, name: &'static str, extended: &'static Extended) -> Result<()> {
        if !self.device.satisfies(extended.predicates) {
            return self.unsupported(format!("{name} is an instruction of {}, which this device lacks", extended.set));
        }
        let is_ignorable = extended.is_non_semantic && !self.device.has_version(Version::V1_6);
        let for_ignoring = is_ignorable.then(|| Extension::SPV_KHR_non_semantic_info.name());
        for needed in extended.extensions.iter().map(String::as_str).chain(for_ignoring) {
            match Extension::from_name(needed) {
                Some(known) if self.device.can_use(known) => {
                    self.requirements.add_feature(Feature::Extension(known), self.cause(name, ""));
                }
                Some(_) => {
                    return self
                        .unsupported(format!("{name} needs {needed}, which is not among the extensions allowed"));
                }
                None if self.declared_sets.extensions.contains(&needed) => {}
                None => self.declared_sets.extensions.push(needed),
            }
        }
        for needed in &extended.capabilities {
            let Some(known) = OperandKind::Capability.value_of(needed).and_then(Capability::from_value) else {
                return self.unsupported(format!("{name} needs the capability {needed}, which SPIR-V's grammar lacks"));
            };
            self.require_capability(known, name);
        }
        Ok(())
    }
}

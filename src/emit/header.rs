//! The instructions that say what a module needs and where it came from.

use super::Printer;
use super::requirements::{Feature, Resolved};
use super::words::Section;
use crate::base::{Error, Loc, Result};
use crate::ir::Type;
use crate::tables::grammar::spv::{AddressingModel, MemoryModel};
use crate::tables::grammar::{Capability, Extension};
use crate::tables::op;

impl Printer<'_> {
    /// Notes what every module for the target needs, and what the front end asked for outright.
    pub fn require_stated(&mut self) -> Result<()> {
        self.loc = Loc::UNKNOWN;
        if self.is_vulkan {
            self.require_capability(Capability::Shader, "the memory model");
        } else {
            self.require_capability(Capability::Kernel, "the memory model");
            self.require_capability(Capability::Addresses, "the addressing model");
        }
        for &value in &self.module.capabilities {
            let unknown = || Error::malformed(Loc::UNKNOWN, format!("SPIR-V has no capability {value}"));
            self.require_capability(Capability::from_value(value).ok_or_else(unknown)?, "the module's own request");
        }
        for name in self.module.extensions.iter().map(|&name| self.registry.str(name)) {
            let Some(extension) = Extension::from_name(name).filter(|&it| self.device.can_use(it)) else {
                return self.unsupported(format!(
                    "the module asks for {name}, which `Options::extensions` does not allow, or {} lacks",
                    self.device.env()
                ));
            };
            self.requirements.add_feature(Feature::Extension(extension), self.cause("the module's own request", ""));
        }
        Ok(())
    }

    pub fn source(&mut self) -> Result<()> {
        let source = &self.module.source;
        for &extension in &source.extensions {
            self.write(Section::Strings, op::OpSourceExtension, Type::VOID, &[extension.into()])?;
        }
        if let Some((language, version)) = source.language {
            self.write(Section::Strings, op::OpSource, Type::VOID, &[language.into(), version.into()])?;
        }
        for &process in source.processes.iter().filter(|_| self.device.supports(op::OpModuleProcessed)) {
            self.write(Section::Processes, op::OpModuleProcessed, Type::VOID, &[process.into()])?;
        }
        Ok(())
    }

    /// Settles the requirements, and prints them and the memory model.
    pub fn header(&mut self) -> Result<Resolved> {
        let resolved = self.requirements.resolve()?;
        self.restrict_images(&resolved.capabilities)?;
        for capability in &resolved.capabilities {
            self.write(Section::Capabilities, op::OpCapability, Type::VOID, &[capability.enumerant().value.into()])?;
        }
        let unknown = std::mem::take(&mut self.declared_sets.extensions);
        for name in resolved.extensions.iter().map(|extension| extension.name()).chain(unknown) {
            self.write(Section::Capabilities, op::OpExtension, Type::VOID, &[self.text(name)])?;
        }
        let (addressing, memory) = if self.is_vulkan {
            let is_physical = self.declarations.has_device_addresses;
            let is_vulkan_model = resolved.capabilities.contains(&Capability::VulkanMemoryModel);
            (
                if is_physical { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical },
                if is_vulkan_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 },
            )
        } else if self.device.pointer_bits() == 32 {
            (AddressingModel::Physical32, MemoryModel::OpenCL)
        } else {
            (AddressingModel::Physical64, MemoryModel::OpenCL)
        };
        self.write(Section::MemoryModel, op::OpMemoryModel, Type::VOID, &[addressing.into(), memory.into()])?;
        Ok(resolved)
    }
}

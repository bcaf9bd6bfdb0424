//! Binds a launch's arguments to an entry point.

use super::machine::{Interpreter, Value};
use super::memory::{Owner, State, Variable};
use super::{AddressMode, Argument, Launch};
use crate::base::{Const, Error, Loc, Result};
use crate::ir::{Implicit, KernelArgument, Param, Space};
use crate::tables::grammar::spv::FunctionParameterAttribute;
use crate::workbench::semantics::{Bits, Number};

impl<'a> Interpreter<'a> {
    /// Where the arguments went, if the entry point is a kernel that has become a shader.
    pub fn places(&self) -> &'a [KernelArgument] {
        self.module.functions[self.entry].entry.as_ref().map_or(&[], |entry| &entry.arguments)
    }

    /// Puts each buffer where [`Launch::address_of`] says, since another may hold its address.
    pub fn place_buffers(&mut self) -> Result<()> {
        for (index, argument) in self.launch.arguments.iter().enumerate() {
            if let &Argument::Alias(first) = argument
                && !matches!(self.launch.arguments[..index].get(first), Some(Argument::Buffer(_)))
            {
                return Err(Error::usage(format!("argument {index} is an alias of no earlier buffer")));
            } else if let (Argument::Buffer(bytes), 64) = (argument, self.registry.pointer_bits()) {
                let address = Launch::address_of(index);
                self.memory.allocate_at(address, Owner::Argument(index), bytes.len() as u64)?;
                self.memory.write(address, bytes, State::Defined, Loc::UNKNOWN)?;
                self.shared.insert(Variable::Argument(index), address);
            }
        }
        Ok(())
    }

    /// The size of what `param` points to, if the callee gets a copy.
    pub fn by_value_size(&self, param: &Param) -> Option<u64> {
        let is_copied = param.has_attribute(FunctionParameterAttribute::ByVal);
        is_copied.then(|| self.registry.size_of(param.pointee.unwrap_or(self.registry.pointee(param.ty))))
    }

    pub fn entry_arguments(&mut self) -> Result<Vec<Value>> {
        let mut params = &self.module.functions[self.entry].params[..];
        let traps = if self.module.host.reporting.contains(&self.entry) { params.split_off_last() } else { None };
        let arguments = &self.launch.arguments;
        let wanted = params.len().max(self.places().len());
        if wanted != arguments.len() && (wanted > 0 || !self.is_vulkan) {
            let name = self.module.name_of(self.entry);
            return Err(Error::usage(format!("`{name}` takes {wanted} arguments, not {}", arguments.len())));
        }
        let mut values = params
            .iter()
            .zip(arguments)
            .enumerate()
            .map(|(index, (param, given))| self.argument(index, param, given))
            .collect::<Result<Vec<_>>>()?;
        if let Some(param) = traps {
            values.push(self.address_of(Variable::Traps).map(|address| self.pointer(param.ty, address))?);
        }
        Ok(values)
    }

    fn argument(&mut self, index: usize, param: &Param, given: &Argument) -> Result<Value> {
        let registry = self.registry;
        let ty = param.ty;
        let copied = self.by_value_size(param);
        let sizes = copied.map_or(registry.store_size_of(ty)..=registry.size_of(ty), |size| size..=size);
        let (fits, wanted) = match (ty.space(), given) {
            _ if ty.is_handle() => return self.handle(ty, index),
            (Some(Space::Workgroup), _) => (matches!(given, Argument::Local(_)), "local memory".to_owned()),
            (Some(_), _) if copied.is_none() => (given.is_buffer(), "a buffer".to_owned()),
            _ => (
                matches!(given, Argument::Value(bytes) if sizes.contains(&(bytes.len() as u64))),
                format!("a value of {} bytes", sizes.end()),
            ),
        };
        if !fits {
            return Err(Error::usage(format!("argument {index} should be {wanted}")));
        }
        let address = self.address_of(Variable::Argument(index))?;
        if ty.is_pointer() { Ok(self.pointer(ty, address)) } else { self.load(ty, address) }
    }

    /// The index of the argument at a binding of set 0.
    pub fn bound_at(&self, binding: u32) -> Option<usize> {
        let is_bound = |&index: &usize| match &self.launch.arguments[index] {
            Argument::Image(..) | Argument::Sampler(_) => true,
            other => other.is_buffer() && !self.places().get(index).is_some_and(|place| place.is_address),
        };
        (0..self.launch.arguments.len()).filter(is_bound).nth(binding as usize)
    }

    /// The values and the device addresses, each aligned to its size rounded up to a power of two.
    pub fn push_constants(&mut self) -> Result<u64> {
        let mut block = Vec::new();
        for (index, argument) in self.launch.arguments.iter().enumerate() {
            let first = if let &Argument::Alias(first) = argument { first } else { index };
            let address = Launch::address_of(first).to_le_bytes();
            let bytes = match argument {
                Argument::Value(bytes) => &bytes[..],
                _ if argument.is_buffer() && self.places().get(index).is_some_and(|place| place.is_address) => &address,
                _ => continue,
            };
            block.resize(block.len().next_multiple_of(bytes.len().next_power_of_two()), 0);
            block.extend(bytes);
        }
        block.resize(block.len().next_multiple_of(4), 0);
        self.memory.holding(Owner::Global("push constants"), &block)
    }

    /// `None` where the default is right.
    fn implicit(&mut self, fact: Implicit) -> Option<u64> {
        let given = |argument: u32| self.launch.arguments.get(argument as usize);
        Some(match fact {
            Implicit::WorkDim => self.grid.dimensions as u64,
            Implicit::ChannelOrder { argument } if let Argument::Image(_, format, _) = given(argument)? => {
                format.0 as u64
            }
            Implicit::ChannelType { argument } if let Argument::Image(_, format, _) = given(argument)? => {
                format.1 as u64
            }
            Implicit::SamplerFlags { argument } if let Argument::Sampler(sampler) = given(argument)? => {
                self.scaled_samplers.insert(argument as usize);
                let has_border = sampler.address_mode == AddressMode::ClampToBorder;
                u64::from(sampler.normalized_coordinates) | u64::from(has_border) << 2 | u64::from(sampler.linear) << 5
            }
            _ => return None,
        })
    }

    /// Constant 3 + n is the size of the n-th local argument. For a kernel on Vulkan, 0 to 2 are the local size.
    pub fn specialized(&mut self, id: u32, default: Const) -> Result<Value> {
        let is_kernel = self.is_vulkan && !self.places().is_empty();
        let mut locals = self.launch.arguments.iter().filter(|argument| matches!(argument, Argument::Local(_)));
        let value = match id.checked_sub(3).and_then(|index| locals.nth(index as usize)) {
            _ if let Some(value) = self.module.host.meaning_of(id).and_then(|it| self.implicit(it)) => value,
            Some(&Argument::Local(bytes)) if self.is_vulkan => bytes as u64,
            _ if is_kernel && id < 3 => self.grid.local[id as usize],
            _ => return self.value(default.into()),
        };
        let ty = self.registry.const_type(default);
        Ok(Value::new(ty, Number::constant(ty.bits(), value)))
    }
}

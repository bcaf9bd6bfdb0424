//! Global and built-in variables, each made when it is first used.

use super::groups::ballot;
use super::machine::{Interpreter, Value};
use super::memory::{Owner, State, Variable};
use super::{Argument, printing};
use crate::base::{Const, Error, Loc, Result};
use crate::ir::transform::addresses::TypeSearch;
use crate::ir::{ArgumentPlace, ConstData, Host, KernelArgument, Space, Type, TypeData, from_hexadecimal};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{BuiltIn, Decoration, ExecutionModel};
use crate::workbench::semantics::{Bits, Number, Scalar};

impl Interpreter<'_> {
    pub fn address_of(&mut self, variable: Variable) -> Result<u64> {
        let scopes = [&self.shared, &self.grouped, &self.current.variables];
        if let Some(&address) = scopes.iter().find_map(|scope| scope.get(&variable)) {
            return Ok(address);
        }
        let (address, space) = match variable {
            Variable::Argument(index) => match &self.launch.arguments[index] {
                &Argument::Local(size) => {
                    (self.memory.allocate(Owner::Argument(index), size as u64)?, Space::Workgroup)
                }
                &Argument::Alias(first) => return self.address_of(Variable::Argument(first)),
                other => (self.memory.holding(Owner::Argument(index), other.bytes())?, Space::CrossWorkgroup),
            },
            Variable::Values => (self.push_constants()?, Space::CrossWorkgroup),
            Variable::Traps => (self.memory.holding(Owner::Global("traps"), &[0; 16])?, Space::CrossWorkgroup),
            Variable::Printf => {
                (self.memory.holding(Owner::Global("printf"), &vec![0; 8 + printing::CAPACITY])?, Space::CrossWorkgroup)
            }
            Variable::Elements(address, ty) => return self.elements_at(address, ty),
            Variable::Function(_) => (self.memory.allocate(Owner::Variable, 0)?, Space::CodeSectionINTEL),
            Variable::BuiltIn(builtin, ty) => {
                let address = self.memory.allocate(Owner::Variable, self.registry.size_of(ty))?;
                self.builtin(builtin, ty).and_then(|value| self.store(address, &value))?;
                (address, Space::Input)
            }
            Variable::Global(global) => {
                let data = &self.registry.globals[global];
                let name = self.registry.str(data.symbol.name);
                let literal = |kind| data.symbol.decoration(kind).and_then(|it| it.operands.first()?.as_lit());
                if let Some(builtin) = literal(Decoration::BuiltIn) {
                    return self.address_of(Variable::BuiltIn(builtin, data.ty));
                } else if data.space == Space::PushConstant {
                    (self.push_constants()?, data.space)
                } else if let Some(address) =
                    self.host_buffer(literal(Decoration::DescriptorSet), literal(Decoration::Binding))?
                {
                    (address, data.space)
                } else if data.init.is_some() || matches!(data.space, Space::Workgroup | Space::Private) {
                    let size = self.size_of(data.ty)?;
                    let address = self.memory.allocate(Owner::Global(name), size)?;
                    self.uninitialized.push((address, global));
                    (address, data.space)
                } else if data.descriptor_array || literal(Decoration::DescriptorSet) != Some(0) {
                    let message =
                        format!("`{name}` is not modelled: only single descriptors of set 0 come from outside");
                    return Err(Error::unsupported(Loc::UNKNOWN, message));
                } else {
                    let index = literal(Decoration::Binding).and_then(|binding| self.bound_at(binding));
                    let index = index.ok_or_else(|| Error::usage(format!("no argument was given for `{name}`")))?;
                    (self.descriptor(data.ty, index)?, data.space)
                }
            }
        };
        let scope = match space {
            Space::Workgroup => &mut self.grouped,
            Space::Function | Space::Private | Space::Input | Space::Output => &mut self.current.variables,
            _ => &mut self.shared,
        };
        scope.insert(variable, address);
        Ok(address)
    }

    /// The address of the variable of type `ty` that an argument is bound to.
    fn descriptor(&mut self, ty: Type, index: usize) -> Result<u64> {
        if !ty.is_handle() || self.registry.buffer_contents(ty).is_some() {
            return match self.launch.arguments[index].is_buffer() {
                true => self.address_of(Variable::Argument(index)),
                false => Err(Error::usage(format!("argument {index} should be a buffer"))),
            };
        }
        let address = self.memory.allocate(Owner::Variable, self.registry.size_of(ty))?;
        self.store(address, &self.handle(ty, index)?).map(|()| address)
    }

    /// The start and the type of the storage buffer that `pointer` leads into.
    pub fn buffer_at(&self, pointer: &Value) -> Option<(u64, Type)> {
        let address = pointer.known()?;
        let buffers = self.shared.iter().filter_map(|(variable, &start)| match *variable {
            Variable::Global(global) if start <= address => Some((start, global)),
            _ => None,
        });
        buffers.max().map(|(start, global)| (start, self.registry.globals[global].ty))
    }

    /// The buffer at this place, if it is none of the arguments but the host makes it all the same.
    fn host_buffer(&mut self, set: Option<u32>, binding: Option<u32>) -> Result<Option<u64>> {
        let host = &self.module.host;
        let (Some(set), Some(binding)) = (set, binding) else { return Ok(None) };
        let is_values =
            |it: &KernelArgument| matches!(it.place, ArgumentPlace::Buffer { binding: own, .. } if own == binding);
        let variable = binding.checked_sub(Host::FIRST_VARIABLE).and_then(|index| host.variables.get(index as usize));
        Ok(Some(match variable {
            _ if set == 0 && self.places().iter().any(is_values) => self.address_of(Variable::Values)?,
            _ if Some(set) != host.set => return Ok(None),
            None if binding == Host::TRAP_BINDING => self.address_of(Variable::Traps)?,
            None => self.address_of(Variable::Printf)?,
            Some(variable) => {
                let address =
                    self.memory.allocate(Owner::Global(self.registry.str(variable.name)), variable.size.into())?;
                let mut bytes = from_hexadecimal(self.registry.str(variable.data));
                bytes.resize(variable.size as usize, 0);
                self.memory.write(address, &bytes, State::Defined, Loc::UNKNOWN).map(|()| address)?
            }
        }))
    }

    /// Initializers may refer to one another, so they are written once their variables have addresses.
    pub fn initialize_globals(&mut self) -> Result<()> {
        while let Some((address, global)) = self.uninitialized.pop() {
            let global = &self.registry.globals[global];
            global.init.into_iter().try_for_each(|init| self.initialize(address, init))?;
            if global.constant {
                self.memory.protect(address);
            }
        }
        Ok(())
    }

    /// The size of a type once it is specialized.
    pub fn size_of(&mut self, ty: Type) -> Result<u64> {
        let registry = self.registry;
        let is_specialized = |ty| matches!(registry.type_data(ty), Some(TypeData::SpecArray { .. }));
        let (start, tail) = registry.tail(ty);
        let (element, count) = match registry.type_data(tail) {
            Some(&TypeData::SpecArray { element, length, .. }) => (element, self.value(length.into())?.known()),
            _ => (ty, None),
        };
        if TypeSearch::default().finds(registry, element, &is_specialized) {
            return Err(Error::unsupported(Loc::UNKNOWN, "a specialized length inside another type is not modelled"));
        }
        let specialized = |count: u64| count.saturating_mul(registry.stride_of(tail)).saturating_add(start);
        Ok(count.map_or(registry.size_of(ty), specialized))
    }

    /// Works member by member, since a table may be larger than any register.
    fn initialize(&mut self, address: u64, constant: Const) -> Result<()> {
        let ty = self.registry.const_type(constant);
        match self.registry.const_data(constant) {
            ConstData::Undef => Ok(()),
            ConstData::Null => {
                let size = self.size_of(ty)?;
                self.memory.write(address, &vec![0; size as usize], State::Defined, Loc::UNKNOWN)
            }
            ConstData::Composite(members) if ty.is_aggregate() => (members.iter().zip(0..))
                .try_for_each(|(&member, index)| self.initialize(address + self.registry.offset_of(ty, index), member)),
            _ => self.value(constant.into()).and_then(|value| self.store(address, &value)),
        }
    }

    pub fn global_id(&self) -> [u64; 3] {
        [0, 1, 2].map(|axis| self.group_id[axis] * self.grid.local[axis] + self.current.local_id[axis])
    }

    pub fn builtin(&self, builtin: u32, ty: Type) -> Result<Value> {
        let linear = |[x, y, z]: [u64; 3], [width, height, _]: [u64; 3]| {
            [z.wrapping_mul(height).wrapping_add(y).wrapping_mul(width).wrapping_add(x); 3]
        };
        let is_kernel = self.module.functions[self.entry].entry.iter().all(|it| it.model == ExecutionModel::Kernel);
        let invocations: u64 = self.grid.local.iter().product();
        let full = self.grid.subgroup;
        let index = self.grid.index_of(self.current.local_id);
        let lane = index % full;
        let below = |end: u64| !u128::MAX.unbounded_shl(end as u32);
        let lanes = match builtin {
            BuiltIn::GlobalInvocationId => self.global_id(),
            BuiltIn::LocalInvocationId => self.current.local_id,
            BuiltIn::WorkgroupId => self.group_id,
            BuiltIn::NumWorkgroups => self.grid.groups,
            BuiltIn::WorkgroupSize | BuiltIn::EnqueuedWorkgroupSize => self.grid.local,
            BuiltIn::GlobalSize => self.grid.global(),
            BuiltIn::GlobalOffset => [0; 3],
            BuiltIn::SubgroupLocalInvocationId => [lane; 3],
            BuiltIn::SubgroupId => [index / full; 3],
            BuiltIn::NumSubgroups | BuiltIn::NumEnqueuedSubgroups => [invocations.div_ceil(full); 3],
            // A kernel's last sub-group is as large as it is.
            BuiltIn::SubgroupSize if is_kernel => [full.min(invocations - (index - lane)); 3],
            BuiltIn::SubgroupSize | BuiltIn::SubgroupMaxSize => [full; 3],
            BuiltIn::SubgroupEqMask => return ballot(ty, 1 << lane),
            BuiltIn::SubgroupLtMask => return ballot(ty, below(lane)),
            BuiltIn::SubgroupLeMask => return ballot(ty, below(lane + 1)),
            BuiltIn::SubgroupGeMask => return ballot(ty, below(full) & !below(lane)),
            BuiltIn::SubgroupGtMask => return ballot(ty, below(full) & !below(lane + 1)),
            BuiltIn::WorkDim => [self.grid.dimensions as u64; 3],
            BuiltIn::LocalInvocationIndex => [index; 3],
            BuiltIn::GlobalLinearId => linear(self.global_id(), self.grid.global()),
            _ => {
                let name = OperandKind::BuiltIn.enumerant(builtin).map_or("this builtin", |it| it.name());
                return Err(Error::unsupported(Loc::UNKNOWN, format!("{name} is not modelled")));
            }
        };
        Value::from_lanes(ty, |lane| Ok(Scalar::new(ty.scalar(), Number::constant(ty.bits(), lanes[lane % 3]))))
    }
}

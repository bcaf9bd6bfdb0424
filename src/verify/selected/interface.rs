//! Checks an entry point: its modes, and the variables that it reaches.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::signature::Case;
use super::{Validator, Verdict};
use crate::base::Const;
use crate::ir::{Decoration, EntryPoint, Kind, Space, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{self, ExecutionModel};
use crate::tables::op;
use crate::verify::require;

/// Far more than any device has. Beyond them, overlaps are not looked for.
const LOCATIONS: u64 = 4096;
const COMPONENTS: u64 = 4;

/// The components that are taken: the storage class, the `Index`, and the place counted in components.
type Taken = HashSet<(Space, u64, u64)>;

impl Validator<'_> {
    pub fn entry_point(&self, entry: &EntryPoint, variables: impl Iterator<Item = Const>) -> Verdict {
        let validator = Validator { entries: &[entry], ..*self };
        validator.enumerant(
            validator.case(op::OpFunction, Type::VOID, &[]),
            OperandKind::ExecutionModel,
            entry.model,
        )?;
        for mode in &entry.modes {
            let case = validator.case(op::OpFunction, Type::VOID, &mode.operands);
            validator.annotation(case, OperandKind::ExecutionMode, mode.mode)?;
        }
        let mut builtins = SmallVec::<[_; 8]>::new();
        let mut taken = Taken::new();
        let mut push_constants = 0;
        for variable in variables {
            let ty = self.registry.const_type(variable);
            let Some(space) = ty.space().filter(|&space| self.device.is_vulkan() || space == Space::Input) else {
                continue;
            };
            let decorations = &self.stated_decorations(variable);
            let builtin = self.stated(decorations, spv::Decoration::BuiltIn).map(|builtin| builtin as u32);
            if let Some(builtin) = builtin.and_then(|builtin| OperandKind::BuiltIn.enumerant(builtin)) {
                require!(
                    !builtins.contains(&(builtin.value, space)),
                    "the built-in {} is used with two types",
                    builtin.name()
                );
                builtins.push((builtin.value, space));
            }
            if !self.device.is_vulkan() {
                continue;
            }
            validator.variable(variable, &[])?;
            push_constants += usize::from(space == Space::PushConstant);
            require!(push_constants <= 1, "an entry point can use only one block of push constants");
            if let Some(builtin) = builtin {
                let case = Case { decorations, ..validator.case(op::OpVariable, ty, &[]) };
                validator.enumerant(case, OperandKind::BuiltIn, builtin)?;
            } else if matches!(space, Space::Input | Space::Output) {
                self.locations(entry.model, space, self.registry.pointee(ty), decorations, &mut taken)?;
            }
        }
        Ok(())
    }

    /// The number that a decoration of this kind gives.
    fn stated<'d>(&self, decorations: impl IntoIterator<Item = &'d Decoration>, kind: u32) -> Option<u64> {
        self.parts().number(*decorations.into_iter().find(|decoration| decoration.kind == kind)?.operands.first()?)
    }

    fn locations(
        &self,
        model: u32,
        space: Space,
        mut ty: Type,
        decorations: &[Decoration],
        taken: &mut Taken,
    ) -> Verdict {
        let has = |kind| decorations.iter().any(|decoration| decoration.kind == kind);
        let is_per_vertex = match model {
            ExecutionModel::TessellationControl => !has(spv::Decoration::Patch),
            ExecutionModel::TessellationEvaluation => space == Space::Input && !has(spv::Decoration::Patch),
            ExecutionModel::Geometry => space == Space::Input,
            _ => has(spv::Decoration::PerVertexKHR),
        };
        if is_per_vertex && ty.kind() == Kind::Array {
            ty = self.parts().element(ty);
        }
        let index = self.stated(decorations, spv::Decoration::Index).unwrap_or(0).min(1);
        let mut take = |place| taken.insert((space, index, place));
        if let Some(location) = self.stated(decorations, spv::Decoration::Location) {
            return self.occupy(ty, location, self.stated(decorations, spv::Decoration::Component), &mut take);
        }
        let block = self.registry.struct_type(ty).filter(|fields| fields.block);
        let block = block.ok_or_else(|| format!("a variable in {space:?} needs a Location or a BuiltIn"))?;
        for (member, &ty) in (0..LOCATIONS as u32).zip(&block.members) {
            let own = || block.member_decorations.iter().filter(|(owner, _)| *owner == member).map(|(_, it)| it);
            let location = self.stated(own(), spv::Decoration::Location);
            let location =
                location.ok_or_else(|| format!("member {member} of a block in {space:?} needs a Location"))?;
            self.occupy(ty, location, self.stated(own(), spv::Decoration::Component), &mut take)?;
        }
        Ok(())
    }

    /// Takes the components of a `ty` from `location` on. `take` says whether one was free.
    fn occupy(
        &self,
        ty: Type,
        mut location: u64,
        component: Option<u64>,
        take: &mut dyn FnMut(u64) -> bool,
    ) -> Verdict {
        let parts = self.parts();
        // Each entry is a type and how many of it are left.
        let mut pending = vec![(ty, 1u64)];
        for _ in 0..LOCATIONS * COMPONENTS {
            let Some((ty, count)) = pending.pop().filter(|_| location < LOCATIONS) else { break };
            pending.extend((count > 1).then(|| (ty, count - 1)));
            if !ty.is_numeric() {
                require!(component.is_none() || ty.kind() == Kind::Array, "{} cannot have a Component", self.quote(ty));
                match self.registry.struct_type(ty) {
                    Some(fields) => {
                        let is_placed =
                            fields.member_decorations.iter().any(|(_, it)| it.kind == spv::Decoration::Location);
                        require!(!is_placed, "the members of what has a Location cannot have their own");
                        pending.extend(fields.members.iter().rev().map(|&member| (member, 1)));
                    }
                    None => pending.push((parts.element(ty), parts.count(ty).unwrap_or(1))),
                }
                continue;
            }
            let first = component.unwrap_or(0);
            let width = u64::from(ty.bits().div_ceil(32));
            let length = width * u64::from(ty.lanes());
            let fits = component.is_none() || (first.is_multiple_of(width) && first + length <= COMPONENTS);
            require!(fits, "{} cannot start at Component {first}", self.quote(ty));
            let start = location * COMPONENTS + first;
            require!((start..start + length).all(&mut *take), "two variables overlap at Location {location}");
            location += length.div_ceil(COMPONENTS);
        }
        Ok(())
    }
}

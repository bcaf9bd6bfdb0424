//! Checks an entry point: its modes, and the variables that it reaches.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::declarations::variable_key;
use super::signature::Case;
use super::{Key, Validator, Verdict};
use crate::base::Const;
use crate::ir::{Decoration, EntryPoint, Kind, Operand, Space, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{self, BuiltIn, ExecutionMode, ExecutionModel};
use crate::tables::op;
use crate::verify::require;

/// Far more than any device has. Beyond them, overlaps are not looked for.
const LOCATIONS: u64 = 4096;
const COMPONENTS: u64 = 4;

/// The components that are taken: the storage class, the `Index`, and the place counted in components.
type Taken = HashSet<(Space, u64, u64)>;

/// What the variables of one entry point have claimed so far.
#[derive(Default)]
pub struct Interface {
    builtins: SmallVec<[(u32, Space); 8]>,
    /// Those of which it can have only one variable.
    spaces: SmallVec<[Space; 2]>,
    taken: Taken,
}

/// What a variable in `space` is called, if an entry point can have only one.
fn sole(space: Space) -> Option<&'static str> {
    Some(match space {
        Space::PushConstant => "block of push constants",
        Space::IncomingRayPayloadKHR => "incoming ray payload",
        Space::HitAttributeKHR => "hit attribute",
        Space::IncomingCallableDataKHR => "variable of incoming callable data",
        Space::ShaderRecordBufferKHR => "shader record",
        Space::TaskPayloadWorkgroupEXT => "task payload",
        _ => return None,
    })
}

fn is_of_each_vertex(builtin: u32) -> bool {
    matches!(builtin, BuiltIn::Position | BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
}

impl Validator<'_> {
    /// Checks the model and the modes.
    pub fn entry_point(&self, entry: &EntryPoint) -> Verdict {
        let validator = Validator { entries: &[entry], ..*self };
        let case = |operands| validator.case(op::OpFunction, Type::VOID, operands);
        let mut key = Key::from_slice(&[OperandKind::ExecutionModel as u64]);
        for mode in &entry.modes {
            key.push(mode.operands.len() as u64);
            mode.operands.iter().for_each(|operand| key.push(operand.to_bits()));
        }
        validator.once(key, || {
            validator.enumerant(case(&[]), OperandKind::ExecutionModel, entry.model)?;
            let mut modes = entry.modes.iter();
            modes.try_for_each(|mode| validator.annotation(case(&mode.operands), OperandKind::ExecutionMode, mode.mode))
        })
    }

    /// Checks one more variable that `entry` reaches.
    pub fn reached_variable(&self, entry: &EntryPoint, variable: Const, interface: &mut Interface) -> Verdict {
        let validator = Validator { entries: &[entry], ..*self };
        let ty = self.registry.const_type(variable);
        let Some(space) = ty.space().filter(|&space| self.device.is_vulkan() || space == Space::Input) else {
            return Ok(());
        };
        let decorations = &*self.stated_decorations(variable);
        let builtin = self.stated(decorations, spv::Decoration::BuiltIn).map(|builtin| builtin as u32);
        if let Some(builtin) = builtin.and_then(|builtin| OperandKind::BuiltIn.enumerant(builtin)) {
            let is_new = !interface.builtins.contains(&(builtin.value, space));
            require!(is_new, "the built-in {} is used with two types", builtin.name());
            interface.builtins.push((builtin.value, space));
        }
        if !self.device.is_vulkan() {
            return Ok(());
        }
        let global = self.registry.as_global(variable.into()).filter(|_| space == Space::Output);
        let initializer = global.and_then(|global| self.registry.globals[global].init).map(Operand::Const);
        validator.variable(ty, decorations, initializer.filter(|&it| !self.registry.is_undef(it)).as_slice())?;
        if let Some(what) = sole(space) {
            require!(!interface.spaces.contains(&space), "an entry point can use only one {what}");
            interface.spaces.push(space);
        }
        let held = self.registry.pointee(ty);
        if let Some(builtin) = builtin {
            let case = Case { decorations, ..validator.case(op::OpVariable, ty, &[]) };
            let key = variable_key(OperandKind::BuiltIn, ty, decorations, &[]);
            validator.once(key, || validator.enumerant(case, OperandKind::BuiltIn, builtin))?;
            if is_of_each_vertex(builtin) || entry.model == ExecutionModel::MeshEXT {
                self.one_of_many(entry, space, held, decorations, !is_of_each_vertex(builtin))?;
            }
        } else if matches!(space, Space::Input | Space::Output) {
            let has_inputs = !matches!(entry.model, ExecutionModel::TaskEXT | ExecutionModel::MeshEXT);
            require!(has_inputs || space == Space::Output, "a task or a mesh shader has only built-in inputs");
            let is_per_primitive = decorations.iter().any(|it| it.kind == spv::Decoration::PerPrimitiveEXT);
            let one = self.one_of_many(entry, space, held, decorations, is_per_primitive)?;
            self.locations(space, one, decorations, &mut interface.taken)?;
        }
        Ok(())
    }

    /// The first operand of one of an entry point's modes.
    pub(super) fn mode_number(&self, entry: &EntryPoint, mode: u32) -> Option<u64> {
        self.parts().number(*entry.modes.iter().find(|stated| stated.mode == mode)?.operands.first()?)
    }

    /// Where a stage has a variable once for each vertex or primitive, checks that `ty` is an array of as many, and
    /// gives its element. Otherwise gives `ty`.
    fn one_of_many(
        &self,
        entry: &EntryPoint,
        space: Space,
        ty: Type,
        decorations: &[Decoration],
        is_per_primitive: bool,
    ) -> Result<Type, String> {
        let has = |kind| decorations.iter().any(|decoration| decoration.kind == kind);
        let corners = |mode: u32| match mode {
            ExecutionMode::InputPoints => Some(1),
            ExecutionMode::InputLines => Some(2),
            ExecutionMode::Triangles => Some(3),
            ExecutionMode::InputLinesAdjacency => Some(4),
            ExecutionMode::InputTrianglesAdjacency => Some(6),
            _ => None,
        };
        let (each, count) = match (entry.model, space) {
            _ if has(spv::Decoration::Patch) => return Ok(ty),
            (ExecutionModel::MeshEXT, Space::Output) if is_per_primitive => {
                ("primitive", self.mode_number(entry, ExecutionMode::OutputPrimitivesEXT))
            }
            (ExecutionModel::MeshEXT | ExecutionModel::TessellationControl, Space::Output) => {
                ("vertex", self.mode_number(entry, ExecutionMode::OutputVertices))
            }
            (ExecutionModel::Geometry, Space::Input) => ("vertex", entry.modes.iter().find_map(|it| corners(it.mode))),
            (ExecutionModel::TessellationControl | ExecutionModel::TessellationEvaluation, Space::Input) => {
                ("vertex", None)
            }
            _ if has(spv::Decoration::PerVertexKHR) => ("vertex", None),
            _ => return Ok(ty),
        };
        let is_array = self.parts().opcode(ty) == Some(op::OpTypeArray);
        require!(
            is_array,
            "this stage has the variable once for each {each}, so it is an array, not {}",
            self.quote(ty)
        );
        if let Some((count, length)) = count.zip(self.parts().count(ty)) {
            require!(length == count, "this array needs an element for each {each}: {count}, not {length}");
        }
        Ok(self.parts().element(ty))
    }

    /// The number that a decoration of this kind gives.
    fn stated<'d>(&self, decorations: impl IntoIterator<Item = &'d Decoration>, kind: u32) -> Option<u64> {
        self.parts().number(*decorations.into_iter().find(|decoration| decoration.kind == kind)?.operands.first()?)
    }

    fn locations(&self, space: Space, ty: Type, decorations: &[Decoration], taken: &mut Taken) -> Verdict {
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

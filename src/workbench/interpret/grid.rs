//! Finds the entry point of a launch, and its work-groups.

use super::Launch;
use crate::base::{Error, Func, Result};
use crate::ir::Module;
use crate::tables::grammar::spv::ExecutionMode;

const MAX_GROUP_SIZE: u64 = 1 << 16;
const DEFAULT_SUBGROUP_SIZE: u32 = 32;
/// As many as a ballot has bits.
const MAX_SUBGROUP_SIZE: u32 = 128;

pub fn find_entry(module: &Module, name: &str) -> Result<Func> {
    let entries: Vec<Func> =
        module.live_functions().filter(|(_, it)| it.entry.is_some()).map(|(func, _)| func).collect();
    let found = entries.iter().find(|&&func| module.name_of(func) == name || (name.is_empty() && entries.len() == 1));
    found.copied().ok_or_else(|| Error::no_entry_point(name, entries.iter().map(|&func| module.name_of(func))))
}

pub struct Grid {
    pub groups: [u64; 3],
    pub local: [u64; 3],
    pub dimensions: usize,
    /// The size of a full sub-group.
    pub subgroup: u64,
}

impl Grid {
    pub fn new(module: &Module, entry: Func, launch: &Launch) -> Result<Grid> {
        let size = module.functions[entry].entry.as_ref().and_then(|entry| entry.size_mode());
        let required = |axis: usize| {
            let operand = *size?.operands.get(axis)?;
            operand.as_lit().map(u64::from).or(module.registry.as_bits(operand))
        };
        let given = |sizes: &[u32], axis: usize| (!sizes.is_empty()).then(|| sizes.get(axis).map_or(1, |&n| n.into()));
        let local = [0, 1, 2].map(|axis| given(&launch.local, axis).or(required(axis)).unwrap_or(1));
        let global = [0, 1, 2].map(|axis| given(&launch.global, axis).unwrap_or(local[axis]));
        let dimensions = launch.global.len().max(launch.local.len()).max(1);
        let modes = module.functions[entry].entry.iter().flat_map(|entry| &entry.modes);
        let stated =
            modes.filter(|it| it.mode == ExecutionMode::SubgroupSize).find_map(|it| it.operands.first()?.as_lit());
        let subgroup = launch.subgroup_size.or(stated).unwrap_or(DEFAULT_SUBGROUP_SIZE);
        let mistake = if dimensions > 3 || local.contains(&0) || global.contains(&0) {
            "a launch has at most three dimensions, none of them 0".to_owned()
        } else if let Some(axis) = (0..3).find(|&axis| required(axis).is_some_and(|size| size != local[axis])) {
            format!("the entry point requires a local size of {} in dimension {axis}", required(axis).unwrap_or(1))
        } else if (0..3).any(|axis| !global[axis].is_multiple_of(local[axis])) {
            format!("the global size {global:?} is no multiple of the local size {local:?}")
        } else if local.into_iter().fold(1, u64::saturating_mul) > MAX_GROUP_SIZE {
            format!("a work-group has at most {MAX_GROUP_SIZE} invocations")
        } else if !subgroup.is_power_of_two() || subgroup > MAX_SUBGROUP_SIZE {
            format!("the size of a sub-group is a power of two up to {MAX_SUBGROUP_SIZE}, not {subgroup}")
        } else if let Some(stated) = stated.filter(|&stated| stated != subgroup) {
            format!("the entry point requires sub-groups of {stated}")
        } else {
            let groups = [0, 1, 2].map(|axis| global[axis] / local[axis]);
            return Ok(Grid { groups, local, dimensions, subgroup: subgroup.into() });
        };
        Err(Error::usage(mistake))
    }

    /// The number of an invocation in its work-group.
    pub fn index_of(&self, [x, y, z]: [u64; 3]) -> u64 {
        (z * self.local[1] + y) * self.local[0] + x
    }

    pub fn subgroup_of(&self, local_id: [u64; 3]) -> u64 {
        self.index_of(local_id) / self.subgroup
    }

    pub fn global(&self) -> [u64; 3] {
        [0, 1, 2].map(|axis| self.groups[axis] * self.local[axis])
    }
}

//! How many invocations a launch has, and how they are grouped.

use smallvec::SmallVec;

use super::driver::within;
use crate::base::{Error, Result};
use crate::emit::reflect::EntryPoint;

type Sizes = SmallVec<[usize; 3]>;

/// The invocations of a launch. A count or an array of counts, such as `[width, height]`, turns into one.
#[derive(Clone, PartialEq, Eq, Debug)]
#[must_use]
pub struct Grid {
    global: Sizes,
    local: Sizes,
    offset: Sizes,
}

impl From<usize> for Grid {
    fn from(count: usize) -> Grid {
        Grid::new([count])
    }
}

impl<const N: usize> From<[usize; N]> for Grid {
    fn from(global: [usize; N]) -> Grid {
        Grid::new(global)
    }
}

impl Grid {
    /// This many invocations in each of one to three dimensions. With a 0 among them, a launch does nothing.
    pub fn new(global: impl AsRef<[usize]>) -> Grid {
        Grid { global: global.as_ref().into(), local: Sizes::new(), offset: Sizes::new() }
    }

    /// Sets the size of a work-group, which must divide the grid. Without it, a launch takes the size that the kernel
    /// requires, or else chooses one.
    pub fn local(self, local: impl AsRef<[usize]>) -> Grid {
        Grid { local: local.as_ref().into(), ..self }
    }

    /// Sets the global id of the first invocation.
    pub fn offset(self, offset: impl AsRef<[usize]>) -> Grid {
        Grid { offset: offset.as_ref().into(), ..self }
    }

    pub(super) fn for_entry(&self, entry: &EntryPoint) -> Result<Range> {
        let padded = |sizes: &Sizes, rest: u64| [0, 1, 2].map(|axis| sizes.get(axis).map_or(rest, |&size| size as u64));
        let dimensions = self.global.len().max(self.local.len()).max(self.offset.len());
        let global = padded(&self.global, 1);
        let offset = padded(&self.offset, 0);
        let required = entry.workgroup_size.map(|size| size.map(u64::from));
        let local = (!self.local.is_empty()).then(|| padded(&self.local, 1)).or(required);
        let most = entry.max_invocations.map(u64::from);
        // The driver would know nothing of the bound.
        let local = local.or(most.map(|most| dividing(global, most.min(USUAL_BLOCK))));
        let mistake = match (local, required) {
            _ if self.global.is_empty() || dimensions > 3 => "a grid has one to three dimensions".to_owned(),
            (Some(local), Some(required)) if local != required => {
                format!("`{}` requires the local size {required:?}, not {local:?}", entry.name)
            }
            (Some(local), _) if (0..3).any(|axis| global[axis].checked_rem(local[axis]) != Some(0)) => {
                format!("the global size {global:?} is no multiple of the local size {local:?}")
            }
            (Some(local), _) if let Some(most) = most.filter(|&most| invocations(local) > most) => {
                format!("`{}` takes work-groups of at most {most}, not {local:?}", entry.name)
            }
            _ => return Ok(Range { dimensions, global, local, offset }),
        };
        Err(Error::usage(mistake))
    }
}

/// The work-group for a kernel with warps, if the launch names none.
const USUAL_BLOCK: u64 = 128;

fn invocations(local: [u64; 3]) -> u64 {
    local.into_iter().fold(1, u64::saturating_mul)
}

/// The longest row of at most `most` invocations that divides `global`, of whole warps if there is one.
fn dividing(global: [u64; 3], most: u64) -> [u64; 3] {
    let sizes = (1..=most).filter(|&size| global[0].is_multiple_of(size));
    [sizes.max_by_key(|&size| (size.is_multiple_of(32), size)).unwrap_or(1), 1, 1]
}

/// A grid that suits its entry point, with all three dimensions filled in.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub dimensions: usize,
    pub global: [u64; 3],
    pub local: Option<[u64; 3]>,
    pub offset: [u64; 3],
}

/// What a device allows a range.
pub(super) struct RangeLimits {
    pub local: [u64; 3],
    pub invocations: u64,
    /// The largest global id.
    pub id: u64,
}

impl Range {
    pub fn check(&self, limits: &RangeLimits) -> Result<()> {
        let local = self.local.unwrap_or([1; 3]);
        for (axis, size) in local.into_iter().enumerate() {
            within(format_args!("the local size in dimension {axis}"), size, limits.local[axis])?;
            let end = self.offset[axis].saturating_add(self.global[axis]);
            within(format_args!("the end of the grid in dimension {axis}"), end, limits.id)?;
        }
        within("the size of a work-group", invocations(local), limits.invocations)
    }
}

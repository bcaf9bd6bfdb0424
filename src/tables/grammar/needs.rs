//! What `td/requirements` adds to the grammar.

use std::ops::BitOr;

use super::{Availability, KEY_POOL, NEEDS, Name, SITUATIONS, Situation, Span};

/// What happens to an enumerant that the target lacks.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Importance {
    /// It is an error.
    Required,
    /// It is left out, also where it would only raise the version.
    Hint,
    /// It is left out.
    Requested,
    /// It is an error on OpenCL, and left out on Vulkan.
    OpenCLOnly,
}

/// A set of the groups of instructions in `td/requirements/roles.td`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Roles(pub(super) u64);

impl Roles {
    /// Whether it holds any of `roles`.
    #[inline]
    pub fn has(self, roles: Roles) -> bool {
        self.0 & roles.0 != 0
    }
}

impl BitOr for Roles {
    type Output = Roles;

    fn bitor(self, other: Roles) -> Roles {
        Roles(self.0 | other.0)
    }
}

/// What one case of a [`Situation`] needs.
pub struct Need {
    pub(super) key: Span,
    pub(super) what: Name,
    /// The capabilities and the version.
    pub availability: Availability,
}

impl Need {
    /// The case in words, such as "a 64-bit atomic".
    pub fn what(&self) -> &'static str {
        self.what.get()
    }
}

impl Situation {
    /// The first of its cases that matches `key`.
    pub fn need(self, key: &[u32]) -> Option<&'static Need> {
        const ANY: i32 = -1;
        let matches = |(&wanted, &given): (&i32, &u32)| wanted == ANY || wanted as u32 == given;
        SITUATIONS[self as usize].of(&NEEDS).iter().find(|need| need.key.of(&KEY_POOL).iter().zip(key).all(matches))
    }
}

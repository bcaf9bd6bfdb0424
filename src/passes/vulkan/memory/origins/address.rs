//! What is known of one pointer or handle: the variables that it may point into, and its offset.

use std::sync::Arc;

use crate::ir::{Flags, Operand, Registry, Show, Type};
use crate::passes::vulkan::memory::{Code, Declaration, Offset, Variable};

#[derive(Clone, Default)]
pub enum Origin {
    /// Null or undefined.
    #[default]
    Nowhere,
    Variable(Variable),
    /// The one of `variables` that has this tag, or nowhere.
    Among {
        variables: Arc<[Variable]>,
        tag: Operand,
    },
}

impl Origin {
    pub fn variables(&self) -> &[Variable] {
        match self {
            Origin::Nowhere => &[],
            Origin::Variable(variable) => std::slice::from_ref(variable),
            Origin::Among { variables, .. } => variables,
        }
    }

    /// Leaves out the variables whose declaration shows that reaching them would be undefined. A local one has none.
    pub fn retain(&mut self, registry: &Registry, is_possible: impl Fn(Option<Declaration>) -> bool) {
        let is_possible = |variable: Variable| is_possible(variable.global(registry));
        match self {
            Origin::Variable(variable) if !is_possible(*variable) => *self = Origin::Nowhere,
            Origin::Among { variables, .. } if !variables.iter().all(|&variable| is_possible(variable)) => {
                *variables = variables.iter().copied().filter(|&variable| is_possible(variable)).collect();
            }
            _ => {}
        }
    }
}

#[derive(Clone, Default)]
pub struct Address {
    pub origin: Origin,
    /// The index into an array of descriptors.
    pub descriptor: Option<Operand>,
    pub is_nonuniform: bool,
    /// The start of the element or member that the pointer is confined to; `offset` then counts from there.
    pub part: Option<Box<Offset>>,
    pub offset: Offset,
    /// Which texel of an image, unless `part` says that.
    pub coordinates: Option<Operand>,
    /// The struct that the program first indexed the variable as.
    pub viewed_as: Option<Type>,
}

impl Address {
    pub fn of(variable: Variable) -> Address {
        Address { origin: Origin::Variable(variable), ..Address::default() }
    }

    /// For the chains and loads that go through its descriptor.
    pub fn flags(&self) -> Flags {
        if self.is_nonuniform { Flags::NONUNIFORM } else { Flags::empty() }
    }

    /// As in `@a or @b by %tag at 8 + 4 * %index`.
    pub fn describe(&self, registry: &Registry, show: Show) -> String {
        let names: Vec<_> = self.origin.variables().iter().map(|variable| show(variable.address(registry))).collect();
        let mut text = names.join(" or ");
        if let Origin::Among { tag, .. } = self.origin {
            text += &format!(" by {}", show(tag));
        }
        for offset in self.part.as_deref().into_iter().chain([&self.offset]) {
            text += &format!(" at {}", offset.constant);
            text.extend(offset.terms.iter().map(|term| format!(" + {} * {}", term.stride, show(term.index))));
        }
        text
    }

    pub fn total(&self, code: &mut Code) -> Offset {
        let mut total = self.offset.clone();
        self.part.iter().for_each(|part| total.add_all(code, part));
        total
    }
}

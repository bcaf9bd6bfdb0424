//! The types of generated programs.

use std::fmt;

use fastrand::Rng;

#[derive(Clone, PartialEq, Debug)]
pub enum Ty {
    Int(u32),
    Float(u32),
    Vector(u32, Box<Ty>),
    Array(u32, Box<Ty>),
    /// Its members, and whether it is packed.
    Struct(Vec<Ty>, bool),
}

pub const BOOL: Ty = Ty::Int(1);
pub const I32: Ty = Ty::Int(32);

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

impl Ty {
    pub fn scalar(&self) -> &Ty {
        if let Ty::Vector(_, element) = self { element } else { self }
    }

    pub fn lanes(&self) -> u32 {
        if let Ty::Vector(lanes, _) = *self { lanes } else { 1 }
    }

    /// Of a number or a lane; 0 for an aggregate.
    pub fn bits(&self) -> u32 {
        if let Ty::Int(bits) | Ty::Float(bits) = *self.scalar() { bits } else { 0 }
    }

    pub fn is_float(&self) -> bool {
        matches!(self.scalar(), Ty::Float(_))
    }

    pub fn is_vector(&self) -> bool {
        matches!(self, Ty::Vector(..))
    }

    pub fn is_aggregate(&self) -> bool {
        self.bits() == 0
    }

    pub fn vector(&self, lanes: u32) -> Ty {
        Ty::Vector(lanes, Box::new(self.scalar().clone()))
    }

    /// `element` in this type's shape.
    pub fn of(&self, element: Ty) -> Ty {
        if self.is_vector() { element.vector(self.lanes()) } else { element }
    }

    pub fn members(&self) -> Vec<Ty> {
        match self {
            Ty::Vector(count, element) | Ty::Array(count, element) => vec![(**element).clone(); *count as usize],
            Ty::Struct(members, _) => members.clone(),
            _ => Vec::new(),
        }
    }

    /// Whether its bytes in memory are all defined, so that they can be read as another type.
    pub fn is_bytes(&self) -> bool {
        !self.is_aggregate() && self.bits().is_multiple_of(8)
    }

    pub fn bytes(&self) -> u32 {
        (self.bits() * self.lanes()).div_ceil(8)
    }

    /// As in the name of an intrinsic.
    pub fn mangled(&self) -> String {
        let scalar = format!("{}{}", if self.is_float() { 'f' } else { 'i' }, self.bits());
        if self.is_vector() { format!("v{}{scalar}", self.lanes()) } else { scalar }
    }

    /// A constant with `lane` in every lane.
    pub fn splat(&self, lane: impl fmt::Display) -> String {
        if self.is_vector() { format!("splat ({} {lane})", self.scalar()) } else { lane.to_string() }
    }

    /// A constant of this vector or aggregate type.
    pub fn composite(&self, member: impl FnMut(Ty) -> String) -> String {
        let values = self.members().into_iter().map(member);
        self.enclose(self.members().iter().zip(values).map(|(ty, value)| format!("{ty} {value}")))
    }

    fn enclose(&self, parts: impl Iterator<Item = String>) -> String {
        let list = parts.collect::<Vec<_>>().join(", ");
        match self {
            Ty::Vector(..) => format!("<{list}>"),
            Ty::Struct(_, true) => format!("<{{ {list} }}>"),
            Ty::Struct(_, false) => format!("{{ {list} }}"),
            _ => format!("[{list}]"),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Int(bits) => write!(f, "i{bits}"),
            Ty::Float(bits) => f.write_str(["half", "float", "double"][bits.ilog2() as usize - 4]),
            Ty::Vector(lanes, element) => write!(f, "<{lanes} x {element}>"),
            Ty::Array(length, element) => write!(f, "[{length} x {element}]"),
            Ty::Struct(members, _) => f.write_str(&self.enclose(members.iter().map(Ty::to_string))),
        }
    }
}

/// What one program may use. Leaving features out at random makes the others meet more often.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    pub odd_widths: bool,
    pub wide: bool,
    pub floats: bool,
    pub vectors: bool,
    pub aggregates: bool,
    pub memory: bool,
    /// Pointers pass through memory, integers and calls.
    pub pointers: bool,
    /// Operations that Vulkan need not round correctly, and subnormal numbers, which it may flush.
    pub inexact: bool,
}

impl Features {
    pub fn random(rng: &mut Rng) -> Features {
        let mut one_in = |n| rng.u32(..n) == 0;
        let floats = one_in(3);
        Features {
            odd_widths: one_in(2),
            wide: one_in(4),
            floats,
            vectors: one_in(2),
            aggregates: one_in(3),
            memory: one_in(2),
            inexact: floats && one_in(2),
            pointers: Rng::with_seed(!rng.get_seed()).bool(),
        }
    }

    pub fn int(&self, rng: &mut Rng) -> Ty {
        Ty::Int(match rng.u32(..8) {
            0 if self.wide => pick(rng, &[65, 72, 96, 127, 128, 128, 128, 129, 200, 256]),
            1 if self.odd_widths => rng.u32(2..64),
            2 if self.odd_widths => pick(rng, &[2, 3, 4, 7, 9, 24, 24, 31, 33, 40, 48, 56, 63]),
            _ => pick(rng, &[1, 8, 16, 32, 32, 64]),
        })
    }

    pub fn float(&self, rng: &mut Rng) -> Ty {
        Ty::Float(pick(rng, &[16, 32, 32, 64]))
    }

    pub fn scalar(&self, rng: &mut Rng) -> Ty {
        if self.floats && rng.bool() { self.float(rng) } else { self.int(rng) }
    }

    pub fn lanes(&self, rng: &mut Rng, element: &Ty) -> u32 {
        let lanes = [1, 2, 2, 3, 2, 3, 4, 4, 4, 5, 5, 6, 7, 8, 8, 9, 16, 17];
        pick(rng, if element.bits() > 64 { &lanes[..4] } else { &lanes })
    }

    pub fn any(&self, rng: &mut Rng, depth: u32) -> Ty {
        let scalar = self.scalar(rng);
        match rng.u32(..8) {
            0..3 if self.vectors => scalar.vector(self.lanes(rng, &scalar)),
            3 if self.aggregates && depth > 0 => Ty::Array(rng.u32(1..4), Box::new(self.any(rng, depth - 1))),
            4 if self.aggregates && depth > 0 => {
                Ty::Struct((0..rng.u32(1..4)).map(|_| self.any(rng, depth - 1)).collect(), rng.u32(..4) == 0)
            }
            _ => scalar,
        }
    }
}

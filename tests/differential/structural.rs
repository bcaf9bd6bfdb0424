//! Operations that move values of any type: vectors, aggregates, bitcasts and calls.

use crate::types::{BOOL, I32, Ty};
use crate::writer::{Val, Writer, splat};

impl Writer<'_> {
    pub fn structural(&mut self, ty: &Ty) -> Val {
        let features = self.features;
        match self.rng.u32(..16) {
            0..3 if features.memory && ty.is_bytes() && !ty.is_float() => self.access(ty),
            3 | 4 if features.memory => self.through_variable(ty),
            5 if features.aggregates => {
                let other = features.any(&mut self.rng, 0);
                let outer =
                    self.pick(&[Ty::Array(2, Box::new(ty.clone())), Ty::Struct(vec![other, ty.clone()], false)]);
                let outer = self.operand(&outer);
                self.member(&outer, 1)
            }
            6 if self.one_in(2) => self.helper(ty),
            6 => {
                let x = self.operand(ty);
                self.emit(ty, format_args!("freeze {x}"))
            }
            7 | 8 if !ty.is_aggregate() => self.bitcast(ty),
            9..14 if ty.is_aggregate() => self.assembled(ty),
            9..11 if ty.is_vector() => self.shuffle(ty),
            11 if ty.is_vector() => self.assembled(ty),
            12 | 13 if ty.is_vector() => {
                let (vector, lane, index) = (self.operand(ty), self.operand(ty.scalar()), self.index(ty.lanes()));
                self.emit(ty, format_args!("insertelement {vector}, {lane}, {index}"))
            }
            9..14 if features.vectors => self.taken_from_vector(ty),
            _ => {
                let shape = if self.one_in(2) { ty.of(BOOL) } else { BOOL };
                let (condition, (a, b)) = (self.operand(&shape), self.operands(ty));
                self.select(&condition, &a, &b)
            }
        }
    }

    /// A number below `count`, which is not negative in its type.
    pub fn index(&mut self, count: u32) -> Val {
        let ty = Ty::Int(self.pick(&[8, 32, 32, 64, if self.features.odd_widths { 11 } else { 16 }]));
        if self.one_in(2) {
            return splat(&ty, self.rng.u32(..count));
        }
        let x = self.operand(&ty);
        self.with("urem", &x, count)
    }

    /// Member by member from poison, or by changing one member.
    fn assembled(&mut self, ty: &Ty) -> Val {
        let mut members: Vec<_> = ty.members().into_iter().enumerate().collect();
        let mut whole = Val { ty: ty.clone(), name: self.pick(&["poison", "undef"]).to_owned() };
        if members.len() > 4 || self.one_in(2) {
            (whole, members) = (self.operand(ty), vec![self.pick(&members)]);
        } else if self.one_in(3) {
            self.rng.shuffle(&mut members);
        }
        members.iter().fold(whole, |whole, (index, member)| {
            let value = self.operand(member);
            self.inserted(&whole, &value, *index)
        })
    }

    pub fn inserted(&mut self, whole: &Val, value: &Val, index: usize) -> Val {
        match whole.ty {
            Ty::Vector(..) => self.emit(&whole.ty, format_args!("insertelement {whole}, {value}, i32 {index}")),
            _ => self.emit(&whole.ty, format_args!("insertvalue {whole}, {value}, {index}")),
        }
    }

    fn shuffle(&mut self, ty: &Ty) -> Val {
        let (from, mask) = (ty.vector(self.features.lanes(&mut self.rng, ty)), ty.of(I32));
        let (mut a, mut b) = self.operands(&from);
        let mut sources = 2 * from.lanes();
        if self.one_in(3) {
            (b.name, sources) = ("poison".to_owned(), from.lanes());
            if self.one_in(2) {
                let lane = self.operand(ty.scalar());
                (a, sources) = (self.inserted(&b, &lane, 0), 1);
            }
        }
        let lanes = mask.composite(|_| self.rng.u32(..sources).to_string());
        self.emit(ty, format_args!("shufflevector {a}, {b}, {mask} {lanes}"))
    }

    fn taken_from_vector(&mut self, ty: &Ty) -> Val {
        let from = ty.vector(self.features.lanes(&mut self.rng, ty));
        let vector = self.operand(&from);
        if self.one_in(2) {
            let index = self.index(from.lanes());
            return self.emit(ty, format_args!("extractelement {vector}, {index}"));
        }
        let on_ints = ["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];
        let on_floats = ["fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"];
        let op = self.pick(if ty.is_float() { &on_floats[..] } else { &on_ints });
        let start = matches!(op, "fadd" | "fmul").then(|| self.operand(ty));
        let arguments: Vec<_> = start.iter().chain([&vector]).collect();
        let result = self.intrinsic(ty, &format!("vector.reduce.{op}"), &[&from], &arguments);
        // Of two zeros these two may give either.
        if matches!(op, "fmin" | "fmax") { self.with("fadd", &result, "0.0") } else { result }
    }

    fn bitcast(&mut self, ty: &Ty) -> Val {
        let (bits, element) = (ty.bits() * ty.lanes(), self.features.scalar(&mut self.rng));
        let from = match bits / element.bits() {
            _ if ty.is_float() && !self.features.inexact => return self.float(ty),
            1 if bits == element.bits() => element,
            lanes @ 1..=64 if self.features.vectors && bits.is_multiple_of(element.bits()) => element.vector(lanes),
            _ if bits <= 256 => Ty::Int(bits),
            _ => ty.of(Ty::Int(ty.bits())),
        };
        let x = self.operand(&from);
        let x = self.settled(&x);
        let cast = self.cast("bitcast", &x, ty);
        // Signalling NaNs have rules of their own.
        self.settled(&cast)
    }

    /// Computes the value in a function of its own.
    fn helper(&mut self, ty: &Ty) -> Val {
        let types = [self.features.any(&mut self.rng, 1), ty.clone()];
        let [first, second] = types.each_ref().map(|ty| self.operand(ty));
        let params = types.map(|ty| Val { ty, name: self.fresh() });
        let name = format!("@{}.{}", self.program.name, &self.fresh()[1..]);
        let variables = std::mem::replace(&mut self.variables, params.to_vec());
        let (text, has_memory) = (std::mem::take(&mut self.text), std::mem::take(&mut self.features.memory));
        let result = self.operand(ty);
        let body = std::mem::replace(&mut self.text, text);
        (self.variables, self.features.memory) = (variables, has_memory);
        let [a, b] = &params;
        let head = format!("define internal {ty} {name}(ptr addrspace(1) %in, {a}, {b})");
        self.declarations.insert(format!("{head} {{\n{body}  ret {result}\n}}\n"));
        self.emit(ty, format_args!("call {ty} {name}(ptr addrspace(1) %in, {first}, {second})"))
    }
}

//! Operations on integers and floats. Each guards its operands, or discards its result where that is poison.

use crate::types::{BOOL, I32, Ty};
use crate::writer::{Val, Writer, real, splat};

const INT_PREDICATES: &[&str] = &["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];
const FLOAT_PREDICATES: &[&str] = &[
    "oeq", "one", "olt", "ole", "ogt", "oge", "ueq", "une", "ult", "ule", "ugt", "uge", "ord", "uno", "true", "false",
];

impl Writer<'_> {
    pub fn integer(&mut self, ty: &Ty) -> Val {
        if ty.bits() == 1 && !self.one_in(3) {
            return self.test(ty);
        }
        match self.rng.u32(..20) {
            0..4 => {
                let (op, (a, b)) = (self.pick(&["add", "sub", "mul", "and", "or", "xor"]), self.operands(ty));
                self.binary(op, &a, &b)
            }
            4..6 => self.division(ty),
            6..8 => self.shift(ty),
            8..10 => {
                let names = ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];
                let (name, (a, b)) = (self.pick(&names), self.operands(ty));
                self.call(name, &[&a, &b])
            }
            10..12 => self.bit_operation(ty),
            12 => {
                let (name, (a, b), count) = (self.pick(&["fshl", "fshr"]), self.operands(ty), self.operand(ty));
                self.call(name, &[&a, &b, &count])
            }
            13 => {
                let (pair, ..) = self.with_overflow(ty);
                self.member(&pair, 0)
            }
            14 => self.with_promise(ty),
            15 if ty.bits() > 1 => {
                let from = ty.of(self.features.int(&mut self.rng));
                let (name, (a, b)) = (self.pick(&["scmp", "ucmp"]), self.operands(&from));
                self.intrinsic(ty, name, &[ty, &from], &[&a, &b])
            }
            16 | 17 if self.features.floats => self.converted_float(ty),
            _ => {
                let from = ty.of(self.features.int(&mut self.rng));
                let x = self.operand(&from);
                self.resize(&x, ty)
            }
        }
    }

    fn test(&mut self, ty: &Ty) -> Val {
        let from = ty.of(self.features.scalar(&mut self.rng));
        if !self.one_in(4) {
            let (kind, predicates) =
                if from.is_float() { ("fcmp", FLOAT_PREDICATES) } else { ("icmp", INT_PREDICATES) };
            let (predicate, (a, b)) = (self.pick(predicates), self.operands(&from));
            self.binary(&format!("{kind} {predicate}"), &a, &b)
        } else if from.is_float() {
            // Arithmetic may give either kind of NaN.
            let classes = self.rng.u32(..256) << 2 | self.pick(&[0, 3]);
            let x = self.operand(&from);
            self.intrinsic(ty, "is.fpclass", &[&from], &[&x, &splat(&I32, classes)])
        } else {
            let (pair, ..) = self.with_overflow(&from);
            self.member(&pair, 1)
        }
    }

    /// The result, the same operation with a promise not to overflow, and its operands.
    fn with_overflow(&mut self, ty: &Ty) -> (Val, String, (Val, Val)) {
        let (sign, op, (a, b)) = (self.pick(&["s", "u"]), self.pick(&["add", "sub", "mul"]), self.operands(ty));
        let pair = Ty::Struct(vec![ty.clone(), ty.of(BOOL)], false);
        let result = self.intrinsic(&pair, &format!("{sign}{op}.with.overflow"), &[ty], &[&a, &b]);
        (result, format!("{op} n{sign}w"), (a, b))
    }

    fn with_promise(&mut self, ty: &Ty) -> Val {
        if self.one_in(2) {
            let (pair, op, (a, b)) = self.with_overflow(ty);
            let (overflows, promised) = (self.member(&pair, 1), self.binary(&op, &a, &b));
            return self.select(&overflows, &a, &promised);
        }
        let (x, other) = (self.operand(ty), ty.of(self.features.int(&mut self.rng)));
        let count = self.rng.u32(..ty.bits());
        let (extend, flag, back) = self.pick(&[("zext", "nuw", "lshr"), ("sext", "nsw", "ashr")]);
        let small = self.with(back, &x, count);
        if other.bits() > ty.bits() {
            let extend = if extend == "zext" && count > 0 { "zext nneg" } else { extend };
            let wide = self.cast(extend, &small, &other);
            return self.cast(&format!("trunc {flag}"), &wide, ty);
        }
        let raised = self.with(&format!("shl {flag}"), &small, count);
        if self.one_in(2) {
            return self.with(&format!("{back} exact"), &raised, count);
        }
        let low = self.binary("xor", &x, &raised);
        self.binary("or disjoint", &raised, &low)
    }

    fn division(&mut self, ty: &Ty) -> Val {
        let (op, (mut a, b)) = (self.pick(&["udiv", "urem", "sdiv", "srem"]), self.operands(ty));
        let mut unsafe_divisor = self.with("icmp eq", &b, 0);
        if op.starts_with('s') && ty.bits() == 1 {
            a = splat(ty, 0);
        } else if op.starts_with('s') {
            let is_minus_one = self.with("icmp eq", &b, -1);
            unsafe_divisor = self.binary("or", &unsafe_divisor, &is_minus_one);
        }
        let divisor = match self.pick(&[1, 2, 3, 7, 8, 10, -2, -5]) {
            constant if ty.bits() > 4 && self.one_in(3) => splat(ty, constant),
            _ => self.select(&unsafe_divisor, &splat(ty, 1), &b),
        };
        self.binary(op, &a, &divisor)
    }

    fn shift(&mut self, ty: &Ty) -> Val {
        let (op, (x, count)) = (self.pick(&["shl", "lshr", "ashr", "shl", "sshl.sat", "ushl.sat"]), self.operands(ty));
        let shift = |writer: &mut Self, count: &Val| match op.ends_with("sat") {
            true => writer.call(op, &[&x, count]),
            false => writer.binary(op, &x, count),
        };
        if ty.bits() == 1 || self.one_in(3) {
            let count = self.rng.u32(..ty.bits());
            return shift(self, &splat(ty, count));
        }
        let count = self.with("and", &count, (ty.bits().next_power_of_two() - 1) | (u32::from(ty.bits() == 8) << 3));
        let (shifted, fits) = (shift(self, &count), self.with("icmp ult", &count, ty.bits()));
        self.select(&fits, &shifted, &x)
    }

    fn bit_operation(&mut self, ty: &Ty) -> Val {
        let x = self.operand(ty);
        match self.pick(&["abs", "ctlz", "cttz", "ctpop", "bitreverse", "bswap"]) {
            name @ ("ctlz" | "cttz") if self.one_in(2) => {
                let (count, is_zero) = (self.call(name, &[&x, &splat(&BOOL, true)]), self.with("icmp eq", &x, 0));
                self.select(&is_zero, &x, &count)
            }
            name @ ("abs" | "ctlz" | "cttz") => self.call(name, &[&x, &splat(&BOOL, false)]),
            "bswap" if !ty.bits().is_multiple_of(16) => self.with("xor", &x, -1),
            name => self.call(name, &[&x]),
        }
    }

    fn converted_float(&mut self, ty: &Ty) -> Val {
        let (from, sign) = (ty.of(self.features.float(&mut self.rng)), self.pick(&["s", "u"]));
        let x = self.operand(&from);
        if self.one_in(2) {
            return self.intrinsic(ty, &format!("fpto{sign}i.sat"), &[ty, &from], &[&x]);
        }
        let greatest_exponent = [15, 127, 1023][from.bits().ilog2() as usize - 4];
        let bound = 2f64.powi((ty.bits() as i32 - i32::from(sign == "s")).min(greatest_exponent));
        let above = self.with("fcmp ogt", &x, real(if sign == "s" { -bound } else { -1.0 }));
        let below = self.with("fcmp olt", &x, real(bound));
        let (fits, converted) = (self.binary("and", &above, &below), self.cast(&format!("fpto{sign}i"), &x, ty));
        self.select(&fits, &converted, &splat(ty, 0))
    }

    /// `x` with a number in place of each NaN, whose sign and payload are open.
    pub fn settled(&mut self, x: &Val) -> Val {
        if !x.ty.is_float() {
            return x.clone();
        }
        let is_nan = self.binary("fcmp uno", x, x);
        self.select(&is_nan, &splat(&x.ty, real(42.0)), x)
    }

    pub fn float(&mut self, ty: &Ty) -> Val {
        let (kind, inexact) = (self.rng.u32(..16), self.features.inexact);
        if kind < 4 {
            let from = ty.of(self.features.scalar(&mut self.rng));
            let x = self.operand(&from);
            let resize = if from.bits() < ty.bits() { "fpext" } else { "fptrunc" };
            let op = if from.is_float() { resize } else { self.pick(&["sitofp", "uitofp"]) };
            return self.cast(op, &x, ty);
        }
        let (a, b) = self.operands(ty);
        match kind {
            4 | 5 => {
                let name = self.pick(&["floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "fabs"]);
                self.call(name, &[&a])
            }
            6 => self.emit(ty, format_args!("fneg {a}")),
            7 => {
                let sign = self.settled(&b);
                self.call("copysign", &[&a, &sign])
            }
            8 | 9 => {
                let name = self.pick(&["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"]);
                let result = self.call(name, &[&a, &b]);
                // Of two zeros these two may give either.
                if name.len() == "minnum".len() { self.with("fadd", &result, real(0.0)) } else { result }
            }
            10 if inexact => {
                let op = self.pick(&["fdiv", "frem"]);
                self.binary(op, &a, &b)
            }
            11 if inexact => match self.pick(&["sqrt", "canonicalize", "fma"]) {
                "fma" => self.call("fma", &[&a, &b, &a]),
                name => self.call(name, &[&a]),
            },
            12 if inexact => {
                let scale = self.operand(&ty.of(I32));
                let count = self.pick(&[0, 20, 24, 28]);
                let scale = self.with("ashr", &scale, count);
                self.intrinsic(ty, "ldexp", &[ty, &scale.ty], &[&a, &scale])
            }
            13 if inexact => {
                let pair = Ty::Struct(vec![ty.clone(), ty.of(I32)], false);
                let parts = self.intrinsic(&pair, "frexp", &[ty, &ty.of(I32)], &[&a]);
                let (fraction, exponent) = (self.member(&parts, 0), self.member(&parts, 1));
                let exponent = self.cast("sitofp", &exponent, ty);
                self.binary("fadd", &fraction, &exponent)
            }
            _ => {
                let op = self.pick(&["fadd", "fsub", "fmul"]);
                self.binary(op, &a, &b)
            }
        }
    }
}

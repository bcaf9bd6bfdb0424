//! What must round once and to nearest on Vulkan does, by spvisel's own formulas: the interpreter runs the selected
//! module, and the host gives the right answers.

use half::{bf16, f16};
use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Options, Stage};

const SAMPLES: usize = 1200;

/// The bits that `operation` gives, as a `result`, for each group of `operands` of type `ty`.
fn run(result: &str, operation: &str, ty: &str, operands: &[Vec<u64>]) -> Vec<u64> {
    let arity = operands[0].len();
    let load = |n| format!("%at{n} = G_GEP %data, [{arity} x i64], %i, i32 {n}\n%x{n}: {ty} = G_LOAD %at{n}, 8\n");
    let loads: String = (0..arity).map(load).collect();
    let names: Vec<_> = (0..arity).map(|n| format!("%x{n}")).collect();
    let source = format!(
        "spvisel-mir 1
        func @k(%data: ptr(CrossWorkgroup), %out: ptr(CrossWorkgroup)) entry(Kernel) {{
          %id: <3 x i64> = G_BUILTIN BuiltIn.GlobalInvocationId
          %i = G_EXTRACT %id, 0
          {loads}
          %result: {result} = {operation} {}
          %to = G_GEP %out, i64, %i
          G_STORE %to, %result, 8
          G_RET
        }}",
        names.join(", ")
    );
    let compiler = Compiler::new(Options::new().target_env("vulkan1.3").verify(true)).unwrap();
    let mut module = compiler.read("k.mir", source.as_str()).unwrap();
    compiler.run_until(&mut module, Stage::Select).unwrap();
    let data = operands.iter().flatten().flat_map(|bits| bits.to_le_bytes()).collect();
    let mut launch = Launch::new("k", vec![Argument::Buffer(data), Argument::Buffer(vec![0; 8 * operands.len()])]);
    launch.global = vec![operands.len() as u32];
    assert_eq!(launch.run(&compiler, &module).unwrap(), []);
    launch.arguments[1].bytes().chunks(8).map(|bytes| u64::from_le_bytes(bytes.try_into().unwrap())).collect()
}

#[derive(Clone, Copy)]
struct Format {
    name: &'static str,
    bits: u32,
    mantissa: u32,
    value: fn(u64) -> f64,
}

const HALF: Format = Format { name: "f16", bits: 16, mantissa: 10, value: |x| f16::from_bits(x as u16).into() };
const BFLOAT: Format = Format { name: "bf16", bits: 16, mantissa: 7, value: |x| bf16::from_bits(x as u16).into() };
const SINGLE: Format = Format { name: "f32", bits: 32, mantissa: 23, value: |x| f32::from_bits(x as u32).into() };
const DOUBLE: Format = Format { name: "f64", bits: 64, mantissa: 52, value: f64::from_bits };

impl Format {
    fn infinity(self) -> u64 {
        (u64::MAX >> (65 - self.bits)) >> self.mantissa << self.mantissa
    }

    /// The bits nearest to `value + excess`, by bisection. `excess` only breaks ties.
    fn nearest(self, value: f64, excess: f64) -> u64 {
        let at = |bits: u64| match bits == self.infinity() {
            true => 2.0 * (self.value)(bits - 1) - (self.value)(bits - 2),
            false => (self.value)(bits),
        };
        let mut range = 0..self.infinity();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            let beyond = value.abs() - at(middle).midpoint(at(middle + 1));
            let beyond = if beyond == 0.0 { excess * value.signum() } else { beyond };
            range = if beyond > 0.0 || beyond == 0.0 && middle % 2 == 1 {
                middle + 1..range.end
            } else {
                range.start..middle
            };
        }
        if value.is_nan() {
            self.infinity() + 1
        } else {
            range.start | u64::from(value.is_sign_negative()) << (self.bits - 1)
        }
    }

    /// With few digits, so that ties are common, and an exponent that is extreme or within `spread` of 1.
    fn sample(self, random: &mut fastrand::Rng, spread: u64) -> u64 {
        let top = self.infinity() >> self.mantissa;
        let spread = spread.min(top / 2);
        let field = match random.u8(..8) {
            0 => [0, 1, top - 1, top][random.usize(..4)],
            1 => random.u64(..top),
            _ => random.u64(top / 2 - spread..=top / 2 + spread),
        };
        let fraction =
            ((random.u64(..) << random.u32(..=self.mantissa)) ^ (random.u64(..4) / 3)) & ((1 << self.mantissa) - 1);
        random.u64(..2) << (self.bits - 1) | field << self.mantissa | fraction
    }

    fn check(self, operation: &str, ty: &str, operands: &[Vec<u64>], right: impl Fn(&[u64]) -> u64) {
        for (operands, got) in operands.iter().zip(run(self.name, operation, ty, operands)) {
            let want = right(operands);
            let are_nan = (self.value)(got).is_nan() && (self.value)(want).is_nan();
            assert!(got == want || are_nan, "{operation} of {ty} {operands:x?}: {got:x} for {want:x}");
        }
    }
}

#[test]
fn fma_rounds_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for format in [HALF, BFLOAT, SINGLE, DOUBLE] {
        let fused = |x: &[u64]| {
            let [a, b, c] = [0, 1, 2].map(|index| (format.value)(x[index]));
            let sum = a.mul_add(b, c);
            // A double holds any narrower product, so Knuth's two-sum finds what the sum lost.
            let part = sum - a * b;
            if format.bits == 64 { sum.to_bits() } else { format.nearest(sum, (a * b - (sum - part)) + (c - part)) }
        };
        let triple = |index: usize| {
            let spread = [4, 40, 600][index % 3];
            let mut operands: Vec<_> = (0..3).map(|_| format.sample(&mut random, spread)).collect();
            if index.is_multiple_of(4) {
                // It cancels the product, or nearly.
                operands[2] = fused(&[operands[0], operands[1], 0]) ^ 1 << (format.bits - 1) ^ random.u64(..2);
            }
            operands
        };
        format.check("G_FMA", format.name, &(0..SAMPLES).map(triple).collect::<Vec<_>>(), fused);
    }
}

/// A double has over twice the digits of the narrower formats, so its quotient or root can be rounded again.
#[test]
fn quotients_and_roots_are_correctly_rounded() {
    let mut random = fastrand::Rng::with_seed(4);
    for format in [HALF, BFLOAT, SINGLE, DOUBLE] {
        let nearest = |value: f64| if format.bits == 64 { value.to_bits() } else { format.nearest(value, 0.0) };
        let mut samples = |arity| -> Vec<Vec<_>> {
            (0..SAMPLES / 4).map(|_| (0..arity).map(|_| format.sample(&mut random, 600)).collect()).collect()
        };
        format.check("G_FDIV", format.name, &samples(2), |x| nearest((format.value)(x[0]) / (format.value)(x[1])));
        format.check("G_FSQRT", format.name, &samples(1), |x| nearest((format.value)(x[0]).sqrt()));
    }
}

#[test]
fn floats_are_narrowed_to_nearest() {
    let mut random = fastrand::Rng::with_seed(2);
    for (from, to, spread) in [(SINGLE, HALF, 27), (DOUBLE, HALF, 27), (DOUBLE, SINGLE, 152)] {
        let operands: Vec<_> = (0..SAMPLES).map(|_| vec![from.sample(&mut random, spread)]).collect();
        to.check("G_FPTRUNC rte", from.name, &operands, |x| to.nearest((from.value)(x[0]), 0.0));
    }
}

#[test]
fn integers_are_converted_to_nearest() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut sample =
        |_| vec![(random.u64(..) << random.u32(..64) >> random.u32(..64)) ^ [0, u64::MAX][random.usize(..2)]];
    let operands: Vec<_> = (0..SAMPLES / 3).map(&mut sample).collect();
    HALF.check("G_SITOFP rte", "i16", &operands, |x| HALF.nearest((x[0] as i16).into(), 0.0));
    HALF.check("G_UITOFP rte", "i32", &operands, |x| HALF.nearest((x[0] as u32).into(), 0.0));
    SINGLE.check("G_SITOFP rte", "i32", &operands, |x| (x[0] as i32 as f32).to_bits().into());
    SINGLE.check("G_UITOFP rte", "i8", &operands, |x| f32::from(x[0] as u8).to_bits().into());
    SINGLE.check("G_UITOFP rte", "i64", &operands, |x| (x[0] as f32).to_bits().into());
    DOUBLE.check("G_SITOFP rte", "i64", &operands, |x| (x[0] as i64 as f64).to_bits());
}

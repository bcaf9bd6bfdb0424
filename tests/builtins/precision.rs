//! Measures each maths function on Vulkan against `libm` in double precision. The bounds are those that
//! docs/opencl-builtins.md states.

use std::f64::consts::PI;
use std::fmt::Write;

use crate::support::{self, Arg, Launch};
use crate::{bytes_of, to_ir, values_of};

const SAMPLES: usize = 1 << 14;

/// A name, its call on `x`, `y` and the integer `n`, and the right value.
type Function = (&'static str, &'static str, fn(f64, f64, i32) -> f64);

/// sin(pi x), with the reduction done exactly.
fn sin_pi(x: f64) -> f64 {
    let turns = (x % 2.0).round_ties_even();
    (PI * (x % 2.0 - turns)).sin() * if turns % 2.0 == 0.0 { 1.0 } else { -1.0 }
}

fn cos_pi(x: f64) -> f64 {
    sin_pi(0.5 - x.abs() % 2.0)
}

fn tan_pi(x: f64) -> f64 {
    if cos_pi(x) == 0.0 { sin_pi(x) * f64::INFINITY } else { sin_pi(x) / cos_pi(x) }
}

fn root(x: f64, n: i32) -> f64 {
    match x.abs().powf(1.0 / f64::from(n)) {
        _ if n == 0 || (x < 0.0 && n % 2 == 0) => f64::NAN,
        root if n % 2 == 0 => root,
        root => root.copysign(x),
    }
}

fn powr(x: f64, y: f64) -> f64 {
    if (y * x.ln()).is_nan() { f64::NAN } else { x.abs().powf(y) }
}

const FUNCTIONS: &[Function] = &[
    ("acos", "acos(x)", |x, _, _| x.acos()),
    ("acosh", "acosh(x)", |x, _, _| x.acosh()),
    ("acospi", "acospi(x)", |x, _, _| x.acos() / PI),
    ("asin", "asin(x)", |x, _, _| x.asin()),
    ("asinh", "asinh(x)", |x, _, _| libm::asinh(x)),
    ("asinpi", "asinpi(x)", |x, _, _| x.asin() / PI),
    ("atan", "atan(x)", |x, _, _| x.atan()),
    ("atan2", "atan2(x, y)", |x, y, _| x.atan2(y)),
    ("atan2pi", "atan2pi(x, y)", |x, y, _| x.atan2(y) / PI),
    ("atanh", "atanh(x)", |x, _, _| libm::atanh(x)),
    ("atanpi", "atanpi(x)", |x, _, _| x.atan() / PI),
    ("cbrt", "cbrt(x)", |x, _, _| x.cbrt()),
    ("cos", "cos(x)", |x, _, _| x.cos()),
    ("cosh", "cosh(x)", |x, _, _| x.cosh()),
    ("cospi", "cospi(x)", |x, _, _| cos_pi(x)),
    ("erf", "erf(x)", |x, _, _| libm::erf(x)),
    ("erfc", "erfc(x)", |x, _, _| libm::erfc(x)),
    ("exp", "exp(x)", |x, _, _| x.exp()),
    ("exp10", "exp10(x)", |x, _, _| libm::exp10(x)),
    ("exp2", "exp2(x)", |x, _, _| x.exp2()),
    ("expm1", "expm1(x)", |x, _, _| x.exp_m1()),
    ("fdim", "fdim(x, y)", |x, y, _| libm::fdim(x, y)),
    ("fmod", "fmod(x, y)", |x, y, _| x % y),
    ("hypot", "hypot(x, y)", |x, y, _| x.hypot(y)),
    ("ldexp", "ldexp(x, n)", |x, _, n| libm::ldexp(x, n)),
    ("lgamma", "lgamma(x)", |x, _, _| libm::lgamma(x)),
    ("log", "log(x)", |x, _, _| x.ln()),
    ("log10", "log10(x)", |x, _, _| x.log10()),
    ("log1p", "log1p(x)", |x, _, _| x.ln_1p()),
    ("log2", "log2(x)", |x, _, _| x.log2()),
    ("logb", "logb(x)", |x, _, _| x.abs().log2().floor()),
    ("nextafter", "nextafter(x, y)", |x, y, _| libm::nextafterf(x as f32, y as f32).into()),
    ("pow", "pow(x, y)", |x, y, _| x.powf(y)),
    ("pown", "pown(x, n)", |x, _, n| x.powf(n.into())),
    ("powr", "powr(x, y)", |x, y, _| powr(x, y)),
    ("remainder", "remainder(x, y)", |x, y, _| libm::remainder(x, y)),
    ("rootn", "rootn(x, n)", |x, _, n| root(x, n)),
    ("rsqrt", "rsqrt(x)", |x, _, _| 1.0 / x.sqrt()),
    ("sin", "sin(x)", |x, _, _| x.sin()),
    ("sinh", "sinh(x)", |x, _, _| x.sinh()),
    ("sinpi", "sinpi(x)", |x, _, _| sin_pi(x)),
    ("sqrt", "sqrt(x)", |x, _, _| x.sqrt()),
    ("tan", "tan(x)", |x, _, _| x.tan()),
    ("tanh", "tanh(x)", |x, _, _| x.tanh()),
    ("tanpi", "tanpi(x)", |x, _, _| tan_pi(x)),
    ("tgamma", "tgamma(x)", |x, _, _| libm::tgamma(x)),
];

/// Every pair of special values, then floats of all sizes, of moderate size, and close to 1.
fn inputs(count: usize) -> (Vec<f32>, Vec<f32>, Vec<i32>) {
    let magnitudes = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 88.5, 1e-30, 1e30, f32::MIN_POSITIVE, f32::INFINITY, f32::NAN];
    let special: Vec<f32> = magnitudes.iter().flat_map(|&value| [value, -value]).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut float = || {
        let spread = random.f32() * 2.0 - 1.0;
        match random.u8(..6) {
            0 => Some(f32::from_bits(random.u32(..))).filter(|value| value.is_normal()).unwrap_or(1.0),
            1 => 1.0 + spread * 0.5f32.powi(random.i32(0..20)),
            kind => spread * [1.0, 8.0, 40.0, 400.0][usize::from(kind - 2)],
        }
    };
    let pairs = special.iter().flat_map(|&x| special.iter().map(move |&y| (x, y)));
    let (xs, ys): (Vec<f32>, Vec<f32>) = pairs.chain(std::iter::repeat_with(|| (float(), float()))).take(count).unzip();
    let ns = ys.iter().map(|&y| y as i32).collect();
    (xs, ys, ns)
}

/// In units of the last place of `want`, or of `least` if that is larger. A device may flush subnormals.
fn error_in_ulp(got: f32, want: f64, least: f64) -> f64 {
    let rounded = want as f32;
    if got == rounded && !rounded.is_finite() || got.is_nan() && want.is_nan() || got == 0.0 && rounded.is_subnormal() {
        return 0.0;
    }
    let ulp = want.abs().max(least).log2().floor().min(127.0).exp2() / f64::from(1 << 23);
    Some((f64::from(got) - want).abs() / ulp).filter(|error| !error.is_nan()).unwrap_or(f64::INFINITY)
}

/// The bound in the row of the table that names `function`.
fn documented_bound(function: &str) -> f64 {
    let manual = include_str!("../../docs/opencl-builtins.md");
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
    let mut bounds = rows.filter(|(_, names)| names.contains(&format!("`{function}`")));
    bounds.find_map(|(bound, _)| bound.parse().ok()).unwrap_or_else(|| panic!("no bound is stated for {function}"))
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and a Vulkan driver"]
fn maths_on_vulkan_is_as_precise_as_documented() {
    let mut source = String::new();
    for (name, call, _) in FUNCTIONS {
        let params = "global float *out, global float *xs, global float *ys, global int *ns";
        let reads = "size_t i = get_global_id(0); float x = xs[i], y = ys[i]; int n = ns[i];";
        writeln!(source, "kernel void of_{name}({params}) {{ {reads} out[i] = {call}; }}").unwrap();
    }
    let module = support::compile(to_ir(&source, "-O2"), &["--target-env", "vulkan1.3"]).unwrap();
    support::validate(&module, Some("vulkan1.3")).unwrap();

    let count = std::env::var("SAMPLES").map_or(SAMPLES, |count| count.parse().unwrap());
    let (xs, ys, ns) = inputs(count);
    let buffers = [bytes_of(&xs, f32::to_le_bytes), bytes_of(&ys, f32::to_le_bytes), bytes_of(&ns, i32::to_le_bytes)];
    let args: Vec<Arg> = [vec![0; 4 * count]].into_iter().chain(buffers).map(Arg::Buffer).collect();
    support::check_all(FUNCTIONS, |&(name, _, exact)| {
        let mut launch = [Launch::new(&format!("of_{name}"), &[count], args.clone()).with_local(&[64])];
        support::run_vulkan(&module, &mut launch)?;
        let results = values_of(launch[0].args[0].bytes(), f32::from_le_bytes);
        // Near the zeros of lgamma only the absolute error is small.
        let least = if name == "lgamma" { 1.0 } else { f32::MIN_POSITIVE.into() };
        let want = |i: usize| exact(xs[i].into(), ys[i].into(), ns[i]);
        let errors = (0..count).map(|i| (error_in_ulp(results[i], want(i), least), i));
        let (worst, i) = errors.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let report = format!("{name}({:e}, {:e}): {:e} for {:e}, {worst:.2} ulp", xs[i], ys[i], results[i], want(i));
        println!("{report}");
        if worst <= documented_bound(name) { Ok(()) } else { Err(report) }
    });
}

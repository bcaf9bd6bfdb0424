//! `fdiv` and `llvm.sqrt` are correctly rounded, unless a flag or `!fpmath` lets them be the device's own.

mod support;

use half::f16;
use spvisel::{Compiler, Options, Output};
use support::{Arg, Compiled, Launch};

const SAMPLES: usize = 1 << 18;
/// The reader does not parse the second division, whose line repeats the first's.
const REPEATED: &str = "%1 = fneg T %x\n%2 = fneg T %y\n%3 = fdiv T %1, %2, !fpmath !2\n%4 = fdiv T %2, %3, !fpmath !2\n\
    %r = fneg T %4";
const OPENCL_C: &str = "!opencl.ocl.version = !{!9}\n!9 = !{i32 1, i32 2}\n";

/// A kernel in which `code` makes `%r` of `%x` and `%y`, all of type `T`.
fn kernel(ty: &str, code: &str) -> String {
    r#"target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func float @_Z4sqrtf(float)
declare T @llvm.sqrt(T)
define spir_kernel void @k(ptr addrspace(1) %xs, ptr addrspace(1) %ys) {
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %x_at = getelementptr T, ptr addrspace(1) %xs, i64 %i
  %y_at = getelementptr T, ptr addrspace(1) %ys, i64 %i
  %x = load T, ptr addrspace(1) %x_at
  %y = load T, ptr addrspace(1) %y_at
  code
  store T %r, ptr addrspace(1) %x_at
  ret void
}
!1 = !{float 1.0}
!2 = !{float 2.5}
!3 = !{float 3.0}
"#
    .replace("code", code)
    .replace('T', ty)
}

fn compile(source: &str, env: &str) -> Output {
    let compiler = Compiler::new(Options::new().target_env(env).verify(true)).unwrap();
    compiler.compile(compiler.read("k.ll", source).unwrap()).unwrap()
}

fn on_vulkan(source: &str) -> String {
    support::compile_to_text(source, &["--target-env", "vulkan1.3", "--stop-after=legalize"]).unwrap()
}

#[track_caller]
fn assert_rounds(source: &str, rounds: bool) {
    assert_eq!(on_vulkan(source).contains("spvisel.rounded_"), rounds, "{source}");
    let options = rounds.then_some("-cl-fp32-correctly-rounded-divide-sqrt");
    assert_eq!(compile(source, "opencl3.0").reflection().build_options, options.as_slice(), "{source}");
    assert!(compile(source, "vulkan1.3").reflection().build_options.is_empty());
}

#[test]
fn only_what_allows_an_error_gets_one() {
    for (code, rounds) in [
        ("%r = fdiv T %x, %y", true),
        ("%r = fdiv T %x, 3.0", true),
        ("%r = fdiv nnan ninf nsz contract T %x, %y", true),
        ("%r = fdiv T %x, %y, !fpmath !1", true),
        ("%r = fdiv T %x, %y, !fpmath !2", false),
        ("%r = fdiv arcp T %x, %y", false),
        ("%r = fdiv afn T %x, %y", false),
        (REPEATED, false),
        ("%r = call T @llvm.sqrt(T %x)", true),
        ("%r = call nnan arcp T @llvm.sqrt(T %x)", true),
        ("%r = call T @llvm.sqrt(T %x), !fpmath !2", true),
        ("%r = call T @llvm.sqrt(T %x), !fpmath !3", false),
        ("%r = call afn T @llvm.sqrt(T %x)", false),
        ("%r = call spir_func T @_Z4sqrtf(T %x)", true),
        ("%r = call spir_func T @_Z4sqrtf(T %x), !fpmath !3", false),
    ] {
        assert_rounds(&kernel("float", code), rounds);
    }
}

#[test]
fn a_division_of_opencl_c_that_lost_its_metadata_stays_cheap() {
    let mixed = kernel("float", "%q = fdiv T %x, %y, !fpmath !2\n%r = fdiv T %x, %q");
    assert_rounds(&mixed, true);
    assert_rounds(&(mixed.clone() + OPENCL_C), false);
    assert_rounds(&(mixed + OPENCL_C + "!llvm.ident = !{!7, !8}\n!7 = !{!\"clang\"}\n!8 = !{!\"rustc\"}\n"), true);
    assert_rounds(&(kernel("float", "%r = fdiv T %x, %y") + OPENCL_C), true);
}

#[test]
fn a_division_by_a_power_of_two_is_a_multiplication() {
    for (ty, divisor, factor) in [
        ("half", "4.0", Some("0.25")),
        ("float", "-0.5", Some("-2.0")),
        ("double", "8.0", Some("0.125")),
        ("<2 x float>", "<float 2.0, float -4.0>", Some("-0.25")),
        ("<2 x float>", "<float 2.0, float 3.0>", None),
        // 2^127, whose reciprocal is subnormal.
        ("float", "0x47E0000000000000", None),
        ("float", "0x7FF0000000000000", None),
        ("float", "0.0", None),
    ] {
        let text = on_vulkan(&kernel(ty, &format!("%r = fdiv T %x, {divisor}")));
        assert_eq!(text.contains("spvisel.rounded_fdiv"), factor.is_none(), "{text}");
        let multiplies = |factor| text.lines().any(|line| line.contains("G_FMUL") && line.contains(factor));
        assert!(factor.is_none_or(multiplies), "{text}");
    }
}

struct Format {
    name: &'static str,
    bytes: usize,
    mantissa: u32,
    value: fn(u64) -> f64,
    /// A double has over twice the digits of a float, and a float of a half, so results can be rounded again.
    nearest: fn(f64) -> u64,
}

const HALF: Format = Format {
    name: "half",
    bytes: 2,
    mantissa: 10,
    value: |x| f16::from_bits(x as u16).into(),
    nearest: |x| f16::from_f32(x as f32).to_bits().into(),
};
const SINGLE: Format = Format {
    name: "float",
    bytes: 4,
    mantissa: 23,
    value: |x| f32::from_bits(x as u32).into(),
    nearest: |x| (x as f32).to_bits().into(),
};
const DOUBLE: Format = Format { name: "double", bytes: 8, mantissa: 52, value: f64::from_bits, nearest: f64::to_bits };

type Operation = (&'static str, fn(f64, f64) -> f64);
const OPERATIONS: [Operation; 2] =
    [("%r = fdiv T %x, %y", |x, y| x / y), ("%r = call T @llvm.sqrt(T %x)", |x, _| x.sqrt())];

impl Format {
    /// Of any size, often at the ends of the range, and often with few digits, which makes ties.
    fn sample(&self, random: &mut fastrand::Rng) -> u64 {
        let sign = 8 * self.bytes as u32 - 1;
        let top = (1 << (sign - self.mantissa)) - 1;
        let field = if random.bool() { random.u64(..top) } else { [0, 1, top / 2, top - 1, top][random.usize(..5)] };
        let digits = if random.bool() { random.u64(..) } else { random.u64(..) << random.u32(..=self.mantissa) };
        let fraction = (digits ^ [0, 0, 1, u64::MAX][random.usize(..4)]) & ((1 << self.mantissa) - 1);
        random.u64(..2) << sign
            | field << self.mantissa
            | fraction >> [0, random.u32(..self.mantissa)][random.usize(..2)]
    }

    /// How many of the results that `run` gives are not the host's.
    fn count_wrong(&self, lanes: usize, right: fn(f64, f64) -> f64, run: impl FnOnce(&mut [Launch])) -> usize {
        let mut random = fastrand::Rng::with_seed(1);
        let [xs, ys] = [(); 2].map(|()| (0..SAMPLES).map(|_| self.sample(&mut random)).collect::<Vec<_>>());
        let buffer = |all: &[u64]| all.iter().flat_map(|x| x.to_le_bytes().into_iter().take(self.bytes)).collect();
        let arguments = vec![Arg::Buffer(buffer(&xs)), Arg::Buffer(buffer(&ys))];
        let mut launches = [Launch::new("k", &[SAMPLES / lanes], arguments).with_local(&[64])];
        run(&mut launches);
        let results = launches[0].args[0].bytes().chunks(self.bytes);
        let results = results.map(|bytes| bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        let is_wrong = |&(got, (x, y)): &(u64, (u64, u64))| {
            let want = right((self.value)(x), (self.value)(y));
            if want.is_nan() { !(self.value)(got).is_nan() } else { got != (self.nearest)(want) }
        };
        results.zip(xs.into_iter().zip(ys)).filter(is_wrong).count()
    }
}

/// Moves each quotient and root of the device's by about `ulps`, or with 0 divides by way of the reciprocal.
fn like_a_gpu(module: &Output, format: &Format, ulps: i32) -> Compiled {
    let text = support::disassemble(module.words()).unwrap();
    let (ty, mantissa) = if format.bytes == 8 { ("%double", 52) } else { ("%float", 23) };
    let factor = 1.0 + f64::from(ulps) / 2f64.powi(mantissa);
    let mut lines = Vec::new();
    for line in text.lines() {
        lines.push(match line.split_whitespace().collect::<Vec<_>>()[..] {
            [id, _, "OpTypeFloat", _] if id == ty => format!("{line}\n%factor = OpConstant {ty} {factor:?}"),
            [id, _, "OpFDiv", _, x, y] if ulps == 0 => {
                format!("{id}_own = OpFDiv {ty} %factor {y}\n{id} = OpFMul {ty} {x} {id}_own")
            }
            [id, _, "OpFDiv", ..] | [id, _, "OpExtInst", _, _, "Sqrt", _] => {
                format!("{id}_own{}\n{id} = OpFMul {ty} {id}_own %factor", &line[id.len()..])
            }
            _ => line.into(),
        });
    }
    Compiled { words: support::assemble(&lines.join("\n"), "vulkan1.3").unwrap(), ..module.into() }
}

#[test]
#[ignore = "needs a Vulkan driver and SPIRV-Tools"]
fn vulkan_rounds_correctly_however_the_device_does() {
    for format in [HALF, SINGLE, DOUBLE] {
        for (code, right) in OPERATIONS {
            let wrong = |lanes, module: Compiled| {
                support::validate(&module, Some("vulkan1.3")).unwrap();
                format.count_wrong(lanes, right, |launches| drop(support::run_vulkan(&module, launches).unwrap()))
            };
            let vectors = compile(&kernel(&format!("<8 x {}>", format.name), code), "vulkan1.3");
            assert_eq!(wrong(8, (&vectors).into()), 0, "{code} of vectors of {}", format.name);
            let module = compile(&kernel(format.name, code), "vulkan1.3");
            for ulps in [0, 1, -1, 8, -8] {
                assert_eq!(wrong(1, like_a_gpu(&module, &format, ulps)), 0, "{code} of {}, {ulps} off", format.name);
            }
            // Without the routine, such a device shows.
            let rough = compile(&kernel(format.name, &format!("{code}, !fpmath !3")), "vulkan1.3");
            let [plain, off] = [(&rough).into(), like_a_gpu(&rough, &format, 8)].map(|module| wrong(1, module));
            assert!(off > plain, "{code} of {}", format.name);
        }
    }
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn opencl_is_asked_to_round_correctly() {
    for (code, right) in OPERATIONS {
        let mut module = Compiled::from(&compile(&kernel("float", code), "opencl3.0"));
        assert_eq!(SINGLE.count_wrong(1, right, |launches| drop(support::run_opencl(&module, launches).unwrap())), 0);
        // The driver sees the option: it refuses one that does not exist.
        module.reflection = module.reflection.replace("-cl-fp32-", "-cl-none-");
        let error = support::run_opencl(&module, &mut []).unwrap_err();
        assert!(error.contains("CL_INVALID_BUILD_OPTIONS"), "{error}");
    }
}

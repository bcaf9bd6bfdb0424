//! Emulated doubles and halves against the host's, bit for bit. `OPERANDS=10000000` tries more than the usual sample.

use std::fmt::Write;

use half::f16;
use spvisel::{Compiler, Options};

use crate::support::{self, Arg, Launch};

const BATCH: usize = 1 << 17;
/// Its bits depend on the processor.
const ANY_NAN: u64 = u64::MAX;

/// What makes `%r` of the doubles `%x`, `%y` and `%z`, its type, and the bits that it must have.
type Operation = (&'static str, &'static str, fn(f64, f64, f64) -> u64);

fn double(value: f64) -> u64 {
    if value.is_nan() { ANY_NAN } else { value.to_bits() }
}

fn single(value: f32) -> u64 {
    if value.is_nan() { ANY_NAN } else { value.to_bits().into() }
}

/// By way of a float whose last bit is set if any was lost, so that it is rounded once.
fn half(value: f64) -> u64 {
    let near = value as f32;
    let towards_zero = near.to_bits() - u32::from(f64::from(near).abs() > value.abs());
    let odd = f32::from_bits(towards_zero | u32::from(f64::from(near) != value));
    if value.is_nan() { ANY_NAN } else { f16::from_f32(odd).to_bits().into() }
}

/// `%hx`, `%hy` and `%hz` are the top 16 bits of the operands.
fn top(value: f64) -> f64 {
    f16::from_bits((value.to_bits() >> 48) as u16).into()
}

const OPERATIONS: &[Operation] = &[
    ("fadd double %x, %y", "double", |x, y, _| double(x + y)),
    ("fsub double %x, %y", "double", |x, y, _| double(x - y)),
    ("fmul double %x, %y", "double", |x, y, _| double(x * y)),
    ("fdiv double %x, %y", "double", |x, y, _| double(x / y)),
    ("call double @llvm.sqrt.f64(double %size)", "double", |x, _, _| double(x.abs().sqrt())),
    ("call double @llvm.fma.f64(double %x, double %y, double %z)", "double", |x, y, z| double(x.mul_add(y, z))),
    ("call double @llvm.floor.f64(double %x)", "double", |x, _, _| double(x.floor())),
    ("call double @llvm.rint.f64(double %x)", "double", |x, _, _| double(x.round_ties_even())),
    ("fcmp ole double %x, %y", "i1", |x, y, _| (x <= y).into()),
    ("fcmp une double %x, %y", "i1", |x, y, _| (x != y).into()),
    ("fptrunc double %x to float", "float", |x, _, _| single(x as f32)),
    ("fptrunc double %x to half", "half", |x, _, _| half(x)),
    ("fpext float %fx to double", "double", |x, _, _| double(f32::from_bits((x.to_bits() >> 32) as u32).into())),
    ("call i64 @llvm.fptosi.sat.i64.f64(double %x)", "i64", |x, _, _| x as i64 as u64),
    ("call i32 @llvm.fptoui.sat.i32.f64(double %x)", "i32", |x, _, _| (x as u32).into()),
    ("sitofp i64 %n to double", "double", |x, y, _| double(integer(x, y) as f64)),
    ("uitofp i64 %n to double", "double", |x, y, _| double(integer(x, y) as u64 as f64)),
    ("sitofp i64 %n to float", "float", |x, y, _| single(integer(x, y) as f32)),
    ("fpext half %hx to double", "double", |x, _, _| double(top(x))),
    ("fadd half %hx, %hy", "half", |x, y, _| half(top(x) + top(y))),
    ("fmul half %hx, %hy", "half", |x, y, _| half(top(x) * top(y))),
    ("fdiv half %hx, %hy", "half", |x, y, _| half(top(x) / top(y))),
];

/// `%n`, which may have any length.
fn integer(x: f64, y: f64) -> i64 {
    x.to_bits() as i64 >> (y.to_bits() & 63)
}

/// Each work-item reads three operands, and writes each result in 8 bytes.
fn kernel() -> String {
    let mut text = format!(
        r#"target triple = "spirv64"
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %row = getelementptr [{} x i64], ptr addrspace(1) %out, i64 %i
"#,
        OPERATIONS.len()
    );
    for (index, name) in ["x", "y", "z"].into_iter().enumerate() {
        let operand = r"  %V.at = getelementptr [3 x double], ptr addrspace(1) %in, i64 %i, i64 INDEX
  %V = load double, ptr addrspace(1) %V.at
  %V.bits = bitcast double %V to i64
  %V.high = lshr i64 %V.bits, 32
  %V.word = trunc i64 %V.high to i32
  %fV = bitcast i32 %V.word to float
  %V.top = lshr i32 %V.word, 16
  %V.short = trunc i32 %V.top to i16
  %hV = bitcast i16 %V.short to half
";
        text += &operand.replace("INDEX", &index.to_string()).replace('V', name);
    }
    text +=
        "  %size = call double @llvm.fabs.f64(double %x)\n  %by = and i64 %y.bits, 63\n  %n = ashr i64 %x.bits, %by\n";
    for (index, (code, ty, _)) in OPERATIONS.iter().enumerate() {
        writeln!(text, "  %r{index} = {code}\n  %p{index} = getelementptr i64, ptr addrspace(1) %row, i64 {index}")
            .unwrap();
        writeln!(text, "  store {ty} %r{index}, ptr addrspace(1) %p{index}, align 8").unwrap();
    }
    text + "  ret void\n}\n"
}

/// Of any size, often at the ends of a range, and often with few digits, which makes ties.
fn sample(random: &mut fastrand::Rng) -> f64 {
    let field = match random.u32(..4) {
        0 => random.u64(..2048),
        1 => [0, 0, 1, 2, 511, 512, 1535, 2045, 2046, 2047][random.usize(..10)],
        2 => random.u64(860..1160),
        _ => random.u64(995..1090),
    };
    let digits = if random.bool() { random.u64(..) } else { random.u64(..) << random.u32(..=52) };
    let fraction = (digits ^ [0, 0, 1, u64::MAX][random.usize(..4)]) & ((1 << 52) - 1);
    f64::from_bits(random.u64(..2) << 63 | field << 52 | fraction >> [0, random.u32(..=52)][random.usize(..2)])
}

/// Often ones that cancel, or whose quotient or root is almost exact.
fn operands(random: &mut fastrand::Rng) -> [f64; 3] {
    let [x, y, z] = [(); 3].map(|()| sample(random));
    let nudge = random.i64(-2..=2) << random.u32(..2).wrapping_mul(random.u32(..56));
    let near = |value: f64| f64::from_bits(value.to_bits().wrapping_add_signed(nudge));
    match random.u32(..8) {
        0 => [x, near(x), z],
        1 => [near(y * z), y, z],
        2 => [near(y * y), y, z],
        3 => [x, y, near(-x * y)],
        _ => [x, y, z],
    }
}

fn is_nan(ty: &str, bits: u64) -> bool {
    match ty {
        "double" => f64::from_bits(bits).is_nan(),
        "float" => f32::from_bits(bits as u32).is_nan(),
        _ => ty == "half" && f16::from_bits(bits as u16).is_nan(),
    }
}

#[test]
#[ignore = "needs a Vulkan driver and spirv-val"]
fn emulated_floats_have_the_hosts_bits() {
    let compiler = Compiler::new(Options::new().target_env("vulkan1.3").device_profile("vulkan1.3")).unwrap();
    let output = compiler.compile(compiler.read("k.ll", kernel().as_str()).unwrap()).unwrap();
    assert_eq!(output.reflection().capabilities.iter().find(|name| name.ends_with(['8', '6', '4'])), None);
    support::validate(output.words(), Some("vulkan1.3")).unwrap();
    let count = std::env::var("OPERANDS").map_or(BATCH, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for batches in (0..count.div_ceil(BATCH)).collect::<Vec<_>>().chunks(4) {
        let rows: Vec<[f64; 3]> = (0..batches.len() * BATCH).map(|_| operands(&mut random)).collect();
        let input = Arg::Buffer(bytemuck::cast_slice(&rows).to_vec());
        let results = Arg::Buffer(vec![0; rows.len() * OPERATIONS.len() * 8]);
        let mut launches = [Launch::new("k", &[rows.len()], vec![input, results]).with_local(&[64])];
        support::run_vulkan(&(&output).into(), &mut launches).unwrap();
        let mut results = launches[0].args[1].bytes().as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        for [x, y, z] in rows {
            for (&(code, ty, right), got) in OPERATIONS.iter().zip(&mut results) {
                let got = if is_nan(ty, got) { ANY_NAN } else { got };
                assert_eq!(got, right(x, y, z), "{code} of {:x?}", [x, y, z].map(f64::to_bits));
            }
        }
    }
}

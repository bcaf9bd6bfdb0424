//! Holds the maths functions on Vulkan to the results that OpenCL C prescribes to the bit, the signs of zeros included.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::support::{self, Arg, Launch};
use crate::{bytes_of, to_ir, values_of};

/// `x`, `y` and the right result.
type Case = [f32; 3];

fn number(text: &str) -> f32 {
    match text.strip_suffix("pi") {
        Some(factor) => (factor.parse::<f64>().unwrap() * std::f64::consts::PI) as f32,
        None => text.parse().unwrap(),
    }
}

fn case(text: &str) -> Case {
    let (arguments, result) = text.split_once(" -> ").unwrap();
    let (x, y) = arguments.split_once(' ').unwrap_or((arguments, "0"));
    [x, y, result].map(number)
}

fn cases_by_call(text: &str) -> BTreeMap<&str, Vec<Case>> {
    let mut table = BTreeMap::<_, Vec<_>>::new();
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let (call, cases) = line.split_once(": ").unwrap();
        for (upper, lower) in [("+", "-"), ("-", "+")] {
            let signed = cases.replace('±', upper).replace('∓', lower);
            table.entry(call).or_default().extend(signed.split(", ").map(case));
        }
    }
    table
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and a Vulkan driver"]
fn maths_on_vulkan_gives_the_prescribed_results() {
    check(include_str!("edge_cases.txt"), &[]);
}

/// Devices divide by way of a reciprocal, which beyond 2^126 is subnormal and may be flushed. lavapipe does not.
#[test]
#[ignore = "needs clang-22, SPIRV-Tools and a Vulkan driver"]
fn maths_on_vulkan_needs_no_division_by_a_huge_number() {
    let flushing = r#"include "spvisel.td"
        let Priority = 1 in
        def flushing : Select<(G_FDIV AnyF32:$a, $b),
          (OpSelect (G_FCMP_OGT (G_FABS $b), (Real "8.507059173023462e37")), (OpFMul $a, 0), (OpFDiv $a, $b))>;"#;
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("flushing.td");
    std::fs::write(&rules, flushing).unwrap();
    let cases = "\
        native_divide(x, y): 3e38 3e38 -> 0\n\
        x / y: ±3e38 3e38 -> ±1\n\
        rint(hypot(x, y) * 1e-36f): ±1.2e38 1.6e38 -> 200\n\
        rint(atan2(x, y) * 1000): ±1.2e38 1.6e38 -> ±644\n\
        rint(length((float2)(x, y)) * 1e-36f): ±1.2e38 1.6e38 -> 200\n\
        rint(normalize((float2)(x, y)).x * 10): ±1.2e38 1.6e38 -> ±6\n\
        (remquo(x, y, &k), k): ±3.1e38 1e38 -> ±3";
    check(cases, &["--rules", rules.to_str().unwrap()]);
}

fn check(text: &str, flags: &[&str]) {
    let table: Vec<_> = cases_by_call(text).into_iter().enumerate().collect();
    let mut source = String::new();
    for (index, (call, _)) in &table {
        let reads = "global float *it = cases + 3 * get_global_id(0); float x = it[0], y = it[1], f; int n = y, k;";
        writeln!(source, "kernel void of_{index}(global float *cases) {{ {reads} it[2] = {call}; }}").unwrap();
    }
    let module = support::compile(to_ir(&source, "-O2"), &[&["--target-env", "vulkan1.3"], flags].concat()).unwrap();
    support::validate(&module, Some("vulkan1.3")).unwrap();

    support::check_all(&table, |(index, (call, cases))| {
        let inputs: Vec<f32> = cases.iter().flat_map(|&[x, y, _]| [x, y, 12345.0]).collect();
        let args = vec![Arg::Buffer(bytes_of(&inputs, f32::to_le_bytes))];
        let mut launch = [Launch::new(&format!("of_{index}"), &[cases.len()], args).with_local(&[1])];
        support::run_vulkan(&module, &mut launch)?;
        let results = values_of(launch[0].args[0].bytes(), f32::from_le_bytes);
        let mut report = String::new();
        for (&[x, y, want], got) in cases.iter().zip(results.into_iter().skip(2).step_by(3)) {
            if got.to_bits() != want.to_bits() && !(got.is_nan() && want.is_nan()) {
                writeln!(report, "{call} of {x:e}, {y:e}: {got:e} for {want:e}").unwrap();
            }
        }
        if report.is_empty() { Ok(()) } else { Err(report) }
    });
}

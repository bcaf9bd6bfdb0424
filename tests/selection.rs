//! What combining, pointee typing and selection make of small functions.

mod support;

use spvisel::{Compiler, Options};

/// The opcodes of the last function's instructions, between its first label and its end.
fn opcodes(text: &str) -> Vec<&str> {
    let body = &text[text.rfind("OpFunction ").unwrap()..];
    let all = body.split_whitespace().filter_map(|word| word.strip_prefix("Op"));
    all.skip_while(|&op| op != "Label").skip(1).take_while(|&op| op != "FunctionEnd").collect()
}

fn compile(options: Options, source: &str) -> spvisel::Output {
    let compiler = Compiler::new(options.verify(true)).unwrap();
    let source = format!("target triple = \"spirv64-unknown-unknown\"\n{source}");
    compiler.compile(compiler.read("test.ll", source).unwrap()).unwrap()
}

/// A module, and what its last function must come to.
const CASES: &[(&str, &[&str])] = &[
    (
        "define i32 @identities(i32 %x) {
          %a = add i32 0, %x
          %b = mul i32 %a, 1
          %c = shl i32 3, 2
          %unused = udiv i32 %x, 7
          %d = sub i32 %b, %c
          ret i32 %d
        }",
        &["ISub", "ReturnValue"],
    ),
    (
        "define <3 x float> @built_lane_by_lane(float %x, float %y) {
          %a = insertelement <3 x float> poison, float %x, i64 0
          %b = insertelement <3 x float> %a, float %y, i64 1
          %c = insertelement <3 x float> %b, float %x, i64 2
          ret <3 x float> %c
        }",
        &["CompositeConstruct", "ReturnValue"],
    ),
    (
        "define float @booleans_are_no_numbers(i32 %x) {
          %low = trunc i32 %x to i1
          %not = xor i1 %low, true
          %real = uitofp i1 %not to float
          ret float %real
        }",
        &["BitwiseAnd", "INotEqual", "LogicalNot", "Select", "ReturnValue"],
    ),
    (
        "define float @parameter_takes_its_use(ptr addrspace(1) %p, i64 %i) {
          %at = getelementptr inbounds float, ptr addrspace(1) %p, i64 %i
          %x = load float, ptr addrspace(1) %at
          ret float %x
        }",
        &["InBoundsPtrAccessChain", "Load", "ReturnValue"],
    ),
    (
        "define float @byte_offset_becomes_a_member() {
          %s = alloca { i32, [4 x float] }
          %at = getelementptr inbounds i8, ptr %s, i64 12
          %x = load volatile float, ptr %at
          ret float %x
        }",
        &["Variable", "InBoundsAccessChain", "Load", "ReturnValue"],
    ),
    (
        "define void @one_cast_serves_two_uses(ptr addrspace(1) %p) {
          store volatile i32 1, ptr addrspace(1) %p
          store volatile float 1.0, ptr addrspace(1) %p
          store volatile float 2.0, ptr addrspace(1) %p
          ret void
        }",
        &["Bitcast", "Store", "Store", "Store", "Return"],
    ),
    (
        "define float @unoptimized_slot(ptr addrspace(1) %p) {
          %slot = alloca ptr addrspace(1)
          store ptr addrspace(1) %p, ptr %slot
          %again = load ptr addrspace(1), ptr %slot
          %x = load float, ptr addrspace(1) %again
          ret float %x
        }",
        &["Variable", "Store", "Load", "Load", "ReturnValue"],
    ),
    (
        "define spir_kernel void @inner(ptr addrspace(1) %p) {
          store i32 1, ptr addrspace(1) %p
          ret void
        }
        define spir_kernel void @outer(ptr addrspace(1) %p) {
          call spir_kernel void @inner(ptr addrspace(1) %p)
          ret void
        }",
        &["Store", "Return"],
    ),
];

#[test]
fn each_function_comes_to_the_expected_instructions() {
    for (source, expected) in CASES {
        let text = compile(Options::new(), source).to_text();
        assert_eq!(opcodes(&text), *expected, "{text}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn each_module_is_valid() {
    for (source, _) in CASES {
        support::validate(compile(Options::new(), source).words(), None).unwrap();
    }
}

#[test]
fn level_zero_skips_combines_but_drops_dead_code() {
    let text = compile(Options::new().optimize(false), CASES[0].0).to_text();
    assert!(text.contains("OpIMul") && !text.contains("OpUDiv"), "{text}");
}

#[test]
fn a_kernel_with_narrow_indices_needs_no_int64_on_vulkan() {
    let source = "declare i64 @_Z13get_global_idj(i32)
        define spir_kernel void @k(ptr addrspace(1) %p) {
          %wide = call i64 @_Z13get_global_idj(i32 1)
          %i = trunc i64 %wide to i32
          %at = getelementptr i32, ptr addrspace(1) %p, i32 %i
          store i32 %i, ptr addrspace(1) %at
          ret void
        }";
    let text = compile(Options::new().target_env("vulkan1.3"), source).to_text();
    assert!(text.contains("OpCompositeExtract") && !text.contains("Int64") && !text.contains("Dynamic"), "{text}");
}

#[test]
fn threads_change_no_byte() {
    let kernel = |n: usize| {
        let step = |i: usize| format!("  %v{} = mul i32 %v{i}, {}\n", i + 1, (n * 31 + i) % 977 + 2);
        let steps: String = (0..500).map(step).collect();
        format!(
            "define spir_kernel void @k{n}(ptr addrspace(1) %p) {{\n  %v0 = load i32, ptr addrspace(1) %p\n{steps}
               %at = getelementptr [{} x i32], ptr addrspace(1) %p, i32 1, i32 %v0
               store i32 %v500, ptr addrspace(1) %at\n  ret void\n}}\n",
            n + 1
        )
    };
    let source: String = (0..110).map(kernel).collect();
    for env in ["opencl3.0", "vulkan1.3"] {
        let words = |jobs| support::compile(&source, &["--mtriple=spirv64", "--target-env", env, "-j", jobs]).unwrap();
        assert!(words("1") == words("3"), "{env}");
    }
}

#[test]
fn the_benchmark_counts_each_stage() {
    let mut command = support::spvisel();
    command.args(["bench", "-", "--mtriple=spirv64", "--json", "--rounds=2"]);
    let json = support::filter(&mut command, CASES[0].0.as_bytes()).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&json).unwrap();
    let stages = report["stages"].as_array().unwrap();
    let column = |name: &str| stages.iter().map(|stage| stage[name].to_string()).collect::<Vec<_>>().join(" ");
    assert_eq!(column("stage").replace('"', ""), "read prepare combine legalize select print total");
    assert_eq!(column("instructions"), "6 6 6 2 2 2 6");
    assert!(stages[0]["allocations"].as_u64().unwrap() > 0);
}

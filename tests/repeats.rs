//! The reader repeats earlier lines and `prepare` and `legalize` copy earlier expansions. None of it
//! may show in the result.

mod support;

use spvisel::{Compiler, Error, Options, Stage};

/// The MIR after `stage`. Explaining turns the short cuts off.
fn both_ways(source: &str, options: &Options, stage: Stage) -> [Result<String, String>; 2] {
    [false, true].map(|explain| {
        let run = || -> Result<String, Error> {
            let compiler = Compiler::new(options.clone().explain(explain))?;
            let mut module = compiler.read("input", source)?;
            compiler.run_until(&mut module, stage)?;
            Ok(module.to_string())
        };
        run().map_err(|error| error.to_string())
    })
}

/// What `lines` give in a function of `i32 %0`, `i32 %1`, `ptr addrspace(1) %2` and `<2 x i32> %3`.
fn mir_of(lines: &str, stage: Stage) -> Result<String, String> {
    let source = format!(
        "target triple = \"spirv64\"\n%0 = type {{ i32, i32 }}\n\
         define void @f(i32 %0, i32 %1, ptr addrspace(1) %2, <2 x i32> %3) {{\n{lines}\n  ret void\n}}\n\
         declare i32 @_Z3minii(i32, i32)\ndeclare i64 @_Z13get_global_idj(i32)\n"
    );
    let [repeated, parsed] = both_ways(&source, &Options::new(), stage);
    assert_eq!(repeated, parsed, "{lines}");
    repeated
}

#[test]
fn a_line_that_only_looks_like_an_earlier_one_means_what_it_says() {
    for (lines, expected) in [
        // One value twice, and then two.
        ("  %5 = sub i32 %0, %0\n  %6 = sub i32 %0, %1\n  %7 = sub i32 %1, %0", "G_SUB %1, %0"),
        // An instruction that goes on in the next line.
        ("  %5 = load i32, ptr addrspace(1) %2\n  %6 = load i32, ptr addrspace(1) %2\n  , align 64", "%2, 64"),
        // A name for a constant.
        (
            "  %5 = extractelement <2 x i32> %3, i32 %0\n  %6 = bitcast i32 1 to i32\n  \
             %7 = extractelement <2 x i32> %3, i32 %6",
            "G_EXTRACT %3, 1",
        ),
        // A type with a number, which a value has too.
        ("  %5 = load %0, ptr addrspace(1) %2\n  %6 = load %0, ptr addrspace(1) %2", "G_LOAD %2, 4"),
        // A phi that names one block twice.
        (
            "  br i1 true, label %5, label %6\n5:\n  br label %6\n6:\n  %7 = phi i32 [ %0, %4 ], [ %1, %5 ]\n  \
             br i1 true, label %8, label %8\n8:\n  %9 = phi i32 [ %7, %6 ], [ %7, %6 ]",
            "G_PHI",
        ),
    ] {
        let mir = mir_of(lines, Stage::Read).unwrap();
        assert!(mir.contains(expected), "no `{expected}` in\n{mir}");
    }
}

#[test]
fn a_name_for_a_constant_ends_with_its_function() {
    let source = "target triple = \"spirv64\"\n\
        define void @f(ptr addrspace(1) %0) {\n  %x = bitcast i32 1 to i32\n  \
        store i32 %x, ptr addrspace(1) %0\n  ret void\n}\n\
        define void @g(ptr addrspace(1) %0, i32 %x) {\n  store i32 %x, ptr addrspace(1) %0\n  ret void\n}\n\
        declare i32 @_Z3minii(i32, i32)\n";
    let [repeated, parsed] = both_ways(source, &Options::new(), Stage::Read);
    assert_eq!(repeated, parsed);
    assert!(parsed.unwrap().contains("G_STORE %0, %1"));
}

#[test]
fn a_mistake_in_a_repeated_line_is_found() {
    for (second, expected) in [
        ("%6 = add i32 %0, %2", "type mismatch"),
        ("%6 = add i32 %0, %9", "`%9` is not defined"),
        ("%6 = add i32 %0, %4", "is a label"),
        ("%5 = add i32 %0, %1", "defined twice"),
        ("%6 = add i32 %0, %7\n  %7 = add i32 %0, %1", "not defined on every path"),
    ] {
        let error = mir_of(&format!("  %5 = add i32 %0, %1\n  {second}"), Stage::Read).unwrap_err();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_call_of_a_builtin_keeps_its_own_arguments() {
    let calls = "  %5 = call i32 @_Z3minii(i32 %0, i32 %0)\n  %6 = call i32 @_Z3minii(i32 %0, i32 %1)\n  \
                 %7 = call i32 @_Z3minii(i32 %1, i32 %0)\n  %8 = call i64 @_Z13get_global_idj(i32 0)\n  \
                 %9 = call i64 @_Z13get_global_idj(i32 2)\n  %10 = call i64 @_Z13get_global_idj(i32 2)";
    let mir = mir_of(calls, Stage::Prepare).unwrap();
    assert!(mir.contains("G_SMIN %0, %1") && mir.contains("G_SMIN %1, %0"), "{mir}");
    assert_eq!(mir.lines().filter(|line| line.contains("G_EXTRACT") && line.ends_with(", 2")).count(), 2, "{mir}");
}

#[test]
fn each_lowered_instruction_keeps_its_own_operands() {
    let source = "target triple = \"spirv64\"\n\
        define spir_kernel void @k(ptr addrspace(1) %p, float %x, float %y) {\n  \
        %a = fdiv float %x, %x\n  %b = fdiv float %a, %y\n  %c = fdiv float %y, %b\n  \
        %d = fdiv float %c, 4.0\n  %e = fdiv float %d, 3.0\n  %f = fdiv float %e, 4.0\n  \
        %g = fdiv arcp float %f, 4.0\n  store float %g, ptr addrspace(1) %p\n  ret void\n}\n";
    let [copied, applied] = both_ways(source, &Options::new().target_env("vulkan1.3"), Stage::Legalize);
    assert_eq!(copied, applied);
    assert_eq!(copied.unwrap().lines().filter(|line| line.contains("G_FMUL") && line.contains("0.25")).count(), 2);
}

#[test]
fn every_case_is_prepared_the_same_without_the_short_cuts() {
    let mut cases = support::case::all();
    cases.retain(|case| case.name.ends_with(".ll"));
    assert!(cases.len() > 80);
    for case in cases {
        let [repeated, parsed] = both_ways(&case.source, &case.options(), Stage::Prepare);
        assert_eq!(repeated, parsed, "{}", case.name);
    }
}

//! The printer and the target: text, environments, versions, extensions and limits. See also `cases/emit`.

mod support;

use std::process::Command;

use spvisel::{Compiler, Options};
use support::case::{self, Case};
use support::{Arg, Launch, compile, compile_to_text, validate};

/// A selected kernel module. `body` has `%p`, a pointer to an `i32`, and `%x`, an `i32`.
fn kernel(items: &str, body: &str) -> String {
    format!(
        "spvisel-mir 1 stage select {items} \
         func @k(%p: ptr(CrossWorkgroup, i32), %x: i32) entry(Kernel) {{ {body} OpReturn }}"
    )
}

/// The version, then the capabilities and extensions that are not in every kernel module.
fn needs(source: &str, flags: &[&str]) -> String {
    let text = compile_to_text(source, flags).unwrap();
    let is_need = |line: &&str| ["Version:", "OpCapability", "OpExtension"].iter().any(|word| line.contains(word));
    let words = text.lines().filter(is_need).map(|line| line.rsplit(' ').next().unwrap().trim_matches('"'));
    words.filter(|word| !["Addresses", "Kernel"].contains(word)).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_refused(source: &str, flags: &[&str], cause: &str) {
    let message = compile(source, flags).unwrap_err();
    assert!(message.contains(cause), "`{cause}` is not in: {message:.400}");
}

fn compilable_cases(folders: &[&str]) -> Vec<Case> {
    let is_wanted = |case: &Case| folders.iter().any(|folder| case.name.starts_with(folder));
    case::all().into_iter().filter(|case| is_wanted(case) && !case.is_error()).collect()
}

#[test]
fn the_version_is_the_lowest_that_holds_the_module() {
    let compare = kernel("", "%same: i1 = OpPtrEqual %p, %p");
    assert_eq!(needs(&kernel("", ""), &[]), "1.0");
    assert_eq!(needs(&kernel("", "%e: i1 = OpGroupNonUniformElect i32 3"), &[]), "1.3 GroupNonUniform");
    assert_eq!(needs(&compare, &[]), "1.4");
    let broadcast = |source| kernel("", &format!("%y: i32 = OpGroupNonUniformBroadcast i32 3, %x, {source}"));
    assert_eq!(needs(&broadcast("i32 0"), &[]), "1.3 GroupNonUniformBallot");
    assert_eq!(needs(&broadcast("%x"), &[]), "1.5 GroupNonUniformBallot");
    assert_eq!(needs(&compare, &["--mtriple=spirv64v1.6"]), "1.6");
    assert_refused(&compare, &["--mtriple=spirv64v1.3"], "OpPtrEqual needs SPIR-V 1.4 (`--mtriple=spirv64v1.4`)");
    assert_refused(&compare, &["--target-env=opencl2.2"], "needs SPIR-V 1.4, but opencl2.2 reads only up to 1.2");
}

#[test]
fn a_hint_raises_no_version_and_uses_an_extension_only_where_that_is_needed() {
    let (add, allow) = (kernel("", "%y: i32 = OpIAdd nsw %x, %x"), "--spirv-ext=+SPV_KHR_no_integer_wrap_decoration");
    let has_hint = |flags: &[&str]| compile_to_text(&add, flags).unwrap().contains("NoSignedWrap");
    assert_eq!((needs(&add, &[]), has_hint(&[])), ("1.0".into(), false));
    assert_eq!((needs(&add, &[allow]), has_hint(&[allow])), ("1.0 SPV_KHR_no_integer_wrap_decoration".into(), true));
    assert_eq!(needs(&add, &[allow, "--mtriple=spirv64v1.4"]), "1.4");
    assert!(has_hint(&["--mtriple=spirv64v1.4"]));
    assert_eq!(needs(&kernel("", "%y: i32 = OpIAdd nsw %x, %x %same: i1 = OpPtrEqual %p, %p"), &[allow]), "1.4");
}

#[test]
fn a_kernel_does_not_pass_1_4_in_place_of_an_extension() {
    let dot = kernel("", "%y: i32 = OpSDot %x, %x, PackedVectorFormat.PackedVectorFormat4x8Bit");
    assert_refused(&dot, &[], "`--spirv-ext=+SPV_KHR_integer_dot_product` or SPIR-V 1.6");
    assert_eq!(
        needs(&dot, &["--spirv-ext=khr"]),
        "1.0 DotProductInput4x8BitPacked DotProduct SPV_KHR_integer_dot_product"
    );
    assert_eq!(needs(&dot, &["--mtriple=spirv64v1.6"]), "1.6 DotProductInput4x8BitPacked DotProduct");
    for list in ["--spirv-ext=all,-SPV_KHR_integer_dot_product", "--spirv-ext=-SPV_KHR_integer_dot_product,khr"] {
        assert_refused(&dot, &[list], "SPV_KHR_integer_dot_product");
    }
}

#[test]
fn no_capability_but_kernel_is_implied_by_another() {
    let atomic = kernel(
        "global @g in CrossWorkgroup: i64 = 0",
        "%old: i64 = OpAtomicIAdd ptr(CrossWorkgroup, i64) @g, i32 1, i32 0, i64 1",
    );
    assert_eq!(needs(&atomic, &[]), "1.0 Int64Atomics");
    let wide = compile_to_text(kernel("", "%v: <16 x i32> = OpUndef"), &[]).unwrap();
    assert!(wide.contains("OpCapability Vector16") && wide.contains("OpCapability Kernel"), "drivers look for Kernel");
    let cause = "a 64-bit atomic (OpAtomicIAdd) needs the capability Int64Atomics, which opencl1.2 lacks";
    assert_refused(&atomic, &["--target-env=opencl1.2"], cause);
}

#[test]
fn a_half_that_is_only_pointed_to_needs_no_arithmetic() {
    let cast = "%h: ptr(CrossWorkgroup, f16) = OpBitcast %p";
    assert_eq!(needs(&kernel("", cast), &[]), "1.0 Float16Buffer");
    assert_eq!(needs(&kernel("", &format!("{cast} %v: f16 = OpLoad %h")), &[]), "1.0 Float16");
}

#[test]
fn triples_choose_the_pointers_and_the_version() {
    for (triple, addressing, version) in [
        ("spir", "Physical32", "1.0"),
        ("spir64-unknown-linux", "Physical64", "1.0"),
        ("spirv32v1.2-unknown-unknown", "Physical32", "1.2"),
        ("spirv64v1.5-intel-opencl", "Physical64", "1.5"),
    ] {
        let text = compile_to_text(kernel("", ""), &["--mtriple", triple]).unwrap();
        assert!(text.contains(addressing) && text.contains(&format!("Version: {version}")), "{triple}");
    }
    for (triple, cause) in [
        ("x86_64-pc-linux-gnu", "is not for SPIR-V"),
        ("spirv64v1.7", "no version from 1.0 to 1.6"),
        ("spirv1.6-unknown-vulkan1.1", "vulkan1.1 reads only up to 1.3"),
        ("spirv-unknown-vulkan1.9", "unknown environment `vulkan1.9`"),
    ] {
        assert_refused(&kernel("", ""), &["--mtriple", triple], cause);
    }
}

#[test]
fn a_misspelled_extension_gets_the_nearest_name() {
    let error = Compiler::new(Options::new().verify(true).extensions("+SPV_KHR_flaot_controls2")).err().unwrap();
    assert!(error.message().ends_with("the nearest is `SPV_KHR_float_controls2`"), "{error}");
}

#[test]
fn universal_limits_are_refused_by_name() {
    let list = |count: usize, item: fn(usize) -> String| (0..count).map(item).collect::<Vec<_>>().join(", ");
    let function =
        |count| kernel(&format!("func @f({}) external {{ OpReturn }}", list(count, |i| format!("%a{i}: i32"))), "");
    compile(function(255), &[]).unwrap();
    assert_refused(&function(256), &[], "256 parameters");

    let members = list(16_384, |_| "i32".into());
    assert_refused(
        &kernel(&format!("global @g in CrossWorkgroup: {{{members}}} external = null"), ""),
        &[],
        "16384 members",
    );
    let cases = list(16_384, |i| format!("i32 {i}, ^done"));
    assert_refused(&kernel("", &format!("OpSwitch %x, ^done, {cases} ^done:")), &[], "16384 cases");
}

#[test]
#[ignore = "needs spirv-val and an OpenCL driver"]
fn a_table_too_long_for_one_instruction_keeps_its_layout() {
    let byte = |index: usize| b'a' + (index % 23) as u8;
    let text: String = (0..140_000).map(|index| char::from(byte(index))).collect();
    let source = format!(
        "@table = addrspace(2) constant {{ i8, [140000 x i8] }} {{ i8 1, [140000 x i8] c\"{text}\" }}
         define spir_kernel void @k(ptr addrspace(1) %out, i64 %i) {{
           %p = getelementptr {{ i8, [140000 x i8] }}, ptr addrspace(2) @table, i64 0, i32 1, i64 %i
           %byte = load i8, ptr addrspace(2) %p
           store i8 %byte, ptr addrspace(1) %out
           ret void
         }}"
    );
    let words = compile(source, &[]).unwrap();
    validate(&words, None).unwrap();
    let indices = [0, 65_531, 65_532, 131_063, 131_064, 139_999];
    let arguments = |index: usize| vec![Arg::Buffer(vec![0]), Arg::Value((index as u64).to_le_bytes().into())];
    let mut launches = indices.map(|index| Launch::new("k", &[1], arguments(index)));
    support::run_opencl(&words, &mut launches).unwrap();
    assert_eq!(launches.map(|launch| launch.args[0].bytes()[0]), indices.map(byte));
}

#[test]
fn a_long_chain_of_initializers_needs_no_stack() {
    let link = |i: usize| format!("@g{i} = addrspace(1) global ptr addrspace(1) @g{}\n", i + 1);
    let source = format!("{}@g20000 = addrspace(1) global i8 0\n", (0..20_000).map(link).collect::<String>());
    assert_eq!(compile_to_text(source, &[]).unwrap().matches("OpVariable").count(), 20_001);
}

#[test]
#[ignore = "needs spirv-as"]
fn the_text_assembles_to_the_same_words() {
    support::check_all(&compilable_cases(&["emit/", "module/", "opencl/"]), |case| {
        let words = compile(&case.source, &case.flags())?;
        let env = format!("spv1.{}", words[1] >> 8 & 0xff);
        let text = compile_to_text(&case.source, &case.flags())?;
        let assembled =
            support::filter(Command::new("spirv-as").args(["--target-env", &env, "-o", "-", "-"]), text.as_bytes());
        let mut assembled = support::to_words(&assembled.map_err(|why| format!("{}: {why}", case.name))?);
        // The generator's number is the one word that may differ.
        assembled[2] = words[2];
        if assembled == *words { Ok(()) } else { Err(format!("{}: the words differ", case.name)) }
    });
}

#[test]
#[ignore = "needs spirv-val"]
fn each_opencl_environment_gets_a_valid_module_or_hears_what_it_lacks() {
    let cases = compilable_cases(&["emit/", "module/"]);
    let kernels = cases.iter().filter(|case| case.vulkan_env().is_none());
    let runs: Vec<_> =
        kernels.flat_map(|case| ["opencl1.2", "opencl2.0", "opencl2.2"].map(|env| (case, env))).collect();
    support::check_all(&runs, |&(case, env)| {
        match compile(&case.source, &[&case.flags()[..], &["--target-env", env]].concat()) {
            Ok(words) => validate(&words, Some(env)),
            Err(message) if message.contains(&format!("{env} lacks")) || message.contains(&format!("{env} reads")) => {
                Ok(())
            }
            Err(message) => Err(message),
        }
        .map_err(|why| format!("{} for {env}: {why}", case.name))
    });
}

//! The LLVM IR reader: spellings, bitcode, and what it says of bad input.

mod support;

use std::process::Command;

use regex::Regex;
use spvisel::{Compiler, Error, ErrorKind, Options};

const EVERY_INSTRUCTION: &str = include_str!("cases/llvm/every_instruction.ll");
const DEBUG_INFO: &str = include_str!("cases/llvm/debug_info.ll");
/// `llvm-as-22` of the two above.
const BITCODE: [&[u8]; 2] = [include_bytes!("llvm/every_instruction.bc"), include_bytes!("llvm/debug_info.bc")];

fn read(input: impl Into<Vec<u8>>) -> Result<String, Error> {
    Ok(Compiler::new(Options::new())?.read("input", input)?.to_string())
}

fn compile_with_debug_info(input: impl Into<Vec<u8>>) -> Result<Vec<u32>, Error> {
    let compiler = Compiler::new(Options::new().debug_info(true))?;
    Ok(compiler.compile(compiler.read("input", input)?)?.into_words())
}

/// `source` with `separator` between every two tokens, and no comments.
fn respaced(source: &str, separator: &str) -> String {
    let token = Regex::new(r#"(;.*)|[%@!c]?"[^"]*":?|[%@!#]?[-+\w.]+:?|!\{|\S"#).unwrap();
    let tokens = token.captures_iter(source).filter(|found| found.get(1).is_none());
    tokens.map(|found| found[0].to_owned() + separator).collect()
}

#[test]
fn text_reads_the_same_however_it_was_saved() {
    for source in [EVERY_INSTRUCTION, DEBUG_INFO] {
        let clean = compile_with_debug_info(source).unwrap();
        let variants = [
            ("CRLF", source.replace('\n', "\r\n")),
            ("CR", source.replace('\n', "\r")),
            ("a byte-order mark", format!("\u{feff}{source}")),
            ("no final newline", source.trim_end().to_owned()),
            ("no space before a body", source.replace(" {\n", "{\n")),
            ("tabs", respaced(source, "\t")),
            ("a token a line", respaced(source, "\n")),
            ("line comments", respaced(source, " ; a \"comment } ) with ( { in it\n")),
            ("block comments", respaced(source, "/* ; \" } ) \n*/")),
        ];
        for (name, variant) in variants {
            assert!(
                compile_with_debug_info(variant).unwrap_or_else(|error| panic!("{name}: {error}")) == clean,
                "{name}"
            );
        }
    }
}

#[test]
fn literals_have_their_exact_bits() {
    let literals = [
        ("i8", "255", "-1"),
        ("i64", "18446744073709551615", "-1"),
        ("i64", "-9223372036854775808", "u0x8000000000000000"),
        ("i128", "-18446744073709551616", "u0xFFFFFFFFFFFFFFFF0000000000000000"),
        ("i16", "s0xF0", "-16"),
        ("i32", "add (i32 40, i32 2)", "42"),
        ("float", "0x3FB99999A0000000", "bitcast (i32 1036831949 to float)"),
        ("float", "0xFFF4000020000000", "bitcast (i32 u0xFFA00001 to float)"),
        ("double", "-1.5e+300", "0xFE41EB2D66005835"),
        ("half", "0xH3E00", "1.5"),
        ("bfloat", "0xR3FC0", "1.5"),
        ("<2 x i8>", "splat (i8 3)", "<i8 3, i8 3>"),
        ("[2 x i8]", r#"c"\\\41""#, "[i8 92, i8 65]"),
        ("{ i1, ptr }", "{ i1 false, ptr null }", "zeroinitializer"),
    ];
    let variable = |ty, value| read(format!("@g = addrspace(1) global {ty} {value}")).unwrap();
    for (ty, one, other) in literals {
        assert_eq!(variable(ty, one), variable(ty, other));
        assert_ne!(variable(ty, one), variable(ty, "undef"));
    }
}

#[test]
fn attributes_and_metadata_of_no_use_are_passed_over() {
    let plain = "define i32 @f(i32 %x) {\n %y = call i32 @f(i32 %x)\n ret i32 %y\n}";
    let adorned = r#"
        $f = comdat any
        define dso_local novel(3) range(i32 0, 9) i32 @f(i32 later("x", [1]) "k"="v" %x) #7 unheard_of comdat !what !1 {
          %y = call cc 99 novel i32 @f(i32 novel(a: b) %x) novel "k" [ "tag"(i32 %x) ], !tbaa !{!1}, !lost !404
          ret i32 %y
          uselistorder i32 %x, { 1, 0 }
        }
        attributes #7 = { alignstack=16 future(what: ever) }
        !named = !{!1}
        !1 = !DIFuture(field: DW_NEW | 3, text: ")")
        ^0 = module: (path: "", hash: (0, 0, 0, 0, 0))"#;
    assert_eq!(read(adorned).unwrap(), read(plain).unwrap());
}

/// Each row has a call's types, and intrinsics with what each must become; `-` is nothing.
const INTRINSICS: &[(&str, &str, &str)] = &[
    ("float", "float %x", "acos:FACOS asin:FASIN atan:FATAN cosh:FCOSH sinh:FSINH tanh:FTANH tan:FTAN exp10:FEXP10"),
    ("float", "float %x", "rint:FRINT nearbyint:FNEARBYINT arithmetic.fence:FREEZE ssa.copy:-"),
    ("float", "float %x", "~sqrt:FSQRT ~exp:FEXP ~exp2:FEXP2 ~exp10:FEXP10 ~log:FLOG ~log2:FLOG2 ~log10:FLOG10"),
    ("float", "float %x", "~sin:FSIN ~cos:FCOS ~tan:FTAN ~asin:FASIN ~acos:FACOS ~atan:FATAN ~sinh:FSINH ~cosh:FCOSH"),
    ("float", "float %x", "~tanh:FTANH ~ceil:FCEIL ~floor:FFLOOR ~trunc:INTRINSIC_TRUNC ~round:INTRINSIC_ROUND"),
    ("float", "float %x", "~roundeven:INTRINSIC_ROUNDEVEN ~rint:FRINT ~nearbyint:FNEARBYINT"),
    ("float", "float %x, float %x", "atan2:FATAN2 ~atan2:FATAN2 ~pow:FPOW ~minnum:FMINNUM ~maxnum:FMAXNUM ~frem:FREM"),
    ("float", "float %x, float %x", "~minimum:FMINIMUM ~maximum:FMAXIMUM ~fadd:FADD ~fsub:FSUB ~fmul:FMUL ~fdiv:FDIV"),
    ("float", "float %x, float %x, float %x", "fmuladd:FMULADD ~fma:FMA ~fmuladd:FMULADD"),
    ("float", "float %x, float %x, float %x, metadata !\"round.upward\"", "~fmuladd:FPTRUNC"),
    ("float", "float %x, float %x, float %x, metadata !\"round.downward\"", "~fmuladd:FNEG"),
    ("float", "float %x, i32 %i", "~powi:FPOWI ~ldexp:FLDEXP"),
    ("float", "i32 %i", "~sitofp:SITOFP ~uitofp:UITOFP"),
    ("float", "<2 x float> %v", "vector.reduce.fminimum:VECREDUCE_FMINIMUM vector.reduce.fmaximum:VECREDUCE_FMAXIMUM"),
    ("float", "i16 %h", "convert.from.fp16:FPEXT"),
    ("double", "float %x", "~fpext:FPEXT"),
    ("half", "float %x, metadata !\"round.towardzero\"", "~fptrunc:FPTRUNC fptrunc.round:FPTRUNC"),
    ("i16", "float %x", "convert.to.fp16:FPTRUNC"),
    ("i64", "float %x", "llround:INTRINSIC_ROUND ~lround:INTRINSIC_ROUND ~llround:INTRINSIC_ROUND llrint:FRINT"),
    ("i64", "float %x", "~lrint:FRINT ~llrint:FRINT ~fptosi:FPTOSI ~fptoui:FPTOUI"),
    ("{ float, float }", "float %x", "sincos:FCOS"),
    ("i32", "i32 %i, i32 1", "expect:EXPECT annotation:-"),
    ("i32", "i32 %i, i32 1, double 0.5", "expect.with.probability:EXPECT"),
    ("i32", "i32 %i, i1 true", "ctlz:CTLZ_ZERO_UNDEF cttz:CTTZ_ZERO_UNDEF"),
    ("i32", "", "get.rounding:- flt.rounds:-"),
    ("i64", "", "readcyclecounter:- readsteadycounter:-"),
    ("i64", "ptr %p, i1 false, i1 true, i1 false", "objectsize:-"),
    ("i1", "i8 0", "is.constant:- allow.ubsan.check:- allow.runtime.check:- experimental.widenable.condition:-"),
    ("i1", "i32 %i", "is.constant:-"),
    ("ptr", "ptr %p", "launder.invariant.group:- strip.invariant.group:- threadlocal.address:- invariant.start:-"),
    ("ptr", "ptr %p, i64 -16", "ptrmask:GEP"),
    ("ptr", "", "stacksave:-"),
    ("void", "i1 true", "assume:ASSUME"),
    ("void", "ptr %p", "lifetime.start:LIFETIME_START lifetime.end:LIFETIME_END stackrestore:- invariant.end:-"),
    ("void", "i64 4, ptr %p", "lifetime.start:LIFETIME_START lifetime.end:LIFETIME_END"),
    ("void", "", "trap:TRAP debugtrap:TRAP ubsantrap:TRAP donothing:- sideeffect:- dbg.label:- codeview.annotation:-"),
    ("void", "ptr %p", "fake.use:- prefetch:- pcmarker:- pseudoprobe:- experimental.noalias.scope.decl:-"),
    ("void", "ptr %p", "instrprof.cover:- instrprof.increment:- instrprof.increment.step:- instrprof.timestamp:-"),
    ("void", "ptr %p", "instrprof.value.profile:-"),
];

/// `~` stands for the prefix of the constrained intrinsics.
fn with_intrinsics_expanded(source: &str) -> Result<String, Error> {
    let compiler = Compiler::new(Options::new())?;
    let mut module = compiler.read("input", source)?;
    compiler.run_passes(&mut module, "intrinsics", |_, _, _| {}).map(|()| module.to_string())
}

#[test]
fn rarer_intrinsics_become_their_opcodes() {
    support::check_all(INTRINSICS, |&(ty, arguments, row)| {
        let mut module = String::new();
        for (number, (name, opcode)) in row.split(' ').filter_map(|entry| entry.split_once(':')).enumerate() {
            let call = format!("call {ty} @llvm.{}({arguments})", name.replace('~', "experimental.constrained."));
            let code = if ty == "void" { format!("{call} ret void") } else { format!("%r = {call} ret {ty} %r") };
            let function =
                format!("define {ty} @f{number}(float %x, i32 %i, i16 %h, <2 x float> %v, ptr %p) {{ {code} }}\n");
            let mir = with_intrinsics_expanded(&function).map_err(|error| format!("{call}: {error}"))?;
            let opcodes: Vec<&str> = mir.split_whitespace().filter_map(|word| word.strip_prefix("G_")).collect();
            if !(opcodes.contains(&opcode) || opcode == "-" && opcodes == ["RET"]) {
                return Err(format!("{call} became {opcodes:?}"));
            }
            module += &function;
        }
        support::compile(module, &[]).map(drop)
    });
}

/// `^` marks the place that the error must name.
fn assert_refused(marked: &str, kind: ErrorKind, words: &str) {
    let (before, after) = marked.split_once('^').unwrap();
    let compiler = Compiler::new(Options::new()).unwrap();
    let compiled = compiler.read("input", format!("{before}{after}")).and_then(|module| compiler.compile(module));
    let error = compiled.map(drop).expect_err(marked);
    let place = error.place().map(|place| (place.line as usize, place.column as usize));
    let expected = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    assert!(error.message().contains(words), "{marked}: {error}");
    assert_eq!((error.kind(), place), (kind, Some(expected)), "{marked}: {error}");
}

fn in_function(code: &str) -> String {
    format!("declare void @g(i32)\ndefine void @f(i32 %i, float %x, ptr %p, <2 x i8> %v) {{\n{code}\nret void\n}}")
}

#[test]
fn malformed_instructions_are_errors_with_a_place() {
    let instructions = [
        ("%y = add i32 %i, ^%nowhere", "`%nowhere` is not defined"),
        ("br label ^%nowhere\nnext:", "`%nowhere` is not defined"),
        ("call void ^@nowhere()", "`@nowhere` is not defined"),
        ("%y = alloca ^%nowhere", "`%nowhere` is not defined"),
        ("%y = add i32 ^%x, 1", "`%x` is `float`, but `i32` is expected"),
        ("%y = add i32 %i, ^1.5", "not a constant of type `i32`"),
        ("^%y = fadd i32 %i, %i", "must be a float"),
        ("^%y = zext i32 %i to i8", "cannot turn `i32` into `i8`"),
        ("^%y = bitcast <2 x i8> %v to i32", "cannot turn `<2 x i8>` into `i32`"),
        ("^%y = load void, ptr %p", "a type that has a size"),
        ("^%y = load i32, ptr %p, align 3", "power of two"),
        ("^%y = load atomic i32, ptr %p release, align 4", "memory ordering"),
        ("^%y = getelementptr { i8 }, ptr %p, i32 0, i32 %i", "names no member"),
        ("^%y = extractvalue [2 x i8] undef, 2", "no member 2"),
        ("^%y = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 4>", "mask"),
        ("^%i = add i32 1, 2", "defined twice"),
        ("^%y = store i32 0, ptr %p", "no result"),
        ("^call void @g()", "takes 1 arguments"),
        ("^call void @g(float %x)", "expected `i32`, found `float`"),
        ("^switch i32 %i, label %a [ i32 1, label %a i32 1, label %a ]\na:", "two cases of this G_SWITCH are the same"),
        ("^ret i32 0", "returns `void`"),
        ("%y = add i32 %i, 1\n^next:", "no terminator"),
        ("br label %b\na: %y = add i32 %z, 1\nbr label %b\nb: ^%z = fneg float %x", "an earlier use expects `i32`"),
        ("^%y = add i32 %z, 1\n%z = add i32 %i, 1", "not defined on every path"),
        ("%y = ^multiply i32 %i, %i", "expected an instruction, found `multiply`"),
    ];
    for (code, words) in instructions {
        assert_refused(&in_function(code), ErrorKind::Malformed, words);
    }
}

#[test]
fn malformed_definitions_are_errors_with_a_place() {
    let modules = [
        ("@a = global i8 0\n^@a = global i8 0", "defined twice"),
        ("%t = type { i8, ^%t }\n@a = external global %t", "contains itself"),
        ("@a = global [2 x i8] ^[i8 1]", "has 2 members"),
        ("@a = global [2 x i8] ^c\"abc\"", "expected `[2 x i8]`, found `[3 x i8]`"),
        ("@größe = global [1 x i8] c^\"a", "no closing quote"),
        ("define void @f() ^{\nret void", "no matching `}`"),
        ("define void @f() {\n^}", "at least one block"),
        ("define spir_kernel void @f() !reqd_work_group_size ^!9 { ret void }", "`!9` is not defined"),
        ("define spir_kernel void @f() !reqd_work_group_size !0 { ret void }\n!0 = ^!{i32 0}", "positive"),
        ("declare void @f(^target(\"spirv.Image\", void, 1))", "parameters"),
    ];
    for (module, words) in modules {
        assert_refused(module, ErrorKind::Malformed, words);
    }
}

#[test]
fn what_spirv_lacks_is_named() {
    let instructions = [
        ("^%y = landingpad i32 cleanup", "exception"),
        ("^indirectbr ptr %p, []", "indirectbr"),
        ("^%y = va_arg ptr addrspace(1) null, i32", "va_arg"),
        ("^call void asm \"nop\", \"\"()", "SPV_INTEL_inline_assembly"),
        ("^%y = call ptr @llvm.sponentry()", "llvm.sponentry"),
        ("%y = fpext float %x to ^fp128", "fp128"),
        ("%y = alloca ^<vscale x 2 x i8>", "scalable"),
        ("%y = load i8, ptr ^addrspace(77) null", "address space 77"),
    ];
    for (code, words) in instructions {
        assert_refused(&in_function(code), ErrorKind::Unsupported, words);
    }
    assert_refused("target triple = ^\"x86_64-pc-linux-gnu\"", ErrorKind::Unsupported, "--target=spirv64");
    assert_refused("target datalayout = ^\"E-i64:64\"", ErrorKind::Unsupported, "big-endian");
}

#[test]
fn another_data_layout_moves_what_is_in_memory() {
    let moved = [
        ("e", "%y = getelementptr { i32, i64 }, ptr %p, i32 0, i32 1", "packed {i32, i64}"),
        ("e-i64:64-i128:128", "%y = alloca { i32, i128 }", "{i32, [3 x i32], i128}"),
        ("e-i64:64-i128:128", "%y = load { i8, i128 }, ptr %p", "i8, i64 16"),
        ("e-i64:64-v96:32", "%y = getelementptr <3 x float>, ptr %p, i32 %i", "[3 x f32]"),
        ("e-ve-i64:64", "%y = alloca [2 x <3 x i16>]", "[2 x [3 x i16]]"),
        ("e-i64:64-f64:32", "store { i32, double } zeroinitializer, ptr %p", "i8, i64 4"),
        ("e-i64:64-a:32", "%y = load i8, ptr getelementptr ({ i8 }, ptr null, i32 1)", "{i8, [3 x i8]}"),
    ];
    let with = |layout: &str, code: &str| format!("target datalayout = \"{layout}\"\n{}", in_function(code));
    for (layout, code, words) in moved {
        let mir = read(with(layout, code)).unwrap();
        assert!(mir.contains(words), "{mir}");
        // The triple gives the width of a pointer.
        for layout in ["", "e-i64:64-v24:32-v96:128-n8:16:32:64-G1-P9-A0", "e-p:32:32-i64:64"] {
            assert!(!read(with(layout, code)).unwrap().contains(words), "{layout}: {code}");
        }
    }
    let short = with("e-i64:64-p3:32:32", "^%y = alloca [2 x ptr addrspace(3)]");
    assert_refused(&short, ErrorKind::Unsupported, "`ptr addrspace(3)` takes 4 bytes");
    assert_refused("target datalayout = ^\"e-i64:wide\"", ErrorKind::Malformed, "`i64:wide`");
}

#[test]
fn other_kinds_of_file_are_told_apart() {
    let utf16 = |mark: &str| format!("{mark}define").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [(Vec<u8>, &str); 6] = [
        (utf16("\u{feff}"), "UTF-16"),
        (utf16(""), "UTF-16"),
        (b"; SPIR-V\nOpCapability Kernel".into(), "spirv-as"),
        (b"/* adds */\n__kernel void k(__global int *p) { *p += 1; }".into(), "OpenCL C source"),
        (b"[numthreads(1, 1, 1)] void main() {}".into(), "HLSL source"),
        (b"\x7fELF\x02\x01\x01".into(), "-emit-llvm"),
    ];
    for (file, words) in files {
        let error = read(file).unwrap_err();
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn bitcode_gives_the_same_module_as_text() {
    for (bitcode, text) in BITCODE.into_iter().zip([EVERY_INSTRUCTION, DEBUG_INFO]) {
        let expected = compile_with_debug_info(text).unwrap();
        assert!(compile_with_debug_info(bitcode).unwrap() == expected);
        let wrapper = [0x0b17_c0de, 0, 20, bitcode.len() as u32, 0];
        assert!(compile_with_debug_info([&support::to_bytes(&wrapper), bitcode].concat()).unwrap() == expected);
    }
}

#[test]
fn damaged_input_is_an_error_and_never_a_panic() {
    let compiler = Compiler::new(Options::new().debug_info(true)).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for input in BITCODE.into_iter().chain([EVERY_INSTRUCTION, DEBUG_INFO].map(str::as_bytes)) {
        assert!(compiler.read("half", &input[..input.len() / 2]).is_err());
        let mut refusals = 0;
        for _ in 0..200 {
            let mut damaged = input.to_vec();
            damaged[random.usize(..input.len())] ^= 1 << random.u8(..8);
            if let Err(error) = compiler.read("damaged", damaged) {
                assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
                refusals += 1;
            }
        }
        assert!(refusals > 20);
    }
}

#[test]
#[ignore = "needs llvm-as-22 and llvm-dis-22"]
fn every_case_gives_the_same_module_from_bitcode_as_from_the_text_that_llvm_prints() {
    let mut cases = support::case::all();
    cases.retain(|case| {
        case.name.ends_with(".ll")
            && !case.is_error()
            && Regex::new("llvm/|opencl/|module/").unwrap().is_match(&case.name)
    });
    // LLVM 22 turns typed pointers into opaque ones, and forgets the builtin types.
    cases.retain(|case| !case.source.contains("%opencl."));
    assert!(cases.len() > 80);
    support::check_all(&cases, |case| {
        let bitcode = support::filter(&mut Command::new("llvm-as-22"), case.source.as_bytes())?;
        let text = support::filter(&mut Command::new("llvm-dis-22"), &bitcode)?;
        // It makes this one up for a module that has none.
        let text = String::from_utf8(text).unwrap().replace("target datalayout = \"G1\"", "").into_bytes();
        let [from_bitcode, from_text] = [bitcode, text].map(|input| support::compile(input, &case.flags()));
        if from_bitcode? == from_text? { Ok(()) } else { Err(format!("{} differs", case.name)) }
    });
}

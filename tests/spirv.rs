//! SPIR-V as input: our own output, glslang's for the shaders in `tests/spirv/glsl`, and damaged modules.
//!
//! The shaders state their answers as the cases do. A line `glslang: ENV` gives glslang another target than Vulkan 1.3.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use regex::Regex;
use spvisel::{Compiler, ErrorKind, Options, Output};
use support::Compiled;
use support::case::{self, Case};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/spirv");
const VULKAN: &str = "vulkan1.3";

const KERNELS: &str = r#"
target triple = "spirv64v1.4-unknown-unknown"
@table = addrspace(2) constant [3 x i32] [i32 5, i32 7, i32 9], align 4
declare i64 @_Z13get_global_idj(i32)
declare i32 @_Z20__spirv_SpecConstantii(i32, i32)
declare float @llvm.sin.f32(float)

define spir_func i32 @twice(i32 %x) #0 {
  %y = shl i32 %x, 1
  ret i32 %y
}

define spir_kernel void @k(ptr addrspace(1) noalias %out) !reqd_work_group_size !0 {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %bias = call i32 @_Z20__spirv_SpecConstantii(i32 12, i32 3)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [%bias, %entry], [%more, %loop]
  %at = getelementptr inbounds [3 x i32], ptr addrspace(2) @table, i32 0, i32 %i
  %x = load i32, ptr addrspace(2) %at
  %y = call spir_func i32 @twice(i32 %x)
  %more = add i32 %sum, %y
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  %angle = sitofp i32 %more to float
  %half = fmul nnan float %angle, 0.5
  %sine = call float @llvm.sin.f32(float %half)
  %to = getelementptr float, ptr addrspace(1) %out, i64 %id
  store volatile float %sine, ptr addrspace(1) %to
  ret void
}
attributes #0 = { noinline "colour"="green" }
!0 = !{i32 4, i32 1, i32 1}
"#;

fn compile(input: impl Into<Vec<u8>>, options: Options) -> spvisel::Result<Output> {
    let compiler = Compiler::new(options.verify(true))?;
    compiler.compile(compiler.read("input", input)?)
}

fn kernels() -> Vec<u32> {
    compile(KERNELS, Options::new()).unwrap().words().to_vec()
}

/// The offset of the first instruction with this opcode.
fn find(words: &[u32], opcode: u32) -> usize {
    let mut offsets = std::iter::successors(Some(5), |&offset| Some(offset + (words[offset] >> 16) as usize));
    offsets.find(|&offset| words[offset] & 0xffff == opcode).unwrap()
}

/// Of `support::case::all()`, every `step`-th that passes `test` and has a module.
fn sample(step: usize, test: impl Fn(&Case) -> bool) -> Vec<Case> {
    case::all().into_iter().filter(|case| !case.is_hlsl() && !case.is_error() && test(case)).step_by(step).collect()
}

#[test]
fn a_kernel_is_raised_to_generic_instructions() {
    let compiler = Compiler::new(Options::new()).unwrap();
    let mir = compiler.read("input", support::to_bytes(&kernels())).unwrap().to_string();
    for wanted in ["G_PHI", "G_ADD nsw", "G_FMUL nnan", "G_GEP inbounds", "G_STORE volatile", "CL_sin", "spec(12, 3)"] {
        assert!(mir.contains(wanted), "{wanted} is not in {mir}");
    }
    assert!(!mir.contains("= Op"), "{mir}");
}

#[test]
fn what_a_module_says_besides_its_code_survives() {
    let options = || Options::new().auxdata(true).extensions("+SPV_KHR_non_semantic_info");
    let first = compile(KERNELS, options()).unwrap();
    let second = compile(first.to_bytes(), options()).unwrap().to_text();
    let wanted = [
        "\"twice\" Export",
        "SpecId 12",
        "LocalSize 4 1 1",
        "ContractionOff",
        "FuncParamAttr NoAlias",
        "NoSignedWrap",
        "FPFastMathMode NotNaN",
        "DontInline",
        "\"green\"",
    ];
    wanted.iter().for_each(|wanted| assert!(second.contains(wanted), "{wanted} is not in {second}"));
}

#[test]
fn either_byte_order_gives_the_same_module() {
    let words = kernels();
    let swapped: Vec<u32> = words.iter().map(|word| word.swap_bytes()).collect();
    let [little, big] = [words, swapped].map(|words| compile(support::to_bytes(&words), Options::new()).unwrap());
    assert_eq!(little.words(), big.words());
}

#[test]
fn a_module_moves_to_another_version_and_api() {
    let bytes = support::to_bytes(&kernels());
    assert_eq!(compile(&bytes[..], Options::new()).unwrap().words()[1], 0x10400);
    assert_eq!(compile(&bytes[..], Options::new().target_env("opencl2.0")).unwrap().words()[1], 0x10000);
    assert!(compile(bytes, Options::new().target_env(VULKAN)).unwrap().to_text().contains("GLCompute"));
}

#[test]
fn an_import_is_linked_to_an_export() {
    let compiler = Compiler::new(Options::new().target_env(VULKAN)).unwrap();
    let user = "declare i32 @twice(i32)
        define spir_kernel void @user(ptr addrspace(1) %p) {
          %x = call i32 @twice(i32 4)
          store i32 %x, ptr addrspace(1) %p
          ret void
        }";
    let [user, library] = [user, KERNELS]
        .map(|source| compiler.read("input", compile(source, Options::new()).unwrap().to_bytes()).unwrap());
    assert!(compiler.compile(user.clone()).is_err());
    let linked = compiler.compile(compiler.link(user, &[library]).unwrap()).unwrap();
    assert!(linked.to_text().contains("OpShiftLeftLogical"));
}

#[test]
fn a_rule_file_may_raise_more() {
    let mut compiler = Compiler::new(Options::new()).unwrap();
    let rules = "include \"raise/classes.td\"\ndef : Reverse<CL_sin, Float, G_FSIN>;";
    compiler.add_rules("sine.td", rules, |_| None).unwrap();
    assert!(compiler.read("input", support::to_bytes(&kernels())).unwrap().to_string().contains("G_FSIN"));
}

#[test]
fn an_error_has_the_offset_of_its_instruction() {
    const OP_I_ADD: u32 = 128;
    let words = kernels();
    let add = find(&words, OP_I_ADD);
    let float = words[find(&words, 22) + 1];
    let damages = [
        (add, OP_I_ADD, "no words"),
        (add, 5 << 16 | 9999, "the number 9999"),
        (add, 0xffff << 16 | OP_I_ADD, "ends in the middle"),
        (add + 1, float, "gives `i32`"),
        (add + 1, words[add + 3], "is no type"),
        (add + 2, words[3], "bound"),
        (add + 2, float, "defined twice"),
        (add + 3, float, "not the type"),
        (add + 3, words[add + 2], "not defined"),
    ];
    for (offset, word, wanted) in damages {
        let mut damaged = words.clone();
        damaged[offset] = word;
        let error = compile(support::to_bytes(&damaged), Options::new()).map(drop).unwrap_err().to_string();
        assert!(error.starts_with(&format!("input, word {add}: ")) && error.contains(wanted), "{wanted}: {error}");
    }
}

#[test]
fn a_module_that_is_cut_off_is_refused() {
    let bytes = support::to_bytes(&kernels());
    // The capabilities and the memory model alone are a module.
    for length in (4..20).chain((4 * find(&kernels(), 15) + 1..bytes.len()).step_by(3)) {
        let error = compile(&bytes[..length], Options::new()).map(drop).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed, "{length}: {error}");
    }
}

#[test]
fn damage_to_a_word_is_no_internal_error() {
    let for_vulkan = compile(KERNELS, Options::new().target_env(VULKAN)).unwrap().words().to_vec();
    for words in [kernels(), for_vulkan] {
        for (offset, change) in (1..words.len()).step_by(2).zip([1, u32::MAX].into_iter().cycle()) {
            let mut damaged = words.clone();
            damaged[offset] = damaged[offset].wrapping_add(change);
            let error = compile(support::to_bytes(&damaged), Options::new()).err();
            assert!(error.as_ref().is_none_or(|error| error.kind() != ErrorKind::Internal), "{offset}: {error:?}");
        }
    }
}

#[test]
fn cost_does_not_follow_the_numbers_in_a_module() {
    let instruction =
        |opcode: u32, operands: &[u32]| [&[(operands.len() as u32 + 1) << 16 | opcode], operands].concat();
    let mut words = vec![0x0723_0203, 0x10000, 0, u32::MAX, 0];
    words.extend(instruction(14, &[2, 2]));
    words.extend(instruction(21, &[u32::MAX - 1, 32, 0]));
    words.extend(instruction(43, &[u32::MAX - 1, 1, 4_000_000_000]));
    words.extend(instruction(28, &[2, u32::MAX - 1, 1]));
    compile(support::to_bytes(&words), Options::new()).unwrap();
    // OpConstantCompositeReplicateEXT
    words.extend(instruction(4461, &[2, 3, 1]));
    assert_eq!(compile(support::to_bytes(&words), Options::new()).map(drop).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn our_own_output_reads_back() {
    support::check_all(&sample(4, |_| true), |case| {
        let first = support::compile(&case.source, &case.flags())?;
        let again = support::compile(support::to_bytes(&first), &[&case.flags()[..], &["--verify"]].concat());
        again.map(drop).map_err(|why| format!("{}: {why}", case.name))
    });
}

fn check_answers(case: &Case, module: &Compiled) -> Result<(), String> {
    let mut launches = case.launches.clone();
    if !launches.is_empty() {
        support::run_vulkan(module, &mut launches)?;
    }
    case.check(&launches)
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn modules_for_opencl_give_their_answers_on_vulkan() {
    support::check_all(&sample(4, |case| case.is_portable() && !case.launches.is_empty()), |case| {
        let check = || {
            let kernel = support::to_bytes(&support::compile(&case.source, &case.flags())?);
            let shader =
                support::compile(kernel, &[&case.flags()[..], &["--verify", "--target-env", VULKAN]].concat())?;
            support::validate(&shader, Some(VULKAN)).and_then(|()| check_answers(case, &shader))
        };
        check().map_err(|why| format!("{}: {why}", case.name))
    });
}

fn case_at(name: &str) -> Case {
    let path = Path::new(FOLDER).join(name);
    let source = fs::read_to_string(&path).unwrap();
    Case::read(path, name.to_owned(), source)
}

fn cases_in(folder: &str) -> Vec<Case> {
    let names = fs::read_dir(Path::new(FOLDER).join(folder)).unwrap().map(|file| file.unwrap().file_name());
    names.map(|name| case_at(&format!("{folder}/{}", name.display()))).collect()
}

/// glslang's module, and ours from that.
fn both_modules(case: &Case, glslang_flags: &[&str], flags: &[&str]) -> Result<(Vec<u32>, Compiled), String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut glslang = Command::new("glslang");
    glslang.args(["--target-env", case.says("glslang").next().unwrap_or(VULKAN)]).args(glslang_flags);
    support::filter(glslang.arg(&case.path).arg("-o").arg(file.path()), b"")?;
    let theirs = fs::read(file.path()).unwrap();
    let ours = support::compile(&theirs, &[flags, &["--verify"]].concat())?;
    support::validate(&ours, Some(VULKAN)).map(|()| (support::to_words(&theirs), ours))
}

#[test]
#[ignore = "needs glslang, spirv-val and a Vulkan driver"]
fn shaders_from_glslang_give_the_same_answers() {
    support::check_all(&cases_in("glsl"), |case| {
        let check = || {
            let (theirs, ours) = both_modules(case, &[], &[])?;
            let text = support::disassemble(&ours)?;
            for (key, is_wanted) in [("has", true), ("lacks", false)] {
                if let Some(wrong) = case.says(key).find(|it| Regex::new(it).unwrap().is_match(&text) != is_wanted) {
                    return Err(format!("`{key}: {wrong}` does not hold"));
                }
            }
            let theirs = Compiled { words: theirs, ..ours.clone() };
            check_answers(case, &theirs).map_err(|why| format!("glslang's own module: {why}"))?;
            check_answers(case, &ours)
        };
        check().map_err(|why| format!("{}: {why}", case.name))
    });
}

#[test]
#[ignore = "needs spirv-as, spirv-val and a Vulkan driver"]
fn what_no_compiler_here_writes_gives_its_answers() {
    support::check_all(&cases_in("assembly"), |case| {
        let module = support::to_bytes(&support::assemble(&case.source, "spv1.4")?);
        let shader = support::compile(module, &["--verify", "--target-env", VULKAN])?;
        let checked = support::validate(&shader, Some(VULKAN)).and_then(|()| check_answers(case, &shader));
        checked.map_err(|why| format!("{}: {why}", case.name))
    });
}

#[test]
#[ignore = "needs glslang and spirv-val"]
fn the_reflection_has_the_names_and_the_signs_of_members() {
    let (_, ours) = both_modules(&case_at("glsl/atomics.comp"), &[], &[]).unwrap();
    let json: String = ours.reflection.split_whitespace().collect();
    let member = |name: &str, ty: &str| Regex::new(&format!(r#""name":"{name}"[^}}]*"{ty}""#)).unwrap().is_match(&json);
    assert!(member("least", "i32") && member("most", "u32"), "{json}");
}

#[test]
#[ignore = "needs glslang, spirv-val and spirv-dis"]
fn debug_information_survives() {
    let case = case_at("glsl/functions.comp");
    let text = |glslang, flags| support::disassemble(&both_modules(&case, &[glslang], flags).unwrap().1).unwrap();
    let swap = case.source.lines().position(|line| line.contains("count++")).unwrap() + 1;
    let line = Regex::new(&format!(r"OpLine \S+ {swap} ")).unwrap();
    assert!(line.is_match(&text("-g", &[])));
    assert!(line.is_match(&text("-gVS", &[])));
    let full = text("-gVS", &["--spv-emit-nonsemantic-debug-info"]);
    for wanted in ["DebugCompilationUnit", "DebugFunctionDefinition", "DebugScope", "DebugGlobalVariable"] {
        assert!(full.contains(wanted), "{wanted} is not in {full}");
    }
    both_modules(&case_at("glsl/specialization.comp"), &["-gVS"], &["--spv-emit-nonsemantic-debug-info"]).unwrap();
}

//! What a rule file declares: opcodes, instruction sets, meanings, routines and devices.

mod support;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Error, ErrorKind, Options, Stage};

const KERNEL: &str = r#"target triple = "spirv64-unknown-unknown"
declare spir_func i32 @_Z4meanjj(i32, i32)
define spir_kernel void @k(ptr addrspace(1) %p) {
  %q = getelementptr inbounds i32, ptr addrspace(1) %p, i64 1
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  %both = and i32 %a, %b
  %either = xor i32 %a, %b
  %half = lshr i32 %either, 1
  %mean = add i32 %both, %half
  %again = call spir_func i32 @_Z4meanjj(i32 %mean, i32 %b)
  store i32 %mean, ptr addrspace(1) %p
  store i32 %again, ptr addrspace(1) %q
  ret void
}"#;

const GRAMMAR: &str = r#"{"instructions": [
  {"opname": "UMin3AMD", "opcode": 2, "extensions": ["SPV_AMD_shader_trinary_minmax"],
   "operands": [{"kind": "IdRef"}, {"kind": "IdRef"}, {"kind": "IdRef"}]},
  {"opname": "Any", "opcode": 99, "operands": [{"kind": "IdRef", "quantifier": "*"}]}]}"#;

/// The rule file that the manual gives between two headings.
fn from_manual(start: &str, end: &str) -> String {
    let manual = include_str!("../docs/rules.md");
    let section = manual.split_once(start).unwrap().1.split(end).next().unwrap();
    section.split("```tablegen\n").skip(1).map(|block| block.split_once("```").unwrap().0).collect()
}

fn toy() -> String {
    from_manual("## Adding an instruction set", "\n### ")
}

fn compiler(options: Options, rules: &str) -> Result<Compiler, Error> {
    let mut compiler = Compiler::new(options.verify(true))?;
    compiler.add_rules("toy.td", rules, |name| (name == "amd.json").then(|| GRAMMAR.to_owned()))?;
    Ok(compiler)
}

fn text(compiler: &Compiler, source: &str) -> Result<String, Error> {
    Ok(compiler.compile(compiler.read("k.ll", source)?)?.to_text())
}

#[track_caller]
fn assert_means_after_each_stage(compiler: &Compiler) {
    let mut module = compiler.read("k.ll", KERNEL).unwrap();
    for stage in [Stage::Prepare, Stage::Combine, Stage::Legalize, Stage::Select] {
        compiler.run_until(&mut module, stage).unwrap();
        let stored = compiler.read("k.mir", module.to_string()).unwrap();
        let buffer = [0xffff_fff1u32, 0xffff_fffd].map(u32::to_le_bytes).concat();
        let mut launch = Launch::new("k", vec![Argument::Buffer(buffer)]);
        assert_eq!(launch.run(compiler, &stored).unwrap(), []);
        assert_eq!(
            launch.arguments[0].bytes(),
            [0xffff_fff7u32, 0xffff_fffa].map(u32::to_le_bytes).concat(),
            "{stage}"
        );
    }
}

#[test]
fn the_declared_device_gets_the_declared_instruction() {
    let mut compiler = compiler(Options::new(), &toy()).unwrap();
    compiler.set_device_profile("toy").unwrap();
    let text = text(&compiler, KERNEL).unwrap();
    assert_eq!(
        (text.matches("OpExtInstImport \"TOY.std.1\"").count(), text.matches("OpExtInst ").count()),
        (1, 2),
        "{text}"
    );
    assert_means_after_each_stage(&compiler);
}

#[test]
fn other_devices_get_the_routine() {
    for env in ["opencl3.0", "vulkan1.3"] {
        let compiler = compiler(Options::new().target_env(env), &toy()).unwrap();
        assert!(!text(&compiler, KERNEL).unwrap().contains("TOY"));
        assert_means_after_each_stage(&compiler);
    }
}

#[test]
fn only_the_compiler_that_read_the_file_knows_its_opcodes() {
    let source = "spvisel-mir 1  func @f(%a: i32) -> i32 external { %b: i32 = G_MEAN %a, %a  G_RET %b }";
    assert!(text(&compiler(Options::new(), &toy()).unwrap(), source).is_ok());
    assert!(text(&Compiler::new(Options::new()).unwrap(), source).unwrap_err().message().contains("G_MEAN"));
}

#[test]
fn a_declared_opcode_is_held_to_its_signature_and_its_device() {
    let compiler = compiler(Options::new(), &toy()).unwrap();
    let floats = "spvisel-mir 1  func @f(%a: f32) -> f32 external { %b: f32 = G_MEAN %a, %a  G_RET %b }";
    assert_eq!(text(&compiler, floats).unwrap_err().kind(), ErrorKind::Malformed);
    let direct = "spvisel-mir 1  func @f(%a: i32) -> i32 external { %b: i32 = TOY_mean %a, %a  G_RET %b }";
    assert!(text(&compiler, direct).unwrap_err().message().contains("TOY.std.1"));
}

fn smallest_of_three() -> spvisel::Output {
    let rules = from_manual("### From Khronos's grammar", "\n## ");
    let options = Options::new().target_env("vulkan1.3").extensions("+SPV_AMD_shader_trinary_minmax");
    let compiler = compiler(options, &rules).unwrap();
    let source = "spvisel-mir 1  func @k(%p: ptr(CrossWorkgroup), %a: i32, %b: i32, %c: i32) entry(Kernel) {
        %x = G_UMIN %a, %b  %y = G_UMIN %x, %c  G_STORE %p, %y, 4  G_RET }";
    compiler.compile(compiler.read("k.mir", source).unwrap()).unwrap()
}

#[test]
fn a_set_comes_from_its_grammar() {
    let text = smallest_of_three().to_text();
    assert!(text.contains("OpExtension \"SPV_AMD_shader_trinary_minmax\"") && !text.contains("UMin "), "{text}");
}

#[test]
#[ignore = "needs spirv-val"]
fn a_set_from_its_grammar_validates() {
    support::validate(smallest_of_three().words(), Some("vulkan1.3")).unwrap();
}

#[test]
fn bad_declarations_are_refused() {
    let refusal = |rules: &str| {
        let compiler = compiler(Options::new(), &format!("include \"classes/declare.td\"\n{rules}"));
        let source = "spvisel-mir 1  func @f(%a: i32) -> i32 external { %b: i32 = G_MUL %a, %a  G_RET %b }";
        compiler.and_then(|compiler| text(&compiler, source)).unwrap_err().to_string()
    };
    let by_routine = |body: &str| {
        let rule = r#"def : Lower<(G_MUL $a, $b), (G_ROUTINE "r", $a)>;"#;
        refusal(&format!("{rule} def : MirRoutines<[{{ func @r(%a: i32) -> i32 {{ {body} }} }}]>;"))
    };
    for (found, expected) in [
        (refusal(r#"def small : BinaryOp<Int, "">;"#), "starts with a capital"),
        (refusal(r#"def G_FAR : BinaryOp<Pointer, "">;"#), "only numbers"),
        (refusal(r#"def G_LOOP : BinaryOp<Int, "">; def : Meaning<(G_LOOP $a, $b), (G_LOOP $b, $a)>;"#), "circle"),
        (refusal(r#"def G_LEFT : BinaryOp<Int, "">; def : Combine<(G_MUL $a, $b), (G_LEFT $a, $b)>;"#), "G_LEFT"),
        (by_routine(r#"%b: i32 = G_ROUTINE "r", %a  G_RET %b"#), "without end"),
        (by_routine("%b = G_ADD %a, %a"), "the routine `r`"),
        (by_routine("%b = G_FADD %a, %a  G_RET %b"), "the routine `r`"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
#[ignore = "needs z3"]
fn rules_are_proved_by_the_declared_meanings() {
    let verdict = |rules: &str, name: &str| {
        let file = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("toy.td");
        std::fs::write(&file, rules).unwrap();
        let output = support::spvisel().args(["prove", "--only", name]).arg(file).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(verdict(&toy(), "find_mean").contains("proved at 32"));
    assert!(verdict(&toy(), "select_mean").contains("proved at 32"));
    assert!(verdict(&toy().replace("(G_LSHR (G_XOR", "(G_ASHR (G_XOR"), "find_mean").contains("counterexample"));
}

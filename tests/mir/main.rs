//! MIR text and the verifier.

mod refusals;
mod signatures;
#[path = "../support/mod.rs"]
mod support;

use spvisel::{Compiler, ErrorKind, Module, Options, Stage};
use support::case::{self, Case};

/// Holds every kind of item, type, constant and operand, spelled as the printer spells it.
const EVERYTHING: &str = include_str!("everything.mir");

fn read(text: impl Into<Vec<u8>>) -> spvisel::Result<Module> {
    Compiler::new(Options::new().verify(true))?.read("test.mir", text)
}

fn reprint(text: &str) -> String {
    read(text).unwrap_or_else(|error| panic!("{error}")).to_string()
}

#[test]
fn printing_gives_back_what_was_read() {
    assert_eq!(reprint(EVERYTHING), EVERYTHING);
}

#[test]
fn layout_and_comments_mean_nothing() {
    let variants = [
        format!("\u{feff}{}", EVERYTHING.replace('\n', "\r\n")),
        format!("; first\n\n{}", EVERYTHING.replace(", ", ", ; why\n\t").replace(" = ", "\n=\n")),
        EVERYTHING.replace('\n', " ").trim_end().to_owned(),
    ];
    variants.iter().for_each(|variant| assert_eq!(reprint(variant), EVERYTHING));
}

#[test]
fn types_are_inferred_where_they_are_left_out() {
    let text = reprint(
        "spvisel-mir 1
        func @f(%v: <2 x f16>, %p: ptr(Workgroup), %größe: i64) -> i64 {
          %a = G_FMA fast %v, 2, -inf
          %b = G_FCMP_OLT 0x7e00, %a
          %c = G_EXTRACT %b, 1
          %d = G_ATOMIC_ADD %p, Scope.Device, MemorySemantics.Acquire|MemorySemantics.WorkgroupMemory, %größe
          %e = G_CALL @f, null, undef, 18446744073709551615
          G_SWITCH %d, ^out, 7, ^out
        ^out:
          G_RET 1
        }",
    );
    let expected = [
        "%3: <2 x f16> = G_FMA nnan ninf nsz arcp contract afn reassoc %0, <2 x f16> 2.0, <2 x f16> -inf",
        "%4: <2 x i1> = G_FCMP_OLT <2 x f16> 0x7e00, %3",
        "%5: i1 = G_EXTRACT %4, 1",
        "%6: i64 = G_ATOMIC_ADD %1, i32 1, i32 258, %2",
        "%7: i64 = G_CALL @f, <2 x f16> null, ptr(Workgroup) undef, i64 -1",
        "G_SWITCH %6, ^bb1, i64 7, ^bb1",
        "G_RET i64 1",
    ];
    expected.iter().for_each(|line| assert!(text.contains(line), "{line} is not in\n{text}"));
}

#[test]
fn an_instruction_may_start_with_the_name_of_a_declaration() {
    let text = "spvisel-mir 1 func @f() { %b: builtin OpTypeNamedBarrier() = OpNamedBarrierInitialize i32 2 G_RET }";
    assert!(reprint(text).contains("= OpNamedBarrierInitialize i32 2"));
}

#[test]
fn shared_types_and_constants_are_printed_once() {
    let level = |n| format!("type $t{} = {{$t{n}, $t{n}}} const &c{0} = $t{0} {{&c{n}, &c{n}}}\n", n + 1);
    let levels: String = (0..50).map(level).collect();
    let text =
        format!("spvisel-mir 1 type $t0 = i8 const &c0 = i8 1 {levels} global @g in UniformConstant: $t50 = &c50");
    assert!(reprint(&text).len() < 2 * text.len());
}

#[test]
fn the_reference_examples_compile() {
    let blocks = include_str!("../../docs/mir.md").split("```").filter_map(|block| block.strip_prefix("mir"));
    let outputs: Vec<_> = blocks.map(|text| support::compile(text, &[]).unwrap()).collect();
    assert!(!outputs.is_empty());
}

/// The compiler that resumes is not told `env`. Text from the middle of a stage need only be readable.
fn check_resuming(source: &[u8], options: Options, env: Option<&str>) -> Result<(), String> {
    let first = Compiler::new(env.iter().fold(options.clone(), |options, env| options.target_env(env))).unwrap();
    let second = Compiler::new(options).unwrap();
    let run = || -> spvisel::Result<Option<Stage>> {
        let mut module = first.read("input", source)?;
        let whole = match first.compile(module.clone()) {
            Err(error) if env.is_some() && error.kind() != ErrorKind::Internal => return Ok(None),
            whole => whole?,
        };
        let start = module.stage();
        for &stage in Stage::ALL.iter().filter(|&&stage| stage >= start) {
            let mut texts = Vec::new();
            first.run_passes(&mut module, stage.name(), |module, pass, _| {
                texts.push((pass.name(), module.to_string()))
            })?;
            texts.dedup_by(|(_, a), (_, b)| a.lines().skip(3).eq(b.lines().skip(3)));
            texts.into_iter().try_for_each(|(pass, text)| second.read(pass, text).map(drop))?;
            if second.compile(second.read(stage.name(), module.to_string())?)?.words() != whole.words() {
                return Ok(Some(stage));
            }
        }
        Ok(None)
    };
    run().map_err(|error| error.to_string())?.map_or(Ok(()), |stage| Err(format!("differs after {stage}")))
}

fn good_cases(is_hlsl: bool) -> Vec<Case> {
    case::all().into_iter().filter(|case| case.is_hlsl() == is_hlsl && !case.is_error()).collect()
}

#[test]
fn resuming_after_any_stage_gives_the_same_words() {
    support::check_all(&good_cases(false), |case| {
        let on_vulkan = case.is_portable() || case.name.starts_with("opencl/") && case.flags().is_empty();
        let mut envs = [None].into_iter().chain(on_vulkan.then_some(Some("vulkan1.3")));
        envs.try_for_each(|env| check_resuming(case.source.as_bytes(), case.options(), env))
            .map_err(|why| format!("{}: {why}", case.name))
    });
}

#[test]
#[ignore = "needs clang-22"]
fn resuming_a_shader_gives_the_same_words() {
    support::check_all(&good_cases(true), |case| {
        let source = support::hlsl_to_ir(&case.source, case.says("profile").next().unwrap_or("cs_6_5"), "-O3")?;
        check_resuming(&source, case.options(), None).map_err(|why| format!("{}: {why}", case.name))
    });
}

#[test]
fn an_initializer_keeps_its_addresses_when_its_variables_have_moved() {
    let text = "spvisel-mir 1 stage prepare for vulkan1.3
        global @x in Private: i32 constant = 41
        global @at in Private: ptr(UniformConstant) constant = @x";
    assert!(reprint(text).contains("= @x"));
    assert!(read(text.replace("stage prepare", "stage read")).unwrap_err().message().contains("cannot have the type"));
}

//! Rule files at run time, which also exercise the rule compiler that the build uses.

use spvisel::{Compiler, Error, ErrorKind, Options};

const KERNEL: &str = r#"target triple = "spirv64-unknown-unknown"
declare spir_func float @_Z5twicef(float)
define spir_func float @f(i32 %x, float %a, float %b) {
  %double = mul i32 %x, 2
  %flipped = xor i32 %double, -1
  %real = sitofp i32 %flipped to float
  %product = fmul contract float %a, %b
  %sum = fadd contract float %real, %product
  %again = call spir_func float @_Z5twicef(float %sum)
  ret float %again
}"#;

fn compile_with(rules: &str) -> Result<String, Error> {
    let mut compiler = Compiler::new(Options::new().verify(true))?;
    let include = |name: &str| (name == "more.td").then(|| "def : Disable<\"select_not\">;".to_owned());
    compiler.add_rules("my.td", &format!("include \"spvisel.td\"\n{rules}"), include)?;
    Ok(compiler.compile(compiler.read("k.ll", KERNEL)?)?.to_text())
}

#[track_caller]
fn assert_swaps(rules: &str, gone: &str, new: &str) {
    let (before, after) = (compile_with("").unwrap(), compile_with(rules).unwrap());
    assert!(before.contains(gone) && !before.contains(new), "{before}");
    assert!(after.contains(new) && !after.contains(gone), "{after}");
}

#[test]
fn a_combine_is_added() {
    assert_swaps("def : Combine<(G_MUL $x, 2), (G_SHL $x, 1)>;", "OpIMul", "OpShiftLeftLogical");
}

#[test]
fn a_lowering_is_added() {
    assert_swaps("def : Lower<(G_MUL AnyI32:$x, 2), (G_ADD $x, $x)>;", "OpIMul", "OpIAdd");
}

#[test]
fn a_builtin_is_added() {
    assert_swaps(r#"def : Builtin<"twice", (args Float:$x), (G_FDIV $x, (Real "0.5"))>;"#, "OpFunctionCall", "OpFDiv");
}

#[test]
fn a_pattern_spans_instructions_in_either_order_and_leaves_nothing_dead() {
    assert_swaps("def : Select<(G_FADD (G_FMUL $a, $b), $c), (CL_fma $a, $b, $c), [contract]>;", "OpFMul", " fma ");
}

#[test]
fn a_rule_is_disabled_replaced_or_included() {
    assert_swaps(r#"def : Disable<"select_not">;"#, "OpNot", "OpBitwiseXor");
    assert_swaps(r#"include "more.td""#, "OpNot", "OpBitwiseXor");
    assert_swaps("def select_not : Select<(G_XOR AnyI64:$x, -1), (OpNot $x)>;", "OpNot", "OpBitwiseXor");
}

#[test]
fn line_ends_and_scripts_mean_nothing() {
    let rules =
        "// Doubling.\n#ifndef 名前\ndef größe\t: Combine<(G_MUL $число, 2), /* why */\n(G_SHL $число, 1)>;\n#endif";
    ["\n", "\r\n", "\r"].iter().for_each(|end| assert_swaps(&rules.replace('\n', end), "OpIMul", "OpShiftLeftLogical"));
    assert_eq!(compile_with("def größe @").unwrap_err().place().unwrap().column, 11);
}

#[test]
fn conditions_decide() {
    let applies = |when: &str| {
        let rule = format!("def : Combine<(G_MUL $x, Constant:$c), (G_SHL $x, (G_CTTZ $c)), [{when}]>;");
        compile_with(&rule).unwrap().contains("OpShiftLeftLogical")
    };
    for holds in ["OpenCL", "Not<nsw>", "Optimizing", "Version<1, 0>", "Holds<(G_ICMP_EQ (G_CTPOP $c), 1)>"] {
        assert!(applies(holds), "{holds}");
    }
    for fails in
        ["Vulkan", "nsw", "Version<1, 6>", r#"Allowed<"SPV_KHR_bit_instructions">"#, "Holds<(G_ICMP_EQ $c, 3)>"]
    {
        assert!(!applies(fails), "{fails}");
    }
}

#[test]
fn the_higher_priority_wins_and_then_the_special_case() {
    let general = "def : Combine<(G_MUL $x, $y), (G_UDIV $x, $y)>";
    let special = "def : Combine<(G_MUL $x, 2), (G_SHL $x, 1)>;";
    assert_swaps(&format!("{general};\n{special}"), "OpIMul", "OpShiftLeftLogical");
    let rival = "let Priority = 1 in def : Combine<(G_MUL AnyI32:$x, $y), (G_UDIV $x, $y)>;";
    assert_swaps(&format!("{special}\n{rival}"), "OpIMul", "OpUDiv");
}

#[test]
fn mistakes_are_named_with_their_line() {
    let first = "def a : Combine<(G_MUL AnyI32:$x, $y), (G_ADD $x, $y)>;\n";
    for (second, complaint) in [
        ("def b : Combine<(G_MUL $x, 2), (G_ADD $x, $x)>;", "ambiguous"),
        ("let Priority = -1 in def b : Combine<(G_MUL i32:$x, 2), (G_ADD $x, $x)>;", "unreachable"),
        ("def b : Combine<(G_ADD $x), (Let $x)>;", "G_ADD takes 2 operands"),
        ("def b : Combine<(G_ADD $x, 1), (G_SUB $y, 1)>;", "`$y` is not defined"),
        ("def b : Combine<(G_NOPE $x), (Let $x)>;", "G_NOPE"),
        ("def b : Select<(G_FSIN $x), (CL_sin $x), [Vulkan]>;", "no target"),
        (r#"def b : Disable<"nothing">;"#, "no rule `nothing`"),
    ] {
        let error = compile_with(&format!("{first}{second}")).unwrap_err();
        let place = error.place().unwrap();
        assert!(error.message().contains(complaint), "{error}");
        assert_eq!((place.file.as_str(), place.line, place.source_line.as_deref()), ("my.td", 3, Some(second)));
    }
}

#[test]
fn what_a_rule_makes_is_checked_before_anything_relies_on_it() {
    for (rule, complaint) in [
        ("Combine<(G_MUL $x, $y), (G_FMUL $x, $y)>", "operand 1 of G_FMUL must be a float"),
        ("Combine<(G_MUL $x, $y), (G_ADD $x, (G_FNEG $y))>", "operand 1 of G_FNEG must be a float"),
        ("Combine<(G_MUL:$product $x, $y), (G_ADD $x, $product)>", "uses the instruction that it replaces"),
        ("Combine<(G_MUL:$product $x, $y), (Let $product)>", "needs a value"),
        ("Combine<(G_MUL $x, $y), (TypeOf $x)>", "needs a value"),
        ("Lower<(G_FMUL $x, $y), (G_FPEXT (G_FPTRUNC (As (Narrower f16)), $x))>", "the type f8"),
        ("Lower<(G_MUL $x, $y), (Let (G_UNREACHABLE), $x)>", "in the middle of a block"),
        ("Select<(G_RET $x), (OpNop)>", "changes the control flow"),
    ] {
        let error = compile_with(&format!("def wrong : {rule};")).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Malformed, "{error}");
        assert!(error.message().contains("`wrong` (my.td:2)") && error.message().contains(complaint), "{error}");
    }
    let error = compile_with("include \"select/classes.td\" def : Select<(G_MUL $x, $y), (Erase)>;").unwrap_err();
    assert!(error.message().contains("erases an instruction that has a value"), "{error}");
}

#[test]
fn a_rule_that_goes_wrong_is_an_error_and_no_module() {
    let endless = compile_with("def : Combine<(G_MUL $x, $y), (G_MUL $y, $x)>;").unwrap_err();
    assert_eq!(endless.kind(), ErrorKind::Limit);
    let mistyped = compile_with("def widen : Combine<(G_MUL $x, 2), (G_ZEXT (As i64), $x)>;").unwrap_err();
    assert!(mistyped.message().contains("`widen` (my.td:2) gives i64 where i32 is wanted"), "{mistyped}");
    let refused = compile_with(r#"def : Lower<(G_MUL $x, 2), (Refuse "no doubling")>;"#).unwrap_err();
    assert_eq!((refused.message(), refused.place().unwrap().line), ("no doubling", 4));
}

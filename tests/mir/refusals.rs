//! Malformed text is refused with its cause and its place. In each input a `▶` marks the place.

use spvisel::ErrorKind;

use super::{EVERYTHING, read};

#[track_caller]
fn refused(marked: &str, cause: &str) -> ErrorKind {
    let marked = format!("spvisel-mir 1 {marked}");
    let error = read(marked.replace('▶', "")).unwrap_err();
    let column = marked.chars().position(|character| character == '▶').map(|index| index as u32 + 1);
    assert!(error.message().contains(cause), "{error}");
    assert!(column.is_none() || error.place().map(|place| place.column) == column, "{error} is not at {column:?}");
    error.kind()
}

#[track_caller]
fn refused_in_function(marked: &str, cause: &str) {
    refused(&format!("func @f(%n: i32, %x: f32, %c: i1, %p: ptr(Function), %v: <2 x i32>) {{ {marked} }}"), cause);
}

#[test]
fn syntax() {
    refused("▶fun @f()", "expected `func`");
    refused("func @f() ▶{ G_RET", "never closed");
    refused("process ▶\"open", "does not end");
    refused("process ▶\"\\zz\"", "two hexadecimal digits");
    refused("func @f() func ▶@f()", "defined twice");
    refused("global @g in ▶Heap: i8", "an address space");
    refused("global @g in Private: i8 = ▶256", "no value of type `i8`");
    refused("global @g in Private: [2 x i8] = ▶{1}", "has 2 members");
    refused("global @g in Private: ▶$t", "`$t` is not defined");
    refused("func @f() ▶#Shiny", "no Decoration");
    refused_in_function("%y = ▶G_ADDD %n, %n", "did you mean `G_ADD`");
    refused_in_function("▶%y = G_ZEXT %n G_RET", "write the type of the result");
    refused_in_function("G_STORE %p, ▶1, 4 G_RET", "write one before it");
    refused_in_function("▶%n = G_ADD %n, 1 G_RET", "defined twice");
    refused_in_function("G_BR ▶^nowhere", "not defined");
    refused_in_function("G_BR ^a ▶^a: ^b: G_RET", "empty");
}

#[test]
fn instructions() {
    for (inst, cause) in [
        ("%y = G_ADD %n, %x", "has `i32` and `f32`"),
        ("%y = G_ADD %n", "takes 2 operands, not 1"),
        ("%y: i64 = G_ADD %n, %n", "gives `i32`, not `i64`"),
        ("%y: <2 x i64> = G_ZEXT %n", "keeps the lanes"),
        ("%y: i64 = G_BITCAST %x", "cannot turn `f32` into `i64`"),
        ("%y: i32 = G_EXTRACT %v, 2", "has no member 2"),
        ("%y: <2 x i32> = G_SHUFFLE %v, %v, 0, 4", "below 4"),
        ("%y = G_GEP %p, {i8, i32}, 0, %n", "names no member"),
        ("%y = G_ALLOCA [? x i8], 1", "memory cannot hold"),
        ("%y: i32 = G_PARAM", "cannot stand in a block"),
        ("G_CALL @f", "takes 5 arguments"),
        ("%y: f32 = OpFNegate 1", "must be an id"),
        ("%y: i32 = OpGroupIAdd i32 2, 99, %n", "99 is no GroupOperation"),
        ("%y: i32 = OpConstant 1", "cannot stand in a function"),
        ("%y = G_ADD %n, %y", "not defined on every path"),
    ] {
        refused_in_function(&format!("▶{inst} G_RET"), cause);
    }
}

#[test]
fn control_flow() {
    refused_in_function("▶%y = G_ADD %n, 1", "left open");
    refused_in_function("▶G_RET G_RET", "nothing may follow");
    refused_in_function("^a: ▶G_BR ^a", "first block");
    refused_in_function("▶OpBranch ^a ^a: G_RET", "generic until `legalize`");
    let diamond = "^e: G_BRCOND %c, ^a, ^b ^a: %y = G_ADD %n, 1 G_BR ^b ^b:";
    refused_in_function(&format!("{diamond} ▶%z = G_ADD %y, 1 G_RET"), "not defined on every path");
    refused_in_function(&format!("{diamond} ▶%z: i32 = G_PHI %y, ^a G_RET"), "lacks an input");
    refused_in_function(&format!("{diamond} ▶%z: i32 = G_PHI %y, ^a, %y, ^e G_RET"), "not defined at the end");
    refused_in_function(&format!("{diamond} ▶%z: i32 = G_PHI 1, ^a, 2, ^e, 3, ^b G_RET"), "does not branch to it");
    refused_in_function(&format!("{diamond} G_TRAP ▶%z: i32 = G_PHI 1, ^a, 2, ^e G_RET"), "phis come first");
}

#[test]
fn symbols_and_stages() {
    refused("func ▶@k() -> i32 entry(Kernel) { G_RET 1 }", "cannot return a value");
    refused("func ▶@k() entry(Kernel) mode LocalSize(1) { G_RET }", "LocalSize needs another operand");
    refused("func @a() external func ▶@b() external name(\"a\")", "are called `a`");
    refused("global ▶@g in Private: i8 = (i16 1)", "cannot start as `i16`");
    refused("node !a = DebugTypeVector(!b, 2) node !b = DebugTypeVector(!a, 2)", "cycle");
    refused("stage prepare func @f() { G_RET ^dead: ▶G_RET }", "nothing reaches");
    refused("stage combine func @f() { G_BR ^a ^b: ▶G_RET ^a: G_BR ^b }", "comes before one that dominates it");
    refused("func ▶@f() removed { G_RET }", "has no body");
    let size = "i64 expr G_PTRTOINT(ptr(Function) expr G_GEP(ptr(Function) null, [2 x i8], i32 1))";
    refused(&format!("type $t = ▶[({size}) x i8]"), "a short formula over numbers");
    refused("stage select func @f() { ▶G_RET }", "G_RET is generic");
}

#[test]
fn limits() {
    let chain = |link: fn(usize) -> String| (0..200).map(link).collect::<String>();
    for (text, cause) in [
        ("type $t = ▶i4097".into(), "4096 bits"),
        ("type $t = ▶<5000 x i8>".into(), "4096 lanes"),
        ("type $t = ▶[4000000000000 x [4000000000000 x i8]]".into(), "bytes"),
        (format!("type $t = {}", "[1 x ".repeat(100_000)), "nests"),
        (format!("type $0 = i8 {}", chain(|n| format!("type ${} = [1 x ${n}] ", n + 1))), "may nest"),
        (format!("const &0 = i8 1 {}", chain(|n| format!("const &{} = i8 expr G_ADD(&{n}, &0) ", n + 1))), "may nest"),
    ] {
        assert_eq!(refused(&text, cause), ErrorKind::Limit);
    }
}

#[test]
fn text_that_is_cut_anywhere_is_refused_or_is_a_smaller_module() {
    let whole = read(EVERYTHING).unwrap().to_string().len();
    for length in "spvisel-mir".len()..EVERYTHING.len() - 1 {
        match read(&EVERYTHING.as_bytes()[..length]) {
            Ok(module) => assert!(module.to_string().len() < whole),
            Err(error) => assert!(error.kind() != ErrorKind::Internal && error.place().is_some(), "{error}"),
        }
    }
}

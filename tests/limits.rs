//! Each limit of `docs/limits.md`, tried in a process that has 1 GB of memory and 2 MB of stack.
#![cfg(unix)]

mod support;

use std::fmt::Write;
use std::process::Command;

use spvisel::{Compiler, ErrorKind, Options};

const VULKAN: &[&str] = &["--target-env", "vulkan1.3"];

fn capped(arguments: &[&str]) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -v 1000000 && ulimit -s 2048 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_spvisel")]);
    command.args(arguments).arg("-j1");
    command
}

fn compile(input: impl AsRef<[u8]>, flags: &[&str]) -> Result<Vec<u8>, String> {
    support::filter(capped(&["-", "--filetype=obj", "-o", "-"]).args(flags), input.as_ref())
}

#[track_caller]
fn assert_compiles(input: &str, flags: &[&str]) {
    if let Err(message) = compile(input, flags) {
        panic!("{message:.400}");
    }
}

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, flags: &[&str], words: &str) {
    let message = compile(input, flags).map(drop).expect_err("the input is past a limit");
    assert!(message.contains(words) && message.ends_with(": 1)"), "{message:.400}");
}

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn list(count: usize, item: &str) -> String {
    vec![item; count].join(", ")
}

fn kernel(code: &str) -> String {
    format!(
        "define spir_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %n) {{\nentry:\n{code}\nret void\n}}\n"
    )
}

/// A kernel that doubles a value of type `ty`.
fn doubling(ty: &str) -> String {
    kernel(&format!("%x = load {ty}, ptr addrspace(1) %p\n%y = add {ty} %x, %x\nstore {ty} %y, ptr addrspace(1) %q"))
}

#[test]
fn size_of_the_input() {
    // Neither a sparse file nor zeroed memory that is never touched takes any room.
    let (file, size) = (tempfile::NamedTempFile::new().unwrap(), Compiler::MAX_INPUT_BYTES + 1);
    file.as_file().set_len(size as u64).unwrap();
    let message = support::filter(&mut capped(&[file.path().to_str().unwrap()]), b"").unwrap_err();
    assert!(message.contains("past the limit of 2147483648 bytes"), "{message}");
    let error = Compiler::new(Options::new()).unwrap().read("huge", vec![0; size]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn nesting_of_types() {
    let arrays = |depth| format!("@g = addrspace(1) global {}i8{} undef", "[1 x ".repeat(depth), "]".repeat(depth));
    assert_compiles(&arrays(128), &[]);
    assert_refused(arrays(129), &[], "128 deep");
    assert_refused(arrays(100_000), &[], "128 deep");
    let names = repeat(10_000, |i| format!("%t{i} = type {{ %t{} }}\n", i + 1));
    assert_refused(names + "%t10000 = type i8\n@g = external global %t0", &[], "128 deep");
}

#[test]
fn indices_are_bounded_by_the_nesting_of_types() {
    let access = |depth: usize| {
        let ty = format!("{}i8{}", "[1 x ".repeat(depth), "]".repeat(depth));
        let indices = list(depth + 1, "i32 %n");
        kernel(&format!("%at = getelementptr {ty}, ptr addrspace(1) %p, {indices}\nstore i8 0, ptr addrspace(1) %at"))
    };
    assert_compiles(&access(127), &[]);
    assert_refused(access(256), &[], "128 deep");
}

#[test]
fn nesting_of_constants() {
    let sums = |depth| format!("@g = addrspace(1) global {}i8 1{}", "i8 add (".repeat(depth), ", i8 1)".repeat(depth));
    assert_compiles(&sums(128), &[]);
    assert_refused(sums(100_000), &[], "128 deep");
    let aliases = repeat(1000, |i| {
        format!("@a{} = alias i8, getelementptr (i8, ptr @a{i}, i64 1)\n@u{i} = global ptr @a{i}\n", i + 1)
    });
    assert_refused(aliases + "@a0 = global i8 0", &[], "128 deep");
    assert_refused("@a = alias i8, ptr @a\n@g = global ptr @a", &[], "128 deep");
}

#[test]
fn metadata_nests_to_any_depth() {
    let tuples = format!("!0 = {}{}\n!opencl.used.extensions = !{{!0}}", "!{".repeat(100_000), "}".repeat(100_000));
    assert_compiles(&tuples, &[]);
    let scopes = repeat(10_000, |i| format!("!{i} = !DILexicalBlock(scope: !{}, file: !10000)\n", i + 1));
    let file = "!10000 = !DIFile(filename: \"k.cl\", directory: \"\")";
    let code = kernel("store i32 0, ptr addrspace(1) %p, !dbg !DILocation(line: 1, scope: !0)");
    assert_compiles(&(code + &scopes + file), &["--spv-emit-nonsemantic-debug-info"]);
}

#[test]
fn width_of_integers_and_length_of_vectors() {
    assert_compiles(&doubling("i4096"), &[]);
    assert_refused(doubling("i4097"), &[], "4096 bits");
    assert_compiles(&doubling("<4096 x i32>"), &[]);
    assert_refused(doubling("<4097 x i32>"), &[], "4096 lanes");
}

#[test]
fn lanes_that_the_input_only_implies() {
    let shuffle = "shufflevector <2 x i32> poison, <2 x i32> poison, <4096 x i32> zeroinitializer";
    let splat = |n: usize| format!("store <4096 x i32> splat (i32 {n}), ptr addrspace(1) %p\n");
    assert_compiles(&kernel(&repeat(100, |n| format!("%{n} = {shuffle}\n"))), &[]);
    assert_refused(kernel(&repeat(40_000, |n| format!("%{n} = {shuffle}\n"))), &[], "lanes in all");
    assert_refused(kernel(&repeat(100_000, splat)), &[], "lanes in all");
}

#[test]
fn cost_does_not_follow_the_numbers_in_the_input() {
    let zeros = "@g = addrspace(1) global [4000000000 x i32] zeroinitializer\n";
    assert!(compile(zeros, &[]).unwrap().len() < 400);
    let sparse = kernel("%999999999 = add i32 %n, 1\nstore i32 %999999999, ptr addrspace(1) %p, !tag !999999999");
    assert_compiles(&(sparse + "!999999999 = !{}"), &[]);
    let fill = kernel("call void @llvm.memset.p1.i64(ptr addrspace(1) align 4 %p, i8 1, i64 4000000000, i1 false)");
    assert_compiles(&fill, &[]);
    assert_compiles(&fill, VULKAN);
}

#[test]
fn a_constant_that_shares_its_parts_costs_what_its_text_does() {
    let doubled = |ty: &str, leaf: &str| {
        let level = |i| format!("type $t{0} = {{$t{i}, $t{i}}} const &c{0} = $t{0} {{&c{i}, &c{i}}}\n", i + 1);
        format!("spvisel-mir 1 type $t0 = {ty} const &c0 = $t0 {leaf}\n{}", repeat(40, level))
    };
    let entry =
        |code: &str| format!("func @k(%p: ptr(CrossWorkgroup)) entry(Kernel) {{ {code} G_STORE %p, %x, 1 G_RET }}");
    let table = "global @g in UniformConstant: $t40 constant = &c40\n".to_owned() + &entry("%x: i8 = G_LOAD @g, 1");
    for (ty, leaf) in [("{i8, i8}", "{1, 2}"), ("{i1, i1}", "{true, false}")] {
        let module = doubled(ty, leaf) + &table;
        assert_compiles(&module, &[]);
        assert_refused(&module, VULKAN, "4294967295 bytes");
        assert_compiles(&module.replace("$t40 constant = &c40", "$t27 constant = &c27"), VULKAN);
    }
    let frozen = doubled("{i8, i8}", "{1, undef}") + &entry("%x = G_FREEZE &c40");
    assert_compiles(&frozen, &[]);
    assert_refused(&frozen, VULKAN, "separate accesses");

    let twice = |i| {
        let number = format!("i64 ptrtoint (ptr addrspace(1) @a{i} to i64)");
        format!("@a{} = alias i8, inttoptr (i64 add ({number}, {number}) to ptr addrspace(1))\n", i + 1)
    };
    let code = kernel("%x = load volatile i64, ptr addrspace(1) @g\nstore i64 %x, ptr addrspace(1) %p");
    let globals = "@a0 = addrspace(1) constant i8 7\n@g = addrspace(1) constant ptr addrspace(1) @a30\n";
    for flags in [&[], VULKAN] {
        assert_compiles(&(repeat(30, twice) + globals + &code), flags);
    }
}

#[test]
fn size_of_a_type() {
    assert_refused("@g = external global [4000000000 x [4000000000 x i8]]", &[], "2^60 bytes");
}

#[test]
fn size_of_a_variable_with_a_count() {
    let head = "spvisel-mir 1\ntarget \"spirv64\"\nstage read\n";
    let body = "func @k() entry(Kernel) {\n^bb0:\n%p = G_ALLOCA i64, 8, i64 -1\nG_RET\n}\n";
    assert_refused(format!("{head}{body}"), VULKAN, "2^60 bytes");
}

#[test]
fn fields_of_an_abbreviation_in_bitcode() {
    // The magic number, then the definition of an abbreviation that claims over 2^20 fields.
    assert_refused(b"BC\xc0\xde\xfe\xff\xff\x03\0\0\0\0\0\0\0\0", &[], "bad record");
}

#[test]
fn growth_by_inlining() {
    let call = |i: usize| format!("call void @f{i}(ptr addrspace(1) %p)\n");
    let doubling = |attribute: &str| {
        let level =
            |i| format!("define void @f{i}(ptr addrspace(1) %p) {attribute} {{\n{0}{0}ret void\n}}\n", call(i + 1));
        let leaf = "define void @f40(ptr addrspace(1) %p) {\nstore volatile i32 0, ptr addrspace(1) %p\nret void\n}\n";
        repeat(40, level) + leaf + &kernel(&call(0))
    };
    assert_compiles(&doubling(""), VULKAN);
    assert_refused(doubling("alwaysinline"), VULKAN, "4000000 instructions");
}

/// A function with a phi that is split into 8,192, each of which lists all `count` predecessors.
fn wide_phi(name: &str, count: usize) -> String {
    let blocks = repeat(count, |i| format!("b{i}: br i1 %c, label %join, label %b{}\n", i + 1));
    let inputs = repeat(count, |i| format!("[ %x, %b{i} ], "));
    let ty = "<4096 x i128>";
    let end = format!("b{count}: br label %join\njoin: %y = phi {ty} {inputs}[ zeroinitializer, %b{count} ]\n");
    format!("define {ty} @{name}({ty} %x, i1 %c) {{\nbr label %b0\n{blocks}{end}ret {ty} %y\n}}\n")
}

#[test]
fn growth_by_expansion() {
    assert_refused(wide_phi("f", 2100), &[], "this function by over 8000000 words");
    assert_refused(repeat(100, |i| wide_phi(&format!("f{i}"), 100)), &[], "the module by over 8000000 words");
}

#[test]
fn parts_of_a_value() {
    let copy = |ty| {
        kernel(&format!(
            "%x = load {ty}, ptr addrspace(1) %p\n%y = insertvalue {ty} %x, i24 1, 0\nstore {ty} %y, ptr addrspace(1) %q"
        ))
    };
    assert_refused(copy("[4000000000 x i24]"), &[], "16383 parts");
}

#[test]
fn accesses_for_one_value_on_vulkan() {
    let ty = "[4000 x [4000 x i32]]";
    let code = format!(
        "%x = load {ty}, ptr addrspace(1) %p\n%y = insertvalue {ty} %x, i32 %n, 0, 0\nstore {ty} %y, ptr addrspace(1) %q"
    );
    assert_refused(kernel(&code), VULKAN, "65536 separate accesses");
}

#[test]
fn accesses_for_all_values_on_vulkan() {
    let ty = "[60000 x i32]";
    let copy = |i| {
        format!(
            "%x{i} = load {ty}, ptr addrspace(1) %p\n%y{i} = insertvalue {ty} %x{i}, i32 %n, 0\nstore {ty} %y{i}, ptr addrspace(1) %q\n"
        )
    };
    let bytes = "store i8 0, ptr addrspace(1) %p\nstore i8 0, ptr addrspace(1) %q";
    assert_refused(kernel(&(repeat(300, copy) + bytes)), VULKAN, "1048576 separate accesses");
}

#[test]
fn addresses_in_memory_with_32_bit_pointers_on_vulkan() {
    let table = |count: usize, mebibytes: usize| {
        let words = mebibytes << 18;
        let entry = |i| {
            format!(
                "%v{i} = alloca [{words} x i32]\n%at{i} = getelementptr ptr, ptr %table, i32 {i}\nstore ptr %v{i}, ptr %at{i}\n"
            )
        };
        let read = "%at = getelementptr ptr, ptr %table, i32 %n\n%v = load ptr, ptr %at\nstore volatile i32 0, ptr %v";
        kernel(&format!("%table = alloca [16 x ptr]\n{}{read}", repeat(count, entry)))
    };
    let flags = [VULKAN, &["--mtriple=spirv32"]].concat();
    assert_compiles(&table(15, 239), &flags);
    assert_compiles(&table(16, 1), &flags);
    assert_refused(table(16, 256), &flags, "this variable may take");
}

#[test]
fn size_of_an_initializer_on_vulkan() {
    let table =
        |n| format!("@g = addrspace(2) constant {{ i8, [{n} x i32] }} {{ i8 1, [{n} x i32] zeroinitializer }}\n");
    let read = "%at = getelementptr i32, ptr addrspace(2) @g, i32 %n\n%x = load i32, ptr addrspace(2) %at";
    let code = kernel(&format!("{read}\nstore i32 %x, ptr addrspace(1) %p"));
    assert_compiles(&(table(70_000) + &code), VULKAN);
    assert_refused(table(1 << 25) + &code, VULKAN, "at most 65532 elements");
    let variable = table(1 << 25).replace("addrspace(2) constant", "addrspace(1) global");
    assert_refused(variable + &kernel("store i32 %n, ptr addrspace(1) @g"), VULKAN, "134217728 bytes");
}

#[test]
fn choices_between_variables_on_vulkan() {
    let mut code =
        repeat(600, |i| format!("%v{i} = alloca [2 x i32]\n")) + "%s0 = getelementptr i32, ptr %v0, i32 %n\n";
    for i in 1..600 {
        writeln!(code, "%c{i} = icmp eq i32 %n, {i}\n%s{i} = select i1 %c{i}, ptr %v{i}, ptr %s{}", i - 1).unwrap();
    }
    code += &repeat(600, |i| format!("store volatile i32 {i}, ptr %s599\n"));
    assert_compiles(&kernel(&code), VULKAN);

    // Unlike variables, buffers cannot share an array.
    let buffers = repeat(600, |i| format!("ptr addrspace(1) %b{i}, "));
    let choice = |i| {
        let next = format!("ptr addrspace(1) %s{}", i + 1);
        format!("%s{} = select i1 %c, ptr addrspace(1) %b{i}, ptr addrspace(1) %s{i}\nstore i32 1, {next}\n", i + 1)
    };
    let code = repeat(600, choice);
    let input = format!("define spir_kernel void @k({buffers}ptr addrspace(1) %s0, i1 %c) {{\n{code}ret void\n}}");
    assert_refused(input, VULKAN, "262144 accesses");
}

#[test]
fn nesting_of_control_flow_on_vulkan() {
    let loops = |depth: usize| {
        let headers = repeat(depth, |i| format!("br label %head{i}\nhead{i}:\n"));
        let latch = |i| {
            format!(
                "%c{i} = load volatile i32, ptr addrspace(1) %p\n%t{i} = icmp eq i32 %c{i}, 0\nbr i1 %t{i}, label %head{i}, label %exit{i}\nexit{i}:\n"
            )
        };
        kernel(&(headers + &repeat(depth, |i| latch(depth - 1 - i))))
    };
    assert_compiles(&loops(500), VULKAN);
    assert_refused(loops(1100), VULKAN, "1023");
}

#[test]
fn universal_limits_of_spirv() {
    let cases = repeat(16_384, |i| format!("i32 {i}, label %case\n"));
    const PRINTF: &str = "declare i32 @printf(ptr addrspace(2), ...)";
    let printf = format!("call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) %s, {})", list(255, "i32 1"));
    let array = format!("%a: [65533 x i8] = OpCompositeConstruct {}", list(65_533, "i8 1"));
    let inputs = [
        (format!("define void @f({}) {{ ret void }}", list(256, "i8")), "parameters"),
        (format!("@g = addrspace(1) global {{ {} }} undef", list(16_384, "i8")), "members"),
        (format!("@{} = addrspace(1) global i8 0", "x".repeat(65_536)), "characters"),
        (format!("define void @f(ptr addrspace(2) %s) {{ {printf} ret void }} {PRINTF}"), "256 arguments"),
        (
            format!("spvisel-mir 1 stage select for opencl3.0 func @f() external {{\n{array}\nOpReturn }}"),
            "words in an instruction",
        ),
        (repeat(65_536, |i| format!("@g{i} = addrspace(1) global i8 0\n")), "global variables"),
        (
            format!("define void @f(ptr %p) {{ store [65533 x i8] c\"{}\", ptr %p ret void }}", "x".repeat(65_533)),
            "elements",
        ),
        (
            kernel(&format!(
                "switch i32 %n, label %end [{cases}]\ncase: store i8 0, ptr addrspace(1) %p\nbr label %end\nend:"
            )),
            "cases",
        ),
    ];
    support::check_all(&inputs, |(input, words)| {
        assert_refused(input, &[], words);
        Ok(())
    });
}

#[test]
#[ignore = "needs half a minute in a debug build"]
fn ids_and_local_variables() {
    let parameters = list(255, "i8");
    let variables = repeat(524_288, |i| format!("%{i}: $p = OpVariable 7\n"));
    let header = "spvisel-mir 1 stage select for opencl3.0 type $p = ptr(Function)";
    let inputs = [
        (repeat(16_330, |i| format!("define void @f{i}({parameters}) {{ ret void }}\n")), "allows 4194302"),
        (format!("{header} func @f() external {{\n{variables}OpReturn }}"), "allows 524287"),
    ];
    for (input, words) in inputs {
        assert_refused(input, &[], words);
    }
}

#[test]
fn a_function_of_100_000_blocks_needs_little_stack() {
    let step = |i| {
        format!("br i1 %c, label %t{i}, label %j{i}\nt{i}: store i32 %n, ptr addrspace(1) %p\nbr label %j{i}\nj{i}:\n")
    };
    let input = kernel(&format!("%c = icmp eq i32 %n, 0\n{}", repeat(50_000, step)));
    support::check_all(&[&[], VULKAN], |flags| compile(&input, flags).map(drop));
}

#[test]
fn limits_on_rule_files() {
    let tree = repeat(13, |i| format!("defvar t{} = (G_ADD t{i}, t{i});\n", i + 1));
    let rival = |i| format!("def : Combine<(G_UREM $x, {i}), (G_COPY $x)>;\n");
    let files = [
        (format!("defvar x = {}1{};", "[".repeat(10_000), "]".repeat(10_000)), "100 deep"),
        ("defvar x = !listsplat(0, 4000000000);".into(), "10000000 values"),
        (format!("defvar t0 = (G_COPY $x);\n{tree}def : Combine<(G_BSWAP $x), t13>;"), "too large"),
        (repeat(1001, rival), "1000 rules"),
        ("def : Combine<(G_ADD $x, $y), (G_ADD $y, $x)> { let Priority = 99; }".into(), "without end"),
    ];
    support::check_all(&files, |(rules, words)| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("include \"spvisel.td\"\n{rules}")).unwrap();
        assert_refused(doubling("i32"), &["--rules", file.path().to_str().unwrap()], words);
        Ok(())
    });
}

#[test]
fn limits_of_the_interpreter() {
    let recursion = "define void @f() {\ncall void @f()\nret void\n}\n".to_owned() + &kernel("call void @f()");
    let launches = [
        (kernel("%a = alloca [2000000000 x i8]"), "--local=1", "1073741824 bytes"),
        (kernel("%x = freeze [2000000 x i8] zeroinitializer"), "--local=1", "1048576 bytes"),
        (recursion, "--local=1", "10000 deep"),
        (kernel(""), "--local=65537", "65536 invocations"),
        (kernel("br label %again\nagain: br label %again\nend:"), "--max-steps=100", "100 steps"),
    ];
    for (input, flag, words) in launches {
        let mut run = capped(&["run", "-", "buffer:i32:1", "buffer:i32:1", "value:i32=0", flag]);
        let message = support::filter(&mut run, input.as_bytes()).unwrap_err();
        assert!(message.contains(words), "{message}");
    }
}

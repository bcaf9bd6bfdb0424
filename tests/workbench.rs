//! `--explain`, `--stats`, `--report`, `spvisel rules` and `spvisel prove`.

mod support;

use std::fs;
use std::process::Command;
use std::time::Duration;

use regex::Regex;
use serde_json::Value;
use spvisel::explain::{Report, Stats};
use spvisel::{Compiler, Stage};

const KERNEL: &str = "target triple = \"spirv64\"
define spir_kernel void @\"k</script>\"(ptr addrspace(1) %p, i24 %a) {
entry:
  br label %loop
loop:
  %x = load i24, ptr addrspace(1) %p
  %sum = add i24 %x, %a
  %same = or i24 %sum, 0
  store i24 %same, ptr addrspace(1) %p
  %again = icmp ult i24 %sum, 9
  br i1 %again, label %loop, label %end
end:
  ret void
}";

/// The exit status, the standard output and the standard error.
fn spvisel(arguments: &[&str], input: &str) -> (i32, String, String) {
    let output = support::pipe(support::spvisel().args(arguments), input.as_bytes());
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    (output.status.code().unwrap(), stdout, stderr)
}

fn assert_matches(text: &str, pattern: &str) {
    assert!(Regex::new(pattern).unwrap().is_match(text), "`{pattern}` is not in:\n{text}");
}

#[test]
fn explanations_give_the_line_and_each_rule() {
    let (_, text, _) = spvisel(&["-", "--explain"], KERNEL);
    let steps =
        r"\s+;   legalize: widen_G_ADD \(legalize/widen.td:\d+\)\n\s+;   select: \S+ \(select/integer.td:\d+\)\n";
    assert_matches(&text, &format!(r"OpIAdd .*\n\s+; <stdin>:7: %sum = add i24 %x, %a\n{steps}"));
    assert_matches(&text, r"; needs Int8, for .* at <stdin>:\d");
    let code = |text: &str| text.lines().filter(|line| !line.trim().starts_with(';')).collect::<String>();
    assert_eq!(code(&text), code(&spvisel(&["-"], KERNEL).1));
    assert_eq!(spvisel(&["-", "--explain", "--filetype=null"], KERNEL).2, text);
}

fn hits(stats: &Value, name: &str) -> u64 {
    let rule = stats["rules"].as_array().unwrap().iter().find(|rule| rule["name"] == name);
    rule.map_or(0, |rule| rule["hits"].as_u64().unwrap())
}

#[test]
fn statistics_add_up_over_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let [a, b, out] = ["a.ll", "b.ll", "out"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    [&a, &b].into_iter().for_each(|path| fs::write(path, KERNEL).unwrap());
    let stats: Value = serde_json::from_str(&spvisel(&[&a, &b, "--out-dir", &out, "--stats=json"], "").2).unwrap();
    assert_eq!((hits(&stats, "widen_G_ADD"), hits(&stats, "g_or_zero")), (2, 2));
    assert_eq!([0, 2].map(|stage| stats["stages"][stage]["instructions"].as_u64()), [Some(16), Some(14)]);
    assert_eq!(stats["words"], fs::read(format!("{out}/a.spv")).unwrap().len() / 2);
    assert_matches(
        &spvisel(&["-", "--stats"], KERNEL).2,
        r"(?s)\nread +8 .*\n +1  g_or_zero \(combines/integer.td:\d+\)",
    );
}

#[test]
fn rules_count_in_the_reader_and_in_functions_that_are_inlined() {
    let source = "target triple = \"spirv64\"
        define internal i32 @f(i32 %x) {
          %y = call i32 @llvm.ctpop.i32(i32 %x)
          ret i32 %y
        }
        define spir_kernel void @k(ptr addrspace(1) %p, i32 %x) {
          %y = call i32 @f(i32 %x)
          store i32 %y, ptr addrspace(1) %p
          ret void
        }
        declare i32 @llvm.ctpop.i32(i32)";
    assert_matches(&spvisel(&["-", "--stats", "--target-env=vulkan1.3"], source).2, r" 1  \S*ctpop\S* \(intrinsics/");
}

#[test]
fn rules_are_listed_with_their_places() {
    assert_eq!(
        spvisel(&["rules", "tests/rules/wrong.td"], "").1,
        "forget_the_sign\tCombines\ttests/rules/wrong.td:4\n"
    );
    assert_matches(
        &spvisel(&["rules", "--only", "widen_G_ADD"], "").1,
        r"^widen_G_ADD\tWidenings\tlegalize/widen.td:\d+\n$",
    );
}

fn report() -> String {
    spvisel(&["-", "--target-env=vulkan1.3", "--filetype=null", "--report", "-"], KERNEL).1
}

#[test]
fn the_report_links_each_instruction_to_its_line() {
    let page = report();
    assert_eq!(page.matches("</script>").count(), 2);
    let data = Regex::new(r#"application/json">(.*)</script>"#).unwrap().captures(&page).unwrap();
    let data: Value = serde_json::from_str(&data[1]).unwrap();
    let columns = data["functions"][0]["columns"].as_array().unwrap();
    let rows: Vec<&Value> = columns.iter().flat_map(|column| column["rows"].as_array().unwrap()).collect();
    let comparison = rows.iter().rfind(|row| row["text"].as_str().unwrap().contains("OpULessThan")).copied();
    let source =
        |row: &&Value| rows.iter().copied().find(|other| row["from"].is_string() && other["key"] == row["from"]);
    let texts: Vec<_> = std::iter::successors(comparison, source).map(|row| row["text"].as_str().unwrap()).collect();
    assert_matches(&texts.join("|"), r"^(.*OpULessThan.*\|){2}(.*G_ICMP_ULT.*\|){4} +10  %again = icmp ult");
}

#[test]
#[ignore = "needs chromium"]
fn the_report_works_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let script = "<script>
        const row = find('#stages');
        const measure = () => `<p>overflow ${row.scrollWidth > row.clientWidth}, output in view ${
            find('section.output').getBoundingClientRect().right <= innerWidth}</p>`;
        const before = measure();
        find('#all').click();
        find('input[name=read]').click();
        find('#line7').click();
        document.body.insertAdjacentHTML('beforeend', before + measure());
    </script></body>";
    fs::write(&page, report().replace("</body>", script)).unwrap();
    let mut browser = Command::new("chromium");
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--window-size=1500,900",
    ]);
    browser.args(["--disable-background-networking", "--disable-component-update", "--dump-dom"]);
    // Chromium has no sandbox for root.
    let is_root = support::filter(Command::new("id").arg("-u"), b"").unwrap() == b"0\n";
    browser.args(is_root.then_some("--no-sandbox")).arg(format!("--user-data-dir={}", folder.path().display()));
    let dom = String::from_utf8(support::filter(browser.arg(&page), b"").unwrap()).unwrap();
    assert_matches(&dom, "<p>overflow false, output in view true</p><p>overflow true, output in view true</p>");
    assert_matches(&dom, r#"(?s)data-name="read" hidden="">.*class="pass" data-name="[-\w]+">"#);
    assert_matches(&dom, r#"<option>k&lt;/script&gt;</option>"#);
    assert_matches(&dom, r#"id="word\d+" class="linked">[^<]*OpIAdd"#);
    assert_matches(&dom, r#"(?s)After structuring.*<rect [^>]*class="loop""#);
    assert_eq!(
        dom.matches(r#"class="bar">"#).count(),
        6 + spvisel::Pass::all().iter().filter(|pass| pass.serves("vulkan1.3".parse().unwrap())).count()
    );
}

#[test]
#[ignore = "needs z3"]
fn a_wrong_rule_gets_a_counterexample() {
    let (status, text, _) = spvisel(&["prove", "tests/rules/wrong.td"], "");
    assert_eq!(status, 1);
    assert_matches(&text, r"^forget_the_sign \(tests/rules/wrong.td:4\): counterexample at 8, 16, 32, 64\n");
    let numbers = Regex::new(" is 0x(..)\n").unwrap();
    let values: Vec<u8> = numbers.captures_iter(&text).map(|it| u8::from_str_radix(&it[1], 16).unwrap()).collect();
    let [x, count, old, new] = values[..] else { panic!("{text}") };
    assert!(old == (x as i8 >> count) as u8 && new == x >> count && old != new, "{text}");
}

#[test]
#[ignore = "needs z3"]
fn right_rules_are_proved() {
    let (status, text, _) = spvisel(&["prove", "tests/rules/right.td", "--widths", "16"], "");
    assert!(status == 0 && text.matches("): proved at 16\n").count() == 4, "{text}");
}

#[test]
#[ignore = "needs z3"]
fn subtle_mistakes_are_found() {
    for (rule, verdict) in [
        ("(G_SELECT $c, Bool:$x, 0), (G_AND $c, $x)", "the result is poison"),
        ("(G_ADD (G_SUB $x, $y), $z), (G_SUB (Flags Inherited), (G_ADD $x, $z), $y)", "the result is poison"),
        ("(G_MUL $x, 0), (G_UREM 0, $x)", "the result has undefined behaviour"),
        ("(G_XOR (G_FCMP_OLT $a, $b), -1), (G_FCMP_OGE $a, $b)", "counterexample at 16"),
        ("(G_FMINIMUM $a, $b), (G_FMINNUM $a, $b), [nnan]", "counterexample at 16"),
        ("(G_UREM $x, Constant:$c), (G_AND $x, (G_SUB $c, 1)), [Holds<(G_ICMP_ULT $c, 4)>]", "is 0x0003"),
        ("(G_SUB $x, $x), (Undef)", "counterexample at 16"),
        ("(G_ICMP_EQ $x, $x), (Let $x)", "where i1 is wanted"),
        ("(G_FADD $x, (Real \"0.0\")), (Let $x)", "%0 is -0.0 (0x8000)"),
        ("(G_FADD $x, (Real \"0.0\")), (Let $x), [nsz]", "proved at 16"),
        ("(G_FSUB $x, $x), (Typed $x, 0)", "the pattern is NaN"),
        ("(G_FSUB $x, $x), (Typed $x, 0), [nnan]", "proved at 16"),
        ("(G_FADD $x, $y), (G_FADD (Flags nsz), $x, $y)", "counterexample at 16"),
        ("(G_FADD (G_FMUL $a, $b), $c), (G_FMA $a, $b, $c)", "counterexample at 16"),
        ("(G_FADD (G_FMUL $a, $b), $c), (G_FMA $a, $b, $c), [contract]", "proved at 16"),
        ("(G_FMUL (G_FMUL $a, $b), $c), (G_FMUL $a, (G_FMUL $c, $b)), [reassoc]", "proved at 16"),
        ("(G_FDIV $a, $b), (G_FMUL $a, (G_FDIV 1, $b)), [arcp]", "proved at 16"),
        ("(G_FSIN $x), (G_FCOS $x)", "not covered: it rests on the values of G_FCOS"),
    ] {
        let (_, text, errors) =
            spvisel(&["prove", "-", "--widths", "16"], &format!("include \"spvisel.td\"\ndef r : Combine<{rule}>;"));
        assert!(text.contains(verdict), "{rule}: {text}{errors}");
    }
}

#[test]
#[ignore = "needs z3"]
fn a_builtin_is_held_to_its_meaning() {
    for (result, verdict) in [
        ("(G_LSHR (G_ADD $x, $y), 1)", "counterexample at 16"),
        ("(G_ADD (G_AND $x, $y), (G_LSHR (G_XOR $x, $y), 1))", "proved at 16"),
    ] {
        let file = format!("include \"spvisel.td\"\ndef r : Builtin<\"hadd\", (args UInt:$x, $y), {result}>;");
        let (_, text, errors) = spvisel(&["prove", "-", "--widths", "16"], &file);
        assert!(text.contains(verdict), "{result}: {text}{errors}");
    }
}

#[test]
#[ignore = "needs z3"]
fn built_in_combines_and_expansions_are_right() {
    for (only, width) in [
        ("combines/", "8"),
        ("legalize/widen", "8"),
        ("narrow_G_ICMP", "64"),
        ("vulkan_Op", "16"),
        ("select/float", "16"),
        ("builtins/integer", "8"),
        ("vulkan_CL_s_max", "8"),
    ] {
        let (status, text, errors) = spvisel(&["prove", "--only", only, "--widths", width, "--timeout", "2"], "");
        assert!(status == 0 && text.contains(&format!("proved at {width}")), "{text}{errors}");
    }
}

#[test]
fn proving_without_a_solver_says_so() {
    let output = support::pipe(support::spvisel().args(["prove", "tests/rules/wrong.td"]).env("PATH", ""), b"");
    assert_matches(&String::from_utf8_lossy(&output.stderr), "cannot run z3");
}

#[test]
fn a_module_that_failed_half_way_can_still_be_shown() {
    let mut shown = 0;
    for case in support::case::all().iter().filter(|case| case.is_error() && !case.is_hlsl()) {
        for options in [case.options(), case.options().target_env("vulkan1.3")] {
            let Ok(compiler) = Compiler::new(options.explain(true)) else { continue };
            let Ok(mut module) = compiler.read(&case.name, case.source.as_bytes()) else { continue };
            if compiler.run_until(&mut module, Stage::Select).is_err() {
                let (mut stats, mut report) = (Stats::default(), Report::default());
                for _ in 0..2 {
                    stats.add_stage(&module, Duration::MAX);
                    report.add_stage(&module, Duration::MAX);
                }
                assert!(module.to_string().starts_with("spvisel-mir") && report.to_html().contains(&case.name));
                assert!(stats.to_json().contains("\"modules\":2"));
                shown += 1;
            }
        }
    }
    assert!(shown > 10, "{shown}");
}

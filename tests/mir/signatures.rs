//! Each row of `signatures.txt` and `stages.txt` is a valid module and, with one change, one that must be refused.

use spvisel::{Compiler, ErrorKind, Options};

use crate::support;

/// A module as it should be, as it should not be, and what the refusal says.
struct Row {
    line: &'static str,
    right: String,
    wrong: String,
    cause: &'static str,
}

/// Keeps one side of each `«right¦wrong»`.
fn choose(text: &str, side: usize) -> String {
    let mut pieces = text.split(['«', '»']).enumerate();
    std::iter::from_fn(|| pieces.next().map(|(at, piece)| piece.split('¦').nth(at % 2 * side).unwrap())).collect()
}

fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    let files = [include_str!("signatures.txt"), include_str!("stages.txt")];
    for section in files.iter().flat_map(|file| file.split("\n== ").skip(1)) {
        let (template, lines) = section.split_once("\n--\n").unwrap();
        for line in lines.lines().filter(|line| !line.is_empty()) {
            let (text, cause) = line.split_once(" => ").unwrap();
            let module = template.split_once('\n').unwrap().1.replace("ROW", text);
            rows.push(Row { line, right: choose(&module, 0), wrong: choose(&module, 1), cause });
        }
    }
    rows
}

fn compile(source: &str) -> spvisel::Result<Vec<u32>> {
    let compiler = Compiler::new(Options::new().verify(true).extensions("all").debug_info(true).optimize(false))?;
    Ok(compiler.compile(compiler.read("row", source)?)?.into_words())
}

#[test]
fn one_wrong_type_or_setting_is_refused_with_its_cause() {
    support::check_all(&rows(), |row| {
        compile(&row.right).map_err(|error| format!("{}\n  right: {error}", row.line))?;
        match compile(&row.wrong) {
            Err(error) if error.kind() != ErrorKind::Internal && error.message().contains(row.cause) => Ok(()),
            outcome => Err(format!("{}\n  wrong: {:?}", row.line, outcome.err().map(|error| error.to_string()))),
        }
    });
}

#[test]
#[ignore = "needs spirv-val"]
fn the_right_side_of_each_row_is_valid() {
    support::check_all(&rows(), |row| {
        let words = compile(&row.right).map_err(|error| error.to_string())?;
        let env = row.right.contains("vulkan").then_some("vulkan1.3");
        support::validate(&words, env).map_err(|why| format!("{}\n  {why}", row.line))
    });
}

#[test]
fn a_rule_file_cannot_select_an_ill_typed_instruction() {
    let source = "spvisel-mir 1 func @f(%x: f32) -> f32 external { %y = G_FADD %x, %x G_RET %y }";
    let mut compiler = Compiler::new(Options::new().verify(true)).unwrap();
    let rules = "include \"spvisel.td\"\ndef wrong : Select<(G_FADD $a, $b), (OpIAdd $a, $b)> { let Priority = 9; }";
    compiler.add_rules("wrong.td", rules, |_| None).unwrap();
    let error = compiler.compile(compiler.read("input", source).unwrap()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
    assert_eq!(error.message(), "the result of OpIAdd must be an integer, not `f32`");
}

//! The TableGen reader on its own.

use crate::{read, reader};

pub const EVERY_CONSTRUCT: &str = include_str!("every_construct.td");

fn listing(text: &str) -> Vec<String> {
    let records = read(text).unwrap();
    let line = |record: &reader::Record| {
        record.fields().fold(record.name.clone(), |line, (name, value)| format!("{line} {name}={value}"))
    };
    records.all().map(line).collect()
}

#[test]
fn constructs_have_their_meaning() {
    let records = read(EVERY_CONSTRUCT).unwrap();
    for (record, field, value) in [
        ("late", "Next", "8"),
        ("late", "Label", r#""n1""#),
        ("named", "Own", r#""named""#),
        ("by_name", "Label", r#""x""#),
        ("outer_let", "Next", "4"),
        ("second_pair", "Label", r#""pair""#),
        ("pair_third", "N", "2"),
        ("nested_inner_leaf", "N", "6"),
        ("nested_leaf", "Marked", "1"),
        ("operators", "Lists", "[2, 4, 32, 6, 16, 3, 1, 2, 9, 9]"),
        ("operators", "Integers", "[-1, 3, 16, -4, 15, 3, 2, 0]"),
        ("operators", "Text", r#""Abyoybcnumbers""#),
        ("operators", "Chosen", "16"),
    ] {
        assert_eq!(records.get(record).unwrap().get(field).unwrap().to_string(), value, "{record}.{field}");
    }
    assert!(records.get("taken").is_some() && records.get("not_taken").is_none() && records.get("never").is_none());
    let defm_line = EVERY_CONSTRUCT.lines().position(|line| line.starts_with("defm pair")).unwrap() + 1;
    assert_eq!(records.get("pair_first").unwrap().at.line as usize, defm_line);
}

#[test]
fn a_file_reads_the_same_however_it_is_saved() {
    let saved = format!("\u{feff}{}", EVERY_CONSTRUCT.trim_end().replace("\n  ", "\n\t").replace('\n', "\r\n"));
    assert_eq!(listing(&saved), listing(EVERY_CONSTRUCT));
}

#[test]
fn mistakes_are_reported_at_their_place() {
    for (text, expected) in [
        ("def a : B;", "1:9: there is no class `B`"),
        ("def a;\ndef a;", "2:1: `a` is already defined, at test.td:1:1"),
        ("/* é */ def a { int x = \"s\"; }", "1:25: `\"s\"` is not of type `int`"),
        ("def a { let x = 1; }", "1:17: `a` has no field `x`"),
        ("class A<int n>; def a : A;", "1:25: `A` needs its argument `n`"),
        ("class A<int n>; def a : A<1, 2>;", "1:25: `A` takes only the arguments <n>"),
        ("class A<int bits>;", "1:13: expected a name, but TableGen reserves `bits`"),
        ("def a { int x = y; }", "1:17: `y` is not defined"),
        ("def a { int x = !div(1, 0); }", "1:17: `!div` cannot take the operands [1, 0]"),
        ("def a { string x = \"open\n; }", "1:20: this string does not end on its line"),
        ("include \"none.td\"", "1:1: cannot read \"none.td\""),
        ("#ifndef A\ndef a;\n", "3:1: `#endif` is missing"),
        ("def a {", "1:8: expected a name"),
    ] {
        assert_eq!(read(text).unwrap_err().to_string(), format!("test.td:{expected}"));
    }
}

#[test]
fn runaway_input_is_refused() {
    let chain = |step: &str| {
        let link = |i: usize| format!("defvar v{} = {};", i + 1, step.replace('@', &format!("v{i}")));
        format!("defvar v0 = \"x\"; {}", (0..200).map(link).collect::<String>())
    };
    for (text, cause) in [
        (format!("defvar a = {};", "[".repeat(100_000)), "nests more than"),
        (format!("defvar a = \"\"{};", " # \"\"".repeat(100_000)), "nests more than"),
        ("if 1 then ".repeat(100_000), "nests more than"),
        ("class A : A; def a : A;".to_owned(), "refers to itself"),
        ("def a { int x = 0; int y = x; let x = y; }".to_owned(), "refers to itself"),
        ("multiclass M { defm x : M; } defm m : M;".to_owned(), "refers to itself"),
        (chain("[@]"), "nests more than"),
        (chain("!strconcat(@, @)"), "expand to more than"),
        ("foreach i = 0...4000000000 in def : A;".to_owned(), "expand to more than"),
        ("defvar a = !listsplat(0, 4000000000);".to_owned(), "expand to more than"),
    ] {
        assert!(read(&text).unwrap_err().message.contains(cause), "{text:.60}");
    }
    let cycle = reader::read("a.td", "include \"a.td\"", &|_| Some("include \"a.td\"".into()));
    assert!(cycle.unwrap_err().message.contains("includes nest"));
}

#[test]
fn a_file_cut_short_gives_records_or_an_error_inside_it() {
    for end in (0..EVERY_CONSTRUCT.len()).step_by(7) {
        let text = &EVERY_CONSTRUCT[..end];
        assert!(read(text).err().is_none_or(|error| error.at.line as usize <= text.split('\n').count()));
    }
}

//! Turns the records that `printf` leaves in a buffer on Vulkan into text.
//!
//! ```text
//! strings: ["%s = %v2hhx\n", "pair"]    words: [0, 1, 10, 255]    =>    pair = a,ff
//! ```

use fish_printf::{Arg, printf_c_locale};

use crate::emit::reflect::{ArgumentKind, FormatArgument, Printf};

/// No width or precision may have more digits, since each makes that much text.
const MAX_DIGITS: usize = 4;

/// A kernel may have overwritten the buffer, so the text ends at the first record that makes no sense.
pub fn text(printf: &Printf, mut words: &[u32]) -> Vec<u8> {
    let mut text = Vec::new();
    while let Some(format) = words.split_off_first().and_then(|&index| printf.strings.get(index as usize)) {
        let size = |argument: &FormatArgument| argument.lanes as usize * words_of_lane(argument);
        let values = format.arguments.iter().map(|argument| Some((argument, words.split_off(..size(argument))?)));
        let Some(values) = values.collect::<Option<Vec<_>>>() else { break };
        let mut values = values.into_iter();
        let mut rest = format.text.as_str();
        while let Some(start) = rest.find('%') {
            let end = rest[start + 1..].find(|letter| "%diouxXfFeEgGaAcsp".contains(letter));
            let end = end.map_or(rest.len(), |end| start + end + 2);
            text.extend(rest[..start].bytes());
            let conversion = &rest[start..end];
            let converted = match conversion.ends_with('%') {
                true => Some(b"%".to_vec()),
                false => values.next().and_then(|(argument, words)| convert(printf, conversion, argument, words)),
            };
            // What OpenCL C leaves undefined is shown as it was written.
            text.extend(converted.unwrap_or_else(|| conversion.into()));
            rest = &rest[end..];
        }
        text.extend(rest.bytes());
    }
    text
}

/// Ends `text` with a line which says that a buffer of this many bytes was too small.
pub fn note_loss(text: &mut Vec<u8>, capacity: usize) {
    text.extend(text.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
    text.extend(format!("[the printf buffer of {capacity} bytes is full: more output is lost]\n").bytes());
}

fn words_of_lane(argument: &FormatArgument) -> usize {
    if argument.bits == 64 { 2 } else { 1 }
}

/// `conversion` is `%[flags][width][.precision][vector][length]letter`.
fn convert(printf: &Printf, conversion: &str, argument: &FormatArgument, words: &[u32]) -> Option<Vec<u8>> {
    let (layout, rest) = conversion.split_at(conversion.find(|it: char| it.is_ascii_alphabetic())?);
    let (length, letter) = rest.split_at_checked(rest.len() - 1)?;
    let bits = match length.trim_start_matches(|it: char| it == 'v' || it.is_ascii_digit()) {
        "hh" => argument.bits.min(8),
        "h" => argument.bits.min(16),
        _ => argument.bits,
    };
    let is_plain = |it: char| "%-+ #.".contains(it);
    if layout
        .split(is_plain)
        .any(|digits| digits.len() > MAX_DIGITS || digits.contains(|it: char| !it.is_ascii_digit()))
    {
        return None;
    }
    let lane = |words: &[u32]| {
        let value = words.iter().rev().fold(0, |value, &word| value << 32 | u64::from(word));
        let spare = 64u32.checked_sub(bits).filter(|&spare| spare < 64)?;
        let (letter, arg) = match (argument.kind, letter) {
            (ArgumentKind::Integer, "d" | "i") => (letter, Arg::SInt((value << spare) as i64 >> spare, 64)),
            (ArgumentKind::Integer, "o" | "u" | "x" | "X") => (letter, Arg::UInt(value << spare >> spare)),
            // One byte of UTF-8, which is no character by itself.
            (ArgumentKind::Integer, "c") if value as u8 >= 0x80 => return Some(vec![value as u8]),
            (ArgumentKind::Integer, "c") => ("s", Arg::String(char::from(value as u8).into())),
            (ArgumentKind::Float, _) if argument.bits == 64 => (letter, Arg::Float(f64::from_bits(value))),
            (ArgumentKind::Float, _) => (letter, Arg::Float(f32::from_bits(value as u32).into())),
            (ArgumentKind::String, "s") => {
                (letter, Arg::Str(printf.strings.get(value as usize).map_or("(null)", |string| &string.text)))
            }
            (ArgumentKind::String, "p") => ("s", Arg::Str("(pointer)")),
            _ => return None,
        };
        let mut text = String::new();
        printf_c_locale(&mut text, format!("{layout}{letter}").as_str(), &mut [arg]).ok()?;
        Some(text.into_bytes())
    };
    Some(words.chunks(words_of_lane(argument)).map(lane).collect::<Option<Vec<_>>>()?.join(&b','))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::reflect::Format;

    fn printed(format: &str, kind: ArgumentKind, bits: u32, words: &[u32]) -> String {
        let arguments = vec![FormatArgument { kind, bits, lanes: words.len() as u32 / bits.div_ceil(32) }];
        let strings =
            vec![Format { text: format.into(), arguments }, Format { text: "50%d é".into(), arguments: vec![] }];
        String::from_utf8(text(&Printf { set: 2, binding: 0, strings }, &[&[0], words].concat())).unwrap()
    }

    #[test]
    fn conversions_follow_opencl_c() {
        use ArgumentKind::{Float, Integer, String};
        assert_eq!(printed("é %+05d%%\n", Integer, 32, &[7]), "é +0007%\n");
        assert_eq!(printed("%hhd", Integer, 32, &[0x1ff]), "-1");
        assert_eq!(printed("%u", Integer, 32, &[u32::MAX]), "4294967295");
        assert_eq!(printed("%#v2hhx", Integer, 8, &[10, 255]), "0xa,0xff");
        assert_eq!(printed("%v2hd", Integer, 16, &[0xffff, 2]), "-1,2");
        assert_eq!(printed("%ld", Integer, 64, &[0, 1]), "4294967296");
        assert_eq!(printed("[%-3c]", Integer, 32, &[65]), "[A  ]");
        assert_eq!(printed("%.2v2hlf", Float, 32, &[0.5f32, f32::NEG_INFINITY].map(f32::to_bits)), "0.50,-inf");
        assert_eq!(printed("%a", Float, 64, &[0, 0x4008_0000]), "0x1.8p+1");
        assert_eq!(printed("%s!", String, 32, &[1]), "50%d é!");
    }

    #[test]
    fn what_does_not_fit_is_shown_as_written() {
        for format in ["%f", "%s", "%99999d", "%*d", "%", "%é", "%yé"] {
            assert_eq!(printed(format, ArgumentKind::Integer, 32, &[7]), format);
        }
        assert_eq!(printed("%d %d", ArgumentKind::Integer, 32, &[7]), "7 %d");
    }
}

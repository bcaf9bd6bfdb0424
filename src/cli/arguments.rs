//! The arguments of `spvisel run`, as the command line spells them.

use std::path::Path;

use half::f16;
use spvisel::runtime::{AddressMode, ChannelOrder, ChannelType, Extent, Format, Sampler};

use super::{Failure, files};

pub const HELP: &str = "\
Each argument is KIND:TYPE=NUMBERS, KIND:TYPE:COUNT for that many zeros, KIND:TYPE@FILE for the bytes of a file, or null.
KIND is buffer, value or local. TYPE is i8 to i64, u8 to u64, f16, f32 or f64.

Images and samplers are:
  image:ORDER:SIZE:TYPE, alone for zeros, or with =NUMBERS or @FILE
      ORDER is r, rg, rgba or bgra. SIZE is W, WxH or WxHxD. TYPE may also be unorm8, unorm16, snorm8 or snorm16.
  sampler, or sampler:WORDS, with any of linear, normalized, and one of edge, border, repeat and mirror

Examples:
  spvisel run saxpy.ll --global 4 value:f32=2 buffer:f32=1,2,3,4 buffer:f32:4
  spvisel run saxpy.ll --device vulkan --global 1000 value:f32=2 buffer:f32@x.bin buffer:f32:1000 --save 2=y.bin

Prints each buffer and image afterwards. Exit status: 1 for a trap, for undefined behaviour that the interpreter finds,
or for poison in a buffer.";

const SHAPE: &str =
    "write KIND:TYPE=NUMBERS, KIND:TYPE:COUNT or KIND:TYPE@FILE, as in buffer:f32=1,2.5 or buffer:i32:16";

const MAX_ZEROS: usize = 1 << 28;

#[derive(Clone)]
pub enum Argument {
    Buffer(Numbers),
    Value(Numbers),
    Local(usize),
    Null,
    Image(Extent, Format, Numbers),
    Sampler(Sampler),
}

#[derive(Clone)]
pub struct Numbers {
    pub element: Element,
    pub bytes: Vec<u8>,
    /// Where the bytes are to come from.
    file: Option<String>,
}

impl Numbers {
    /// As written out. A file holds plain bytes.
    pub fn is_one_number(&self) -> bool {
        self.file.is_none() && self.bytes.len() == self.element.1
    }
}

/// The type of an argument's numbers: `i`, `u` or `f`, and a size in bytes.
#[derive(Clone, Copy)]
pub struct Element(char, pub usize);

impl Element {
    fn named(name: &str) -> Result<Element, String> {
        match (name.chars().next(), name.get(1..).and_then(|bits| bits.parse::<usize>().ok())) {
            (Some(kind @ ('i' | 'u')), Some(bits @ 8))
            | (Some(kind @ ('i' | 'u' | 'f')), Some(bits @ (16 | 32 | 64))) => Ok(Element(kind, bits / 8)),
            _ => Err(format!("`{name}` is none of i8 to i64, u8 to u64, f16, f32 and f64")),
        }
    }

    pub fn is_float(self) -> bool {
        self.0 == 'f'
    }

    fn encode(self, text: &str) -> Option<u64> {
        match self {
            Element('f', 2) => text.parse().ok().map(|number| f16::from_f64(number).to_bits().into()),
            Element('f', 4) => text.parse().ok().map(|number: f32| number.to_bits().into()),
            Element('f', _) => text.parse().ok().map(f64::to_bits),
            Element(_, size) => {
                let number = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| i128::from_str_radix(hex, 16));
                number
                    .ok()
                    .filter(|number| (-1 << (size * 8 - 1)..1 << (size * 8)).contains(number))
                    .map(|it| it as u64)
            }
        }
    }

    pub fn show(self, bytes: &[u8]) -> String {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match self {
            Element('f', 2) => format!("{:?}", f16::from_bits(bits as u16)),
            Element('f', 4) => format!("{:?}", f32::from_bits(bits as u32)),
            Element('f', _) => format!("{:?}", f64::from_bits(bits)),
            Element('i', size) => ((bits << (64 - size * 8)) as i64 >> (64 - size * 8)).to_string(),
            _ => bits.to_string(),
        }
    }

    /// `contents` is `=NUMBERS`, `:COUNT` or `@FILE`.
    fn numbers(self, contents: &str) -> Result<Numbers, String> {
        let mut numbers = Numbers { element: self, bytes: Vec::new(), file: None };
        match contents.split_at_checked(1).ok_or(SHAPE)? {
            ("@", file) => numbers.file = Some(file.to_owned()),
            (":", count) => {
                let most = MAX_ZEROS / self.1;
                let count = count.parse().ok().filter(|&count: &usize| count <= most);
                numbers.bytes.resize(count.ok_or(format!("the count should be a number up to {most}"))? * self.1, 0);
            }
            (_, list) => {
                for number in list.split(',').map(str::trim) {
                    let bits = self.encode(number).ok_or(format!("`{number}` is no {}{}", self.0, 8 * self.1))?;
                    numbers.bytes.extend(&bits.to_le_bytes()[..self.1]);
                }
            }
        }
        Ok(numbers)
    }
}

/// A type's name, and what follows it.
fn split_type(text: &str) -> (&str, &str) {
    text.split_at(text.find([':', '=', '@']).unwrap_or(text.len()))
}

pub fn parse(text: &str) -> Result<Argument, String> {
    let (kind, rest) = text.split_once(':').unwrap_or((text, ""));
    let (name, contents) = split_type(rest);
    let numbers = || Element::named(name)?.numbers(contents);
    match kind {
        "null" if text == kind => Ok(Argument::Null),
        "sampler" => sampler(rest).map(Argument::Sampler),
        _ if contents.is_empty() => Err(SHAPE.to_owned()),
        "image" => image(rest),
        "buffer" => numbers().map(Argument::Buffer),
        "value" => numbers().map(Argument::Value),
        "local" if contents.starts_with(':') => numbers().map(|zeros| Argument::Local(zeros.bytes.len())),
        "local" => Err("local memory starts undefined, so it takes a count, as in local:f32:64".to_owned()),
        _ => Err(format!("`{kind}` is none of buffer, value and local, nor of null, image and sampler")),
    }
}

fn image(text: &str) -> Result<Argument, String> {
    let [order, size, rest] = text.splitn(3, ':').collect::<Vec<_>>()[..] else {
        return Err("write image:ORDER:SIZE:TYPE, as in image:rgba:640x480:unorm8@photo.raw".to_owned());
    };
    let order = match order {
        "r" => ChannelOrder::R,
        "rg" => ChannelOrder::Rg,
        "rgba" => ChannelOrder::Rgba,
        "bgra" => ChannelOrder::Bgra,
        _ => return Err(format!("`{order}` is none of r, rg, rgba and bgra")),
    };
    let size: Vec<u32> = size
        .split('x')
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| format!("`{size}` is no size such as 640x480"))?;
    let (name, contents) = split_type(rest);
    let (ty, stored_as) = match name {
        "unorm8" => (ChannelType::Unorm8, "u8"),
        "unorm16" => (ChannelType::Unorm16, "u16"),
        "snorm8" => (ChannelType::Snorm8, "i8"),
        "snorm16" => (ChannelType::Snorm16, "i16"),
        "i8" => (ChannelType::I8, name),
        "i16" => (ChannelType::I16, name),
        "i32" => (ChannelType::I32, name),
        "u8" => (ChannelType::U8, name),
        "u16" => (ChannelType::U16, name),
        "u32" => (ChannelType::U32, name),
        "f16" => (ChannelType::F16, name),
        "f32" => (ChannelType::F32, name),
        _ => return Err(format!("an image has no channels of `{name}`")),
    };
    let format = Format(order, ty);
    let element = Element::named(stored_as)?;
    let count = size.iter().fold(format.size() / element.1, |count, &size| count.saturating_mul(size as usize));
    let numbers = if contents.is_empty() { element.numbers(&format!(":{count}")) } else { element.numbers(contents) };
    Ok(Argument::Image(Extent::new(&size), format, numbers?))
}

fn sampler(words: &str) -> Result<Sampler, String> {
    words.split_terminator(',').try_fold(Sampler::default(), |sampler, word| match word {
        "linear" => Ok(Sampler { linear: true, ..sampler }),
        "normalized" => Ok(Sampler { normalized_coordinates: true, ..sampler }),
        "edge" => Ok(Sampler { address_mode: AddressMode::ClampToEdge, ..sampler }),
        "border" => Ok(Sampler { address_mode: AddressMode::ClampToBorder, ..sampler }),
        "repeat" => Ok(Sampler { address_mode: AddressMode::Repeat, ..sampler }),
        "mirror" => Ok(Sampler { address_mode: AddressMode::MirroredRepeat, ..sampler }),
        _ => Err(format!("`{word}` is none of linear, normalized, edge, border, repeat and mirror")),
    })
}

impl Argument {
    pub fn read_file(&mut self) -> Result<(), Failure> {
        let (Argument::Buffer(numbers) | Argument::Value(numbers) | Argument::Image(.., numbers)) = self else {
            return Ok(());
        };
        let Some(file) = &numbers.file else { return Ok(()) };
        numbers.bytes = files::read(Path::new(file))?;
        let Element(kind, size) = numbers.element;
        if !numbers.bytes.len().is_multiple_of(size) {
            let length = numbers.bytes.len();
            return Err(Failure::input(format!(
                "{file} has {length} bytes, which is no whole number of {kind}{}",
                8 * size
            )));
        }
        Ok(())
    }

    /// What a kernel can write.
    pub fn memory(&mut self) -> Option<&mut Numbers> {
        match self {
            Argument::Buffer(numbers) | Argument::Image(.., numbers) => Some(numbers),
            _ => None,
        }
    }
}

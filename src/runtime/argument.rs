//! What a launch passes, and whether an entry point takes it.

use std::any::TypeId;

use bytemuck::Pod;

use super::device::Handle;
use super::{AddressMode, Buffer, Device, Extent, Format, Image, Sampler, Texels};
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::{self, Binding, DescriptorKind, EntryPoint, ImageType, Number, Passing};

/// What a kernel can be given: a [`Buffer`], an [`Image`], a [`Sampler`], [`Local`] memory, [`Null`], or by value any
/// number, array or struct that is [`Pod`].
pub trait Argument {
    #[doc(hidden)]
    fn passed(&self) -> Passed<'_>;
}

/// Work-group memory of this many bytes, for a kernel's local pointer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Local(pub usize);

/// A null pointer, in the place of a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Null;

/// A value by its bytes, for a host that learns its type at run time.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Value(pub Vec<u8>);

/// No other crate can name this, so none can add a kind of argument.
pub struct Passed<'a>(pub(super) Arg<'a>);

#[derive(Clone, Copy)]
pub(super) enum Arg<'a> {
    /// With its type, if that is one of Rust's numbers.
    Value(&'a [u8], Option<Scalar>),
    Buffer(&'a Handle),
    Null,
    Local(usize),
    Image(&'a Handle, Extent, Format),
    Texels(Texels<'a>),
    Sampler(Sampler),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    Integer,
    Float,
}

impl Scalar {
    /// Those of 32 and 64 bits, which a literal can be by mistake. A `u16` may stand for a half.
    fn of<T: 'static>() -> Option<Scalar> {
        let integers = [TypeId::of::<i32>(), TypeId::of::<u32>(), TypeId::of::<i64>(), TypeId::of::<u64>()];
        let is_integer = integers.contains(&TypeId::of::<T>()) || TypeId::of::<T>() == TypeId::of::<usize>();
        let is_float = [TypeId::of::<f32>(), TypeId::of::<f64>()].contains(&TypeId::of::<T>());
        is_float.then_some(Scalar::Float).or(is_integer.then_some(Scalar::Integer))
    }

    fn describe(self, bytes: usize) -> String {
        format!("{} of {bytes} bytes", if self == Scalar::Float { "a float" } else { "an integer" })
    }
}

macro_rules! arguments {
    ($($(for<$element:ident>)? ($ty:ty): |$it:pat_param| $arg:expr;)*) => {$(
        impl$(<$element: Pod>)? Argument for $ty {
            fn passed(&self) -> Passed<'_> {
                let $it = self;
                Passed($arg)
            }
        }
    )*};
}

arguments! {
    for<T> (T): |value| Arg::Value(bytemuck::bytes_of(value), Scalar::of::<T>());
    for<T> (Buffer<T>): |buffer| Arg::Buffer(&buffer.handle);
    for<T> (Image<T>): |image| Arg::Image(&image.handle, image.extent(), image.format());
    for<T> (&Buffer<T>): |buffer| Buffer::passed(*buffer).0;
    for<T> (&Image<T>): |image| Image::passed(*image).0;
    (Value): |Value(bytes)| Arg::Value(bytes, None);
    (Null): |_| Arg::Null;
    (Local): |&Local(size)| Arg::Local(size);
    (Texels<'_>): |&texels| Arg::Texels(texels);
    (Sampler): |&sampler| Arg::Sampler(sampler);
}

impl Arg<'_> {
    fn describe(self) -> String {
        match self {
            Arg::Value(bytes, Some(scalar)) => scalar.describe(bytes.len()),
            Arg::Value(bytes, None) => format!("a value of {} bytes", bytes.len()),
            Arg::Buffer(_) => "a buffer".to_owned(),
            Arg::Null => "null".to_owned(),
            Arg::Local(size) => format!("{size} bytes of local memory"),
            Arg::Image(_, extent, _) => describe_image(&format!("{}D", extent.dimensions), extent.layers.is_some()),
            Arg::Texels(_) => "the texels of a buffer".to_owned(),
            Arg::Sampler(_) => "a sampler".to_owned(),
        }
    }

    fn is_of(self, device: &Device) -> bool {
        match self {
            Arg::Buffer(handle) | Arg::Image(handle, ..) | Arg::Texels(Texels { buffer: handle, .. }) => {
                device.owns(handle)
            }
            _ => true,
        }
    }
}

fn describe_image(dim: &str, is_array: bool) -> String {
    if is_array { format!("an array of {dim} images") } else { format!("a {dim} image") }
}

/// What an entry point takes in one place.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    Value(u32, Option<Number>),
    Buffer,
    Local,
    Image(&'a ImageType),
    Sampler,
    /// A descriptor that is never used, of which the reflection says no more.
    AnyResource,
    /// A pipe, a queue, an array of descriptors and the like.
    Unsupported,
}

impl<'a> Wanted<'a> {
    fn at(entry: &'a EntryPoint, passing: Passing, declared: Option<&'a reflect::Argument>) -> Wanted<'a> {
        match passing {
            _ if declared.is_some_and(|it| it.address) => Wanted::Buffer,
            Passing::PushConstant { size, .. } | Passing::Buffer { size, .. } | Passing::Value { size } => {
                Wanted::Value(size, declared.and_then(|it| it.number))
            }
            Passing::GlobalPointer => Wanted::Buffer,
            Passing::Local { .. } | Passing::LocalPointer => Wanted::Local,
            Passing::Image => declared.and_then(|it| it.image.as_ref()).map_or(Wanted::Unsupported, Wanted::Image),
            Passing::Sampler => Wanted::Sampler,
            Passing::Descriptor { set, binding } => entry.binding(set, binding).map_or(Wanted::AnyResource, Wanted::of),
            Passing::Handle => Wanted::Unsupported,
        }
    }

    fn of(binding: &'a Binding) -> Wanted<'a> {
        match (binding.kind, &binding.image) {
            _ if binding.count != Some(1) => Wanted::Unsupported,
            (DescriptorKind::StorageBuffer | DescriptorKind::UniformBuffer, _) => Wanted::Buffer,
            (DescriptorKind::Sampler, _) => Wanted::Sampler,
            (DescriptorKind::CombinedImageSampler | DescriptorKind::InputAttachment, _) | (_, None) => {
                Wanted::Unsupported
            }
            (_, Some(image)) => Wanted::Image(image),
        }
    }

    fn takes(self, arg: Arg) -> bool {
        match (self, arg) {
            (Wanted::Value(_, Some(number)), Arg::Value(_, Some(given)))
                if scalar(number).is_some_and(|it| it != given) =>
            {
                false
            }
            (Wanted::Value(size, number), Arg::Value(bytes, _)) => {
                // A vector of three may come without its padding.
                let packed = number.filter(|it| it.lanes == 3).map(|it| 3 * it.bits as usize / 8);
                bytes.len() == size as usize || Some(bytes.len()) == packed
            }
            (Wanted::Local, Arg::Local(size)) => size > 0,
            (Wanted::Image(ty), Arg::Image(_, extent, _)) => {
                ty.dim == ["1D", "2D", "3D"][extent.dimensions - 1]
                    && ty.arrayed == extent.layers.is_some()
                    && !ty.multisampled
            }
            (Wanted::Image(ty), Arg::Texels(texels)) => ty.dim == "Buffer" && texels.count > 0,
            (Wanted::Buffer, Arg::Buffer(_) | Arg::Null) | (Wanted::Sampler, Arg::Sampler(_)) => true,
            (Wanted::AnyResource, _) => !matches!(arg, Arg::Value(..) | Arg::Local(_)),
            _ => false,
        }
    }

    fn describe(self) -> Option<String> {
        Some(match self {
            Wanted::Value(size, Some(number)) if let Some(scalar) = scalar(number) => scalar.describe(size as usize),
            Wanted::Value(size, _) => format!("a value of {size} bytes"),
            Wanted::Buffer => "a buffer".to_owned(),
            Wanted::Local => "some local memory".to_owned(),
            Wanted::Image(ty) if ty.dim == "Buffer" => "the texels of a buffer that has some".to_owned(),
            Wanted::Image(ty) if ty.multisampled => return None,
            Wanted::Image(ty) => describe_image(&ty.dim, ty.arrayed),
            Wanted::Sampler => "a sampler".to_owned(),
            Wanted::AnyResource => "a buffer, an image or a sampler".to_owned(),
            Wanted::Unsupported => return None,
        })
    }
}

fn scalar(number: Number) -> Option<Scalar> {
    (number.lanes == 1).then_some(if number.float { Scalar::Float } else { Scalar::Integer })
}

/// Pairs each argument with its place, if it is what the entry point takes there.
pub(super) fn place<'a>(
    device: &Device,
    entry: &EntryPoint,
    arguments: &[&'a dyn Argument],
) -> Result<Vec<(Passing, Arg<'a>)>> {
    let given = arguments.iter().map(|argument| argument.passed().0);
    let is_shader = entry.arguments.is_empty()
        && (entry.push_constant_size > 0 || entry.bindings.iter().any(|binding| binding.set == 0));
    let placed: Vec<_> = if is_shader {
        place_for_shader(entry, given)?
    } else if arguments.len() == entry.arguments.len() {
        entry.arguments.iter().map(|argument| argument.passing).zip(given).collect()
    } else {
        let message = format!("`{}` takes {} arguments, not {}", entry.name, entry.arguments.len(), arguments.len());
        return Err(Error::usage(message));
    };
    for (index, &(passing, arg)) in placed.iter().enumerate() {
        let declared = entry.arguments.get(index);
        let wanted = Wanted::at(entry, passing, declared);
        let subject = || match declared.and_then(|argument| argument.name.as_ref()) {
            Some(name) => format!("argument {index} of `{}`, `{name}`,", entry.name),
            None => format!("argument {index} of `{}`", entry.name),
        };
        if !wanted.takes(arg) {
            return Err(match wanted.describe() {
                Some(wanted) => Error::usage(format!("{} should be {wanted}, not {}", subject(), arg.describe())),
                None => Error::unsupported(Loc::UNKNOWN, format!("{} is of a kind that the runtime lacks", subject())),
            });
        } else if let (Wanted::Image(ty), Arg::Image(.., format) | Arg::Texels(Texels { format, .. })) = (wanted, arg)
            && !format.fits(&ty.format)
        {
            return Err(Error::usage(format!("{} should have the format {}, not {format}", subject(), ty.format)));
        } else if !arg.is_of(device) {
            return Err(Error::usage(format!("{} belongs to another device", subject())));
        } else if let Arg::Sampler(Sampler { address_mode, normalized_coordinates: false, .. }) = arg
            && matches!(address_mode, AddressMode::Repeat | AddressMode::MirroredRepeat)
        {
            return Err(Error::usage(format!("{} repeats, so it needs normalized coordinates", subject())));
        }
    }
    Ok(placed)
}

/// A shader has no list of arguments, so it is called as a kernel with these would be.
fn place_for_shader<'a>(entry: &EntryPoint, given: impl Iterator<Item = Arg<'a>>) -> Result<Vec<(Passing, Arg<'a>)>> {
    let mut placed = Vec::new();
    let mut bindings = 0;
    let mut spec_id = 3;
    let mut end = 0usize;
    for arg in given {
        if let Arg::Value(bytes, _) = arg {
            let offset = end.next_multiple_of(bytes.len().next_power_of_two());
            end = offset + bytes.len();
            placed.push((Passing::PushConstant { offset: offset as u32, size: bytes.len() as u32 }, arg));
        } else if let Arg::Local(_) = arg {
            if !entry.spec_constants.iter().any(|constant| (constant.id, constant.size) == (spec_id, 4)) {
                return Err(Error::usage(format!(
                    "`{}` has no 32-bit constant {spec_id} for a local size",
                    entry.name
                )));
            }
            placed.push((Passing::Local { spec_id }, arg));
            spec_id += 1;
        } else {
            placed.push((Passing::Descriptor { set: 0, binding: bindings }, arg));
            bindings += 1;
        }
    }
    let wanted = entry.push_constant_size as usize;
    if wanted > 0 && end.next_multiple_of(4) != wanted {
        return Err(Error::usage(format!("`{}` takes {wanted} bytes of values, not {end}", entry.name)));
    }
    // The compiler drops push constants that are never read.
    placed.retain(|(passing, _)| wanted > 0 || !matches!(passing, Passing::PushConstant { .. }));
    Ok(placed)
}

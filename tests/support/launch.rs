//! A launch as plain data, which a test can compare and send to a worker, and how the runtime runs one.

use spvisel::reflect::{Binding, EntryPoint};
use spvisel::runtime::{self, ChannelOrder, ChannelType, Device, Grid, Local, Program, Value};

/// One argument of a kernel. Buffers and images hold what the kernel left in them once the launch returns.
#[derive(Clone, Debug, PartialEq)]
pub enum Arg {
    /// Global or constant memory.
    Buffer(Vec<u8>),
    /// A value, as its bytes.
    Value(Vec<u8>),
    /// Work-group memory of this many bytes.
    Local(usize),
    /// A two-dimensional image.
    Image(Image),
    /// A sampler.
    Sampler(Sampler),
}

impl Arg {
    /// The contents of a buffer, value or image; nothing for the other kinds.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Arg::Buffer(bytes) | Arg::Value(bytes) | Arg::Image(Image { texels: bytes, .. }) => bytes,
            Arg::Local(_) | Arg::Sampler(_) => &[],
        }
    }
}

/// A two-dimensional image, its rows packed tightly.
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub format: Format,
    pub texels: Vec<u8>,
}

/// The channels of an image and their type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    R32Float,
    Rgba32Float,
    Rgba32Int,
    Rgba32Uint,
    Rgba8Unorm,
}

impl Format {
    pub fn for_runtime(self) -> runtime::Format {
        match self {
            Format::R32Float => runtime::Format(ChannelOrder::R, ChannelType::F32),
            Format::Rgba32Float => runtime::Format::RGBA_F32,
            Format::Rgba32Int => runtime::Format(ChannelOrder::Rgba, ChannelType::I32),
            Format::Rgba32Uint => runtime::Format(ChannelOrder::Rgba, ChannelType::U32),
            Format::Rgba8Unorm => runtime::Format::RGBA_UNORM8,
        }
    }
}

/// How an image is sampled. Coordinates outside it are clamped to its edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// Coordinates run from 0 to 1, rather than counting texels.
    pub normalized: bool,
    /// Texels are interpolated, rather than the nearest taken.
    pub linear: bool,
}

/// One run of an entry point.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub entry: String,
    /// The number of work-items in each of up to three dimensions.
    pub global: Vec<usize>,
    /// The size of a work-group; empty leaves it to the module, or else it is 1 on Vulkan and the driver's on OpenCL.
    pub local: Vec<usize>,
    pub args: Vec<Arg>,
}

impl Launch {
    /// A launch that leaves the work-group size open.
    pub fn new(entry: &str, global: &[usize], args: Vec<Arg>) -> Self {
        Launch { entry: entry.to_owned(), global: global.to_vec(), local: Vec::new(), args }
    }

    /// Sets the work-group size.
    pub fn with_local(mut self, local: &[usize]) -> Self {
        self.local = local.to_vec();
        self
    }

    /// Runs it, and leaves the results in the arguments.
    ///
    /// # Safety
    /// As [`Program::launch`].
    pub(super) unsafe fn run(&mut self, device: &Device, program: &Program) -> spvisel::Result<()> {
        let entry = program.kernel(&self.entry)?;
        let mut buffers = Vec::new();
        let mut images = Vec::new();
        for arg in &self.args {
            match arg {
                Arg::Buffer(bytes) => buffers.push(device.buffer(bytes)?),
                Arg::Image(Image { width, height, format, texels }) => {
                    images.push(device.image([*width as u32, *height as u32], format.for_runtime(), texels)?);
                }
                _ => {}
            }
        }
        let mut next_buffer = buffers.iter();
        let mut next_image = images.iter();
        let mut bindings = (0..).map(|binding| entry.binding(0, binding));
        let pass = |arg: &Arg| -> Box<dyn runtime::Argument> {
            let binding = if matches!(arg, Arg::Value(_) | Arg::Local(_)) { None } else { bindings.next().unwrap() };
            match (arg, binding.and_then(texel_format)) {
                (Arg::Buffer(_), Some(format)) => Box::new(next_buffer.next().unwrap().texels(format)),
                (Arg::Buffer(_), None) => Box::new(next_buffer.next().unwrap()),
                (Arg::Image(_), _) => Box::new(next_image.next().unwrap()),
                (Arg::Value(bytes), _) => Box::new(Value(bytes.clone())),
                (&Arg::Local(size), _) => Box::new(Local(size)),
                (&Arg::Sampler(Sampler { normalized, linear }), _) => {
                    Box::new(runtime::Sampler { normalized_coordinates: normalized, linear, ..Default::default() })
                }
            }
        };
        let arguments: Vec<_> = self.args.iter().map(pass).collect();
        let arguments: Vec<_> = arguments.iter().map(Box::as_ref).collect();
        // SAFETY: the caller vouches for the kernel.
        unsafe { program.launch(&self.entry, self.grid(entry), &arguments)? };

        let mut next_buffer = buffers.iter();
        let mut next_image = images.iter();
        for arg in &mut self.args {
            match arg {
                Arg::Buffer(bytes) => *bytes = next_buffer.next().unwrap().read()?,
                Arg::Image(image) => image.texels = next_image.next().unwrap().read()?,
                _ => {}
            }
        }
        Ok(())
    }

    /// A shader gets as many whole work-groups as cover the size.
    fn grid(&self, entry: &EntryPoint) -> Grid {
        match entry.workgroup_size {
            Some(local) if entry.model != "Kernel" && entry.arguments.is_empty() => Grid::new(
                [0, 1, 2].map(|axis| self.global.get(axis).unwrap_or(&1).next_multiple_of(local[axis] as usize)),
            ),
            None if entry.model != "Kernel" && self.local.is_empty() => Grid::new(&self.global).local([1]),
            _ => Grid::new(&self.global).local(&self.local),
        }
    }
}

/// For a texel buffer: channels of 32 bits, and one where the module names no format.
fn texel_format(binding: &Binding) -> Option<runtime::Format> {
    let image = binding.image.as_ref().filter(|image| image.dim == "Buffer")?;
    let order = match &image.format {
        format if format.starts_with("Rgba") => ChannelOrder::Rgba,
        format if format.starts_with("Rg") => ChannelOrder::Rg,
        _ => ChannelOrder::R,
    };
    let ty = match image.sampled_type.as_deref()? {
        "f32" => ChannelType::F32,
        "i32" => ChannelType::I32,
        _ => ChannelType::U32,
    };
    Some(runtime::Format(order, ty))
}

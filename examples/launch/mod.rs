//! Runs SPIR-V on real drivers. Both APIs are loaded at run time, so building needs neither.
//!
//! Use one API in a process: PoCL and lavapipe each bring their own LLVM, and the two clash.
//!
//! The examples and the tests share this module, and each uses only a part of it.
#![allow(dead_code)]

pub mod opencl;
pub mod vulkan;

/// Why a launch failed: no driver, or a driver that said no.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

/// The result of talking to a driver.
pub type Result<T> = std::result::Result<T, Error>;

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

impl Image {
    /// Drivers read and write as many bytes as the dimensions say.
    fn check_size(&self) -> Result<()> {
        let texel = match self.format {
            Format::R32Float | Format::Rgba8Unorm => 4,
            Format::Rgba32Float | Format::Rgba32Int | Format::Rgba32Uint => 16,
        };
        if self.texels.len() == self.width * self.height * texel {
            Ok(())
        } else {
            Err("an image's texels do not match its size and format".into())
        }
    }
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
    /// The size of a work-group; empty leaves it to the module or the driver.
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
}

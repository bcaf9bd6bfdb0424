//! What a compiler is asked to do.

/// The target, and the other choices that hold for every module that a [`Compiler`](crate::Compiler) compiles.
///
/// Nothing is checked until [`Compiler::new`](crate::Compiler::new).
///
/// ```
/// let options = spvisel::Options::new().target_env("vulkan1.3").extensions("+SPV_KHR_float_controls2");
/// let compiler = spvisel::Compiler::new(options)?;
/// # Ok::<(), spvisel::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    pub(super) target_env: Option<String>,
    pub(super) device_profile: Option<String>,
    pub(super) device_profile_name: Option<String>,
    pub(super) triple: Option<String>,
    pub(super) extensions: Vec<String>,
    pub(super) max_version: Option<String>,
    pub(super) imported_intrinsics: Vec<String>,
    pub(super) specializations: Vec<String>,
    pub(super) optimize: bool,
    pub(super) auxdata: bool,
    pub(super) debug_info: bool,
    pub(super) explain: bool,
    pub(super) verify: bool,
    pub(super) parallel: bool,
    pub(super) device_addresses: bool,
    pub(super) report_traps: bool,
    pub(super) global_offset: bool,
    pub(super) table_limit: Option<u64>,
    pub(super) library: bool,
    pub(super) stack_size: Option<u32>,
}

impl Default for Options {
    fn default() -> Options {
        Options::new()
    }
}

impl Options {
    /// Optimizes, on one thread, for the target that each module names, and asks as little of the device as it can.
    pub fn new() -> Options {
        Options {
            target_env: None,
            device_profile: None,
            device_profile_name: None,
            triple: None,
            extensions: Vec::new(),
            max_version: None,
            imported_intrinsics: Vec::new(),
            specializations: Vec::new(),
            optimize: true,
            auxdata: false,
            debug_info: false,
            explain: false,
            verify: false,
            parallel: false,
            device_addresses: false,
            report_traps: false,
            global_offset: false,
            table_limit: None,
            library: false,
            stack_size: None,
        }
    }

    /// Compiles for `opencl1.2` to `opencl3.0` or `vulkan1.0` to `vulkan1.4`, whatever the module's triple says.
    pub fn target_env(self, name: &str) -> Options {
        Options { target_env: Some(name.to_owned()), ..self }
    }

    /// Uses only what one device has, and emulates what it lacks. `profile` is a name, such as
    /// `webgpu`, `vulkan1.1`, `android-2022` or `roadmap-2024`, or the text of a file in Khronos's Vulkan Profiles
    /// format, as `vulkaninfo --json` writes it.
    pub fn device_profile(self, profile: &str) -> Options {
        Options { device_profile: Some(profile.to_owned()), ..self }
    }

    /// Chooses among the profiles of a file that holds several.
    pub fn device_profile_name(self, name: &str) -> Options {
        Options { device_profile_name: Some(name.to_owned()), ..self }
    }

    /// Overrides each module's target triple, as `spirv64v1.4` or `spirv32` would.
    pub fn triple(self, triple: &str) -> Options {
        Options { triple: Some(triple.to_owned()), ..self }
    }

    /// Allows or forbids extensions: `+NAME`, `-NAME`, `khr` and `all`, with commas between them. Calls add up.
    pub fn extensions(mut self, list: &str) -> Options {
        self.extensions.push(list.to_owned());
        self
    }

    /// Keeps the output at or below this version of SPIR-V, from `1.0` to `1.6`.
    pub fn max_version(self, version: &str) -> Options {
        Options { max_version: Some(version.to_owned()), ..self }
    }

    /// Takes an unknown intrinsic for an imported function if its name starts with one of `prefixes`, which have
    /// commas between them. Calls add up.
    pub fn import_intrinsics(mut self, prefixes: &str) -> Options {
        self.imported_intrinsics.extend(prefixes.split(',').map(str::to_owned));
        self
    }

    /// Fixes specialization constants when compiling: `ID=VALUE`, with commas between them. On Vulkan the ids 0 to 2 are
    /// the size of a work-group, and 3 + n the bytes of the n-th local argument. Calls add up.
    pub fn specialize(mut self, list: &str) -> Options {
        self.specializations.push(list.to_owned());
        self
    }

    /// Whether to run the combines that are optional.
    pub fn optimize(self, optimize: bool) -> Options {
        Options { optimize, ..self }
    }

    /// Whether to carry attributes and metadata in `NonSemantic.AuxData`.
    pub fn auxdata(self, auxdata: bool) -> Options {
        Options { auxdata, ..self }
    }

    /// Whether to write `NonSemantic.Shader.DebugInfo.100`. Source locations become `OpLine` either way.
    pub fn debug_info(self, debug_info: bool) -> Options {
        Options { debug_info, ..self }
    }

    /// Whether on Vulkan a kernel takes its buffers as 64-bit addresses, and may follow any address that the host
    /// gives it. The device needs `bufferDeviceAddress`. On OpenCL every pointer is an address already.
    pub fn device_addresses(self, device_addresses: bool) -> Options {
        Options { device_addresses, ..self }
    }

    /// Whether a kernel that can trap takes a buffer in which it says where: see [`Traps`](crate::reflect::Traps). A
    /// trap ends its invocation either way.
    pub fn report_traps(self, report_traps: bool) -> Options {
        Options { report_traps, ..self }
    }

    /// Whether on Vulkan the kernels take a global offset even if none calls `get_global_offset`.
    pub fn global_offset(self, global_offset: bool) -> Options {
        Options { global_offset, ..self }
    }

    /// On Vulkan, puts each constant table of more than `bytes` bytes into a buffer that the host fills. Without this,
    /// only a table that SPIR-V cannot hold gets one.
    pub fn table_limit(self, bytes: u64) -> Options {
        Options { table_limit: Some(bytes), ..self }
    }

    /// Whether on OpenCL a module with entry points is to be linked with others: what it does not define is imported,
    /// and all that it exports must compile. A module with no entry point always is.
    pub fn library(self, library: bool) -> Options {
        Options { library, ..self }
    }

    /// Gives each invocation a stack of this many bytes for each group of recursive functions. Without this, one has
    /// 8 KiB, or room for 32 nested calls if that is more. An overflow is a trap.
    pub fn stack_size(self, bytes: u32) -> Options {
        Options { stack_size: Some(bytes), ..self }
    }

    /// Whether to log each rewrite, for [`explain`](crate::explain).
    pub fn explain(self, explain: bool) -> Options {
        Options { explain, ..self }
    }

    /// Whether to run the verifier after every pass. It always checks the input.
    pub fn verify(self, verify: bool) -> Options {
        Options { verify, ..self }
    }

    /// Whether the functions of a large module may compile side by side, on the current `rayon` pool. The output is
    /// the same. Without the `parallel` feature it has no effect.
    pub fn parallel(self, parallel: bool) -> Options {
        Options { parallel, ..self }
    }
}

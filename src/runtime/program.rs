//! Modules on a device, and their launches.

use std::fmt;
use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

use super::device::Handle;
use super::driver::{Dispatch, Object, lacks};
use super::host::Host;
use super::{Api, Argument, Device, Grid, argument};
use crate::api::{Compiler, Options};
use crate::base::{Error, Loc, Result};
use crate::emit::reflect::{EntryPoint, Reflection};
use crate::front::Module;
use crate::target::Env;

/// A module on a device. It keeps what the driver has made of each kernel, so only a first launch compiles,
/// and it holds the module's program-scope variables.
pub struct Program {
    handle: Handle,
    reflection: Reflection,
    host: Host,
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("handle", &self.handle).finish_non_exhaustive()
    }
}

impl Device {
    /// Compiles `module` for what this device has, and loads it. On Vulkan it takes
    /// [device addresses](Options::device_addresses) if it cannot do without them.
    ///
    /// # Errors
    /// As [`Compiler::compile`], and if the module needs what the device lacks.
    pub fn compile(&self, module: Module) -> Result<Program> {
        self.compile_with(&Compiler::new(Options::new())?, module)
    }

    /// [`Device::compile`] with the options, rules and passes of `compiler`. If it names no environment, and the module
    /// is not partly compiled for one, the device's is taken; and so for the [profile](Options::device_profile).
    ///
    /// # Errors
    /// As [`Device::compile`].
    pub fn compile_with(&self, compiler: &Compiler, module: Module) -> Result<Program> {
        let compiler = compiler.for_runtime(&module, self.info().env, self.profile());
        // Addresses ask more of the device, so only a module that is refused without them gets them.
        let output = match compiler.compile(module.clone()) {
            Err(error) if error.message().contains("Options::device_addresses") => {
                compiler.with_addresses().compile(module)?
            }
            outcome => outcome?,
        };
        output.warnings().into_iter().try_for_each(Err)?;
        // SAFETY: a compiler gives only valid modules.
        unsafe { self.load(output.words(), output.reflection()) }
    }

    /// Loads a module that was compiled earlier. [`Reflection::from_json`] reads what `--reflect` wrote.
    ///
    /// # Errors
    /// If the module is for another API, or needs what the device lacks.
    ///
    /// # Safety
    /// `words` and `reflection` come from one [`Output`](crate::Output), unchanged. Drivers do not check a module, and
    /// may do anything with an invalid one.
    pub unsafe fn load(&self, words: &[u32], reflection: Reflection) -> Result<Program> {
        if reflection.target_env.is_empty() {
            return Err(Error::usage("this reflection says too little to launch from; compile the module again"));
        }
        let env: Env = reflection.target_env.parse()?;
        if env.is_vulkan() != (self.info().api == Api::Vulkan) {
            return Err(Error::usage(format!("the module is compiled for {env}, which {} is not", self.info().id())));
        } else if env.is_vulkan() && env.name() > self.info().env.name() {
            return Err(lacks(format_args!("{env}: it has {}", self.info().env)));
        }
        // SAFETY: the caller vouches for the module, and it is for this API.
        let number = unsafe { self.driver().load(words, &reflection)? };
        let handle = self.adopt(Object::Program, number);
        Ok(Program { handle, host: Host::new(self, &reflection)?, reflection })
    }
}

impl Program {
    /// Its kernels, and what each takes.
    pub fn reflection(&self) -> &Reflection {
        &self.reflection
    }

    /// Sends what kernels print on Vulkan to `output`, and not to standard output. An OpenCL driver prints by itself.
    pub fn set_output(&mut self, output: impl Write + Send + 'static) {
        self.host.output = Mutex::new(Box::new(output));
    }

    /// Makes room on Vulkan for this many bytes of `printf` in one launch, instead of 1 MiB. A call takes 4 bytes, and
    /// 4 or 8 for each number or string.
    ///
    /// # Errors
    /// If the device has no room for it.
    pub fn set_printf_capacity(&mut self, bytes: usize) -> Result<()> {
        self.host.set_printf_capacity(bytes)
    }

    /// Runs the kernel or the compute shader `name`, and waits for it. The name may be empty if there is only one.
    ///
    /// # Errors
    /// Before anything runs: [`Usage`](crate::ErrorKind::Usage) if the grid or the arguments do not fit the kernel,
    /// [`Limit`](crate::ErrorKind::Limit) past a limit of the device, and
    /// [`Unsupported`](crate::ErrorKind::Unsupported) for what it lacks. [`Driver`](crate::ErrorKind::Driver) if the
    /// driver fails or the device is lost. [`Trap`](crate::ErrorKind::Trap) if an invocation traps, with the line of the
    /// first that did; the others have run to their end.
    ///
    /// # Safety
    /// With this grid and these arguments the kernel has no undefined behaviour. Above all it stays within its buffers
    /// and its local memory: a device may share the host's address space, so a stray access can reach anything.
    pub unsafe fn launch(&self, name: &str, grid: impl Into<Grid>, arguments: &[&dyn Argument]) -> Result<()> {
        // SAFETY: the caller vouches for the kernel.
        unsafe { self.run(name, &grid.into(), arguments, false).map(drop) }
    }

    /// [`Program::launch`], and the time that the kernel took by the device's clock. Some drivers count the time to
    /// compile it in its first launch.
    ///
    /// # Errors
    /// As [`Program::launch`].
    ///
    /// # Safety
    /// As [`Program::launch`].
    pub unsafe fn time(&self, name: &str, grid: impl Into<Grid>, arguments: &[&dyn Argument]) -> Result<Duration> {
        // SAFETY: the caller vouches for the kernel.
        unsafe { self.run(name, &grid.into(), arguments, true) }
    }

    unsafe fn run(&self, name: &str, grid: &Grid, arguments: &[&dyn Argument], is_timed: bool) -> Result<Duration> {
        let device = &self.handle.device;
        let (index, entry) = self.find(name)?;
        let range = grid.for_entry(entry)?;
        let mut arguments = argument::place(device, entry, arguments)?;
        self.host.arguments(&self.reflection, entry, &mut arguments);
        if range.offset != [0; 3] && device.info().api == Api::Vulkan && !self.reflection.global_offset {
            return Err(Error::usage(
                "on Vulkan an offset needs a kernel that was compiled with `Options::global_offset`",
            ));
        }
        if range.global.contains(&0) {
            return Ok(Duration::ZERO);
        }
        let dispatch = Dispatch { program: self.handle.number, index, entry, arguments: &arguments, range, is_timed };
        let mut driver = device.driver();
        // SAFETY: the caller vouches for the kernel.
        let time = unsafe { driver.launch(&dispatch)? };
        let report = self.host.collect(&mut **driver, entry)?;
        drop(driver);
        self.host.deliver(&report, &self.reflection, entry).map(|()| time)
    }

    /// The entry point that a launch of `name` runs.
    ///
    /// # Errors
    /// If there is none, or it is no kernel or compute shader.
    pub fn kernel(&self, name: &str) -> Result<&EntryPoint> {
        self.find(name).map(|(_, entry)| entry)
    }

    fn find(&self, name: &str) -> Result<(usize, &EntryPoint)> {
        let entries = &self.reflection.entry_points;
        let is_meant = |entry: &EntryPoint| entry.name == name || (name.is_empty() && entries.len() == 1);
        let Some((index, entry)) = entries.iter().enumerate().find(|(_, entry)| is_meant(entry)) else {
            return Err(Error::no_entry_point(name, entries.iter().map(|entry| entry.name.as_str())));
        };
        if !matches!(entry.model.as_str(), "Kernel" | "GLCompute") {
            let message = format!("`{}` is a {} shader, and the runtime only computes", entry.name, entry.model);
            return Err(Error::unsupported(Loc::UNKNOWN, message));
        }
        Ok((index, entry))
    }
}

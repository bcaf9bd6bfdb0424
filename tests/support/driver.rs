//! Runs modules on real drivers, in worker processes.
//!
//! Drivers crash or hang on bad modules, and that must fail one test only. A worker is the test program itself, started
//! with [`WORKER`] set, and talks over a socket on its standard input.

use std::error::Error;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::Mutex;
use std::time::Duration;

use spvisel::reflect::Reflection;
use spvisel::runtime::Device;

use super::launch::{Arg, Format, Image, Launch, Sampler};
use super::{Compiled, source, to_bytes, to_words};

const WORKER: &str = "SPVISEL_TEST_WORKER";
const PATIENCE: Duration = Duration::from_secs(300);
const FORMATS: [Format; 5] =
    [Format::R32Float, Format::Rgba32Float, Format::Rgba32Int, Format::Rgba32Uint, Format::Rgba8Unorm];

/// Runs kernels on the OpenCL driver, leaves the results in their arguments, and returns what they printed.
pub fn run_opencl(module: &Compiled, launches: &mut [Launch]) -> Result<String, String> {
    ask("opencl", [b"opencl", &to_bytes(module), module.reflection.as_bytes()], launches)
}

/// Like [`run_opencl`], for OpenCL C that the driver compiles itself.
pub fn run_opencl_source(source: &str, options: &str, launches: &mut [Launch]) -> Result<String, String> {
    ask("opencl", [b"source", source.as_bytes(), options.as_bytes()], launches)
}

/// Runs compute shaders on the Vulkan driver, leaves the results in their arguments, and returns what it printed.
pub fn run_vulkan(module: &Compiled, launches: &mut [Launch]) -> Result<String, String> {
    ask("vulkan", [b"vulkan", &to_bytes(module), module.reflection.as_bytes()], launches)
}

struct Worker {
    api: &'static str,
    process: Child,
    socket: UnixStream,
    log: File,
}

/// Workers are kept, because PoCL takes seconds to load its builtin library. They exit when their socket closes.
static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

fn ask(api: &'static str, job: [&[u8]; 3], launches: &mut [Launch]) -> Result<String, String> {
    let idle = IDLE.lock().unwrap().extract_if(.., |worker| worker.api == api).next();
    let mut worker = idle.unwrap_or_else(|| Worker::start(api).unwrap());
    let answer = worker.exchange(job, launches);
    let printed = worker.take_log().unwrap();
    let Ok(refusal) = answer else {
        worker.process.kill().unwrap();
        return Err(format!("the driver crashed or hung ({}): {printed}", worker.process.wait().unwrap()));
    };
    IDLE.lock().unwrap().push(worker);
    if refusal.is_empty() { Ok(printed) } else { Err(format!("the driver says: {refusal}\n{printed}")) }
}

impl Worker {
    fn start(api: &'static str) -> io::Result<Self> {
        let ((socket, theirs), log) = (UnixStream::pair()?, tempfile::tempfile()?);
        socket.set_read_timeout(Some(PATIENCE))?;
        let mut command = Command::new(std::env::current_exe()?);
        command.env(WORKER, api).stdin(OwnedFd::from(theirs)).stdout(log.try_clone()?).stderr(log.try_clone()?);
        Ok(Worker { api, process: command.spawn()?, socket, log })
    }

    fn exchange(&self, job: [&[u8]; 3], launches: &mut [Launch]) -> io::Result<String> {
        let wire = Wire(&self.socket);
        job.iter().try_for_each(|part| wire.put(part))?;
        wire.put_launches(launches)?;
        launches.clone_from_slice(&wire.launches()?);
        wire.text()
    }

    fn take_log(&mut self) -> io::Result<String> {
        let mut printed = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut printed)?;
        self.log.set_len(0)?;
        self.log.rewind()?;
        Ok(String::from_utf8_lossy(&printed).into_owned())
    }
}

/// Runs before the test harness's `main`.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static SERVE_IF_WORKER: extern "C" fn() = {
    extern "C" fn serve_if_worker() {
        if std::env::var_os(WORKER).is_some() {
            let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned().unwrap());
            let mut devices = Devices::default();
            while serve(Wire(&socket), &mut devices).is_ok() {}
            std::process::exit(0);
        }
    }
    serve_if_worker
};

/// What a worker keeps between jobs.
#[derive(Default)]
struct Devices {
    runtime: Option<Device>,
    for_source: Option<opencl3::context::Context>,
}

impl Devices {
    fn run(&mut self, job: &str, [first, second]: [&[u8]; 2], launches: &mut [Launch]) -> Result<(), Box<dyn Error>> {
        let text = String::from_utf8_lossy;
        // SAFETY: whatever a kernel breaks, it breaks in a worker.
        unsafe {
            match job {
                "source" => {
                    let context = self.for_source.take().map_or_else(source::open, Ok)?;
                    source::run(self.for_source.insert(context), &text(first), &text(second), launches)
                }
                api => {
                    let device = self.runtime.take().map_or_else(|| Device::open(api), Ok)?;
                    let device = self.runtime.insert(device);
                    let program = device.load(&to_words(first), Reflection::from_json(&text(second))?)?;
                    Ok(launches.iter_mut().try_for_each(|launch| launch.run(device, &program))?)
                }
            }
        }
    }
}

fn serve(wire: Wire, devices: &mut Devices) -> io::Result<()> {
    let job = wire.text()?;
    let parts = [wire.bytes()?, wire.bytes()?];
    let mut launches = wire.launches()?;
    let outcome = devices.run(&job, parts.each_ref().map(Vec::as_slice), &mut launches);
    wire.put_launches(&launches)?;
    wire.put(outcome.err().map(|error| error.to_string()).unwrap_or_default().as_bytes())
}

/// A socket that carries byte strings, each after its length.
struct Wire<'a>(&'a UnixStream);

impl Wire<'_> {
    fn put(&self, bytes: &[u8]) -> io::Result<()> {
        { self.0 }.write_all(&[&bytes.len().to_ne_bytes(), bytes].concat())
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut length = 0usize.to_ne_bytes();
        { self.0 }.read_exact(&mut length)?;
        let mut bytes = vec![0; usize::from_ne_bytes(length)];
        { self.0 }.read_exact(&mut bytes).map(|()| bytes)
    }

    fn text(&self) -> io::Result<String> {
        String::from_utf8(self.bytes()?).map_err(io::Error::other)
    }

    fn put_numbers(&self, numbers: &[usize]) -> io::Result<()> {
        self.put(&numbers.iter().flat_map(|number| number.to_ne_bytes()).collect::<Vec<_>>())
    }

    fn numbers(&self) -> io::Result<Vec<usize>> {
        Ok(self.bytes()?.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect())
    }

    fn put_launches(&self, launches: &[Launch]) -> io::Result<()> {
        self.put_numbers(&launches.iter().map(|launch| launch.args.len()).collect::<Vec<_>>())?;
        for launch in launches {
            self.put(launch.entry.as_bytes())?;
            self.put_numbers(&launch.global)?;
            self.put_numbers(&launch.local)?;
            for arg in &launch.args {
                self.put_numbers(&match *arg {
                    Arg::Buffer(_) => vec![0],
                    Arg::Value(_) => vec![1],
                    Arg::Local(size) => vec![2, size],
                    Arg::Sampler(Sampler { normalized, linear }) => vec![3, normalized.into(), linear.into()],
                    Arg::Image(Image { width, height, format, .. }) => vec![4, width, height, format as usize],
                })?;
                self.put(arg.bytes())?;
            }
        }
        Ok(())
    }

    fn launches(&self) -> io::Result<Vec<Launch>> {
        let launch = |count| {
            let (entry, global, local) = (self.text()?, self.numbers()?, self.numbers()?);
            Ok(Launch { entry, global, local, args: (0..count).map(|_| self.arg()).collect::<io::Result<_>>()? })
        };
        self.numbers()?.into_iter().map(launch).collect()
    }

    fn arg(&self) -> io::Result<Arg> {
        let (shape, bytes) = (self.numbers()?, self.bytes()?);
        Ok(match shape[..] {
            [0] => Arg::Buffer(bytes),
            [1] => Arg::Value(bytes),
            [2, size] => Arg::Local(size),
            [3, normalized, linear] => Arg::Sampler(Sampler { normalized: normalized == 1, linear: linear == 1 }),
            [4, width, height, format] => Arg::Image(Image { width, height, format: FORMATS[format], texels: bytes }),
            _ => return Err(io::ErrorKind::InvalidData.into()),
        })
    }
}

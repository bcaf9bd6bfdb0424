//! Devices, their memory and launches. All data is bytes here; `_arguments.py` checks the types.

use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes};
use spvisel::ErrorKind;
use spvisel::runtime::{self, AddressMode, Api, Argument, ChannelOrder, ChannelType, DeviceInfo, Extent, Format, Grid};

use crate::compiler::{Compiler, Module};
use crate::convert::ToData;
use crate::data::Data;
use crate::drivers::{self, Owned};
use crate::failure::Failure;

/// The id, the name, the type and the environment.
type Info = (String, String, String, &'static str);

fn info(info: &DeviceInfo) -> Info {
    (info.id(), info.name.clone(), format!("{:?}", info.ty), info.env.name())
}

#[pyfunction]
pub fn devices(py: Python, api: &str) -> PyResult<Vec<Info>> {
    let unknown = || Failure::new(ErrorKind::Usage, format!("`{api}` is no API: write vulkan or opencl"));
    let api = Api::ALL.iter().find(|known| known.name() == api).ok_or_else(unknown)?;
    drivers::call(py, || Ok(api.devices()?.iter().map(info).collect()))
}

/// The one of `known` that has this name in Rust.
fn named<T: Copy + std::fmt::Debug>(known: &[T], name: &str) -> Result<T, Failure> {
    let found = known.iter().find(|known| format!("{known:?}") == name);
    found.copied().ok_or_else(|| Failure::new(ErrorKind::Usage, format!("`{name}` is none of {known:?}")))
}

fn format((order, channel): &(String, String)) -> Result<Format, Failure> {
    use ChannelOrder::{Bgra, R, Rg, Rgba};
    use ChannelType::{F16, F32, I8, I16, I32, Snorm8, Snorm16, U8, U16, U32, Unorm8, Unorm16};
    let channels = [Snorm8, Snorm16, Unorm8, Unorm16, I8, I16, I32, U8, U16, U32, F16, F32];
    Ok(Format(named(&[R, Rg, Rgba, Bgra], order)?, named(&channels, channel)?))
}

#[pyclass(frozen, module = "spvisel._native")]
pub struct Device(Owned<runtime::Device>);

#[pymethods]
impl Device {
    #[new]
    fn new(py: Python, id: Option<&str>) -> PyResult<Device> {
        let device = drivers::call(py, || Ok(id.map_or_else(runtime::Device::any, runtime::Device::open)?))?;
        Ok(Device(Owned::new(device)))
    }

    fn info(&self) -> Info {
        info(self.0.info())
    }

    fn buffer(&self, py: Python, contents: &[u8]) -> PyResult<Buffer> {
        drivers::call(py, || Ok(self.0.buffer(contents)?)).map(Owned::new).map(Buffer)
    }

    fn zeros(&self, py: Python, size: usize) -> PyResult<Buffer> {
        drivers::call(py, || Ok(self.0.zeros(size)?)).map(Owned::new).map(Buffer)
    }

    fn image(
        &self,
        py: Python,
        size: Vec<u32>,
        layers: Option<u32>,
        texel: (String, String),
        contents: &[u8],
    ) -> PyResult<Image> {
        let extent = layers.into_iter().fold(Extent::new(&size), Extent::layers);
        drivers::call(py, || Ok(self.0.image(extent, format(&texel)?, contents)?)).map(Owned::new).map(Image)
    }

    fn compile(
        &self,
        py: Python,
        compiler: &Compiler,
        module: &Module,
        printf_bytes: Option<usize>,
    ) -> PyResult<Program> {
        let printed = Printed::default();
        let program = drivers::call(py, || {
            let mut program = compiler.run(|compiler| self.0.compile_with(compiler, module.0.clone()))?;
            program.set_output(printed.clone());
            printf_bytes.into_iter().try_for_each(|bytes| program.set_printf_capacity(bytes))?;
            Ok(program)
        })?;
        Ok(Program { inner: Owned::new(program), printed })
    }
}

#[pyclass(frozen, module = "spvisel._native")]
pub struct Buffer(Owned<runtime::Buffer<u8>>);

#[pymethods]
impl Buffer {
    fn read<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        PyByteArray::new_with(py, self.0.len(), |bytes| drivers::call(py, || Ok(self.0.read_into(0, bytes)?)))
    }

    fn write(&self, py: Python, contents: &[u8]) -> PyResult<()> {
        drivers::call(py, || Ok(self.0.write(0, contents)?))
    }

    fn address(&self, py: Python) -> PyResult<u64> {
        drivers::call(py, || Ok(self.0.address()?))
    }
}

#[pyclass(frozen, module = "spvisel._native")]
pub struct Image(Owned<runtime::Image<u8>>);

#[pymethods]
impl Image {
    fn read<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let contents = drivers::call(py, || Ok(self.0.read()?))?;
        PyByteArray::new_with(py, contents.len(), |bytes| {
            bytes.copy_from_slice(&contents);
            Ok(())
        })
    }

    fn write(&self, py: Python, contents: &[u8]) -> PyResult<()> {
        drivers::call(py, || Ok(self.0.write(contents)?))
    }
}

/// Keeps what kernels print, for Python to write to `sys.stdout`.
#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Vec<u8>>>);

impl Printed {
    fn lock(&self) -> MutexGuard<'_, Vec<u8>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.lock().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(FromPyObject)]
enum Passed {
    Buffer(Py<Buffer>),
    Value(Py<PyBytes>),
    Image(Py<Image>),
    Local(usize),
    Texels(Py<Buffer>, (String, String)),
    Sampler(String, bool, bool),
}

impl Passed {
    fn argument(&self, py: Python) -> Result<Box<dyn Argument + Sync + '_>, Failure> {
        use AddressMode::{ClampToBorder, ClampToEdge, MirroredRepeat, Repeat};
        Ok(match self {
            Passed::Buffer(buffer) => Box::new(&*buffer.get().0),
            Passed::Value(bytes) => Box::new(runtime::Value(bytes.as_bytes(py).to_vec())),
            Passed::Image(image) => Box::new(&*image.get().0),
            &Passed::Local(size) => Box::new(runtime::Local(size)),
            Passed::Texels(buffer, texel) => Box::new(buffer.get().0.texels(format(texel)?)),
            &Passed::Sampler(ref mode, normalized_coordinates, linear) => {
                let address_mode = named(&[Repeat, MirroredRepeat, ClampToEdge, ClampToBorder], mode)?;
                Box::new(runtime::Sampler { address_mode, normalized_coordinates, linear })
            }
        })
    }
}

#[pyclass(frozen, module = "spvisel._native")]
pub struct Program {
    inner: Owned<runtime::Program>,
    printed: Printed,
}

#[pymethods]
impl Program {
    fn reflection(&self) -> Data {
        self.inner.reflection().to_data()
    }

    /// `grid` is the global size, the local size and the offset. If `is_timed`, it gives the seconds that the kernel took.
    fn launch(
        &self,
        py: Python,
        name: &str,
        grid: [Vec<usize>; 3],
        arguments: Vec<Option<Passed>>,
        is_timed: bool,
    ) -> PyResult<f64> {
        let [global, local, offset] = grid;
        let grid = Grid::new(global).local(local).offset(offset);
        let arguments = arguments.iter().map(|passed| match passed {
            Some(passed) => passed.argument(py),
            None => Ok(Box::new(runtime::Null) as _),
        });
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        drivers::call(py, || {
            let arguments: Vec<&dyn Argument> = arguments.iter().map(|argument| &**argument as _).collect();
            // SAFETY: as with `ctypes`, the caller vouches for the code that it runs; README.md says so. The kernel gets
            // copies, and no memory of Python's.
            #[allow(unsafe_code)]
            Ok(unsafe {
                match is_timed {
                    true => self.inner.time(name, grid, &arguments)?.as_secs_f64(),
                    false => self.inner.launch(name, grid, &arguments).map(|()| 0.0)?,
                }
            })
        })
    }

    /// What its kernels have printed since the last call.
    fn printed(&self) -> String {
        String::from_utf8_lossy(&std::mem::take(&mut *self.printed.lock())).into_owned()
    }
}

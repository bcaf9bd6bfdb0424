//! Compiling and interpreting. A module never changes, so threads can share one.

use std::fs;
use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyTuple};
use spvisel::interpret::{Argument, Launch};
use spvisel::{ErrorKind, Options, Stage};

use crate::convert::{Arguments, ToData};
use crate::data::{self, Data};
use crate::failure::{Failure, STACK_BYTES, detached};
use crate::generated;

#[pyclass(frozen, module = "spvisel._native")]
pub struct Compiler {
    inner: spvisel::Compiler,
    is_parallel: bool,
}

/// An argument of an interpreted kernel.
#[derive(FromPyObject)]
enum Passed<'py> {
    Value(Bound<'py, PyBytes>),
    Local(usize),
    Buffer { contents: Bound<'py, PyBytes> },
    Alias { first: usize },
}

#[pymethods]
impl Compiler {
    #[classattr]
    const MAX_INPUT_BYTES: usize = spvisel::Compiler::MAX_INPUT_BYTES;

    /// Each option comes with the arguments of its method. Each file of rules comes with its text.
    #[new]
    fn new(py: Python, options: Vec<(String, Bound<PyTuple>)>, rules: Vec<(PathBuf, String)>) -> PyResult<Compiler> {
        let mut all = Options::new();
        let mut is_parallel = false;
        for (callee, arguments) in &options {
            let values = &data::copy(arguments)?;
            all = generated::option(all, &Arguments { callee, values })?;
            is_parallel |= callee == "parallel" && matches!(values[..], [Data::Bool(true)]);
        }
        detached(py, || {
            let mut inner = spvisel::Compiler::new(all)?;
            for (path, text) in &rules {
                let include = |name: &str| fs::read_to_string(path.parent().unwrap_or(Path::new("")).join(name)).ok();
                inner.add_rules(&path.to_string_lossy(), text, include)?;
            }
            Ok(Compiler { inner, is_parallel })
        })
    }

    fn read(&self, py: Python, name: &str, input: &[u8]) -> PyResult<Module> {
        detached(py, || self.run(|compiler| compiler.read(name, input)).map(Module))
    }

    fn link(&self, py: Python, module: &Module, libraries: Vec<Py<Module>>) -> PyResult<Module> {
        detached(py, || {
            let libraries: Vec<_> = libraries.iter().map(|library| library.get().0.clone()).collect();
            self.run(|compiler| compiler.link(module.0.clone(), &libraries)).map(Module)
        })
    }

    fn compile(&self, py: Python, module: &Module) -> PyResult<Output> {
        detached(py, || self.run(|compiler| compiler.compile(module.0.clone())).map(Output))
    }

    fn run_until(&self, py: Python, module: &Module, stage: &str) -> PyResult<Module> {
        detached(py, || {
            let unknown = || Failure::new(ErrorKind::Usage, format!("there is no stage `{stage}`"));
            let last = *Stage::ALL.iter().find(|known| known.name() == stage).ok_or_else(unknown)?;
            let mut module = module.0.clone();
            self.run(|compiler| compiler.run_until(&mut module, last))?;
            Ok(Module(module))
        })
    }

    fn prototypes(&self, py: Python, module: &Module) -> PyResult<Data> {
        detached(py, || Ok(self.run(|compiler| compiler.prototypes(&module.0))?.to_data()))
    }

    /// Gives the bytes of each argument afterwards. What the kernel prints goes on the list, also if it then fails.
    fn interpret(
        &self,
        py: Python,
        module: &Module,
        name: &str,
        grid: [Vec<u32>; 2],
        arguments: Vec<Passed>,
        printed: &Bound<PyList>,
    ) -> PyResult<Vec<Py<PyBytes>>> {
        let argument = |passed: &Passed| match passed {
            Passed::Value(bytes) => Argument::Value(bytes.as_bytes().to_vec()),
            &Passed::Local(size) => Argument::Local(size),
            Passed::Buffer { contents } => Argument::Buffer(contents.as_bytes().to_vec()),
            &Passed::Alias { first } => Argument::Alias(first),
        };
        let mut launch = Launch::new(name, arguments.iter().map(argument).collect());
        [launch.global, launch.local] = grid;
        let outcome = detached(py, || {
            let poison = self.run(|compiler| launch.run(compiler, &module.0))?;
            poison.into_iter().find(|run| !run.is_undefined).map_or(Ok(()), |run| {
                let message = format!("argument {} holds poison from byte {}", run.argument, run.bytes.start);
                Err(Failure::new(ErrorKind::Malformed, message).at(run.stored_at))
            })
        });
        printed.append(&launch.printed).and(outcome)?;
        Ok(launch.arguments.iter().map(|argument| PyBytes::new(py, argument.bytes()).unbind()).collect())
    }
}

impl Compiler {
    /// Each call has its own threads, since a forked process would wait for those of a global pool for ever.
    pub fn run<T: Send>(
        &self,
        work: impl FnOnce(&spvisel::Compiler) -> spvisel::Result<T> + Send,
    ) -> Result<T, Failure> {
        if !self.is_parallel {
            return Ok(work(&self.inner)?);
        }
        let no_threads = |error| Failure::new(ErrorKind::Limit, format!("cannot start threads: {error}"));
        Ok(rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .build()
            .map_err(no_threads)?
            .install(|| work(&self.inner))?)
    }
}

#[pyclass(frozen, module = "spvisel._native")]
pub struct Module(pub spvisel::Module);

#[pymethods]
impl Module {
    fn stage(&self) -> &'static str {
        self.0.stage().name()
    }

    fn text(&self, py: Python) -> PyResult<String> {
        detached(py, || Ok(self.0.to_string()))
    }
}

#[pyclass(frozen, module = "spvisel._native")]
pub struct Output(spvisel::Output);

#[pymethods]
impl Output {
    fn binary<'py>(&self, py: Python<'py>) -> Bound<'py, PyBytes> {
        PyBytes::new(py, &self.0.to_bytes())
    }

    fn text(&self, py: Python) -> PyResult<String> {
        detached(py, || Ok(self.0.to_text()))
    }

    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        detached(py, || Ok(self.0.warnings().iter().map(ToString::to_string).collect()))
    }

    fn reflection(&self, py: Python) -> PyResult<Data> {
        detached(py, || Ok(self.0.reflection().to_data()))
    }

    fn reflection_json(&self, py: Python) -> PyResult<String> {
        detached(py, || Ok(self.0.reflection().to_json()))
    }
}

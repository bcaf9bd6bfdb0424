//! The Builder, whose methods are called by name.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use spvisel::{ErrorKind, builder};

use crate::compiler::Module;
use crate::convert::Arguments;
use crate::data::{self, Data};
use crate::failure::{Failure, detached, guarded};
use crate::generated;

/// No Python code runs under its lock, so neither a thread nor a callback can meet a call that is half done.
#[pyclass(frozen, module = "spvisel._native")]
pub struct Builder(Mutex<Option<builder::Builder>>);

#[pymethods]
impl Builder {
    #[new]
    fn new(triple: Option<&str>) -> PyResult<Builder> {
        let builder = guarded(|| triple.map_or_else(builder::Builder::new, builder::Builder::with_triple))?;
        match builder.error() {
            Some(error) => Err(Failure::new(ErrorKind::Usage, error.message()).into()),
            None => Ok(Builder(Mutex::new(Some(builder)))),
        }
    }

    /// Calls `method` for this line of Python.
    fn call(&self, method: &str, file: &Bound<PyString>, line: u32, arguments: &Bound<PyTuple>) -> PyResult<Data> {
        let arguments = Arguments { callee: method, values: &data::copy(arguments)? };
        let file = file.to_string_lossy();
        guarded(|| {
            let mut slot = self.lock();
            let builder = usable(&mut slot, &file, line)?;
            let result = generated::method(builder, &arguments);
            builder.error().map_or(Ok(result), |error| Err(Failure::from(error.clone())))
        })??
    }

    fn finish(&self, file: &Bound<PyString>, line: u32) -> PyResult<Module> {
        let name = file.to_string_lossy();
        let builder = {
            let mut slot = self.lock();
            usable(&mut slot, &name, line).map(drop).and_then(|()| slot.take().ok_or_else(finished))
        }?;
        detached(file.py(), || Ok(Module(builder.finish()?)))
    }
}

impl Builder {
    fn lock(&self) -> MutexGuard<'_, Option<builder::Builder>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn usable<'a>(
    slot: &'a mut Option<builder::Builder>,
    file: &str,
    line: u32,
) -> Result<&'a mut builder::Builder, Failure> {
    let builder = slot.as_mut().ok_or_else(finished)?;
    if let Some(error) = builder.error() {
        return Err(Failure::new(ErrorKind::Usage, format!("this builder cannot go on after its error: {error}")));
    }
    builder.set_caller(file, line);
    Ok(builder)
}

fn finished() -> Failure {
    Failure::new(ErrorKind::Usage, "this builder has finished its module; make another")
}

/// Calls a function of one of the Builder's types, such as `Type.vector`.
#[pyfunction]
#[pyo3(signature = (callee, *arguments))]
pub fn call(callee: &str, arguments: &Bound<PyTuple>) -> PyResult<Data> {
    let arguments = Arguments { callee, values: &data::copy(arguments)? };
    guarded(|| generated::function(&arguments))?
}

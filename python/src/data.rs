//! A copy of what Python passes or gets. Making it may run Python's code, so that comes before any lock is taken.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PySequence, PyString, PyTuple};
use pyo3::{IntoPyObjectExt, intern};

/// No parameter nests deeper, and a list may hold itself.
const NESTING: u32 = 4;

/// The items in all arguments of a call. A `range` can stand for any number.
const ITEMS: usize = 1 << 24;

pub enum Data {
    None,
    Bool(bool),
    /// With the bytes of its type, if it has one.
    Integer(i128, Option<usize>),
    Float(f64, Option<usize>),
    Text(String),
    List(Vec<Data>),
    Handle(Handle),
    /// The name of an `enum.Enum`, and the value of a member.
    Member(String, String),
    /// The name of its class.
    Other(String),
}

trait Object: Any + Debug + Send + Sync {}

impl<T: Any + Debug + Send + Sync> Object for T {}

/// Holds a value of one of the Builder's types.
#[pyclass(frozen, module = "spvisel._native")]
#[derive(Clone)]
pub struct Handle {
    object: Arc<dyn Object>,
    pub class: &'static str,
}

impl Handle {
    pub fn new(object: impl Any + Debug + Send + Sync, class: &'static str) -> Handle {
        Handle { object: Arc::new(object), class }
    }

    pub fn get<T: Any>(&self) -> Option<&T> {
        (&*self.object as &dyn Any).downcast_ref()
    }
}

#[pymethods]
impl Handle {
    fn __repr__(&self) -> String {
        format!("{:?}", self.object)
    }
}

/// Copies the arguments of one call.
pub fn copy(arguments: &Bound<PyTuple>) -> PyResult<Vec<Data>> {
    let mut items_left = ITEMS;
    arguments.iter().map(|argument| Data::copy(&argument, NESTING, &mut items_left)).collect()
}

fn too_many() -> PyErr {
    PyValueError::new_err(format!("a call takes at most {ITEMS} items"))
}

impl Data {
    fn copy(object: &Bound<PyAny>, depth: u32, items_left: &mut usize) -> PyResult<Data> {
        let py = object.py();
        *items_left = items_left.checked_sub(1).ok_or_else(too_many)?;
        let class = || object.get_type().name().map(|name| name.to_string());
        Ok(if object.is_none() {
            Data::None
        } else if let Ok(bit) = object.cast::<PyBool>() {
            Data::Bool(bit.is_true())
        } else if object.is_instance_of::<PyInt>() {
            // A type that depended on the value would change the size of a store without a word.
            object
                .extract::<i32>()
                .map(|small| Data::Integer(small.into(), Some(4)))
                .or_else(|_| object.extract().map(|large| Data::Integer(large, None)))?
        } else if let Ok(number) = object.cast::<PyFloat>() {
            Data::Float(number.value(), None)
        } else if let Ok(text) = object.cast::<PyString>() {
            Data::Text(text.to_str()?.to_owned())
        } else if object.is_instance_of::<PyList>() || object.is_instance_of::<PyTuple>() {
            Data::copy_items(object, depth, items_left)?
        } else if let Some(handle) = object.getattr_opt(intern!(py, "_handle"))? {
            Data::Handle(handle.cast::<Handle>()?.get().clone())
        } else if let Some(value) = object.getattr_opt(intern!(py, "_value_"))? {
            Data::Member(class()?, value.to_string())
        } else if let Some(dimensions) = object.getattr_opt(intern!(py, "ndim"))?.filter(|_| depth > 0) {
            match dimensions.is_truthy()? {
                true => Data::copy_items(object, depth, items_left)?,
                false => Data::copy(&object.call_method0("item")?, depth - 1, items_left)?
                    .with_size(object.getattr("itemsize")?.extract()?),
            }
        } else if object.cast::<PySequence>().is_ok() {
            Data::copy_items(object, depth, items_left)?
        } else {
            Data::Other(class()?)
        })
    }

    fn copy_items(object: &Bound<PyAny>, depth: u32, items_left: &mut usize) -> PyResult<Data> {
        let depth = depth.checked_sub(1).ok_or_else(|| PyValueError::new_err("these lists nest too deeply"))?;
        if object.len()? > *items_left {
            return Err(too_many());
        }
        object.try_iter()?.map(|item| Data::copy(&item?, depth, items_left)).collect::<PyResult<_>>().map(Data::List)
    }

    /// One of NumPy's numbers keeps its type.
    fn with_size(self, bytes: usize) -> Data {
        match self {
            Data::Integer(number, _) => Data::Integer(number, Some(bytes)),
            Data::Float(number, _) => Data::Float(number, Some(bytes)),
            other => other,
        }
    }

    /// What to call it in a message.
    pub fn describe(&self) -> String {
        match self {
            Data::None => "None".to_owned(),
            Data::Bool(_) => "a bool".to_owned(),
            Data::Integer(number, _) => number.to_string(),
            Data::Float(number, _) => format!("{number:?}"),
            Data::Text(_) => "a str".to_owned(),
            Data::List(items) => format!("a sequence of {}", items.len()),
            Data::Handle(handle) => format!("a `{}`", handle.class),
            Data::Member(class, _) | Data::Other(class) => format!("a `{class}`"),
        }
    }
}

impl<'py> IntoPyObject<'py> for Data {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self {
            Data::None => py.None().into_bound_py_any(py),
            Data::Bool(bit) => bit.into_bound_py_any(py),
            Data::Integer(number, _) => number.into_bound_py_any(py),
            Data::Float(number, _) => number.into_bound_py_any(py),
            Data::Text(text) | Data::Member(_, text) | Data::Other(text) => text.into_bound_py_any(py),
            Data::List(items) => PyTuple::new(py, items).map(Bound::into_any),
            Data::Handle(handle) => handle.into_bound_py_any(py),
        }
    }
}

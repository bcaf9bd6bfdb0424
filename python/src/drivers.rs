//! Keeps calls away from the drivers when those cannot take them: in a forked process, which lacks their threads, and
//! while the process exits, which destroys their globals.

use std::process;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock};
use std::thread::{self, ThreadId};

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;
use spvisel::ErrorKind;

use crate::failure::{Failure, detached, guarded};

/// The process that loaded the drivers, or 0.
static PROCESS: AtomicU32 = AtomicU32::new(0);

/// The thread that shuts the interpreter down. Each call holds this for reading.
static EXITING: RwLock<Option<ThreadId>> = RwLock::new(None);

fn is_forked() -> bool {
    ![0, process::id()].contains(&PROCESS.load(Ordering::Relaxed))
}

/// `None` if another thread is exiting.
fn unless_exiting<T>(work: impl FnOnce() -> T) -> Option<T> {
    let exiting = EXITING.read().unwrap_or_else(PoisonError::into_inner);
    exiting.is_none_or(|exiting| exiting == thread::current().id()).then(work)
}

/// Runs `work` without the GIL. A daemon thread that comes too late gets `SystemExit`, which ends it quietly.
pub fn call<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Failure> + Send) -> PyResult<T> {
    if is_forked() {
        let message = "the drivers were loaded before this process was forked, and do not work in it; \
                       start processes with multiprocessing's \"spawn\" or \"forkserver\"";
        return Err(Failure::new(ErrorKind::Driver, message).into());
    }
    PROCESS.store(process::id(), Ordering::Relaxed);
    detached(py, || unless_exiting(work).transpose())?.ok_or_else(|| PySystemExit::new_err(()))
}

/// Waits for the calls of other threads, and lets them make no more. It is for `atexit`.
#[pyfunction]
pub fn exit(py: Python) {
    if !is_forked() {
        py.detach(|| *EXITING.write().unwrap_or_else(PoisonError::into_inner) = Some(thread::current().id()));
    }
}

/// An object of a driver's, which is leaked where no call could release it.
pub struct Owned<T: Send>(Option<T>);

impl<T: Send> Owned<T> {
    pub fn new(object: T) -> Owned<T> {
        Owned(Some(object))
    }
}

impl<T: Send> std::ops::Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().expect("only the drop takes it")
    }
}

impl<T: Send> Drop for Owned<T> {
    fn drop(&mut self) {
        if !is_forked() {
            let mut release = || drop(guarded(|| unless_exiting(|| self.0 = None)));
            // The release waits for any launch on the device, and other threads need not.
            if Python::try_attach(|py| py.detach(&mut release)).is_none() {
                release();
            }
        }
        std::mem::forget(self.0.take());
    }
}

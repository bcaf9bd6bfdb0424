//! The C API. `include/spvisel.h` declares and documents it.
//!
//! A null pointer is an error or the default, never a crash, and no panic leaves a function.

#![allow(non_camel_case_types, reason = "the names are those of the header")]

mod failure;

use std::ffi::{CStr, CString, c_char, c_void};
use std::sync::OnceLock;
use std::{ptr, slice};

use spvisel::{Compiler, Module, Options, Output};

use self::failure::{Failure, USAGE, c_string, catch_panics};

/// A compiler, or what was wrong with its options.
pub struct spvisel_compiler(Result<Compiler, Failure>);

/// A module, or why there is none.
pub struct spvisel_result(Result<Success, Failure>);

struct Success {
    output: Output,
    text: OnceLock<Option<CString>>,
    reflection: OnceLock<Option<CString>>,
}

/// One option, by name.
#[repr(C)]
pub struct spvisel_option {
    name: *const c_char,
    value: *const c_char,
}

/// One file's contents.
#[repr(C)]
pub struct spvisel_input {
    name: *const c_char,
    bytes: *const c_void,
    size: usize,
}

/// # Safety
/// `items` is null or points to `count` items.
unsafe fn array<'a, T>(items: *const T, count: usize, what: &str) -> Result<&'a [T], Failure> {
    match (items.is_null(), count) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(Failure::usage(&format!("{what} is NULL"))),
        (false, _) => Ok(unsafe { slice::from_raw_parts(items, count) }),
    }
}

/// # Safety
/// `text` is null or ends in a zero.
unsafe fn utf8<'a>(text: *const c_char) -> Result<&'a str, Failure> {
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) }).and_then(|text| text.to_str().ok());
    text.ok_or_else(|| Failure::usage("the name or the value of an option is NULL, or is not UTF-8"))
}

fn new_compiler(settings: &[(&str, &str)]) -> Result<Compiler, Failure> {
    let apply = |options: Options, &(name, value): &(&str, &str)| {
        let switch =
            || value.parse().map_err(|_| Failure::usage(&format!("`{name}` is `true` or `false`, not `{value}`")));
        Ok(match name {
            "target-env" => options.target_env(value),
            "device-profile" => options.device_profile(value),
            "device-profile-name" => options.device_profile_name(value),
            "triple" => options.triple(value),
            "extensions" => options.extensions(value),
            "specialize" => options.specialize(value),
            "optimize" => options.optimize(switch()?),
            "device-addresses" => options.device_addresses(switch()?),
            "auxdata" => options.auxdata(switch()?),
            "debug-info" => options.debug_info(switch()?),
            "report-traps" => options.report_traps(switch()?),
            "global-offset" => options.global_offset(switch()?),
            "table-limit" => options.table_limit(
                value.parse().map_err(|_| Failure::usage(&format!("`{name}` is a number of bytes, not `{value}`")))?,
            ),
            "max-version" => options.max_version(value),
            "import-intrinsics" => options.import_intrinsics(value),
            "library" => options.library(switch()?),
            "stack-size" => options.stack_size(
                value.parse().map_err(|_| Failure::usage(&format!("`{name}` is a number of bytes, not `{value}`")))?,
            ),
            "verify" => options.verify(switch()?),
            "rules" | "device" => options,
            _ => return Err(Failure::usage(&format!("there is no option `{name}`"))),
        })
    };
    let mut compiler = Compiler::new(settings.iter().try_fold(Options::new(), apply)?)?;
    for (_, rules) in settings.iter().filter(|&&(name, _)| name == "rules") {
        compiler.add_rules("rules.td", rules, |_| None)?;
    }
    for (_, device) in settings.iter().filter(|&&(name, _)| name == "device") {
        compiler.set_device_profile(device)?;
    }
    Ok(compiler)
}

/// The version of the library.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Makes a compiler.
///
/// # Safety
/// `options` points to `count` options, whose strings end in a zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvisel_compiler_new(options: *const spvisel_option, count: usize) -> Box<spvisel_compiler> {
    Box::new(spvisel_compiler(catch_panics(|| {
        let options = unsafe { array(options, count, "`options`") }?;
        let settings = options.iter().map(|option| unsafe { Ok((utf8(option.name)?, utf8(option.value)?)) });
        new_compiler(&settings.collect::<Result<Vec<_>, Failure>>()?)
    })))
}

/// Frees a compiler.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_compiler_free(_compiler: Option<Box<spvisel_compiler>>) {}

/// Compiles one module.
///
/// # Safety
/// `name` is null or ends in a zero, and `input` points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvisel_compile(
    compiler: Option<&spvisel_compiler>,
    name: *const c_char,
    input: *const c_void,
    size: usize,
) -> Box<spvisel_result> {
    unsafe { spvisel_compile_linked(compiler, &spvisel_input { name, bytes: input, size }, 1) }
}

/// Compiles the first input, with the others as its libraries.
///
/// # Safety
/// `inputs` points to `count` inputs, each as `spvisel_compile` takes one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvisel_compile_linked(
    compiler: Option<&spvisel_compiler>,
    inputs: *const spvisel_input,
    count: usize,
) -> Box<spvisel_result> {
    Box::new(spvisel_result(catch_panics(|| {
        let compiler = compiler.map_or_else(|| new_compiler(&[]), |compiler| compiler.0.clone())?;
        let read = |&spvisel_input { name, bytes, size }: &spvisel_input| -> Result<Module, Failure> {
            let name = if name.is_null() { c"<input>" } else { unsafe { CStr::from_ptr(name) } };
            Ok(compiler.read(&name.to_string_lossy(), unsafe { array(bytes.cast::<u8>(), size, "`input`") }?)?)
        };
        let inputs = unsafe { array(inputs, count, "`inputs`") }?;
        let (first, libraries) = inputs.split_first().ok_or_else(|| Failure::usage("there is no input"))?;
        let module = compiler.link(read(first)?, &libraries.iter().map(read).collect::<Result<Vec<_>, _>>()?)?;
        let output = compiler.compile(module)?;
        Ok(Success { output, text: OnceLock::new(), reflection: OnceLock::new() })
    })))
}

/// Frees a result.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_free(_result: Option<Box<spvisel_result>>) {}

fn success(result: Option<&spvisel_result>) -> Option<&Success> {
    result?.0.as_ref().ok()
}

fn failure(result: Option<&spvisel_result>) -> Option<&Failure> {
    result?.0.as_ref().err()
}

/// Makes a string the first time that it is asked for.
fn once(cell: &OnceLock<Option<CString>>, make: impl FnOnce() -> String) -> *const c_char {
    let text = cell.get_or_init(|| catch_panics(|| Ok(c_string(&make()))).ok());
    text.as_deref().map_or(ptr::null(), CStr::as_ptr)
}

/// Zero for success.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_status(result: Option<&spvisel_result>) -> i32 {
    result.map_or(USAGE, |result| result.0.as_ref().err().map_or(0, |failure| failure.status))
}

/// The module.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_words(result: Option<&spvisel_result>) -> *const u32 {
    success(result).map_or(ptr::null(), |success| success.output.words().as_ptr())
}

/// The length of the module.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_word_count(result: Option<&spvisel_result>) -> usize {
    success(result).map_or(0, |success| success.output.words().len())
}

/// The module as assembly.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_text(result: Option<&spvisel_result>) -> *const c_char {
    success(result).map_or(ptr::null(), |success| once(&success.text, || success.output.to_text()))
}

/// The reflection as JSON.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_reflection(result: Option<&spvisel_result>) -> *const c_char {
    success(result).map_or(ptr::null(), |success| once(&success.reflection, || success.output.reflection().to_json()))
}

/// What went wrong, with its place.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_diagnostic(result: Option<&spvisel_result>) -> *const c_char {
    failure(result).map_or(ptr::null(), |failure| failure.diagnostic.as_ptr())
}

/// What went wrong.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_message(result: Option<&spvisel_result>) -> *const c_char {
    failure(result).map_or(ptr::null(), |failure| failure.message.as_ptr())
}

/// The line of the failure.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_line(result: Option<&spvisel_result>) -> u32 {
    failure(result).map_or(0, |failure| failure.line)
}

/// The column of the failure.
#[unsafe(no_mangle)]
pub extern "C" fn spvisel_result_column(result: Option<&spvisel_result>) -> u32 {
    failure(result).map_or(0, |failure| failure.column)
}

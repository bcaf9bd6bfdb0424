//! Builds `y[i] += a * x[i]` once, and compiles it for OpenCL and for Vulkan.

use spvisel::builder::{Builder, Type};
use spvisel::{Compiler, Options};

fn main() -> spvisel::Result<()> {
    let mut b = Builder::new();
    let saxpy = b.declare_kernel("saxpy", &[Type::F32, Type::GLOBAL_POINTER, Type::GLOBAL_POINTER]);
    b.begin_function(saxpy);
    let (a, xs, ys, i) = (b.param(0), b.param(1), b.param(2), b.global_id(0));
    let (x_at, y_at) = (b.element(Type::F32, xs, i), b.element(Type::F32, ys, i));
    let (x, y) = (b.load(Type::F32, x_at), b.load(Type::F32, y_at));
    let sum = b.fmuladd(a, x, y);
    b.store(y_at, sum);
    b.ret_void();
    b.end_function();
    let module = b.finish()?;

    for env in ["opencl3.0", "vulkan1.3"] {
        let output = Compiler::new(Options::new().target_env(env))?.compile(module.clone())?;
        println!("{}", output.to_text());
    }
    Ok(())
}

//! Builds `y[i] += a * x[i]`, and runs it on whatever device there is.

use spvisel::builder::{Builder, Type};
use spvisel::runtime::Device;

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

    let device = Device::any()?; // Vulkan, or else OpenCL
    let program = device.compile(b.finish()?)?;
    let xs = device.buffer(&[1.0f32, 2.0, 3.0])?;
    let ys = device.buffer(&[10.0f32, 20.0, 30.0])?;
    // SAFETY: three invocations stay within buffers of three.
    unsafe { program.launch("saxpy", 3, &[&2.0f32, &xs, &ys])? };
    println!("{:?}", ys.read()?); // [12.0, 24.0, 36.0]
    Ok(())
}

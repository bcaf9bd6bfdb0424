//! Runs what the Builder made in the interpreter or on a device, so that one test serves both.

use bytemuck::Pod;
use spvisel::builder::{Builder, Operand, Type, Value};
use spvisel::interpret::{self, Launch};
use spvisel::runtime::{Argument, Device, Grid};
use spvisel::{Compiler, Module, Options, Stage};

#[derive(Clone, Copy)]
pub enum Runner<'a> {
    /// For an environment, after a stage. Its sub-groups are lavapipe's.
    Interpreter(&'static str, Stage),
    Device(&'a Device),
}

/// Two tests of a `fn(Runner)`: in the interpreter for these environments, and on these drivers.
macro_rules! portable {
    ($name:ident, $envs:expr, $drivers:expr) => {
        mod $name {
            use spvisel::Stage;

            use super::*;

            #[test]
            fn interpreted() {
                for env in $envs {
                    [Stage::Read, Stage::Select].into_iter().for_each(|stage| $name(Runner::Interpreter(env, stage)));
                }
            }

            #[test]
            #[ignore = "needs the drivers"]
            fn on_drivers() {
                crate::on($drivers, |device| $name(Runner::Device(device)));
            }
        }
    };
}
pub(crate) use portable;

pub const ENVS: [&str; 2] = ["opencl3.0", "vulkan1.3"];

impl Runner<'_> {
    /// Launches `main` on buffers with these contents, and gives those of the last afterwards.
    pub fn run<T: Pod>(self, module: Module, global: &[u32], buffers: &[&[u8]]) -> Vec<T> {
        let bytes = match self {
            Runner::Interpreter(env, stage) => interpreted(module, env, stage, global, buffers),
            Runner::Device(device) => device.compile(module).and_then(|program| {
                let buffers = buffers.iter().map(|bytes| device.buffer(bytes)).collect::<Result<Vec<_>, _>>()?;
                let arguments: Vec<&dyn Argument> = buffers.iter().map(|buffer| buffer as _).collect();
                let grid = Grid::new([0, 1].map(|axis| global.get(axis).map_or(1, |&size| size as usize)));
                // SAFETY: the interpreter runs the same launch, and checks each access.
                unsafe { program.launch("main", grid, &arguments)? };
                buffers.last().unwrap().read()
            }),
        };
        let bytes = bytes.unwrap_or_else(|error| panic!("{error}"));
        bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
    }
}

fn interpreted(
    mut module: Module,
    env: &str,
    stage: Stage,
    global: &[u32],
    buffers: &[&[u8]],
) -> spvisel::Result<Vec<u8>> {
    let compiler = Compiler::new(Options::new().verify(true).target_env(env))?;
    compiler.run_until(&mut module, stage)?;
    let module = compiler.read("printed.mir", module.to_string())?;
    let mut launch =
        Launch::new("main", buffers.iter().map(|bytes| interpret::Argument::Buffer(bytes.to_vec())).collect());
    launch.global = global.to_vec();
    launch.subgroup_size = Some(8);
    assert_eq!(launch.run(&compiler, &module)?, []);
    Ok(launch.arguments.last().unwrap().bytes().to_vec())
}

/// A kernel `main` of this many buffers, in work-groups of this size.
pub fn kernel(buffers: usize, size: u32, body: impl FnOnce(&mut Builder)) -> Module {
    let mut b = Builder::new();
    let main = b.declare_kernel("main", &vec![Type::GLOBAL_POINTER; buffers]);
    b.set_workgroup_size(main, [size, 1, 1]);
    b.begin_function(main);
    body(&mut b);
    finish(b)
}

/// Runs `body` for each `I32` from 0 up to `end`, in steps.
pub fn count_up(b: &mut Builder, end: impl Into<Operand>, step: i32, body: impl FnOnce(&mut Builder, Value)) {
    let counter = b.variable(Type::I32, 0);
    b.begin_loop();
    let index = b.get(counter);
    let goes_on = b.icmp_slt(index, end);
    b.loop_while(goes_on);
    body(b, index);
    let next = b.add(index, step);
    b.set(counter, next);
    b.end_loop();
}

pub fn finish(mut b: Builder) -> Module {
    b.ret_void();
    b.end_function();
    b.finish().unwrap_or_else(|error| panic!("{error}"))
}

pub fn bytes<T: Pod>(numbers: &[T]) -> &[u8] {
    bytemuck::cast_slice(numbers)
}

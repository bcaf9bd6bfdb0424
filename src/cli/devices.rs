//! `spvisel devices`, and what `spvisel run` does on one.

use std::path::Path;

use spvisel::runtime::{self, Api, Buffer, Device, DeviceType, Grid, Image, Local, Null, Value};
use spvisel::{Compiler, Error, ErrorKind, Module};

use super::arguments::Argument;
use super::failure::say;
use super::run::Args;
use super::{Failure, files};

pub fn list() -> Result<(), Failure> {
    let mut text = String::new();
    let mut missing = Vec::new();
    for api in Api::ALL {
        let devices = api.devices().inspect_err(|error| missing.push(error.to_string())).unwrap_or_default();
        for device in devices {
            let ty = match device.ty {
                DeviceType::DiscreteGpu => "discrete GPU",
                DeviceType::IntegratedGpu => "integrated GPU",
                DeviceType::Cpu => "CPU",
                _ => "other",
            };
            text += &format!("{}  {}  {ty:14}  {}\n", device.id(), device.env, device.name);
        }
    }
    if text.is_empty() {
        return Err(Failure::input(missing.join("\n")));
    }
    files::write(Path::new(files::STANDARD), text.as_bytes())?;
    missing.iter().for_each(|why| say(&format!("note: {why}\n")));
    Ok(())
}

enum OnDevice {
    Buffer(Buffer<u8>),
    Image(Image<u8>),
    Other(Box<dyn runtime::Argument>),
}

impl OnDevice {
    fn new(device: &Device, argument: &Argument) -> spvisel::Result<OnDevice> {
        Ok(match *argument {
            Argument::Buffer(ref numbers) => OnDevice::Buffer(device.buffer(&numbers.bytes)?),
            Argument::Image(extent, format, ref numbers) => {
                OnDevice::Image(device.image(extent, format, &numbers.bytes)?)
            }
            Argument::Value(ref numbers) => OnDevice::Other(Box::new(Value(numbers.bytes.clone()))),
            Argument::Local(size) => OnDevice::Other(Box::new(Local(size))),
            Argument::Null => OnDevice::Other(Box::new(Null)),
            Argument::Sampler(sampler) => OnDevice::Other(Box::new(sampler)),
        })
    }

    fn argument(&self) -> &dyn runtime::Argument {
        match self {
            OnDevice::Buffer(buffer) => buffer,
            OnDevice::Image(image) => image,
            OnDevice::Other(other) => other.as_ref(),
        }
    }
}

/// Leaves the results in the arguments, and gives the trap if there was one.
pub fn launch(device: &Device, compiler: &Compiler, module: Module, args: &mut Args) -> spvisel::Result<Option<Error>> {
    let program = device.compile_with(compiler, module)?;
    let grid = grid(args, program.kernel(&args.entry)?.workgroup_size);
    let placed: Vec<_> = args.arguments.iter().map(|it| OnDevice::new(device, it)).collect::<Result<_, _>>()?;
    let arguments: Vec<_> = placed.iter().map(OnDevice::argument).collect();
    // SAFETY: to run the user's kernel in this process is what the command is for.
    let trap = match unsafe { program.launch(&args.entry, grid, &arguments) } {
        Err(error) if error.kind() != ErrorKind::Trap => return Err(error),
        outcome => outcome.err(),
    };
    for (argument, placed) in args.arguments.iter_mut().zip(&placed) {
        match (argument.memory(), placed) {
            (Some(memory), OnDevice::Buffer(buffer)) => memory.bytes = buffer.read()?,
            (Some(memory), OnDevice::Image(image)) => memory.bytes = image.read()?,
            _ => {}
        }
    }
    Ok(trap)
}

/// With the interpreter's defaults.
fn grid(args: &Args, required: Option<[u32; 3]>) -> Grid {
    let sizes = |sizes: &[u32]| sizes.iter().map(|&size| size as usize).collect::<Vec<_>>();
    let required = required.unwrap_or([1; 3]);
    let dimensions = required.iter().rposition(|&size| size > 1).map_or(1, |last| last + 1);
    let local = if args.local.is_empty() { &required[..dimensions] } else { &args.local };
    let global = if args.global.is_empty() { local } else { &args.global };
    Grid::new(sizes(global)).local(sizes(local)).offset(sizes(&args.offset))
}

//! A small language that runs on OpenCL and on Vulkan, and draws a picture. `docs/tutorial.md` walks through it.
//!
//! ```text
//! cargo run --example toy -- opencl|vulkan [PICTURE.png] [PROGRAM.toy]
//! ```

mod codegen;
mod syntax;

use std::error::Error;
use std::fs;
use std::process::ExitCode;

use spvisel::runtime::{Device, Grid};

const SIZE: usize = 512;

fn main() -> ExitCode {
    draw().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn draw() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let api = words.next().ok_or("usage: toy opencl|vulkan [PICTURE.png] [PROGRAM.toy]")?;
    let picture = words.next().unwrap_or("scene.png".into());
    let (file, source) = match words.next() {
        Some(path) => (path.clone(), fs::read_to_string(path)?),
        None => ("scene.toy".into(), include_str!("scene.toy").into()),
    };

    let program = syntax::parse(&source).map_err(|error| format!("{file}:{error}"))?;
    let module = codegen::generate(&file, &program)?;

    let device = Device::open(&api)?;
    let program = device.compile(module)?;
    let pixels = device.zeros::<[u8; 4]>(SIZE * SIZE)?;
    // SAFETY: `render` is trusted to write one pixel for each invocation, and nothing else.
    unsafe { program.launch("render", Grid::new([SIZE, SIZE]).local([8, 8]), &[&pixels, &(SIZE as i32)])? };

    let rgb: Vec<u8> = pixels.read()?.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut encoder = png::Encoder::new(fs::File::create(&picture)?, SIZE as u32, SIZE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&rgb)?;
    println!("drew {picture} on {}", device.info().name);
    Ok(())
}

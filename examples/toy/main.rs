//! A small language that runs on OpenCL and on Vulkan, and draws a picture. `docs/tutorial.md` walks through it.
//!
//! ```text
//! cargo run --example toy -- opencl|vulkan [PICTURE.png] [PROGRAM.toy]
//! ```

mod codegen;
#[path = "../launch/mod.rs"]
mod launch;
mod syntax;

use std::fs;
use std::process::ExitCode;

use launch::{Arg, Launch};
use spvisel::{Compiler, Options};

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

type Driver = fn(&[u32], &mut [Launch]) -> launch::Result<()>;

fn draw() -> launch::Result<()> {
    let mut words = std::env::args().skip(1);
    let (env, run): (_, Driver) = match words.next().as_deref() {
        Some("opencl") => ("opencl3.0", launch::opencl::run),
        Some("vulkan") => ("vulkan1.3", launch::vulkan::run),
        _ => return Err("usage: toy opencl|vulkan [PICTURE.png] [PROGRAM.toy]".into()),
    };
    let picture = words.next().unwrap_or("scene.png".into());
    let (file, source) = match words.next() {
        Some(path) => (path.clone(), fs::read_to_string(path)?),
        None => ("scene.toy".into(), include_str!("scene.toy").into()),
    };

    let program = syntax::parse(&source).map_err(|error| format!("{file}:{error}"))?;
    let module = codegen::generate(&file, &program)?;
    let output = Compiler::new(Options::new().target_env(env))?.compile(module)?;

    let args = vec![Arg::Buffer(vec![0; 4 * SIZE * SIZE]), Arg::Value((SIZE as i32).to_ne_bytes().into())];
    let mut launches = [Launch::new("render", &[SIZE, SIZE], args).with_local(&[8, 8])];
    run(output.words(), &mut launches)?;

    let rgb: Vec<u8> = launches[0].args[0].bytes().chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut encoder = png::Encoder::new(fs::File::create(&picture)?, SIZE as u32, SIZE as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&rgb)?;
    println!("drew {picture} on {env}, from {} bytes of SPIR-V", 4 * output.words().len());
    Ok(())
}

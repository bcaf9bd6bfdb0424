//! Stages that are read from glslang's SPIR-V, and must still fit one another.

use std::process::Command;

use ash::vk;
use spvisel::{Compiler, Options, Output};

use super::compile;
use super::gpu::{Draw, Gpu};

fn through_glslang(name: &str) -> Output {
    let source = format!("{}/tests/spirv/glsl/{name}", env!("CARGO_MANIFEST_DIR"));
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(
        Command::new("glslang").args(["--quiet", "-V", &source, "-o"]).arg(file.path()).status().unwrap().success()
    );
    let module = Compiler::new(Options::new()).unwrap().read(name, std::fs::read(file.path()).unwrap());
    compile(module, Options::new())
}

#[test]
#[ignore = "needs glslang, a Vulkan driver and the validation layer"]
fn a_triangle_has_the_pixels_that_its_source_asks_for() {
    const SIZE: u32 = 8;
    let shaders = &[&through_glslang("triangle.vert"), &through_glslang("triangle.frag")];
    let gpu = Gpu::open(shaders);
    let colour = gpu.image(vk::Format::R8G8B8A8_UNORM, SIZE, &[]);
    gpu.draw(&Draw { shaders, colour: Some(colour), count: 3, ..Draw::default() });
    let pixels: Vec<[u8; 4]> = gpu.read(colour);
    assert_eq!(pixels.len() as u32, SIZE * SIZE);
    for (index, pixel) in (0..).zip(pixels) {
        let [x, y] = [index % SIZE, index / SIZE].map(|at| (at as f32 + 0.5) / SIZE as f32);
        // The triangle faces away, and its lowest quarter is discarded.
        let wanted = if y > 0.75 { [0.0; 4] } else { [127.5 * x, 64.0, 128.0, 255.0 * (1.0 - 1.0 / SIZE as f32)] };
        assert!(
            pixel.iter().zip(wanted).all(|(&got, wanted)| (f32::from(got) - wanted).abs() < 1.0),
            "{index}: {pixel:?}"
        );
    }
}

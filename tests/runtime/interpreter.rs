//! The interpreter's images, samplers and `printf`, against known answers and against the drivers.

use spvisel::builder::{Access, Atomic, Binding, Builder, Dimension, Sampling, ShaderStage, Type};
use spvisel::interpret::{AddressMode, Argument, ChannelOrder, ChannelType, Format, Launch, Sampler};
use spvisel::{Compiler, Module, Options, Stage};

use crate::portable::{ENVS, bytes, finish, kernel};
use crate::{BOTH, on, opencl_c, read};

const R_F32: Format = Format(ChannelOrder::R, ChannelType::F32);
const LINEAR: Sampler = Sampler { address_mode: AddressMode::ClampToEdge, normalized_coordinates: true, linear: true };

/// Runs a copy of `launch` before the first stage and after the last, and gives both.
fn launches(module: &Module, env: &str, launch: &Launch) -> [spvisel::Result<Launch>; 2] {
    let compiler = Compiler::new(Options::new().verify(true).target_env(env)).unwrap();
    [Stage::Read, Stage::Select].map(|stage| {
        let mut module = module.clone();
        let mut launch = launch.clone();
        compiler.run_until(&mut module, stage).unwrap();
        launch.run(&compiler, &module).map(|_| launch)
    })
}

/// Averages each square of four texels, by a filter, and counts the texels whose square holds a bright one.
fn blur() -> Module {
    let mut b = Builder::new();
    let picture = b.texture("picture", Binding::new(0, 0), Dimension::D2);
    let sampler = b.sampler("linear", Binding::new(0, 1));
    let blurred = b.storage_image("blurred", Binding::new(0, 2), Dimension::D2, "Rgba8", Access::Write);
    let counts = b.storage_image("counts", Binding::new(0, 3), Dimension::D1, "R32ui", Access::ReadWrite);
    let main = b.declare_shader("main", ShaderStage::Compute([1, 1, 1]));
    b.begin_function(main);
    let axes = [0, 1].map(|axis| b.global_id(axis));
    let here = b.construct(Type::I32.vector(2), &axes);
    let size = b.image_size(picture);
    let [corner, size] = [here, size].map(|pair| b.sitofp(Type::F32.vector(2), pair));
    let corner = b.fdiv(corner, size);
    let texel = b.sample_level(picture, sampler, corner, 0.0);
    b.write_texel(blurred, here, texel);
    let square = b.gather(picture, sampler, corner, 0, Sampling::new());
    let brightest = b.vecreduce_fmaxnum(square);
    let is_bright = b.fcmp_ogt(brightest, 0.9);
    let bin = b.zext(Type::I32, is_bright);
    b.image_atomic(counts, bin, Atomic::Add, 1);
    finish(b)
}

fn blur_launch(global: [u32; 2]) -> Launch {
    let mut launch = Launch::new(
        "main",
        vec![
            Argument::Image([2, 2].into(), R_F32, bytes(&[0.0f32, 0.4, 1.0, 0.2]).to_vec()),
            Argument::Sampler(LINEAR),
            Argument::Image([2, 2].into(), Format::RGBA_UNORM8, vec![7; 16]),
            Argument::Image([2].into(), Format(ChannelOrder::R, ChannelType::U32), vec![0; 8]),
        ],
    );
    launch.global = global.to_vec();
    launch
}

#[test]
fn a_blur_runs_with_no_driver() {
    for launch in launches(&blur(), "vulkan1.3", &blur_launch([2, 2])) {
        let arguments = launch.unwrap().arguments;
        assert_eq!(arguments[2].bytes(), [0, 51, 128, 102].map(|red| [red, 0, 0, 255]).as_flattened());
        assert_eq!(arguments[3].bytes(), bytes(&[2u32, 2]));
    }
}

#[test]
fn a_texel_outside_its_image_is_reported() {
    for launch in launches(&blur(), "vulkan1.3", &blur_launch([3, 2])) {
        let error = launch.unwrap_err();
        assert!(error.message().starts_with("out of bounds: texel [2, 0]"), "{error}");
        assert!(error.place().unwrap().file.ends_with("interpreter.rs"), "{error}");
    }
}

#[test]
fn printf_is_kept_in_the_launch() {
    let module = kernel(0, 2, |b| {
        let id = b.global_id(0);
        let float = b.sitofp(Type::F32, id);
        let pair = b.splat(float, 2);
        let name = b.string("é");
        b.printf("%s %03d %.1v2hlf%%\n", &[name, id, pair]);
    });
    for launch in ENVS.into_iter().flat_map(|env| launches(&module, env, &Launch::new("main", Vec::new()))) {
        assert_eq!(launch.unwrap().printed, "é 000 0.0,0.0%\né 001 1.0,1.0%\n");
    }
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn samplers_agree_with_the_drivers() {
    let source = "
        constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
        kernel void k(read_only image3d_t image, sampler_t sampler, float scale, global float4 *out) {
          int i = get_global_id(0);
          float4 at = (float4)(i % 7 - 2.25f, i % 5 - 1.25f, i % 3 - 0.25f, 0);
          out[2 * i] = read_imagef(image, sampler, at * scale);
          out[2 * i + 1] = read_imagef(image, border, at) + get_image_channel_order(image) + get_image_height(image);
        }";
    let module = read(opencl_c(source, "-O2"));
    let format = Format(ChannelOrder::Rgba, ChannelType::Unorm8);
    let texels: Vec<u8> = (0..64u8).map(|index| index.wrapping_mul(37)).collect();
    let samplers = [
        (Sampler::default(), 1.0f32),
        (Sampler { address_mode: AddressMode::ClampToBorder, normalized_coordinates: false, linear: true }, 1.0),
        (Sampler { address_mode: AddressMode::Repeat, ..LINEAR }, 0.25),
        (Sampler { address_mode: AddressMode::MirroredRepeat, linear: false, ..LINEAR }, 0.5),
    ];
    on(BOTH, |device| {
        let program = device.compile(module.clone()).unwrap();
        let image = device.image([4, 2, 2], format, &texels).unwrap();
        let out = device.zeros::<f32>(8 * 35).unwrap();
        for (sampler, scale) in samplers {
            unsafe { program.launch("k", 35, &[&image, &sampler, &scale, &out]) }.unwrap();
            let given = [Argument::Image([4, 2, 2].into(), format, texels.clone()), Argument::Sampler(sampler)];
            let rest = [Argument::Value(scale.to_le_bytes().to_vec()), Argument::Buffer(vec![0; 32 * 35])];
            let mut launch = Launch::new("k", [given, rest].concat());
            launch.global = vec![35];
            for launch in ENVS.into_iter().flat_map(|env| launches(&module, env, &launch)) {
                let launch = launch.unwrap();
                let found = launch.arguments[3].bytes().chunks(4).map(bytemuck::pod_read_unaligned::<f32>);
                for (index, (found, real)) in found.zip(out.read().unwrap()).enumerate() {
                    assert!((found - real).abs() < 0.01, "{sampler:?}: float {index} is {found}, not {real}");
                }
            }
        }
    });
}

//! What is refused before a driver sees it.

use spvisel::ErrorKind::{self, Limit, Unsupported, Usage};
use spvisel::runtime::{AddressMode, Argument, Device, Extent, Format, Grid, Local, Sampler};
use spvisel::{Compiler, Options};

use super::{BOTH, Driver, SAXPY, build, on, read};

#[track_caller]
pub fn refused<T>(outcome: spvisel::Result<T>, kind: ErrorKind, message: &str) {
    let error = outcome.err().expect("it should be refused");
    assert!(error.kind() == kind && error.message().contains(message), "{:?}: {error}", error.kind());
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn arguments_must_fit_the_kernel() {
    let source = "
        kernel void other() {}
        kernel void k(global float4 *out, int n, local float4 *part, read_only image2d_t image, sampler_t sampler) {
          *part = read_imagef(image, sampler, (float2)n);
          barrier(CLK_LOCAL_MEM_FENCE);
          *out = *part;
        }";
    on(BOTH, |device| {
        let program = build(device, source);
        let out = device.zeros::<f32>(4).unwrap();
        let image = device.image([1, 1], Format::RGBA_F32, &[7.0f32; 4]).unwrap();
        let sampler = Sampler::default();
        let right: [&dyn Argument; 5] = [&out, &0, &Local(16), &image, &sampler];
        let with = |index: usize, argument: &dyn Argument| {
            let mut arguments = right;
            arguments[index] = argument;
            unsafe { program.launch("k", 1, &arguments) }
        };
        refused(unsafe { program.launch("k", 1, &right[..4]) }, Usage, "`k` takes 5 arguments, not 4");
        refused(unsafe { program.launch("other", 1, &right) }, Usage, "`other` takes 0 arguments, not 5");
        refused(unsafe { program.launch("j", 1, &right) }, Usage, "there is no entry point `j`; the module has");
        refused(unsafe { program.launch("", 1, &right) }, Usage, "name one of the entry points");
        refused(with(0, &0u64), Usage, "argument 0 of `k`, `out`, should be a buffer, not an integer of 8 bytes");
        refused(with(0, &image), Usage, "should be a buffer, not a 2D image");
        refused(with(1, &0u64), Usage, "should be an integer of 4 bytes, not an integer of 8 bytes");
        refused(with(1, &0.0f32), Usage, "should be an integer of 4 bytes, not a float of 4 bytes");
        refused(with(1, &[0u8; 3]), Usage, "should be an integer of 4 bytes, not a value of 3 bytes");
        refused(with(2, &out), Usage, "should be some local memory, not a buffer");
        refused(with(2, &Local(0)), Usage, "should be some local memory");
        refused(with(2, &Local(1 << 40)), Limit, "the size of local memory is 1099511627776, past the device's limit");
        let layered = device.image(Extent::from([1, 1]).layers(1), Format::RGBA_F32, &[0.0f32; 4]).unwrap();
        refused(with(3, &layered), Usage, "should be a 2D image, not an array of 2D images");
        refused(with(4, &Sampler { address_mode: AddressMode::Repeat, ..sampler }), Usage, "needs normalized");
        let foreign = Device::open(&device.info().id()).unwrap().zeros::<f32>(4).unwrap();
        refused(with(0, &foreign), Usage, "belongs to another device");
        assert_eq!(out.read().unwrap(), [0.0; 4]);
        with(1, &0).unwrap();
        assert_eq!(out.read().unwrap(), [7.0; 4]);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_grid_must_fit_the_kernel_and_the_device() {
    let source = "
        kernel void any_size() {}
        __attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed() {}";
    let greedy = "kernel void k(global int *p) { local int all[1 << 26]; all[*p] = 1; barrier(1); *p = all[p[1]]; }";
    on(BOTH, |device| {
        let program = build(device, source);
        let launch = |name, grid: Grid| unsafe { program.launch(name, grid, &[]) };
        refused(launch("any_size", Grid::new([1; 4])), Usage, "one to three dimensions");
        refused(launch("any_size", Grid::new([10]).local([4])), Usage, "is no multiple of the local size");
        refused(launch("any_size", Grid::new([10]).local([0])), Usage, "is no multiple of the local size");
        refused(launch("any_size", Grid::new([1 << 20]).local([1 << 20])), Limit, "the local size in dimension 0");
        refused(
            launch("any_size", Grid::new([512, 512]).local([512, 512])),
            Limit,
            "the size of a work-group is 262144",
        );
        refused(launch("any_size", Grid::new([2]).offset([usize::MAX])), Limit, "the end of the grid");
        refused(launch("fixed", Grid::new([8, 2]).local([8, 1])), Usage, "requires the local size [4, 2, 1]");
        refused(launch("fixed", Grid::new([8])), Usage, "is no multiple of the local size");
        launch("fixed", Grid::new([8, 2])).unwrap();
        let numbers = device.zeros::<i32>(2).unwrap();
        refused(
            unsafe { build(device, greedy).launch("k", 1, &[&numbers]) },
            Limit,
            "the size of local memory is 268435456",
        );
        if device.info().env.is_vulkan() {
            refused(launch("any_size", Grid::new([1 << 20]).local([1])), Limit, "the number of work-groups");
        }
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn memory_must_fit_the_device() {
    on(BOTH, |device| {
        refused(device.zeros::<u64>(usize::MAX / 2), Limit, "the size of a buffer");
        let buffer = device.zeros::<u32>(4).unwrap();
        refused(buffer.write(3, &[1, 2]), Usage, "a buffer of 4 elements has no 2 from 3 on");
        refused(buffer.read_into(usize::MAX, &mut [0]), Usage, "a buffer of 4 elements");
        let image = |extent: Extent, bytes| device.image(extent, Format::RGBA_UNORM8, &vec![0u8; bytes]);
        refused(image([2, 2].into(), 15), Usage, "the image takes 16 bytes, not 15");
        refused(image([2, 0].into(), 0), Usage, "none is 0");
        refused(image(Extent::from([1, 1, 1]).layers(1), 4), Usage, "one to three dimensions");
        refused(image([1 << 20, 1].into(), 4 << 20), Limit, "the width of an image is 1048576");
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn a_module_must_be_for_the_api() {
    on(BOTH, |device| {
        let env = if device.info().env.is_vulkan() { "opencl3.0" } else { "vulkan1.3" };
        let compiler = Compiler::new(Options::new().target_env(env)).unwrap();
        refused(device.compile_with(&compiler, read(SAXPY)), Usage, &format!("the module is compiled for {env}"));
    });
    on(&[Driver::Pocl], |device| {
        let narrow = read("target triple = \"spirv32\"\ndefine spir_kernel void @k() { ret void }");
        refused(device.compile(narrow), Unsupported, "the device lacks 32-bit pointers");
    });
}

#[test]
#[ignore = "needs clang-22, SwiftShader and the validation layer"]
fn a_feature_that_the_device_lacks_is_named() {
    on(&[Driver::SwiftShader], |device| {
        let number = device.buffer(&[20]).unwrap();
        let doubles = super::opencl_c("kernel void k(global double *p) { *p *= 3; }", "-O2");
        let for_another = spvisel::Compiler::new(spvisel::Options::new().target_env("vulkan1.3")).unwrap();
        let output = for_another.compile(read(doubles)).unwrap();
        refused(unsafe { device.load(output.words(), output.reflection()) }, Unsupported, "lacks shaderFloat64");
        unsafe { build(device, "kernel void k(global int *p) { *p += 1; }").launch("k", 1, &[&number]) }.unwrap();
        assert_eq!(number.read().unwrap(), [21]);
    });
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs clang-22 and a Vulkan driver"]
fn a_lost_device_stays_lost_and_can_be_opened_again() {
    on(&[Driver::Losing], |device| {
        let double = |device: &Device, times| {
            let program = device.compile(read(SAXPY))?;
            let ys = device.buffer(&[1.0f32])?;
            (0..times).try_for_each(|_| unsafe { program.launch("saxpy", 1, &[&1.0f32, &ys, &ys]) })?;
            ys.read()
        };
        refused(double(device, 2), ErrorKind::Driver, "the device is lost");
        refused(device.zeros::<u8>(1), ErrorKind::Driver, "the device is lost");
        assert_eq!(double(&Device::open("vulkan").unwrap(), 2).unwrap(), [4.0]);
    });
}

#[test]
#[ignore = "needs clang-22, a Vulkan driver and the validation layer"]
fn a_shader_takes_what_its_resources_are() {
    let source = "[[vk::binding(0)]] RWBuffer<float4> texels; [[vk::binding(1)]] RWStructuredBuffer<float> numbers;
                  [numthreads(1, 1, 1)] void main() { texels[0] = numbers[0]; }";
    on(&[Driver::Lavapipe], |device| {
        let program = device.compile(read(super::support::hlsl_to_ir(source, "cs_6_5", "-O3").unwrap())).unwrap();
        let launch = |arguments: &[&dyn Argument]| unsafe { program.launch("main", 1, arguments) };
        let out = device.zeros::<f32>(4).unwrap();
        let numbers = device.buffer(&[5.0f32]).unwrap();
        let texels = out.texels(Format::RGBA_F32);
        refused(launch(&[&out, &numbers]), Usage, "should be the texels of a buffer");
        refused(launch(&[&out.texels(Format::RGBA_UNORM8), &numbers]), Usage, "format Rgba32f, not Rgba Unorm8");
        refused(launch(&[&texels]), Usage, "no argument is for `numbers`, at binding 1 of set 0");
        refused(launch(&[&texels, &numbers, &Local(4)]), Usage, "has no 32-bit constant 3");
        launch(&[&texels, &numbers]).unwrap();
        assert_eq!(out.read().unwrap(), [5.0; 4]);
    });
}

//! What OpenCL C needs of a host on Vulkan. Where PoCL has it too, both must give the same.

use std::io::Write;
use std::sync::{Arc, Mutex};

use spvisel::ErrorKind;
use spvisel::builder::{Builder, Type};
use spvisel::runtime::{AddressMode, ChannelOrder, ChannelType, Extent, Format, Grid, Null, Program, Sampler};

use super::mistakes::refused;
use super::{BOTH, Driver, build, on, opencl_c, read};

const ALL: &[Driver] = &[Driver::Pocl, Driver::Lavapipe, Driver::SwiftShader];

#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Vec<u8>>>);

impl Printed {
    fn by(program: &mut Program) -> Printed {
        let printed = Printed::default();
        program.set_output(printed.clone());
        printed
    }

    fn take(&self) -> String {
        String::from_utf8(std::mem::take(&mut self.0.lock().unwrap())).unwrap()
    }
}

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn printf_prints_until_its_buffer_is_full() {
    let source = r#"
        kernel void once(int n, float x) {
          printf("é %d%% %s %5.2f %v2hhx %lu %c\n", n, n ? "a %d \"b\"" : "no", x, (uchar2)(n, 255), 1ul << 40, 'z');
        }
        kernel void often(global int *results) { for (int i = 0; i < 6; i++) results[i] = printf("%d ", i); }"#;
    on(&[Driver::Lavapipe], |device| {
        for level in ["-O0", "-O2"] {
            let mut program = device.compile(read(opencl_c(source, level))).unwrap();
            let printed = Printed::by(&mut program);
            let results = device.zeros::<i32>(6).unwrap();
            unsafe { program.launch("once", 2, &[&10, &0.25f32]) }.unwrap();
            assert_eq!(printed.take(), "é 10% a %d \"b\"  0.25 a,ff 1099511627776 z\n".repeat(2));
            program.set_printf_capacity(32).unwrap();
            for _ in 0..2 {
                unsafe { program.launch("often", 1, &[&results]) }.unwrap();
                assert_eq!(printed.take(), "0 1 2 3 \n[the printf buffer of 32 bytes is full: more output is lost]\n");
                assert_eq!(results.read().unwrap(), [0, 0, 0, 0, -1, -1]);
            }
        }
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn the_builder_prints() {
    let mut b = Builder::new();
    let kernel = b.declare_kernel("k", &[Type::I8, Type::F32]);
    b.begin_function(kernel);
    let arguments = [b.global_id(0), b.param(0), b.param(1), b.string("100%d é")];
    b.printf("%d: %d %.1f %s\n", &arguments);
    b.ret_void();
    b.end_function();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b.finish().unwrap().to_string()).unwrap();
    for driver in BOTH {
        let mut command = super::support::spvisel();
        command.args(["run", "--device", driver.api()]).arg(file.path()).args([
            "--offset=4",
            "value:i8=-3",
            "value:f32=2.5",
        ]);
        assert_eq!(driver.run(&mut command), "4: -3 2.5 100%d é\n", "{driver:?}");
    }
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn a_trap_is_an_error_with_its_line_and_its_invocation() {
    let source = "target triple = \"spirv64\"
        define spir_kernel void @k(ptr addrspace(1) %out, i64 %bad) {
          %i = call spir_func i64 @_Z13get_global_idj(i32 0)
          %is_bad = icmp eq i64 %i, %bad
          br i1 %is_bad, label %stop, label %go
        stop:
          call void @llvm.trap()
          unreachable
        go:
          %at = getelementptr i32, ptr addrspace(1) %out, i64 %i
          store i32 1, ptr addrspace(1) %at
          ret void
        }
        declare spir_func i64 @_Z13get_global_idj(i32)";
    on(BOTH, |device| {
        let program = device.compile(read(source)).unwrap();
        let out = device.zeros::<i32>(4).unwrap();
        let error = unsafe { program.launch("k", 4, &[&out, &2u64]) }.unwrap_err();
        assert_eq!(
            (error.kind(), error.to_string().as_str()),
            (ErrorKind::Trap, "test.ll:7: `k` trapped in invocation [2, 0, 0]")
        );
        assert_eq!(out.read().unwrap(), [1, 1, 0, 1]);
        unsafe { program.launch("k", 4, &[&out, &9u64]) }.unwrap();
        assert_eq!(out.read().unwrap(), [1; 4]);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_kernel_knows_its_grid_and_its_null_arguments() {
    let source = "
        kernel void k(global int *maybe, global int *out) {
          int i = get_global_id(0) - get_global_offset(0);
          out[i] = 1000 * get_work_dim() + 100 * get_global_id(1) + 10 * get_global_id(0) + (maybe ? *maybe : 9);
        }
        kernel void id(global int *out) { *out = get_global_id(2); }";
    on(BOTH, |device| {
        let program = build(device, source);
        let out = device.zeros::<i32>(2).unwrap();
        unsafe { program.launch("k", 2, &[&device.buffer(&[4]).unwrap(), &out]) }.unwrap();
        assert_eq!(out.read().unwrap(), [1004, 1014]);
        unsafe { program.launch("k", Grid::new([2, 1]).offset([5, 3]), &[&Null, &out]) }.unwrap();
        assert_eq!(out.read().unwrap(), [2359, 2369]);
        unsafe {
            build(device, source.lines().last().unwrap()).launch("id", Grid::new([1]).offset([0, 0, 7]), &[&out])
        }
        .unwrap();
        assert_eq!(out.read().unwrap()[0], 7);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn values_past_the_limit_on_push_constants_arrive() {
    fn pick<const N: usize>(device: &spvisel::runtime::Device) {
        let source = format!(
            "typedef struct {{ int all[{N}]; }} Table;
             kernel void k(global int *out, int i, Table table) {{ *out = table.all[{N} - 1] * i + table.all[0]; }}"
        );
        let program = build(device, &source);
        let out = device.zeros::<i32>(1).unwrap();
        for i in [2, 3] {
            let table = spvisel::runtime::Value((0..N as i32).flat_map(|number| (number + i).to_le_bytes()).collect());
            unsafe { program.launch("k", 1, &[&out, &i, &table]) }.unwrap();
            assert_eq!(out.read().unwrap(), [(N as i32 - 1 + i) * i + i]);
        }
    }
    on(ALL, |device| {
        pick::<20>(device);
        pick::<200>(device);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_program_keeps_its_variables_and_its_tables() {
    let squares: Vec<_> = (0..4096).map(|number| (number * number).to_string()).collect();
    let source = format!(
        "global int total = 5;
         constant int squares[] = {{{}}};
         kernel void add(int n) {{ total += squares[n]; }}
         kernel void get(global int *out) {{ *out = total; }}",
        squares.join(",")
    );
    on(BOTH, |device| {
        let programs = [build(device, &source), build(device, &source)];
        let out = device.zeros::<i32>(1).unwrap();
        for n in [3, 4000] {
            unsafe { programs[0].launch("add", 1, &[&n]) }.unwrap();
        }
        // This one makes a Vulkan device open again.
        build(device, "kernel void k(global double *p) { *p *= 3; }");
        for (program, total) in programs.iter().zip([16_000_014, 5]) {
            unsafe { program.launch("get", 1, &[&out]) }.unwrap();
            assert_eq!(out.read().unwrap(), [total]);
        }
        assert_eq!(programs[0].reflection().variables.len(), if device.info().env.is_vulkan() { 2 } else { 0 });
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_kernel_knows_the_format_of_an_image() {
    let source = "kernel void k(read_only image2d_t image, global int *out) {
                    out[0] = get_image_channel_order(image) == CLK_RGBA;
                    out[1] = get_image_channel_data_type(image) == CLK_FLOAT;
                  }";
    on(BOTH, |device| {
        let program = build(device, source);
        let out = device.zeros::<i32>(2).unwrap();
        for (format, expected) in [(Format::RGBA_UNORM8, [1, 0]), (Format(ChannelOrder::R, ChannelType::F32), [0, 1])] {
            unsafe { program.launch("k", 1, &[&device.image([1, 1], format, &[0u32]).unwrap(), &out]) }.unwrap();
            assert_eq!(out.read().unwrap(), expected);
        }
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn one_sampler_serves_every_shape_and_type_of_image() {
    let source = "
        constant sampler_t border = CLK_ADDRESS_CLAMP;
        kernel void k(read_only image3d_t volume, read_only image2d_array_t layers, read_only image2d_t numbers,
                      sampler_t sampler, float x, global float *out) {
          out[0] = read_imagef(volume, sampler, (float4)(x, 0.5f, 0.5f, 0)).x;
          out[1] = read_imagef(layers, sampler, (float4)(x, 0.5f, 1, 0)).x;
          out[2] = read_imagei(numbers, sampler, (float2)(x, 0.5f)).x;
          out[3] = read_imagef(volume, border, (float4)(x, 0.5f, 0.5f, 0)).x;
          out[4] = read_imagei(numbers, border, (float2)(x, 0.5f)).x;
        }";
    on(BOTH, |device| {
        let program = build(device, source);
        let floats = Format(ChannelOrder::R, ChannelType::F32);
        let volume = device.image([3, 1, 1], floats, &[1.0f32, 2.0, 3.0]).unwrap();
        let layers = device.image(Extent::from([3, 1]).layers(2), floats, &[0.0f32, 0.0, 0.0, 4.0, 5.0, 6.0]).unwrap();
        let numbers = device.image([3, 1], Format(ChannelOrder::R, ChannelType::I32), &[7, 8, 9]).unwrap();
        let out = device.zeros::<f32>(5).unwrap();
        let sample = |sampler: Sampler, x: f32| {
            unsafe { program.launch("k", 1, &[&volume, &layers, &numbers, &sampler, &x, &out]) }.unwrap();
            out.read().unwrap()
        };
        let nearest = Sampler::default();
        assert_eq!(sample(nearest, 1.0), [2.0, 5.0, 8.0, 2.0, 8.0]);
        assert_eq!(sample(Sampler { normalized_coordinates: true, ..nearest }, 0.9), [3.0, 6.0, 9.0, 1.0, 7.0]);
        assert_eq!(sample(Sampler { address_mode: AddressMode::ClampToBorder, ..nearest }, 3.5), [0.0; 5]);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_required_size_of_sub_group_is_asked_for() {
    let kernel = |size| {
        format!(
            "__attribute__((intel_reqd_sub_group_size({size})))
             kernel void k{size}(global int *out) {{ out[(int)get_local_id(0)] = get_max_sub_group_size(); }}\n"
        )
    };
    on(&[Driver::Lavapipe], |device| {
        let program = build(device, &(kernel(8) + &kernel(128)));
        let out = device.zeros::<i32>(16).unwrap();
        unsafe { program.launch("k8", 16, &[&out]) }.unwrap();
        assert_eq!(out.read().unwrap(), [8; 16]);
        refused(unsafe { program.launch("k128", 16, &[&out]) }, ErrorKind::Unsupported, "sub-groups of 128");
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn each_call_of_a_function_reads_the_image_that_it_passes() {
    let source = "
        constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
        #define KEPT __attribute__((noinline))
        KEPT float at(read_only image2d_t image, int x) { return read_imagef(image, edge, (int2)(x, 0)).x; }
        KEPT float last(read_only image2d_t image) { return at(image, get_image_width(image) - 1); }
        KEPT float is_red(read_only image2d_t image) { return get_image_channel_order(image) == CLK_R; }
        kernel void k(read_only image2d_t a, read_only image2d_t b, global float *out) {
          out[0] = at(a, -1), out[1] = at(b, 1), out[2] = last(a), out[3] = last(b), out[4] = is_red(b);
        }
        kernel void swapped(read_only image2d_t b, read_only image2d_t a, global float *out) {
          out[0] = last(a), out[1] = last(b);
        }";
    on(BOTH, |device| {
        let program = build(device, source);
        let floats = Format(ChannelOrder::R, ChannelType::F32);
        let a = device.image([2, 1], floats, &[10.0f32, 20.0]).unwrap();
        let b = device.image([3, 1], floats, &[30.0f32, 40.0, 50.0]).unwrap();
        let out = device.zeros::<f32>(5).unwrap();
        unsafe { program.launch("k", 1, &[&a, &b, &out]) }.unwrap();
        assert_eq!(out.read().unwrap(), [10.0, 40.0, 20.0, 50.0, 1.0]);
        unsafe { program.launch("swapped", 1, &[&a, &b, &out]) }.unwrap();
        assert_eq!(out.read().unwrap()[..2], [50.0, 20.0]);
    });
}

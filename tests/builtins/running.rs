//! Builtins for images, printing, atomics and sub-groups, on real drivers.

use crate::support::{self, Arg, Format, Image, Launch, Sampler};
use crate::{bytes_of, to_ir, values_of};

#[derive(Clone, Copy, PartialEq, Debug)]
enum Api {
    OpenCl,
    Vulkan,
}

const BOTH: [Api; 2] = [Api::OpenCl, Api::Vulkan];

/// Runs the kernel `k`. Gives its arguments afterwards, and what it printed.
fn run(api: Api, source: &str, level: &str, global: &[usize], local: &[usize], args: &[Arg]) -> (Vec<Arg>, String) {
    let env = (api == Api::Vulkan).then_some("vulkan1.3");
    let flags: Vec<&str> = env.into_iter().flat_map(|env| ["--target-env", env]).collect();
    let module = support::compile(to_ir(source, level), &flags).unwrap();
    support::validate(&module, env).unwrap();
    let mut launch = [Launch::new("k", global, args.to_vec()).with_local(local)];
    let driver = if api == Api::Vulkan { support::run_vulkan } else { support::run_opencl };
    let printed = driver(&module, &mut launch).unwrap();
    let [launch] = launch;
    (launch.args, printed)
}

fn ints(values: &[i32]) -> Arg {
    Arg::Buffer(bytes_of(values, i32::to_le_bytes))
}

fn as_ints(arg: &Arg) -> Vec<i32> {
    values_of(arg.bytes(), i32::from_le_bytes)
}

/// Checks the values of integer expressions, in which `zero` is a 0 that no compiler can see.
fn check_expressions(declarations: &str, cases: &[(&str, i64)]) {
    let stores: String = cases.iter().enumerate().map(|(i, (text, _))| format!("out[{i}] = {text};\n")).collect();
    let source = format!("kernel void k(global long *out, int zero) {{ {declarations}\n{stores} }}");
    for api in BOTH {
        let (args, _) =
            run(api, &source, "-O2", &[1], &[1], &[Arg::Buffer(vec![0xa5; 8 * cases.len()]), Arg::Value(vec![0; 4])]);
        let got = values_of(args[0].bytes(), i64::from_le_bytes);
        let wrong: Vec<_> = cases.iter().zip(got).filter(|((_, want), got)| want != got).collect();
        assert!(wrong.is_empty(), "{api:?}: {wrong:#x?}");
    }
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn conversions_round_and_saturate() {
    check_expressions(
        "float f = zero; double d = zero; uint u = zero; long l = zero; ushort h;",
        &[
            ("convert_int(f - 2.7f)", -2),
            ("convert_int_rte(f + 2.5f)", 2),
            ("convert_int_rtp(f + 2.1f)", 3),
            ("convert_int_rtn(f - 2.1f)", -3),
            ("convert_uchar_sat(f + 300.0f)", 255),
            ("convert_uchar_sat_rtp(f - 3.0f)", 0),
            ("convert_int_sat(f + NAN)", 0),
            ("convert_int_sat_rte(f - 3e10f)", i32::MIN.into()),
            ("convert_char_sat(zero - 300)", -128),
            ("convert_char_sat(u + 300)", 127),
            ("convert_uchar_sat(u + 300)", 255),
            ("convert_ushort_sat(zero - 1)", 0),
            ("convert_ulong_sat(zero - 1)", 0),
            ("convert_int_sat(u - 1)", i32::MAX.into()),
            ("convert_long_sat(u - 1)", u32::MAX.into()),
            ("convert_short4_sat((int4)(zero, 1, 70000, 3)).z", 32767),
            ("(long)convert_float_rtp(zero + 16777217)", 16777218),
            ("(long)convert_float_rtn(zero - 16777217)", -16777218),
            ("(long)convert_float_rtz(zero - 16777219)", -16777218),
            ("(long)convert_float_rtz(zero + INT_MAX)", 2147483520),
            ("(long)convert_float_rtn(u - 1)", 4294967040),
            ("(long)convert_double_rtz(l + LONG_MAX)", i64::MAX - 1023),
            ("as_int(convert_float_rtp(d + 1.00000001))", 0x3f800001),
            ("as_int(convert_float_rtz(d + 1e300))", 0x7f7fffff),
            ("(vstore_half_rte(d + 0x1.00200004p0, 0, (half *)&h), h)", 0x3c01),
        ],
    );
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn bits_lanes_and_geometry() {
    check_expressions(
        "float f = zero; uint u = zero; char c = zero; int q; float whole;",
        &[
            ("bitfield_insert(u + 0xffff, 0x12u, 4, 8)", 0xf12f),
            ("bitfield_insert(u + 7, 9u, u, u + 32)", 9),
            ("bitfield_insert(u + 7, 9u, u + 32, u)", 7),
            ("bitfield_extract_signed(u + 0xf80, 4, 8)", -8),
            ("bitfield_extract_unsigned((int2)(zero - 1), 30, 2).y", 3),
            ("bit_reverse(u + 1)", 1 << 31),
            ("ctz(zero + 40)", 3),
            ("dot((char4)(c - 1, 2, 3, 4), (uchar4)(200, 1, 1, 1))", -191),
            ("dot_4x8packed_us_int(u + 0xff, u + 0xfe)", -510),
            ("dot_acc_sat((uchar4)(c + 9), (uchar4)(9), UINT_MAX - 3)", u32::MAX.into()),
            ("any((int8)(0, 0, 0, 0, 0, 0, zero - 1, 0))", 1),
            ("all((char3)(c - 1, -1, 1))", 0),
            ("select(1, 2, zero + 4)", 2),
            ("select((int2)(1), (int2)(2), (int2)(zero + 4, -4)).x", 1),
            ("isless((float2)(f), (float2)(1)).y", -1),
            ("isnormal(f + 1)", 1),
            ("(remquo(f - 11, 2.0f, &q), q)", -6),
            ("as_int(fract(f - 1e-20f, &whole))", 0x3f7fffff),
            ("round(length((float2)(f + 3e30f, 4e30f)) / 1e29f)", 50),
            ("round(distance((float3)(f, 3, 1), (float3)(4, 0, 1)))", 5),
            ("round(normalize((float4)(f, 3e-30f, 0, -4e-30f)).w * 100)", -80),
            ("normalize((float2)(f)).x == 0", 1),
            ("cross((float4)(f + 1, 0, 0, 7), (float4)(0, 2, 0, 7)).z", 2),
            ("get_global_size(zero + 3) * 10 + get_global_id(zero + 3)", 10),
        ],
    );
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn c11_atomics() {
    let source = "kernel void k(global atomic_int *n, global atomic_uint *u, global atomic_flag *flag) {
        local atomic_int sum;
        int id = get_global_id(0);
        if (get_local_id(0) == 0) atomic_init(&sum, 0);
        work_group_barrier(CLK_LOCAL_MEM_FENCE);
        atomic_fetch_add_explicit(&sum, id, memory_order_relaxed, memory_scope_work_group);
        work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group);
        if (get_local_id(0) == 0) atomic_fetch_add(&n[0], atomic_load(&sum));
        atomic_fetch_min_explicit(&n[1], id - 5, memory_order_acq_rel);
        atomic_fetch_max(u, id - 1);
        int seen = 0;
        while (!atomic_compare_exchange_weak(&n[2], &seen, seen + 3)) {}
        if (!atomic_flag_test_and_set(flag)) atomic_fetch_sub(&n[3], 1);
        if (id == 7) atomic_store_explicit(&n[4], atomic_exchange(&n[5], 9), memory_order_release);
        atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_release, memory_scope_device);
    }";
    for (api, level) in BOTH.into_iter().flat_map(|api| [(api, "-O0"), (api, "-O2")]) {
        let (args, _) = run(api, source, level, &[32], &[8], &[ints(&[0, 0, 0, 0, 0, 4]), ints(&[0]), ints(&[0])]);
        let got: Vec<i32> = args.iter().flat_map(as_ints).collect();
        assert_eq!(got, [496, -5, 96, -1, 4, 9, -1, 1], "{api:?} {level}");
    }
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn sub_groups() {
    let source = "kernel void k(global int *out) {
        int lane = get_sub_group_local_id(), size = get_sub_group_size();
        out += 8 * get_global_id(0);
        out[0] = lane;
        out[1] = size;
        out[2] = sub_group_reduce_add(lane + 1);
        out[3] = sub_group_scan_exclusive_add(2);
        out[4] = sub_group_reduce_max((uint)(lane - 1));
        out[5] = sub_group_scan_inclusive_min(-(float)lane);
        out[6] = sub_group_broadcast(lane * 7, 1);
        out[7] = 2 * sub_group_any(lane == 1) + sub_group_all(lane == 1);
    }";
    for api in BOTH {
        let (args, _) = run(api, source, "-O2", &[32], &[32], &[ints(&[-9; 256])]);
        for item in as_ints(&args[0]).chunks(8) {
            let (lane, size) = (item[0], item[1]);
            assert!((0..size).contains(&lane), "{api:?}: {item:?}");
            assert_eq!(item[2..], [size * (size + 1) / 2, 2 * lane, -1, -lane, 7, 2], "{api:?}");
        }
    }
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn copies_by_a_work_group() {
    let source = "kernel void k(global int2 *out, global const int2 *in) {
        local int2 tile[6];
        prefetch(in, 12);
        event_t done = async_work_group_strided_copy(tile, in, 6, 2, 0);
        wait_group_events(1, &done);
        done = async_work_group_copy(out, tile, 6, 0);
        wait_group_events(1, &done);
    }";
    for (api, level) in BOTH.into_iter().flat_map(|api| [(api, "-O0"), (api, "-O2")]) {
        let (args, _) = run(api, source, level, &[4], &[4], &[ints(&[0; 12]), ints(&Vec::from_iter(0..24))]);
        assert_eq!(as_ints(&args[0]), [0, 1, 4, 5, 8, 9, 12, 13, 16, 17, 20, 21], "{api:?} {level}");
    }
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn a_work_group_copies_vectors_of_three_as_four() {
    let source = "kernel void k(global int3 *out, global const int3 *in) {
        local int3 tile[2];
        event_t done = async_work_group_copy(tile, in, 2, 0);
        wait_group_events(1, &done);
        done = async_work_group_copy(out, tile, 2, 0);
        wait_group_events(1, &done);
    }";
    let values = Vec::from_iter(1..=8);
    for api in BOTH {
        let (args, _) = run(api, source, "-O2", &[2], &[2], &[ints(&[0; 8]), ints(&values)]);
        assert_eq!(as_ints(&args[0]), values, "{api:?}");
    }
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and an OpenCL driver"]
fn printf_prints() {
    let source = r#"kernel void k(int n) { printf("%d %s %.2f %v2hlx\n", n, "text", n / 4.0f, (uint2)(n, 255)); }"#;
    let (_, printed) = run(Api::OpenCl, source, "-O2", &[1], &[1], &[Arg::Value(10i32.to_le_bytes().into())]);
    assert_eq!(printed, "10 text 2.50 a,ff\n");
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and both drivers"]
fn images() {
    let source = "kernel void k(read_only image2d_t floats, sampler_t smooth, sampler_t nearest, read_only image2d_t ints,
                                write_only image2d_t mixed, write_only image2d_t counts) {
        int2 at = (int2)(get_global_id(0), get_global_id(1));
        float between = read_imagef(floats, smooth, convert_float2(at) + (float2)(1.0f, 0.5f)).x;
        float left = read_imagef(floats, nearest, at - (int2)(1, 0)).x;
        write_imagef(mixed, at, (float4)(between, left, read_imagef(floats, at).x, read_imagei(ints, nearest, at).y));
        write_imageui(counts, at, (uint4)(get_image_width(floats), get_image_height(counts), get_image_dim(ints).x, -1));
    }";
    let image = |format, texels| Arg::Image(Image { width: 3, height: 2, format, texels });
    let args = [
        image(Format::R32Float, bytes_of(&[0.0, 2.0, 6.0, 10.0, 20.0, 40.0], f32::to_le_bytes)),
        Arg::Sampler(Sampler { normalized: false, linear: true }),
        Arg::Sampler(Sampler::default()),
        image(Format::Rgba32Int, bytes_of(&Vec::from_iter(-24..0), i32::to_le_bytes)),
        image(Format::Rgba32Float, vec![0; 96]),
        image(Format::Rgba32Uint, vec![0; 96]),
    ];
    let mixed = [
        [1.0, 0.0, 0.0, -23.0],
        [4.0, 0.0, 2.0, -19.0],
        [6.0, 2.0, 6.0, -15.0],
        [15.0, 10.0, 10.0, -11.0],
        [30.0, 10.0, 20.0, -7.0],
        [40.0, 20.0, 40.0, -3.0],
    ];
    for (api, level) in BOTH.into_iter().flat_map(|api| [(api, "-O0"), (api, "-O2")]) {
        let (args, _) = run(api, source, level, &[3, 2], &[1, 1], &args);
        assert_eq!(values_of(args[4].bytes(), f32::from_le_bytes), mixed.as_flattened(), "{api:?} {level}");
        assert_eq!(as_ints(&args[5]), [3, 2, 3, -1].repeat(6), "{api:?} {level}");
    }
}

#[test]
#[ignore = "needs clang-22, SPIRV-Tools and an OpenCL driver"]
fn literal_samplers_and_channel_queries() {
    let source = "constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
    constant sampler_t repeating = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    kernel void k(global int *out, read_only image2d_t image) {
        out[0] = read_imagef(image, border, (int2)(2, 0)).x;
        out[1] = read_imagef(image, repeating, (float2)(1.0f, 0.5f)).x;
        out[2] = get_image_channel_order(image) == CLK_R;
        out[3] = get_image_channel_data_type(image) == CLK_FLOAT;
    }";
    let texels = bytes_of(&[2.0, 8.0], f32::to_le_bytes);
    let args = [ints(&[-1; 4]), Arg::Image(Image { width: 2, height: 1, format: Format::R32Float, texels })];
    assert_eq!(as_ints(&run(Api::OpenCl, source, "-O2", &[1], &[1], &args).0[0]), [0, 5, 1, 1]);
}

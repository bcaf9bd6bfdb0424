//! What a profile has emulated gives the answers of the real thing.

use spvisel::runtime::{Device, Grid, Local, Program};
use spvisel::{Compiler, ErrorKind, Options};

use crate::{Driver, build, on, opencl_c, read, support};

fn build_with(device: &Device, options: Options, source: impl Into<Vec<u8>>) -> Program {
    device.compile_with(&Compiler::new(options).unwrap(), read(source)).unwrap()
}

fn on_profile(profile: &str) -> Options {
    Options::new().device_profile(profile)
}

#[test]
#[ignore = "needs clang-22, SwiftShader and the validation layer"]
fn the_runtime_emulates_what_its_device_lacks() {
    on(&[Driver::SwiftShader], |device| {
        let program = build(device, "kernel void k(global double *p, char by) { *p /= by; }");
        let number = device.buffer(&[1.0f64]).unwrap();
        unsafe { program.launch("k", 1, &[&number, &-3i8]) }.unwrap();
        assert_eq!(number.read().unwrap(), [1.0 / -3.0]);
        assert!(program.reflection().emulated.contains(&"double".to_owned()));
    });
}

#[test]
#[ignore = "needs clang-22 and an OpenCL driver"]
fn opencl_does_without_doubles_and_generic_pointers() {
    on(&[Driver::Pocl], |device| {
        let source = "static void third(double *p) { *p /= 3; } kernel void k(global double *p) { third(p); }";
        let program = build_with(device, on_profile("opencl3.0"), opencl_c(source, "-O0"));
        let number = device.buffer(&[1.0f64]).unwrap();
        unsafe { program.launch("k", 1, &[&number]) }.unwrap();
        assert_eq!(number.read().unwrap(), [1.0 / 3.0]);
    });
}

/// Lavapipe has sub-groups of 8 itself. The last of them is not full, and each has holes in the branch.
#[test]
#[ignore = "needs clang-22, a Vulkan driver and the validation layer"]
fn sub_groups_go_through_workgroup_memory() {
    let source = "__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global int *out) {
        int i = get_local_id(0), x = i * i - 50;
        global int *row = out + 8 * i;
        row[0] = sub_group_reduce_min(x) + get_sub_group_size() + 100 * get_num_sub_groups();
        row[1] = sub_group_scan_exclusive_add(x) + sub_group_shuffle_xor(x, 1);
        row[2] = sub_group_any(i == 9) + 2 * sub_group_all(i < 18) + 4 * get_sub_group_le_mask().x;
        if (i % 3 != 1) {
            row[3] = sub_group_non_uniform_scan_inclusive_add((float)x) + sub_group_elect();
            row[4] = sub_group_ballot_exclusive_scan(sub_group_ballot(x & 1));
            row[5] = sub_group_broadcast_first((long)x << 32) >> 32;
        }
    }";
    on(&[Driver::Lavapipe], |device| {
        let [native, emulated] = [Options::new(), on_profile("vulkan1.0")].map(|options| {
            let program = build_with(device, options, opencl_c(source, "-O2"));
            let out = device.zeros::<i32>(8 * 44).unwrap();
            unsafe { program.launch("k", Grid::new([44]).local([44]), &[&out]) }.unwrap();
            (program.reflection().emulated.contains(&"subgroups".to_owned()), out.read().unwrap())
        });
        assert_eq!((native.0, emulated.0), (false, true));
        assert_eq!(emulated.1, native.1);
    });
}

#[test]
#[ignore = "needs clang-22, a Vulkan driver and the validation layer"]
fn blocks_keep_their_bytes_without_scalar_layout() {
    let source = "struct Point { float weight; float3 at; };
        [[vk::binding(0)]] RWStructuredBuffer<Point> points;
        [[vk::binding(1)]] RWStructuredBuffer<float3> moved;
        [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { moved[i] = points[i].at * points[i].weight; }";
    on(&[Driver::Lavapipe], |device| {
        for profile in ["vulkan1.0", "vulkan1.3", "webgpu"] {
            let program =
                build_with(device, on_profile(profile), support::hlsl_to_ir(source, "cs_6_5", "-O3").unwrap());
            let points = device.buffer(&[2.0f32, 1.0, 2.0, 3.0, 10.0, 4.0, 5.0, 6.0]).unwrap();
            let moved = device.zeros::<f32>(6).unwrap();
            unsafe { program.launch("main", 2, &[&points, &moved]) }.unwrap();
            assert_eq!(moved.read().unwrap(), [2.0, 4.0, 6.0, 40.0, 50.0, 60.0]);
            assert_eq!(program.reflection().emulated, ["block-layout"]);
        }
    });
}

#[test]
#[ignore = "needs clang-22, a Vulkan driver and the validation layer"]
fn a_local_argument_stays_within_its_fixed_size() {
    on(&[Driver::Lavapipe], |device| {
        let source = opencl_c("kernel void k(local volatile int *p) { p[3] = 1; }", "-O2");
        let program = build_with(device, Options::new().specialize("3=16"), source);
        unsafe { program.launch("k", 1, &[&Local(16)]) }.unwrap();
        assert_eq!(unsafe { program.launch("k", 1, &[&Local(20)]) }.unwrap_err().kind(), ErrorKind::Usage);
    });
}

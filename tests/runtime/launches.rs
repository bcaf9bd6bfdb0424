//! Launches that work.

use std::time::Instant;

use spvisel::reflect::Reflection;
use spvisel::runtime::{Device, Grid, Local};
use spvisel::{Compiler, Options};

use super::{BOTH, Driver, SAXPY, build, on, read};

#[test]
#[ignore = "needs drivers and the validation layer"]
fn buffers_outlive_launches() {
    on(BOTH, |device| {
        let program = device.compile(read(SAXPY)).unwrap();
        let xs = device.buffer(&[1.0f32, 2.0, 3.0]).unwrap();
        let ys = device.zeros::<f32>(3).unwrap();
        unsafe {
            program.launch("saxpy", 3, &[&2.0f32, &xs, &ys]).unwrap();
            xs.write(1, &[20.0]).unwrap();
            program.launch("", 2, &[&1.0f32, &xs, &ys]).unwrap();
            program.launch("", 3, &[&1.0f32, &ys, &ys]).unwrap();
            program.launch("", 0, &[&1.0f32, &ys, &ys]).unwrap();
        }
        assert_eq!(ys.read().unwrap(), [6.0, 48.0, 12.0]);
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn buffers_of_any_size_hold_what_was_written() {
    on(BOTH, |device| {
        // The last goes through the staging buffer in three parts.
        for len in [0, 1, 7, (32 << 20) + 5] {
            let contents = [1u8, 2, 3, 4, 5, 6, 7].repeat(len / 7 + 1)[..len].to_vec();
            let buffer = device.buffer(&contents).unwrap();
            assert!(buffer.read().unwrap() == contents);
            let mut tail = vec![0; len.min(3)];
            buffer.read_into(len - tail.len(), &mut tail).unwrap();
            assert_eq!(tail, contents[len - tail.len()..]);
            drop(buffer);
            assert!(device.zeros::<u8>(len).unwrap().read().unwrap() == vec![0; len]);
        }
        // More than most Vulkan drivers have allocations.
        let many: Vec<_> = (0..5000u32).map(|number| device.buffer(&[number]).unwrap()).collect();
        assert_eq!(many[4321].read().unwrap(), [4321]);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn values_and_local_memory_arrive() {
    let source = "
        typedef struct { int low, high; } Pair;
        kernel void reverse(global long *out, char tag, local int *part, Pair pair, float3 v) {
          uint i = get_local_id(0), n = get_local_size(0);
          part[i] = get_global_id(0) + 10 * get_global_id(1);
          barrier(CLK_LOCAL_MEM_FENCE);
          out[get_global_linear_id()] = part[n - 1 - i] + tag + pair.high + (int)v.z;
        }";
    on(BOTH, |device| {
        let program = build(device, source);
        let out = device.zeros::<i64>(8).unwrap();
        for (width, expected) in [(2, [1, 0, 3, 2, 11, 10, 13, 12]), (4, [3, 2, 1, 0, 13, 12, 11, 10])] {
            let grid = Grid::new([4, 2]).local([width]);
            unsafe { program.launch("", grid, &[&out, &-100i8, &Local(4 * width), &[5, 60], &[0.0f32, 0.0, 40.0]]) }
                .unwrap();
            assert_eq!(out.read().unwrap(), expected);
        }
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_program_that_needs_more_features_keeps_what_the_device_holds() {
    on(BOTH, |device| {
        let first = build(device, "kernel void k(global int *p) { *p += 1; }");
        let number = device.buffer(&[1]).unwrap();
        let image = device.image([1, 1], spvisel::runtime::Format::RGBA_UNORM8, &[1u8, 2, 3, 4]).unwrap();
        unsafe { first.launch("k", 1, &[&number]) }.unwrap();
        let second = build(device, "kernel void k(global int *p, double x) { *p *= x; }");
        unsafe { second.launch("k", 1, &[&number, &2.5]) }.unwrap();
        unsafe { first.launch("k", 1, &[&number]) }.unwrap();
        assert_eq!(number.read().unwrap(), [6]);
        assert_eq!(image.read().unwrap(), [1, 2, 3, 4]);
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn a_stored_module_runs_from_its_reflection() {
    on(BOTH, |device| {
        let is_vulkan = device.info().env.is_vulkan();
        let envs: &[_] = if is_vulkan { &["vulkan1.1", "vulkan1.2", "vulkan1.3"] } else { &["opencl1.2"] };
        for env in envs {
            let output = Compiler::new(Options::new().target_env(env)).unwrap().compile(read(SAXPY)).unwrap();
            let reflection = Reflection::from_json(&output.reflection().to_json()).unwrap();
            assert_eq!(reflection, output.reflection());
            let ys = device.buffer(&[1.0f32, 2.0]).unwrap();
            unsafe { device.load(output.words(), reflection).unwrap().launch("saxpy", 2, &[&2.0f32, &ys, &ys]) }
                .unwrap();
            assert_eq!(ys.read().unwrap(), [3.0, 6.0]);
        }
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn the_time_of_a_launch_lies_within_the_call() {
    on(BOTH, |device| {
        let program = device.compile(read(SAXPY)).unwrap();
        let ys = device.zeros::<f32>(1 << 16).unwrap();
        let start = Instant::now();
        let time = unsafe { program.time("saxpy", ys.len(), &[&2.0f32, &ys, &ys]) }.unwrap();
        assert!(!time.is_zero() && time <= start.elapsed(), "{time:?}");
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn threads_share_a_device() {
    on(BOTH, |device| {
        let count = build(
            device,
            "kernel void k(global int *all, global int *own, int step) { atomic_inc(all); *own += step; }",
        );
        let all = device.zeros::<i32>(1).unwrap();
        std::thread::scope(|scope| {
            for (step, ty) in [(1, "char"), (2, "short"), (3, "long"), (4, "double")] {
                let count = &count;
                let all = &all;
                scope.spawn(move || {
                    let own = device.zeros::<i32>(1).unwrap();
                    for round in 0..100 {
                        unsafe { count.launch("k", 1, &[all, &own, &step]) }.unwrap();
                        if round == 20 * step {
                            build(device, &format!("kernel void k(global {ty} *p) {{ *p *= 3; }}"));
                        }
                    }
                    assert_eq!(own.read().unwrap(), [100 * step]);
                });
            }
        });
        assert_eq!(all.read().unwrap(), [400]);
    });
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs drivers"]
fn ten_thousand_launches_leak_no_memory() {
    // The program's data, touched or not, and what of it is in memory.
    let kilobytes = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        ["VmData:", "RssAnon:"]
            .map(|key| status.split(key).nth(1).unwrap().split_whitespace().next().unwrap().parse::<i64>().unwrap())
    };
    on(&[Driver::Pocl, Driver::BareLavapipe], |device| {
        let program = device.compile(read(SAXPY)).unwrap();
        let ys = device.zeros::<f32>(64).unwrap();
        let launch = |count: usize| {
            for _ in 0..count {
                let xs = device.buffer(&[1.0f32; 64]).unwrap();
                unsafe { program.launch("saxpy", 64, &[&1.0f32, &xs, &ys]) }.unwrap();
            }
        };
        launch(1000);
        let before = kilobytes();
        launch(10_000);
        let after = kilobytes();
        assert_eq!(ys.read().unwrap(), [11_000.0; 64]);
        // The least that the allocator gives is 32 bytes, which would make 312 kB.
        assert!(after[0] - before[0] < 200 && after[1] - before[1] < 200, "from {before:?} kB to {after:?} kB");
    });
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn both_apis_serve_one_process() {
    on(&[Driver::Lavapipe], |vulkan| {
        let mut numbers = vec![1.0f32, 2.0];
        for device in [vulkan, &Device::open("opencl").unwrap(), vulkan] {
            let ys = device.buffer(&numbers).unwrap();
            unsafe { device.compile(read(SAXPY)).unwrap().launch("saxpy", 2, &[&1.0f32, &ys, &ys]) }.unwrap();
            numbers = ys.read().unwrap();
        }
        assert_eq!(numbers, [8.0, 16.0]);
    });
}

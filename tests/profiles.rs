//! Device profiles, `--specialize` and WebGPU. `tests/runtime/profiles.rs` runs the emulations.

mod support;

use std::process::Command;

use spvisel::reflect::{DescriptorKind, Passing};
use spvisel::{Compiler, ErrorKind, Options, Output};

const SAXPY: &str = include_str!("../examples/saxpy.ll");

fn compile(options: Options, source: &str) -> spvisel::Result<Output> {
    let compiler = Compiler::new(options.verify(true))?;
    compiler.compile(compiler.read("test.ll", source)?)
}

fn on(profile: &str) -> Options {
    Options::new().device_profile(profile)
}

/// A file of one profile, whose one block of capabilities is `block`.
fn file(version: &str, block: &str) -> String {
    format!(
        r#"{{"capabilities": {{"b": {{{block}}}}}, "profiles": {{"p": {{"api-version": "{version}", "capabilities": ["b"]}}}}}}"#
    )
}

/// Its instructions start on line 3.
fn kernel(parameters: &str, instructions: &str) -> String {
    format!("target triple = \"spirv64\"\ndefine spir_kernel void @k({parameters}) {{\n{instructions}\nret void\n}}")
}

fn squares(ty: &str) -> String {
    let code = format!("%x = load {ty}, ptr addrspace(1) %p\n%y = mul {ty} %x, %x\nstore {ty} %y, ptr addrspace(1) %p");
    kernel("ptr addrspace(1) %p", &code)
}

#[test]
fn a_file_says_what_is_legal() {
    let emulated = |profile: &str| compile(on(profile), &squares("i64")).unwrap().reflection().emulated;
    let has_long = file("1.1.0", r#""features": {"VkPhysicalDeviceFeatures": {"shaderInt64": true}}"#);
    assert!(emulated(&has_long).is_empty());
    assert!(emulated(&format!("\u{feff}{}", has_long.replace(',', ",\r\n"))).is_empty());
    assert_eq!(emulated(&has_long.replace("true", "false")), ["int64"]);

    let either = r#"{"capabilities": {"long": {"features": {"F": {"shaderInt64": true}}}, "none": {}},
                     "profiles": {"p": {"api-version": "1.1.0", "capabilities": [["long", "none"]]}}}"#;
    assert_eq!(emulated(either), ["int64"]);
    assert!(emulated(&either.replace(r#"[["long", "none"]]"#, r#"["long", "none"]"#)).is_empty());
}

#[test]
fn a_wrong_profile_is_explained() {
    let several = r#"{"capabilities": {}, "profiles": {"a": {"api-version": "1.0.0", "capabilities": []},
                      "b": {"api-version": "1.2.0", "capabilities": [], "profiles": ["a", "b"]}}}"#;
    for (options, part) in [
        (on("phone"), "nor one of the names vulkan1.0,"),
        (on(r#"{"entry_points": []}"#), "this is no Vulkan profile: missing field `capabilities`"),
        (on(&file("2", "")), "`2` is no version of Vulkan"),
        (on(several), "the file holds several profiles"),
        (on(several).device_profile_name("c"), "no profile `c`, but a, b"),
        (on("webgpu").target_env("opencl3.0"), "the target cannot be opencl3.0"),
    ] {
        let error = Compiler::new(options).unwrap_err();
        assert!(error.kind() == ErrorKind::Usage && error.message().contains(part), "{error}");
    }
    assert_eq!(compile(on(several).device_profile_name("b"), SAXPY).unwrap().target_env().name(), "vulkan1.2");
}

#[test]
fn the_older_environment_is_the_target() {
    let env = |profile, env| compile(on(profile).target_env(env), SAXPY).unwrap().target_env().name();
    assert_eq!([env("android-2021", "vulkan1.3"), env("roadmap-2024", "vulkan1.1")], ["vulkan1.0", "vulkan1.1"]);
}

#[test]
fn the_minimum_of_vulkan_1_0_is_asked_for_nothing() {
    let output = compile(on("vulkan1.0"), SAXPY).unwrap();
    let entry = &output.reflection().entry_points[0];
    assert!(entry.features.is_empty() && entry.extensions.is_empty() && entry.properties.is_empty(), "{entry:?}");
    assert!(output.to_text().contains("BufferBlock") && entry.bindings[0].kind == DescriptorKind::StorageBuffer);
}

#[test]
fn opencl_does_without_doubles() {
    let output = compile(on("opencl3.0"), &squares("double").replace("mul", "fmul")).unwrap();
    assert!(output.reflection().emulated == ["double"] && !output.to_text().contains("Float64"), "{output:?}");
}

#[test]
fn what_the_device_has_is_used_unasked() {
    let add = |space: u32| {
        let code = format!("%old = atomicrmw fadd ptr addrspace({space}) %p, float 1.0 monotonic");
        kernel(&format!("ptr addrspace({space}) %p"), &code)
    };
    let block =
        r#""extensions": {"VK_EXT_shader_atomic_float": 1}, "features": {"F": {"shaderBufferFloat32AtomicAdd": true}}"#;
    let is_native = |space| {
        let output = compile(on(&file("1.3.0", block)), &add(space)).unwrap();
        (output.to_text().contains("OpAtomicFAddEXT"), output.reflection().emulated.is_empty())
    };
    assert_eq!([is_native(1), is_native(3)], [(true, true), (false, false)]);
}

#[test]
fn what_cannot_be_emulated_is_refused_with_its_line() {
    let source = kernel("ptr addrspace(1) %p", "%old = atomicrmw umax ptr addrspace(1) %p, i64 1 monotonic");
    let block = r#""features": {"F": {"shaderInt64": true, "shaderSharedInt64Atomics": true}}"#;
    let error = compile(on(&file("1.2.0", block)), &source).unwrap_err();
    assert!(error.message().contains("needs shaderBufferInt64Atomics, which the"), "{error}");
    assert_eq!(error.place().unwrap().line, 3);
}

/// A kernel that stores a value to each of `count` buffers.
fn fills(count: usize) -> String {
    let parameters: String = (0..count).map(|n| format!("ptr addrspace(1) %p{n}, ")).collect();
    let stores: String = (0..count).map(|n| format!("store i32 %x, ptr addrspace(1) %p{n}\n")).collect();
    kernel(&(parameters + "i32 %x"), &stores)
}

#[test]
fn limits_are_kept() {
    let local = kernel("ptr addrspace(3) %p", "store volatile i32 1, ptr addrspace(3) %p");
    for (options, source, part) in [
        (on("android-2022"), fills(5), "maxPerStageDescriptorStorageBuffers is 4"),
        (on("vulkan1.1").specialize("0=16,1=16,2=1"), fills(1), "maxComputeWorkGroupInvocations is 128"),
        (on("webgpu").specialize("2=65"), fills(1), "maxComputeWorkGroupSize[2] is 64"),
        (on("webgpu").specialize("3=16388"), local, "maxComputeSharedMemorySize is 16384"),
    ] {
        let error = compile(options, &source).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.message().contains(part), "{error}");
    }
    for (count, kind) in [(7, DescriptorKind::StorageBuffer), (8, DescriptorKind::UniformBuffer)] {
        let entry = &compile(on("webgpu"), &fills(count)).unwrap().reflection().entry_points[0];
        assert!(matches!(entry.arguments[count].passing, Passing::Buffer { offset: 0, size: 4, .. }));
        assert_eq!((entry.push_constant_size, entry.bindings[count].kind), (0, kind));
    }
}

#[test]
fn constants_are_fixed_and_folded() {
    let code = "%n = call i32 @_Z20__spirv_SpecConstantii(i32 7, i32 1)\n%m = mul i32 %n, 3
                store volatile i32 %m, ptr addrspace(3) %p";
    let source = kernel("ptr addrspace(3) %p", code) + "\ndeclare i32 @_Z20__spirv_SpecConstantii(i32, i32)";
    let with =
        |list| compile(Options::new().target_env("vulkan1.3").specialize("0=8, 1=2,2=1").specialize(list), &source);
    let output = with("3=0x100,7=1111,99=true").unwrap();
    let entry = &output.reflection().entry_points[0];
    assert_eq!((entry.workgroup_size, entry.workgroup_size_ids), (Some([8, 2, 1]), None));
    assert_eq!((entry.workgroup_memory_size, entry.arguments[0].fixed_size), (256, Some(256)));
    assert!(entry.spec_constants.is_empty() && output.to_text().contains("3333"), "{output:?}");
    for (list, part) in
        [("7=1.5", "cannot be 1.5"), ("7=4294967296", "has the type i32"), ("7", "no ID=VALUE"), ("3=0", "size 0")]
    {
        assert!(with(list).unwrap_err().message().contains(part), "{list}");
    }
    assert!(compile(on("webgpu"), &source).unwrap_err().message().contains("give it with `Options::specialize`"));
}

#[test]
#[ignore = "needs wgpu for Python, and a Vulkan driver"]
fn the_example_launches_from_wgpu() {
    let module = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&module, compile(on("webgpu").specialize("0=64"), SAXPY).unwrap().to_bytes()).unwrap();
    let mut python = Command::new(support::oracles().join("venv/bin/python"));
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/webgpu.py")).arg(module.path());
    let printed = support::filter(python.env("WGPU_BACKEND_TYPE", "Vulkan"), b"").unwrap();
    assert_eq!(String::from_utf8(printed).unwrap().trim(), "[ 10.  12. 264.]");
}

#[test]
fn the_manual_shows_the_example() {
    let (_, launch) = include_str!("../examples/webgpu.py").split_once("import wgpu\n\n").unwrap();
    assert!(include_str!("../docs/webgpu.md").contains(launch));
}

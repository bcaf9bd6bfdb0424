//! Kernels and resources on Vulkan: pointers, the calling convention and the reflection.

mod support;

use std::process::Command;

use regex::Regex;
use spvisel::builder::{Builder, ShaderStage, Space, Type};
use spvisel::reflect::{AddressMode, DescriptorKind, EntryPoint, Passing, Reflection};
use spvisel::{Compiler, Options, Stage};
use support::{Arg, Format, Image, Launch, Sampler};

const VULKAN: &str = "vulkan1.3";

fn opencl_to_ir(source: &str, triple: &str, level: &str) -> Vec<u8> {
    let mut clang = Command::new("clang-22");
    clang.args(["-cc1", "-x", "cl", "-cl-std=CL2.0", "-finclude-default-header", "-fdeclare-opencl-builtins"]);
    support::filter(clang.args(["-triple", triple, level, "-emit-llvm", "-", "-o", "-"]), source.as_bytes()).unwrap()
}

/// Runs `launches` of `source` as the OpenCL driver builds it, and as spvisel builds it for Vulkan.
fn compare_with_opencl(source: &str, launches: &[Launch]) {
    let mut expected = launches.to_vec();
    support::run_opencl_source(source, "-cl-std=CL3.0", &mut expected).unwrap();
    support::check_all(&[("spir64", "-O0"), ("spir64", "-O2"), ("spir", "-O1")], |&(triple, level)| {
        let run = || {
            let module = support::compile(opencl_to_ir(source, triple, level), &["--target-env", VULKAN, "--verify"])?;
            support::validate(&module, Some(VULKAN))?;
            let mut got = launches.to_vec();
            support::run_vulkan(&module, &mut got)?;
            let wrong: Vec<_> = got.iter().zip(&expected).filter(|(a, b)| a != b).map(|(a, _)| &a.entry).collect();
            if wrong.is_empty() { Ok(()) } else { Err(format!("wrong answers from {wrong:?}")) }
        };
        run().map_err(|why| format!("{triple} {level}: {why}"))
    });
}

#[test]
#[ignore = "needs clang-22, spirv-val, and OpenCL and Vulkan drivers"]
fn pointers_behave_as_on_opencl() {
    let source = include_str!("vulkan/pointers.cl");
    let mut random = fastrand::Rng::with_seed(6);
    let mut buffer = || Arg::Buffer((0..1024).map(|_| random.u8(..)).collect());
    let launch = |found: regex::Captures| {
        let args = vec![buffer(), buffer(), Arg::Local(32), Arg::Value(5u32.to_le_bytes().into())];
        Launch::new(&found[1], &[8], args).with_local(&[8])
    };
    let launches: Vec<_> = Regex::new(r"(?m)^KERNEL\((\w+)\)").unwrap().captures_iter(source).map(launch).collect();
    assert!(launches.len() >= 20);
    compare_with_opencl(source, &launches);
}

#[test]
#[ignore = "needs clang-22, spirv-val, and OpenCL and Vulkan drivers"]
fn values_arrive_as_on_opencl() {
    let source = r"
        typedef struct { uchar tag; uint values[2]; } Settings;
        kernel void values(global ulong *out, char c, Settings s, short h, uint3 v, ulong wide) {
          uint i = get_global_id(0);
          s.values[0]++;
          out[i] = c + s.tag + s.values[i & 1] + h + v.z + wide + get_local_size(0);
        }";
    let mut random = fastrand::Rng::with_seed(7);
    let mut args = vec![Arg::Buffer(vec![0; 32])];
    args.extend([1, 12, 2, 16, 8].map(|size| Arg::Value((0..size).map(|_| random.u8(..)).collect())));
    compare_with_opencl(source, &[Launch::new("values", &[4], args).with_local(&[2])]);
}

#[test]
#[ignore = "needs clang-22, spirv-val, and OpenCL and Vulkan drivers"]
fn a_kernel_may_choose_among_images() {
    let source = r"
        __attribute__((noinline)) float4 pick(read_only image2d_t image, sampler_t sampler, int2 at) {
          return read_imagef(image, sampler, (float2)(at.x + 0.5f, at.y + 0.5f));
        }
        kernel void images(read_only image2d_t a, read_only image2d_t b, sampler_t sampler, write_only image2d_t out) {
          int2 at = (int2)(get_global_id(0), get_global_id(1));
          float4 texel;
          if (at.x & 1) texel = pick(a, sampler, at); else texel = pick(b, sampler, at);
          write_imagef(out, at, texel + get_image_width(b));
        }";
    let image = |first: u16| {
        let texels = (first..first + 64).flat_map(|number| f32::from(number).to_le_bytes()).collect();
        Arg::Image(Image { width: 4, height: 4, format: Format::Rgba32Float, texels })
    };
    let images = vec![image(0), image(100), Arg::Sampler(Sampler::default()), image(200)];
    compare_with_opencl(source, &[Launch::new("images", &[4, 4], images)]);
}

const KERNELS: &str = include_str!("vulkan/kernels.ll");

fn reflect(source: &str, env: &str) -> Reflection {
    let compiler = Compiler::new(Options::new().target_env(env)).unwrap();
    compiler.compile(compiler.read("in.ll", source).unwrap()).unwrap().reflection()
}

fn bindings(entry: &EntryPoint) -> Vec<(u32, u32, DescriptorKind, bool)> {
    entry.bindings.iter().map(|binding| (binding.set, binding.binding, binding.kind, binding.writable)).collect()
}

#[test]
fn reflection_places_every_argument() {
    let reflection = reflect(KERNELS, VULKAN);
    let entry = reflection.entry_point("everything").unwrap();
    let descriptor = |binding| Passing::Descriptor { set: 0, binding };
    let push = |offset, size| Passing::PushConstant { offset, size };
    let passing: Vec<_> = entry.arguments.iter().map(|argument| argument.passing).collect();
    let local = Passing::Local { spec_id: 3 };
    assert_eq!(
        passing,
        [descriptor(0), push(0, 1), descriptor(1), push(16, 12), local, descriptor(2), descriptor(3), push(28, 2)]
    );
    assert_eq!(entry.arguments[2].name.as_deref(), Some("unused"));
    assert_eq!((entry.push_constant_size, &entry.push_constant_offsets[..]), (32, &[0, 16, 28][..]));
    use DescriptorKind::{SampledImage, Sampler, StorageBuffer};
    let expected = [
        (0, 0, StorageBuffer, true),
        (0, 2, StorageBuffer, false),
        (0, 3, SampledImage, false),
        (1, 0, Sampler, false),
    ];
    assert_eq!(bindings(entry), expected);
    let sampler = entry.bindings[3].sampler.unwrap();
    assert_eq!(
        (sampler.address_mode, sampler.normalized_coordinates, sampler.linear),
        (AddressMode::Repeat, true, true)
    );
    assert_eq!(entry.spec_constants.iter().map(|constant| constant.id).collect::<Vec<_>>(), [0, 1, 2, 3]);
}

#[test]
fn fixed_sizes_need_specializing_only_before_vulkan_1_3() {
    let sizes = |env, name| {
        let entry = reflect(KERNELS, env).entry_point(name).unwrap().clone();
        (entry.workgroup_size, entry.workgroup_size_ids)
    };
    assert_eq!(sizes(VULKAN, "everything"), (None, Some([0, 1, 2])));
    assert_eq!(sizes(VULKAN, "fixed"), (Some([8, 2, 1]), None));
    assert_eq!(sizes("vulkan1.2", "fixed"), (Some([8, 2, 1]), Some([0, 1, 2])));
}

#[test]
fn features_and_extensions_follow_the_version() {
    let needs = |env| {
        let entry = reflect(KERNELS, env).entry_points.swap_remove(0);
        (entry.features.join(" "), entry.extensions.join(" "))
    };
    let features = "shaderBufferInt64Atomics shaderInt16 shaderInt64 shaderInt8";
    assert_eq!(needs(VULKAN), (format!("maintenance4 {features}"), String::new()));
    let extensions = "VK_KHR_shader_atomic_int64 VK_KHR_shader_float16_int8 VK_KHR_shader_float_controls";
    assert_eq!(needs("vulkan1.1"), (features.into(), extensions.into()));
}

#[test]
fn some_features_depend_on_operands() {
    let needs = |call: &str| {
        let (callee, arguments) = call.split_once('(').unwrap();
        let types: Vec<_> = arguments.split(", ").map(|argument| argument.split(' ').next().unwrap()).collect();
        let source = format!(
            "declare {callee}({})\ndefine spir_kernel void @k(ptr addrspace(1) %p, i32 %n, float %x) {{\n\
             %y = call {call}\nstore {} %y, ptr addrspace(1) %p\nret void\n}}",
            types.join(", "),
            callee.split(" @").next().unwrap(),
        );
        let compiler = Compiler::new(Options::new().target_env("vulkan1.2").extensions("all")).unwrap();
        let reflection = compiler.compile(compiler.read("in.ll", source).unwrap()).unwrap().reflection();
        [&reflection.entry_points[0].features[..], &reflection.entry_points[0].extensions].concat()
    };
    let calls = [
        ("<2 x i32> @__spirv_ReadClockKHR(i32 1)", "shaderDeviceClock", true),
        ("<2 x i32> @__spirv_ReadClockKHR(i32 1)", "shaderSubgroupClock", false),
        ("<2 x i32> @__spirv_ReadClockKHR(i32 3)", "shaderSubgroupClock", true),
        ("i32 @__spirv_GroupNonUniformBroadcast(i32 3, i32 %n, i32 %n)", "subgroupBroadcastDynamicId", true),
        ("i32 @__spirv_GroupNonUniformBroadcast(i32 3, i32 %n, i32 1)", "subgroupBroadcastDynamicId", false),
        ("i32 @_Z26sub_group_clustered_rotateiij(i32 %n, i32 1, i32 4)", "shaderSubgroupRotateClustered", true),
        ("i32 @_Z16sub_group_rotateii(i32 %n, i32 1)", "shaderSubgroupRotateClustered", false),
        ("float @llvm.fma.f32(float %x, float %x, float %x)", "shaderFmaFloat32", true),
        ("float @llvm.fma.f32(float %x, float %x, float %x)", "VK_KHR_shader_fma", true),
    ];
    for (call, need, is_needed) in calls {
        assert_eq!(needs(call).iter().any(|it| it == need), is_needed, "{call}: {need}");
    }
}

#[test]
fn reflection_survives_a_stop_after_any_stage() {
    let compiler = Compiler::new(Options::new().target_env(VULKAN)).unwrap();
    let whole = compiler.compile(compiler.read("in.ll", KERNELS).unwrap()).unwrap();
    for &stage in Stage::ALL {
        let mut module = compiler.read("in.ll", KERNELS).unwrap();
        compiler.run_until(&mut module, stage).unwrap();
        let resumed = compiler.compile(compiler.read("in.mir", module.to_string()).unwrap()).unwrap();
        assert_eq!(resumed.reflection(), whole.reflection(), "after {stage}");
        assert_eq!(resumed.words(), whole.words(), "after {stage}");
    }
}

#[test]
fn the_command_writes_the_reflection_as_json() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.json");
    support::compile(KERNELS, &["--target-env", VULKAN, "--reflect", path.to_str().unwrap()]).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let entry = &json["entry_points"][0];
    let pair = serde_json::json!({ "name": "triple", "passing": "PushConstant", "offset": 16, "size": 12 });
    assert_eq!(entry["arguments"][3], pair);
    assert_eq!(entry["bindings"][3]["sampler"]["address_mode"], "Repeat");
    assert_eq!(json["entry_points"][1]["workgroup_size"], serde_json::json!([8, 2, 1]));
}

#[test]
fn a_layout_that_is_not_standard_names_its_feature() {
    let features = |contents: &str, class: u32| {
        let handle = format!("target(\"spirv.VulkanBuffer\", {contents}, {class}, 0)");
        let source = format!(
            r#"target triple = "spirv1.6-unknown-vulkan1.3-compute"
            @sink = addrspace(3) global float undef
            declare {handle} @llvm.spv.resource.handlefrombinding(i32, i32, i32, i32, ptr)
            declare ptr addrspace(11) @llvm.spv.resource.getpointer({handle}, i32)
            define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {{
              %handle = call {handle} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
              %first = call ptr addrspace(11) @llvm.spv.resource.getpointer({handle} %handle, i32 0)
              %value = load float, ptr addrspace(11) %first
              store float %value, ptr addrspace(3) @sink
              ret void
            }}"#
        );
        reflect(&source, VULKAN).entry_points[0].features.join(" ")
    };
    assert_eq!(features("[0 x <4 x float>]", 12), "");
    assert_eq!(features("[0 x <3 x float>]", 12), "scalarBlockLayout");
    assert_eq!(features("<{ float, <3 x float> }>", 2), "");
    assert_eq!(features("<{ float, <4 x float> }>", 2), "scalarBlockLayout");
    assert_eq!(features("<{ [4 x float] }>", 2), "uniformBufferStandardLayout");
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let refusal = |locals: &str, body: &str| {
        let source = format!(
            "target triple = \"spirv64-unknown-unknown\"\n\
             define spir_kernel void @k(ptr addrspace(1) %out, i1 %c{locals}) {{\n{body}\nret void\n}}"
        );
        support::compile(source, &["--target-env", VULKAN]).unwrap_err()
    };
    // Workgroup memory of a length that the host gives cannot share an array.
    let locals: String = (0..600).map(|n| format!(", ptr addrspace(3) %g{n}")).collect();
    let choice = |n| {
        format!(
            "%p{n} = select i1 %c, ptr addrspace(3) %g{n}, ptr addrspace(3) %p{}\nstore i32 1, ptr addrspace(3) %p{n}\n",
            n - 1
        )
    };
    let body =
        "%p0 = getelementptr i8, ptr addrspace(3) %g0, i32 0\n".to_owned() + &(1..600).map(choice).collect::<String>();
    assert!(refusal(&locals, &body).contains("would add over 262144 accesses"));
    let body = "%v = load [100000 x i32], ptr addrspace(1) %out\nstore [100000 x i32] %v, ptr addrspace(1) %out";
    assert!(refusal("", body).contains("more than 65536 separate accesses"));
}

#[test]
fn the_reflection_says_how_a_buffer_must_be_bound() {
    let requirements = |triple: &str, body: &str| {
        let source = format!(
            "target triple = \"{triple}\"\ndefine spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {{\n{body}\nret void\n}}"
        );
        let binding = reflect(&source, VULKAN).entry_points.swap_remove(0).bindings.swap_remove(0);
        (binding.alignment, binding.max_size)
    };
    let through_memory = "%slots = alloca [2 x ptr addrspace(1)]
        %slot = getelementptr ptr addrspace(1), ptr %slots, i32 %n
        store ptr addrspace(1) %p, ptr %slot
        %q = load ptr addrspace(1), ptr %slots
        store i32 1, ptr addrspace(1) %q";
    assert_eq!(requirements("spirv64", "store <4 x i32> zeroinitializer, ptr addrspace(1) %p"), (Some(16), None));
    assert_eq!(requirements("spirv64", "store i8 1, ptr addrspace(1) %p"), (Some(1), Some(1 << 31)));
    assert_eq!(requirements("spirv64", through_memory), (Some(4), Some(1 << 31)));
    assert_eq!(requirements("spirv32", through_memory), (Some(4), Some(1920 << 20)));
}

#[test]
fn with_device_addresses_a_buffer_is_a_value() {
    let compiler = Compiler::new(Options::new().target_env("vulkan1.1").device_addresses(true)).unwrap();
    let mut module = compiler.read("in.ll", KERNELS).unwrap();
    compiler.run_until(&mut module, Stage::Prepare).unwrap();
    let stored = module.to_string();
    let output = compiler.compile(module).unwrap();
    let reflection = output.reflection();
    let entry = reflection.entry_point("everything").unwrap();
    let addresses: Vec<_> = entry.arguments.iter().filter(|argument| argument.address).map(|it| it.passing).collect();
    assert_eq!(addresses, [0, 16, 48].map(|offset| Passing::PushConstant { offset, size: 8 }));
    assert_eq!(bindings(entry), [(0, 0, DescriptorKind::SampledImage, false), (1, 0, DescriptorKind::Sampler, false)]);
    assert!(entry.features.contains(&"bufferDeviceAddress".into()), "{:?}", entry.features);
    assert!(entry.extensions.contains(&"VK_KHR_buffer_device_address".into()), "{:?}", entry.extensions);

    let plain = Compiler::new(Options::new()).unwrap();
    let resumed = plain.compile(plain.read("in.mir", stored).unwrap()).unwrap();
    assert_eq!((resumed.words(), resumed.reflection()), (output.words(), reflection));
}

#[test]
#[ignore = "needs spirv-val"]
fn a_shader_from_the_builder_follows_device_addresses() {
    let address = Type::pointer(Space::PhysicalStorageBuffer);
    let vec4 = Type::F32.vector(4);
    let mut b = Builder::new();
    let contents = b.struct_type("Constants", &[address]);
    let constants = b.push_constants("constants", contents);
    let colour = b.stage_output("colour", 0, vec4);
    let main = b.declare_shader("main", ShaderStage::Fragment);
    b.begin_function(main);
    let table = b.load(address, constants);
    let material = b.load(address, table);
    let value = b.load(vec4, material);
    b.store(colour, value);
    b.ret_void();
    b.end_function();
    let compiler = Compiler::new(Options::new().target_env("vulkan1.2").verify(true)).unwrap();
    let output = compiler.compile(b.finish().unwrap()).unwrap();
    support::validate(output.words(), Some("vulkan1.2")).unwrap();
    assert_eq!(output.to_text().matches("Aligned").count(), 2, "{}", output.to_text());
    assert_eq!(output.reflection().entry_points[0].features, ["bufferDeviceAddress"]);
}

#[test]
fn a_long_list_of_variables_becomes_one_array() {
    let link = |n: u32| format!("%a{n} = alloca ptr\nstore volatile ptr %a{}, ptr %a{n}\n", n - 1);
    let source = format!(
        "target triple = \"spirv64\"\ndefine spir_kernel void @k() {{\nentry: %a0 = alloca ptr\nstore volatile ptr null, ptr %a0\n{}br label %walk
        walk: %node = phi ptr [%a500, %entry], [%next, %walk]
          %next = load ptr, ptr %node
          %is_last = icmp eq ptr %next, %a0
          br i1 %is_last, label %done, label %walk
        done: ret void\n}}",
        (1..=500).map(link).collect::<String>()
    );
    let compiler = Compiler::new(Options::new().target_env(VULKAN).verify(true)).unwrap();
    let text = compiler.compile(compiler.read("in.ll", source).unwrap()).unwrap().to_text();
    assert_eq!((text.matches("OpVariable").count(), text.matches("OpLoad").count()), (1, 1));
}

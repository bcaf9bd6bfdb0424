//! What depends on the device, and what must not.

use spvisel::{Compiler, Options};

fn compiler(env: &str) -> Compiler {
    Compiler::new(Options::new().target_env(env)).unwrap()
}

#[test]
fn a_module_read_for_one_api_compiles_for_the_other() {
    let source = r#"
        define spir_kernel void @k(ptr addrspace(1) dereferenceable(4) %p) {
          %id = call i32 @llvm.spv.thread.id.i32(i32 0)
          %x = uitofp i32 %id to float
          %y = call float @llvm.spv.saturate.f32(float %x)
          store float %y, ptr addrspace(1) %p
          ret void
        }"#;
    for (reader, env, clamp) in [("opencl3.0", "vulkan1.3", "NClamp"), ("vulkan1.3", "opencl2.2", "fclamp")] {
        let compile = |reader| compiler(env).compile(compiler(reader).read("k.ll", source).unwrap()).unwrap().to_text();
        assert_eq!(compile(reader), compile(env));
        assert!(compile(env).contains(clamp));
    }
}

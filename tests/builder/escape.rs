//! What a front end can say besides code: raw instructions, annotations and debug information.

use spvisel::builder::{Access, Builder, Dimension, Linkage, Space, Type};
use spvisel::{Compiler, Options, Output};

use super::validate;

fn annotated_kernel() -> Output {
    let mut b = Builder::with_triple("spirv32v1.4");
    b.set_source_language("OpenCL_C", 200_000);
    b.require("Float16Buffer");
    let (image, sampler) = (b.image_type(Dimension::D2, Access::Read), b.sampler_type());
    let k = b.declare_kernel("k", &[Type::GLOBAL_POINTER, image]);
    let (import, seven) = (b.declare_function("elsewhere", &[], Type::F32), b.constant(Type::I32, 7));
    let counter = b.global_variable("counter", Type::I32, Space::CrossWorkgroup, Some(seven));
    b.set_linkage(import, Linkage::External);
    b.set_linkage(counter, Linkage::External);
    b.set_function_control(import, "DontInline|Pure");
    b.add_execution_mode(k, "LocalSizeHint", &[8.into(), 4.into(), 1.into()]);
    b.add_attribute(k, "tier", "gold");
    b.add_metadata(counter, "origin", &["test".into(), 3.into()]);
    b.name_param(k, 0, "out");

    b.set_source_location("dir/a \"b\".toy", 3, 1);
    b.begin_function(k);
    let (out, image, gain) = (b.param(0), b.param(1), b.spec_constant(Type::F32, 9, 0.5));
    b.decorate(out, "FuncParamAttr", &["NoAlias".into()]);
    b.set_source_location("dir/a \"b\".toy", 4, 9);
    b.begin_scope();
    let x = b.call(import, &[]);
    let level = b.variable(Type::F32, x);
    b.name_variable(level, "level");
    let root = b.instruction("CL_cbrt", Type::F32, &[gain.into()]);
    b.set(level, root);
    b.end_scope();
    let sampler = b.spirv_constant("OpConstantSampler", sampler, &["Clamp".into(), 0.into(), "Linear".into()]);
    let at = b.splat(root, 2);
    let texel = b.opencl("read_imagef", Type::F32.vector(4), &[image, sampler, at]);
    b.set_fast_math(true);
    let texel = b.fdiv(texel, 3);
    let sum = b.instruction("OpGroupFAdd", texel.ty(), &["Workgroup".into(), "InclusiveScan".into(), texel.into()]);
    b.store(out, sum);
    b.ret_void();
    b.end_function();

    let options = Options::new().extensions("+SPV_KHR_non_semantic_info").auxdata(true).debug_info(true);
    Compiler::new(options).unwrap().compile(b.finish().unwrap()).unwrap()
}

#[test]
fn annotations_reach_the_module() {
    let text = annotated_kernel().to_text();
    let expected = [
        "OpMemoryModel Physical32 OpenCL",
        "OpCapability Float16Buffer",
        "OpCapability Groups",
        "OpSource OpenCL_C 200000",
        "LocalSizeHint 8 4 1",
        "LinkageAttributes \"elsewhere\" Import",
        "LinkageAttributes \"counter\" Export",
        "DontInline|Pure",
        "%out FuncParamAttr NoAlias",
        "SpecId 9",
        "OpString \"gold\"",
        "OpString \"origin\"",
        "OpString \"level\"",
        "DebugLexicalBlock",
        "DebugValue",
        " cbrt ",
        "Clamp 0 Linear",
        "FPFastMathMode",
        "InclusiveScan",
    ];
    let missing: Vec<_> = expected.iter().filter(|part| !text.contains(*part)).collect();
    assert!(missing.is_empty(), "{missing:?} in\n{text}");
}

#[test]
#[ignore = "needs spirv-val"]
fn an_annotated_module_is_valid() {
    validate(&annotated_kernel(), "opencl3.0");
}

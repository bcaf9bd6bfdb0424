//! What the reflection says of types.

use serde_json::{Value, json};
use spvisel::builder::{
    Access, Binding, Dimension, Layout, MatrixOrder, Primitive, Qualifier, ShaderStage, Texel, Type,
};
use spvisel::reflect::Reflection;
use spvisel::{Compiler, Module, Options, Stage};

use super::{IVEC2, VEC2, VEC3, VEC4, build, compile, put, shader};

fn module() -> spvisel::Result<Module> {
    build(ShaderStage::Fragment, |b| {
        let matrix = b.matrix_type(VEC3, 2);
        let row = b.array_type(Type::F32, 3);
        let table = b.array_type(row, 2);
        let light = b.named_struct_type("Light", &[("colour", VEC3), ("power", Type::F32)]);
        let block = b.named_struct_type("Block", &[("turn", matrix), ("table", table), ("light", light)]);
        let block = b.laid_out(block, Layout::Std140, MatrixOrder::RowMajor);
        let uniform = b.uniform_buffer("block", Binding::new(0, 0), block);
        let list = b.runtime_array_type(VEC3);
        let list = b.storage_buffer("list", Binding::new(0, 1), list, Access::ReadWrite);
        let pushed = b.push_constants("pushed", VEC2);
        let depths = b.combined_texture("depths", Binding::new(0, 2), Dimension::D2, Texel::Depth);
        let at = b.stage_input("at", 3, IVEC2);
        b.qualify(at, Qualifier::Signed);
        b.qualify(at, Qualifier::Flat);
        let at = b.load(IVEC2, at);
        // Each is read as what it is not, which changes the types of the variables in the module.
        let values = [b.load(Type::I32, uniform), b.load(Type::I32, pushed), b.read_texel(depths, at)];
        (0..).zip(values).for_each(|(index, value)| put(b, list, index, value));
    })
}

#[test]
fn blocks_have_the_members_that_they_were_declared_with() {
    let reflection = compile(module(), Options::new()).reflection();
    let json: Value = serde_json::from_str(&reflection.to_json()).unwrap();
    let main = &json["entry_points"][0];
    let float = |lanes: u32| json!({"scalar": "f32", "lanes": lanes, "size": 4 * lanes});
    let member = |name: &str, offset: u32, contents| json!({"name": name, "offset": offset, "contents": contents});
    let turn =
        json!({"scalar": "f32", "lanes": 3, "size": 48, "matrix": {"columns": 2, "stride": 16, "row_major": true}});
    let arrays = json!([{"length": 2, "stride": 48}, {"length": 3, "stride": 16}]);
    let block = [
        member("turn", 0, turn),
        member("table", 48, json!({"scalar": "f32", "lanes": 1, "size": 96, "arrays": arrays})),
        member("light", 144, json!({"lanes": 1, "structure": 0, "size": 16})),
    ];
    let light = [member("colour", 0, float(3)), member("power", 12, float(1))];
    assert_eq!(json["structs"], json!([{"name": "Light", "members": light}, {"name": "Block", "members": block}]));
    assert_eq!(main["bindings"][0]["contents"], json!({"lanes": 1, "structure": 1, "size": 160}));
    assert_eq!(main["bindings"][1]["contents"]["arrays"], json!([{"length": null, "stride": 16}]));
    assert_eq!(main["push_constants"], float(2));
    let image = &main["bindings"][2]["image"];
    assert_eq!([&image["dim"], &image["depth"], &image["sampled_type"]], [&json!("2D"), &json!(true), &json!("f32")]);
    let contents = json!({"scalar": "i32", "lanes": 2, "size": 8});
    let at = json!({"name": "at", "location": 3, "component": 0, "contents": contents, "qualifiers": ["Flat"]});
    assert_eq!(main["inputs"], json!([at]));
    assert_eq!(Reflection::from_json(&reflection.to_json()).unwrap(), reflection);
}

#[test]
fn text_at_any_stage_keeps_those_members() {
    let compiler = Compiler::new(Options::new()).unwrap();
    let whole = compile(module(), Options::new()).reflection();
    for &stage in Stage::ALL {
        let mut module = module().unwrap();
        compiler.run_until(&mut module, stage).unwrap();
        assert_eq!(compile(compiler.read("text", module.to_string()), Options::new()).reflection(), whole, "{stage:?}");
    }
}

#[test]
fn a_mesh_shader_tells_its_limits_and_its_feature() {
    let output = shader(ShaderStage::Mesh([8, 1, 1], Primitive::Lines, 16, 4), |b| {
        let colours = b.array_type(VEC4, 4);
        let colours = b.stage_output("colours", 0, colours);
        b.qualify(colours, Qualifier::PerPrimitive);
        b.set_mesh_outputs(2, 1);
        let black = b.zero(VEC4);
        put(b, colours, 0, black);
    });
    let main = &output.reflection().entry_points[0];
    let modes: Vec<_> = main.modes.iter().map(|mode| (mode.name.as_str(), &mode.operands[..])).collect();
    let wanted: [(_, &[u32]); 4] =
        [("LocalSize", &[8, 1, 1]), ("OutputLinesEXT", &[]), ("OutputVertices", &[16]), ("OutputPrimitivesEXT", &[4])];
    assert_eq!(modes, wanted);
    assert_eq!(main.outputs[0].qualifiers, ["PerPrimitiveEXT"]);
    assert_eq!(
        (&main.features[..], &main.extensions[..]),
        (&["meshShader".into()][..], &["VK_EXT_mesh_shader".into()][..])
    );
}

//! A random device for each program.

use spvisel::Options;

use crate::Setup;

/// Each is there or not by the toss of a coin.
const FEATURES: [&str; 13] = [
    "shaderInt8",
    "shaderInt16",
    "shaderInt64",
    "shaderFloat16",
    "shaderFloat64",
    "storageBuffer8BitAccess",
    "storageBuffer16BitAccess",
    "scalarBlockLayout",
    "shaderIntegerDotProduct",
    "shaderBufferFloat32AtomicAdd",
    "shaderFloatControls2",
    "shaderExpectAssume",
    "maintenance4",
];

const EXTENSIONS: [&str; 8] = [
    "VK_KHR_8bit_storage",
    "VK_KHR_16bit_storage",
    "VK_KHR_shader_float16_int8",
    "VK_KHR_shader_float_controls",
    "VK_KHR_shader_float_controls2",
    "VK_KHR_shader_expect_assume",
    "VK_EXT_scalar_block_layout",
    "VK_EXT_shader_atomic_float",
];

pub fn draw(seed: u64) -> Setup {
    let mut random = fastrand::Rng::with_seed(seed);
    if random.u8(..5) == 0 {
        let options = Options::new().target_env("vulkan1.1").device_profile("webgpu");
        return Setup::new("--target-env=vulkan1.1 --device-profile=webgpu", options);
    }
    let minor = random.u8(..=3);
    let features = FEATURES.map(|name| format!(r#""{name}": {}"#, random.bool())).join(", ");
    let mut extensions: Vec<_> = EXTENSIONS.into_iter().filter(|_| random.u8(..4) != 0).collect();
    if !extensions.contains(&"VK_KHR_shader_float_controls") {
        // No device has an extension without the one that it depends on.
        extensions.retain(|&name| name != "VK_KHR_shader_float_controls2");
    }
    let extensions = extensions.iter().map(|name| format!(r#""{name}": 1"#)).collect::<Vec<_>>().join(", ");
    let floats = [16, 32, 64].map(|bits| format!(r#""shaderSignedZeroInfNanPreserveFloat{bits}": true"#)).join(", ");
    let json = format!(
        r#"{{"profiles": {{"drawn": {{"api-version": "1.{minor}.0", "capabilities": ["all"]}}}},
            "capabilities": {{"all": {{"extensions": {{{extensions}}}, "features": {{"All": {{{features}}}}},
                                      "properties": {{"All": {{{floats}}}}}}}}}}}"#
    );
    let path = format!("{}/profile-{seed}.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, &json).unwrap();
    Setup::new(&format!("--target-env=vulkan1.{minor} --device-profile={path}"), Options::new().device_profile(&json))
}

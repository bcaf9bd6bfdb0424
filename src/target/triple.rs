//! LLVM's target triples, such as `spirv64v1.4-unknown-unknown`, `nvptx64-nvidia-cuda` and `spirv1.6-unknown-vulkan1.3-compute`.

use super::Env;
use crate::base::{Error, Loc, Result};
use crate::tables::grammar::Version;

/// Each architecture with the width of its pointers, a name before its prefixes.
const ARCHITECTURES: [(&str, u32); 7] =
    [("spirv64", 64), ("spirv32", 32), ("spirv", 64), ("spir64", 64), ("spir", 32), ("nvptx64", 64), ("nvptx", 32)];

pub(super) struct Triple {
    pub pointer_bits: u32,
    pub version: Option<Version>,
    pub env: Env,
}

impl Triple {
    pub fn parse(text: &str) -> Result<Triple> {
        let refuse = |why: String| Error::unsupported(Loc::UNKNOWN, format!("the target triple `{text}` {why}"));
        let mut parts = if text.is_empty() { "spirv64" } else { text }.split('-');
        let first = parts.next().unwrap_or_default();
        let Some(&(architecture, pointer_bits)) = ARCHITECTURES.iter().find(|(name, _)| first.starts_with(name)) else {
            return Err(refuse(
                "is not for SPIR-V or NVPTX; compile the source with `--target=spirv64`, or override the triple with \
                 `Options::triple(\"spirv64\")`"
                    .into(),
            ));
        };
        let version = match &first[architecture.len()..] {
            // The suffixes of SYCL's ahead-of-time targets state no version.
            "" | "_gen" | "_x86_64" | "_fpga" => None,
            suffix => Some(parse_version(suffix).ok_or_else(|| refuse("names no version from 1.0 to 1.6".into()))?),
        };

        let api = parts.find(|part| part.starts_with("vulkan") || part.starts_with("opencl"));
        let env = match api.unwrap_or(if architecture == "spirv" { "vulkan" } else { "opencl" }) {
            "opencl" => "opencl3.0",
            "vulkan" if version.is_some_and(|version| version <= Version::V1_3) => "vulkan1.1",
            "vulkan" if version == Some(Version::V1_6) => "vulkan1.3",
            "vulkan" => "vulkan1.2",
            versioned => versioned,
        };
        let env: Env = env.parse().map_err(|error| refuse(format!("has an {error}")))?;
        let newest = env.data().newest_version;
        if let Some(version) = version.filter(|&version| version > newest) {
            return Err(refuse(format!("asks for SPIR-V {version}, but {env} reads only up to {newest}")));
        }
        Ok(Triple { pointer_bits, version, env })
    }
}

/// The width of a pointer under `triple`.
pub fn pointer_bits(triple: &str) -> Result<u32> {
    Ok(Triple::parse(triple)?.pointer_bits)
}

/// Whether `triple` is that of NVIDIA's GPUs. Such a module is a kernel module, as one for `spirv64` is.
pub fn is_nvptx(triple: &str) -> bool {
    triple.starts_with("nvptx")
}

/// `1.4` or `v1.4`.
pub fn parse_version(text: &str) -> Option<Version> {
    Version::from_minor(text.strip_prefix('v').unwrap_or(text).strip_prefix("1.")?.parse().ok()?)
}

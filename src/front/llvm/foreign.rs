//! Recognizes files that are not LLVM IR, to say what they are and what to pass instead.

use memchr::memmem;

const SPIRV_ASSEMBLY: &str = "this is SPIR-V assembly, and spvisel reads only the binary; `spirv-as` assembles it";

/// Why a file cannot be LLVM IR, where its first bytes tell.
pub fn by_signature(input: &[u8]) -> Option<&'static str> {
    Some(match input {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => "this text is UTF-32; save it as UTF-8",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0xff, 0, 1..=0xff, 0, ..] | [0, 1..=0xff, 0, 1..=0xff, ..] => {
            "this text is UTF-16; save it as UTF-8"
        }
        [0x7f, b'E', b'L', b'F', ..] | [0xcf, 0xfa, 0xed, 0xfe, ..] | [0x64, 0x86, _, 0, ..] => {
            "this is native code, not LLVM IR; give clang `--target=spirv64 -emit-llvm`"
        }
        [b';', b' ', b'S', b'P', b'I', b'R', b'-', b'V', b'\n' | b'\r', ..] => SPIRV_ASSEMBLY,
        [b'!', b'<', b'a', b'r', b'c', b'h', b'>', ..] => "this is an archive; join its bitcode with `llvm-link` first",
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            "this file is compressed; unpack it first"
        }
        _ => return None,
    })
}

/// Which language a text that does not start like LLVM IR is in, where its words tell.
pub(super) fn by_words(text: &[u8]) -> Option<&'static str> {
    let has_any = |words: &[&str]| words.iter().any(|word| memmem::find(text, word.as_bytes()).is_some());
    Some(if has_any(&["OpCapability "]) {
        SPIRV_ASSEMBLY
    } else if has_any(&["func @"]) && has_any(&["G_RET", "OpReturn"]) {
        "this looks like MIR text, which must start with `spvisel-mir 1`"
    } else if has_any(&[".td\""]) {
        "this looks like a file of rules; pass it with `Compiler::add_rules`"
    } else if has_any(&["[numthreads", "SV_", "StructuredBuffer"]) {
        "this is HLSL source, not LLVM IR; compile it first, with `clang-dxc -spirv -T cs_6_5 -Xclang -emit-llvm`"
    } else if has_any(&["__kernel", "kernel void", "#pragma OPENCL", "get_global_id(", "#include", "#define"]) {
        "this looks like OpenCL C source, not LLVM IR; compile it first, with `clang --target=spirv64 -O2 -c -emit-llvm`"
    } else {
        return None;
    })
}

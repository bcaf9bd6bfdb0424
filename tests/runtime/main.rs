//! The runtime, on PoCL, and on Vulkan under Khronos's validation layer with synchronization validation.
//!
//! Each test runs itself again in a process for each driver, and fails on any message of the layer. The layer and
//! SwiftShader are those that `tests/conformance/setup` installs.

mod addresses;
mod command;
mod cooperative;
mod images;
mod interpreter;
mod kernels;
mod launches;
mod layouts;
mod matrices;
mod mistakes;
mod portable;
mod profiles;
mod subgroups;
#[path = "../support/mod.rs"]
mod support;
mod textures;

use std::env;
use std::process::Command;

use spvisel::runtime::{Device, Program};
use spvisel::{Compiler, Module, Options};

const DRIVER: &str = "SPVISEL_TEST_DRIVER";
const SAXPY: &str = include_str!("../../examples/saxpy.ll");

#[derive(Clone, Copy, PartialEq, Debug)]
enum Driver {
    Pocl,
    Lavapipe,
    /// Without the layer, whose own memory grows.
    BareLavapipe,
    /// It has only 32-bit types, and 128 bytes of push constants.
    SwiftShader,
    /// Lavapipe behind `losing_loader.c`.
    Losing,
}

const BOTH: &[Driver] = &[Driver::Pocl, Driver::Lavapipe];

impl Driver {
    fn api(self) -> &'static str {
        if self == Driver::Pocl { "opencl" } else { "vulkan" }
    }

    /// Runs `command` with this driver, and gives what it printed. It must succeed, and the layer have nothing to say.
    fn run(self, command: &mut Command) -> String {
        let oracles = support::oracles();
        let is_validated = matches!(self, Driver::Lavapipe | Driver::SwiftShader);
        if self == Driver::SwiftShader {
            command.env("VK_ICD_FILENAMES", oracles.join("swiftshader/vk_swiftshader_icd.json"));
        }
        let scratch = tempfile::tempdir().unwrap();
        if self == Driver::Losing {
            let clang = || Command::new("clang-22");
            let loader =
                String::from_utf8(support::filter(clang().arg("-print-file-name=libvulkan.so.1"), b"").unwrap())
                    .unwrap();
            let flags =
                ["-shared", "-fPIC", &format!("-DLOADER={:?}", loader.trim()), "-x", "c", "-", "-o", "libvulkan.so.1"];
            support::filter(clang().args(flags).current_dir(&scratch), include_bytes!("losing_loader.c")).unwrap();
            command.env("LD_LIBRARY_PATH", scratch.path());
        }
        if is_validated {
            command.env("VK_LAYER_PATH", oracles.join("layers/share/vulkan/explicit_layer.d"));
            command.env("LD_LIBRARY_PATH", oracles.join("layers/lib")).env("VK_LAYER_LOG_FILENAME", "/dev/stderr");
            command.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").env("VK_LAYER_VALIDATE_SYNC", "1");
            command.env("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1");
            command.env("VK_LAYER_REPORT_FLAGS", "error,warn,perf,info");
        }
        let output = support::pipe(command, b"");
        let [printed, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "on {self:?}: {}\n{printed}{log}", output.status);
        if is_validated {
            assert!(
                log.contains("ENABLE_SYNCHRONIZATION"),
                "the layer did not say that it checks synchronization:\n{log}"
            );
            let is_complaint =
                |line: &str| line.starts_with("Validation ") && !line.starts_with("Validation Information");
            assert!(!log.lines().any(is_complaint), "on {self:?}:\n{log}");
        }
        printed.replace("Validation Layer Info - Logging validation error to /dev/stderr\n", "")
    }
}

/// Runs `test` on each of `drivers`.
fn on(drivers: &[Driver], test: impl Fn(&Device)) {
    for driver in drivers {
        let name = format!("{driver:?}");
        match env::var(DRIVER) {
            Ok(chosen) if chosen == name => test(&Device::open(driver.api()).unwrap()),
            Ok(_) => {}
            Err(_) => {
                let mut again = Command::new(env::current_exe().unwrap());
                again.args([std::thread::current().name().unwrap(), "--exact", "--ignored"]).env(DRIVER, name);
                assert!(driver.run(&mut again).contains("1 passed"));
            }
        }
    }
}

fn read(source: impl Into<Vec<u8>>) -> Module {
    Compiler::new(Options::new()).unwrap().read("test.ll", source).unwrap()
}

fn opencl_c(source: &str, level: &str) -> Vec<u8> {
    let mut clang = Command::new("clang-22");
    clang.args(["-target", "spirv64", "-x", "cl", "-cl-std=CL2.0", level, "-fno-discard-value-names"]);
    support::filter(clang.args(["-w", "-S", "-emit-llvm", "-", "-o", "-"]), source.as_bytes()).unwrap()
}

fn build(device: &Device, source: &str) -> Program {
    device.compile(read(opencl_c(source, "-O2"))).unwrap()
}

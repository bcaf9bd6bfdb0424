//! `spvisel devices`, and `spvisel run` with a device or with files.

use std::fs;
use std::process::Command;

use super::{BOTH, Driver, opencl_c, support};

const SAXPY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/saxpy.ll");

fn run(words: &str) -> Command {
    let mut command = support::spvisel();
    command.args(["run", SAXPY]).args(words.split(' '));
    command
}

fn failure(command: &mut Command) -> String {
    support::filter(command, b"").unwrap_err()
}

#[test]
fn an_integer_for_a_float_is_refused() {
    let launch = |value| run(&format!("--global 1 {value} buffer:f32=3 buffer:f32=1"));
    assert!(failure(&mut launch("value:i32=2")).contains("argument 0 should be a value of type f32"));
    let printed = support::filter(&mut launch("value:u8=0,0,0,64"), b"").unwrap();
    assert!(String::from_utf8_lossy(&printed).contains("argument 2: 7.0"));
}

#[test]
fn without_a_driver_the_message_says_what_to_install() {
    let nothing = tempfile::tempdir().unwrap();
    let without = |mut command: Command| {
        let variables = ["VK_ICD_FILENAMES", "VK_DRIVER_FILES", "OCL_ICD_VENDORS"];
        failure(command.envs(variables.map(|name| (name, nothing.path()))).env_remove("OCL_ICD_FILENAMES"))
    };
    let mut devices = support::spvisel();
    devices.arg("devices");
    let message = without(devices);
    assert!(message.contains("lavapipe") && message.contains("PoCL") && message.ends_with(": 1)"), "{message}");
    assert!(without(run("--device vulkan")).contains("Install your GPU's, or lavapipe"));
    assert!(without(run("--device opencl")).contains("Install your GPU's, or PoCL"));
    let message = failure(&mut run("--device metal"));
    assert!(message.contains("`metal` is no device") && message.ends_with(": 2)"), "{message}");
}

fn with_files(run_in: impl Fn(&mut Command) -> String, device: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("x=é.bin"), [1.0f32, 2.0].map(f32::to_le_bytes).concat()).unwrap();
    let words = format!("{device}--global 2 value:f32=3 buffer:f32@x=é.bin buffer:f32=10,20 --save 2=y.bin");
    assert_eq!(run_in(run(&words).current_dir(&folder)), "argument 1: 1.0 2.0\n");
    assert_eq!(fs::read(folder.path().join("y.bin")).unwrap(), [13.0f32, 26.0].map(f32::to_le_bytes).concat());
}

#[test]
fn buffers_come_from_files_and_go_to_them() {
    with_files(|command| String::from_utf8(support::filter(command, b"").unwrap()).unwrap(), "");
    assert!(failure(&mut run("value:f32=3 --save 0=x")).contains("argument 0 is no buffer or image"));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("odd"), [0; 6]).unwrap();
    assert!(failure(run("buffer:f32@odd").current_dir(&folder)).contains("6 bytes, which is no whole number of f32"));
}

#[test]
#[ignore = "needs drivers and the validation layer"]
fn a_device_prints_what_the_interpreter_does() {
    let arguments = "--global 3 value:f32=2 buffer:f32=1,2,3 buffer:f32:3";
    let expected = String::from_utf8(support::filter(&mut run(arguments), b"").unwrap()).unwrap();
    let listed = Driver::Lavapipe.run(support::spvisel().arg("devices"));
    for driver in BOTH {
        let id = listed.lines().find(|line| line.starts_with(driver.api())).unwrap().split(' ').next().unwrap();
        assert_eq!(driver.run(&mut run(&format!("--device {id} {arguments}"))), expected);
        with_files(|command| driver.run(command), &format!("--device {} ", driver.api()));
        assert!(failure(&mut run(&format!("--device {}:99", driver.api()))).contains("there is no device"));
    }
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_device_takes_images_and_samplers() {
    let source = "kernel void k(read_only image2d_t in, sampler_t sampler, write_only image2d_t out) {
                    write_imagef(out, (int2)0, read_imagef(in, sampler, (float2)0.5f) / 255);
                  }";
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, opencl_c(source, "-O2")).unwrap();
    for driver in BOTH {
        let mut command = support::spvisel();
        command.args(["run", "--device", driver.api()]).arg(file.path());
        command.args(["image:r:2x1:f32=10,30", "sampler:linear,normalized", "image:rgba:1x1:unorm8"]);
        assert_eq!(driver.run(&mut command), "argument 0: 10.0 30.0\nargument 2: 20 0 0 1\n");
    }
}

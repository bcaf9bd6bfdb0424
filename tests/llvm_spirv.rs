//! The command under the name `llvm-spirv`.
#![cfg(unix)]

mod support;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const KERNEL: &str = "declare void @llvm.genx.barrier()
define spir_kernel void @k() {
  call void @llvm.genx.barrier()
  ret void
}";

fn folder_with_link() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_spvisel"), folder.path().join("llvm-spirv")).unwrap();
    folder
}

#[test]
fn it_takes_the_flags_of_toolchains_and_writes_a_binary_module_beside_the_input() {
    let folder = folder_with_link();
    fs::write(folder.path().join("k.ll"), KERNEL).unwrap();
    let flags = "k.ll -spirv-ext=-all,+SPV_INTEL_subgroups,+SPV_INTEL_unheard_of -spirv-debug-info-version=ocl-100 \
                 -spirv-allow-extra-diexpressions -spirv-allow-unknown-intrinsics=llvm.genx. -spirv-max-version=1.1";
    let mut command = Command::new(folder.path().join("llvm-spirv"));
    let output = support::pipe(command.args(flags.split(' ')).current_dir(&folder), b"");
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && log.starts_with("warning: unknown extension `SPV_INTEL_unheard_of`"), "{log}");
    assert_eq!(log.lines().count(), 1, "{log}");
    let module = fs::read(folder.path().join("k.spv")).unwrap();
    assert_eq!(support::to_words(&module)[0], 0x0723_0203);
    assert!(String::from_utf8_lossy(&module).contains("llvm.genx.barrier"));
    assert!(
        support::compile_to_text(KERNEL, &["--spirv-ext=+SPV_INTEL_unheard_of"])
            .unwrap_err()
            .contains("unknown extension")
    );
}

#[test]
fn the_version_stays_within_its_limit() {
    let kernel = "target triple = \"spirv64v1.4\"\ndefine spir_kernel void @k() { ret void }";
    assert!(support::compile_to_text(kernel, &["--spirv-max-version=1.2"]).unwrap().contains("Version: 1.2"));
    let vote = "define spir_kernel void @k(ptr addrspace(1) %p) {
      %x = call i1 @llvm.spv.wave.is.first.lane()
      store i1 %x, ptr addrspace(1) %p
      ret void
    }";
    assert!(support::compile_to_text(vote, &["--spirv-max-version=1.3"]).unwrap().contains("Version: 1.3"));
    assert!(support::compile_to_text(vote, &["--spirv-max-version=1.1"]).unwrap_err().contains("1.3"));
}

#[test]
#[ignore = "needs clang-19, clang-22 and spirv-val"]
fn clang_19_and_the_hip_driver_build_through_it() {
    let hip = "clang-22 -x hip --offload=spirv64 --no-offload-new-driver --offload-device-only --no-gpu-bundle-output \
               -nogpulib -nogpuinc";
    for (driver, source) in [
        ("clang-19 -x cl --target=spirv64", "int f(void); kernel void k(global int *p) { *p = f(); }"),
        (hip, "extern \"C\" __attribute__((global)) void k(int *p) { *p = 7; }"),
    ] {
        let folder = folder_with_link();
        fs::write(folder.path().join("k"), source).unwrap();
        let mut words = driver.split(' ');
        let mut clang = Command::new(words.next().unwrap());
        clang.args(words).args(["-c", "k", "-o", "k.o", "-B"]).arg(folder.path()).current_dir(&folder);
        support::filter(&mut clang, b"").unwrap();
        let module = support::to_words(&fs::read(folder.path().join("k.o")).unwrap());
        support::validate(&module, None).unwrap();
        assert!(support::disassemble(&module).unwrap().contains("OpEntryPoint Kernel"));
    }
}

//! Compares the interpreter with what shares no code with it: spirv-val, two drivers, and `lli`.

use std::process::Command;

use spvisel::Options;

use crate::program::{self, Program};
use crate::support::{self, Arg, Launch};
use crate::{SHOWN, Setup, blank, compare, interpret, memory, report, seeds, setting};

/// Drivers are slow to start, so one module holds this many kernels.
const BATCH: usize = 20;

/// Runs the launches on a module of LLVM IR.
type Run<'a> = &'a (dyn Fn(&str, &mut [Launch]) -> Result<(), String> + Sync);

fn launch(program: &Program, size: usize) -> Launch {
    Launch::new(&program.name, &[1], vec![Arg::Buffer(memory::input(program.seed)), Arg::Buffer(blank(size))])
}

fn check_answer(source: &str, launch: &Launch) -> Result<(), String> {
    let compiler = spvisel::Compiler::new(Options::new()).unwrap();
    let module = compiler.read("fuzz.ll", source).map_err(|error| error.to_string())?;
    let output = launch.args[1].bytes();
    compare(output, &interpret(&compiler, &module, launch.args[0].bytes(), output.len())?)
}

fn sample(flags: &str, wanted: impl Fn(&Program) -> bool, run: Run) {
    let count = setting("FUZZ_SAMPLES", 20) as usize;
    let programs: Vec<Program> = seeds().map(Program::new).filter(wanted).take(count).collect();
    let shown = std::sync::atomic::AtomicUsize::new(0);
    support::check_all(&programs.chunks(BATCH).collect::<Vec<_>>(), |batch| {
        let listings: Vec<_> = batch.iter().map(Program::listing).collect();
        let mut launches: Vec<_> =
            batch.iter().zip(&listings).map(|(it, listing)| launch(it, listing.output_size)).collect();
        let together = run(&program::module(&listings), &mut launches);
        let mut failures = Vec::new();
        for ((program, listing), ran) in batch.iter().zip(listings).zip(launches) {
            let alone = |source: &str, size| {
                let mut launches = [launch(program, size)];
                run(source, &mut launches).and_then(|()| check_answer(source, &launches[0]))
            };
            let (size, source) = (listing.output_size, program::module(&[listing]));
            if let Err(why) = if together.is_ok() { check_answer(&source, &ran) } else { alone(&source, size) } {
                let shrinks = shown.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
                    < setting("FUZZ_SHRINK", SHOWN as u64) as usize;
                failures.push(if shrinks {
                    report(program, flags, &why, alone)
                } else {
                    format!("seed {}: {why}", program.seed)
                });
            }
        }
        if failures.is_empty() { together } else { Err(failures.join("\n")) }
    });
}

fn compile(setup: &Setup, source: &str) -> Result<support::Compiled, String> {
    let output = setup.compiler.read("fuzz.ll", source).and_then(|module| setup.compiler.compile(module));
    let module = support::Compiled::from(&output.map_err(|error| error.to_string())?);
    let env = setup.flags.split([' ', '=']).find(|word| word.starts_with("vulkan"));
    support::validate(&module, env).map(|()| module)
}

fn is_taken(setup: &Setup, program: &Program) -> bool {
    !setup.may_refuse(&program.listing().kernel)
}

#[test]
#[ignore = "needs spirv-val"]
fn every_setup_gives_valid_modules() {
    let programs: Vec<Program> = seeds().take(setting("FUZZ_SAMPLES", 20) as usize).map(Program::new).collect();
    let setups: Vec<_> = Setup::opencl().into_iter().chain(Setup::vulkan()).collect();
    support::check_all(&setups, |setup| {
        let programs: Vec<_> = programs.iter().filter(|program| is_taken(setup, program)).cloned().collect();
        programs.chunks(BATCH).try_for_each(|batch| {
            let listings: Vec<_> = batch.iter().map(Program::listing).collect();
            compile(setup, &program::module(&listings)).map(drop).map_err(|together| {
                let alone = |program: &Program| {
                    let why = compile(setup, &program::module(&[program.listing()])).err()?;
                    Some(report(program, &setup.flags, &why, |source, _| compile(setup, source).map(drop)))
                };
                batch.iter().find_map(alone).unwrap_or(together)
            })
        })
    });
}

#[test]
#[ignore = "needs spirv-val and an OpenCL driver"]
fn opencl_driver_agrees() {
    let setup = &Setup::opencl()[0];
    // PoCL has no builtins for halves.
    let has_no_half = |program: &Program| !program::module(&[program.listing()]).contains("half");
    sample(&setup.flags, has_no_half, &|source, launches| {
        support::run_opencl(&compile(setup, source)?, launches).map(drop)
    });
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn vulkan_driver_agrees() {
    for setup in Setup::vulkan().iter().filter(|setup| setup.flags.contains("vulkan1.3")) {
        let run =
            |source: &str, launches: &mut [Launch]| support::run_vulkan(&compile(setup, source)?, launches).map(drop);
        sample(&setup.flags, |program| !program.features.inexact && is_taken(setup, program), &run);
    }
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn vulkan_driver_agrees_under_any_profile() {
    let programs = seeds().map(Program::new).filter(|program| !program.features.inexact);
    support::check_all(&programs.take(setting("FUZZ_SAMPLES", 20) as usize / 2).collect::<Vec<_>>(), |program| {
        let setup = crate::profiles::draw(program.seed);
        let listing = program.listing();
        let mut launches = [launch(program, listing.output_size)];
        let source = program::module(&[listing]);
        if !is_taken(&setup, program) {
            return Ok(());
        }
        let ran = compile(&setup, &source).and_then(|module| support::run_vulkan(&module, &mut launches));
        let checked = ran.and_then(|_| check_answer(&source, &launches[0]));
        checked.map_err(|why| format!("seed {} {}: {why}", program.seed, setup.flags))
    });
}

/// A `main` that runs each launch and writes its output.
fn host_program(source: &str, launches: &[Launch]) -> String {
    let mut text = source.replace(program::TRIPLE, "").replace("spir_kernel ", "");
    let mut main = String::from("declare i64 @write(i32, ptr, i64)\ndefine i32 @main() {\n");
    for Launch { entry, args, .. } in launches {
        for (name, bytes) in ["in", "out"].iter().zip(args.iter().map(Arg::bytes)) {
            let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
            text += &format!("@{entry}.{name} = addrspace(1) global [{} x i8] c\"{escaped}\", align 16\n", bytes.len());
        }
        main += &format!("call void @{entry}(ptr addrspace(1) @{entry}.in, ptr addrspace(1) @{entry}.out)\n");
        let output = format!("ptr addrspacecast (ptr addrspace(1) @{entry}.out to ptr)");
        main += &format!("call i64 @write(i32 1, {output}, i64 {})\n", args[1].bytes().len());
    }
    text + &main + "ret i32 0\n}\n"
}

#[test]
#[ignore = "needs lli-22"]
fn lli_agrees() {
    sample("", |_| true, &|source, launches| {
        let written = support::filter(Command::new("lli-22").arg("-O1"), host_program(source, launches).as_bytes())?;
        let mut rest = &written[..];
        for launch in launches {
            let output = rest.split_off(..launch.args[1].bytes().len()).ok_or("lli wrote too little")?;
            launch.args[1] = Arg::Buffer(output.to_vec());
        }
        Ok(())
    });
}

//! The interpreter: it gives every case's answers after every stage, and reports what a driver would let pass.

mod support;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, ErrorKind, Options, Stage};
use support::Arg;
use support::case::{self, Case};

fn interpret(
    compiler: &Compiler,
    module: &spvisel::Module,
    on_driver: &mut support::Launch,
    subgroup_size: Option<u32>,
) -> spvisel::Result<()> {
    let argument = |arg: &Arg| match arg {
        Arg::Value(bytes) => Argument::Value(bytes.clone()),
        &Arg::Local(size) => Argument::Local(size),
        other => Argument::Buffer(other.bytes().to_vec()),
    };
    let sizes = |sizes: &[usize]| sizes.iter().map(|&size| size as u32).collect();
    let mut launch = Launch::new(&on_driver.entry, on_driver.args.iter().map(argument).collect());
    (launch.global, launch.local) = (sizes(&on_driver.global), sizes(&on_driver.local));
    launch.subgroup_size = subgroup_size;
    // A trap is an error, but the other invocations have run to their ends.
    launch
        .run(compiler, module)
        .or_else(|error| if error.message().contains("traps") { Ok(vec![]) } else { Err(error) })?;
    on_driver.args = launch.arguments.iter().map(|argument| Arg::Buffer(argument.bytes().to_vec())).collect();
    Ok(())
}

/// Runs a case after each stage from `first` on.
fn check_stages(case: &Case, source: &[u8], options: Options, first: Stage) -> Result<(), String> {
    let compiler = Compiler::new(options).unwrap();
    let mut module = compiler.read(&case.name, source).map_err(|error| error.to_string())?;
    let first = if case.says("repacked").next().is_some() { Stage::Legalize } else { first };
    for &stage in Stage::ALL.iter().filter(|&&stage| stage >= first) {
        let blame = |why: String| format!("{} after {stage}: {why}", case.name);
        compiler.run_until(&mut module, stage).map_err(|error| blame(error.to_string()))?;
        let mut launches = case.launches.clone();
        // A shader's answers are for lavapipe's sub-groups.
        let subgroup_size = case.is_hlsl().then_some(8);
        let ran = launches.iter_mut().try_for_each(|launch| interpret(&compiler, &module, launch, subgroup_size));
        // The format of cases does not say which buffers hold texels.
        let is_beyond =
            |error: &spvisel::Error| error.kind() == ErrorKind::Unsupported || error.message().contains("be an image");
        match ran {
            Err(error) if is_beyond(&error) && case.says("driver").next().is_some() => break,
            _ => ran.map_err(|error| error.to_string()).and_then(|()| case.check(&launches)).map_err(blame)?,
        }
    }
    Ok(())
}

fn cases(wanted: impl Fn(&Case) -> bool) -> Vec<Case> {
    case::all().into_iter().filter(|case| !case.launches.is_empty() && wanted(case)).collect()
}

#[test]
fn cases_give_their_answers_after_every_stage() {
    support::check_all(&cases(|case| !case.is_hlsl()), |case| {
        check_stages(case, case.source.as_bytes(), case.options(), Stage::Read)
    });
}

#[test]
fn portable_cases_give_their_answers_on_vulkan() {
    support::check_all(&cases(Case::is_portable), |case| {
        check_stages(case, case.source.as_bytes(), case.options().target_env("vulkan1.3"), Stage::Prepare)
    });
}

#[test]
#[ignore = "needs clang-22"]
fn shaders_give_their_answers_after_every_stage() {
    support::check_all(&cases(Case::is_hlsl), |case| {
        let source = support::hlsl_to_ir(&case.source, case.says("profile").next().unwrap_or("cs_6_5"), "-O3")?;
        check_stages(case, &source, case.options(), Stage::Read)
    });
}

#[test]
fn portable_cases_give_their_answers_with_device_addresses() {
    let is_taken = |case: &Case| case.is_portable() && !case.source.contains("spirv32");
    support::check_all(&cases(is_taken), |case| {
        let options = case.options().target_env("vulkan1.3").device_addresses(true);
        check_stages(case, case.source.as_bytes(), options, Stage::Select)
    });
}

#[test]
fn a_list_that_the_host_has_linked_is_followed_after_every_stage() {
    let source = "define spir_kernel void @sum(ptr addrspace(1) %head, ptr addrspace(1) %more, ptr addrspace(1) %out) {
        entry:
          br label %loop
        loop:
          %node = phi ptr addrspace(1) [ %head, %entry ], [ %next, %loop ]
          %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
          %value = load i64, ptr addrspace(1) %node
          %total = add i64 %sum, %value
          %link = getelementptr i8, ptr addrspace(1) %node, i64 8
          %next = load ptr addrspace(1), ptr addrspace(1) %link
          %is_last = icmp eq ptr addrspace(1) %next, null
          br i1 %is_last, label %done, label %loop
        done:
          store i64 %total, ptr addrspace(1) %out
          ret void
        }";
    let buffer = |words: &[u64]| Argument::Buffer(words.iter().flat_map(|word| word.to_le_bytes()).collect());
    let [head, more] = [0, 1].map(Launch::address_of);
    let arguments = vec![buffer(&[1, more + 16, 300, 0]), buffer(&[0, 0, 20, head + 16]), buffer(&[0])];
    for options in [Options::new(), Options::new().target_env("vulkan1.3").device_addresses(true)] {
        let compiler = Compiler::new(options.verify(true)).unwrap();
        let mut module = compiler.read("sum.ll", source).unwrap();
        for &stage in Stage::ALL {
            compiler.run_until(&mut module, stage).unwrap();
            let mut launch = Launch::new("sum", arguments.clone());
            assert_eq!(launch.run(&compiler, &module).unwrap(), []);
            assert_eq!(launch.arguments[2], buffer(&[321]), "after {stage}");
        }
    }
}

fn kernel(body: &str) -> String {
    format!(
        "target triple = \"spirv64\"\ndefine spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {{\n{body}\nret void\n}}\n\
         declare spir_func i64 @_Z12get_local_idj(i32)\ndeclare spir_func void @_Z7barrierj(i32)\n\
         @table = addrspace(1) constant i32 7"
    )
}

/// Whether `spvisel run` succeeds, and all that it prints.
fn run(body: &str, arguments: &str) -> (Option<i32>, String) {
    let output =
        support::pipe(support::spvisel().args(["run", "-"]).args(arguments.split(' ')), kernel(body).as_bytes());
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn the_command_prints_the_buffers() {
    let body = "%i = call spir_func i64 @_Z12get_local_idj(i32 0)\n%q = getelementptr i32, ptr addrspace(1) %p, i64 %i\n\
                %old = atomicrmw sub ptr addrspace(1) %q, i32 %n monotonic";
    for after in ["read", "select"] {
        let printed = run(body, &format!("buffer:i32=1,0x10,7 value:i32=3 --global 4 --local 2 --after {after}"));
        assert_eq!(printed, (Some(0), "argument 0: -5 10 7\n".to_owned()));
    }
}

#[test]
fn undefined_behaviour_is_reported_with_its_place() {
    let store = "store i32 %x, ptr addrspace(1) %p";
    let diverge = "%i = call spir_func i64 @_Z12get_local_idj(i32 0)\n%c = icmp eq i64 %i, 0\n\
                   br i1 %c, label %a, label %b\na: call spir_func void @_Z7barrierj(i32 1)\nbr label %b\nb:";
    let gep = |offset: i32| {
        format!("%q = getelementptr i8, ptr addrspace(1) %p, i64 {offset}\n%x = load i32, ptr addrspace(1) %q")
    };
    let faults = [
        (gep(8), "load of 4 bytes at offset 8 of argument 0, which has 8", 4),
        (gep(-4), "at offset -4 of argument 0", 4),
        (gep(2), "not aligned to 4 bytes", 4),
        (format!("%x = shl i32 1, %n\n{store}"), "argument 0 holds poison from byte 0", 4),
        (format!("%x = add nuw i32 -1, %n\n{store}"), "argument 0: poison 0", 4),
        ("%x = udiv i32 %n, 0".to_owned(), "a division by zero", 3),
        ("%x = lshr i32 1, %n\nswitch i32 %x, label %a []\na:".to_owned(), "a switch's value is poison", 4),
        ("store i32 1, ptr addrspace(1) @table".to_owned(), "a store to constant memory", 3),
        (diverge.to_owned(), "only 1 of 2 invocations reach this barrier", 6),
        ("br label %a\na: br label %a\nb:".to_owned(), "still running after 100 steps", 4),
    ];
    for (body, message, line) in faults {
        let (status, printed) = run(&body, "buffer:i32:2 value:i32=32 --local 2 --max-steps 100");
        assert!(
            status == Some(1) && printed.contains(message) && printed.contains(&format!("<stdin>:{line}:")),
            "{printed}"
        );
    }
}

#[test]
fn fresh_memory_is_undefined_until_it_is_masked() {
    let body = "%v = alloca i32\n%x = load i32, ptr %v\nstore i32 %x, ptr addrspace(1) %p\n%none = and i32 %x, 0\n\
                %q = getelementptr i32, ptr addrspace(1) %p, i64 1\nstore i32 %none, ptr addrspace(1) %q";
    let (status, printed) = run(body, "buffer:i32=1,1 value:i32=0");
    assert!(status == Some(0) && printed.starts_with("argument 0: undef 0\nwarning: "), "{printed}");
}

#[test]
fn a_launch_that_does_not_fit_is_wrong_usage() {
    for (arguments, message) in [
        ("buffer:i32:1", "takes 2 arguments, not 1"),
        ("value:i32=1 value:i32=1", "argument 0 should be a buffer"),
        ("buffer:i32:1 value:i8=1", "argument 1 should be a value of 4 bytes"),
        ("buffer:i8=256 value:i32=1", "`256` is no i8"),
        ("buffer:i32:1 value:i32=1 --global 3 --local 2", "no multiple of the local size"),
        ("buffer:i32:1 value:i32=1 --entry other", "the module has `k`"),
    ] {
        let (status, printed) = run("", arguments);
        assert!(status == Some(2) && printed.contains(message), "{printed}");
    }
}

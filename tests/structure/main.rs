//! The structurizer, on random graphs and at its limits. `tests/cases/structure` has the shapes that it must keep.

mod random;
#[path = "../support/mod.rs"]
mod support;

use std::fmt::Write;
use std::ops::Range;

use random::{Kind, LANES, PRELUDE, Program};
use support::{Arg, Launch, check_all, compile, run_vulkan, to_bytes, to_words, validate};

const ENV: &str = "vulkan1.3";

/// One module with an entry point for each seed.
fn module(seeds: Range<u64>, kind: Kind) -> Result<support::Compiled, String> {
    let functions: String =
        seeds.clone().map(|seed| Program::new(seed, kind).to_llvm(&format!("seed{seed}"))).collect();
    let words = compile(format!("{PRELUDE}{functions}"), &[]).map_err(|error| format!("{seeds:?}: {error}"))?;
    validate(&words, Some(ENV)).map_err(|error| format!("{seeds:?}: {error}"))?;
    Ok(words)
}

fn batches(count: u64, size: u64) -> Vec<Range<u64>> {
    (0..count).step_by(size as usize).map(|first| first..first + size).collect()
}

fn runs_as_modelled(seeds: Range<u64>, kind: Kind) -> Result<(), String> {
    let runnable = seeds.clone().filter_map(|seed| Some((seed, Program::new(seed, kind).launch()?)));
    let (mut launches, expected): (Vec<_>, Vec<_>) = runnable
        .map(|(seed, (before, after))| {
            (Launch::new(&format!("seed{seed}"), &[LANES], vec![Arg::Buffer(to_bytes(&before))]), after)
        })
        .unzip();
    assert!(2 * launches.len() > seeds.clone().count(), "too few of {seeds:?} terminate");
    run_vulkan(&module(seeds, kind)?, &mut launches)?;
    for (launch, expected) in launches.iter().zip(expected) {
        let got = to_words(launch.args[0].bytes());
        if got != expected {
            return Err(format!("{}: got {got:?}, expected {expected:?}", launch.entry));
        }
    }
    Ok(())
}

#[test]
fn many_of_the_random_graphs_are_irreducible() {
    let irreducible = (0..200).filter(|&seed| Program::new(seed, Kind::Any).is_irreducible()).count();
    assert!((25..100).contains(&irreducible), "{irreducible} of 200");
}

#[test]
#[ignore = "needs spirv-val"]
fn random_graphs_become_valid_modules() {
    check_all(&batches(2000, 50), |seeds| module(seeds.clone(), Kind::Any).map(drop));
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn random_graphs_take_the_same_paths() {
    check_all(&batches(200, 10), |seeds| runs_as_modelled(seeds.clone(), Kind::Any));
}

#[test]
#[ignore = "needs spirv-val and a Vulkan driver with subgroups of 8"]
fn invocations_meet_wherever_their_paths_do() {
    check_all(&batches(60, 10), |seeds| runs_as_modelled(seeds.clone(), Kind::Convergent));
}

/// A shader of `count` repeats of `unit`, in which `#` stands for its number and `$` for the next, and then `end`.
fn repeated(count: usize, unit: &str, end: &str) -> String {
    let buffer = r#"target("spirv.VulkanBuffer", [0 x i32], 12, 1)"#;
    let mut text = format!(
        "{PRELUDE}define void @main() #0 {{\n\
         %buffer = call {buffer} @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)\n\
         %id = call i32 @llvm.spv.thread.id.i32(i32 0)\n\
         %p = call ptr addrspace(11) @llvm.spv.resource.getpointer({buffer} %buffer, i32 %id)\n\
         %x = load i32, ptr addrspace(11) %p\nbr label %b0\n"
    );
    for number in 0..count {
        writeln!(text, "{}", unit.replace('#', &number.to_string()).replace('$', &(number + 1).to_string())).unwrap();
    }
    text + &end.replace('#', &count.to_string()) + "\n}\n"
}

/// `if (x == 0) … else if (x == 1) …`, where each arm stores its number plus one.
fn else_if_chain(arms: usize) -> String {
    let arm = "b#: %c# = icmp eq i32 %x, #\nbr i1 %c#, label %t#, label %b$\nt#: store i32 $, ptr addrspace(11) %p\nbr label %end";
    repeated(arms, arm, "b#: br label %end\nend: ret void")
}

/// Nested loops. Each has a value that the innermost changes, and the innermost can continue any of them.
fn loop_ladder(depth: usize) -> String {
    let cases: String = (0..depth).map(|level| format!("i32 {level}, label %l{level}\n")).collect();
    let values: String = (0..depth).map(|level| format!("%w{level} = add i32 %v{level}, %y\n")).collect();
    let unit = "b#: br label %h#\nl#: br label %h#\nh#: %v# = phi i32 [ %x, %b# ], [ %w#, %l# ]\n\
                store i32 %v#, ptr addrspace(11) %p\nbr label %b$";
    let end = format!(
        "b#: %y = load volatile i32, ptr addrspace(11) %p\n{values}switch i32 %y, label %end [\n{cases}]\nend: ret void"
    );
    repeated(depth, unit, &end)
}

/// Every block is an entry of one cycle with its neighbour.
fn two_way_chain(length: usize) -> String {
    let unit = "b#: %y# = load volatile i32, ptr addrspace(11) %p\n%c# = icmp eq i32 %y#, #\nbr i1 %c#, label %b$, label %r#\n\
                r#: %z# = load volatile i32, ptr addrspace(11) %p\n%d# = icmp eq i32 %z#, #\nbr i1 %d#, label %r$, label %b#";
    repeated(length, unit, "b#: br label %r0\nr#: ret void")
}

#[test]
fn code_grows_linearly() {
    for shape in [else_if_chain, loop_ladder, two_way_chain] {
        let [small, large] = [60, 240].map(|size| compile(shape(size), &[]).unwrap().len());
        assert!(large < 5 * small, "{small} words, then {large}");
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn hard_shapes_become_valid_modules() {
    check_all(&[loop_ladder(60), two_way_chain(60)], |source| validate(&compile(source, &[])?, Some(ENV)));
}

#[test]
#[ignore = "needs spirv-val"]
fn selections_too_deep_for_spirv_are_flattened() {
    validate(&compile(else_if_chain(1100), &[]).unwrap(), Some(ENV)).unwrap();
}

/// lavapipe ignores the conditions past 80 levels, and Mesa makes a level of each case, early return and `continue`.
#[test]
#[ignore = "needs spirv-val and a Vulkan driver"]
fn long_chains_of_branches_take_the_right_arm() {
    const ARMS: usize = 200;
    let store = "t#: store i32 $, ptr addrspace(11) %p";
    let test = format!("b#: %c# = icmp eq i32 %x, #\nbr i1 %c#, label %t#, label %b$\n{store}");
    let cases: String = (0..ARMS).map(|arm| format!("i32 {arm}, label %t{arm}\n")).collect();
    // Goes round until an arm has stored.
    let latch = "latch: %y = load volatile i32, ptr addrspace(11) %p\n%same = icmp eq i32 %x, %y\n\
                 br i1 %same, label %b0, label %end\nend: ret void";
    let switch = format!("b0: switch i32 %x, label %latch [\n{cases}]\n{latch}");
    let shapes = [
        else_if_chain(ARMS),
        repeated(ARMS, &format!("{test}\nret void"), "b#: ret void"),
        repeated(ARMS, &format!("{test}\nbr label %latch"), &format!("b#: br label %latch\n{latch}")),
        repeated(ARMS, &format!("{store}\nbr label %latch"), &switch),
    ];
    let chosen: [u32; LANES] = [0, 23, 40, 79, 80, 81, 150, 199];
    check_all(&shapes, |source| {
        let module = compile(source, &[])?;
        validate(&module, Some(ENV))?;
        let mut launches = [Launch::new("main", &[LANES], vec![Arg::Buffer(to_bytes(&chosen))])];
        run_vulkan(&module, &mut launches)?;
        let got = to_words(launches[0].args[0].bytes());
        if got == chosen.map(|arm| arm + 1) { Ok(()) } else { Err(format!("got {got:?}")) }
    });
}

#[test]
fn loops_too_deep_for_spirv_are_refused() {
    let error = compile(loop_ladder(1100), &[]).unwrap_err();
    assert!(error.contains("loops nest too deeply"), "{error}");
}

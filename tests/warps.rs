//! Random kernels whose warps shuffle, vote and reduce among branches, loops, barriers and early returns, against a
//! model that runs a block in lockstep. `FUZZ_PROGRAMS` says how many.

mod support;

use std::fmt::Write;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Options};
use support::Arg;

/// Two whole warps and a part of one.
const BLOCK: usize = 70;

/// A thread's `x` starts as its index times this.
const SPREAD: u32 = 0x0101_9d3b;

/// Each changes `x`, of which every thread has its own.
enum Statement {
    /// With the lane whose index differs by these bits, if that is there.
    Shuffle(u32),
    Ballot,
    Sum,
    Match,
    /// Who is there, by `activemask`.
    Active,
    /// Of the threads of the block that have not returned.
    Count,
    If(Condition, Vec<Statement>, Vec<Statement>),
    /// For 0 to 3 turns, by the bits of `x` or the same for all.
    Loop(Option<u32>, Vec<Statement>),
    Return(Condition),
}

#[derive(Clone, Copy)]
enum Condition {
    Below(u32),
    Bits(u32),
}

impl Condition {
    fn holds(self, thread: usize, x: u32) -> bool {
        match self {
            Condition::Below(limit) => (thread as u32) < limit,
            Condition::Bits(bits) => x & bits == bits,
        }
    }
}

fn statements(random: &mut fastrand::Rng, depth: u32, diverges: bool, is_top: bool) -> Vec<Statement> {
    let count = random.usize(1..4) + usize::from(is_top);
    let mut statement = || {
        let condition =
            if random.bool() { Condition::Below(random.u32(1..70)) } else { Condition::Bits(1 << random.u32(8..16)) };
        let turns = random.u32(8..16);
        let kind = random.u32(0..if depth == 0 { 6 } else { 11 });
        let mut inner = || statements(random, depth - 1, diverges, false);
        match kind {
            0 => Statement::Ballot,
            1 => Statement::Sum,
            2 => Statement::Match,
            3 => Statement::Active,
            4 if is_top => Statement::Count,
            6 | 7 if diverges => Statement::If(condition, inner(), if kind == 6 { inner() } else { Vec::new() }),
            8 | 9 => Statement::Loop(diverges.then_some(turns), inner()),
            10 if diverges => Statement::Return(Condition::Bits(0x3 << turns)),
            _ => Statement::Shuffle(turns * 7 % 32),
        }
    };
    (0..count).map(|_| statement()).collect()
}

fn mixed(x: u32, with: u32) -> u32 {
    (x ^ with).wrapping_mul(0x9e37_79b1).rotate_left(15)
}

struct Model {
    x: [u32; BLOCK],
    has_returned: [bool; BLOCK],
}

impl Model {
    fn run(&mut self, statements: &[Statement], mut threads: Vec<usize>) {
        for statement in statements {
            threads.retain(|&thread| !self.has_returned[thread]);
            let x = self.x;
            let peers = |thread: usize| threads.iter().copied().filter(move |peer| peer / 32 == thread / 32);
            let ballot = |thread, test: &dyn Fn(usize) -> bool| {
                peers(thread).filter(|&it| test(it)).map(|it| 1 << (it % 32)).sum()
            };
            let those =
                |test: &dyn Fn(usize) -> bool| threads.iter().copied().filter(|&it| test(it)).collect::<Vec<_>>();
            let mut give =
                |value: &dyn Fn(usize) -> u32| threads.iter().for_each(|&it| self.x[it] = mixed(x[it], value(it)));
            match statement {
                &Statement::Shuffle(bits) => {
                    give(&|it| peers(it).find(|&peer| peer == it ^ bits as usize).map_or(0, |peer| x[peer]))
                }
                Statement::Ballot => give(&|it| ballot(it, &|peer| x[peer] & 1 == 1)),
                Statement::Sum => give(&|it| peers(it).fold(0, |sum, peer| x[peer].wrapping_add(sum))),
                Statement::Match => give(&|it| ballot(it, &|peer| x[peer] & 3 == x[it] & 3)),
                Statement::Active => give(&|it| ballot(it, &|_| true)),
                Statement::Count => give(&|_| those(&|it| x[it] & 1 == 1).len() as u32),
                Statement::If(condition, then, otherwise) => {
                    self.run(then, those(&|it| condition.holds(it, x[it])));
                    self.run(otherwise, those(&|it| !condition.holds(it, x[it])));
                }
                Statement::Loop(shift, body) => (0..3)
                    .for_each(|turn| self.run(body, those(&|it| turn < shift.map_or(2, |shift| x[it] >> shift & 3)))),
                Statement::Return(condition) => {
                    those(&|it| condition.holds(it, x[it])).into_iter().for_each(|it| self.has_returned[it] = true)
                }
            }
        }
    }
}

/// Writes a kernel that keeps `x` in a variable, and finds the mask for each branch by a ballot, as CUDA code does.
#[derive(Default)]
struct Writer {
    text: String,
    names: u32,
}

impl Writer {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("n{}", self.names)
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").unwrap();
    }

    fn value(&mut self, instruction: &str) -> String {
        let name = format!("%{}", self.name());
        self.line(&format!("{name} = {instruction}"));
        name
    }

    fn test(&mut self, condition: Condition, x: &str) -> String {
        match condition {
            Condition::Below(limit) => self.value(&format!("icmp ult i32 %thread, {limit}")),
            Condition::Bits(bits) => {
                let set = self.value(&format!("and i32 {x}, {bits}"));
                self.value(&format!("icmp eq i32 {set}, {bits}"))
            }
        }
    }

    fn ballot(&mut self, mask: &str, test: &str) -> String {
        self.value(&format!("call i32 @llvm.nvvm.vote.ballot.sync(i32 {mask}, i1 {test})"))
    }

    fn statements(&mut self, statements: &[Statement], mask: &str) {
        for statement in statements {
            let x = self.value("load i32, ptr %x");
            if let Some(with) = self.statement(statement, &x, mask) {
                let both = self.value(&format!("xor i32 {x}, {with}"));
                let product = self.value(&format!("mul i32 {both}, -1640531535"));
                let mixed = self.value(&format!("call i32 @llvm.fshl.i32(i32 {product}, i32 {product}, i32 15)"));
                self.line(&format!("store i32 {mixed}, ptr %x"));
            }
        }
    }

    /// Gives what to mix into `x`, if anything.
    fn statement(&mut self, statement: &Statement, x: &str, mask: &str) -> Option<String> {
        let [first, second, end] = [(); 3].map(|()| self.name());
        let odd = self.test(Condition::Bits(1), x);
        Some(match statement {
            Statement::Shuffle(bits) => {
                let got = self
                    .value(&format!("call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 {mask}, i32 {x}, i32 {bits}, i32 31)"));
                let there = self.ballot(mask, "true");
                let source = self.value(&format!("xor i32 %lane, {bits}"));
                let shifted = self.value(&format!("lshr i32 {there}, {source}"));
                let is_there = self.test(Condition::Bits(1), &shifted);
                self.value(&format!("select i1 {is_there}, i32 {got}, i32 0"))
            }
            Statement::Ballot => self.ballot(mask, &odd),
            Statement::Sum => self.value(&format!("call i32 @llvm.nvvm.redux.sync.add(i32 {x}, i32 {mask})")),
            Statement::Match => {
                let key = self.value(&format!("and i32 {x}, 3"));
                self.value(&format!("call i32 @llvm.nvvm.match.any.sync.i32(i32 {mask}, i32 {key})"))
            }
            Statement::Active => self.value("call i32 @llvm.nvvm.activemask()"),
            Statement::Count => self.value(&format!("call i32 @llvm.nvvm.barrier.cta.red.popc.all(i32 0, i1 {odd})")),
            Statement::If(condition, then, otherwise) => {
                let test = self.test(*condition, x);
                let taking = self.ballot(mask, &test);
                let others = self.value(&format!("xor i32 {mask}, {taking}"));
                self.line(&format!("br i1 {test}, label %{first}, label %{second}"));
                for (label, arm, mask) in [(first, then, taking), (second, otherwise, others)] {
                    self.line(&format!("{label}:"));
                    self.statements(arm, &mask);
                    self.line(&format!("br label %{end}"));
                }
                self.line(&format!("{end}:"));
                return None;
            }
            Statement::Loop(shift, body) => {
                let turns = shift.map_or("2".to_owned(), |shift| {
                    let shifted = self.value(&format!("lshr i32 {x}, {shift}"));
                    self.value(&format!("and i32 {shifted}, 3"))
                });
                let [before, latch] = [(); 2].map(|()| self.name());
                self.line(&format!("br label %{before}\n{before}:\nbr label %{first}\n{first}:"));
                let turn = self.value(&format!("phi i32 [0, %{before}], [%{latch}.turn, %{latch}]"));
                let looping = self.value(&format!("phi i32 [{mask}, %{before}], [%{latch}.mask, %{latch}]"));
                let more = self.value(&format!("icmp ult i32 {turn}, {turns}"));
                let staying = self.ballot(&looping, &more);
                self.line(&format!("br i1 {more}, label %{second}, label %{end}\n{second}:"));
                self.statements(body, &staying);
                self.line(&format!("br label %{latch}\n{latch}:\n%{latch}.turn = add i32 {turn}, 1"));
                self.line(&format!("%{latch}.mask = or i32 {staying}, 0\nbr label %{first}\n{end}:"));
                return None;
            }
            Statement::Return(condition) => {
                let test = self.test(*condition, x);
                self.line(&format!("br i1 {test}, label %done, label %{end}\n{end}:"));
                return None;
            }
        })
    }
}

/// A kernel, and what it must leave in its buffer. Every fourth has no divergent branch.
fn program(seed: u64, depth: u32) -> (String, Vec<u8>) {
    let program = statements(&mut fastrand::Rng::with_seed(seed), depth, !seed.is_multiple_of(4), true);
    let mut model =
        Model { x: std::array::from_fn(|it| (it as u32).wrapping_mul(SPREAD)), has_returned: [false; BLOCK] };
    model.run(&program, (0..BLOCK).collect());
    let mut writer = Writer::default();
    writer.statements(&program, "-1");
    let source = format!(
        "target triple = \"nvptx64-nvidia-cuda\"
        define ptx_kernel void @k(ptr %out) {{
          %x = alloca i32
          %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
          %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
          %start = mul i32 %thread, {SPREAD}
          store i32 %start, ptr %x
          {}br label %done
        done:
          %result = load i32, ptr %x
          %own = getelementptr i32, ptr %out, i32 %thread
          store i32 %result, ptr %own
          ret void\n}}\n",
        writer.text
    );
    (source, model.x.iter().flat_map(|x| x.to_le_bytes()).collect())
}

fn seeds(count: u64) -> Vec<u64> {
    (0..std::env::var("FUZZ_PROGRAMS").map_or(count, |count| count.parse().unwrap())).collect()
}

#[test]
fn the_interpreter_agrees() {
    support::check_all(&seeds(2), |&seed| {
        let (source, expected) = program(seed, 1);
        let compiler = Compiler::new(Options::new().verify(true)).unwrap();
        let mut launch = Launch::new("k", vec![Argument::Buffer(vec![0; expected.len()])]);
        launch.local = vec![BLOCK as u32];
        let run = compiler.read("random.ll", source).and_then(|module| launch.run(&compiler, &module));
        run.map_err(|error| format!("seed {seed}: {error}"))?;
        (launch.arguments[0].bytes() == expected).then_some(()).ok_or(format!("seed {seed} gives other numbers"))
    });
}

#[test]
#[ignore = "needs spirv-val, an OpenCL driver and a Vulkan driver"]
fn drivers_agree() {
    support::check_all(&seeds(6), |&seed| {
        let (source, expected) = program(seed, 2);
        for env in [Some("vulkan1.3"), None] {
            let flags: Vec<&str> = env.into_iter().flat_map(|env| ["--target-env", env]).collect();
            let module = support::compile(&source, &flags)?;
            support::validate(&module, env)?;
            let arguments = vec![Arg::Buffer(vec![0; expected.len()])];
            let mut launches = [support::Launch::new("k", &[BLOCK], arguments).with_local(&[BLOCK])];
            let run = if env.is_some() { support::run_vulkan } else { support::run_opencl };
            run(&module, &mut launches).map_err(|why| format!("seed {seed} on {env:?}: {why}"))?;
            if launches[0].args[0].bytes() != expected {
                return Err(format!("seed {seed} on {env:?} gives other numbers"));
            }
        }
        Ok(())
    });
}

#[test]
fn a_kernel_that_stays_together_has_plain_barriers() {
    let is_scheduled =
        |seed| support::compile_to_text(program(seed, 2).0, &["--stop-after=warps"]).unwrap().contains("warp.keys");
    assert!(![0, 4, 8].into_iter().any(is_scheduled));
    assert!((1..8).any(is_scheduled));
}

#[test]
#[ignore = "needs an OpenCL driver"]
fn no_block_is_larger_than_its_memory() {
    let source = r#"target triple = "nvptx64-nvidia-cuda"
        declare i32 @llvm.nvvm.shfl.sync.idx.i32(i32, i32, i32, i32)
        declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
        define ptx_kernel void @k(ptr %p) {
          %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
          %first = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %size, i32 0, i32 31)
          store i32 %first, ptr %p
          ret void
        }"#;
    let module = support::compile(source, &[]).unwrap();
    let launch = support::Launch::new("k", &[4096], vec![Arg::Buffer(vec![0; 4])]);
    let mut launches = [launch.clone()];
    support::run_opencl(&module, &mut launches).unwrap();
    assert_eq!(launches[0].args[0].bytes(), 128u32.to_le_bytes());
    assert!(support::run_opencl(&module, &mut [launch.with_local(&[2048])]).unwrap_err().contains("at most 1024"));
}

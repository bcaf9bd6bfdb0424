//! Random kernels that trap among barriers, loops and calls. The interpreter, which ends an invocation at the trap
//! itself, says what each must leave in its buffer once the trap has become ordinary control flow.

mod support;

use std::fmt::Write;

use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Options, Stage};
use support::Arg;

const GLOBAL: usize = 8;
const LOCAL: usize = 4;

const HEAD: &str = r#"target triple = "spirv64"
@tile = internal addrspace(3) global [4 x i32] zeroinitializer
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
declare void @llvm.trap()
"#;

/// Writes functions of `%out`, of `%x`, which differs between invocations, and of `%u`, which does not.
struct Generator {
    random: fastrand::Rng,
    text: String,
    names: u32,
    block: String,
    /// For each function so far, whether it has a barrier.
    functions: Vec<bool>,
    has_barrier: bool,
}

impl Generator {
    fn value(&mut self, instruction: String) -> String {
        self.names += 1;
        writeln!(self.text, "%v{} = {instruction}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    fn labels<const N: usize>(&mut self) -> [String; N] {
        [(); N].map(|()| {
            self.names += 1;
            format!("b{}", self.names)
        })
    }

    /// Ends the block with `terminator`, and gives its name.
    fn go_on_at(&mut self, terminator: String, label: &str) -> String {
        writeln!(self.text, "{terminator}\n{label}:").unwrap();
        std::mem::replace(&mut self.block, label.to_owned())
    }

    fn one_in(&mut self, count: u32, value: &str) -> String {
        let rest = self.value(format!("urem i32 {value}, {count}"));
        let wanted = self.random.u32(..count);
        self.value(format!("icmp eq i32 {rest}, {wanted}"))
    }

    /// Gives the new value of `x`. Only where control flow `is_uniform` may there be a barrier.
    fn statements(&mut self, mut x: String, u: &str, is_uniform: bool, depth: u32) -> String {
        for _ in 0..self.random.u32(1..4) {
            let result = self.statement(&x, u, is_uniform, depth);
            // The old value stays live across the statement.
            let scaled = self.value(format!("mul i32 {x}, 31"));
            x = self.value(format!("add i32 {scaled}, {result}"));
        }
        x
    }

    fn statement(&mut self, x: &str, u: &str, is_uniform: bool, depth: u32) -> String {
        let callee = self.random.choice(0..self.functions.len()).filter(|&it| is_uniform || !self.functions[it]);
        match self.random.u32(..8) {
            0 => {
                let [fail, fine] = self.labels();
                let is_bad = self.one_in(13, x);
                self.go_on_at(format!("br i1 {is_bad}, label %{fail}, label %{fine}"), &fail);
                let rest = if self.random.bool() { "unreachable".to_owned() } else { format!("br label %{fine}") };
                self.go_on_at(format!("call void @llvm.trap()\n{rest}"), &fine);
                x.to_owned()
            }
            1 | 2 if is_uniform => {
                self.has_barrier = true;
                let barrier = "call spir_func void @_Z7barrierj(i32 1)";
                writeln!(self.text, "store i32 {x}, ptr addrspace(3) %own\n{barrier}").unwrap();
                let other = self.value("load i32, ptr addrspace(3) %other".to_owned());
                writeln!(self.text, "{barrier}").unwrap();
                other
            }
            3 if depth > 0 => {
                let [then, join] = self.labels();
                let stays_uniform = is_uniform && self.random.bool();
                let is_taken = self.one_in(2, if stays_uniform { u } else { x });
                let before = self.go_on_at(format!("br i1 {is_taken}, label %{then}, label %{join}"), &then);
                let inner = self.statements(x.to_owned(), u, stays_uniform, depth - 1);
                let after = self.go_on_at(format!("br label %{join}"), &join);
                self.value(format!("phi i32 [7, %{before}], [{inner}, %{after}]"))
            }
            4 if depth > 0 => {
                let [header, latch, exit] = self.labels();
                let before = self.go_on_at(format!("br label %{header}"), &header);
                let turn = self.value(format!("phi i32 [0, %{before}], [%{latch}.turn, %{latch}]"));
                let sum = self.value(format!("phi i32 [{x}, %{before}], [%{latch}.sum, %{latch}]"));
                let inner = self.statements(sum, &turn, is_uniform, depth - 1);
                self.go_on_at(format!("br label %{latch}"), &latch);
                writeln!(self.text, "%{latch}.sum = xor i32 {inner}, 1\n%{latch}.turn = add i32 {turn}, 1").unwrap();
                let again = self.value(format!("icmp ult i32 {turn}, {u}"));
                self.go_on_at(format!("br i1 {again}, label %{header}, label %{exit}"), &exit);
                inner
            }
            5 | 6 if let Some(callee) = callee => {
                self.has_barrier |= self.functions[callee];
                self.value(format!("call spir_func i32 @f{callee}(ptr addrspace(1) %out, i32 {x}, i32 {u})"))
            }
            _ => self.value(format!("atomicrmw add ptr addrspace(1) %out, i32 {x} monotonic")),
        }
    }

    fn function(&mut self) {
        let number = self.functions.len();
        let linkage = if self.random.bool() { "internal" } else { "" };
        let head = format!(
            "define {linkage} spir_func i32 @f{number}(ptr addrspace(1) %out, i32 %x, i32 %u) convergent {{\nentry:
             %id = call spir_func i64 @_Z12get_local_idj(i32 0)
             %own = getelementptr i32, ptr addrspace(3) @tile, i64 %id
             %mirrored = xor i64 %id, 3
             %other = getelementptr i32, ptr addrspace(3) @tile, i64 %mirrored\n"
        );
        self.text += &head;
        self.block = "entry".to_owned();
        self.has_barrier = false;
        let result = self.statements("%x".to_owned(), "%u", true, 2);
        writeln!(self.text, "ret i32 {result}\n}}").unwrap();
        self.functions.push(self.has_barrier);
    }
}

fn kernel(seed: u64) -> String {
    let random = fastrand::Rng::with_seed(seed);
    let mut generator = Generator {
        random,
        text: HEAD.to_owned(),
        names: 0,
        block: String::new(),
        functions: vec![],
        has_barrier: false,
    };
    (0..3).for_each(|_| generator.function());
    generator.text
        + "define spir_kernel void @k(ptr addrspace(1) %all, i32 %u) convergent {
           %id = call spir_func i64 @_Z13get_global_idj(i32 0)
           %out = getelementptr i32, ptr addrspace(1) %all, i64 %id
           %x = trunc i64 %id to i32
           %y = call spir_func i32 @f1(ptr addrspace(1) %out, i32 %x, i32 %u)
           %z = call spir_func i32 @f2(ptr addrspace(1) %out, i32 %y, i32 %u)
           %old = atomicrmw xor ptr addrspace(1) %out, i32 %z monotonic
           ret void\n}\n"
}

/// The buffer after a launch of the module as `stage` leaves it, and whether a trap was reported.
fn interpret(source: &str, options: Options, stage: Stage) -> Result<(Vec<u8>, bool), String> {
    let compiler = Compiler::new(options.verify(true)).unwrap();
    let mut module = compiler.read("random.ll", source).map_err(|error| error.to_string())?;
    compiler.run_until(&mut module, stage).map_err(|error| error.to_string())?;
    let mut launch = Launch::new("k", vec![Argument::Buffer(vec![0; 4 * GLOBAL]), Argument::Value(vec![1, 0, 0, 0])]);
    launch.global = vec![GLOBAL as u32];
    launch.local = vec![LOCAL as u32];
    match launch.run(&compiler, &module) {
        Err(error) if !error.message().starts_with("the kernel traps") => Err(error.to_string()),
        outcome => Ok((launch.arguments[0].bytes().to_vec(), outcome.is_err())),
    }
}

fn seeds(count: u64) -> Vec<u64> {
    (0..std::env::var("FUZZ_PROGRAMS").map_or(count, |count| count.parse().unwrap())).collect()
}

#[test]
fn the_others_finish_and_the_trap_is_reported() {
    let seeds = seeds(40);
    support::check_all(&seeds, |&seed| {
        let source = kernel(seed);
        let expected = interpret(&source, Options::new(), Stage::Read)?;
        for env in ["opencl3.0", "vulkan1.3"] {
            let actual = interpret(&source, Options::new().target_env(env).report_traps(true), Stage::Select);
            if actual.as_ref() != Ok(&expected) {
                return Err(format!("seed {seed} on {env} gives {actual:?}, not {expected:?}"));
            }
        }
        Ok(())
    });
    let traps = |&&seed: &&u64| interpret(&kernel(seed), Options::new(), Stage::Read).unwrap().1;
    assert!(seeds.iter().filter(traps).count() * 3 > seeds.len(), "too few of the kernels trap");
}

#[test]
#[ignore = "needs spirv-val, an OpenCL driver and a Vulkan driver"]
fn drivers_agree() {
    // PoCL 7.1's rematerialization miscompiles some of these, from OpenCL C too. Its cache ignores the setting.
    for name in ["POCL_PREGION_VALUE_REMAT", "POCL_KERNEL_CACHE"] {
        // SAFETY: the drivers run in other processes, so only Rust's own functions read this one's environment.
        unsafe { std::env::set_var(name, "0") };
    }
    support::check_all(&seeds(12), |&seed| {
        let source = kernel(seed);
        let (expected, _) = interpret(&source, Options::new(), Stage::Read)?;
        for env in [None, Some("vulkan1.3")] {
            let flags: Vec<&str> = env.into_iter().flat_map(|env| ["--target-env", env]).collect();
            let module = support::compile(&source, &flags)?;
            support::validate(&module, env)?;
            let arguments = vec![Arg::Buffer(vec![0; 4 * GLOBAL]), Arg::Value(vec![1, 0, 0, 0])];
            let mut launches = [support::Launch::new("k", &[GLOBAL], arguments).with_local(&[LOCAL])];
            let run = if env.is_some() { support::run_vulkan } else { support::run_opencl };
            run(&module, &mut launches).map_err(|why| format!("seed {seed} on {env:?}: {why}"))?;
            if launches[0].args[0].bytes() != expected {
                return Err(format!(
                    "seed {seed} on {env:?} gives {:?}, not {expected:?}",
                    launches[0].args[0].bytes()
                ));
            }
        }
        Ok(())
    });
}

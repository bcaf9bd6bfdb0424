//! Kernels with their right answers, on both APIs.

use spvisel::Module;
use spvisel::builder::{Builder, Flag, Ordering, Scope, Type, Value};

use super::support::{Arg, Launch};
use super::{ENVS, bytes, compile, compiler, interpret, kernel, run_on_driver};

#[allow(dead_code)]
#[path = "../../examples/reduction.rs"]
mod reduction;

const INPUTS: [i32; 8] = [0, 1, 2, 3, 7, 12, 27, -5];

struct Sample {
    name: &'static str,
    module: Module,
    launch: Launch,
    /// What the last buffer must hold.
    answer: Vec<i32>,
}

/// A kernel that replaces each number in its buffer with what `build` makes of it.
fn mapping(name: &'static str, build: impl FnOnce(&mut Builder, Value) -> Value, right: fn(i32) -> i32) -> Sample {
    let module = kernel(|b| {
        let (buffer, index) = (b.param(0), b.global_id(0));
        let place = b.element(Type::I32, buffer, index);
        let x = b.load(Type::I32, place);
        let y = build(b, x);
        b.store(place, y);
    });
    let launch = Launch::new("k", &[INPUTS.len()], vec![Arg::Buffer(bytes(&INPUTS)), Arg::Value(bytes(&[0]))]);
    Sample { name, module: module.unwrap_or_else(|error| panic!("{error}")), launch, answer: INPUTS.map(right).into() }
}

/// `for (i = 0; i < x; i++) { if (i & 1) continue; if (i > 20) break; sum += i; }`
fn for_loop(b: &mut Builder, x: Value) -> Value {
    let (counter, sum) = (b.variable(Type::I32, 0), b.variable(Type::I32, 0));
    b.begin_loop();
    b.loop_hint("DontUnroll");
    let i = b.get(counter);
    let (more, odd, far) = (b.icmp_slt(i, x), b.trunc(Type::BOOL, i), b.icmp_sgt(i, 20));
    b.loop_while(more);
    b.branch_hint("DontFlatten");
    b.begin_if(odd);
    b.continue_loop();
    b.set(sum, 1000);
    b.end_if();
    b.begin_if(far);
    b.break_loop();
    b.end_if();
    let before = b.get(sum);
    let after = b.with(Flag::NoSignedWrap).add(before, i);
    b.set(sum, after);
    b.begin_step();
    let next = b.add(i, 1);
    b.set(counter, next);
    b.end_loop();
    b.get(sum)
}

fn switch(b: &mut Builder, x: Value) -> Value {
    let y = b.variable(Type::I32, 0);
    b.begin_switch(x);
    b.begin_case(&[1, 7]);
    b.set(y, 10);
    b.begin_default();
    b.set(y, x);
    b.begin_case(&[-5]);
    b.end_switch();
    b.get(y)
}

/// Counts down in a loop that has two ways in.
fn irreducible(b: &mut Builder, x: Value) -> Value {
    let [first, second, done] = [(); 3].map(|()| b.create_block());
    let (left, trace) = (b.variable(Type::I32, x), b.variable(Type::I32, 0));
    b.branch_table(x, &[(3, second), (12, second)], first);
    for (block, next, step) in [(first, second, 1), (second, first, 100)] {
        b.switch_to_block(block);
        let (n, t) = (b.get(left), b.get(trace));
        let (n, t) = (b.sub(n, 1), b.add(t, step));
        b.set(left, n);
        b.set(trace, t);
        let more = b.icmp_sgt(n, 0);
        b.branch_if(more, next, done);
    }
    b.switch_to_block(done);
    b.get(trace)
}

fn fibonacci_by_phis(b: &mut Builder, x: Value) -> Value {
    let (entry, body, done) = (b.current_block(), b.create_block(), b.create_block());
    let (zero, one) = (b.zero(Type::I32), b.constant(Type::I32, 1));
    b.branch(body);
    b.switch_to_block(body);
    let [i, low, high] = [(); 3].map(|()| b.phi(Type::I32));
    let (next, sum, more) = (b.add(i, 1), b.add(low, high), b.icmp_slt(i, x));
    b.branch_if(more, body, done);
    for (phi, first, later) in [(i, zero, next), (low, zero, high), (high, one, sum)] {
        b.set_incoming(phi, &[(first, entry), (later, body)]);
    }
    b.switch_to_block(done);
    low
}

fn tables_and_structs(b: &mut Builder, x: Value) -> Value {
    let (table, pair) = (b.array_type(Type::I32, 4), b.struct_type("Pair", &[Type::I8, Type::I32.vector(3)]));
    assert_eq!((b.size_of(pair), b.offset_of(pair, 1), b.offset_of(pair, 2)), (Some(32), Some(16), None));
    let primes = [2, 3, 5, 7].map(|prime| b.constant(Type::I32, prime));
    let primes = b.construct(table, &primes);
    let (primes, index, local) = (b.constant_memory("primes", primes), b.and(x, 3), b.alloca(pair));
    let (prime, vector) = (b.member(table, primes, index), b.member(pair, local, 1));
    let (prime, lanes) = (b.load(Type::I32, prime), b.splat(x, 3));
    let lanes = b.insert(lanes, 2, prime);
    let lanes = b.shuffle(lanes, lanes, &[5, 0, 2]);
    b.store(vector, lanes);
    let lanes = b.load(lanes.ty(), vector);
    b.vecreduce_add(lanes)
}

fn wide_and_builtin(b: &mut Builder, x: Value) -> Value {
    let (wide, factor) = (b.sext(Type::int(128), x), b.constant_bits(Type::int(128), &[0, 3]));
    let product = b.mul(wide, factor);
    let high = b.ashr(product, 64);
    let (high, ten) = (b.trunc(Type::I32, high), b.constant(Type::I32, 10));
    let (signed, unsigned) =
        (b.opencl("min", Type::I32, &[high, ten]), b.opencl_unsigned("min", Type::I32, &[high, ten]));
    b.add(signed, unsigned)
}

fn early_returns() -> Sample {
    let mut b = Builder::new();
    let k = b.declare_kernel("k", &[Type::GLOBAL_POINTER]);
    b.set_workgroup_size(k, [4, 1, 1]);
    b.begin_function(k);
    let sign = b.declare_function("sign", &[Type::I32], Type::I32);
    let (counter, local, size, group) = (b.param(0), b.local_id(0), b.local_size(0), b.group_id(0));
    let (x, scale) = (b.sub(local, 3), b.mul(size, group));
    let y = b.call(sign, &[x]);
    let y = b.add(y, scale);
    b.atomic_add(counter, Scope::Device, Ordering::Relaxed, y);
    b.ret_void();
    b.end_function();
    b.begin_function(sign);
    let x = b.param(0);
    let negative = b.icmp_slt(x, 0);
    b.begin_if(negative);
    b.ret(-1);
    b.begin_else();
    b.ret(1);
    b.end_if();
    b.end_function();
    let launch = Launch::new("k", &[8], vec![Arg::Buffer(bytes(&[0]))]).with_local(&[4]);
    Sample { name: "early returns", module: b.finish().unwrap(), launch, answer: vec![12] }
}

fn samples() -> Vec<Sample> {
    let numbers = bytes(&(0..128).collect::<Vec<_>>());
    let sums = Launch::new("sum", &[128], vec![Arg::Buffer(numbers), Arg::Buffer(bytes(&[0]))]).with_local(&[64]);
    vec![
        mapping("for loop", for_loop, |x| (0..x.min(21)).step_by(2).sum()),
        mapping("switch", switch, |x| if [1, 7].contains(&x) { 10 } else { x.max(0) }),
        mapping("irreducible", irreducible, |x| {
            (0..x.max(1)).map(|i| [1, 100][(i as usize + usize::from([3, 12].contains(&x))) % 2]).sum()
        }),
        mapping("phis", fibonacci_by_phis, |x| (0..x).fold((0, 1), |(low, high), _| (high, low + high)).0),
        mapping("aggregates", tables_and_structs, |x| x + 2 * [2, 3, 5, 7][x as usize & 3]),
        mapping("wide integers", wide_and_builtin, |x| (3 * x).min(10) + (3 * x).cast_unsigned().min(10).cast_signed()),
        early_returns(),
        Sample { name: "reduction", module: reduction::build().unwrap(), launch: sums, answer: vec![127 * 64] },
    ]
}

fn check(run: impl Fn(&Module, &str, &mut Launch)) {
    for (sample, env) in samples().iter().flat_map(|sample| ENVS.map(|env| (sample, env))) {
        let mut launch = sample.launch.clone();
        run(&sample.module, env, &mut launch);
        let last_buffer = sample.launch.args.iter().rposition(|arg| matches!(arg, Arg::Buffer(_))).unwrap();
        assert_eq!(launch.args[last_buffer].bytes(), bytes(&sample.answer), "{} on {env}", sample.name);
    }
}

#[test]
fn answers_in_the_interpreter() {
    check(|module, env, launch| interpret(&compiler(env), module, launch));
}

#[test]
#[ignore = "needs spirv-val, an OpenCL driver and a Vulkan driver"]
fn answers_on_the_drivers() {
    check(run_on_driver);
}

#[test]
fn a_built_module_and_its_text_give_the_same_words() {
    for Sample { name, module, .. } in samples() {
        let reread = compiler(ENVS[0]).read(name, module.to_string()).unwrap();
        assert_eq!(compile(&reread, ENVS[0]).words(), compile(&module, ENVS[0]).words(), "{name}");
    }
}

#[test]
fn a_flag_goes_no_further_than_the_next_call() {
    let build = |b: &mut Builder, x| {
        let same = b.with(Flag::NoSignedWrap).trunc(Type::I32, x);
        let sum = b.add(same, 1);
        b.with(Flag::NoUnsignedWrap).mul(sum, 2)
    };
    let text = mapping("", build, |x| x).module.to_string();
    assert!(text.contains("G_MUL nuw %") && !text.contains("nsw"), "{text}");
}

#[test]
fn variables_need_no_memory() {
    let text = mapping("", for_loop, |x| x).module.to_string();
    assert_eq!((text.matches("G_PHI").count(), text.matches("G_ALLOCA").count()), (3, 0), "{text}");
}

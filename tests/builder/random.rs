//! Calls in any order, with any handles, give an error or a valid module, and never a panic.
//!
//! `BUILDER_PROGRAMS` and `BUILDER_SEED` choose how many programs are tried, and the first.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;
use spvisel::builder::*;
use spvisel::{Compiler, ErrorKind, Module, Options, Output, interpret};

use super::{ENVS, support};

const ATTEMPTS: usize = 60;
const SPACES: [Space; 8] = {
    use Space::*;
    [Function, CrossWorkgroup, UniformConstant, Workgroup, Generic, Input, Private, StorageBuffer]
};
const FLAGS: [Flag; 7] = {
    use Flag::*;
    [NoSignedWrap, InBounds, NoNaN, Volatile, Nontemporal, RoundUp, NonUniform]
};
const SCOPES: [Scope; 5] = [Scope::Invocation, Scope::Subgroup, Scope::Workgroup, Scope::Device, Scope::System];
const ORDERINGS: [Ordering; 5] = {
    use Ordering::*;
    [Relaxed, Acquire, Release, AcqRel, SeqCst]
};
const DIMENSIONS: [Dimension; 5] =
    [Dimension::D1, Dimension::D2, Dimension::Cube, Dimension::Buffer, Dimension::D2Array];
const ACCESSES: [Access; 3] = [Access::Read, Access::Write, Access::ReadWrite];

/// A builder, and all that it has handed out.
struct Program {
    b: Builder,
    types: Vec<Type>,
    values: Vec<Value>,
    blocks: Vec<Block>,
    variables: Vec<Variable>,
    functions: Vec<Function>,
}

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

impl Program {
    /// Inside an entry point, after the call that each of `calls` stands for.
    fn new(seed: u64, calls: &[u64]) -> Program {
        let mut b = Builder::new();
        let mut types = vec![Type::VOID, Type::TOKEN, Type::BOOL, Type::I8, Type::I32, Type::I64, Type::int(70)];
        types.extend([Type::F16, Type::F32, Type::I32.vector(2), Type::F32.vector(4), Type::BOOL.vector(5)]);
        b.set_source_location("random", 1, 1);
        let helper = b.declare_function("helper", &[Type::I32], Type::I32);
        b.begin_function(helper);
        b.ret(1);
        b.end_function();
        let stages = [ShaderStage::Compute([2, 1, 1]), ShaderStage::Vertex, ShaderStage::Fragment];
        let stage = stages.get(seed as usize % 6);
        let entry = match stage {
            Some(&stage) => b.declare_shader("main", stage),
            None => b.declare_kernel("main", &[Type::GLOBAL_POINTER]),
        };
        b.begin_function(entry);
        let words = b.runtime_array_type(Type::I32);
        let buffer = match stage {
            Some(_) => b.storage_buffer("buffer", Binding::new(0, 0), words, Access::ReadWrite),
            None => b.param(0),
        };
        let values = vec![buffer, b.load(Type::I32, buffer), b.load(Type::F32, buffer), b.constant(Type::I32, 1)];
        let start = b.create_block();
        b.branch(start);
        b.switch_to_block(start);
        let (blocks, variables) = (vec![start], vec![b.variable(Type::I32, 0)]);
        let mut program = Program { b, types, values, blocks, variables, functions: vec![helper, entry] };
        calls.iter().for_each(|&call| program.call(&mut Rng::with_seed(call)));
        program
    }

    fn call(&mut self, rng: &mut Rng) {
        if rng.u8(..10) == 0 {
            self.b.with(pick(rng, &FLAGS));
        }
        match rng.u8(..10) {
            0 => self.declare(rng),
            1 => self.control_flow(rng),
            2..=4 => self.effect(rng),
            _ => {
                let value = self.value(rng);
                self.values.push(value);
            }
        }
    }

    fn declare(&mut self, rng: &mut Rng) {
        let (b, [t, u], x) = (&mut self.b, [(); 2].map(|()| pick(rng, &self.types[2..])), pick(rng, &self.values));
        let (number, dimension, access) = (rng.u32(..4), pick(rng, &DIMENSIONS), pick(rng, &ACCESSES));
        let binding = pick(rng, &[Binding::new(0, number), Binding::next_in(1), Binding::new(2, number).array(2)]);
        let name = &format!("name{}", self.values.len());
        match rng.u8(..20) {
            0 => self.types.push(b.array_type(t, number.into())),
            1 => self.types.push(b.struct_type("", &[t, u][..number as usize % 3])),
            2 => self.types.push(b.packed_struct_type(name, &[t, u])),
            3 => self.types.push(Type::pointer(pick(rng, &SPACES))),
            4 => self.types.push(b.typed_pointer_type(t, pick(rng, &SPACES))),
            5 => self.types.push(b.runtime_array_type(t)),
            6 => self.types.push(b.image_type(dimension, access)),
            7 => self.values.push(b.workgroup_memory(name, t)),
            8 => self.values.push(b.constant_memory(name, x)),
            9 => self.values.push(b.global_variable(name, x.ty(), pick(rng, &SPACES), rng.bool().then_some(x))),
            10 => self.values.push(b.storage_buffer(name, binding, t, access)),
            11 => self.values.push(b.uniform_buffer(name, binding, t)),
            12 => self.values.push(b.push_constants(name, t)),
            13 => self.values.push(b.stage_input(name, number, t)),
            14 => self.values.push(b.stage_output(name, number, t)),
            15 => self.values.push(b.texture(name, binding, dimension)),
            16 => self.values.push(b.storage_image(name, binding, dimension, "R32i", access)),
            17 => self.values.push(b.sampler(name, binding)),
            18 => b.set_linkage(pick(rng, &self.functions), pick(rng, &[Linkage::Internal, Linkage::External])),
            _ => self.variables.push(b.variable(x.ty(), x)),
        }
    }

    fn control_flow(&mut self, rng: &mut Rng) {
        let (b, x, [to, other]) = (&mut self.b, pick(rng, &self.values), [(); 2].map(|()| pick(rng, &self.blocks)));
        match rng.u8(..20) {
            0 => b.begin_if(x),
            1 => b.begin_else(),
            2 => b.end_if(),
            3 => b.begin_loop(),
            4 => b.loop_while(x),
            5 => b.break_loop(),
            6 => b.continue_loop(),
            7 => b.begin_step(),
            8 => b.end_loop(),
            9 => {
                b.begin_switch(x);
                b.begin_case(&[rng.i64(-1..3)]);
            }
            10 => b.begin_default(),
            11 => b.end_switch(),
            12 => self.blocks.push(b.current_block()),
            13 => b.switch_to_block(to),
            14 => {
                let next = b.create_block();
                b.branch_if(x, to, next);
                b.switch_to_block(next);
                self.blocks.push(next);
            }
            15 => b.branch_table(x, &[(1, to)], other),
            16 => b.set_incoming(x, &[(pick(rng, &self.values), to)]),
            17 => b.loop_hint("Unroll"),
            18 => b.branch_hint("Flatten"),
            _ => b.ret_void(),
        }
    }

    fn effect(&mut self, rng: &mut Rng) {
        let (b, [x, y, z]) = (&mut self.b, [(); 3].map(|()| pick(rng, &self.values)));
        let (scope, ordering, newest) = (pick(rng, &SCOPES), pick(rng, &ORDERINGS), self.values[self.values.len() - 1]);
        match rng.u8(..20) {
            0 => b.set(pick(rng, &self.variables), x),
            1 => b.name_variable(pick(rng, &self.variables), "variable"),
            2 => b.begin_scope(),
            3 => b.end_scope(),
            4 => b.memcpy(x, y, 8, 4, 1),
            5 => b.barrier(pick(rng, &SCOPES[1..3]), scope, ordering),
            6 => b.fence(scope, ordering),
            7 => b.atomic_store(x, scope, ordering, y),
            8 => b.write_texel(x, y, z),
            9 => b.lifetime_start(x),
            10 => b.converged(x),
            11 => b.assume(x),
            12..=14 => b.store(x, y),
            _ => b.store(self.values[0], newest),
        }
    }

    fn value(&mut self, rng: &mut Rng) -> Value {
        let (b, ty, [x, y, z]) = (&mut self.b, pick(rng, &self.types), [(); 3].map(|()| pick(rng, &self.values)));
        let (number, scope, ordering) = (rng.u32(..4), pick(rng, &SCOPES), pick(rng, &ORDERINGS));
        match rng.u8(..40) {
            0 => b.constant(ty, number),
            1 => b.zero(ty),
            2 => b.undefined(ty),
            3 => b.spec_constant(ty, 8 + self.values.len() as u32, 1),
            4 => b.alloca(ty),
            5 => b.element(ty, x, y),
            6 => b.member(ty, x, number),
            7 => b.construct(ty, &[x, y, z][..number as usize]),
            8 => b.splat(x, number),
            9 => b.extract(x, number),
            10 => b.insert(x, number, y),
            11 => b.shuffle(x, y, &[number, 1, 0][..rng.usize(..4)]),
            12 => b.extract_dynamic(x, y),
            13 => b.select(x, y, z),
            14 => b.add(x, y),
            15 => b.fmul(x, y),
            16 | 17 => b.icmp_ult(x, y),
            18 => b.uaddo(x, y),
            19 => b.bitcast(ty, x),
            20 => b.zext(ty, x),
            21 => b.fptosi(ty, x),
            22 => b.ptrtoint(ty, x),
            23 => b.inttoptr(ty, x),
            24 => b.addrspace_cast(ty, x),
            25 => b.freeze(x),
            26 => b.atomic_add(x, scope, ordering, y),
            27 => b.atomic_load(ty, x, scope, ordering),
            28 => b.atomic_cmpxchg(x, scope, ordering, pick(rng, &ORDERINGS), y, y),
            29 => b.call(pick(rng, &self.functions), &[x][..rng.usize(..2)]),
            30 => b.get(pick(rng, &self.variables)),
            31 => b.global_id(number),
            32 => b.local_size(number),
            33 => b.builtin(pick(rng, &["VertexIndex", "FragCoord", "SubgroupSize"]), ty),
            34 => b.opencl(pick(rng, &["min", "max"]), x.ty(), &[x, pick(rng, &[x, x, y])]),
            35 => b.sample(x, y, z),
            36 => b.read_texel(x, y),
            37 => b.convergence_anchor(ty),
            _ => b.load(ty, x),
        }
    }
}

/// A failed call ends a builder, so each call that fails is taken back and the others are made again.
fn build(seed: u64) -> spvisel::Result<Module> {
    let (mut rng, mut calls) = (Rng::with_seed(seed), Vec::new());
    let mut program = Program::new(seed, &calls);
    for call in std::iter::repeat_with(|| rng.u64(..)).take(ATTEMPTS) {
        program.call(&mut Rng::with_seed(call));
        match program.b.error() {
            None => calls.push(call),
            Some(_) => program = Program::new(seed, &calls),
        }
    }
    let mut endings: Vec<fn(&mut Builder)> = Vec::new();
    let replay = |endings: &[fn(&mut Builder)]| {
        let mut b = Program::new(seed, &calls).b;
        endings.iter().for_each(|end| end(&mut b));
        b
    };
    let fits = |endings: &[_], end| replay(&[endings, &[end]].concat()).error().is_none();
    let ends: [fn(&mut Builder); 3] = [Builder::end_if, Builder::end_loop, Builder::end_switch];
    while let Some(end) = ends.into_iter().find(|&end| fits(&endings, end)) {
        endings.push(end);
    }
    endings.extend([Builder::ret_void, Builder::end_function]);
    replay(&endings).finish()
}

/// How many modules came of `seed`.
fn try_program(seed: u64, check: &impl Fn(&Output, &str) -> Result<(), String>) -> Result<usize, String> {
    let Ok(module) = build(seed) else { return Ok(0) };
    let mut count = 0;
    for env in ENVS {
        let compiler =
            Compiler::new(Options::new().verify(true).target_env(env).debug_info(seed.is_multiple_of(5))).unwrap();
        let mut launch = interpret::Launch::new("main", vec![interpret::Argument::Buffer(vec![0; 64])]);
        launch.step_limit = 1000;
        let blame = |why: String| format!("on {env}: {why}\n{module}");
        let (ran, compiled) = (launch.run(&compiler, &module), compiler.compile(module.clone()));
        let mut errors = ran.as_ref().err().into_iter().chain(compiled.as_ref().err());
        if let Some(bug) = errors.find(|error| error.kind() == ErrorKind::Internal) {
            return Err(blame(bug.to_string()));
        }
        if let Ok(output) = compiled {
            assert!(output.reflection().entry_point("main").is_some());
            check(&output, env).map_err(blame)?;
            count += 1;
        }
    }
    Ok(count)
}

fn try_programs(default_count: u64, check: impl Fn(&Output, &str) -> Result<(), String> + Sync) {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let seeds: Vec<u64> =
        (setting("BUILDER_SEED", 0)..).take(setting("BUILDER_PROGRAMS", default_count) as usize).collect();
    let modules = std::sync::atomic::AtomicUsize::new(0);
    support::check_all(&seeds, |&seed| {
        let outcome = catch_unwind(AssertUnwindSafe(|| try_program(seed, &check))).unwrap_or(Err("a panic".into()));
        let count = outcome.map_err(|why| format!("seed {seed}: {why}"))?;
        modules.fetch_add(count, std::sync::atomic::Ordering::Relaxed);
        Ok(())
    });
    assert!(modules.into_inner() >= seeds.len() / 4, "too few programs compile for this to show much");
}

#[test]
fn random_calls_give_no_panic_and_no_internal_error() {
    try_programs(200, |_, _| Ok(()));
}

#[test]
#[ignore = "needs spirv-val"]
fn random_calls_give_valid_modules() {
    try_programs(100, |output, env| {
        support::validate(output.words(), Some(env).filter(|env| env.starts_with("vulkan")))
    });
}

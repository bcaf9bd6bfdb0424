//! Sums a buffer: each work-group adds up its part in shared memory, and one of its invocations adds that to the total.
//!
//! It runs in spvisel's interpreter, so it needs no driver.

use spvisel::builder::{Builder, Ordering, Scope, Type};
use spvisel::interpret::{Argument, Launch};
use spvisel::{Compiler, Module, Options};

const GROUP: u32 = 64;

/// The kernel `sum(numbers, total)`.
pub fn build() -> spvisel::Result<Module> {
    let mut b = Builder::new();
    let sum = b.declare_kernel("sum", &[Type::GLOBAL_POINTER, Type::GLOBAL_POINTER]);
    b.set_workgroup_size(sum, [GROUP, 1, 1]);
    let one_each = b.array_type(Type::I32, GROUP.into());
    let partial = b.workgroup_memory("partial", one_each);

    b.begin_function(sum);
    let (numbers, total, global, local) = (b.param(0), b.param(1), b.global_id(0), b.local_id(0));
    let (source, mine) = (b.element(Type::I32, numbers, global), b.element(Type::I32, partial, local));
    let number = b.load(Type::I32, source);
    b.store(mine, number);

    let gap = b.variable(Type::I32, GROUP / 2);
    b.begin_loop();
    b.workgroup_barrier();
    let distance = b.get(gap);
    let (more, is_active) = (b.icmp_ne(distance, 0), b.icmp_ult(local, distance));
    b.loop_while(more);
    b.begin_if(is_active);
    let theirs = b.element(Type::I32, mine, distance);
    let (x, y) = (b.load(Type::I32, mine), b.load(Type::I32, theirs));
    let both = b.add(x, y);
    b.store(mine, both);
    b.end_if();
    let half = b.lshr(distance, 1);
    b.set(gap, half);
    b.end_loop();

    let is_first = b.icmp_eq(local, 0);
    b.begin_if(is_first);
    let part = b.load(Type::I32, partial);
    b.atomic_add(total, Scope::Device, Ordering::Relaxed, part);
    b.end_if();
    b.ret_void();
    b.end_function();
    b.finish()
}

fn main() -> spvisel::Result<()> {
    let numbers = (1..=256).flat_map(i32::to_le_bytes).collect();
    let mut launch = Launch::new("sum", vec![Argument::Buffer(numbers), Argument::Buffer(vec![0; 4])]);
    launch.global = vec![256];
    launch.run(&Compiler::new(Options::new())?, &build()?)?;
    println!("1 + 2 + … + 256 = {}", i32::from_le_bytes(launch.arguments[1].bytes().as_chunks().0[0]));
    Ok(())
}

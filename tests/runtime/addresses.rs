//! Buffers that kernels reach by their addresses.

use spvisel::runtime::{Null, Program};

use super::{BOTH, build, on};

fn is_by_address(program: &Program) -> bool {
    program.reflection().entry_points[0].arguments.iter().any(|argument| argument.address)
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn a_kernel_follows_a_list_that_the_host_built() {
    let source = "
        typedef struct Node { ulong value; global struct Node *next; } Node;
        kernel void sum(global Node *head, global ulong *out) {
          for (*out = 0; head; head = head->next) *out += head->value;
        }";
    on(BOTH, |device| {
        let tail = device.buffer(&[[0u64, 0], [300, 0]]).unwrap();
        let middle = device.buffer(&[[20, tail.address().unwrap() + 16]]).unwrap();
        let head = device.buffer(&[[1, middle.address().unwrap()]]).unwrap();
        let out = device.zeros::<u64>(1).unwrap();
        let program = build(device, source);
        assert_eq!(is_by_address(&program), device.info().env.is_vulkan());

        // A program that needs more features moves no buffer now, and takes no addresses without need.
        let plain = build(device, "kernel void k(global ulong *p, double x, char c) { p[2] = p[2] * x + c; }");
        assert!(!is_by_address(&plain));
        unsafe { plain.launch("k", 1, &[&tail, &2.0, &100i8]) }.unwrap();
        unsafe { program.launch("sum", 1, &[&head, &out]) }.unwrap();
        assert_eq!(out.read().unwrap(), [721]);
        unsafe { program.launch("sum", 1, &[&Null, &out]) }.unwrap();
        assert_eq!(out.read().unwrap(), [0]);
    });
}

#[test]
#[ignore = "needs clang-22, drivers and the validation layer"]
fn addresses_go_with_values_past_the_limit_on_push_constants() {
    let source = "
        typedef struct { global int *rows[40]; } Table;
        kernel void k(Table table, global int *out, global int *other) { *out = *table.rows[39] + (out == other); }";
    on(BOTH, |device| {
        let out = device.zeros::<i32>(1).unwrap();
        let program = build(device, source);
        let row = device.buffer(&[40]).unwrap();
        let table = spvisel::runtime::Value(row.address().unwrap().to_le_bytes().repeat(40));
        for (other, expected) in [(&out, 41), (&row, 40)] {
            unsafe { program.launch("k", 1, &[&table, &out, other]) }.unwrap();
            assert_eq!(out.read().unwrap(), [expected]);
        }
    });
}

//! Sub-groups from the Builder. Lavapipe's have 8 invocations, and PoCL's are the rows of a work-group.

use spvisel::builder::{Builder, QuadDirection, Reduction, Type, Value};

use crate::Driver;
use crate::portable::{ENVS, Runner, bytes, count_up, kernel, portable};

const LAVAPIPE: &[Driver] = &[Driver::Lavapipe];
const INPUT: [i32; 8] = [3, -1, 4, 1, -5, 9, 2, 6];

type Operation = fn(&mut Builder, Value) -> Value;

/// Each operation takes one number of `INPUT` in each lane, and must give what stands beside it.
fn check(runner: Runner, cases: &[(Operation, [i32; 8])]) {
    let module = kernel(2, 8, |b| {
        let [input, output] = [0, 1].map(|index| b.param(index));
        let lane = b.subgroup_lane();
        let place = b.element(Type::I32, input, lane);
        let x = b.load(Type::I32, place);
        for ((operation, _), row) in cases.iter().zip(0..) {
            let result = operation(b, x);
            let result = b.zext(Type::I32, result);
            let index = b.add(lane, 8 * row);
            let place = b.element(Type::I32, output, index);
            b.store(place, result);
        }
    });
    let found: Vec<[i32; 8]> = runner.run(module, &[8], &[bytes(&INPUT), bytes(&vec![0; 8 * cases.len()])]);
    assert_eq!(found, cases.iter().map(|&(_, expected)| expected).collect::<Vec<_>>());
}

fn negatives(b: &mut Builder, x: Value, then: Operation) -> Value {
    let is_negative = b.icmp_slt(x, 0);
    let ballot = b.subgroup_ballot(is_negative);
    then(b, ballot)
}

portable!(ballots_and_shuffles, ENVS, crate::BOTH);
fn ballots_and_shuffles(runner: Runner) {
    check(
        runner,
        &[
            (|b, _| b.subgroup_size(), [8; 8]),
            (|b, _| b.subgroup_count(), [1; 8]),
            (|b, x| negatives(b, x, |b, ballot| b.extract(ballot, 0)), [0b10010; 8]),
            (|b, x| b.subgroup_shuffle_xor(x, 5), [9, -5, 6, 2, -1, 3, 1, 4]),
            (
                |b, x| {
                    let lane = b.and(x, 7);
                    b.subgroup_shuffle(x, lane)
                },
                [1, 6, -5, -1, 1, -1, 4, 2],
            ),
            (|b, x| b.quad_broadcast(x, 2), [4, 4, 4, 4, 2, 2, 2, 2]),
            (|b, x| b.quad_swap(x, QuadDirection::Vertical), [4, 1, 3, -1, 2, 6, -5, 9]),
            (
                |b, x| {
                    let pair = b.splat(x, 2);
                    let signs = b.icmp_slt(pair, 0);
                    let swapped = b.quad_swap(signs, QuadDirection::Horizontal);
                    b.extract(swapped, 1)
                },
                [1, 0, 0, 0, 0, 1, 0, 0],
            ),
        ],
    );
}

portable!(votes_and_scans, ENVS, LAVAPIPE);
fn votes_and_scans(runner: Runner) {
    check(
        runner,
        &[
            (|b, _| b.subgroup_elect(), [1, 0, 0, 0, 0, 0, 0, 0]),
            (|b, x| b.subgroup_all_equal(x), [0; 8]),
            (
                |b, x| {
                    let is_small = b.icmp_slt(x, 9);
                    b.subgroup_all(is_small)
                },
                [0; 8],
            ),
            (
                |b, x| {
                    let is_nine = b.icmp_eq(x, 9);
                    b.subgroup_any(is_nine)
                },
                [1; 8],
            ),
            (|b, x| negatives(b, x, |b, ballot| b.ballot_count(ballot)), [2; 8]),
            (|b, x| negatives(b, x, |b, ballot| b.ballot_count_below(ballot)), [0, 0, 1, 1, 1, 2, 2, 2]),
            (|b, x| negatives(b, x, |b, ballot| b.ballot_first(ballot)), [1; 8]),
            (|b, x| negatives(b, x, |b, ballot| b.ballot_last(ballot)), [4; 8]),
            (|b, x| negatives(b, x, |b, ballot| b.ballot_has(ballot, 4)), [1; 8]),
            (|b, x| b.subgroup_broadcast(x, 5), [9; 8]),
            (|b, x| b.subgroup_broadcast_first(x), [3; 8]),
            (
                |b, x| {
                    let moved = b.subgroup_shuffle_up(x, 2);
                    b.subgroup_broadcast(moved, 7)
                },
                [9; 8],
            ),
            (
                |b, x| {
                    let moved = b.subgroup_shuffle_down(x, 2);
                    b.subgroup_broadcast(moved, 0)
                },
                [4; 8],
            ),
            (|b, x| b.subgroup_reduce(Reduction::SMin, x), [-5; 8]),
            (|b, x| b.subgroup_reduce(Reduction::UMax, x), [-1; 8]),
            (|b, x| b.subgroup_inclusive_scan(Reduction::Add, x), [3, 2, 6, 7, 2, 11, 13, 19]),
            (|b, x| b.subgroup_exclusive_scan(Reduction::Mul, x), [1, 3, -3, -12, -12, 60, 540, 1080]),
            (|b, x| b.subgroup_exclusive_scan(Reduction::SMax, x), [i32::MIN, 3, 3, 4, 4, 4, 9, 9]),
            (|b, x| b.subgroup_clustered_reduce(Reduction::Add, x, 4), [7, 7, 7, 7, 12, 12, 12, 12]),
        ],
    );
}

portable!(lanes_part_and_meet_again, ENVS, LAVAPIPE);
fn lanes_part_and_meet_again(runner: Runner) {
    // In turn `i`, the lanes whose number has bit `i` add up their numbers. All then take the greatest total.
    let totals: Operation = |b, x| {
        let total = b.variable(Type::I32, 0);
        count_up(b, 2, 1, |b, bit| {
            let shifted = b.lshr(x, bit);
            let has_bit = b.trunc(Type::BOOL, shifted);
            b.begin_if(has_bit);
            let sum = b.subgroup_reduce(Reduction::Add, x);
            let so_far = b.get(total);
            let more = b.add(so_far, sum);
            b.set(total, more);
            b.end_if();
        });
        let total = b.get(total);
        let greatest = b.subgroup_reduce(Reduction::SMax, total);
        b.sub(greatest, total)
    };
    check(runner, &[(totals, [0, 0, 12, 5, 0, 5, 7, 7])]);
}

portable!(softmax, ENVS, LAVAPIPE);
fn softmax(runner: Runner) {
    let module = kernel(1, 32, |b| {
        let partials = b.array_type(Type::F32, 32);
        let partials = b.workgroup_memory("partials", partials);
        let over_workgroup = |b: &mut Builder, how, value| {
            let partial = b.subgroup_reduce(how, value);
            let is_elected = b.subgroup_elect();
            b.begin_if(is_elected);
            let subgroup = b.subgroup_id();
            let place = b.element(Type::F32, partials, subgroup);
            b.store(place, partial);
            b.end_if();
            b.workgroup_barrier();
            let lane = b.subgroup_lane();
            let count = b.subgroup_count();
            let index = b.urem(lane, count);
            let place = b.element(Type::F32, partials, index);
            let partial = b.load(Type::F32, place);
            b.workgroup_barrier();
            b.subgroup_clustered_reduce(how, partial, 4)
        };
        let row = b.param(0);
        let id = b.global_id(0);
        let place = b.element(Type::F32, row, id);
        let x = b.load(Type::F32, place);
        let greatest = over_workgroup(b, Reduction::FMax, x);
        let x = b.fsub(x, greatest);
        let power = b.fexp(x);
        let sum = over_workgroup(b, Reduction::Add, power);
        let share = b.fdiv(power, sum);
        b.store(place, share);
    });
    let input: Vec<f32> = (0..64u8).map(|index| 100.0 + f32::from(index % 7) + f32::from(index) / 8.0).collect();
    let found: Vec<f32> = runner.run(module, &[64], &[bytes(&input)]);
    for (found, row) in found.chunks(32).zip(input.chunks(32)) {
        let sum: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
        assert!(
            found.iter().zip(row).all(|(&it, &x)| (f64::from(it) - f64::from(x).exp() / sum).abs() < 1e-6),
            "{found:?}"
        );
    }
}

//! Passes of a user's own, and the two examples of them.

#[path = "../examples/licm.rs"]
mod licm;
#[path = "../examples/tiling.rs"]
mod tiling;

use spvisel::builder::{Flag, Value};
use spvisel::interpret::{Argument, Launch};
use spvisel::pass::{Editor, Operand, Placement};
use spvisel::{Compiler, Error, Module, Options, Stage};

/// Stores the sum of `a * b + i + 100 / a` over `i` below `n`, where `n` is at least 1.
const LOOP: &str = r#"target triple = "spirv64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %p, i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%total, %loop]
  %product = mul i32 %a, %b
  %term = add i32 %product, %i
  %part = udiv i32 100, %a
  %more = add i32 %sum, %term
  %total = add i32 %more, %part
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  store i32 %total, ptr addrspace(1) %p
  ret void
}"#;

/// For 5, 7 and 3.
const SUM: u32 = 3 * 35 + 3 + 3 * 20;

fn with_pass(env: &str, placement: Placement, pass: impl Fn(&mut Editor) + Send + Sync + 'static) -> Compiler {
    let mut compiler = Compiler::new(Options::new().target_env(env).verify(true)).unwrap();
    compiler.insert_pass("mine", placement, pass).unwrap();
    compiler
}

fn selected(compiler: &Compiler) -> Result<Module, Error> {
    let mut module = compiler.read("k.ll", LOOP)?;
    compiler.run_until(&mut module, Stage::Select)?;
    Ok(module)
}

fn sum(compiler: &Compiler) -> u32 {
    let values = [5u32, 7, 3].map(|value| Argument::Value(value.to_le_bytes().into()));
    let mut launch = Launch::new("k", [Argument::Buffer(vec![0; 4])].into_iter().chain(values).collect());
    assert_eq!(launch.run(compiler, &selected(compiler).unwrap()).unwrap(), []);
    u32::from_le_bytes(launch.arguments[0].bytes().try_into().unwrap())
}

fn find(editor: &Editor, opcode: &str) -> Value {
    let mut all = editor.blocks().into_iter().flat_map(|block| editor.instructions(block));
    all.find(|&instruction| editor.opcode(instruction) == opcode).unwrap()
}

#[test]
fn invariants_leave_the_loop_unless_they_can_fail() {
    for env in ["opencl3.0", "vulkan1.3"] {
        let compiler = with_pass(env, Placement::After("simplify"), licm::hoist_invariants);
        let mut module = compiler.read("k.ll", LOOP).unwrap();
        compiler.run_passes(&mut module, "mine", |_, _, _| {}).unwrap();
        let text = module.to_string();
        let [product, phi, quotient] = ["G_MUL", "G_PHI", "G_UDIV"].map(|opcode| text.find(opcode).unwrap());
        assert!(product < phi && phi < quotient, "{text}");
        assert_eq!(sum(&compiler), SUM);
    }
}

#[test]
fn the_cheapest_tile_wins() {
    for (cost, is_fused) in [(1, true), (3, false)] {
        let mut compiler = with_pass("opencl3.0", Placement::InPlaceOf("select-instructions"), tiling::select_by_cost);
        let rule = "def : Select<(G_ADD (G_MUL AnyI32:$a, $b), $c), (CL_u_mad24 $a, $b, $c)>;";
        compiler.add_rules("r.td", &format!("include \"spvisel.td\" let Cost = {cost} in {rule}"), |_| None).unwrap();
        let text = compiler.compile(selected(&compiler).unwrap()).unwrap().to_text();
        assert_eq!((text.contains("u_mad24"), text.contains("OpIMul")), (is_fused, !is_fused), "{text}");
        assert_eq!(sum(&compiler), SUM);
    }
}

#[test]
fn tiling_serves_vulkan_too() {
    assert_eq!(sum(&with_pass("vulkan1.3", Placement::InPlaceOf("select-instructions"), tiling::select_by_cost)), SUM);
}

#[test]
fn analyses_describe_the_function() {
    let compiler = with_pass("opencl3.0", Placement::After("prepare"), |editor| {
        editor.open(editor.functions()[0]);
        let counter = find(editor, "G_PHI");
        let &[entry, body, exit] = &editor.blocks()[..] else { panic!("three blocks") };
        let flow = editor.control_flow().unwrap();
        assert_eq!([entry, body, exit].map(|block| flow.loop_of(block)), [None, Some(body), None]);
        assert_eq!((flow.immediate_dominator(exit), flow.immediate_dominator(entry)), (Some(body), None));
        assert_eq!(flow.predecessors(exit), [body]);
        let users = editor.uses().of(counter).to_vec();
        assert_eq!(
            users.iter().map(|&user| editor.has_flag(user, Flag::NoUnsignedWrap)).collect::<Vec<_>>(),
            [false, true]
        );
        assert_eq!(editor.operands(counter)[2..], [Operand::Value(users[1]), Operand::Block(body)]);
        editor.refuse(counter, "all seen");
    });
    let error = selected(&compiler).unwrap_err();
    assert_eq!((error.message(), error.place().unwrap().line), ("all seen", 6));
}

#[test]
fn a_pass_adds_an_edge_and_a_phi() {
    for env in ["opencl3.0", "vulkan1.3"] {
        // The store gets `a` in place of the sum, by a path around the loop.
        let compiler = with_pass(env, Placement::After("simplify"), |editor| {
            editor.open(editor.functions()[0]);
            let store = find(editor, "G_STORE");
            let a = editor.values(find(editor, "G_MUL"))[0];
            let &[entry, body, exit] = &editor.blocks()[..] else { panic!("three blocks") };
            let is_five = editor.before(*editor.instructions(entry).last().unwrap()).icmp_eq(a, 5);
            editor.set_branch(entry, Some(is_five), &[exit, body]);
            let total = editor.values(store)[1];
            let phi = editor.add_phi(exit, a.ty());
            editor.set_operands(
                phi,
                &[Operand::Value(a), Operand::Block(entry), Operand::Value(total), Operand::Block(body)],
            );
            editor.set_operands(store, &[Operand::Other, Operand::Value(phi), Operand::Other]);
            editor.split_block(store);
        });
        assert_eq!(sum(&compiler), 5);
    }
}

#[test]
fn a_wrong_edit_is_an_error() {
    type Edit = fn(&mut Editor, Value, Value);
    let edits: [(Edit, &str); 6] = [
        (|editor, product, _| editor.remove(product), ""),
        (|editor, product, compare| editor.replace(product, compare), "its own type"),
        (|editor, product, compare| editor.move_before(product, compare), ""),
        (|editor, product, _| editor.set_operands(product, &[]), "G_MUL"),
        (|editor, _, _| editor.remove(find(editor, "G_RET")), "ends its block"),
        (|editor, _, _| editor.set_branch(editor.blocks()[1], None, &[editor.blocks()[0]]), ""),
    ];
    for (edit, expected) in edits {
        let compiler = with_pass("opencl3.0", Placement::Before("combine"), move |editor| {
            editor.open(editor.functions()[0]);
            let product = find(editor, "G_MUL");
            edit(editor, product, find(editor, "G_ICMP_ULT"));
        });
        let error = selected(&compiler).unwrap_err();
        assert!(error.kind() != spvisel::ErrorKind::Internal && error.message().contains(expected), "{error}");
    }
}

#[test]
fn a_selector_that_selects_nothing_is_an_error() {
    assert!(selected(&with_pass("opencl3.0", Placement::InPlaceOf("select-instructions"), |_| {})).is_err());
}

#[test]
fn a_place_must_exist_and_a_name_be_free() {
    let mut compiler = with_pass("vulkan1.3", Placement::After("read"), |_| {});
    for (name, placement) in [
        ("mine", Placement::After("simplify")),
        ("Not a name", Placement::After("simplify")),
        ("other", Placement::After("nothing")),
        ("other", Placement::After("origins")),
        ("other", Placement::InPlaceOf("legalize")),
    ] {
        assert!(compiler.insert_pass(name, placement, |_| {}).is_err(), "{name} {placement:?}");
    }
    compiler.insert_pass("other", Placement::Before("mine"), |_| {}).unwrap();
    let passes = compiler.passes_left(&compiler.read("k.ll", LOOP).unwrap()).unwrap();
    assert_eq!([passes[0].name(), passes[1].name()], ["other", "mine"]);
}

//! What bindings of other languages use. `python/tests` tries it through one.

use spvisel::builder::{Builder, Operand, Type};
use spvisel::interpret::{Argument, Launch};
use spvisel::prototypes::ParameterKind;

use super::{ENVS, bytes, compiler, kernel};

#[test]
fn errors_name_the_foreign_caller() {
    let error = kernel(|b| {
        b.set_caller("host.py", 7);
        let pointer = b.param(0);
        b.store(pointer, Operand::untyped(1 << 31).unwrap());
    });
    assert_eq!(error.unwrap_err().to_string(), "host.py:7: nothing gives 2147483648 a type; use `constant`");
}

#[test]
fn the_interpreter_takes_a_buffer_twice() {
    let mut b = Builder::new();
    let k = b.declare_kernel("k", &[Type::GLOBAL_POINTER; 2]);
    b.begin_function(k);
    let [p, q] = b.params()[..] else { panic!() };
    b.store(p, 5);
    let x = b.load(Type::I32, q);
    let next = b.element(Type::I32, q, 1);
    b.store(next, x);
    b.ret_void();
    b.end_function();
    let module = b.finish().unwrap();
    for env in ENVS {
        let mut module = module.clone();
        compiler(env).run_until(&mut module, spvisel::Stage::Select).unwrap();
        let mut launch = Launch::new("k", vec![Argument::Buffer(bytes(&[0, 0])), Argument::Alias(0)]);
        launch.run(&compiler(env), &module).unwrap();
        assert_eq!(launch.arguments[0].bytes(), bytes(&[5, 5]));
        launch.arguments[1] = Argument::Alias(1);
        assert_eq!(
            launch.run(&compiler(env), &module).unwrap_err().message(),
            "argument 1 is an alias of no earlier buffer"
        );
    }
}

#[test]
fn a_prototype_has_the_types_that_reach_each_buffer() {
    let source = "
        define internal ptr addrspace(1) @same(ptr addrspace(1) %p) { ret ptr addrspace(1) %p }
        define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %unused) {
          %variable = alloca ptr addrspace(1)
          store ptr addrspace(1) %a, ptr %variable
          %held = load ptr addrspace(1), ptr %variable
          %pair = load { half, [2 x i8] }, ptr addrspace(1) %held
          %returned = call ptr addrspace(1) @same(ptr addrspace(1) %b)
          %old = atomicrmw add ptr addrspace(1) %returned, i64 1 monotonic
          ret void
        }";
    let compiler = compiler(ENVS[0]);
    let prototypes = compiler.prototypes(&compiler.read("k.ll", source).unwrap()).unwrap();
    let kinds: Vec<_> = prototypes[0].parameters.iter().map(|parameter| parameter.kind.clone()).collect();
    let buffer = |names: &[&str]| ParameterKind::Buffer { scalars: names.iter().map(|&name| name.into()).collect() };
    assert_eq!(kinds, [buffer(&["f16", "i8"]), buffer(&["i64"]), buffer(&[])]);
}

//! One program, written for each back end that the benchmarks compare.
//!
//! Each of its kernels is a chain of steps that load a word, mix it into an integer and a float, and now and then
//! store under a condition. It uses nothing that any of the back ends would have to expand.
#![allow(dead_code, reason = "each benchmark takes what it needs")]

use std::fmt::Write;

use rspirv::binary::Assemble;
use rspirv::spirv;
use spvisel::Module;
use spvisel::builder::{Builder, Type};

const KERNELS: u32 = 20;
const STEPS: u32 = 100;
const STEPS_PER_STORE: u32 = 4;

pub fn with_spvisel() -> Module {
    let mut b = Builder::new();
    for kernel in 0..KERNELS {
        let function = b.declare_kernel(&format!("k{kernel}"), &[Type::GLOBAL_POINTER]);
        b.begin_function(function);
        let data = b.param(0);
        let first = b.load(Type::I32, data);
        let (mut h, mut f) = (first, b.constant(Type::F32, 1.0));
        for step in 1..=STEPS {
            let index = b.and(h, 1023);
            let address = b.element(Type::I32, data, index);
            let x = b.load(Type::I32, address);
            let scaled = b.mul(h, 31);
            let mixed = b.xor(scaled, x);
            let shifted = b.lshr(mixed, 7);
            let sum = b.add(mixed, shifted);
            h = b.add(sum, step);
            let (real, half) = (b.uitofp(Type::F32, h), b.fmul(f, 0.5));
            f = b.fadd(half, real);
            if step % STEPS_PER_STORE == 0 {
                let small = b.fcmp_olt(f, 1000.0);
                b.begin_if(small);
                b.store(address, h);
                b.end_if();
            }
        }
        b.ret_void();
        b.end_function();
    }
    b.finish().unwrap()
}

pub fn as_llvm_ir() -> String {
    let mut text = String::from("target triple = \"spirv64-unknown-unknown\"\n");
    for kernel in 0..KERNELS {
        text += &format!("define spir_kernel void @k{kernel}(ptr addrspace(1) %data) {{\n");
        text += "  %h0 = load i32, ptr addrspace(1) %data, align 4\n  %f0 = fadd float 0.5, 0.5\n";
        for (n, previous) in (1..=STEPS).zip(0..) {
            let lines = format!(
                "  %i{n} = and i32 %h{previous}, 1023
  %p{n} = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %i{n}
  %x{n} = load i32, ptr addrspace(1) %p{n}, align 4
  %scaled{n} = mul i32 %h{previous}, 31
  %mixed{n} = xor i32 %scaled{n}, %x{n}
  %shifted{n} = lshr i32 %mixed{n}, 7
  %sum{n} = add i32 %mixed{n}, %shifted{n}
  %h{n} = add i32 %sum{n}, {n}
  %real{n} = uitofp i32 %h{n} to float
  %half{n} = fmul float %f{previous}, 5.000000e-01
  %f{n} = fadd float %half{n}, %real{n}\n"
            );
            text += &lines;
            if n % STEPS_PER_STORE == 0 {
                text += &format!("  %small{n} = fcmp olt float %f{n}, 1.000000e+03\n");
                text += &format!("  br i1 %small{n}, label %then{n}, label %next{n}\nthen{n}:\n");
                text += &format!("  store i32 %h{n}, ptr addrspace(1) %p{n}, align 4\n  br label %next{n}\nnext{n}:\n");
            }
        }
        text += "  ret void\n}\n";
    }
    text
}

pub fn as_wgsl() -> String {
    let mut text = String::from("@group(0) @binding(0) var<storage, read_write> data: array<u32>;\n");
    for kernel in 0..KERNELS {
        writeln!(text, "@compute @workgroup_size(1) fn k{kernel}() {{ let h0 = data[0]; let f0 = 1.0f;").unwrap();
        for (n, previous) in (1..=STEPS).zip(0..) {
            writeln!(text, "let p{n} = &data[h{previous} & 1023u]; let m{n} = (h{previous} * 31u) ^ *p{n};").unwrap();
            writeln!(text, "let h{n} = m{n} + (m{n} >> 7u) + {n}u; let f_{n} = f32(h{n});").unwrap();
            let (f, before) = (format!("r{n}"), if previous == 0 { "f0".into() } else { format!("r{previous}") });
            writeln!(text, "let {f} = {before} * 0.5 + f_{n};").unwrap();
            if n % STEPS_PER_STORE == 0 {
                writeln!(text, "if {f} < 1000.0 {{ *p{n} = h{n}; }}").unwrap();
            }
        }
        text += "}\n";
    }
    text
}

pub fn with_rspirv() -> Result<Vec<u32>, rspirv::dr::Error> {
    let mut b = rspirv::dr::Builder::new();
    b.capability(spirv::Capability::Addresses);
    b.capability(spirv::Capability::Kernel);
    b.memory_model(spirv::AddressingModel::Physical64, spirv::MemoryModel::OpenCL);
    let (void, bool, int, float) = (b.type_void(), b.type_bool(), b.type_int(32, 0), b.type_float(32, None));
    let pointer = b.type_pointer(None, spirv::StorageClass::CrossWorkgroup, int);
    let signature = b.type_function(void, [pointer]);
    let [mask, factor, shift] = [1023, 31, 7].map(|value| b.constant_bit32(int, value));
    let [one, one_half, limit] = [1.0f32, 0.5, 1000.0].map(|value| b.constant_bit32(float, value.to_bits()));
    let steps: Vec<u32> = (1..=STEPS).map(|step| b.constant_bit32(int, step)).collect();
    for kernel in 0..KERNELS {
        let function = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
        let data = b.function_parameter(pointer)?;
        b.begin_block(None)?;
        let (mut h, mut f) = (b.load(int, None, data, None, [])?, one);
        for (step, &addend) in (1..).zip(&steps) {
            let index = b.bitwise_and(int, None, h, mask)?;
            let address = b.in_bounds_ptr_access_chain(pointer, None, data, index, [])?;
            let x = b.load(int, None, address, None, [])?;
            let scaled = b.i_mul(int, None, h, factor)?;
            let mixed = b.bitwise_xor(int, None, scaled, x)?;
            let shifted = b.shift_right_logical(int, None, mixed, shift)?;
            let sum = b.i_add(int, None, mixed, shifted)?;
            h = b.i_add(int, None, sum, addend)?;
            let (real, half) = (b.convert_u_to_f(float, None, h)?, b.f_mul(float, None, f, one_half)?);
            f = b.f_add(float, None, half, real)?;
            if step % STEPS_PER_STORE == 0 {
                let (small, then, next) = (b.f_ord_less_than(bool, None, f, limit)?, b.id(), b.id());
                b.branch_conditional(small, then, next, [])?;
                b.begin_block(Some(then))?;
                b.store(address, h, None, [])?;
                b.branch(next)?;
                b.begin_block(Some(next))?;
            }
        }
        b.ret()?;
        b.end_function()?;
        b.entry_point(spirv::ExecutionModel::Kernel, function, format!("k{kernel}"), []);
    }
    Ok(b.module().assemble())
}

pub fn instruction_count(words: &[u32]) -> usize {
    const HEADER_WORDS: usize = 5;
    let next = |&at: &usize| Some(at + (words[at] >> 16) as usize).filter(|&next| next < words.len());
    std::iter::successors(Some(HEADER_WORDS), next).count()
}

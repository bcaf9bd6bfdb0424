//! `printf` leaves a record in a buffer, which the host prints. The strings go into the reflection.
//!
//! ```text
//! CL_printf "x = %d\n", %x    =>    %at = G_ROUTINE "printf_reserve", @printf, its length, 2
//!                                   if %at != 0: @printf[%at] = index of the format;  @printf[%at + 1] = %x
//! ```

use hashbrown::HashMap;

use super::resources::host_buffer;
use super::sources::{Shadows, without_casts};
use crate::base::{Error, Inst, Loc, Result};
use crate::ir::transform::addresses::fixed_offset;
use crate::ir::{
    Body, Cursor, Host, Module, Operand, Operands, PrintfString, Registry, Settings, Space, Type, TypeData,
};
use crate::tables::op;

/// The index of a pointer that is no string.
const NO_STRING: u32 = u32::MAX;

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    let mut buffer = None;
    let mut indices = HashMap::new();
    for func in module.bodies.keys() {
        let body = &module.bodies[func];
        let Some(first) = body.find_all(op::CL_printf).next() else { continue };
        let calls: Vec<Inst> = body.all_insts().filter(|&inst| body[inst].op == op::CL_printf).collect();
        let loc = body[first].loc;
        let words = module.registry.intern_type(TypeData::Array { element: Type::I32, length: None, stride: None });
        let buffer = *buffer.get_or_insert_with(|| host_buffer(module, "printf", Host::PRINTF_BINDING, words, loc));
        let Module { registry, bodies, host, .. } = module;
        let body = &mut bodies[func];
        let mut strings = Strings { registry, table: &mut host.strings, indices: &mut indices };
        let records = calls.iter().map(|&call| strings.record(body, call)).collect::<Result<Vec<_>>>()?;
        // Backwards, since each splits its block.
        for (&call, words) in calls.iter().zip(records).rev() {
            append(body, registry, call, buffer, &words);
        }
        body.commit();
    }
    Ok(())
}

struct Strings<'a> {
    registry: &'a Registry,
    table: &'a mut Vec<PrintfString>,
    indices: &'a mut HashMap<PrintfString, u32>,
}

impl Strings<'_> {
    /// Computes the words of the record before `call`.
    fn record(&mut self, body: &mut Body, call: Inst) -> Result<Operands> {
        let registry = self.registry;
        let loc = body[call].loc;
        let operands = body.resolved_operands(call);
        let values = operands[1..].iter().map(|&value| narrowed(&mut Cursor::before(body, registry, call), value, loc));
        let values = values.collect::<Result<Operands>>()?;
        let types: Vec<Type> = values.iter().map(|&value| body.type_of(registry, value)).collect();
        let mut wants_string = vec![false; values.len()];
        let format = Shadows::default().of(body, registry, operands[0], Type::I32, |body, source| {
            let text = text_at(body, registry, source)?;
            wants_string.iter_mut().zip(conversions(&text)).for_each(|(wants, letter)| *wants |= letter == 's');
            Some(self.index(&text, &types))
        });
        let refuse = |what| Error::unsupported(loc, format!("on Vulkan {what} of `printf` must be a constant string"));
        let mut words = Operands::from_slice(&[format.ok_or_else(|| refuse("the format"))?]);
        for ((value, ty), wants_string) in values.into_iter().zip(types.iter()).zip(wants_string) {
            if !ty.is_pointer() {
                push_words(&mut Cursor::before(body, registry, call), value, &mut words);
                continue;
            }
            let index = Shadows::default().of(body, registry, value, Type::I32, |body, source| {
                match source.as_const().is_some_and(|it| registry.is_null(it)) || !wants_string {
                    true => Some(registry.u32(NO_STRING).into()),
                    false => Some(self.index(&text_at(body, registry, source)?, &[])),
                }
            });
            words.push(index.ok_or_else(|| refuse("an argument for `%s`"))?);
        }
        Ok(words)
    }

    fn index(&mut self, text: &str, arguments: &[Type]) -> Operand {
        let string = PrintfString { text: self.registry.intern_str(text), arguments: arguments.to_vec() };
        let index = *self.indices.entry(string).or_insert_with_key(|string| {
            self.table.push(string.clone());
            self.table.len() as u32 - 1
        });
        self.registry.u32(index).into()
    }
}

/// The string at a constant offset into a constant.
fn text_at(body: &Body, registry: &Registry, mut pointer: Operand) -> Option<String> {
    let mut offset = 0i64;
    while let Some(step) = body.defined_by(pointer, op::G_GEP) {
        offset = offset.wrapping_add(fixed_offset(registry, body.operands(step))?);
        pointer = without_casts(body, body.operand(step, 0));
    }
    let global = registry.as_global(pointer)?;
    let data = &registry.globals[global];
    let is_text = registry.member(data.ty, 0) == Some(Type::I8) && registry.struct_type(data.ty).is_none();
    let bytes =
        registry.c_string(global).filter(|_| is_text && (data.constant || data.space == Space::UniformConstant))?;
    Some(String::from_utf8_lossy(bytes.get(usize::try_from(offset).ok()?..)?).into_owned())
}

/// The letter of each conversion that takes an argument.
pub fn conversions(format: &str) -> impl Iterator<Item = char> {
    let mut rest = format.chars();
    let next = move || rest.find(|&it| it == '%').and_then(|_| rest.find(|&it| "%diouxXfFeEgGaAcsp".contains(it)));
    std::iter::from_fn(next).filter(|&letter| letter != '%')
}

/// `value` as it is recorded. C passes a `float` as a `double`, which is no reason to ask the device for those.
fn narrowed(cursor: &mut Cursor, value: Operand, loc: Loc) -> Result<Operand> {
    let registry = cursor.registry;
    let value = cursor.body.defined_by(value, op::G_FPEXT).map_or(value, |widening| cursor.body.operand(widening, 0));
    let ty = cursor.type_of(value);
    let exact = registry.as_float(value).filter(|&number| f64::from(number as f32) == number);
    Ok(match exact {
        Some(number) => registry.float(Type::F32.like(ty), number).into(),
        None if ty.is_float() && ty.bits() < 32 => cursor.build(op::G_FPEXT, Type::F32.like(ty), &[value]),
        None if ty.is_numeric() && (ty.bits() <= 32 || ty.bits() == 64) || ty.is_pointer() && !ty.is_vector() => value,
        None => {
            return Err(Error::unsupported(
                loc,
                "`printf` takes only numbers of up to 64 bits, their vectors, and pointers",
            ));
        }
    })
}

fn push_words(cursor: &mut Cursor, value: Operand, words: &mut Operands) {
    let ty = cursor.type_of(value);
    for lane in 0..ty.lanes() {
        let lane = if ty.is_vector() { cursor.extract(value, lane) } else { value };
        if ty.bits() == 64 {
            let halves = cursor.bitcast(Type::I32.vector(2), lane);
            words.extend([0, 1].map(|half| cursor.extract(halves, half)));
        } else {
            let bits = cursor.bitcast(ty.scalar().as_int(), lane);
            words.push(cursor.zext_or_trunc(Type::I32, bits));
        }
    }
}

/// Replaces `call` with stores of `words`, if they fit. Its result is 0 if they do, and else -1.
fn append(body: &mut Body, registry: &Registry, call: Inst, buffer: Operand, words: &[Operand]) {
    let since = body.inst_count();
    let mut cursor = Cursor::before(body, registry, call);
    let length = cursor.build(op::G_RESOURCE_LENGTH, Type::I32, &[buffer]);
    let operands = [registry.intern_str("printf_reserve").into(), buffer, length, cursor.u32(words.len() as u32)];
    let start = cursor.build(op::G_ROUTINE, Type::I32, &operands);
    let is_lost = cursor.op_imm(op::G_ICMP_EQ, start, 0);
    let result = cursor.sext_or_trunc(Type::I32, is_lost);
    let head = cursor.block();
    let rest = cursor.body.split_block(head, call);
    let stores = cursor.body.create_block();
    cursor.body.insert_block_after(stores, head);
    cursor.move_to(head, None);
    cursor.insert(op::G_BRCOND, Type::VOID, &[is_lost, rest.into(), stores.into()]);
    cursor.move_to(stores, None);
    for (offset, &word) in (0..).zip(words) {
        let index = cursor.op_imm(op::G_ADD, start, offset);
        let address = cursor.gep(buffer, Type::I32, index);
        cursor.store(address, word, 4);
    }
    cursor.insert(op::G_BR, Type::VOID, &[rest.into()]);
    body.record_pass(call, since, "printf");
    body.replace(call, result);
}

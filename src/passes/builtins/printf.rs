//! Makes C's `printf` and CUDA's `vprintf` that of OpenCL C, whose strings are in constant memory.
//!
//! ```text
//! G_CALL @vprintf, "%s: %lld", %values    =>    CL_printf constant "%s: %ld", constant "sum", (G_LOAD i64 %values + 8)
//! ```

use hashbrown::HashMap;

use crate::base::{Error, Inst, Loc, Result};
use crate::ir::analysis::calls;
use crate::ir::transform::addresses::fixed_offset;
use crate::ir::{
    Body, ConstData, Cursor, GlobalData, Linkage, Module, Operand, Operands, Registry, Space, Symbol, Type, round_up,
};
use crate::passes::vulkan::convention::variables::promote;
use crate::tables::op;

/// How many choices among strings may nest.
const MAX_CHOICES: u32 = 4;

pub(super) fn adapt_calls(module: &mut Module) -> Result<()> {
    let declared = |name| {
        let is_it = |&func: &_| module.bodies[func].is_declaration() && module.name_of(func) == name;
        module.live_functions().map(|(func, _)| func).find(is_it)
    };
    let is_flat = |&func: &_| {
        module.functions[func].params.first().is_some_and(|it| it.ty.space() != Some(Space::UniformConstant))
    };
    let printf = declared("printf").filter(is_flat);
    let vprintf = declared("vprintf").filter(|&func| module.functions[func].result == Type::I32);
    if printf.is_none() && vprintf.is_none() {
        return Ok(());
    }
    let Module { registry, bodies, .. } = module;
    let mut strings = Strings::default();
    for body in bodies.values_mut() {
        let calls_of = |body: &Body, func| -> Vec<Inst> {
            calls(body).filter(|&(_, callee)| Some(callee) == func).map(|(call, _)| call).collect()
        };
        let mut found = calls_of(body, printf);
        let packed = calls_of(body, vprintf);
        if !packed.is_empty() {
            // Unoptimized code keeps the format in a variable, and all code the arguments.
            promote(body, registry);
            for call in packed {
                found.push(unpack(body, registry, call)?);
            }
            promote(body, registry);
        }
        found.into_iter().for_each(|call| strings.move_operands(body, registry, call));
    }
    Ok(())
}

/// Replaces a call of `vprintf` with a `CL_printf` of the values in its buffer, each of which is aligned to its size.
fn unpack(body: &mut Body, registry: &Registry, call: Inst) -> Result<Inst> {
    let loc = body[call].loc;
    let refuse = |why: &str| Error::unsupported(loc, format!("the format of `printf` {why}"));
    let [_, format, buffer] = body.resolved_operands(call)[..] else { return Err(refuse("needs one buffer after it")) };
    let text = literal(body, registry, format).ok_or_else(|| refuse("must be a constant string"))?;
    let (_, arguments) =
        translate(&text, registry).ok_or_else(|| refuse("has a `*`, or a conversion that OpenCL C lacks"))?;
    let mut cursor = Cursor::before(body, registry, call);
    if !cursor.type_of(buffer).is_pointer() {
        return Err(refuse("needs one buffer after it"));
    }
    let mut operands = Operands::from_slice(&[format]);
    let mut end = 0;
    for &Argument { ty, .. } in &arguments {
        let size = registry.size_of(ty);
        let offset = round_up(end, size);
        let address = cursor.offset_by(buffer, offset as i64);
        operands.push(cursor.load(ty, address, size as u32));
        end = offset + size;
    }
    let print = cursor.insert(op::CL_printf, Type::I32, &operands);
    // CUDA's gives the number of its arguments.
    let succeeded = cursor.op_imm(op::G_ICMP_EQ, print.into(), 0);
    body.mutate(call, op::G_SELECT, &[succeeded, registry.u32(arguments.len() as u32).into(), print.into()]);
    Ok(print)
}

struct Argument {
    conversion: u8,
    ty: Type,
}

/// C's `format` as OpenCL C spells it, and its arguments.
fn translate(format: &[u8], registry: &Registry) -> Option<(Vec<u8>, Vec<Argument>)> {
    let mut translated = Vec::new();
    let mut arguments = Vec::new();
    let mut rest = format.iter().copied().peekable();
    while let Some(byte) = rest.next() {
        translated.push(byte);
        if byte != b'%' {
            continue;
        }
        translated.extend(std::iter::from_fn(|| rest.next_if(|it| b"-+ #.0123456789".contains(it))));
        let length: Vec<u8> = std::iter::from_fn(|| rest.next_if(|it| b"hljztL".contains(it))).collect();
        let conversion = rest.next()?;
        let (length, ty): (&[u8], _) = match conversion {
            b'%' => (b"", None),
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' => match &length[..] {
                b"" | b"h" | b"hh" => (&length, Some(Type::I32)),
                b"l" | b"z" | b"t" if registry.pointer_bits() == 32 => (b"", Some(Type::I32)),
                _ => (b"l", Some(Type::I64)),
            },
            b'c' => (b"", Some(Type::I32)),
            b'f' | b'F' | b'e' | b'E' | b'g' | b'G' | b'a' | b'A' => (b"", Some(Type::F64)),
            b's' | b'p' => (b"", Some(Type::pointer(Space::Generic))),
            _ => return None,
        };
        translated.extend(length.iter().chain([&conversion]));
        arguments.extend(ty.map(|ty| Argument { conversion, ty }));
    }
    Some((translated, arguments))
}

/// The value that `operand` was made from, if it is only taken out of a struct.
fn member(body: &Body, registry: &Registry, operand: Operand) -> Option<Operand> {
    let [mut whole, Operand::Lit(index)] = body.resolved_operands(body.defined_by(operand, op::G_EXTRACT)?)[..] else {
        return None;
    };
    while let Some(insertion) = body.defined_by(whole, op::G_INSERT) {
        match body.resolved_operands(insertion)[..] {
            [_, value, Operand::Lit(at)] if at == index => return Some(value),
            [rest, _, Operand::Lit(_)] => whole = rest,
            _ => return None,
        }
    }
    registry.const_member(whole.as_const()?, index.into()).map(Operand::Const)
}

/// The text at `pointer`, if that is a fixed place in a constant.
fn literal(body: &Body, registry: &Registry, mut pointer: Operand) -> Option<Vec<u8>> {
    let mut offset = 0i64;
    let global = loop {
        pointer = body.resolve(pointer);
        let (opcode, operands) = match pointer {
            Operand::Reg(inst) => (body[inst].op, body.operands(inst)),
            _ => match registry.const_data(pointer.as_const()?) {
                &ConstData::Global(global) => break global,
                ConstData::Op { op, operands } => (*op, &operands[..]),
                _ => return None,
            },
        };
        if opcode == op::G_GEP {
            offset = offset.wrapping_add(fixed_offset(registry, operands)?);
        }
        pointer = match opcode {
            op::G_GEP | op::G_ADDRSPACE_CAST | op::G_BITCAST | op::G_COPY => operands[0],
            _ => member(body, registry, pointer)?,
        };
    };
    let data = &registry.globals[global];
    let is_text = data.ty == registry.array(Type::I8, registry.member_count(data.ty));
    let text =
        registry.c_string(global).filter(|_| is_text && (data.constant || data.space == Space::UniformConstant))?;
    Some(text.get(usize::try_from(offset).ok()?..)?.to_vec())
}

/// The addresses of the copies in constant memory.
#[derive(Default)]
struct Strings(HashMap<Vec<u8>, Operand>);

impl Strings {
    /// What is no constant string stays as it is, for the rules to take or refuse.
    fn move_operands(&mut self, body: &mut Body, registry: &mut Registry, call: Inst) {
        let first = usize::from(body[call].op == op::G_CALL);
        let format = body.operands(call).get(first).and_then(|&format| literal(body, registry, format));
        let arguments = format.and_then(|format| translate(&format, registry)).map(|(_, arguments)| arguments);
        for slot in first..body.operands(call).len() {
            let operand = body.operand(call, slot);
            let is_string = slot == first
                || arguments
                    .as_ref()
                    .is_none_or(|all| all.get(slot - first - 1).is_some_and(|it| it.conversion == b's'));
            let moved = match is_string {
                true => self.moved(body, registry, call, operand, slot == first, 0),
                false => member(body, registry, operand),
            };
            body.operands_mut(call)[slot] = moved.unwrap_or(operand);
        }
    }

    fn moved(
        &mut self,
        body: &mut Body,
        registry: &mut Registry,
        call: Inst,
        string: Operand,
        is_format: bool,
        depth: u32,
    ) -> Option<Operand> {
        if let Some(choice) = body.defined_by(string, op::G_SELECT).filter(|_| depth < MAX_CHOICES) {
            let mut operands = body.resolved_operands(choice);
            for arm in &mut operands[1..] {
                *arm = self.moved(body, registry, call, *arm, is_format, depth + 1)?;
            }
            return Some(Cursor::before(body, registry, call).op(op::G_SELECT, &operands));
        }
        let text = literal(body, registry, string)?;
        let translated = translate(&text, registry).filter(|_| is_format);
        Some(self.copy(registry, translated.map_or(text, |(format, _)| format), body[call].loc))
    }

    fn copy(&mut self, registry: &mut Registry, text: Vec<u8>, loc: Loc) -> Operand {
        *self.0.entry(text).or_insert_with_key(|text| {
            let bytes: Vec<_> = text.iter().chain([&0]).map(|&byte| registry.bits(Type::I8, byte.into())).collect();
            let ty = registry.array(Type::I8, bytes.len() as u64);
            let symbol = Symbol::new(registry.intern_str("printf.string"), Linkage::Internal, loc);
            let init = Some(registry.composite(ty, &bytes));
            let global = registry.globals.push(GlobalData {
                init,
                constant: true,
                ..GlobalData::new(symbol, ty, Space::UniformConstant)
            });
            registry.address_of(global).into()
        })
    }
}

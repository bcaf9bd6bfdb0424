//! Constants and specialization constants.
//!
//! An expression over integers stays SPIR-V's, since the length of an array may be one. One that only kernels can
//! have, over addresses or floats, is raised as an instruction is, so that Vulkan can compute it in the function.

use hashbrown::HashMap;

use super::body::BodyReader;
use super::stream::{Id, Instruction, Words, opcode};
use super::{Reader, Value, malformed};
use crate::base::{Const, Result};
use crate::ir::text::Checks;
use crate::ir::{ConstData, Operand, Operands, Slots, Type};
use crate::tables::grammar::Set;
use crate::tables::grammar::spv::{BuiltIn, Decoration as Kind};
use crate::tables::{Opcode, Traits, op};

impl Reader<'_> {
    pub(super) fn constant_of(&self, id: Id) -> Result<Const> {
        self.value(id)?.operand.as_const().ok_or_else(|| malformed(format!("{id} is no constant")))
    }

    pub(super) fn constant(&mut self, instruction: Instruction) -> Result<Value> {
        let Instruction { op, mut words, .. } = instruction;
        let type_id = instruction.ty()?;
        let ty = self.ty(type_id)?.value;
        let mut decorations = self.decorations(instruction.id()?)?;
        let registry = &self.module.registry;
        let mut constant = match op {
            op::OpConstantComposite | op::OpSpecConstantComposite => self.composite(ty, words)?,
            op::OpConstantCompositeReplicateEXT | op::OpSpecConstantCompositeReplicateEXT => {
                self.replicated(ty, words)?
            }
            op::OpSpecConstantOp => self.expression(instruction, ty)?,
            op::OpConstantSampler | op::OpConstantPipeStorage => self.spirv_constant(op, ty, words)?,
            _ => {
                let simple = match op {
                    op::OpUndef | op::OpPoisonKHR => registry.undef(ty),
                    op::OpConstantNull => registry.null(ty),
                    op::OpConstantTrue | op::OpSpecConstantTrue => {
                        self.expect(ty, Type::BOOL).map(|()| registry.bool(true))?
                    }
                    op::OpConstantFalse | op::OpSpecConstantFalse => {
                        self.expect(ty, Type::BOOL).map(|()| registry.bool(false))?
                    }
                    op::OpConstant | op::OpSpecConstant => self.number(ty, &mut words)?,
                    op::OpConstantFunctionPointerINTEL => {
                        registry.intern_const(ty, ConstData::Function(self.function(words.id()?)?))
                    }
                    _ => return Err(instruction.misplaced()),
                };
                words.end().map(|()| simple)?
            }
        };
        // Without an id the host cannot change it.
        if matches!(op, op::OpSpecConstant | op::OpSpecConstantTrue | op::OpSpecConstantFalse)
            && let Some(id) = decorations.take_word(Kind::SpecId)
        {
            constant = self.module.registry.intern_const(ty, ConstData::Spec { id, default: constant });
        }
        self.checks.constant(&self.module.registry, constant, true)?;
        if decorations.take_word(Kind::BuiltIn) == Some(BuiltIn::WorkgroupSize) {
            self.expect(ty, Type::I32.vector(3))?;
            self.workgroup_size = Some(constant.into());
        }
        Ok(Value { operand: constant.into(), ty: type_id })
    }

    pub(super) fn number(&self, ty: Type, words: &mut Words) -> Result<Const> {
        if !ty.is_numeric() || ty.is_vector() || ty.is_bool() {
            return Err(malformed("a literal number needs a scalar integer or float type"));
        }
        Ok(self.module.registry.wide(ty, words.number(ty.bits())?))
    }

    fn composite(&self, ty: Type, words: Words) -> Result<Const> {
        let registry = &self.module.registry;
        let members = words.ids().map(|member| self.constant_of(member)).collect::<Result<Vec<_>>>()?;
        // A cooperative matrix has one constituent for all its elements. Each body computes it for itself.
        if let (Some(element), &[member]) = (registry.cooperative_element(ty), &members[..]) {
            self.expect(registry.const_type(member), element)?;
            let splat = ConstData::Op { op: op::OpCompositeConstruct, operands: [member.into()].into() };
            return Ok(if registry.is_null(member) { registry.null(ty) } else { registry.intern_const(ty, splat) });
        }
        if !(ty.is_vector() || ty.is_aggregate()) || members.len() as u64 != registry.member_count(ty) {
            return Err(malformed("a composite constant needs one constituent for each member of its type"));
        }
        for (index, &member) in (0..).zip(&members) {
            self.expect(registry.const_type(member), registry.member(ty, index).unwrap_or(Type::VOID))?;
        }
        Ok(registry.composite(ty, &members))
    }

    fn replicated(&self, ty: Type, mut words: Words) -> Result<Const> {
        let count = if ty.is_handle() { 1 } else { self.module.registry.member_count(ty) };
        let member = words.word()?;
        self.spend(count).and(words.end())?;
        self.composite(ty, Words(&vec![member; count as usize]))
    }

    fn spirv_constant(&self, op: Opcode, ty: Type, words: Words) -> Result<Const> {
        let operands = self.operands(words, Slots::of_opcode(op))?[..].into();
        Ok(self.module.registry.intern_const(ty, ConstData::Op { op, operands }))
    }

    fn expression(&mut self, mut instruction: Instruction, ty: Type) -> Result<Const> {
        let (op, grammar) = opcode(Set::CORE, instruction.words.word()?)?;
        let is_pure = op.has(Traits::Pure) && !op.is_phi() || op == op::OpCooperativeMatrixLengthKHR;
        if !grammar.has_type || !is_pure {
            return Err(malformed(format!("{op} cannot make a constant")));
        }
        let plain = self.spirv_constant(op, ty, instruction.words)?;
        let registry = &self.module.registry;
        let is_integer = |part: Const| {
            registry.const_type(part).is_int()
                && !matches!(registry.const_data(part), ConstData::Op { op, .. } if op.is_generic())
        };
        let parts = registry.const_parts(plain);
        let is_for_shaders =
            op != op::OpBitcast && ty.is_int() && parts.iter().filter_map(|it| it.as_const()).all(is_integer);
        if is_for_shaders || !self.outline.is_kernel {
            return Ok(plain);
        }
        let (body, result) = BodyReader::expression(self, Instruction { op, ..instruction })?;
        let mut constants = HashMap::new();
        for inst in body.all_insts() {
            let of = |operand: &Operand| constants.get(operand).copied().unwrap_or(*operand);
            let operands: Operands = body.resolved_operands(inst).iter().map(of).collect();
            let data = ConstData::Op { op: body[inst].op, operands: operands[..].into() };
            let constant = self.module.registry.intern_const(body[inst].ty, data);
            self.checks.constant(&self.module.registry, constant, true)?;
            constants.insert(Operand::Reg(inst), Operand::Const(constant));
        }
        constants.get(&result).unwrap_or(&result).as_const().ok_or_else(|| malformed(format!("this {op} has no value")))
    }
}

//! The way to any instruction or type that has no method.

use super::operand::{ArgumentForm, Form};
use super::{Argument, Builder, Type, Value, misuse};
use crate::base::Result;
use crate::ir::text::Checks;
use crate::ir::{self, ConstData, Operands, Slots, TypeData};
use crate::tables::grammar::{Category, OperandKind};
use crate::tables::{Opcode, OperandRule, op};

/// The value of an enumerant, or of a mask's enumerants joined by `|`.
pub(super) fn enumerants(kind: OperandKind, names: &str) -> Result<u32> {
    let one = |name: &str| {
        kind.value_of(name).ok_or_else(|| {
            let known = kind.enumerants().iter().map(|enumerant| enumerant.name());
            let nearest = known.min_by_key(|known| strsim::levenshtein(known, name)).unwrap_or_default();
            misuse(format!("there is no {} `{name}`; the nearest is `{nearest}`", kind.name()))
        })
    };
    match kind.category() {
        Category::BitEnum => names.split('|').try_fold(0, |mask, name| Ok(mask | one(name.trim())?)),
        _ => one(names),
    }
}

/// The escape hatch.
impl Builder {
    /// Any instruction, by its name in MIR: `OpDot` of SPIR-V itself, `CL_cbrt` of OpenCL.std, `GL_Refract` of
    /// GLSL.std.450, or a generic one.
    ///
    /// The operands are the specification's, without the result and its type. Their number and kinds are checked at
    /// once and their types when the module is compiled. The capabilities follow by themselves.
    ///
    /// ```
    /// # use spvisel::builder::*;
    /// # let mut b = Builder::new();
    /// # let f = b.declare_kernel("k", &[Type::I32]);
    /// # b.begin_function(f);
    /// # let x = b.param(0);
    /// let sum = b.instruction("OpGroupNonUniformIAdd", Type::I32, &["Subgroup".into(), "Reduce".into(), x.into()]);
    /// # assert!(b.error().is_none());
    /// ```
    #[track_caller]
    pub fn instruction(&mut self, name: &str, result: Type, operands: &[Argument]) -> Value {
        self.attempt(|b| {
            let op = b.opcode(name)?;
            let ty = b.own_type(result)?;
            b.module.has_foreign_spirv = true;
            let mut settled = b.arguments(Slots::of_opcode(op), operands)?;
            for (operand, _) in
                settled.iter_mut().zip(op.info().operands).filter(|(_, rule)| **rule == OperandRule::Literal)
            {
                *operand = b.module.registry.as_bits(*operand).map_or(*operand, |word| (word as u32).into());
            }
            match op {
                op::G_ROUTINE | op::G_PHI => Err(misuse(format!("{op} cannot be made by name"))),
                _ if op.is_terminator() => b.terminate(op, &settled).map(|inst| b.public_value(inst.into())),
                _ => b.emit_value(op, ty, &settled),
            }
        })
    }

    /// Any type that MIR has no spelling of its own for, by its instruction, such as `OpTypePipe`.
    #[track_caller]
    pub fn spirv_type(&mut self, name: &str, operands: &[Argument]) -> Type {
        self.module.has_foreign_spirv = true;
        self.attempt(|b| b.builtin_type(b.opcode(name)?, operands))
    }

    /// A constant by its instruction, such as `OpConstantSampler`.
    #[track_caller]
    pub fn spirv_constant(&mut self, name: &str, ty: Type, operands: &[Argument]) -> Value {
        self.attempt(|b| {
            let op = b.opcode(name)?;
            let operands = b.arguments(Slots::of_opcode(op), operands)?;
            if operands.iter().any(|operand| operand.as_reg().is_some()) {
                return Err(misuse("the operands of a constant are constants"));
            }
            b.constant_from(b.own_type(ty)?, ConstData::Op { op, operands: operands.as_slice().into() })
        })
    }

    fn opcode(&self, name: &str) -> Result<Opcode> {
        ir::text::opcode(name, self.constants.declared_opcodes()).map_err(misuse)
    }

    pub(super) fn builtin_type(&self, op: Opcode, operands: &[Argument]) -> Result<Type> {
        self.intern(TypeData::Builtin {
            op,
            operands: self.arguments(Slots::of_opcode(op), operands)?.as_slice().into(),
        })
    }

    /// Reads each argument as the place that it fills asks.
    pub(super) fn arguments(&self, mut slots: Slots, arguments: &[Argument]) -> Result<Operands> {
        let settle = |argument: &Argument| {
            let operand = self.argument(*argument, slots.next_kind())?;
            slots.fill(operand);
            Ok(operand)
        };
        arguments.iter().map(settle).collect()
    }

    fn argument(&self, argument: Argument, kind: Option<OperandKind>) -> Result<ir::Operand> {
        let registry = &self.module.registry;
        let category = kind.map_or(Category::Id, OperandKind::category);
        Ok(match (argument.0, kind, category) {
            (ArgumentForm::Function(function), ..) => self.own_function(function)?.into(),
            (ArgumentForm::Text(names), Some(kind), Category::ValueEnum | Category::BitEnum) => {
                enumerants(kind, names)?.into()
            }
            (ArgumentForm::Text(name), Some(OperandKind::IdScope), _) => {
                registry.u32(enumerants(OperandKind::Scope, name)?).into()
            }
            (ArgumentForm::Text(names), Some(OperandKind::IdMemorySemantics), _) => {
                registry.u32(enumerants(OperandKind::MemorySemantics, names)?).into()
            }
            (ArgumentForm::Text(text), ..) => registry.intern_str(text).into(),
            (ArgumentForm::Operand(operand), _, Category::Id) => self.settle(operand, || None)?,
            (ArgumentForm::Operand(operand), ..) => match operand.0 {
                Form::Float(number, _) => (number as f32).to_bits().into(),
                Form::Signed(..) | Form::Unsigned(..) => {
                    let word = self.number(operand, Some(ir::Type::I32))?;
                    (registry.as_bits(word.into()).unwrap_or(0) as u32).into()
                }
                _ => self.settle(operand, || None)?,
            },
        })
    }
}

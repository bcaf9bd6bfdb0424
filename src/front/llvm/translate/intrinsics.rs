//! Calls of `llvm.*`. Most are rules in `td/intrinsics`; those here need more of a call than its values.

use super::body::BodyBuilder;
use super::calls::Call;
use super::matrices::MatrixIntrinsic;
use super::memory::volatility;
use super::metadata::Metadata;
use super::nvvm::{Modifiers, without_modifiers};
use super::operation::{FloatPredicate, Value, fast_math};
use super::{intern, special_globals};
use crate::base::{Result, Str};
use crate::front::llvm::{Settings, shown, unsupported};
use crate::ir::{Flags, Operand, Operands, Registry, Type, may_fold, result_type};
use crate::rules::intrinsics::{span_of_intrinsic, without_types};
use crate::rules::{self, NoHooks};
use crate::tables::schema::Rule;
use crate::tables::{Opcode, Traits, op};

/// What the name of an intrinsic stands for.
#[derive(Clone, Copy)]
pub enum Intrinsic {
    Rules(Rules),
    /// One of NVPTX's.
    Modified(Rules, Modifiers),
    /// `G_MEMCPY`, `G_MEMMOVE` or `G_MEMSET`.
    Memory(Opcode),
    /// `G_DEBUG_VALUE` or `G_DEBUG_DECLARE`.
    Debug(Opcode),
    ConstrainedCompare,
    ConvergenceLoop,
    Annotation,
    Matrix(MatrixIntrinsic),
}

/// A run of the table of rules, which is empty for an unknown intrinsic.
#[derive(Clone, Copy)]
pub struct Rules {
    name: Str,
    first: u32,
    count: u32,
    /// They apply or not whatever the device is, so the reader can apply them.
    is_portable: bool,
}

impl Rules {
    /// Those of `key`, for the intrinsic that errors call `name`.
    pub(super) fn new(key: &str, name: Str, settings: &Settings) -> Rules {
        let span = span_of_intrinsic(settings.intrinsics, key);
        let is_portable = settings.intrinsics.rules[span.clone()].iter().all(Rule::is_unconditional);
        Rules { name, first: span.start as u32, count: span.len() as u32, is_portable }
    }
}

impl Intrinsic {
    /// `None` unless `name` is one that LLVM keeps for intrinsics.
    #[inline]
    pub fn named(name: &[u8], registry: &Registry, settings: &Settings) -> Option<Intrinsic> {
        let is_imported = || settings.imported_intrinsics.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
        let found = name.starts_with(b"llvm.").then(|| Self::find(name, registry, settings));
        found.filter(|found| match found {
            Intrinsic::Rules(rules) | Intrinsic::Modified(rules, _) => rules.count > 0 || !is_imported(),
            _ => true,
        })
    }

    fn find(name: &[u8], registry: &Registry, settings: &Settings) -> Intrinsic {
        let full_name = shown(name);
        match without_types(&full_name) {
            "llvm.memcpy" | "llvm.memcpy.inline" => Intrinsic::Memory(op::G_MEMCPY),
            "llvm.memmove" => Intrinsic::Memory(op::G_MEMMOVE),
            "llvm.memset" | "llvm.memset.inline" => Intrinsic::Memory(op::G_MEMSET),
            "llvm.dbg.value" | "llvm.dbg.assign" => Intrinsic::Debug(op::G_DEBUG_VALUE),
            "llvm.dbg.declare" | "llvm.dbg.addr" => Intrinsic::Debug(op::G_DEBUG_DECLARE),
            "llvm.experimental.constrained.fcmp" | "llvm.experimental.constrained.fcmps" => {
                Intrinsic::ConstrainedCompare
            }
            "llvm.experimental.convergence.loop" => Intrinsic::ConvergenceLoop,
            "llvm.var.annotation" | "llvm.ptr.annotation" => Intrinsic::Annotation,
            "llvm.matrix.transpose" => Intrinsic::Matrix(MatrixIntrinsic::Transpose),
            "llvm.matrix.multiply" => Intrinsic::Matrix(MatrixIntrinsic::Multiply),
            "llvm.matrix.column.major.load" => Intrinsic::Matrix(MatrixIntrinsic::Load),
            "llvm.matrix.column.major.store" => Intrinsic::Matrix(MatrixIntrinsic::Store),
            _ => {
                let name = intern(registry, name);
                match (Rules::new(&full_name, name, settings), without_modifiers(&full_name)) {
                    (Rules { count: 0, .. }, Some((key, modifiers))) => {
                        Intrinsic::Modified(Rules::new(&key, name, settings), modifiers)
                    }
                    (rules, _) => Intrinsic::Rules(rules),
                }
            }
        }
    }
}

impl BodyBuilder<'_> {
    pub(super) fn call_intrinsic(&mut self, intrinsic: Intrinsic, call: &Call<'_>) -> Result<Value> {
        let site = self.site;
        let value = match (intrinsic, &call.arguments[..]) {
            (Intrinsic::Rules(rules), _) => {
                let flags = fast_math(call.flags, call.result) | self.rounding(&call.metadata)?;
                return self.apply_rules(rules, flags, call.result, &call.arguments);
            }
            (Intrinsic::Modified(rules, modifiers), _) => return self.call_modified(rules, modifiers, call),
            (Intrinsic::Memory(op), &[to, from, bytes, is_volatile]) => {
                let flags = volatility(site.registry.as_bits(is_volatile.operand) != Some(0));
                let mut operands = Operands::from_slice(&[to.operand, from.operand, bytes.operand]);
                for align in &call.alignments[..if op == op::G_MEMSET { 1 } else { 2 }] {
                    operands.push(Operand::Lit(site.alignment(align.unwrap_or(1))?));
                }
                self.emit(op, flags, Type::VOID, &operands)?
            }
            (Intrinsic::Debug(op), _) => self.debug_record(op, &call.metadata, None).map(|()| self.nothing())?,
            (Intrinsic::ConstrainedCompare, &[a, b])
                if let Some(predicate) =
                    call.metadata.first().and_then(Metadata::string).and_then(FloatPredicate::named) =>
            {
                self.add(site.compare_floats(predicate, call.flags, a, b)?)?
            }
            (Intrinsic::ConvergenceLoop, []) if let Some(outer) = call.token => {
                self.emit(op::G_CONVERGENCE_LOOP, Flags::empty(), Type::TOKEN, &[outer.operand])?
            }
            (Intrinsic::Annotation, &[subject, text, ..]) => {
                self.annotate(subject, text);
                if call.result.is_void() { self.nothing() } else { subject }
            }
            (Intrinsic::Matrix(intrinsic), _) => self.matrix_intrinsic(intrinsic, call)?,
            _ => return Err(site.error("these are not the arguments of this intrinsic")),
        };
        site.expect_type(call.result, value.ty).map(|()| value)
    }

    /// The pass `variadic-calls` expands it, like the intrinsics that work on the same `list`.
    pub fn va_arg(&mut self, list: Value, ty: Type) -> Result<Value> {
        self.site.require_sized(ty)?;
        let name = self.site.registry.intern_str("llvm.va_arg");
        self.emit(op::G_INTRINSIC, Flags::empty(), ty, &[name.into(), self.address(list)?])
    }

    fn annotate(&mut self, subject: Value, text: Value) {
        let decoration = text.operand.as_const().and_then(|text| special_globals::annotation(self.site.registry, text));
        if let (Operand::Reg(inst), Some(decoration)) = (self.body.resolve(subject.operand), decoration) {
            self.body.decorate(inst, decoration);
        }
    }

    pub(super) fn apply_rules(&mut self, rules: Rules, flags: Flags, result: Type, values: &[Value]) -> Result<Value> {
        let Rules { name, first, count, is_portable } = rules;
        if !result.is_void() && result != Type::TOKEN {
            self.site.require_sized(result)?;
        }
        let rules = &self.rewriter.table().rules[first as usize..][..count as usize];
        let mut operands = Operands::from_slice(&[name.into()]);
        values.iter().for_each(|value| operands.push(value.operand));
        if !is_portable {
            return self.emit(op::G_INTRINSIC, flags, result, &operands);
        }
        let arguments = &operands[1..];
        if !self.around.settings.explain
            && let Some(op) = self.rewriter.renaming(rules, &self.body, result, flags, arguments)
            && op.has(Traits::Elementwise)
            && !may_fold(&self.body, op, result, arguments)
            && result_type(self.site.registry, op, |index| values.get(index).map_or(Type::VOID, |value| value.ty))
                == Some(result)
        {
            return self.emit_common(op, flags, result, arguments);
        }
        let root = self.emit(op::G_INTRINSIC, flags, result, &operands)?;
        let arguments = rules::Call { arguments, signs: &[] };
        if let Operand::Reg(inst) = root.operand
            && self.rewriter.rewrite_by(rules, &mut self.body, inst, Some(arguments), &mut NoHooks)?
        {
            // Extracting folds if the composite was built from its members.
            self.saw_context |= self.body[inst].op == op::G_EXTRACT || !rules.iter().all(Rule::sees_only_types);
            return Ok(Value { operand: self.body.resolve(root.operand), ty: result });
        }
        // The pass `intrinsics` refuses it, unless no entry point reaches it.
        Ok(root)
    }

    /// The rounding that a constrained intrinsic asks for. No GPU has a dynamic mode, so that one is the default.
    fn rounding(&self, metadata: &[Metadata<'_>]) -> Result<Flags> {
        Ok(match metadata.first().and_then(Metadata::string).unwrap_or_default() {
            b"round.towardzero" => Flags::RTZ,
            b"round.upward" => Flags::RTP,
            b"round.downward" => Flags::RTN,
            b"round.tonearestaway" => return Err(unsupported(self.site.at, "rounding ties away from zero")),
            _ => Flags::empty(),
        })
    }
}

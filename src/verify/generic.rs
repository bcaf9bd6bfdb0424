//! Checks generic instructions: first what `td/opcodes` says, then how one operand's type depends on another's.

use super::describe::describe_set;
use super::{Checker, Verdict, is_like, is_storable, require};
use crate::ir::slots::Slots;
use crate::ir::{ConstData, Operand, POISON_LANE, Space, Stage, Type, result_type};
use crate::tables::grammar::OperandKind;
use crate::tables::{Opcode, OperandRule, ResultRule, Traits, op};

fn describe_rule(rule: OperandRule) -> String {
    match rule {
        OperandRule::Value(types) => describe_set(types),
        OperandRule::Same => "of the type of the one before it".into(),
        OperandRule::Label => "a block".into(),
        OperandRule::Literal => "a literal".into(),
        OperandRule::TypeOperand => "a type".into(),
        OperandRule::Callee => "a function".into(),
        OperandRule::Text => "a string".into(),
        OperandRule::NodeOperand => "a node".into(),
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn generic(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        require!(
            self.stage < Stage::Select || op.extended().is_some(),
            "{op} is generic, but the module's stage is `select`"
        );
        self.listed_operands(op, operands)?;
        match op.info().result {
            ResultRule::Given(types) => {
                require!(types.contains(ty.class()), "{op} gives {}, not `{}`", describe_set(types), self.name(ty));
                let has_shape = !op.has(Traits::Elementwise)
                    || operands
                        .first()
                        .is_none_or(|&first| Type::BOOL.like(self.type_of(first)) == Type::BOOL.like(ty));
                require!(
                    has_shape,
                    "{op} keeps the lanes of {}, so it cannot give `{}`",
                    self.describe(operands[0]),
                    self.name(ty)
                );
            }
            _ => {
                let right = result_type(self.registry, op, |index| self.type_of(operands[index])).unwrap_or(ty);
                require!(is_like(right, ty), "this {op} gives `{}`, not `{}`", self.name(right), self.name(ty));
            }
        }
        self.relations(op, ty, operands)
    }

    #[inline]
    pub(super) fn listed_operands(&self, op: Opcode, operands: &[Operand]) -> Verdict {
        let rules = op.info().operands;
        let count_fits = operands.len() == rules.len() || (operands.len() > rules.len() && op.has(Traits::Variadic));
        require!(count_fits, "{op} takes {} operands, not {}", rules.len(), operands.len());
        let mut previous = Type::VOID;
        for (index, (&rule, &operand)) in rules.iter().zip(operands).enumerate() {
            let ty = self.type_of(operand);
            let fits = match (rule, operand) {
                (OperandRule::Value(types), _) => !ty.is_void() && types.contains(ty.class()),
                (OperandRule::Same, _) => {
                    let other = || self.describe(operand);
                    require!(
                        is_like(ty, previous),
                        "{op} needs operands of one type, but has `{}` and {}",
                        self.name(previous),
                        other()
                    );
                    true
                }
                (OperandRule::Label, Operand::Block(_))
                | (OperandRule::Literal, Operand::Lit(_))
                | (OperandRule::TypeOperand, Operand::Type(_))
                | (OperandRule::Callee, Operand::Func(_))
                | (OperandRule::Text, Operand::Str(_))
                | (OperandRule::NodeOperand, Operand::Node(_)) => true,
                _ => false,
            };
            require!(
                fits,
                "operand {} of {op} must be {}, not {}",
                index + 1,
                describe_rule(rule),
                self.describe(operand)
            );
            previous = ty;
        }
        Ok(())
    }

    /// Requires a value of type `ty`; `what` names its role.
    fn expect(&self, what: impl Fn() -> String, operand: Operand, ty: Type) -> Verdict {
        let fits = operand.is_value() && !ty.is_void() && is_like(self.type_of(operand), ty);
        require!(fits, "{} must be `{}`, not {}", what(), self.name(ty), self.describe(operand));
        Ok(())
    }

    fn relations(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        let first = operands.first().map_or(Type::VOID, |&first| self.type_of(first));
        let impossible = || format!("{op} cannot turn `{}` into `{}`", self.name(first), self.name(ty));
        let size = |ty: Type| self.registry.scalar_bits(ty) * ty.lanes();
        if let Some(space) = first.space().filter(|&space| space == Space::UniformConstant || space.is_read_only()) {
            let writes = matches!(op, op::G_STORE | op::G_STORE_IF | op::G_MEMCPY | op::G_MEMMOVE | op::G_MEMSET);
            require!(!writes, "memory in `{space:?}` cannot be written");
            require!(!op.has(Traits::IsAtomic), "memory in `{space:?}` has no atomics");
        }
        match op {
            op::G_PARAM | op::G_FORWARD | op::G_PARTS | op::G_TYPE_BUFFER | op::G_TYPE_PADDING => {
                Err(format!("{op} cannot stand in a block"))
            }
            op::G_TRUNC | op::G_FPTRUNC if ty.bits() > first.bits() => Err(impossible()),
            op::G_ZEXT | op::G_SEXT | op::G_FPEXT if ty.bits() < first.bits() => Err(impossible()),
            op::G_TRUNC | op::G_FPTRUNC | op::G_ZEXT | op::G_SEXT | op::G_FPEXT if ty.bits() == first.bits() => {
                Err(impossible())
            }
            op::G_BITCAST if size(ty) != size(first) => Err(impossible()),
            op::G_BITCAST if ty.space() != first.space() && self.stage < Stage::Legalize => Err(impossible()),
            op::G_BSWAP if !ty.bits().is_multiple_of(16) => Err(format!("{op} needs an even number of bytes")),
            op::G_SCMP | op::G_UCMP if ty.is_bool() => Err(format!("{op} needs a result of at least two bits")),
            op::G_SELECT | op::G_FPOWI | op::G_FLDEXP => {
                let other = self.type_of(operands[usize::from(op != op::G_SELECT)]);
                require!(
                    !other.is_vector() || other == other.like(ty),
                    "the lanes of `{}` do not match those of `{}`",
                    self.name(other),
                    self.name(ty)
                );
                Ok(())
            }
            op::G_FFREXP => match self.registry.struct_type(ty).map(|fields| &fields.members[..]) {
                Some(&[fraction, power]) if fraction == first && power.is_int() && power == power.like(first) => Ok(()),
                _ => Err(impossible()),
            },
            op::G_PERMUTE if ty != first.like(self.type_of(operands[1])) => Err(impossible()),
            op::G_LOAD_IF | op::G_STORE_IF => {
                let [mask, value] = [1, 2].map(|index| self.type_of(operands[index]));
                let is_alike = mask == Type::BOOL.like(first) && mask == Type::BOOL.like(value);
                require!(is_alike, "the operands of {op} differ in length");
                require!(is_storable(self.registry, value), "memory cannot hold `{}`", self.name(value));
                Ok(())
            }
            op::G_BUILTIN => super::spirv::literal(OperandKind::BuiltIn, operands[0]),
            op::G_CONSTRUCT | op::G_EXTRACT | op::G_INSERT | op::G_SHUFFLE => self.composite(op, ty, operands),
            op::G_COOPERATIVE_EXTRACT | op::G_COOPERATIVE_INSERT => {
                let element = if op == op::G_COOPERATIVE_EXTRACT { ty } else { self.type_of(operands[1]) };
                let fits = self.registry.cooperative_element(first) == Some(element);
                require!(fits, "`{}` is no cooperative matrix of `{}`", self.name(first), self.name(element));
                Ok(())
            }
            op::G_INSERT_DYNAMIC => self.expect(|| "the new lane".into(), operands[1], first.scalar()),
            op::G_VECREDUCE_FADD | op::G_VECREDUCE_FMUL => {
                self.expect(|| "the start".into(), operands[0], self.type_of(operands[1]).scalar())
            }
            op::G_ALLOCA
            | op::G_LOAD
            | op::G_STORE
            | op::G_MEMCPY
            | op::G_MEMMOVE
            | op::G_MEMSET
            | op::G_ATOMIC_LOAD => self.access(op, ty, operands),
            op::G_GEP => self.address(ty, operands),
            op::G_PHI | op::G_SWITCH | op::G_RET | op::G_CALL | op::G_CALL_INDIRECT | op::G_ROUTINE => {
                self.control(op, ty, operands)
            }
            op::G_LOOP_HINT => {
                require!(operands.iter().all(|operand| operand.as_lit().is_some()), "{op} takes only literals");
                super::spirv::fill(op.name(), Slots::of_kind(OperandKind::LoopControl), operands, false)
            }
            op::G_BRANCH_HINT => super::spirv::literal(OperandKind::SelectionControl, operands[0]),
            _ => Ok(()),
        }
    }

    fn composite(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        match (op, operands) {
            (op::G_EXTRACT, [composite, path @ ..]) => {
                let member = self.follow(self.type_of(*composite), path)?;
                require!(is_like(member, ty), "this {op} gives `{}`, not `{}`", self.name(member), self.name(ty));
            }
            (op::G_INSERT, [_, value, path @ ..]) => {
                self.expect(|| "the new member".into(), *value, self.follow(ty, path)?)?
            }
            (op::G_SHUFFLE, [source, _, lanes @ ..]) => {
                let source = self.type_of(*source);
                let gives = lanes.len() == ty.lanes() as usize && ty.scalar() == source.scalar();
                require!(gives, "{} lanes of `{}` do not make `{}`", lanes.len(), self.name(source), self.name(ty));
                let exists =
                    |lane: &Operand| lane.as_lit().is_some_and(|lane| lane < 2 * source.lanes() || lane == POISON_LANE);
                require!(lanes.iter().all(exists), "the lanes of {op} must be literals below {}", 2 * source.lanes());
            }
            _ => {
                require!(
                    ty.is_vector() || ty.is_aggregate(),
                    "{op} gives a vector or an aggregate, not `{}`",
                    self.name(ty)
                );
                let count = self.registry.member_count(ty);
                require!(
                    operands.len() as u64 == count,
                    "`{}` has {count} members, not {}",
                    self.name(ty),
                    operands.len()
                );
                for (index, &operand) in (0..).zip(operands) {
                    self.expect(
                        || format!("member {index}"),
                        operand,
                        self.registry.member(ty, index).unwrap_or(Type::VOID),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// The type at the end of a path of literals.
    fn follow(&self, composite: Type, path: &[Operand]) -> Result<Type, String> {
        path.iter().try_fold(composite, |ty, index| {
            let index = index.as_lit().ok_or("the path to a member is made of literals")?.into();
            let member = self.registry.member(ty, index).filter(|_| index < self.registry.member_count(ty));
            member.ok_or_else(|| format!("`{}` has no member {index}", self.name(ty)))
        })
    }

    fn access(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        for align in operands.iter().filter_map(|operand| operand.as_lit()) {
            // Structuring for Vulkan, which prints no alignment, promises none.
            let is_unstated = align == 0 && self.stage >= Stage::Legalize;
            require!(is_unstated || align.is_power_of_two(), "an alignment is a power of two, not {align}");
        }
        let value = match (op, operands) {
            (op::G_ALLOCA, [Operand::Type(value), _, count @ ..]) => {
                let is_count = |&count: &Operand| self.type_of(count).is_int() && !self.type_of(count).is_vector();
                require!(count.len() <= 1 && count.iter().all(is_count), "{op} takes at most one count, an integer");
                require!(ty.space() == Some(Space::Function), "{op} gives a pointer into `Function`");
                *value
            }
            (op::G_STORE, [_, value, _]) => self.type_of(*value),
            (op::G_LOAD | op::G_ATOMIC_LOAD, _) => ty,
            _ => return Ok(()),
        };
        require!(is_storable(self.registry, value), "memory cannot hold `{}`", self.name(value));
        Ok(())
    }

    fn address(&self, ty: Type, operands: &[Operand]) -> Verdict {
        let [base, Operand::Type(mut element), ref indices @ ..] = *operands else { return Ok(()) };
        require!(ty.space() == self.type_of(base).space(), "G_GEP stays in the address space of its base");
        require!(element.is_aggregate() || is_storable(self.registry, element), "`{}` has no size", self.name(element));
        let mut shape = Type::BOOL.like(self.type_of(base));
        for (position, &index) in indices.iter().enumerate() {
            let index_ty = self.type_of(index);
            require!(index_ty.is_int(), "an index must be an integer, not {}", self.describe(index));
            if index_ty.is_vector() {
                require!(
                    !shape.is_vector() || shape.lanes() == index_ty.lanes(),
                    "the vectors of G_GEP differ in length"
                );
                shape = shape.like(index_ty);
            }
            if position > 0 {
                let member = self.registry.member(element, self.registry.as_bits(index).unwrap_or(u64::MAX));
                element = member.ok_or_else(|| {
                    format!("index {} of G_GEP names no member of `{}`", position + 1, self.name(element))
                })?;
            }
        }
        require!(shape == Type::BOOL.like(ty), "this G_GEP cannot give `{}`", self.name(ty));
        Ok(())
    }

    fn control(&self, op: Opcode, ty: Type, operands: &[Operand]) -> Verdict {
        match (op, operands) {
            (op::G_PHI, _) => self.pairs(op, operands, ty),
            (op::G_SWITCH, [value, _, cases @ ..]) => {
                self.pairs(op, cases, self.type_of(*value))?;
                let is_number =
                    |&case: &_| matches!(self.registry.const_data(case), ConstData::Bits(_) | ConstData::Wide(_));
                let mut numbers: Vec<_> = cases.iter().filter_map(|case| case.as_const().filter(is_number)).collect();
                require!(2 * numbers.len() == cases.len(), "the cases of {op} must be constant numbers");
                numbers.sort_unstable();
                require!(numbers.array_windows().all(|[a, b]| a != b), "two cases of this {op} are the same");
                Ok(())
            }
            (op::G_RET, []) if self.result.is_void() => Ok(()),
            (op::G_RET, [value]) if !self.result.is_void() => {
                self.expect(|| "the value returned".into(), *value, self.result)
            }
            (op::G_RET, _) => Err(format!(
                "the function returns `{}`, but this {op} has {} values",
                self.name(self.result),
                operands.len()
            )),
            (op::G_CALL, [Operand::Func(callee), arguments @ ..]) => {
                let callee = self.functions.get(*callee).ok_or("a constant cannot call a function")?;
                let name = || self.registry.str(callee.symbol.name);
                let count = callee.params.len();
                require!(!callee.symbol.removed, "`{}` has been removed", name());
                let count_fits = arguments.len() == count || (callee.variadic && arguments.len() > count);
                require!(count_fits, "`{}` takes {count} arguments, not {}", name(), arguments.len());
                require!(
                    is_like(ty, callee.result),
                    "`{}` returns `{}`, not `{}`",
                    name(),
                    self.name(callee.result),
                    self.name(ty)
                );
                for (index, &argument) in arguments.iter().enumerate() {
                    let ty = callee.params.get(index).map_or_else(|| self.type_of(argument), |param| param.ty);
                    self.expect(|| format!("argument {} of `{}`", index + 1, name()), argument, ty)?;
                }
                self.no_token(op, ty, arguments)
            }
            (op::G_CALL_INDIRECT, _) => {
                let is_value = |&operand: &Operand| !self.type_of(operand).is_void();
                require!(operands.iter().all(is_value), "the arguments of {op} are values");
                self.no_token(op, ty, operands)
            }
            _ => {
                require!(!operands.iter().any(|operand| operand.as_block().is_some()), "{op} takes no block");
                self.no_token(op, ty, operands)
            }
        }
    }

    /// Requires pairs of a value of type `ty` and a block.
    fn pairs(&self, op: Opcode, operands: &[Operand], ty: Type) -> Verdict {
        let (pairs, rest) = operands.as_chunks();
        require!(
            rest.is_empty() && pairs.iter().all(|[_, block]| block.as_block().is_some()),
            "{op} takes pairs of a value and a block"
        );
        pairs.iter().try_for_each(|&[value, _]| self.expect(|| format!("each value of this {op}"), value, ty))
    }
}

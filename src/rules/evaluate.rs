//! Builds the result of a rule that has matched.

use cranelift_entity::PrimaryMap;

use super::hooks::Hooked;
use super::matcher::Bindings;
use crate::base::{Error, Func, Inst, Result};
use crate::ir::text::type_name;
use crate::ir::{self, Cursor, Flags, Operand, Operands, Settings, Type, fold, result_type};
use crate::tables::grammar::{self, Capability, Extension};
use crate::tables::schema::{Expr, Function, Rule, Term, Test};
use crate::tables::{Opcode, OperandRule, ResultRule, Traits, op};

/// Why evaluation gave no value.
pub enum Stop {
    /// A hook has dealt with the root.
    Done,
    Declined,
    Failed(Error),
}

pub type Evaluated<T = Operand> = std::result::Result<T, Stop>;
pub type RunHook<'a> = dyn FnMut(u16, &mut Cursor, &[Operand]) -> Result<Hooked> + 'a;

pub struct Evaluator<'a> {
    pub cursor: Cursor<'a>,
    pub functions: &'a PrimaryMap<Func, ir::Function>,
    pub rule: &'a Rule,
    pub root: Inst,
    pub bindings: &'a mut Bindings,
    pub run_hook: &'a mut RunHook<'a>,
    /// While a condition is tested, what does not fold is not built.
    pub folds_only: bool,
}

/// All but the operands of an instruction that is ready to be made.
struct Planned {
    op: Opcode,
    ty: Type,
    flags: Flags,
}

impl Evaluator<'_> {
    #[inline]
    pub fn passes_guards(&mut self, settings: Option<&Settings>) -> bool {
        self.rule.guards.iter().all(|guard| self.test(guard.test, settings) == Some(guard.expected))
    }

    /// `None` if it depends on `settings`, and there are none.
    #[inline(never)]
    fn test(&mut self, test: Test, settings: Option<&Settings>) -> Option<bool> {
        let device = settings.map(|settings| &settings.device);
        Some(match test {
            Test::Optimizing => settings?.optimize,
            Test::Version(major, minor) => major == 1 && minor <= device?.free().version.minor(),
            Test::Allowed(name) => {
                let device = device?;
                Extension::from_name(&self.rule.strings[usize::from(name)]).is_some_and(|it| device.allows(it))
            }
            Test::Supports(op) => device?.supports(Opcode(op)),
            Test::CanEmit(op) => device?.can_emit(Opcode(op)),
            Test::Offers(value) => device?.has_capability(Capability::from_value(value)?),
            Test::Holds(test) => self.holds(test.into()),
        })
    }

    fn holds(&mut self, test: usize) -> bool {
        self.folds_only = true;
        let value = self.value(&self.rule.result[test], Type::BOOL);
        self.folds_only = false;
        value.is_ok_and(|value| self.cursor.registry.as_bits(value).is_some_and(|bits| bits != 0))
    }

    /// The root itself becomes the result's last instruction, which keeps its register and its decorations.
    pub fn replace_root(&mut self) -> Evaluated<()> {
        let root = self.root;
        let ty = self.cursor.body[self.root].ty;
        let mut last = &self.rule.result[0];
        while let (Expr::Call(Function::Let), [steps @ .., end]) = (last.kind, &self.rule.result[last.children()]) {
            steps.iter().try_for_each(|step| self.value(step, ty).map(drop))?;
            last = end;
        }
        let value = if matches!(last.kind, Expr::Inst { .. }) {
            let mut operands = Operands::new();
            let Planned { op, ty: made, flags } = self.plan(last, ty, &mut operands)?;
            let Some(folded) = fold(self.cursor.registry, self.cursor.body, op, made, &operands, flags) else {
                self.check_type(made)?;
                self.cursor.body.mutate(root, op, &operands);
                let data = &mut self.cursor.body[root];
                (data.ty, data.flags) = (made, flags | (data.flags & Flags::NONUNIFORM));
                return Ok(());
            };
            folded
        } else {
            self.value(last, ty)?
        };
        if ty.is_void() {
            self.cursor.body.remove(root);
        } else {
            if self.rule.is_users {
                self.check_value(value)?;
            }
            self.check_type(self.cursor.type_of(value))?;
            self.cursor.body.replace(root, value);
        }
        Ok(())
    }

    fn check_type(&self, made: Type) -> Evaluated<()> {
        let wanted = self.cursor.body[self.root].ty;
        if made == wanted || wanted.is_void() || (made.is_pointer() && made.space() == wanted.space()) {
            return Ok(());
        }
        let [made, wanted] = [made, wanted].map(|ty| type_name(self.cursor.registry, ty));
        Err(self.mistake(&format!("gives {made} where {wanted} is wanted")))
    }

    pub(super) fn mistake(&self, what: &str) -> Stop {
        let Rule { name, file, line, .. } = self.rule;
        Stop::Failed(Error::malformed(self.cursor.loc, format!("rule `{name}` ({file}:{line}) {what}")))
    }

    /// `hint` is the type of a number that stands here.
    #[inline(always)]
    pub(super) fn value(&mut self, term: &Term<Expr>, hint: Type) -> Evaluated {
        match term.kind {
            Expr::Slot(slot) if term.slot == 0 => Ok(self.bindings.slots[usize::from(slot)]),
            Expr::Lit(word) if term.slot == 0 => Ok(Operand::Lit(word)),
            _ => self.any_value(term, hint),
        }
    }

    fn any_value(&mut self, term: &Term<Expr>, hint: Type) -> Evaluated {
        let registry = self.cursor.registry;
        let string = |index: u8| &self.rule.strings[usize::from(index)];
        let value = match term.kind {
            Expr::Slot(slot) => self.bindings.slots[usize::from(slot)],
            Expr::Int(value) => self.number(hint, value),
            Expr::Real(bits) => {
                registry.float(if hint.is_float() { hint } else { Type::F32 }, f64::from_bits(bits)).into()
            }
            Expr::Lit(word) => Operand::Lit(word),
            Expr::Enumerant(value) => self.cursor.u32(value),
            Expr::Text(index) => registry.intern_str(string(index)).into(),
            Expr::Scalar(element) => Type::first_in(element).into(),
            Expr::Refuse(why) => return Err(Stop::Failed(Error::unsupported(self.cursor.loc, &**string(why)))),
            Expr::Rest => return Err(self.mistake("uses the Rest as one value")),
            Expr::Call(function) => self.call(function, &self.rule.result[term.children()], hint)?,
            Expr::Hook(hook) => {
                let mut arguments = Operands::new();
                self.list(&self.rule.result[term.children()], Type::I32, &mut arguments)?;
                match (self.run_hook)(hook, &mut self.cursor, &arguments).map_err(Stop::Failed)? {
                    Hooked::Value(value) => value,
                    Hooked::Done => return Err(Stop::Done),
                    Hooked::Declined => return Err(Stop::Declined),
                }
            }
            Expr::Inst { .. } => {
                let mut operands = Operands::new();
                let Planned { op, ty, flags } = self.plan(term, hint, &mut operands)?;
                match self.folds_only {
                    true => fold(registry, self.cursor.body, op, ty, &operands, flags).ok_or(Stop::Declined)?,
                    false => self.cursor.build_with(op, ty, &operands, flags),
                }
            }
        };
        self.bindings.slots[usize::from(term.slot)] = value;
        Ok(value)
    }

    pub(super) fn number(&self, hint: Type, value: i64) -> Operand {
        match hint {
            _ if hint.is_float() => self.cursor.registry.float(hint, value as f64).into(),
            _ => self.cursor.int(if hint.is_numeric() { hint } else { Type::I32 }, value),
        }
    }

    #[inline]
    fn list(&mut self, terms: &[Term<Expr>], hint: Type, values: &mut Operands) -> Evaluated<()> {
        for term in terms {
            match term.kind {
                Expr::Rest => values.extend_from_slice(&self.bindings.rest),
                _ => values.push(self.value(term, hint)?),
            }
        }
        Ok(())
    }

    fn plan(&mut self, term: &Term<Expr>, hint: Type, operands: &mut Operands) -> Evaluated<Planned> {
        let Expr::Inst { op, flags, inherits, typed, .. } = term.kind else { return Err(Stop::Declined) };
        let op = Opcode(op);
        let mut terms = &self.rule.result[term.children()];
        let mut ty = hint;
        if let (true, [given, operands @ ..]) = (typed, terms) {
            let given = self.value(given, hint)?;
            (ty, terms) = (self.cursor.type_of(given), operands);
        }
        let mut needs_hints = false;
        let mut has_rest = false;
        for term in terms {
            needs_hints |= !matches!(term.kind, Expr::Slot(_) | Expr::Lit(_) | Expr::Hook(_));
            has_rest |= matches!(term.kind, Expr::Rest);
        }
        match op.is_generic() && needs_hints {
            true if has_rest => self.operands_with_rest(op, terms, ty, operands)?,
            true => self.generic_operands(op, terms, ty, operands)?,
            false => self.list(terms, ty, operands)?,
        }
        if operands.len() < op.info().operands.len() {
            return Err(self.mistake(&format!("gives {op} too few operands")));
        }
        if grammar::instruction(op.index()).is_some_and(|instruction| !instruction.has_type) {
            ty = Type::VOID;
        }
        let ty = result_type(self.cursor.registry, op, |index| self.cursor.type_of(operands[index])).unwrap_or(ty);
        let flags = if inherits { flags | self.cursor.body[self.root].flags } else { flags };
        if self.rule.is_users {
            self.check_inst(op, ty, operands)?;
        }
        Ok(Planned { op, ty, flags })
    }

    /// A number takes the type of the result, unless the opcode does not allow that in its place.
    fn operands_with_rest(
        &mut self,
        op: Opcode,
        terms: &[Term<Expr>],
        result: Type,
        values: &mut Operands,
    ) -> Evaluated<()> {
        for term in terms {
            let hint = match op.info().operands.get(values.len()) {
                Some(&OperandRule::Value(types)) if !result.is_in(types) => Type::first_in(types),
                _ => result,
            };
            self.list(std::slice::from_ref(term), hint, values)?;
        }
        Ok(())
    }

    /// Operands that must have one type are evaluated together, those with a type of their own first.
    fn generic_operands(
        &mut self,
        op: Opcode,
        terms: &[Term<Expr>],
        result: Type,
        values: &mut Operands,
    ) -> Evaluated<()> {
        let info = op.info();
        terms.iter().for_each(|_| values.push(Operand::Lit(0)));
        let mut start = 0;
        while start < terms.len() {
            let followers = info.operands.iter().skip(start + 1).take_while(|&&rule| rule == OperandRule::Same);
            let group = start..(start + 1 + followers.count()).min(terms.len());
            let shape = if start == 0 { result } else { self.cursor.type_of(values[0]) };
            let mut hint = match (info.result, info.operands.get(start)) {
                (ResultRule::OfOperand(leader), _) if usize::from(leader) == start => result,
                (_, Some(&OperandRule::Value(types))) => {
                    let scalar = Type::first_in(types);
                    if scalar.like(shape).is_in(types) && op.has(Traits::Elementwise) {
                        scalar.like(shape)
                    } else {
                        scalar
                    }
                }
                _ if op == op::G_CONSTRUCT => self.cursor.registry.member(result, start as u64).unwrap_or(Type::I32),
                _ => Type::I32,
            };
            for adapts in [false, true] {
                for index in group.clone().filter(|&index| terms[index].kind.adapts() == adapts) {
                    values[index] = self.value(&terms[index], hint)?;
                    hint = self.cursor.type_of(values[index]);
                }
            }
            start = group.end;
        }
        Ok(())
    }
}

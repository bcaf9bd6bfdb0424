//! Turns a rule's pattern into small functions that it matches, one for each way of giving it types.

use crate::base::{Func, Inst, Loc};
use crate::ir::{
    self, Body, ConstData, Cursor, Flags, Function, Linkage, Module, Operand, Operands, Param, Registry, Settings,
    Space, Symbol, Type, result_type,
};
use crate::tables::schema::{Expr, Pattern, Rule, Term};
use crate::tables::{Opcode, OperandRule, ResultRule, RuleSet, Traits, TypeSet, op};
use crate::verify;

/// A pattern with more ways than this to give it types is not covered.
const MAX_TYPINGS: usize = 5000;
pub const POINTER_BITS: u32 = 64;

/// A function of one block that returns `root`.
pub struct Instance {
    pub module: Module,
    pub func: Func,
    pub root: Inst,
    /// For a rule that is found by name, `root` is a `G_INTRINSIC`.
    pub overload: Option<Overload>,
}

/// One way to call a builtin or an intrinsic.
pub struct Overload {
    pub meaning: Rule,
    pub signs: Vec<TypeSet>,
}

/// A pattern with its `Rest`s spelled out.
pub struct Shape<'r> {
    rule: &'r Rule,
    terms: Vec<Term<Pattern>>,
    /// For each term, the instruction that it is an operand of and its position there.
    places: Vec<Option<(usize, usize)>>,
}

impl<'r> Shape<'r> {
    /// The error says why the rule is not covered.
    pub fn of(rule: &'r Rule) -> Result<Shape<'r>, String> {
        let mut shape = Shape { rule, terms: vec![rule.pattern[0]], places: vec![None] };
        let mut index = 0;
        while let Some(&term) = shape.terms.get(index) {
            match term.kind {
                Pattern::Inst { op, .. } => shape.add_operands(index, Opcode(op), &rule.pattern[term.children()])?,
                Pattern::Int(_) => {}
                _ if shape.is_literal(index) => return Err("it matches any literal or type".to_owned()),
                _ => {}
            }
            index += 1;
        }
        Ok(shape)
    }

    fn add_operands(&mut self, index: usize, op: Opcode, operands: &[Term<Pattern>]) -> Result<(), String> {
        if !op.has(Traits::Pure) || op.is_phi() || op == op::G_PARAM {
            return Err(format!("{op} is no function of its operands"));
        }
        let mut operands = operands.to_vec();
        if operands.pop_if(|last| last.kind == Pattern::Rest).is_some() {
            let count = match crate::tables::grammar::instruction(op.index()) {
                Some(instruction) => instruction.operands().len(),
                None if op.has(Traits::Variadic) => return Err("it matches any number of operands".to_owned()),
                None => op.info().operands.len(),
            };
            operands.resize(count, Term { kind: Pattern::Operand(TypeSet::all()), first: 0, count: 0, slot: 0 });
        }
        (self.terms[index].first, self.terms[index].count) = (self.terms.len() as u16, operands.len() as u8);
        self.places.extend((0..operands.len()).map(|position| Some((index, position))));
        self.terms.extend(operands);
        Ok(())
    }

    fn opcode(&self, index: usize) -> Option<Opcode> {
        if let Pattern::Inst { op, .. } = self.terms[index].kind { Some(Opcode(op)) } else { None }
    }

    pub fn has_spirv(&self) -> bool {
        (0..self.terms.len()).any(|index| self.opcode(index).is_some_and(|op| !op.is_generic()))
    }

    fn is_literal(&self, index: usize) -> bool {
        let Some((Some(op), position)) = self.places[index].map(|(user, at)| (self.opcode(user), at)) else {
            return false;
        };
        match op.info().operands.get(position) {
            Some(rule) => !matches!(rule, OperandRule::Value(_) | OperandRule::Same),
            None => matches!(op, op::G_SHUFFLE | op::G_EXTRACT | op::G_INSERT),
        }
    }

    /// Whether the last of `types` suits its term and those before it. The verifier judges the rest.
    fn fits(&self, types: &[Type]) -> bool {
        let index = types.len() - 1;
        let ty = types[types.len() - 1];
        let own = match self.terms[index].kind {
            Pattern::Inst { op, types } => {
                ty.is_in(types) && !matches!(Opcode(op).info().result, ResultRule::Given(set) if !ty.is_in(set))
            }
            Pattern::Operand(types) | Pattern::Constant(types) => ty.is_in(types),
            Pattern::Again(slot) => self.terms.iter().zip(types).all(|(term, &other)| term.slot != slot || other == ty),
            Pattern::Int(_) => ty.is_int(),
            _ => ty.is_float(),
        };
        let Some((user, position)) = self.places[index] else { return own };
        let (Some(op), result) = (self.opcode(user), types[user]) else { return own };
        own && match (op, op.info().operands.get(position), op.info().result) {
            (op::CL_s_upsample | op::CL_u_upsample, ..) => ty.bits() * 2 == result.bits(),
            (op::OpAll | op::OpAny, ..) => ty.is_vector() && ty.is_bool() && result == Type::BOOL,
            (op::OpDot, ..) => ty.is_vector() && ty.scalar() == result && (position == 0 || ty == types[index - 1]),
            (op::CL_ilogb, ..) => ty.is_float() && result == Type::I32.like(ty),
            (op::CL_select, ..) if position == 2 => ty == result.as_int(),
            _ if !op.is_generic() && position == 0 && is_comparison(op) => result == Type::BOOL.like(ty),
            _ if !op.is_generic() && position == 0 => ty == result,
            _ if !op.is_generic() => ty == types[index - 1],
            (op::G_INSERT | op::G_INSERT_DYNAMIC, ..) if position == 1 => ty == result.scalar(),
            (_, _, ResultRule::OfOperand(leader)) if usize::from(leader) == position && ty != result => false,
            (_, Some(&OperandRule::Value(set)), _) => ty.is_in(set),
            (_, Some(OperandRule::Same), _) => ty == types[index - 1],
            _ => ty == result.scalar(),
        }
    }

    fn typings(&self, choices: &[Type]) -> Option<Vec<Vec<Type>>> {
        let mut typings = vec![Vec::new()];
        for index in 0..self.terms.len() {
            // The operands decide these.
            let is_pair = self.opcode(index).is_some_and(|op| matches!(op.info().result, ResultRule::WithFlag(_)));
            let is_free = !is_pair && !self.is_literal(index);
            let options = if is_free { choices } else { &[Type::VOID] };
            let longer = typings
                .iter()
                .flat_map(|start: &Vec<Type>| options.iter().map(move |&ty| [&start[..], &[ty]].concat()));
            typings = longer.filter(|types| !is_free || self.fits(types)).collect();
            if typings.len() > MAX_TYPINGS {
                return None;
            }
        }
        Some(typings)
    }

    /// Every well-typed instance whose widest number has `width` bits: on scalars or, if there are none, on the
    /// shortest vectors that will do.
    pub fn instances(&self, width: u32, settings: &Settings) -> Vec<Instance> {
        let widths =
            [1, if width == 8 { 4 } else { 8 }, 16, 32, 64].into_iter().filter(|&bits| bits < width).chain([width]);
        let floats = widths.clone().filter(|bits| matches!(bits, 16 | 32 | 64)).map(Type::float);
        let resizes = [RuleSet::Widenings, RuleSet::Narrowings].contains(&RuleSet(self.rule.set));
        let pointer =
            (width == POINTER_BITS && !resizes && !self.has_spirv()).then_some(Type::pointer(Space::CrossWorkgroup));
        let scalars: Vec<Type> = widths.map(Type::int).chain(floats).chain(pointer).collect();
        let on_lanes = |lanes: u32| -> Vec<Instance> {
            let choices: Vec<Type> = match lanes {
                0 => scalars.clone(),
                _ => (scalars.iter().filter(|ty| ty.bits() == width || ty.is_bool()))
                    .flat_map(|&ty| [ty, ty.vector(lanes)])
                    .collect(),
            };
            let typings = self.typings(&choices).unwrap_or_default();
            let is_widest = |ty: &Type| (ty.bits() == width && (ty.is_int() || !resizes)) || ty.is_pointer();
            let typings = typings.iter().filter(|types| types.iter().any(is_widest));
            let instances = typings
                .flat_map(|types| self.root_flags(types[0].is_float()).filter_map(|flags| self.build(types, flags)));
            instances
                .filter_map(|mut it| {
                    verify::run(&mut it.module, settings, crate::ir::Properties::empty()).is_ok().then_some(it)
                })
                .collect()
        };
        [0, 2, 3, 4, 8, 16].into_iter().map(on_lanes).find(|instances| !instances.is_empty()).unwrap_or_default()
    }

    /// A rule that passes the root's flags on must be right with each of them.
    fn root_flags(&self, gives_float: bool) -> impl Iterator<Item = Flags> {
        let inherits = self.rule.result.iter().any(|term| matches!(term.kind, Expr::Inst { inherits: true, .. }));
        let possible = match Opcode(self.rule.root()) {
            _ if !inherits => Flags::empty(),
            op::G_ADD | op::G_SUB | op::G_MUL | op::G_SHL | op::G_TRUNC => Flags::NSW | Flags::NUW,
            op::G_UDIV | op::G_SDIV | op::G_LSHR | op::G_ASHR => Flags::EXACT,
            op::G_OR => Flags::DISJOINT,
            op::G_ZEXT => Flags::NNEG,
            _ if gives_float => Flags::NNAN | Flags::NINF | Flags::NSZ,
            _ => Flags::empty(),
        };
        [Flags::empty()].into_iter().chain((possible - self.rule.forbids).iter())
    }

    fn build(&self, types: &[Type], flags: Flags) -> Option<Instance> {
        Instance::new(|cursor| {
            let root = self.operand(cursor, types, 0, &mut [None; Rule::SLOTS])?.as_reg()?;
            cursor.body[root].flags |= flags;
            Some(root)
        })
    }

    fn operand(
        &self,
        cursor: &mut Cursor,
        types: &[Type],
        index: usize,
        slots: &mut [Option<Operand>],
    ) -> Option<Operand> {
        let registry = cursor.registry;
        let term = self.terms[index];
        let ty = types[index];
        let operand = match term.kind {
            Pattern::Inst { op, .. } => {
                let operands = term.children().map(|child| self.operand(cursor, types, child, slots));
                let operands: Operands = operands.collect::<Option<_>>()?;
                let given =
                    result_type(registry, Opcode(op), |at| operands.get(at).map_or(ty, |&it| cursor.type_of(it)));
                let inst = cursor.insert(Opcode(op), given.filter(|_| ty.is_void()).unwrap_or(ty), &operands);
                cursor.body[inst].flags = self.rule.needs;
                inst.into()
            }
            Pattern::Operand(_) => cursor.body.add_param(ty, Loc::UNKNOWN).into(),
            Pattern::Constant(_) => unknown_constant(registry, ty, index).into(),
            Pattern::Again(slot) => slots[usize::from(slot)]?,
            Pattern::Int(value) if ty.is_void() => Operand::Lit(value as u32),
            Pattern::Int(value) => registry.int(ty, value).into(),
            Pattern::Real(bits) => registry.float(ty, f64::from_bits(bits)).into(),
            Pattern::Text(_) | Pattern::Rest => return None,
        };
        slots[usize::from(term.slot)] = Some(operand);
        Some(operand)
    }
}

/// The grammar does not say which of SPIR-V's instructions give booleans, but their meanings do.
fn is_comparison(op: Opcode) -> bool {
    let meanings = crate::tables::rules::TABLES[usize::from(RuleSet::Meanings.0)].for_opcode(op);
    let compares = |op| Opcode(op).info().result == ResultRule::BoolLikeFirst;
    meanings.iter().any(|rule| matches!(rule.result[0].kind, Expr::Inst { op, .. } if compares(op)))
}

/// A specialization constant matches as a constant does, yet has no value for anything to fold.
fn unknown_constant(registry: &Registry, ty: Type, number: usize) -> crate::base::Const {
    let default = registry.null(ty.scalar());
    let lane =
        |lane: u32| registry.intern_const(ty.scalar(), ConstData::Spec { id: number as u32 * 16 + lane, default });
    if ty.is_vector() { registry.composite(ty, &(0..ty.lanes()).map(lane).collect::<Vec<_>>()) } else { lane(0) }
}

impl Instance {
    /// `fill` adds the parameters and the instructions, and gives the root.
    pub fn new(fill: impl FnOnce(&mut Cursor) -> Option<Inst>) -> Option<Instance> {
        let mut module = Module::new(String::new(), POINTER_BITS);
        let mut body = Body::default();
        let block = body.create_block();
        body.append_block(block);
        let mut cursor = Cursor::at_end(&mut body, &module.registry, block, Loc::UNKNOWN);
        let root = fill(&mut cursor)?;
        cursor.insert(op::G_RET, Type::VOID, &[root.into()]);
        let symbol = Symbol::new(module.registry.intern_str("pattern"), Linkage::External, Loc::UNKNOWN);
        let params = body.params.iter().map(|&param| Param::new(body[param].ty)).collect();
        let func = module.add_function(Function::new(symbol, body[root].ty, params));
        module.bodies[func] = body;
        Some(Instance { module, func, root, overload: None })
    }

    /// Its body, or what a rule made of that, as MIR text.
    pub fn listing(&self, body: &Body) -> String {
        let mut printer = ir::text::Printer::new(&self.module);
        let mut text = String::new();
        for inst in body.all_insts() {
            text += "  ";
            printer.inst(&mut text, body, inst);
            text += "\n";
        }
        text
    }
}

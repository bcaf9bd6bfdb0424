//! What OpenCL's images and samplers can do and Vulkan's cannot.
//!
//! ```text
//! a literal sampler                         =>    a variable in set 1, which the host fills from the reflection
//! OpImageQueryOrder, OpImageQueryFormat     =>    specialization constants
//! unnormalized %at on a 3D or array image   =>    %at / size, with a normalized sampler
//! one sampler for floats and for integers   =>    two literals, or a select of the border; Vulkan's is of one kind
//! ```

use cranelift_entity::EntitySet;
use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::resources::resource;
use super::sampling::{CL_R, CL_SNORM_INT8, LINEAR, NORMALIZED, Reading, Usage};
use super::sources::{Shadows, argument_of, loaded_from};
use crate::base::{Const, Error, Func, Global, Inst, Result};
use crate::ir::transform::place_for_operand;
use crate::ir::{
    Body, ConstData, Cursor, GlobalData, Implicit, Kind, Module, Operand, Registry, Settings, Space, Type,
};
use crate::tables::grammar::spv::SamplerAddressingMode;
use crate::tables::op;

/// The set of the samplers that are no arguments.
const SAMPLER_SET: u32 = 1;

#[derive(Default)]
struct Samplers {
    literals: HashMap<Const, Global>,
    /// What each literal's variable stood for before any use changed it.
    settings: HashMap<Global, Const>,
    variants: HashMap<(Global, Usage), Global>,
    /// The variables that are some variant already.
    claimed: HashSet<Global>,
    /// The arguments that the host makes normalized, whatever they are meant to be.
    scaled: HashSet<Global>,
    /// The arguments that read both floats and integers. Their border is for floats.
    mixed: HashSet<Global>,
    count: u32,
}

pub fn run(module: &mut Module, _: &Settings) -> Result<()> {
    if !module.registry.has_images_or_samplers() {
        return Ok(());
    }
    let mut samplers = Samplers::default();
    let mut readings = Vec::new();
    let mut literals = EntitySet::new();
    let constants = (0..module.registry.const_count() as u32).map(Const::from_u32);
    literals.extend(constants.filter(|&constant| is_literal_sampler(&module.registry, constant)));
    for func in module.bodies.keys() {
        let Module { registry, bodies, .. } = module;
        let body = &mut bodies[func];
        for inst in body.users_of_constants(|constant| literals.contains(constant)) {
            samplers.load_literals(body, registry, inst);
        }
        let mut queries = Vec::new();
        let is_wanted =
            |opcode| matches!(opcode, op::OpImageQueryOrder | op::OpImageQueryFormat | op::OpImageSampleExplicitLod);
        if !body.may_have_any(is_wanted) {
            continue;
        }
        body.all_insts().filter(|&inst| is_wanted(body[inst].op)).for_each(|inst| match body[inst].op {
            op::OpImageSampleExplicitLod => readings.extend(Reading::of(body, registry, inst).map(|it| (func, it))),
            _ => queries.push(inst),
        });
        answer_queries(module, func, &queries)?;
    }
    for readings in readings.chunk_by_mut(|a, b| a.0 == b.0) {
        samplers.find_mixed(module, readings);
        // These decide which arguments are scaled, for all their uses.
        readings.sort_by_key(|(_, reading)| !reading.usage.is_layered);
        let mut shadows = HashMap::new();
        for (func, reading) in &*readings {
            samplers.adapt(module, *func, reading, shadows.entry(reading.usage).or_default());
        }
        module.bodies[readings[0].0].commit();
    }
    Ok(())
}

fn is_literal_sampler(registry: &Registry, constant: Const) -> bool {
    registry.const_type(constant).kind() == Kind::Sampler
        && matches!(registry.const_data(constant), ConstData::Op { .. })
}

fn answer_queries(module: &mut Module, func: Func, queries: &[Inst]) -> Result<()> {
    let Module { registry, functions, bodies, host, .. } = module;
    let body = &mut bodies[func];
    let mut shadows: [Shadows; 2] = Default::default();
    for &query in queries {
        let is_order = body[query].op == op::OpImageQueryOrder;
        let answer =
            shadows[usize::from(is_order)].of(body, registry, body.operand(query, 0), Type::I32, |body, source| {
                let argument =
                    argument_of(functions[func].entry.as_ref()?, registry, loaded_from(body, registry, source)?)?;
                let value =
                    if is_order { Implicit::ChannelOrder { argument } } else { Implicit::ChannelType { argument } };
                Some(host.constant(registry, value))
            });
        let why = "on Vulkan only an image that is an argument of the kernel has a channel order and a channel type";
        let answer = answer.ok_or_else(|| Error::unsupported(body[query].loc, why))?;
        let mut cursor = Cursor::before(body, registry, query);
        let number = cursor.op_imm(op::G_SUB, answer, if is_order { CL_R } else { CL_SNORM_INT8 });
        let number = cursor.zext_or_trunc(cursor.body[query].ty, number);
        body.replace(query, number);
    }
    body.commit();
    Ok(())
}

impl Samplers {
    fn find_mixed(&mut self, module: &mut Module, readings: &[(Func, Reading)]) {
        self.mixed.clear();
        if readings.windows(2).all(|pair| pair[0].1.usage.is_integer == pair[1].1.usage.is_integer) {
            return;
        }
        let registry = &module.registry;
        let mut seen: [(Shadows, HashSet<Global>); 2] = Default::default();
        for (func, reading) in readings {
            let body = &mut module.bodies[*func];
            let (shadows, globals) = &mut seen[usize::from(reading.usage.is_integer)];
            shadows.of(body, registry, body.operand(reading.pair, 1), Type::BOOL, |body, source| {
                globals
                    .extend(loaded_from(body, registry, source).filter(|global| !self.settings.contains_key(global)));
                Some(registry.bool(false).into())
            });
        }
        self.mixed = &seen[0].1 & &seen[1].1;
        self.scaled.extend(&self.mixed);
    }

    /// Each literal gets a variable whose initializer keeps its settings for the reflection.
    fn load_literals(&mut self, body: &mut Body, registry: &mut Registry, inst: Inst) {
        for slot in 0..body.operands(inst).len() {
            let sampler = body.operands(inst)[slot].as_const();
            let Some(sampler) = sampler.filter(|&sampler| is_literal_sampler(registry, sampler)) else { continue };
            let ty = registry.const_type(sampler);
            let global = self.literals.get(&sampler).copied().unwrap_or_else(|| {
                let data = resource(
                    registry.intern_str("sampler"),
                    body[inst].loc,
                    ty,
                    Space::UniformConstant,
                    SAMPLER_SET,
                    None,
                );
                let global = self.add(registry, GlobalData { init: Some(sampler), ..data });
                self.settings.insert(global, sampler);
                *self.literals.entry(sampler).or_insert(global)
            });
            let mut cursor = Cursor::before(body, registry, place_for_operand(body, inst, slot));
            body.operands_mut(inst)[slot] = cursor.load(ty, registry.address_of(global).into(), 1);
        }
    }

    fn add(&mut self, registry: &mut Registry, data: GlobalData) -> Global {
        self.count += 1;
        registry.globals.push(GlobalData { implicit_binding: Some(self.count - 1), ..data })
    }

    /// The addressing mode, whether it is normalized, and whether it is linear.
    fn literal(&self, registry: &Registry, global: Global) -> Option<[u32; 3]> {
        let ConstData::Op { operands, .. } = registry.const_data(*self.settings.get(&global)?) else { return None };
        let [Operand::Lit(a), Operand::Lit(b), Operand::Lit(c)] = operands[..] else { return None };
        Some([a, b, c])
    }

    /// The variable that serves `usage` for the sampler in `global`. The first use takes `global` itself.
    fn variant(&mut self, registry: &mut Registry, global: Global, mut usage: Usage) -> Global {
        let literal = self.literal(registry, global);
        // Only what changes the host's sampler tells variants apart.
        usage.is_layered &= literal.is_some_and(|[_, normalized, _]| normalized == 0);
        usage.is_integer &= literal.is_none_or(|[addressing, ..]| addressing == SamplerAddressingMode::Clamp);
        usage.is_integer &= !self.mixed.contains(&global);
        if let Some(&known) = self.variants.get(&(global, usage)) {
            return known;
        }
        let own = &registry.globals[global];
        let ty = own.ty;
        let init = self.settings.get(&global).copied();
        let mut variant = global;
        if !self.claimed.insert(global) {
            let data = resource(own.symbol.name, own.symbol.loc, ty, Space::UniformConstant, SAMPLER_SET, None);
            variant = self.add(registry, GlobalData { init, ..data });
        }
        if let Some([addressing, _, linear]) = literal.filter(|_| usage.is_layered) {
            let operands = [addressing, 1, linear].map(Operand::Lit).into();
            registry.globals[variant].init =
                Some(registry.intern_const(ty, ConstData::Op { op: op::OpConstantSampler, operands }));
        }
        registry.globals[variant].integer_border = usage.is_integer;
        *self.variants.entry((global, usage)).or_insert(variant)
    }

    /// `shadows` are those of the flags, the variants and the channel orders, for this usage.
    fn adapt(&mut self, module: &mut Module, func: Func, reading: &Reading, shadows: &mut [Shadows; 3]) {
        let Module { registry, functions, bodies, host, .. } = module;
        let body = &mut bodies[func];
        let sampler = body.operand(reading.pair, 1);
        let usage = reading.usage;
        let argument = |registry: &Registry, global| argument_of(functions[func].entry.as_ref()?, registry, global);
        // Variants are globals, which cannot be added while instructions are; so their loads get addresses afterwards.
        let mut loads = SmallVec::<[_; 2]>::new();
        let ty = body.type_of(registry, sampler);
        let variant = shadows[1].of(body, registry, sampler, ty, |body, source| {
            let global = loaded_from(body, registry, source)
                .filter(|&it| self.settings.contains_key(&it) || argument(registry, it).is_some());
            let (Some(global), Some(load)) = (global, source.as_reg()) else { return Some(source) };
            let copy = Cursor::before(body, registry, load).load(ty, registry.address_of(global).into(), 1);
            loads.extend(copy.as_reg().map(|copy| (copy, global)));
            Some(copy)
        });
        for (load, global) in loads {
            let variant = self.variant(registry, global, usage);
            body.operands_mut(load)[0] = registry.address_of(variant).into();
        }
        let as_given = Operand::from(registry.u32(NORMALIZED));
        let flags = shadows[0].of(body, registry, sampler, Type::I32, |body, source| {
            let Some(global) = loaded_from(body, registry, source) else { return Some(as_given) };
            Some(match (self.literal(registry, global), argument(registry, global)) {
                (Some([_, 0, linear]), _) if usage.is_layered => {
                    registry.u32(if linear == 0 { 0 } else { LINEAR }).into()
                }
                (None, Some(argument)) if usage.is_layered || self.scaled.contains(&global) => {
                    self.scaled.insert(global);
                    host.constant(registry, Implicit::SamplerFlags { argument })
                }
                _ => as_given,
            })
        });
        let mut cursor = Cursor::before(body, registry, reading.inst);
        let flags = flags.filter(|&flags| flags != as_given);
        let at = flags.map(|flags| reading.normalized(&mut cursor, flags));
        let operands = [cursor.body.operand(reading.pair, 0), variant.unwrap_or(sampler)];
        let pair = cursor.build(op::OpSampledImage, cursor.body[reading.pair].ty, &operands);
        let operands = body.operands_mut(reading.inst);
        operands[0] = pair;
        operands[1] = at.unwrap_or(operands[1]);
        let ty = body[reading.inst].ty;
        if let Some(flags) =
            flags.filter(|_| usage.is_integer && !self.mixed.is_empty() && (ty.lanes(), ty.bits()) == (4, 32))
        {
            let order = shadows[2].of(body, registry, body.operand(reading.pair, 0), Type::I32, |body, source| {
                let argument = loaded_from(body, registry, source).and_then(|global| argument(registry, global));
                Some(argument.map_or(registry.u32(0).into(), |argument| {
                    host.constant(registry, Implicit::ChannelOrder { argument })
                }))
            });
            reading.select_border(body, registry, flags, order.unwrap_or(registry.u32(0).into()));
        }
    }
}

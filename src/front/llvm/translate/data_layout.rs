//! A module's `target datalayout`.
//!
//! A SPIR-V kernel cannot state a layout, and LLVM too requires a module's to be that of its code generator. So another
//! layout is an error, but only where it moves something that the module uses.

use std::collections::BTreeMap;

use hashbrown::{HashMap, HashSet};

use super::types::{SPACES, spelling};
use crate::base::{Const, Error, Loc, Result};
use crate::front::llvm::{malformed, unsupported};
use crate::ir::{ConstData, Module, Operand, Registry, Type, TypeData, round_up};
use crate::tables::op;

/// In bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Extent {
    size: u64,
    align: u64,
}

impl Extent {
    fn new(unpadded: u64, align: u64) -> Extent {
        Extent { size: round_up(unpadded, align), align }
    }

    fn in_spirv(registry: &Registry, ty: Type) -> Extent {
        Extent { size: registry.size_of(ty), align: registry.align_of(ty) }
    }
}

pub(super) struct DataLayout {
    /// Alignments in bytes, by widths in bits.
    integers: BTreeMap<u64, u64>,
    floats: BTreeMap<u64, u64>,
    vectors: BTreeMap<u64, u64>,
    struct_align: u64,
    /// By address space.
    pointers: BTreeMap<u64, Extent>,
}

impl DataLayout {
    /// `None` if `text` is empty, or lays out every type as SPIR-V does.
    pub fn if_foreign(text: &str, registry: &Registry, at: usize) -> Result<Option<DataLayout>> {
        const CLANGS: &str = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024";
        if text.is_empty() || matches!(text.strip_prefix(CLANGS), Some("" | "-G1" | "-n8:16:32:64" | "-n8:16:32:64-G1"))
        {
            return Ok(None);
        }
        let mut layout = DataLayout {
            integers: [(8, 1), (16, 2), (32, 4), (64, 4)].into(),
            floats: BTreeMap::new(),
            vectors: BTreeMap::new(),
            struct_align: 1,
            pointers: [(0, Extent::new(8, 8))].into(),
        };
        for part in text.split('-') {
            if part == "E" {
                return Err(unsupported(at, "a big-endian data layout"));
            }
            layout.note(part).ok_or_else(|| malformed(at, format!("`{part}` is no part of a data layout")))?;
        }
        // The module is being compiled for another width of pointers, as `--mtriple` may ask.
        if layout.pointers[&0].size != u64::from(registry.pointer_bits() / 8) {
            layout.pointers.clear();
        }
        Ok((!layout.is_spirvs(registry)).then_some(layout))
    }

    /// Parts that bear on no size or offset are passed over.
    fn note(&mut self, part: &str) -> Option<()> {
        let Some((kind @ ("i" | "f" | "v" | "a" | "p"), fields)) = part.split_at_checked(1) else { return Some(()) };
        let mut fields = fields.split(':');
        // An address space may have flags before its number, and a name after it.
        let subject = fields.next()?.trim_start_matches(['u', 'e']).split('(').next()?;
        let subject = if subject.is_empty() { 0 } else { subject.parse::<u32>().ok()?.into() };
        let mut bytes = || Some(u64::from(fields.next()?.parse::<u32>().ok()?).div_ceil(8).max(1));
        match kind {
            "i" => _ = self.integers.insert(subject, bytes()?),
            "f" => _ = self.floats.insert(subject, bytes()?),
            "v" => _ = self.vectors.insert(subject, bytes()?),
            "a" => self.struct_align = bytes()?,
            _ => _ = self.pointers.insert(subject, Extent::new(bytes()?, bytes()?)),
        }
        Some(())
    }

    fn is_spirvs(&self, registry: &Registry) -> bool {
        let natural = |bits: u64| bits.div_ceil(8).next_power_of_two();
        let pointer = Extent::in_spirv(registry, registry.size_type());
        self.integers.iter().all(|(&bits, &align)| align == natural(bits).min(8))
            && self.floats.iter().all(|(&bits, &align)| bits > 64 || align == natural(bits))
            && self.vectors.iter().all(|(&bits, &align)| align == natural(bits))
            && self.struct_align == 1
            && self.pointers.iter().all(|(&space, &extent)| space >= SPACES.len() as u64 || extent == pointer)
    }

    /// Of a number, a pointer or a vector; `None` where the layout has nothing to say.
    fn extent(&self, registry: &Registry, ty: Type) -> Option<Extent> {
        let space = SPACES.iter().position(|&space| Some(space) == ty.scalar().space());
        let pointer = space.and_then(|space| self.pointers.get(&(space as u64)).or(self.pointers.get(&0)));
        let lane_bits = pointer.map_or(registry.scalar_bits(ty).into(), |pointer| pointer.size * 8);
        let bits = lane_bits * u64::from(ty.lanes());
        let align = if ty.is_vector() {
            self.vectors.get(&bits).copied().unwrap_or(bits.div_ceil(8).next_power_of_two())
        } else if ty.is_int() {
            *self.integers.range(bits..).next().or(self.integers.last_key_value())?.1
        } else if ty.is_float() {
            *self.floats.get(&bits)?
        } else {
            pointer?.align
        };
        Some(Extent::new(bits.div_ceil(8), align))
    }

    /// Refuses a module that uses a size or an offset on which this layout and SPIR-V's differ.
    pub fn check(&self, module: &Module) -> Result<()> {
        let registry = &module.registry;
        let mut checker = Checker { layout: self, registry, extents: HashMap::new(), constants: HashSet::new() };
        for (_, global) in registry.live_globals() {
            let checked = checker.in_memory(global.ty).and_then(|()| checker.constants(global.init.into_iter()));
            checked.map_err(|error| error.or_at(global.symbol.loc))?;
        }
        for (body, inst) in module.bodies.values().flat_map(|body| body.all_insts().map(move |inst| (body, inst))) {
            let operands = body.operands(inst);
            let checked = match (body[inst].op, operands) {
                (op::G_GEP, _) => checker.address(operands),
                (op::G_ALLOCA, &[Operand::Type(ty), ..]) => checker.in_memory(ty),
                (op::G_LOAD, _) => checker.in_memory(body[inst].ty),
                (op::G_STORE, &[_, value, _]) => checker.in_memory(body.type_of(registry, body.resolve(value))),
                _ => Ok(()),
            };
            let constants = operands.iter().filter_map(|operand| operand.as_const());
            checked.and_then(|()| checker.constants(constants)).map_err(|error| error.or_at(body[inst].loc))?;
        }
        Ok(())
    }
}

struct Checker<'a> {
    layout: &'a DataLayout,
    registry: &'a Registry,
    /// Of the aggregates whose members are known to lie where SPIR-V has them.
    extents: HashMap<Type, Extent>,
    constants: HashSet<Const>,
}

impl Checker<'_> {
    /// The padding after a number or a vector matters only between neighbours.
    fn in_memory(&mut self, ty: Type) -> Result<()> {
        if ty.is_numeric() { Ok(()) } else { self.same_size(ty).map(drop) }
    }

    fn address(&mut self, operands: &[Operand]) -> Result<()> {
        match *operands {
            [_, Operand::Type(element), first, ..] if self.registry.as_bits(first) == Some(0) => {
                self.extent(element).map(drop)
            }
            [_, Operand::Type(element), ..] => self.same_size(element).map(drop),
            _ => Ok(()),
        }
    }

    /// Checks the addresses that constant expressions compute.
    fn constants(&mut self, roots: impl Iterator<Item = Const>) -> Result<()> {
        let mut pending: Vec<Const> = roots.filter(|&root| self.constants.insert(root)).collect();
        while let Some(constant) = pending.pop() {
            if let ConstData::Op { op: op::G_GEP, operands } = self.registry.const_data(constant) {
                self.address(operands)?;
            }
            let parts = self.registry.const_parts(constant).into_iter().filter_map(Operand::as_const);
            pending.extend(parts.filter(|&it| self.constants.insert(it)));
        }
        Ok(())
    }

    fn same_size(&mut self, ty: Type) -> Result<Extent> {
        let extent = self.extent(ty)?;
        self.agree(ty, "the size", extent.size, self.registry.size_of(ty)).map(|()| extent)
    }

    /// Checks the offsets inside `ty` on the way. Types nest only so deep.
    fn extent(&mut self, ty: Type) -> Result<Extent> {
        let registry = self.registry;
        if let Some(&known) = self.extents.get(&ty) {
            return Ok(known);
        }
        let extent = match registry.type_data(ty) {
            Some(&TypeData::Array { element, .. }) => {
                Extent { size: registry.size_of(ty), align: self.same_size(element)?.align }
            }
            Some(TypeData::Struct(fields)) => {
                let mut end = 0;
                let mut align = if fields.packed { 1 } else { self.layout.struct_align };
                for (index, (&member, &offset)) in fields.members.iter().zip(registry.offsets_of(ty)).enumerate() {
                    let member = self.extent(member)?;
                    let member_align = if fields.packed { 1 } else { member.align };
                    let stated = round_up(end, member_align);
                    self.agree(ty, &format!("the offset of member {index}"), stated, offset)?;
                    (end, align) = (offset.saturating_add(member.size), align.max(member_align));
                }
                Extent::new(end, align)
            }
            _ => return Ok(self.layout.extent(registry, ty).unwrap_or_else(|| Extent::in_spirv(registry, ty))),
        };
        self.extents.insert(ty, extent);
        Ok(extent)
    }

    fn agree(&self, ty: Type, what: &str, stated: u64, ours: u64) -> Result<()> {
        if stated == ours {
            return Ok(());
        }
        let name = spelling(self.registry, ty);
        let message = format!(
            "{what} of `{name}` is {stated} bytes in the module's `target datalayout`, and {ours} in SPIR-V's; \
             make the module for a SPIR-V target"
        );
        Err(Error::unsupported(Loc::UNKNOWN, message))
    }
}

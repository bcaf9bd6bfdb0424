//! Names, linkage, and decorations, among them those that an instruction's flags stand for.

use super::words::{Id, Section};
use super::{Printer, limits};
use crate::base::{Result, Str};
use crate::ir::{self, Flags, InstData, Linkage, Operand, Operands, Symbol};
use crate::tables::grammar::spv::{Decoration, FPFastMathMode, FPRoundingMode, LinkageType, MemoryAccess};
use crate::tables::grammar::{Capability, Enumerant, Importance, OperandKind, Roles};
use crate::tables::{Opcode, op};
use crate::target::Device;

const ROUNDING_MODES: [(Flags, u32); 4] = [
    (Flags::RTE, FPRoundingMode::RTE),
    (Flags::RTZ, FPRoundingMode::RTZ),
    (Flags::RTP, FPRoundingMode::RTP),
    (Flags::RTN, FPRoundingMode::RTN),
];

const ALIAS_OPERANDS: [(u32, u32); 2] = [
    (Decoration::AliasScopeINTEL, MemoryAccess::AliasScopeINTELMask),
    (Decoration::NoAliasINTEL, MemoryAccess::NoAliasINTELMask),
];

/// The flags that [`Printer::decorate_flags`] may print for `device`.
pub fn decorated_flags(device: &Device) -> Flags {
    Flags::ROUNDING
        | Flags::SATURATE
        | Flags::NONUNIFORM
        | if device.has_wrap_decorations() { Flags::NSW | Flags::NUW } else { Flags::empty() }
}

impl Printer<'_> {
    /// A name that SPIR-V cannot hold is left out, since nothing depends on it.
    pub fn name(&mut self, id: Id, name: Str) -> Result<()> {
        self.name_part(id, None, name)
    }

    /// Names a member of the struct `id`, or `id` itself.
    pub fn name_part(&mut self, id: Id, member: Option<u32>, name: Str) -> Result<()> {
        let text = self.registry.str(name);
        if text.is_empty() || text.len() > limits::STRING_CHARACTERS.most || text.contains('\0') {
            return Ok(());
        }
        let open = self.open_plain(if member.is_some() { op::OpMemberName } else { op::OpName })?;
        self.out.id(id);
        member.inspect(|&member| self.out.literal(member));
        self.out.string(text);
        self.close_into(Section::Names, open)
    }

    /// A module has few distinct decorations, so most are a copy of an earlier one with another target.
    pub fn decorate(&mut self, id: Id, kind: u32, operands: &[Operand]) -> Result<()> {
        let literal = match *operands {
            [] => None,
            [Operand::Lit(word)] => Some(word),
            _ => return self.write_enumerant(id, None, OperandKind::Decoration, kind, operands),
        };
        let section = self.sections.get(Section::Annotations);
        let start = section.len();
        match self.declarations.decorations.get(&(kind, literal)).map(|earlier| &section[earlier.clone()]) {
            Some(&[first, _, kind]) => section.extend_from_slice(&[first, id.word(), kind]),
            Some(&[first, _, kind, operand]) => section.extend_from_slice(&[first, id.word(), kind, operand]),
            // The device leaves it out.
            Some([]) => {}
            _ => {
                self.write_enumerant(id, None, OperandKind::Decoration, kind, operands)?;
                let end = self.sections.get(Section::Annotations).len();
                self.declarations.decorations.insert((kind, literal), start..end);
            }
        }
        Ok(())
    }

    /// For a decoration that several instructions may each ask for.
    pub fn decorate_once(&mut self, id: Id, kind: u32, operands: &[Operand]) -> Result<()> {
        if self.declarations.shared_decorations.insert((id, kind)) { self.decorate(id, kind, operands) } else { Ok(()) }
    }

    /// Prints each distinct one of `decorations`. Of a dispensable kind that may not repeat, the first counts.
    #[inline]
    pub fn decorate_all(&mut self, id: Id, decorations: &[ir::Decoration]) -> Result<()> {
        if decorations.is_empty() { Ok(()) } else { self.decorate_distinct(id, decorations) }
    }

    fn decorate_distinct(&mut self, id: Id, decorations: &[ir::Decoration]) -> Result<()> {
        // Nearly always each kind comes once, which a mask of the low bits shows.
        let bit = |decoration: &ir::Decoration| 1u64 << (decoration.kind % 64);
        let kinds_differ =
            decorations.iter().try_fold(0, |seen, it| (seen & bit(it) == 0).then_some(seen | bit(it))).is_some();
        self.declarations.first_decorations.clear();
        for (index, ir::Decoration { kind, operands }) in decorations.iter().enumerate() {
            if !kinds_differ {
                let enumerant = self.enumerant(OperandKind::Decoration, *kind)?;
                let key = (*kind, operands.first().copied().filter(|_| enumerant.may_repeat));
                let first = *self.declarations.first_decorations.entry(key).or_insert(index);
                if decorations[first].operands != *operands && enumerant.importance == Importance::Required {
                    return self.given_twice(OperandKind::Decoration, enumerant);
                } else if first != index {
                    continue;
                }
            }
            if *kind == Decoration::NoContraction && self.float_controls2 {
                self.decorate(id, Decoration::FPFastMathMode, &[FPFastMathMode::None.into()])?;
            } else {
                self.decorate(id, *kind, operands)?;
            }
        }
        Ok(())
    }

    pub fn given_twice(&self, kind: OperandKind, enumerant: &Enumerant) -> Result<()> {
        self.malformed(format!("the {} {} is given twice, with different values", kind.name(), enumerant.name()))
    }

    /// Prints an instruction with its decorations. A load or a store takes its alias scopes as memory operands.
    pub fn decorated_code(
        &mut self,
        id: Id,
        data: &InstData,
        operands: &[Operand],
        stated: &[ir::Decoration],
    ) -> Result<()> {
        let instruction = self.instruction_of(data.op)?;
        let is_scope = |kind| data.op == op::OpStore && ALIAS_OPERANDS.iter().any(|&(alias, _)| alias == kind);
        let mut stated: Vec<_> =
            stated.iter().filter(|it| instruction.has_result || is_scope(it.kind)).cloned().collect();
        self.validate(|validator| validator.decorations(data.op, data.ty, &stated))?;
        let mut operands = Operands::from(operands);
        if matches!(data.op, op::OpLoad | op::OpStore) {
            let position = instruction.operands().len() - 1;
            for (kind, bit) in ALIAS_OPERANDS {
                if let Some(scopes) = stated.extract_if(.., |decoration| decoration.kind == kind).last() {
                    operands.resize(operands.len().max(position + 1), 0.into());
                    operands[position] = (operands[position].as_lit().unwrap_or(0) | bit).into();
                    operands.extend(scopes.operands);
                }
            }
        }
        self.code(data.op, data.ty, id, &operands)?;
        self.decorate_all(id, &stated)
    }

    pub fn annotate_symbol(&mut self, id: Id, symbol: &Symbol) -> Result<()> {
        self.name(id, symbol.name)?;
        self.decorate_all(id, &symbol.decorations)
    }

    /// Vulkan links nothing: a variable with no initializer is a resource, and every definition is internal.
    pub fn link(&mut self, id: Id, symbol: &Symbol, is_defined: bool) -> Result<()> {
        if self.is_vulkan || symbol.decoration(Decoration::LinkageAttributes).is_some() {
            return Ok(());
        }
        let linkage = match symbol.linkage {
            Linkage::Internal => return Ok(()),
            _ if !is_defined => LinkageType::Import,
            Linkage::LinkOnce if self.has_link_once() => LinkageType::LinkOnceODR,
            _ => LinkageType::Export,
        };
        self.link_as(id, symbol.name, linkage)
    }

    pub fn link_as(&mut self, id: Id, name: Str, linkage: u32) -> Result<()> {
        self.decorate(id, Decoration::LinkageAttributes, &[name.into(), linkage.into()])
    }

    fn has_link_once(&self) -> bool {
        let link_once = OperandKind::LinkageType.enumerant(LinkageType::LinkOnceODR);
        link_once.is_some_and(|linkage| self.device.preferred().covers(&linkage.availability))
    }

    /// Turns the flags of an instruction into decorations, but for those in `stated`. Float controls are not done here.
    pub fn decorate_flags(&mut self, id: Id, op: Opcode, flags: Flags, stated: &[ir::Decoration]) -> Result<()> {
        let instruction = self.instruction_of(op)?;
        let roles = instruction.roles;
        let wanted = [
            (Decoration::NoSignedWrap, flags.contains(Flags::NSW) && roles.has(Roles::TakesNoSignedWrap)),
            (Decoration::NoUnsignedWrap, flags.contains(Flags::NUW) && roles.has(Roles::TakesNoUnsignedWrap)),
            (Decoration::SaturatedConversion, flags.contains(Flags::SATURATE) && roles.has(Roles::TakesSaturation)),
            (Decoration::NonUniform, flags.contains(Flags::NONUNIFORM) && instruction.has_result && self.is_vulkan),
        ];
        let is_new = |kind| stated.iter().all(|decoration| decoration.kind != kind);
        for (kind, _) in wanted.into_iter().filter(|&(kind, is_wanted)| is_wanted && is_new(kind)) {
            self.decorate(id, kind, &[])?;
        }
        match ROUNDING_MODES.iter().find(|(flag, _)| flags.contains(*flag)) {
            Some(&(_, mode)) if roles.has(Roles::TakesRoundingMode) && is_new(Decoration::FPRoundingMode) => {
                self.round(id, op, mode)
            }
            _ => Ok(()),
        }
    }

    /// Only kernels can choose how a conversion rounds.
    fn round(&mut self, id: Id, op: Opcode, mode: u32) -> Result<()> {
        if self.device.has_capability(Capability::Kernel) {
            return self.decorate(id, Decoration::FPRoundingMode, &[mode.into()]);
        }
        let to_integer = matches!(op, op::OpConvertFToS | op::OpConvertFToU);
        if mode == if to_integer { FPRoundingMode::RTZ } else { FPRoundingMode::RTE } {
            return Ok(());
        }
        let mode = self.enumerant(OperandKind::FPRoundingMode, mode)?.name();
        self.unsupported(format!("Vulkan has no {op} with the rounding mode {mode}"))
    }
}

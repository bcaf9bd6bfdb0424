//! Checks what stands outside functions, and decorations. The printer asks, since only it knows what is used.

use std::borrow::Cow;

use hashbrown::HashSet;

use super::signature::Case;
use super::{Key, Validator, Verdict, table};
use crate::base::{Const, Func};
use crate::ir::{ConstData, Decoration, Operand, Type};
use crate::tables::grammar::spv::{self, LinkageType};
use crate::tables::grammar::{Capability, Extension, OperandKind, Version};
use crate::tables::{Opcode, op};
use crate::verify::require;

/// All that the signatures of `kind` can tell of a variable.
pub(super) fn variable_key(kind: OperandKind, ty: Type, decorations: &[Decoration], initializer: &[Operand]) -> Key {
    let mut key =
        Key::from_slice(&[kind as u64, ty.to_bits().into(), initializer.first().map_or(0, |it| it.to_bits())]);
    for Decoration { kind, operands } in decorations {
        // Any number will do for these two.
        let operands = if matches!(*kind, spv::Decoration::Binding | spv::Decoration::DescriptorSet) {
            &[]
        } else {
            &operands[..]
        };
        key.push(u64::from(*kind) << 32 | operands.len() as u64);
        operands.iter().for_each(|operand| key.push(operand.to_bits()));
    }
    key
}

impl Validator<'_> {
    /// Whether the passes alone decide how `item` is declared, unless the module has foreign SPIR-V.
    #[inline]
    pub fn is_shaped_by_passes(&self, item: Operand) -> bool {
        match item {
            Operand::Type(ty) => !ty.is_aggregate() && !ty.is_handle(),
            Operand::Const(constant) => {
                let data = self.registry.const_data(constant);
                matches!(data, ConstData::BuiltIn(_))
                    || (self.registry.const_type(constant).is_numeric() && !matches!(data, ConstData::Op { .. }))
            }
            _ => false,
        }
    }

    /// Checks the instruction that declares a type, a constant, a variable or a node.
    pub fn declaration(&self, item: Operand, op: Opcode, operands: &[Operand]) -> Verdict {
        match item {
            Operand::Type(ty) => {
                self.instruction(op, ty, operands, false).map_err(|why| format!("{why}, in {}", self.quote(ty)))?;
                self.members(ty)
            }
            Operand::Const(variable) if op == op::OpVariable => {
                self.variable(self.registry.const_type(variable), &self.stated_decorations(variable), &operands[1..])
            }
            Operand::Const(constant) if !op.is_generic() => {
                self.instruction(op, self.registry.const_type(constant), operands, false)
            }
            Operand::Node(node) => self.instruction(op, self.module.nodes[node].ty, operands, true),
            _ => Ok(()),
        }
    }

    /// The decorations that the module gives a variable.
    pub(super) fn stated_decorations(&self, variable: Const) -> Cow<'_, [Decoration]> {
        match *self.registry.const_data(variable) {
            ConstData::Global(global) => self.registry.globals[global].symbol.decorations[..].into(),
            ConstData::BuiltIn(builtin) => vec![Decoration::new(spv::Decoration::BuiltIn, &[builtin.into()])].into(),
            _ => Cow::default(),
        }
    }

    pub(super) fn variable(&self, ty: Type, decorations: &[Decoration], initializer: &[Operand]) -> Verdict {
        self.once(variable_key(OperandKind::StorageClass, ty, decorations, initializer), || {
            let case = Case { decorations, ..self.case(op::OpVariable, ty, initializer) };
            let class = ty.space().map_or(0, |space| space.storage_class());
            self.enumerant(case, OperandKind::StorageClass, class)?;
            require!(
                initializer.is_empty() || self.is_import(decorations) != Some(true),
                "an import has no initializer"
            );
            self.decorations(op::OpVariable, ty, decorations)
        })
    }

    /// Checks the signatures of an enumerant, which must have some.
    pub(super) fn enumerant(&self, case: Case, kind: OperandKind, value: u32) -> Verdict {
        let name = kind.enumerant(value).map_or("", |enumerant| enumerant.name());
        let signatures = table::of_enumerant(kind, value);
        require!(!signatures.is_empty(), "the {} {name} is not supported here on {}", kind.name(), self.device.env());
        Case { name: (kind.name(), name), ..case }.fit(signatures)
    }

    /// Checks a decoration or a mode. It needs no signature unless it takes ids, or none if it is not printed.
    pub(super) fn annotation(&self, case: Case, kind: OperandKind, value: u32) -> Verdict {
        let needs_check = kind.enumerant(value).is_some_and(|enumerant| {
            (enumerant.takes_ids() || !table::of_enumerant(kind, value).is_empty())
                && !self.device.leaves_out(enumerant)
        });
        if needs_check { self.enumerant(case, kind, value) } else { Ok(()) }
    }

    /// Checks the decorations of the result of `maker`.
    #[inline]
    pub fn decorations(&self, maker: Opcode, ty: Type, decorations: &[Decoration]) -> Verdict {
        // Nearly every parameter has these, and only a member cannot.
        let is_harmless = |it: &&Decoration| {
            matches!(it.kind, spv::Decoration::FuncParamAttr | spv::Decoration::Alignment) && maker != op::OpTypeStruct
        };
        decorations.iter().filter(|it| !is_harmless(it)).try_for_each(|Decoration { kind, operands }| {
            self.annotation(Case { decorations, ..self.case(maker, ty, operands) }, OperandKind::Decoration, *kind)
        })
    }

    fn members(&self, ty: Type) -> Verdict {
        let Some(fields) = self.registry.struct_type(ty) else { return Ok(()) };
        let mut sorted = fields.member_decorations.to_vec();
        sorted.sort_by_key(|&(member, _)| member);
        for of_one in sorted.chunk_by(|a, b| a.0 == b.0) {
            let member = of_one[0].0;
            let mut kinds = HashSet::new();
            let decorations: Vec<_> = of_one.iter().map(|(_, decoration)| decoration.clone()).collect();
            let is_new = |it: &Decoration| kinds.insert(it.kind) || it.kind == spv::Decoration::UserSemantic;
            require!(decorations.iter().all(is_new), "member {member} of {} has one decoration twice", self.quote(ty));
            self.decorations(op::OpTypeStruct, fields.members[member as usize], &decorations)?;
        }
        Ok(())
    }

    /// Checks the capabilities that the module declares, and that its version has its extensions.
    pub fn header(&self, version: Version, capabilities: &[Capability], extensions: &[Extension]) -> Verdict {
        let case = self.case(op::OpCapability, Type::VOID, &[]);
        capabilities.iter().try_for_each(|it| self.annotation(case, OperandKind::Capability, it.enumerant().value))?;
        for name in extensions.iter().map(|extension| extension.name()) {
            let oldest = Version::from_minor(table::oldest_minor_version(name)).unwrap_or(version);
            require!(version >= oldest, "{name} needs a target of SPIR-V {oldest} or later");
        }
        Ok(())
    }

    /// Checks all of a function but its body and its entry point.
    pub fn function(&self, func: Func) -> Verdict {
        let function = &self.module.functions[func];
        let name = || self.module.name_of(func);
        if let Some(is_import) = self.is_import(&function.symbol.decorations) {
            require!(function.entry.is_none(), "the entry point `{}` cannot have LinkageAttributes", name());
            require!(
                is_import == self.module.bodies[func].is_declaration(),
                "an import, and nothing else, has no body"
            );
        }
        self.decorations(op::OpFunction, function.result, &function.symbol.decorations)?;
        let body = &self.module.bodies[func];
        for (index, param) in function.params.iter().enumerate() {
            let of_register = body.params.get(index).map_or(&[][..], |&register| body.decorations(register));
            self.decorations(op::OpFunctionParameter, param.ty, &param.decorations)?;
            self.decorations(op::OpFunctionParameter, param.ty, of_register)?;
        }
        Ok(())
    }

    /// `None` unless the decorations state a linkage.
    fn is_import(&self, decorations: &[Decoration]) -> Option<bool> {
        let linkage = decorations.iter().find(|it| it.kind == spv::Decoration::LinkageAttributes)?;
        Some(linkage.operands.last() == Some(&LinkageType::Import.into()))
    }
}

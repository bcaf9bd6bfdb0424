//! Describes types and their uses to `td/requirements/situations.td`, which says what they need.

use super::Printer;
use super::declarations::Declaration;
use super::requirements::Feature;
use crate::base::{Inst, Result};
use crate::ir::image::{ACCESS, DIM, FORMAT, MULTISAMPLED, SAMPLED, TEXEL};
use crate::ir::{Body, ConstData, Flags, GlobalData, InstData, Kind, Operand, Space, Type, TypeData};
use crate::tables::grammar::spv::{Decoration, Dim, GroupOperation, ImageFormat, ImageOperands};
use crate::tables::grammar::{Capability, Instruction, OperandKind, Roles, Situation};
use crate::tables::{Opcode, Predicates, op};
use crate::verify::selected::chooses_between_buffers;

bitflags::bitflags! {
    /// The numbers that a type holds, not counting those behind pointers.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Contents: u8 {
        const I8 = 1;
        const I16 = 1 << 1;
        const F16 = 1 << 2;
        const BF16 = 1 << 3;
        /// An integer or a double, which cannot be interpolated.
        const FLAT = 1 << 4;
        const F32 = 1 << 5;
        const F64 = 1 << 6;
    }
}

const NARROW: [(Contents, Type); 4] =
    [(Contents::I8, Type::I8), (Contents::I16, Type::I16), (Contents::F16, Type::F16), (Contents::BF16, Type::BF16)];

/// The operands of `OpTypeImage`, with the width of the texel in place of its type.
type ImageKey = [u32; 8];

/// In a key: no such operand.
const ABSENT: u32 = u32::MAX;

/// `IntKind` and the others of the tables.
fn kind_key(ty: Type) -> u32 {
    match ty.kind() {
        Kind::Int | Kind::Signed => 0,
        Kind::Float => 1,
        Kind::BFloat => 2,
        Kind::Pointer | Kind::TypedPointer => 3,
        _ => ABSENT,
    }
}

#[inline(always)]
fn looks_at_operands() -> Roles {
    Roles::DependsOnType | Roles::AccessesImage | Roles::ReducesGroup | Roles::Broadcasts
}

impl Printer<'_> {
    /// Notes what a situation needs. False if the tables have no case for it.
    pub fn require(&mut self, situation: Situation, key: &[u32], within: &'static str) -> bool {
        let Some(need) = situation.need(key) else { return false };
        let cause = self.cause(need.what(), within);
        self.requirements.add(&need.availability, || cause);
        true
    }

    pub fn require_capability(&mut self, capability: Capability, what: &'static str) {
        self.requirements.add_feature(Feature::Capability(capability), self.cause(what, ""));
    }

    /// Of a type that has been declared.
    pub fn contents(&self, ty: Type) -> Contents {
        self.declarations.types.get(&ty).map_or(Contents::empty(), |declared| declared.contents)
    }

    /// Notes what declaring `ty` needs, and gives its contents.
    pub fn require_type(&mut self, ty: Type, declaration: &Declaration) -> Result<Contents> {
        let inner = declaration.operands.iter().filter_map(|operand| Some(self.contents(operand.as_type()?)));
        let inner = inner.fold(Contents::empty(), Contents::union);
        match declaration.op {
            op::OpTypeInt | op::OpTypeFloat => return self.require_number(ty),
            op::OpTypeVector => _ = self.require(Situation::DeclaresVector, &[kind_key(ty), ty.lanes()], ""),
            op::OpTypePointer => self.require_pointer(ty, inner),
            op::OpTypeImage => self.require_image(ty)?,
            op::OpTypeSampler => _ = self.require(Situation::DeclaresSampler, &[self.is_vulkan.into()], ""),
            op::OpTypeFunction => self.require_signature(declaration, inner)?,
            op => {
                if let (instruction, Some(&Operand::Type(first))) =
                    (self.instruction_of(op)?, declaration.operands.first())
                {
                    self.require_operand(instruction, first);
                }
            }
        }
        let contents = if ty.is_aggregate() || ty.is_vector() { inner } else { Contents::empty() };
        // OpenCL's Float16Buffer covers only pointers to scalars.
        if !self.is_vulkan {
            self.compute_with(contents, declaration.op.name());
        }
        // A cooperative matrix is never in a buffer, so the capabilities for storage do not cover it.
        if declaration.op == op::OpTypeCooperativeMatrixKHR {
            self.compute_with(inner, declaration.op.name());
        }
        Ok(contents)
    }

    fn require_number(&mut self, ty: Type) -> Result<Contents> {
        let is_legal = ty.is_in(self.device.legal_types());
        if !self.require(Situation::DeclaresNumber, &[kind_key(ty), ty.bits(), is_legal.into()], "") {
            return self.unsupported(format!("SPIR-V has no type {ty:?}"));
        }
        let is_same = |narrow: Type| (kind_key(narrow), narrow.bits()) == (kind_key(ty), ty.bits());
        let narrow = NARROW.iter().find(|(_, narrow)| is_same(*narrow)).map_or(Contents::empty(), |found| found.0);
        // On OpenCL only a half can be declared without the capability to compute with it.
        let watched = if self.is_vulkan { Contents::all() } else { Contents::F16 };
        self.only_stored |= (narrow & watched) - self.computed;
        Ok(match ty {
            Type::F32 => Contents::F32,
            Type::F64 => Contents::F64 | Contents::FLAT,
            _ if ty.is_float() => narrow,
            _ => narrow | Contents::FLAT,
        })
    }

    fn compute_with(&mut self, contents: Contents, within: &'static str) {
        let new = contents & self.only_stored;
        (self.only_stored, self.computed) = (self.only_stored - new, self.computed | new);
        for (_, ty) in NARROW.iter().filter(|(narrow, _)| new.contains(*narrow)) {
            self.require(Situation::ComputesWithNumber, &[kind_key(*ty), ty.bits()], within);
        }
    }

    fn require_pointer(&mut self, ty: Type, pointee: Contents) {
        let Some(space) = ty.space().filter(|_| self.is_vulkan) else { return };
        self.declarations.has_device_addresses |= space == Space::PhysicalStorageBuffer;
        for &(narrow, number) in NARROW.iter().filter(|(narrow, _)| pointee.contains(*narrow)) {
            if !self.require(Situation::StoresNumber, &[space.storage_class(), number.bits()], "") {
                self.compute_with(narrow, "OpTypePointer");
            }
        }
    }

    fn require_signature(&mut self, declaration: &Declaration, contents: Contents) -> Result<()> {
        self.compute_with(contents, "OpTypeFunction");
        let in_buffer = |ty: &Type| ty.space() == Some(Space::StorageBuffer);
        let buffer = declaration.operands.iter().filter_map(|operand| operand.as_type()).find(in_buffer);
        buffer.map_or(Ok(()), |pointer| self.require_variable_pointer(pointer, "OpFunctionParameter"))
    }

    fn image_key(&self, mut ty: Type) -> Option<ImageKey> {
        loop {
            match self.registry.type_data(ty)? {
                TypeData::Builtin { op: op::OpTypeSampledImage, operands } => ty = operands.first()?.as_type()?,
                TypeData::Builtin { op: op::OpTypeImage, operands } => {
                    let number = |operand: &Operand| operand.as_type().map(Type::bits).or(self.word_of(*operand));
                    return Some(std::array::from_fn(|index| operands.get(index).and_then(number).unwrap_or(ABSENT)));
                }
                _ => return None,
            }
        }
    }

    fn require_image(&mut self, ty: Type) -> Result<()> {
        let env = self.device.env();
        let image = self.image_key(ty).unwrap_or_default();
        let is_plain = [image[TEXEL], image[MULTISAMPLED], image[SAMPLED]] == [0; 3] && image[ACCESS] != ABSENT;
        if env.data().has_plain_images && !is_plain {
            let message = format!(
                "{env} lacks images with a texel type, several samples, a `Sampled` operand or no access qualifier"
            );
            return self.unsupported(message);
        }
        let key = [&[env.is_vulkan().into()], &image[..]].concat();
        for situation in [Situation::DeclaresImageShape, Situation::DeclaresImageAccess, Situation::DeclaresImageTexel]
        {
            self.require(situation, &key, "");
        }
        Ok(())
    }

    pub fn require_constant(&mut self, op: Opcode, ty: Type) -> Result<()> {
        self.compute_with(self.contents(ty), "a constant");
        if op == op::OpConstantNull { self.require_variable_pointer(ty, "OpConstantNull") } else { Ok(()) }
    }

    pub fn require_global(&mut self, global: &GlobalData) {
        if let Some(TypeData::Array { length: None, .. }) = self.registry.type_data(global.ty) {
            self.require_capability(Capability::RuntimeDescriptorArray, "an array of descriptors with no length");
        }
    }

    /// Says of each storage image of no format what the module cannot do with it, where the device wants to be told.
    pub fn restrict_images(&mut self, capabilities: &[Capability]) -> Result<()> {
        if !self.is_vulkan || self.device.satisfies(Predicates::HasFormatFeatures) {
            return Ok(());
        }
        for (global, id) in self.declarations.globals.clone() {
            let data = &self.registry.globals[global];
            let ty = self.registry.held_by(data);
            let is_open =
                |it: ImageKey| it[SAMPLED] == 2 && it[FORMAT] == ImageFormat::Unknown && it[DIM] != Dim::SubpassData;
            let restrictions = [
                (Capability::StorageImageReadWithoutFormat, Decoration::NonReadable),
                (Capability::StorageImageWriteWithoutFormat, Decoration::NonWritable),
            ];
            for (capability, kind) in restrictions {
                if self.image_key(ty).is_some_and(is_open)
                    && !capabilities.contains(&capability)
                    && data.symbol.decoration(kind).is_none()
                {
                    self.decorate(id, kind, &[])?;
                }
            }
        }
        Ok(())
    }

    fn require_variable_pointer(&mut self, ty: Type, within: &'static str) -> Result<()> {
        match ty.space().filter(|_| self.is_vulkan) {
            Some(space) if !self.require(Situation::ChoosesPointer, &[space.storage_class()], within) => {
                self.unsupported(format!("Vulkan has no {within} of a pointer to {space:?} memory"))
            }
            _ => Ok(()),
        }
    }

    fn require_operand(&mut self, instruction: &'static Instruction, ty: Type) {
        if instruction.roles.has(Roles::DependsOnType) {
            let ty = if ty.is_pointer() { self.registry.pointee(ty) } else { ty };
            let key = [instruction.number.into(), kind_key(ty), ty.bits(), ty.lanes()];
            self.require(Situation::OperatesOn, &key, instruction.name());
        }
    }

    /// Whether [`Printer::require_inst`] has anything to look at, narrow numbers aside.
    pub fn needs_by_types(&self, data: &InstData, roles: Roles) -> bool {
        roles.has(looks_at_operands()) || self.has_logical_pointer(data, roles) || data.op == op::CL_printf
    }

    #[inline(always)]
    fn has_logical_pointer(&self, data: &InstData, roles: Roles) -> bool {
        self.is_vulkan && (data.ty.is_pointer() || roles.has(Roles::TakesVariablePointers))
    }

    /// Notes what `inst`, which has just been printed, needs because of its types.
    #[inline(always)]
    pub fn require_inst(&mut self, body: &Body, inst: Inst, instruction: &'static Instruction) -> Result<()> {
        let roles = instruction.roles;
        if !self.only_stored.is_empty() {
            self.require_narrow(body, inst, instruction);
        }
        if roles.has(looks_at_operands()) {
            self.require_for_operands(body, inst, instruction);
        }
        if self.has_logical_pointer(&body[inst], roles) {
            self.require_logical_pointer(body, inst, instruction)?;
        }
        if body[inst].op == op::CL_printf {
            self.require_format(body, inst);
        }
        Ok(())
    }

    fn require_format(&mut self, body: &Body, printf: Inst) {
        let space = body.operands(printf).first().and_then(|&format| body.type_of(self.registry, format).space());
        self.require(Situation::Prints, &[space.map_or(ABSENT, Space::storage_class)], "printf");
    }

    fn require_narrow(&mut self, body: &Body, inst: Inst, instruction: &'static Instruction) {
        if let (op::OpGroupAsyncCopy, Some(&to)) = (body[inst].op, body.operands(inst).get(1)) {
            let copied = self.registry.pointee(body.type_of(self.registry, to));
            self.compute_with(self.contents(copied), instruction.name());
        }
        // The validator counts making a device address of narrow numbers as computing with them.
        if self.is_vulkan && body[inst].op == op::OpBitcast && body[inst].ty.is_pointer() {
            self.compute_with(self.contents(self.registry.pointee(body[inst].ty)), instruction.name());
        }
        let types =
            body.operands(inst).iter().map(|&operand| body.type_of(self.registry, operand)).chain([body[inst].ty]);
        let only_moves =
            self.is_vulkan && instruction.roles.has(Roles::OnlyMovesNumbers) && !types.clone().any(Type::is_aggregate);
        let may_be_narrow = |ty: &Type| ty.is_aggregate() || matches!(ty.bits(), 8 | 16);
        let contents = types.filter(may_be_narrow).fold(Contents::empty(), |contents, ty| contents | self.contents(ty));
        if !only_moves && contents.intersects(self.only_stored) {
            self.compute_with(contents, instruction.name());
        }
    }

    fn require_for_operands(&mut self, body: &Body, inst: Inst, instruction: &'static Instruction) {
        let operands = body.operands(inst);
        let first = operands.first().map_or(Type::VOID, |&first| body.type_of(self.registry, first));
        let levels = first.is_handle() && self.may_mean_levels(instruction, operands);
        let is_new = self.operations.insert((body[inst].op, first, levels));
        if is_new {
            self.require_operand(instruction, first);
        }
        if is_new && let Some(image) = self.image_key(first) {
            let key = [instruction.number.into(), self.is_vulkan.into(), image[DIM], image[FORMAT], levels.into()];
            self.require(Situation::UsesImage, &key, instruction.name());
        }
        if instruction.roles.has(Roles::Broadcasts) {
            let source = operands.last().and_then(|source| source.as_const());
            let is_constant = source.is_some_and(|it| !matches!(self.registry.const_data(it), ConstData::Undef));
            self.require(Situation::Broadcasting, &[is_constant.into()], instruction.name());
        }
        // The grammar lets the capability for clusters stand in, which a device need not accept.
        let operation = operands.get(1).and_then(|&operation| self.word_of(operation));
        if instruction.roles.has(Roles::ReducesGroup)
            && operation.is_some_and(|it| it < GroupOperation::ClusteredReduce)
        {
            self.require_capability(Capability::GroupNonUniformArithmetic, instruction.name());
        }
    }

    /// Whether an image instruction may refer to another level than the first.
    fn may_mean_levels(&self, instruction: &Instruction, operands: &[Operand]) -> bool {
        let is_zero = |level: &Operand| self.word_of(*level) == Some(0);
        let mask = instruction.operands().iter().position(|slot| slot.kind == OperandKind::ImageOperands);
        match mask.map_or(operands.get(1..), |mask| operands.get(mask..)).unwrap_or_default() {
            [level] if mask.is_none() => !is_zero(level),
            [mask, first, ..] => self.word_of(*mask).is_some_and(|mask| {
                mask & ImageOperands::Grad != 0 || mask & ImageOperands::Lod != 0 && !is_zero(first)
            }),
            _ => false,
        }
    }

    fn require_logical_pointer(&mut self, body: &Body, inst: Inst, instruction: &'static Instruction) -> Result<()> {
        let data = &body[inst];
        let operands = body.operands(inst);
        let base = operands.first().map_or(Type::VOID, |&base| body.type_of(self.registry, base));
        if instruction.roles.has(Roles::GivesVariablePointer) {
            self.require_variable_pointer(data.ty, instruction.name())?;
            if data.ty.space() == Some(Space::StorageBuffer)
                && *self.chooses_between_buffers.get_or_insert_with(|| chooses_between_buffers(self.module))
            {
                self.require_capability(Capability::VariablePointers, "a choice between buffers");
            }
        } else if instruction.roles.has(Roles::TakesVariablePointers) {
            self.require_variable_pointer(base, instruction.name())?;
        }
        if data.op == op::OpPtrAccessChain && base.space() != Some(Space::Workgroup) {
            let stride = u32::try_from(self.registry.size_of(self.registry.pointee(base))).unwrap_or(u32::MAX);
            let id = self.type_id(base)?;
            self.decorate_once(id, Decoration::ArrayStride, &[stride.into()])?;
        }
        if let (true, &[base, index, ..]) = (instruction.roles.has(Roles::WalksIntoPointer), operands)
            && let Some(global) = self.registry.as_global(base)
            && let global @ GlobalData { descriptor_array: true, .. } = &self.registry.globals[global]
            && index.as_reg().is_some()
        {
            let image =
                self.registry.member(global.ty, 0).and_then(|element| self.image_key(element)).unwrap_or([ABSENT; 8]);
            // A non-uniform index is a dynamic one too.
            for non_uniform in 0..=u32::from(data.flags.contains(Flags::NONUNIFORM)) {
                let key = [global.space.storage_class(), image[DIM], image[SAMPLED], non_uniform];
                self.require(Situation::IndexesDescriptors, &key, "");
            }
        }
        Ok(())
    }
}

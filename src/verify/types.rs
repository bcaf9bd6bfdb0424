//! Checks types and constants as MIR text or the Builder makes them.

use cranelift_entity::PrimaryMap;
use hashbrown::HashMap;

use super::{Checker, Verdict, at, require, spirv};
use crate::base::{Const, Error, Loc, Result, limits};
use crate::ir::Operand::Lit;
use crate::ir::text::{Checks, type_name};
use crate::ir::{Body, ConstData, Kind, NodeData, Operand, Registry, Space, Stage, Type, TypeData};
use crate::tables::grammar::{OperandKind, Roles};
use crate::tables::{Opcode, Rules, Traits, op};

/// Whether generic instructions take the two as one type. They ignore pointees.
#[inline]
pub fn is_like(a: Type, b: Type) -> bool {
    a == b || (a.is_pointer() && a.space() == b.space() && Type::BOOL.like(a) == Type::BOOL.like(b))
}

/// Whether a value of type `ty` can be loaded and stored.
#[inline]
pub fn is_storable(registry: &Registry, ty: Type) -> bool {
    match ty.kind() {
        Kind::Void | Kind::Token | Kind::Function | Kind::Opaque => false,
        Kind::Array | Kind::Struct => is_sized(registry, ty),
        _ => true,
    }
}

/// Whether a register can have the type `ty`, or `ty` stands for no value.
#[inline]
pub(super) fn is_result(registry: &Registry, ty: Type) -> bool {
    let is_object = ty.kind() == Kind::Handle && registry.is_object(ty);
    is_storable(registry, ty) && !is_object || matches!(ty, Type::VOID | Type::TOKEN)
}

/// Only the end of a type can have no fixed length.
fn is_sized(registry: &Registry, mut ty: Type) -> bool {
    loop {
        ty = match registry.type_data(ty) {
            Some(TypeData::Array { length: None, .. }) => return false,
            Some(&TypeData::Array { element, .. } | &TypeData::SpecArray { element, .. }) => element,
            Some(TypeData::Struct(fields)) if let Some(&last) = fields.members.last() => last,
            _ => return true,
        };
    }
}

pub fn intern_type(registry: &Registry, data: TypeData) -> Result<Type> {
    let data = as_array(registry, &data).unwrap_or(data);
    type_data(registry, &data).map_err(at(Loc::UNKNOWN))?;
    registry.within_limits(registry.intern_type(data))
}

/// An array that is named by its instruction is an array like any other.
fn as_array(registry: &Registry, data: &TypeData) -> Option<TypeData> {
    let TypeData::Builtin { op, operands } = data else { return None };
    Some(match (*op, &operands[..]) {
        (op::OpTypeRuntimeArray, &[Operand::Type(element)]) => TypeData::Array { element, length: None, stride: None },
        (op::OpTypeArray, &[Operand::Type(element), Operand::Const(length)]) => {
            let is_count = registry.const_type(length).is_int() && !registry.const_type(length).is_vector();
            match registry.as_bits(length.into()).filter(|_| is_count) {
                None => TypeData::SpecArray { element, length, stride: None },
                length => TypeData::Array { element, length, stride: None },
            }
        }
        _ => return None,
    })
}

fn type_data(registry: &Registry, data: &TypeData) -> Verdict {
    let member = |&ty: &Type| {
        require!(
            ty.is_aggregate() || is_storable(registry, ty),
            "an aggregate cannot hold `{}`",
            type_name(registry, ty)
        );
        Ok(())
    };
    match data {
        TypeData::Pointer { pointee: Type::TOKEN, .. } => Err("memory cannot hold `token`".into()),
        TypeData::Array { stride: Some(0), .. } | TypeData::SpecArray { stride: Some(0), .. } => {
            Err("the stride of an array cannot be 0".into())
        }
        TypeData::Array { element, .. } => member(element),
        &TypeData::SpecArray { element, length, .. } => {
            let is_late = matches!(registry.const_data(length), ConstData::Spec { .. } | ConstData::Op { .. });
            let is_count = registry.const_type(length).is_int() && !registry.const_type(length).is_vector();
            require!(is_late && is_count, "this length must be an integer that depends on a specialization constant");
            require!(
                is_arithmetic(registry, length),
                "this length must be a short formula over numbers, in SPIR-V's instructions"
            );
            member(&element)
        }
        TypeData::Struct(fields) => {
            let count = fields.members.len();
            require!([0, count].contains(&fields.offsets.len()), "either every member has an offset, or none has");
            require!(
                fields.size_and_align.is_none_or(|(size, align)| align.is_power_of_two() && size.is_multiple_of(align)),
                "a struct's alignment is a power of two, and its size a multiple of that"
            );
            for (index, _) in &fields.member_names {
                require!((*index as usize) < count, "this struct has no member {index}");
            }
            for (index, decoration) in &fields.member_decorations {
                require!((*index as usize) < count, "this struct has no member {index}");
                spirv::enumerant(OperandKind::Decoration, decoration.kind, &decoration.operands)?;
            }
            let are_sized = fields.members.iter().rev().skip(1).all(|&member| is_sized(registry, member));
            require!(are_sized, "only the last member of a struct can have no fixed length");
            fields.members.iter().try_for_each(member)
        }
        TypeData::Function { params, .. } if params.contains(&Type::VOID) => Err("a parameter cannot be `void`".into()),
        TypeData::Builtin { op, operands } => builtin_type(registry, *op, operands),
        _ => Ok(()),
    }
}

/// Whether a type may hold `constant`. If that could hold types in turn, neither's depth would bound a walk over both.
fn is_arithmetic(registry: &Registry, constant: Const) -> bool {
    let mut pending = vec![Operand::Const(constant)];
    for _ in 0..limits::NESTING {
        match pending.pop() {
            None => return true,
            Some(Operand::Lit(_)) => {}
            Some(Operand::Const(part)) if registry.const_type(part).is_numeric() => match registry.const_data(part) {
                ConstData::Op { op, .. } if op.is_generic() => return false,
                ConstData::Op { operands, .. } => pending.extend_from_slice(operands),
                ConstData::Composite(lanes) => pending.extend(lanes.iter().copied().map(Operand::Const)),
                _ => {}
            },
            Some(_) => return false,
        }
    }
    false
}

fn builtin_type(registry: &Registry, op: Opcode, operands: &[Operand]) -> Verdict {
    let is_type = op.has_role(Roles::DeclaresType) || matches!(op, op::G_TYPE_BUFFER | op::G_TYPE_PADDING);
    require!(is_type, "{op} declares no type");
    require!(!op.has_role(Roles::DeclaresPlainType), "MIR has its own way to spell {op}");
    require!(!matches!(op, op::OpTypeArray | op::OpTypeRuntimeArray), "{op} takes a type, and a length if it has one");
    let is_plain = |operand: &Operand| {
        matches!(operand, Operand::Type(_) | Operand::Lit(_) | Operand::Str(_))
            || operand.as_const().is_some_and(|constant| is_arithmetic(registry, constant))
    };
    require!(operands.iter().all(is_plain), "the operands of a type are types, literals, strings and numbers");
    if op.is_generic() {
        return without_function(registry, |checker| checker.listed_operands(op, operands));
    }
    let first = operands.first().and_then(|first| first.as_type());
    let is_column = |ty: Type| ty.is_float() && (2..=4).contains(&ty.lanes());
    let is_matrix = first.is_some_and(is_column) && matches!(operands, [_, Lit(2..=4)]);
    require!(op != op::OpTypeMatrix || is_matrix, "a matrix has 2 to 4 columns of 2 to 4 floats");
    let is_texel = |ty: Type| ty.is_void() || (ty.is_numeric() && !ty.is_vector() && !ty.is_bool());
    require!(op != op::OpTypeImage || first.is_some_and(is_texel), "the channels of an image are numbers, or `void`");
    if let (op::OpTypeImage, &[_, _, Lit(depth), Lit(arrayed), Lit(multisampled), Lit(sampled), ..]) = (op, operands) {
        let in_range = depth <= 2 && arrayed <= 1 && multisampled <= 1 && sampled <= 2;
        require!(in_range, "an image's Depth and Sampled are 0 to 2, and its Arrayed and MS 0 or 1");
    }
    require!(
        op != op::OpTypeSampledImage || first.is_some_and(|ty| ty.kind() == Kind::Image),
        "{op} takes an image type"
    );
    spirv::shape(op, operands)
}

/// Runs `check` on constants alone.
pub fn without_function(registry: &Registry, check: impl FnOnce(&Checker) -> Verdict) -> Verdict {
    let functions = &PrimaryMap::new();
    check(&Checker { registry, functions, body: &Body::default(), result: Type::VOID, stage: Stage::Legalize })
}

/// Checks what stands outside functions, piece by piece. It keeps how deeply each constant nests that holds others.
#[derive(Default)]
pub struct Items {
    depths: HashMap<Const, u32>,
    rules: Rules,
}

impl Items {
    /// For input that may name what `rules` declare.
    pub fn new(rules: &Rules) -> Items {
        Items { depths: HashMap::new(), rules: rules.clone() }
    }
}

impl Checks for Items {
    fn declared_opcodes(&self) -> &[Opcode] {
        self.rules.opcodes()
    }

    fn ty(&self, registry: &Registry, data: TypeData) -> Result<Type> {
        intern_type(registry, data)
    }

    fn node(&self, node: &NodeData) -> Verdict {
        spirv::node(node)
    }

    fn constant(&mut self, registry: &Registry, constant: Const, is_as_read: bool) -> Result<()> {
        if self.depths.contains_key(&constant) {
            return Ok(());
        }
        constant_data(registry, constant, is_as_read).map_err(at(Loc::UNKNOWN))?;
        let depth_of = |part: Const| self.depths.get(&part).map_or(1, |depth| depth + 1);
        let depth = match registry.const_data(constant) {
            ConstData::Composite(members) => members.iter().copied().map(depth_of).max(),
            ConstData::Op { operands, .. } => {
                operands.iter().filter_map(|operand| operand.as_const()).map(depth_of).max()
            }
            _ => None,
        };
        self.depths.extend(depth.map(|depth| (constant, depth)));
        let too_deep =
            || Error::limit(Loc::UNKNOWN, format!("past a limit: constants may nest {} deep", limits::NESTING));
        if depth > Some(limits::NESTING) { Err(too_deep()) } else { Ok(()) }
    }
}

fn constant_data(registry: &Registry, constant: Const, is_as_read: bool) -> Verdict {
    let ty = registry.const_type(constant);
    let name = || type_name(registry, ty);
    require!(is_storable(registry, ty) || ty == Type::TOKEN, "there is no constant of type `{}`", name());
    let points_into = |space| ty.space() == Some(space) && !ty.is_vector();
    let fits = match registry.const_data(constant) {
        &ConstData::Global(global) if is_as_read => points_into(registry.globals[global].space),
        // When a pass moves a variable to another storage class, the addresses in initializers keep their types.
        ConstData::Global(_) => ty.is_pointer() && !ty.is_vector(),
        ConstData::Function(_) => ty.is_pointer() && !ty.is_vector(),
        &ConstData::BuiltIn(builtin) => {
            spirv::literal(OperandKind::BuiltIn, builtin.into()).map(|()| points_into(Space::Input))?
        }
        &ConstData::Spec { default, .. } => {
            registry.const_type(default) == ty && !ty.is_vector() && registry.as_bits(default.into()).is_some()
        }
        ConstData::Composite(members) => (0..).zip(members).all(|(index, &member)| {
            registry.member(ty, index).is_some_and(|wanted| is_like(registry.const_type(member), wanted))
        }),
        ConstData::Op { op, operands } if op.is_generic() => {
            require!(op.has(Traits::Pure) && !op.is_phi(), "{op} cannot make a constant");
            return without_function(registry, |checker| checker.inst(*op, ty, operands));
        }
        ConstData::Op { op, operands } => {
            let has_own_spelling = op.has_role(Roles::IsDeclaration) || matches!(*op, op::OpVariable | op::OpUndef);
            require!(
                !has_own_spelling || op.has_role(Roles::IsSpelledAsExpression),
                "MIR has its own way to spell {op}"
            );
            return spirv::shape(*op, operands);
        }
        _ => true,
    };
    require!(fits, "this constant cannot have the type `{}`", name());
    Ok(())
}

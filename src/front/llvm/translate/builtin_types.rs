//! Images, samplers, pipes and the other builtin types, in their three spellings.

use smallvec::SmallVec;

use super::types::within_limits;
use crate::base::Result;
use crate::front::llvm::{malformed, shown, unsupported};
use crate::ir::{Kind, Operand, Operands, Registry, Slots, Type, TypeData, split_access};
use crate::tables::grammar::Category;
use crate::tables::grammar::spv::{AccessQualifier, StorageClass};
use crate::tables::{Opcode, op};
use crate::verify;

/// The type `target(name, types…, numbers…)`.
pub fn target(registry: &Registry, name: &[u8], types: &[Type], numbers: &[u64], at: usize) -> Result<Type> {
    let name = shown(name);
    let numbers: Option<SmallVec<[u32; 8]>> = numbers.iter().map(|&number| number.try_into().ok()).collect();
    match name.strip_prefix("spirv.").filter(|kind| is_spirv_type(kind)) {
        Some(kind) => match numbers.and_then(|numbers| spirv_type(registry, kind, types, &numbers)) {
            Some(ty) => within_limits(registry, ty, at),
            None => Err(malformed(at, format!("these are not the parameters of the type `{name}`"))),
        },
        None => Err(unsupported(at, &format!("the target type `{name}`"))),
    }
}

/// The builtin type that a pointer to the struct `name` stands for, if any.
pub fn of_struct_name(registry: &Registry, name: &[u8], at: usize) -> Result<Option<Type>> {
    let full_name = shown(name);
    if let Some(name) = full_name.strip_prefix("opencl.") {
        let (name, access) = opencl_name(name);
        return Ok(registry.opencl_type(name, access.unwrap_or(AccessQualifier::ReadOnly)));
    }
    let Some(name) = full_name.strip_prefix("spirv.").map(without_number) else { return Ok(None) };
    let (kind, parameters) = name.split_once("._").unwrap_or((name, ""));
    if !is_spirv_type(kind) {
        return Ok(None);
    }
    let mut parameters = parameters.split_terminator('_').peekable();
    let element = parameters.next_if(|word| scalar_named(word).is_some()).and_then(scalar_named);
    let numbers: Option<Vec<u32>> = parameters.map(|word| word.parse().ok()).collect();
    match numbers.and_then(|numbers| spirv_type(registry, kind, element.as_slice(), &numbers)) {
        None => Err(malformed(at, format!("the type name `{full_name}` does not have the parameters of its kind"))),
        ty => Ok(ty),
    }
}

/// Whether `name` is an image's that leaves its access to the kernel's metadata.
pub fn leaves_access_open(name: &[u8]) -> bool {
    let name = shown(name);
    name.strip_prefix("opencl.image").is_some_and(|name| opencl_name(name).1.is_none())
}

/// Drops the `.1` that LLVM's linker appends to keep names apart.
fn without_number(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(name, _)| name)
}

fn scalar_named(word: &str) -> Option<Type> {
    Some(match word {
        "void" => Type::VOID,
        "half" => Type::F16,
        "bfloat16" => Type::BF16,
        "float" => Type::F32,
        "double" => Type::F64,
        "char" | "uchar" => Type::I8,
        "short" | "ushort" => Type::I16,
        "int" | "uint" => Type::I32,
        "long" | "ulong" => Type::I64,
        _ => return None,
    })
}

/// An OpenCL type's name without its `_t`, and any access.
fn opencl_name(name: &str) -> (&str, Option<u32>) {
    let name = without_number(name);
    split_access(name.strip_suffix("_t").unwrap_or(name))
}

fn is_spirv_type(kind: &str) -> bool {
    matches!(kind, "SignedImage" | "VulkanBuffer" | "Padding") || handle_opcode(kind).is_some()
}

/// The `OpType…` of this name, unless it is one that LLVM has a type of its own for.
fn handle_opcode(kind: &str) -> Option<Opcode> {
    let is_plain = matches!(kind, "Void" | "Bool" | "Int" | "Float" | "Vector" | "Matrix" | "Function" | "Opaque")
        || ["Array", "Pointer", "Struct"].iter().any(|word| kind.contains(word) && kind != "AccelerationStructureKHR");
    Opcode::from_name(&format!("OpType{kind}")).filter(|_| !is_plain)
}

fn spirv_type(registry: &Registry, kind: &str, types: &[Type], numbers: &[u32]) -> Option<Type> {
    match (kind, types, numbers) {
        ("SignedImage", &[texel], _) if texel.is_int() && !texel.is_vector() => {
            spirv_type(registry, "Image", &[Type::signed(texel.bits())], numbers)
        }
        ("SampledImage" | "VmeImageINTEL", _, _) => {
            let image = spirv_type(registry, "Image", types, numbers)?;
            Some(registry.builtin_type(handle_opcode(kind)?, &[image.into()]))
        }
        ("VulkanBuffer", &[contents], &[class @ (StorageClass::StorageBuffer | StorageClass::Uniform), writable]) => {
            let operands = [contents.into(), Operand::Lit(class), Operand::Lit(writable)];
            super::types::is_sized(contents).then(|| registry.builtin_type(op::G_TYPE_BUFFER, &operands))
        }
        ("Padding", [], &[bytes]) => Some(registry.builtin_type(op::G_TYPE_PADDING, &[Operand::Lit(bytes)])),
        _ => by_grammar(registry, handle_opcode(kind)?, types, numbers),
    }
}

/// Fills the operands of `op` in order. A number becomes a constant where the grammar wants an id.
fn by_grammar(registry: &Registry, op: Opcode, types: &[Type], numbers: &[u32]) -> Option<Type> {
    let mut slots = Slots::of_opcode(op);
    let mut operands = Operands::new();
    for &ty in types {
        let is_element = !ty.is_vector() && (ty.is_numeric() || ty.kind() == Kind::Void);
        operands.push((is_element && slots.take()?.category() == Category::Id).then_some(ty)?.into());
    }
    for &number in numbers {
        let kind = slots.take()?;
        operands.push(match kind.category() {
            // Where the first operand is an id, it is the type of the elements.
            Category::Id if !operands.is_empty() => registry.u32(number).into(),
            Category::Literal => Operand::Lit(number),
            _ => Operand::Lit(kind.enumerant(number)?.value),
        });
    }
    verify::intern_type(registry, TypeData::Builtin { op, operands: operands[..].into() }).ok()
}

//! Prints types.

use super::{Printer, name, put, separated};
use crate::ir::slots::Slots;
use crate::ir::{Cooperative, StructType, Type, TypeData};

impl Printer<'_> {
    /// A type that can hold several others goes by a name, or nesting would make the text exponential.
    pub(super) fn ty(&mut self, out: &mut String, ty: Type) {
        let wanted = match self.registry.type_data(ty) {
            None | Some(TypeData::Pointer { .. } | TypeData::Array { .. } | TypeData::SpecArray { .. }) => {
                return self.spell_type(out, ty);
            }
            Some(data) if data.columns().is_some() || self.registry.cooperative(ty).is_some() => {
                return self.spell_type(out, ty);
            }
            Some(TypeData::Struct(fields)) if is_small_tuple(fields) => return self.spell_type(out, ty),
            Some(&TypeData::Struct(StructType { name: Some(name), .. }) | &TypeData::Opaque(name)) => {
                self.registry.str(name)
            }
            Some(TypeData::Struct(_)) => "struct",
            Some(TypeData::Function { .. }) => "fn",
            Some(TypeData::Builtin { op, .. }) => op.name().trim_start_matches("OpType"),
        };
        if !self.type_names.contains_key(&ty) {
            let mut alias = String::new();
            let mut spelling = String::new();
            name(&mut alias, '$', &self.taken_type_names.claim(wanted));
            self.spell_type(&mut spelling, ty);
            put!(&mut self.definitions, "type {alias} = {spelling}\n");
            self.type_names.insert(ty, alias);
        }
        out.push_str(&self.type_names[&ty]);
    }

    pub(super) fn result_type(&mut self, out: &mut String, ty: Type) {
        if !ty.is_void() {
            out.push_str(": ");
            self.ty(out, ty);
        }
    }

    pub(super) fn spell_type(&mut self, out: &mut String, ty: Type) {
        match self.registry.type_data(ty) {
            None => put!(out, "{ty:?}"),
            Some(&TypeData::Pointer { pointee, space }) => {
                put!(out, "ptr({space:?}, ");
                self.ty(out, pointee);
                out.push(')');
            }
            Some(&TypeData::Array { element, length, stride }) => {
                match length {
                    Some(length) => put!(out, "[{length} x "),
                    None => out.push_str("[? x "),
                }
                self.ty(out, element);
                stride.inspect(|stride| put!(out, " stride {stride}"));
                out.push(']');
            }
            Some(&TypeData::SpecArray { element, length, stride }) => {
                out.push('[');
                self.constant_of_type(out, length, Type::VOID);
                out.push_str(" x ");
                self.ty(out, element);
                stride.inspect(|stride| put!(out, " stride {stride}"));
                out.push(']');
            }
            Some(data) if let Some((column, count)) = data.columns() => put!(out, "matrix[{count} x {column:?}]"),
            _ if let Some(Cooperative { element, rows, columns, usage }) = self.registry.cooperative(ty) => {
                put!(out, "cooperative[{rows} x {columns} x ");
                self.ty(out, element);
                put!(out, " {}]", Cooperative::USAGES[usage as usize]);
            }
            Some(TypeData::Struct(fields)) => self.spell_struct(out, fields),
            Some(TypeData::Function { result, params }) => {
                out.push_str("fn(");
                separated(out, ", ", params, |out, &param| self.ty(out, param));
                out.push_str(") -> ");
                self.ty(out, *result);
            }
            Some(&TypeData::Opaque(name)) => {
                out.push_str("opaque ");
                self.str(out, name);
            }
            Some(TypeData::Builtin { op, operands }) => {
                put!(out, "builtin {op}");
                self.arguments(out, operands, Slots::of_opcode(*op));
            }
        }
    }

    fn spell_struct(&mut self, out: &mut String, fields: &StructType) {
        if fields.name.is_some() || fields.packed || fields.block || fields.size_and_align.is_some() {
            out.push_str("struct ");
            if let Some(name) = fields.name {
                self.str(out, name);
                out.push(' ');
            }
            out.push_str(if fields.packed { "packed " } else { "" });
            out.push_str(if fields.block { "block " } else { "" });
            fields.size_and_align.inspect(|(size, align)| put!(out, "size {size} align {align} "));
        }
        out.push('{');
        separated(out, ", ", fields.members.iter().enumerate(), |out, (index, &member)| {
            self.ty(out, member);
            fields.offsets.get(index).inspect(|offset| put!(out, " at {offset}"));
        });
        for &(index, name) in &fields.member_names {
            put!(out, ", member {index} ");
            self.str(out, name);
        }
        for (index, decoration) in &fields.member_decorations {
            put!(out, ", member {index}");
            self.decorations(out, std::slice::from_ref(decoration));
        }
        out.push('}');
    }
}

fn is_small_tuple(fields: &StructType) -> bool {
    let is_plain = *fields == StructType { members: fields.members.clone(), ..StructType::default() };
    fields.members.len() <= 4 && is_plain && !fields.members.iter().any(|member| member.is_interned())
}

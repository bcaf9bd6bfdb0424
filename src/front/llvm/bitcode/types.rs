//! The table of types.

use llvm_bitcode::schema::blocks::TypeCode;

use super::stream::{BlockReader, Record, damaged};
use crate::base::{Error, Result, Str};
use crate::front::llvm::translate::source_target::SourceTarget;
use crate::front::llvm::translate::{builtin_types, intern, types};
use crate::front::llvm::unsupported;
use crate::ir::{Registry, Type};

enum Entry {
    Value(Type),
    /// A typed pointer, as LLVM wrote them up to version 16.
    Pointer {
        ty: Type,
        pointee: u64,
    },
    /// A struct whose name makes a pointer to it a builtin type.
    Builtin {
        by_value: Type,
        pointer: Type,
        name: Str,
    },
    Function(Signature),
    Metadata,
    /// A type that MIR does not have. It is an error only where it is used.
    Refused(Error),
}

/// A function's type, by the numbers of its types.
pub(super) struct Signature {
    pub result: u64,
    pub params: Vec<u64>,
    pub variadic: bool,
}

#[derive(Default)]
pub(super) struct Types {
    target: SourceTarget,
    entries: Vec<Entry>,
    /// The builtin types that were spelled as structs.
    pub builtin_names: Vec<(Type, Str)>,
    /// The numbers of the images whose names leave their access open, in order.
    pub open_images: Vec<u64>,
}

impl Types {
    pub fn new(target: SourceTarget) -> Types {
        Types { target, ..Types::default() }
    }

    pub fn read(&mut self, registry: &Registry, mut block: BlockReader<'_, '_>) -> Result<()> {
        let mut record = Record::default();
        let mut name = Vec::new();
        while block.next_record(&mut record)? {
            match record.kind() {
                Some(TypeCode::NumEntry) => {}
                Some(TypeCode::StructName) => name = record.text(0),
                _ => {
                    let entry = self.entry(registry, &record, &std::mem::take(&mut name));
                    self.entries.push(entry.unwrap_or_else(Entry::Refused));
                }
            }
        }
        Ok(())
    }

    #[expect(deprecated, reason = "typed pointers are read too")]
    fn entry(&mut self, registry: &Registry, record: &Record<'_>, name: &[u8]) -> Result<Entry> {
        const BYTE: u64 = 27;
        let at = record.at;
        let list = |ids: &[u64]| ids.iter().map(|&id| self.get(id, at)).collect::<Result<Vec<Type>>>();
        let ty = match record.kind() {
            Some(TypeCode::Void) => Type::VOID,
            Some(TypeCode::Half) => Type::F16,
            Some(TypeCode::BFloat) => Type::BF16,
            Some(TypeCode::Float) => Type::F32,
            Some(TypeCode::Double) => Type::F64,
            Some(TypeCode::Token) => Type::TOKEN,
            Some(TypeCode::Integer) => types::integer(record.field(0)?, at)?,
            None if record.code == BYTE => types::integer(record.field(0)?, at)?,
            Some(TypeCode::OpaquePointer) => Type::pointer(self.target.spaces.space(record.field(0)?, at)?),
            Some(TypeCode::Pointer) => return self.typed_pointer(registry, record),
            Some(TypeCode::Array) => types::array(registry, self.get(record.field(1)?, at)?, record.field(0)?, at)?,
            Some(TypeCode::Vector) if record.optional(2) != 0 => return Err(unsupported(at, "a scalable vector")),
            Some(TypeCode::Vector) => types::vector(self.get(record.field(1)?, at)?, record.field(0)?, at)?,
            Some(TypeCode::StructAnon | TypeCode::StructNamed) => {
                types::structure(registry, name, list(record.rest(1))?, record.field(0)? != 0, at)?
            }
            Some(TypeCode::Opaque) => types::opaque(registry, name),
            Some(TypeCode::TargetType) => {
                let parts = record.rest(1).split_at_checked(record.index(0)?);
                let (parameters, numbers) = parts.ok_or_else(|| damaged(at, "a target type is cut short"))?;
                let ty = builtin_types::target(registry, name, &list(parameters)?, numbers, at)?;
                return Ok(Entry::Value(self.target.with_stated_layout(registry, ty)));
            }
            Some(TypeCode::Function) => {
                let variadic = record.field(0)? != 0;
                let result = record.field(1)?;
                return Ok(Entry::Function(Signature { result, params: record.rest(2).to_vec(), variadic }));
            }
            Some(TypeCode::Metadata) => return Ok(Entry::Metadata),
            Some(TypeCode::Fp128 | TypeCode::X86Fp80 | TypeCode::PpcFp128) => {
                return Err(unsupported(at, "a float of more than 64 bits"));
            }
            _ => return Err(unsupported(at, &format!("the type with code {}", record.code))),
        };
        Ok(match builtin_types::of_struct_name(registry, name, at)? {
            Some(pointer) => Entry::Builtin { by_value: ty, pointer, name: intern(registry, name) },
            None => Entry::Value(ty),
        })
    }

    fn typed_pointer(&mut self, registry: &Registry, record: &Record<'_>) -> Result<Entry> {
        let pointee = record.field(0)?;
        match self.lookup(pointee) {
            Some(&Entry::Builtin { pointer, name, .. }) => {
                self.builtin_names.push((pointer, name));
                if builtin_types::leaves_access_open(registry.str(name).as_bytes()) {
                    self.open_images.push(self.entries.len() as u64);
                }
                Ok(Entry::Value(pointer))
            }
            Some(Entry::Refused(error)) => Err(error.clone()),
            _ => Ok(Entry::Pointer {
                ty: Type::pointer(self.target.spaces.space(record.optional(1), record.at)?),
                pointee,
            }),
        }
    }

    #[inline]
    fn lookup(&self, id: u64) -> Option<&Entry> {
        self.entries.get(usize::try_from(id).ok()?)
    }

    /// Type number `id`, if values can have it.
    #[inline]
    pub fn known(&self, id: u64) -> Option<Type> {
        match *self.lookup(id)? {
            Entry::Value(ty) | Entry::Pointer { ty, .. } | Entry::Builtin { by_value: ty, .. } => Some(ty),
            _ => None,
        }
    }

    #[inline]
    pub fn get(&self, id: u64, at: usize) -> Result<Type> {
        self.known(id).ok_or_else(|| match self.lookup(id) {
            Some(Entry::Refused(error)) => error.clone(),
            _ => damaged(at, "a number does not name the type of a value"),
        })
    }

    pub fn pointee(&self, id: u64) -> Option<Type> {
        if let Entry::Pointer { pointee, .. } = *self.lookup(id)? { self.known(pointee) } else { None }
    }

    pub fn is_metadata(&self, id: u64) -> bool {
        matches!(self.lookup(id), Some(Entry::Metadata))
    }

    pub fn signature(&self, id: u64, at: usize) -> Result<&Signature> {
        match self.lookup(id) {
            Some(Entry::Function(signature)) => Ok(signature),
            _ => Err(damaged(at, "a number does not name the type of a function")),
        }
    }
}

//! OpenCL's builtin functions, and where an invocation is in the grid.

use super::{Builder, Type, Value, escape, misuse};
use crate::base::{Func, Result};
use crate::ir::{self, Kind, Registry};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::{BuiltIn, ExecutionModel};
use crate::tables::op;

/// Appends the Itanium mangling of a parameter, as far as it tells overloads apart.
fn mangle(out: &mut String, registry: &Registry, ty: ir::Type, is_signed: bool) {
    if ty.is_vector() {
        *out += &format!("Dv{}_", ty.lanes());
    }
    let integer = |signed, unsigned| if is_signed { signed } else { unsigned };
    *out += match (ty.kind(), ty.bits()) {
        (Kind::Int, 1) => "b",
        (Kind::Int, 8) => integer("c", "h"),
        (Kind::Int, 16) => integer("s", "t"),
        (Kind::Int, 32) => integer("i", "j"),
        (Kind::Int, 64) => integer("l", "m"),
        (Kind::Float, 16) => "Dh",
        (Kind::Float, 32) => "f",
        (Kind::Float, 64) => "d",
        (Kind::Pointer, _) => "Pv",
        (Kind::TypedPointer, _) => {
            out.push('P');
            return mangle(out, registry, registry.pointee(ty), is_signed);
        }
        _ => "5other",
    };
}

macro_rules! grid {
    ($($(#[$doc:meta])* $method:ident $builtin:ident $opencl:literal,)*) => {$(
        $(#[$doc])*
        #[track_caller]
        pub fn $method(&mut self, axis: u32) -> Value {
            self.attempt(|b| b.coordinate(BuiltIn::$builtin, $opencl, axis))
        }
    )*};
}

/// Builtins. The positions and sizes are `I32`s, along `axis` 0, 1 or 2, in kernels and compute shaders alike.
impl Builder {
    grid! {
        /// Where this invocation is in the whole grid.
        global_id GlobalInvocationId "get_global_id",
        /// Where this invocation is in its work-group.
        local_id LocalInvocationId "get_local_id",
        /// Where its work-group is among the others.
        group_id WorkgroupId "get_group_id",
        /// How many invocations the grid has.
        global_size GlobalSize "get_global_size",
        /// How many invocations a work-group has.
        local_size WorkgroupSize "get_local_size",
        /// How many work-groups there are.
        group_count NumWorkgroups "get_num_groups",
    }

    /// The value of any built-in input, by its name in SPIR-V, such as `"VertexIndex"` or `"FragCoord"`.
    #[track_caller]
    pub fn builtin(&mut self, name: &str, ty: Type) -> Value {
        self.attempt(|b| {
            b.emit_value(op::G_BUILTIN, b.own_type(ty)?, &[escape::enumerants(OperandKind::BuiltIn, name)?.into()])
        })
    }

    /// Calls a builtin function of OpenCL C, such as `"dot"`, `"clamp"` or `"read_imagef"`, on either API.
    ///
    /// Integers count as signed. A name or a mix of types that OpenCL does not have is an error when compiling.
    #[track_caller]
    pub fn opencl(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.attempt(|b| b.call_builtin(name, b.own_type(result)?, arguments, true))
    }

    /// Like [`Builder::opencl`], with integers that count as unsigned.
    #[track_caller]
    pub fn opencl_unsigned(&mut self, name: &str, result: Type, arguments: &[Value]) -> Value {
        self.attempt(|b| b.call_builtin(name, b.own_type(result)?, arguments, false))
    }

    /// Prints as OpenCL C's `printf` does, on either API. `%s` takes a [`Builder::string`].
    ///
    /// As in C, a narrow integer is passed as an `I32`; it counts as signed.
    #[track_caller]
    pub fn printf(&mut self, format: &str, arguments: &[Value]) {
        self.attempt(|b| {
            let mut all = vec![b.add_string(format)?];
            for &argument in arguments {
                let ty = b.own_type(argument.ty())?;
                let widening = match ty.kind() {
                    _ if ty.is_vector() || ty.bits() >= 32 => None,
                    Kind::Int => Some((if ty == ir::Type::BOOL { op::G_ZEXT } else { op::G_SEXT }, ir::Type::I32)),
                    Kind::Float => Some((op::G_FPEXT, ir::Type::F32)),
                    _ => None,
                };
                all.push(
                    widening.map_or(Ok(argument), |(op, wide)| b.emit_value(op, wide, &[b.own_value(argument)?]))?,
                );
            }
            let func = b.declare_builtin("printf".to_owned(), vec![all[0].inner_type()], ir::Type::I32)?;
            b.module.functions[func].variadic = true;
            b.emit_call(op::G_CALL, ir::Type::I32, func.into(), &all).map(drop)
        });
    }

    /// The address of a constant that holds `text` and a final zero.
    #[track_caller]
    pub fn string(&mut self, text: &str) -> Value {
        self.attempt(|b| b.add_string(text))
    }

    fn add_string(&mut self, text: &str) -> Result<Value> {
        if text.contains('\0') {
            return Err(misuse("a string cannot hold a zero byte, which would end it"));
        }
        let registry = &self.module.registry;
        let bytes: Vec<_> = text.bytes().chain([0]).map(|byte| registry.bits(ir::Type::I8, byte.into())).collect();
        let ty = registry.intern_type(ir::TypeData::Array {
            element: ir::Type::I8,
            length: Some(bytes.len() as u64),
            stride: None,
        });
        let contents = registry.composite(ty, &bytes);
        self.add_global("string", self.public_value(contents.into()).ty(), ir::Space::UniformConstant, |_, data| {
            data.init = Some(contents);
            data.constant = true;
            Ok(())
        })
    }

    fn coordinate(&mut self, builtin: u32, opencl: &str, axis: u32) -> Result<Value> {
        if axis > 2 {
            return Err(misuse(format!("the axes are 0, 1 and 2, not {axis}")));
        }
        let entry = self.module.functions[self.inside()?.func].entry.as_ref();
        let is_shader = entry.is_some_and(|entry| entry.model != ExecutionModel::Kernel);
        if is_shader && !matches!(builtin, BuiltIn::GlobalSize | BuiltIn::WorkgroupSize) {
            let all = self.emit_value(op::G_BUILTIN, ir::Type::I32.vector(3), &[builtin.into()])?;
            return self.emit_extract(all, axis);
        }
        let axis = self.public_value(self.module.registry.u32(axis).into());
        let size_type = self.module.registry.size_type();
        match self.call_builtin(opencl, size_type, &[axis], false)? {
            wide if size_type != ir::Type::I32 => self.emit_value(op::G_TRUNC, ir::Type::I32, &[self.own_value(wide)?]),
            narrow => Ok(narrow),
        }
    }

    fn call_builtin(&mut self, name: &str, result: ir::Type, arguments: &[Value], is_signed: bool) -> Result<Value> {
        let params = arguments.iter().map(|argument| self.own_type(argument.ty())).collect::<Result<Vec<_>>>()?;
        let mut mangled = format!("_Z{}{name}{}", name.len(), if params.is_empty() { "v" } else { "" });
        params.iter().for_each(|&ty| mangle(&mut mangled, &self.module.registry, ty, is_signed));
        let func = self.declare_builtin(mangled, params, result)?;
        self.emit_call(op::G_CALL, result, func.into(), arguments)
    }

    fn declare_builtin(&mut self, name: String, params: Vec<ir::Type>, result: ir::Type) -> Result<Func> {
        if self.module.stage > crate::ir::Stage::Read {
            return Err(misuse("builtin functions are gone after `prepare`, so a later pass cannot call one"));
        }
        let key = (name, params, result);
        Ok(self.builtins.get(&key).copied().unwrap_or_else(|| {
            // Being internal, it cannot turn into an import if it is no builtin.
            let func = self.add_function(&key.0, &key.1, result);
            self.builtins.insert(key, func);
            func
        }))
    }
}

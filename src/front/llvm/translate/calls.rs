//! Calls of functions, of pointers and of inline assembly.

use smallvec::SmallVec;

use super::body::BodyBuilder;
use super::intrinsics::Intrinsic;
use super::metadata::Metadata;
use super::operation::{Value, fast_math};
use super::source_target::AddressSpaces;
use super::{constants, intern, types};
use crate::base::{Func, Result, Str};
use crate::ir::{Decoration, Flags, Kind, Operand, Operands, Type};
use crate::rules::intrinsics::INLINE_PTX;
use crate::tables::grammar::spv::Decoration::SideEffectsINTEL;
use crate::tables::{Opcode, op};

#[derive(Clone, Copy)]
pub enum Callee {
    Pointer(Value),
    Intrinsic(Intrinsic),
    Assembly(Assembly),
}

#[derive(Clone, Copy)]
pub struct Assembly {
    pub text: Str,
    pub constraints: Str,
    pub has_effects: bool,
}

pub struct Call<'c> {
    pub callee: Callee,
    pub result: Type,
    pub flags: Flags,
    pub arguments: SmallVec<[Value; 8]>,
    /// The arguments of type `metadata`, which `arguments` leaves out.
    pub metadata: SmallVec<[Metadata<'c>; 3]>,
    /// The `align` attributes of the first two arguments, which is where memory intrinsics have theirs.
    pub alignments: [Option<u64>; 2],
    /// The operand of a `convergencectrl` bundle.
    pub token: Option<Value>,
}

impl Call<'_> {
    pub fn new(callee: Callee, result: Type, flags: Flags) -> Self {
        let (arguments, metadata) = Default::default();
        Call { callee, result, flags, arguments, metadata, alignments: [None; 2], token: None }
    }
}

impl BodyBuilder<'_> {
    pub fn call(&mut self, call: &Call<'_>) -> Result<Value> {
        if let Some(token) = call.token {
            self.site.expect_type(token.ty, Type::TOKEN)?;
            if !matches!(call.callee, Callee::Intrinsic(Intrinsic::ConvergenceLoop)) {
                self.emit(op::G_CONVERGED, Flags::empty(), Type::VOID, &[token.operand])?;
            }
        }
        match call.callee {
            Callee::Intrinsic(intrinsic) => self.call_intrinsic(intrinsic, call),
            _ if !call.metadata.is_empty() => Err(self.site.error("only an intrinsic can take metadata")),
            Callee::Assembly(assembly) => self.call_assembly(assembly, call),
            Callee::Pointer(pointer) => {
                match pointer.operand.as_const().and_then(|address| constants::function_at(self.site.registry, address))
                {
                    Some(func) => {
                        self.check_signature(func, call)?;
                        self.emit_call(op::G_CALL, func.into(), call)
                    }
                    None => self.emit_call(op::G_CALL_INDIRECT, self.address(pointer)?, call),
                }
            }
        }
    }

    fn emit_call(&mut self, op: Opcode, callee: Operand, call: &Call<'_>) -> Result<Value> {
        let mut operands = Operands::from_slice(&[callee]);
        call.arguments.iter().for_each(|argument| operands.push(argument.operand));
        let emit = if op == op::G_CALL { Self::emit_common } else { Self::emit };
        emit(self, op, fast_math(call.flags, call.result), call.result, &operands)
    }

    fn check_signature(&self, func: Func, call: &Call<'_>) -> Result<()> {
        let site = self.site;
        let function = &self.around.functions[func];
        let given = call.arguments.len();
        let needed = function.params.len();
        if given < needed || (given > needed && !function.variadic) {
            let name = site.registry.str(function.symbol.name);
            return Err(site.error(format!("`@{name}` takes {needed} arguments, but this call gives {given}")));
        }
        for (argument, param) in call.arguments.iter().zip(&function.params) {
            site.expect_type(argument.ty, param.ty)?;
        }
        site.expect_type(call.result, function.result)
    }

    fn call_assembly(&mut self, assembly: Assembly, call: &Call<'_>) -> Result<Value> {
        let site = self.site;
        site.require(!matches!(call.result.kind(), Kind::Function | Kind::Opaque), call.result, "a value or `void`")?;
        if self.around.target.spaces == AddressSpaces::Nvptx {
            return self.call_ptx(assembly, call);
        }
        let params: Vec<Type> = call.arguments.iter().map(|argument| argument.ty).collect();
        let signature = types::function(site.registry, call.result, &params, site.at)?;
        let mut nodes = self.around.nodes();
        let triple = intern(site.registry, self.around.triple.as_bytes());
        let machine = nodes.shared(op::OpAsmTargetINTEL, Type::VOID, vec![triple.into()]);
        let operands = vec![signature.into(), machine.into(), assembly.text.into(), assembly.constraints.into()];
        let node = nodes.shared(op::OpAsmINTEL, call.result, operands);
        let result = self.emit_call(op::OpAsmCallINTEL, node.into(), call)?;
        if let (true, Operand::Reg(inst)) = (assembly.has_effects, result.operand) {
            self.body.decorate(inst, Decoration::new(SideEffectsINTEL, &[]));
        }
        Ok(result)
    }

    /// Assembly with no text only hides a value from the optimizer. Any other is refused if a kernel reaches it.
    fn call_ptx(&mut self, assembly: Assembly, call: &Call<'_>) -> Result<Value> {
        let registry = self.site.registry;
        let text = registry.str(assembly.text).trim();
        let is_tied = matches!(registry.str(assembly.constraints).split(',').nth(1), Some("0"));
        match call.arguments[..] {
            _ if text.is_empty() && call.result.is_void() => Ok(self.nothing()),
            [value] if text.is_empty() && is_tied && value.ty == call.result => Ok(value),
            _ => self.emit_call(op::G_INTRINSIC, registry.intern_str(&format!("{INLINE_PTX}{text}")).into(), call),
        }
    }
}

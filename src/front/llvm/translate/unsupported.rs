//! Keeps a refusal for later, since it does not count if no entry point reaches the function or the variable.
//!
//! ```text
//! define fp128 @f() { … }    becomes    func @f() { G_UNSUPPORTED "a value of type `fp128` cannot be compiled …" }
//! ```

use super::module::ModuleBuilder;
use super::symbols::{FunctionHeader, GlobalValue, SymbolHeader, VariableHeader};
use crate::base::{Error, ErrorKind, Func, Global, Result};
use crate::ir::{Body, ConstData, Cursor, Function, Registry, Type};
use crate::tables::op;

/// `error` itself, if the input is at fault whether or not the place is reached.
pub fn deferrable(error: Error) -> Result<Error> {
    if error.kind() == ErrorKind::Unsupported { Ok(error) } else { Err(error) }
}

/// What stands for the body of `function`, which has given `error`.
pub fn body(registry: &Registry, function: &Function, error: Error) -> Result<Body> {
    let error = deferrable(error)?.or_at(function.symbol.loc);
    let mut body = Body::default();
    function.params.iter().for_each(|param| _ = body.add_param(param.ty, function.symbol.loc));
    let block = body.append_new_block();
    let mut cursor = Cursor::at_end(&mut body, registry, block, error.loc());
    cursor.insert(op::G_UNSUPPORTED, Type::I8, &[registry.intern_str(error.message()).into()]);
    cursor.insert(op::G_UNREACHABLE, Type::VOID, &[]);
    Ok(body)
}

impl ModuleBuilder<'_> {
    /// Declares a function whose signature has given `error`.
    pub fn refuse_function(
        &mut self,
        symbol: SymbolHeader<'_>,
        is_kernel: bool,
        error: Error,
    ) -> Result<(Func, GlobalValue)> {
        let (func, value) = self.declare_function(FunctionHeader {
            symbol,
            attributes: &[],
            is_kernel,
            result: Type::VOID,
            result_attributes: &[],
            params: Vec::new(),
            variadic: false,
        })?;
        self.module.bodies[func] = body(&self.module.registry, &self.module.functions[func], error)?;
        Ok((func, value))
    }

    /// Declares a variable whose type has given `error`.
    pub fn refuse_variable(&mut self, symbol: SymbolHeader<'_>, error: Error) -> Result<GlobalValue> {
        let (global, value) = self.declare_variable(VariableHeader { symbol, ty: Type::I8, is_constant: false })?;
        self.refuse_initializer(global, error).map(|()| value)
    }

    pub fn refuse_initializer(&mut self, global: Global, error: Error) -> Result<()> {
        let registry = &mut self.module.registry;
        let error = deferrable(error)?.or_at(registry.globals[global].symbol.loc);
        let operands = [registry.intern_str(error.message()).into()].into();
        let init =
            registry.intern_const(registry.globals[global].ty, ConstData::Op { op: op::G_UNSUPPORTED, operands });
        registry.globals[global].init = Some(init);
        registry.globals[global].symbol.loc = error.loc();
        Ok(())
    }
}

//! Declares functions and variables.

use super::attribute::{Attribute, AttributeValue};
use super::intrinsics::Intrinsic;
use super::module::ModuleBuilder;
use super::{Site, entry_points, intern};
use crate::base::{Const, Func, Global, Result, Str};
use crate::ir::{ConstData, Decoration, Function, GlobalData, Linkage, Operand, Param, Space, Symbol, Type};
use crate::tables::grammar::spv::{Decoration as Kind, FunctionControl, FunctionParameterAttribute as Passing};

/// What a name with `@` stands for.
#[derive(Clone, Copy)]
pub enum GlobalValue {
    Address(Const),
    Intrinsic(Intrinsic),
}

/// What functions and variables have in common.
pub struct SymbolHeader<'h> {
    /// Empty for a numbered one.
    pub name: &'h [u8],
    pub at: usize,
    pub linkage: Linkage,
    pub space: Space,
    pub is_definition: bool,
}

pub struct FunctionHeader<'h> {
    pub symbol: SymbolHeader<'h>,
    pub attributes: &'h [Attribute<'h>],
    pub is_kernel: bool,
    pub result: Type,
    pub result_attributes: &'h [Attribute<'h>],
    pub params: Vec<Param>,
    pub variadic: bool,
}

pub struct VariableHeader<'h> {
    pub symbol: SymbolHeader<'h>,
    pub ty: Type,
    pub is_constant: bool,
}

impl ModuleBuilder<'_> {
    fn symbol(&self, header: &SymbolHeader<'_>) -> Symbol {
        let registry = &self.module.registry;
        let name = match header.name {
            [] if header.linkage != Linkage::Internal => {
                registry.intern_str(&format!("__unnamed_{}", registry.globals.len() + self.module.functions.len()))
            }
            // A leading 1 tells LLVM not to mangle the name.
            [1, name @ ..] | name => intern(registry, name),
        };
        Symbol::new(name, header.linkage, self.site(header.at).loc())
    }

    /// The attributes as AuxData carries them, if it is wanted.
    fn aux_attributes(&self, attributes: &[Attribute<'_>], is_definition: bool) -> Vec<(Str, Option<Str>)> {
        let interned = |text: String| intern(&self.module.registry, text.as_bytes());
        let pair = |(key, value): (String, String)| (interned(key), (!value.is_empty()).then(|| interned(value)));
        let wanted = if self.settings.auxdata && is_definition { attributes } else { &[] };
        wanted.iter().map(Attribute::spelling).map(pair).collect()
    }

    /// Returns the function and its address.
    pub fn declare_function(&mut self, header: FunctionHeader<'_>) -> Result<(Func, GlobalValue)> {
        let site = self.site(header.symbol.at);
        if !header.result.is_void() {
            site.require_sized(header.result)?;
        }
        let mut function = Function::new(self.symbol(&header.symbol), header.result, header.params);
        function.symbol.attributes = self.aux_attributes(header.attributes, header.symbol.is_definition);
        function.variadic = header.variadic;
        function.control = function_control(header.attributes);
        if header.result.is_int() {
            function
                .symbol
                .decorations
                .extend(header.result_attributes.iter().filter_map(|each| passing(each, header.result)));
        }
        if header.symbol.is_definition {
            function.entry = entry_points::declared(site, header.is_kernel, header.attributes)?;
        }
        if function.entry.is_some() {
            site.require(header.result.is_void(), header.result, "an entry point to return `void`")?;
        }
        let func = self.module.add_function(function);
        let address = self.module.registry.intern_const(Type::pointer(header.symbol.space), ConstData::Function(func));
        Ok((func, GlobalValue::Address(address)))
    }

    /// Returns the variable and its address.
    pub fn declare_variable(&mut self, header: VariableHeader<'_>) -> Result<(Global, GlobalValue)> {
        let site = self.site(header.symbol.at);
        if header.symbol.is_definition || header.ty.kind() != crate::ir::Kind::Opaque {
            site.require_sized(header.ty)?;
        }
        let mut variable = GlobalData::new(self.symbol(&header.symbol), header.ty, header.symbol.space);
        variable.constant = header.is_constant;
        let global = self.module.registry.globals.push(variable);
        Ok((global, GlobalValue::Address(self.module.registry.address_of(global))))
    }

    /// Adds what follows a variable's type, which can be read only once every global has been declared.
    pub fn complete_variable(
        &mut self,
        global: Global,
        initializer: Option<Const>,
        align: Option<u64>,
        attributes: &[Attribute<'_>],
    ) -> Result<()> {
        let variable = &self.module.registry.globals[global];
        let site = self.site(variable.symbol.loc.0 as usize);
        if let Some(value) = initializer {
            site.expect_type(site.registry.const_type(value), variable.ty)?;
        }
        let align = align.map(|bytes| site.alignment(bytes)).transpose()?;
        let attributes = self.aux_attributes(attributes, initializer.is_some());
        let variable = &mut self.module.registry.globals[global];
        (variable.init, variable.align, variable.symbol.attributes) = (initializer, align, attributes);
        Ok(())
    }
}

/// A parameter of type `ty`, which with typed pointers has a `pointee`.
pub fn param(site: Site<'_>, ty: Type, pointee: Option<Type>, attributes: &[Attribute<'_>]) -> Result<Param> {
    site.require_sized(ty)?;
    let is_address = ty.is_pointer() && !ty.is_vector();
    let mut param = Param::new(ty);
    param.pointee = pointee.filter(|&pointee| is_address && super::types::is_sized(pointee));
    for attribute in attributes {
        let word = |kind, word| Decoration::new(kind, &[Operand::Lit(word)]);
        let decoration = match (&*attribute.name, &attribute.value) {
            (b"align", &AttributeValue::Number(bytes)) if is_address => {
                Some(word(Kind::Alignment, site.alignment(bytes)?))
            }
            (b"dereferenceable", &AttributeValue::Number(bytes)) if is_address => {
                bytes.try_into().ok().map(|bytes| word(Kind::MaxByteOffset, bytes))
            }
            (b"byval" | b"sret", &AttributeValue::Type(pointee)) => {
                site.require(is_address, ty, "a pointer")?;
                site.require_sized(pointee)?;
                param.pointee = Some(pointee);
                passing(attribute, ty)
            }
            _ => passing(attribute, ty),
        };
        param.decorations.extend(decoration.filter(|decoration| !param.decorations.contains(decoration)));
    }
    Ok(param)
}

/// The `FuncParamAttr` that `attribute` stands for.
fn passing(attribute: &Attribute<'_>, ty: Type) -> Option<Decoration> {
    let passing = match (&*attribute.name, &attribute.value) {
        (_, AttributeValue::Quoted(_)) => return None,
        _ if ty.is_vector() => return None,
        (b"zeroext", _) if ty.is_int() => Passing::Zext,
        (b"signext", _) if ty.is_int() => Passing::Sext,
        _ if !ty.is_pointer() => return None,
        (b"byval", _) => Passing::ByVal,
        (b"sret", _) => Passing::Sret,
        (b"noalias", _) => Passing::NoAlias,
        (b"nocapture", _) => Passing::NoCapture,
        (b"captures", AttributeValue::Spelled(how)) if how.trim_ascii() == b"none" => Passing::NoCapture,
        (b"readonly", _) => Passing::NoWrite,
        (b"readnone", _) => Passing::NoReadWrite,
        _ => return None,
    };
    Some(Decoration::new(Kind::FuncParamAttr, &[Operand::Lit(passing)]))
}

fn function_control(attributes: &[Attribute<'_>]) -> u32 {
    let mut control = 0;
    for attribute in attributes {
        control |= match (&*attribute.name, &attribute.value) {
            (_, AttributeValue::Quoted(_)) => 0,
            (b"alwaysinline", _) => FunctionControl::Inline,
            (b"noinline", _) => FunctionControl::DontInline,
            (b"optnone", _) => FunctionControl::OptNoneEXT,
            (b"readnone", _) => FunctionControl::Const,
            (b"readonly", _) => FunctionControl::Pure,
            (b"memory", AttributeValue::Spelled(effects)) => {
                let mentions = |access: &[u8]| effects.windows(access.len()).any(|word| word == access);
                match (mentions(b"read"), mentions(b"write")) {
                    (false, false) => FunctionControl::Const,
                    (true, false) => FunctionControl::Pure,
                    (_, true) => 0,
                }
            }
            _ => 0,
        };
    }
    // What a convergent function gives depends on more than its arguments and memory.
    if attributes.iter().any(|attribute| attribute.is("convergent")) {
        control &= !(FunctionControl::Const | FunctionControl::Pure);
    }
    control
}

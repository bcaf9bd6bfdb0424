//! Writes MIR text: here the module and its symbols.
//!
//! Registers and blocks are numbered in order, and every type is written out, so equal modules give equal text.

mod body;
mod constants;
mod types;

use hashbrown::{HashMap, HashSet};

use self::body::Numbering;
use super::lexer::is_name_byte;
use super::{LINKAGES, MAGIC, VERSION};
use crate::base::{Const, Func, Global, Str};
use crate::ir::slots::Slots;
use crate::ir::{
    ArgumentPlace, Decoration, Function, GlobalData, KernelArgument, Linkage, Module, Operand, Param, Registry, Symbol,
    Type,
};
use crate::tables::grammar::{Category, OperandKind};
use crate::target;

/// Appends to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt($out, format_args!($($format)*));
    }};
}
use put;

/// The whole of `module`.
pub fn print(module: &Module) -> String {
    Printer::new(module).module(module)
}

/// A type, for a message.
pub fn type_name(registry: &Registry, ty: Type) -> String {
    let mut printer = Printer::without_symbols(registry);
    let mut out = String::new();
    match registry.struct_type(ty).and_then(|fields| fields.name) {
        Some(_) => printer.ty(&mut out, ty),
        None => printer.spell_type(&mut out, ty),
    }
    out
}

/// Prints parts of one module. Types and constants that would repeat get a name, defined once.
pub struct Printer<'a> {
    registry: &'a Registry,
    symbols: HashMap<SymbolKey, String>,
    /// The removed symbols that something still refers to.
    mentioned: HashSet<SymbolKey>,
    type_names: HashMap<Type, String>,
    taken_type_names: UniqueNames,
    constant_names: HashMap<Const, usize>,
    definitions: String,
    numbering: Numbering,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum SymbolKey {
    Global(Global),
    Function(Func),
}

/// Gives out each name once; the value is the last suffix tried.
#[derive(Default)]
struct UniqueNames(HashMap<String, usize>);

impl UniqueNames {
    fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let suffix = self.0.entry_ref(wanted).or_default();
            *suffix += 1;
            name = format!("{wanted}.{suffix}");
        }
        self.0.insert(name.clone(), 0);
        name
    }
}

fn string(out: &mut String, text: &str) {
    out.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\0'..='\x1f' | '\x7f' => put!(out, "\\{:02X}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push('"');
}

fn name(out: &mut String, sigil: char, name: &str) {
    out.push(sigil);
    if !name.is_empty() && name.bytes().all(is_name_byte) { out.push_str(name) } else { string(out, name) }
}

/// An enumerant where the kind is known from the context.
fn short_enumerant(out: &mut String, kind: OperandKind, value: u32) {
    match kind.enumerant(value) {
        Some(enumerant) => out.push_str(enumerant.name()),
        None => put!(out, "{value}"),
    }
}

/// A literal, as enumerants if `kind` has them.
fn literal(out: &mut String, kind: Option<OperandKind>, word: u32) {
    let is_named = |kind: &OperandKind| {
        let is_enum = matches!(kind.category(), Category::ValueEnum | Category::BitEnum);
        is_enum && kind.values_in(word).all(|value| kind.enumerant(value).is_some())
    };
    let Some(kind) = kind.filter(is_named).filter(|kind| kind.values_in(word).next().is_some()) else {
        return put!(out, "{word}");
    };
    separated(out, "|", kind.values_in(word), |out, value| {
        put!(out, "{}.", kind.name());
        short_enumerant(out, kind, value);
    });
}

fn separated<T>(
    out: &mut String,
    between: &str,
    items: impl IntoIterator<Item = T>,
    mut each: impl FnMut(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { between });
        each(out, item);
    }
}

impl<'a> Printer<'a> {
    pub fn new(module: &'a Module) -> Printer<'a> {
        let globals = module.registry.globals.iter().map(|(global, data)| (SymbolKey::Global(global), &data.symbol));
        let functions = module.functions.iter().map(|(func, data)| (SymbolKey::Function(func), &data.symbol));
        let mut symbols: Vec<_> = globals.chain(functions).collect();
        symbols.sort_by_key(|(_, symbol)| symbol.removed);
        let mut taken = UniqueNames::default();
        let symbols = symbols.iter().map(|&(key, symbol)| (key, taken.claim(module.registry.str(symbol.name))));
        Printer { symbols: symbols.collect(), ..Printer::without_symbols(&module.registry) }
    }

    fn without_symbols(registry: &'a Registry) -> Printer<'a> {
        Printer {
            registry,
            symbols: HashMap::new(),
            mentioned: HashSet::new(),
            type_names: HashMap::new(),
            taken_type_names: UniqueNames::default(),
            constant_names: HashMap::new(),
            definitions: String::new(),
            numbering: Numbering::default(),
        }
    }

    fn module(mut self, module: &Module) -> String {
        let mut symbols = String::new();
        let mut functions = String::new();
        for &(ty, name) in &module.registry.type_names {
            symbols.push_str("type_name ");
            self.ty(&mut symbols, ty);
            symbols.push_str(" = ");
            self.str(&mut symbols, name);
            symbols.push('\n');
        }
        module.registry.live_globals().for_each(|(global, data)| self.global(&mut symbols, global, data));
        self.nodes(&mut symbols, module);
        for (kind, operands) in super::host::items(&module.host) {
            put!(&mut symbols, "host {kind}");
            self.arguments(&mut symbols, &operands, Slots::new(&[]));
            symbols.push('\n');
        }
        for (func, function) in module.live_functions() {
            functions.push('\n');
            self.function(&mut functions, func, function, module);
        }
        self.removed_symbols(&mut symbols, module);

        let mut out = String::new();
        self.header(&mut out, module);
        for part in [&self.definitions, &symbols].into_iter().filter(|part| !part.is_empty()) {
            put!(&mut out, "\n{part}");
        }
        out + &functions
    }

    fn header(&self, out: &mut String, module: &Module) {
        put!(out, "{MAGIC} {VERSION}\ntarget ");
        string(out, &module.triple);
        if target::pointer_bits(&module.triple).ok() != Some(self.registry.pointer_bits()) {
            put!(out, "\npointer_bits {}", self.registry.pointer_bits());
        }
        put!(out, "\nstage {}", module.stage);
        module.env.inspect(|env| put!(out, " for {env}"));
        if let Some(pass) = &module.pass {
            out.push_str(" after ");
            string(out, pass);
        }
        if let Some((language, version)) = module.source.language {
            out.push_str("\nsource ");
            short_enumerant(out, OperandKind::SourceLanguage, language);
            put!(out, " {version}");
        }
        for &capability in &module.capabilities {
            out.push_str("\ncapability ");
            short_enumerant(out, OperandKind::Capability, capability);
        }
        for name in module.registry.emulated().names() {
            put!(out, "\nemulated {name:?}");
        }
        let lists = [
            ("extension", &module.extensions),
            ("source_extension", &module.source.extensions),
            ("process", &module.source.processes),
        ];
        for (keyword, &text) in lists.iter().flat_map(|&(keyword, list)| list.iter().map(move |text| (keyword, text))) {
            put!(out, "\n{keyword} ");
            self.str(out, text);
        }
        out.push('\n');
    }

    fn nodes(&mut self, out: &mut String, module: &Module) {
        for (node, data) in module.nodes.iter() {
            put!(out, "node !{}", node.as_u32());
            self.result_type(out, data.ty);
            put!(out, " = {}", data.op);
            self.arguments(out, &data.operands, Slots::of_opcode(data.op));
            out.push('\n');
        }
        module.root_nodes.iter().for_each(|node| put!(out, "root !{}\n", node.as_u32()));
    }

    /// Debug information may outlive the symbol that it describes.
    fn removed_symbols(&mut self, out: &mut String, module: &Module) {
        for (global, data) in module.registry.globals.iter() {
            if data.symbol.removed && self.mentioned.contains(&SymbolKey::Global(global)) {
                let symbol =
                    Symbol { removed: true, ..Symbol::new(data.symbol.name, Linkage::Internal, data.symbol.loc) };
                self.global(out, global, &GlobalData::new(symbol, data.ty, data.space));
            }
        }
        for (func, function) in module.functions.iter() {
            if function.symbol.removed && self.mentioned.contains(&SymbolKey::Function(func)) {
                out.push_str("func ");
                self.symbol_name(out, SymbolKey::Function(func));
                out.push_str("() removed\n");
            }
        }
    }

    fn global(&mut self, out: &mut String, global: Global, data: &GlobalData) {
        out.push_str("global ");
        self.symbol_name(out, SymbolKey::Global(global));
        put!(out, " in {:?}: ", data.space);
        self.ty(out, data.ty);
        out.push_str(if data.constant { " constant" } else { "" });
        out.push_str(if data.zeroed { " zeroed" } else { "" });
        out.push_str(if data.descriptor_array { " descriptor_array" } else { "" });
        out.push_str(if data.integer_border { " integer_border" } else { "" });
        if let Some(declared) = data.declared {
            out.push_str(" declared(");
            self.ty(out, declared);
            out.push(')');
        }
        data.align.inspect(|align| put!(out, " align({align})"));
        data.implicit_binding.inspect(|rank| put!(out, " implicit_binding({rank})"));
        if let Some((parent, offset)) = data.member_of {
            out.push_str(" member_of(");
            self.symbol_name(out, SymbolKey::Global(parent));
            put!(out, ", {offset})");
        }
        self.symbol(out, SymbolKey::Global(global), &data.symbol);
        if let Some(init) = data.init {
            out.push_str(" = ");
            self.constant_of_type(out, init, data.ty);
        }
        out.push('\n');
    }

    /// All of a function but its body, whose parameters are called `%0`, `%1` and so on.
    fn signature(&mut self, out: &mut String, func: Func, function: &Function) {
        out.push_str("func ");
        self.symbol_name(out, SymbolKey::Function(func));
        out.push('(');
        separated(out, ", ", function.params.iter().enumerate(), |out, (index, param)| self.param(out, index, param));
        out.push(')');
        if !function.result.is_void() {
            out.push_str(" -> ");
            self.ty(out, function.result);
        }
        out.push_str(if function.variadic { " variadic" } else { "" });
        if function.control != 0 {
            out.push_str(" control(");
            literal(out, Some(OperandKind::FunctionControl), function.control);
            out.push(')');
        }
        function.debug.inspect(|node| put!(out, " debug(!{})", node.as_u32()));
        if let Some(entry) = &function.entry {
            out.push_str(" entry(");
            short_enumerant(out, OperandKind::ExecutionModel, entry.model);
            out.push(')');
            for mode in &entry.modes {
                out.push_str(" mode ");
                self.enumerant_with(out, OperandKind::ExecutionMode, mode.mode, &mode.operands);
            }
            out.extend(entry.max_invocations.map(|most| format!(" max_invocations({most})")));
            entry.arguments.iter().for_each(|argument| self.kernel_argument(out, argument));
        }
        self.symbol(out, SymbolKey::Function(func), &function.symbol);
    }

    fn kernel_argument(&mut self, out: &mut String, argument: &KernelArgument) {
        out.push_str("\n    argument");
        if let Some(name) = argument.name {
            out.push(' ');
            self.str(out, name);
        }
        out.push_str(if argument.is_address { " address" } else { "" });
        match argument.place {
            ArgumentPlace::Binding(binding) => put!(out, " binding({binding})"),
            ArgumentPlace::Push { offset, size } => put!(out, " push({offset}, {size})"),
            ArgumentPlace::Buffer { binding, offset, size } => put!(out, " buffer({binding}, {offset}, {size})"),
            ArgumentPlace::Local { spec_id } => put!(out, " local({spec_id})"),
        }
        if let Some(ty) = argument.number {
            out.push_str(": ");
            self.ty(out, ty);
        }
    }

    fn param(&mut self, out: &mut String, index: usize, param: &Param) {
        put!(out, "%{index}: ");
        self.ty(out, param.ty);
        if let Some(name) = param.name {
            out.push(' ');
            self.str(out, name);
        }
        if let Some(pointee) = param.pointee {
            out.push_str(" pointee(");
            self.ty(out, pointee);
            out.push(')');
        }
        self.decorations(out, &param.decorations);
    }

    fn symbol(&mut self, out: &mut String, key: SymbolKey, symbol: &Symbol) {
        let linkage = LINKAGES.iter().find(|&&(_, linkage)| linkage == symbol.linkage && linkage != Linkage::Internal);
        linkage.inspect(|(keyword, _)| put!(out, " {keyword}"));
        out.push_str(if symbol.removed { " removed" } else { "" });
        if self.symbols[&key] != self.registry.str(symbol.name) {
            out.push_str(" name(");
            self.str(out, symbol.name);
            out.push(')');
        }
        self.decorations(out, &symbol.decorations);
        for &(key, value) in &symbol.attributes {
            out.push_str("\n    attribute(");
            separated(out, ", ", [key].into_iter().chain(value), |out, text| self.str(out, text));
            out.push(')');
        }
        for (kind, operands) in &symbol.metadata {
            out.push_str("\n    metadata");
            self.arguments(out, &[&[Operand::Str(*kind)], &operands[..]].concat(), Slots::new(&[]));
        }
    }

    fn symbol_name(&mut self, out: &mut String, key: SymbolKey) {
        self.mentioned.insert(key);
        name(out, '@', self.symbols.get(&key).map_or("_", String::as_str));
    }

    fn decorations(&mut self, out: &mut String, decorations: &[Decoration]) {
        for decoration in decorations {
            out.push_str(" #");
            self.enumerant_with(out, OperandKind::Decoration, decoration.kind, &decoration.operands);
        }
    }

    fn enumerant_with(&mut self, out: &mut String, kind: OperandKind, value: u32, operands: &[Operand]) {
        short_enumerant(out, kind, value);
        if !operands.is_empty() {
            self.arguments(out, operands, Slots::of_enumerant(kind, value));
        }
    }

    fn arguments(&mut self, out: &mut String, operands: &[Operand], slots: Slots) {
        out.push('(');
        self.operands(out, operands.iter().copied(), slots);
        out.push(')');
    }

    fn str(&self, out: &mut String, text: Str) {
        string(out, self.registry.str(text));
    }
}

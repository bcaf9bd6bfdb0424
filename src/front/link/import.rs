//! Copies functions and variables of a library into a module, with every handle looked up anew in its registry.
//!
//! The structs are taken apart in full here, so that a new field that holds a handle cannot be forgotten.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;
use hashbrown::HashMap;

use super::resolve::Item;
use crate::base::{Block, Const, Func, Global, Inst, Line, Loc, Node, Str};
use crate::front::{Call, Module, Origin};
use crate::ir::{
    self, Body, ConstData, Decoration, EntryPoint, ExecutionMode, Function, GlobalData, NodeData, Operand, Param,
    Registry, SourceLine, StructType, Symbol, Type, TypeData,
};

/// What has been copied from one library.
pub(super) struct Importer<'a> {
    pub library: &'a Module,
    items: HashMap<Item, Item>,
    types: HashMap<Type, Type>,
    constants: HashMap<Const, Const>,
    nodes: HashMap<Node, Node>,
    /// Nodes that have a handle and no operands yet. A chain of them may be too long for recursion.
    unfilled: Vec<(Node, Node)>,
    /// Where the library's origins start among the module's, once anything has been taken.
    first_origin: Option<usize>,
}

impl<'a> Importer<'a> {
    pub fn new(library: &'a Module) -> Importer<'a> {
        let (items, types, constants, nodes) = Default::default();
        Importer { library, items, types, constants, nodes, unfilled: Vec::new(), first_origin: None }
    }

    /// A new symbol like `item`, with no definition.
    pub fn declare(&mut self, module: &mut Module, item: Item) -> Item {
        let from = &self.library.mir;
        let mut copier = self.copier(module);
        let symbol = item.symbol(from);
        let symbol = Symbol::new(copier.str(symbol.name), symbol.linkage, copier.loc(symbol.loc));
        match item {
            Item::Function(func) => {
                let function = &from.functions[func];
                let params = function.params.iter().map(|param| Param::new(copier.ty(param.ty))).collect();
                let declared = Function::new(symbol, copier.ty(function.result), params);
                Item::Function(module.mir.add_function(Function { variadic: function.variadic, ..declared }))
            }
            Item::Variable(global) => {
                let declared = GlobalData::new(symbol, Type::I8, from.registry.globals[global].space);
                Item::Variable(module.mir.registry.globals.push(declared))
            }
        }
    }

    /// Lets `item` stand for `copy`, and tells whether the two agree. A variable's type is its definition's.
    pub fn bind(&mut self, module: &ir::Module, item: Item, copy: Item) -> bool {
        let from = &self.library.mir;
        self.items.insert(item, copy);
        match (item, copy) {
            (Item::Variable(a), Item::Variable(b)) => {
                from.registry.globals[a].space == module.registry.globals[b].space
            }
            (Item::Function(a), Item::Function(b)) => {
                let [a, b] = [&from.functions[a], &module.functions[b]];
                let mut params =
                    a.params.iter().zip(&b.params).map(|(a, b)| (a.ty, b.ty)).chain([(a.result, b.result)]);
                (a.variadic, a.params.len()) == (b.variadic, b.params.len())
                    && params.all(|(a, b)| self.unify(&module.registry, a, b))
            }
            _ => false,
        }
    }

    /// Lets the library's type `a` stand for `b`, if they differ at most in the names of structs.
    fn unify(&mut self, registry: &Registry, a: Type, b: Type) -> bool {
        let from = &self.library.mir.registry;
        if let Some(&known) = self.types.get(&a) {
            return known == b;
        }
        let agree = match (from.type_data(a), registry.type_data(b)) {
            (None, None) => return a == b,
            (Some(TypeData::Struct(x)), Some(TypeData::Struct(y))) => {
                (x.packed, &x.offsets, x.members.len()) == (y.packed, &y.offsets, y.members.len())
                    && x.members.iter().zip(&y.members).all(|(&x, &y)| self.unify(registry, x, y))
            }
            (Some(&TypeData::Array { element: x, .. }), Some(&TypeData::Array { element: y, .. })) => {
                (from.member_count(a), from.stride_of(a)) == (registry.member_count(b), registry.stride_of(b))
                    && self.unify(registry, x, y)
            }
            (Some(TypeData::Pointer { .. }), Some(TypeData::Pointer { .. })) => {
                a.space() == b.space() && self.unify(registry, from.pointee(a), registry.pointee(b))
            }
            (Some(TypeData::Builtin { op, operands: x }), Some(TypeData::Builtin { op: other, operands: y })) => {
                let mut is_same = |(x, y): (&Operand, &Operand)| match (*x, *y) {
                    (Operand::Type(x), Operand::Type(y)) => self.unify(registry, x, y),
                    (Operand::Const(_), Operand::Const(_)) => from.as_bits(*x) == registry.as_bits(*y),
                    (x, y) => x.as_lit().is_some() && x == y,
                };
                (op, x.len()) == (other, y.len()) && x.iter().zip(y).all(&mut is_same)
            }
            (Some(&TypeData::Opaque(x)), Some(&TypeData::Opaque(y))) => from.str(x) == registry.str(y),
            _ => false,
        };
        agree && self.types.insert(a, b).is_none()
    }

    /// Puts `item` in the place of `copy`. All that it names must be bound.
    pub fn define(&mut self, module: &mut Module, item: Item, copy: Item) {
        let from = &self.library.mir;
        let mut copier = self.copier(module);
        match (item, copy) {
            (Item::Function(func), Item::Function(copy)) => {
                copier.module.mir.functions[copy] = copier.function(func);
                copier.module.mir.bodies[copy] = copier.body(&from.bodies[func]);
            }
            (Item::Variable(global), Item::Variable(copy)) => {
                copier.module.mir.registry.globals[copy] = copier.variable(global);
            }
            _ => {}
        }
        while let Some((node, copy)) = copier.state.unfilled.pop() {
            copier.module.mir.nodes[copy].operands = copier.operands(&from.nodes[node].operands);
        }
    }

    fn copier<'m>(&'m mut self, module: &'m mut Module) -> Copier<'a, 'm> {
        let library = self.library;
        let is_first = self.first_origin.is_none();
        let first_origin = *self.first_origin.get_or_insert(module.linked.origins.len());
        let mut copier = Copier { from: &library.mir, state: self, module, first_origin };
        if is_first {
            copier.whole_module(library);
        }
        copier
    }
}

struct Copier<'a, 'm> {
    from: &'a ir::Module,
    state: &'m mut Importer<'a>,
    module: &'m mut Module,
    first_origin: usize,
}

impl Copier<'_, '_> {
    /// What holds of every part of the library.
    fn whole_module(&mut self, library: &Module) {
        for origin in [&library.origin].into_iter().chain(&library.linked.origins) {
            let origin = match origin {
                Origin::Builder(calls) => {
                    Origin::Builder(calls.iter().map(|call| Call { line: self.line(call.line), ..*call }).collect())
                }
                file => file.clone(),
            };
            self.module.linked.origins.push(origin);
        }
        let extensions: Vec<Str> = self.from.extensions.iter().map(|&name| self.str(name)).collect();
        let mir = &mut self.module.mir;
        mir.has_foreign_spirv |= self.from.has_foreign_spirv;
        mir.extensions.extend(extensions);
        mir.capabilities.extend(&self.from.capabilities);
    }

    fn registry(&self) -> &Registry {
        &self.module.mir.registry
    }

    fn str(&self, text: Str) -> Str {
        self.registry().intern_str(self.from.registry.str(text))
    }

    fn loc(&mut self, loc: Loc) -> Loc {
        let (origin, loc) = self.state.library.linked.find(loc).map_or((0, loc), |(origin, loc)| (origin + 1, loc));
        self.module.linked.add(self.first_origin + origin, loc)
    }

    fn line(&mut self, line: PackedOption<Line>) -> PackedOption<Line> {
        let Some(line) = line.expand() else { return None.into() };
        let SourceLine { file, line, column, scope, inlined_at } = *self.from.registry.line(line);
        let [scope, inlined_at] = [scope, inlined_at].map(|node| node.map(|node| self.node(node)));
        self.registry().intern_line(SourceLine { file: self.str(file), line, column, scope, inlined_at }).into()
    }

    fn node(&mut self, node: Node) -> Node {
        if let Some(&known) = self.state.nodes.get(&node) {
            return known;
        }
        let NodeData { op, ty, operands: _ } = self.from.nodes[node];
        let ty = self.ty(ty);
        let copy = self.module.mir.nodes.push(NodeData { op, ty, operands: Vec::new() });
        self.state.nodes.insert(node, copy);
        self.state.unfilled.push((node, copy));
        copy
    }

    fn ty(&mut self, ty: Type) -> Type {
        let Some(data) = self.from.registry.type_data(ty) else { return ty };
        if let Some(&known) = self.state.types.get(&ty) {
            return known;
        }
        let data = match *data {
            TypeData::Pointer { pointee, space } => TypeData::Pointer { pointee: self.ty(pointee), space },
            TypeData::Array { element, length, stride } => {
                TypeData::Array { element: self.ty(element), length, stride }
            }
            TypeData::SpecArray { element, length, stride } => {
                TypeData::SpecArray { element: self.ty(element), length: self.constant(length), stride }
            }
            TypeData::Struct(ref fields) => TypeData::Struct(self.fields(fields)),
            TypeData::Function { result, ref params } => {
                TypeData::Function { result: self.ty(result), params: params.iter().map(|&it| self.ty(it)).collect() }
            }
            TypeData::Opaque(name) => TypeData::Opaque(self.str(name)),
            TypeData::Builtin { op, ref operands } => TypeData::Builtin { op, operands: self.operands(operands) },
        };
        let copy = self.registry().intern_type(data);
        self.state.types.insert(ty, copy);
        copy
    }

    fn fields(&mut self, fields: &StructType) -> StructType {
        let &StructType {
            name,
            ref members,
            packed,
            ref offsets,
            size_and_align,
            block,
            ref member_decorations,
            ref member_names,
        } = fields;
        StructType {
            name: name.map(|name| self.str(name)),
            members: members.iter().map(|&member| self.ty(member)).collect(),
            packed,
            offsets: offsets.clone(),
            size_and_align,
            block,
            member_decorations: member_decorations.iter().map(|(index, it)| (*index, self.decoration(it))).collect(),
            member_names: member_names.iter().map(|&(index, name)| (index, self.str(name))).collect(),
        }
    }

    fn constant(&mut self, constant: Const) -> Const {
        if let Some(&known) = self.state.constants.get(&constant) {
            return known;
        }
        let ty = self.ty(self.from.registry.const_type(constant));
        // Only debug information names a symbol that is not taken.
        let data = match *self.from.registry.const_data(constant) {
            ConstData::Global(global) => self.global(global).map_or(ConstData::Undef, ConstData::Global),
            ConstData::Function(func) => self.func(func).map_or(ConstData::Undef, ConstData::Function),
            ConstData::Composite(ref members) => {
                ConstData::Composite(members.iter().map(|&member| self.constant(member)).collect())
            }
            ConstData::Spec { id, default } => ConstData::Spec { id, default: self.constant(default) },
            ConstData::Op { op, ref operands } => ConstData::Op { op, operands: self.operands(operands) },
            ref plain @ (ConstData::Bits(_)
            | ConstData::Wide(_)
            | ConstData::Null
            | ConstData::Undef
            | ConstData::BuiltIn(_)) => plain.clone(),
        };
        let copy = self.registry().intern_const(ty, data);
        self.state.constants.insert(constant, copy);
        copy
    }

    fn func(&self, func: Func) -> Option<Func> {
        if let Item::Function(copy) = *self.state.items.get(&Item::Function(func))? { Some(copy) } else { None }
    }

    fn global(&self, global: Global) -> Option<Global> {
        if let Item::Variable(copy) = *self.state.items.get(&Item::Variable(global))? { Some(copy) } else { None }
    }

    /// Registers and blocks stay as they are.
    fn operand(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Const(constant) => self.constant(constant).into(),
            Operand::Type(ty) => self.ty(ty).into(),
            Operand::Func(func) => self.func(func).map_or(self.registry().undef(Type::I32).into(), Operand::Func),
            Operand::Str(text) => self.str(text).into(),
            Operand::Node(node) => self.node(node).into(),
            Operand::Reg(_) | Operand::Block(_) | Operand::Lit(_) => operand,
        }
    }

    fn operands<List: FromIterator<Operand>>(&mut self, operands: &[Operand]) -> List {
        operands.iter().map(|&operand| self.operand(operand)).collect()
    }

    fn decoration(&mut self, decoration: &Decoration) -> Decoration {
        Decoration { kind: decoration.kind, operands: self.operands(&decoration.operands) }
    }

    fn decorations(&mut self, decorations: &[Decoration]) -> Vec<Decoration> {
        decorations.iter().map(|decoration| self.decoration(decoration)).collect()
    }

    fn symbol(&mut self, symbol: &Symbol) -> Symbol {
        let &Symbol { name, linkage, ref decorations, ref attributes, ref metadata, removed, loc } = symbol;
        Symbol {
            name: self.str(name),
            linkage,
            decorations: self.decorations(decorations),
            attributes: attributes.iter().map(|&(key, value)| (self.str(key), value.map(|it| self.str(it)))).collect(),
            metadata: metadata.iter().map(|(kind, operands)| (self.str(*kind), self.operands(operands))).collect(),
            removed,
            loc: self.loc(loc),
        }
    }

    fn variable(&mut self, global: Global) -> GlobalData {
        let from = self.from;
        let GlobalData {
            ref symbol,
            ty,
            space,
            init,
            constant,
            align,
            implicit_binding,
            descriptor_array,
            member_of,
            integer_border,
            zeroed,
            declared,
        } = from.registry.globals[global];
        GlobalData {
            symbol: self.symbol(symbol),
            ty: self.ty(ty),
            space,
            init: init.map(|init| self.constant(init)),
            constant,
            align,
            implicit_binding,
            descriptor_array,
            member_of: member_of.and_then(|(buffer, offset)| Some((self.global(buffer)?, offset))),
            integer_border,
            zeroed,
            declared: declared.map(|ty| self.ty(ty)),
        }
    }

    fn function(&mut self, func: Func) -> Function {
        let from = self.from;
        let Function { ref symbol, result, ref params, variadic, control, ref entry, debug } = from.functions[func];
        Function {
            symbol: self.symbol(symbol),
            result: self.ty(result),
            params: params.iter().map(|param| self.param(param)).collect(),
            variadic,
            control,
            entry: entry.as_ref().map(|entry| self.entry(entry)),
            debug: debug.map(|node| self.node(node)),
        }
    }

    fn param(&mut self, &Param { ty, name, pointee, ref decorations }: &Param) -> Param {
        Param {
            ty: self.ty(ty),
            name: name.map(|name| self.str(name)),
            pointee: pointee.map(|pointee| self.ty(pointee)),
            decorations: self.decorations(decorations),
        }
    }

    /// All else of an entry point is filled in by passes.
    fn entry(&mut self, entry: &EntryPoint) -> EntryPoint {
        let mode = |it: &ExecutionMode| ExecutionMode { mode: it.mode, operands: self.operands(&it.operands) };
        EntryPoint { modes: entry.modes.iter().map(mode).collect(), ..EntryPoint::new(entry.model) }
    }

    fn body(&mut self, from: &Body) -> Body {
        let mut body = Body::default();
        let mut insts: SecondaryMap<Inst, PackedOption<Inst>> = SecondaryMap::new();
        let mut blocks: SecondaryMap<Block, PackedOption<Block>> = SecondaryMap::new();
        for &param in &from.params {
            insts[param] = body.add_param(self.ty(from[param].ty), self.loc(from[param].loc)).into();
        }
        for source in from.blocks() {
            let block = body.create_block();
            body.append_block(block);
            blocks[source] = block.into();
            for inst in from.insts(source) {
                let data = &from[inst];
                let operands: ir::Operands = self.operands(&from.resolved_operands(inst));
                let copy = body.create(data.op, self.ty(data.ty), &operands, self.loc(data.loc));
                body[copy].flags = data.flags;
                body[copy].line = self.line(data.line);
                from.decorations(inst).iter().for_each(|it| body.decorate(copy, self.decoration(it)));
                body.append(copy, block);
                insts[inst] = copy.into();
            }
        }
        for copy in insts.values().filter_map(|copy| copy.expand()) {
            for operand in body.operands_mut(copy) {
                *operand = match *operand {
                    Operand::Reg(inst) => insts[inst].expand().map_or(*operand, Operand::Reg),
                    Operand::Block(block) => blocks[block].expand().map_or(*operand, Operand::Block),
                    other => other,
                };
            }
        }
        body
    }
}

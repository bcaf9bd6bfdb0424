//! Reads the public structs, enums and functions of the library's sources.

use std::collections::{BTreeMap, HashMap};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use syn::ext::IdentExt;
use syn::{Attribute, Expr, FnArg, GenericArgument, ImplItem, Item, Lit, Pat, PathArguments, ReturnType, Type};
use syn::{TypeParamBound, Visibility};

use crate::macros::Macro;
use crate::model::{Api, Class, Field, Function, FunctionKind, Shape, Variant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The Builder's functions that `src/builder.rs` stands for.
const BY_HAND: [&str; 5] = ["new", "with_triple", "error", "finish", "set_caller"];

const PRIMITIVES: [&str; 12] = ["bool", "u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "f32", "f64"];

pub fn read(src: &Path, generated: &Path) -> Result<Api> {
    let ir = files(&src.join("ir"))?;
    let mut sources = files(&src.join("api/builder"))?;
    sources.retain(|file| !file.starts_with(src.join("api/builder/editor")));
    let mut building = Index::new(&[sources, vec![generated.join("builder.rs")]].concat())?;
    let mut builder = building.take("Builder", &ir)?;
    builder.functions.retain(|function| !BY_HAND.contains(&function.name.as_str()));
    let mut options = Index::new(&files(&src.join("api/options.rs"))?)?.take("Options", &[])?;
    options.functions.retain(|function| function.kind == FunctionKind::Method && function.params.len() == 1);

    let named = builder.functions.iter().flat_map(Function::shapes).flat_map(Shape::classes);
    let types = building.closure(named.filter(|&name| name != "Builder").collect(), &ir, opaque)?;
    let records = |folder: &str, root: &str| Index::new(&files(&src.join(folder))?)?.closure(vec![root], &ir, record);
    Ok(Api {
        types,
        builder,
        options,
        reflection: records("emit/reflect", "Reflection")?,
        prototypes: records("api/prototypes", "Prototype")?,
    })
}

/// Python holds it as a handle, so the variants that have data become functions.
fn opaque(mut class: Class) -> Class {
    if class.is_plain_enum() {
        return record(class);
    }
    for Variant { name, doc, fields } in std::mem::take(&mut class.variants) {
        let result = Shape::Class(class.name.clone());
        class.functions.push(Function { name, doc, kind: FunctionKind::Variant, params: fields, result });
    }
    Class { fields: Vec::new(), ..class }
}

/// Python gets a copy of its data.
fn record(class: Class) -> Class {
    Class { functions: Vec::new(), ..class }
}

/// The file, or those below the folder.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", path.display());
    if path.is_file() {
        return Ok(vec![path.to_owned()]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        found.extend(files(&entry?.path())?);
    }
    found.retain(|file| file.extension().is_some_and(|extension| extension == "rs"));
    found.sort();
    Ok(found)
}

#[derive(Default)]
struct Index {
    classes: BTreeMap<String, Class>,
    functions: HashMap<String, Vec<Function>>,
    macros: HashMap<String, Macro>,
}

impl Index {
    fn new(files: &[PathBuf]) -> Result<Index> {
        let mut index = Index::default();
        for file in files {
            syn::parse_file(&fs::read_to_string(file)?)?.items.into_iter().for_each(|item| index.add(item));
        }
        Ok(index)
    }

    /// A class that is not in the index is a re-export from `elsewhere`.
    fn take(&mut self, name: &str, elsewhere: &[PathBuf]) -> Result<Class> {
        if let Some(class) = self.classes.remove(name) {
            return Ok(Class { functions: self.functions.remove(name).unwrap_or_default(), ..class });
        }
        for file in elsewhere {
            let text = fs::read_to_string(file)?;
            if ["enum", "struct"].iter().any(|keyword| text.contains(&format!("pub {keyword} {name} {{"))) {
                return Index::new(std::slice::from_ref(file))?.take(name, &[]);
            }
        }
        Err(format!("cannot find the definition of `{name}`").into())
    }

    /// These classes and all that they name, in the order of their names.
    fn closure(&mut self, roots: Vec<&str>, elsewhere: &[PathBuf], adapt: fn(Class) -> Class) -> Result<Vec<Class>> {
        let mut found = BTreeMap::new();
        let mut pending: Vec<String> = roots.into_iter().map(str::to_owned).collect();
        while let Some(name) = pending.pop() {
            if !found.contains_key(&name) {
                let class = adapt(self.take(&name, elsewhere)?);
                let fields = class.all_fields().map(|field| &field.shape);
                let shapes = fields.chain(class.functions.iter().flat_map(Function::shapes));
                pending.extend(shapes.flat_map(Shape::classes).map(str::to_owned));
                found.insert(name, class);
            }
        }
        Ok(found.into_values().collect())
    }

    fn add(&mut self, item: Item) {
        match item {
            Item::Struct(item) if is_public(&item.vis) => {
                let public = item.fields.iter().filter(|field| is_public(&field.vis));
                let fields = fields(public, &item.ident.to_string());
                self.add_class(&item.ident, &item.attrs, Class { fields, ..Class::default() });
            }
            Item::Enum(item) if is_public(&item.vis) => {
                let variant = |variant: &syn::Variant| Variant {
                    name: variant.ident.to_string(),
                    doc: doc(&variant.attrs),
                    fields: fields(variant.fields.iter(), &item.ident.to_string()),
                };
                let variants = item.variants.iter().map(variant).collect();
                self.add_class(&item.ident, &item.attrs, Class { variants, ..Class::default() });
            }
            Item::Impl(block) if block.trait_.is_none() => {
                if let Some(Shape::Class(class)) = shape(&block.self_ty, "") {
                    block.items.into_iter().for_each(|item| self.add_member(&class, item));
                }
            }
            Item::Macro(item) => match item.ident {
                Some(name) => self.macros.extend(Macro::new(item.mac.tokens).map(|it| (name.to_string(), it))),
                None => {
                    let expanded = self.expand(item.mac).and_then(|tokens| syn::parse2::<syn::File>(tokens).ok());
                    expanded.into_iter().flat_map(|file| file.items).for_each(|item| self.add(item));
                }
            },
            _ => {}
        }
    }

    fn add_class(&mut self, name: &syn::Ident, attributes: &[Attribute], class: Class) {
        let lists = attributes.iter().filter(|it| it.path().is_ident("derive"));
        let tokens = lists.filter_map(|it| it.meta.require_list().ok()).flat_map(|list| list.tokens.clone());
        let derives = tokens.map(|token| token.to_string()).collect();
        self.classes.insert(name.to_string(), Class { name: name.to_string(), doc: doc(attributes), derives, ..class });
    }

    fn add_member(&mut self, class: &str, item: ImplItem) {
        let function = match item {
            ImplItem::Fn(item) if is_public(&item.vis) => function(&item, class),
            ImplItem::Const(item) if is_public(&item.vis) => shape(&item.ty, class).map(|result| Function {
                name: item.ident.to_string(),
                doc: doc(&item.attrs),
                kind: FunctionKind::Constant,
                params: Vec::new(),
                result,
            }),
            ImplItem::Macro(item) => {
                let block = self.expand(item.mac).and_then(|it| syn::parse_str(&format!("impl {class} {{{it}}}")).ok());
                return block.into_iter().for_each(|block| self.add(block));
            }
            _ => None,
        };
        self.functions.entry(class.to_owned()).or_default().extend(function);
    }

    fn expand(&self, call: syn::Macro) -> Option<proc_macro2::TokenStream> {
        self.macros.get(&call.path.get_ident()?.to_string())?.expand(call.tokens)
    }
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn doc(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) if attribute.path().is_ident("doc") => Some(text.value()),
        _ => None,
    };
    attributes.iter().filter_map(line).map(|line| line.trim().to_owned()).collect::<Vec<_>>().join("\n")
}

fn fields<'a>(fields: impl Iterator<Item = &'a syn::Field>, class: &str) -> Vec<Field> {
    let field = |(index, field): (usize, &syn::Field)| {
        let name = field.ident.as_ref().map_or(index.to_string(), |name| name.unraw().to_string());
        Some(Field { name, doc: doc(&field.attrs), shape: shape(&field.ty, class)? })
    };
    fields.enumerate().filter_map(field).collect()
}

fn function(item: &syn::ImplItemFn, class: &str) -> Option<Function> {
    let signature = &item.sig;
    let param = |input: &FnArg| match input {
        FnArg::Receiver(_) => None,
        FnArg::Typed(typed) => Some(shape(&typed.ty, class).map(|shape| {
            // The model needs a name, and a pattern has none.
            let name =
                if let Pat::Ident(pattern) = &*typed.pat { pattern.ident.unraw().to_string() } else { "value".into() };
            Field { name, doc: String::new(), shape }
        })),
    };
    let result = match &signature.output {
        ReturnType::Default => Some(Shape::Unit),
        ReturnType::Type(_, ty) => shape(ty, class),
    };
    let name = signature.ident.unraw().to_string();
    let params = signature.inputs.iter().filter_map(param).collect::<Option<Vec<_>>>();
    let (params, result) = params.zip(result).filter(|_| signature.generics.type_params().next().is_none())?;
    let kind = if signature.receiver().is_some() { FunctionKind::Method } else { FunctionKind::Static };
    Some(Function { name, doc: doc(&item.attrs), kind, params, result })
}

/// `class` is what `Self` means.
fn shape(ty: &Type, class: &str) -> Option<Shape> {
    let boxed = |ty: &Type| shape(ty, class).map(Box::new);
    let path = match ty {
        Type::Reference(reference) => return shape(&reference.elem, class),
        Type::Slice(slice) => return boxed(&slice.elem).map(Shape::List),
        Type::Tuple(tuple) => {
            return tuple.elems.iter().map(|ty| shape(ty, class)).collect::<Option<_>>().map(Shape::Tuple);
        }
        Type::Array(syn::TypeArray { elem, len: Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }), .. }) => {
            return Some(Shape::Array(boxed(elem)?, length.base10_parse().ok()?));
        }
        Type::ImplTrait(bounds) => match bounds.bounds.first()? {
            TypeParamBound::Trait(bound) => &bound.path,
            _ => return None,
        },
        Type::Path(path) => &path.path,
        _ => return None,
    };
    let segment = path.segments.last()?;
    let argument = match &segment.arguments {
        PathArguments::AngleBracketed(list) => {
            list.args.iter().find_map(|it| if let GenericArgument::Type(ty) = it { Some(ty) } else { None })
        }
        PathArguments::Parenthesized(_) => return None,
        PathArguments::None => None,
    };
    match (segment.ident.to_string().as_str(), argument) {
        ("Into", Some(inner)) => shape(inner, class),
        ("Option", Some(inner)) => boxed(inner).map(Shape::Option),
        ("Vec", Some(inner)) => boxed(inner).map(Shape::List),
        ("Box", Some(inner)) => shape(inner, class),
        (_, Some(_)) => None,
        ("str" | "String", _) => Some(Shape::Text),
        ("Operand", _) => Some(Shape::Operand),
        ("Argument", _) if class == "Builder" => Some(Shape::Argument),
        ("Self", _) => Some(Shape::Class(class.to_owned())),
        (name, _) if PRIMITIVES.contains(&name) => Some(Shape::Primitive(name.to_owned())),
        (name, _) => name.starts_with(char::is_uppercase).then(|| Shape::Class(name.to_owned())),
    }
}

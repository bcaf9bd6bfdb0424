//! Has the kernels store the addresses that global variables start with. Drivers that give those variables memory only
//! when a program is loaded, as PoCL does, cannot put an address into an initializer, and SPIR-V has no way to write a
//! cycle of them.
//!
//! ```text
//! global @name: {ptr, i64} = {@text, 5}          global @name: {i64, i64} = {0, 5}
//! kernel @k() { … }                        =>    func @relocate() { if !@relocated: G_STORE @name, @text;  @relocated = 1 }
//!                                                kernel @k() { G_CALL @relocate;  … }
//! ```
//!
//! Vulkan's `program_variables` does the same for the variables that get a buffer.
//!
//! Several invocations may do that at once. They store the same, and a variable that the program may have changed since is
//! only exchanged against a mark.

use crate::base::limits::RELOCATIONS;
use crate::base::{Const, Error, Global, Loc, Result};
use crate::ir::transform::PointerTypes;
use crate::ir::transform::addresses::AddressExpander;
use crate::ir::{
    ConstData, Cursor, Function, GlobalData, Linkage, Module, Operand, Registry, Settings, Space, Symbol, Type,
    align_at,
};
use crate::passes::calls::Role;
use crate::tables::grammar::spv::{MemorySemantics, Scope};
use crate::tables::{Predicates, op};

/// What a variable holds in the place of an address until that has been stored. No memory is there.
const MARK: u64 = 0xA5A5_A5A5_A5A5_A5A5;

struct Relocation {
    global: Global,
    offset: u64,
    value: Const,
}

pub fn run(module: &mut Module, settings: &Settings) -> Result<()> {
    let registry = &module.registry;
    let mut addresses = AddressExpander::default();
    // OpenCL C can link modules, and the kernels of another would not store them.
    let is_shared = |data: &GlobalData| module.source.language.is_some() && data.symbol.linkage == Linkage::External;
    let mut is_holder = |data: &GlobalData| {
        data.space == Space::CrossWorkgroup
            && !is_shared(data)
            && data.init.is_some_and(|it| addresses.has_address(registry, it))
    };
    let holders: Vec<Global> = registry.live_globals().filter(|(_, data)| is_holder(data)).map(|it| it.0).collect();
    let can_order = settings.device.satisfies(Predicates::HasMemoryModel);
    if holders.is_empty() || !can_order || Role::of(module, settings) == Role::Library {
        return Ok(());
    }
    relocate(module, &holders)
}

/// Leaves only numbers in the initializers of `holders`.
pub(super) fn relocate(module: &mut Module, holders: &[Global]) -> Result<()> {
    let registry = &module.registry;
    let holders: Vec<(Global, Const)> =
        holders.iter().filter_map(|&it| Some((it, registry.globals[it].init?))).collect();
    let size = registry.size_type();
    let types = PointerTypes::new(move |pointer| size.like(pointer));
    let mut splitter =
        Splitter { registry, addresses: AddressExpander::default(), types, relocations: Vec::new(), steps: 0 };
    let numbers =
        holders.iter().map(|&(global, init)| splitter.numbers(global, init, 0)).collect::<Result<Vec<_>>>()?;
    let Splitter { relocations, .. } = splitter;
    for (&(global, _), init) in holders.iter().zip(numbers) {
        let ty = module.registry.const_type(init);
        let data = &mut module.registry.globals[global];
        data.ty = ty;
        data.init = Some(init);
    }
    if let Some(first) = relocations.first() {
        let loc = module.registry.globals[first.global].symbol.loc;
        store_once(module, &relocations, loc);
        relocations.iter().for_each(|it| module.registry.globals[it.global].constant = false);
    }
    Ok(())
}

/// Takes initializers apart into numbers and relocations.
struct Splitter<'a, F> {
    registry: &'a Registry,
    addresses: AddressExpander,
    types: PointerTypes<F>,
    relocations: Vec<Relocation>,
    steps: usize,
}

impl<F: Fn(Type) -> Type> Splitter<'_, F> {
    /// `constant`, which lies `offset` bytes into `global`, with integers for its pointers.
    fn numbers(&mut self, global: Global, constant: Const, offset: u64) -> Result<Const> {
        let registry = self.registry;
        let data = &registry.globals[global];
        let old = registry.const_type(constant);
        let ty = self.types.get(registry, old);
        if ty == old && !self.addresses.has_address(registry, constant) {
            return Ok(constant);
        }
        self.steps += 1;
        if self.steps > RELOCATIONS {
            let message = format!("past a limit: initializers may hold {RELOCATIONS} pointers and aggregates of them");
            return Err(Error::limit(data.symbol.loc, message));
        }
        Ok(match registry.const_data(constant) {
            ConstData::Null => registry.null(ty),
            ConstData::Undef => registry.undef(ty),
            ConstData::Composite(members) => {
                let offsets = (0..).map(|index| offset + registry.offset_of(old, index));
                let members = members.iter().zip(offsets).map(|(&member, offset)| self.numbers(global, member, offset));
                registry.composite(ty, &members.collect::<Result<Vec<_>>>()?)
            }
            _ if let Some(bits) = registry.address_as_bits(constant) => registry.bits(ty, bits),
            _ => {
                self.relocations.push(Relocation { global, offset, value: constant });
                if data.constant || !ty.is_int() { registry.null(ty) } else { registry.bits(ty, MARK) }
            }
        })
    }
}

fn store_once(module: &mut Module, relocations: &[Relocation], loc: Loc) {
    let symbol = |module: &Module, name| Symbol::new(module.registry.intern_str(name), Linkage::Internal, loc);
    let flag = GlobalData::new(symbol(module, "relocated"), Type::I32, Space::CrossWorkgroup);
    let flag = module.registry.globals.push(GlobalData { init: Some(module.registry.u32(0)), ..flag });
    let relocate = module.add_function(Function::new(symbol(module, "relocate"), Type::VOID, Vec::new()));
    let Module { registry, functions, bodies, .. } = module;
    let body = &mut bodies[relocate];
    let [entry, store, done] = [(); 3].map(|()| body.append_new_block());
    let mut cursor = Cursor::at_end(body, registry, entry, loc);
    let flag = Operand::from(registry.address_of(flag));
    let scope = cursor.u32(Scope::Device);
    let [acquire, release] = [MemorySemantics::Acquire, MemorySemantics::Release]
        .map(|order| cursor.u32(order | MemorySemantics::CrossWorkgroupMemory));
    let state = cursor.insert(op::G_ATOMIC_LOAD, Type::I32, &[flag, scope, acquire]).into();
    let is_done = cursor.op_imm(op::G_ICMP_NE, state, 0);
    cursor.insert(op::G_BRCOND, Type::VOID, &[is_done, done.into(), store.into()]);

    cursor.move_to(store, None);
    for &Relocation { global, offset, value } in relocations {
        let data = &registry.globals[global];
        let address = cursor.offset_by(registry.address_of(global).into(), offset as i64);
        let ty = registry.const_type(value);
        if data.constant || ty.is_vector() || !ty.is_pointer() && !ty.is_int() {
            let align = data.align.unwrap_or(registry.align_of(data.ty) as u32);
            cursor.store(address, value.into(), align_at(align, offset));
            continue;
        }
        let int = Type::int(registry.scalar_bits(ty));
        let bits = if ty.is_pointer() { cursor.build(op::G_PTRTOINT, int, &[value.into()]) } else { value.into() };
        // Word by word, since few devices have wider atomics.
        let word = Type::int(int.bits().min(32));
        let relaxed = cursor.u32(0);
        let mark = registry.bits(word, MARK).into();
        for shift in (0..i64::from(int.bits())).step_by(32) {
            let address = cursor.offset_by(address, shift / 8);
            let shifted = if shift == 0 { bits } else { cursor.op_imm(op::G_LSHR, bits, shift) };
            let part = cursor.zext_or_trunc(word, shifted);
            cursor.insert(op::G_ATOMIC_CMPXCHG, word, &[address, scope, relaxed, relaxed, part, mark]);
        }
    }
    cursor.insert(op::G_ATOMIC_STORE, Type::VOID, &[flag, scope, release, cursor.u32(1)]);
    cursor.insert(op::G_BR, Type::VOID, &[done.into()]);
    cursor.move_to(done, None);
    cursor.insert(op::G_RET, Type::VOID, &[]);
    AddressExpander::default().run(body, registry);

    for (_, body) in bodies.iter_mut().filter(|(func, body)| functions[*func].entry.is_some() && !body.is_declaration())
    {
        let call = body.create(op::G_CALL, Type::VOID, &[relocate.into()], loc);
        body.prepend(call);
    }
}

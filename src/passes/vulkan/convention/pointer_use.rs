//! What a function does with pointers and handles, which decides whether it can stay a function.

use crate::base::{Func, Inst};
use crate::ir::transform::addresses::{References, TypeSearch};
use crate::ir::{Body, Kind, Module, Operand, Space, Type};
use crate::tables::{Traits, grammar, op};

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Default)]
    pub struct PointerUse: u8 {
        /// It takes or returns a pointer that may be into a variable.
        const SIGNATURE = 1;
        /// It keeps such a pointer in memory or in an integer.
        const DATA = 1 << 1;
        /// It can tell whether a pointer is null.
        const TESTS = 1 << 2;
        /// It takes or returns a handle, other than by [`Self::IMAGES`], or needs to know the very variable that a pointer leads to.
        const KNOWN_ARGUMENTS = 1 << 3;
        /// It shares handles, or the size of the work-group, with its entry point.
        const ENTRY = 1 << 4;
        /// It has an image as a parameter.
        const IMAGES = 1 << 5;
        /// A copy of it that knows its arguments is simpler.
        const COPIED = Self::SIGNATURE.bits() | Self::DATA.bits() | Self::IMAGES.bits();
    }
}

impl PointerUse {
    /// Takes on what a callee does on its behalf, and tells whether that is new.
    pub fn inherit(&mut self, callee: &PointerUse) -> bool {
        let mut inherited = *callee & (PointerUse::DATA | PointerUse::TESTS | PointerUse::ENTRY);
        if self.contains(PointerUse::SIGNATURE) && callee.contains(PointerUse::SIGNATURE | PointerUse::KNOWN_ARGUMENTS)
        {
            inherited |= PointerUse::KNOWN_ARGUMENTS;
        }
        let is_new = !self.contains(inherited);
        *self |= inherited;
        is_new
    }
}

pub struct Classifier {
    has_device_addresses: bool,
    sizes_differ: bool,
    handles: TypeSearch,
    pointers: TypeSearch,
    references: References,
}

impl Classifier {
    pub fn new(module: &Module) -> Classifier {
        let mut sizes = module.live_functions().filter_map(|(_, function)| function.entry.as_ref()?.size_mode());
        Classifier {
            has_device_addresses: module.has_device_addresses(),
            sizes_differ: sizes.next().is_some_and(|first| sizes.any(|size| size != first)),
            handles: TypeSearch::default(),
            pointers: TypeSearch::default(),
            references: References::default(),
        }
    }

    pub fn holds_handle(&mut self, module: &Module, ty: Type) -> bool {
        self.handles.finds(&module.registry, ty, &|ty| ty.is_handle() && !module.registry.is_padding(ty))
    }

    /// Device addresses do not count: they mean the same in every function.
    pub fn holds_pointer(&mut self, module: &Module, ty: Type) -> bool {
        let has_device_addresses = self.has_device_addresses;
        self.pointers.finds(&module.registry, ty, &|ty| match ty.space() {
            None | Some(Space::PhysicalStorageBuffer) => false,
            Some(Space::CrossWorkgroup | Space::UniformConstant) => !has_device_addresses,
            Some(_) => true,
        })
    }

    /// Of the function itself, without its callees.
    pub fn classify(&mut self, module: &Module, func: Func) -> PointerUse {
        let function = &module.functions[func];
        let body = &module.bodies[func];
        let mut found = self.of_type(module, function.result, PointerUse::SIGNATURE, PointerUse::KNOWN_ARGUMENTS);
        for param in &function.params {
            let of_handle =
                if param.ty.kind() == Kind::Image { PointerUse::IMAGES } else { PointerUse::KNOWN_ARGUMENTS };
            found |= self.of_type(module, param.ty, PointerUse::SIGNATURE, of_handle);
        }
        let found = body.all_insts().fold(found, |found, inst| found | self.instruction(module, body, inst));
        let takes_pointers =
            function.params.iter().any(|param| param.ty.is_pointer() || self.holds_handle(module, param.ty));
        if takes_pointers || self.holds_handle(module, function.result) {
            found
        } else {
            found - PointerUse::KNOWN_ARGUMENTS
        }
    }

    fn of_type(&mut self, module: &Module, ty: Type, of_pointer: PointerUse, of_handle: PointerUse) -> PointerUse {
        let mut found = PointerUse::empty();
        found.set(of_pointer, self.holds_pointer(module, ty));
        found.set(of_handle, self.holds_handle(module, ty));
        found
    }

    fn instruction(&mut self, module: &Module, body: &Body, inst: Inst) -> PointerUse {
        let registry = &module.registry;
        let opcode = body[inst].op;
        let operands = body.operands(inst);
        let type_of = |operand: &Operand| body.type_of(registry, *operand);
        let takes_pointer = || operands.iter().any(|operand| operand.is_value() && type_of(operand).is_pointer());
        let opencl = grammar::instruction(op::CL_vloadn.index()).map(|it| it.set);
        let kept = PointerUse::DATA | PointerUse::TESTS;
        let mut found = match opcode {
            op::G_LOAD | op::G_INTTOPTR => self.of_type(module, body[inst].ty, kept, PointerUse::ENTRY),
            op::G_STORE => self.of_type(module, type_of(&operands[1]), kept, PointerUse::ENTRY),
            op::G_PTRTOINT => self.of_type(module, type_of(&operands[0]), kept, PointerUse::ENTRY),
            op::G_ICMP_EQ | op::G_ICMP_NE | op::G_INSERT | op::G_CONSTRUCT | op::G_RET if takes_pointer() => {
                PointerUse::TESTS
            }
            _ if opcode.has(Traits::IsAtomic) => {
                let value = operands.get(3).map_or(body[inst].ty, |_| type_of(&operands[operands.len() - 1]));
                self.of_type(module, value, kept, PointerUse::ENTRY)
            }
            // Several built-in values are computed from the size of the work-group.
            op::G_BUILTIN | op::G_ROUTINE if self.sizes_differ => PointerUse::ENTRY,
            // The host answers these for each argument of a kernel.
            op::OpImageQueryOrder | op::OpImageQueryFormat => PointerUse::ENTRY,
            op::CL_printf | op::G_RESOURCE_LENGTH => PointerUse::KNOWN_ARGUMENTS,
            // OpenCL's own instructions become plain accesses.
            _ if grammar::instruction(opcode.index()).is_some_and(|it| Some(it.set) != opencl) && takes_pointer() => {
                PointerUse::KNOWN_ARGUMENTS
            }
            _ => PointerUse::empty(),
        };
        for data in operands.iter().filter_map(|&operand| registry.as_global(operand)).map(|it| &registry.globals[it]) {
            // Each entry point gets its own copy of these.
            let is_localized = matches!(data.space, Space::Function | Space::Private) && !data.constant;
            if data.member_of.is_some()
                || self.holds_handle(module, data.ty)
                || is_localized && self.references.inside(registry, data.ty)
            {
                found |= PointerUse::ENTRY;
            }
        }
        found
    }
}

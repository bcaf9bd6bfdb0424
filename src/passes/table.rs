//! Every pass, in order. `docs/architecture.md` gives the reasons for the order.

use std::fmt;
use std::sync::Arc;

use super::{
    builtins, called_kernels, calls, collectives, combine, dynamic_shared, flat, intrinsics, legalize, opencl, poison,
    select, specialize, traps, vulkan, warps, wrap_flags,
};
use crate::base::Result;
use crate::ir::Stage::{Combine, Legalize, Prepare, Select};
use crate::ir::{Module, Properties as P, Settings, Stage, transform};
use crate::target::Env;
use crate::verify;

/// A named step within a [`Stage`]. Later releases may add, merge and rename passes; the stages stay.
#[derive(Clone)]
pub struct Pass {
    pub(super) name: &'static str,
    pub(super) stage: Stage,
    pub(super) api: Api,
    pub(super) needs: P,
    pub(super) gives: P,
    pub(super) run: Run,
    pub(super) summary: &'static str,
}

/// A pass of a user's own.
pub type UserRun = Arc<dyn Fn(&mut Module, &Settings) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub(super) enum Run {
    BuiltIn(fn(&mut Module, &Settings) -> Result<()>),
    User(UserRun),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Api {
    Both,
    OpenCL,
    Vulkan,
}

macro_rules! passes {
    ($($name:literal $stage:ident $api:ident [$($needs:ident)*] -> [$($gives:ident)*] $run:path, $summary:literal;)*) => {
        &[$(Pass {
            name: $name,
            stage: $stage,
            api: Api::$api,
            needs: P::empty()$(.union(P::$needs))*,
            gives: P::empty()$(.union(P::$gives))*,
            run: Run::BuiltIn($run),
            summary: $summary,
        }),*]
    };
}

// The name, the stage, the API, [what it needs] -> [what it leaves true], the function, and a summary.
static PASSES: &[Pass] = passes! {
    "order-blocks" Prepare Both [] -> [ORDERED] transform::order_all_blocks,
        "drops unreachable blocks, and puts each after its dominators";
    "panics" Prepare Both [ORDERED] -> [] calls::panics::run,
        "makes a trap of a call that never returns and changes nothing that others see";
    "drop-unreached" Prepare Both [] -> [] calls::unreached::run,
        "drops what no entry point or export reaches";
    "indirect-calls" Prepare Both [] -> [] calls::indirect::run,
        "makes a call through a pointer a choice among the functions whose address is taken";
    "variadic-calls" Prepare Both [] -> [] calls::variadic::run,
        "passes the further arguments of a variadic function in memory";
    "static-guards" Prepare Both [ORDERED] -> [] calls::guards::run,
        "lets one invocation initialize a local static of C++ while the others wait";
    "intrinsics" Prepare Both [] -> [] intrinsics::run,
        "expands the intrinsics whose meaning depends on the device";
    "called-kernels" Prepare Both [] -> [] called_kernels::run,
        "splits a kernel that is also called into an entry point and a function";
    "boolean-arguments" Prepare OpenCL [] -> [] opencl::boolean_arguments::run,
        "passes a kernel's booleans as bytes";
    "declared-types" Prepare Vulkan [] -> [] vulkan::convention::declared::run,
        "notes the types of buffers and stage variables as they are declared, for the reflection";
    "matrix-layouts" Prepare Both [ORDERED] -> [] super::matrices::layouts::run,
        "holds the matrices in memory that are row-major, or have a stride, as arrays";
    "dynamic-shared" Prepare Both [ORDERED] -> [] dynamic_shared::run,
        "makes the workgroup arrays whose size the launch gives one more argument";
    "builtins" Prepare Both [ORDERED] -> [] builtins::run,
        "turns calls of builtins into instructions";
    "unresolved-calls" Prepare Both [] -> [] calls::unresolved::run,
        "makes a trap of an undefined function that never returns, and refuses a program that calls any other";
    "check-definitions" Prepare Both [] -> [DEFINED] verify::definitions,
        "refuses a use of what is neither defined, imported nor built in";
    "flat-pointers" Prepare Both [ORDERED] -> [] flat::run,
        "gives each flat pointer its address space, or leaves it generic";
    "constructors" Prepare Both [] -> [] calls::constructors::run,
        "runs global constructors, and makes initializers of what they leave";
    "recursion" Prepare Both [ORDERED] -> [] calls::recursion::run,
        "turns each cycle of calls into a loop with an explicit stack";
    "relocations" Prepare OpenCL [] -> [] super::relocations::run,
        "has the kernels store the addresses that global variables start with";
    "discards" Prepare Vulkan [ORDERED] -> [] vulkan::emulation::discards::run,
        "ends a fragment with OpKill, where the device has no better way";
    "subgroups" Prepare Vulkan [] -> [] vulkan::emulation::subgroups::run,
        "makes sub-groups of warps, if the device lacks an operation on them or their size";
    "workgroup-size" Prepare Vulkan [] -> [] vulkan::convention::sizes::run,
        "leaves the size of a work-group to the host, unless the entry point requires one";
    "work-items" Prepare Vulkan [] -> [] vulkan::convention::work_items::run,
        "gives kernels their dimensions, their global offset and the sizes of their sub-groups";
    "collectives" Prepare Vulkan [ORDERED] -> [] collectives::run,
        "does reductions, scans and broadcasts over a work-group with barriers";
    "normalize" Prepare Vulkan [ORDERED] -> [] vulkan::convention::normalize::run,
        "makes instructions of constant addresses, and gives each variable one type";
    "device-addresses" Prepare Vulkan [] -> [] vulkan::convention::addresses::run,
        "with --device-addresses, makes a value of each buffer argument";
    "inline" Prepare Vulkan [ORDERED] -> [] vulkan::convention::calls::inline,
        "inlines the functions that pass pointers or handles, where they cannot stay";
    "kernel-arguments" Prepare Vulkan [] -> [] vulkan::convention::kernels::run,
        "makes a resource of each argument of a kernel";
    "specialize-calls" Prepare Vulkan [] -> [] vulkan::convention::specialize::run,
        "copies the functions that take pointers or images, for each entry point and choice of resources";
    "localize-handles" Prepare Vulkan [] -> [] vulkan::convention::handles::run,
        "makes local variables of the globals that hold handles";
    "promote-variables" Prepare Vulkan [ORDERED] -> [] vulkan::convention::variables::run,
        "turns local variables into values";
    "split-copies" Prepare Vulkan [ORDERED] -> [] vulkan::convention::copies::run,
        "turns copies of a constant size into accesses of members, and promotes again";
    "null-arguments" Prepare Vulkan [] -> [] vulkan::convention::null_arguments::run,
        "lets the host say that a buffer is null, where the kernel can tell";
    "images" Prepare Vulkan [] -> [] vulkan::convention::images::run,
        "fits samplers to the images that they read, and asks the host for images' formats";
    "bind-resources" Prepare Vulkan [] -> [] vulkan::convention::resources::run,
        "makes a variable with a set and a binding of each resource";
    "printf" Prepare Vulkan [ORDERED] -> [] vulkan::convention::printf::run,
        "makes printf write a record to a buffer";
    "program-variables" Prepare Vulkan [] -> [] vulkan::convention::program_variables::run,
        "gives buffers to program-scope variables and large tables";
    "storage-classes" Prepare Vulkan [] -> [] vulkan::convention::spaces::run,
        "makes kernels compute shaders, and gives globals Vulkan's storage classes";
    "specialize-constants" Prepare Both [] -> [] specialize::run,
        "gives specialization constants the values of --specialize";
    "warps" Prepare Both [ORDERED] -> [] warps::run,
        "gives a kernel warps of 32 lanes, through workgroup memory";

    "chosen-handles" Combine OpenCL [ORDERED] -> [] opencl::chosen_handles::run,
        "turns a choice among images or samplers into a choice among their uses";
    "simplify" Combine Both [ORDERED] -> [] combine::run,
        "folds constants, applies the combines, and removes dead code";
    "rotate-loops" Combine Vulkan [ORDERED] -> [] vulkan::rotation::run,
        "moves the test of a loop with a fixed count to its bottom";

    "traps" Legalize Both [ORDERED] -> [] traps::run,
        "makes a trap end its invocation, and keeps that in step with the barriers";
    "workgroup-variables" Legalize OpenCL [] -> [] opencl::workgroup_variables::run,
        "passes workgroup variables to helpers, and stores their initial values";
    "check-shapes" Legalize Both [] -> [] verify::selected::shapes,
        "refuses an ill-typed SPIR-V instruction, before it is split, expanded or made anew";
    "matrices" Legalize Both [ORDERED] -> [] super::matrices::run,
        "holds matrices as arrays of their columns, and expands the instructions on them that the device lacks";
    "explicit-layouts" Legalize OpenCL [] -> [] opencl::explicit_layouts::run,
        "reaches memory with stated offsets and strides by bytes";
    "check-sizes" Legalize Vulkan [] -> [] verify::sizes,
        "refuses memory whose size only the driver or the host knows";
    "guard-poison" Legalize Both [] -> [] poison::run,
        "keeps indices and conversions in range, and gives a frozen value one value";
    "order-atomics" Legalize Vulkan [] -> [] vulkan::consistency::run,
        "makes sequentially consistent atomics read and write, which orders them";
    "float-atomics" Legalize Vulkan [] -> [] vulkan::emulation::float_atomics::run,
        "does on integers the atomics on floats that the profile lacks";
    "legalize-operations" Legalize Both [ORDERED DEFINED] -> [LEGAL] legalize::run,
        "rewrites the types and operations that the device lacks";
    "simplify-lowered" Legalize Vulkan [ORDERED] -> [] combine::run,
        "simplifies what the lowerings have made";
    "long-atomics" Legalize Vulkan [LEGAL] -> [] vulkan::memory::long_atomics::run,
        "does with atomics on words the 64-bit atomics that the device lacks";
    "size-builtin" Legalize Vulkan [] -> [] vulkan::memory::size_builtin::run,
        "makes the size of the work-group a constant";
    "origins" Legalize Vulkan [LEGAL] -> [ORIGINS] vulkan::memory::origins::run,
        "finds the variables that each pointer may point into, and its offset";
    "layouts" Legalize Vulkan [ORIGINS] -> [LAYOUTS] vulkan::memory::layouts::run,
        "chooses for each variable a type that all its accesses fit";
    "rewrite-accesses" Legalize Vulkan [LAYOUTS] -> [] vulkan::memory::rewrite::run,
        "turns each access into access chains on typed variables";
    "cooperative-elements" Legalize Vulkan [] -> [] vulkan::cooperative::run,
        "indexes and chooses among cooperative matrices through local variables";
    "push-constants" Legalize Vulkan [] -> [] vulkan::emulation::push_constants::run,
        "moves a shader's push constants into a buffer, if the profile has no room for them";
    "block-layouts" Legalize Vulkan [] -> [] vulkan::emulation::block_layouts::run,
        "declares as plain words each variable whose layout the device would not take";
    "narrow-indices" Legalize Vulkan [ORDERED] -> [] vulkan::memory::narrowing::run,
        "computes in 32 bits what fits, or is only needed, in 32 bits";
    "legalize-addressing" Legalize Vulkan [ORDERED] -> [LEGAL] vulkan::memory::long_integers::run,
        "legalizes the arithmetic of access chains, and the integers that the device lacks or can do without";
    "reuse-addresses" Legalize Vulkan [ORDERED] -> [] vulkan::memory::reuse::run,
        "makes each address, handle and id of an invocation once";
    "dead-code" Legalize Both [] -> [] combine::clean,
        "removes instructions whose results are unused";
    "pointees" Legalize OpenCL [LEGAL] -> [] opencl::pointees::run,
        "gives each pointer a pointee, and casts where a use wants another";
    "loop-hints" Legalize OpenCL [LEGAL] -> [] opencl::loop_hints::run,
        "turns loop hints into the instructions that carry them";
    "structure" Legalize Vulkan [LEGAL] -> [] vulkan::structure::run,
        "gives control flow the structure that Vulkan demands";

    "check-operands" Select Both [LEGAL] -> [] verify::selected::operands,
        "refuses operands that a builtin's or a named instruction's signature does not allow";
    "wrap-flags" Select Both [] -> [] wrap_flags::run,
        "keeps `nsw` and `nuw` only where wrapping is undefined behavior in LLVM too";
    "select-instructions" Select Both [LEGAL] -> [SELECTED] select::run,
        "turns generic instructions into SPIR-V's";
    "memory-model" Select Vulkan [SELECTED] -> [] vulkan::memory_model::run,
        "keeps the meaning of barriers and atomics in a module that needs the Vulkan memory model";
    "texel-offsets" Select Vulkan [SELECTED] -> [] vulkan::texel_offsets::run,
        "gives the constant offsets in images a signed type";
    "webgpu" Select Vulkan [SELECTED] -> [] vulkan::webgpu::run,
        "for WebGPU, puts instructions, constants and atomics as naga reads them rightly";
};

impl Pass {
    /// The passes of all environments, in order.
    pub fn all() -> &'static [Pass] {
        PASSES
    }

    /// Whether it runs in a compilation for `env`.
    pub fn serves(&self, env: Env) -> bool {
        self.api != if env.is_vulkan() { Api::OpenCL } else { Api::Vulkan }
    }

    /// What the command line calls it. No stage has the same name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The stage that it is part of.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// What it does, in one line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

impl fmt::Debug for Pass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pass_follows_those_that_give_what_it_needs() {
        for env in Env::all() {
            let mut holds = P::empty();
            for pass in PASSES.iter().filter(|pass| pass.serves(env)) {
                assert!(holds.contains(pass.needs), "{pass:?} on {env}");
                holds |= pass.gives;
            }
        }
        assert!(PASSES.is_sorted_by_key(|pass| pass.stage));
    }

    #[test]
    fn names_are_unique() {
        let mut names = hashbrown::HashSet::new();
        let mut all = PASSES.iter().map(Pass::name).chain(Stage::ALL.iter().map(|stage| stage.name()));
        assert_eq!(all.find(|&name| !names.insert(name)), None);
    }
}

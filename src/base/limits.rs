//! The stated limits on input. `docs/limits.md` lists them, and `tests/limits.rs` tries each.

/// The size of an input file. Places in it are 32-bit offsets.
pub const INPUT_BYTES: usize = 1 << 31;

/// How deeply types, constants or metadata may nest. A walk over any of them may therefore recurse.
pub const NESTING: u32 = 128;

/// The width of an integer.
pub const INTEGER_BITS: u32 = 4096;

/// The length of a vector.
pub const VECTOR_LANES: u32 = 4096;

/// How many lanes a module's shuffles and splat constants may have in all, past [`FREE_LANES`] for each. One number
/// in the input stands for all of them.
pub const IMPLIED_LANES: usize = 8_000_000;

/// How many lanes a shuffle or a splat may have without counting against [`IMPLIED_LANES`].
pub const FREE_LANES: u32 = 64;

/// How many members and decorations a module of SPIR-V may imply without listing them.
pub const IMPLIED_MEMBERS: u64 = 4_000_000;

/// The size of a type in memory.
pub const TYPE_BYTES: u64 = 1 << 60;

/// The fields of one abbreviation in bitcode.
pub const BITCODE_ABBREVIATION_FIELDS: u64 = 64;

/// How many instructions inlining may add to a module.
pub const INLINED_INSTRUCTIONS: u64 = 4_000_000;

/// How many instructions and operands legalizing may add to a module, besides [`EXPANDED_WORDS_PER_INSTRUCTION`].
pub const EXPANDED_WORDS: usize = 8_000_000;

/// What legalizing may add for each instruction that the module had, so that size alone is no reason to refuse.
pub const EXPANDED_WORDS_PER_INSTRUCTION: usize = 100;

/// How many registers one value may be taken apart into. SPIR-V allows a struct no more members.
pub const VALUE_PARTS: u64 = 16_383;

/// How many members one `OpConstantComposite` can list: the words of an instruction, less its head.
pub const CONSTANT_MEMBERS: usize = 65_535 - 3;

/// The size of a variable on Vulkan whose buffer starts with more than zeros. Every device binds that much.
pub const INITIAL_DATA_BYTES: u64 = 1 << 27;

/// How many accesses one load or store may become on Vulkan.
pub const ACCESS_PIECES: u32 = 1 << 16;

/// How many accesses all loads and stores of a module may become, besides [`FREE_PIECES`] for each. Those that only
/// try out a layout count too.
pub const MODULE_PIECES: u32 = 1 << 20;

/// How many accesses a load or store may become without counting against [`MODULE_PIECES`].
pub const FREE_PIECES: u32 = 64;

/// How many rewrites one instruction may lead to.
pub const REWRITES: usize = 100_000;

/// How deeply selections and loops may nest on Vulkan: a universal limit of SPIR-V.
pub const CONTROL_FLOW_NESTING: usize = 1023;

/// The accesses that Vulkan's branches on which variable a pointer is in may add to a module.
pub const POINTER_CHOICES: usize = 1 << 18;

/// How many pointers, and aggregates that hold them, the initializers of global memory may have on OpenCL.
pub const RELOCATIONS: usize = 1 << 18;

/// How many instructions global constructors may run while a module is compiled.
pub const CONSTRUCTOR_STEPS: u64 = 20_000_000;

/// How many different opcodes the rule files of one process may declare.
pub const DECLARED_OPCODES: usize = 8192;

/// How deeply the meanings or the routines of rule files may call one another.
pub const DECLARED_NESTING: usize = 16;

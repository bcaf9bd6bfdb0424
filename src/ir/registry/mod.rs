//! Types, constants, strings and globals, each held once per module.
//!
//! Interning takes a shared reference, so that functions can compile in parallel. Globals change only between such
//! passes.
//!
//! ```text
//! registry.array(Type::F32, 4)      gives the same 32-bit handle each time, and the printer one OpTypeArray
//! ```

mod builtin_types;
mod class;
mod constants;
mod emulated;
mod interner;
mod layout;
mod limits;
mod matrices;
mod operand;
mod recent;
mod space;
mod symbol;
mod ty;
mod types;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cranelift_entity::PrimaryMap;

pub use self::builtin_types::{image, split_access};
pub use self::constants::{ConstData, mask, sign_extend};
pub use self::emulated::Emulated;
use self::emulated::EmulationLog;
use self::interner::Interner;
pub use self::layout::{align_at, round_up};
pub use self::matrices::{Cooperative, MatrixLayout, is_matrix_decoration};
pub use self::operand::{Operand, Operands};
use self::recent::Recent;
pub use self::space::Space;
pub use self::symbol::{Decoration, GlobalData, Linkage, Symbol};
pub use self::ty::{Kind, Type};
use self::types::TypeEntry;
pub use self::types::{StructType, TypeData};
use crate::base::limits::{FREE_LANES, IMPLIED_LANES};
use crate::base::{Error, Global, Line, Loc, Node, Result, Str};

/// A position in the program that the front end compiled, for `OpLine` and debug information.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SourceLine {
    pub file: Str,
    pub line: u32,
    pub column: u32,
    /// A `DebugFunction` or a `DebugLexicalBlock`.
    pub scope: Option<Node>,
    /// A `DebugInlinedAt`.
    pub inlined_at: Option<Node>,
}

#[derive(Clone)]
pub struct Registry {
    pub globals: PrimaryMap<Global, GlobalData>,
    /// Names for types whose key has none, such as an image that was spelled as a struct. The first one counts.
    pub type_names: Vec<(Type, Str)>,
    pointer_bits: u32,
    types: Interner<TypeEntry>,
    constants: Interner<(Type, ConstData)>,
    recent: Box<Recent>,
    strings: Interner<Box<str>>,
    lines: Interner<SourceLine>,
    implied_lanes: Arc<AtomicUsize>,
    emulated: EmulationLog,
}

impl Registry {
    /// `pointer_bits` is 32 or 64. Layouts depend on it, so it never changes.
    pub fn new(pointer_bits: u32) -> Registry {
        Registry {
            globals: PrimaryMap::new(),
            type_names: Vec::new(),
            pointer_bits,
            types: Interner::default(),
            constants: Interner::default(),
            recent: Box::default(),
            strings: Interner::default(),
            lines: Interner::default(),
            implied_lanes: Arc::default(),
            emulated: EmulationLog::default(),
        }
    }

    pub fn pointer_bits(&self) -> u32 {
        self.pointer_bits
    }

    pub fn intern_str(&self, text: &str) -> Str {
        Str::from_u32(self.strings.intern(text, |text, entry| **text == **entry, Box::from))
    }

    pub fn str(&self, text: Str) -> &str {
        self.strings.get(text.as_u32())
    }

    pub fn intern_line(&self, line: SourceLine) -> Line {
        Line::from_u32(self.lines.intern(line, |line, entry| line == entry, |line| line))
    }

    pub fn line(&self, line: Line) -> &SourceLine {
        self.lines.get(line.as_u32())
    }

    /// A reader calls this before it spells out the lanes of a `ty` that its input only implies.
    #[inline]
    pub fn spend_lanes(&self, ty: Type, loc: Loc) -> Result<()> {
        let lanes = ty.lanes().saturating_sub(FREE_LANES) as usize;
        if lanes > 0 && self.implied_lanes.fetch_add(lanes, Ordering::Relaxed) + lanes > IMPLIED_LANES {
            let message = format!("past a limit: long shuffles and splats may have {IMPLIED_LANES} lanes in all");
            return Err(Error::limit(loc, message));
        }
        Ok(())
    }

    /// What a global holds; of an array of descriptors, what each holds.
    pub fn held_by(&self, data: &GlobalData) -> Type {
        self.member(data.ty, 0).filter(|_| data.descriptor_array).unwrap_or(data.ty)
    }

    /// The globals that have not been removed.
    pub fn live_globals(&self) -> impl Iterator<Item = (Global, &GlobalData)> {
        self.globals.iter().filter(|(_, data)| !data.symbol.removed)
    }
}

//! Attribute groups, and the lists that give a group to a function, its result and each parameter.

use std::borrow::Cow;
use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::stream::{BlockReader, Record, damaged, text};
use super::types::Types;
use crate::base::Result;
use crate::front::llvm::translate::attribute::{Attribute, AttributeValue};

/// What a group applies to.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Function,
    Result,
    Parameter(usize),
}

#[derive(Default)]
pub(super) struct Attributes {
    /// The attributes of all groups, one group after another.
    all: Vec<Attribute<'static>>,
    groups: Vec<Range<usize>>,
    /// By a group's id: the number of its subject, and its place in `groups`.
    group_places: HashMap<u64, (u32, usize)>,
    /// The groups of each list, in the order of their subjects.
    lists: Vec<SmallVec<[(u32, usize); 4]>>,
}

impl Attributes {
    pub fn read_groups(&mut self, mut block: BlockReader<'_, '_>, types: &Types) -> Result<()> {
        let mut record = Record::default();
        while block.next_record(&mut record)? {
            let start = self.all.len();
            group(record.rest(2), types, &mut self.all)
                .ok_or_else(|| damaged(record.at, "an attribute is cut short"))?;
            self.group_places.insert(record.field(0)?, (record.field(1)? as u32, self.groups.len()));
            self.groups.push(start..self.all.len());
        }
        Ok(())
    }

    pub fn read_lists(&mut self, mut block: BlockReader<'_, '_>) -> Result<()> {
        let mut record = Record::default();
        while block.next_record(&mut record)? {
            let places = record.fields().iter().filter_map(|id| self.group_places.get(id).copied());
            let mut list: SmallVec<_> = places.collect();
            list.sort_unstable();
            self.lists.push(list);
        }
        Ok(())
    }

    /// What list number `list` says about `subject`. List 0 is empty.
    pub fn of(&self, list: u64, subject: Subject) -> &[Attribute<'static>] {
        let Some(list) = self.lists.get((list as usize).wrapping_sub(1)) else { return &[] };
        let subject = match subject {
            Subject::Function => u32::MAX,
            Subject::Result => 0,
            Subject::Parameter(position) => position as u32 + 1,
        };
        list.binary_search_by_key(&subject, |&(subject, _)| subject)
            .map_or(&[], |found| &self.all[self.groups[list[found].1].clone()])
    }
}

fn group(mut fields: &[u64], types: &Types, attributes: &mut Vec<Attribute<'static>>) -> Option<()> {
    let fields = &mut fields;
    let take = |fields: &mut &[u64]| fields.split_off_first().copied();
    while let Some(kind) = take(fields) {
        if let 3 | 4 = kind {
            let name = zero_terminated(fields)?;
            let value = if kind == 4 { zero_terminated(fields)? } else { Vec::new() };
            attributes.push(Attribute { name: name.into(), value: AttributeValue::Quoted(value.into()) });
            continue;
        }
        let name = NAMES.get((take(fields)? as usize).wrapping_sub(1)).copied();
        let value = match kind {
            0 | 5 => AttributeValue::None,
            1 => integer_value(name.unwrap_or_default(), take(fields)?),
            6 => types.known(take(fields)?).map_or(AttributeValue::None, AttributeValue::Type),
            7 | 8 => {
                let count = if kind == 8 { take(fields)? } else { 1 };
                let width = take(fields)?;
                for _ in 0..count {
                    let words =
                        if width > 64 { take(fields).map(|both| (both >> 32) + (both & 0xffff_ffff))? } else { 2 };
                    *fields = fields.get(usize::try_from(words).ok()?..)?;
                }
                AttributeValue::None
            }
            _ => return None,
        };
        attributes.extend(name.map(|name| Attribute { name: Cow::Borrowed(name.as_bytes()), value }));
    }
    Some(())
}

fn zero_terminated(fields: &mut &[u64]) -> Option<Vec<u8>> {
    let (string, rest) = fields.split_at(fields.iter().position(|&field| field == 0)?);
    *fields = &rest[1..];
    Some(text(string))
}

fn integer_value(name: &str, value: u64) -> AttributeValue<'static> {
    let spelled = |text: String| AttributeValue::Spelled(text.into_bytes().into());
    match (name, value) {
        ("memory", _) => spelled(memory_effects(value)),
        ("captures", 0) => spelled("none".into()),
        ("uwtable", 1) => spelled("sync".into()),
        ("uwtable", _) => AttributeValue::None,
        ("allocsize", _) if value as u32 == u32::MAX => AttributeValue::Number(value >> 32),
        ("allocsize" | "vscale_range", _) => spelled(format!("{},{}", value >> 32, value as u32)),
        _ => AttributeValue::Number(value),
    }
}

/// Spells two bits of access for each kind of memory. The top byte says which kinds there are.
fn memory_effects(encoded: u64) -> String {
    const ACCESS: [&str; 4] = ["none", "read", "write", "readwrite"];
    let (kinds, other): (&[&str], _) = match encoded >> 56 {
        0 => (&["argmem", "inaccessiblemem", ""], 2),
        _ => (&["argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"], 3),
    };
    let access = |position: usize| ACCESS[(encoded >> (2 * position)) as usize & 3];
    let exceptions = kinds.iter().enumerate().filter(|&(position, _)| access(position) != access(other));
    let mut text = String::from(if access(other) == "none" { "" } else { access(other) });
    for (position, kind) in exceptions {
        text.extend([if text.is_empty() { "" } else { ", " }, kind, ": ", access(position)]);
    }
    if text.is_empty() { "none".into() } else { text }
}

/// The built-in attributes, in the order of their codes from 1.
#[rustfmt::skip]
const NAMES: [&str; 105] = [
    "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias", "nobuiltin",
    "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind",
    "optsize", "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq",
    "sspstrong", "sret", "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
    "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent",
    "safestack", "argmemonly", "swiftself", "swifterror", "norecurse", "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly", "allocsize", "writeonly", "speculatable", "strictfp", "sanitize_hwaddress",
    "nocf_check", "optforfuzzing", "shadowcallstack", "speculative_load_hardening", "immarg", "willreturn", "nofree",
    "nosync", "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref",
    "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync", "nosanitize_coverage",
    "elementtype", "disable_sanitizer_instrumentation", "nosanitize_bounds", "allocalign", "allocptr", "allockind",
    "presplitcoroutine", "fn_ret_thunk_extern", "skipprofile", "memory", "nofpclass", "optdebug", "writable",
    "coro_only_destroy_when_complete", "dead_on_unwind", "range", "sanitize_numerical_stability", "initializes",
    "hybrid_patchable", "sanitize_realtime", "sanitize_realtime_blocking", "coro_elide_safe", "noext",
    "nodivergencesource", "sanitize_type", "captures", "dead_on_return", "sanitize_alloc_token",
    "nocreateundeforpoison",
];

//! Debug information.
use super::body::Surroundings;
use super::lines::Location;
use super::metadata::{MetadataNode, NodeId};
use crate::entity::{Global, Node, Str};
use crate::error::Result;
use crate::registry::Registry;
#[derive(Default)]
pub(super) struct Translations;
/// The path that a `DIFile` names.
pub(super) fn file_path(registry: &Registry, file: &MetadataNode<'_>) -> Option<Str> {
    let name = file.field("filename").string()?;
    let is_absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', ..]);
    Some(match file.field("directory").string().filter(|directory| !is_absolute && !directory.is_empty()) {
        Some(directory) => {
            super::intern(registry, &[directory.strip_suffix(b"/").unwrap_or(directory), name].join(&b'/'))
        }
        None => super::intern(registry, name),
    })
}
pub(super) fn scopes(_: Surroundings<'_>, _: Location) -> Result<(Option<Node>, Option<Node>)> {
    Ok((None, None))
}
pub(super) fn variable(_: Surroundings<'_>, _: NodeId, _: NodeId) -> Result<Option<[Node; 2]>> {
    Ok(None)
}
pub(super) fn function(_: Surroundings<'_>, _: NodeId) -> Result<Option<Node>> {
    Ok(None)
}
pub(super) fn global_variable(_: Surroundings<'_>, _: NodeId, _: Option<Global>) -> Result<()> {
    Ok(())
}
pub(super) fn units(_: Surroundings<'_>, _: NodeId) -> Result<()> {
    Ok(())
}

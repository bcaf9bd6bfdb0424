//! Replaces each access with accesses to the variables that it can reach.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::access::{Access, Budget};
use super::code::Code;
use super::handles::{HandleRewriter, HandleUse};
use super::images::{Descriptor, texel_type};
use super::layout::check;
use super::roots::{Root, Roots, Storage};
use super::shape::{Length, Parts, Shape};
use super::sites::{Action, Site};
use super::trace::{Origin, Trace};
use crate::base::{Error, Loc, Result};
use crate::ir::{Body, Flags, Operand, Operands, Registry, Space, Type};
use crate::tables::op;

/// What a variable has become.
#[derive(Clone)]
pub(super) enum Placement {
    Memory(Storage),
    /// An image that is read as several types has a variable for each, all at one binding.
    Descriptors(Vec<(Type, Descriptor)>),
}

pub(super) type Placements = SecondaryMap<Root, Option<Placement>>;

/// The variables that `site` can reach without undefined behaviour.
pub(super) fn reachable(registry: &Registry, roots: &Roots, site: &Site) -> SmallVec<[Root; 4]> {
    let is_possible = |&root: &Root| match roots[root].space {
        _ if matches!(site.address.origin, Origin::Root(_)) => true,
        Space::UniformConstant => texel_type(registry, roots[root].declared).is_some(),
        space => !site.writes() || !is_read_only(space),
    };
    site.address.origin.roots().iter().copied().filter(is_possible).collect()
}

fn is_read_only(space: Space) -> bool {
    matches!(space, Space::Uniform | Space::PushConstant | Space::Input)
}

pub(super) struct Rewriter<'a> {
    pub registry: &'a Registry,
    pub roots: &'a Roots,
    pub placements: &'a Placements,
    pub trace: &'a Trace,
    pub budget: &'a Budget,
}

impl Rewriter<'_> {
    /// Goes backwards, since splitting a block costs the length of its tail.
    pub fn run(&self, body: &mut Body, sites: &[Site]) -> Result<()> {
        for site in sites.iter().rev() {
            let since = body.inst_count();
            self.site(body, site).map_err(|error| error.or_at(body[site.inst].loc))?;
            body.record_pass(site.inst, since, "logical addressing");
        }
        for &inst in &self.trace.spent {
            body.remove(inst);
        }
        body.commit();
        Ok(())
    }

    fn site(&self, body: &mut Body, site: &Site) -> Result<()> {
        let inst = site.inst;
        let result = body[site.inst].ty;
        let value = match site.action {
            Action::Optional => {
                self.keep_or_drop(body, site);
                return Ok(());
            }
            Action::Handles => {
                let usage = HandleUse::of(body, self.registry, self.roots, self.trace, inst)?;
                let Rewriter { roots, trace, placements, .. } = *self;
                HandleRewriter {
                    usage: &usage,
                    roots,
                    trace,
                    placements,
                    values: Operands::new(),
                    is_nonuniform: false,
                }
                .emit(&mut Code::before(body, self.registry, inst), result)?
            }
            Action::Pointer(slot) if matches!(site.address.origin, Origin::Root(_)) => {
                body.operands_mut(inst)[slot] = self.on_each_root(body, site)?;
                return Ok(());
            }
            Action::Pointer(_) => {
                let message = format!("on Vulkan, {} needs a pointer into one known variable", body[inst].op);
                return Err(Error::unsupported(Loc::UNKNOWN, message));
            }
            _ => self.on_each_root(body, site)?,
        };
        if result.is_void() {
            body.remove(inst)
        } else {
            body.replace(inst, value)
        }
        Ok(())
    }

    /// A variable keeps its debug information if it is still there, and whole.
    fn keep_or_drop(&self, body: &mut Body, site: &Site) {
        let is_declare = body[site.inst].op == op::G_DEBUG_DECLARE;
        let address = is_declare.then(|| self.trace.address(self.registry, self.roots, body.operand(site.inst, 1)));
        if let Some(address) = address.flatten().filter(|address| address.offset.is_zero())
            && let Origin::Root(root) = address.origin
            && let Some(Placement::Memory(storage)) = &self.placements[root]
        {
            body.operands_mut(site.inst)[1] = storage.variable;
        } else {
            body.remove(site.inst);
        }
    }

    fn on_each_root(&self, body: &mut Body, site: &Site) -> Result<Operand> {
        let operands = body.resolved_operands(site.inst);
        let data = body[site.inst];
        let flags = data.flags & (Flags::VOLATILE | Flags::NONTEMPORAL) | site.address.flags();
        let roots = reachable(self.registry, self.roots, site);
        let tags: SmallVec<[u32; 4]> = roots.iter().map(|&root| self.trace.tag(root)).collect();
        let code = &mut Code::before(body, self.registry, site.inst);
        let selector = if let Origin::Among { tag, .. } = site.address.origin { tag } else { code.word(0) };
        let mut fork = code.fork(selector, &tags);
        for (arm, &root) in roots.iter().enumerate() {
            code.enter(&fork, arm);
            let value = self.on_root(code, site, root, &operands, flags)?;
            code.leave(&mut fork, value);
        }
        Ok(code.join(fork, data.ty))
    }

    fn on_root(&self, code: &mut Code, site: &Site, root: Root, operands: &[Operand], flags: Flags) -> Result<Operand> {
        let (storage, descriptor) = match &self.placements[root] {
            Some(Placement::Memory(storage)) => (storage, None),
            Some(Placement::Descriptors(variants)) if let Some((_, first)) = variants.first() => {
                (&first.storage, Some(first))
            }
            _ => return Err(Error::internal(Loc::UNKNOWN, "an access has no variable")),
        };
        if is_read_only(storage.space) && site.writes() && !matches!(site.action, Action::Pointer(_)) {
            return Err(Error::unsupported(Loc::UNKNOWN, format!("a {:?} variable cannot be written", storage.space)));
        }
        let mut access = Access::new(code, storage, if storage.is_array { flags } else { flags - Flags::NONUNIFORM });
        let value = match descriptor {
            Some(descriptor) => descriptor.access(&mut access, site, operands),
            None if site.action == Action::Length => self.length(&mut access, site, root)?,
            None => site.perform(&mut access, operands),
        };
        self.budget.charge(&access);
        check(access.effort, storage, self.budget).map(|()| value)
    }

    /// The length of the array that ends a buffer, in the elements that the program declared.
    fn length(&self, access: &mut Access, site: &Site, root: Root) -> Result<Operand> {
        let registry = self.registry;
        let storage = access.storage;
        let declared = self.roots[root].declared;
        let (last, start, array): (_, _, &Shape) = match &storage.shape.parts {
            Parts::Members(members) if let Some((start, shape)) = members.last() => (members.len() - 1, *start, shape),
            _ => (0, 0, &storage.shape),
        };
        let Parts::Elements { stride, length: Length::RunTime, .. } = array.parts else {
            return Err(Error::unsupported(Loc::UNKNOWN, "this buffer does not end in an array with no length"));
        };
        let mut path = storage.prefix(access.code, &site.address);
        path.truncate(storage.is_array.into());
        let whole = registry.pointee(access.code.type_of(storage.variable));
        let block = registry.member(whole, 0).filter(|_| storage.is_array).unwrap_or(whole);
        let code = &mut *access.code;
        let pointer = storage.chain(code, &path, block, access.flags);
        let length = code.build(op::OpArrayLength, Type::I32, &[pointer, Operand::Lit(last as u32)]);

        let tail = registry.struct_type(declared).and_then(|fields| fields.members.last().copied()).unwrap_or(declared);
        let declared_start = registry.offsets_of(declared).last().map_or(0, |&start| start as i64);
        let declared_stride = registry.stride_of(tail).max(1) as i64;
        if (start, stride) == (declared_start, declared_stride) {
            return Ok(length);
        }
        let bytes = code.word_op(op::G_MUL, length, stride);
        let bytes = code.word_op(op::G_ADD, bytes, start - declared_start);
        Ok(code.word_op(op::G_UDIV, bytes, declared_stride))
    }
}

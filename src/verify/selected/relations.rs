//! The constraints that take a loop over the operands. Each message follows the name of the instruction.

use hashbrown::HashSet;

use super::Verdict;
use super::signature::Case;
use super::table::Relation;
use crate::ir::{Kind, Operand, POISON_LANE, Slots, Space, Type};
use crate::tables::grammar::OperandKind;
use crate::tables::grammar::spv::ExecutionMode;
use crate::tables::op;
use crate::verify::require;

impl Case<'_> {
    pub fn relation(&self, relation: Relation) -> Verdict {
        match relation {
            Relation::Constituents => self.constituents(),
            Relation::ChosenLanes => self.chosen_lanes(),
            Relation::Arguments => self.arguments(),
            Relation::Counterpart => {
                let source = self.types().next().unwrap_or(self.ty);
                require!(source != self.ty, "must change the type");
                self.counterparts(source, self.ty)
            }
            Relation::Message => self.counterparts(self.types().nth(1).unwrap_or(Type::VOID), self.named_type()),
            Relation::UntypedPath => self.untyped_path(),
            Relation::MeshCounts => self.mesh_counts(),
            Relation::Fills => {
                let words = self.validator.registry.size_of(self.ty).div_ceil(4);
                require!(words == self.operands.len() as u64, "needs {words} words for its type");
                Ok(())
            }
            Relation::LastMember => self.last_member(),
            Relation::LaidOut => self.validator.laid_out(self.ty),
            Relation::Volume => {
                let lengths = self.operands.iter().filter_map(|&length| self.validator.parts().number(length));
                require!(lengths.fold(1, u64::saturating_mul) <= u32::MAX.into(), "asks for 2^32 invocations or more");
                Ok(())
            }
            Relation::OneMask => {
                let mut slots = Slots::of_opcode(self.maker);
                let masks = self.operands.iter().filter(|&&it| slots.fill(it) == Some(OperandKind::MemoryAccess));
                require!(masks.count() <= 1, "takes one set of memory operands");
                Ok(())
            }
        }
    }

    fn types(&self) -> impl Iterator<Item = Type> {
        self.operands.iter().map(|&operand| self.validator.type_of(operand))
    }

    fn constituents(&self) -> Verdict {
        let parts = self.validator.parts();
        let name = || self.validator.quote(self.ty);
        let is_unsized = parts.opcode(self.ty) == Some(op::OpTypeRuntimeArray);
        require!(parts.is_composite(self.ty) && !is_unsized, "cannot make {}", name());
        let mut count = 0;
        for (index, ty) in (0..).zip(self.types()) {
            // A vector may be put together from shorter ones.
            let (part, lanes) = if self.ty.is_vector() { (ty.scalar(), ty.lanes()) } else { (ty, 1) };
            let fits = parts.member(self.ty, Some(index)) == Some(part);
            require!(fits, "cannot make member {index} of {} from {}", name(), self.validator.quote(ty));
            count += u64::from(lanes);
        }
        let is_filled = parts.opcode(self.ty) == Some(op::OpTypeCooperativeMatrixKHR);
        let wanted = if is_filled { 1 } else { parts.count(self.ty).unwrap_or(count) };
        require!(count == wanted, "needs {wanted} members for {}, not {count}", name());
        require!(!self.ty.is_vector() || self.operands.len() >= 2, "needs at least two parts for a vector");
        Ok(())
    }

    fn chosen_lanes(&self) -> Verdict {
        let available = self.types().take(2).map(Type::lanes).sum();
        let lanes = self.operands.iter().skip(2);
        require!(lanes.len() == self.ty.lanes() as usize, "needs a literal for each lane of its result");
        let exists = |lane: &Operand| lane.as_lit().is_some_and(|lane| lane < available || lane == POISON_LANE);
        require!(lanes.clone().all(exists), "takes lanes that are literals below {available}");
        Ok(())
    }

    fn arguments(&self) -> Verdict {
        let module = self.validator.module;
        let Some(&Operand::Func(func)) = self.operands.first() else { return Ok(()) };
        let callee = &module.functions[func];
        let name = module.name_of(func);
        require!(callee.entry.is_none(), "cannot call the entry point `{name}`");
        require!(callee.result == self.ty, "must give what `{name}` returns, {}", self.validator.quote(callee.result));
        // The printer has a better message for further arguments.
        for (position, (param, ty)) in (1..).zip(callee.params.iter().zip(self.types().skip(1))) {
            require!(param.ty == ty, "must pass {} as argument {position} of `{name}`", self.validator.quote(param.ty));
        }
        Ok(())
    }

    /// The first operand, which is a type.
    fn named_type(&self) -> Type {
        self.operands.first().and_then(|first| first.as_type()).unwrap_or(Type::VOID)
    }

    fn untyped_path(&self) -> Verdict {
        let parts = self.validator.parts();
        let class = self.types().nth(1).and_then(Type::space).map(|space| space.storage_class().into());
        require!(class.is_none() || class == parts.field(self.ty, 0), "stays in the storage class of its base");
        let steps = matches!(self.maker, op::OpUntypedPtrAccessChainKHR | op::OpUntypedInBoundsPtrAccessChainKHR);
        let mut indices = self.operands.iter().skip(2 + usize::from(steps));
        let part = indices.try_fold(self.named_type(), |ty, &index| parts.member(ty, parts.number(index)));
        require!(part.is_some(), "has indices that name no member");
        let pointer = self.validator.registry.pointer_to(self.named_type(), Space::StorageBuffer);
        if self.validator.device.is_vulkan() { self.validator.laid_out(pointer) } else { Ok(()) }
    }

    fn mesh_counts(&self) -> Verdict {
        let limits = [(ExecutionMode::OutputVertices, "vertices"), (ExecutionMode::OutputPrimitivesEXT, "primitives")];
        for (&count, (mode, things)) in self.operands.iter().zip(limits) {
            let count = self.validator.parts().number(count).unwrap_or(0);
            for most in self.validator.entries.iter().filter_map(|entry| self.validator.mode_number(entry, mode)) {
                require!(count <= most, "gives {count} {things}, and the shader declares {most} at most");
            }
        }
        Ok(())
    }

    fn counterparts(&self, from: Type, to: Type) -> Verdict {
        let parts = self.validator.parts();
        let mut pending = vec![(from, to)];
        let mut seen = HashSet::new();
        while let Some((a, b)) = pending.pop() {
            if a != b && seen.insert((a, b)) {
                let count = parts.count(a).filter(|&count| Some(count) == parts.count(b));
                let is_alike = a.is_aggregate() && a.kind() == b.kind() && count.is_some();
                require!(is_alike, "cannot turn {} into {}", self.validator.quote(a), self.validator.quote(b));
                let distinct = if a.kind() == Kind::Struct { count.unwrap_or(0) } else { 1 };
                pending.extend((0..distinct).filter_map(|at| parts.member(a, Some(at)).zip(parts.member(b, Some(at)))));
            }
        }
        Ok(())
    }

    fn last_member(&self) -> Verdict {
        let registry = self.validator.registry;
        let parts = self.validator.parts();
        let block = match self.maker {
            op::OpUntypedArrayLengthKHR => self.named_type(),
            _ => registry.pointee(self.types().next().unwrap_or(Type::VOID)),
        };
        let names_it = registry.struct_type(block).and_then(|fields| fields.members.split_last()).is_some_and(
            |(&last, others)| {
                parts.opcode(last) == Some(op::OpTypeRuntimeArray)
                    && self.operands.last().and_then(|&index| parts.number(index)) == Some(others.len() as u64)
            },
        );
        require!(names_it, "takes the last member of a struct, which is an array of no fixed length");
        Ok(())
    }
}

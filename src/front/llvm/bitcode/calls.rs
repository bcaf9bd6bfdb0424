//! The records of calls, and the debug records that used to be calls.

use llvm_bitcode::schema::blocks::FunctionCode as Code;
use smallvec::SmallVec;

use super::attributes::Subject;
use super::body::{BodyReader, Fields};
use super::constants::Slot;
use super::instructions::fast_math;
use super::stream::Record;
use crate::base::Result;
use crate::front::llvm::translate::attribute::alignment;
use crate::front::llvm::translate::calls::{Call, Callee};
use crate::front::llvm::translate::intrinsics::Intrinsic;
use crate::front::llvm::translate::metadata::Metadata;
use crate::front::llvm::translate::operation::Value;
use crate::ir::Flags;
use crate::tables::op;

impl<'t> BodyReader<'t> {
    pub fn call(&mut self, fields: &mut Fields<'_>) -> Result<Value> {
        const HAS_FAST_MATH: u64 = 1 << 17;
        let tables = self.tables;
        let at = fields.at;
        let list = fields.take()?;
        let convention = fields.take()?;
        let flags = if convention & HAS_FAST_MATH != 0 { fast_math(fields.take()?) } else { Flags::empty() };
        let signature = tables.types.signature(fields.take()?, at)?;
        let callee = self.callee(fields)?;

        let mut arguments = SmallVec::<[Value; 8]>::new();
        let mut metadata = SmallVec::<[Metadata<'t>; 3]>::new();
        for &param in &signature.params {
            if tables.types.is_metadata(param) {
                metadata.push(self.metadata(self.absolute(fields.take()?) as u64));
            } else {
                arguments.push(self.value(fields, tables.types.get(param, at)?)?);
            }
        }
        while !fields.rest.is_empty() {
            arguments.push(self.typed_value(fields)?);
        }
        let alignments = match callee {
            Callee::Intrinsic(Intrinsic::Memory(_)) => {
                [0, 1].map(|position| alignment(tables.attributes.of(list, Subject::Parameter(position))))
            }
            _ => [None; 2],
        };
        let result = tables.types.get(signature.result, at)?;
        let token = self.token.take();
        self.builder.call(&Call {
            callee,
            result,
            flags,
            arguments: &arguments,
            metadata: &metadata,
            alignments,
            token,
        })
    }

    fn callee(&mut self, fields: &mut Fields<'_>) -> Result<Callee> {
        let callee = match fields.rest.first().and_then(|&distance| self.values.get(self.absolute(distance))) {
            Some(&Slot::Intrinsic(intrinsic)) => Callee::Intrinsic(intrinsic),
            Some(&Slot::Assembly(assembly)) => Callee::Assembly(assembly),
            _ => return self.typed_value(fields).map(Callee::Pointer),
        };
        fields.take().map(|_| callee)
    }

    fn metadata(&self, number: u64) -> Metadata<'t> {
        self.tables.metadata.operand(self.node(number), |value| self.values.get(value))
    }

    /// A record comes after the instruction that it stands before.
    pub fn debug_record(&mut self, code: Code, record: &Record<'_>) -> Result<()> {
        if !self.builder.around.settings.debug_info {
            return Ok(());
        }
        let value = match code {
            Code::DebugRecordValueSimple => {
                Metadata::of_value(self.values.value(self.absolute(record.field(3)?), record.at)?)
            }
            _ => self.metadata(record.field(3)?),
        };
        let op = if code == Code::DebugRecordDeclare { op::G_DEBUG_DECLARE } else { op::G_DEBUG_VALUE };
        let operands = [value, self.metadata(record.field(1)?), self.metadata(record.field(2)?)];
        self.builder.debug_record(op, &operands, Some(self.node(record.field(0)?)))
    }
}

//! The records of calls, and the debug records that used to be calls.

use llvm_bitcode::schema::blocks::FunctionCode as Code;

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
        let mut call = Call::new(self.callee(fields)?, tables.types.get(signature.result, at)?, flags);
        for &param in &signature.params {
            if tables.types.is_metadata(param) {
                call.metadata.push(self.metadata(self.absolute(fields.take()?) as u64));
            } else {
                call.arguments.push(self.value(fields, tables.types.get(param, at)?)?);
            }
        }
        while !fields.rest.is_empty() {
            call.arguments.push(self.typed_value(fields)?);
        }
        if let Callee::Intrinsic(Intrinsic::Memory(_)) = call.callee {
            call.alignments = [0, 1].map(|at| alignment(tables.attributes.of(list, Subject::Parameter(at))));
        }
        call.token = self.token.take();
        self.builder.call(&call)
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

//! The modifiers in the names of NVPTX's intrinsics, which would multiply their rules.
//!
//! ```text
//! llvm.nvvm.add.rz.ftz.f(%a, %b)    is    ptx.ftz(llvm.nvvm.add rtz (ptx.ftz(%a), ptx.ftz(%b)))
//! ```

use super::body::BodyBuilder;
use super::calls::Call;
use super::intrinsics::Rules;
use super::operation::{Value, fast_math};
use crate::base::Result;
use crate::ir::Flags;

/// Those that are rules of their own, in the order in which they apply to the result. Only the last applies to arguments.
const OPERATIONS: [&str; 4] = ["relu", "sat", "satfinite", "ftz"];

#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    rounding: Flags,
    /// For each of [`OPERATIONS`].
    applies: [bool; 4],
}

/// The name of an intrinsic of NVPTX without its modifiers, and those.
pub(super) fn without_modifiers(name: &str) -> Option<(String, Modifiers)> {
    let rest = name.strip_prefix("llvm.nvvm.")?;
    let rest = rest.strip_suffix(".f").or(rest.strip_suffix(".d")).unwrap_or(rest);
    let mut stem = "llvm.nvvm".to_owned();
    let mut modifiers = Modifiers::default();
    for part in rest.split('.') {
        match part {
            "rn" => {}
            "rz" => modifiers.rounding = Flags::RTZ,
            "rp" => modifiers.rounding = Flags::RTP,
            "rm" => modifiers.rounding = Flags::RTN,
            _ if let Some(index) = OPERATIONS.iter().position(|&it| it == part) => modifiers.applies[index] = true,
            _ => stem.extend([".", part]),
        }
    }
    Some((stem, modifiers))
}

impl BodyBuilder<'_> {
    pub(super) fn call_modified(&mut self, rules: Rules, modifiers: Modifiers, call: &Call<'_>) -> Result<Value> {
        let mut arguments = call.arguments.clone();
        if let [.., true] = modifiers.applies {
            for argument in &mut arguments {
                *argument = self.modify("ftz", *argument)?;
            }
        }
        let flags = fast_math(call.flags, call.result) | modifiers.rounding;
        let result = self.apply_rules(rules, flags, call.result, &arguments)?;
        let mut operations = OPERATIONS.iter().zip(modifiers.applies).filter(|&(_, applies)| applies);
        operations.try_fold(result, |value, (name, _)| self.modify(name, value))
    }

    fn modify(&mut self, name: &str, value: Value) -> Result<Value> {
        if !value.ty.is_float() {
            return Ok(value);
        }
        let key = format!("ptx.{name}");
        let rules = Rules::new(&key, self.site.registry.intern_str(&key), self.around.settings);
        self.apply_rules(rules, Flags::empty(), value.ty, &[value])
    }
}

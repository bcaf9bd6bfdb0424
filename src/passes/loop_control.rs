//! Fits loop controls to the target.

use crate::ir::{Operand, Operands};
use crate::tables::grammar::OperandKind;
use crate::target::Device;

/// A loop control mask and its literals, without the bits that the target would not spend a version or an extension on.
pub(super) fn usable_loop_control(control: &[Operand], device: &Device) -> Operands {
    let [Operand::Lit(mask), literals @ ..] = control else { return Operands::from_slice(&[Operand::Lit(0)]) };
    let kind = OperandKind::LoopControl;
    let bits = || kind.values_in(*mask).map_while(|bit| kind.enumerant(bit));
    let mut kept_mask = 0;
    let mut kept = Operands::new();
    let mut literals = literals.iter().copied();
    for bit in bits() {
        let own: Operands = literals.by_ref().take(bit.parameters().len()).collect();
        if device.preferred().covers(&bit.availability) {
            kept_mask |= bit.value;
            kept.extend(own);
        }
    }
    // One control has more literals than the grammar shows, so a list that needs no change is left whole.
    if kept_mask == *mask {
        return control.into();
    }
    kept.insert(0, Operand::Lit(kept_mask));
    kept
}

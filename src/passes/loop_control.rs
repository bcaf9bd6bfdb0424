//! Fits loop controls to the device: for SPIR-V 1.0, `Unroll|PartialCount, 4` becomes `Unroll`.

use crate::ir::{Operand, Operands};
use crate::tables::grammar::OperandKind;
use crate::target::Device;

/// A loop control mask and its literals, without the bits that would cost a version or an unnamed extension.
pub(super) fn usable_loop_control(control: &[Operand], device: &Device) -> Operands {
    let [Operand::Lit(mask), literals @ ..] = control else { return Operands::from_slice(&[Operand::Lit(0)]) };
    let kind = OperandKind::LoopControl;
    let bits = || kind.values_in(*mask).map_while(|bit| kind.enumerant(bit));
    let mut kept_mask = 0;
    let mut kept = Operands::new();
    let mut literals = literals.iter().copied();
    for bit in bits() {
        let own: Operands = literals.by_ref().take(bit.parameters().len()).collect();
        if device.free().covers(&bit.availability) {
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

; about: with arbitrary precision a constant has as many words as its type needs
; flags: --spirv-ext=+SPV_INTEL_arbitrary_precision_integers
; has: OpExtension "SPV_INTEL_arbitrary_precision_integers"
; has: OpTypeInt 13 0
; has: OpTypeInt 40 0
; lacks: SPV_ALTERA
target triple = "spirv64-unknown-unknown"
define spir_func i13 @small(i13 %x) {
  %y = xor i13 %x, -3
  ret i13 %y
}
define spir_func i40 @large(i40 %x) {
  %y = add i40 %x, 68719476736
  ret i40 %y
}

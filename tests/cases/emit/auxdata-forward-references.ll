; about: with SPV_KHR_relaxed_extended_instruction a function's AuxData stands before the functions
; flags: --spirv-ext=+SPV_KHR_non_semantic_info,+SPV_KHR_relaxed_extended_instruction --spirv-preserve-auxdata
; has: (?s)OpExtInstWithForwardRefsKHR %void %\w+ 1 %f .*OpFunction
; has: (?s)OpExtInst %void %\w+ 3 %g .*OpFunction
; has: OpExtension "SPV_KHR_relaxed_extended_instruction"
target triple = "spirv64-unknown-unknown"
@g = addrspace(1) global i32 0 #0
define spir_func void @f() #0 {
  ret void
}
attributes #0 = { "key"="value" }

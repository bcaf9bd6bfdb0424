; about: an unmangled name, another overload or a definition is the user's own function
; has: LinkageAttributes "rotate" Import
; has: LinkageAttributes "_Z3powfd" Import
; has: LinkageAttributes "_Z3sinf" Export
; lacks: OpExtInst
target triple = "spirv64-unknown-unknown"

declare spir_func i32 @rotate(i32, i32)
declare spir_func float @_Z3powfd(float, double)
define spir_func float @_Z3sinf(float %x) {
  ret float %x
}

define spir_func float @f(i32 %n, double %y) {
  %turned = call spir_func i32 @rotate(i32 %n, i32 1)
  %x = sitofp i32 %turned to float
  %power = call spir_func float @_Z3powfd(float %x, double %y)
  %sine = call spir_func float @_Z3sinf(float %power)
  ret float %sine
}

; about: with the extension, odd widths stay, and only what OpenCL.std lacks for them is expanded
; flags: --spirv-ext=+SPV_INTEL_arbitrary_precision_integers
; has: OpTypeInt 24 0
; has: OpTypeInt 200 0
; has: OpUDiv
; lacks: OpPhi
target triple = "spirv64-unknown-unknown"

define spir_func i200 @f(i24 %a, i200 %b, i200 %c) {
  %zeros = call i24 @llvm.ctlz.i24(i24 %a, i1 false)
  %least = call i24 @llvm.umin.i24(i24 %zeros, i24 %a)
  %wide = zext i24 %least to i200
  %ones = call i200 @llvm.ctpop.i200(i200 %b)
  %sum = add i200 %wide, %ones
  %quotient = udiv i200 %sum, %c
  ret i200 %quotient
}

declare i24 @llvm.ctlz.i24(i24, i1)
declare i24 @llvm.umin.i24(i24, i24)
declare i200 @llvm.ctpop.i200(i200)

; about: push constants, an initializer, a call and a phi of each number that the device lacks
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile vulkan1.3
; lacks: OpCapability (Int8|Int16|Int64|Float16|Float64|\w*(8|16)Bit\w*|StorageInputOutput16)
; run: k global=1
; out: f64 -997.75
; value: i8 1
; value: f16 1.5
; value: i64 -5000000000
; value: f64 0.25
target triple = "spirv64"
%row = type { i8, half, i64, double }
@rows = internal addrspace(2) constant [2 x %row] [%row zeroinitializer, %row { i8 -3, half 2.0, i64 4999999000, double 8.0 }]
define internal spir_func double @sum(%row %row) noinline {
  %byte = extractvalue %row %row, 0
  %half = extractvalue %row %row, 1
  %long = extractvalue %row %row, 2
  %double = extractvalue %row %row, 3
  %a = sitofp i8 %byte to double
  %b = fpext half %half to double
  %c = sitofp i64 %long to double
  %ab = fadd double %a, %b
  %cd = fadd double %c, %double
  %all = fadd double %ab, %cd
  ret double %all
}
define spir_kernel void @k(ptr addrspace(1) %out, i8 %byte, half %half, i64 %long, double %double) {
entry:
  %at = getelementptr %row, ptr addrspace(2) @rows, i8 %byte
  %listed = load %row, ptr addrspace(2) %at
  %r0 = insertvalue %row poison, i8 %byte, 0
  %r1 = insertvalue %row %r0, half %half, 1
  %r2 = insertvalue %row %r1, i64 %long, 2
  %given = insertvalue %row %r2, double %double, 3
  br label %loop
loop:
  %row = phi %row [ %given, %entry ], [ %listed, %loop ]
  %total = phi double [ -7.5, %entry ], [ %more, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %term = call spir_func double @sum(%row %row)
  %more = fadd double %total, %term
  br i1 %again, label %loop, label %done
done:
  store double %more, ptr addrspace(1) %out
  ret void
}

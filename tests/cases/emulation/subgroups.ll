; about: reductions, scans and shuffles of each number that the device lacks
; portable: vulkan
; flags: --target-env vulkan1.3 --device-profile roadmap-2022
; lacks: OpCapability (Int8|Int64|Float16|Float64)
; driver: yes
; run: k global=4 local=4
; in: i64 4000000000 -3 9000000000 -8000000000
; out: i64 4000000000 3999999997 12999999997 4999999997
; out: i64 9223372036854775807 4000000000 -3 -3
; out: f64 -12000000000 -12000000000 -72000000000000000000 -72000000000000000000
; out: i8 127 0 -3 -3
; out: i64 -3 4000000000 -8000000000 9000000000
target triple = "spirv64"
declare spir_func i32 @_Z22get_sub_group_local_idv()
declare spir_func i64 @_Z28sub_group_scan_inclusive_addl(i64)
declare spir_func i64 @_Z28sub_group_scan_exclusive_minl(i64)
declare spir_func double @_Z30sub_group_clustered_reduce_muldj(double, i32)
declare spir_func i8 @_Z28sub_group_scan_exclusive_minc(i8)
declare spir_func i64 @_Z21sub_group_shuffle_xorlj(i64, i32)
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %sums, ptr addrspace(1) %least, ptr addrspace(1) %products,
                           ptr addrspace(1) %bytes, ptr addrspace(1) %swapped) {
  %id = call spir_func i32 @_Z22get_sub_group_local_idv()
  %at = getelementptr i64, ptr addrspace(1) %in, i32 %id
  %x = load i64, ptr addrspace(1) %at
  %sum = call spir_func i64 @_Z28sub_group_scan_inclusive_addl(i64 %x)
  %sum_at = getelementptr i64, ptr addrspace(1) %sums, i32 %id
  store i64 %sum, ptr addrspace(1) %sum_at
  %min = call spir_func i64 @_Z28sub_group_scan_exclusive_minl(i64 %x)
  %min_at = getelementptr i64, ptr addrspace(1) %least, i32 %id
  store i64 %min, ptr addrspace(1) %min_at
  %double = sitofp i64 %x to double
  %product = call spir_func double @_Z30sub_group_clustered_reduce_muldj(double %double, i32 2)
  %product_at = getelementptr double, ptr addrspace(1) %products, i32 %id
  store double %product, ptr addrspace(1) %product_at
  %byte = trunc i64 %x to i8
  %byte_min = call spir_func i8 @_Z28sub_group_scan_exclusive_minc(i8 %byte)
  %byte_at = getelementptr i8, ptr addrspace(1) %bytes, i32 %id
  store i8 %byte_min, ptr addrspace(1) %byte_at
  %other = call spir_func i64 @_Z21sub_group_shuffle_xorlj(i64 %x, i32 1)
  %other_at = getelementptr i64, ptr addrspace(1) %swapped, i32 %id
  store i64 %other, ptr addrspace(1) %other_at
  ret void
}

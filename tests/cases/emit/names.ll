; about: names of any spelling stay text, and those that assembly would confuse stay apart
; has: OpName %\w+ "a\\"b\\\\c"
; has: LinkageAttributes "größe" Export
; has: OpEntryPoint Kernel %\w+ "7"
target triple = "spirv64-unknown-unknown"
@"a\22b\5Cc" = addrspace(1) global i32 1
@"a_b_c" = addrspace(1) global i32 2
@"größe" = addrspace(1) global i32 3
@uint = addrspace(1) global i32 4
@"two\0Alines ; and no comment" = addrspace(1) global i32 5
define spir_kernel void @"7"() {
  ret void
}

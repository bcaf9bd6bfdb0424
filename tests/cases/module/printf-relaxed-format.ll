; about: a format outside constant memory declares its extension
; flags: --spirv-ext=+SPV_EXT_relaxed_printf_string_address_space
; has: OpExtension "SPV_EXT_relaxed_printf_string_address_space"
target triple = "spirv64-unknown-unknown"
declare i32 @printf(ptr addrspace(1), ...)
define i32 @f(ptr addrspace(1) %format) {
  %n = call i32 (ptr addrspace(1), ...) @printf(ptr addrspace(1) %format)
  ret i32 %n
}

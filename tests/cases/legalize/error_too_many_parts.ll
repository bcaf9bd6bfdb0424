; about: a value that would come apart into millions of registers is refused at once
; error: more than 16383 parts
target triple = "spirv64-unknown-unknown"

define spir_func void @f(ptr %from, ptr %to) {
  %all = load [4000 x [4000 x i24]], ptr %from
  %changed = insertvalue [4000 x [4000 x i24]] %all, i24 1, 2, 3
  store [4000 x [4000 x i24]] %changed, ptr %to
  ret void
}

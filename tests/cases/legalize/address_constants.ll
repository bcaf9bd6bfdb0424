; about: constant expressions as inputs of a phi, and addresses inside a constant struct
; portable: yes
; run: k global=2
; out: i32 33 44
target triple = "spirv64-unknown-unknown"
declare spir_func i64 @_Z13get_global_idj(i32)

@table = internal addrspace(2) constant [4 x i24] [i24 1, i24 2, i24 30, i24 40]

define spir_kernel void @k(ptr addrspace(1) %out) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %first = icmp eq i64 %i, 0
  br i1 %first, label %join, label %other
other:
  br label %join
join:
  %pair = phi { ptr addrspace(2), i5 }
    [ { ptr addrspace(2) getelementptr (i24, ptr addrspace(2) @table, i64 2), i5 3 }, %entry ],
    [ { ptr addrspace(2) getelementptr ([4 x i24], ptr addrspace(2) @table, i64 0, i64 3), i5 4 }, %other ]
  %p = extractvalue { ptr addrspace(2), i5 } %pair, 0
  %small = extractvalue { ptr addrspace(2), i5 } %pair, 1
  %loaded = load i24, ptr addrspace(2) %p
  %a = zext i24 %loaded to i32
  %b = zext i5 %small to i32
  %sum = add i32 %a, %b
  %to = getelementptr i32, ptr addrspace(1) %out, i64 %i
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

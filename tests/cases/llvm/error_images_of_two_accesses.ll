; about: one parameter cannot take a read-only and a write-only image, even in lines that the reader repeats
; error: error: argument 1 of `width` must be
target triple = "spirv64-unknown-unknown"

%opencl.image2d_t = type opaque
declare i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)*)

define i32 @width(%opencl.image2d_t addrspace(1)* %0) {
  %2 = call i32 @_Z15get_image_width11ocl_image2d(%opencl.image2d_t addrspace(1)* %0)
  ret i32 %2
}

define spir_kernel void @k(%opencl.image2d_t addrspace(1)* %0, %opencl.image2d_t addrspace(1)* %1) !kernel_arg_access_qual !0 {
  %3 = call i32 @width(%opencl.image2d_t addrspace(1)* %0)
  %4 = call i32 @width(%opencl.image2d_t addrspace(1)* %1)
  ret void
}

!0 = !{!"read_only", !"write_only"}

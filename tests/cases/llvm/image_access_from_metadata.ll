; about: an image whose type has no access suffix takes it from kernel_arg_access_qual, also through a variable
; has: OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly
; has: OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
; has: OpImageWrite
target triple = "spir64-unknown-unknown"

%opencl.image2d_t = type opaque

declare spir_func <4 x float> @_Z11read_imagef11ocl_image2dDv2_i(%opencl.image2d_t addrspace(1)*, <2 x i32>)
declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)*, <2 x i32>, <4 x float>)

define spir_kernel void @copy(%opencl.image2d_t addrspace(1)* %from, %opencl.image2d_t addrspace(1)* %to) !kernel_arg_access_qual !0 {
  %to.addr = alloca %opencl.image2d_t addrspace(1)*
  store %opencl.image2d_t addrspace(1)* %to, %opencl.image2d_t addrspace(1)** %to.addr
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2dDv2_i(%opencl.image2d_t addrspace(1)* %from, <2 x i32> zeroinitializer)
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)* %to, <2 x i32> zeroinitializer, <4 x float> %texel)
  %again = load %opencl.image2d_t addrspace(1)*, %opencl.image2d_t addrspace(1)** %to.addr
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)* %again, <2 x i32> <i32 1, i32 0>, <4 x float> %texel)
  ret void
}

!0 = !{!"read_only", !"write_only"}

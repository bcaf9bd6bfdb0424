; about: LLVM 15 and 16 spell handles as plain pointers; the builtins give their types to parameters and variables
; has: OpTypeImage %void 2D 0 1 0 0 Unknown ReadOnly
; has: OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly
; has: OpConstantSampler %\w+ Repeat 1 Linear
; has: OpConstantSampler %\w+ Clamp 0 Nearest
; has: OpTypePipe ReadOnly
; lacks: " Import
target triple = "spir64"

declare ptr addrspace(2) @__translate_sampler_initializer(i32)
declare <4 x float> @_Z11read_imagef20ocl_image2d_array_ro11ocl_samplerDv4_f(ptr addrspace(1), ptr addrspace(2), <4 x float>)
declare <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_i(ptr addrspace(1), i32, <4 x i32>)
declare i32 @_Z15get_image_width11ocl_image2d(ptr addrspace(1))
declare void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1), <2 x i32>, <4 x float>)
declare i32 @__get_pipe_num_packets_ro(ptr addrspace(1), i32, i32)

define internal spir_func <4 x float> @sample(ptr addrspace(1) %image, ptr addrspace(2) %sampler) {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %image, ptr %slot
  %again = load ptr addrspace(1), ptr %slot
  %a = call <4 x float> @_Z11read_imagef20ocl_image2d_array_ro11ocl_samplerDv4_f(ptr addrspace(1) %again, ptr addrspace(2) %sampler, <4 x float> zeroinitializer)
  %b = call <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_i(ptr addrspace(1) %again, i32 20, <4 x i32> zeroinitializer)
  %sum = fadd <4 x float> %a, %b
  ret <4 x float> %sum
}

define spir_kernel void @k(ptr addrspace(1) align 4 %in, ptr addrspace(1) %out, ptr addrspace(1) %pipe) {
  %sampler = call ptr addrspace(2) @__translate_sampler_initializer(i32 39)
  %texel = call spir_func <4 x float> @sample(ptr addrspace(1) %in, ptr addrspace(2) %sampler)
  %x = call i32 @_Z15get_image_width11ocl_image2d(ptr addrspace(1) %out)
  %y = call i32 @__get_pipe_num_packets_ro(ptr addrspace(1) %pipe, i32 4, i32 4)
  %column = insertelement <2 x i32> poison, i32 %x, i32 0
  %at = insertelement <2 x i32> %column, i32 %y, i32 1
  call void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(ptr addrspace(1) %out, <2 x i32> %at, <4 x float> %texel)
  ret void
}

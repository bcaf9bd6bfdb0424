; about: Vulkan forbids a sampler with unnormalized coordinates on a 3D image, so the coordinates must be divided by the image's size
; pending: opencl
; flags: --target-env vulkan1.3
; has: OpImageQuerySize
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, ptr addrspace(1) align 16 %out) convergent {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 0) convergent
  %conv.i = trunc i64 %call.i to i32
  %0 = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 34)
  %conv1.i = sitofp i32 %conv.i to float
  %add.i = fadd float %conv1.i, 5.000000e-01
  %vecinit4.i = insertelement <4 x float> <float poison, float 1.500000e+00, float 2.500000e+00, float 0.000000e+00>, float %add.i, i64 0
  %call5.i = call spir_func <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0) %volume, target("spirv.Sampler") %0, <4 x float> %vecinit4.i) convergent
  %sext.i = shl i64 %call.i, 32
  %1 = ashr exact i64 %sext.i, 28
  %arrayidx.i = getelementptr inbounds i8, ptr addrspace(1) %out, i64 %1
  store <4 x float> %call5.i, ptr addrspace(1) %arrayidx.i, align 16
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32) convergent

declare spir_func <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(target("spirv.Image", void, 2, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <4 x float>) convergent

declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)

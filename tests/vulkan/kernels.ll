; One kernel with every kind of argument, and one with a fixed size.
target triple = "spirv64-unknown-unknown"

%triple = type { i32, i32, i32 }

declare spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0), target("spirv.Sampler"), <2 x float>)

define spir_kernel void @everything(ptr addrspace(1) %out, i8 %byte, ptr addrspace(1) %unused, ptr byval(%triple) %triple, ptr addrspace(3) %scratch, ptr addrspace(2) %table, target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, i16 %short) {
  %index = load i32, ptr %triple
  %cell = getelementptr <2 x float>, ptr addrspace(2) %table, i32 %index
  %at = load <2 x float>, ptr addrspace(2) %cell
  ; Normalized, repeating and linear.
  %sampler = call spir_func target("spirv.Sampler") @__translate_sampler_initializer(i32 39)
  %texel = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, target("spirv.Sampler") %sampler, <2 x float> %at)
  %sum = fadd <4 x float> %texel, %texel
  %to = getelementptr <4 x float>, ptr addrspace(1) %out, i8 %byte
  store <4 x float> %sum, ptr addrspace(1) %to
  store i16 %short, ptr addrspace(3) %scratch
  ret void
}

define spir_kernel void @fixed(ptr addrspace(1) %count) !reqd_work_group_size !0 {
  %old = atomicrmw add ptr addrspace(1) %count, i64 1 monotonic
  ret void
}

!0 = !{i32 8, i32 2, i32 1}

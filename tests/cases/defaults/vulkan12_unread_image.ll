; about: before Vulkan 1.3 a storage image with no format is NonReadable, or needs shaderStorageImageReadWithoutFormat
; pending: opencl
; flags: --target-env vulkan1.2
; has: NonReadable|StorageImageReadWithoutFormat
target triple = "spirv64-unknown-unknown"

declare spir_func void @_Z12write_imagef14ocl_image2d_rwDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2), <2 x i32>, <4 x float>)

define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image) {
  call spir_func void @_Z12write_imagef14ocl_image2d_rwDv2_iDv4_f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2) %image, <2 x i32> zeroinitializer, <4 x float> zeroinitializer)
  ret void
}

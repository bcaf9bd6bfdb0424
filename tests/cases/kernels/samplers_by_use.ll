; about: one literal sampler becomes three: as given, with an integer border, and normalized for an array image
; flags: --target-env vulkan1.3
; reflects: "binding": 0,[^{}]*\{[^{}]*"normalized_coordinates": true[^{}]*\}[^{}]*"integer_border": false
; reflects: "binding": 1,[^{}]*\{[^{}]*"normalized_coordinates": false[^{}]*\}[^{}]*"integer_border": false
; reflects: "binding": 2,[^{}]*\{[^{}]*"normalized_coordinates": false[^{}]*\}[^{}]*"integer_border": true
; reflects: "value": "SamplerFlags",\s*"argument": 3
; reflects: "value": "ChannelOrder",\s*"argument": 1
target triple = "spirv64"

%flat = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%layers = type target("spirv.Image", void, 1, 0, 1, 0, 0, 0, 0)
%sampler = type target("spirv.Sampler")

declare spir_func %sampler @__translate_sampler_initializer(i32)
declare spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%flat, %sampler, <2 x i32>)
declare spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_i(%flat, %sampler, <2 x i32>)
declare spir_func <4 x float> @_Z11read_imagef20ocl_image2d_array_ro11ocl_samplerDv4_i(%layers, %sampler, <4 x i32>)

define spir_kernel void @k(%flat %floats, %flat %integers, %layers %array, %sampler %given, ptr addrspace(1) %out, i32 %n) {
  %literal = call spir_func %sampler @__translate_sampler_initializer(i32 20)
  %first = icmp eq i32 %n, 0
  %either = select i1 %first, %sampler %literal, %sampler %given
  %a = call spir_func <4 x float> @_Z11read_imagef14ocl_image2d_ro11ocl_samplerDv2_i(%flat %floats, %sampler %literal, <2 x i32> <i32 1, i32 2>)
  store volatile <4 x float> %a, ptr addrspace(1) %out
  %b = call spir_func <4 x i32> @_Z11read_imagei14ocl_image2d_ro11ocl_samplerDv2_i(%flat %integers, %sampler %either, <2 x i32> <i32 1, i32 2>)
  store volatile <4 x i32> %b, ptr addrspace(1) %out
  %c = call spir_func <4 x float> @_Z11read_imagef20ocl_image2d_array_ro11ocl_samplerDv4_i(%layers %array, %sampler %either, <4 x i32> <i32 1, i32 2, i32 3, i32 0>)
  store volatile <4 x float> %c, ptr addrspace(1) %out
  ret void
}

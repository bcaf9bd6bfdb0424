; about: a kernel asks an image for its channel order and type
; pending: vulkan
; portable: yes
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64"

define spir_kernel void @k(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image, ptr addrspace(1) align 4 initializes((0, 8)) %out) convergent {
entry:
  %call.i = call spir_func i32 @_Z23get_image_channel_order14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) convergent
  %cmp.i = icmp eq i32 %call.i, 4277
  %conv.i = zext i1 %cmp.i to i32
  store i32 %conv.i, ptr addrspace(1) %out, align 4
  %call1.i = call spir_func i32 @_Z27get_image_channel_data_type14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image) convergent
  %arrayidx2.i = getelementptr inbounds nuw i8, ptr addrspace(1) %out, i64 4
  store i32 %call1.i, ptr addrspace(1) %arrayidx2.i, align 4
  ret void
}

declare spir_func i32 @_Z23get_image_channel_order14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)) convergent

declare spir_func i32 @_Z27get_image_channel_data_type14ocl_image2d_ro(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)) convergent

; about: the llvm.spv intrinsics on the oldest Vulkan, which has no packed dot product
; has: SmoothStep
; has: OpGroupNonUniformFMul .* ExclusiveScan
; has: OpMemoryBarrier
; lacks: OpSDot|OpUDot|OpenCL
target triple = "spirv1.3-unknown-vulkan1.1-compute"

@v3f32 = internal addrspace(10) global <3 x float> zeroinitializer
@v5f32 = internal addrspace(10) global <5 x float> zeroinitializer
@v3i32 = internal addrspace(10) global <3 x i32> zeroinitializer
@v5i32 = internal addrspace(10) global <5 x i32> zeroinitializer
@v2f32 = internal addrspace(10) global <2 x float> zeroinitializer
@v4i32 = internal addrspace(10) global <4 x i32> zeroinitializer
@f64 = internal addrspace(10) global double zeroinitializer
@f32 = internal addrspace(10) global float zeroinitializer
@i32 = internal addrspace(10) global i32 zeroinitializer
@i64 = internal addrspace(10) global i64 zeroinitializer
@i16 = internal addrspace(10) global i16 zeroinitializer

define void @main() #0 {
  %v3f32 = load volatile <3 x float>, ptr addrspace(10) @v3f32
  %v5f32 = load volatile <5 x float>, ptr addrspace(10) @v5f32
  %v3i32 = load volatile <3 x i32>, ptr addrspace(10) @v3i32
  %v5i32 = load volatile <5 x i32>, ptr addrspace(10) @v5i32
  %v2f32 = load volatile <2 x float>, ptr addrspace(10) @v2f32
  %v4i32 = load volatile <4 x i32>, ptr addrspace(10) @v4i32
  %f64 = load volatile double, ptr addrspace(10) @f64
  %f32 = load volatile float, ptr addrspace(10) @f32
  %i32 = load volatile i32, ptr addrspace(10) @i32
  %i64 = load volatile i64, ptr addrspace(10) @i64
  %i16 = load volatile i16, ptr addrspace(10) @i16
  %i1 = trunc i32 %i32 to i1
  %v3i1 = trunc <3 x i32> %v3i32 to <3 x i1>
  %r0 = call i32 @llvm.spv.thread.id.i32(i32 %i32)
  store volatile i32 %r0, ptr addrspace(10) @i32
  %r1 = call i32 @llvm.spv.thread.id.in.group.i32(i32 %i32)
  store volatile i32 %r1, ptr addrspace(10) @i32
  %r2 = call i32 @llvm.spv.group.id.i32(i32 %i32)
  store volatile i32 %r2, ptr addrspace(10) @i32
  %r3 = call i32 @llvm.spv.num.workgroups.i32(i32 %i32)
  store volatile i32 %r3, ptr addrspace(10) @i32
  %r4 = call i32 @llvm.spv.workgroup.size.i32(i32 %i32)
  store volatile i32 %r4, ptr addrspace(10) @i32
  %r5 = call i32 @llvm.spv.flattened.thread.id.in.group()
  store volatile i32 %r5, ptr addrspace(10) @i32
  %r6 = call i32 @llvm.spv.num.subgroups()
  store volatile i32 %r6, ptr addrspace(10) @i32
  %r7 = call i32 @llvm.spv.subgroup.id()
  store volatile i32 %r7, ptr addrspace(10) @i32
  %r8 = call i32 @llvm.spv.subgroup.size()
  store volatile i32 %r8, ptr addrspace(10) @i32
  %r9 = call i32 @llvm.spv.subgroup.max.size()
  store volatile i32 %r9, ptr addrspace(10) @i32
  %r10 = call i32 @llvm.spv.subgroup.local.invocation.id()
  store volatile i32 %r10, ptr addrspace(10) @i32
  %r11 = call float @llvm.spv.degrees.f32(float %f32)
  store volatile float %r11, ptr addrspace(10) @f32
  %r12 = call double @llvm.spv.degrees.f64(double %f64)
  store volatile double %r12, ptr addrspace(10) @f64
  %r13 = call float @llvm.spv.radians.f32(float %f32)
  store volatile float %r13, ptr addrspace(10) @f32
  %r14 = call double @llvm.spv.radians.f64(double %f64)
  store volatile double %r14, ptr addrspace(10) @f64
  %r15 = call <3 x float> @llvm.spv.rsqrt.v3f32(<3 x float> %v3f32)
  store volatile <3 x float> %r15, ptr addrspace(10) @v3f32
  %r16 = call <3 x float> @llvm.spv.saturate.v3f32(<3 x float> %v3f32)
  store volatile <3 x float> %r16, ptr addrspace(10) @v3f32
  %r17 = call <3 x float> @llvm.spv.frac.v3f32(<3 x float> %v3f32)
  store volatile <3 x float> %r17, ptr addrspace(10) @v3f32
  %r18 = call <3 x float> @llvm.spv.normalize.v3f32(<3 x float> %v3f32)
  store volatile <3 x float> %r18, ptr addrspace(10) @v3f32
  %r19 = call float @llvm.spv.length.v3f32(<3 x float> %v3f32)
  store volatile float %r19, ptr addrspace(10) @f32
  %r20 = call float @llvm.spv.distance.v3f32(<3 x float> %v3f32, <3 x float> %v3f32)
  store volatile float %r20, ptr addrspace(10) @f32
  %r21 = call float @llvm.spv.fdot.v3f32(<3 x float> %v3f32, <3 x float> %v3f32)
  store volatile float %r21, ptr addrspace(10) @f32
  %r22 = call <3 x float> @llvm.spv.cross.v3f32(<3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r22, ptr addrspace(10) @v3f32
  %r23 = call <3 x float> @llvm.spv.step.v3f32(<3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r23, ptr addrspace(10) @v3f32
  %r24 = call <3 x float> @llvm.spv.smoothstep.v3f32(<3 x float> %v3f32, <3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r24, ptr addrspace(10) @v3f32
  %r25 = call <3 x float> @llvm.spv.lerp.v3f32(<3 x float> %v3f32, <3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r25, ptr addrspace(10) @v3f32
  %r26 = call <3 x float> @llvm.spv.nclamp.v3f32(<3 x float> %v3f32, <3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r26, ptr addrspace(10) @v3f32
  %r27 = call i32 @llvm.spv.sclamp.i32(i32 %i32, i32 %i32, i32 %i32)
  store volatile i32 %r27, ptr addrspace(10) @i32
  %r28 = call i32 @llvm.spv.uclamp.i32(i32 %i32, i32 %i32, i32 %i32)
  store volatile i32 %r28, ptr addrspace(10) @i32
  %r29 = call i1 @llvm.spv.isnan.f32(float %f32)
  %z29 = zext i1 %r29 to i32
  store volatile i32 %z29, ptr addrspace(10) @i32
  %r30 = call i1 @llvm.spv.isinf.f32(float %f32)
  %z30 = zext i1 %r30 to i32
  store volatile i32 %z30, ptr addrspace(10) @i32
  %r31 = call i32 @llvm.spv.sign.f32(float %f32)
  store volatile i32 %r31, ptr addrspace(10) @i32
  %r32 = call i32 @llvm.spv.sign.i64(i64 %i64)
  store volatile i32 %r32, ptr addrspace(10) @i32
  %r33 = call i1 @llvm.spv.all.i1(i1 %i1)
  %z33 = zext i1 %r33 to i32
  store volatile i32 %z33, ptr addrspace(10) @i32
  %r34 = call i1 @llvm.spv.all.v3i1(<3 x i1> %v3i1)
  %z34 = zext i1 %r34 to i32
  store volatile i32 %z34, ptr addrspace(10) @i32
  %r35 = call i1 @llvm.spv.all.i32(i32 %i32)
  %z35 = zext i1 %r35 to i32
  store volatile i32 %z35, ptr addrspace(10) @i32
  %r36 = call i1 @llvm.spv.all.v3i32(<3 x i32> %v3i32)
  %z36 = zext i1 %r36 to i32
  store volatile i32 %z36, ptr addrspace(10) @i32
  %r37 = call i1 @llvm.spv.all.f32(float %f32)
  %z37 = zext i1 %r37 to i32
  store volatile i32 %z37, ptr addrspace(10) @i32
  %r38 = call i1 @llvm.spv.all.v3f32(<3 x float> %v3f32)
  %z38 = zext i1 %r38 to i32
  store volatile i32 %z38, ptr addrspace(10) @i32
  %r39 = call i1 @llvm.spv.any.i1(i1 %i1)
  %z39 = zext i1 %r39 to i32
  store volatile i32 %z39, ptr addrspace(10) @i32
  %r40 = call i1 @llvm.spv.any.v3i1(<3 x i1> %v3i1)
  %z40 = zext i1 %r40 to i32
  store volatile i32 %z40, ptr addrspace(10) @i32
  %r41 = call i1 @llvm.spv.any.i32(i32 %i32)
  %z41 = zext i1 %r41 to i32
  store volatile i32 %z41, ptr addrspace(10) @i32
  %r42 = call i1 @llvm.spv.any.v3i32(<3 x i32> %v3i32)
  %z42 = zext i1 %r42 to i32
  store volatile i32 %z42, ptr addrspace(10) @i32
  %r43 = call i1 @llvm.spv.any.f32(float %f32)
  %z43 = zext i1 %r43 to i32
  store volatile i32 %z43, ptr addrspace(10) @i32
  %r44 = call i1 @llvm.spv.any.v3f32(<3 x float> %v3f32)
  %z44 = zext i1 %r44 to i32
  store volatile i32 %z44, ptr addrspace(10) @i32
  %r45 = call i32 @llvm.spv.firstbitlow.i32(i32 %i32)
  store volatile i32 %r45, ptr addrspace(10) @i32
  %r46 = call i32 @llvm.spv.firstbitlow.i16(i16 %i16)
  store volatile i32 %r46, ptr addrspace(10) @i32
  %r47 = call i32 @llvm.spv.firstbitlow.i64(i64 %i64)
  store volatile i32 %r47, ptr addrspace(10) @i32
  %r48 = call i32 @llvm.spv.firstbituhigh.i32(i32 %i32)
  store volatile i32 %r48, ptr addrspace(10) @i32
  %r49 = call i32 @llvm.spv.firstbituhigh.i16(i16 %i16)
  store volatile i32 %r49, ptr addrspace(10) @i32
  %r50 = call i32 @llvm.spv.firstbituhigh.i64(i64 %i64)
  store volatile i32 %r50, ptr addrspace(10) @i32
  %r51 = call i32 @llvm.spv.firstbitshigh.i32(i32 %i32)
  store volatile i32 %r51, ptr addrspace(10) @i32
  %r52 = call i32 @llvm.spv.firstbitshigh.i16(i16 %i16)
  store volatile i32 %r52, ptr addrspace(10) @i32
  %r53 = call i32 @llvm.spv.firstbitshigh.i64(i64 %i64)
  store volatile i32 %r53, ptr addrspace(10) @i32
  %r54 = call i32 @llvm.spv.sdot.v3i32(<3 x i32> %v3i32, <3 x i32> %v3i32)
  store volatile i32 %r54, ptr addrspace(10) @i32
  %r55 = call i32 @llvm.spv.udot.v3i32(<3 x i32> %v3i32, <3 x i32> %v3i32)
  store volatile i32 %r55, ptr addrspace(10) @i32
  %r56 = call i32 @llvm.spv.dot4add.i8packed.i32(i32 %i32, i32 %i32, i32 %i32)
  store volatile i32 %r56, ptr addrspace(10) @i32
  %r57 = call i32 @llvm.spv.dot4add.u8packed.i32(i32 %i32, i32 %i32, i32 %i32)
  store volatile i32 %r57, ptr addrspace(10) @i32
  call void @llvm.spv.assume.i1(i1 %i1)
  %r59 = call i32 @llvm.spv.expect.i32(i32 %i32, i32 %i32)
  store volatile i32 %r59, ptr addrspace(10) @i32
  %r60 = call i32 @llvm.spv.wave.reduce.sum.i32(i32 %i32)
  store volatile i32 %r60, ptr addrspace(10) @i32
  %r61 = call float @llvm.spv.wave.reduce.sum.f32(float %f32)
  store volatile float %r61, ptr addrspace(10) @f32
  %r62 = call <5 x i32> @llvm.spv.wave.reduce.sum.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r62, ptr addrspace(10) @v5i32
  %r63 = call <5 x float> @llvm.spv.wave.reduce.sum.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r63, ptr addrspace(10) @v5f32
  %r64 = call i32 @llvm.spv.wave.product.i32(i32 %i32)
  store volatile i32 %r64, ptr addrspace(10) @i32
  %r65 = call float @llvm.spv.wave.product.f32(float %f32)
  store volatile float %r65, ptr addrspace(10) @f32
  %r66 = call <5 x i32> @llvm.spv.wave.product.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r66, ptr addrspace(10) @v5i32
  %r67 = call <5 x float> @llvm.spv.wave.product.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r67, ptr addrspace(10) @v5f32
  %r68 = call i32 @llvm.spv.wave.reduce.min.i32(i32 %i32)
  store volatile i32 %r68, ptr addrspace(10) @i32
  %r69 = call float @llvm.spv.wave.reduce.min.f32(float %f32)
  store volatile float %r69, ptr addrspace(10) @f32
  %r70 = call <5 x i32> @llvm.spv.wave.reduce.min.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r70, ptr addrspace(10) @v5i32
  %r71 = call <5 x float> @llvm.spv.wave.reduce.min.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r71, ptr addrspace(10) @v5f32
  %r72 = call i32 @llvm.spv.wave.reduce.max.i32(i32 %i32)
  store volatile i32 %r72, ptr addrspace(10) @i32
  %r73 = call float @llvm.spv.wave.reduce.max.f32(float %f32)
  store volatile float %r73, ptr addrspace(10) @f32
  %r74 = call <5 x i32> @llvm.spv.wave.reduce.max.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r74, ptr addrspace(10) @v5i32
  %r75 = call <5 x float> @llvm.spv.wave.reduce.max.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r75, ptr addrspace(10) @v5f32
  %r76 = call i32 @llvm.spv.wave.reduce.umin.i32(i32 %i32)
  store volatile i32 %r76, ptr addrspace(10) @i32
  %r77 = call float @llvm.spv.wave.reduce.umin.f32(float %f32)
  store volatile float %r77, ptr addrspace(10) @f32
  %r78 = call <5 x i32> @llvm.spv.wave.reduce.umin.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r78, ptr addrspace(10) @v5i32
  %r79 = call <5 x float> @llvm.spv.wave.reduce.umin.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r79, ptr addrspace(10) @v5f32
  %r80 = call i32 @llvm.spv.wave.reduce.umax.i32(i32 %i32)
  store volatile i32 %r80, ptr addrspace(10) @i32
  %r81 = call float @llvm.spv.wave.reduce.umax.f32(float %f32)
  store volatile float %r81, ptr addrspace(10) @f32
  %r82 = call <5 x i32> @llvm.spv.wave.reduce.umax.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r82, ptr addrspace(10) @v5i32
  %r83 = call <5 x float> @llvm.spv.wave.reduce.umax.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r83, ptr addrspace(10) @v5f32
  %r84 = call i32 @llvm.spv.wave.prefix.sum.i32(i32 %i32)
  store volatile i32 %r84, ptr addrspace(10) @i32
  %r85 = call float @llvm.spv.wave.prefix.sum.f32(float %f32)
  store volatile float %r85, ptr addrspace(10) @f32
  %r86 = call <5 x i32> @llvm.spv.wave.prefix.sum.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r86, ptr addrspace(10) @v5i32
  %r87 = call <5 x float> @llvm.spv.wave.prefix.sum.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r87, ptr addrspace(10) @v5f32
  %r88 = call i32 @llvm.spv.wave.prefix.product.i32(i32 %i32)
  store volatile i32 %r88, ptr addrspace(10) @i32
  %r89 = call float @llvm.spv.wave.prefix.product.f32(float %f32)
  store volatile float %r89, ptr addrspace(10) @f32
  %r90 = call <5 x i32> @llvm.spv.wave.prefix.product.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r90, ptr addrspace(10) @v5i32
  %r91 = call <5 x float> @llvm.spv.wave.prefix.product.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r91, ptr addrspace(10) @v5f32
  %r92 = call i32 @llvm.spv.wave.reduce.and.i32(i32 %i32)
  store volatile i32 %r92, ptr addrspace(10) @i32
  %r93 = call <5 x i32> @llvm.spv.wave.reduce.and.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r93, ptr addrspace(10) @v5i32
  %r94 = call i32 @llvm.spv.wave.reduce.or.i32(i32 %i32)
  store volatile i32 %r94, ptr addrspace(10) @i32
  %r95 = call <5 x i32> @llvm.spv.wave.reduce.or.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r95, ptr addrspace(10) @v5i32
  %r96 = call i32 @llvm.spv.wave.reduce.xor.i32(i32 %i32)
  store volatile i32 %r96, ptr addrspace(10) @i32
  %r97 = call <5 x i32> @llvm.spv.wave.reduce.xor.v5i32(<5 x i32> %v5i32)
  store volatile <5 x i32> %r97, ptr addrspace(10) @v5i32
  %r98 = call <5 x i32> @llvm.spv.wave.readlane.v5i32(<5 x i32> %v5i32, i32 %i32)
  store volatile <5 x i32> %r98, ptr addrspace(10) @v5i32
  %r99 = call i1 @llvm.spv.wave.all.i1(i1 %i1)
  %z99 = zext i1 %r99 to i32
  store volatile i32 %z99, ptr addrspace(10) @i32
  %r100 = call i1 @llvm.spv.wave.any.i1(i1 %i1)
  %z100 = zext i1 %r100 to i32
  store volatile i32 %z100, ptr addrspace(10) @i32
  %r101 = call <4 x i32> @llvm.spv.wave.ballot.i1(i1 %i1)
  store volatile <4 x i32> %r101, ptr addrspace(10) @v4i32
  %r102 = call i32 @llvm.spv.wave.active.countbits.i1(i1 %i1)
  store volatile i32 %r102, ptr addrspace(10) @i32
  %r103 = call i1 @llvm.spv.wave.is.first.lane()
  %z103 = zext i1 %r103 to i32
  store volatile i32 %z103, ptr addrspace(10) @i32
  %r104 = call i32 @llvm.spv.wave.get.lane.count()
  store volatile i32 %r104, ptr addrspace(10) @i32
  call void @llvm.spv.group.memory.barrier()
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  call void @llvm.spv.device.memory.barrier()
  call void @llvm.spv.device.memory.barrier.with.group.sync()
  call void @llvm.spv.all.memory.barrier()
  call void @llvm.spv.all.memory.barrier.with.group.sync()
  %r111 = call <5 x float> @llvm.spv.normalize.v5f32(<5 x float> %v5f32)
  store volatile <5 x float> %r111, ptr addrspace(10) @v5f32
  %r112 = call float @llvm.spv.length.v5f32(<5 x float> %v5f32)
  store volatile float %r112, ptr addrspace(10) @f32
  %r113 = call float @llvm.spv.distance.v5f32(<5 x float> %v5f32, <5 x float> %v5f32)
  store volatile float %r113, ptr addrspace(10) @f32
  %r114 = call <3 x float> @llvm.spv.reflect.v3f32(<3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r114, ptr addrspace(10) @v3f32
  %r115 = call <3 x float> @llvm.spv.refract.v3f32(<3 x float> %v3f32, <3 x float> %v3f32, float %f32)
  store volatile <3 x float> %r115, ptr addrspace(10) @v3f32
  %r116 = call <3 x float> @llvm.spv.faceforward.v3f32(<3 x float> %v3f32, <3 x float> %v3f32, <3 x float> %v3f32)
  store volatile <3 x float> %r116, ptr addrspace(10) @v3f32
  %r117 = call <2 x float> @llvm.spv.unpackhalf2x16.i32(i32 %i32)
  store volatile <2 x float> %r117, ptr addrspace(10) @v2f32
  %r118 = call i32 @llvm.spv.packhalf2x16.v2f32(<2 x float> %v2f32)
  store volatile i32 %r118, ptr addrspace(10) @i32
  ret void
}

declare i32 @llvm.spv.thread.id.i32(i32)
declare i32 @llvm.spv.thread.id.in.group.i32(i32)
declare i32 @llvm.spv.group.id.i32(i32)
declare i32 @llvm.spv.num.workgroups.i32(i32)
declare i32 @llvm.spv.workgroup.size.i32(i32)
declare i32 @llvm.spv.flattened.thread.id.in.group()
declare i32 @llvm.spv.num.subgroups()
declare i32 @llvm.spv.subgroup.id()
declare i32 @llvm.spv.subgroup.size()
declare i32 @llvm.spv.subgroup.max.size()
declare i32 @llvm.spv.subgroup.local.invocation.id()
declare float @llvm.spv.degrees.f32(float)
declare double @llvm.spv.degrees.f64(double)
declare float @llvm.spv.radians.f32(float)
declare double @llvm.spv.radians.f64(double)
declare <3 x float> @llvm.spv.rsqrt.v3f32(<3 x float>)
declare <3 x float> @llvm.spv.saturate.v3f32(<3 x float>)
declare <3 x float> @llvm.spv.frac.v3f32(<3 x float>)
declare <3 x float> @llvm.spv.normalize.v3f32(<3 x float>)
declare float @llvm.spv.length.v3f32(<3 x float>)
declare float @llvm.spv.distance.v3f32(<3 x float>, <3 x float>)
declare float @llvm.spv.fdot.v3f32(<3 x float>, <3 x float>)
declare <3 x float> @llvm.spv.cross.v3f32(<3 x float>, <3 x float>)
declare <3 x float> @llvm.spv.step.v3f32(<3 x float>, <3 x float>)
declare <3 x float> @llvm.spv.smoothstep.v3f32(<3 x float>, <3 x float>, <3 x float>)
declare <3 x float> @llvm.spv.lerp.v3f32(<3 x float>, <3 x float>, <3 x float>)
declare <3 x float> @llvm.spv.nclamp.v3f32(<3 x float>, <3 x float>, <3 x float>)
declare i32 @llvm.spv.sclamp.i32(i32, i32, i32)
declare i32 @llvm.spv.uclamp.i32(i32, i32, i32)
declare i1 @llvm.spv.isnan.f32(float)
declare i1 @llvm.spv.isinf.f32(float)
declare i32 @llvm.spv.sign.f32(float)
declare i32 @llvm.spv.sign.i64(i64)
declare i1 @llvm.spv.all.i1(i1)
declare i1 @llvm.spv.all.v3i1(<3 x i1>)
declare i1 @llvm.spv.all.i32(i32)
declare i1 @llvm.spv.all.v3i32(<3 x i32>)
declare i1 @llvm.spv.all.f32(float)
declare i1 @llvm.spv.all.v3f32(<3 x float>)
declare i1 @llvm.spv.any.i1(i1)
declare i1 @llvm.spv.any.v3i1(<3 x i1>)
declare i1 @llvm.spv.any.i32(i32)
declare i1 @llvm.spv.any.v3i32(<3 x i32>)
declare i1 @llvm.spv.any.f32(float)
declare i1 @llvm.spv.any.v3f32(<3 x float>)
declare i32 @llvm.spv.firstbitlow.i32(i32)
declare i32 @llvm.spv.firstbitlow.i16(i16)
declare i32 @llvm.spv.firstbitlow.i64(i64)
declare i32 @llvm.spv.firstbituhigh.i32(i32)
declare i32 @llvm.spv.firstbituhigh.i16(i16)
declare i32 @llvm.spv.firstbituhigh.i64(i64)
declare i32 @llvm.spv.firstbitshigh.i32(i32)
declare i32 @llvm.spv.firstbitshigh.i16(i16)
declare i32 @llvm.spv.firstbitshigh.i64(i64)
declare i32 @llvm.spv.sdot.v3i32(<3 x i32>, <3 x i32>)
declare i32 @llvm.spv.udot.v3i32(<3 x i32>, <3 x i32>)
declare i32 @llvm.spv.dot4add.i8packed.i32(i32, i32, i32)
declare i32 @llvm.spv.dot4add.u8packed.i32(i32, i32, i32)
declare void @llvm.spv.assume.i1(i1)
declare i32 @llvm.spv.expect.i32(i32, i32)
declare i32 @llvm.spv.wave.reduce.sum.i32(i32)
declare float @llvm.spv.wave.reduce.sum.f32(float)
declare <5 x i32> @llvm.spv.wave.reduce.sum.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.reduce.sum.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.product.i32(i32)
declare float @llvm.spv.wave.product.f32(float)
declare <5 x i32> @llvm.spv.wave.product.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.product.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.reduce.min.i32(i32)
declare float @llvm.spv.wave.reduce.min.f32(float)
declare <5 x i32> @llvm.spv.wave.reduce.min.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.reduce.min.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.reduce.max.i32(i32)
declare float @llvm.spv.wave.reduce.max.f32(float)
declare <5 x i32> @llvm.spv.wave.reduce.max.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.reduce.max.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.reduce.umin.i32(i32)
declare float @llvm.spv.wave.reduce.umin.f32(float)
declare <5 x i32> @llvm.spv.wave.reduce.umin.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.reduce.umin.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.reduce.umax.i32(i32)
declare float @llvm.spv.wave.reduce.umax.f32(float)
declare <5 x i32> @llvm.spv.wave.reduce.umax.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.reduce.umax.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.prefix.sum.i32(i32)
declare float @llvm.spv.wave.prefix.sum.f32(float)
declare <5 x i32> @llvm.spv.wave.prefix.sum.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.prefix.sum.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.prefix.product.i32(i32)
declare float @llvm.spv.wave.prefix.product.f32(float)
declare <5 x i32> @llvm.spv.wave.prefix.product.v5i32(<5 x i32>)
declare <5 x float> @llvm.spv.wave.prefix.product.v5f32(<5 x float>)
declare i32 @llvm.spv.wave.reduce.and.i32(i32)
declare <5 x i32> @llvm.spv.wave.reduce.and.v5i32(<5 x i32>)
declare i32 @llvm.spv.wave.reduce.or.i32(i32)
declare <5 x i32> @llvm.spv.wave.reduce.or.v5i32(<5 x i32>)
declare i32 @llvm.spv.wave.reduce.xor.i32(i32)
declare <5 x i32> @llvm.spv.wave.reduce.xor.v5i32(<5 x i32>)
declare <5 x i32> @llvm.spv.wave.readlane.v5i32(<5 x i32>, i32)
declare i1 @llvm.spv.wave.all.i1(i1)
declare i1 @llvm.spv.wave.any.i1(i1)
declare <4 x i32> @llvm.spv.wave.ballot.i1(i1)
declare i32 @llvm.spv.wave.active.countbits.i1(i1)
declare i1 @llvm.spv.wave.is.first.lane()
declare i32 @llvm.spv.wave.get.lane.count()
declare void @llvm.spv.group.memory.barrier()
declare void @llvm.spv.group.memory.barrier.with.group.sync()
declare void @llvm.spv.device.memory.barrier()
declare void @llvm.spv.device.memory.barrier.with.group.sync()
declare void @llvm.spv.all.memory.barrier()
declare void @llvm.spv.all.memory.barrier.with.group.sync()
declare <5 x float> @llvm.spv.normalize.v5f32(<5 x float>)
declare float @llvm.spv.length.v5f32(<5 x float>)
declare float @llvm.spv.distance.v5f32(<5 x float>, <5 x float>)
declare <3 x float> @llvm.spv.reflect.v3f32(<3 x float>, <3 x float>)
declare <3 x float> @llvm.spv.refract.v3f32(<3 x float>, <3 x float>, float)
declare <3 x float> @llvm.spv.faceforward.v3f32(<3 x float>, <3 x float>, <3 x float>)
declare <2 x float> @llvm.spv.unpackhalf2x16.i32(i32)
declare i32 @llvm.spv.packhalf2x16.v2f32(<2 x float>)

attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" }

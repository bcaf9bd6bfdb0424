#version 450
// about: images of signed texels and their atomics, arrays of descriptors, and addresses of buffers
// has: OpTypeInt 32 1
// has: OpAtomicSMin
// has: NonUniform
// has: PhysicalStorageBuffer64

#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; int value; };
layout(binding = 0, r32i) uniform iimage2D counts;
layout(binding = 1) uniform isampler2D textures[];
layout(binding = 2) buffer Lists { Node head; int items[]; } lists[4];
layout(binding = 3) uniform Settings { ivec2 origin; } settings;

int texel(isampler2D from, ivec2 at) { return texelFetch(from, at, 0).x + textureSize(from, 0).y; }

void main() {
  uint i = gl_GlobalInvocationID.x;
  ivec2 at = settings.origin + ivec2(i, 0);
  imageStore(counts, at, imageLoad(counts, at.yx) - texel(textures[0], at));
  imageAtomicMin(counts, at, texelFetch(textures[nonuniformEXT(i)], at, 0).y);
  lists[nonuniformEXT(i)].items[0] = lists[1].head.next.value + lists[2].items.length();
}

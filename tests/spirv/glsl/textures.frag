#version 450
// about: separate and combined samplers, depth comparison, an input attachment, and interpolation
// has: ConstOffset
// has: RelaxedPrecision
// has: DepthReplacing

layout(binding = 0) uniform texture2D picture;
layout(binding = 1) uniform sampler nearest;
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3) uniform usampler2DArray layers;
layout(binding = 4, input_attachment_index = 0) uniform subpassInput below;
layout(location = 0) in vec3 place;
layout(location = 1) in mat2 turn;
layout(location = 0) out mediump vec4 colour;
layout(location = 1) out ivec4 numbers;

void main() {
  vec2 at = turn * interpolateAtCentroid(place).xy;
  colour = textureOffset(sampler2D(picture, nearest), at, ivec2(1, -1)) * texture(shadow, place) + subpassLoad(below);
  numbers = ivec4(textureGather(layers, place, 2)) + gl_SampleMaskIn[0];
  gl_FragDepth = gl_FragCoord.z;
}

; about: OpenCL's SPIR-V has no select of handles
; error: cannot select among images, samplers
define target("spirv.Sampler") @f(target("spirv.Sampler") %a, target("spirv.Sampler") %b, i1 %c) {
  %either = select i1 %c, target("spirv.Sampler") %a, target("spirv.Sampler") %b
  ret target("spirv.Sampler") %either
}

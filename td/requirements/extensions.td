// The extensions that --spirv-ext accepts are those that the grammar mentions, and these.
#ifndef REQUIREMENTS_EXTENSIONS_TD
#define REQUIREMENTS_EXTENSIONS_TD

// An extension that the grammar does not mention, by the record's name.
class UnlistedExtension;

// They add an instruction set or change a rule.
def SPV_KHR_non_semantic_info : UnlistedExtension;
def SPV_EXT_relaxed_printf_string_address_space : UnlistedExtension;
def SPV_AMD_gcn_shader : UnlistedExtension;
def SPV_AMD_gpu_shader_half_float : UnlistedExtension;
def SPV_AMD_gpu_shader_int16 : UnlistedExtension;
def SPV_AMD_shader_trinary_minmax : UnlistedExtension;

// Other compilers take these, so build scripts name them.
def SPV_INTEL_16bit_atomics : UnlistedExtension;
def SPV_INTEL_bfloat16_arithmetic : UnlistedExtension;
def SPV_INTEL_joint_matrix : UnlistedExtension;
def SPV_INTEL_predicated_io : UnlistedExtension;

#endif

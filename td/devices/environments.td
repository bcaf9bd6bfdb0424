// What each --target-env takes. A capability that an allowed extension brings needs no entry here.
#ifndef DEVICES_ENVIRONMENTS_TD
#define DEVICES_ENVIRONMENTS_TD
include "devices/predicates.td"

class Environment<string api, int major, int minor, int newestVersion, list<Predicate> predicates> {
  string Spelling = api # major # "." # minor;
  int Minor = minor;
  // Of SPIR-V: 13 is 1.3.
  int NewestVersion = newestVersion;
  list<Predicate> Predicates = predicates;
  // If not empty, the only core capabilities that it has.
  list<Enumerant> Only = [];
  // The capabilities that it lacks, with all that imply them.
  list<Enumerant> Without = [];
  // The capabilities that drivers and spirv-val look for, which are declared even where another implies them.
  list<Enumerant> Explicit = [];
  // Whether an image must have void texels, one sample, an access qualifier, and 0 for `Sampled`.
  bit PlainImages = 0;
  // Whether it takes only the extensions that have a DeviceExtension in requirements/vulkan_features.td.
  bit ListsExtensions = 0;

  // The limits, which `Limits` in src/tables/grammar/devices.rs explains.
  int WordBits = 32;
  int IndexBits = 64;
  int PushConstantBytes = 0;
}

defvar OpenCL12Capabilities = [
  Capability_Addresses, Capability_Linkage, Capability_Kernel, Capability_Vector16, Capability_Float16Buffer,
  Capability_Float16, Capability_Float64, Capability_Int8, Capability_Int16, Capability_Int64, Capability_ImageBasic,
  Capability_LiteralSampler, Capability_Sampled1D, Capability_Image1D, Capability_SampledBuffer, Capability_ImageBuffer
];
defvar OpenCL20Capabilities = OpenCL12Capabilities # [
  Capability_ImageReadWrite, Capability_Pipes, Capability_Groups, Capability_DeviceEnqueue, Capability_GenericPointer
];
defvar OpenCL22Capabilities = OpenCL20Capabilities # [Capability_SubgroupDispatch, Capability_PipeStorage];

class OpenCLEnvironment<int major, int minor, int newestVersion, list<Enumerant> only>
    : Environment<"opencl", major, minor, newestVersion, !if(!eq(major, 1), []<Predicate>, [HasMemoryModel])> {
  let Only = only;
  let Without = [Capability_Shader];
  let Explicit = !if(!empty(only), [Capability_Kernel], [Capability_Kernel, Capability_ImageBasic]);
  let PlainImages = !not(!empty(only));
}

def : OpenCLEnvironment<1, 2, 10, OpenCL12Capabilities>;
def : OpenCLEnvironment<2, 0, 10, OpenCL20Capabilities>;
def : OpenCLEnvironment<2, 1, 10, OpenCL20Capabilities>;
def : OpenCLEnvironment<2, 2, 12, OpenCL22Capabilities>;
// A device says which versions and capabilities it takes. This is also the target of a kernel with no environment.
def : OpenCLEnvironment<3, 0, 16, []>;

class VulkanEnvironment<int minor, int newestVersion, list<Predicate> predicates = []>
    : Environment<"vulkan", 1, minor, newestVersion, !listconcat([Vulkan, HasMemoryModel, SpeculatesUniformLoads], predicates)> {
  let Without = [
    Capability_Kernel, Capability_Addresses, Capability_Linkage, Capability_Groups, Capability_AtomicStorage,
    Capability_SampledRect, Capability_UniformDecoration, Capability_RayQueryProvisionalKHR,
    Capability_RayTracingProvisionalKHR
  ];
  let Explicit = [Capability_Shader];
  let ListsExtensions = 1;
  let IndexBits = 32;
  let PushConstantBytes = 256;
}

def : VulkanEnvironment<0, 10>;
def : VulkanEnvironment<1, 13, [HasRelaxedLayout]>;
def : VulkanEnvironment<2, 15, [HasRelaxedLayout]>;
def : VulkanEnvironment<3, 16, [HasRelaxedLayout, HasLocalSizeId, HasFormatFeatures]>;
def : VulkanEnvironment<4, 16, [HasRelaxedLayout, HasLocalSizeId, HasFormatFeatures]>;

#endif

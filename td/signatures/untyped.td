// Untyped pointers, which are opaque values in MIR, and the descriptor heaps that build on them.
include "signatures/classes.td"

defvar Untyped = (Declared OpTypeUntypedPointerKHR);
class UntypedInto<list<Enumerant> classes> { dag Value = (All Untyped, (Field 0, classes)); }
defvar UntypedOnVulkan = [StorageClass_StorageBuffer, StorageClass_Uniform, StorageClass_PushConstant];
defvar UntypedOnOpenCL = [StorageClass_Function, StorageClass_CrossWorkgroup, StorageClass_Workgroup,
                          StorageClass_UniformConstant, StorageClass_Generic];

def : Signature<[OpTypeUntypedPointerKHR], (outs), (ins (All (Vulkan (Among UntypedOnVulkan)),
                                                             (OpenCL (Among UntypedOnOpenCL))))>;
def : Signature<[OpUntypedVariableKHR],
  (outs UntypedInto<[StorageClass_Function]>.Value, (Says "needs the type of its data", (Also $data, (AType)))),
  (ins (Among StorageClass_Function), (AType (NoneOf void), (NoneOf Unsized)):$data,
       (Says "takes no initializer in MIR", (OneOf)))>;

defvar NoVariablePointer = (Vulkan (Says "steps from a pointer, which only a kernel can", (OneOf)));
defvar Walk = (ins (AType (NoneOf void, Pointer)), (OneOf ResultType, Address), (Rest ScalarInt));
def : Signature<[OpUntypedAccessChainKHR, OpUntypedInBoundsAccessChainKHR], (outs Untyped, UntypedPath), Walk>;
def : Signature<[OpUntypedPtrAccessChainKHR, OpUntypedInBoundsPtrAccessChainKHR],
                (outs Untyped, NoVariablePointer, UntypedPath), Walk>;
def : Signature<[OpUntypedArrayLengthKHR], (outs i32, LastMember),
                (ins (AType Block), UntypedInto<[StorageClass_StorageBuffer]>.Value)>;

// These add to the signatures for typed pointers.
defvar PlainAccess = (All (HasOnly MemoryAccess_Volatile, MemoryAccess_Aligned, MemoryAccess_Nontemporal),
                          (With MemoryAccess_Aligned, PowerOfTwo));
defvar Moved = (All Numeric, (Vulkan (Wide 32, 64)));
def : Signature<[OpLoad], (outs Moved), (ins Untyped, PlainAccess)>;
def : Signature<[OpStore], (outs), (ins
  (All Untyped, (NoneOf (Field 0, StorageClass_UniformConstant, StorageClass_Uniform, StorageClass_PushConstant))),
  Moved, PlainAccess)>;

defvar InGlobal = UntypedInto<[StorageClass_CrossWorkgroup]>.Value;
defvar InLocal = UntypedInto<[StorageClass_Workgroup]>.Value;
class Hinting<int most> { dag Value = (All ScalarInt, Constant, (Between 0, most)); }
def : Signature<[OpUntypedPrefetchKHR], (outs), (ins (OneOf InGlobal, (All Address, GlobalPtr)), ScalarInt,
                                                     Hinting<1>.Value, Hinting<3>.Value, Hinting<1>.Value)>;
foreach ends = [[InLocal, InGlobal], [InGlobal, InLocal]] in
  def : Signature<[OpUntypedGroupAsyncCopyKHR], (outs (Declared OpTypeEvent)),
                  (ins AnyScope, ends[0], ends[1], Word, SizeType, SizeType, ResultType, PlainAccess)>;

//===-- Descriptor heaps. Their capability is refused, since MIR cannot declare a heap. --===//

def : Signature<[OpTypeBufferEXT], (outs), (ins (Among StorageClass_Uniform, StorageClass_StorageBuffer))>;
def : Signature<[OpConstantSizeOfEXT], (outs ScalarInt, (Wide 32, 64)),
                (ins (AType (OneOf Image, Sampler, (Declared OpTypeBufferEXT, OpTypeAccelerationStructureKHR))))>;
defvar Buffers = [StorageClass_Uniform, StorageClass_StorageBuffer];
def : Signature<[OpBufferPointerEXT], (outs (OneOf (Into Buffers), UntypedInto<Buffers>.Value)), (ins Untyped)>;
def : Signature<[OpUntypedImageTexelPointerEXT], (outs UntypedInto<[StorageClass_Image]>.Value),
                (ins (AType Image), Untyped, Integer, ScalarInt)>;

// Each warp adds up its 32 values by shuffles, and its first lane adds that to the total.
#include <__clang_cuda_builtin_vars.h>

extern "C" __attribute__((global)) void sum(int *total) {
  int value = blockIdx.x * blockDim.x + threadIdx.x;
  for (int distance = 16; distance > 0; distance /= 2)
    value += __nvvm_shfl_sync_down_i32(~0u, value, distance, 31);
  if (threadIdx.x % 32 == 0)
    __nvvm_atom_add_gen_i(total, value);
}

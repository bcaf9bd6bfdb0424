"""Prints the NVVM IR of a kernel, with no GPU. Each thread finds the length of a vector."""

import math
from types import SimpleNamespace
from typing import Any

from llvmlite import binding
from numba import cuda, types
from numba.cuda import dispatcher
from numba.cuda.compiler import compile_cuda, kernel_fixup


def lengths(x: Any, y: Any) -> None:
    index = cuda.grid(1)
    x[index] = math.hypot(x[index], y[index])


# numba asks the GPU for its version when it compiles a function that the kernel calls.
dispatcher.get_current_device = lambda: SimpleNamespace(compute_capability=(7, 5))
floats = types.CPointer(types.float32)
compiled = compile_cuda(lengths, types.void, (floats, floats), cc=(7, 5))
kernel_fixup(compiled.library.get_function(compiled.fndesc.llvm_func_name), False)
module, *callees = map(binding.parse_assembly, compiled.library.llvm_strs)
for callee in callees:
    module.link_in(callee)
print(module)

/// Each thread scales its value.
@compute(CompileFor.deviceOnly) module scale;

import ldc.dcompute;

pragma(LDC_intrinsic, "llvm.nvvm.read.ptx.sreg.tid.x") uint threadIndex();

extern(C) @kernel() void scale_all(GlobalPointer!float values, float factor) {
    values[threadIndex] = factor * values[threadIndex];
}

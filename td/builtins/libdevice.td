// The functions of NVIDIA's libdevice that are neither C's (libm.td) nor one instruction (intrinsics/nvvm_arithmetic.td).
include "classes/nvptx.td"

//===-- Floats --===//

foreach name = ["tan", "exp", "exp10", "log", "log10"] in
  def : Libdevice<"fast_" # name, (args f32:$x), (!cast<GenericOp>("G_F" # !toupper(name)) (Flags afn), $x)>;
def : Libdevice<"fast_pow", (args f32:$x, f32:$y), (G_FEXP2 (Flags afn), (G_FMUL $y, (G_FLOG2 (Flags afn), $x)))>;
def : Libdevice<"powi", (args CFloat:$x, i32:$n), (CL_pown $x, $n)>;
def : Libdevice<"rcbrt", (args CFloat:$x), (G_FDIV 1, (CL_cbrt $x))>;
// A double is near enough to round as the exact result does.
def : Libdevice<"frsqrt", (args f32:$x), (G_FPTRUNC (G_FDIV (Typed f64, 1), (G_FSQRT (G_FPEXT (As f64), $x))))>;
def : Libdevice<"ilogb", (args (Is i32), CFloat:$x), (G_SELECT (G_FCMP_UEQ $x, 0), SignBit, (CL_ilogb $x))>;

multiclass Norm<string name, dag from, dag length> {
  def : Libdevice<name, from, length>;
  def : Libdevice<"r" # name, from, (G_FDIV 1, length)>;
}
def : Libdevice<"rhypot", (args CFloat:$x, CFloat:$y), (G_FDIV 1, (CL_hypot $x, $y))>;
defm : Norm<"norm3d", (args CFloat:$x, CFloat:$y, CFloat:$z), (CL_hypot (CL_hypot $x, $y), $z)>;
defm : Norm<"norm4d", (args CFloat:$x, CFloat:$y, CFloat:$z, CFloat:$w), (CL_hypot (CL_hypot $x, $y), (CL_hypot $z, $w))>;
defm : Norm<"norm", (args (Is CFloat), i32:$count, Pointer:$values), (G_ROUTINE "norm", $count, $values)>;

foreach name = ["erfinv", "erfcinv", "erfcx", "normcdf", "cyl_bessel_i0", "cyl_bessel_i1"] in
  def : Libdevice<name, (args CFloat:$x), (G_ROUTINE name, $x)>;
def : Libdevice<"normcdfinv", (args CFloat:$x),
                (G_FSUB 0, (G_FMUL (G_ROUTINE "erfcinv", (G_FADD $x, $x)), (Real "1.4142135623730951")))>;
foreach name = ["jn", "yn"] in
  def : Libdevice<name, (args i32:$n, CFloat:$x), (G_SELECT (G_ICMP_SLT $n, 0), NaN, (G_ROUTINE name, $x, $n))>;

//===-- Integers --===//

foreach name = ["ffs", "ffsll"] in
  def : Libdevice<name, (args (Is i32), NativeInt:$x), (G_SELECT (G_ICMP_EQ $x, 0), 0, (G_ADD (ZExtOrTrunc i32, (G_CTTZ $x)), 1))>;
def : Libdevice<"hadd", (args i32:$x, i32:$y), (CL_s_hadd $x, $y)>;
def : Libdevice<"rhadd", (args i32:$x, i32:$y), (CL_s_rhadd $x, $y)>;
def : Libdevice<"uhadd", (args i32:$x, i32:$y), (CL_u_hadd $x, $y)>;
def : Libdevice<"urhadd", (args i32:$x, i32:$y), (CL_u_rhadd $x, $y)>;

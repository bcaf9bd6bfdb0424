// The error and gamma functions, of floats and of doubles.
include "classes/formulas.td"

foreach f = Formats in {
  defvar T = f.Scalar;
  defvar one = (args T:$x);

  // The square is split so that its head is exact.
  def routine_erfc_ # T : Routine<"erfc", one, KeepingNaN<!con(
    (Let (G_FMINNUM:$a (G_FABS $x), (Real f.ErfcLimit)), (Let:$a_head Head<f, (Let $a)>.Value),
         (G_FMUL:$head (G_FNEG $a_head), $a_head), (G_FMUL:$tail (G_FSUB $a_head, $a), (G_FADD $a_head, $a))),
    ReduceByLn2<f, (Let $head), (Let $tail)>.Steps,
    (Let (Let:$t Quotient<(Let 2), (G_FADD $a, 2)>.Value), (G_FSUB:$u $t, Half),
         (Let:$upper Scaled<f, (G_FMUL (G_FMUL $t, (G_FADD ExpM1OfR<f>.Value, 1)), Polynomial<(Let $u), f.Erfc>.Value)>.Value),
         (G_SELECT (G_FCMP_OLT $x, 0), (G_FSUB 2, $upper), $upper)))>.Value>;

  def routine_erf_ # T : Routine<"erf", one,
    (Let (G_FMUL:$z $x, $x),
         (G_SELECT (G_FCMP_OLT $z, 1), (G_FMUL $x, Polynomial<(Let $z), f.Erf>.Value),
                   (G_FCOPYSIGN (G_FSUB 1, (CL_erfc (G_FABS $x))), $x)))>;

  defvar is_pole = (G_AND (G_FCMP_OLE $x, 0), (G_FCMP_OEQ (G_FFLOOR $x), $x));
  defvar stirling = Polynomial<(Let $u), f.Stirling>.Value;

  // For |x| <= 16, by the recurrence from gamma(1 + r), where r is x less the nearest integer.
  def routine_small_gamma_ # T : Routine<"small_gamma", one,
    (Let (Let:$nearest Nearby<(Let $x)>.Value), (G_FSUB:$r $x, $nearest),
         (Let:$inverse Polynomial<(Let $r), !listconcat(f.Gamma, ["1"])>.Value),
         (G_ROUTINE:$product (As $x), "rising_product", (G_FMINNUM $nearest, 1), (G_FMAXNUM $nearest, 1), $r),
         (G_FCMP_OGT:$rises $nearest, 0),
         Quotient<(G_SELECT $rises, $product, 1), (G_SELECT $rises, $inverse, (G_FMUL $inverse, $product))>.Value)>;
  defvar small_gamma = (G_ROUTINE (As $x), "small_gamma", Clamped<(Let $x), -16, 16>.Value);

  // Else by Stirling's series, and for negative x the reflection formula. The power comes in halves, which stay in range.
  def routine_tgamma_ # T : Routine<"tgamma", one,
    (Let (Let:$a Clamped<(G_FABS $x), 16, f.GammaLimit>.Value), (G_FDIV:$u Rough, 1, $a),
         (G_FMUL:$y (G_FSUB $a, Half), Half), (Let:$y_head Head<f, (Let $y)>.Value),
         (Let:$root Power<(Let $a), (Let $y_head), (G_FSUB $y, $y_head)>.Value),
         (G_FMUL:$others (G_FMUL $root, (CL_exp (G_FNEG $a))), stirling),
         (Let:$reflected Quotient<Quotient<Pi, (G_FMUL (G_FMUL $a, (CL_sinpi $x)), $others)>.Value, (Let $root)>.Value),
         (G_SELECT:$gamma (G_FCMP_OLE (G_FABS $x), 16), small_gamma,
                          (G_SELECT (G_FCMP_OGT $x, 0), (G_FMUL $others, $root), $reflected)),
         (G_SELECT (G_FCMP_OEQ $x, 0), (G_FCOPYSIGN Infinity, $x),
                   (G_SELECT (G_OR is_pole, (G_FCMP_UNO $x, $x)), NaN, $gamma)))>;

  def routine_lgamma_ # T : Routine<"lgamma", one,
    (Let (G_FABS:$a $x), (CL_log:$ln_a $a), (G_FDIV:$u Rough, 1, (G_FMINNUM $a, (Real "1e30"))), (G_FCMP_OLE:$near $a, 16),
         (G_FMULADD:$far (G_FSUB $a, Half), (G_FSUB $ln_a, 1), (G_FSUB (CL_log stirling), Half)),
         (CL_log:$ln (G_FABS (G_SELECT $near, small_gamma, (G_FDIV Rough, Pi, (G_FMUL $a, (CL_sinpi $a)))))),
         (G_SELECT is_pole, Infinity,
                   (G_SELECT (G_FCMP_OLT $a, (Real "1e-18")), (G_FNEG $ln_a),
                             (G_SELECT $near, $ln, (G_SELECT (G_FCMP_OLT $x, 0), (G_FSUB $ln, $far), $far)))))>;
}

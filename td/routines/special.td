// The Bessel functions, and the scaled and inverse error functions, of floats and of doubles. Both APIs lack them.
include "classes/bessel.td"
include "classes/nvptx.td"

class OfRoutine<string name, dag argument> : Expression<(G_ROUTINE (As $x), name, argument)>;
class InverseRoot<dag value> : Expression<(CL_rsqrt (As $x), value)>;
defvar TwoOverPi = (Real "0.6366197723675814");
defvar HalfRootOfPi = (Real "0.886226925452758");

foreach f = Formats in {
  defvar T = f.Scalar;
  defvar one = (args T:$x);

  //===-- Bessel functions --===//

  foreach n = [0, 1] in {
    defvar fits = !cast<BesselFits>("Bessel" # n # "_" # T);
    defvar times_power = !if(n, (Let $x), (Typed $x, 1));
    defvar steps = (Let
      (G_FABS:$a $x), (G_FMINNUM:$z (G_FMUL $a, $a), 64), (G_FMULADD:$t $z, (Real "0.03125"), -1),
      (G_FDIV:$u 8, (G_FMAXNUM $a, 8)), (G_FMULADD:$w (G_FADD $u, $u), $u, -1), (G_FSIN:$s $a), (G_FCOS:$c $a),
      // The cosine and the sine of a - (2n + 1) pi / 4, times the root of 2.
      (Let:$cosine !if(n, (G_FSUB $s, $c), (G_FADD $c, $s))), (Let:$sine !if(n, (G_FNEG (G_FADD $s, $c)), (G_FSUB $s, $c))),
      (Let:$p Polynomial<(Let $w), fits.InPhase>.Value), (G_FMUL:$q $u, Polynomial<(Let $w), fits.Quadrature>.Value),
      (G_FMUL:$height InverseRoot<(Let $a)>.Value, (Real "0.5641895835477563")),
      (G_FMUL:$near_j times_power, (G_SELECT (G_FCMP_OLT $z, (Real "1e-17")), !if(n, Half, (Let 1)), Polynomial<(Let $t), fits.J>.Value)));
    defvar far_j = (G_FMUL $height, (G_FSUB (G_FMUL $p, $cosine), (G_FMUL $q, $sine)));
    defvar is_infinite = (G_FCMP_OEQ $a, Infinity);
    def routine_j # n # _ # T : Routine<"j" # n, one, !con(steps, (Let
      (G_SELECT is_infinite, 0, (G_SELECT (G_FCMP_OLE $a, 8), $near_j, !if(n, TimesSignOfX<far_j>.Value, far_j)))))>;

    defvar singular = (G_FMUL (G_FLOG $a), $near_j);
    def routine_y # n # _ # T : Routine<"y" # n, one, !con(steps, (Let
      (G_FMULADD:$near TwoOverPi, !if(n, (G_FSUB singular, (G_FDIV 1, $a)), singular),
                       (G_FMUL times_power, Polynomial<(Let $t), fits.Y>.Value)),
      (G_FMUL:$far $height, (G_FMULADD $p, $sine, (G_FMUL $q, $cosine))),
      (G_SELECT (G_FCMP_OLE $x, 0), (G_SELECT (G_FCMP_OEQ $x, 0), (Real "-inf"), NaN),
                (G_SELECT is_infinite, 0, (G_SELECT (G_FCMP_OLE $a, 8), $near, $far)))))>;

    // The exponential comes in halves, which stay in range.
    def routine_i # n # _ # T : Routine<"cyl_bessel_i" # n, one, KeepingNaN<(Let
      (G_FMINNUM:$a (G_FABS $x), !add(f.ExpLimit, 10)), (G_FMUL:$z (G_FMUL $a, $a), (Real "0.015625")),
      (G_FSUB:$t (G_FDIV 16, (G_FMAXNUM $a, 8)), 1), (G_FEXP:$root (G_FMUL $a, Half)),
      (G_FMUL:$far (G_FMUL (G_FMUL Polynomial<(Let $t), fits.FarI>.Value, InverseRoot<(Let $a)>.Value), $root), $root),
      (G_SELECT (G_FCMP_OLE $a, 8), (G_FMUL times_power, Polynomial<(Let $z), fits.I>.Value),
                !if(n, (G_FCOPYSIGN $far, $x), (Let $far))))>.Value>;
  }

  // The recurrence is stable upwards for Y, and for J while the order is below x. An odd negative order turns the sign.
  defvar signed = (Let (G_SELECT (G_AND IsOdd<(Let $n)>.Value, $turns), (G_FNEG $value), $value));
  def routine_yn_ # T : Routine<"yn", (args T:$x, i32:$n), !con((Let
    (G_ROUTINE:$value "bessel_upwards", (G_ABS $n), $x, OfRoutine<"y0", (Let $x)>.Value, OfRoutine<"y1", (Let $x)>.Value),
    (G_ICMP_SLT:$turns $n, 0)), signed)>;
  def routine_jn_ # T : Routine<"jn", (args T:$x, i32:$n), !con((Let
    (G_FABS:$a $x), (G_ABS:$order $n), (Let:$j0 OfRoutine<"j0", (Let $a)>.Value), (Let:$j1 OfRoutine<"j1", (Let $a)>.Value),
    (G_SELECT:$value (G_OR (G_FCMP_UGT $a, (G_UITOFP (As $x), $order)), (G_ICMP_ULT $order, 2)),
                     (G_ROUTINE "bessel_upwards", $order, $a, $j0, $j1), (G_ROUTINE "bessel_downwards", $order, $a, $j0, $j1)),
    (G_XOR:$turns (G_ICMP_SLT $n, 0), (G_FCMP_OLT $x, 0))), signed)>;

  //===-- Error functions --===//

  // Up to the limit by erfc's own polynomial, and beyond it by the asymptotic series.
  def routine_erfcx_ # T : Routine<"erfcx", one, (Let
    (G_FABS:$a $x), (G_FDIV:$t 2, (G_FADD $a, 2)), (G_FSUB:$u $t, Half), (G_FDIV:$v Half, (G_FMUL $a, $a)),
    (G_SELECT:$upper (G_FCMP_OLT $a, (Real f.ErfcLimit)), (G_FMUL $t, Polynomial<(Let $u), f.Erfc>.Value),
      (G_FMUL (G_FDIV (Real "0.5641895835477563"), $a), Polynomial<(Let $v), ["10395", "-945", "105", "-15", "3", "-1", "1"]>.Value)),
    (G_FMINNUM:$b $a, (Real f.ErfcLimit)), (Let:$head Head<f, (Let $b)>.Value),
    (G_FMUL:$growth (G_FEXP (G_FMUL $head, $head)), (G_FEXP (G_FMUL (G_FSUB $b, $head), (G_FADD $b, $head)))),
    (G_SELECT (G_FCMP_OLT $x, 0), (G_FSUB (G_FADD $growth, $growth), $upper), $upper))>;

  // The square is split so that its head is exact, which a product with the root of a half would not be.
  def routine_normcdf_ # T : Routine<"normcdf", one, KeepingNaN<(Let
    (G_FMINNUM:$a (G_FABS $x), 40), (Let:$head Head<f, (Let $a)>.Value),
    (G_FMUL:$scaled (G_FMUL Half, OfRoutine<"erfcx", (G_FMUL $a, (Real "0.7071067811865476"))>.Value),
                    (G_FEXP (G_FMUL (G_FMUL (G_FSUB $head, $a), Half), (G_FADD $a, $head)))),
    (G_FMUL:$tail $scaled, (G_FEXP (G_FMUL (G_FMUL $head, (Real "-0.5")), $head))),
    (G_SELECT (G_FCMP_OLT $x, 0), $tail, (G_FSUB 1, $tail)))>.Value>;

  // Newton's method: on erf near 0, and further out on the logarithm of erfc, from a guess that is a few percent off.
  defvar steps = !if(!eq(f.Bits, 32), [1, 2, 3], [1, 2, 3, 4]);
  def routine_erfinv_step_ # T : Routine<"erfinv_step", (args T:$x, T:$r),
    (G_FSUB $r, (G_FMUL (G_FMUL (G_FSUB (CL_erf $r), $x), HalfRootOfPi), (G_FEXP (G_FMUL $r, $r))))>;
  def routine_inner_erfinv_ # T : Routine<"inner_erfinv", one,
    !foldl((G_FMUL (G_FMUL $x, HalfRootOfPi), (G_FMULADD (G_FMUL $x, $x), (Real "0.3"), 1)), !tail(steps), guess, step,
           (G_ROUTINE (As $x), "erfinv_step", $x, guess))>;

  def routine_erfcinv_step_ # T : Routine<"erfcinv_step", (args T:$x, T:$r), (Let (Let:$scaled OfRoutine<"erfcx", (Let $r)>.Value),
    (G_FMULADD (G_FADD (G_FSUB $x, (G_FMUL $r, $r)), (G_FLOG $scaled)), (G_FMUL $scaled, HalfRootOfPi), $r))>;
  def routine_outer_erfcinv_ # T : Routine<"outer_erfcinv", one, (Let (G_FNEG:$depth (G_FLOG $x)),
    (G_SELECT (G_FCMP_OEQ $x, 0), Infinity,
      !foldl((G_FSQRT (G_FSUB $depth, (G_FMUL Half, (G_FLOG (G_FMULADD $depth, (Real "2.6"), Half))))), steps, guess, step,
             (G_ROUTINE (As $x), "erfcinv_step", $depth, guess))))>;

  def routine_erfinv_ # T : Routine<"erfinv", one, (G_FCOPYSIGN
    (G_SELECT (G_FCMP_OLE (G_FABS $x), Half), OfRoutine<"inner_erfinv", (Let $x)>.Value,
              OfRoutine<"outer_erfcinv", (G_FSUB 1, (G_FABS $x))>.Value), $x)>;
  def routine_erfcinv_ # T : Routine<"erfcinv", one, (Let (G_FSUB:$y 1, $x),
    (G_SELECT (G_FCMP_OLE (G_FABS $y), Half), OfRoutine<"inner_erfinv", (Let $y)>.Value,
              (G_FCOPYSIGN OfRoutine<"outer_erfcinv", (G_FMINNUM $x, (G_FSUB 2, $x))>.Value, $y)))>;
}

// The trigonometric functions and their inverses, of floats and of doubles.
include "classes/formulas.td"

// The sine and the cosine of $quadrant right angles + $r, with |$r| <= pi/4.
class SineAndCosine<FloatFormat f> : Expression<
  (Let (G_FMUL:$z $r, $r), (Let:$sin_r OddSeries<(Let $r), f.Sin>.Value),
       (Let:$cos_r Polynomial<(Let $z), !listconcat(f.Cos, ["-0.5", "1"])>.Value),
       (Let:$swapped IsOdd<(Let $quadrant)>.Value),
       (G_SELECT:$half_turn (G_ICMP_NE (G_AND $quadrant, 2), 0), (Typed $x, -1), 1),
       (G_CONSTRUCT (As (Pair $x, $x)), (G_FMUL (G_SELECT $swapped, $cos_r, $sin_r), $half_turn),
                    (G_FMUL (G_SELECT $swapped, (G_FNEG $sin_r), $cos_r), $half_turn)))>;

// `result` is made of the $sine and $cosine that `routine` gives for |$x|.
class FromBoth<string routine, dag result> : Expression<
  (Let (G_ROUTINE:$both (As (Pair $x, $x)), routine, (G_FABS $x)),
       (G_EXTRACT:$sine (As $x), $both, (Lit 0)), (G_EXTRACT:$cosine (As $x), $both, (Lit 1)), result)>;

// Each zero of sinpi, cospi and tanpi is +0 until it takes the sign of x.
class PlusZero<dag value> : Expression<(G_SELECT (G_FCMP_OEQ value, 0), 0, value)>;

foreach f = Formats in {
  defvar T = f.Scalar;
  defvar one = (args T:$x);

  defvar half_pi = !foldl((G_CONSTRUCT (As (VectorOf T, 3))), f.MinusHalfPi, all, term, !con(all, (G_CONSTRUCT (Real term))));
  defvar two_over_pi = !foldl((G_CONSTRUCT (As (VectorOf (IntLike T), !size(f.TwoOverPi)))), f.TwoOverPi, all, word,
                              !con(all, (G_CONSTRUCT word)));
  def routine_sincos_ # T : Routine<"sincos", one,
    (Let (G_ROUTINE:$reduced (As (Pair $x, (IntLike $x))), "reduce_angle", $x, half_pi, two_over_pi),
         (G_EXTRACT:$r (As $x), $reduced, (Lit 0)), (G_EXTRACT:$quadrant (As (IntLike $x)), $reduced, (Lit 1)),
         SineAndCosine<f>.Value)>;

  // Every number that has no digit for units is even.
  def routine_sincospi_ # T : Routine<"sincospi", one,
    (Let (G_SELECT:$turns (G_FCMP_OLT $x, !shl(2, f.Mantissa)), $x, (G_FSUB $x, $x)),
         (G_FMAXNUM:$twice (G_FADD $turns, $turns), 0), (G_FFLOOR:$whole $twice),
         (G_SELECT:$k (G_FCMP_OGT (G_FSUB $twice, $whole), Half), (G_FADD $whole, 1), $whole),
         (G_FMUL:$r (G_FMULADD $k, (Real "-0.5"), $turns), Pi), (G_FPTOSI:$quadrant (As (IntLike $x)), $k),
         SineAndCosine<f>.Value)>;

  def routine_sin_ # T : Routine<"sin", one, FromBoth<"sincos", TimesSignOfX<(Let $sine)>.Value>.Value>;
  def routine_cos_ # T : Routine<"cos", one, FromBoth<"sincos", (Let $cosine)>.Value>;
  def routine_tan_ # T
    : Routine<"tan", one, FromBoth<"sincos", TimesSignOfX<Quotient<(Let $sine), (Let $cosine)>.Value>.Value>.Value>;

  defvar sine = PlusZero<(Let $sine)>.Value;
  defvar cosine = PlusZero<(Let $cosine)>.Value;
  def routine_sinpi_ # T : Routine<"sinpi", one, FromBoth<"sincospi", TimesSignOfX<sine>.Value>.Value>;
  def routine_cospi_ # T : Routine<"cospi", one, FromBoth<"sincospi", cosine>.Value>;
  def routine_tanpi_ # T
    : Routine<"tanpi", one, FromBoth<"sincospi", TimesSignOfX<Quotient<sine, cosine>.Value>.Value>.Value>;

  // $arc = asin $s, where $s is |$x| if $small, and else the sine of half of acos |$x|.
  defvar arc_sine = (Let
    (G_FABS:$a $x), (G_FCMP_OLE:$small $a, Half), (G_SELECT:$z $small, (G_FMUL $a, $a), (G_FMUL (G_FSUB 1, $a), Half)),
    (G_SELECT:$s $small, $a, SquareRoot<(Let $z)>.Value), (Let:$arc OddSeries<(Let $s), f.Asin>.Value));

  def routine_asin_ # T
    : Routine<"asin", one, !con(arc_sine, (Let (G_FCOPYSIGN (G_SELECT $small, $arc, (G_FMULADD $arc, -2, HalfPi)), $x)))>;
  def routine_acos_ # T : Routine<"acos", one, !con(arc_sine,
    (Let (G_SELECT $small, (G_FSUB HalfPi, (G_FCOPYSIGN $arc, $x)),
                   (G_SELECT (G_FCMP_OLT $x, 0), (G_FMULADD $arc, -2, Pi), (G_FADD $arc, $arc)))))>;

  // The angle of the point ($y, $x), from that in the first octant.
  def routine_atan2_ # T : Routine<"atan2", (args T:$x, T:$y),
    (Let (G_FABS:$rise $x), (G_FABS:$run $y), (G_FMINNUM:$least $rise, $run), (G_FMAXNUM:$most $rise, $run),
         (G_SELECT:$t (G_FCMP_OEQ $least, 0), 0,
                      (G_SELECT (G_FCMP_OEQ $rise, $run), 1, Quotient<(Let $least), (Let $most)>.Value)),
         (G_FMUL:$z $t, $t), (Let:$octant OddSeries<(Let $t), f.Atan>.Value),
         (G_SELECT:$acute (G_FCMP_OGT $rise, $run), (G_FSUB HalfPi, $octant), $octant),
         (G_SELECT:$angle (G_ICMP_SLT BitsOf<(Let $y)>.Value, 0), (G_FSUB Pi, $acute), $acute),
         (G_SELECT (G_FCMP_UNO $x, $y), NaN, (G_FCOPYSIGN $angle, $x)))>;
  def routine_atan_ # T : Routine<"atan", one, (CL_atan2 $x, (Typed $x, 1))>;

  foreach op = [CL_asin, CL_acos, CL_atan] in
    def routine_ # op.Symbol # pi_ # T : Routine<op.Symbol # "pi", one, Quotient<(op $x), Pi>.Value>;
  def routine_atan2pi_ # T : Routine<"atan2pi", (args T:$x, T:$y), Quotient<(CL_atan2 $x, $y), Pi>.Value>;
}

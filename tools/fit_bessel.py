#!/usr/bin/env python3
"""Writes td/classes/bessel.td: the polynomials of the Bessel functions, for floats and for doubles.

Each is a Chebyshev interpolation, cut off where the rest is below a quarter of an ulp. Needs mpmath.
"""

import textwrap
from collections.abc import Iterator
from pathlib import Path

from fit_formats import Format, Function, Real
from mpmath import mp

NODES = 48


def interpolate(form: Format, function: Function, low: Real) -> list[Real]:
    """The coefficients for arguments from `low` to 1, the highest power first."""
    angles = [mp.pi * (index + 0.5) / NODES for index in range(NODES)]
    values = [function(low + (1 - low) * (mp.cos(angle) + 1) / 2) for angle in angles]
    sizes = [abs(mp.fdot(values, (mp.cos(n * angle) for angle in angles))) * 2 / NODES for n in range(NODES)]
    terms = max(n for n, size in enumerate(sizes) if size > mp.ldexp(1, -form.mantissa - 6)) + 1
    return list(mp.chebyfit(function, [low, 1], terms))


def functions(n: int) -> Iterator[tuple[str, Function, int, str]]:
    def near(t: Real) -> Real:
        return mp.sqrt(32 * (t + 1))

    def regular(t: Real) -> Real:
        x = near(t)
        return (mp.bessely(n, x) - 2 / mp.pi * (mp.ln(x) * mp.besselj(n, x) - n / x)) / x**n

    def envelope(t: Real) -> Real:
        x = 8 / mp.sqrt((t + 1) / 2)
        return mp.hankel1(n, x) * mp.sqrt(mp.pi * x / 2) * mp.expj((2 * n + 1) * mp.pi / 4 - x)

    def damped(t: Real) -> Real:
        x = 16 / (t + 1)
        return mp.besseli(n, x) * mp.sqrt(x) * mp.exp(-x)

    yield "J", lambda t: mp.besselj(n, near(t)) / near(t) ** n, -1, "J(x) = x^n P(x^2 / 32 - 1), up to 8."
    yield "Y", regular, -1, "Y(x) = x^n P(x^2 / 32 - 1) + 2 (J(x) ln x - n / x) / pi, likewise."
    yield "InPhase", lambda t: envelope(t).real, -1, "Hankel's P, of 128 / x^2 - 1, from 8 on."
    yield "Quadrature", lambda t: envelope(t).imag / mp.sqrt((t + 1) / 2), -1, "Hankel's Q times x / 8, likewise."
    yield "I", lambda z: mp.besseli(n, 8 * mp.sqrt(z)) / (8 * mp.sqrt(z)) ** n, 0, "I(x) = x^n P(x^2 / 64), up to 8."
    yield "FarI", damped, -1, "I(x) = P(16 / x - 1) e^x / sqrt x, from 8 on."


def main() -> None:
    lines = ["// Written by tools/fit_bessel.py; do not edit. Polynomials run from the highest power down.",
             "#ifndef CLASSES_BESSEL_TD", "#define CLASSES_BESSEL_TD", "", "// For the order n, which is 0 or 1.",
             "class BesselFits {"]
    lines += [f"  list<string> {name};  // {comment}" for name, _, _, comment in functions(0)]
    lines.append("}")
    for form in (Format("Single", 32, 23, "f"), Format("Double", 64, 52, "d")):
        for n in (0, 1):
            lines += ["", f"def Bessel{n}_f{form.bits} : BesselFits {{"]
            for name, function, low, _ in functions(n):
                lines += textwrap.wrap(f"let {name} = {form.texts(interpolate(form, function, low))};", 120,
                                       initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False)
            lines.append("}")
    path = Path(__file__).resolve().parent.parent / "td/classes/bessel.td"
    path.write_text("\n".join([*lines, "", "#endif", ""]), encoding="utf-8")


if __name__ == "__main__":
    main()

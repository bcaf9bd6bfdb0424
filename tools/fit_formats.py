#!/usr/bin/env python3
"""Writes td/classes/formats.td: the constants and polynomials of the maths routines, for floats and for doubles.

Each polynomial is the shortest minimax fit, by Remez's exchange, that adds at most a quarter of an ulp to its formula.
Needs mpmath, and takes about a minute.
"""

import struct
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, groupby
from pathlib import Path
from typing import Any

from mpmath import mp

Real = Any  # mpmath has no annotations
Function = Callable[[Real], Real]
Field = tuple[str, str, str, str]  # a type, a name, a value and a comment

mp.prec = 200
GRID = 600


@dataclass(frozen=True)
class Format:
    name: str
    bits: int
    mantissa: int
    code: str  # for `struct`

    @property
    def bias(self) -> int:
        return (1 << (self.bits - self.mantissa - 2)) - 1

    @property
    def reach(self) -> int:
        """A power of two this far from 1 is beyond every number, subnormal ones included."""
        return self.bias + self.mantissa + 10

    def pack(self, value: Real) -> bytes:
        return struct.pack(f"<{self.code}", float(value))

    def text(self, value: Real) -> str:
        """The shortest decimal string that rounds as `value` does."""
        candidates = (f"{float(value):.{digits}g}" for digits in count(1))
        return next(f'"{text}"' for text in candidates if self.pack(text) == self.pack(value))

    def texts(self, values: list[Real]) -> str:
        return f"[{', '.join(map(self.text, values))}]"

    def split(self, value: Real, spare: int, parts: int = 2) -> str:
        """Terms that add up to `value`. All but the last end in `spare` zero bits, for exact products."""
        terms = []
        for _ in range(parts - 1):
            with mp.workprec(self.mantissa + 1 - spare):
                terms.append(+value)
            value -= terms[-1]
        return self.texts([*terms, value])


def minimax(points: list[tuple[Real, Real, Real]], terms: int) -> tuple[list[Real], Real]:
    """The coefficients, highest first, and the weighted error, for points of an argument, a value and a weight."""
    reference = [(2 * index + 1) * len(points) // (2 * terms + 2) for index in range(terms + 1)]
    for _ in range(30):
        chosen = [points[index] for index in reference]
        rows = [[x**power for power in range(terms)] + [(-1) ** n / weight] for n, (x, _, weight) in enumerate(chosen)]
        *rising, level = mp.lu_solve(mp.matrix(rows), mp.matrix([value for _, value, _ in chosen]))
        errors = [(mp.fdot(rising, (x**n for n in range(terms))) - value) * weight for x, value, weight in points]
        worst = max(map(abs, errors))
        runs = groupby(enumerate(errors), lambda entry: entry[1] > 0)
        reference = [max(run, key=lambda entry: abs(entry[1]))[0] for _, run in runs]
        while len(reference) > terms + 1:
            reference.pop(0 if abs(errors[reference[0]]) < abs(errors[reference[-1]]) else -1)
        if worst < abs(level) * 1.01:
            break
    return rising[::-1], worst


def fit(form: Format, function: Function, weight: Function, low: Real, high: Real) -> str:
    """`weight` turns an error of the polynomial into the relative error of the formula that it is part of."""
    grid = [low + (high - low) * mp.sin(mp.pi * (index + 0.5) / (2 * GRID)) ** 2 for index in range(GRID)]
    points = [(x, function(x), abs(weight(x))) for x in grid]
    fits = (minimax(points, terms) for terms in count(2))
    return form.texts(next(found for found, error in fits if error < mp.ldexp(1, -form.mantissa - 3)))


def odd_series(form: Format, function: Function, high: Real) -> str:
    """P, where function(x) = x + x^3 P(x^2) for |x| up to `high`."""
    return fit(form, lambda z: (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z,
               lambda z: z * mp.sqrt(z) / function(mp.sqrt(z)), 0, high**2)


def signed(word: int, bits: int) -> int:
    word %= 1 << bits
    return word - (word >> (bits - 1) << bits)


def constants(form: Format) -> Iterator[Field]:
    half = (form.mantissa + 2) // 2
    words = (form.bias - form.mantissa + form.bits - 1) // form.bits + 4
    with mp.workprec(words * form.bits + 64):
        digits = int(mp.ldexp(2 / mp.pi, (words - 1) * form.bits))
    table = [signed(digits >> (index * form.bits), form.bits) for index in reversed(range(words))]
    exponent_bits = form.reach.bit_length()
    gamma_limit = next(n for n in count(1) if mp.factorial(n) > mp.ldexp(1, form.reach + form.mantissa))
    yield "TypeConstraint", "Scalar", f"f{form.bits}", "One number."
    yield "TypeConstraint", "Lanes", f"AnyF{form.bits}", "A number or a vector."
    yield "int", "Bits", str(form.bits), "The width."
    yield "int", "Mantissa", str(form.mantissa), "The bits of the fraction."
    yield "int", "Bias", str(form.bias), "Of the exponent."
    yield "int", "Reach", str(form.reach), "2^Reach and 2^-Reach are beyond every number."
    yield "int", "HeadMask", str(-1 << half), "Keeps half of the digits."
    yield "int", "ThirdMask", str(-1 << (form.mantissa + 1 - (form.mantissa + 1) // 3)), "Keeps a third."
    yield "int", "RootOfHalf", str(int.from_bytes(form.pack(mp.sqrt(0.5)), "little")), "The bits of sqrt(1/2)."
    yield "int", "ExpLimit", str(int(mp.ceil((form.bias + 1) * mp.ln2))), "From here on e^x overflows."
    yield "int", "GammaLimit", str(gamma_limit), "Beyond it gamma overflows, or for -x underflows."
    yield "string", "ErfcLimit", form.text(erfc_limit(form)), "From here on erfc underflows."
    yield "string", "LargestDivisor", f'"{float(mp.ldexp(1, form.bias - 1))!r}"', "Its reciprocal is normal."
    yield "list<string>", "Ln2", form.split(mp.ln(2), exponent_bits), "A head, whose product with an exponent is exact, and a tail."
    yield "list<string>", "Log10Of2", form.split(mp.log10(2), exponent_bits), "Likewise."
    yield "list<string>", "PowerScale", form.split(2 / (3 * mp.ln(2)), half), "2 / (3 ln 2), as half of the digits and a tail."
    yield "list<string>", "MinusHalfPi", form.split(-mp.pi / 2, 7, 3), "In three parts, for exact products up to 128."
    yield "list<int>", "TwoOverPi", str(table), "A word of zeros, then the bits of 2/pi."


def erfc_limit(form: Format) -> Real:
    return mp.ceil(10 * mp.sqrt((form.bias + form.mantissa + 1) * mp.ln2)) / 10


def polynomials(form: Format) -> Iterator[tuple[str, str, str]]:
    most_s = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1) * 1.001
    most_r = mp.pi / 4 * 1.001
    half = mp.mpf(0.5)

    def power(z: Real) -> Real:
        return (3 * mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 3 - z) / z**2

    def erf(z: Real) -> Real:
        return mp.erf(mp.sqrt(z)) / mp.sqrt(z)

    def erfc(u: Real) -> Real:
        x = 2 / (u + half) - 2
        return mp.erfc(x) * mp.exp(x * x) / (u + half)

    def stirling(u: Real) -> Real:
        return mp.exp(mp.loggamma(1 / u) + (1 / u - half) * mp.ln(u) + 1 / u)

    yield "Exp", fit(form, lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / mp.expm1(r), -0.35, 0.35), (
        "e^r = 1 + r + r^2 P(r), for |r| < 0.35.")
    yield "Sinh", odd_series(form, mp.sinh, 1), "sinh x = x + x^3 P(x^2), for |x| <= 1."
    yield "Log", fit(form, lambda z: 2 * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, lambda z: z / 2, 0, most_s**2), (
        "2 atanh s = 2 s + s^3 P(s^2), for |s| < 0.172.")
    yield "Power", fit(form, power, lambda z: z**2 / 3 * form.bias, 0, most_s**2), (
        "3 atanh s = 3 s + s^3 + s^5 P(s^2), closely enough to be multiplied by the largest exponent.")
    yield "Sin", odd_series(form, mp.sin, most_r), "sin x = x + x^3 P(x^2), for |x| <= pi/4."
    yield "Cos", fit(form, lambda z: (mp.cos(mp.sqrt(z)) - 1 + z / 2) / z**2, lambda z: z**2 / mp.cos(mp.sqrt(z)), 0,
                     most_r**2), "cos x = 1 - x^2 / 2 + x^4 P(x^2), likewise."
    yield "Asin", odd_series(form, mp.asin, half), "asin x = x + x^3 P(x^2), for |x| <= 1/2."
    yield "Atan", odd_series(form, mp.atan, 1), "atan x = x + x^3 P(x^2), for |x| <= 1."
    yield "Erf", fit(form, erf, lambda z: 1 / erf(z), 0, 1), "erf x = x P(x^2), for |x| <= 1."
    yield "Erfc", fit(form, erfc, lambda u: 1 / erfc(u), 2 / (2 + erfc_limit(form)) - half, half), (
        "erfc x = t P(t - 1/2) e^(-x^2), where t = 2 / (2 + x), from 0 to the limit.")
    yield "Gamma", fit(form, lambda r: (mp.rgamma(1 + r) - 1) / r, lambda r: r * mp.gamma(1 + r), -half, half), (
        "1 / gamma(1 + r) = 1 + r P(r), for |r| <= 1/2.")
    yield "Stirling", fit(form, stirling, lambda u: 1 / stirling(u), 0, mp.mpf(1) / 16), (
        "gamma x = x^(x - 1/2) e^-x P(1 / x), from 16 on.")


def fields(form: Format) -> list[Field]:
    return [*constants(form), *(("list<string>", name, value, comment) for name, value, comment in polynomials(form))]


def main() -> None:
    formats = {form.name: fields(form) for form in (Format("Single", 32, 23, "f"), Format("Double", 64, 52, "d"))}
    lines = ["// Written by tools/fit_formats.py; do not edit. Polynomials run from the highest power down.",
             "#ifndef CLASSES_FORMATS_TD", "#define CLASSES_FORMATS_TD", "", 'include "classes/types.td"', "",
             "class FloatFormat {"]
    lines += [f"  {kind} {name};  // {comment}" for kind, name, _, comment in formats["Single"]]
    lines.append("}")
    for record, values in formats.items():
        lines += ["", f"def {record}Format : FloatFormat {{"]
        for _, name, value, _ in values:
            lines += textwrap.wrap(f"let {name} = {value};", 120, initial_indent="  ", subsequent_indent="    ",
                                   break_on_hyphens=False)
        lines.append("}")
    path = Path(__file__).resolve().parent.parent / "td/classes/formats.td"
    path.write_text("\n".join([*lines, "", "#endif", ""]), encoding="utf-8")


if __name__ == "__main__":
    main()

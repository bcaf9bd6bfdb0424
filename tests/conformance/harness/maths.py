"""Measures the error of OpenCL C's maths builtins against the bounds of the OpenCL C specification.

`--gpu rcp` divides as x * (1 / y), as GPUs do; `up` and `down` move each quotient and square root by one
or two ulp. Vulkan allows all three, and lavapipe does none. Doubles are left alone. --from-source has the
driver build the OpenCL C itself, which checks this suite. --only matches `TYPE NAME`.

A row fails if the error passes the bound, or a result that the specification prescribes (zeros with their sign,
infinities, NaN, exact results for such arguments) differs. Flushing a subnormal is counted, and is no failure.
"""

import argparse
import ctypes
import itertools
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness import device
from harness.common import ORACLES, SPIRV_DIS, Failure, find, validate

Array = Any  # numpy's arrays and scalars, which its own annotations do not let mix
Float = type[np.floating]
Exact = Callable[..., Array]
Bounds = tuple[float, ...]
Row = tuple[str, str, Exact, Bounds]

np.seterr(all="ignore")
L, INF, NAN = np.longdouble, np.inf, np.nan
PI = 4 * np.arctan(L(1))
TYPES: dict[str, Float] = {"float": np.float32, "half": np.float16, "double": np.float64}
INTRINSICS = ["sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp", "exp2", "exp10", "log", "log2", "log10", "pow"]


def libm(name: str) -> Callable[[Array], Array]:
    function = getattr(ctypes.CDLL("libm.so.6"), name)
    function.restype, function.argtypes = ctypes.c_double, [ctypes.c_double]
    return lambda x: np.array([function(v) for v in x.astype(float).tolist()], L)


def tgamma(x: Array) -> Array:
    value = libm("tgamma")(x)
    return np.where(value == 0, np.copysign(L("1e-4000"), value), value)  # it only underflows


def sinpi(x: Array) -> Array:
    r = np.fmod(abs(x), 2)
    sine = np.sin(PI * np.minimum(r % 1, 1 - r % 1))
    return np.where(sine == 0, 0, np.where(r > 1, -sine, sine)) * np.copysign(1, x)


def cospi(x: Array) -> Array:
    r = np.fmod(abs(x), 2)
    return np.sin(PI * (0.5 - np.minimum(r, 2 - r)))


def powr(x: Array, y: Array) -> Array:
    return np.where(np.isnan(y * np.log(x)), NAN, abs(x) ** y)


def rootn(x: Array, n: Array) -> Array:
    root = abs(x) ** (1 / n)
    return np.where((n == 0) | (x < 0) & (n % 2 == 0), NAN, np.where(n % 2 == 1, np.copysign(root, x), root))


def remquo(x: Array, y: Array) -> tuple[Array, Array]:
    reduced = np.fmod(abs(x), 128 * abs(y))
    rest, times = np.fmod(reduced, abs(y)), np.floor_divide(reduced, abs(y))
    up = (2 * rest > abs(y)) | (2 * rest == abs(y)) & (times % 2 == 1)
    rest = np.where(up, rest - abs(y), rest) * np.copysign(1, x)
    return rest, np.where(np.isnan(rest), 0, (times + up) % 128 * np.copysign(1, x) * np.copysign(1, y)) + 0


def fma(x: Array, y: Array, z: Array) -> Array:
    def split(v: Array) -> tuple[Array, Array]:
        head = v * (2**32 + 1)
        return head - (head - v), v - (head - (head - v))
    (a, b), (c, d), p = split(x), split(y), x * y
    return np.where(np.isfinite(p) & (p != 0), (p + z) + (a * c - p + a * d + b * c + b * d), p + z)


def fract(x: Array, t: Float) -> Array:
    below_one = np.nextafter(t(1), t(0))
    return np.where(np.isinf(x) | (x == 0), np.copysign(0, x), np.minimum(x - np.floor(x), below_one))


def normalize(*v: Array) -> Array:
    infinite = np.any(np.isinf(v), 0)
    v = tuple(np.where(infinite, np.where(np.isinf(a), np.copysign(1, a), 0 * a), a) for a in v)
    return np.where(length(*v) == 0, v[0], v[0] / length(*v))


def length(*v: Array) -> Array:
    return np.sqrt(sum(a * a for a in v))


def logb(x: Array) -> Array:
    return np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log(abs(x)))


def smoothstep(x: Array) -> Array:
    t = np.clip((x + 1) / 4, 0, 1)
    return np.where(np.isnan(x), NAN, t * t * (3 - 2 * t))


def rows(t: Float) -> Iterator[Row]:
    """Name, OpenCL C of x, y, z, w or the int n, exact value, and bound in ulp for (float, half, double)."""
    def same(names: str, bounds: Bounds, arguments: str = "x", **exact: Exact) -> Iterator[Row]:
        for name in names.split():
            value = exact.get(name) or getattr(np, re.sub("^a(?=sin|cos|tan)", "arc", name))
            yield name, f"{name}({arguments})", value, bounds
    exact, rounded = (0, 0, 0), (.5, .5, .5)
    yield from same("acos asin acosh asinh cos cosh sin sinh cospi sinpi", (4, 2, 4), cospi=cospi, sinpi=sinpi)
    yield from same("atan atanh tanh acospi asinpi atanpi", (5, 2, 5), acospi=lambda x: np.arccos(x) / PI,
                    asinpi=lambda x: np.arcsin(x) / PI, atanpi=lambda x: np.arctan(x) / PI)
    yield from same("tan", (5, 2.5, 5))
    yield from same("tanpi", (6, 2, 6), tanpi=lambda x: sinpi(x) / cospi(x))
    yield from same("atan2 atan2pi", (6, 2, 6), "x, y", atan2pi=lambda x, y: np.arctan2(x, y) / PI)
    yield from same("exp exp2 exp10 expm1 log log2 log10", (3, 2, 3), exp10=lambda x: 10**x)
    yield from same("cbrt log1p degrees radians", (2, 2, 2), degrees=lambda x: x * 180 / PI, radians=lambda x: x * PI / 180)
    yield from same("erf erfc tgamma", (16, 4, 16), erf=libm("erf"), erfc=libm("erfc"), tgamma=tgamma)
    yield from same("lgamma", (INF,) * 3, lgamma=libm("lgamma"))
    yield from same("pow powr", (16, 4, 16), "x, y", pow=np.power, powr=powr)
    yield from same("pown rootn", (16, 4, 16), "x, n", pown=np.power, rootn=rootn)
    yield from same("hypot", (4, 2, 4), "x, y")
    yield from same("sqrt", (3, 1.5, .5))
    yield from same("rsqrt", (2, 1, 2), rsqrt=lambda x: 1 / np.sqrt(x))
    yield "divide", "x / y", np.divide, (2.5, 1, .5)
    yield from same("fma", rounded, "x, y, z", fma=fma)
    yield from same("fdim", rounded, "x, y", fdim=lambda x, y: np.where(x <= y, 0, x - y))
    yield from same("ldexp", rounded, "x, n", ldexp=lambda x, n: np.ldexp(x, np.clip(n, -9999, 9999).astype(int)))
    yield from same("ceil floor trunc rint fabs round logb sign", exact, logb=logb,
                    round=lambda x: np.copysign(np.floor(abs(x) + .5), x),
                    sign=lambda x: np.where(np.isnan(x), 0, np.copysign(np.sign(x), x)))
    yield from same("fmod remainder copysign nextafter step", exact, "x, y", remainder=lambda x, y: remquo(x, y)[0],
                    nextafter=lambda x, y: np.where(x == y, y, np.nextafter(x.astype(t), y.astype(t))),
                    step=lambda x, y: np.where(y < x, 0, 1))
    for name, value in {"fmin": np.fmin, "fmax": np.fmax,
                        "minmag": lambda x, y: np.where(abs(x) < abs(y), x, np.where(abs(y) < abs(x), y, np.fmin(x, y))),
                        "maxmag": lambda x, y: np.where(abs(x) > abs(y), x, np.where(abs(y) > abs(x), y, np.fmax(x, y)))}.items():
        yield name, f"{name}(x, y) + (T)0", lambda x, y, f=value: f(x, y) + 0, exact  # of two zeros, either
    yield "fract", "fract(x, &s)", lambda x: fract(x, t), rounded
    yield "modf", "modf(x, &s)", lambda x: np.modf(x)[0], exact
    yield "sincos", "(sincos(x, &s), s)", np.cos, (4, 2, 4)
    yield "frexp", "frexp(x, &i)", lambda x: np.frexp(x)[0], exact
    yield "frexp.exp", "(frexp(x, &i), i)", lambda x: np.where(np.isfinite(x), np.frexp(x)[1], 0), exact
    yield "ilogb", "clamp(ilogb(x), -2000, 2000)", lambda x: np.clip(np.nan_to_num(logb(x), nan=INF), -2000, 2000), exact
    yield "remquo.quo", "(remquo(x, y, &i), i % 128)", lambda x, y: remquo(x, y)[1], exact
    yield "length2", "length((T2)(x, y))", length, (3.75, 1.25, 7.5)
    yield "length4", "length((T4)(x, y, z, w))", length, (4.75, 2.25, 9.5)
    yield "distance2", "distance((T2)(x, y), (T2)(z, w))", lambda x, y, z, w: length(x - z, y - w), (6.5, 4, 9.5)
    yield "normalize2", "normalize((T2)(x, y)).s0", normalize, (4, 3, 6.5)
    yield "normalize4", "normalize((T4)(x, y, z, w)).s0", normalize, (6, 5, 8.5)
    if t == np.float32:
        yield "smoothstep", "isnan(x) ? x : 64 + smoothstep(-1.f, 3.f, x)", lambda x: 64 + smoothstep(x), (1.8,)  # 1e-5
        for name, code, value, _ in list(same("exp exp2 exp10 log log2 log10 sqrt rsqrt recip", (), exp10=lambda x: 10**x,
                                              rsqrt=lambda x: 1 / np.sqrt(x), recip=lambda x: 1 / x)):
            yield "half_" + name, "half_" + code, value, (8192,)
        for name, f in {"sin": np.sin, "cos": np.cos, "tan": np.tan}.items():  # defined up to 2^16
            yield "half_" + name, f"half_{name}(fmod(x, 65536))", lambda x, f=f: f(np.fmod(x, 65536)), (8192,)
        yield "half_powr", "half_powr(x, y)", powr, (8192,)
        yield "half_divide", "half_divide(x, y)", np.divide, (8192,)
        for name, _, value, bounds in itertools.takewhile(lambda row: row[0] != "fma", rows(t)):
            if name in INTRINSICS:  # what front ends other than OpenCL C's call, held to the same bounds
                arguments = "x, y" if name in ("pow", "atan2") else "x"
                yield "llvm." + name, f"__builtin_elementwise_{name}({arguments})", value, bounds
        yield "frem", "__builtin_elementwise_fmod(x, y)", np.fmod, exact


def samples(t: Float, names: list[str], count: int) -> list[Array]:
    """Every pair of special values, then random bit patterns, moderate numbers, and those near 1 and whole numbers."""
    random, info = np.random.default_rng(1), np.finfo(t)
    special = np.array([0, 1, .5, 1.5, 2, 2.5, 3, INF, info.max, info.max / 2, info.tiny, info.smallest_subnormal,
                        1 + info.eps, 1 - info.epsneg, np.pi, np.pi / 2, 1 / info.eps, 1 / info.eps + 1])
    special = np.concatenate([special, -special, [NAN]]).astype(t)
    whole = np.array([0, 1, -1, 2, -2, 3, -3, 2**31 - 1, -2**31, 2**24 + 1, 150, -150, 300, -300, 2100, -2100])
    columns = []
    for place, name in enumerate(names):
        def mix(*parts: Array) -> Array:
            return np.concatenate([part.astype(parts[0].dtype) for part in parts])
        if name == "n":
            grid = np.resize(np.repeat(whole, special.size), special.size**2)
            rest = mix(random.integers(-40, 40, count), random.integers(-2**31, 2**31, count) >> random.integers(0, 31, count))
            columns.append(mix(grid, random.choice(rest, count)).astype(np.int32))
            continue
        size = count // 4
        bits = np.frombuffer(random.bytes(size * info.bits // 8), t)
        moderate = random.choice([-1, 1, 1], size) * np.exp2(random.uniform(-8, 8, size))
        near = np.where(random.random(size) < .5, 1, random.integers(-60, 60, size) / 2) * (
            1 + random.normal(0, 1, size) * np.exp2(-random.uniform(0, info.nmant, size)))
        rest = mix(np.where(np.isnan(bits), t(NAN), bits), moderate, near, random.uniform(-4, 4, size))
        if t == np.float16 and len(names) == 1:
            rest = np.arange(65536, dtype=np.uint16).view(t)
            rest = rest[~np.isnan(rest)]
        grid = np.repeat(special, special.size) if place % 2 else np.tile(special, special.size)
        half = rest.size // 2  # in one half, arguments of unlike kinds meet
        columns.append(mix(grid, random.permutation(rest[::2]) if place else rest[::2], rest[1::2][:half]))
    size = min(column.size for column in columns) // 64 * 64
    if names == list("xyz"):  # where a fused operation differs most
        columns[2][-999:size] = -(columns[0] * columns[1])[-999:size]
    return [column[:size].copy() for column in columns]


def errors(t: Float, got: Array, want: Array, inputs: list[Array]) -> Array:
    """In ulp, and infinite where a prescribed result is missed."""
    info, want = np.finfo(t), np.asarray(want, L)
    top = np.ldexp(L(1), info.maxexp)
    fraction, exponent = np.frexp(np.clip(want, -top, top))
    exponent = np.where(want == 0, info.minexp, np.clip(exponent - 1 - (abs(fraction) == .5), info.minexp, info.maxexp - 1))
    error = abs(np.clip(got, -top, top) - np.clip(want, -top, top)) / np.ldexp(L(1), exponent - info.nmant)
    is_special = np.any([(v == 0) | np.isinf(v) for v in inputs], 0)
    prescribed = (want == 0) | ~np.isfinite(want) | is_special & (want.astype(t) == want) & (abs(want) <= 1) & (want * 4 % 1 == 0)
    same = (got == want) & (np.signbit(got) == np.signbit(want)) | np.isnan(got) & np.isnan(want)
    return np.where(same, 0, np.where(prescribed | np.isnan(got), INF, error))


def judge(t: Float, got: Array, value: Exact, columns: list[Array], bound: float,
          is_geometric: bool) -> tuple[Array, int]:
    """The error of each result, taking the kindest reading of subnormals, and how many needed it."""
    tiny, got, inputs = np.finfo(t).tiny, got.astype(L), [column.astype(L) for column in columns]
    strict = best = errors(t, got, value(*inputs), [] if is_geometric else inputs)
    doubtful = np.flatnonzero(strict > min(bound, .5))
    got, inputs, best = got[doubtful], [v[doubtful] for v in inputs], best.copy()
    has_subnormal = np.any([(abs(v) < tiny) & (v != 0) for v in inputs], 0)
    for choice in np.ndindex(*[3] * len(inputs)):  # each subnormal argument stays, or is a zero of either sign
        flushed = [np.where((abs(v) < tiny) & (v != 0), (v, L(0), -L(0))[c], v) for v, c in zip(inputs, choice)]
        want = value(*flushed)
        may_vanish = (abs(want) < tiny * (1 + min(bound, 16) * np.finfo(t).eps)) & (want != 0) & (got == 0)
        error = np.where(has_subnormal, errors(t, got, want, []), INF)
        best[doubtful] = np.minimum(best[doubtful], np.where(may_vanish, 0, error))
    return best, int(np.count_nonzero((strict > bound) & (best <= bound)))


def like_a_gpu(module: Path, how: str) -> None:
    text = subprocess.run([SPIRV_DIS, "--raw-id", "--no-indent", module], check=False, capture_output=True, text=True).stdout
    scalars = {name: int(bits) for name, bits in re.findall(r"(%\d+) = OpTypeFloat (16|32)", text)}
    elements = {v: s for v, s in re.findall(r"(%\d+) = OpTypeVector (%\d+)", text) if s in scalars}
    constants = "".join(
        f"{s}k = OpConstant {s} {(1 + {'rcp': 0, 'up': 1, 'down': -1}[how] * 2.0 ** (-10 if bits == 16 else -23)).hex()}\n"
        for s, bits in scalars.items())
    for v, s in elements.items():
        constants += f"{v}k = OpConstantComposite {v}" + f" {s}k" * int(find(rf"{v} = OpTypeVector \S+ (\d)", text)[1]) + "\n"
    exact = []

    def rewrite(m: re.Match[str]) -> str:
        result, op, ty, operands = m.groups()
        if ty not in scalars and ty not in elements or how == "rcp" and op != "OpFDiv":
            return m[0]
        exact.append(f"OpDecorate {result}a NoContraction\n")
        first, *_, last = operands.split() * 2
        if how == "rcp":
            return f"{result}a = OpFDiv {ty} {ty}k {last}\n{result} = OpFMul {ty} {first} {result}a"
        return f"{result}a = {op} {ty} {operands}\n{result} = OpFMul {ty} {result}a {ty}k"
    text = re.sub(r"(%\d+) = (OpFDiv|OpExtInst(?=.* Sqrt )) (%\d+) (.*)", rewrite, text)
    text = re.sub(r"(?=%\d+ = OpFunction )", constants, text, count=1).replace("OpDecorate", "".join(exact) + "OpDecorate", 1)
    subprocess.run([ORACLES / "tools/bin/spirv-as", "--target-env", "vulkan1.3", "-", "-o", module], input=text, text=True, check=True)


def build(args: argparse.Namespace, folder: Path, ty: str, code: str, names: list[str]) -> Path:
    source, ir, module = folder / "k.cl", folder / "k.ll", folder / "k.spv"
    kind = {name: "int" if name == "n" else "T" for name in names}
    source.write_text(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" * (ty == "half") + "".join(f"typedef {ty}{n} T{n};\n" for n in ("", 2, 4))
        + "kernel void k(global T *out" + "".join(f", global const {kind[v]} *{v}s" for v in names) + ") {\n  T s; int i;"
        + "".join(f" {kind[v]} {v} = {v}s[get_global_id(0)];" for v in names) + f"\n  out[get_global_id(0)] = {code};\n}}\n")
    if args.from_source:
        return source
    subprocess.run(["clang-22", "-cc1", "-triple", "spirv64", "-cl-std=CL1.2", "-finclude-default-header", "-O2", "-w",
                    "-fdeclare-opencl-builtins", "-emit-llvm", source, "-o", ir], check=True)
    target = device.VULKAN if device.APIS[args.device] == "vulkan" else None
    device.compile_for(args, ir, module)
    if args.gpu:
        like_a_gpu(module, args.gpu)
    validate(module, target)
    return module


def arguments(command: argparse.ArgumentParser) -> None:
    device.arguments(command)
    command.add_argument("--from-source", action="store_true")
    command.add_argument("--gpu", choices=("rcp", "up", "down"))
    command.add_argument("--samples", type=int, default=65536)


def run(args: argparse.Namespace) -> int:
    tally: dict[str, int] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for place, (ty, t) in enumerate(TYPES.items()):
            for name, code, value, bounds in rows(t):
                skipped = ty == "half" and args.device == "opencl" or args.from_source and "__builtin" in code
                if not re.search(args.only, f"{ty} {name}") or skipped:
                    continue
                names, bound = [v for v in "xyzwn" if re.search(rf"\b{v}\b", code)], bounds[place]
                columns = samples(t, names, args.samples)
                launch = device.Launch("k", (columns[0].size,), (64,),
                                       [device.Arg("buffer", v) for v in (np.zeros(columns[0].size, t), *columns)])
                try:
                    module = build(args, Path(scratch), ty, code, names)
                    got = device.execute(args.device, module, [launch])[0][0]
                    error, flushed = judge(t, got, value, columns, bound, name[-1] in "24" and "(T" in code)
                    missed, finite = np.isinf(error), np.where(np.isinf(error), 0, error)
                    verdict = "wrong" if finite.max() > bound + .01 or missed.any() else "passed"
                    said = f"{float(finite.max()):9.3g} ulp of {bound:<5}{missed.sum():5} missed{flushed:6} flushed"
                    for worst in {finite.argmax()} if finite.max() > bound + .01 else ():
                        said += f"  ({', '.join(str(v[worst]) for v in columns)}) gives {got[worst]!s}"
                    for first in np.flatnonzero(missed)[:1]:
                        said += f"  ({', '.join(str(v[first]) for v in columns)}) gives {got[first]!s}"
                except Failure as failure:
                    verdict, said = failure.kind, failure.detail[-70:]
                tally[verdict] = tally.get(verdict, 0) + 1
                print(f"{verdict:8}{ty:7}{name:12}{said}", flush=True)
    total, passed = sum(tally.values()), tally.pop("passed", 0)
    print(f"maths: {passed} of {total} ({100 * passed / max(total, 1):.1f}%)" + "".join(f", {n} {k}" for k, n in sorted(tally.items())))
    return 0 if total and 100 * passed / total >= args.at_least else 1

"""Runs piglit's OpenCL program tests: compile the IR, validate, execute, compare with piglit's answers.

One file is one check, and passes when all of its [test]s do. Left out of the count: files that clang
rejects, that need images, samplers, an AMD device or an extension that PoCL lacks, and what EXCLUDED
lists. --from-source skips the compiler and hands PoCL the OpenCL C, to show what the driver can pass.
"""

import argparse
import re
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from harness import corpus, device
from harness.common import Failure, find, score, validate

UNWRITTEN = 0xA5  # fills output buffers, so that a missing store never looks like a zero
TYPES = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
         "long": "i8", "ulong": "u8", "half": "f2", "float": "f4", "double": "f8"}
ARGUMENT = re.compile(r"^(?P<index>\d+)\s+(?P<buffer>buffer\s+)?(?P<type>[a-z]+)(?P<lanes>\d*)(?:\[(?P<count>\d+)\])?"
                      r"\s+(?P<values>.*?)(?:\s+tolerance\s+(?P<tolerance>\S+)(?P<ulp>\s+ulp)?)?$")
CANNOT_RUN = re.compile(r"^(need_image_support|device_regex): |^require_device_extensions: .*cl_khr_fp16"
                        r"|^arg_\w+: \d+\s+(image|sampler)", re.MULTILINE)

# Reason -> regexes for `FILE` or `FILE: TEST NAME`.
EXCLUDED = {
    "PoCL fails it from source too: it and piglit disagree where an infinity or a NaN is involved": (
        r"builtin-float-(copysign|fmod|lgamma|lgamma_r|pow|tgamma)-.*", r"fdiv-modifiers-f(32|64): fdiv 4\.0, y"),
    "PoCL fails it from source too: vstorea_half3 writes the fourth half": (r"vstorea_half-\w+-global: .*3",),
    "PoCL fails it from source too: needs denormals flushed, which is only ever a hint": (
        r"amdgcn-f32-inline-immediates: add integer 64",),
    "all work-items write one `local` variable, a race": (
        r"builtin-float-(fract|frexp|lgamma_r|modf|remquo|sincos)-.*: \w+_local .*",),
    "aligned half accesses to an array that the IR aligns to 2 bytes": (r"v(load|store)a_half-\w+-private",),
    "tests piglit's own runner": (r"program-tester-check-local-size-test-should-skip",),
}


@dataclass
class Want:
    index: int
    data: np.ndarray  # a row per element, without the padding of 3-element vectors
    ulp: float
    absolute: float


@dataclass
class Test:
    name: str
    launch: device.Launch
    wants: list[Want] = field(default_factory=list)


def excluded(name: str) -> bool:
    return any(re.fullmatch(pattern, name) for patterns in EXCLUDED.values() for pattern in patterns)


def numbers(dtype: np.dtype, words: list[str]) -> np.ndarray:
    if dtype.kind == "f":
        with np.errstate(over="ignore"):
            return np.array([float.fromhex(w) if "x" in w.lower() else float(w) for w in words]).astype(dtype)
    bases = (8 if re.fullmatch(r"[-+]?0\d+", w) else 0 for w in words)
    return np.array([int(w, base) % 2**64 for w, base in zip(words, bases)], np.uint64).astype(dtype)


def read_test(config: corpus.Section, lines: corpus.Section) -> Test:
    says = {"dimensions": "1", "global_size": "1", **dict(config), "name": "", **dict(lines)}
    sizes = {key: tuple(map(int, says[key].split()[: int(says["dimensions"])])) if key in says else None
             for key in ("global_size", "local_size", "global_offset")}
    args, wants = {}, []
    for key, text in lines:
        if key not in ("arg_in", "arg_out"):
            continue
        arg = find(ARGUMENT, text)
        index, count, lanes = int(arg["index"]), int(arg["count"] or 1), int(arg["lanes"] or 1)
        data, words = np.zeros((count, 4 if lanes == 3 else lanes), TYPES[arg["type"]]), arg["values"].split()
        if words == ["NULL"]:  # a size and no contents, which to OpenCL means workgroup memory
            args[index] = device.Arg("local", data.ravel())
            continue
        values = np.resize(numbers(data.dtype, words[words[0] == "repeat":]), (count, lanes))
        if key == "arg_in":
            data[:, :lanes] = values
            args[index] = device.Arg("buffer" if arg["buffer"] else "value", data.ravel())
        else:
            data.view(np.uint8)[:] = UNWRITTEN
            args.setdefault(index, device.Arg("buffer", data.ravel()))
            tolerance = float(arg["tolerance"] or 0)
            wants.append(Want(index, values, *((tolerance, 0) if arg["ulp"] else (0, tolerance))))
    launch = device.Launch(says["kernel_name"], sizes["global_size"] or (1,), sizes["local_size"],
                           [args[index] for index in sorted(args)], sizes["global_offset"])
    return Test(says["name"], launch, wants)


def read(path: Path) -> list[Test]:
    """The tests of one file that count; none when the whole file is left out."""
    config, *sections = corpus.piglit_sections(path)
    text = "\n".join(f"{key}: {value}" for section in (config, *sections) for key, value in section)
    if excluded(path.stem) or CANNOT_RUN.search(text):
        return []
    tests = [read_test(config, lines) for lines in sections]
    return [test for test in tests if not excluded(f"{path.stem}: {test.name}")]


def difference(result: np.ndarray, want: Want) -> str | None:
    count, lanes = want.data.shape
    stride = 4 if lanes == 3 else lanes
    got = result.view(want.data.dtype)[: count * stride].reshape(count, stride)[:, :lanes].ravel()
    expected = want.data.ravel()
    close = got == expected  # piglit's answers do not tell -0.0 from 0.0
    if expected.dtype.kind != "f":
        close |= np.abs(got.astype(object) - expected.astype(object)) <= want.absolute
    return device.mismatch(np.where(close, expected, got), expected, want.ulp, want.absolute)


def as_one_file(source: corpus.Source, output: Path) -> Path:
    """The driver takes no build options, so each -D becomes a #define."""
    defines = re.findall(r"-D ?(\w+)=(\S+)", " ".join(source.flags))
    output.write_text("".join(f"#define {name} {value}\n" for name, value in defines) + source.path.read_text())
    return output


def check(path: Path, ir: Path, tests: list[Test], args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "out.spv")
        if args.from_source:
            module = as_one_file(corpus.piglit_source(path), Path(scratch, "in.cl"))
        else:
            by_address = device.compile_for(args, ir, module)
            validate(module, device.VULKAN if device.APIS[args.device] == "vulkan" else None)
            for test in tests:
                test.launch.by_address = by_address
        results = device.execute(args.device, module, [test.launch for test in tests])
    wrong = [f"[{test.name}] argument {want.index}: {said}" for test, result in zip(tests, results)
             for want in test.wants if (said := difference(result[want.index], want))]
    if wrong:
        raise Failure("wrong", wrong[0] + (f" (and {len(wrong) - 1} more)" if wrong[1:] else ""))


def arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--level", choices=("O0", "O2"), default="O2", help="how clang made the IR (default: O2)")
    device.arguments(command)
    command.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file, for a quick run")
    command.add_argument("--from-source", action="store_true", help="score the driver alone, on the OpenCL C")


def run(args: argparse.Namespace) -> int:
    if args.device == "wgpu":
        raise SystemExit("piglit varies the size of a work-group, which wgpu cannot")
    if args.from_source and device.APIS[args.device] != "opencl":
        raise SystemExit("--from-source needs an OpenCL device")
    ir = {path.stem: path for path in corpus.build(f"piglit-{args.level}")}
    checks = [(path.stem, partial(check, path, ir[path.stem], tests, args)) for path in corpus.piglit_files()
              if path.stem in ir and re.search(args.only, path.stem) and (tests := read(path))]
    title = "piglit from source" if args.from_source else f"piglit {args.level} on {args.device}"
    return score(title, checks[:: args.every], args.only, args.at_least)

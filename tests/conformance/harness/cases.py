"""Compiles, validates and runs small inputs that state their own right answer.

A case is a .ll, .mir, .cl or .hlsl file. Comment lines (`;` or `//`) of these forms say what must hold:

  about: TEXT                     what the case is for
  pending: opencl vulkan          spvisel fails it on these APIs today; --skip-pending leaves it out there
  flags: FLAGS                    more compiler flags
  clang: FLAGS                    OpenCL C only: more flags for clang, after -cl-std=CL3.0
  profile: vs_6_0                 HLSL only; the default is cs_6_5
  run: ENTRY global=8,2 local=4,1 one launch; the lines up to the next `run` are its arguments
  in: i32 1 2 3                   a buffer (i8..i64, u8..u64, f16, f32, f64)
  in: u64 &1 &2+16 0              the host writes addresses: of argument 1, and 16 bytes into argument 2
  out: f32 0.5 nan -0.0 ulp=2     a buffer and what it must hold afterwards (ulp=, abs= optional)
  inout: u32 1 2 -> 3 4           a buffer before and after
  reached: u32 1 2 -> 3 4         the same, but not passed: the kernel finds it by its address
  null: i32                       a null buffer
  value: i32 7                    an argument passed by value
  local: f32 64                   workgroup memory of that many elements
  launcher: yes                   on Vulkan it needs more of its host than this harness knows, so it is
                                  launched by the compiler's own `run --device vulkan`
  has: REGEX / lacks: REGEX       must or must not match the output of spirv-dis
  reflects: REGEX                 must match the JSON that --reflect writes
  error: REGEX                    the compiler must exit 1 with a message that matches

OpenCL C and HLSL go through clang, unoptimized and optimized. HLSL runs on Vulkan, and the rest on
--device. For a Vulkan device the compiler is given --target-env vulkan1.3, and only the files with
a `portable: yes` line are run; `portable: vulkan` is for Vulkan alone. For swiftshader and wgpu it
is also given --device-profile, and HLSL counts as portable; on swiftshader, Khronos's validation
layer judges the launch. Cases of subgroups are left out on both, and on wgpu those of addresses.
"""

import argparse
import re
import shlex
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from harness import device, launcher
from harness.common import CLANGS, SPIRV_DIS, TESTS, Failure, score, validate
from harness.device import VULKAN

LEVELS = {".ll": (None,), ".mir": (None,), ".cl": ("-O0", "-O2"), ".hlsl": ("-O0", "-O3")}
UNWRITTEN = 0xA5  # fills output buffers, so that a missing store never looks like a zero
LINE = re.compile(r"^(?:;|//) (pending|flags|clang|profile|portable|run|in|out|inout|reached|null|value|local|launcher"
                  r"|reflects|has|lacks|error): (.*)$", re.MULTILINE)


@dataclass
class Case:
    path: Path
    says: dict[str, list[str]] = field(default_factory=dict)
    launches: list[device.Launch] = field(default_factory=list)
    wants: list[tuple[int, int, np.ndarray, dict[str, float]]] = field(default_factory=list)


def numbers(kind: str, words: list[str]) -> np.ndarray:
    dtype = np.dtype(f"{kind[0]}{int(kind[1:]) // 8}")
    if dtype.kind == "f":
        return np.array([float.fromhex(w) if "x" in w else float(w) for w in words], dtype)
    return np.array([int(w, 0) % 2**64 for w in words], np.uint64).astype(dtype)


def add_argument(case: Case, role: str, text: str) -> None:
    kind, *words = text.split()
    options = dict(word.split("=") for word in words if "=" in word)
    before, _, after = " ".join(word for word in words if "=" not in word).partition("->")
    cells = ["0"] * int(before) if role == "local" else before.split()
    addresses = {index: cell[1:].partition("+") for index, cell in enumerate(cells) if cell[0] == "&"}
    data = numbers(kind, [addresses[index][2] or "0" if index in addresses else cell for index, cell in enumerate(cells)])
    args = case.launches[-1].args
    if role == "out" or after:
        want = data.copy() if role == "out" else numbers(kind, after.split())
        tolerance = {"ulp": float(options.get("ulp", 0)), "absolute": float(options.get("abs", 0))}
        case.wants.append((len(case.launches) - 1, len(args), want, tolerance))
    if role == "out":
        data.view(np.uint8)[:] = UNWRITTEN
    args.append(device.Arg("buffer" if role in ("in", "out", "inout") else role, data,
                           {index: int(target) for index, (target, _, _) in addresses.items()}))


def read(path: Path) -> Case:
    case = Case(path)
    for key, text in LINE.findall(path.read_text()):
        if key == "run":
            entry, *words = text.split()
            sizes = {k: tuple(map(int, v.split(","))) for k, v in (word.split("=") for word in words)}
            case.launches.append(device.Launch(entry, sizes.get("global", (1,)), sizes.get("local"), []))
        elif key in ("in", "out", "inout", "reached", "null", "value", "local"):
            add_argument(case, key, text)
        else:
            case.says.setdefault(key, []).append(text.strip())
    return case


def hlsl_to_ir(clang: str, source: Path, profile: str, level: str, output: Path) -> None:
    stage = {"cs": "compute", "vs": "vertex", "ps": "pixel"}[profile[:2]]
    subprocess.run([clang, "-cc1", "-x", "hlsl", "-triple", f"spirv1.6-unknown-{VULKAN}-{stage}",
                    "-finclude-default-header", "-fnative-half-type", "-fnative-int16-type", "-hlsl-entry", "main",
                    "-isystem", TESTS / "cases/hlsl", level, "-w", "-emit-llvm", source, "-o", output], check=True)


def opencl_to_ir(clang: str, source: Path, flags: list[str], level: str, output: Path) -> None:
    subprocess.run([clang, "-target", "spirv64", "-cl-std=CL3.0", *flags, level, "-w", "-S", "-emit-llvm", source,
                    "-o", output], check=True)


def check(case: Case, args: argparse.Namespace, level: str | None) -> None:
    flags = shlex.split(" ".join(case.says.get("flags", [])))
    with tempfile.TemporaryDirectory() as scratch:
        source, module = Path(scratch, "in.ll") if level else case.path, Path(scratch, "out.spv")
        if level and case.path.suffix == ".hlsl":
            hlsl_to_ir(CLANGS[args.clang], case.path, case.says.get("profile", ["cs_6_5"])[0], level, source)
        elif level:
            opencl_to_ir(CLANGS[args.clang], case.path, shlex.split(" ".join(case.says.get("clang", []))), level, source)
        if "error" in case.says:
            return check_refusal(args.compiler + flags + device.flags_for(args), source, module, case.says["error"])
        reflection = Path(scratch, "out.json")
        if "reflects" in case.says:
            flags += ["--reflect", str(reflection)]
        if args.device == "wgpu" and case.launches and case.path.suffix != ".hlsl":
            flags += device.specialization(case.launches[0])
        by_address = device.compile_for(args, source, module, flags)
        on_vulkan = device.APIS[args.device] == "vulkan"
        is_shader = bool(re.search(r'target (triple = )?"[^"]*vulkan', source.read_text(errors="replace")))
        stated = re.search(r"vulkan1\.\d", " ".join(case.says.get("flags", [])))
        is_shader |= bool(stated)
        validate(module, stated[0] if stated else VULKAN if on_vulkan or is_shader else None)
        if not on_vulkan or (args.device == "vulkan" and (is_shader or case.says["portable"] == ["vulkan"])):
            check_text(module, case)
        for pattern in case.says.get("reflects", []):
            if not re.search(pattern, reflection.read_text()):
                raise Failure("wrong", f"`reflects: {pattern}` does not hold")
        if case.launches:
            launches = [replace(launch, by_address=by_address and not is_shader) for launch in case.launches]
            results: Sequence[Sequence[np.ndarray] | dict[int, np.ndarray]]
            if on_vulkan and "launcher" in case.says:
                results = [launcher.execute(args, source, flags, launch) for launch in launches]
            else:
                results = device.execute("vulkan" if is_shader and not on_vulkan else args.device, module, launches)
            for launch, index, want, tolerance in case.wants:
                if difference := device.mismatch(results[launch][index], want, **tolerance):
                    raise Failure("wrong", f"launch {launch}, argument {index}: {difference}")


def check_text(module: Path, case: Case) -> None:
    text = subprocess.run([SPIRV_DIS, "--no-indent", module], check=False, capture_output=True).stdout.decode(errors="replace")
    for key in ("has", "lacks"):
        for pattern in case.says.get(key, []):
            if bool(re.search(pattern, text, re.MULTILINE)) != (key == "has"):
                raise Failure("wrong", f"`{key}: {pattern}` does not hold")


def check_refusal(compiler: list[str], source: Path, module: Path, patterns: list[str]) -> None:
    done = subprocess.run([*compiler, source, "--filetype=obj", "-o", module], check=False, capture_output=True, timeout=120)
    if done.returncode not in (0, 1):
        raise Failure("crash", f"exit {done.returncode}, should be a refusal")
    message = done.stderr.decode(errors="replace").replace(source.name, "")
    for line in source.read_text().splitlines():  # quoting the input does not name the cause
        message = message.replace(line.strip(), "") if len(line.strip()) > 8 else message
    if done.returncode == 0 or module.exists() or not all(re.search(p, message) for p in patterns):
        raise Failure("wrong", f"should write nothing and be refused with {patterns}")


def arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("folders", nargs="*", type=Path, default=[TESTS / "cases"])
    command.add_argument("--clang", choices=CLANGS, default="22", help="the version that makes IR of OpenCL C and HLSL")
    command.add_argument("--skip-pending", action="store_true", help="leave out the cases that are known to fail")
    device.arguments(command)


def applies(case: Case, device_name: str) -> bool:
    portable = case.says.get("portable", [])
    if device.APIS[device_name] != "vulkan":
        return portable != ["vulkan"]
    if device_name == "vulkan":
        return bool(portable)
    if device_name == "wgpu":
        has_addresses = any(arg.pointers for launch in case.launches for arg in launch.args)
        if has_addresses or "launcher" in case.says or len({device.specialization(one)[1] for one in case.launches}) > 1:
            return False
    has_subgroups = re.search("Wave|sub_group", case.path.read_text(errors="replace"))  # the answers are for 8 lanes
    return not has_subgroups and (bool(portable) or case.path.suffix == ".hlsl")


def run(args: argparse.Namespace) -> int:
    checks, skipped = [], 0
    for path in sorted(p for folder in args.folders for p in folder.rglob("*") if p.suffix in LEVELS):
        case, name = read(path), f"{path.parent.name}/{path.name}"
        if args.skip_pending and device.APIS[args.device] in " ".join(case.says.get("pending", [])):
            skipped += 1
            continue
        for level in LEVELS[path.suffix] if applies(case, args.device) else ():
            checks.append((f"{name} {level or ''}".strip(), partial(check, case, args, level)))
    if skipped:
        print(f"{skipped} pending cases left out")
    return score("cases", checks, args.only, args.at_least)

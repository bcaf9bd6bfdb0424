"""Compiles real OpenCL C to the LLVM IR text that the other suites feed to the compiler.

Each set lands in $SPV_ORACLES/corpus/SET/NAME.ll and is built once; delete the folder to rebuild it.
The sources are darktable's image kernels, ggml's tensor kernels and piglit's program tests. Those that
clang rejects are counted and left out. --only picks sets by name.
"""

import argparse
import fcntl
import os
import re
import shlex
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness.common import CLANGS, ORACLES

CORPUS = ORACLES / "corpus"
PIGLIT = ORACLES / "sources/piglit"
Section = list[tuple[str, str]]


@dataclass(frozen=True)
class Source:
    name: str
    path: Path
    flags: tuple[str, ...]


@dataclass(frozen=True)
class Recipe:
    sources: Callable[[], list[Source]]
    command: str
    bitcode: bool = False  # also write NAME.bc, because the Khronos translator reads no text


def piglit_files() -> list[Path]:
    found = [p for folder in ("tests/cl/program/execute", "generated_tests/cl") for p in (PIGLIT / folder).rglob("*")]
    return sorted((p for p in found if p.suffix in (".cl", ".program_test")), key=lambda p: p.stem)


def piglit_sections(path: Path) -> list[Section]:
    """The `key: value` lines of a piglit test: first its [config], then each [test]."""
    text = path.read_text()
    if path.suffix == ".cl":
        text = text.partition("/*!")[2].partition("!*/")[0]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text))
    return [re.findall(r"^[ \t]*(\w+)[ \t]*:[ \t]*(.*?)[ \t]*$", section, re.MULTILINE)
            for section in re.split(r"^[ \t]*\[(?:config|test)\]", text, flags=re.MULTILINE)[1:]]


def piglit_source(path: Path) -> Source:
    config = dict(piglit_sections(path)[0])
    standard = "CL2.0" if int(config.get("clc_version_min", 10)) >= 20 else "CL1.2"
    lenient = "-Wno-incompatible-pointer-types"  # an error since clang 22; it would cost fract, frexp, modf and more
    return Source(path.stem, path.with_name(config.get("program_source_file", path.name)),
                  (f"-cl-std={standard}", lenient, *shlex.split(config.get("build_options", ""))))


def piglit() -> list[Source]:
    return [piglit_source(path) for path in piglit_files()]


def darktable() -> list[Source]:
    return [Source(path.stem, path, ("-cl-std=CL1.2",)) for path in sorted(ORACLES.glob("sources/darktable/*.cl"))]


def ggml() -> list[Source]:
    """With the flags and sizes that ggml's host code gives."""
    flags = ("-cl-std=CL3.0", "-fgnu89-inline", "-cl-fast-relaxed-math", "-Wno-incompatible-pointer-types",
             "-Dcl_intel_required_subgroup_size", "-DSIMDGROUP_WIDTH=64", "-DLINE_STRIDE_A=2048", "-DBLOCK_STRIDE_A=16384")
    attention = ("-DDK=64", "-DDV=64", "-DBLOCK_M=64", "-DBLOCK_N=32")
    return [Source(path.stem, path, flags + attention * ("flash_attn" in path.stem))
            for path in sorted(ORACLES.glob("ggml/*.cl"))]


SETS = {
    "darktable-O0": Recipe(darktable, "clang-22 -target spirv64 -O0"),
    "darktable-O2": Recipe(darktable, "clang-22 -target spirv64 -O2"),
    "darktable-O2-g": Recipe(darktable, "clang-22 -target spirv64 -O2 -g"),
    "darktable-19-O2": Recipe(darktable, "clang-19 -target spirv64 -O2", bitcode=True),
    "darktable-32-O2": Recipe(darktable, "clang-22 -target spirv32 -O2"),
    "darktable-23-O2": Recipe(darktable, f"{CLANGS['23']} -target spirv64 -O2"),
    "ggml-O2": Recipe(ggml, "clang-22 -target spirv64 -O2"),
    "piglit-O0": Recipe(piglit, "clang-22 -target spirv64 -O0"),
    "piglit-O2": Recipe(piglit, "clang-22 -target spirv64 -O2"),
}


def emit(recipe: Recipe, source: Source, folder: Path) -> None:
    output = folder / f"{source.name}.ll"
    output.unlink(missing_ok=True)
    command = [*recipe.command.split(), *source.flags, "-S", "-emit-llvm", "-x", "cl", source.path.name, "-o", str(output)]
    done = subprocess.run(command, cwd=source.path.parent, check=False, capture_output=True)
    if done.returncode < 0:  # interrupted, which must not be remembered as a rejection
        raise SystemExit(f"{command[0]} was killed on {source.name}")
    if done.returncode == 0 and recipe.bitcode:
        subprocess.run(["llvm-as-19", output, "-o", output.with_suffix(".bc")], check=True)


def build(set_name: str) -> list[Path]:
    """Returns the .ll files of one set, compiling them first unless that has been done."""
    recipe, folder = SETS[set_name], (CORPUS / set_name).absolute()
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "built-with", "a+") as stamp:
        fcntl.flock(stamp, fcntl.LOCK_EX)  # two suites may ask at once
        stamp.seek(0)
        if stamp.read() != recipe.command:
            stamp.truncate(0)
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                list(pool.map(lambda source: emit(recipe, source, folder), recipe.sources()))
            stamp.write(recipe.command)
    return sorted(folder.glob("*.ll"))


def arguments(command: argparse.ArgumentParser) -> None:
    pass


def run(args: argparse.Namespace) -> int:
    for name, recipe in SETS.items():
        if re.search(args.only, name):
            built = len(build(name))
            print(f"{name}: {built} files, {len(recipe.sources()) - built} rejected by clang", flush=True)
    return 0

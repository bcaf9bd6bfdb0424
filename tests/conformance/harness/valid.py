"""Compiles LLVM IR files and checks that each result is a whole, valid module.

Whole means: every kernel is an entry point under its own name, kernels that write results still
write, and no LLVM intrinsic, `__spirv_` call or OpenCL builtin is left behind as an imported
function. An input is a set from `check corpus`, or a folder of .ll files, in which a first line
`; flags: FLAGS` gives more compiler flags.
"""

import argparse
import re
import subprocess
import tempfile
from functools import cache, partial
from pathlib import Path

from harness import corpus
from harness.common import SPIRV_DIS, Failure, compile_module, score, validate

UNMANGLED = re.compile(r"llvm\.|__spirv_|printf$|__translate_sampler_initializer|__enqueue_kernel|__get_kernel_"
                       r"|__to_(global|local|private)$|__\w*_pipe")
WRITES_IR = re.compile(r"^ +(store (?!.*\b(undef|poison)\b).*, ptr addrspace\(1\) %|.*call .*write_image)", re.MULTILINE)
WRITES_SPIRV = re.compile(r" Op(Store|ImageWrite|Atomic\w+|CopyMemory\w*) ")


@cache
def opencl_builtins() -> frozenset[str]:
    resources = subprocess.run(["clang-22", "-print-resource-dir"], check=False, capture_output=True, text=True).stdout.strip()
    return frozenset(re.findall(r"__ovld[\w ]* (\w+)\(", Path(resources, "include/opencl-c.h").read_text()))


def is_builtin(symbol: str) -> bool:
    mangled = re.match(r"_Z(\d+)(.*)", symbol)
    name = mangled[2][: int(mangled[1])] if mangled else symbol
    return bool(UNMANGLED.match(name)) or (bool(mangled) and name in opencl_builtins())


def check_whole(source: str, module: Path) -> None:
    text = subprocess.run([SPIRV_DIS, "--raw-id", module], check=False, capture_output=True).stdout.decode(errors="replace")
    functions = set(re.findall(r"(%\d+) = OpFunction ", text))
    for target, symbol in re.findall(r'OpDecorate (%\d+) LinkageAttributes "(.*)" Import', text):
        if target in functions and is_builtin(symbol):
            raise Failure("partial", f"{symbol} is left as an import")
    entries = re.findall(r' OpEntryPoint \w+ %\d+ "(.*)"', text)
    for kernel in re.finditer(r"^define [^@]*\bspir_kernel [^@]*@([A-Za-z_][\w.$]*)\((.*?)^}", source, re.MULTILINE | re.DOTALL):
        if kernel[1] not in entries:
            raise Failure("partial", f"kernel {kernel[1]} is no entry point")
        if WRITES_IR.search(kernel[2]) and not WRITES_SPIRV.search(text):
            raise Failure("partial", f"kernel {kernel[1]} writes results, and the module writes nothing")


def check(path: Path, args: argparse.Namespace) -> None:
    source = path.read_text(errors="replace")
    stated = re.match(r"; flags: (.*)", source)
    flags = stated[1].split() if stated else []
    if args.target_env:
        flags += ["--target-env", args.target_env]
    shader = re.search(r'^target triple = "[^"]*vulkan', source, re.MULTILINE)
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "out.spv")
        compile_module(args.compiler, path, module, flags)
        validate(module, args.target_env or ("vulkan1.3" if shader else None))
        check_whole(source, module)


def arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("inputs", nargs="+", metavar="SET|FOLDER")
    command.add_argument("--target-env", help="compile and validate for this environment, such as vulkan1.3")


def run(args: argparse.Namespace) -> int:
    paths = [path for name in args.inputs
             for path in (corpus.build(name) if name in corpus.SETS else sorted(Path(name).rglob("*.ll")))]
    checks = [(f"{path.parent.name}/{path.name}", partial(check, path, args)) for path in paths]
    return score("valid", checks, args.only, args.at_least)

"""Times the compiler beside llc-22 -O0 and the Khronos translator, on the same real modules.

The modules are the darktable-19-O2 files that all three compile. The translator reads them as
bitcode, the others as text; with --bitcode the tested compiler reads that too. With --target-env it
compiles for that environment, while the peers, which cannot, still compile for OpenCL. Time is whole-process CPU time over all threads, the least of several
rounds taken in turn. `net` leaves out each program's start-up, measured on an empty module, and is
the figure that --ratio judges, against whichever peer is faster. --count adds the machine instructions
that the tested compiler executes, start-up left out, which callgrind counts the same on every run.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from harness import corpus
from harness.common import LLVM_SPIRV, Failure, compile_module, cpu_seconds, find, peak_megabytes, validate
from harness.valid import check_whole

ROUNDS = 4
EMPTY = 'target triple = "spir64-unknown-unknown"\ndefine spir_kernel void @k() {\n  ret void\n}\n'


def arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--ratio", type=float, default=1.0, help="exit 0 from this speed-up on")
    command.add_argument("--bitcode", action="store_true")
    command.add_argument("--target-env")
    command.add_argument("--count", action="store_true")


def executed(command: list) -> int:
    done = subprocess.run(["valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null", *command],
                          check=False, capture_output=True, text=True)
    return int(find(r"Collected : (\d+)", done.stderr)[1])


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        out, empties = Path(scratch, "out.spv"), [Path(scratch, f"empty{i}.ll") for i in range(9)]
        for empty in empties:
            empty.write_text(EMPTY)
            subprocess.run(["llvm-as-19", empty], check=True)
        triple = "--mtriple=spirv64-unknown-unknown"
        flags = [triple, *(["--target-env", args.target_env] if args.target_env else [])]
        suffix = ".bc" if args.bitcode else ".ll"
        commands: dict[str, Callable[[Path], list]] = {
            "tested": lambda path: [*args.compiler, *flags, path.with_suffix(suffix), "--filetype=obj", "-o", out],
            "llc-22": lambda path: ["llc-22", "-O0", triple, path, "--filetype=obj", "-o", out],
            "translator": lambda path: [LLVM_SPIRV, path.with_suffix(".bc"), "-o", out],
        }
        paths = [path for path in corpus.build("darktable-19-O2") if re.search(args.only, path.name) and all(
            subprocess.run(commands[peer](path), check=False, capture_output=True).returncode == 0
            for peer in ("llc-22", "translator"))]
        for path in paths:
            try:
                compile_module(args.compiler, path.with_suffix(suffix), out, flags)
                validate(out, args.target_env)
                check_whole(path.read_text(), out)
            except Failure as failure:
                print(f"speed: not timed, {path.name} is {failure.kind}: {failure.detail}")
                return 1

        best = {(name, path): float("inf") for path in (*paths, *empties) for name in commands}
        size = dict.fromkeys(commands, 0)
        for turn in range(ROUNDS):
            for (name, path), seconds in best.items():
                best[name, path] = min(seconds, cpu_seconds(commands[name](path)))
                size[name] += out.stat().st_size if turn == 0 and path in paths else 0
        if args.count:
            count = sum(executed(commands["tested"](path)) for path in paths)
            print(f"{(count - len(paths) * executed(commands['tested'](empties[0]))) / 1e6:.1f} million instructions, net")
        largest = max(paths, key=lambda path: path.stat().st_size)
        memory = {name: peak_megabytes(command(largest)) for name, command in commands.items()}

    whole = {name: sum(best[name, path] for path in paths) for name in commands}
    start_up = {name: median(best[name, empty] for empty in empties) for name in commands}
    net = {name: max(whole[name] - len(paths) * start_up[name], 1e-6) for name in commands}
    print(f"{len(paths)} modules, {sum(path.stat().st_size for path in paths) / 1e6:.1f} MB of text")
    print(f"{'':12}{'whole ms':>10}{'net ms':>10}{'peak MB':>10}{'output kB':>11}")
    for name in commands:
        print(f"{name:12}{whole[name] * 1e3:10.1f}{net[name] * 1e3:10.1f}{memory[name]:10.1f}{size[name] / 1e3:11.0f}")
    ratios = {peer: net[peer] / net["tested"] for peer in ("llc-22", "translator")}
    print("speed, net: " + ", ".join(f"{ratio:.1f}x {peer}" for peer, ratio in ratios.items()))
    return 0 if min(ratios.values()) >= args.ratio else 1

"""What every suite needs: tool paths, compiling, validating, measuring and the score line."""

import os
import re
import subprocess
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ORACLES = Path(os.environ["SPV_ORACLES"])
TESTS = Path(__file__).resolve().parents[2]
SPIRV_VAL = ORACLES / "tools/bin/spirv-val"
SPIRV_DIS = ORACLES / "tools/bin/spirv-dis"
CLANGS = {"22": "clang-22", "23": str(ORACLES / "clang23/bin/clang-23")}
LLVM_SPIRV = ORACLES / "pocl/bin/llvm-spirv-19"


class Failure(Exception):
    """One input fell short. `kind` is crash, timeout, refused, invalid, partial, driver or wrong."""

    def __init__(self, kind: str, detail: str, message: str = "") -> None:
        super().__init__(kind, detail, message)
        self.kind, self.detail, self.message = kind, detail, message


def find(pattern: str | re.Pattern[str], text: str) -> re.Match[str]:
    """The first match, in text that must have one."""
    if match := re.search(pattern, text):
        return match
    raise ValueError(f"no `{pattern}` in: {text[:200]}")


def first_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().partition("\n")[0][:200]


def compile_module(compiler: Sequence[str], source: Path, output: Path, flags: Sequence[str] = ()) -> None:
    output.unlink(missing_ok=True)
    command = [*compiler, *flags, str(source), "--filetype=obj", "-o", str(output)]
    try:
        done = subprocess.run(command, check=False, capture_output=True, timeout=120)
    except subprocess.TimeoutExpired:
        raise Failure("timeout", "no answer in 120 s") from None
    except FileNotFoundError:
        raise SystemExit(f"no compiler at {compiler[0]}") from None
    if done.returncode != 0 or not output.exists():
        raise Failure("refused" if done.returncode == 1 else "crash", first_line(done.stderr),
                      done.stderr.decode(errors="replace"))


def validate(module: Path, target_env: str | None = None) -> None:
    """Runs spirv-val, by default for the SPIR-V version that the module's header names."""
    header = module.read_bytes()[:8].ljust(8, b"\0")
    flags = ["--target-env", target_env or f"spv{header[6]}.{header[5]}"]
    if target_env and target_env.startswith("vulkan"):
        flags.append("--scalar-block-layout")
    done = subprocess.run([SPIRV_VAL, *flags, module], check=False, capture_output=True)
    if done.returncode != 0:
        raise Failure("invalid", first_line(done.stderr))


def cpu_seconds(command: Sequence[str | Path]) -> float:
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    return usage.ru_utime + usage.ru_stime


def peak_megabytes(command: Sequence[str | Path]) -> float:
    """Goes through GNU time, because a child of this interpreter starts from the interpreter's own peak."""
    done = subprocess.run(["/usr/bin/time", "-f", "%M", *command], check=False, capture_output=True)
    return int(done.stderr.split()[-1]) / 1024


def score(title: str, checks: Iterable[tuple[str, Callable[[], None]]], only: str, at_least: float) -> int:
    """Runs named checks side by side, prints each failure and then the score; returns the exit status."""

    def attempt(named: tuple[str, Callable[[], None]]) -> str:
        name, check = named
        try:
            check()
        except Failure as failure:
            print(f"{failure.kind:8}{name}: {failure.detail}", flush=True)
            return failure.kind
        return "passed"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tally = Counter(pool.map(attempt, [named for named in checks if re.search(only, named[0])]))
    total, passed = tally.total(), tally.pop("passed", 0)
    percent = 100 * passed / total if total else 0.0
    print(f"{title}: {passed} of {total} ({percent:.1f}%)" + "".join(f", {n} {k}" for k, n in sorted(tally.items())))
    return 0 if total and percent >= at_least else 1

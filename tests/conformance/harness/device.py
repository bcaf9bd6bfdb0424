"""Runs a module on a real driver, in a child process, because drivers crash on bad modules."""

import argparse
import importlib
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from io import BufferedReader, BufferedWriter
from pathlib import Path

import numpy as np

from harness.common import ORACLES, Failure, compile_module

# The API of each driver. SwiftShader is a modest device: no 8-, 16- or 64-bit types, and 128 bytes of push constants.
APIS = {"opencl": "opencl", "intel": "opencl", "vulkan": "vulkan", "swiftshader": "vulkan", "wgpu": "vulkan"}
LAVAPIPE = {"VK_ICD_FILENAMES": ":".join(map(str, ORACLES.glob("lavapipe/share/vulkan/icd.d/*.json"))),
            "LP_NATIVE_VECTOR_WIDTH": "256"}  # subgroups of 8 on every processor
DRIVERS = {
    "opencl": {"OCL_ICD_VENDORS": f"{ORACLES}/pocl/etc/OpenCL/vendors"},
    "intel": {"OCL_ICD_VENDORS": f"{ORACLES}/intel/etc/OpenCL/vendors",
              "LD_LIBRARY_PATH": f"{ORACLES}/intel/lib:{ORACLES}/intel/lib/intel-ocl-cpu"},
    "vulkan": LAVAPIPE,
    "wgpu": {**LAVAPIPE, "WGPU_BACKEND_TYPE": "Vulkan"},
    "swiftshader": {"VK_ICD_FILENAMES": f"{ORACLES}/swiftshader/vk_swiftshader_icd.json",
                    "VK_LAYER_PATH": f"{ORACLES}/layers/share/vulkan/explicit_layer.d",
                    "LD_LIBRARY_PATH": f"{ORACLES}/layers/lib"},
}
PROFILES = {"swiftshader": ORACLES / "swiftshader/profile.json", "wgpu": "webgpu"}  # the file is vulkaninfo's
VULKAN = "vulkan1.3"
ADDRESSES = "--device-addresses"


@dataclass
class Arg:
    """A kernel argument. `kind` is buffer, value, local (`data` only gives the size), null, or
    reached, which is a buffer that is not passed and that the kernel finds by its address."""

    kind: str
    data: np.ndarray
    pointers: dict[int, int] = field(default_factory=dict)  # element -> the argument whose address is added to it

    @property
    def is_memory(self) -> bool:
        return self.kind in ("buffer", "reached")

    def relocated(self, addresses: dict[int, int]) -> np.ndarray:
        data = self.data.copy()
        for element, target in self.pointers.items():
            data[element] += np.uint64(addresses[target])
        return data


@dataclass
class Launch:
    entry: str
    global_size: tuple[int, ...]
    local_size: tuple[int, ...] | None
    args: list[Arg]
    global_offset: tuple[int, ...] | None = None
    by_address: bool = False  # on Vulkan, buffers are passed as device addresses among the values
    timed_runs: int = 0  # if any, the results end with one more array: CPU seconds to build, and the least to run


def arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--device", choices=APIS, default="opencl",
                         help="opencl is PoCL, intel is Intel's CPU runtime, vulkan is lavapipe")
    command.add_argument("--addresses", action="store_true", help=f"on Vulkan, compile with {ADDRESSES}")


def flags_for(args: argparse.Namespace) -> list[str]:
    if APIS[args.device] != "vulkan":
        return []
    profile = ["--device-profile", str(PROFILES[args.device])] if args.device in PROFILES else []
    return ["--target-env", VULKAN, *profile, *[ADDRESSES] * args.addresses]


def specialization(launch: Launch) -> list[str]:
    """Fixes, when compiling, the sizes that a Vulkan host would give as specialization constants."""
    sizes = [*(*(launch.local_size or ()), 1, 1, 1)[:3], *(arg.data.nbytes for arg in launch.args if arg.kind == "local")]
    return ["--specialize", ",".join(f"{number}={size}" for number, size in enumerate(sizes))]


def compile_for(args: argparse.Namespace, source: Path, module: Path, flags: Sequence[str] = ()) -> bool:
    """Says whether buffers go by address. As a user would, it tries that when a refusal names the flag."""
    flags = [*flags, *flags_for(args)]
    try:
        compile_module(args.compiler, source, module, flags)
    except Failure as failure:
        if ADDRESSES in flags or ADDRESSES not in failure.message:
            raise
        compile_module(args.compiler, source, module, [*flags, ADDRESSES])
        return True
    return ADDRESSES in flags


class Worker:
    """A driver process that outlives one module: PoCL takes seconds to load its builtin library."""

    def __init__(self, device: str) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.log, self.used = Path(self.scratch.name, "log"), 0
        with self.log.open("ab") as log:
            self.process = subprocess.Popen([sys.executable, "-c", "from harness.device import serve; serve()"],
                                            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log,
                                            env={**os.environ, **DRIVERS[device], "POCL_CACHE_DIR": self.scratch.name})

    def ask(self, *request: object) -> list[list[np.ndarray]] | Failure:
        assert self.process.stdin and self.process.stdout
        self.used += 1
        self.log.write_bytes(b"")
        alarm = threading.Timer(300, self.process.kill)
        alarm.start()
        try:
            self.process.stdin.write(pickle.dumps(request))
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self.process.wait()
            said = self.log.read_text(errors="replace").strip().splitlines() or [f"exit {status}"]
            raise Failure("driver", "no answer in 300 s" if alarm.finished.is_set() else said[-1][:200]) from None
        finally:
            alarm.cancel()


mine = threading.local()


def execute(device: str, module: Path, launches: list[Launch]) -> list[list[np.ndarray]]:
    """Returns every argument's contents after each launch. `device` is a key of APIS."""
    while True:
        worker = vars(mine).pop(device, None) or Worker(device)
        try:
            results = worker.ask(device, module, launches)
        except Failure:
            if worker.used == 1:
                raise
            continue  # an earlier module may have damaged the process, so only a fresh one is believed
        vars(mine)[device] = worker
        if isinstance(results, Failure):
            raise results
        return results


def cpu_seconds_of(action: Callable[[], object]) -> float:
    start = time.process_time()
    action()
    return time.process_time() - start


def serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # kernels may print
    with open(0, "rb") as requests:
        answer_all(requests, answers)
    os._exit(0)


def answer_all(requests: BufferedReader, answers: BufferedWriter) -> None:
    while requests.peek(1):
        device, module, launches = pickle.load(requests)
        try:
            driver = "wgpu" if device == "wgpu" else APIS[device]
            results = importlib.import_module(f"harness.{driver}_driver").execute(module, launches)
        except Failure as failure:
            results = failure
        except Exception as error:  # noqa: BLE001  the driver said no, and lives on
            results = Failure("driver", " ".join(str(error).partition("(options:")[0].split())[-200:])
        pickle.dump(results, answers)
        answers.flush()


def mismatch(got: np.ndarray, want: np.ndarray, ulp: float = 0, absolute: float = 0) -> str | None:
    """Names the first element that differs. With no tolerance floats match bit for bit; any NaN matches any NaN."""
    got = got.view(want.dtype)[: want.size]
    if want.dtype.kind != "f":
        same = got == want
    else:
        with np.errstate(all="ignore"):
            same = (np.isnan(got) & np.isnan(want)) | ((got == want) & (np.signbit(got) == np.signbit(want)))
            if ulp or absolute:
                allowed = np.maximum(ulp * np.spacing(np.abs(want)).astype(np.float64), absolute)
                same |= np.abs(got.astype(np.float64) - want) <= allowed
    wrong = np.flatnonzero(~same)
    return f"element {wrong[0]} is {got[wrong[0]]}, should be {want[wrong[0]]}" if wrong.size else None

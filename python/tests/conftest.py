import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from spvisel import Device

ROOT = Path(__file__).parents[2]


def pytest_addoption(parser):
    # lavapipe and PoCL bring two versions of LLVM, which crash in one process.
    parser.addoption(
        "--opencl", action="store_true", help="run the tests that take any device on OpenCL, and no others"
    )


def pytest_generate_tests(metafunc):
    is_opencl = metafunc.config.getoption("opencl")
    if "device" in metafunc.fixturenames:
        metafunc.parametrize(
            "device", ["opencl"] if is_opencl else ["vulkan", "interpreter"], indirect=True, scope="session"
        )


def pytest_collection_modifyitems(config, items):
    if config.getoption("opencl"):
        items[:] = [item for item in items if {"device", "api"} & set(item.fixturenames)]


@pytest.fixture(scope="session")
def api(request):
    return "opencl" if request.config.getoption("opencl") else "vulkan"


@pytest.fixture(scope="session")
def device(request):
    return Device(request.param)


@pytest.fixture(scope="session")
def vulkan():
    return Device("vulkan")


@pytest.fixture(scope="session")
def interpreter():
    return Device("interpreter")


def run_python(script, *arguments, env=None):
    """Runs a script in a process of its own, which must end well."""
    command = [sys.executable, "-c", textwrap.dedent(script), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=env, timeout=300, check=False)
    assert done.returncode == 0, done.stderr
    return done

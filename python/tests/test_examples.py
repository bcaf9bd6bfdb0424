import os
import re

import numpy as np
import pytest
import tracing
from conftest import ROOT, run_python

README_EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "python/README.md").read_text(), re.DOTALL)
NO_VULKAN = {"VK_ICD_FILENAMES": os.devnull}


@pytest.mark.parametrize(
    ("hidden", "taken"),
    [({}, "vulkan:0"), (NO_VULKAN, "opencl:0"), (NO_VULKAN | {"OCL_ICD_VENDORS": os.devnull}, "interpreter")],
)
def test_the_first_example_takes_the_best_device(hidden, taken):
    done = run_python(README_EXAMPLES[0], env=os.environ | hidden)
    assert done.stdout == f"right on {taken}\n"
    assert ("RuntimeWarning" in done.stderr) == (taken == "interpreter")


@pytest.mark.parametrize("example", README_EXAMPLES[1:], ids=range(1, len(README_EXAMPLES)))
def test_the_other_examples_of_the_readme(example):
    assert "assert" in example
    exec(example, {})  # noqa: S102


def test_tracing(device, capsys):
    tracing.main(device)
    assert "is NumPy's" in capsys.readouterr().out


@pytest.mark.parametrize("shape", [(1, 1), (3, 64), (2, 1000)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_softmax(vulkan, shape, dtype):
    x = np.random.default_rng(1).normal(500, 10, shape).astype(dtype)
    y = np.empty_like(x)
    tracing.softmax(vulkan, shape[:1], x, y)
    powers = np.exp(x - x.max(axis=1, keepdims=True))
    np.testing.assert_allclose(
        y, powers / powers.sum(axis=1, keepdims=True), rtol=100 * np.finfo(dtype).eps, atol=1e-30
    )


def test_matmul_of_integers_and_a_transposed_view(vulkan):
    a, b = np.arange(9 * 17, dtype=np.int32).reshape(9, 17), np.arange(5 * 17, dtype=np.int32).reshape(5, 17).T
    product = np.zeros((9, 5), np.int32)
    tracing.matmul(vulkan, [1, 2], a, b, product)
    np.testing.assert_array_equal(product, a @ b)


def test_numba():
    done = run_python(
        "import runpy, sys; runpy.run_path(sys.argv.pop(), run_name='__main__')",
        ROOT / "python/examples/numba_on_vulkan.py",
    )
    assert "are NumPy's" in done.stdout

"""Builds GPU kernels, compiles them to SPIR-V, and runs them on Vulkan or OpenCL.

Builder().finish() or Compiler().read(…)  ─►  Module  ─►  compile(module)           ─►  Output
                                                      ─►  Device().compile(module)  ─►  Program.launch(…)
"""

from . import _native
from . import reflect as reflect
from ._builder import *
from ._compiler import *
from ._device import *
from ._errors import *
from ._memory import *
from ._options import *
from ._types import *
from ._values import *

__version__ = _native.VERSION

"""Runs CUDA kernels and programs, on a GPU or on Warpglass's simulator, which checks them.

Everything here is a call of the `warpglass` command, whose JSON it returns as objects.
"""

from warpglass.api import check_lesson, devices, execute, run
from warpglass.extension import Profiler, load_ipython_extension, set_defaults
from warpglass.results import Device, Finding, Grade, Result, WarpglassError

__all__ = [
    "Device",
    "Finding",
    "Grade",
    "Profiler",
    "Result",
    "WarpglassError",
    "check_lesson",
    "devices",
    "execute",
    "load_ipython_extension",
    "run",
    "set_defaults",
]

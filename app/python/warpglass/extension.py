"""`%load_ext warpglass`, and the defaults of its magics. This much needs no IPython."""

from dataclasses import dataclass
from enum import Enum
from typing import Any


class Profiler(Enum):
    NCU = "ncu"
    NSYS = "nsys"


@dataclass
class Defaults:
    profiler: Profiler = Profiler.NCU
    compiler_args: str = ""
    profiler_args: str = ""


# One for the process, since nvcc4jupyter's set_defaults() is a plain function.
defaults = Defaults()


def set_defaults(
    profiler: Profiler | None = None, compiler_args: str | None = None, profiler_args: str | None = None
) -> None:
    """Sets what holds for the cells that do not say otherwise."""
    defaults.profiler = profiler or defaults.profiler
    defaults.compiler_args = defaults.compiler_args if compiler_args is None else compiler_args
    defaults.profiler_args = defaults.profiler_args if profiler_args is None else profiler_args


def load_ipython_extension(shell: Any) -> None:  # noqa: ANN401
    from warpglass.magics import CudaMagics

    CudaMagics(shell).register()

"""Gives a cell's kernel the notebook's variables, and the notebook the kernel's results."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy

from warpglass.api import query
from warpglass.results import Result
from warpglass.values import as_array


@dataclass
class Bindings:
    values: dict[str, object] = field(default_factory=dict)
    symbols: dict[str, object] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    """For each parameter or symbol that has one, the notebook's variable."""


def bind_parameters(
    path: Path, kernel: str | None, flags: list[str], assignments: list[str], namespace: dict[str, Any]
) -> Bindings:
    """A parameter takes the variable of its own name, unless `--arg` gives it another or a value.

    A `__constant__` or `__device__` variable takes only what `--arg` gives. What is wrong or lacking
    here is left for the run to report.
    """
    compiled = query(
        "compile", str(path), "-I", os.getcwd(), *flags, *([f"--kernel={kernel}"] if kernel else [])
    )
    parameters = [each["name"] for found in compiled.get("kernels", [])[:1] for each in found["parameters"]]
    symbols = {each["name"] for each in compiled.get("variables", [])}
    texts = {name: name for name in parameters if name in namespace}
    texts |= {name.strip(): text.strip() for name, _, text in (each.partition("=") for each in assignments)}
    bindings = Bindings(variables={name: text for name, text in texts.items() if text in namespace})
    for name, text in texts.items():
        (bindings.symbols if name in symbols else bindings.values)[name] = namespace.get(text, text)
    return bindings


def store_results(result: Result, bindings: Bindings, namespace: dict[str, Any]) -> list[str]:
    """Returns the variables that have changed.

    An array of the kernel's own type changes in place. Any other is left whole, and its name gets the result.
    """
    changed = []
    for name, variable in bindings.variables.items():
        if name not in result.arrays:
            continue
        after = result[name]
        given = as_array(namespace[variable])
        before = numpy.asarray(namespace[variable]) if given is None else given
        if (
            before.dtype.kind in "biuf"
            and after.dtype.kind in "biuf"
            and before.astype(after.dtype).tobytes() == after.tobytes()
        ):
            continue
        if (
            given is not None
            and given.flags.writeable
            and (given.dtype, given.shape) == (after.dtype, after.shape)
        ):
            given[...] = after
        else:
            namespace[variable] = after
        changed.append(variable)
    return changed

"""Python's values as the texts that `--arg` takes. Arrays travel as .npy files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy
from numpy.typing import NDArray


def as_array(value: object) -> NDArray[Any] | None:
    """Without a copy. None for what is no array."""
    if isinstance(value, numpy.ma.MaskedArray):
        raise TypeError("A kernel knows no mask. Pass `array.filled(value)`.")
    if isinstance(value, numpy.ndarray | numpy.generic):
        return numpy.asarray(value)
    return numpy.from_dlpack(value) if hasattr(value, "__dlpack__") else None  # type: ignore[arg-type, unused-ignore]


class ValueWriter:
    """The same array under two names is one buffer, as the same pointer would be."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file_count = 0
        self._names: dict[int, str] = {}
        self.aliases: dict[str, str] = {}

    def assignment(self, name: str, value: object) -> str:
        array = as_array(value)
        if (
            array is not None
            and array.ndim > 0
            and (first := self._names.setdefault(id(value), name)) != name
        ):
            self.aliases[name] = first
            return f"{name}={first}"
        return f"{name}={self.text(value)}"

    def text(self, value: object) -> str:
        if (array := as_array(value)) is not None:
            return self.text(array.item()) if array.ndim == 0 else self._file(array)
        match value:
            case None:
                return "null"
            case bool():
                return str(value).lower()
            case str() | int() | float():
                return str(value)
            case Mapping():
                return "{" + ", ".join(f"{key}={self.text(item)}" for key, item in value.items()) + "}"
            case tuple():
                return "{" + ", ".join(map(self.text, value)) + "}"
            case list() if all(isinstance(item, float) for item in value):
                # A command's word has a limit that a long list would pass.
                return self._file(numpy.array(value))
            case list():
                return "[" + ", ".join(map(self.text, value)) + "]"
        raise TypeError(f"A kernel cannot be given a {type(value).__name__}. Make a NumPy array of it.")

    def _file(self, array: NDArray[Any]) -> str:
        self._file_count += 1
        path = self._folder / f"input{self._file_count}.npy"
        numpy.save(path, array, allow_pickle=False)
        return f'@"{path}"'


def load_arrays(folder: Path) -> dict[str, NDArray[Any]]:
    return {path.stem: numpy.load(path) for path in sorted(folder.glob("*.npy"))}

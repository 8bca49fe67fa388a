"""What the command line reports, as objects. The JSON itself is in `raw`."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from numpy.typing import NDArray

Json = dict[str, Any]
Record = TypeVar("Record", "Device", "Finding", "Grade")


class WarpglassError(Exception):
    """Nothing could be run, or it could not be run to its end for a cause that is not the code's."""

    def __init__(self, message: str, status: str) -> None:
        super().__init__(message)
        self.status = status


def from_json(kind: type[Record], raw: Json) -> Record:
    return kind(**{each.name: raw[each.name] for each in fields(kind) if each.name != "raw"}, raw=raw)


@dataclass(frozen=True)
class Device:
    id: str
    name: str
    simulated: bool
    raw: Json = field(repr=False)


@dataclass(frozen=True)
class Finding:
    kind: str
    file: str | None
    line: int | None
    message: str
    raw: Json = field(repr=False)

    def __str__(self) -> str:
        return (
            f"line {self.line}: {self.kind}: {self.message}" if self.line else f"{self.kind}: {self.message}"
        )


@dataclass(frozen=True)
class Grade:
    passed: bool
    verdict: str
    message: str
    line: int | None
    inputs: str
    raw: Json = field(repr=False)


@dataclass(frozen=True, repr=False)
class Result:
    """One run. `result["y"]` is a buffer as the kernel left it."""

    raw: Json
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    page: str | None = None
    """The HTML report, if it was asked for."""

    @property
    def status(self) -> str:
        return str(self.raw["status"])

    @property
    def message(self) -> str:
        return str(self.raw["message"])

    @property
    def succeeded(self) -> bool:
        """Nothing went wrong, which does not say that anything was checked."""
        return self.status in ("ok", "sampled")

    @property
    def checked(self) -> bool:
        """Every check was made, on every block."""
        return bool(self.raw.get("checked")) and self.status != "sampled"

    @property
    def findings(self) -> list[Finding]:
        return [from_json(Finding, each) for each in self.raw.get("findings", [])]

    @property
    def notes(self) -> list[Finding]:
        return [from_json(Finding, each) for each in self.raw.get("notes", [])]

    @property
    def silenced(self) -> list[Finding]:
        return [from_json(Finding, each) for each in self.raw.get("silenced", [])]

    @property
    def counters(self) -> Json:
        """Empty unless the run was profiled."""
        return dict(self.raw.get("counters") or {})

    @property
    def stdout(self) -> str:
        return str(self.raw.get("stdout", ""))

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self.arrays:
            reason = f"It has {', '.join(self.arrays)}." if self.arrays else self.message
            raise KeyError(f"The run gave no buffer {name}. {reason}")
        return self.arrays[name]

    def assert_clean(self) -> None:
        """Fails a test unless the code was checked everywhere, and nothing was found."""
        __tracebackhide__ = True
        if not self.succeeded:
            raise AssertionError("\n".join([self.message, *map(str, self.findings[1:])]))
        if not self.checked:
            raise AssertionError(f"It was not checked everywhere. {self.message}")

    def __repr__(self) -> str:
        return f"<Result {self.status}: {self.message}>"

    def _repr_html_(self) -> str | None:
        return self.page[self.page.index("<main") :] if self.page else None

"""The package's functions. Each makes one call of the command line, or two for a lesson."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from warpglass.launcher import program
from warpglass.process import Command, Transcript, Writer
from warpglass.results import Device, Grade, Json, Result, WarpglassError, from_json

Source = str | os.PathLike[str]
"""CUDA C++ as text, or a `Path` to a file."""

Extent = int | str | Sequence[int | str]
"""One to three numbers or formulas, x first."""

# With any other, the code is not to blame, and there is nothing to look at.
STATUSES_WITH_RESULT = {
    "ok",
    "sampled",
    "fault",
    "timeout",
    "stopped",
    "unmet-expectation",
    "program-failed",
    "unchecked",
}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the report of where the code was."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.message)
        self.result = result


class RunError(WarpglassError):
    """It has the report, with the compiler's diagnostics if there are any."""

    def __init__(self, result: Result) -> None:
        super().__init__(result.message, result.status)
        self.result = result


def query(*words: str) -> Json:
    """Any command's JSON, whatever its status."""
    done = subprocess.run(
        [program(), *words, "--json"], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if not done.stdout:
        raise WarpglassError(
            f"warpglass ended with {done.returncode}. {done.stderr.decode(errors='replace')}", "worker-lost"
        )
    return dict(json.loads(done.stdout))


def require(report: Json, key: str) -> list[Json]:
    if not report.get(key):
        raise WarpglassError(report["message"], report["status"])
    return list(report[key])


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="warpglass-") as folder:
        yield Path(folder)


def source_path(source: Source, folder: Path, name: str) -> Path:
    if not isinstance(source, str):
        return Path(source).absolute()
    if source.endswith((".cu", ".toml")) and len(source.splitlines()) == 1:
        return Path(source).absolute()
    (folder / name).write_text(source, encoding="utf-8")
    return folder / name


def extent_text(extent: Extent) -> str:
    return ", ".join(map(str, extent)) if isinstance(extent, list | tuple) else str(extent)


def launch_texts(grid: Extent | None, block: Extent | None, shared: int | str | None) -> dict[str, str]:
    given = {"grid": grid, "block": block, "shared": shared}
    return {key: extent_text(value) for key, value in given.items() if value is not None}


def option_words(**options: object) -> list[str]:
    return [f"--{name}={value}" for name, value in options.items() if value is not None]


def reported(
    command: str, words: Sequence[str], folder: Path, page: bool, echo: tuple[Writer, Writer] | None = None
) -> Result:
    """Runs `run` or `exec`, with the report going to files, so that the output can be shown as it comes."""
    json_file, page_file = folder / "report.json", folder / "report.html"
    output, errors = (Transcript(write) for write in echo or (None, None))
    reports = option_words(report=json_file) + option_words(report=page_file if page else None)
    running = Command([program(), command, "--quiet", *reports, *words], output.write, errors.write)
    status = running.wait()
    if not json_file.exists():
        if running.was_interrupted:
            raise KeyboardInterrupt
        raise WarpglassError(errors.getvalue().strip() or f"warpglass ended with {status}.", "bad-argument")
    raw = json.loads(json_file.read_bytes())
    if command == "exec":
        raw |= {"stdout": output.getvalue(), "stderr": errors.getvalue()}
    result = Result(raw, page=page_file.read_text(encoding="utf-8") if page_file.exists() else None)
    if running.was_interrupted:
        raise Interrupted(result)
    if result.status not in STATUSES_WITH_RESULT:
        raise RunError(result)
    return result


def run(
    source: Source,
    args: Mapping[str, object] | None = None,
    *,
    kernel: str | None = None,
    grid: Extent | None = None,
    block: Extent | None = None,
    shared: int | str | None = None,
    symbols: Mapping[str, object] | None = None,
    device: str | int = "sim",
    check: bool = True,
    profile: bool = False,
    timeout: float | None = None,
    page: bool = False,
    flags: Sequence[str] = (),
) -> Result:
    """Runs a kernel, or an experiment file, as `warpglass run` does. The arrays in `args` stay as they are.

    A fault or a finding is in the result. What keeps the kernel from running raises a `WarpglassError`.
    """
    # NumPy takes longer to import than the `warpglass` command, which loads this module too, takes to run.
    from warpglass.values import ValueWriter, load_arrays

    with scratch_folder() as folder:
        results = folder / "results"
        results.mkdir()
        values = ValueWriter(folder)
        words = [
            str(source_path(source, folder, "kernel.cu")),
            f"--save-all={results}",
            "-I",
            os.getcwd(),
            *flags,
        ]
        words += option_words(
            kernel=kernel, device=device, timeout=timeout, **launch_texts(grid, block, shared)
        )
        words += [f"--arg={values.assignment(name, value)}" for name, value in (args or {}).items()]
        words += [f"--symbol={name}={values.text(value)}" for name, value in (symbols or {}).items()]
        words += ["--no-check"] * (not check) + ["--profile"] * profile
        result = reported("run", words, folder, page)
        result.arrays.update(load_arrays(results))
        result.arrays.update(
            {name: result[first] for name, first in values.aliases.items() if first in result.arrays}
        )
        return result


def execute(
    source: Source | Sequence[Source],
    arguments: Sequence[object] = (),
    *,
    device: str | int = "sim",
    check: bool = True,
    timeout: float | None = None,
    page: bool = False,
    flags: Sequence[str] = (),
    echo: tuple[Writer, Writer] | None = None,
) -> Result:
    """Builds and runs a whole program, as `warpglass exec` does. `flags` may be its own, or nvcc's.

    `echo` is two functions, which get the program's output and its errors as they come.
    """
    with scratch_folder() as folder:
        sources = [source] if isinstance(source, str | os.PathLike) else source
        words = [
            str(source_path(each, folder, f"program{index or ''}.cu")) for index, each in enumerate(sources)
        ]
        words += [
            *option_words(device=device, timeout=timeout),
            *["--no-check"] * (not check),
            f"-I{os.getcwd()}",
            *flags,
        ]
        return reported("exec", [*words, "--", *map(str, arguments)], folder, page, echo)


def devices() -> list[Device]:
    """The GPUs and the simulator."""
    return [from_json(Device, each) for each in require(query("devices"), "devices")]


def lesson_named(lesson: str | os.PathLike[str]) -> Json:
    found = require(query("lessons", os.fspath(lesson)), "lessons")
    if len(found) > 1:
        raise WarpglassError(f"{lesson} is a course. Name one of its lessons.", "bad-argument")
    return found[0]


def check_lesson(
    lesson: str | os.PathLike[str],
    source: Source,
    *,
    grid: Extent | None = None,
    block: Extent | None = None,
    shared: int | str | None = None,
) -> Grade:
    """Checks your own answer to a lesson, given by its id or its folder. Its host code runs with your rights.

    The launch counts only where it is the exercise. For others' answers there is `warpglass grade`.
    """
    with scratch_folder() as folder:
        answer = source_path(source, folder, "answer.cu")
        if launch := launch_texts(grid, block, shared):
            if answer.parent != folder:
                shutil.copy(answer, folder / "answer.cu")
            lines = [f"{key} = {json.dumps(text)}" for key, text in launch.items()]
            answer = folder / "answer.warp.toml"
            answer.write_text("\n".join(["version = 1", "[[launch]]", *lines]), encoding="utf-8")
        report = query("grade", os.fspath(lesson), str(answer), "--no-reports", "--no-sandbox")
        return from_json(Grade, require(report, "grades")[0])

"""`%%cuda`, and nvcc4jupyter's magics for groups of files."""

import argparse
import functools
import html
import re
import shlex
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.display import display

from warpglass import api
from warpglass.magic_flags import cell_parser, group_parser, with_program_flags
from warpglass.notebook_arrays import bind_parameters, store_results
from warpglass.process import Command
from warpglass.results import Grade, Result, WarpglassError

SHARED_GROUP = "shared"


class CellFailed(Exception):
    """Stops "Run All". The report above it has the details, so it has no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def show_output(text: str) -> None:
    print(text, end="", flush=True)


def show_errors(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)


def show_grade(grade: Grade) -> None:
    inputs = f" With {grade.inputs}." if grade.inputs else ""
    text = f"✓ Passed. {grade.message}" if grade.passed else f"✗ Not yet. {grade.message}{inputs}"
    style = f"padding: .5rem .8rem; color: white; background: {'#0b7a6b' if grade.passed else '#c4321c'}"
    display({"text/plain": text, "text/html": f'<div style="{style}">{html.escape(text)}</div>'}, raw=True)


def shown(run: Callable[[], Result]) -> Result:
    """Shows the report however the run ends."""
    try:
        result = run()
    except api.Interrupted as interruption:
        display(interruption.result)
        raise CellFailed("Interrupted.") from None
    except api.RunError as error:
        result = error.result
    display(result)
    return result


def failure_of(result: Result) -> str | None:
    return None if result.succeeded else result.message


class CudaMagics:
    def __init__(self, shell: Any) -> None:  # noqa: ANN401
        self._shell = shell
        self._scratch = tempfile.TemporaryDirectory(prefix="warpglass-")
        self._folder = Path(self._scratch.name)

    def register(self) -> None:
        for magic in (self.cuda, self.cuda_group_save):
            self._shell.register_magic_function(magic, "cell")
        for line_magic in (self.cuda_group_run, self.cuda_group_delete):
            self._shell.register_magic_function(line_magic, "line")

    def cuda(self, line: str, cell: str) -> None:
        """Runs the cell as a program if it has a main(), and else its kernel on the notebook's variables."""
        options = cell_parser().parse_line(line)
        # With this first line, the report's numbers are the cell's.
        source = f"// %%cuda\n{cell}"
        path = self._folder / "cell.cu"
        path.write_text(source, encoding="utf-8")
        if options.lesson:
            self._finish(lambda: self._answer_lesson(source, options), options)
        elif options.kernel is None and re.search(r"\bmain\s*\(", cell):
            self._finish(lambda: self._run_program([path], options), options)
        else:
            self._finish(lambda: self._run_kernel(path, options), options)

    def cuda_group_save(self, line: str, cell: str) -> None:
        """Keeps the cell as a file of a group. Every program gets the files of the group "shared"."""
        parser = group_parser("%%cuda_group_save")
        parser.add_argument("-n", "--name", required=True)
        options = parser.parse_line(line)
        if "/" in options.name or not options.name.endswith((".cu", ".cuh", ".h", ".hpp")):
            raise UsageError("The name must be that of a .cu file or of a header, with no folder.")
        folder = self._group(options.group)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / options.name).write_text(f"// %%cuda_group_save\n{cell}", encoding="utf-8")

    def cuda_group_run(self, line: str) -> None:
        """Builds a group's files into one program, and runs it."""
        options = with_program_flags(group_parser("%cuda_group_run")).parse_line(line)
        sources = sorted(self._group(options.group).glob("*.cu"))
        if not sources:
            raise UsageError(f"The group {options.group} has no .cu file.")
        self._finish(lambda: self._run_program(sources, options), options)

    def cuda_group_delete(self, line: str) -> None:
        """Forgets a group's files."""
        shutil.rmtree(
            self._group(group_parser("%cuda_group_delete").parse_line(line).group), ignore_errors=True
        )

    def _group(self, name: str) -> Path:
        if "/" in name or name in ("", ".", ".."):
            raise UsageError(f"{name!r} cannot be the name of a group.")
        return self._folder / "groups" / name

    @functools.cached_property
    def _best_device(self) -> str:
        gpus = [device for device in api.devices() if not device.simulated]
        return max(gpus, key=lambda gpu: float(gpu.raw["compute_capability"])).id if gpus else "sim"

    def _device(self, options: argparse.Namespace) -> str:
        return self._best_device if options.device == "auto" else str(options.device)

    def _compiler_flags(self, options: argparse.Namespace) -> list[str]:
        return [*shlex.split(options.compiler_args), f"-I{self._group(SHARED_GROUP)}"]

    def _finish(self, work: Callable[[], str | None], options: argparse.Namespace) -> None:
        """`work` returns what has failed, which it has shown already."""
        start = time.monotonic()
        try:
            failure = work()
        except WarpglassError as error:
            raise CellFailed(str(error)) from None
        if options.timeit:
            print(f"The cell took {time.monotonic() - start:.2f} s, with building and reporting.")
        if failure and not options.no_raise_error:
            raise CellFailed(failure)

    def _run_program(self, sources: list[Path], options: argparse.Namespace) -> str | None:
        sources = list(dict.fromkeys([*sources, *sorted(self._group(SHARED_GROUP).glob("*.cu"))]))
        device = self._device(options)
        if options.profile:
            tool = options.profiler.value
            if not device.startswith("sim") and shutil.which(tool) and shutil.which("nvcc"):
                return self._profile(sources, options)
            show_errors(f"{tool} needs a GPU and NVIDIA's toolkit, so it was not run. The report follows.\n")
        execute = functools.partial(
            api.execute,
            sources,
            shlex.split(options.args),
            device=device,
            check=not options.no_check,
            timeout=options.timeout,
            page=True,
            flags=self._compiler_flags(options),
            echo=(show_output, show_errors),
        )
        return failure_of(shown(execute))

    def _profile(self, sources: list[Path], options: argparse.Namespace) -> str | None:
        """NVIDIA's profilers want the program to themselves."""
        executable = str(self._folder / "profiled")
        for words in (
            [
                "nvcc",
                "-arch=native",
                "-I.",
                *self._compiler_flags(options),
                *map(str, sources),
                "-o",
                executable,
            ],
            [
                options.profiler.value,
                *shlex.split(options.profiler_args),
                executable,
                *shlex.split(options.args),
            ],
        ):
            if status := Command(words, show_output, show_errors).wait():
                return f"{words[0]} ended with status {status}."
        return None

    def _run_kernel(self, path: Path, options: argparse.Namespace) -> str | None:
        flags = self._compiler_flags(options)
        namespace = self._shell.user_ns
        bindings = bind_parameters(path, options.kernel, flags, options.arg, namespace)
        run = functools.partial(
            api.run,
            path,
            bindings.values,
            kernel=options.kernel,
            grid=options.grid,
            block=options.block,
            shared=options.shared,
            symbols=bindings.symbols,
            device="sim" if options.profile else self._device(options),
            check=not options.no_check,
            timeout=options.timeout,
            page=True,
            flags=flags,
        )
        result = shown(run)
        if result.succeeded and (changed := store_results(result, bindings, namespace)):
            print(f"Updated {', '.join(changed)}.")
        return failure_of(result)

    def _answer_lesson(self, source: str, options: argparse.Namespace) -> str | None:
        """Runs it on the starter's inputs, in a copy of the lesson's folder, and then checks it."""
        lesson = api.lesson_named(options.lesson)
        launch = {"grid": options.grid, "block": options.block, "shared": options.shared}
        with api.scratch_folder() as folder:
            shutil.copytree(lesson["folder"], folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
            path = folder / Path(lesson["starter"]).name
            path.write_text(source, encoding="utf-8")
            if lesson["program"]:
                arguments = shlex.split(options.args or lesson["arguments"])
                shown(
                    lambda: api.execute(
                        path,
                        arguments,
                        page=True,
                        flags=lesson["nvcc_flags"],
                        echo=(show_output, show_errors),
                    )
                )
            else:
                shown(lambda: api.run(path.with_suffix(".warp.toml"), page=True, **launch))
        grade = api.check_lesson(options.lesson, source, **launch)
        show_grade(grade)
        return None if grade.passed else "The answer has not passed yet."

import shutil
import subprocess
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from support import PROGRAM, SAXPY, solution_of

from warpglass.api import lesson_named


class Notebook:
    """A real kernel, as a front end talks to it."""

    def __init__(self):
        self.manager, self.client = start_new_kernel()
        self.run("%load_ext warpglass")

    def run(self, cell, on_text=lambda text: None):
        """Returns whether it succeeded, and what it has shown."""
        shown = []

        def take(message):
            content = message["content"]
            shown.append(
                content.get("text", "")
                + "".join(content.get("traceback", []))
                + "".join(content.get("data", {}).values())
            )
            on_text(content.get("text", ""))

        reply = self.client.execute_interactive(cell, output_hook=take, timeout=300)
        return reply["content"]["status"] == "ok", "".join(shown)

    def passes(self, cell):
        succeeded, shown = self.run(cell)
        assert succeeded, shown
        return shown

    def fails(self, cell, **options):
        succeeded, shown = self.run(cell, **options)
        assert not succeeded
        return shown


@pytest.fixture
def notebook():
    opened = Notebook()
    yield opened
    opened.client.stop_channels()
    opened.manager.shutdown_kernel(now=True)


def test_a_kernel_uses_and_updates_the_notebooks_arrays(notebook):
    notebook.passes("import numpy; n = 100; x = numpy.arange(n) / 3; total = alias = numpy.ones(n, 'f4')")
    shown = notebook.passes(f'%%cuda --grid "ceil(n / 32)" --block 32 --arg a=3 --arg y=total\n{SAXPY}')
    assert "Updated total." in shown and "<svg" in shown
    notebook.passes("assert numpy.allclose(alias, numpy.arange(n) + 1) and x[1] == 1 / 3")


def test_nvcc4jupyters_groups_and_flags(notebook):
    notebook.passes("from warpglass import set_defaults; set_defaults(compiler_args='-DBASE=40')")
    notebook.passes('%%cuda_group_save -n "answer.h" -g "shared"\nint answer();')
    notebook.passes(
        '%%cuda_group_save --name "answer.cu" --group "shared"\nint answer() { return BASE + 2; }'
    )
    main = '#include <cstdio>\n#include "answer.h"\nint main() { printf("is %d", answer()); }'
    notebook.passes(f'%%cuda_group_save -n "main.cu" -g "mine"\n{main}')
    assert "is 42" in notebook.passes('%cuda_group_run -g "mine"')
    assert "is 7" in notebook.passes(f'%%cuda -t -c "-DBASE=5 --optimize 3"\n{main}')
    notebook.passes('%cuda_group_delete -g "shared"')
    assert "answer.h" in notebook.fails('%cuda_group_run -g "mine"')


def test_no_failure_is_silent(notebook):
    assert "line 2" in notebook.fails("%%cuda\nint main() { oops; }").lower()
    assert "status 7" in notebook.fails("%%cuda\n" + PROGRAM.replace("return cudaFree(device)", "return 7"))
    assert "--nonsense" in notebook.fails("%%cuda --nonsense\nint main() {}")
    wrong = PROGRAM.replace(">>>(device)", ">>>(host)")
    assert "wrong-memory" in notebook.fails(f"%%cuda --device sim\n{wrong}")
    assert "wrong-memory" in notebook.passes(f"%%cuda --device sim --no-raise-error\n{wrong}")


def test_output_comes_at_once_and_an_interrupt_names_the_line(notebook):
    endless = """%%cuda --device sim
        #include <cstdio>
        int main()
        {
            cudaFree(nullptr);
            puts("begun");
            for (volatile int round = 0;; round = 1) {}
        }"""
    shown = notebook.fails(
        endless, on_text=lambda text: "begun" in text and notebook.manager.interrupt_kernel()
    )
    assert "stopped" in shown and "Interrupted." in shown
    assert "6 2" in notebook.passes(f"%%cuda\n{PROGRAM}")


def answer_cell(path):
    notebook = nbformat.read(path, as_version=nbformat.NO_CONVERT)
    nbformat.validate(notebook)
    assert "](show:" not in str(notebook) and "](diagram.svg" not in str(notebook)
    return next(cell.source for cell in notebook.cells if cell.id == "answer")


def test_the_course_as_notebooks(command, notebook, home):
    subprocess.run([command, "lessons", "notebooks", "-o", "course"], check=True)
    cells = {path.stem.partition("-")[2]: answer_cell(path) for path in (home / "course").iterdir()}
    assert len(cells) == len(list(Path(lesson_named("hello")["folder"]).parent.glob("*/lesson.md")))
    for lesson in ("guards", "copies"):
        assert "Not yet" in notebook.fails(cells[lesson])
        assert "Passed" in notebook.passes(cells[lesson].partition("\n")[0] + "\n" + solution_of(lesson))
    assert subprocess.run([command, "lessons", "notebooks", "-o", "course"], check=False).returncode == 2


def test_an_own_lesson_goes_along_without_its_solution(command, notebook, home):
    shutil.copytree(lesson_named("guards")["folder"], home / "own/1-mine")
    subprocess.run([command, "lessons", "notebooks", "own", "-o", "course"], check=True)
    assert not list((home / "course").rglob("solution*"))
    shutil.rmtree(home / "own")
    notebook.passes("%cd course")
    first_line = answer_cell(home / "course/1-mine.ipynb").partition("\n")[0]
    assert "Passed" in notebook.passes(f"{first_line}\n{solution_of('guards')}")

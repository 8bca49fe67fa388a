import importlib.metadata
import json
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from support import PROGRAM, SAXPY

CHECKOUT = Path(__file__).resolve().parents[2]


def on_a_bare_computer(*words):
    """With no toolkit and no checkout, and with a PATH that knows nothing of the environment."""
    hidden = {
        CHECKOUT,
        *(path.resolve() for folder in ("/usr/local", "/opt") for path in Path(folder).glob("cuda*")),
    }
    masks = [word for folder in hidden if folder.is_dir() for word in ("--tmpfs", folder)]
    sandbox = ["bwrap", "--dev-bind", "/", "/", *masks, "--setenv", "PATH", "/usr/bin:/bin"]
    return json.loads(subprocess.run([*sandbox, *words], stdout=subprocess.PIPE, check=False).stdout)


def test_kernels_and_programs_need_no_toolkit(command, home):
    (home / "saxpy.cu").write_text(SAXPY)
    (home / "twice.cu").write_text("#include <thrust/version.h>\n#include <curand_kernel.h>\n" + PROGRAM)
    compilers = on_a_bare_computer(command, "devices", "--json")["compilers"]
    assert compilers[0]["path"].startswith(sys.prefix)

    values = ["--arg=n=2", "--arg=a=3", "--arg=x=[1, 2]", "--arg=y=[1, 1]"]
    kernel = on_a_bare_computer(command, "run", "saxpy.cu", "--block=2", *values, "--json")
    assert kernel["buffers"][1]["values"] == [4, 7]

    program = on_a_bare_computer(command, "exec", "--json", "twice.cu")
    assert (program["status"], program["stdout"]) == ("ok", "6 2\n"), program["message"]


def test_the_window_is_a_wheel_apart():
    files = {
        name: set(map(str, importlib.metadata.files(name))) for name in ("warpglass", "warpglass-window")
    }
    assert not files["warpglass"] & files["warpglass-window"]
    assert not [file for file in files["warpglass"] if "Qt6Gui" in file or "warpglass-gui" in file]
    for name in files:
        assert "manylinux" in importlib.metadata.distribution(name).read_text("WHEEL")


@pytest.mark.skipif(platform.libc_ver()[1] != "2.36", reason="A newer system builds for itself.")
def test_the_command_line_suits_ubuntu_22():
    assert "manylinux_2_36" not in importlib.metadata.distribution("warpglass").read_text("WHEEL")


def test_the_versions_agree(command):
    printed = subprocess.check_output([command, "--version"], text=True).split()[-1]
    assert (
        importlib.metadata.version("warpglass") == importlib.metadata.version("warpglass-window") == printed
    )

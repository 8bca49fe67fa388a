"""Starts the native program that the wheel holds."""

import os
import shutil
import signal
import sys
from pathlib import Path
from typing import Any

NATIVE = Path(__file__).parent / "native"


def program() -> str:
    return os.environ.get("WARPGLASS_PROGRAM") or str(NATIVE / "bin/warpglass")


def main() -> None:
    """The `warpglass` command."""
    os.environ.setdefault("WARPGLASS_PYTHON", sys.executable)
    # Python ignores these, and a user's program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program(), [program(), *sys.argv[1:]])


def jupyter_tile() -> dict[str, Any]:
    """Tells jupyter-server-proxy how to start the window, which then ends with Jupyter."""
    return {
        "command": ["setpriv", "--pdeathsig=TERM", program(), "web", "--socket={unix_socket}"],
        "environment": {"WARPGLASS_PYTHON": sys.executable},
        "unix_socket": True,
        "timeout": 60,
        "launcher_entry": {
            "title": "Warpglass",
            "enabled": (NATIVE / "bin/warpglass-gui").exists() and shutil.which("Xtigervnc") is not None,
            "icon_path": str(NATIVE / "share/warpglass/warpglass.svg"),
        },
    }

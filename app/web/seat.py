"""One person's X server with VNC, its window manager and the window. No other user can reach them."""

import asyncio
import os
import secrets
import struct
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHORTEST_LIFE_SECONDS = 3
SECONDS_TO_END = 5


class SeatError(Exception):
    pass


def authority_record(cookie: bytes) -> bytes:
    """An entry of an Xauthority file that holds for any display."""
    any_family = struct.pack(">H", 0xFFFF)
    parts = (b"", b"", b"MIT-MAGIC-COOKIE-1", cookie)
    return any_family + b"".join(struct.pack(">H", len(part)) + part for part in parts)


class Seat:
    def __init__(self, window: Path, folder: Path) -> None:
        self.folder = folder
        self.scale: float | None = None
        """Pixels to a CSS pixel. The first browser sets it, and the window keeps it."""
        self.ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._window = window
        self._scratch = tempfile.TemporaryDirectory(prefix="warpglass-seat-")
        self._private = Path(self._scratch.name)
        self._environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        self._processes: list[asyncio.subprocess.Process] = []
        self._tasks: list[asyncio.Task[None]] = []
        self.vnc_socket = self._private / "vnc"

    async def start(self) -> None:
        authority = self._private / "Xauthority"
        authority.write_bytes(authority_record(secrets.token_bytes(16)))
        server = await self._spawn(
            *(
                "Xtigervnc",
                "-displayfd",
                "1",
                "-auth",
                authority,
                "-nolisten",
                "tcp",
                "-nolisten",
                "local",
                "-noreset",
            ),
            *(
                "-rfbport",
                "-1",
                "-rfbunixpath",
                self.vnc_socket,
                "-rfbunixmode",
                "0600",
                "-SecurityTypes",
                "None",
            ),
            *("-AlwaysShared", "-SendPrimary=0", "-SetPrimary=0", "-MaxCutText", "16777216"),
            *("-geometry", "1366x768", "-depth", "24", "-dpi", "96"),
            output=asyncio.subprocess.PIPE,
        )
        number = (await server.stdout.readline()).decode().strip() if server.stdout else ""
        if not number.isdigit():
            raise self._failure("TigerVNC")
        os.chmod(f"/tmp/.X11-unix/X{number}", 0o600)
        self._environment |= {"DISPLAY": f":{number}", "XAUTHORITY": str(authority), "QT_QPA_PLATFORM": "xcb"}
        manager = await self._spawn("openbox", "--sm-disable", "--config-file", HERE / "openbox.xml")
        for name, process in (("TigerVNC", server), ("Openbox", manager)):
            self._tasks.append(asyncio.create_task(self._watch(name, process)))

    def show_window(self, scale: float) -> float:
        """Starts it, unless it has been started. Returns its scale."""
        if self.scale is None:
            self.scale = scale
            self._environment["QT_SCALE_FACTOR"] = f"{scale:g}"
            self._tasks.append(asyncio.create_task(self._keep_window()))
        return self.scale

    def end(self, error: SeatError | None = None) -> None:
        if not self.ended.done():
            self.ended.set_exception(error) if error else self.ended.set_result(None)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        for process in reversed(self._processes):
            if process.returncode is None:
                process.terminate()
                await asyncio.wait([asyncio.create_task(process.wait())], timeout=SECONDS_TO_END)
        self._scratch.cleanup()

    async def _spawn(self, *words: str | Path, output: int | None = None) -> asyncio.subprocess.Process:
        """The system ends the process if this one is killed."""
        with (self._private / "log").open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                "setpriv",
                "--pdeathsig=TERM",
                *words,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=output or log,
                stderr=log,
                cwd=self.folder,
                env=self._environment,
                start_new_session=True,
            )
        self._processes.append(process)
        return process

    def _failure(self, name: str) -> SeatError:
        log = (self._private / "log").read_text(errors="replace")
        return SeatError(f"{name} has ended. The last messages were:\n{log[-1500:].strip()}")

    async def _watch(self, name: str, process: asyncio.subprocess.Process) -> None:
        await process.wait()
        self.end(self._failure(name))

    async def _keep_window(self) -> None:
        """A tab with nothing in it would be a dead end, so a window that is closed opens again."""
        while True:
            start = time.monotonic()
            status = await (await self._spawn(self._window)).wait()
            if status != 0 and time.monotonic() - start < SHORTEST_LIFE_SECONDS:
                self.end(self._failure("The window"))
                return

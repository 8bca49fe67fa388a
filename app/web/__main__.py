"""Serves Warpglass's window to a browser. `warpglass web` starts this, and has checked its arguments."""

import argparse
import asyncio
import os
import secrets
import shutil
import signal
import sys
from importlib.util import find_spec
from pathlib import Path

from seat import Seat, SeatError

LACKS_SOMETHING = 3
NOVNC = Path(os.environ.get("WARPGLASS_NOVNC", "/usr/share/novnc"))


def missing_packages() -> list[str]:
    found = {
        "tigervnc-standalone-server": shutil.which("Xtigervnc"),
        "openbox": shutil.which("openbox"),
        "util-linux": shutil.which("setpriv"),
        "novnc": (NOVNC / "core/rfb.js").exists(),
        "python3-tornado": find_spec("tornado"),
    }
    return [package for package, part in found.items() if not part]


async def serve(options: argparse.Namespace, seat: Seat) -> None:
    # Only now is it known to be installed.
    from server import make_application
    from tornado import httpserver, netutil

    if options.socket:
        prefix, sockets = "", [netutil.bind_unix_socket(options.socket, mode=0o600)]
    else:
        prefix, sockets = f"/{secrets.token_hex(24)}", netutil.bind_sockets(options.port, options.address)
    await seat.start()
    httpserver.HTTPServer(make_application(prefix, seat, NOVNC)).add_sockets(sockets)
    if prefix:
        host = "127.0.0.1" if options.address in ("0.0.0.0", "::") else options.address
        host = f"[{host}]" if ":" in host else host
        print(f"http://{host}:{sockets[0].getsockname()[1]}/{prefix[1:]}/", flush=True)
        print("Open that link. Whoever has it can work as you. Ctrl-C ends the window.", file=sys.stderr)
    await seat.ended


async def run(options: argparse.Namespace) -> None:
    seat = Seat(options.window, options.folder.resolve())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, seat.end)
    try:
        await serve(options, seat)
    finally:
        await seat.close()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, kind in {"window": Path, "folder": Path, "address": str, "port": int, "socket": str}.items():
        parser.add_argument(f"--{name}", type=kind, required=True)
    try:
        if missing := missing_packages():
            raise SeatError(
                f"Something is not installed. On Debian and Ubuntu: sudo apt install {' '.join(missing)}"
            )
        asyncio.run(run(parser.parse_args()))
    except (SeatError, OSError) as error:
        print(f"warpglass: The window cannot be served. {error}", file=sys.stderr)
        return LACKS_SOMETHING
    return 0


if __name__ == "__main__":
    sys.exit(main())

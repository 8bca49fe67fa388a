"""The page, the bridge from its WebSocket to VNC, and the files that are brought in and taken out."""

import asyncio
import hmac
import os
import tempfile
from collections.abc import Awaitable
from http import HTTPStatus
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from seat import Seat
from tornado import web, websocket

PAGE = Path(__file__).resolve().parent / "page"
MOST_UPLOAD_BYTES = 2 << 30
MOST_LISTED_FILES = 1000


class Guarded(web.RequestHandler):
    """Refuses what another site's page asks for. The token is in every path, so no cookie can leak it."""

    @property
    def seat(self) -> Seat:
        seat: Seat = self.settings["seat"]
        return seat

    def set_default_headers(self) -> None:
        self.set_header("Referrer-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-cache")
        self.set_header(
            "Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'"
        )

    def check_origin(self, origin: str) -> bool:
        # A page cannot set X-Forwarded-Host, so only a proxy has.
        hosts = [self.request.headers.get(name, "").lower() for name in ("Host", "X-Forwarded-Host")]
        return urlsplit(origin).netloc.lower() in set(hosts) - {""}

    def prepare(self) -> Awaitable[None] | None:
        if not hmac.compare_digest(self.path_kwargs.pop("prefix").encode(), self.settings["prefix"].encode()):
            raise web.HTTPError(403)
        if "Origin" in self.request.headers and not self.check_origin(self.request.headers["Origin"]):
            raise web.HTTPError(403)
        return None

    def write_error(self, status_code: int, **kwargs: Any) -> None:  # noqa: ANN401
        error = kwargs.get("exc_info", (None, None))[1]
        reasons = {403: "Use the whole link that `warpglass web` has printed."}
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(
            error.strerror
            if isinstance(error, OSError)
            else reasons.get(status_code, HTTPStatus(status_code).phrase)
        )


class Static(Guarded, web.StaticFileHandler):
    pass


class Download(Static):
    """Never shown, since a student's page would run with this one's rights."""

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Content-Disposition", "attachment")

    def compute_etag(self) -> None:
        """Tornado would remember it, though these files change."""


class Window(Guarded):
    def post(self) -> None:
        scale = float(self.get_query_argument("scale", None) or 1)
        self.finish({"scale": self.seat.show_window(scale if 1 <= scale <= 4 else 1)})


class Listing(Guarded):
    def get(self) -> None:
        names: list[str] = []
        for folder, subfolders, files in os.walk(self.seat.folder):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            place = Path(folder).relative_to(self.seat.folder)
            names += [str(place / name) for name in sorted(files) if not name.startswith(".")]
            if len(names) > MOST_LISTED_FILES:
                break
        self.finish(
            {
                "folder": str(self.seat.folder),
                "files": names[:MOST_LISTED_FILES],
                "cut": len(names) > MOST_LISTED_FILES,
            }
        )


@web.stream_request_body
class Upload(Guarded):
    """The file appears whole or not at all, and replaces another only with `?replace=1`."""

    def prepare(self) -> None:
        super().prepare()
        name = self.path_kwargs["name"]
        if "/" in name or name.startswith("."):
            raise web.HTTPError(400)
        self.request.connection.set_max_body_size(MOST_UPLOAD_BYTES)  # type: ignore[union-attr]
        self._failure: OSError | None = None
        self._partial = tempfile.NamedTemporaryFile(dir=self.seat.folder, prefix=".upload-")

    def data_received(self, chunk: bytes) -> None:
        try:
            self._partial.write(chunk)
        except OSError as error:
            self._failure = error

    def put(self, name: str) -> None:
        target = self.seat.folder / name
        with self._partial as partial:
            if self._failure:
                raise self._failure
            if os.path.lexists(target) and not self.get_query_argument("replace", ""):
                raise web.HTTPError(409)
            partial.flush()
            os.fsync(partial.fileno())
            os.replace(partial.name, target)
            # So that closing finds something to delete.
            Path(partial.name).touch()


class Vnc(Guarded, websocket.WebSocketHandler):
    _writer: asyncio.StreamWriter | None = None

    async def open(self, *_args: str, **_kwargs: str) -> None:
        reader, self._writer = await asyncio.open_unix_connection(self.seat.vnc_socket)
        self._relay = asyncio.create_task(self._pass_on(reader))

    async def _pass_on(self, reader: asyncio.StreamReader) -> None:
        try:
            while data := await reader.read(1 << 18):
                await self.write_message(data, binary=True)
        except (websocket.WebSocketClosedError, ConnectionError):
            pass  # The other side has gone, which is how it always ends.
        self.close()

    def on_message(self, message: str | bytes) -> None:
        if self._writer and isinstance(message, bytes):
            self._writer.write(message)

    def on_close(self) -> None:
        if self._writer:
            self._writer.close()


def make_application(prefix: str, seat: Seat, novnc: Path) -> web.Application:
    """`prefix` is "/TOKEN", or empty behind a proxy."""
    start = "(?P<prefix>/[^/]*|)" if prefix else "(?P<prefix>)"
    return web.Application(
        [
            (f"{start}/vnc", Vnc),
            (f"{start}/window", Window),
            (f"{start}/files", Listing),
            (f"{start}/in/(?P<name>[^/]+)", Upload),
            (f"{start}/out/(?P<path>.+)", Download, {"path": str(seat.folder)}),
            (f"{start}/novnc/(?P<path>.+)", Static, {"path": str(novnc)}),
            (f"{start}/(?P<path>[^/]*)", Static, {"path": str(PAGE), "default_filename": "index.html"}),
        ],
        prefix=prefix,
        seat=seat,
        # Paths hold the token.
        log_function=lambda handler: None,
        websocket_max_message_size=32 << 20,
        websocket_ping_interval=20,
    )

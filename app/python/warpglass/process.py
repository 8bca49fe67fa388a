"""Runs a command, passes its output on as it comes, and lets it finish its report after Ctrl-C."""

import codecs
import io
import os
import pty
import selectors
import signal
import subprocess
import time
import tty
from collections.abc import Callable, Sequence

Writer = Callable[[str], object]

# Ctrl-C in a terminal, and Jupyter's interrupt, reach the command by themselves.
# A second one would cost its report.
SECONDS_BEFORE_FORWARDING = 3
POLL_SECONDS = 0.1


class Transcript(io.StringIO):
    """Keeps what is written, and passes it on."""

    def __init__(self, echo: Writer | None) -> None:
        super().__init__(newline="")
        self._echo = echo

    def write(self, text: str) -> int:
        if self._echo:
            self._echo(text)
        return super().write(text)


class Command:
    """Its standard output is a terminal, since the C library holds back what goes to a pipe."""

    def __init__(self, words: Sequence[str], on_output: Writer, on_errors: Writer) -> None:
        self.was_interrupted = False
        self._streams = selectors.DefaultSelector()
        output, terminal = pty.openpty()
        errors, pipe = os.pipe()
        tty.setraw(terminal)
        for descriptor, write in ((output, on_output), (errors, on_errors)):
            decoder = codecs.getincrementaldecoder("utf-8")("replace")
            self._streams.register(descriptor, selectors.EVENT_READ, (decoder, write))
        try:
            self._process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=terminal, stderr=pipe)
        finally:
            os.close(terminal)
            os.close(pipe)

    def wait(self) -> int:
        """Returns its exit status. No process is left, whatever is raised."""
        try:
            try:
                self._pass_on(until=float("inf"))
            except KeyboardInterrupt:
                self.was_interrupted = True
                self._pass_on(until=time.monotonic() + SECONDS_BEFORE_FORWARDING)
                self._process.send_signal(signal.SIGINT)
                self._pass_on(until=float("inf"))
            return self._process.wait()
        finally:
            self._process.kill()
            self._process.wait()
            for descriptor in list(self._streams.get_map()):
                self._close(self._streams.get_key(descriptor).fd)
            self._streams.close()

    def _pass_on(self, until: float) -> None:
        while self._streams.get_map() and time.monotonic() < until:
            has_ended = self._process.poll() is not None
            ready = self._streams.select(POLL_SECONDS)
            if has_ended and not ready:
                return
            for key, _ in ready:
                self._read(key)

    def _read(self, key: selectors.SelectorKey) -> None:
        decoder, write = key.data
        try:
            data = os.read(key.fd, 1 << 16)
        except OSError:  # That is how a terminal ends.
            data = b""
        if text := decoder.decode(data, final=not data):
            write(text)
        if not data:
            self._close(key.fd)

    def _close(self, descriptor: int) -> None:
        self._streams.unregister(descriptor)
        os.close(descriptor)

"""Starts the program, and holds the conversation that docs/design.md describes."""

import contextlib
import json
import queue
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from typing import Any, Self

import spillway_program
from spillway.errors import InputError, RunError, SpillwayError, Stopped
from spillway.request import Request

_BAD_INPUT = 2
_STOPPED = 75


def _note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr, flush=True)


class Process:
    """A context, which the program cannot outlive."""

    def __init__(self, command: str, request: Request, flags: Sequence[str]) -> None:
        self.directory: str | None = None
        self._request = request
        self._error: str | None = None
        self._lending_error: Exception | None = None
        self._events: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        deck = f"./{request.name}" if request.name.startswith("-") else request.name
        with contextlib.ExitStack() as resources:
            self._stdout, self._stderr = (
                resources.enter_context(tempfile.TemporaryFile()) for _ in range(2)
            )
            own, theirs = socket.socketpair()
            self._socket = resources.enter_context(own)
            self._socket.setblocking(True)
            with theirs:
                theirs.setblocking(True)
                self._child = subprocess.Popen(
                    [spillway_program.path(), command, deck, f"--caller={theirs.fileno()}", *flags],
                    stdin=subprocess.DEVNULL,
                    stdout=self._stdout,
                    stderr=self._stderr,
                    pass_fds=[theirs.fileno()],
                )
            self._resources = resources.pop_all()
        # Ctrl-C reaches only the main thread, so it cannot cut a slab short in this one.
        self._listener = threading.Thread(target=self._listen, daemon=True)

    def __enter__(self) -> Self:
        self._listener.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._resources:
            if self._child.returncode is None:
                self._stop()

    def events(self) -> Iterator[dict[str, Any]]:
        """Until the program ends. It then raises what the program's status means."""
        while (event := self._events.get()) is not None:
            yield event
        if status := self._child.wait():
            raise self._failure(status) from self._lending_error

    def printed(self) -> str:
        self._stdout.seek(0)
        return self._stdout.read().decode(errors="replace")

    def _stop(self) -> None:
        """Waits for the checkpoint, unless a second Ctrl-C comes."""
        try:
            self._child.send_signal(signal.SIGINT)
            if self.directory is not None:
                _note("stopping; Ctrl-C again quits without a checkpoint")
            status = self._child.wait()
            if self.directory is not None and status == _STOPPED:
                _note("the run has left a checkpoint, from which resume=True continues")
            elif self.directory is not None and status == 0:
                _note(f"the run is done, and spillway.open({self.directory!r}) reads it")
        finally:
            self._child.kill()
            self._child.wait()

    def _listen(self) -> None:
        try:
            message = self._request.message
            self._send(struct.pack("=Q", len(message)) + message)
            with self._socket.makefile("rb") as lines:
                for line in lines:
                    self._take(json.loads(line))
        except (OSError, ValueError):
            pass  # The program has ended in mid-sentence, and its status says why.
        finally:
            self._events.put(None)

    def _send(self, data: bytes | memoryview) -> None:
        # What a program says as it ends is still to be read.
        with contextlib.suppress(ConnectionError):
            self._socket.sendall(data, socket.MSG_NOSIGNAL)

    def _take(self, event: dict[str, Any]) -> None:
        if event["event"] == "read":
            try:
                slab = self._request.lender.read(event["array"], event["start"], event["count"])
            except Exception as error:  # noqa: BLE001 (The main thread raises it, as the cause.)
                self._lending_error = error
                self._socket.shutdown(socket.SHUT_WR)
            else:
                self._send(slab)
        elif event["event"] == "error":
            self._error = event["text"]
        elif event["event"] == "loaded":
            self.directory = event["directory"]
        else:
            self._events.put(event)

    def _failure(self, status: int) -> SpillwayError:
        if self._error is not None:
            text = self._error
        elif status == _STOPPED:
            text = " ".join(self.printed().splitlines()[-1].split())
        elif status < 0:
            text = f"the program was ended by signal {-status} ({signal.strsignal(-status)})"
            text += "; it may have run out of memory" if -status == signal.SIGKILL else ""
        else:
            self._stderr.seek(0)
            text = self._stderr.read().decode(errors="replace").strip()
        failure = {_BAD_INPUT: InputError, _STOPPED: Stopped}.get(status, RunError)(text)
        if flags := [flag for flag in ("resume", "overwrite") if f"--{flag}" in text]:
            failure.add_note("In Python, give " + " or ".join(f"{flag}=True" for flag in flags))
        return failure

"""A real server and plain clients for it. CTest names the program and the outside data."""

import base64
import contextlib
import http.client
import json
import os
import pathlib
import re
import socket
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

ROOT = pathlib.Path(__file__).resolve().parents[3]
PROGRAM = os.environ.get("TEST_PROGRAM", str(ROOT / "build/bin/sidestep"))
OUTSIDE_DATA = os.environ.get("TEST_OUTSIDE_DATA")
PATIENCE_SECONDS = 60  # It only stops a hang.

Headers = dict[str, str] | None


class Response(NamedTuple):
    status: int
    content_type: str
    body: Any  # Parsed if it is JSON, and otherwise bytes.
    headers: http.client.HTTPMessage


def main() -> None:
    """Runs the file's tests. Exit code 77 tells CTest that all were skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 * (len(result.skipped) >= result.testsRun))


def eventually(condition: Callable[[], Any]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


def temporary_folder(test: unittest.TestCase) -> pathlib.Path:
    return pathlib.Path(test.enterContext(tempfile.TemporaryDirectory()))


def environment(variables: dict[str, str]) -> dict[str, str]:
    """Ours, with no settings but these."""
    return {name: value for name, value in os.environ.items()
            if not name.startswith(("SIDESTEP_", "AGONES_"))} | variables


def sidestep(*arguments: str | pathlib.Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([PROGRAM, *arguments], env=environment(variables), text=True,
                          capture_output=True, timeout=PATIENCE_SECONDS)


def request(connection: http.client.HTTPConnection, method: str, target: str, body: Any = None,
            headers: Headers = None) -> Response:
    with contextlib.closing(connection):
        text = None if body is None else json.dumps(body)
        connection.request(method, target, text, headers or {})
        response = connection.getresponse()
        kind = response.getheader("Content-Type", "").split(";")[0]
        content = response.read()
        parsed = json.loads(content) if kind == "application/json" else content
        return Response(response.status, kind, parsed, response.headers)


class Server:
    """`sidestep serve` on free ports of loopback, until the test ends."""

    launcher: tuple[str, ...] = ()
    command: tuple[str, ...] = ("serve", "--port", "0", "--admin-port", "0")

    def __init__(self, test: unittest.TestCase, *arguments: str | pathlib.Path,
                 **variables: str) -> None:
        self.folder = temporary_folder(test)
        self._crashed = False
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [*self.launcher, PROGRAM, *self.command, *arguments],
                env=environment(variables), stderr=log)
        test.addCleanup(self._stop)
        eventually(lambda: "serving on" in self.log() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        self._public, self._admin = (re.findall(start + r" on http://(\S+:\d+)", self.log())[0]
                                     for start in ("serving", "admin"))
        self.port = int(self._public.rpartition(":")[2])
        self.admin_port = int(self._admin.rpartition(":")[2])

    def log(self) -> str:
        return (self.folder / "log").read_text()

    def public(self, method: str, target: str, body: Any = None,
               headers: Headers = None) -> Response:
        return request(self._connect(self._public), method, target, body, headers)

    def admin(self, method: str, target: str, body: Any = None,
              headers: Headers = None) -> Response:
        return request(self._connect(self._admin), method, target, body, headers)

    def dial(self, test: unittest.TestCase) -> socket.socket:
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)
        return test.enterContext(connection)

    def play(self, test: unittest.TestCase, seat: Any) -> "Player":
        return Player(self.dial(test), seat["websocket_url"])

    def finish(self) -> str:
        """Stops it as an operator would, and returns its whole log."""
        self.process.terminate()
        assert self.process.wait(PATIENCE_SECONDS) == 0, self.log()
        return self.log()

    def crash(self) -> None:
        assert self.process.poll() is None, self.log()
        self.process.kill()
        self.process.wait()
        self._crashed = True

    def _connect(self, place: str) -> http.client.HTTPConnection:
        return http.client.HTTPConnection(place, timeout=PATIENCE_SECONDS)

    def _stop(self) -> None:
        exit_code = self.process.poll()
        self.process.kill()
        self.process.wait()
        assert (self._crashed or not exit_code) and "Sanitizer" not in self.log(), self.log()


def protobuf_items(message: bytes) -> Iterator[tuple[int, Any]]:
    """Each field's number and value: a number for a varint, and otherwise bytes."""
    rest = iter(message)

    def varint(byte: int) -> int:
        return byte if byte < 0x80 else byte & 0x7F | varint(next(rest)) << 7

    for first in rest:
        number, kind = divmod(varint(first), 8)
        value = {1: 8, 5: 4}.get(kind) or varint(next(rest))
        yield number, value if kind == 0 else bytes(next(rest) for _ in range(value))


def protobuf_fields(message: bytes) -> dict[int, Any]:
    """The last value of each field."""
    return dict(protobuf_items(message))


class Player:
    """Just enough of a WebSocket client to walk, over a socket that is already connected."""

    def __init__(self, connection: socket.socket, url: str, origin: str = "") -> None:
        [(host, target)] = re.findall(r"^wss?://([^/]+)(.*)", url)
        self._connection = connection
        self._reader = connection.makefile("rb", buffering=0)
        lines = [f"GET {target} HTTP/1.1", f"Host: {host}", "Connection: Upgrade",
                 "Upgrade: websocket", "Sec-WebSocket-Version: 13",
                 f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}"]
        lines += [f"Origin: {origin}"] if origin else []
        connection.sendall("\r\n".join(lines + ["", ""]).encode())
        self.status = int(self._reader.readline().split()[1])
        while self._reader.readline().strip():
            pass

    def send(self, payload: bytes, opcode: int = 2) -> None:
        # A mask of zeros leaves the payload as it is.
        self._connection.sendall(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def walk(self, sequence: int) -> None:
        """Sends one input that pushes the stick east."""
        self.send(bytes([0x0A, 5, 0x08, sequence, 0x10, 0xFE, 0x01]))

    def snapshot(self) -> dict[int, Any]:
        while 1 not in (packet := protobuf_fields(self._packet())):
            pass
        return protobuf_fields(packet[1])

    def welcome(self) -> int:
        """Its entity. Nothing may have been read yet."""
        packet = self._packet()
        while not (messages := [value for number, value in protobuf_items(packet) if number == 3]):
            packet = self._packet()
        return int(protobuf_fields(protobuf_fields(messages[0])[1])[1])

    def last_tick(self) -> int:
        """That of the last snapshot before the server hung up, or 0."""
        tick = 0
        with contextlib.suppress(EOFError, ConnectionError):
            while True:
                tick = self.snapshot()[1]
        return tick

    def leave(self) -> None:
        self.send((1000).to_bytes(2, "big"), opcode=8)

    def drop(self) -> None:
        """Closes as a page does when it is reloaded, which keeps the seat."""
        self.send((1001).to_bytes(2, "big"), opcode=8)

    def _packet(self) -> bytes:
        while True:
            opcode, size = self._read(2)
            if size >= 126:
                size = int.from_bytes(self._read(2 if size == 126 else 8), "big")
            payload = self._read(size)
            if opcode == 0x82:
                return payload

    def _read(self, size: int) -> bytes:
        data = b""
        while len(data) < size:
            more = self._reader.read(size - len(data))
            if not more:
                raise EOFError("the server hung up")
            data += more
        return data

"""A real server and plain clients for it. CTest names the program and the outside data."""

import base64
import collections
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

ROOT = pathlib.Path(__file__).resolve().parents[3]
PROGRAM = os.environ.get("TEST_PROGRAM", str(ROOT / "build/bin/sidestep"))
OUTSIDE_DATA = os.environ.get("TEST_OUTSIDE_DATA")
PATIENCE_SECONDS = 60  # It only stops a hang.

Response = collections.namedtuple("Response", "status content_type body")


def main():
    """Runs the file's tests. Exit code 77 tells CTest that all were skipped."""
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 * (len(result.skipped) >= result.testsRun))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)
    return value


def request(connection, method, target, body=None, headers=None):
    with contextlib.closing(connection):
        connection.request(method, target, None if body is None else json.dumps(body), headers or {})
        response = connection.getresponse()
        kind = response.getheader("Content-Type", "").split(";")[0]
        content = response.read()
        parsed = json.loads(content) if kind == "application/json" else content
        return Response(response.status, kind, parsed)


class Server:
    """`sidestep serve` on free ports of loopback, until the test ends."""

    def __init__(self, test, *arguments, **variables):
        self.folder = pathlib.Path(test.enterContext(tempfile.TemporaryDirectory()))
        inherited = {name: value for name, value in os.environ.items()
                     if not name.startswith(("SIDESTEP_", "AGONES_"))}
        with open(self.folder / "log", "w") as log:
            self.process = subprocess.Popen(
                [PROGRAM, "serve", "--port", "0", "--admin-port", "0", *arguments],
                env=inherited | variables, stderr=log)
        test.addCleanup(self._stop)
        eventually(lambda: "serving on" in self.log() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log()
        self.port, self.admin_port = (
            int(re.search(start + r" on http://127\.0\.0\.1:(\d+)", self.log())[1])
            for start in ("serving", "admin"))

    def log(self):
        return (self.folder / "log").read_text()

    def public(self, *arguments, **options):
        return request(self._connect(self.port), *arguments, **options)

    def admin(self, *arguments, **options):
        return request(self._connect(self.admin_port), *arguments, **options)

    def play(self, test, seat):
        connection = socket.create_connection(("127.0.0.1", self.port), PATIENCE_SECONDS)
        return Player(test.enterContext(connection), seat["websocket_url"])

    def _connect(self, port):
        return http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)

    def _stop(self):
        exit_code = self.process.poll()
        self.process.kill()
        self.process.wait()
        assert not exit_code and "Sanitizer" not in self.log(), self.log()


def protobuf_fields(message):
    """The last value of each field: a number for a varint, and otherwise bytes."""
    rest = iter(message)

    def varint(byte):
        return byte if byte < 0x80 else byte & 0x7F | varint(next(rest)) << 7

    fields = {}
    for first in rest:
        number, kind = divmod(varint(first), 8)
        value = {1: 8, 5: 4}.get(kind) or varint(next(rest))
        fields[number] = value if kind == 0 else bytes(next(rest) for _ in range(value))
    return fields


class Player:
    """Just enough of a WebSocket client to walk, over a socket that is already connected."""

    def __init__(self, connection, url, origin=None):
        host, target = re.match(r"wss?://([^/]+)(.*)", url).groups()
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

    def send(self, payload, opcode=2):
        # A mask of zeros leaves the payload as it is.
        self._connection.sendall(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def walk(self, sequence):
        """Sends one input that pushes the stick east."""
        self.send(bytes([0x0A, 5, 0x08, sequence, 0x10, 0xFE, 0x01]))

    def snapshot(self):
        while True:
            opcode, size = self._read(2)
            if size >= 126:
                size = int.from_bytes(self._read(2 if size == 126 else 8), "big")
            payload = self._read(size)
            if opcode == 0x82 and 1 in (packet := protobuf_fields(payload)):
                return protobuf_fields(packet[1])

    def leave(self):
        self.send((1000).to_bytes(2, "big"), opcode=8)

    def _read(self, size):
        data = b""
        while len(data) < size:
            more = self._reader.read(size - len(data))
            assert more, "the server hung up"
            data += more
        return data

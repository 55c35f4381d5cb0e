"""A port that is full of connections stops nothing else, whatever the limit on descriptors."""

import contextlib
import http.server
import pathlib
import resource
import socket
import subprocess
import threading
import unittest
from typing import Any

import harness
from harness import eventually

ADMIN = {"Authorization": "Bearer token"}
SCRIPT = 'return { on_leave = function(room) room:emit("left", {}) end }'


class Receiver(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class LimitedServer(harness.Server):
    def __init__(self, test: unittest.TestCase, limit: int, *arguments: str | pathlib.Path,
                 **variables: str) -> None:
        self.launcher = ("prlimit", f"--nofile={limit}")
        super().__init__(test, *arguments, **variables)


def metric(server: harness.Server, series: str) -> float:
    lines = server.admin("GET", "/metrics").body.decode().splitlines()
    return sum(float(line.split()[-1]) for line in lines if line.startswith("sidestep_" + series))


class Descriptors(unittest.TestCase):
    def start(self, limit: int) -> harness.Server:
        receiver = self.enterContext(http.server.HTTPServer(("127.0.0.1", 0), Receiver))
        threading.Thread(target=receiver.serve_forever, args=[0.05]).start()
        self.addCleanup(receiver.shutdown)
        self.folder = harness.temporary_folder(self)
        (self.folder / "game.lua").write_text(SCRIPT)
        return LimitedServer(
            self, limit, "--map", "builtin:town.tmx", "--script", self.folder / "game.lua",
            "--data-dir", self.folder / "data", SIDESTEP_ADMIN_TOKEN="token",
            SIDESTEP_WEBHOOK_URL=f"http://127.0.0.1:{receiver.server_port}",
            SIDESTEP_WEBHOOK_SECRET="secret", SIDESTEP_LIMITS_HTTP_SECONDS="600",
            SIDESTEP_SESSIONS_TIMEOUT_SECONDS="600", SIDESTEP_DRAIN_SECONDS="0")

    def fill(self, port: int, count: int) -> None:
        """Returns when the server has seen them all, since it has turned the last away."""
        for _ in range(count):
            last = self.enterContext(
                socket.create_connection(("127.0.0.1", port), harness.PATIENCE_SECONDS))
        with contextlib.suppress(ConnectionError):
            last.recv(1)

    def recorded_bytes(self) -> int:
        return sum(file.stat().st_size for file in (self.folder / "data").iterdir())

    def survive_a_full_public_port(self, limit: int) -> None:
        server = self.start(limit)
        player = server.play(self, seat := server.public("POST", "/v1/join").body)
        player.snapshot()
        self.fill(server.port, limit + 20)

        self.assertEqual(server.admin("POST", "/v1/admin/reload", {}, ADMIN).status, 200)
        written = metric(server, "journal_bytes_total")
        kick = f"/v1/admin/players/{seat['player']}/kick"
        self.assertEqual(server.admin("POST", kick, {}, ADMIN).status, 200)
        eventually(lambda: metric(server, 'webhook_events_total{outcome="delivered"}') == 1)
        eventually(lambda: metric(server, "journal_bytes_total") > written)
        for series in ("journal_failures_total", "webhook_retries_total",
                       'http_refusals_total{cause="accept_failed"}'):
            self.assertEqual(metric(server, series), 0, series)
        self.assertIn("raise `ulimit -Hn`", server.finish())

    def test_a_full_public_port_under_a_tiny_limit(self) -> None:
        self.survive_a_full_public_port(48)

    def test_a_full_public_port_under_a_small_limit(self) -> None:
        self.survive_a_full_public_port(300)

    def test_a_full_admin_port_stops_neither_joins_nor_recording(self) -> None:
        server = self.start(100)
        self.fill(server.admin_port, 120)
        server.play(self, server.public("POST", "/v1/join").body).snapshot()
        eventually(self.recorded_bytes)
        self.fill(server.port, 120)
        self.assertIn("saving room", server.finish())

    def test_a_limit_that_is_lowered_from_outside_is_followed(self) -> None:
        server = self.start(300)
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (64, 64))
        player = server.play(self, server.public("POST", "/v1/join").body)
        for _ in range(10):  # The port looks at the limit once in three ticks.
            player.snapshot()
        self.fill(server.port, 80)
        self.assertEqual(server.admin("POST", "/v1/admin/reload", {}, ADMIN).status, 200)

    def test_a_limit_that_is_too_low_to_serve_is_an_error(self) -> None:
        done = subprocess.run(
            ["prlimit", "--nofile=24", harness.PROGRAM, *harness.Server.command,
             "--map", "builtin:town.tmx"],
            env=harness.environment({}), text=True, capture_output=True,
            timeout=harness.PATIENCE_SECONDS)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("only 24 descriptors may be open", done.stderr)


if __name__ == "__main__":
    harness.main()

"""A webhook's receiver on loopback, and a game that emits what it is told to."""

import base64
import http.server
import json
import pathlib
import ssl
import threading
import time
import unittest
from collections.abc import Callable
from typing import Any, NamedTuple

import harness

KEY = b"the-key-of-the-tests"
SECRET = "whsec_" + base64.b64encode(KEY).decode()
ADMIN = {"Authorization": "Bearer token"}
GAME = """
return {
  on_command = function(room, name, order)
    for n = 1, order.count do room:emit(name, order.data or n) end
  end,
  on_leave = function(room, player) room:emit("left", player.name) end,
}
"""
HANG_UP = 0


class Post(NamedTuple):
    headers: Any
    body: bytes
    came: float  # In Unix seconds.


class Site(http.server.ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, *_: Any) -> None:
        """A server that is killed hangs up."""


class Receiver:
    """Answers with each status in turn, and then as `status` says. It waits for `open` first."""

    def __init__(self, test: unittest.TestCase, *statuses: int,
                 certificate: pathlib.Path | None = None) -> None:
        self.posts: list[Post] = []
        self.taken: dict[str, Any] = {}  # Events by their ids.
        self.status: int | Callable[[Post], int] = statuses[-1]
        self.retry_after = ""
        self.seconds_each = 0.0
        self.open = threading.Event()
        self.open.set()
        first_statuses = iter(statuses[:-1])
        receiver = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                event = json.loads(body)
                receiver.posts.append(post := Post(self.headers, body, time.time()))
                receiver.open.wait()
                time.sleep(receiver.seconds_each)
                rule = next(first_statuses, receiver.status)
                if (status := rule(post) if callable(rule) else rule) == HANG_UP:
                    return
                if status // 100 == 2:
                    receiver.taken[self.headers["webhook-id"]] = event
                self.send_response(status)
                self.send_header("Location", "/elsewhere")
                if receiver.retry_after:
                    self.send_header("Retry-After", receiver.retry_after)
                self.end_headers()

            def log_message(self, *_: Any) -> None:
                pass

        site = Site(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            site.socket = context.wrap_socket(site.socket, server_side=True)
        self.url = f"http{'s' * bool(certificate)}://127.0.0.1:{site.server_port}/private-path"
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        for cleanup in site.server_close, site.shutdown, self.open.set:
            test.addCleanup(cleanup)

    def await_taken(self, count: int) -> None:
        harness.eventually(lambda: len(self.taken) == count)


class Game(harness.Server):
    """A server whose webhook is that receiver, with short pauses and no timeouts."""

    def __init__(self, test: unittest.TestCase, receiver: Receiver, script: str = GAME,
                 **variables: str) -> None:
        folder = harness.temporary_folder(test)
        (folder / "game.lua").write_text(script)
        (folder / "secret").write_text(SECRET + "\n")
        super().__init__(test, "--map", "builtin:town.tmx", "--script", folder / "game.lua", **{
            "SIDESTEP_WEBHOOK_URL": receiver.url,
            "SIDESTEP_WEBHOOK_SECRET_FILE": str(folder / "secret"),
            "SIDESTEP_WEBHOOK_RETRY_SECONDS": "0.01", "SIDESTEP_WEBHOOK_TIMEOUT_SECONDS": "300",
            "SIDESTEP_WEBHOOK_STOP_SECONDS": "300", "SIDESTEP_DRAIN_SECONDS": "0",
            "SIDESTEP_SESSIONS_SEAT_SECONDS": "600", "SIDESTEP_SESSIONS_TIMEOUT_SECONDS": "600",
            "SIDESTEP_LIMITS_SCRIPT_INSTRUCTIONS": "1000000000",
            "SIDESTEP_LIMITS_SCRIPT_INSTRUCTIONS_PER_TICK": "1000000000",
            "SIDESTEP_LIMITS_SCRIPT_SECONDS": "600", "SIDESTEP_ADMIN_TOKEN": "token"} | variables)

    def ask(self, method: str, route: str, body: Any = None) -> harness.Response:
        return self.admin(method, "/v1/admin/" + route, body, ADMIN)

    def emit(self, count: int, name: str = "score", data: Any = None) -> None:
        """All in one tick. With a store, they have been committed when it returns."""
        if not self.ask("GET", "rooms").body["rooms"]:
            self.public("POST", "/v1/join")
        self.room = self.ask("GET", "rooms").body["rooms"][0]["id"]
        answer = self.ask("POST", f"rooms/{self.room}/command",
                          {"name": name, "value": {"count": count, "data": data}})
        assert answer.status == 200, answer

    def fill(self, test: unittest.TestCase, count: int) -> list[str]:
        """Connects so many players, eight to a room, and returns their names."""
        names = [f"player {n}" for n in range(count)]
        seats = (self.public("POST", "/v1/join", {"name": name, "room": str(n // 8)}).body
                 for n, name in enumerate(names))
        for player in [self.play(test, seat) for seat in seats]:
            player.snapshot()
        return names

    def metric(self, series: str) -> float:
        text = self.admin("GET", "/metrics").body.decode()
        return float(text.partition(f"\nsidestep_{series} ")[2].split()[0])

    def await_metric(self, series: str, value: float) -> None:
        harness.eventually(lambda: self.metric(series) == value)

    def await_outcome(self, outcome: str, count: int) -> None:
        self.await_metric(f'webhook_events_total{{outcome="{outcome}"}}', count)

    def written_out(self) -> list[Any]:
        return [json.loads(line) for line in self.log().splitlines()
                if line.startswith("{") and '"message":"undelivered event"' in line]

    def exit_code(self) -> int:
        self._crashed = True  # The test judges it.
        return self.process.wait(harness.PATIENCE_SECONDS)

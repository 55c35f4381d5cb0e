"""Events, posted by the real program to a receiver on loopback."""

import base64
import http.server
import json
import pathlib
import re
import ssl
import subprocess
import threading
import unittest
from typing import Any

from harness import ROOT, Server, eventually, main, sidestep, temporary_folder

KEY = b"the-key-of-the-tests"
SECRET = "whsec_" + base64.b64encode(KEY).decode()
ONE_EVENT = "return {on_start = function(room) room:emit('score', {n = 1, who = {'é\"'}}) end}"


def is_genuine(key: bytes, headers: Any, body: bytes) -> bool:
    """The check that the manual gives."""
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/events.md").read_text(), re.DOTALL)
    names: dict[str, Any] = {}
    exec(code, names)
    return bool(names["is_genuine"](key, headers, body))


class Receiver:
    """Answers with each status in turn, and then with the last. It waits for `open` first."""

    def __init__(self, test: unittest.TestCase, *statuses: int,
                 certificate: pathlib.Path | None = None) -> None:
        self.posts: list[tuple[Any, bytes]] = []
        self.open = threading.Event()
        self.open.set()
        receiver = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                receiver.posts.append((self.headers, body))
                receiver.open.wait()
                self.send_response(statuses[min(len(receiver.posts), len(statuses)) - 1])
                self.send_header("Location", "/elsewhere")
                self.end_headers()

            def log_message(self, *_: Any) -> None:
                pass

        site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            site.socket = context.wrap_socket(site.socket, server_side=True)
        self.url = f"http{'s' * bool(certificate)}://127.0.0.1:{site.server_port}/private-path"
        threading.Thread(target=site.serve_forever, daemon=True).start()
        for cleanup in site.server_close, site.shutdown, self.open.set:
            test.addCleanup(cleanup)


class Webhook(unittest.TestCase):
    def serve(self, receiver: Receiver, script: str = ONE_EVENT, **variables: str) -> Server:
        folder = temporary_folder(self)
        (folder / "game.lua").write_text(script)
        (folder / "secret").write_text(SECRET + "\n")
        server = Server(self, "--script", folder / "game.lua", **{
            "SIDESTEP_WEBHOOK_URL": receiver.url,
            "SIDESTEP_WEBHOOK_SECRET_FILE": str(folder / "secret"),
            "SIDESTEP_WEBHOOK_RETRY_SECONDS": "0.01", "SIDESTEP_WEBHOOK_ATTEMPTS": "3",
            "SIDESTEP_WEBHOOK_TIMEOUT_SECONDS": "300", "SIDESTEP_LOG_LEVEL": "debug"} | variables)
        self.seat = server.public("POST", "/v1/join").body
        return server

    def await_count(self, server: Server, outcome: str, count: int) -> None:
        line = f'sidestep_webhook_events_total{{outcome="{outcome}"}} {count}\n'.encode()
        eventually(lambda: line in server.admin("GET", "/metrics").body)

    def test_an_event_is_signed_and_retried(self) -> None:
        receiver = Receiver(self, 503, 429, 204)
        server = self.serve(receiver)
        self.await_count(server, "delivered", 1)
        self.assertEqual(len(receiver.posts), 3)
        self.assertEqual(len({(head["webhook-id"], body) for head, body in receiver.posts}), 1)
        headers, body = receiver.posts[-1]
        self.assertTrue(is_genuine(KEY, headers, body))
        self.assertFalse(is_genuine(b"another", headers, body))
        self.assertEqual(json.loads(body) | {"timestamp": ""}, {
            "type": "score", "timestamp": "", "world": "town", "room": "town-1", "tick": 0,
            "data": {"n": 1, "who": ['é"']}})
        self.assertIn("event score", server.log())

    def test_failures_end_and_give_no_secret_away(self) -> None:
        for status, attempts in (500, 3), (400, 1), (307, 1):
            receiver = Receiver(self, status)
            server = self.serve(receiver)
            self.await_count(server, "failed", 1)
            log = server.finish()
            self.assertEqual(len(receiver.posts), attempts)
            self.assertIn(f"it answered {status}", log)
            self.assertNotIn(SECRET[6:], log)
            self.assertNotIn("private-path", log)

    def test_a_stalled_receiver_fills_the_queue_and_stops_no_tick(self) -> None:
        receiver = Receiver(self, 200)
        receiver.open.clear()
        server = self.serve(
            receiver, "return {on_tick = function(r) if r.tick <= 9 then r:emit('tick') end end}",
            SIDESTEP_LIMITS_WEBHOOK_EVENTS="4")
        self.await_count(server, "dropped", 5)
        receiver.open.set()
        self.await_count(server, "delivered", 4)

    def test_those_who_leave_as_the_server_stops_are_reported(self) -> None:
        receiver = Receiver(self, 200)
        server = self.serve(receiver, "return {on_leave = function(r, p) r:emit('x', p.name) end}",
                            SIDESTEP_DRAIN_SECONDS="0")
        server.play(self, self.seat).snapshot()
        server.finish()
        eventually(lambda: receiver.posts)
        self.assertEqual(json.loads(receiver.posts[0][1])["data"], "Player 1")

    def test_https_needs_a_trusted_certificate(self) -> None:
        pem = temporary_folder(self) / "site.pem"
        pem.write_bytes(subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", "/dev/stdout",
             "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"],
            capture_output=True, check=True).stdout)
        receiver = Receiver(self, 200, certificate=pem)
        self.await_count(self.serve(receiver), "failed", 1)
        self.assertEqual(receiver.posts, [])
        self.await_count(self.serve(receiver, SIDESTEP_WEBHOOK_CA_FILE=str(pem)), "delivered", 1)

    def test_a_url_needs_a_secret(self) -> None:
        result = sidestep("check", "builtin:sidestep.toml",
                          SIDESTEP_WEBHOOK_URL="http://127.0.0.1/events")
        self.assertEqual(result.returncode, 2)
        self.assertIn("webhook.secret", result.stderr)


if __name__ == "__main__":
    main()

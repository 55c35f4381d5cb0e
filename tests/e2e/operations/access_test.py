"""Who gets in: secrets, origins, the pace of joins, and operators over IPv6."""

import http.server
import json
import socket
import threading
import unittest
from typing import Any

import harness
from harness import sidestep


def has_ipv6() -> bool:
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


class Relay(http.server.BaseHTTPRequestHandler):
    server: "Gateway"

    def relay(self) -> None:
        text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.target.public(self.command, self.path, json.loads(text or "null"),
                                           {"X-Forwarded-For": "192.0.2.1"})
        is_json = answer.content_type == "application/json"
        body = json.dumps(answer.body).encode() if is_json else answer.body
        self.send_response(answer.status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = relay

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class Gateway(http.server.ThreadingHTTPServer):
    """Passes HTTP on to a server, as if for a client on another machine."""

    request_queue_size = 64

    def __init__(self, test: unittest.TestCase, target: harness.Server) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        self.target = target
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)


class Access(unittest.TestCase):
    def test_secrets_come_from_files_and_never_reach_the_log(self) -> None:
        folder = harness.temporary_folder(self)
        (folder / "key").write_bytes(b"\xef\xbb\xbfkey-31415926\r\n")
        (folder / "token").write_text("token-27182818\n")
        server = harness.Server(self, SIDESTEP_JOIN_KEY_FILE=f"{folder}/key",
                                SIDESTEP_ADMIN_TOKEN_FILE=f"{folder}/token",
                                SIDESTEP_LOG_LEVEL="debug", SIDESTEP_DRAIN_SECONDS="0")
        key, token = "key-31415926", "token-27182818"
        for given in (token, key[:-1], key + "0", ""):
            self.assertEqual(server.public("POST", "/v1/join", {}, bearer(given)).status, 401)
        for given in (key, token[:-1], token + "0", ""):
            self.assertEqual(server.admin("GET", "/v1/admin/rooms", {}, bearer(given)).status, 401)

        seat = server.public("POST", "/v1/join", {}, bearer(key)).body
        server.play(self, seat).snapshot()
        players = server.admin("GET", "/v1/admin/players", None, bearer(token)).body["players"]
        self.assertEqual([player["id"] for player in players], [seat["player"]])
        self.assertEqual(server.admin("POST", "/v1/admin/reload", {}, bearer(token)).status, 200)
        shown = f"{players} {server.admin('GET', '/metrics').body} {server.finish()}"
        self.assertIn("entered room", shown)
        ticket = seat["websocket_url"].partition("ticket=")[2]
        for secret in (key, token, ticket, seat["resume"], seat["token"][:64]):
            self.assertNotIn(secret, shown)

    def test_only_listed_origins_may_join_or_open_a_websocket(self) -> None:
        listed, other = "https://game.example", "https://other.example"
        server = harness.Server(self, SIDESTEP_ALLOWED_ORIGINS=listed)
        self.assertEqual(server.public("POST", "/v1/join", {}, {"Origin": other}).status, 403)
        answer = server.public("POST", "/v1/join", {}, {"Origin": listed})
        self.assertEqual(answer.headers["Access-Control-Allow-Origin"], listed)
        for origin, status in ((other, 403), (listed, 101)):
            player = harness.Player(server.dial(self), answer.body["websocket_url"], origin)
            self.assertEqual(player.status, status)

    def test_bots_from_elsewhere_wait_their_turn_to_join(self) -> None:
        server = harness.Server(self, SIDESTEP_LIMITS_JOINS_PER_SECOND="1")
        done = sidestep("bots", Gateway(self, server).url, "--count", "3", "--seconds", "0.2")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        refusals = b'sidestep_refusals_total{cause="too_many_joins"} '
        self.assertRegex(server.admin("GET", "/metrics").body, refusals + b"[1-9]")

    @unittest.skipUnless(has_ipv6(), "this machine has no IPv6")
    def test_the_admin_port_works_over_ipv6(self) -> None:
        server = harness.Server(self, SIDESTEP_ADMIN_HOST="::1")
        done = sidestep("health", SIDESTEP_ADMIN_HOST="::1",
                        SIDESTEP_ADMIN_PORT=str(server.admin_port))
        self.assertEqual(done.returncode, 0, done.stdout)


def bearer(secret: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {secret}"}


if __name__ == "__main__":
    harness.main()

"""Holds docs/openapi.yaml to the server's routes and answers."""

import contextlib
import os
import re
import sqlite3
import tempfile
import unittest
from typing import Any

import yaml

import harness
import postgres
import schemas
import tokens
from webhook_receiver import SECRET, Receiver

API = yaml.safe_load((harness.ROOT / "docs/openapi.yaml").read_text())
OPERATIONS = {(method.upper(), path): operation for path, item in API["paths"].items()
              for method, operation in item.items() if method != "servers"}
HAS_PAGE = os.environ.get("TEST_HAS_PAGE", "1") == "1"
ADMIN = {"Authorization": "Bearer token"}
BACKEND = {"Authorization": "Bearer key"}
COMMAND = "/v1/admin/rooms/{id}/command"
SAVE = "/v1/admin/saves/{user_id}"
EVENTS = "/v1/admin/failed-events"
SETTINGS = """
limits = {rooms = 2, joins_per_second = 1}
sessions = {seat_seconds = 600, timeout_seconds = 600}
worlds.town = {map = "builtin:town.tmx", max_players = 1, list_named_rooms = true}
"""
SCRIPT = """
return {
  may_join = function(room, request) return request.name ~= "Eve" end,
  on_command = function(room, name, value) return assert(value) end,
}
"""


class OpenApi(unittest.TestCase):
    def setUp(self) -> None:
        self.seen: set[tuple[str, str, int]] = set()

    def expect(self, status: int, method: str, path: str, *values: Any, body: Any = None,
               headers: harness.Headers = None, port: str = "", query: str = "") -> Any:
        """Calls a route as the file describes it, and checks the answer against the file."""
        operation = OPERATIONS[method, path]
        call = getattr(self.server, port or operation["tags"][0])
        target = re.sub(r"{\w+}", "{}", path).format(*values) + query
        response = call(method, target, body, headers)
        self.assertEqual(response.status, status, response)

        described = operation["responses"][str(status)]
        if status >= 400:
            self.assertIn(f"`{response.body['code']}`", described["description"])
        elif body:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            schemas.validate(body, schema, API)
        if "$ref" in described:
            described = API["components"]["responses"][described["$ref"].split("/")[-1]]
        content = described["content"][response.content_type]
        schemas.validate(response.body, content.get("schema", {}), API)
        self.seen.add((method, path, status))
        return response.body

    def test_lists_the_routes_that_the_server_has(self) -> None:
        source = "".join(file.read_text() for folder in ("api", "transport")
                         for file in (harness.ROOT / "server" / folder).rglob("*.cpp"))
        self.assertEqual(set(re.findall(r'{\s*"([A-Z]+)",\s*"(/[^"]*)"', source)),
                         {(method, re.sub(r"{\w+}", "*", path)) for method, path in OPERATIONS})

    def test_every_answer_is_described_and_every_description_is_true(self) -> None:
        self.settings = self.enterContext(tempfile.NamedTemporaryFile("w", suffix=".toml"))
        print(SETTINGS, file=self.settings, flush=True)
        admin_routes = [key for key in OPERATIONS if key[1].startswith("/v1/admin")]
        self.server = harness.Server(self, self.settings.name)
        for method, path in admin_routes:
            self.expect(404, method, path, 1, headers=ADMIN)
        self.server = harness.Server(self, self.settings.name, SIDESTEP_ADMIN_TOKEN="token",
                                     SIDESTEP_JOIN_KEY="key", SIDESTEP_DRAIN_SECONDS="600")
        for method, path in admin_routes:
            self.expect(401, method, path, 1)
            self.assertEqual(self.server.public(method, path, headers=ADMIN).status, 404)

        self.join_and_play()
        self.look_around()
        self.administer()
        self.ask_a_script()
        self.use_a_store()
        described = {(method, path, int(status)) for (method, path), operation in OPERATIONS.items()
                     for status in operation["responses"]}
        if not HAS_PAGE:
            described.remove(("GET", "/cores/{name}", 200))
        self.assertEqual(described - self.seen,
                         {("GET", "/healthz", 503), ("POST", COMMAND, 503),
                          ("POST", "/v1/admin/drain", 503), ("GET", "/", 404 if HAS_PAGE else 200)},
                         "only a stall, a race or another build cannot be had from outside")

    def join_and_play(self) -> None:
        def join(status: int, headers: harness.Headers = BACKEND, **body: Any) -> Any:
            return self.expect(status, "POST", "/v1/join", body=body, headers=headers)

        seat = join(200, world="town", room="a", name="A", spectator=False, user_id="1", data=[2])
        self.assertEqual((player := self.server.play(self, seat)).status, 101)
        self.seen.add(("GET", "/v1/play", 101))
        player.snapshot()
        self.assertEqual(self.server.play(self, seat).status, 403)
        self.seen.add(("GET", "/v1/play", 403))
        self.expect(400, "GET", "/v1/play")

        # The server ignores a field that it does not know, so only a refusal shows that it is read.
        fields = API["components"]["schemas"]["JoinRequest"]["properties"]
        for field in fields.keys() - {"data", "options"}:
            join(400, BACKEND, **{field: [1]})
        join(400, options="x" * 5000)
        join(400, protocol=-1)
        join(401, headers={})
        join(404, world="nowhere")
        join(409, room="a")
        join(410, resume="unknown")
        join(200, room="b", protocol=seat["protocol"])
        join(503, room="c")
        proxied = {"X-Forwarded-For": "192.0.2.1"}
        for method, path in ("POST", "/v1/join"), ("GET", "/v1/rooms"):
            answers = (self.server.public(method, path, {}, proxied) for _ in range(1000))
            refused = next(answer for answer in answers if answer.status == 429)
            schemas.validate(refused.body, API["components"]["schemas"]["Error"])
            self.seen.add((method, path, 429))

    def look_around(self) -> None:
        page = self.expect(200 if HAS_PAGE else 404, "GET", "/")
        self.expect(404, "GET", "/cores/{name}", "0-core.wasm.gz")
        for version in re.findall(r"([0-9a-f]{16})-[$]", str(page)):
            self.expect(200, "GET", "/cores/{name}", f"{version}-core_lua.wasm.gz")
        world = self.expect(200, "GET", "/v1/worlds")["worlds"][0]
        self.expect(200, "GET", "/v1/maps/{hash}", world["map"])
        self.expect(404, "GET", "/v1/maps/{hash}", "unknown")
        self.assertEqual(len(self.expect(200, "GET", "/v1/rooms", headers=BACKEND)["rooms"]), 2)
        self.expect(401, "GET", "/v1/rooms")
        self.expect(200, "GET", "/metrics")
        for port in ("public", "admin"):
            self.expect(200, "GET", "/healthz", port=port)
            self.expect(200, "GET", "/readyz", port=port)

    def administer(self) -> None:
        room = self.expect(200, "GET", "/v1/admin/rooms", headers=ADMIN)["rooms"][1]
        player = self.expect(200, "GET", "/v1/admin/players", headers=ADMIN)["players"][1]
        self.expect(409, "POST", COMMAND, room["id"], body={"name": "a"}, headers=ADMIN)
        for status in (200, 404):
            self.expect(status, "POST", "/v1/admin/players/{id}/kick", player["id"], headers=ADMIN)
        for status in (200, 404):
            self.expect(status, "POST", "/v1/admin/rooms/{id}/close", room["id"], headers=ADMIN)
        self.expect(200, "POST", "/v1/admin/reload", headers=ADMIN)
        print("not TOML", file=self.settings, flush=True)
        self.expect(422, "POST", "/v1/admin/reload", headers=ADMIN)
        for body in {"close_rooms": "yes"}, {"close": True}, []:
            self.expect(400, "POST", "/v1/admin/drain", body=body, headers=ADMIN)
        self.expect(200, "GET", "/readyz")
        self.expect(200, "POST", "/v1/admin/drain", body={"close_rooms": False}, headers=ADMIN)
        self.expect(503, "GET", "/readyz")
        self.expect(503, "POST", "/v1/join", headers=BACKEND)

    def ask_a_script(self) -> None:
        (script := harness.temporary_folder(self) / "game.lua").write_text(SCRIPT)
        self.server = harness.Server(self, "--map", "builtin:town.tmx", "--script", script,
                                     SIDESTEP_ADMIN_TOKEN="token")
        self.expect(200, "POST", "/v1/join", body={"private": True, "create": True, "options": 1,
                                                   "match": {"mode": "ctf"}})
        self.expect(403, "POST", "/v1/join", body={"name": "Eve"})
        self.expect(404, "POST", "/v1/join", body={"create": False})
        [room] = self.expect(200, "GET", "/v1/admin/rooms", headers=ADMIN)["rooms"]
        self.expect(200, "POST", COMMAND, room["id"], body={"name": "a", "value": 1}, headers=ADMIN)
        self.expect(400, "POST", COMMAND, room["id"], headers=ADMIN)
        self.expect(404, "POST", COMMAND, 99, body={"name": "a"}, headers=ADMIN)
        self.expect(422, "POST", COMMAND, room["id"], body={"name": "a"}, headers=ADMIN)

    def use_a_store(self) -> None:
        def ask(status: int, method: str, path: str, *values: Any, body: Any = None) -> Any:
            return self.expect(status, method, path, *values, body=body, headers=ADMIN)

        def start(**store: str) -> None:
            self.server = harness.Server(
                self, folder / "game.toml", **store, **provider.variables,
                SIDESTEP_ADMIN_TOKEN="token", SIDESTEP_JOIN_KEY="key",
                SIDESTEP_WEBHOOK_URL=Receiver(self, 410).url, SIDESTEP_WEBHOOK_SECRET=SECRET)

        folder = harness.temporary_folder(self)
        (folder / "game.lua").write_text(
            "return {on_start = function(room) room:emit('a') room:emit('b') end}")
        (folder / "game.toml").write_text(
            "sessions.seat_seconds = 600\n"
            "worlds.town = {map = 'builtin:town.tmx', script = 'game.lua', saves = true}")
        provider = tokens.Provider(self)
        provider.status = 500
        start(SIDESTEP_DATA_DIR=str(folder / "data"))
        account = tokens.bearer(tokens.sign(tokens.new_key(), "ES256"))
        self.expect(503, "GET", "/v1/rooms", headers=account)
        self.expect(401, "POST", "/v1/join", headers=tokens.bearer("a.b.c"))

        self.assertIn("guest", self.expect(200, "POST", "/v1/join", headers=BACKEND))
        self.expect(200, "POST", "/v1/join", body={"user_id": "seated"}, headers=BACKEND)
        with contextlib.closing(sqlite3.connect(folder / "data/sidestep.db", timeout=60)) as file:
            file.executescript("INSERT INTO sidestep_saves (user_id, save) VALUES ('torn', '{')")
        self.expect(500, "POST", "/v1/join", body={"user_id": "torn"}, headers=BACKEND)
        for method in "PUT", "GET", "DELETE":
            body = {"gold": 1} if method == "PUT" else None
            ask(400, method, SAVE, "", body=body)
            if method == "GET":
                self.assertEqual(ask(500, method, SAVE, "torn")["text"], "{")
            else:
                ask(409, method, SAVE, "seated", body=body)
                self.expect(412, method, SAVE, "ann", body=body, headers=ADMIN | {"If-Match": "a"})
            ask(200, method, SAVE, "ann", body=body)

        harness.eventually(lambda: len(ask(200, "GET", EVENTS)["events"]) == 2)
        first, second = ask(200, "GET", EVENTS)["events"]
        ask(200, "DELETE", EVENTS + "/{id}", first["id"])
        ask(200, "POST", EVENTS + "/{id}/resend", second["id"])
        ask(200, "POST", EVENTS + "/resend")
        ask(200, "DELETE", EVENTS)
        self.expect(400, "GET", EVENTS, headers=ADMIN, query="?limit=0")

        self.addCleanup((database := postgres.Postgres()).close)
        start(SIDESTEP_STORE_URL=database.new_database())
        database.stop()
        for method, path in OPERATIONS:
            if path.startswith((SAVE, EVENTS)):
                ask(503, method, path, "ann")
        self.expect(503, "POST", "/v1/join", headers=BACKEND)


if __name__ == "__main__":
    harness.main()

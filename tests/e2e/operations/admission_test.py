"""Who gets into a room, and commands from a backend, over real HTTP."""

import concurrent.futures
import json
import re
import unittest
from typing import Any

import harness

ADMIN = {"Authorization": "Bearer token"}
SETTINGS = """
sessions = {seat_seconds = 600}
worlds.game = {map = "builtin:town.tmx", script = "game.lua", list_named_rooms = true, chat = false}
"""
SCRIPT = """
return {
  on_start = function(room) room:emit("opened") end,
  may_join = function(room, request)
    if request.options == "wrong" then return false, "wrong <password>" end
    room.locked = request.players == 3
  end,
  on_command = function(room, name, value)
    if name == "lock" then room.locked = true end
    if name == "close" then room:close(value) end
    room.data.runs = (room.data.runs or 0) + 1
    return {runs = room.data.runs, value = value}
  end,
}
"""


class Admission(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = harness.temporary_folder(self)
        (self.folder / "game.toml").write_text(SETTINGS)
        (self.folder / "game.lua").write_text(SCRIPT)
        self.start()

    def start(self) -> None:
        self.server = harness.Server(self, self.folder / "game.toml", "--data-dir",
                                     self.folder / "data", SIDESTEP_ADMIN_TOKEN="token",
                                     SIDESTEP_DRAIN_SECONDS="0")

    def join(self, **body: Any) -> harness.Response:
        return self.server.public("POST", "/v1/join", body)

    def rooms(self) -> Any:
        return self.server.public("GET", "/v1/rooms").body["rooms"]

    def command(self, body: Any, key: str | None = None) -> harness.Response:
        room = self.server.admin("GET", "/v1/admin/rooms", None, ADMIN).body["rooms"][0]
        headers = ADMIN | ({} if key is None else {"Idempotency-Key": key})
        return self.server.admin("POST", f"/v1/admin/rooms/{room['id']}/command", body, headers)

    def test_a_refused_opener_is_told_why_and_leaves_nothing(self) -> None:
        answer = self.join(room="den", options="wrong", match={"mode": "ctf"})
        self.assertEqual((answer.status, answer.body),
                         (403, {"code": "refused", "message": "wrong <password>"}))
        self.assertEqual(self.rooms(), [])
        self.assertNotIn("opened", self.server.finish())
        self.assertEqual(list((self.folder / "data").glob("*.journal")), [])

    def test_joins_at_one_moment_share_rooms_and_overfill_none(self) -> None:
        with concurrent.futures.ThreadPoolExecutor(12) as pool:
            answers = list(pool.map(lambda _: self.join(match={"mode": "ctf"}), range(12)))
        self.assertEqual({answer.status for answer in answers}, {200})
        self.assertEqual([(room["players"], room["metadata"]) for room in self.rooms()],
                         [(4, {"mode": "ctf"})] * 3)

    def test_pipelined_requests_are_answered_in_order(self) -> None:
        def post(body: Any) -> str:
            text = json.dumps(body)
            return f"POST /v1/join HTTP/1.1\r\nHost: a\r\nContent-Length: {len(text)}\r\n\r\n{text}"

        last = "GET /nothing HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
        connection = self.server.dial(self)
        joins = post({"options": "wrong"}) + post({"room": 1}) + post({})
        connection.sendall((joins + last).encode())
        statuses = re.findall(rb"HTTP/1.1 (\d+)", connection.makefile("rb").read())
        self.assertEqual(statuses, [b"403", b"400", b"200", b"404"])

    def test_a_client_that_hangs_up_leaves_only_a_seat_that_will_lapse(self) -> None:
        with self.server.dial(self) as connection:
            connection.sendall(b"POST /v1/join HTTP/1.1\r\nHost: a\r\nContent-Length: 0\r\n\r\n")
        harness.eventually(self.rooms)
        self.assertEqual(self.join().body["room"], "game-1")

    def test_a_private_room_has_a_code_that_no_public_route_shows(self) -> None:
        seat = self.join(private=True).body
        self.assertEqual((seat["private"], seat["chat"], self.rooms()), (True, False, []))
        self.assertIs(self.join().body["private"], False)
        invited = self.join(room=seat["room"].lower(), create=False).body
        self.assertEqual((invited["room"], invited["private"]), (seat["room"], True))
        self.assertIs(self.server.public("GET", "/v1/worlds").body["worlds"][0]["chat"], False)
        self.command({"name": "close"})
        answer = self.join(room=seat["room"])
        self.assertEqual((answer.status, answer.body["code"]), (404, "unknown_room"))

    def test_guesses_at_a_code_are_limited(self) -> None:
        stranger = {"X-Forwarded-For": "192.0.2.1"}
        guesses = (self.server.public("POST", "/v1/join", {"room": str(guess), "create": False},
                                      stranger).status for guess in range(1000))
        self.assertEqual(next(status for status in guesses if status != 404), 429)

    def test_a_bad_join_says_what_is_wrong(self) -> None:
        cases: list[tuple[dict[str, Any], str]] = [
            ({"options": "x" * 4095}, "4096 bytes"),
            ({"options": json.loads("[" * 17 + "]" * 17)}, "16 deep"),
            ({"match": {"a": "x" * 1024}}, "1024 bytes"),
            ({"match": {"a": [0] * 400}}, "more values"),
            ({"match": {"a": [None]}}, "no null"),
            ({"match": []}, "an object"),
            ({"create": "no"}, "true or false"),
            ({"private": True, "room": "den"}, 'leave out "room"'),
            ({"private": True, "create": False}, "forbids"),
            ({"privat": True}, 'did you mean "private"'),
        ]
        for body, words in cases:
            answer = self.join(**body)
            self.assertEqual(answer.status, 400, words)
            self.assertIn(words, answer.body["message"])
        self.assertEqual(self.join(options="x" * 4094).status, 200)

    def test_a_command_with_a_key_runs_once_even_across_a_restart(self) -> None:
        self.join(room="den")
        body = {"name": "lock", "value": {"a": [], "b": 1}}
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            answers = list(pool.map(lambda _: self.command(body, "k"), range(4)))
        self.assertEqual([answer.body["runs"] for answer in answers], [1] * 4)
        self.server.finish()
        self.start()
        harness.eventually(self.rooms)
        reordered = {"value": {"b": 1, "a": []}, "name": "lock"}
        self.assertEqual(self.command(reordered, "k").body, {"runs": 1, "value": body["value"]})
        self.assertEqual(self.command({"name": "a"}, "k").body["code"], "idempotency_key_reused")
        self.assertEqual(self.command({"name": "other"}).body, {"runs": 2})
        self.assertEqual(self.join(room="den").body["code"], "room_locked")

    def test_the_manuals_first_script_keeps_a_password(self) -> None:
        manual = (harness.ROOT / "docs/rooms.md").read_text()
        (self.folder / "game.lua").write_text(manual.split("```lua\n")[1].split("```")[0])
        self.server.admin("POST", "/v1/admin/reload", None, ADMIN)
        for _ in range(4):
            seat = self.join(room="den", options={"password": "sesame"}).body
            self.assertEqual(self.join(room="den", options=7).body["message"], "Wrong password")
            self.server.play(self, seat).snapshot()
        self.assertEqual(self.join(room="den").body["code"], "room_locked")

    def test_a_bad_command_is_refused(self) -> None:
        self.join()
        for body, key in (({}, None), ({"name": 1}, None), ({"name": "x" * 65}, None),
                          ({"name": "a", "vaule": 1}, None), ({"name": "a"}, "k" * 256)):
            self.assertEqual(self.command(body, key).status, 400, body)


if __name__ == "__main__":
    harness.main()

"""A room that overruns, on real threads. It judges no speed."""

import pathlib
import unittest

import harness

MAP = """<map orientation="orthogonal" width="4" height="4" tilewidth="32" tileheight="32">
<tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="1"/>
<layer name="collision" width="4" height="4"><data encoding="csv">
1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0</data></layer></map>"""
SETTINGS = """
server = { workers = 1, drain_seconds = 0 }
sessions.timeout_seconds = 60
[limits]
script_seconds = 0.3
script_instructions = 1000000000
script_instructions_per_tick = 1000000000
[worlds]
quiet = { map = "map.tmx" }
loud = { map = "map.tmx", script = "loud.lua" }
"""
SCRIPT = """return {
  on_tick = function() while true do end end,
  on_leave = function(room) room:emit('left') end,
}"""
ADMIN = {"Authorization": "Bearer an-admin-token-for-tests"}


class Isolation(unittest.TestCase):
    def start(self, **variables: str) -> harness.Server:
        folder = harness.temporary_folder(self)
        for name, text in {"map.tmx": MAP, "game.toml": SETTINGS, "loud.lua": SCRIPT}.items():
            (folder / name).write_text(text)
        server = harness.Server(self, folder / "game.toml",
                                SIDESTEP_ADMIN_TOKEN=ADMIN["Authorization"].split()[1], **variables)
        self.players = [
            server.play(self, server.public("POST", "/v1/join", wish).body)
            for wish in ({"room": "library"}, {"world": "loud", "room": "smithy"})]
        harness.eventually(lambda: "room smithy is slowed" in server.log())
        return server

    def test_a_slowed_room_is_named_plays_on_at_low_priority_and_stops_cleanly(self) -> None:
        server = self.start()

        def slowed() -> dict[str, bool]:
            rooms = server.admin("GET", "/v1/admin/rooms", headers=ADMIN).body["rooms"]
            return {room["name"]: room["slowed"] for room in rooms}

        def niceness() -> dict[str, int]:
            tasks = pathlib.Path(f"/proc/{server.process.pid}/task")
            stats = (path.read_text().partition("(")[2].rpartition(")")
                     for path in tasks.glob("*/stat"))
            return {name: int(rest.split()[16]) for name, _, rest in stats}

        harness.eventually(lambda: slowed() == {"library": False, "smithy": True})
        harness.eventually(lambda: niceness().get("slowed room", -20) > niceness()["worker"])
        metrics = server.admin("GET", "/metrics").body.decode()
        self.assertIn("\nsidestep_slowed_rooms 1\n", metrics)
        self.assertNotIn("smithy", metrics)
        for player in self.players:
            player.walk(1)
            while player.snapshot().get(2) != 1:
                pass
        self.assertEqual(server.public("GET", "/healthz").status, 200)
        self.assertIn("room smithy: event left", server.finish())

    def test_a_room_that_never_recovers_is_closed(self) -> None:
        server = self.start(SIDESTEP_LIMITS_OVERRUN_SECONDS="2")
        harness.eventually(lambda: "room smithy is closed" in server.log())
        self.assertIn("limits.overrun_seconds (2)", server.finish())

    def test_it_is_closed_in_the_middle_of_a_tick_that_goes_on_too_long(self) -> None:
        server = self.start(SIDESTEP_LIMITS_OVERRUN_SECONDS="1", SIDESTEP_LIMITS_SCRIPT_SECONDS="2")
        harness.eventually(lambda: "room smithy is closed: one tick has taken" in server.log())
        harness.eventually(lambda: ["library"] == [
            room["name"]
            for room in server.admin("GET", "/v1/admin/rooms", headers=ADMIN).body["rooms"]])
        self.assertIn("room smithy: event left", server.finish())


if __name__ == "__main__":
    harness.main()

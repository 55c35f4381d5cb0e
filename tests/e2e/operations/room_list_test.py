"""What the public port tells a stranger about worlds and rooms."""

import unittest
from typing import Any

import harness

ADMIN = {"Authorization": "Bearer token"}
BACKEND = {"Authorization": "Bearer key"}
SETTINGS = """
sessions = {seat_seconds = 600}
worlds.private = {map = "builtin:town.tmx"}
worlds.open = {map = "builtin:town.tmx", list_named_rooms = true}
"""


def names(listing: harness.Response) -> dict[str, Any]:
    return {room["name"]: room["named"] for room in listing.body["rooms"]}


class ReplayServer(harness.Server):
    command = ("replay", "--serve", "--port", "0")


class RoomList(unittest.TestCase):
    def test_a_named_room_is_listed_only_if_its_world_says_so_or_to_an_operator(self) -> None:
        (file := harness.temporary_folder(self) / "game.toml").write_text(SETTINGS)
        server = harness.Server(self, file, SIDESTEP_ADMIN_TOKEN="token")
        for world, room in ("private", None), ("private", "den"), ("open", "hall"):
            server.public("POST", "/v1/join", {"world": world, "room": room})
        listed = {"private-1": False, "hall": True}
        self.assertEqual(names(server.public("GET", "/v1/rooms")), listed)
        self.assertEqual(names(server.admin("GET", "/v1/admin/rooms", None, ADMIN)),
                         listed | {"den": True})

    def test_a_reload_decides_whether_the_open_named_rooms_are_listed(self) -> None:
        (file := harness.temporary_folder(self) / "game.toml").write_text(SETTINGS)
        server = harness.Server(self, file, SIDESTEP_ADMIN_TOKEN="token")
        server.public("POST", "/v1/join", {"world": "open", "room": "hall"})
        for setting, listed in ("true", {"hall": True}), ("false", {}), ("true", {"hall": True}):
            file.write_text(SETTINGS.replace("true", setting))
            self.assertEqual(server.admin("POST", "/v1/admin/reload", None, ADMIN).status, 200)
            self.assertEqual(names(server.public("GET", "/v1/rooms")), listed)

    def test_a_room_is_matchable_while_newcomers_are_sent_there(self) -> None:
        (file := harness.temporary_folder(self) / "game.toml").write_text(SETTINGS)
        server = harness.Server(self, file, SIDESTEP_ADMIN_TOKEN="token")

        def join(**request: str) -> Any:
            return server.public("POST", "/v1/join", {"world": "open"} | request).body["room"]

        def matchable() -> list[str]:
            rooms = server.public("GET", "/v1/rooms").body["rooms"]
            return [room["name"] for room in rooms if room["matchable"]]

        self.assertEqual((join(room="hall"), join(), matchable()), ("hall", "open-1", ["open-1"]))
        server.admin("POST", "/v1/admin/reload", None, ADMIN)
        self.assertEqual((matchable(), join()), (["open-1"], "open-1"), "nothing has changed")
        file.write_text(SETTINGS.replace("true", "true, max_players = 2"))
        server.admin("POST", "/v1/admin/reload", None, ADMIN)
        self.assertEqual((matchable(), join(), matchable()), ([], "open-2", ["open-2"]))
        self.assertEqual((join(), matchable()), ("open-2", []), "it is full")

    def test_the_join_key_guards_the_list(self) -> None:
        server = harness.Server(self, "--map", "builtin:town.tmx", SIDESTEP_JOIN_KEY="key",
                                SIDESTEP_ADMIN_TOKEN="token")
        seat = server.public("POST", "/v1/join", {}, BACKEND).body
        self.assertIn(seat["room"], str(server.public("GET", "/v1/rooms", None, BACKEND).body))
        for headers in None, ADMIN, {"Authorization": "Bearer ke"}:
            answer = server.public("GET", "/v1/rooms", None, headers)
            self.assertEqual((answer.status, answer.headers["WWW-Authenticate"]), (401, "Bearer"))
        self.assertIs(server.public("GET", "/v1/worlds").body["needs_join_key"], True)

    def test_a_plain_server_needs_no_key_and_shows_no_recording(self) -> None:
        server = harness.Server(self, "--map", "builtin:town.tmx")
        listing = server.public("GET", "/v1/worlds").body
        self.assertIs(listing["needs_join_key"], False)
        self.assertIs(listing["worlds"][0]["recording"], False)
        self.assertIs(server.public("POST", "/v1/join").body["recording"], False)

    def test_a_replay_says_that_it_is_a_recording(self) -> None:
        server = ReplayServer(self, harness.ROOT / "tests/server/journal/v1/town.journal")
        self.assertIs(server.public("GET", "/v1/worlds").body["worlds"][0]["recording"], True)
        self.assertIs(server.public("POST", "/v1/join").body["recording"], True)


if __name__ == "__main__":
    harness.main()

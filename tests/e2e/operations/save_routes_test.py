"""The admin routes for saves, and a guest who becomes an account, on both stores."""

import urllib.parse
from typing import Any

import harness
import stores
from tokens import PARTIES, SECRET, bearer, sign

SCRIPT = """
return {on_join = function(room, player) player.save.visits = (player.save.visits or 0) + 1 end}
"""


class OnSqlite(stores.OnStore):
    def start(self) -> None:
        folder = harness.temporary_folder(self)
        (folder / "game.lua").write_text(SCRIPT)
        (folder / "game.toml").write_text(
            "worlds.town = {map = 'builtin:town.tmx', script = 'game.lua', saves = true}")
        self.server = harness.Server(
            self, folder / "game.toml", **self.store, **PARTIES, SIDESTEP_AUTH_JWT_SECRET=SECRET,
            SIDESTEP_ADMIN_TOKEN="token", SIDESTEP_SESSIONS_TIMEOUT_SECONDS="600",
            SIDESTEP_DRAIN_SECONDS="0", SIDESTEP_LIMITS_SAVE_BYTES="100000")

    def save(self, method: str, user_id: str, body: Any = None,
             headers: harness.Headers = None) -> harness.Response:
        return self.server.admin(method, "/v1/admin/saves/" + urllib.parse.quote(user_id), body,
                                 bearer("token") | (headers or {}))

    def await_save(self, user_id: str, save: Any) -> None:
        harness.eventually(lambda: self.save("GET", user_id).body == save)

    def enter(self, account: str = "", **body: Any) -> Any:
        answer = self.server.public("POST", "/v1/join", body,
                                    bearer(sign(sub=account)) if account else {})
        self.assertEqual(answer.status, 200, answer.body)
        self.player = self.server.play(self, answer.body)
        self.player.snapshot()
        return answer.body

    def refused(self, answer: harness.Response, status: int, code: str, words: str = "") -> None:
        self.assertEqual((answer.status, answer.body.get("code")), (status, code), answer.body)
        self.assertIn(words, answer.body["message"])

    def test_a_guest_keeps_the_save_through_a_restart_and_into_an_account(self) -> None:
        self.start()
        seat = self.enter()
        self.await_save(seat["user_id"], {"visits": 1})
        self.server.crash()
        self.start()
        self.enter(guest=seat["guest"])
        self.await_save(seat["user_id"], {"visits": 2})
        self.enter("ann", guest=seat["guest"])  # The guest is still playing.
        self.await_save("ann", {"visits": 3})
        self.refused(self.save("GET", seat["user_id"]), 404, "not_found")
        self.enter("bob", guest=seat["guest"])
        self.await_save("bob", {"visits": 1})

    def test_an_account_that_has_a_save_leaves_the_guests_alone(self) -> None:
        self.start()
        self.save("PUT", "ann", {"visits": 10})
        seat = self.enter()
        self.enter("ann", guest=seat["guest"])
        self.await_save("ann", {"visits": 11})
        self.await_save(seat["user_id"], {"visits": 1})

    def test_a_save_is_read_replaced_and_erased_but_not_while_seated(self) -> None:
        self.start()
        user, save = "auth0|é/1 ?", {"visits": 5, "bag": ["axe", "é\"'"], "luck": 0.5}
        for method in "GET", "DELETE":
            self.refused(self.save(method, user), 404, "not_found")
        self.assertEqual(self.save("PUT", user, save).body, save)
        seat = self.enter(user)
        self.await_save(user, save | {"visits": 6})
        for method in "PUT", "DELETE":
            self.refused(self.save(method, user, {}), 409, "save_in_use", "kick them first")
        self.assertEqual(self.save("GET", user).body, save | {"visits": 6})

        self.server.admin("POST", f"/v1/admin/players/{seat['player']}/kick", None, bearer("token"))
        self.assertEqual(self.save("DELETE", user).status, 200)
        self.assertEqual(self.query("SELECT user_id FROM sidestep_saves"), [])
        self.enter(user)
        self.await_save(user, {"visits": 1})

    def test_an_edit_can_insist_on_the_save_that_was_read(self) -> None:
        self.start()
        first = self.save("PUT", "ann", {"gold": 1}, {"If-None-Match": "*"})
        self.refused(self.save("PUT", "ann", {}, {"If-None-Match": "*"}), 412, "save_changed")
        same = {"If-Match": self.save("GET", "ann").headers["ETag"]}
        self.assertEqual(same["If-Match"], first.headers["ETag"])
        self.assertEqual(self.save("PUT", "ann", {"gold": 2}, same).status, 200)
        for method in "PUT", "DELETE":
            self.refused(self.save(method, "ann", {"gold": 3}, same), 412, "save_changed")
        self.assertEqual(self.save("GET", "ann").body, {"gold": 2})

    def test_what_cannot_be_a_save_is_refused_and_changes_nothing(self) -> None:
        self.start()
        self.assertEqual(self.save("PUT", "ann", save := {"notes": "x" * 90_000}).status, 200)
        deep: Any = {}
        for _ in range(20):
            deep = {"in": deep}
        for body, words in [(None, "not JSON"), (7, "neither an object"), (deep, "nested"),
                            ({"a": float("nan")}, "not JSON"), ({"a": "\0"}, "zero byte"),
                            ([{"\0": 1}], "zero byte"),
                            ({"notes": "x" * 110_000}, "limits.save_bytes")]:
            self.refused(self.save("PUT", "ann", body), 400, "bad_request", words)
        for user_id in "", "x" * 257:
            self.refused(self.save("PUT", user_id, {}), 400, "bad_request", "user_id")
        self.assertEqual(self.save("GET", "ann").body, save)

    def test_a_save_that_cannot_be_read_refuses_the_join_until_it_is_replaced(self) -> None:
        self.start()
        self.query("""INSERT INTO sidestep_saves (user_id, save) VALUES ('ann', '"gold"')""")
        self.refused(self.server.public("POST", "/v1/join", {}, bearer(sign())), 500,
                     "save_unreadable")
        self.assertEqual(self.save("GET", "ann").body, "gold")
        self.save("PUT", "ann", {"visits": 1})
        self.enter("ann")
        self.await_save("ann", {"visits": 2})


class OnPostgres(stores.OnPostgres, OnSqlite):
    pass


if __name__ == "__main__":
    harness.main()

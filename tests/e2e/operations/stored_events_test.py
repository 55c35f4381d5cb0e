"""Events that wait in a store, posted by the real program to a receiver on loopback."""

import json
import time
from typing import Any

import stores
from harness import eventually, main
from webhook_receiver import HANG_UP, Game, Receiver


class OnSqlite(stores.OnStore):
    crowd = 344

    def start(self, receiver: Receiver, **variables: str) -> Game:
        return Game(self, receiver, **self.store, **variables)

    def await_empty_store(self) -> None:
        eventually(lambda: self.query("SELECT COUNT(*) FROM sidestep_events") == [("0",)])

    def test_a_drain_that_closes_rooms_reports_everyone_to_a_slow_receiver(self) -> None:
        receiver = Receiver(self, 200)
        receiver.seconds_each = 0.15
        game = self.start(receiver)
        names = game.fill(self, self.crowd)
        self.assertEqual(game.ask("POST", "drain", {"close_rooms": True}).status, 200)
        self.assertEqual(game.exit_code(), 0)
        self.assertCountEqual([event["data"] for event in receiver.taken.values()], names)
        self.await_empty_store()
        self.assertEqual(self.start(receiver).ask("GET", "rooms").body["rooms"], [])

    def test_a_drain_that_a_signal_began_can_be_told_to_close_rooms(self) -> None:
        receiver = Receiver(self, 200)
        game = self.start(receiver, SIDESTEP_DRAIN_SECONDS="600")
        names = game.fill(self, 2)
        game.process.terminate()
        game.await_metric("draining", 1)
        self.assertEqual(game.ask("POST", "drain", {"close_rooms": True}).status, 200)
        game.finish()
        self.assertCountEqual([event["data"] for event in receiver.taken.values()], names)

    def test_those_whom_a_drain_saves_are_reported_by_the_next_server(self) -> None:
        receiver = Receiver(self, 200)
        game = self.start(receiver)
        names = game.fill(self, 3)
        game.finish()
        self.assertEqual(receiver.posts, [])
        self.start(receiver, SIDESTEP_SESSIONS_GRACE_SECONDS="0.1")
        receiver.await_taken(3)
        self.assertCountEqual([event["data"] for event in receiver.taken.values()], names)

    def test_a_burst_outlasts_a_receiver_that_is_down_and_a_crash(self) -> None:
        receiver = Receiver(self, HANG_UP)
        game = self.start(receiver, SIDESTEP_LIMITS_WEBHOOK_EVENTS="4")
        game.emit(1500)
        game.await_metric("webhook_waiting_events", 1500)
        eventually(lambda: game.metric("webhook_retries_total") > 16)
        self.assertGreater(game.metric("webhook_oldest_waiting_seconds"), 0)
        game.crash()
        tried = {post.headers["webhook-id"]: json.loads(post.body) for post in list(receiver.posts)}

        game = self.start(receiver := Receiver(self, 200))
        receiver.await_taken(1500)
        self.await_empty_store()
        self.assertEqual(len(receiver.posts), 1500)
        self.assertCountEqual([event["data"] for event in receiver.taken.values()], range(1, 1501))
        self.assertEqual({name: receiver.taken[name] for name in tried}, tried)
        game.await_metric("webhook_waiting_events", 0)

    def test_a_room_that_is_recovered_gives_each_event_one_id(self) -> None:
        receiver = Receiver(self, 200)
        script = """return {on_tick = function(room)
          room.data.count = (room.data.count or 0) + 1
          room:emit("count", room.data.count)
        end}"""
        for crashes in range(3):
            game = Game(self, receiver, script, **self.store, SIDESTEP_SESSIONS_GRACE_SECONDS="600")
            if crashes == 0:
                game.play(self, game.public("POST", "/v1/join").body).snapshot()
            enough = len(receiver.taken) + 20
            eventually(lambda: len(receiver.taken) > enough)
            game.crash() if crashes < 2 else game.finish()
        events = sorted(receiver.taken.values(), key=lambda event: int(event["tick"]))
        self.assertEqual([event["data"] for event in events], list(range(1, len(events) + 1)))
        self.assertEqual(len({event["room_uid"] for event in events}), 1)
        self.assertEqual(len({post.body for post in receiver.posts}), len(events))

    def test_a_stop_keeps_what_is_left_and_the_next_server_tries_at_once(self) -> None:
        receiver = Receiver(self, 500)
        game = self.start(receiver, SIDESTEP_WEBHOOK_RETRY_SECONDS="300")
        game.emit(5)
        game.await_metric("webhook_retries_total", 5)
        self.assertIn("5 waiting, and 0 failed", game.finish())
        self.assertEqual(game.written_out(), [])
        receiver.status = 200
        self.start(receiver, SIDESTEP_WEBHOOK_RETRY_SECONDS="300")
        receiver.await_taken(5)

    def test_an_event_outlasts_many_attempts(self) -> None:
        receiver = Receiver(self, *[HANG_UP] * 7, 200)
        self.start(receiver).emit(1)
        receiver.await_taken(1)
        self.assertEqual([post.body for post in receiver.posts], [receiver.posts[0].body] * 8)

    def test_retry_after_holds_every_event(self) -> None:
        receiver = Receiver(self, 429, 200)
        receiver.retry_after = "1"
        game = self.start(receiver)
        back = time.time() + 1
        game.emit(1)
        game.await_metric("webhook_retries_total", 1)
        game.emit(1)
        receiver.await_taken(2)
        self.assertGreaterEqual(receiver.posts[1].came, back)

    def test_those_that_fail_are_kept_listed_sent_again_and_deleted(self) -> None:
        receiver = Receiver(self, 500)
        game = self.start(receiver, SIDESTEP_WEBHOOK_ATTEMPTS="2")
        game.emit(5)
        game.await_metric("webhook_failed_events", 5)
        game.crash()
        bodies = {post.headers["webhook-id"]: json.loads(post.body) for post in receiver.posts}
        ids = sorted(bodies)
        game = self.start(receiver := Receiver(self, 200))
        game.await_metric("webhook_failed_events", 5)

        def ask(method: str, route: str, status: int = 200) -> Any:
            answer = game.ask(method, "failed-events" + route)
            self.assertEqual(answer.status, status, answer.body)
            return answer.body

        first = ask("GET", "?limit=3")
        second = ask("GET", f"?limit=2&after={first['next']}")
        self.assertIsNone(second["next"])
        self.assertEqual(first["events"] + second["events"], [
            {"id": name, "attempts": 2, "last_error": "it answered 500", "body": bodies[name]}
            for name in ids])
        for query in "limit=0", "limit=1001", "limit=", "limit=2x", "after=%FF":
            self.assertIn(query[:5], ask("GET", "?" + query, 400)["message"])
        for unknown in "", "other", "%FF":
            ask("DELETE", f"/{unknown}", 404)
            ask("POST", f"/{unknown}/resend", 404)
        self.assertEqual(receiver.posts, [])

        self.assertEqual(ask("DELETE", f"/{ids[0]}")["count"], 1)
        game.await_metric("webhook_failed_events", 4)
        self.assertEqual(ask("POST", f"/{ids[1]}/resend")["count"], 1)
        receiver.await_taken(1)
        self.assertEqual(ask("POST", "/resend")["count"], 3)
        receiver.await_taken(4)
        self.assertEqual(receiver.taken, {name: bodies[name] for name in ids[1:]})

        receiver.status = 410
        game.emit(2)
        game.await_metric("webhook_failed_events", 2)
        self.assertEqual(ask("DELETE", "")["count"], 2)
        game.await_metric("webhook_failed_events", 0)
        self.await_empty_store()


class OnPostgres(stores.OnPostgres, OnSqlite):
    crowd = 16

    def test_a_room_pauses_while_the_store_is_down_and_its_events_follow(self) -> None:
        receiver = Receiver(self, 200)
        game = self.start(receiver, SIDESTEP_STORE_PAUSE_SECONDS="1")
        names = game.fill(self, 2)
        leaver = game.ask("GET", "players").body["players"][0]["id"]
        self.database.stop()
        try:
            game.ask("POST", f"players/{leaver}/kick")
            game.await_metric("paused_rooms", 1)
            game.await_metric("store_up", 0)
            self.assertTrue(game.ask("GET", "rooms").body["rooms"][0]["paused"])
            self.assertEqual(game.ask("GET", "failed-events").body["code"], "store_unavailable")
            self.assertEqual(receiver.posts, [])
        finally:
            self.database.start()
        receiver.await_taken(1)
        self.assertEqual([event["data"] for event in receiver.taken.values()], names[:1])
        game.await_metric("paused_rooms", 0)
        self.assertFalse(game.ask("GET", "rooms").body["rooms"][0]["paused"])


if __name__ == "__main__":
    main()

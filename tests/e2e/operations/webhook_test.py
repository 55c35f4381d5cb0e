"""Events, posted by the real program with no store to a receiver on loopback."""

import email.utils
import itertools
import json
import re
import sqlite3
import subprocess
import time
import unittest
from typing import Any

from harness import ROOT, eventually, main, sidestep, temporary_folder
from webhook_receiver import HANG_UP, KEY, SECRET, Game, Receiver


def the_manuals_receiver() -> dict[str, Any]:
    [code] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/events.md").read_text(), re.DOTALL)
    names: dict[str, Any] = {}
    exec(code, names)
    return names


class Requests(unittest.TestCase):
    def test_an_event_is_signed_and_retried(self) -> None:
        receiver = Receiver(self, 503, 429, 204)
        game = Game(self, receiver, "return {on_start = function(room)"
                                    " room:emit('score', {n = 1, who = {'é\"'}}) end}")
        room = game.public("POST", "/v1/join").body
        game.await_outcome("delivered", 1)
        self.assertEqual(len(receiver.posts), 3)
        self.assertEqual(len({(head["webhook-id"], body) for head, body, _ in receiver.posts}), 1)
        headers, body, came = receiver.posts[-1]
        is_genuine = the_manuals_receiver()["is_genuine"]
        self.assertTrue(is_genuine(KEY, headers, body))
        self.assertFalse(is_genuine(b"another", headers, body))
        event = json.loads(body)
        self.assertEqual(headers["webhook-id"], f"evt_{event['room_uid']}_0_0")
        self.assertRegex(event.pop("room_uid"), "^[0-9a-f]{20}$")
        self.assertGreater(event.pop("timestamp"), time.strftime("%FT%TZ", time.gmtime(came - 600)))
        self.assertEqual(event, {"type": "score", "world": room["world"], "room": room["room"],
                                 "tick": 0, "index": 0, "data": {"n": 1, "who": ['é"']}})
        eventually(lambda: "event score" in game.log())

    def test_the_manuals_receiver_counts_a_repeat_once(self) -> None:
        receiver = Receiver(self, HANG_UP, 204)
        Game(self, receiver).emit(2, "round_won", {"user": "u7"})
        receiver.await_taken(2)
        manual = the_manuals_receiver()
        database = sqlite3.connect(":memory:")
        self.addCleanup(database.close)
        database.executescript(manual["SCHEMA"])
        self.assertEqual([manual["receive"](database, KEY, headers, body)
                          for headers, body, _ in receiver.posts], [204] * 3)
        self.assertEqual(manual["receive"](database, KEY, {}, b"{}"), 401)
        self.assertEqual(database.execute("SELECT * FROM wins").fetchall(), [("u7", 2)])

    def test_rooms_of_one_name_have_their_own_ids(self) -> None:
        receiver = Receiver(self, 200)
        game = Game(self, receiver, "return {on_start = function(room) room:emit('start') end}")
        for count in 1, 2:
            game.public("POST", "/v1/join", {"room": "same"})
            receiver.await_taken(count)
            [room] = game.ask("GET", "rooms").body["rooms"]
            game.ask("POST", f"rooms/{room['id']}/close")
            eventually(lambda: not game.ask("GET", "rooms").body["rooms"])
        self.assertEqual(len({event["room_uid"] for event in receiver.taken.values()}), 2)

    def test_https_needs_a_trusted_certificate(self) -> None:
        pem = temporary_folder(self) / "site.pem"
        pem.write_bytes(subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", "/dev/stdout",
             "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"],
            capture_output=True, check=True).stdout)
        receiver = Receiver(self, 200, certificate=pem)
        (game := Game(self, receiver, SIDESTEP_WEBHOOK_ATTEMPTS="2")).emit(1)
        game.await_outcome("failed", 1)
        self.assertEqual(receiver.posts, [])
        Game(self, receiver, SIDESTEP_WEBHOOK_CA_FILE=str(pem)).emit(1)
        receiver.await_taken(1)


class Secrets(unittest.TestCase):
    def test_one_that_is_empty_or_malformed_is_refused_and_not_shown(self) -> None:
        for secret, command in itertools.product(
                ["", "  ", "whsec_", "whsec_====", "whsec_hunter2", "whsec_hunter2!"],
                [["check", "builtin:sidestep.toml"],
                 ["serve", "--port", "0", "--admin-port", "0"]]):
            with self.subTest(secret=secret, command=command):
                result = sidestep(*command, SIDESTEP_WEBHOOK_URL="http://127.0.0.1/events",
                                  SIDESTEP_WEBHOOK_SECRET=secret)
                self.assertEqual(result.returncode, 2)
                self.assertIn("webhook.secret", result.stderr)
                self.assertNotIn("hunter2", result.stdout + result.stderr)

    def test_a_plain_one_is_its_own_key(self) -> None:
        receiver = Receiver(self, 200)
        Game(self, receiver, SIDESTEP_WEBHOOK_SECRET_FILE="",
             SIDESTEP_WEBHOOK_SECRET="YWJj").emit(1)
        receiver.await_taken(1)
        self.assertTrue(the_manuals_receiver()["is_genuine"](b"YWJj", *receiver.posts[0][:2]))


class Retries(unittest.TestCase):
    def test_failures_end_are_written_out_and_give_no_secret_away(self) -> None:
        for status, attempts in (500, 3), (404, 3), (307, 3), (410, 1):
            receiver = Receiver(self, status)
            game = Game(self, receiver, SIDESTEP_WEBHOOK_ATTEMPTS="3", SIDESTEP_LOG_LEVEL="debug")
            game.emit(1)
            game.await_outcome("failed", 1)
            log = game.finish()
            self.assertEqual(len(receiver.posts), attempts)
            [line] = game.written_out()
            self.assertEqual((line["id"], line["event"], line["reason"]),
                             (receiver.posts[0].headers["webhook-id"],
                              json.loads(receiver.posts[0].body), f"it answered {status}"))
            self.assertNotIn(SECRET[6:], log)
            self.assertNotIn("private-path", log)

    def test_pauses_double(self) -> None:
        receiver = Receiver(self, 500, 500, 500, 500, 200)
        Game(self, receiver, SIDESTEP_WEBHOOK_RETRY_SECONDS="0.04").emit(1)
        receiver.await_taken(1)
        for n, (post, retry) in enumerate(itertools.pairwise(receiver.posts)):
            self.assertGreater(retry.came - post.came, 0.039 * 2 ** n)

    def test_retry_after_holds_every_event(self) -> None:
        for form in "seconds", "date":
            receiver = Receiver(self, 429, 200)
            game = Game(self, receiver)
            back = time.time() + 1 if form == "seconds" else int(time.time()) + 2
            receiver.retry_after = (
                "1" if form == "seconds" else email.utils.formatdate(back, usegmt=True))
            game.emit(1)
            game.await_metric("webhook_retries_total", 1)
            game.emit(1)
            receiver.await_taken(2)
            self.assertGreaterEqual(receiver.posts[1].came, back, form)

    def test_a_receiver_that_is_down_is_only_probed_and_then_gets_all(self) -> None:
        receiver = Receiver(self, HANG_UP)
        game = Game(self, receiver, SIDESTEP_WEBHOOK_RETRY_SECONDS="0.02")
        start = time.monotonic()
        game.emit(1500)
        eventually(lambda: len(receiver.posts) > 16 + 33)
        self.assertLessEqual(len(receiver.posts), 16 + (time.monotonic() - start) / 0.02)
        self.assertEqual(game.metric("webhook_waiting_events"), 1500)
        self.assertGreater(game.metric("webhook_oldest_waiting_seconds"), 0.5)
        receiver.status = 200
        receiver.await_taken(1500)
        taken = receiver.taken.values()
        self.assertEqual(sorted((event["index"], event["data"]) for event in taken),
                         [(n, n + 1) for n in range(1500)])
        game.await_metric("webhook_waiting_events", 0)
        self.assertEqual(game.metric("webhook_oldest_waiting_seconds"), 0)

    def test_a_type_that_is_refused_holds_up_no_other(self) -> None:
        receiver = Receiver(self, 200)
        receiver.status = lambda post: 400 if b"unknown" in post.body else 200
        game = Game(self, receiver, SIDESTEP_WEBHOOK_RETRY_SECONDS="300")
        game.emit(50, "unknown")
        game.emit(1)
        receiver.await_taken(1)


class Limits(unittest.TestCase):
    def test_a_stalled_receiver_fills_the_queue_and_stops_no_tick(self) -> None:
        receiver = Receiver(self, 200)
        receiver.open.clear()
        game = Game(self, receiver,
                    "return {on_tick = function(r) if r.tick <= 9 then r:emit('tick') end end}",
                    SIDESTEP_LIMITS_WEBHOOK_EVENTS="4")
        game.public("POST", "/v1/join")
        game.await_outcome("dropped", 5)
        self.assertEqual([line["event"]["tick"] for line in game.written_out()], [5, 6, 7, 8, 9])
        receiver.open.set()
        game.await_outcome("delivered", 4)

    def test_the_bytes_that_wait_are_bounded(self) -> None:
        receiver = Receiver(self, 200)
        receiver.open.clear()
        game = Game(self, receiver,
                    "return {on_command = function(r) r:emit('big', ('x'):rep(1 << 20)) end}",
                    SIDESTEP_LIMITS_MESSAGE_BYTES=str(2 << 20))
        for _ in range(64):
            game.emit(1)
        game.await_outcome("dropped", 1)
        [line] = game.written_out()
        self.assertEqual((line["reason"], len(line["event"]["data"])),
                         ("64 MiB of events are waiting", 1 << 20))


class Stops(unittest.TestCase):
    def test_those_who_leave_as_the_server_stops_are_all_reported(self) -> None:
        receiver = Receiver(self, 503, 200)
        receiver.seconds_each = 0.15
        game = Game(self, receiver)
        names = game.fill(self, 344)  # They take longer than a silent receiver is waited for.
        game.finish()
        self.assertCountEqual([event["data"] for event in receiver.taken.values()], names)

    def test_a_stop_ends_every_pause(self) -> None:
        receiver = Receiver(self, 503)
        game = Game(self, receiver, SIDESTEP_WEBHOOK_RETRY_SECONDS="300")
        game.emit(8)
        game.await_metric("webhook_retries_total", 8)
        receiver.status = 200
        game.finish()
        self.assertEqual(len(receiver.taken), 8)

    def test_what_is_left_is_written_out_whole_whatever_the_log_allows(self) -> None:
        for log_format in "text", "json":
            game = Game(self, Receiver(self, HANG_UP), SIDESTEP_WEBHOOK_RETRY_SECONDS="300",
                        SIDESTEP_LOG_LINES_PER_SECOND="1", SIDESTEP_LOG_FORMAT=log_format)
            for _ in range(12):
                game.emit(100, data=(data := 'é"\n' * 1000))
            game.process.terminate()
            self.assertEqual(game.exit_code(), 1)
            lines = game.written_out()
            self.assertEqual(len({line["id"] for line in lines}), 1200)
            self.assertEqual([line["event"]["data"] for line in lines], [data] * 1200)

    def test_an_event_that_is_given_up_in_the_drain_fails_the_stop(self) -> None:
        game = Game(self, Receiver(self, 410, 200), SIDESTEP_DRAIN_SECONDS="600")
        player = game.play(self, game.public("POST", "/v1/join").body)
        player.snapshot()
        game.ask("POST", "drain")
        game.emit(1)
        game.await_outcome("failed", 1)
        player.leave()
        self.assertEqual(game.exit_code(), 1)

    def test_a_stalled_receiver_is_left_at_the_deadline_or_at_a_second_signal(self) -> None:
        for stop_seconds in "0.1", "300":
            receiver = Receiver(self, 200)
            receiver.open.clear()
            game = Game(self, receiver, SIDESTEP_WEBHOOK_STOP_SECONDS=stop_seconds)
            game.emit(20)
            game.process.terminate()
            if stop_seconds == "300":
                eventually(lambda: "delivering the last" in game.log())
                game.process.terminate()
            self.assertEqual(game.exit_code(), 1)
            self.assertCountEqual([line["event"]["data"] for line in game.written_out()],
                                  range(1, 21))


if __name__ == "__main__":
    main()

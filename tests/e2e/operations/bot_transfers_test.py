"""Bots that are moved from room to room, keep their guests, and sit out a pause."""

import contextlib
import http.server
import json
import sqlite3
import subprocess
import threading
import time
import unittest
from typing import Any

from harness import (PATIENCE_SECONDS, PROGRAM, ROOT, Server, environment, eventually, main,
                     sidestep, temporary_folder)

GAME = ROOT / "tests/e2e/travel_game/game.toml"
TRANSPORTS = ("udp", "ws")
BOTS_PATIENCE_SECONDS = 5  # With no snapshot for so long, a bot counts as dropped.


class BusyProxy(http.server.HTTPServer):
    """Passes requests on to a server, but refuses the first two resumes with a 503."""

    def __init__(self, test: unittest.TestCase, server: Server) -> None:
        self.joins: list[tuple[Any, str | None]] = []  # The body and the Authorization of each.
        joins = self.joins

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                self.answer(200, server.public("GET", self.path).body)

            def do_POST(self) -> None:
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                joins.append((body, self.headers["Authorization"]))
                if "resume" in body and len(joins) <= 3:
                    self.answer(503, b"Service Unavailable")
                else:
                    seat = server.public("POST", self.path, body).body
                    self.answer(200, json.dumps(seat).encode())

            def answer(self, status: int, body: bytes) -> None:
                self.send_response_only(status)
                self.end_headers()
                self.wfile.write(body)

        super().__init__(("127.0.0.1", 0), Handler)
        threading.Thread(target=self.serve_forever).start()
        test.addCleanup(self.server_close)
        test.addCleanup(self.shutdown)


class TravellingBots(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = temporary_folder(self)
        self.server = Server(self, GAME, "--data-dir", self.folder / "data",
                             SIDESTEP_STORE_PAUSE_SECONDS="1")
        self.port = self.server.port

    def arguments(self, flags: str, script: str = "") -> list[str]:
        (self.folder / "bot.lua").write_text(script)
        scripted = ["--script", str(self.folder / "bot.lua")] if script else []
        return ["bots", f"http://127.0.0.1:{self.port}", "--json", *scripted, *flags.split()]

    def report(self, flags: str, script: str = "") -> Any:
        bots = sidestep(*self.arguments(flags, script))
        self.assertEqual(bots.returncode, 0, bots.stderr + self.server.log())
        return json.loads(bots.stdout)

    def test_a_script_sees_each_room_that_its_bot_is_moved_to(self) -> None:
        script = """return {
          on_start = function(bot)
            bot:count("starts")
            bot:steer(1, 0)
          end,
          on_tick = function(bot)
            if bot.data.sent or #bot.room:players() < 2 then return end
            bot.data.other = bot:nearest("player")
            bot.data.sent = true
            bot:send("earn")
            bot:send("go", { world = "pit" })
          end,
          on_moved = function(bot)
            assert(not bot.data.other.in_view)
            bot:count(bot.room.world .. "." .. bot.room.kind .. "." .. bot.room.tick_rate)
          end,
          on_message = function(bot, name, value)
            if name ~= "arrived" or not value.gift then return end
            if bot.room.world == "hub" then return bot:finish() end
            assert(bot.private.coins == 1 and bot.room.properties.hub == nil)
            bot:send("go", { world = "hub" })
          end,
        }"""
        for transport in TRANSPORTS:
            report = self.report(f"--count 2 --seconds 50 --transport {transport}", script)
            self.assertEqual((report["joined"], report["moves"], report["finished"]), (2, 4, 2))
            self.assertEqual(report["counts"],
                             {"starts": 2, "pit.side-view.10": 2, "hub.top-down.30": 2})

    def test_bots_with_no_script_follow_too_and_keep_to_their_rooms_tick_rate(self) -> None:
        for transport in TRANSPORTS:
            report = self.report(
                f"--world relay --count 3 --referees 1 --seconds 3 --transport {transport}")
            self.assertEqual((report["joined"], report["moves"], report["dropped"]), (3, 3, 0))
            # At the relay's rate, they would send three inputs for each of the pit's ticks.
            self.assertLess(report["inputs_per_client_s"], 25)

    def test_a_move_keeps_to_the_proxy_outlasts_503s_and_sends_only_the_resume(self) -> None:
        proxy = BusyProxy(self, self.server)
        self.port = proxy.server_port
        report = self.report("--count 1 --seconds 50 --join-key the-key", """return {
          on_start = function(bot) bot:send("go", { world = "pit" }) end,
          on_moved = function(bot) bot:finish() end,
        }""")
        self.assertEqual((report["moves"], report["finished"]), (1, 1))
        self.assertEqual(proxy.joins[0][1], "Bearer the-key")
        self.assertEqual([(sorted(body), key) for body, key in proxy.joins[1:]],
                         [(["protocol", "resume"], None)] * 3)

    def test_a_bot_that_rejoins_is_the_same_guest(self) -> None:
        report = self.report("--count 2 --churn-per-second 1 --seconds 50", """return {
          on_tick = function(bot)
            if bot.private.coins == 0 and not bot.data.earned then
              bot.data.earned = true
              bot:send("earn")
            elseif bot.private.coins == 1 and not bot.data.earned then
              bot:finish()
            end
          end,
        }""")
        self.assertGreaterEqual(report["finished"], 2)
        with contextlib.closing(sqlite3.connect(self.folder / "data/sidestep.db")) as store:
            eventually(lambda: store.execute("SELECT count(*) FROM sidestep_saves").fetchone()[0])
            self.assertLessEqual(
                store.execute("SELECT count(*) FROM sidestep_saves").fetchone()[0], 2)

    def test_bots_sit_out_a_pause_that_is_longer_than_their_patience(self) -> None:
        script = """return {
          on_start = function(bot) print("started") end,
          on_tick = function(bot) bot:send("earn") end,
        }"""
        log = self.folder / "log"
        bots = self.enterContext(subprocess.Popen(
            [PROGRAM, *self.arguments("--count 1 --seconds 50", script)], env=environment({}),
            stdout=subprocess.PIPE, stderr=self.enterContext(log.open("w"))))
        self.addCleanup(bots.kill)
        eventually(lambda: "started" in log.read_text())
        with contextlib.closing(sqlite3.connect(self.folder / "data/sidestep.db", 60)) as store:
            store.execute("BEGIN IMMEDIATE")
            eventually(lambda: "paus" in self.server.log())
            time.sleep(BOTS_PATIENCE_SECONDS + 0.5)
            bots.terminate()
            report = json.loads(bots.communicate(timeout=PATIENCE_SECONDS)[0])
        self.assertEqual((report["joined"], report["dropped"]), (1, 0), log.read_text())


if __name__ == "__main__":
    main()

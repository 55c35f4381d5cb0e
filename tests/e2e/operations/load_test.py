"""What `sidestep bots` does to a real server, and what it says of it. No test judges speed."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import unittest
from typing import Any

from harness import PROGRAM, Server, environment, main, sidestep


class LoadTests(unittest.TestCase):
    def setUp(self) -> None:
        self.server = Server(self, SIDESTEP_LIMITS_PLAYERS="11", SIDESTEP_DRAIN_SECONDS="0")
        self.url = f"http://127.0.0.1:{self.server.port}"
        self.admin = f"http://127.0.0.1:{self.server.admin_port}"

    def report(self, flags: str, exit_code: int = 0) -> Any:
        bots = sidestep("bots", self.url, "--json", *flags.split())
        self.assertEqual(bots.returncode, exit_code, bots.stderr)
        return json.loads(bots.stdout)

    def metric(self, name: str) -> float:
        lines = self.server.admin("GET", "/metrics").body.decode().splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith(name))

    def test_a_ramp_shows_in_the_timeline_beside_the_servers_own_figures(self) -> None:
        page = self.server.folder / "report.html"
        report = self.report(
            f"--ramp-seconds 3 --seconds 1.5 --admin-url {self.admin} --html {page}")
        players = [sample["players"] for sample in report["timeline"]]
        self.assertEqual(players, sorted(players))
        self.assertLess(players[0], 10)
        self.assertEqual(players[-1], 10)
        self.assertGreater(report["server"]["memory_mib"], 1)
        self.assertGreater(report["server"]["snapshot_ms"], 0)
        self.assertEqual(report["snapshot_rate"], report["tick_rate"])
        for times in ("join_ms", "input_to_ack_ms", "snapshot_gap_ms"):
            self.assertGreater(report[times]["p50"], 0)
        self.assertEqual(page.read_text().count("<figure>"), 9)

    def test_churn_replaces_bots_and_gives_up_their_seats(self) -> None:
        for transport in ("udp", "ws"):
            before = self.metric("sidestep_joins_total")
            report = self.report(
                f"--count 4 --churn-per-second 3 --seconds 2.3 --transport {transport}")
            self.assertGreater(report["rejoined"], 0)
            self.assertLessEqual(report["rejoined"], 6)
            self.assertEqual((report["joined"], report["dropped"]), (4, 0))
            joins = self.metric("sidestep_joins_total") - before
            self.assertGreaterEqual(joins, 4 + report["rejoined"])

    def test_a_bad_network_shows_in_the_figures(self) -> None:
        faults = "--count 5 --seconds 2 --delay-ms 60 --jitter-ms 10"
        lossy = self.report(f"{faults} --loss-percent 30")
        self.assertLess(lossy["snapshots_per_client_s"], 0.85 * lossy["tick_hz"])
        for report in (lossy, self.report(f"{faults} --transport ws")):
            self.assertGreater(report["input_to_ack_ms"]["p50"], 120)

    def test_bots_that_are_no_referees_still_play_and_acknowledge(self) -> None:
        report = self.report("--referees 1 --behaviour wander --seconds 4")
        self.assertEqual(report["referees"], 1)
        self.assertGreater(report["least_snapshots_per_client_s"], 0)
        self.assertGreater(self.metric("sidestep_inputs_applied_total"), 100)
        self.assertLess(self.metric("sidestep_snapshots_lost_total"),
                        self.metric("sidestep_snapshots_sent_total") / 10)

    def test_requirements_set_the_exit_code(self) -> None:
        report = self.report("--seconds 0.5 --require joined>=10 --require tick_hz>1000", 1)
        [unmet] = report["unmet"]
        self.assertRegex(unmet, r"^tick_hz > 1000, but it was \d")

    def test_a_search_stops_where_the_server_does(self) -> None:
        bots = sidestep("bots", self.url, "--json", "--count", "3", "--find-max", "100",
                        "--seconds", "0.5")
        report = json.loads(bots.stdout)
        self.assertLessEqual(report["most_players"], 11)
        self.assertGreater(len(report["trials"]), 1)
        self.assertEqual(bots.returncode, 0 if report["most_players"] else 1)
        self.assertIn("not held", bots.stderr)

    def test_a_server_that_hangs_fails_the_run(self) -> None:
        flags = ["bots", self.url, "--json", "--count", "2", "--seconds", "7", "--transport", "ws"]
        with subprocess.Popen([PROGRAM, *flags], env=environment({}), text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as bots:
            assert bots.stderr
            next(line for line in bots.stderr if "measuring" in line)
            self.server.process.send_signal(signal.SIGSTOP)
            output, _ = bots.communicate()
        self.assertEqual((bots.returncode, json.loads(output)["drops"]), (1, {"timed_out": 2}))

    def test_the_public_port_is_not_taken_for_the_admin_port(self) -> None:
        bots = sidestep("bots", self.url, "--admin-url", self.url)
        self.assertEqual(bots.returncode, 2)
        self.assertIn("give the admin port", bots.stderr)

    def test_only_a_terminal_gets_the_live_line(self) -> None:
        flags = ["bots", self.url, "--count", "2", "--seconds", "2.2"]
        self.assertNotIn("playing", sidestep(*flags).stderr)
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run([PROGRAM, *flags], env=environment({}), stdout=subprocess.DEVNULL,
                       stderr=theirs, check=True)
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while more := os.read(ours, 4096):
                shown += more
        self.assertRegex(shown, rb"\r\x1b\[K\d+ s: 2 playing, ")


if __name__ == "__main__":
    main()

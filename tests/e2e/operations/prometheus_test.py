"""The real server's metrics, and the alert rules, as Prometheus's own tool judges them."""

import pathlib
import re
import subprocess
import unittest
from collections.abc import Callable

import yaml

import harness

CONFIGURATION = harness.ROOT / "docker/prometheus"
ALERT_CASES = pathlib.Path(__file__).with_name("alert_cases.yml")
MANUAL = (harness.ROOT / "docs/operations.md").read_text()


def scrape(server: harness.Server) -> str:
    return str(server.admin("GET", "/metrics").body, "utf-8")


def samples(server: harness.Server) -> dict[str, float]:
    lines = (line.rsplit(" ", 1) for line in scrape(server).splitlines() if line[0] != "#")
    return {series: float(value) for series, value in lines}


def counters_of_limits() -> dict[str, list[str]]:
    """The series that the manual gives for each limit."""
    rows = MANUAL[MANUAL.index("| Limit | Counted in |"):].split("\n\n")[0].splitlines()[2:]
    return {limit: ["sidestep_" + series for series in re.findall("`(.*?)`", row.split("|")[2])]
            for row in rows for limit in re.findall("`(.*?)`", row.split("|")[1])}


class Prometheus(unittest.TestCase):
    def promtool(self, *arguments: str | pathlib.Path, text: str | None = None) -> None:
        done = subprocess.run(["promtool", *arguments], input=text, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_metrics_count_what_happens_in_a_fixed_set_of_series(self) -> None:
        server = harness.Server(self, SIDESTEP_WORKERS="2", SIDESTEP_SESSIONS_TIMEOUT_SECONDS="600")
        before = samples(server)
        for room in "abc":
            server.play(self, server.public("POST", "/v1/join", {"room": room}).body).snapshot()
        server.public("POST", "/v1/join", {"world": "nowhere"})
        server.public("GET", "/%")

        after = samples(server)
        self.promtool("check", "metrics", text=scrape(server))
        self.assertEqual(before.keys(), after.keys())
        for series, value in {"sidestep_players": 3, "sidestep_rooms": 3, "sidestep_workers": 2,
                              'sidestep_refusals_total{cause="unknown_world"}': 1,
                              'sidestep_http_refusals_total{cause="malformed_request"}': 1}.items():
            self.assertEqual(after[series], value, series)
        for series in ['sidestep_sent_bytes_total{transport="websocket"}', "process_open_fds",
                       'sidestep_tick_phase_seconds_bucket{phase="simulate",le="+Inf"}',
                       'sidestep_tick_phase_seconds_sum{phase="simulate"}',
                       "process_cpu_seconds_total"]:
            self.assertGreater(after[series], before[series], series)
        self.assertGreater(after["process_resident_memory_bytes"], 1e6)

    def test_the_manual_and_the_alerts_name_real_metrics(self) -> None:
        names = set(re.findall(r"# TYPE (\w+)", scrape(harness.Server(self))))
        alerts = (CONFIGURATION / "alerts.yml").read_text()
        self.assertEqual(set(re.findall(r"(?:sidestep|process)_\w+", alerts)) - names, set())
        table = MANUAL[MANUAL.index("| About | Metrics |"):MANUAL.index("The usual `process_`")]
        self.assertEqual({"sidestep_" + name for name in re.findall(r"(?<!by )`(\w+)`", table)},
                         {name for name in names if name.startswith("sidestep_")})

    def test_every_limit_has_a_counter(self) -> None:
        settings = harness.sidestep("check", "builtin:sidestep.toml", "--print").stdout
        counters = counters_of_limits()
        self.assertEqual(counters.keys(), set(re.findall(r"^limits\.(\w+)", settings, re.M)),
                         "docs/operations.md needs a row for each limit")
        served = samples(harness.Server(self))
        self.assertEqual([series for row in counters.values() for series in row
                          if series not in served], [])

    def test_a_limit_that_is_passed_moves_the_counter_that_the_manual_names(self) -> None:
        def join(body: object = None, headers: harness.Headers = None) -> harness.Response:
            return server.public("POST", "/v1/join", body, headers)

        def send_frame() -> None:
            frame = bytes([0x82, 0xFE]) + (3000).to_bytes(2, "big") + bytes(4 + 3000)
            harness.Player(connection := server.dial(self), join().body["websocket_url"])
            connection.sendall(frame)

        def connect_twice() -> None:
            for _ in range(2):
                server.dial(self).sendall(b"POST / HTTP/1.1\r\nX-Forwarded-For: 192.0.2.1\r\n"
                                          b"Content-Length: 1\r\n\r\n")

        def flood() -> None:
            player = server.play(self, join().body)
            for sequence in range(1, 128):
                player.walk(sequence)

        cases: dict[str, tuple[int, Callable[[], object]]] = {
            "http_header_bytes": (1024, lambda: join(headers={"X-Long": "x" * 2000})),
            "http_body_bytes": (1024, lambda: join({"name": "x" * 2000})),
            "http_seconds": (1, lambda: server.dial(self).sendall(b"GET /")),
            "connections": (1, lambda: (server.dial(self), join())),
            "connections_per_address": (1, connect_twice),
            "frame_bytes": (2048, send_frame),
            "packets_per_second": (30, flood),
            "joins_per_second": (1, lambda: [join(headers={"Via": "proxy"}) for _ in range(20)]),
            "rooms": (1, lambda: [join({"room": room}) for room in "ab"]),
            "players": (1, lambda: [join() for _ in range(2)]),
            "entities": (1, lambda: [server.play(self, join().body) for _ in range(2)]),
        }
        for limit, (value, exceed) in cases.items():
            with self.subTest(limit):
                server = harness.Server(self, "--map", "builtin:town.tmx",
                                        SIDESTEP_TRUSTED_PROXIES="127.0.0.1",
                                        **{f"SIDESTEP_LIMITS_{limit.upper()}": str(value)})
                series = counters_of_limits()[limit][0]
                self.assertEqual(samples(server)[series], 0)
                exceed()
                harness.eventually(lambda: samples(server)[series] > 0)

    def test_each_alert_fires_when_it_should(self) -> None:
        self.promtool("check", "config", CONFIGURATION / "prometheus.yml")
        self.promtool("check", "rules", CONFIGURATION / "alerts.yml")
        self.promtool("test", "rules", ALERT_CASES)
        [group] = yaml.safe_load((CONFIGURATION / "alerts.yml").read_text())["groups"]
        for rule in group["rules"]:
            self.assertIn(rule["alert"], ALERT_CASES.read_text())


if __name__ == "__main__":
    harness.main()

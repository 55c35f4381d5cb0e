"""The real server's metrics, and the alert rules, as Prometheus's own tool judges them."""

import pathlib
import re
import subprocess
import unittest

import yaml

import harness

CONFIGURATION = harness.ROOT / "docker/prometheus"
ALERT_CASES = pathlib.Path(__file__).with_name("alert_cases.yml")


def scrape(server):
    return server.admin("GET", "/metrics").body.decode()


def samples(server):
    lines = (line.rsplit(" ", 1) for line in scrape(server).splitlines() if line[0] != "#")
    return {series: float(value) for series, value in lines}


class Prometheus(unittest.TestCase):
    def promtool(self, *arguments, text=None):
        done = subprocess.run(["promtool", *arguments], input=text, text=True, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_metrics_count_what_happens_in_a_fixed_set_of_series(self):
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

    def test_the_manual_and_the_alerts_name_real_metrics(self):
        names = set(re.findall(r"# TYPE (\w+)", scrape(harness.Server(self))))
        alerts = (CONFIGURATION / "alerts.yml").read_text()
        self.assertEqual(set(re.findall(r"(?:sidestep|process)_\w+", alerts)) - names, set())
        manual = (harness.ROOT / "docs/operations.md").read_text()
        table = manual[manual.index("| About | Metrics |"):manual.index("The usual `process_`")]
        self.assertEqual({"sidestep_" + name for name in re.findall(r"(?<!by )`(\w+)`", table)},
                         {name for name in names if name.startswith("sidestep_")})

    def test_each_alert_fires_when_it_should(self):
        self.promtool("check", "config", CONFIGURATION / "prometheus.yml")
        self.promtool("check", "rules", CONFIGURATION / "alerts.yml")
        self.promtool("test", "rules", ALERT_CASES)
        for rule in yaml.safe_load((CONFIGURATION / "alerts.yml").read_text())["groups"][0]["rules"]:
            self.assertIn(rule["alert"], ALERT_CASES.read_text())


if __name__ == "__main__":
    harness.main()

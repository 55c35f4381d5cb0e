"""Measures what a player costs the server. Needs Linux; docs/load-testing.md has the method."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hostile import EXPECTED_CAUSES, Hostile, refusals

ARENA = Path(__file__).with_name("arena.toml")
# The bots play for this long before the server's CPU time is first read, and after it is last read.
MARGIN_SECONDS = 2
PATIENCE_SECONDS = 120


class Failure(Exception):
    """The benchmark could not run to its end."""


@dataclass
class Usage:
    """What a process has used so far, over all its threads."""

    at: float
    user_seconds: float
    system_seconds: float
    peak_mib: float
    journal_bytes: int


class Child:
    """A running program whose stderr goes to a file, where it can never block."""

    def __init__(self, command: list[str], log: Path) -> None:
        self.name = f"sidestep {command[1]}"
        self.log = log
        # The caller's own settings would change the workload.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SIDESTEP_")}
        with log.open("wb") as stderr:
            self.process = subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=stderr
            )

    def failure(self, what: str) -> Failure:
        return Failure(f"{self.name} {what}:\n{self.log.read_text().strip()}")

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (match := re.search(pattern, self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure("did not get going")
            time.sleep(0.02)
        return match

    def usage(self, data: Path) -> Usage:
        if self.process.poll() is not None:
            raise self.failure("stopped early")
        folder = Path(f"/proc/{self.process.pid}")
        times = (folder / "stat").read_text().rpartition(")")[2].split()[11:13]
        user, system = (int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in times)
        peak_kib = (folder / "status").read_text().partition("VmHWM:")[2].split()[0]
        recorded = sum(file.stat().st_size for file in data.glob("*.journal"))
        return Usage(time.monotonic(), user, system, int(peak_kib) / 1024, recorded)


@contextmanager
def running(command: list[str]) -> Iterator[Child]:
    with tempfile.TemporaryDirectory() as folder:
        child = Child(command, Path(folder, "stderr"))
        with child.process:
            try:
                yield child
            finally:
                child.process.kill()


def bots_command(options: argparse.Namespace, url: str) -> list[str]:
    return [
        options.program, "bots", url, "--json",
        "--count", str(options.count),
        "--rooms", str(options.rooms),
        "--transport", options.transport,
        "--seconds", str(options.seconds + 2 * MARGIN_SECONDS),
    ]


def measure(options: argparse.Namespace, data: Path) -> dict[str, Any]:
    serve = [options.program, "serve", str(ARENA), "--port", "0", "--admin-port", "0"]
    serve += ["--data-dir", str(data)] if options.record else []
    with running(serve) as server:
        url, port = server.wait_for(r"serving on (http://\S+:(\d+)) ").groups()
        admin_port = server.wait_for(r"admin on http://\S+:(\d+)")[1]
        with running(bots_command(options, url)) as bots:
            bots.wait_for("joined; measuring")
            with ExitStack() as company:
                if options.hostile:
                    company.enter_context(Hostile(int(port), room="bots-1"))
                time.sleep(MARGIN_SECONDS)
                before = server.usage(data)
                time.sleep(options.seconds)
                after = server.usage(data)
            output, _ = bots.process.communicate(timeout=PATIENCE_SECONDS)
            if not output or not (seen := json.loads(output))["tick_hz"]:
                raise bots.failure("saw no ticks")
        refused = refusals(int(admin_port))
        if options.hostile and (unseen := set(EXPECTED_CAUSES) - set(refused)):
            raise server.failure(f"counted no {', '.join(sorted(unseen))}")

    seconds = after.at - before.at
    user = after.user_seconds - before.user_seconds
    system = after.system_seconds - before.system_seconds
    # A tick in which a client got no snapshot must not make the server look cheaper.
    client_ticks = seen["joined"] * seen["snapshots_per_client_s"] * seconds
    recorded = after.journal_bytes - before.journal_bytes
    return {
        "rooms": options.rooms,
        "transport": options.transport,
        "cpu_us_per_client_tick": round((user + system) * 1e6 / client_ticks, 2),
        "cpu_user": round(user / seconds, 3),
        "cpu_system": round(system / seconds, 3),
        "peak_mib": round(after.peak_mib, 1),
        "journal_bytes_per_player_hour": round(recorded * 3600 / seconds / seen["joined"]),
        "refused": refused,
        **seen,
        "seconds": round(seconds, 2),
        "ok": bots.process.returncode == 0,
    }


SUMMARY = """\
work        {joined} of {count} bots over {transport} in {rooms} room(s), for {seconds:.0f} s
server CPU  {cpu_us_per_client_tick:.2f} us per client per tick \
({cpu_user:.1%} of a core in user code, {cpu_system:.1%} in the system)
memory      {peak_mib:.0f} MiB at most
tick rate   {tick_hz:.2f} Hz, with {snapshots_per_client_s:.2f} snapshots/s per client
bytes       {down_bytes_per_client_s:.0f} a second down to each client
journals    {journal_bytes_per_player_hour} bytes for each player-hour
input       acknowledged in {input_to_ack_ms[p50]} ms at p50, {input_to_ack_ms[p99]} ms at p99
dropped     {dropped}
violations  {violations}
refused     {refused}
the bots    {bots_cpu:.0%} of a core"""


def positive(text: str) -> int:
    if (number := int(text)) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return number


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Hosts the arena on loopback, runs bots, and reports the server's CPU time.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--program", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--count", type=positive, default=1000, help="bots, over all rooms")
    parser.add_argument("--rooms", type=positive, default=1, help="rooms to spread them over")
    parser.add_argument("--transport", choices=["udp", "ws"], default="udp", help="how they talk")
    parser.add_argument("--seconds", type=positive, default=10, help="how long to measure")
    parser.add_argument("--hostile", action="store_true", help="add clients that misbehave")
    parser.add_argument("--record", action="store_true", help="write journals too")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as data:
            result = measure(options, Path(data))
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(json.dumps(result) if options.json else SUMMARY.format(**result))
    if result["bots_were_bottleneck"]:
        print("warning: the bots could not keep up, so the load was uneven", file=sys.stderr)
    return 0 if result["ok"] else 1


if __name__ == "__main__":
    sys.exit(main())

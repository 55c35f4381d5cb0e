"""Measures what a player costs the server. Needs Linux; docs/performance.md has the method."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hostile import EXPECTED_CAUSES, Hostile, refusals
from programs import PATIENCE_SECONDS, Child, Failure, running

ARENA = Path(__file__).with_name("arena.toml")
# The bots play for this long before the server's CPU time is first read, and after it is last read.
MARGIN_SECONDS = 2


@dataclass
class Work:
    program: str
    count: int = 1000
    rooms: int = 1
    transport: str = "udp"
    seconds: int = 10
    hostile: bool = False
    record: bool = False
    see_all: bool = False
    line_of_sight: bool = False
    saves: bool = False
    store_url: str = ""
    plain: bool = False
    room_threads: int = 0
    built_in: str = ""


@dataclass
class Arena:
    server: Child
    port: int
    admin_port: int

    def metric(self, name: str) -> float:
        """The sum over its labels."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:{self.admin_port}/metrics") as page:
            values = re.findall(rf"^{name}\b\S* (\S+)", page.read().decode(), re.MULTILINE)
        return sum(map(float, values))


@contextmanager
def hosting(work: Work, folder: Path) -> Iterator[Arena]:
    text = ARENA.read_text()
    if work.room_threads:
        text = text.replace("workers = 1", f"workers = 1\nroom_threads = {work.room_threads}")
    if work.see_all:
        text = re.sub(r"view = .*", "view = [8192, 8192]", text)
    if work.line_of_sight:
        text = text.replace("view = ", "line_of_sight = true\nview = ")
    if work.saves:
        script = json.dumps(str(ARENA.with_name("saves.lua")))
        text = text.replace("view = ", f"saves = 'auto'\nscript = {script}\nview = ")
    if work.store_url:
        text += f"[store]\nurl = {json.dumps(work.store_url)}\n"
    settings = folder / ARENA.name
    settings.write_text(text)
    (folder / "arena.tmx").write_bytes(ARENA.with_suffix(".tmx").read_bytes())
    serve = [work.program, "serve", "--port", "0", "--admin-port", "0"]
    serve += [] if work.built_in else [str(settings)]
    with running(serve + (["--data-dir", str(folder)] if work.record else [])) as server:
        yield Arena(server, *(int(server.wait_for(start + r" on http://\S+:(\d+)")[1])
                              for start in ("serving", "admin")))


def bots_command(work: Work, arena: Arena) -> list[str]:
    return [
        work.program, "bots", f"http://127.0.0.1:{arena.port}", "--json",
        "--admin-url", f"http://127.0.0.1:{arena.admin_port}",
        "--count", str(work.count),
        "--rooms", str(work.rooms),
        "--transport", work.transport,
        "--seconds", str(work.seconds + 2 * MARGIN_SECONDS),
        *(["--plain"] if work.plain else []),
        *(["--world", work.built_in] if work.built_in else []),
    ]


def journal_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.glob("*.journal"))


def measure(work: Work, folder: Path) -> dict[str, Any]:
    """Any journals are left in the folder."""
    with hosting(work, folder) as arena, running(bots_command(work, arena)) as bots:
        bots.wait_for("joined; measuring")
        with ExitStack() as company:
            if work.hostile:
                company.enter_context(Hostile(arena.port, room="bots-1"))
            time.sleep(MARGIN_SECONDS)
            before, recorded_before = arena.server.usage(), journal_bytes(folder)
            saves_before = arena.metric("sidestep_saves_written_total")
            time.sleep(work.seconds)
            saves = arena.metric("sidestep_saves_written_total") - saves_before
            after, recorded = arena.server.usage(), journal_bytes(folder) - recorded_before
        up_bytes = (arena.metric("sidestep_received_bytes_total")
                    / arena.metric("sidestep_received_packets_total"))
        output, _ = bots.process.communicate(timeout=PATIENCE_SECONDS)
        if not output or not (seen := json.loads(output))["tick_hz"]:
            raise bots.failure("saw no ticks")
        refused = refusals(arena.admin_port)
        if work.hostile and (unseen := set(EXPECTED_CAUSES) - set(refused)):
            raise arena.server.failure(f"counted no {', '.join(sorted(unseen))}")

    seconds = after.at - before.at
    cpu = (after.cpu_seconds - before.cpu_seconds) / seconds
    # A tick in which a client got no snapshot must not make the server look cheaper.
    client_ticks_per_second = seen["joined"] * seen["snapshots_per_client_s"]
    return {
        "rooms": work.rooms,
        "transport": work.transport,
        "cpu_us_per_client_tick": round(cpu * 1e6 / client_ticks_per_second, 2),
        "cpu": round(cpu, 4),
        "cpu_system": round((after.system_seconds - before.system_seconds) / seconds, 3),
        "peak_mib": round(after.peak_mib, 1),
        "up_bytes_per_packet": round(up_bytes),
        "journal_bytes_per_player_hour": round(recorded * 3600 / seconds / seen["joined"]),
        "saves_per_second": round(saves / seconds),
        "refused": refused,
        **seen,
        "seconds": round(seconds, 2),
        "ok": bots.process.returncode == 0,
    }


SUMMARY = """\
work        {joined} of {count} bots over {transport} in {rooms} room(s), for {seconds:.0f} s
server CPU  {cpu_us_per_client_tick:.2f} us per client per tick \
({cpu:.1%} of a core, of which {cpu_system:.1%} in the system)
memory      {peak_mib:.0f} MiB at most
tick rate   {tick_hz:.2f} Hz, with {snapshots_per_client_s:.2f} snapshots/s per client
bytes       {down_bytes_per_client_s:.0f} a second down to each client
journals    {journal_bytes_per_player_hour} bytes for each player-hour
saves       {saves_per_second} committed a second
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
        prog="./dev bench arena",
        description="Hosts the arena on loopback, runs bots, and reports the server's CPU time.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--program", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--count", type=positive, default=1000, help="bots, over all rooms")
    parser.add_argument("--rooms", type=positive, default=1, help="rooms to spread them over")
    parser.add_argument("--transport", choices=["udp", "ws"], default="udp", help="how they talk")
    parser.add_argument("--seconds", type=positive, default=10, help="how long to measure")
    parser.add_argument("--hostile", action="store_true", help="add clients that misbehave")
    parser.add_argument("--record", action="store_true", help="have journals and SQLite too")
    parser.add_argument("--see-all", action="store_true", help="put the whole map in every view")
    parser.add_argument("--line-of-sight", action="store_true", help="let walls hide entities")
    parser.add_argument("--saves", action="store_true", help="change each save once a second")
    parser.add_argument("--store-url", default="", help="of an empty PostgreSQL database")
    parser.add_argument("--plain", action="store_true", help="do without compact snapshots")
    parser.add_argument("--room-threads", type=int, default=0, help="see server.room_threads")
    parser.add_argument("--built-in", default="", help="a built-in world, in place of the arena")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    options = vars(parser.parse_args())
    as_json = options.pop("json")
    try:
        with tempfile.TemporaryDirectory() as data:
            result = measure(Work(**options), Path(data))
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(json.dumps(result) if as_json else SUMMARY.format(**result))
    if result["bots_were_bottleneck"]:
        print("warning: the bots could not keep up, so the load was uneven", file=sys.stderr)
    return 0 if result["ok"] else 1


if __name__ == "__main__":
    sys.exit(main())

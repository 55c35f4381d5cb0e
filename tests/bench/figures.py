"""Measures every figure of docs/performance.md, each beside its peer."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import arena
from programs import Failure, output_of

Figures = Iterator[tuple[str, float]]
COST = "cpu_us_per_client_tick"
# What sealing adds to a payload whose sequence takes two bytes.
SEAL_BYTES = 19
# The header of a short WebSocket frame from a server.
FRAME_BYTES = 2
PEER_PLAYERS = 400
# A core that is this busy with the server is at half load.
HALF_LOAD = 0.5
HELD_HZ = 29.5


class Bench:
    """Each public method is one round of one benchmark."""

    def __init__(self, programs: Path, seconds: int) -> None:
        self._programs = programs
        self._work = arena.Work(str(programs / "sidestep"), seconds=seconds)

    def peer(self) -> Figures:
        """400 players over UDP and WebSocket, and in Colyseus"""
        ours = {name: self._arena(count=PEER_PLAYERS, transport=name) for name in ("udp", "ws")}
        theirs = self._colyseus(PEER_PLAYERS)
        for name, run in (ours | ({"Colyseus": theirs} if theirs else {})).items():
            yield f"{name}: us per client per tick", run[COST]
            yield f"{name}: Hz", snapshot_rate(run)
            yield f"{name}: bytes a snapshot", snapshot_bytes(run)
            if theirs and run is not theirs:
                yield f"{name}: times less CPU than Colyseus", theirs[COST] / run[COST]
                yield (f"{name}: bytes against Colyseus's",
                       snapshot_bytes(run) / snapshot_bytes(theirs))

    def floor(self) -> Figures:
        """1,000 players over UDP and WebSocket, and the floor of each"""
        for transport, kinds in ("udp", ["udp"]), ("ws", ["ws", "io_uring"]):
            run = self._arena(count=1000, transport=transport)
            yield from ((f"{transport}: {name}", value) for name, value in summary(run))
            yield f"{transport}: ms from input to acknowledgement", run["input_to_ack_ms"]["p50"]
            floors = {kind: cost for kind in kinds if (cost := self._floor(run, kind))}
            for kind, cost in floors.items():
                yield f"{transport}: us for the floor ({kind})", cost
            if len(floors) > 1:
                yield "% that io_uring saves it", 100 * (1 - floors["io_uring"] / floors["ws"])
            yield f"{transport}: times the lowest floor", run[COST] / min(floors.values())

    def sizes(self) -> Figures:
        """bytes a snapshot, compact and plain, in the arena and in three built-in worlds"""
        for world, count in ("", 1000), ("caves", 16), ("keep", 16), ("flags", 8):
            for plain in False, True:
                run = self._arena(count=count, built_in=world, plain=plain)
                name = f"{world or 'arena'}, {'plain' if plain else 'compact'}"
                yield f"{name}: bytes over UDP, less sealing", snapshot_bytes(run) - SEAL_BYTES
        for name, case in self._cases("snapshot_bench", "wanderers").items():
            yield f"bytes for each further wanderer: {name.split('/')[1]}", case["bytes_each"]

    def threads(self) -> Figures:
        """the snapshots of 10,000 players in one room, in process, on one thread and on two"""
        [case] = self._cases("snapshot_bench", "large_room").values()
        yield "ms on one", case["one_thread_ms"]
        yield "ms on two", case["two_threads_ms"]
        yield "times as fast", case["one_thread_ms"] / case["two_threads_ms"]

    def thousands(self) -> Figures:
        """5,000 players in one room"""
        yield from summary(self._arena(count=5000))

    def most(self) -> Figures:
        """the most players that get 30 snapshots a second in one room"""
        held = 0
        for count in range(2000, 10001, 500):
            if self._arena(count=count)["snapshots_per_client_s"] < HELD_HZ:
                break
            held = count
        yield "players, from 2,000 in steps of 500", held

    def rooms(self) -> Figures:
        """1,000 rooms of 4"""
        one, many = self._arena(count=4), self._arena(count=4000, rooms=1000)
        yield from summary(many)
        yield "KiB for each room, with players", (many["peak_mib"] - one["peak_mib"]) * 1024 / 999

    def crowd(self) -> Figures:
        """1,000 players in one view"""
        run = self._arena(count=1000, see_all=True)
        yield from summary(run)
        yield "bytes in the largest datagram", run["largest_packet_bytes"]
        [plain] = self._cases("snapshot_bench", "movers_in_view").values()
        yield "plain: most ticks between updates of one of 1,000", plain["longest_wait_ticks"]

    def lateness(self) -> Figures:
        """how late ticks start at half load"""
        probe = self._arena(count=2000)
        run = self._arena(count=min(round(2000 * HALF_LOAD / probe["cpu"]), 10000))
        yield "players", run["count"]
        yield "cores", run["cpu"]
        yield "ms within which 99% of ticks started", run["server"]["late_p99_ms"]

    def idle(self) -> Figures:
        """a server with nobody in it"""
        with tempfile.TemporaryDirectory() as folder:
            with arena.hosting(self._work, Path(folder)) as hosted:
                before = hosted.server.usage()
                time.sleep(self._work.seconds)
                after = hosted.server.usage()
        yield "% of a core", 100 * (after.cpu_seconds - before.cpu_seconds) / (after.at - before.at)

    def bodies(self) -> Figures:
        """the simulation alone, and Chipmunk and Box2D"""
        costs = {name.partition("/iterations")[0]: case["per_move"] * 1e9
                 for name, case in self._cases("movement_bench").items()}
        yield from ((f"{name}: ns per body per tick", cost) for name, cost in costs.items())
        ours = costs["boxes/slide/10000"]
        for peer in ("chipmunk", "box2d"):
            best = min(cost for name, cost in costs.items() if name.startswith(peer))
            yield f"times faster than {peer}", best / ours
        yield "100,000 against 10,000", costs["boxes/slide/100000"] / ours

    def journals(self) -> Figures:
        """750 players with and without recording, and the replay"""
        # At the same time, since the machine's speed drifts by more than the difference.
        with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
            recording = pool.submit(self._arena, Path(folder), count=750, record=True)
            plain, recorded = self._arena(count=750), recording.result()
            [journal] = Path(folder).glob("*.journal")
            before = os.times()
            replay = json.loads(output_of(self._work.program, "replay", journal, "--json"))
            cpu = sum(os.times()[2:4]) - sum(before[2:4])
        yield "us per client per tick", plain[COST]
        yield "% more CPU when recording", 100 * (recorded[COST] / plain[COST] - 1)
        yield "bytes per player-hour", recorded["journal_bytes_per_player_hour"]
        yield "replay: times real time", replay["ticks"] / replay["tick_rate"] / cpu

    def sight(self) -> Figures:
        """1,000 players with and without line of sight"""
        # Two such loads at once would fill a small machine, so the drift is averaged out.
        before, hidden, after = (self._arena(count=1000, line_of_sight=on)
                                 for on in (False, True, False))
        plain = (before[COST] + after[COST]) / 2
        yield "us per client per tick", plain
        yield "% more CPU with line of sight", 100 * (hidden[COST] / plain - 1)
        yield "% more bytes", 100 * (hidden["down_bytes_per_client_s"]
                                     / before["down_bytes_per_client_s"] - 1)

    def saves(self) -> Figures:
        """1,000 players who change their saves once a second, with and without a store"""
        for peer, has_script in ("the same game with no store", True), ("the bare arena", False):
            # At the same time, since the machine's speed drifts by more than the difference.
            with ThreadPoolExecutor() as pool:
                saving = pool.submit(self._arena, count=1000, saves=True, record=True)
                plain, saved = self._arena(count=1000, saves=has_script), saving.result()
            yield "saves committed a second", saved["saves_per_second"]
            yield f"% more CPU than {peer}", 100 * (saved[COST] / plain[COST] - 1)

    def _arena(self, folder: Path | None = None, **changes: Any) -> dict[str, Any]:
        with tempfile.TemporaryDirectory() as spare:
            run = arena.measure(arena.Work(**vars(self._work) | changes), folder or Path(spare))
        if not run["ok"]:
            raise Failure(f"bots were refused or dropped, or saw violations:\n"
                          f"{arena.SUMMARY.format(**run)}")
        if run["bots_were_bottleneck"]:
            print(f"  ({run['count']} bots could not keep up in one round)")
        return run

    def _floor(self, run: dict[str, Any], kind: str) -> float | None:
        """For packets of the sizes in that run. None if io_uring is forbidden."""
        overhead = (SEAL_BYTES, SEAL_BYTES) if kind == "udp" else (0, FRAME_BYTES)
        try:
            return float(json.loads(output_of(
                self._programs / "floor_bench", run["count"],
                run["up_bytes_per_packet"] - overhead[0], round(snapshot_bytes(run)) - overhead[1],
                30 * self._work.seconds, kind))[COST])
        except Failure as failure:
            if "io_uring is not to be had" not in str(failure):
                raise
            print("  (io_uring is forbidden here)")
            return None

    def _cases(self, program: str, pattern: str = ".") -> dict[str, Any]:
        with tempfile.NamedTemporaryFile() as out:
            output_of(self._programs / program, f"--benchmark_out={out.name}",
                      f"--benchmark_filter={pattern}")
            cases = {case["name"]: case for case in json.load(out)["benchmarks"]}
        for name, case in cases.items():
            if case.get("error_occurred"):
                raise Failure(f"{name}: {case['error_message']}")
        return cases

    def _colyseus(self, players: int) -> Any:
        outside = os.environ.get("SIDESTEP_OUTSIDE_DATA")
        if not outside or not (source := Path(outside, "bench/colyseus")).is_dir():
            print("  (no Colyseus: SIDESTEP_OUTSIDE_DATA has no bench/colyseus)")
            return None
        if int(output_of("node", "--version")[1:].partition(".")[0]) < 22:
            print("  (no Colyseus: it asks for Node 22, so put that first on PATH)")
            return None
        copy = self._programs.parent / "colyseus"
        copy.mkdir(exist_ok=True)
        for file in filter(Path.is_file, source.iterdir()):
            shutil.copyfile(file, copy / file.name)
        output_of("npm", "install", "--silent", cwd=copy)
        run = json.loads(output_of("node", "bench.mjs", "--players", players, "--mode", "aoi",
                                   "--seconds", self._work.seconds, cwd=copy))
        if run["tick_hz"] >= HELD_HZ:
            return run
        # Its cost and its bytes for each tick are then not what they would be.
        print(f"  (no Colyseus in one round: it held only {run['tick_hz']} Hz)")
        return None


def snapshot_rate(run: dict[str, Any]) -> float:
    return float(run.get("snapshots_per_client_s", run["tick_hz"]))


def snapshot_bytes(run: dict[str, Any]) -> float:
    return float(run["down_bytes_per_client_s"]) / snapshot_rate(run)


def summary(run: dict[str, Any]) -> Figures:
    yield "us per client per tick", run[COST]
    yield "cores", run["cpu"]
    yield "of which in the system", run["cpu_system"]
    yield "snapshots a second", run["snapshots_per_client_s"]
    yield "the same for the slowest client", run["least_snapshots_per_client_s"]
    yield "bytes a snapshot", snapshot_bytes(run)
    yield "MiB", run["peak_mib"]
    yield "cores for the bots", run["bots_cpu"]
    yield "us per bot per input", 1e6 * run["bots_cpu"] / run["count"] / run["inputs_per_client_s"]


def print_medians(benchmark: Callable[[], Figures], rounds: int) -> None:
    print(f"{benchmark.__name__}: {benchmark.__doc__}", flush=True)
    values = defaultdict(list)
    for _ in range(rounds):
        for name, value in benchmark():
            values[name].append(value)
    for name, each in values.items():
        print(f"  {name:<68}{statistics.median(each):>10.2f}  ({min(each):.2f} to {max(each):.2f})",
              flush=True)


def main() -> int:
    known = {name: method.__doc__ for name, method in vars(Bench).items() if name[0] != "_"}
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter,
        epilog="For a workload of your own, see ./dev bench arena --help\n"
               "For the time that a first build takes, see ./dev bench build --help")
    parser.add_argument("--programs", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of these, by default:\n"
                        + "\n".join(f"  {name:<11}{what}" for name, what in known.items()))
    parser.add_argument("--rounds", type=arena.positive, default=3, help="for each median (3)")
    parser.add_argument("--seconds", type=arena.positive, default=10, help="of each run (10)")
    options = parser.parse_args()
    if unknown := set(options.names) - set(known):
        parser.error(f"no benchmark is called {unknown.pop()}; there are {', '.join(known)}")
    bench = Bench(options.programs, options.seconds)
    try:
        for name in options.names or known:
            print_medians(getattr(bench, name), options.rounds)
    except (Failure, OSError, subprocess.TimeoutExpired) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())

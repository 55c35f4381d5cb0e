"""Rooms that are large enough for helpers and for io_uring, on real sockets. None judges speed."""

import contextlib
import ctypes
import json
import pathlib
import shutil
import sys
import unittest

from harness import ROOT, Server, main, sidestep, temporary_folder
from no_io_uring import IO_URING_SETUP

ARENA = ROOT / "tests/bench/arena.toml"


class ServerWithoutIoUring(Server):
    launcher = (sys.executable, "-B", str(pathlib.Path(__file__).with_name("no_io_uring.py")))


def may_use_io_uring() -> bool:
    return bool(ctypes.CDLL(None).syscall(IO_URING_SETUP, 1, ctypes.create_string_buffer(256)) >= 0)


def has_ring(server: Server) -> bool:
    for link in pathlib.Path(f"/proc/{server.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if "io_uring" in str(link.readlink()):
                return True
    return False


def helpers_wakings(server: Server) -> int:
    threads = pathlib.Path(f"/proc/{server.process.pid}/task").iterdir()
    statuses = ((thread / "status").read_text()
                for thread in threads if (thread / "comm").read_text() == "helper\n")
    return sum(int(each.partition("\nvoluntary_ctxt_switches:")[2].split()[0]) for each in statuses)


class Crowds(unittest.TestCase):
    def play(self, server: Server, count: int, transport: str) -> None:
        bots = sidestep("bots", f"http://127.0.0.1:{server.port}", "--json", "--seconds", "2",
                        "--count", str(count), "--transport", transport, "--referees", "20")
        self.assertEqual(bots.returncode, 0, bots.stderr)
        report = json.loads(bots.stdout)
        self.assertEqual((report["joined"], report["violations"]), (count, 0))
        self.assertGreater(report["least_snapshots_per_client_s"], 0)
        self.assertGreater(report["input_to_ack_ms"]["p50"], 0)

    def test_only_a_large_room_wakes_the_helpers(self) -> None:
        # Under ThreadSanitizer, a server cannot read so many clients' inputs 30 times a second.
        slow_arena = temporary_folder(self) / ARENA.name
        slow_arena.write_text(ARENA.read_text().replace("tick_rate = 30", "tick_rate = 5"))
        shutil.copy(ARENA.with_suffix(".tmx"), slow_arena.parent)
        for transport in ("udp", "ws"):
            with self.subTest(transport):
                server = Server(self, slow_arena, SIDESTEP_ROOM_THREADS="3",
                                SIDESTEP_DRAIN_SECONDS="0")
                self.play(server, 100, transport)
                asleep = helpers_wakings(server)
                self.assertLess(asleep, 10)
                self.play(server, 1100, transport)
                self.assertGreater(helpers_wakings(server), asleep + 20)

    def test_websockets_use_io_uring_where_they_may(self) -> None:
        if not may_use_io_uring():
            self.skipTest("this system forbids io_uring")
        server = Server(self, ARENA, SIDESTEP_DRAIN_SECONDS="0")
        self.play(server, 40, "ws")
        self.assertTrue(has_ring(server))

    def test_websockets_do_without_io_uring_where_it_is_forbidden(self) -> None:
        server = ServerWithoutIoUring(self, ARENA, SIDESTEP_DRAIN_SECONDS="0")
        self.play(server, 40, "ws")
        self.assertFalse(has_ring(server))


if __name__ == "__main__":
    main()

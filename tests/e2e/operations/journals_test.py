"""A real server's data folder, through crashes, drains and a full disk; and `sidestep replay`."""

import json
import os
import pathlib
import pty
import random
import re
import resource
import struct
import subprocess
import time
import unittest
import zlib
from typing import Any

import harness
from harness import sidestep

STORED = harness.ROOT / "tests/server/journal/v1"
WORLDS = ["town", "caves", "towers", "keep", "flags"]
ADMIN = {"Authorization": "Bearer token"}


def replay(*arguments: str | pathlib.Path) -> Any:
    return json.loads(sidestep("replay", "--json", *arguments).stdout)


def idle_ticks(count: int) -> bytes:
    """A Steps record, whose body is a Zstandard frame of one raw block."""
    steps = b"\x0a\x02\x0a\x00" * count
    body = (b"\x28\xb5\x2f\xfd\xa0" + struct.pack("<I", len(steps))
            + (len(steps) << 3 | 1).to_bytes(3, "little") + steps)
    head = struct.pack("<BII", 5, len(body), zlib.crc32(body))
    return head + struct.pack("<I", zlib.crc32(head)) + body


def flip_first_steps(journal: bytes) -> tuple[bytes, int]:
    """The journal with a bit flipped in its first Steps record, and where that record is."""
    at = len(b"Sidestep journal\n") + 4
    while journal[at] != 5:
        at += 13 + struct.unpack_from("<I", journal, at + 1)[0]
    return journal[:at + 20] + bytes([journal[at + 20] ^ 1]) + journal[at + 21:], at


class WithAFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.data = harness.temporary_folder(self) / "rooms" / "données"

    def serve(self, **variables: str) -> harness.Server:
        patient = {f"SIDESTEP_SESSIONS_{name}_SECONDS": "3000"
                   for name in ("SEAT", "TIMEOUT", "GRACE", "EMPTY_ROOM")}
        return harness.Server(self, "--data-dir", self.data, SIDESTEP_ADMIN_TOKEN="token",
                              SIDESTEP_DRAIN_SECONDS="0", SIDESTEP_LIMITS_SCRIPT_SECONDS="600",
                              **patient, **variables)

    def enter(self, server: harness.Server, **request: str) -> tuple[Any, harness.Player, int]:
        """The seat, the connection and the entity."""
        while (seat := server.public("POST", "/v1/join", request).body).get("code") == "draining":
            time.sleep(0.02)  # Its room is still being recovered.
        self.assertIn("resume", seat, server.log())
        player = server.play(self, seat)
        return seat, player, player.welcome()

    def journals(self) -> list[pathlib.Path]:
        return sorted(self.data.glob("*.journal"))

    def assert_all_verify(self) -> None:
        self.assertTrue(self.journals())
        for journal in self.journals():
            self.assertTrue(replay(journal)["verified"], journal.name)


class Crashes(WithAFolder):
    def start_bots(self, server: harness.Server, world: str) -> "subprocess.Popen[bytes]":
        bots = subprocess.Popen(
            [harness.PROGRAM, "bots", f"http://127.0.0.1:{server.port}", "--world", world,
             "--count", os.environ.get("BOTS", "4"), "--seconds", "60"],
            env=harness.environment({}), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(bots.wait)
        self.addCleanup(bots.kill)
        return bots

    def test_every_room_and_player_outlives_kill_9_under_load(self) -> None:
        """KILLS, SEED and BOTS (in each world) make a longer or a harder run."""
        chance = random.Random(seed := int(os.environ.get("SEED", "1")))
        often = {"SIDESTEP_JOURNAL_CHECKPOINT_SECONDS": "1", "SIDESTEP_JOURNAL_FILE_BYTES": "8000"}
        server = self.serve(**often)
        witnesses = [self.enter(server, world=world, name="witness") for world in WORLDS]
        harness.eventually(lambda: len(WORLDS) == len(
            {report["world"] for report in map(replay, self.journals()) if report["players"]}))
        most_lost = 0
        for _ in range(int(os.environ.get("KILLS", "3"))):
            load = [self.start_bots(server, world) for world in WORLDS]
            time.sleep(chance.uniform(0, 2))
            server.crash()
            last_seen = [player.last_tick() for _, player, _ in witnesses]
            for bots in load:
                bots.kill()

            server = self.serve(**often)
            harness.eventually(lambda: all(f"room {seat['room']} is recovered" in server.log()
                                           for seat, _, _ in witnesses))
            self.assertNotRegex(server.log(), "set aside|may differ|NOT", f"SEED={seed}")
            ticks = dict(re.findall(r"room (\S+) is recovered .* at tick (\d+)", server.log()))
            for at, (seat, _, entity) in enumerate(witnesses):
                most_lost = max(most_lost, last_seen[at] - int(ticks[seat["room"]]))
                witnesses[at] = again, _, resumed = self.enter(server, resume=seat["resume"])
                self.assertEqual((again["player"], resumed), (seat["player"], entity))
            for seat in server.admin("GET", "/v1/admin/players", headers=ADMIN).body["players"]:
                if seat["name"] != "witness":
                    server.admin("POST", f"/v1/admin/players/{seat['id']}/kick", headers=ADMIN)
        server.finish()
        self.assert_all_verify()
        print(f"{len(self.journals())} journals verify; no crash cost over {most_lost} ticks")


class Folder(WithAFolder):
    def test_a_drain_saves_the_room_at_the_last_tick_that_a_player_saw(self) -> None:
        server = self.serve()
        seat, player, entity = self.enter(server)
        first_seen = player.snapshot()[1]
        server.finish()
        last_seen = player.last_tick() or first_seen
        server = self.serve()
        self.assertEqual(self.enter(server, resume=seat["resume"])[2], entity)
        harness.eventually(lambda: "is recovered" in server.log())
        self.assertIn(f"at tick {last_seen} with 1 seats", server.log())
        self.assertIn(b"sidestep_rooms_recovered_total 1\n", server.admin("GET", "/metrics").body)

    def test_a_flipped_bit_costs_a_drained_room_nothing_and_the_file_is_kept(self) -> None:
        server = self.serve()
        seat, _, entity = self.enter(server)
        server.finish()
        [journal] = self.journals()
        damaged, at = flip_first_steps(journal.read_bytes())
        journal.write_bytes(damaged)
        replayed = sidestep("replay", journal)
        server = self.serve()
        self.assertEqual(self.enter(server, resume=seat["resume"])[2], entity)
        for report in (server.finish(), replayed.stderr):
            self.assertIn(f"Steps record at byte {at} ", report)
        self.assertEqual(journal.with_suffix(".journal.set-aside").read_bytes(), damaged)

    def test_rooms_that_take_long_to_recover_hold_up_nobody_and_no_stop(self) -> None:
        script = harness.temporary_folder(self) / "toil.lua"
        script.write_text("""return { on_tick = function(room)
            room.data.ticks = (room.data.ticks or 0) + 1
            if room.data.ticks > 10000 then for _ = 1, 900000 do end end
        end }""")
        server = self.serve(SIDESTEP_WORLDS_TOWN_SCRIPT=str(script),
                            SIDESTEP_WORLDS_TOWN_SAVES="false")
        heavy = [self.enter(server, room=f"heavy{count}")[0] for count in range(3)]
        light, _, entity = self.enter(server, room="light")
        server.finish()
        kept = {file: file.read_bytes() + idle_ticks(30_000) * 10
                for file in self.journals() if "heavy" in file.name}
        for file, contents in kept.items():
            file.write_bytes(contents)
        (self.data / "sidestep.db").unlink()  # So that they come back from those files.

        server = self.serve()
        self.assertEqual(self.enter(server, resume=light["resume"])[2], entity)
        self.assertGreater(self.enter(server)[0]["player"], light["player"])
        for request in [{"resume": heavy[0]["resume"]}, {"room": "heavy1"}]:
            answer = server.public("POST", "/v1/join", request)
            self.assertEqual((answer.status, answer.body["code"]), (503, "draining"))
        server.finish()
        self.assertEqual({file: file.read_bytes() for file in kept}, kept)

    def test_two_servers_cannot_share_it_and_a_file_cannot_be_one(self) -> None:
        self.serve()
        for folder, why in [(self.data, "in use by another server"),
                            (self.data / "lock", "it cannot be the data folder")]:
            done = sidestep("serve", "--port", "0", "--admin-port", "0", "--data-dir", folder)
            self.assertEqual(done.returncode, 2)
            self.assertIn(why, done.stderr)

    def test_a_newer_journal_is_set_aside_with_a_clear_message(self) -> None:
        self.data.mkdir(parents=True)
        newer = (STORED / "town.journal").read_bytes().replace(b"journal\n\1", b"journal\n\3", 1)
        (self.data / "town.journal").write_bytes(newer)
        self.assertIn("town.journal is set aside as town.journal.set-aside, unchanged: it is from "
                      "a newer Sidestep", self.serve().finish())
        self.assertEqual((self.data / "town.journal.set-aside").read_bytes(), newer)

    def test_a_disk_that_refuses_stops_the_recording_loudly_and_not_the_game(self) -> None:
        server = self.serve(SIDESTEP_JOURNAL_CHECKPOINT_SECONDS="1")
        _, player, _ = self.enter(server)
        harness.eventually(self.journals)
        # The log is a file too, but a much shorter one.
        most = len(server.log()) + 1500
        self.assertLess(most, self.journals()[0].stat().st_size)
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, limits[1]))
        harness.eventually(lambda: "is NOT being recorded" in server.log())
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        self.assertRegex(server.admin("GET", "/metrics").body,
                         rb'journal_failures_total\{cause="disk"\} [1-9]')
        harness.eventually(lambda: len(self.journals()) == 2)
        server.finish()
        self.assertEqual(player.last_tick(), replay(self.journals()[1])["last_tick"])
        self.assert_all_verify()


class Replay(unittest.TestCase):
    def spoiled(self, contents: bytes) -> pathlib.Path:
        file = harness.temporary_folder(self) / "spoiled.journal"
        file.write_bytes(contents)
        return file

    def test_a_torn_file_verifies_as_far_as_it_goes(self) -> None:
        whole = (STORED / "town.journal").read_bytes()
        ticks = replay(STORED / "town.journal")["ticks"]
        torn = replay(self.spoiled(whole[:len(whole) * 4 // 5]))
        self.assertTrue(0 < torn["ticks"] < ticks and torn["torn_bytes"] > 0, torn)
        self.assertEqual(torn["verified"], replay(STORED / "town.journal")["verified"])

    def test_a_file_that_cannot_be_read_exits_2_and_says_why(self) -> None:
        whole = (STORED / "town.journal").read_bytes()
        for contents, why in [(b"", "it is empty"), (b"PK\3\4", "it is not a Sidestep journal"),
                              (whole[:99], "cut off"), (whole.replace(b"\n", b"\r\n"), "is not a"),
                              (whole[:500] + b"?" + whole[500:], "fails its checksum")]:
            done = sidestep("replay", self.spoiled(contents))
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr, f"spoiled.journal: .*{why}")
        for flags in [["--from", "3"], ["--entity", "0"], ["--serve", "--json"], ["--port", "1"]]:
            done = sidestep("replay", STORED / "town.journal", *flags)
            self.assertEqual((done.returncode, done.stdout), (2, ""))
            self.assertIn(flags[0], done.stderr)

    def test_it_prints_one_entitys_chains_over_a_range(self) -> None:
        journal = STORED / "town.journal"
        entity = replay(journal)["players"][0]["entity"]
        flags = ["--entity", str(entity), "--from", "100", "--to", "200"]
        chains = replay(journal, *flags)["chains"]
        self.assertGreater(len(chains), 50)
        for chain in chains:
            self.assertTrue(100 <= chain["tick"] <= 200)
            self.assertIn(entity, [move["entity"] for move in chain["moves"]])
        self.assertRegex(sidestep("replay", journal, *flags).stdout,
                         rf"tick 1\d\d\n  entity {entity}: slide from \d+,\d+ to \d+,\d+: done")

    def test_it_draws_a_progress_bar_only_on_a_terminal(self) -> None:
        self.assertEqual(sidestep("replay", STORED / "town.journal").stderr, "")
        screen, terminal = pty.openpty()
        with open(screen, "rb", buffering=0) as drawn, subprocess.Popen(
                [harness.PROGRAM, "replay", STORED / "town.journal"], stdout=subprocess.DEVNULL,
                stderr=terminal):
            os.close(terminal)
            seen = b""
            while b"100%" not in seen:
                seen += drawn.read(4096)
        self.assertRegex(seen, rb"\[#+ +\]  \d\d%")


if __name__ == "__main__":
    harness.main()

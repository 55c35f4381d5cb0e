"""`sidestep check` and `sidestep health`."""

import os
import pathlib
import socket
import subprocess
import tempfile
import unittest

import harness


def sidestep(*arguments, cwd=None, **variables):
    return subprocess.run([harness.PROGRAM, *arguments], cwd=cwd, env=os.environ | variables,
                          text=True, capture_output=True)


class Commands(unittest.TestCase):
    def test_check_accepts_sound_settings_and_hides_secrets(self):
        done = sidestep("check", harness.ROOT / "tests/bench/arena.toml", "--print",
                        SIDESTEP_JOIN_KEY="2718281828")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("worlds.arena.player.speed = 120\n", done.stdout)
        self.assertIn("players of 24x24 pixels", done.stdout)
        self.assertNotIn("2718281828", done.stdout + done.stderr)

    def test_check_reports_every_fault_in_settings_and_maps(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "broken.tmx").write_text("<map>\n<layer")
        (folder / "game.toml").write_text(
            "server.prot = 1\n"
            "worlds.missing.map = 'missing.tmx'\n"
            "worlds.broken.map = 'broken.tmx'\n"
            "worlds.cramped = {map = 'builtin:town.tmx', player.size = [4000, 4000]}\n"
            "worlds.sound.map = 'builtin:town.tmx'\n")
        done = sidestep("check", "game.toml", cwd=folder)
        self.assertEqual(done.returncode, 2)
        self.assertTrue(done.stdout.startswith("sound: "), done.stdout)
        for words in ["game.toml:1:8: unknown setting 'server.prot'; did you mean 'server.port'?",
                      "missing.tmx: ", "broken.tmx:2:", "worlds.cramped.player.size", "4 faults"]:
            self.assertIn(words, done.stderr)

    def test_health_tells_a_live_server_from_a_closed_port(self):
        server = harness.Server(self)
        self.assertEqual(sidestep("health", SIDESTEP_ADMIN_PORT=str(server.admin_port)).returncode, 0)
        self.assertEqual(sidestep("health", f"127.0.0.1:{server.port}/elsewhere").returncode, 1)
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            self.assertEqual(sidestep("health", f"127.0.0.1:{deaf.getsockname()[1]}").returncode, 1)


if __name__ == "__main__":
    harness.main()

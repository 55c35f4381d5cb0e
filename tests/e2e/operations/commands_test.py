"""`sidestep check`, `health` and `new`, and every command's help."""

import re
import socket
import unittest

import harness
from harness import sidestep


class Commands(unittest.TestCase):
    def test_check_accepts_sound_settings_and_hides_secrets(self) -> None:
        done = sidestep("check", harness.ROOT / "tests/bench/arena.toml", "--print",
                        SIDESTEP_JOIN_KEY="2718281828")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("worlds.arena.player.speed = 120\n", done.stdout)
        self.assertIn("players of 24x24 pixels", done.stdout)
        self.assertNotIn("2718281828", done.stdout + done.stderr)

    def test_check_reports_every_fault_in_settings_and_maps(self) -> None:
        folder = harness.temporary_folder(self)
        (folder / "broken.tmx").write_text("<map>\n<layer")
        (folder / "game.toml").write_text(
            "server.prot = 1\n"
            "worlds.missing.map = 'missing.tmx'\n"
            "worlds.broken.map = 'broken.tmx'\n"
            "worlds.cramped = {map = 'builtin:town.tmx', player.size = [4000, 4000]}\n"
            "worlds.sound.map = 'builtin:town.tmx'\n")
        done = sidestep("check", folder / "game.toml", SIDESTEP_LOG_LEVEL="loud",
                        # No DNS label can be this long, so no name server is asked.
                        SIDESTEP_ADVERTISE="x" * 64, SIDESTEP_JOIN_KEY_FILE=f"{folder}/missing")
        self.assertEqual(done.returncode, 2)
        self.assertTrue(done.stdout.startswith("sound: "), done.stdout)
        for words in ["game.toml:1:8: unknown setting 'server.prot'; did you mean 'server.port'?",
                      "missing.tmx: ", "broken.tmx:2:", "worlds.cramped.player.size",
                      "SIDESTEP_LOG_LEVEL: ", "server.advertise: ", "SIDESTEP_JOIN_KEY_FILE: ",
                      "7 faults"]:
            self.assertIn(words, done.stderr)

    def test_health_tells_a_live_server_from_a_closed_port(self) -> None:
        server = harness.Server(self, SIDESTEP_ADMIN_HOST="127.0.0.2")
        done = sidestep("health", SIDESTEP_ADMIN_HOST="127.0.0.2",
                        SIDESTEP_ADMIN_PORT=str(server.admin_port))
        self.assertEqual((done.returncode, done.stdout), (0, "healthy\n"))
        self.assertEqual(sidestep("health", f"127.0.0.1:{server.port}").returncode, 0)
        self.assertEqual(sidestep("health", f"127.0.0.1:{server.port}/elsewhere").returncode, 1)
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            self.assertEqual(sidestep("health", f"127.0.0.1:{deaf.getsockname()[1]}").returncode, 1)

    def test_new_writes_a_game_that_checks_cleanly_and_overwrites_nothing(self) -> None:
        folder = harness.temporary_folder(self) / "my games/größe"
        self.assertEqual(sidestep("new", folder).returncode, 0)
        done = sidestep("check", folder / "game.toml")
        self.assertEqual((done.returncode, done.stderr), (0, ""))

        self.assertEqual((folder / ".gitignore").read_text(), "/server-data/\n")
        self.assertIn('data_dir = "server-data"', (folder / "game.toml").read_text())

        (folder / "game.lua").unlink()
        (folder / "map.tmx").write_text("mine")
        for target, words in [(folder, "exists already"), (folder / "map.tmx", "cannot make it")]:
            done = sidestep("new", target)
            self.assertEqual(done.returncode, 2)
            self.assertIn(words, done.stderr)
        self.assertEqual((folder / "map.tmx").read_text(), "mine")
        self.assertFalse((folder / "game.lua").exists())

    def test_new_adds_to_a_gitignore_that_is_there(self) -> None:
        folder = harness.temporary_folder(self)
        (folder / ".gitignore").write_text("*.log")
        self.assertEqual(sidestep("new", folder).returncode, 0)
        self.assertEqual((folder / ".gitignore").read_text(), "*.log\n/server-data/\n")

    def test_every_command_has_an_example(self) -> None:
        commands = re.findall(r"^  (\w+)  ", sidestep("--help").stdout, re.MULTILINE)
        self.assertIn("serve", commands)
        for command in commands:
            self.assertIn(f"Examples:\n  sidestep {command}", sidestep(command, "--help").stdout)


if __name__ == "__main__":
    harness.main()

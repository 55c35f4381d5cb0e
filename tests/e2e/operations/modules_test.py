"""Modules in the real program: `check`, `new` and `serve --watch`."""

import re
import unittest

from harness import Server, eventually, main, sidestep, temporary_folder

GAME = """local word = require("rules.word")
return {on_start = function() print("started", word) end,
        on_reload = function() print("now", word) end}"""


class Modules(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = temporary_folder(self)
        self.settings = self.folder / "world.toml"
        self.write("world.toml", "limits.script_seconds = 600\n"
                   "worlds.a = {map = 'builtin:town.tmx', script = 'game.lua'}\n")
        self.write("game.lua", GAME)
        self.write("rules/word.lua", "return 'first'")

    def write(self, file: str, text: str) -> None:
        (self.folder / file).parent.mkdir(exist_ok=True)
        (self.folder / file).write_text(text)

    def test_check_lists_modules_and_names_their_faults(self) -> None:
        self.write("rules/word.lua", "return require('words')[1]")
        self.write("words.json", '["first"]')
        self.assertIn("\n  requires rules/word.lua\n  requires words.json\n",
                      sidestep("check", self.settings).stdout)
        self.write("words.json", '[\n"first" "second"]')
        done = sidestep("check", self.settings)
        self.assertEqual(done.returncode, 2)
        self.assertIn(f"{self.folder}/words.json:2:9: not valid JSON", done.stderr)
        self.assertIn("(traceback: rules/word.lua:1 < game.lua:1)", done.stderr)

    def test_new_writes_a_module_or_nothing(self) -> None:
        self.assertEqual(sidestep("new", self.folder / "mine").returncode, 0)
        self.assertIn("  requires rules/score.lua\n",
                      sidestep("check", self.folder / "mine/game.toml").stdout)
        self.write("taken/rules", "a file")
        self.assertIn("rules: cannot make it", sidestep("new", self.folder / "taken").stderr)
        self.assertFalse((self.folder / "taken/game.lua").exists())

    def test_saving_any_module_reloads_open_rooms(self) -> None:
        server = Server(self, self.settings, "--watch", SIDESTEP_SESSIONS_SEAT_SECONDS="600")
        server.public("POST", "/v1/join")
        eventually(lambda: "started first" in server.log())

        def save(file: str, text: str, logged: str) -> None:
            self.write(file, text)
            eventually(lambda: re.search(logged, server.log()))

        save("rules/word.lua", "return 'second'", "now second")

        self.write("new.json", '"third"')
        save("rules/word.lua", "return require 'new'", "now third")
        save("new.json", '"fourth"', "now fourth")

        save("rules/word.lua", "return require 'later.on'", "nothing: .*no module 'later.on'")
        save("later/on.toml", "not TOML", r"nothing: \S*later/on.toml:1")
        (self.folder / "later/on.toml").unlink()
        save("later/on.lua", "return 'fifth'", "now fifth")

        # The mistake is in one new file, and the error names another.
        self.write("count.json", "{}")
        save("rules/word.lua", "return require 'count' + 1", r"nothing: \S*word.lua:1: attempt")
        save("count.json", "665", "now 666")

        save("count.lua", "return 0", "nothing: .*is both count.lua and count.json")


if __name__ == "__main__":
    main()

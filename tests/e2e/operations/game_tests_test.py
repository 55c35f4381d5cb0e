"""`sidestep test`. The Lua in tested_game/tests covers what a test can do."""

import pathlib
import re
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from harness import ROOT, main, sidestep, temporary_folder

TESTED_GAME = ROOT / "tests/e2e/operations/tested_game"


def blocks(page: str, language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


class GameTests(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = temporary_folder(self)
        self.welcome = sidestep("new", self.folder).stdout
        self.settings = self.folder / "game.toml"

    def write(self, name: str, text: str) -> None:
        (self.folder / "tests" / name).write_text(text)

    def run_tests(self, *flags: str | pathlib.Path) -> subprocess.CompletedProcess[str]:
        done = sidestep("test", self.settings, *flags, SIDESTEP_LIMITS_SCRIPT_SECONDS="600")
        done.stdout = done.stdout.replace(f"{self.folder}/", "")
        return done

    def assert_passes(self, count: int) -> None:
        done = self.run_tests()
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn(f"\n{count} passed, 0 failed", done.stdout)

    def failure_of(self, body: str, *flags: str) -> str:
        """The body starts on line 2."""
        self.write("game_test.lua", f"return {{ it = function(t)\n{body}\nend }}")
        done = self.run_tests(*flags)
        self.assertEqual(done.returncode, 1, done.stdout + done.stderr)
        return done.stdout

    def test_all_that_a_test_can_do(self) -> None:
        self.settings = TESTED_GAME / "game.toml"
        self.assert_passes(sum(file.read_text().count('\n  ["')
                               for file in TESTED_GAME.glob("tests/*_test.lua")))

    def test_a_new_game_passes_its_tests_and_the_manuals(self) -> None:
        self.assertIn("sidestep test game.toml", self.welcome)
        self.assertTrue((self.folder / "sidestep_tests.lua").exists())
        self.assert_passes(4)
        for number, example in enumerate(blocks("game-tests.md", "lua")):
            self.write(f"{number}_test.lua", example)
        self.assert_passes(10)
        self.assertFalse((self.folder / "server-data").exists())

    def test_the_manuals_scripts_for_saves_work(self) -> None:
        visits, trade, potions = blocks("saves.md", "lua")
        self.settings.write_text(self.settings.read_text() + "[worlds.cave]\nmap = 'map.tmx'\n"
                                 "script = 'game.lua'\n")
        for script, test in (visits, """
                t:leave(t:join(room, { user_id = "ada" }))
                t:equal(t:view(t:join(room, { user_id = "ada" })).private, { visits = 2 })"""), (
                trade, """
                local ada, bob = t:join(room, { save = { gold = 5 } }), t:join(room)
                for _, gold in ipairs { 3, 3, -1, 0.5, "1" } do
                  t:send(ada, "give", { to = bob.id, gold = gold })
                end
                t:send(ada, "give", { to = ada.id, gold = 1 })
                t:send(ada, "give", { to = -1, gold = 1 })
                t:tick()
                t:equal({ ada.save.gold, bob.save.gold }, { 2, 3 })"""), (
                potions, """
                local ada = t:join(room, { data = { potions = 5 } })
                t:send(ada, "descend") t:tick() t:refuse_transfer(ada)
                t:send(ada, "descend") t:send(ada, "descend") t:tick()
                t:equal(t:accept_transfer(ada, t:room("cave")).data.potions, 5)"""):
            (self.folder / "game.lua").write_text(script)
            self.write("game_test.lua",
                       f"return {{ it = function(t) local room = t:room() {test} end }}")
            self.assert_passes(1)

    def test_the_tutorials_test_passes(self) -> None:
        predicted, *script, test = blocks("tutorial.md", "lua")
        shutil.copy(ROOT / "docs/tutorial/hunt.tmx", self.folder)
        (self.folder / "predicted.lua").write_text(predicted)
        (self.folder / "hunt.lua").write_text("".join(script))
        self.settings.write_text("".join(blocks("tutorial.md", "toml")))
        self.write("game_test.lua", test)
        self.assert_passes(2)

    def test_a_predicted_script_fails_a_test_in_the_servers_words_or_else_the_clients(self) -> None:
        self.write("game_test.lua", """return {press = function(t)
            local room = t:room()
            local ada = t:join(room, {name = "Ada", delay = 0.2})
            t:join(room).visible_to = "self"
            t:advance(1)
            t:press(ada, "use")
            t:advance(1)
        end}""")
        for member, said in [("data", "cannot use 'data'"), ("x", "in Ada's client: ")]:
            (self.folder / "predicted.lua").write_text(
                f"return {{on_press = function(room) print(room:players()[2].{member}) end}}")
            done = self.run_tests()
            self.assertEqual(done.returncode, 1)
            self.assertIn(said, done.stdout)

    def test_failures_give_the_place_and_the_values(self) -> None:
        for body, said in [
                ("t:equal(1, '1', 'coins')", 'coins: expected "1", but got 1'),
                ("t:equal({a = {1, {n = 2}}}, {a = {1.0, {n = 3}}})",
                 "at .a[2].n: expected 3, but got 2\n      expected: {a = {1, {n = 3}}}\n"
                 "      actual:   {a = {1, {n = 2}}}"),
                ("t:equal({['a b'] = false}, {})", 'at ["a b"]: expected nil, but got false'),
                ("t:equal({}, {t:join(t:room())})", "at [1]: expected player 3, but got nil"),
                ("t:not_equal({1}, {1})", "expected anything but {1}"),
                ("t:ok(nil)", "expected a true value, but got nil"),
                ("t:near(1.5, 1, 0.25)", "expected 1 give or take 0.25, but got 1.5"),
                ("t:near(0 / 0, 1)", "expected 1 give or take 0.001, but got"),
                ("t:fails(function() end)", "expected a failure, but there was none"),
                ("t:fails(function() error('a', 0) end, 'b')",
                 'expected a failure with "b", but got: a')]:
            with self.subTest(body):
                self.assertIn("FAIL  tests/game_test.lua: it\n      tests/game_test.lua:2: " + said,
                              self.failure_of(body))
        self.assertIn("differ from byte 301",
                      self.failure_of("t:equal(('x'):rep(300) .. 1, ('x'):rep(300) .. 2)"))

    def test_a_helpers_failure_names_both_files(self) -> None:
        self.write("help.lua", "return function(t)\n\nt:ok(false) end")
        self.assertRegex(self.failure_of("require('tests.help')(t)"),
                         "tests/help.lua:3: .*\n.*traceback: .* < tests/game_test.lua:2")
        self.assertIn("did you mean 'tests.help'?", self.failure_of("require('help')"))

    def test_a_handler_that_fails_fails_the_test(self) -> None:
        (self.folder / "game.lua").write_text(
            "return {on_start = function(room, broken) assert(not broken) end,\n"
            "on_tick = function() error('tock') end,\non_leave = function() error('bye') end}")
        for body, said in [("t:room('game', {options = 1})", "game.lua:1: in on_start"),
                           ("t:room() pcall(t.tick, t)", "game.lua:2: in on_tick: tock"),
                           ("t:join(t:room()):kick()", "game.lua:3: in on_leave: bye")]:
            self.assertIn(f"a handler failed:\n      {said}", self.failure_of(body))

    def test_only_a_failure_shows_what_was_printed(self) -> None:
        (self.folder / "game.lua").write_text(
            "return {on_start = function(room, word) print('room', word) end}")
        self.write("a_test.lua", "return {it = function(t) t:room('game', {options = 'hush'}) end}")
        said = self.failure_of("for n = 1, 300 do print(n) end\n"
                               "t:room('game', {options = '\\27[2J'}) error('no')")
        self.assertIn("| (101 earlier lines)\n      | 102\n", said)
        self.assertRegex(said, r"\| 300\n +\| room \S+2J\n")
        self.assertNotRegex(said, "hush|\x1b")

    def test_an_endless_test_is_stopped(self) -> None:
        self.settings.write_text(
            self.settings.read_text().replace("max_players", "tick_rate = 5\nmax_players"))
        for body, said in [
                ("while true do pcall(function() while true do end end) end", "instructions"),
                ("t:room() while true do pcall(t.advance, t, 60) end", "the room's time"),
                ("local all = {} while true do all[#all + 1] = ('x'):rep(1e7) end", "memory"),
                ("while true do t:room() end", "at most 100 rooms")]:
            with self.subTest(body):
                self.assertRegex(self.failure_of(body), f"game_test.lua:2: .*{said}")

    def test_files_and_tests_run_in_order_whatever_fails_to_load(self) -> None:
        self.write("b_test.lua", "return {z = function() end, a = function() end}")
        for name, text in [("a", "\nreturn {"), ("c", "return 1"), ("d", "return {print}"),
                           ("e", "return {it = 1}"), (".hidden", "?")]:
            self.write(f"{name}_test.lua", text)
        (self.folder / "tests/f_test.lua").write_bytes(b"\xff")
        done = self.run_tests()
        self.assertEqual(done.returncode, 1)
        self.assertEqual(re.findall(r"^(\w+) +tests/(\w)_test.lua: (.)", done.stdout, re.M),
                         [("FAIL", "a", "("), ("ok", "b", "a"), ("ok", "b", "z")] +
                         [("FAIL", name, "(") for name in "cdef"])
        for said in ["a_test.lua:2: ", "must return a table", "needs a name", "must be a function",
                     "6 passed, 5 failed"]:
            self.assertIn(said, done.stdout)

    def test_the_seed_decides_all_chance(self) -> None:
        (self.folder / "game.lua").write_text(
            "return {on_start = function() print(math.random(1 << 40)) end}")
        first, again, other = (
            re.findall(r"\| (\d+)", self.failure_of("t:room() print(math.random(1 << 40)) error()",
                                                    "--seed", seed)) for seed in "778")
        self.assertEqual(first, again)
        self.assertEqual([one == two for one, two in zip(first, other)], [False, False])

    def test_a_filter_takes_part_of_a_file_or_a_name(self) -> None:
        self.assertIn("\n1 passed", self.run_tests("--filter", "taken once").stdout)
        self.assertIn("\n4 passed", self.run_tests("--filter", "game_test").stdout)

    def test_with_none_beside_the_settings_those_beside_the_script_run(self) -> None:
        inner = self.folder / "inner"
        (inner / "tests").mkdir(parents=True)
        (inner / "main.lua").write_text("return {}")
        (inner / "tests/inner_test.lua").write_text("return {deep = function(t) t:room() end}")
        self.settings.write_text('[worlds.game]\nmap = "map.tmx"\nscript = "inner/main.lua"')
        self.assertNotIn("inner_test.lua", self.run_tests().stdout)
        shutil.rmtree(self.folder / "tests")
        self.assertRegex(self.run_tests().stdout, r"ok .*inner/tests/inner_test.lua: deep")

    def test_bad_input_exits_with_2(self) -> None:
        def assert_refused(said: str, *flags: str | pathlib.Path) -> None:
            done = self.run_tests(*flags)
            self.assertEqual(done.returncode, 2)
            self.assertIn(said, done.stderr)

        assert_refused("no test's file or name has 'zebra'", "--filter", "zebra")
        assert_refused("--seed", "--seed", "soon")
        assert_refused("--seed", "--seed", "-1")
        assert_refused("--junit: cannot write", "--junit", self.folder / "no/such.xml")
        self.write("game_test.lua", "return {}")
        assert_refused("there are no tests")
        (self.folder / "game.lua").write_text("return {")
        assert_refused("game.lua:1:")
        shutil.rmtree(self.folder / "tests")
        assert_refused("no file matches")
        self.settings.write_text("[worlds")
        assert_refused("game.toml:1:")

    def test_junit_takes_any_bytes(self) -> None:
        self.write("odd_test.lua", r"""local odd = "<&\"']]>\0\1\27\r\xff\u{FFFF}\u{D800}é\nend"
            return {[odd] = function() print(odd) error(odd) end}""")
        self.assertEqual(self.run_tests("--junit", self.folder / "out.xml").returncode, 1)
        suites = ElementTree.parse(self.folder / "out.xml").getroot()
        self.assertEqual([(each.get("tests"), each.get("failures")) for each in [suites, *suites]],
                         [("5", "1"), ("4", "0"), ("1", "1")])
        case = suites[1][0]
        for text in case.get("name"), case.findtext("failure"), case.findtext("system-out"):
            self.assertRegex(text or "", "<&.*]]>.*é\nend")

    def test_the_annotations_and_the_manual_match_the_code(self) -> None:
        annotations = (ROOT / "server/scripts/sidestep_tests.lua").read_text()

        def fields(name: str, ending: str = "[? ]") -> set[str]:
            block = annotations.split(f"---@class {name}\n")[1].split("\n\n")[0]
            return set(re.findall(r"@field (?:public )?(\w+)" + ending, block))

        said = self.failure_of("""
            local room = t:room()
            local ada = t:join(room)
            t:say(ada, "hi") ada:transfer { room = "b" } t:tick() t:drop(ada)
            for class, value in pairs { Tester = t, TestView = t:view(ada),
                TestEntity = t:seen(ada, ada), TestMessage = t:messages(ada)[1],
                TestChat = t:chat(ada)[1], TestReason = t:disconnected(ada),
                TestTransfer = t:transfers(room)[1] } do
              for key in pairs(value) do print(class, key) end
            end
            for class, try in pairs { TestRoomOptions = function(o) t:room(nil, o) end,
                TestJoinOptions = function(o) t:join(room, o) end } do
              local known = t:fails(function() try { zzzzzz = 1 } end):match("there are: (.*)")
              for key in known:gmatch("[%w_]+") do print(class, key) end
            end
            error("listed")""")
        found: dict[str, set[str]] = {}
        for name, key in re.findall(r"\| (\w+) (\w+)", said):
            found.setdefault(name, set()).add(key)
        methods = found.pop("Tester")
        self.assertEqual(methods, set(re.findall(r"function Tester:(\w+)", annotations)))
        manual = (ROOT / "docs/game-tests.md").read_text()
        self.assertEqual(methods, set(re.findall(r"`t:(\w+)\(", manual)))
        self.assertEqual(len(found), 8)
        for name, keys in found.items():
            self.assertTrue(fields(name, " ") <= keys <= fields(name), name)
            if name.endswith("Options"):
                self.assertEqual(keys, fields(name))


if __name__ == "__main__":
    main()

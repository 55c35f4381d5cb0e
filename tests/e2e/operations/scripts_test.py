"""Scripts in the real program: checking, reloading, and the same run in every process."""

import pathlib
import re
import unittest

from harness import Server, eventually, main, sidestep, temporary_folder

TOKEN = "the-admin-token-of-the-tests"
ADMIN = {"Authorization": f"Bearer {TOKEN}"}

# Each part prints differently from one process of stock Lua to the next.
UNSTEADY = """
return {on_start = function(room)
  local words, things, items, out = {}, {}, {}, {}
  for i = 1, 40 do words["word" .. i], things[{i}], things[room:tile(i % 9, i // 9)] = i, i, i end
  for _, i in pairs(words) do out[#out + 1] = i end
  for _, i in next, things do out[#out + 1] = i end
  for i = 1, 300 do items[i] = {rank = i == 1 and 1 or 0, i} end
  table.sort(items, function(a, b) return a.rank < b.rank end)
  for i = 1, 300, 10 do out[#out + 1] = items[i][1] end
  print("run", table.concat(out, " "), {}, print, room, ("%s"):format(words), "end")
end}
"""


def ticker(word: str) -> str:
    return f"""return {{on_tick = function(room)
      room.data.ticks = (room.data.ticks or 0) + 1
      if room.tick % 5 == 0 and room.data.ticks == room.tick then
        print("{word}", #room:players())
      end
    end}}"""


class Scripts(unittest.TestCase):
    def write(self, script: str) -> pathlib.Path:
        folder = temporary_folder(self)
        self.script = folder / "game.lua"
        self.script.write_text(script)
        settings = folder / "game.toml"
        settings.write_text("limits.script_seconds = 600\n"
                            "worlds.a = {map = 'builtin:town.tmx', script = 'game.lua'}\n")
        return settings

    def test_check_names_each_fault(self) -> None:
        result = sidestep("check", self.write("return {\non_joim = print,\ntiles = {gras = {}}}"))
        self.assertEqual(result.returncode, 2)
        self.assertRegex(result.stderr, r"game.lua:2: .*did you mean 'on_join'")
        self.assertRegex(result.stderr, r"game.lua:3: .*did you mean 'grass'")

    def test_two_processes_run_alike(self) -> None:
        runs = []
        for _ in range(2):
            server = Server(self, self.write(UNSTEADY))
            server.public("POST", "/v1/join")
            eventually(lambda: " end" in server.log())
            runs.append(re.findall(r"run 1 .* end", server.log()))
        self.assertEqual(len(runs[0]), 1)
        self.assertEqual(runs[0], runs[1])

    def check_reloading(self, watch: bool) -> None:
        server = Server(self, self.write(ticker("first")), *["--watch"] * watch,
                        SIDESTEP_ADMIN_TOKEN=TOKEN, SIDESTEP_SESSIONS_TIMEOUT_SECONDS="600")
        player = server.play(self, server.public("POST", "/v1/join").body)
        eventually(lambda: "first 1" in server.log())

        def save(script: str, status: int) -> None:
            self.script.write_text(script)
            if not watch:
                reply = server.admin("POST", "/v1/admin/reload", headers=ADMIN)
                self.assertEqual(reply.status // 100, status // 100)

        save("return {", 422)
        eventually(lambda: re.search(r"changed nothing: \S*game.lua:1.*first 1", server.log(),
                                     re.DOTALL))
        save(ticker("second"), 200)
        eventually(lambda: "second 1" in server.log())
        player.snapshot()
        self.assertNotIn("dropped", server.log())

    def test_an_operator_reloads(self) -> None:
        self.check_reloading(watch=False)

    def test_saving_reloads(self) -> None:
        self.check_reloading(watch=True)

    def test_a_newly_named_script_is_watched_even_if_it_is_broken(self) -> None:
        settings = self.write(ticker("first"))
        server = Server(self, settings, "--watch")
        other = self.script.with_name("other.lua")
        other.write_text("return {")
        settings.write_text(settings.read_text().replace("game.lua", "other.lua"))
        eventually(lambda: re.search(r"changed nothing: \S*other.lua:1", server.log()))
        other.write_text(ticker("second"))
        eventually(lambda: "the worlds were reloaded" in server.log())
        server.public("POST", "/v1/join")
        eventually(lambda: "second 0" in server.log())

    def test_a_repeated_failure_is_logged_once_and_always_counted(self) -> None:
        server = Server(self, self.write("return {on_tick = function(room)\n"
                                         "assert(room.tick > 20, 'early') print('late') end}"))
        server.public("POST", "/v1/join")
        eventually(lambda: "late" in server.log())
        self.assertEqual(server.log().count("game.lua:2: in on_tick: early (traceback: "), 1)
        self.assertIn(b'sidestep_script_failures_total{cause="error"} 20\n',
                      server.admin("GET", "/metrics").body)


if __name__ == "__main__":
    main()

"""The town's door, walked through and back on a real server. No test judges speed."""

import contextlib
import json
import sqlite3
import unittest

from harness import Server, main, sidestep, temporary_folder

# It takes coins to the door, finds more in the dungeon, and comes back with them all.
EXPLORER = """
local function in_town(bot, banked)
  if bot.data.carried_out then
    if not banked then return end
    assert(banked == bot.data.carried_out, "the way back changed what was banked")
    bot:count("banked", banked)
    return bot:leave()
  end
  bot.data.carried_in = math.max(bot.data.carried_in or 0, bot.properties.coins)
  if bot.data.carried_in == 0 then return bot:walk_to(560, 720) end
  bot:walk_to(640, 896)
  if bot.private.banner then bot:press("use") end
end

local function in_dungeon(bot, banked)
  if not banked then return end
  if not bot.data.carried_out then
    assert(banked == bot.data.carried_in, "the way in changed what was banked")
    assert(bot.room.name:find("^party%-"))
  end
  bot.data.carried_out = banked
  if banked == bot.data.carried_in then bot:walk_to(112, 304) else bot:walk_to(368, 432) end
end

return {
  on_tick = function(bot)
    if bot.finished or not bot.properties then return end
    if bot.room.world == "dungeon" then return in_dungeon(bot, bot.private.banked) end
    if bot.properties.coins then in_town(bot, bot.private.banked) end
  end,
}"""


class Dungeon(unittest.TestCase):
    def explore(self, server: Server) -> int:
        """Gives what the explorer had banked in the end."""
        script = temporary_folder(self) / "explorer.lua"
        script.write_text(EXPLORER)
        done = sidestep("bots", f"http://127.0.0.1:{server.port}", "--script", script, "--count=1",
                        "--seconds=55", "--require=finished>=1", "--json")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertNotIn(".lua:", server.finish())
        banked: int = json.loads(done.stdout)["counts"]["banked"]
        self.assertGreaterEqual(banked, 6)
        return banked

    def test_coins_go_there_and_back_with_no_store(self) -> None:
        self.explore(Server(self, SIDESTEP_LIMITS_SCRIPT_SECONDS="600"))

    def test_a_store_keeps_them(self) -> None:
        data = temporary_folder(self)
        banked = self.explore(Server(self, "--data-dir", data,
                                     SIDESTEP_LIMITS_SCRIPT_SECONDS="600"))
        with contextlib.closing(sqlite3.connect(data / "sidestep.db")) as store:
            saves = store.execute("SELECT save ->> 'banked' FROM sidestep_saves").fetchall()
        self.assertEqual(saves, [(banked,)])


if __name__ == "__main__":
    main()

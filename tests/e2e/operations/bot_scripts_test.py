"""Scripted bots against a real server. No test judges speed."""

import json
import re
import subprocess
import unittest
from typing import Any

from harness import ROOT, Server, main, sidestep, temporary_folder

# The way from the start, in the north-west, to the east side is through two gaps of one tile.
MAZE = """
####################
#......#.....#.....#
#......#.....#.....#
#......#...........#
#......#.....#.....#
#............#.....#
#......#.....#.....#
####################
"""
MAP = """<map orientation="orthogonal" width="20" height="8" tilewidth="32" tileheight="32">
 <tileset firstgid="1" name="stone" tilewidth="32" tileheight="32" tilecount="1" columns="1">
  <tile id="0" class="stone"/></tileset>
 <layer name="Walls" width="20" height="8"><data encoding="csv">{}</data></layer>
 <objectgroup name="Spawns"><object id="1" x="80" y="80"><point/></object></objectgroup>
</map>""".format(",".join("1" if cell == "#" else "0" for cell in "".join(MAZE.split())))
SETTINGS = """
[worlds.game]
map = "maze.tmx"
script = "game.lua"
player.size = [24, 24]
player.speed = 240
kinds.post = { size = [24, 24] }
kinds.hare = { size = [10, 10], speed = 150 }
"""
TRANSPORTS = ("udp", "ws")
PAGE = (ROOT / "docs/bot-scripts.md").read_text()
ANNOTATIONS = (ROOT / "server/scripts/sidestep_bots.lua").read_text()


class BotScriptCase(unittest.TestCase):
    def serve(self, game: str = "return {}", settings: str = "") -> None:
        folder = temporary_folder(self)
        files = {"maze.tmx": MAP, "game.toml": SETTINGS + settings, "game.lua": game}
        for name, text in files.items():
            (folder / name).write_text(text)
        self.server = Server(self, folder / "game.toml")

    def setUp(self) -> None:
        self.folder = temporary_folder(self)

    def run_bots(self, script: str, flags: str = "") -> subprocess.CompletedProcess[str]:
        (self.folder / "bot.lua").write_text(script)
        defaults = {"--count": "1", "--seconds": "50"}
        return sidestep("bots", f"http://127.0.0.1:{self.server.port}", "--script",
                        self.folder / "bot.lua", *flags.split(),
                        *(f"{flag}={value}" for flag, value in defaults.items()
                          if flag not in flags))

    def report(self, script: str, flags: str = "", exit_code: int = 0) -> Any:
        bots = self.run_bots(script, f"--json {flags}")
        self.assertEqual(bots.returncode, exit_code, bots.stderr + self.server.log())
        return json.loads(bots.stdout)

    def finish(self, script: str, flags: str = "") -> Any:
        report = self.report(script, flags)
        self.assertEqual(report["finished"], report["count"], report["counts"])
        return report["counts"]


class Playing(BotScriptCase):
    def test_bots_ready_up_and_shop_through_messages_and_state(self) -> None:
        self.serve("""return {
          on_start = function(room) room.properties.lobby = { ready = 0, rules = { "a", "b" } } end,
          on_join = function(room, player, data, options)
            player.team = options.side
            room:team(player.team).properties.colour = options.side
            player.private.gold = 10
          end,
          on_message = function(room, player, name, value)
            if name == "ready" then
              room.properties.lobby.ready = room.properties.lobby.ready + 1
            else
              player.private.gold = player.private.gold - value.price
              player:send("sold", value)
            end
          end }""")
        (self.folder / "prices.json").write_text('{"hat": 3}')
        script = """local prices = require("prices")
        return {
          join = function(bot)
            bot.data.side = bot.number % 2 == 0 and "red" or "blue"
            return { name = "N" .. bot.number, room = ROOM, options = { side = bot.data.side } }
          end,
          on_start = function(bot) bot:send("ready") end,
          on_change = function(bot, owner, path, value)
            if owner == "private" and path == "gold" and value == 7 then bot:count("paid") end
          end,
          on_message = function(bot, name, value)
            assert(name == "sold" and value.buyer == bot.id and value.rules[2] == "b")
            bot:say("thanks")
          end,
          on_chat = function(bot, name, text, speaker)
            if speaker == bot then bot.data.heard = name .. text end
          end,
          on_tick = function(bot)
            local lobby = bot.room.properties.lobby
            if not lobby or lobby.ready < 4 then return end
            if not bot.data.ordered then
              bot.data.ordered = true
              bot:send("buy", { price = prices.hat, buyer = bot, rules = lobby.rules })
            elseif bot.data.heard and bot.private.gold == 7 then
              assert(bot.data.heard == "N" .. bot.number .. "thanks" and bot.room.name == ROOM)
              assert(bot.team == bot.data.side and bot.team_properties.colour == bot.team)
              bot:finish()
            end
          end }"""
        for transport in TRANSPORTS:
            counts = self.finish(script.replace("ROOM", f'"{transport}"'),
                                 f"--count 4 --referees 1 --transport {transport}")
            self.assertEqual(counts, {"paid": 4})

    def test_solid_bots_pass_one_another_in_narrow_gaps_on_a_slow_link(self) -> None:
        self.serve("""return { on_join = function(room, player, data, east)
          if east then player:jump_to(550, 40 + 26 * east) end
        end }""")
        counts = self.finish("""return {
          join = function(bot) return { options = bot.number % 2 == 0 and bot.number or nil } end,
          on_start = function(bot)
            bot.data.goal = { x = bot.number % 2 == 0 and 150 or 500, y = 20 + 30 * bot.number }
            assert(not bot:in_sight(bot.data.goal))
            bot:walk_to(bot.data.goal)
          end,
          on_arrived = function(bot)
            assert(bot:distance(bot.data.goal) < 48 and not bot.walking)
            bot:count("arrived")
            bot:leave()
          end }""", "--count 6 --delay-ms 60")
        self.assertEqual(counts, {"arrived": 6})

    def test_a_ray_as_seen_by_the_bot_hits_the_runner_that_it_aimed_at(self) -> None:
        self.serve("""return {
          on_start = function(room)
            room.data.hare = room:spawn("hare", 200, 40)
            room.data.hare:walk("south")
          end,
          movers = { hare = { on_bumped = function(room, hare, thing, heading)
            hare:walk(heading == "south" and "north" or "south")
          end } },
          on_press = function(room, player)
            local x, y, aim = player.x + 12, player.y + 12, math.rad(player.input.aim)
            local to = { x = x + 400 * math.cos(aim), y = y + 400 * math.sin(aim) }
            local thing = room:cast_ray(player, to, { as_seen_by = player })
            player:send(thing == room.data.hare and "hit" or "missed")
          end }""")
        script = """return {
          join = function() return { room = ROOM } end,
          on_tick = function(bot)
            local hare, data = bot:nearest("hare"), bot.data
            data.ticks = (data.ticks or 0) + 1
            if hare and data.ticks > 10 and data.ticks <= 70 and data.ticks % 3 == 0 then
              assert(bot:cast_ray(hare) == hare)
              bot:aim(hare)
              bot:press("shoot")
            end
          end,
          on_message = function(bot, name)
            bot:count(name)
            if bot.data.ticks > 70 and name == "hit" then bot:finish() end
          end }"""
        for transport in TRANSPORTS:
            counts = self.finish(script.replace("ROOM", f'"{transport}"'),
                                 f"--delay-ms 60 --transport {transport}")
            # A stalled machine may put a shot past the lag limit. With no rewinding all would miss.
            self.assertGreater(counts["hit"], 3 * counts.get("missed", 0), counts)

    def test_a_bot_reads_the_map_and_entities_that_come_and_go(self) -> None:
        self.serve("""return {
          on_start = function(room)
            room.data.post = room:spawn("post", 160, 68, { properties = { tags = { "old" } } })
          end,
          on_message = function(room) room.data.post:despawn() end }""")
        self.finish("""return { on_tick = function(bot)
          local room, post = bot.room, bot.data.post or bot:nearest("post")
          if not post then return end
          if not post.in_view then
            assert(select(2, pcall(function() return post.x end)):find("check .in_view first"))
            assert(room:entity(post.id) == nil and bot.data.tags[1] == "old")
            return bot:finish()
          end
          if bot.data.post then return end
          bot.data.post, bot.data.tags = post, post.properties.tags
          assert(post.x == 160 and post.centre_x == 172 and post.kind == "post" and not post.health)
          assert(room:entities("post")[1] == post and room:players()[1] == bot)
          assert(bot:distance(post) == 92 and bot:nearest("post", function() end) == nil)
          assert(bot:cast_ray(400, 80) == post and bot:cast_ray(80, 0) == "wall")
          assert(bot:in_sight(200, 80) and not bot:in_sight(400, 80) and bot:in_sight(400, 80, {}))
          assert(room:tile(7, 1).solid and not room:tile_at(bot).solid and not room:tile(20, 0))
          assert(#room:tiles("stone") == 62 and room.kind == "top-down")
          for _ = 1, 50 do
            local place = room:free_place(bot, 100)
            assert(not room:tile_at(place).solid and bot:distance(place) < 142)
          end
          assert(not pcall(function() post.properties.tags[1] = "new" end))
          bot:send("remove")
        end }""")

    def test_a_bot_holds_buttons_steers_and_hears_of_hits(self) -> None:
        self.serve("""return { on_tick = function(room)
          for _, player in ipairs(room:players()) do
            player.private.held = player:holds(12) and player.input.x == -1 and player.input.aim
            if player.private.held and player.health == player.max_health then
              player:hit({ damage = 7 })
            end
          end
        end }""")
        self.finish("""return {
          on_start = function(bot) bot:hold(12) bot:steer(-1, 0) bot:aim(90) end,
          on_hit = function(bot, hit)
            assert(hit.target == bot and not hit.attacker and hit.outcome == "landed")
            bot.data.damage = hit.damage
          end,
          on_tick = function(bot)
            if bot.data.damage and bot.private.held == 90 then
              bot.data.released = true
              bot:release(12)
            elseif bot.data.released and not bot.private.held then
              assert(bot.health == bot.max_health - 7 and bot.data.damage == 7)
              bot:finish()
            end
          end }""")

    def test_bots_hunt_where_walls_hide_players_and_see_no_violation(self) -> None:
        self.serve("""return {
          on_start = function(room) room:spawn("post", 560, 200).always_visible_to = "all" end,
          on_join = function(room, player)
            player.speed = 100 * #room:players()
            if #room:players() % 2 == 0 then player:jump_to(470, 20 * #room:players()) end
          end }""", "line_of_sight = true")
        counts = self.finish("""return { on_tick = function(bot)
          local post = bot:nearest("post")
          if not post then return end
          if not bot:in_sight(post) then bot.data.saw_through_walls = true end
          if #bot.room:players() < 4 then bot.data.missed_someone = true end
          bot:walk_to(post, 2)
          if #bot.room:players() == 4 and bot:distance(post) < 128 and not bot.finished then
            if bot.data.saw_through_walls and bot.data.missed_someone then bot:count("came") end
            bot:finish()
          end
        end }""", "--count 4 --loss-percent 10")
        self.assertGreaterEqual(counts["came"], 2)

    def test_reading_large_state_again_costs_next_to_nothing(self) -> None:
        self.serve("""return {
          on_start = function(room)
            local items = {}
            for n = 1, 5000 do items[n] = n end
            room.properties.items = items
          end,
          on_tick = function(room) room.properties.tick = room.tick end }""")
        # A copy at each read would take a hundred times a handler's budget.
        self.finish("""return { on_tick = function(bot)
          if not bot.room.properties.items then return end
          for n = 1, 5000 do assert(bot.room.properties.items[n] == n) end
          bot:finish()
        end }""")

    def test_chance_follows_the_seed_and_the_bots_number(self) -> None:
        self.serve()
        script = """return { on_start = function(bot)
          bot:count(tostring(bot.number), math.random(1000000))
          bot:finish()
        end }"""
        first, again, other = (self.finish(script, f"--count 2 --seed {seed}")
                               for seed in (5, 5, 6))
        self.assertEqual(first, again)
        self.assertEqual(len({*first.values(), *other.values()}), 4)


class Endings(BotScriptCase):
    def test_what_the_game_means_fails_the_run_unless_the_script_expects_it(self) -> None:
        self.serve("""return {
          may_join = function(room, request) return request.name ~= "bot-1", "Not you" end,
          on_message = function(room, player) player:send("why") player:kick("Out") end }""")
        script = """return {
          on_start = function(bot) bot:send("insult") end,
          on_message = function(bot, name) bot:count(name) end,
          on_end = function(bot, code, message)
            assert(bot.joined == (code == "kicked"))
            bot:count(code .. ":" .. message:gsub(" ", "_"))
            %s
          end }"""
        for transport in TRANSPORTS:
            flags = f"--count 3 --transport {transport}"
            report = self.report(script.replace("%s", "bot:finish()"), flags)
            self.assertEqual(report["counts"], {"refused:Not_you": 1, "kicked:Out": 2, "why": 2})
            self.assertEqual((report["joined"], report["turned_away"]), (2, 1))
        report = self.report(script.replace("%s", ""), "--count 3", exit_code=1)
        self.assertEqual((report["join_failures"], report["drops"]),
                         ({"refused": 1}, {"kicked": 2}))

    def test_unscripted_bots_give_options(self) -> None:
        self.serve('return { may_join = function(_, asked) return asked.options == "sesame" end }')
        for options, exit_code in (('"sesame"', 0), ('"barley"', 1), ("sesame", 2)):
            bots = sidestep("bots", f"http://127.0.0.1:{self.server.port}", "--count=2",
                            "--seconds=0.1", "--options", options)
            self.assertEqual(bots.returncode, exit_code, bots.stderr)

    def test_flags_give_the_room_and_the_options_that_a_script_leaves_out(self) -> None:
        self.serve('return { may_join = function(_, asked) return asked.options == "sesame" end }')
        code = self.server.public("POST", "/v1/join",
                                  {"private": True, "options": "sesame"}).body["room"]
        counts = self.finish("""return {
          join = function() return { name = "Ada" } end,
          on_start = function(bot) bot:count(bot.room.name) bot:finish() end,
        }""", f'--count 2 --room {code} --options "sesame"')
        self.assertEqual(counts, {code: 2})

    def test_a_failure_is_told_once_with_its_file_and_line(self) -> None:
        self.serve()
        (self.folder / "checks.lua").write_text('\nreturn function() assert(nil, "no\\ngold") end')
        bots = self.run_bots('return { on_tick = require("checks") }', "--count 5")
        self.assertEqual(bots.returncode, 1)
        self.assertEqual(len(re.findall(r"checks.lua:2: in on_tick of bot \d: no gold\n",
                                        bots.stderr)), 1, bots.stderr)
        for body, problem in {
                "while true do end": "went past limits.script_instructions",
                "bot:wlak_to(1, 2)": "did you mean 'walk_to'?",
                "bot:nearest('hara')": "did you mean 'hare'?",
                "bot:press('shot')": "did you mean 'shoot'?",
                "bot.steer(1, 0)": "call it with ':'",
                "bot:steer(2, 0)": "a tilt from -1 to 1",
                "bot:walk_to({ x = 1 })": "option 'y'",
                "bot:send('a', { print })": "the message[1] is a function",
                "bot.private.gold = 1": "only the server changes state",
                "for n = 1, 300 do bot:count('n' .. n) end": "at most 256 counts"}.items():
            report = self.report(f"return {{\non_start = function(bot) {body} end }}", exit_code=1)
            self.assertIn("bot.lua:2: in on_start of bot 1: ", report["script_error"])
            self.assertIn(problem, report["script_error"])

    def test_bad_scripts_and_flags_stop_before_any_join(self) -> None:
        self.serve()
        join = "return { join = function(bot) return %s end }"
        for script, flags, exit_code, problem in (
                ("return {", "", 2, "bot.lua:1:"),
                ("return 1", "", 2, "must return a table of handlers"),
                ("return {\non_tik = print }", "", 2, "bot.lua:2: there is no bot handler"),
                ("return { on_tick = 1 }", "", 2, "on_tick must be a function"),
                ("require('gone')", "", 2, "there is no module 'gone'"),
                ("return {}", "--behaviour idle", 2, "leave out --behaviour"),
                (join % "{ options = 2 }", "--options 1", 1, "but --options asks for '1'"),
                ("return {}", "--room a --rooms 1", 2, "leave out --rooms"),
                (join % "{ nmae = 'a' }", "", 1, "there is no join option 'nmae'"),
                (join % "bot.x", "", 1, "the bot is not in a room"),
                (join % "{ room = 'a' }", "--rooms 1", 1, "--rooms asks for 'bots-1'")):
            bots = self.run_bots(script, flags)
            self.assertEqual(bots.returncode, exit_code, bots.stderr)
            self.assertIn(problem, bots.stderr)
        # A room's script is found among the built-in files, but is no bot's.
        bots = sidestep("bots", f"http://127.0.0.1:{self.server.port}", "--script=builtin:town.lua")
        self.assertRegex(bots.stderr, r"^builtin:town.lua:\d+: there is no bot handler")
        self.assertNotRegex(self.server.admin("GET", "/metrics").body.decode(),
                            r"sidestep_joins_total\S* [1-9]")

    def test_counts_are_text_in_reports_and_can_be_required(self) -> None:
        self.serve()
        script = "return { on_start = function(bot) bot:count('a&b', 2) bot:finish() end }"
        page = self.folder / "report.html"
        bots = self.run_bots(script, f"--html {page} --require counts.a&b>=2 --require counts.c>0")
        self.assertEqual(bots.returncode, 1)
        self.assertIn("counted       2 a&b\n", bots.stdout)
        self.assertEqual(re.findall("required .*", bots.stderr),
                         ["required counts.c > 0, but it was 0"])
        self.assertIn("2 a&#38;b", page.read_text())

    def test_messages_past_the_servers_limit_are_warned_of_once(self) -> None:
        self.serve()
        bots = self.run_bots("""return {
          on_start = function(bot) for _ = 1, 200 do bot:send("spam") end end,
        }""", "--count 2 --seconds 2")
        self.assertEqual(bots.stderr.count("refused a bot's message (too_many_messages)"), 1)
        self.finish("""return {
          on_start = function(bot) for _ = 1, 200 do bot:send("spam") end end,
          on_refusal = function(bot, code) assert(code == "too_many_messages") bot:finish() end,
        }""")

    def test_a_bot_that_takes_anothers_place_starts_afresh(self) -> None:
        self.serve()
        report = self.report("""return {
          join = function(bot) assert(next(bot.data) == nil) bot.data.used = true end,
          on_start = function(bot) bot:count("starts") end,
          on_end = function(bot, code) bot:count(code) end,
        }""", "--count 2 --churn-per-second 4 --seconds 1.5")
        self.assertGreater(report["counts"]["starts"], 2)
        self.assertGreaterEqual(report["counts"]["left"], report["counts"]["starts"])


class Manual(BotScriptCase):
    def test_the_example_collects_coins(self) -> None:
        self.server = Server(self)
        self.assertEqual(self.finish(re.findall(r"```lua\n(.*?)```", PAGE, re.S)[0], "--count 2"),
                         {"purses": 2})

    def test_bots_walk_in_every_kind_of_world(self) -> None:
        self.server = Server(self)
        for world in ("caves", "towers", "keep"):
            self.finish("""return {
              on_tick = function(bot)
                if bot.walking and not bot.blocked then return end
                local goal = bot.room:free_place(bot, 200)
                if bot.room.kind == "side-view" then goal.y = bot.centre_y end
                if bot:distance(goal) > 100 then bot.data.goal = goal bot:walk_to(goal) end
              end,
              on_arrived = function(bot)
                if bot:distance(bot.data.goal) < 24 then bot:finish() end
              end }""", f"--world {world} --count 3")

    def test_the_annotations_and_the_manual_name_every_member(self) -> None:
        def annotated(name: str) -> set[str]:
            [fields] = re.findall(rf"---@class {name}\b.*\n((?:---@field .*\n)*)", ANNOTATIONS)
            return {*re.findall(r"@field (?:public )?(\w+)", fields),
                    *re.findall(rf"function {name}:(\w+)", ANNOTATIONS)}

        def in_code(*files: str) -> set[str]:
            text = "".join((ROOT / "server/cli/bots" / file).read_text() for file in files)
            return set(re.findall(r'\{"(\w+)",', text))

        program = (ROOT / "server/cli/bots/program.hpp").read_text()
        for name, members in {"BotScript": set(re.findall(r'"(\w+)"', program)),
                              "SeenEntity": in_code("entity_members.cpp"),
                              "Bot": in_code("bot_members.cpp", "sense_members.cpp"),
                              "SeenRoom": in_code("room_members.cpp")}.items():
            self.assertEqual(annotated(name), members)
            self.assertEqual({member for member in members
                              if not re.search(rf"`{member}[`(]", PAGE)}, set())


if __name__ == "__main__":
    main()

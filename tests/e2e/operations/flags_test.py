"""The built-in world `flags`: its own tests, and a round of it. No test judges speed."""

import json
import re
import shutil
import subprocess
import unittest

from harness import PROGRAM, ROOT, Server, environment, main, sidestep, temporary_folder

FOLDER = ROOT / "config/worlds/flags"
PATIENT = {"SIDESTEP_LIMITS_SCRIPT_SECONDS": "600"}
ROUND_SECONDS = 120  # It only stops a hang, since the first capture ends the round.
# Even teams can hold each other off for minutes, so blue is made to shoot wide.
UNEVEN = """local bot = require("bot")
local play = bot.on_tick
bot.on_tick = function(self)
  play(self)
  if self.team == "blue" then self:aim(270) end
end
return bot"""


def run(*command: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=environment(PATIENT), text=True, capture_output=True,
                          timeout=3 * ROUND_SECONDS)


class Flags(unittest.TestCase):
    def test_its_own_tests_pass(self) -> None:
        done = run(PROGRAM, "test")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        for file in FOLDER.glob("tests/*_test.lua"):
            self.assertIn(f"ok    builtin:flags/tests/{file.name}", done.stdout)

    def test_it_can_be_copied_as_the_manual_says(self) -> None:
        folder = temporary_folder(self)
        (folder / "config").symlink_to(ROOT / "config")
        [copying] = re.findall(r"(?s)```sh\n(cp .*?)\nsidestep test",
                               (ROOT / "docs/flags.md").read_text())
        subprocess.run(["sh", "-ec", copying], cwd=folder, check=True)
        done = sidestep("test", folder / "mygame/game.toml", "--filter", "four hits", **PATIENT)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)

    def test_eight_bots_finish_a_round_and_its_journal_verifies(self) -> None:
        data, scripts = temporary_folder(self), temporary_folder(self)
        shutil.copytree(FOLDER, scripts, dirs_exist_ok=True)
        (scripts / "uneven.lua").write_text(UNEVEN)
        server = Server(self, "--data-dir", data, SIDESTEP_DRAIN_SECONDS="0", **PATIENT)
        bots = run(PROGRAM, "bots", f"http://127.0.0.1:{server.port}", "--json", "--count=8",
                   f"--script={scripts}/uneven.lua", f"--seconds={2 * ROUND_SECONDS}",
                   "--options", json.dumps({"captures": 1, "seconds": ROUND_SECONDS}))
        self.assertEqual(bots.returncode, 0, bots.stderr + server.log())
        report = json.loads(bots.stdout)
        self.assertEqual((report["finished"], report["violations"]), (8, 0))
        failures = re.findall(rb"(?m)^sidestep_script_failures_total\S* (\d+)",
                              server.admin("GET", "/metrics").body)
        self.assertEqual(set(failures), {b"0"}, server.log())

        [result] = map(json.loads, re.findall(r"event round_ended (.*)", server.finish()))
        self.assertEqual((result["reason"], result["score"][result["winner"]]), ("captures", 1))
        self.assertEqual(len(result["players"]), 8)
        self.assertEqual(sum(player["captures"] for player in result["players"]), 1)
        [journal] = data.glob("*.journal")
        self.assertTrue(json.loads(sidestep("replay", "--json", journal).stdout)["verified"])


if __name__ == "__main__":
    main()

"""Holds the product to the files in lists/, in which each line is a promise to users.

With --add, it writes what is new into them. With --break NAME, it takes out the lines about NAME
that no longer hold, if CHANGELOG.md has an upgrade step that names it.
"""

import argparse
import pathlib
import re
import sys
import unittest
from collections.abc import Iterable, Sequence

import harness
import lua_facts
import program_facts
import source_facts

LISTS = pathlib.Path(__file__).with_name("lists")
COMMAND = "PYTHONPATH=tests/e2e/operations /usr/bin/python3 -B tests/promises/lists_test.py"


def upgrade_steps(changelog: str) -> str:
    """Those of the newest release."""
    newest = re.split(r"^## ", changelog, flags=re.MULTILINE)[1]
    return newest.partition("### Upgrading")[2].partition("\n### ")[0]


def given_up(broken: Iterable[str], names: Sequence[str], changelog: str) -> set[str]:
    """The broken lines that are about one of the names, where users are told what to do."""
    told = [name for name in names if f"`{name}`" in upgrade_steps(changelog)]
    return {line for line in broken if any(name in line for name in told)}


class Breaks(unittest.TestCase):
    def test_a_line_goes_only_with_an_upgrade_step_in_the_newest_release(self) -> None:
        changelog = ("# Changelog\n## 2\n### Gains\n`gain`\n### Upgrading\n`step`, `unasked`\n"
                     "## 1\n### Upgrading\n`old`\n")
        broken = ["gain = 1", "step = 1", "unasked = 1", "old = 1"]
        self.assertEqual(given_up(broken, ["gain", "step", "old"], changelog), {"step = 1"})


class Lists(unittest.TestCase):
    adding = False
    breaking: Sequence[str] = ()

    def hold(self, name: str, facts: Iterable[str]) -> None:
        file = LISTS / name
        promised, today = set(file.read_text().splitlines()), set(facts)
        if self.adding or self.breaking:
            changelog = (harness.ROOT / "CHANGELOG.md").read_text()
            promised -= given_up(promised - today, self.breaking, changelog)
            promised |= today if self.adding else set()
            file.write_text("".join(line + "\n" for line in sorted(promised)))
        report = []
        if broken := sorted(promised - today):
            report += [f"Broken promise: these lines of {file} no longer hold. Programs written "
                       "for an earlier release rely on them, so make them true again. Or, if users "
                       "gain by the break, name it under Upgrading in CHANGELOG.md, keep no code "
                       f"for the old way, and run `{COMMAND} --break NAME`.", *broken]
        if new := sorted(today - promised):
            report += [f"Not yet promised: these lines are missing from {file}. To promise them, "
                       f"run `{COMMAND} --add`.", *new]
        if report:
            self.fail("\n".join(report))

    def test_commands(self) -> None:
        self.hold("commands.txt", program_facts.commands())

    def test_settings(self) -> None:
        self.hold("settings.txt", program_facts.settings(harness.temporary_folder(self)))

    def test_metrics(self) -> None:
        self.hold("metrics.txt", program_facts.metrics(harness.Server(self)))

    def test_json_reports(self) -> None:
        server = harness.Server(self, program_facts.CELL)
        self.hold("json_reports.txt", program_facts.json_reports(server))

    def test_routes(self) -> None:
        self.hold("routes.txt", source_facts.routes())

    def test_messages(self) -> None:
        self.hold("messages.txt", source_facts.messages())

    def test_typescript(self) -> None:
        self.hold("typescript.txt", source_facts.typescript())

    def test_lua(self) -> None:
        self.hold("lua.txt", lua_facts.api())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--add", action="store_true")
    parser.add_argument("--break", action="append", default=[], dest="names", metavar="NAME")
    options, sys.argv[1:] = parser.parse_known_args()
    Lists.adding, Lists.breaking = options.add, options.names
    harness.main()

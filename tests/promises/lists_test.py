"""Holds the product to the files in lists/, in which each line is a promise to users.

With --add, it writes what is new into them. It never takes a line out.
"""

import pathlib
import sys
import unittest
from collections.abc import Iterable

import harness
import lua_facts
import program_facts
import source_facts

LISTS = pathlib.Path(__file__).with_name("lists")
ADD_COMMAND = ("PYTHONPATH=tests/e2e/operations /usr/bin/python3 -B "
               "tests/promises/lists_test.py --add")


class Lists(unittest.TestCase):
    adding = False

    def hold(self, name: str, facts: Iterable[str]) -> None:
        file = LISTS / name
        promised, today = set(file.read_text().splitlines()), set(facts)
        if self.adding:
            promised |= today
            file.write_text("".join(line + "\n" for line in sorted(promised)))
        report = []
        if broken := sorted(promised - today):
            report += [f"Broken promise: these lines of {file} no longer hold. Programs written "
                       "for an earlier release rely on them, so make them true again.", *broken]
        if new := sorted(today - promised):
            report += [f"Not yet promised: these lines are missing from {file}. To keep them in "
                       f"every later release, run `{ADD_COMMAND}`.", *new]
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
    if "--add" in sys.argv:
        sys.argv.remove("--add")
        Lists.adding = True
    harness.main()

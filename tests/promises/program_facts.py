"""What the real program shows of itself, as one fact to a line."""

import json
import pathlib
import re
from collections.abc import Iterator
from typing import Any

import harness

CELL = pathlib.Path(__file__).with_name("recorded") / "cell.toml"
EVERY_TABLE = """
[worlds.w]
map = "builtin:town.tmx"
[worlds.w.kinds.k]
[worlds.w.tiles.t]
[worlds.w.levels.l]
map = "builtin:town.tmx"
"""
FAULTS_AT_ONCE = 40
CHOICE = re.compile(r"(\S+) must be (?:one of: |a list of )?([\w-]+, .*), not '")
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array",
              dict: "object"}
KEYED_BY_CODE = (".join_failures", ".drops")


def output_of(*arguments: str | pathlib.Path) -> str:
    done = harness.sidestep(*arguments)
    assert done.stdout and "Sanitizer" not in done.stderr, done.stderr
    return done.stdout


def commands(*words: str) -> Iterator[str]:
    command, text = " ".join(["sidestep", *words]), output_of(*words, "--help")

    def rows(heading: str) -> list[tuple[str, ...]]:
        section = text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
        return re.findall(r"(?m)^  (\S+)(?: (?!REQUIRED)([A-Z]+))?( \.\.\.)?( REQUIRED)?", section)

    positionals, flags = rows("Positionals"), rows("Options")
    for place, (name, value, repeats, _) in enumerate(positionals, 1):
        yield f"{command} argument {place} is {name}, takes {value}{repeats}"
    for names, value, repeats, _ in flags:
        for name in names.split(","):
            yield f"{command} {name} takes {value or 'no value'}{repeats}"
    # All on one line, since to require one thing more is a break and not an addition.
    required = [name for name, _, _, is_required in positionals + flags if is_required]
    yield f"{command} requires {', '.join(required) or 'nothing'}"
    for name, *_ in rows("Subcommands"):
        yield from commands(*words, name)


def settings(folder: pathlib.Path) -> Iterator[str]:
    file = folder / "game.toml"
    file.write_text(EVERY_TABLE)
    defaults = re.findall(r"(?m)^(\S+) = (.*)", output_of("check", "--print", file))
    yield from (f"{name} = {value}" for name, value in defaults)

    # A choice lists its words when it refuses another. One run reports only so many faults.
    wrong = [f'{name} = "?"\n' for name, value in defaults if value[0] in '"[']
    for first in range(0, len(wrong), FAULTS_AT_ONCE):
        file.write_text("".join(wrong[first:first + FAULTS_AT_ONCE]))
        for name, words in CHOICE.findall(harness.sidestep("check", file).stderr):
            yield from (f"{name} accepts {word}" for word in re.split(", | or | and ", words))


def metrics(server: harness.Server) -> Iterator[str]:
    text = server.admin("GET", "/metrics").body.decode()
    yield from (f"{name} is a {kind}" for name, kind in re.findall(r"# TYPE (\S+) (\S+)", text))
    for name, inside in re.findall(r"(?m)^(\w+)(?:{(.*)})? ", text):
        labels = dict(re.findall(r'(\w+)="(.*?)"', inside))
        # All on one line, since one more label splits a series that queries take to be single.
        yield f"{name} has labels: {', '.join(sorted(labels)) or 'none'}"
        yield from (f'{name} has {label}="{value}"' for label, value in labels.items()
                    if label != "le")


def json_keys(path: str, value: Any) -> Iterator[str]:
    if value is not None:
        yield f"{path}: {JSON_TYPES[type(value)]}"
    if isinstance(value, list):
        for item in value:
            yield from json_keys(path + "[]", item)
    elif isinstance(value, dict) and not path.endswith(KEYED_BY_CODE):
        for key, item in value.items():
            yield from json_keys(f"{path}.{key}", item)


def report_of(*arguments: str | pathlib.Path) -> Any:
    return json.loads(output_of(*arguments, "--json"))


def json_reports(server: harness.Server) -> Iterator[str]:
    for world in "town", "caves", "towers", "keep":
        yield from json_keys("map", report_of("map", harness.ROOT / "config/worlds/sidestep.toml",
                                              "--world", world))

    older, journal = (harness.ROOT / f"tests/server/journal/{folder}/town.journal"
                      for folder in ("v1", "v2"))
    yield from json_keys("replay", report_of("replay", older))
    entity = report_of("replay", journal)["players"][0]["entity"]
    yield from json_keys("replay", report_of("replay", journal, "--entity", str(entity)))

    # One bot cannot meet the requirement, so `unmet` is never empty.
    bots = ["bots", f"http://127.0.0.1:{server.port}", "--count", "1", "--require", "joined>=2",
            "--admin-url", f"http://127.0.0.1:{server.admin_port}"]
    yield from json_keys("bots", report_of(*bots, "--seconds", "0.1", "--find-max", "1"))
    # On a busy machine, a short run may end before it has sampled the server.
    for seconds in "1.5", "6", "24":
        report = report_of(*bots, "--seconds", seconds)
        if report["server"] and any(sample["server"] for sample in report["timeline"]):
            break
    yield from json_keys("bots", report)

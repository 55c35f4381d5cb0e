"""What sidestep.lua says of the script API, as one fact to a line.

Types are taken apart, so that one more word, option or last parameter is only a new line.
"""

import re
from collections.abc import Iterator

import harness


def split(text: str, separator: str) -> list[str]:
    """At each match of the pattern that is outside all brackets."""
    depth, hidden = 0, ""
    for letter in text:
        depth += (letter in "([{<") - (letter in ")]}>")
        hidden += "_" if depth else letter
    cuts = [0, *(end for cut in re.finditer(separator, hidden) for end in cut.span()), len(text)]
    return [text[start:end] for start, end in zip(cuts[::2], cuts[1::2]) if end > start]


def without_remark(text: str) -> str:
    return split(text, r"(?<![:,]) ")[0]


def type_facts(path: str, kind: str) -> Iterator[str]:
    if function := re.fullmatch(r"fun\((.*?)\)(?:: (.*))?", kind):
        yield from function_facts(path, split(function[1], ", "), split(function[2] or "", ", "))
    elif len(choices := split(kind, r"\|")) > 1:
        for choice in choices:
            yield from type_facts(path, choice)
    elif table := re.fullmatch(r"{(.*)}", kind):
        for field in split(table[1], ", "):
            name, _, inner = field.partition(": ")
            yield from type_facts(f"{path}.{name}", inner)
    else:
        yield f"{path}: {kind}"


def function_facts(path: str, parameters: list[str], returns: list[str]) -> Iterator[str]:
    for place, parameter in enumerate(parameters, 1):
        name, _, kind = parameter.partition(": ")
        yield from type_facts(f"{path} parameter {place} {name}", kind)
    for place, kind in enumerate(returns, 1):
        yield from type_facts(f"{path} return {place}", kind)


def method_facts(name: str, names: list[str], notes: list[tuple[str, str]]) -> Iterator[str]:
    declared = [text.split(" ", 1) for tag, text in notes if tag == "param"]
    assert [word.rstrip("?") for word, _ in declared] == names, f"{name}: check its @param lines"
    # To require one more is a break, and not an addition.
    yield f"{name} requires {sum(not word.endswith('?') for word, _ in declared)} arguments"
    yield from function_facts(name, [f"{word}: {without_remark(kind)}" for word, kind in declared],
                              [without_remark(text) for tag, text in notes if tag == "return"])
    for number, overload in enumerate((text for tag, text in notes if tag == "overload"), 1):
        yield from type_facts(f"{name} overload {number}", overload)


def api() -> Iterator[str]:
    owner = ""
    notes: list[tuple[str, str]] = []
    for line in (harness.ROOT / "server/scripts/sidestep.lua").read_text().splitlines():
        if method := re.match(r"function (\S+)\((.*)\)", line):
            yield from method_facts(method[1], split(method[2], ", "), notes)
            notes = []
        elif line.startswith("---@"):
            tag, _, text = line.removeprefix("---@").partition(" ")
            name, _, rest = text.partition(" ")
            if tag == "class":
                owner = name
                yield f"{name} is a class"
            elif tag == "alias":
                yield from type_facts(name, without_remark(rest))
            elif tag == "field":
                yield from type_facts(f"{owner}.{name}", without_remark(rest))
            else:
                notes.append((tag, text))

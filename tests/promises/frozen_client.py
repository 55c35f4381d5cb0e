"""A client as the first release's docs describe it, which uses no .proto file.

It stands for the programs that users have shipped, so edit it only as the upgrade step of a
deliberate break, in CHANGELOG.md, tells them to.
"""

import struct
from collections.abc import Iterator
from typing import Any

from harness import protobuf_items

FACINGS = ["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
STAGES = ["none", "build_up", "action", "recovery"]
OUTCOMES = ["landed", "blocked", "dodged"]
WORLD_KINDS = ["top-down", "side-view", "isometric", "sectors"]


def zigzag(number: int) -> int:
    return number >> 1 ^ -(number & 1)


def varints(data: bytes) -> Iterator[int]:
    number = shift = 0
    for byte in data:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
        if byte < 0x80:
            yield number
            number = shift = 0


class Message:
    """Fields by their numbers. One that is absent has Protobuf's default."""

    def __init__(self, data: bytes) -> None:
        self.items = list(protobuf_items(data))

    def all(self, field: int) -> list[Any]:
        return [value for number, value in self.items if number == field]

    def number(self, field: int) -> int:
        return int([0, *self.all(field)][-1])

    def signed(self, field: int) -> int:
        return zigzag(self.number(field))

    def data(self, field: int) -> bytes:
        return b"".join(self.all(field))

    def text(self, field: int) -> str:
        return self.data(field).decode()

    def numbers(self, field: int) -> list[int]:
        return list(varints(self.data(field)))

    def child(self, field: int) -> "Message":
        return Message(self.data(field))

    def children(self, field: int) -> list["Message"]:
        return [Message(data) for data in self.all(field)]


def plain(value: Message) -> Any:
    match value.items:
        case [(1, truth)]:
            return bool(truth)
        case [(2, integer)]:
            return zigzag(integer)
        case [(3, real)]:
            return struct.unpack("<d", real)[0]
        case [(4, text)]:
            return text.decode()
        case [(6, items)]:
            return [plain(item) for item in Message(items).children(1)]
        case [(7, table)]:
            numbered = Message(table).children(2)
            return named(Message(table), 1) | {row.signed(1): plain(row.child(2))
                                               for row in numbered}
    return None


def named(message: Message, field: int) -> dict[Any, Any]:
    return {row.text(1): plain(row.child(2)) for row in message.children(field)}


class Client:
    def __init__(self, world_data: bytes) -> None:
        self.world = Message(world_data)
        self.map = self.world.children(1)[self.world.number(8)].child(2)
        runs = self.map.numbers(9)
        self.cells = [kind for count, kind in zip(runs[::2], runs[1::2]) for _ in range(count)]
        self.view: dict[int, dict[str, Any]] = {}
        self.entity = self.tick = self.last_input = 0
        self.place = (0, 0)
        self.chats: list[tuple[str, str, bool]] = []
        self.customs: list[tuple[str, Any]] = []
        self.hits: list[tuple[bool, int, str, int]] = []
        self.stream = b""  # The reliable channel, as far as it is whole.
        self._stream_read = 0

    def take(self, payload: bytes) -> None:
        packet = Message(payload)
        assert not packet.all(4), f"disconnected: {packet.child(4).text(2)}"
        for message in packet.children(3) + list(self._reassemble(packet.child(2))):
            self._hear(message)
        if packet.child(1).number(1) > self.tick:
            self._apply(packet.child(1))

    def meaning(self) -> dict[str, Any]:
        """All that it has understood, less the ticks, slots and ids, which may differ by run."""
        kinds = {entity["id"]: entity["kind"] for entity in self.view.values()}
        tiles = self.map.children(7)
        cells = "".join("#" if tiles[kind].number(2) else "." for kind in self.cells)
        columns = self.map.number(5)
        return {
            "world": (WORLD_KINDS[self.world.number(10)], self.world.number(3)),
            "tile": (self.map.number(1), self.map.number(2)),
            "map": [cells[row * columns:][:columns] for row in range(self.map.number(6))],
            "own": (kinds.get(self.entity), self.place, self.last_input),
            "view": {entity["kind"]: {key: entity[key] for key in entity.keys() - {"id", "kind"}}
                     for entity in self.view.values()},
            "chats": self.chats,
            "customs": self.customs,
            "hits": [(by_us, kinds.get(target), *rest) for by_us, target, *rest in self.hits],
        }

    def _reassemble(self, reliable: Message) -> Iterator[Message]:
        for fragment in reliable.children(3):
            if fragment.number(1) <= len(self.stream):
                self.stream += fragment.data(2)[len(self.stream) - fragment.number(1):]
        while (size := next(varints(self.stream[self._stream_read:]), None)) is not None:
            start = self._stream_read + ((size | 1).bit_length() + 6) // 7
            if start + size > len(self.stream):
                return
            self._stream_read = start + size
            yield Message(self.stream[start:start + size])

    def _hear(self, message: Message) -> None:
        for welcome in message.children(1):
            self.entity = welcome.number(1)
        for chat in message.children(2):
            self.chats.append((chat.text(1), chat.text(2), chat.number(3) == self.entity))
        for changes in message.children(3):
            for column, row, kind in zip(*map(changes.numbers, (2, 3, 4)), strict=True):
                self.cells[zigzag(row) * self.map.number(5) + zigzag(column)] = kind
        for custom in message.children(6):
            self.customs.append((custom.text(1), plain(custom.child(2))))
        for hit in message.children(8):
            self.hits.append((hit.number(2) == self.entity, hit.number(3), OUTCOMES[hit.number(4)],
                              hit.number(5)))

    def _apply(self, snapshot: Message) -> None:
        self.tick, self.last_input = snapshot.number(1), snapshot.number(2)
        self.place = x, y = snapshot.signed(4), snapshot.signed(5)
        for slot in snapshot.numbers(9):
            self.view.pop(slot, None)
        for entity in snapshot.children(10):
            self.view[entity.number(1)] = self._whole(entity)
        moved = int.from_bytes(snapshot.data(11), "little")
        slots = [slot for slot in range(moved.bit_length()) if moved >> slot & 1]
        places = struct.iter_unpack("<I", snapshot.data(12))
        stances, states = snapshot.numbers(13), snapshot.numbers(14)
        for slot, (place,) in zip(slots, places, strict=True):
            seen = self.view[slot]
            seen.update(place=(x - 8192 + (place & 0x3FFF), y - 8192 + (place >> 14 & 0x3FFF)),
                        facing=FACINGS[place >> 28 & 7])
            if place >> 31:
                stance = stances.pop(0)
                seen.update(aim=stance >> 1 & 255, elevation=zigzag(stance >> 9))
                if stance & 1:
                    state = states.pop(0)
                    seen.update(states=self._states(state & 31, state >> 5 & 31, state >> 10 & 3),
                                health=state >> 12)

    def _whole(self, entity: Message) -> dict[str, Any]:
        return {
            "id": entity.number(2), "kind": self.world.children(2)[entity.number(10)].text(1),
            "name": entity.text(11), "place": (entity.signed(3), entity.signed(4)),
            "size": (entity.number(6), entity.number(7)), "facing": FACINGS[entity.number(5)],
            "properties": named(entity, 14), "elevation": entity.signed(22),
            "aim": entity.number(25), "health": entity.number(29),
            "states": self._states(entity.number(26), entity.number(27), entity.number(28)),
        }

    def _states(self, move: int, action: int, stage: int) -> tuple[str, str, str]:
        return self.world.all(12)[move].decode(), self.world.all(13)[action].decode(), STAGES[stage]

"""A whole Sidestep client, over WebSocket. docs/protocol.md tells how to run it."""

import argparse
import asyncio
import contextlib
import json
import urllib.error
import urllib.request
from collections.abc import AsyncIterator, Iterator
from typing import Any

from websockets.client import WebSocketClientProtocol, connect
from websockets.exceptions import ConnectionClosed

from game_pb2 import (Chat, ClientMessage, ClientPacket, Disconnect, Entity, Facing, Input,
                      ServerMessage, ServerPacket, Snapshot, Stage, StateChange)
from value_pb2 import Value


def join(server: str, **wishes: Any) -> Any:
    """Reserves a seat. A refusal raises HTTPError, whose body says why."""
    body = json.dumps({"protocol": 1, **wishes}).encode()
    request = urllib.request.Request(f"{server}/v1/join", body,
                                     {"Content-Type": "application/json"})
    with urllib.request.urlopen(request) as response:
        return json.load(response)


async def rejoin(server: str, resume: str) -> Any:
    """Takes the seat that a transfer holds, and waits for a server that is busy or restarting."""
    for _ in range(30):
        try:
            return join(server, resume=resume)
        except urllib.error.HTTPError as refusal:
            if refusal.code != 503:
                raise
        await asyncio.sleep(1)
    return join(server, resume=resume)


class Moved(Exception):
    """The game has given the player a seat in another room, at `url` unless that is empty."""

    def __init__(self, url: str) -> None:
        self.url = url


def plain(value: Value) -> Any:
    kind = value.WhichOneof("kind")
    if kind == "list":
        return [plain(item) for item in value.list.items]
    if kind == "table":
        entries = [*value.table.fields.items(), *value.table.numbered.items()]
        return {key: plain(item) for key, item in entries}
    return getattr(value, kind) if kind else None


def edited(old: Any, path: list[int], keys: Iterator[Value], value: Any) -> Any:
    """What one edit of a StateChange makes of a list or a table."""
    if not path:
        return value
    table: dict[Any, Any] = dict(enumerate(old, 1)) if isinstance(old, list) else old
    key: Any = path[0] or plain(next(keys))
    if path[0] < 0:
        key = sorted(name for name in table if isinstance(name, str))[-path[0] - 1]
    table[key] = edited(table.get(key), path[1:], keys, value)
    if table[key] is None:
        del table[key]
    numbers = range(1, len(table) + 1)
    return [table[n] for n in numbers] if table and all(n in table for n in numbers) else table


class Client:
    """One connection to a seat's `websocket_url`. Set `stick` to walk."""

    def __init__(self, socket: WebSocketClientProtocol) -> None:
        self.socket = socket
        self.entity = 0  # The id of our own.
        self.view: dict[int, Entity] = {}  # By slot.
        self.tables: dict[tuple[int, int], Any] = {}  # By scope, and an entity's id or 0.
        self.team = ""
        self.parts = bytearray()
        self.tick = 0
        self.sequence = 0
        self.stick = (0, 0)

    async def play(self) -> AsyncIterator[ServerMessage]:
        """Keeps the view, sends inputs and yields messages, until ConnectionClosed or Moved."""
        while True:
            frame = await self.socket.recv()
            assert isinstance(frame, bytes)
            packet = ServerPacket.FromString(frame)
            for message in packet.messages:
                if message.HasField("welcome"):
                    self.entity = message.welcome.entity
                if message.HasField("state_part"):
                    if message.state_part.first:
                        self.parts.clear()
                    self.parts += message.state_part.data
                    if message.state_part.last:
                        message = ServerMessage.FromString(bytes(self.parts))
                if message.HasField("state_change"):
                    self.change(message.state_change)
                yield message
            if packet.disconnect.reason == Disconnect.REASON_MOVED:
                raise Moved(packet.disconnect.url)
            if packet.snapshot.tick > self.tick:
                self.apply(packet.snapshot)
                await self.send_input()

    def change(self, change: StateChange) -> None:
        if change.HasField("team"):
            self.team = change.team
        table = self.tables.pop((change.scope, change.entity), {})
        for edit in change.edits:
            table = edited(table, list(edit.path), iter(edit.keys), plain(edit.value))
        if table is not None:
            self.tables[change.scope, change.entity] = table

    def apply(self, snapshot: Snapshot) -> None:
        self.tick = snapshot.tick
        for slot in snapshot.removed:
            self.view.pop(slot, None)
        for entity in snapshot.entities:
            self.view[entity.slot] = entity
        moved = int.from_bytes(snapshot.moved, "little")
        slots = (slot for slot in range(moved.bit_length()) if moved >> slot & 1)
        stances, states = iter(snapshot.stances), iter(snapshot.states)
        for slot, place in zip(slots, snapshot.places, strict=True):
            entity = self.view[slot]
            entity.x = snapshot.x - 8192 + (place & 0x3FFF)
            entity.y = snapshot.y - 8192 + (place >> 14 & 0x3FFF)
            entity.facing = Facing.ValueType(place >> 28 & 7)
            if place >> 31:
                stance = next(stances)
                entity.aim = stance >> 1 & 255
                entity.elevation = stance >> 10 ^ -(stance >> 9 & 1)
                if stance & 1:
                    state = next(states)
                    entity.move_state, entity.action_state = state & 31, state >> 5 & 31
                    entity.stage, entity.health = Stage.ValueType(state >> 10 & 3), state >> 12

    async def send_input(self) -> None:
        self.sequence += 1
        x, y = self.stick
        intent = Input(sequence=self.sequence, stick_x=x, stick_y=y)
        packet = ClientPacket(inputs=[intent], acked_tick=self.tick)
        # If the server has hung up, its reason is still to be read.
        with contextlib.suppress(ConnectionClosed):
            await self.socket.send(packet.SerializeToString())

    async def send(self, message: ClientMessage) -> None:
        await self.socket.send(ClientPacket(messages=[message]).SerializeToString())

    async def chat(self, text: str) -> None:
        await self.send(ClientMessage(chat=Chat(text=text)))


async def stroll(client: Client) -> None:
    """Walks in a square, and prints the players in view at each corner."""
    while True:
        for client.stick in (127, 0), (0, 127), (-127, 0), (0, -127):
            await asyncio.sleep(1)
            print(*(f"{e.name!r} is at {e.x}, {e.y}." for e in client.view.values() if e.kind == 0))


async def visit(seat: Any) -> None:
    # Leaving this block closes with 1000. An unbounded queue lets the server's answer be read.
    async with connect(seat["websocket_url"], max_queue=None) as socket:
        client = Client(socket)
        await client.chat("Hello from Python")
        walk = asyncio.create_task(stroll(client))
        try:
            async for message in client.play():
                if message.HasField("chat"):
                    print(f"{message.chat.name!r} says {message.chat.text!r}")
        finally:
            walk.cancel()


async def main(server: str, name: str) -> None:
    seat = join(server, name=name)
    while True:
        try:
            await visit(seat)
        except Moved as moved:
            server = moved.url or server
            seat = await rejoin(server, seat["resume"])
            print(f"Moved to {seat['room']!r}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Says hello, and strolls until Ctrl-C.")
    parser.add_argument("name", nargs="?", default="Python")
    parser.add_argument("--server", default="http://127.0.0.1:7777")
    try:
        with contextlib.suppress(KeyboardInterrupt):
            asyncio.run(main(**vars(parser.parse_args())))
    except urllib.error.HTTPError as refusal:
        parser.exit(1, f"refused: {refusal.read().decode()}\n")
    except (OSError, ConnectionClosed) as error:
        parser.exit(1, f"no connection: {error}\n")

"""Holds a real server to docs/protocol.md, through the client that the page links to."""

import asyncio
import contextlib
import hashlib
import json
import pathlib
import signal
import subprocess
import sys
import unittest
import urllib.error
from collections.abc import Callable
from typing import Any

from websockets.client import WebSocketClientProtocol, connect
from websockets.exceptions import ConnectionClosed

import game_pb2 as game
import harness
import minimal_client
from value_pb2 import List, Table, Value
from world_pb2 import WorldData

YARD = pathlib.Path(__file__).with_name("yard.toml")
WIDTH, HEIGHT = 12, 10  # Of a player.
WEST, NORTH, EAST, SOUTH = 16, 16, 112, 96  # The inner faces of the walls.
ADA_START, BOB_START = (20, 24), (90, 70)


async def until(condition: Callable[[], Any]) -> None:
    async with asyncio.timeout(harness.PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.01)


def encoded(plain: Any) -> Value:
    if isinstance(plain, list):
        return Value(list=List(items=map(encoded, plain)))
    if isinstance(plain, dict):
        items = {key: encoded(item) for key, item in plain.items()}
        return Value(table=Table(fields={k: v for k, v in items.items() if isinstance(k, str)},
                                 numbered={k: v for k, v in items.items() if isinstance(k, int)}))
    return Value(text=plain) if isinstance(plain, str) else Value(integer=plain)


class Witness(minimal_client.Client):
    """The client, playing in the background and remembering all that it is sent."""

    def __init__(self, socket: WebSocketClientProtocol, seat: Any) -> None:
        super().__init__(socket)
        self.seat = seat
        self.messages: list[game.ServerMessage] = []
        self.snapshots: dict[int, game.Snapshot] = {}  # By tick.
        # By tick and id: where entities were put by a snapshot that did not send them whole.
        self.packed: dict[tuple[int, int], tuple[int, int]] = {}
        self.playing = asyncio.create_task(self._listen())

    async def _listen(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            async for message in self.play():
                self.messages.append(message)

    def apply(self, snapshot: game.Snapshot) -> None:
        self.snapshots[snapshot.tick] = game.Snapshot.FromString(snapshot.SerializeToString())
        before = {entity.id: (entity.x, entity.y) for entity in self.view.values()}
        super().apply(snapshot)
        whole = {entity.id for entity in snapshot.entities}
        for entity in self.view.values():
            if entity.id not in whole and before[entity.id] != (entity.x, entity.y):
                self.packed[self.tick, entity.id] = (entity.x, entity.y)

    def players(self) -> dict[str, game.Entity]:
        return {entity.name: entity for entity in self.view.values() if entity.kind == 0}

    def places(self) -> dict[str, tuple[int, int]]:
        return {name: (entity.x, entity.y) for name, entity in self.players().items()}

    async def hear(self, kind: str) -> game.ServerMessage:
        """The first message of that kind."""
        def heard() -> list[game.ServerMessage]:
            return [message for message in self.messages if message.WhichOneof("body") == kind]
        await until(heard)
        return heard()[0]

    async def hold(self, x: int, y: int, inputs: int) -> None:
        """Holds the stick until the server has applied that many more inputs."""
        self.stick = (x, y)
        last = self.sequence + inputs
        await until(lambda: self.snapshots[self.tick].last_input >= last)

    async def leave(self, code: int = 1000) -> None:
        await self.socket.close(code)
        await self.playing


class TwoInARoom(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self) -> None:
        asyncio.get_running_loop().slow_callback_duration = harness.PATIENCE_SECONDS
        self.server = harness.Server(self, YARD)
        self.url = f"http://127.0.0.1:{self.server.port}"
        self.ada = await self.enter(name="Ada")
        self.bob = await self.enter(name="Bob")
        await self.both_see(Ada=ADA_START, Bob=BOB_START)

    async def enter(self, **wishes: Any) -> Witness:
        seat = minimal_client.join(self.url, room="ours", **wishes)
        socket = await connect(seat["websocket_url"], ping_interval=None, max_queue=None,
                               open_timeout=harness.PATIENCE_SECONDS,
                               close_timeout=harness.PATIENCE_SECONDS)
        client = Witness(socket, seat)
        self.addAsyncCleanup(client.leave)
        await until(lambda: client.tick)
        return client

    async def both_see(self, **places: tuple[int, int]) -> None:
        with contextlib.suppress(TimeoutError):
            await until(lambda: self.ada.places() == self.bob.places() == places)
        self.assertEqual([self.ada.places(), self.bob.places()], [places, places])

    def refusal(self, **wishes: Any) -> Any:
        with self.assertRaises(urllib.error.HTTPError) as caught:
            minimal_client.join(self.url, room="ours", **wishes)
        with caught.exception as answer:
            return json.load(answer)["code"]

    async def test_each_is_welcomed_and_sees_the_other_by_name(self) -> None:
        for client in self.ada, self.bob:
            self.assertEqual(client.messages[0].WhichOneof("body"), "welcome")
            self.assertEqual({name: entity.id for name, entity in client.players().items()},
                             {"Ada": self.ada.entity, "Bob": self.bob.entity})

    async def test_the_map_has_its_hash_and_names_the_kinds_in_view(self) -> None:
        body = self.server.public("GET", f"/v1/maps/{self.ada.seat['map']}").body
        self.assertEqual(hashlib.blake2b(body, digest_size=16).hexdigest(), self.ada.seat["map"])
        kinds = WorldData.FromString(body).entity_kinds
        await until(lambda: len(self.ada.view) == 11)
        self.assertCountEqual([kinds[entity.kind].name for entity in self.ada.view.values()],
                              ["player"] * 2 + ["pebble"] * 9)

    async def test_packed_moves_put_the_other_where_they_are(self) -> None:
        self.assertGreaterEqual(self.ada.players()["Bob"].slot, 8)
        self.ada.stick, self.bob.stick = (127, 0), (-127, 0)
        await self.both_see(Ada=(EAST - WIDTH, ADA_START[1]), Bob=(WEST, BOB_START[1]))
        self.ada.stick, self.bob.stick = (0, 127), (0, -127)
        await self.both_see(Ada=(EAST - WIDTH, SOUTH - HEIGHT), Bob=(WEST, NORTH))
        for watcher, mover in (self.ada, self.bob), (self.bob, self.ada):
            # A snapshot's own x and y are not packed, so the mover's are the truth.
            seen = {tick: place for (tick, entity), place in watcher.packed.items()
                    if entity == mover.entity and tick in mover.snapshots}
            self.assertGreater(len(seen), 5)
            self.assertEqual(seen, {tick: (mover.snapshots[tick].x, mover.snapshots[tick].y)
                                    for tick in seen})
            self.assertEqual({name: entity.facing for name, entity in watcher.players().items()},
                             {"Ada": game.FACING_SOUTH, "Bob": game.FACING_NORTH})

    async def test_a_wall_stops_a_player_and_snapshots_go_on(self) -> None:
        at_the_wall = (EAST - WIDTH, BOB_START[1])
        self.bob.stick = (127, 0)
        await self.both_see(Ada=ADA_START, Bob=at_the_wall)
        await self.bob.hold(127, 0, inputs=15)
        tick = self.bob.tick
        await until(lambda: self.ada.tick >= tick)
        self.assertEqual([self.ada.places()["Bob"], self.bob.places()["Bob"]], [at_the_wall] * 2)

    async def test_chat_reaches_the_room_with_its_speaker(self) -> None:
        await self.ada.chat("héllo <b>")
        for client in self.ada, self.bob:
            self.assertEqual((await client.hear("chat")).chat,
                             game.Chat(text="héllo <b>", name="Ada", entity=self.ada.entity))

    async def test_chat_past_its_limit_is_refused(self) -> None:
        await self.ada.chat("x" * 1025)
        self.assertEqual((await self.ada.hear("refusal")).refusal.code, "message_too_large")
        await self.ada.chat("y" * 1024)
        self.assertEqual((await self.bob.hear("chat")).chat.text, "y" * 1024)

    async def test_a_custom_message_goes_to_the_script_and_its_answer_arrives(self) -> None:
        value = Value(list=List(items=[Value(integer=-7), Value(real=0.5), Value(boolean=True)]))
        await self.ada.send(game.ClientMessage(custom=game.Custom(name="wave", value=value)))
        answer = Table(fields={"from": Value(text="Ada"), "name": Value(text="wave"),
                               "value": value})
        self.assertEqual((await self.bob.hear("custom")).custom,
                         game.Custom(name="heard", value=Value(table=answer)))

    async def test_edits_and_parts_keep_each_table_as_the_script_has_it(self) -> None:
        change = game.StateChange
        seen_by_all = [(change.SCOPE_ROOM, 0), (change.SCOPE_ENTITY, self.ada.entity)]
        own = [(change.SCOPE_TEAM, 0), (change.SCOPE_PRIVATE, 0)]
        a, b = "a" * 300, "b" * 15000
        bags: list[Any] = [[], [a, b], [a, b, 3], {1: a, 3: 3}, [a, 2, 3], [a, 2],
                           {1: a, "n": 1, 0: 0}, {1: a, "m": 5, "n": 2}, {}]
        for bag in bags:
            state = {"bag": bag, "padding": a}
            await self.ada.send(
                game.ClientMessage(custom=game.Custom(name="state", value=encoded(state))))
            for client, tables in (self.ada, seen_by_all + own), (self.bob, seen_by_all):
                await until(lambda: client.tables == dict.fromkeys(tables, {"it": state}))
        self.assertEqual((self.ada.team, self.bob.team), ("red", ""))
        self.assertTrue(self.bob.players()["Ada"].large_properties)
        self.assertTrue(any(message.HasField("state_part") for message in self.ada.messages))
        await self.ada.leave()
        await until(lambda: list(self.bob.tables) == [(change.SCOPE_ROOM, 0)])

    async def test_closing_with_1000_removes_the_entity_and_frees_the_seat(self) -> None:
        self.assertEqual(self.refusal(), "room_full")
        slot = self.ada.players()["Bob"].slot
        await self.bob.leave(1000)
        await until(lambda: slot not in self.ada.view)
        self.assertEqual(self.ada.places(), {"Ada": ADA_START})
        await until(lambda: self.server.public("GET", "/v1/rooms").body["rooms"][0]["players"] == 1)
        self.assertEqual(self.refusal(resume=self.bob.seat["resume"]), "unknown_resume")
        newcomer = await self.enter(name="Cy")
        await until(lambda: "Cy" in self.ada.players())
        self.assertNotIn(newcomer.entity, (self.ada.entity, self.bob.entity))

    async def test_closing_with_no_code_gives_up_the_seat_too(self) -> None:
        self.bob.socket.transport.write(bytes([0x88, 0x80, 0, 0, 0, 0]))
        await until(lambda: "Bob" not in self.ada.players())
        self.assertEqual(self.refusal(resume=self.bob.seat["resume"]), "unknown_resume")

    async def test_any_other_end_keeps_the_seat_and_resume_gives_the_same_entity(self) -> None:
        entity, secret = self.bob.entity, self.bob.seat["resume"]
        await self.bob.hold(0, 0, inputs=30)
        for code in 1001, None:
            if code:
                await self.bob.leave(code)
            else:
                self.bob.socket.transport.abort()
            await self.ada.hold(0, 0, inputs=5)
            self.assertEqual(self.refusal(), "room_full")
            self.bob = await self.enter(resume=secret, name="Ignored")
            self.assertEqual(self.bob.entity, entity)
            self.assertEqual(self.bob.snapshots[min(self.bob.snapshots)].last_input, 0)
            await self.both_see(Ada=ADA_START, Bob=BOB_START)
        self.bob.stick = (-127, 0)
        await self.both_see(Ada=ADA_START, Bob=(WEST, BOB_START[1]))

    async def test_a_displaced_client_is_closed_with_4000_plus_the_reason(self) -> None:
        await self.enter(resume=self.bob.seat["resume"])
        await until(self.bob.playing.done)
        self.assertEqual(self.bob.socket.close_code, 4000 + game.Disconnect.REASON_DISPLACED)

    async def test_a_text_frame_is_closed_with_1003(self) -> None:
        await self.bob.socket.send("hello")
        await until(self.bob.playing.done)
        self.assertEqual(self.bob.socket.close_code, 1003)


class AsAProgram(unittest.TestCase):
    def test_it_chats_and_strolls_in_the_built_in_world_and_leaves_on_ctrl_c(self) -> None:
        server = harness.Server(self, SIDESTEP_SESSIONS_GRACE_SECONDS="3000",
                                SIDESTEP_DRAIN_SECONDS="3000",
                                SIDESTEP_SESSIONS_TIMEOUT_SECONDS="3000")
        printed = server.folder / "printed"
        program = self.enterContext(subprocess.Popen(
            [sys.executable, "-Bu", minimal_client.__file__, "Ada",
             "--server", f"http://127.0.0.1:{server.port}"],
            stdout=self.enterContext(printed.open("w")),
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)))
        self.addCleanup(program.kill)
        harness.eventually(lambda: "'Ada' says 'Hello from Python'" in printed.read_text())
        harness.eventually(lambda: len({line for line in printed.read_text().splitlines()
                                        if line.startswith("'Ada' is at")}) > 1)
        program.send_signal(signal.SIGINT)
        self.assertEqual(program.wait(harness.PATIENCE_SECONDS), 0)
        server.finish()  # It would drain for as long as the seat was held.

    def test_it_follows_a_transfer(self) -> None:
        server = harness.Server(self, harness.ROOT / "tests/e2e/travel_game/game.toml")
        printed = server.folder / "printed"
        program = self.enterContext(subprocess.Popen(
            [sys.executable, "-Bu", minimal_client.__file__, "Traveller",
             "--server", f"http://127.0.0.1:{server.port}"],
            stdout=self.enterContext(printed.open("w"))))
        self.addCleanup(program.kill)
        harness.eventually(
            lambda: "'Traveller' is at" in printed.read_text().partition("Moved to 'pit")[2])


if __name__ == "__main__":
    harness.main()

"""Holds a live server to the sessions in recorded/, which the first release played.

A line of a recording is `world`, `client` or `server`, and then a payload in hex.
"""

import pathlib
import time
import unittest
from collections.abc import Callable
from typing import Any

import harness
import links
from frozen_client import Client, Message

RECORDED = pathlib.Path(__file__).with_name("recorded")

# The player walks into a corner, so it does not matter how often the server repeats an input.
MEANING = {
    "world": ("isometric", 30),
    "tile": (16, 16),
    "map": ["########",
            "#..#..##",
            "#..#...#",
            "########"],
    "own": ("player", (36, 38), 9),
    "view": {
        "player": {"name": "Ada", "place": (36, 38), "size": (12, 10), "facing": "south",
                   "properties": {}, "elevation": 0, "aim": 0, "health": 100,
                   "states": ("stand", "idle", "none")},
        "guard": {"name": "", "place": (75, 23), "size": (8, 6), "facing": "west",
                  "properties": {"rank": 3}, "elevation": 2, "aim": 128, "health": 42,
                  "states": ("fall", "block", "action")},
    },
    "chats": [("héllo", "Ada", True)],
    "customs": [("pressed", {"button": "use", "aim": 90}),
                ("heard", {"name": "wave", "value": [True, -7, 0.5, "hi", {9: 1}]})],
    "hits": [(True, "guard", "landed", 8)],
}


def recorded(name: str, side: str) -> list[bytes]:
    lines = (RECORDED / name).read_text().splitlines()
    return [bytes.fromhex(line.split()[1]) for line in lines if line.startswith(side)]


class Sessions(unittest.TestCase):
    maxDiff = None

    def read(self, name: str) -> dict[str, Any]:
        client = Client(*recorded(name, "world"))
        for payload in recorded(name, "server"):
            client.take(payload)
        return client.meaning()

    def play(self, name: str, transport: type[links.WebSocket | links.Udp]) -> dict[str, Any]:
        server = harness.Server(self, RECORDED / "cell.toml")
        seat = server.public("POST", "/v1/join", {"name": "Ada", "protocol": 1}).body
        self.assertIn("map", seat)
        client = Client(server.public("GET", f"/v1/maps/{seat['map']}").body)
        link = transport(self, server, seat)
        deadline = time.monotonic() + harness.PATIENCE_SECONDS

        def listen_until(condition: Callable[[], Any]) -> None:
            while not condition() and time.monotonic() < deadline:
                link.deliver(client)

        listen_until(lambda: client.view)
        for payload in recorded(name, "client"):
            link.send(payload)
            # One input at a time, since the server drops those that pile up.
            for sent in Message(payload).children(1):
                listen_until(lambda: client.last_input >= sent.number(1))
        listen_until(lambda: client.meaning() == MEANING)
        return client.meaning()

    def test_the_frozen_client_reads_the_recordings(self) -> None:
        self.assertEqual(self.read("websocket.txt"), MEANING)
        self.assertEqual(self.read("udp.txt"), MEANING)

    def test_the_recorded_client_gets_the_same_answers_over_websocket(self) -> None:
        self.assertEqual(self.play("websocket.txt", links.WebSocket), MEANING)

    def test_the_recorded_client_gets_the_same_answers_over_udp(self) -> None:
        self.assertEqual(self.play("udp.txt", links.Udp), MEANING)


if __name__ == "__main__":
    harness.main()

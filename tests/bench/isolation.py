"""Measures what a loud room costs a quiet one on the same worker; see docs/performance.md."""

import argparse
import asyncio
import contextlib
import http.client
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from websockets.client import WebSocketClientProtocol, connect
from websockets.exceptions import ConnectionClosed

from programs import Child, Failure, running

SETTLING_SECONDS = 2
LEAST_SNAPSHOTS_PER_SECOND = 29
SIDE = 256
SETTINGS = """
[server]
workers = 1
drain_seconds = 0
[limits]
{limits}
[worlds.quiet]
map = "map.tmx"
[worlds.loud]
map = "map.tmx"
script = "loud.lua"
tiles.wall.solid = true
kinds.follower = {{ size = [20, 20], solid = true, speed = 96, follow = true, follow_sight = 32 }}
"""
MAP = f"""<map orientation="orthogonal" width="{SIDE}" height="{SIDE}" tilewidth="32"
 tileheight="32"><tileset firstgid="1" name="t" tilewidth="32" tileheight="32" tilecount="1">
<tile id="0" type="wall"/></tileset>
<layer name="collision" width="{SIDE}" height="{SIDE}"><data encoding="csv">
1{",0" * (SIDE * SIDE - 1)}</data></layer>
<objectgroup name="things"><object id="1" type="spawn" x="1040" y="1040"><point/></object>
</objectgroup></map>"""


@dataclass
class Loud:
    handlers: str
    limits: str = ""
    rooms: int = 1
    floods: bool = False
    fails: bool = False  # Any other script that fails has not made the load that it should.


LOUD_ROOMS = {
    "pile": Loud("""on_start = function(room)
        for _ = 1, 1000 do room:spawn('follower', 1200, 1040) end end"""),
    "walled-in": Loud("""on_start = function(room)
        for c = 30, 34 do for r = 30, 34 do
          if math.max(math.abs(c - 32), math.abs(r - 32)) == 2 then
            room:tile(c, r).kind = 'wall' end end end
        for n = 0, 999 do room:spawn('follower', 1160 + n % 25 * 32, 400 + n // 25 * 32) end
      end"""),
    "timers": Loud("""on_start = function(room) for _ = 1, 10 do room:every(0.01, 'spin') end end,
        timers = {spin = function() while true do end end}""", fails=True),
    "seconds": Loud("on_tick = function() while true do end end",
                    "script_instructions = 1000000000\nscript_instructions_per_tick = 1000000000",
                    fails=True),
    "many": Loud("on_tick = function() for _ = 1, 4000000 do end end",
                 "script_instructions = 10000000\nscript_instructions_per_tick = 10000000", 8),
    "data": Loud("""on_start = function(room) for n = 1, 20000 do room.data['k' .. n] = n end end,
        on_tick = function(room) room.data.count = room.tick end"""),
    "tiles": Loud("""on_tick = function(room) if room.tick > 30 then return end
        for n = room.tick * 2000 - 2000, room.tick * 2000 - 1 do
          local tile = room:tile(n % 256, n // 256)
          if math.abs(n % 256 - 32) + math.abs(n // 256 - 32) > 4 then tile.kind = 'wall' end
        end end"""),
    "broadcast": Loud("on_message = function(room, _, name, v) room:broadcast(name, v) end",
                      floods=True),
    "unread": Loud("", floods=True),
}


def field(number: int, body: bytes) -> bytes:
    """A Protobuf field of from 128 to 16,383 bytes."""
    return bytes([number << 3 | 2, len(body) & 127 | 128, len(body) >> 7]) + body


def ask(port: int, method: str, target: str, body: Any = None) -> tuple[int, Any]:
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as server:
        server.request(method, target, body and json.dumps(body))
        response = server.getresponse()
        return response.status, json.load(response)


class Listener:
    """A player who only reads. In the quiet room each frame is a snapshot."""

    def __init__(self, socket: WebSocketClientProtocol) -> None:
        self.socket = socket
        self.arrivals: list[float] = []
        self.reading = asyncio.create_task(self.read())

    async def read(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            async for _ in self.socket:
                self.arrivals.append(time.monotonic())


async def join(port: int, world: str, room: str) -> Listener:
    _, seat = await asyncio.to_thread(ask, port, "POST", "/v1/join", {"world": world, "room": room})
    return Listener(await connect(seat["websocket_url"], max_queue=None))


async def repeat(work: Callable[[], Awaitable[None]], every: float, until: float) -> None:
    while time.monotonic() < until:
        await asyncio.gather(work(), asyncio.sleep(every))


async def watch(server: Child, loud: Loud, seconds: int) -> dict[str, Any]:
    port = int(server.wait_for(r"serving on http://\S+:(\d+)")[1])
    quiet = await join(port, "quiet", "quiet")
    begin = time.monotonic() + SETTLING_SECONDS
    end = begin + seconds
    players = [await join(port, "loud", f"loud-{number}") for number in range(loud.rooms)]
    statuses = set()

    async def check_health() -> None:
        statuses.add((await asyncio.to_thread(ask, port, "GET", "/healthz"))[0])

    async def join_late() -> None:
        await asyncio.sleep(SETTLING_SECONDS)
        players.append(await join(port, "loud", "loud-0"))

    async def flood() -> None:
        sender = await join(port, "loud", "loud-0")
        packet = field(6, field(2, b"\x0a\x01m" + field(2, field(4, b"x" * 16000))))

        async def burst() -> None:
            with contextlib.suppress(ConnectionClosed):
                for _ in range(20):
                    await sender.socket.send(packet)
        await repeat(burst, 1, end)

    await asyncio.gather(repeat(check_health, 0.25, end), join_late(),
                         flood() if loud.floods else asyncio.sleep(0))
    arrivals = [begin, *(at for at in quiet.arrivals if begin < at < end), end]
    cut_off = sum(player.reading.done() for player in players)
    if ("loud.lua:" in server.log.read_text()) != loud.fails:
        raise server.failure("did not run the script as meant")
    server.process.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        await asyncio.to_thread(server.process.wait, 30)
    return {"rate": (len(arrivals) - 2) / seconds,
            "gap": 1000 * max(later - at for at, later in zip(arrivals, arrivals[1:])),
            "health": ",".join(map(str, sorted(statuses))),
            "cut_off": cut_off,
            "slowed": "yes" if " is slowed" in server.log.read_text() else "no",
            "exit": "hangs" if server.process.returncode is None else server.process.returncode}


def measure(program: str, loud: Loud, seconds: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "map.tmx").write_text(MAP)
        Path(folder, "loud.lua").write_text(f"return {{{loud.handlers}}}")
        Path(folder, "game.toml").write_text(SETTINGS.format(limits=loud.limits))
        with running([program, "serve", f"{folder}/game.toml", "--port", "0", "--admin-port", "0",
                      "--data-dir", f"{folder}/data"]) as server:
            return asyncio.run(watch(server, loud, seconds))


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench isolation", description=__doc__)
    parser.add_argument("--program", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--seconds", type=int, default=10, help="how long to measure each")
    parser.add_argument("--only", nargs="+", choices=list(LOUD_ROOMS), default=list(LOUD_ROOMS))
    options = parser.parse_args()
    print("loud room  snapshots/s  longest gap  /healthz  others cut off  slowed  SIGTERM")
    held = True
    for name in options.only:
        try:
            seen = measure(options.program, LOUD_ROOMS[name], options.seconds)
        except (Failure, OSError) as error:
            print(f"{name}: {error}", file=sys.stderr)
            return 2
        print("{:10} {rate:11.1f} {gap:9.0f} ms {health:>9} {cut_off:15} {slowed:>7} {exit:>8}"
              .format(name, **seen), flush=True)
        held &= (seen["rate"] >= LEAST_SNAPSHOTS_PER_SECOND
                 and (seen["health"], seen["cut_off"], seen["exit"]) == ("200", 0, 0))
    return 0 if held else 1


if __name__ == "__main__":
    sys.exit(main())

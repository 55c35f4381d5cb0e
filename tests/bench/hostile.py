"""Clients that misbehave towards a server on loopback, for `./dev bench arena --hostile`."""

import base64
import http.client
import json
import random
import re
import socket
import threading
import time
from contextlib import ExitStack, suppress
from types import TracebackType
from typing import Any

LOOPBACK = "127.0.0.1"
DEAF_CLIENTS = 50
HALF_OPEN_REQUESTS = 100
ROUND_SECONDS = 0.05
DATAGRAMS_PER_ROUND = 250
# What the server must have counted, or the run did not test what it claims to.
EXPECTED_CAUSES = ["malformed", "token_expired", "token_reused", "frame_too_large"]


def connection_request(token: bytes) -> bytes:
    """The first datagram of netcode's handshake is cut from the connect token."""
    return b"\0" + token[:21] + token[29:1085]


class Hostile:
    """Misbehaves for as long as its `with` block lasts."""

    def __init__(self, port: int, room: str) -> None:
        self.address = (LOOPBACK, port)
        self.room = room
        self.held = ExitStack()
        self.stop = threading.Event()
        self.thread = threading.Thread(target=self.pester, daemon=True)
        self.random = random.Random(1)
        self.deaf: list[socket.socket] = []
        self.bad_requests: list[bytes] = []

    def __enter__(self) -> None:
        for _ in range(DEAF_CLIENTS):
            self.deaf.append(self.held.enter_context(self.websocket()))
        for _ in range(HALF_OPEN_REQUESTS):
            self.held.enter_context(self.dial()).sendall(b"POST /v1/join HTTP/1.1\r\nHost: ")
        self.abuse_seats()
        self.thread.start()

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self.stop.set()
        self.thread.join()
        self.held.close()

    def dial(self) -> socket.socket:
        connection = socket.socket()
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        connection.settimeout(60)
        connection.connect(self.address)
        return connection

    def seat(self) -> Any:
        connection = http.client.HTTPConnection(*self.address, timeout=60)
        connection.request("POST", "/v1/join", json.dumps({"room": self.room}))
        return json.load(connection.getresponse())

    def websocket(self) -> socket.socket:
        ticket = self.seat()["websocket_url"].partition("?")[2]
        connection = self.dial()
        connection.sendall(
            f"GET /v1/play?{ticket} HTTP/1.1\r\nHost: {LOOPBACK}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        if not connection.recv(12, socket.MSG_WAITALL).endswith(b"101"):
            raise OSError("the server refused a WebSocket")
        return connection

    def send_datagrams(self, datagrams: list[bytes]) -> None:
        """Each call sends from a new port."""
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            for datagram in datagrams:
                sender.sendto(datagram, self.address)

    def abuse_seats(self) -> None:
        """Sends one token from two ports, the same as if expired, and an oversized frame."""
        request = connection_request(base64.b64decode(self.seat()["token"]))
        self.bad_requests = [request, request[:22] + (1).to_bytes(8, "little") + request[30:]]
        for _ in range(2):
            self.send_datagrams([*self.bad_requests, b"?"])
        with self.websocket() as connection, suppress(ConnectionError):
            connection.sendall(b"\x82\xff" + (1 << 30).to_bytes(8, "big") + bytes(100_000))
            # Closing with bytes unread is a reset, which may overtake the frame.
            with suppress(OSError):
                connection.shutdown(socket.SHUT_WR)
            while connection.recv(4096):
                pass

    def pester(self) -> None:
        next_seat = time.monotonic() + 1
        while not self.stop.wait(ROUND_SECONDS):
            if time.monotonic() >= next_seat:
                next_seat = time.monotonic() + 1
                self.abuse_seats()
            sizes = (self.random.randrange(1400) for _ in range(DATAGRAMS_PER_ROUND))
            self.send_datagrams(self.bad_requests * 10 + [self.random.randbytes(n) for n in sizes])
            # An empty packet keeps a client that never reads from being dropped as silent.
            for connection in self.deaf:
                with suppress(ConnectionError):
                    connection.sendall(b"\x82\x80\0\0\0\0")


def refusals(admin_port: int) -> dict[str, int]:
    """What the server has refused or dropped, by cause."""
    connection = http.client.HTTPConnection(LOOPBACK, admin_port, timeout=60)
    connection.request("GET", "/metrics")
    found = re.findall(r'\{cause="(\w+)"\} (\S+)', connection.getresponse().read().decode())
    return {cause: int(float(count)) for cause, count in found if float(count)}

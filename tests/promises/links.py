"""The two transports, each carrying a frozen client's payloads to a live server."""

import base64
import ctypes
import socket
import unittest
from typing import Any

import harness
from frozen_client import Client

SODIUM = ctypes.CDLL("libsodium.so")
CHALLENGE, RESPONSE, PAYLOAD = 2, 3, 5
TAG_BYTES = 16


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


class WebSocket(harness.Player):
    def __init__(self, test: unittest.TestCase, server: harness.Server, seat: Any) -> None:
        super().__init__(server.dial(test), seat["websocket_url"])

    def deliver(self, client: Client) -> bytes:
        """Gives the client the server's next payload, and returns it."""
        client.take(payload := self._packet())
        return payload


class Udp:
    """netcode 1.02, with no resends, which loopback does not need."""

    def __init__(self, test: unittest.TestCase, server: harness.Server, seat: Any) -> None:
        token = base64.b64decode(seat["token"])
        self._version_and_protocol = token[:21]
        # The keys follow the server's addresses, here a single one of IPv4.
        assert token[1089:1094] == bytes([1, 0, 0, 0, 1])
        self._send_key, self._receive_key = token[1100:1132], token[1132:1164]
        self._sequence = 0
        self._socket = test.enterContext(socket.socket(type=socket.SOCK_DGRAM))
        self._socket.settimeout(harness.PATIENCE_SECONDS)
        self._socket.connect(("127.0.0.1", seat["udp_port"]))
        self._socket.send(b"\0" + token[:21] + token[29:1085])
        self.send(self._receive(CHALLENGE), RESPONSE)

    def send(self, payload: bytes, kind: int = PAYLOAD) -> None:
        self._sequence += 1
        header = bytes([0x40 | kind]) + self._sequence.to_bytes(4, "little")
        sealed = ctypes.create_string_buffer(len(payload) + TAG_BYTES)
        SODIUM.crypto_aead_chacha20poly1305_ietf_encrypt(
            sealed, None, payload, ctypes.c_uint64(len(payload)), *self._associated(header), None,
            self._nonce(header), self._send_key)
        self._socket.send(header + sealed.raw)

    def deliver(self, client: Client) -> bytes:
        """Gives the client the server's next payload, acknowledges it, and returns it."""
        client.take(payload := self._receive(PAYLOAD))
        reliable = b"\x08" + varint(len(client.stream))
        self.send(b"\x10" + varint(client.tick) + b"\x2a" + varint(len(reliable)) + reliable)
        return payload

    def _receive(self, kind: int) -> bytes:
        while (datagram := self._socket.recv(2048))[0] & 0x0F != kind:
            pass
        header = datagram[:1 + (datagram[0] >> 4)]
        sealed = datagram[len(header):]
        body = ctypes.create_string_buffer(len(sealed) - TAG_BYTES)
        failed = SODIUM.crypto_aead_chacha20poly1305_ietf_decrypt(
            body, None, None, sealed, ctypes.c_uint64(len(sealed)), *self._associated(header),
            self._nonce(header), self._receive_key)
        assert not failed, "a datagram did not authenticate"
        return body.raw

    def _associated(self, header: bytes) -> tuple[bytes, ctypes.c_uint64]:
        return self._version_and_protocol + header[:1], ctypes.c_uint64(22)

    @staticmethod
    def _nonce(header: bytes) -> bytes:
        return bytes(4) + header[1:].ljust(8, b"\0")

"""An account service on loopback: keys, a JWKS, and tokens that PyJWT signs."""

import base64
import http.server
import json
import pathlib
import ssl
import threading
import time
import unittest
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

ISSUER = "https://accounts.example/"
AUDIENCE = "our-game"
SECRET = "0123456789abcdef" * 4
PARTIES = {"SIDESTEP_AUTH_ISSUER": ISSUER, "SIDESTEP_AUTH_AUDIENCE": AUDIENCE}


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def number(value: int, bits: int) -> str:
    return base64url(value.to_bytes((bits + 7) // 8, "big"))


def jwk_of(private_key: Any, **members: Any) -> dict[str, Any]:
    key = private_key.public_key()
    if isinstance(key, ed25519.Ed25519PublicKey):
        raw = key.public_bytes(serialization.Encoding.Raw, serialization.PublicFormat.Raw)
        return {"kty": "OKP", "crv": "Ed25519", "x": base64url(raw)} | members
    numbers, bits = key.public_numbers(), key.key_size
    if isinstance(key, rsa.RSAPublicKey):
        return {"kty": "RSA", "n": number(numbers.n, bits), "e": number(numbers.e, 17)} | members
    return {"kty": "EC", "crv": f"P-{bits}", "x": number(numbers.x, bits),
            "y": number(numbers.y, bits)} | members


def new_key() -> Any:
    return ec.generate_private_key(ec.SECP256R1())


def sign(key: Any = SECRET, algorithm: str = "HS256", header: dict[str, Any] | None = None,
         **changes: Any) -> str:
    """A good token, but for the changes to its claims. None leaves one out."""
    claims = {"sub": "ann", "iss": ISSUER, "aud": AUDIENCE, "exp": time.time() + 3600} | changes
    payload = json.dumps({name: value for name, value in claims.items() if value is not None})
    return str(jwt.api_jws.encode(payload.encode(), key, algorithm, header))


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


class Provider:
    """Serves `body` with `status`, while `answering` is set."""

    def __init__(self, test: unittest.TestCase, *keys: Any,
                 certificate: pathlib.Path | None = None) -> None:
        self.publish(*keys)
        self.fetches = 0
        self.answering = threading.Event()
        self.answering.set()
        provider = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                provider.fetches += 1
                provider.answering.wait()
                try:
                    self.send_response(provider.status)
                    self.end_headers()
                    self.wfile.write(provider.body)
                except ConnectionError:
                    pass  # The server has given up.

            def log_message(self, format: str, *arguments: Any) -> None:
                pass

        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        test.addCleanup(server.server_close)
        test.addCleanup(server.shutdown)
        test.addCleanup(self.answering.set)
        url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}/jwks.json"
        self.variables = PARTIES | {"SIDESTEP_AUTH_JWKS_URL": url}

    def publish(self, *keys: Any) -> None:
        self.status = 200
        self.body = json.dumps({"keys": keys}).encode()

"""Guests, the join key and JWTs."""

import base64
import concurrent.futures
import hashlib
import hmac
import json
import subprocess
import time
import unittest
from typing import Any

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

import harness
from harness import eventually, temporary_folder
from tokens import AUDIENCE, PARTIES, SECRET, Provider, base64url, bearer, jwk_of, new_key, sign

RSA_KEY = rsa.generate_private_key(65537, 2048)
BY_SECRET = PARTIES | {"SIDESTEP_AUTH_JWT_SECRET": SECRET}
GUEST = "00112233445566778899aabbccddeeff"
GUEST_ID = "guest:" + hashlib.blake2b(GUEST.encode(), digest_size=32).hexdigest()[:32]


class Case(unittest.TestCase):
    def start(self, saves: bool = False, **variables: str) -> None:
        folder = temporary_folder(self)
        (folder / "game.toml").write_text(
            f"worlds.town = {{map = 'builtin:town.tmx', saves = {str(saves).lower()}}}\n"
            + "server.data_dir = 'data'\n" * saves)
        self.server = harness.Server(self, folder / "game.toml", **variables)

    def join(self, token: str | None = None, **body: Any) -> harness.Response:
        return self.server.public("POST", "/v1/join", body, {} if token is None else bearer(token))

    def seat(self, token: str | None = None, **body: Any) -> Any:
        answer = self.join(token, **body)
        self.assertEqual(answer.status, 200, answer.body)
        return answer.body

    def refused(self, answer: harness.Response, words: str, status: int = 401,
                code: str = "invalid_token") -> None:
        self.assertEqual((answer.status, answer.body.get("code")), (status, code), answer.body)
        self.assertIn(words, answer.body["message"])


class Guests(Case):
    def test_a_player_is_given_a_secret_that_stands_for_them(self) -> None:
        self.start(saves=True, SIDESTEP_LOG_LEVEL="debug")
        first, other = self.seat(), self.seat()
        self.assertRegex(first["guest"], "^[0-9a-f]{32}$")
        self.assertNotEqual(first["user_id"], other["user_id"])
        again = self.seat(guest=first["guest"])
        self.assertEqual((again["guest"], again["user_id"]), (first["guest"], first["user_id"]))
        resumed = self.seat(resume=again["resume"], guest=other["guest"])
        self.assertEqual((resumed.get("guest"), resumed["user_id"]), (None, first["user_id"]))
        self.assertEqual(self.seat(guest=GUEST)["user_id"], GUEST_ID)
        self.assertNotIn(first["guest"], self.server.log())

    def test_no_secret_is_given_where_it_would_keep_nothing(self) -> None:
        self.start(saves=True)
        self.assertFalse(self.seat(spectator=True).keys() & {"guest", "user_id"})
        self.start()
        self.assertFalse(self.seat().keys() & {"guest", "user_id"})
        self.assertEqual(self.seat(guest=GUEST)["user_id"], GUEST_ID)

    def test_a_secret_of_another_form_is_refused(self) -> None:
        self.start(saves=True)
        for guest in "", "ann", GUEST.upper(), GUEST + "0", GUEST[1:] + "g", GUEST_ID, 7:
            self.refused(self.join(guest=guest), "32 hexadecimal digits", 400, "bad_request")
        self.refused(self.join(gest=GUEST), 'did you mean "guest"', 400, "bad_request")

    def test_no_account_can_have_the_id_of_a_guest_or_a_zero_byte(self) -> None:
        self.start(False, SIDESTEP_JOIN_KEY="key", **BY_SECRET)
        for user_id, words in (GUEST_ID, "a guest's id"), ("ann\0b", "zero byte"):
            self.refused(self.join("key", user_id=user_id), words, 400, "bad_request")
            self.refused(self.join(sign(sub=user_id)), words)
        self.refused(self.join("key", room="a\0b"), "zero byte", 400, "bad_request")
        self.assertEqual(self.seat("key", user_id="guest:17")["user_id"], "guest:17")

    def test_an_account_wins_over_a_guest(self) -> None:
        self.start(saves=True, SIDESTEP_JOIN_KEY="key", **BY_SECRET)
        for seat in self.seat(sign(), guest=GUEST), self.seat("key", user_id="ann", guest=GUEST):
            self.assertEqual((seat["user_id"], seat.get("guest")), ("ann", None))
        self.refused(self.join(guest=GUEST), "or an account's JWT", 401, "unauthorized")

    def test_a_token_that_cannot_be_checked_makes_no_guest(self) -> None:
        self.start(saves=True)
        self.refused(self.join(sign()), "auth.jwt_secret")


class Secrets(Case):
    def test_a_good_token_joins_as_its_subject(self) -> None:
        self.start(False, **BY_SECRET)
        for token in [sign(algorithm=name) for name in ("HS256", "HS384", "HS512")] + [
                sign(aud=["other", AUDIENCE]), sign(nbf=time.time() + 20), sign(exp=2 ** 32),
                sign(header={"kid": "any"})]:
            self.assertEqual(self.seat(token)["user_id"], "ann")
        self.assertEqual(self.seat(sign(sub="auth0|é/1"))["user_id"], "auth0|é/1")

    def test_a_bad_token_is_told_why_and_is_neither_a_guest_nor_logged(self) -> None:
        self.start(saves=True, SIDESTEP_LOG_LEVEL="debug", **BY_SECRET)
        head, claims, signature = sign().split(".")
        now = time.time()
        for token, words in [
            (sign(exp=now - 1), "has expired"), (sign(exp=None), '"exp"'),
            (sign(exp=str(now + 60)), '"exp"'), (sign(exp=now * 1000), "milliseconds"),
            (sign(nbf=now + 600), "not valid yet"), (sign(nbf="0"), '"nbf"'),
            (sign(iss="https://accounts.example"), "auth.issuer"), (sign(iss=None), "auth.issuer"),
            (sign(aud="other"), "auth.audience"), (sign(aud=None), "auth.audience"),
            (sign(aud=[]), "auth.audience"), (sign(aud={"a": AUDIENCE}), "auth.audience"),
            (sign(sub=None), '"sub"'), (sign(sub=7), '"sub"'), (sign(sub=""), '"sub"'),
            (sign(sub="x" * 257), "256 bytes"), (sign(header={"crit": ["b"]}), '"crit"'),
            (sign(None, "none"), "one of HS256, HS384, HS512"), (sign(RSA_KEY, "RS256"), '"alg"'),
            (sign(SECRET[::-1]), "signature"), (f"{head}.{claims}.", "signature"),
            (f"{head}.{claims}.{signature[:4]}", "signature"),
            (f"{head}.{sign(sub='bob').split('.')[1]}.{signature}", "signature"),
            (f"{head}.{base64url(b'[' * 2500 + b']' * 2500)}.{signature}", "not a JWT"),
            (f"{head}.{claims}.!", "not a JWT"), (f"{head}.{claims}", "not a JWT"),
            ("..", "not a JWT"), ("undefined", "not a JWT"), ("", "not a JWT"),
        ]:
            with self.subTest(words=words, token=token[:200]):
                self.refused(answer := self.join(token, guest=GUEST), words)
                self.assertEqual(answer.headers["WWW-Authenticate"], 'Bearer error="invalid_token"')
        self.seat(f"{head}.{claims}.{signature}")
        self.assertNotIn(claims, log := self.server.log())
        self.assertNotIn(signature, log)

    def test_a_token_for_somebody_is_refused_where_no_audience_is_set(self) -> None:
        self.start(False, SIDESTEP_AUTH_JWT_SECRET=SECRET)
        self.refused(self.join(sign()), "has no auth.audience")
        self.seat(sign(aud=None, iss=None))

    def test_a_token_stands_in_for_the_join_key_but_has_none_of_its_powers(self) -> None:
        self.start(False, SIDESTEP_JOIN_KEY="key", SIDESTEP_LIMITS_SEATS_PER_ADDRESS="1",
                   **BY_SECRET)
        self.refused(self.join("wrong"), "join key", 401, "unauthorized")
        self.refused(self.join(sign(), user_id="bob"), "user_id or data", 401, "unauthorized")
        self.refused(self.join(sign(), data=1), "user_id or data", 401, "unauthorized")
        self.seat(sign())
        rooms = self.server.public("GET", "/v1/rooms", headers=bearer(sign())).body["rooms"]
        self.assertEqual(len(rooms), 1)
        self.refused(self.server.public("GET", "/v1/rooms", headers=bearer(sign(exp=1))), "expired")

        def from_afar(user: int) -> Any:
            headers = bearer(sign(sub=str(user))) | {"X-Forwarded-For": "192.0.2.1"}
            return self.server.public("POST", "/v1/join", {}, headers).body.get("code")

        self.assertEqual([from_afar(1), from_afar(2)], [None, "too_many_seats_for_address"])
        self.assertIn("too_many_joins", map(from_afar, range(3, 1000)))

    def test_a_resume_needs_only_its_secret(self) -> None:
        self.start(False, SIDESTEP_JOIN_KEY="key", **BY_SECRET)
        seat = self.seat(sign())
        for token in sign(exp=1), sign(sub="bob"), None:
            self.assertEqual(self.seat(token, resume=seat["resume"])["user_id"], "ann")

    def test_an_allowed_page_may_send_a_token_and_read_its_refusal(self) -> None:
        page = {"Origin": "https://game.example"}
        self.start(False, SIDESTEP_ALLOWED_ORIGINS=page["Origin"], **BY_SECRET)
        asked = self.server.public("OPTIONS", "/v1/join",
                                   headers=page | {"Access-Control-Request-Method": "POST"})
        self.assertIn("Authorization", asked.headers["Access-Control-Allow-Headers"])
        answer = self.server.public("POST", "/v1/join", {}, page | bearer(sign(exp=1)))
        self.assertEqual((answer.status, answer.headers["Access-Control-Allow-Origin"]),
                         (401, page["Origin"]))

    def test_a_secret_file_may_come_from_windows(self) -> None:
        (file := temporary_folder(self) / "secret").write_text(SECRET + "\r\n", "utf-8-sig")
        self.start(False, SIDESTEP_AUTH_JWT_SECRET_FILE=str(file), **PARTIES)
        self.seat(sign())

    def test_unsafe_settings_are_refused_by_name(self) -> None:
        keys = {"JWKS_URL": "https://127.0.0.1/keys", "ISSUER": "a", "AUDIENCE": "b"}
        for settings, words in [
            ({"JWT_SECRET": SECRET[:31]}, "auth.jwt_secret: it needs at least 32 bytes"),
            ({"JWT_SECRET": "-----BEGIN PUBLIC KEY-----" + SECRET}, "auth.jwt_secret: it must be"),
            (keys | {"ISSUER": ""}, "auth.jwks_url: it needs auth.issuer and auth.audience"),
            (keys | {"AUDIENCE": ""}, "auth.jwks_url: it needs auth.issuer and auth.audience"),
            (keys | {"JWKS_URL": "http://keys.example/"}, "auth.jwks_url: it must be https"),
            (keys | {"CA_FILE": "missing.pem"}, "auth.ca_file: it must name a readable file"),
            ({"ISSUER": "a"}, "auth.issuer: it needs auth.jwt_secret or auth.jwks_url"),
        ]:
            done = harness.sidestep("check", "builtin:sidestep.toml", **{
                "SIDESTEP_AUTH_" + name: value for name, value in settings.items()})
            self.assertNotEqual(done.returncode, 0)
            self.assertIn(words, done.stderr)


class KeySets(Case):
    def follow(self, provider: Provider, **variables: str) -> None:
        """Starts a server, and waits for the end of its first fetch."""
        self.start(False, **provider.variables, **variables)
        eventually(lambda: "auth.jwks_url" in self.server.log())

    def join_at_once(self, tokens: list[str]) -> list[harness.Response]:
        with concurrent.futures.ThreadPoolExecutor(len(tokens)) as pool:
            return list(pool.map(self.join, tokens))

    def test_every_algorithm_takes_its_own_signature_and_no_other(self) -> None:
        keys: dict[str, Any] = {
            "ES256": new_key(), "ES384": ec.generate_private_key(ec.SECP384R1()),
            "ES512": ec.generate_private_key(ec.SECP521R1()),
            "EdDSA": ed25519.Ed25519PrivateKey.generate()}
        keys |= {kind + bits: RSA_KEY for kind in ("RS", "PS") for bits in ("256", "384", "512")}
        provider = Provider(self, *(jwk_of(key, kid=name, alg=name) for name, key in keys.items()))
        self.follow(provider)
        forged = []
        for name, key in keys.items():
            self.assertEqual(self.seat(sign(key, name, sub=name))["user_id"], name)
            self.seat(token := sign(key, name, {"kid": name}))
            head, claims, signature = token.split(".")
            forged += [f"{head}.{sign(sub='bob').split('.')[1]}.{signature}",
                       f"{head}.{claims}.{signature[:8]}", f"{head}.{claims}."]
        self.assertEqual(provider.fetches, 1)
        for answer in self.join_at_once(forged):
            self.refused(answer, "signature is wrong")

    def test_a_key_is_used_only_for_what_it_is_listed_for(self) -> None:
        weak, key = rsa.generate_private_key(65537, 1024), new_key()
        provider = Provider(
            self, jwk_of(weak, kid="weak"), jwk_of(key, kid="enc", use="enc"),
            jwk_of(key, kid="wrap", key_ops=["wrapKey"]), jwk_of(RSA_KEY, kid="rs", alg="RS256"),
            {"kty": "oct", "kid": "oct", "k": base64url(SECRET.encode())},
            jwk_of(key, kid="bent", y=jwk_of(key)["x"]), {"kty": "RSA", "n": 5}, None, 7, [],
            jwk_of(key, kid="ec", use="sig"))
        self.follow(provider, SIDESTEP_AUTH_JWT_SECRET=SECRET[::-1])
        self.seat(sign(key, "ES256", {"kid": "ec"}))
        for answer in self.join_at_once([
                sign(weak, "RS256", {"kid": "weak"}), sign(RSA_KEY, "PS256", {"kid": "rs"}),
                sign(RSA_KEY, "RS256", {"kid": "ec"}),
                *(sign(key, "ES256", {"kid": kid}) for kid in ("enc", "wrap", "bent", "other"))]):
            self.refused(answer, "has no key for")
        self.refused(self.join(sign(header={"kid": "oct"})), "auth.jwt_secret")

    def test_a_public_key_is_never_taken_for_a_secret(self) -> None:
        self.follow(Provider(self, jwk_of(RSA_KEY, kid="a")))
        pem = RSA_KEY.public_key().public_bytes(serialization.Encoding.PEM,
                                                serialization.PublicFormat.SubjectPublicKeyInfo)
        signed = sign(header={"kid": "a"}).rpartition(".")[0]
        for secret in pem, b"":
            token = f"{signed}.{base64url(hmac.digest(secret, signed.encode(), 'sha256'))}"
            self.refused(self.join(token), "must be one of RS256")

    def test_a_rotation_is_followed_at_the_first_token_of_the_new_key(self) -> None:
        old, new = new_key(), new_key()
        provider = Provider(self, jwk_of(old, kid="old"))
        self.follow(provider)
        self.seat(sign(old, "ES256", {"kid": "old"}))
        provider.publish(jwk_of(new, kid="new"))
        self.seat(sign(new, "ES256", {"kid": "new"}))
        self.assertEqual(provider.fetches, 2)
        self.refused(self.join(sign(old, "ES256", {"kid": "old"})), "has no key for")

    def test_known_keys_outlast_an_outage_and_others_are_told_to_try_again(self) -> None:
        old, new = new_key(), new_key()
        provider = Provider(self, jwk_of(old))
        self.follow(provider)
        provider.answering.clear()
        with concurrent.futures.ThreadPoolExecutor() as pool:
            waiting = pool.submit(self.join, sign(new, "ES256"))
            eventually(lambda: provider.fetches == 2)
            self.seat(sign(old, "ES256"))
            self.refused(waiting.result(), "try again", 503, "keys_unavailable")
        self.seat(sign(old, "ES256"))
        provider.publish(jwk_of(new))
        provider.answering.set()
        self.seat(sign(new, "ES256"))

    def test_the_log_says_what_is_wrong_with_an_answer(self) -> None:
        provider = Provider(self, jwk_of(key := new_key()))
        for provider.status, provider.body, words in [
            (500, provider.body, "it answered 500"), (200, b"<html>", "not JSON"),
            (200, provider.body + b" " * 300_000, "too long"),
            (200, b'{"jwks_uri": "a"}', 'set auth.jwks_url to its "jwks_uri"'),
            (200, json.dumps(jwk_of(key)).encode(), 'an array named "keys"'),
        ]:
            self.follow(provider)
            self.assertIn(words, self.server.log())
            self.refused(self.join(sign(key, "ES256")), "try again", 503, "keys_unavailable")

    def test_a_key_may_be_padded_and_in_the_standard_alphabet(self) -> None:
        modulus = RSA_KEY.public_key().public_numbers().n.to_bytes(257, "big")
        self.follow(Provider(self, jwk_of(RSA_KEY, n=base64.b64encode(modulus).decode())))
        self.seat(sign(RSA_KEY, "RS256"))

    def test_https_needs_a_trusted_certificate(self) -> None:
        pem = temporary_folder(self) / "site.pem"
        pem.write_bytes(subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-keyout", "/dev/stdout",
             "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"],
            capture_output=True, check=True).stdout)
        provider = Provider(self, jwk_of(key := new_key()), certificate=pem)
        self.follow(provider)
        self.refused(self.join(sign(key, "ES256")), "try again", 503, "keys_unavailable")
        self.follow(provider, SIDESTEP_AUTH_CA_FILE=str(pem))
        self.seat(sign(key, "ES256"))

    def test_a_server_stops_cleanly_in_the_middle_of_a_fetch(self) -> None:
        provider = Provider(self)
        provider.answering.clear()
        self.start(False, **provider.variables)
        eventually(lambda: provider.fetches)
        self.assertIn("stopped", self.server.finish())


if __name__ == "__main__":
    harness.main()

"""How a real server treats connections that come and go."""

import time
import unittest

import harness


class Sessions(unittest.TestCase):
    def test_a_drain_waits_for_its_last_player_to_resume(self) -> None:
        server = harness.Server(self, SIDESTEP_DRAIN_SECONDS="3000",
                                SIDESTEP_SESSIONS_SEAT_SECONDS="3000",
                                SIDESTEP_SESSIONS_TIMEOUT_SECONDS="3000")
        seat = server.public("POST", "/v1/join").body
        server.play(self, seat).snapshot()
        server.process.terminate()
        harness.eventually(lambda: "draining" in server.log())
        again = server.public("POST", "/v1/join", {"resume": seat["resume"]}).body
        time.sleep(0.5)  # Long enough for the server to look for players several times.
        player = server.play(self, again)
        self.assertEqual(player.status, 101)
        player.snapshot()
        player.leave()
        self.assertEqual(server.process.wait(harness.PATIENCE_SECONDS), 0)

    def test_a_drain_waits_a_little_for_its_last_player_after_a_drop(self) -> None:
        server = harness.Server(self, SIDESTEP_DRAIN_SECONDS="3000",
                                SIDESTEP_SESSIONS_GRACE_SECONDS="3000",
                                SIDESTEP_SESSIONS_TIMEOUT_SECONDS="3000")
        seat = server.public("POST", "/v1/join").body
        player = server.play(self, seat)
        player.snapshot()
        server.process.terminate()
        harness.eventually(lambda: "draining" in server.log())
        player.drop()
        harness.eventually(lambda: "dropped" in server.log())
        time.sleep(0.5)  # Long enough for the server to look for players several times.
        again = server.public("POST", "/v1/join", {"resume": seat["resume"]}).body
        player = server.play(self, again)
        player.snapshot()
        player.drop()
        self.assertEqual(server.process.wait(harness.PATIENCE_SECONDS), 0)

    def test_a_silent_websocket_is_told_why_and_counted(self) -> None:
        server = harness.Server(self, SIDESTEP_SESSIONS_TIMEOUT_SECONDS="2")
        seat = server.public("POST", "/v1/join").body
        connection = server.dial(self)
        self.assertEqual(harness.Player(connection, seat["websocket_url"]).status, 101)
        heard = b"".join(iter(lambda: connection.recv(65536), b""))
        reason = b"nothing came for sessions.timeout_seconds"
        self.assertTrue(heard.endswith((4003).to_bytes(2, "big") + reason), heard[-100:])
        self.assertIn(b'sidestep_disconnects_total{reason="timed_out"} 1\n',
                      server.admin("GET", "/metrics").body)


if __name__ == "__main__":
    harness.main()

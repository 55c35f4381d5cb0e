"""With the JSON format, all that the real server writes is JSON lines."""

import datetime
import json
import socket
import unittest

import harness


class JsonLog(unittest.TestCase):
    def messages(self, log: str) -> list[str]:
        lines = [json.loads(line) for line in log.splitlines()]
        for line in lines:
            self.assertEqual(line.keys(), {"time", "level", "message"})
            self.assertEqual(datetime.datetime.fromisoformat(line["time"]).tzname(), "UTC")
        return [line["message"] for line in lines]

    def test_a_name_stays_inside_its_line(self) -> None:
        server = harness.Server(self, SIDESTEP_LOG_FORMAT="json", SIDESTEP_DRAIN_SECONDS="0")
        name = 'é"}\n{"message":"x\\\x1b[2J\u2028\x00 {} %v'
        server.play(self, server.public("POST", "/v1/join", {"name": name}).body).snapshot()
        messages = self.messages(server.finish())
        self.assertIn(f"player 1 ({name}) entered room town-1", messages)
        self.assertEqual(messages[-1], "stopped")

    def test_a_flood_is_cut_short_and_counted(self) -> None:
        server = harness.Server(self, SIDESTEP_LOG_FORMAT="json", SIDESTEP_DRAIN_SECONDS="0",
                                SIDESTEP_LOG_LINES_PER_SECOND="5")
        for room in range(600):
            server.public("POST", "/v1/join", {"room": str(room)})
        self.assertRegex(server.admin("GET", "/metrics").body,
                         rb"\nsidestep_log_lines_suppressed_total [1-9]")
        messages = self.messages(server.finish())
        self.assertLess(sum("opened" in message for message in messages), 600)
        self.assertTrue(any(message.startswith("suppressed ") for message in messages))

    def test_a_failure_to_start_is_json_too(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = str(taken.getsockname()[1])
            for flags, words in ((["--port", port], "already in use"), (["--port", "-1"], "--port"),
                                 (["--port", "0", "--map", "missing.tmx"], "missing.tmx")):
                done = harness.sidestep("serve", "--admin-port", "0", *flags,
                                        SIDESTEP_LOG_FORMAT="json")
                self.assertEqual(done.returncode, 2)
                self.assertIn(words, self.messages(done.stderr)[-1])


if __name__ == "__main__":
    harness.main()

"""Signals that come while a real server is starting."""

import pathlib
import re
import signal
import subprocess
import unittest

import harness


def holds_sighup(process: int) -> bool:
    [blocked] = re.findall(r"SigBlk:\s*(\w+)", pathlib.Path(f"/proc/{process}/status").read_text())
    return bool(int(blocked, 16) >> (signal.SIGHUP - 1) & 1)


class Starting(unittest.TestCase):
    def test_sighup_waits_until_the_server_can_reload(self) -> None:
        folder = harness.temporary_folder(self)
        with open(folder / "log", "w") as log:
            server = subprocess.Popen(
                [harness.PROGRAM, "serve", "--port", "0", "--admin-port", "0"], stderr=log,
                env=harness.environment({}))
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        # With no pause, so that the signal comes while the worlds are loading.
        while not holds_sighup(server.pid) and "serving on" not in (folder / "log").read_text():
            self.assertIsNone(server.poll())
        server.send_signal(signal.SIGHUP)
        harness.eventually(lambda: "were reloaded" in (folder / "log").read_text()
                           or server.poll() is not None)
        server.terminate()
        self.assertEqual(server.wait(harness.PATIENCE_SECONDS), 0, (folder / "log").read_text())


if __name__ == "__main__":
    harness.main()

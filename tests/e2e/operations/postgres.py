"""A real PostgreSQL from Debian's package, on loopback, for as long as a test needs it.

Run as a program, it answers each line of its input: "stop" and "start" with "done", and any other
with the URL of a fresh database. It stops when its input ends.
"""

import os
import pathlib
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from typing import Any


def program(name: str) -> str:
    versions = sorted(pathlib.Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = str(versions[-1]) if versions else shutil.which(name)
    assert found, "install Debian's postgresql package"
    return found


class Postgres:
    """Call `close` when done, as with `test.addClassCleanup(postgres.close)`."""

    def __init__(self) -> None:
        self.folder = pathlib.Path(tempfile.mkdtemp())
        self._databases = 0
        # It refuses to run as root.
        self._as_user: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:
            self._as_user |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
            shutil.chown(self.folder, "nobody")
        subprocess.run([program("initdb"), "-D", "data", "-U", "sidestep", "-A", "trust", "-N",
                        "-E", "UTF8", "--no-locale"],
                       check=True, stdout=subprocess.DEVNULL, **self._as_user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.start()

    def start(self) -> None:
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port),
                 "-k", ""], stderr=log, **self._as_user)
        while subprocess.run([program("pg_isready"), "-q", "-d", self.url("postgres")]).returncode:
            assert self.process.poll() is None, (self.folder / "log").read_text()
            time.sleep(0.02)

    def stop(self) -> None:
        """As in a crash: it ends at once, and recovers at its next start."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def close(self) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def url(self, database: str) -> str:
        return f"postgresql://sidestep@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        """Its URL, for `store.url`."""
        self._databases += 1
        query(self.url("postgres"), f"CREATE DATABASE test{self._databases}")
        return self.url(f"test{self._databases}")


def query(url: str, sql: str) -> list[tuple[str, ...]]:
    done = subprocess.run([program("psql"), "-XqAt", "-F", "\x1f", "-d", url, "-c", sql],
                          text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return [tuple(line.split("\x1f")) for line in done.stdout.splitlines()]


def main() -> None:
    postgres = Postgres()
    try:
        for line in sys.stdin:
            if line.strip() in ("stop", "start"):
                getattr(postgres, line.strip())()
                print("done", flush=True)
            else:
                print(postgres.new_database(), flush=True)
    finally:
        postgres.close()


if __name__ == "__main__":
    main()

"""Runs the programs that a benchmark measures, and reads what they have used. Needs Linux."""

import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 180


class Failure(Exception):
    """The benchmark could not run to its end."""


@dataclass
class Usage:
    """What a process has used so far, over all its threads."""

    at: float
    cpu_seconds: float
    system_seconds: float  # Only as fine as the kernel's tick.
    peak_mib: float


class Child:
    """A running program whose stderr goes to a file, where it can never block."""

    def __init__(self, command: list[str], log: Path) -> None:
        self.name = f"sidestep {command[1]}"
        self.log = log
        # The caller's own settings would change the workload.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("SIDESTEP_")}
        with log.open("wb") as stderr:
            self.process = subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=stderr
            )

    def failure(self, what: str) -> Failure:
        return Failure(f"{self.name} {what}:\n{self.log.read_text().strip()}")

    def wait_for(self, pattern: str) -> re.Match[str]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (match := re.search(pattern, self.log.read_text())):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure("did not get going")
            time.sleep(0.02)
        return match

    def usage(self) -> Usage:
        if self.process.poll() is not None:
            raise self.failure("stopped early")
        folder = Path(f"/proc/{self.process.pid}")
        cpu = sum(int(path.read_text().split()[0]) for path in folder.glob("task/*/schedstat"))
        system = int((folder / "stat").read_text().rpartition(")")[2].split()[12])
        peak_kib = int((folder / "status").read_text().partition("VmHWM:")[2].split()[0])
        return Usage(time.monotonic(), cpu / 1e9, system / os.sysconf("SC_CLK_TCK"),
                     peak_kib / 1024)


@contextmanager
def running(command: list[str]) -> Iterator[Child]:
    with tempfile.TemporaryDirectory() as folder:
        child = Child(command, Path(folder, "stderr"))
        with child.process:
            try:
                yield child
            finally:
                child.process.kill()


def output_of(*command: object, cwd: Path | None = None) -> str:
    """Runs it to its end."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True,
                          timeout=5 * PATIENCE_SECONDS)
    if done.returncode != 0:
        raise Failure(f"{command[0]} exited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout

"""Measures the CPU time of a first `./dev build`, with no ccache; see docs/performance.md."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", "-C", ROOT, *arguments], check=True,
                          stdout=subprocess.PIPE).stdout


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cold_build_seconds(commit: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x", "-C", folder], input=git("archive", commit), check=True)
        dev = Path(folder) / "dev"
        subprocess.run([dev, "setup"], check=True)
        before = children_cpu_seconds()
        subprocess.run([dev, "build"], env={**os.environ, "CCACHE_DISABLE": "1"}, check=True)
        return children_cpu_seconds() - before


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev bench build", description=__doc__)
    parser.add_argument("commits", nargs="*", default=["HEAD"], metavar="COMMIT",
                        help="what to build (default: HEAD); the rest are compared with the first")
    commits = parser.parse_args().commits
    try:
        seconds = [cold_build_seconds(commit) for commit in commits]
    except subprocess.CalledProcessError as error:
        print(error, file=sys.stderr)
        return 2
    for commit, taken in zip(commits, seconds):
        print(f"{commit}: {taken:.0f} s of CPU, {taken / seconds[0]:.0%} of {commits[0]}")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""What is installed and packaged, used from outside the checkout."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import harness
from harness import ROOT

BUILD = Path(os.environ.get("TEST_BUILD", ROOT / "build"))
STORY = "the hero has the key\nthe gate opens\nthe hero is on tile 6,1\n"


def run(*command: str | Path) -> str:
    done = subprocess.run(command, text=True, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


class Package(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = harness.temporary_folder(self)

    def install(self) -> Path:
        run("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        return (self.folder / "first").rename(self.folder / "moved")

    def build_consumer(self, *flags: str) -> Path:
        source = shutil.copytree(ROOT / "tests/package/consumer", self.folder / "consumer")
        for example in ("embedding.cpp", "walker.cpp"):
            shutil.copy(ROOT / "docs/examples" / example, source)
        run("cmake", "-G", "Ninja", "-S", source, "-B", self.folder / "build", *flags)
        run("cmake", "--build", self.folder / "build", "--parallel", "2")
        self.assertEqual(run(self.folder / "build/embedding"), STORY)
        return self.folder / "build"

    def serve_a_new_game(self, program: Path) -> str:
        self.enterContext(mock.patch.object(harness, "PROGRAM", str(program)))
        run(program, "new", self.folder / "game")
        return f"http://127.0.0.1:{harness.Server(self, self.folder / 'game/game.toml').port}"

    def assert_walks(self, walker: Path, url: str) -> None:
        chat, place = run(walker, url).splitlines()
        self.assertEqual(chat, "hello")
        self.assertGreater(int(place.removeprefix("x = ")), 300)

    def test_the_installed_program_serves_a_client_built_with_find_package(self) -> None:
        prefix = self.install()
        built = self.build_consumer(f"-DCMAKE_PREFIX_PATH={prefix}")
        self.assert_walks(built / "walker", self.serve_a_new_game(prefix / "bin/sidestep"))

    def test_few_headers_are_installed_and_none_shows_the_inside(self) -> None:
        headers = [path for path in (self.install() / "include").rglob("*") if path.is_file()]
        self.assertIn(len(headers), range(17, 56))
        for header in headers:
            self.assertNotRegex(header.read_text(), r"\bKernel\b|\bstates::|\bActionState\b",
                                header.name)

    def test_the_simulation_alone_needs_no_other_package(self) -> None:
        self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.install()}", "-DCOMPONENTS=sim",
                            "-DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON",
                            "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON")

    def test_fetch_content_builds_the_libraries_and_no_more(self) -> None:
        # A repository of what is on disk, committed or not.
        repository = self.folder / "repository"
        for part in ("sim", "script", "protocol", "client"):
            shutil.copytree(ROOT / part, repository / part, ignore=shutil.ignore_patterns("web"))
        shutil.copy(ROOT / "CMakeLists.txt", repository)
        git = ("git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost")
        run(*git, "init", "--initial-branch", "main")
        run(*git, "add", ".")
        run(*git, "commit", "--no-gpg-sign", "--message", "All")
        built = self.build_consumer(f"-DFROM_GIT={repository.as_uri()}")
        self.assert_walks(built / "walker", self.serve_a_new_game(BUILD / "bin/sidestep"))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "this is not a Debian system")
    def test_the_debian_package_names_its_libraries_and_is_played(self) -> None:
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("sidestep_*.deb")
        [libraries] = self.folder.glob("libsidestep-dev_*.deb")
        self.assertIn("libsodium", run("dpkg-deb", "--field", package, "Depends"))
        self.assertIn("sidestep-config.cmake", run("dpkg-deb", "--contents", libraries))
        run("dpkg-deb", "--extract", package, self.folder / "root")
        program = self.folder / "root/usr/bin/sidestep"
        self.assertEqual(run(program, "--version"),
                         f"sidestep {run('dpkg-deb', '--field', package, 'Version')}")
        report = run(program, "bots", self.serve_a_new_game(program), "--seconds", "1", "--json")
        self.assertEqual(json.loads(report)["joined"], 10)


if __name__ == "__main__":
    harness.main()

"""A real server's store, of each kind, through `kill -9` and outages while bots trade."""

import json
import os
import random
import resource
import subprocess
import time

import harness
import stores
from webhook_receiver import ADMIN, SECRET, Receiver

BAZAAR = harness.ROOT / "tests/e2e/bazaar"
PORTS = ("--port", "0", "--admin-port", "0")


class Bazaar(stores.OnStore):
    def setUp(self) -> None:
        super().setUp()
        self.receiver = Receiver(self, 200)
        self.swarms = 0

    def serve(self, seat_seconds: str = "3", **variables: str) -> harness.Server:
        return harness.Server(
            self, BAZAAR / "game.toml", SIDESTEP_ADMIN_TOKEN="token", SIDESTEP_DRAIN_SECONDS="0",
            SIDESTEP_WEBHOOK_URL=self.receiver.url, SIDESTEP_WEBHOOK_SECRET=SECRET,
            SIDESTEP_SESSIONS_SEAT_SECONDS=seat_seconds,
            SIDESTEP_SESSIONS_GRACE_SECONDS=seat_seconds, SIDESTEP_LIMITS_SCRIPT_SECONDS="600",
            **self.store, **variables)

    def start_trading(self, server: harness.Server) -> "subprocess.Popen[bytes]":
        self.swarms += 1
        bots = subprocess.Popen(
            [harness.PROGRAM, "bots", f"http://127.0.0.1:{server.port}", "--count", "12",
             "--script", BAZAAR / "bot.lua", "--seed", str(self.swarms), "--seconds", "120",
             "--churn-per-second", "2"],
            env=harness.environment({}), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(bots.wait)
        self.addCleanup(bots.kill)
        harness.eventually(lambda: metric(server, "transfers_total"))
        return bots

    def audit(self) -> int:
        """Lets every seat lapse and every event go out, and gives the gold that there is."""
        server = self.serve(seat_seconds="0.2")
        harness.eventually(lambda: not self.query(
            "SELECT 1 FROM sidestep_rooms WHERE asleep = 0 UNION SELECT 1 FROM sidestep_arrivals"
            " UNION SELECT 1 FROM sidestep_claims UNION SELECT 1 FROM sidestep_events"))
        self.assertNotRegex(server.finish(), "error")
        server = self.serve(seat_seconds="600")
        for [name] in self.query("SELECT name FROM sidestep_rooms"):
            seat = server.public("POST", "/v1/join", {"world": "vault", "room": name})
            self.assertEqual(seat.status, 200, seat)
        gold = sum(server.admin("POST", f"/v1/admin/rooms/{room['id']}/command", {"name": "count"},
                                ADMIN).body
                   for room in server.admin("GET", "/v1/admin/rooms", headers=ADMIN).body["rooms"])
        server.finish()
        gold += sum(json.loads(save).get("gold", 0)
                    for [save] in self.query("SELECT save FROM sidestep_saves"))

        posts = {(post.headers["webhook-id"], post.body) for post in self.receiver.posts}
        events = [json.loads(body)["data"] for _, body in posts]
        self.assertEqual(len(posts), len(self.receiver.taken), "an id came with two bodies")
        self.assertEqual(len({event["serial"] for event in events}), len(events))
        self.assertEqual(gold, sum(event["gold"] for event in events))
        self.assertGreater(gold, 0)
        return int(gold)

    def sit_out(self, server: harness.Server) -> None:
        """For a store that has just failed, with bots trading."""
        harness.eventually(lambda: metric(server, "paused_rooms"))
        self.assertEqual(metric(server, "store_up"), 0)
        refused = server.public("POST", "/v1/join")
        self.assertEqual((refused.status, refused.body["code"]), (503, "store_unavailable"))
        self.assertEqual(server.public("GET", "/healthz").status, 200)

    def see_it_recover(self, server: harness.Server) -> None:
        written = metric(server, "saves_written_total")
        harness.eventually(lambda: metric(server, "saves_written_total") > written + 20
                           and not metric(server, "paused_rooms"))
        self.assertRegex(server.finish(), "(?s)the store is down.*is paused.*the store is back")
        self.audit()


def metric(server: harness.Server, name: str) -> float:
    text = server.admin("GET", "/metrics").body.decode()
    return float(text.partition(f"\nsidestep_{name} ")[2].split()[0])


class OnEither(Bazaar):
    def test_gold_is_conserved_through_kill_9(self) -> None:
        """KILLS and SEED make a longer or another run."""
        chance = random.Random(int(os.environ.get("SEED", "1")))
        kills = int(os.environ.get("KILLS", "3"))
        in_transit = 0
        for count in range(1, kills + 1):
            server = self.serve()
            bots = self.start_trading(server)
            time.sleep(chance.uniform(0, 1))
            server.crash()
            bots.kill()
            self.assertNotRegex(server.log(), "error|may differ")
            in_transit += len(self.query("SELECT 1 FROM sidestep_arrivals"))
            if count % 10 == 0 or count == kills:
                gold = self.audit()
        print(f"{kills} kills, with {in_transit} transfers on their way: {gold} gold is as "
              f"{len(self.receiver.taken)} events say")

    def test_a_newer_schema_is_refused_by_name(self) -> None:
        self.serve().finish()
        self.query("UPDATE sidestep_store SET schema_version = 99")
        done = harness.sidestep("serve", *PORTS, **self.store)
        self.assertEqual(done.returncode, 2)
        self.assertIn("schema version 99", done.stderr)


class OnSqlite(Bazaar):
    def test_rooms_pause_while_the_disk_is_full_and_lose_nothing(self) -> None:
        server = self.serve(SIDESTEP_STORE_PAUSE_SECONDS="1")
        self.start_trading(server)
        most = 50_000  # For any file. The store's are past it already, and the log is far from it.
        limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (most, limits[1]))
        self.sit_out(server)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
        self.see_it_recover(server)

    def test_a_backup_is_made_and_restored_as_the_manual_says(self) -> None:
        def save(server: harness.Server, method: str, body: object = None) -> object:
            return server.admin(method, "/v1/admin/saves/ada", body, ADMIN).body

        manual = (harness.ROOT / "docs/store.md").read_text().splitlines()
        backup, restore = (next(line for line in manual if line.startswith(start))
                           for start in ("sqlite3 data/", "rm -f data/"))
        folder = harness.temporary_folder(self)
        (folder / "data").symlink_to(self.store["SIDESTEP_DATA_DIR"])
        server = self.serve()
        save(server, "PUT", {"gold": 1})
        subprocess.run(backup, shell=True, check=True, cwd=folder)
        save(server, "PUT", {"gold": 2})
        server.crash()
        subprocess.run(restore, shell=True, check=True, cwd=folder)
        self.assertEqual(save(self.serve(), "GET"), {"gold": 1})

    def test_a_file_that_is_not_a_database_is_named_and_left_alone(self) -> None:
        file = harness.temporary_folder(self) / "sidestep.db"
        file.write_text("not a database\n" * 100)
        done = harness.sidestep("serve", *PORTS, "--data-dir", file.parent)
        self.assertEqual(done.returncode, 2)
        self.assertIn("sidestep.db: file is not a database", done.stderr)
        self.assertEqual(file.read_text(), "not a database\n" * 100)


class OnPostgres(OnEither, stores.OnPostgres):
    def test_rooms_pause_while_it_is_down_and_lose_nothing(self) -> None:
        server = self.serve(SIDESTEP_STORE_PAUSE_SECONDS="1")
        self.start_trading(server)
        self.database.stop()
        try:
            self.sit_out(server)
        finally:
            self.database.start()
        self.see_it_recover(server)

    def test_a_second_server_is_refused_and_the_first_plays_on(self) -> None:
        server = self.serve()
        done = harness.sidestep("serve", *PORTS, **self.store)
        self.assertEqual(done.returncode, 2)
        self.assertIn("another server is using this database", done.stderr)
        self.assertEqual(server.public("POST", "/v1/join").status, 200)

    def test_no_error_shows_its_password(self) -> None:
        wrong = self.database.url("absent").replace("@", ":hunter2@")
        for url, why in (wrong, "does not exist"), (wrong.replace("2@", "2%@"), "not of the form"):
            done = harness.sidestep("serve", *PORTS, SIDESTEP_STORE_URL=url)
            self.assertEqual(done.returncode, 2)
            self.assertIn(why, done.stderr)
            self.assertNotIn("hunter2", done.stderr)


if __name__ == "__main__":
    harness.main()

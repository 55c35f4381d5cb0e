"""The real server's life in a fleet, against a stand-in for its sidecar."""

import unittest
from typing import Any

import harness
import sidecar_double
from harness import eventually
from sidecar_double import Exchange, SidecarDouble


def fleet_pod() -> Any:
    return sidecar_double.manifest("fleet")["spec"]["template"]["spec"]["template"]["spec"]


def fleet_variables() -> dict[str, str]:
    return {entry["name"]: entry.get("value", "key")
            for entry in fleet_pod()["containers"][0]["env"]}


def start_server(test: unittest.TestCase, sidecar: SidecarDouble) -> harness.Server:
    return harness.Server(test, **fleet_variables(), AGONES_SDK_HTTP_PORT=str(sidecar.server_port),
                          SIDESTEP_SESSIONS_EMPTY_ROOM_SECONDS="0",
                          SIDESTEP_SESSIONS_TIMEOUT_SECONDS="600")


def join(server: harness.Server, room: str) -> harness.Response:
    return server.public("POST", "/v1/join", {"room": room}, {"Authorization": "Bearer key"})


def live_through_an_update(test: unittest.TestCase) -> list[Exchange]:
    """From before the sidecar is up to the exit. Returns all that was said."""
    sidecar = SidecarDouble(test)
    server = start_server(test, sidecar)
    eventually(lambda: "will be tried again" in server.log())
    sidecar.start()

    eventually(sidecar.allocate)
    seat = join(server, "allocated").body
    test.assertEqual((seat["udp_host"], seat["udp_port"]),
                     (sidecar_double.ADDRESS, sidecar_double.HOST_PORT))
    staying = server.play(test, seat)
    leaving = server.play(test, join(server, "not allocated").body)
    eventually(lambda: sidecar.rooms() == 2)
    leaving.leave()
    eventually(lambda: sidecar.rooms() == 1)

    sidecar.cut_watches()
    sidecar.overflow()
    eventually(lambda: sidecar.labels["agones.dev/sdk-accepting"] == "false")
    test.assertFalse(sidecar.allocate())
    eventually(lambda: sidecar.spare_rooms() == 0)
    test.assertEqual(sidecar.rooms(), 1)
    test.assertEqual(join(server, "late").body["code"], "draining")
    beats = sidecar.paths().count("/health")
    eventually(lambda: sidecar.paths().count("/health") > beats)
    test.assertEqual(sidecar.status["state"], "Allocated")

    staying.leave()
    eventually(lambda: sidecar.status["state"] == "Shutdown")
    server.finish()
    return sidecar.exchanges


def be_found_and_deleted(test: unittest.TestCase) -> list[Exchange]:
    """A player comes with no allocation, and then the GameServer is deleted."""
    sidecar = SidecarDouble(test)
    sidecar.start()
    server = start_server(test, sidecar)
    eventually(lambda: sidecar.status["state"] == "Ready")
    player = server.play(test, join(server, "found").body)
    eventually(lambda: sidecar.status["state"] == "Allocated" and sidecar.rooms() == 1)

    sidecar.delete()
    eventually(lambda: server.public("GET", "/readyz").status == 503)
    player.leave()
    eventually(lambda: sidecar.status["state"] == "Shutdown")
    server.finish()
    return sidecar.exchanges


class Agones(unittest.TestCase):
    def test_a_server_lives_through_a_fleet_update(self) -> None:
        self.assertNotIn(None, [exchange.reply for exchange in live_through_an_update(self)])

    def test_a_server_allocates_itself_and_drains_when_deleted(self) -> None:
        self.assertNotIn(None, [exchange.reply for exchange in be_found_and_deleted(self)])

    def test_sigterm_shuts_an_empty_server_down(self) -> None:
        sidecar = SidecarDouble(self)
        sidecar.start()
        server = start_server(self, sidecar)
        eventually(lambda: sidecar.status["state"] == "Ready")
        server.finish()
        self.assertEqual(sidecar.status["state"], "Shutdown")

    def test_the_manifests_agree(self) -> None:
        fleet = sidecar_double.manifest("fleet")
        counters = fleet["spec"]["template"]["spec"]["counters"]
        variables = fleet_variables()
        self.assertEqual(int(variables["SIDESTEP_LIMITS_ROOMS"]), counters["rooms"]["capacity"])
        settings = harness.sidestep("check", "builtin:sidestep.toml", "--print").stdout
        delivery = settings.partition("webhook.stop_seconds = ")[2].split()[0]
        self.assertLess(int(variables["SIDESTEP_DRAIN_SECONDS"]) + float(delivery),
                        fleet_pod()["terminationGracePeriodSeconds"])
        known = {"SIDESTEP_" + line.split()[0].removeprefix("server.").replace(".", "_").upper()
                 for line in settings.splitlines()}
        self.assertLessEqual(variables.keys(), known, "the server ignores unknown variables")
        autoscaler = sidecar_double.manifest("autoscaler")["spec"]
        self.assertEqual(autoscaler["fleetName"], fleet["metadata"]["name"])
        self.assertIn(autoscaler["policy"]["counter"]["key"], counters)

    def test_applying_the_fleet_again_leaves_its_size_to_the_autoscaler(self) -> None:
        self.assertNotIn("replicas", sidecar_double.manifest("fleet")["spec"])
        policy = sidecar_double.manifest("autoscaler")["spec"]["policy"]["counter"]
        self.assertGreater(policy["minCapacity"], 0, "nothing else starts the first servers")

    def test_an_allocation_sorts_all_servers_by_the_rooms_that_are_left(self) -> None:
        spec = sidecar_double.manifest("allocation")["spec"]
        self.assertEqual(spec["scheduling"], "Distributed", "under Packed, priorities break ties")
        self.assertEqual(spec["priorities"][0],
                         {"type": "Counter", "key": "rooms", "order": "Ascending"})
        self.assertEqual([selector["gameServerState"] for selector in spec["selectors"]],
                         ["Allocated", "Ready"])


if __name__ == "__main__":
    harness.main()

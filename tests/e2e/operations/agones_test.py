"""The real server's life in a fleet, against a stand-in for its sidecar."""

import unittest

import harness
import sidecar_double
from harness import eventually


def fleet_pod():
    return sidecar_double.manifest("fleet")["spec"]["template"]["spec"]["template"]["spec"]


def start_server(test, sidecar):
    variables = {entry["name"]: entry.get("value", "key")
                 for entry in fleet_pod()["containers"][0]["env"]}
    return harness.Server(test, **variables, AGONES_SDK_HTTP_PORT=str(sidecar.server_port),
                          SIDESTEP_SESSIONS_EMPTY_ROOM_SECONDS="0",
                          SIDESTEP_SESSIONS_TIMEOUT_SECONDS="600")


def join(server, room):
    return server.public("POST", "/v1/join", {"room": room}, {"Authorization": "Bearer key"})


def live_through_an_update(test):
    """From before the sidecar is up to the exit. Returns all that was said."""
    sidecar = sidecar_double.SidecarDouble(test)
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
    test.assertEqual(join(server, "late").body["code"], "draining")
    beats = sidecar.paths().count("/health")
    eventually(lambda: sidecar.paths().count("/health") > beats)
    test.assertEqual(sidecar.status["state"], "Allocated")

    staying.leave()
    eventually(lambda: sidecar.status["state"] == "Shutdown")
    server.process.terminate()
    test.assertEqual(server.process.wait(harness.PATIENCE_SECONDS), 0)
    return sidecar.exchanges


class Agones(unittest.TestCase):
    def test_a_server_lives_through_a_fleet_update(self):
        refused = [exchange for exchange in live_through_an_update(self) if exchange[3] is None]
        self.assertEqual(refused, [])

    def test_sigterm_shuts_an_empty_server_down(self):
        sidecar = sidecar_double.SidecarDouble(self)
        sidecar.start()
        server = start_server(self, sidecar)
        eventually(lambda: sidecar.status["state"] == "Ready")
        server.process.terminate()
        self.assertEqual(server.process.wait(harness.PATIENCE_SECONDS), 0)
        self.assertEqual(sidecar.status["state"], "Shutdown")

    def test_the_manifests_agree(self):
        fleet = sidecar_double.manifest("fleet")
        counters = fleet["spec"]["template"]["spec"]["counters"]
        variables = {entry["name"]: entry.get("value") for entry in fleet_pod()["containers"][0]["env"]}
        self.assertEqual(int(variables["SIDESTEP_LIMITS_ROOMS"]), counters["rooms"]["capacity"])
        self.assertLess(int(variables["SIDESTEP_DRAIN_SECONDS"]),
                        fleet_pod()["terminationGracePeriodSeconds"])
        autoscaler = sidecar_double.manifest("autoscaler")["spec"]
        self.assertEqual(autoscaler["fleetName"], fleet["metadata"]["name"])
        self.assertIn(autoscaler["policy"]["counter"]["key"], counters)


if __name__ == "__main__":
    harness.main()

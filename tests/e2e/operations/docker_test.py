"""The Compose file and the manual's `docker run` commands keep each client's own address.

Docker relays IPv6 clients to an IPv4 network, and the host's own programs to any, from the
network's gateway.
"""

import re
import shlex
import unittest

import yaml

import harness

COMPOSE = yaml.safe_load((harness.ROOT / "docker/compose.yaml").read_text())
MANUAL = (harness.ROOT / "docs/deployment.md").read_text().replace("\\\n", "")
COMMANDS = [shlex.split(line) for line in MANUAL.splitlines() if line.startswith("docker run")]


def values_of(flag: str, command: list[str]) -> list[str]:
    return [value for word, value in zip(command, command[1:]) if word == flag]


def published(mappings: list[str]) -> list[tuple[str, str]]:
    """The host's address, which may be empty, and the container's port."""
    parts = (["", *mapping.rsplit(":", 2)] for mapping in mappings)
    return [(each[-3], each[-1].removesuffix("/tcp")) for each in parts]


class Docker(unittest.TestCase):
    def test_every_command_names_its_addresses_and_keeps_the_admin_port_private(self) -> None:
        self.assertTrue(COMMANDS)
        for command in COMMANDS:
            for address, port in published(values_of("-p", command)):
                self.assertIn(address, ["127.0.0.1"] if port == "7778" else
                              ["127.0.0.1", "0.0.0.0", "[::]"], command)

    def test_ipv6_is_published_only_to_a_network_that_has_it(self) -> None:
        [command] = [each for each in COMMANDS
                     if ("[::]", "7777") in published(values_of("-p", each))]
        [network] = values_of("--network", command)
        self.assertIn(f"docker network create --ipv6 {network}\n", MANUAL)
        self.assertIn("SIDESTEP_HOST=::", values_of("-e", command))

    def test_the_gateway_is_trusted_only_with_tcp_on_loopback(self) -> None:
        [command] = [each for each in COMMANDS if "SIDESTEP_TRUSTED_PROXIES" in " ".join(each)]
        self.assertEqual({address for address, port in published(values_of("-p", command))
                          if not port.endswith("/udp")}, {"127.0.0.1"})

    def test_compose_publishes_only_to_loopback_unless_told(self) -> None:
        mappings = [re.sub(r"\${\w+:-(.*?)}", r"\1", mapping)
                    for service in COMPOSE["services"].values()
                    for mapping in service.get("ports", [])]
        self.assertEqual(set(published(mappings)),
                         {("127.0.0.1", port) for port in ("7777", "7777/udp", "7778", "9090")})
        self.assertNotIn("SIDESTEP_TRUSTED_PROXIES", COMPOSE["services"]["server"]["environment"])

    def test_a_container_has_longer_to_stop_than_a_drain_takes(self) -> None:
        settings = harness.sidestep("check", "builtin:sidestep.toml", "--print").stdout
        drain, delivery = re.findall(r"^\w+\.(?:drain|stop)_seconds = ([\d.]+)", settings, re.M)
        allowed = [values_of("--stop-timeout", command)[0] for command in COMMANDS]
        allowed.append(COMPOSE["services"]["server"]["stop_grace_period"].removesuffix("s"))
        self.assertGreater(min(map(float, allowed)), float(drain) + float(delivery))


if __name__ == "__main__":
    harness.main()

"""Stands in for an Agones sidecar and the cluster behind it, as docker/agones/ sets them up."""

import copy
import http.server
import json
import threading
import unittest
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

import harness

ADDRESS = "192.0.2.7"  # Only ever compared, never dialled.
HOST_PORT = 7042
STATE_AFTER = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Exchange(NamedTuple):
    method: str
    path: str
    body: Any
    reply: Any  # None if it was refused.


def manifest(name: str) -> Any:
    return yaml.safe_load((harness.ROOT / f"docker/agones/{name}.yaml").read_text())


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: "SidecarDouble"

    def answer(self) -> None:
        text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/watch/gameserver":
            return self.stream()
        body = json.loads(text) if text else None
        sound = self.command == "GET" or (
            body is not None and self.headers["Content-Type"] == "application/json")
        reply = self.server.obey(self.command, self.path, body) if sound else None
        encoded = json.dumps({"message": "refused"} if reply is None else reply).encode()
        self.send_response(500 if reply is None else 200)
        self.send_header("Content-Length", str(len(encoded)))
        self.end_headers()
        self.wfile.write(encoded)

    do_GET = do_POST = do_PUT = do_PATCH = answer

    def stream(self) -> None:
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for record in self.server.records():
            line = json.dumps(record).encode() + b"\n"
            for part in (line[:20], line[20:]):
                self.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


class SidecarDouble(http.server.ThreadingHTTPServer):
    """It has its port from the start, but refuses connections until `start`."""

    def __init__(self, test: unittest.TestCase) -> None:
        super().__init__(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server_bind()
        test.addCleanup(self.server_close)
        self._test = test
        self._changed = threading.Condition()
        self._generation = 0
        self.exchanges: list[Exchange] = []

        self.fleet = manifest("fleet")
        spec = self.fleet["spec"]["template"]["spec"]
        self.labels = {"agones.dev/fleet": self.fleet["metadata"]["name"]}
        self.meta: Any = {"deletion_timestamp": "0", "labels": self.labels, "annotations": {}}
        self.status: Any = {
            "state": "Scheduled", "address": ADDRESS,
            "ports": [{"name": port["name"], "port": HOST_PORT} for port in spec["ports"]],
            "counters": {name: {key: str(value) for key, value in counter.items()}
                         for name, counter in spec["counters"].items()}}

    def start(self) -> None:
        self.server_activate()
        threading.Thread(target=self.serve_forever, args=[0.05]).start()
        self._test.addCleanup(self.shutdown)
        self._test.addCleanup(self.cut_watches)

    def paths(self) -> list[str]:
        return [exchange.path for exchange in self.exchanges]

    def rooms(self) -> int:
        return int(self.status["counters"]["rooms"]["count"])

    def spare_rooms(self) -> int:
        """What the autoscaler counts as free here, whatever the labels say."""
        return int(self.status["counters"]["rooms"]["capacity"]) - self.rooms()

    def allocate(self) -> bool:
        """Does what docker/agones/allocation.yaml asks, and says whether it chose this server."""
        spec = manifest("allocation")["spec"]
        with self._changed:
            if not any(self._matches(selector) for selector in spec["selectors"]):
                return False
            for name, action in spec["counters"].items():
                assert action["action"] == "Increment"
                self._add(name, action["amount"])
            self.status["state"] = "Allocated"
            self.meta["annotations"]["agones.dev/last-allocated"] = str(len(self.exchanges))
            self._changed.notify_all()
            return True

    def overflow(self) -> None:
        with self._changed:
            self.labels.update(self.fleet["spec"]["allocationOverflow"]["labels"])
            self._changed.notify_all()

    def delete(self) -> None:
        with self._changed:
            self.meta["deletion_timestamp"] = "1700000000"
            self._changed.notify_all()

    def cut_watches(self) -> None:
        with self._changed:
            self._generation += 1
            self._changed.notify_all()

    def records(self) -> Iterator[Any]:
        generation, sent = self._generation, None
        while True:
            with self._changed:
                live = {"result": {"object_meta": self.meta, "status": self.status}}
                self._changed.wait_for(lambda: live != sent or generation != self._generation)
                if generation != self._generation:
                    return
                sent = copy.deepcopy(live)
                self.exchanges.append(Exchange("GET", "/watch/gameserver", None, sent))
            yield sent

    def obey(self, method: str, path: str, body: Any) -> Any:
        with self._changed:
            reply: Any = {}
            if path in STATE_AFTER:
                self.status["state"] = STATE_AFTER[path]
            elif path == "/metadata/label":
                self.labels["agones.dev/sdk-" + body["key"]] = body["value"]
            elif body and "capacity" in body:
                reply = self._resize(path.split("/")[-1], int(body["capacity"]))
            elif path.startswith("/v1beta1/counters/"):
                reply = self._add(path.split("/")[-1], int(body["countDiff"]) if body else 0)
            self.exchanges.append(Exchange(method, path, body, reply))
            self._changed.notify_all()
            return reply

    def _resize(self, name: str, capacity: int) -> Any:
        counter = self.status["counters"][name]
        counter.update(capacity=str(capacity), count=str(min(int(counter["count"]), capacity)))
        return {"name": name} | counter

    def _add(self, name: str, difference: int) -> Any:
        counter = self.status["counters"][name]
        count = int(counter["count"]) + difference
        if not 0 <= count <= int(counter["capacity"]):
            return None
        counter["count"] = str(count)
        return {"name": name} | counter

    def _matches(self, selector: Any) -> bool:
        counters = self.status["counters"]
        return bool(
            selector["gameServerState"] == self.status["state"]
            and selector["matchLabels"].items() <= self.labels.items()
            and all(int(counters[name]["capacity"]) - int(counters[name]["count"])
                    >= wanted["minAvailable"] for name, wanted in selector["counters"].items()))

"""The TLS recipe of docs/deployment.md, changed only in its addresses and folders."""

import http.client
import re
import shutil
import socket
import ssl
import subprocess
import unittest

import harness

MANUAL = (harness.ROOT / "docs/deployment.md").read_text()
NAME = "game.example"
X, LAST_INPUT = 4, 2  # Fields of Snapshot.


class Nginx(unittest.TestCase):
    def setUp(self) -> None:
        [proxies] = re.findall(r"^SIDESTEP_TRUSTED_PROXIES=(\S+)", MANUAL, re.MULTILINE)
        self.server = harness.Server(self, SIDESTEP_TRUSTED_PROXIES=proxies)
        folder = self.server.folder
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1",
                        "-subj", f"/CN={NAME}", "-addext", f"subjectAltName=DNS:{NAME}",
                        "-keyout", "privkey.pem", "-out", "fullchain.pem"],
                       cwd=folder, check=True, capture_output=True)
        self.tls = ssl.create_default_context(cafile=folder / "fullchain.pem")
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.host = f"{NAME}:{self.port}"

        [recipe] = re.findall(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)
        for theirs, ours in {"listen 443": f"listen 127.0.0.1:{self.port}",
                             "listen [::]:443 ssl;": "", ":7777": f":{self.server.port}",
                             f"/etc/ssl/{NAME}": str(folder)}.items():
            self.assertIn(theirs, recipe)
            recipe = recipe.replace(theirs, ours)
        scratch = "".join(f"{use}_temp_path {folder}/{use};"
                          for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}"
            f"http {{ access_log off; {scratch} {recipe} }}")
        nginx = subprocess.Popen([shutil.which("nginx") or "/usr/sbin/nginx", "-e", "stderr",
                                  "-c", folder / "nginx.conf"])
        self.addCleanup(nginx.wait)
        self.addCleanup(nginx.kill)
        harness.eventually(lambda: (folder / "pid").exists() or nginx.poll() is not None)
        self.assertIsNone(nginx.poll())

    def connect(self) -> ssl.SSLSocket:
        plain = socket.create_connection(("127.0.0.1", self.port), harness.PATIENCE_SECONDS)
        return self.enterContext(self.tls.wrap_socket(plain, server_hostname=NAME))

    def join(self, headers: harness.Headers) -> harness.Response:
        connection = http.client.HTTPConnection(self.host)
        connection.sock = self.connect()
        return harness.request(connection, "POST", "/v1/join", {}, headers)

    def test_a_page_joins_and_plays_over_wss(self) -> None:
        origin = f"https://{self.host}"
        seat = self.join({"Origin": origin}).body
        self.assertTrue(seat["websocket_url"].startswith(f"wss://{self.host}/v1/play?"), seat)
        self.assertEqual((seat["udp_host"], seat["udp_port"]), (NAME, self.server.port))

        player = harness.Player(self.connect(), seat["websocket_url"], origin)
        self.assertEqual(player.status, 101)
        start = player.snapshot()
        for sequence in range(1, 11):
            player.walk(sequence)
            player.snapshot()
        harness.eventually(lambda: player.snapshot().get(LAST_INPUT) == 10)
        self.assertGreater(player.snapshot()[X], start[X])

    def test_other_pages_are_still_refused(self) -> None:
        self.assertEqual(self.join({"Origin": "https://other.example"}).status, 403)


if __name__ == "__main__":
    harness.main()

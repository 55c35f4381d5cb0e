"""The TLS recipe of docs/deployment.md, with only its ports and its certificate's folder changed."""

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
    def setUp(self):
        proxies = re.search(r"SIDESTEP_TRUSTED_PROXIES=(\S+)", MANUAL)[1]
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

        recipe = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
        for theirs, ours in {"listen 443": f"listen 127.0.0.1:{self.port}",
                             ":7777": f":{self.server.port}", f"/etc/ssl/{NAME}": str(folder)}.items():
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

    def connect(self):
        plain = socket.create_connection(("127.0.0.1", self.port), harness.PATIENCE_SECONDS)
        return self.enterContext(self.tls.wrap_socket(plain, server_hostname=NAME))

    def join(self, headers):
        connection = http.client.HTTPConnection(self.host)
        connection.sock = self.connect()
        return harness.request(connection, "POST", "/v1/join", {}, headers)

    def test_a_page_joins_and_plays_over_wss(self):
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
        end = harness.eventually(lambda: (now := player.snapshot()).get(LAST_INPUT) == 10 and now)
        self.assertGreater(end[X], start[X])

    def test_other_pages_are_still_refused(self):
        self.assertEqual(self.join({"Origin": "https://other.example"}).status, 403)


if __name__ == "__main__":
    harness.main()

"""What RFC 9110, RFC 9112 and RFC 6455 ask of a server, in bytes that no library would send."""

import http.client
import os
import socket
import unittest

import harness

ORIGIN = "https://game.example"
POST = f"POST /v1/join HTTP/1.1\r\nHost: a\r\nOrigin: {ORIGIN}\r\n"
GET = "GET /healthz HTTP/1.1\r\nHost: a\r\n"
LAST = GET + "Connection: close\r\n\r\n"
CHUNKS = "2\r\n{}\r\n0\r\n\r\n"
HANDSHAKE = {"Host": "a", "Origin": ORIGIN, "Connection": "Upgrade", "Upgrade": "websocket",
             "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}

Answer = tuple[int, http.client.HTTPMessage]


def answers(connection: socket.socket, text: str) -> list[Answer]:
    """Every response to `text`, until the server hangs up or switches protocols."""
    connection.sendall(text.encode())
    found: list[Answer] = []
    with connection.makefile("rb") as reader:
        while line := reader.readline():
            headers = http.client.parse_headers(reader)
            reader.read(int(headers.get("Content-Length", 0)))
            found.append((int(line.split()[1]), headers))
            if found[-1][0] == 101:
                break
    return found


class Standards(unittest.TestCase):
    def start(self, **variables: str) -> None:
        self.server = harness.Server(self, "--map", "builtin:town.tmx",
                                     SIDESTEP_ALLOWED_ORIGINS=ORIGIN, **variables)

    def ask(self, text: str) -> list[Answer]:
        return answers(self.server.dial(self), text)

    def statuses(self, text: str) -> list[int]:
        return [status for status, _ in self.ask(text)]

    def handshake(self, seat: dict[str, str], changes: dict[str, str], more: str = "") -> Answer:
        lines = "".join(f"{name}: {value}\r\n" for name, value in (HANDSHAKE | changes).items())
        ticket = seat["websocket_url"].partition("?")[2]
        return self.ask(f"GET /v1/play?{ticket} HTTP/1.1\r\n{lines}{more}\r\n")[0]

    def test_a_request_whose_end_is_in_doubt_gets_400_and_a_close(self) -> None:
        self.start()
        coding = POST + "Transfer-Encoding: "
        for request in [
            coding + "chunked, gzip\r\n\r\n",
            coding + "gzip\r\n\r\n",
            coding + "xchunked\r\n\r\n",
            coding + "\r\n\r\n",
            coding + "chunked, chunked\r\n\r\n",
            coding + "identity\r\nContent-Length: 2\r\n\r\n{}",
            coding + "gzip, chunked\r\n\r\n" + CHUNKS,
            coding + "chunked;a=b\r\n\r\n" + CHUNKS,
            coding + "gzip\r\nTransfer-Encoding: chunked\r\n\r\n" + CHUNKS,
            coding + "chunked\r\nTransfer-Encoding: gzip\r\n\r\n" + CHUNKS,
            coding + "chunked\r\nContent-Length: 2\r\n\r\n" + CHUNKS,
            coding + "\r\n chunked\r\n\r\n" + CHUNKS,
            coding + 'chunked\r\n\r\n2;a="\n"\r\n{}\r\n0\r\n\r\n',
            coding + "chunked\r\n\r\n2\n{}\r\n0\r\n\r\n",
            coding + "chunked\r\n\r\n2\r\n{}XX0\r\n\r\n",
            coding.replace("1.1", "1.0") + "chunked\r\nConnection: keep-alive\r\n\r\n" + CHUNKS,
            POST + "Transfer-Encoding : chunked\r\n\r\n" + CHUNKS,
            POST + "X: a\r\n Content-Length: 2\r\n\r\n",
            POST + "X: a\nContent-Length: 2\r\n\r\n{}",
            POST + "Content-Length: 2\r\nContent-Length: 0\r\n\r\n{}",
            POST + "Content-Length: +2\r\n\r\n{}",
        ]:
            with self.subTest(request.partition(ORIGIN)[2]):
                self.assertEqual(self.statuses(request + LAST), [400])
        sound = coding + 'Chunked\r\n\r\n2;a="b"\r\n{}\r\n0\r\n\r\n'
        self.assertEqual(self.statuses(sound + LAST), [200, 200])

    def test_empty_lines_before_a_request_are_skipped_within_the_limit_on_headers(self) -> None:
        self.start()
        join = POST + "Content-Length: 2\r\n\r\n{}"
        self.assertEqual(self.statuses(f"\r\n{join}\r\n\r\n{LAST}"), [200, 200])
        self.assertEqual(self.statuses("\r\n" * 5000 + LAST), [431])

    def test_an_empty_line_after_the_last_request_is_not_a_request_that_timed_out(self) -> None:
        self.start(SIDESTEP_LIMITS_HTTP_SECONDS="1")
        self.assertEqual(self.statuses(GET + "\r\n\r\n"), [200])

    def test_a_whole_url_as_the_target_overrides_the_host_header(self) -> None:
        self.start()
        seat = self.server.public("POST", "http://192.0.2.7:9/v1/join", {}, {"Host": "a"}).body
        self.assertEqual((seat["udp_host"], seat["udp_port"]), ("192.0.2.7", 9))

    def test_a_scheme_may_be_in_either_case(self) -> None:
        self.start()
        for url in "HTTP://a/healthz", "hTTpS://a/healthz":
            self.assertEqual(self.statuses(LAST.replace("/healthz", url)), [200])

    def test_a_wrong_method_is_told_every_right_one(self) -> None:
        self.start()
        for path, allowed in ("/healthz", "GET, HEAD"), ("/v1/join", "POST"):
            answer = self.server.public("PUT", path)
            self.assertEqual((answer.status, answer.headers["Allow"]), (405, allowed))

    @unittest.skipIf(os.environ.get("TEST_HAS_PAGE") == "0", "this build has no page")
    def test_the_page_reads_every_item_of_a_list(self) -> None:
        self.start()
        get = "GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n"
        tag = self.server.public("GET", "/").headers["ETag"]
        for tags, status in ("*", 304), (f'"a"\r\nIf-None-Match: "b", {tag}', 304), ('"*"', 200):
            self.assertEqual(self.statuses(f"{get}If-None-Match: {tags}\r\n\r\n"), [status])
        for codings, chosen in ("br\r\nAccept-Encoding: GZip", "gzip"), ("gzip;q=0, br;q=1", None):
            [(_, headers)] = self.ask(f"{get}Accept-Encoding: {codings}\r\n\r\n")
            self.assertEqual(headers["Content-Encoding"], chosen)

    def test_every_answer_has_a_date_and_only_an_allowed_page_may_read_it(self) -> None:
        self.start(SIDESTEP_LIMITS_HTTP_SECONDS="1")
        post = POST + "Connection: close\r\n"
        for status, request in [
            (200, post + "\r\n"),
            (204, post.replace("POST", "OPTIONS") + "Access-Control-Request-Method: POST\r\n\r\n"),
            (400, post + "Content-Length: x\r\n\r\n"),
            (400, post + "Host: b\r\n\r\n"),
            (400, post.replace("join", "%zz") + "\r\n"),
            (404, post.replace("join", "nothing") + "\r\n"),
            (408, post),
            (408, post + "Content-Length: 2\r\n\r\n"),
            (413, post + "Content-Length: 99999\r\n\r\n"),
            (413, post + "Transfer-Encoding: chunked\r\n\r\nFFFFF\r\n"),
            (431, post + "X: " + "x" * 9000 + "\r\n\r\n"),
        ]:
            with self.subTest(status=status, request=request[-40:]):
                [(got, headers)] = self.ask(request)
                self.assertEqual((got, headers["Access-Control-Allow-Origin"]), (status, ORIGIN))
                self.assertRegex(headers.get("Date", ""),
                                 r"^\w{3}, \d\d \w{3} 2\d{3} \d\d:\d\d:\d\d GMT$")
                [(_, headers)] = self.ask(request.replace(ORIGIN, "https://other.example"))
                self.assertNotIn("Access-Control-Allow-Origin", headers)

    def test_a_page_may_read_that_the_port_is_full(self) -> None:
        self.start(SIDESTEP_LIMITS_CONNECTIONS="1", SIDESTEP_LIMITS_HTTP_SECONDS="600")
        self.server.dial(self)
        [(status, headers)] = self.ask(POST + "\r\n")
        self.assertEqual((status, headers["Access-Control-Allow-Origin"]), (503, ORIGIN))
        self.assertEqual(self.statuses(""), [503], "so is one that says nothing told")

    def test_a_refused_handshake_names_the_version_and_leaves_the_ticket_good(self) -> None:
        self.start()
        for changes in [{"Sec-WebSocket-Version": "8"}, {"Sec-WebSocket-Protocol": "chat"},
                        {"Sec-WebSocket-Protocol": "\r\nSec-WebSocket-Protocol: chat"},
                        {"Sec-WebSocket-Key": "short"}, {"Sec-WebSocket-Key": "!" * 24}]:
            with self.subTest(changes):
                seat = self.server.public("POST", "/v1/join").body
                status, headers = self.handshake(seat, changes)
                self.assertEqual((status, headers["Sec-WebSocket-Version"]), (400, "13"))
                self.assertEqual(headers["Access-Control-Allow-Origin"], ORIGIN)
                self.assertEqual(self.handshake(seat, {})[0], 101)

    def test_a_handshake_may_split_its_lists_and_its_answer_has_a_date(self) -> None:
        self.start()
        seat = self.server.public("POST", "/v1/join").body
        status, headers = self.handshake(seat, {"Connection": "close"}, "Connection: Upgrade\r\n")
        self.assertEqual(status, 101)
        self.assertIn("Date", headers)


if __name__ == "__main__":
    harness.main()

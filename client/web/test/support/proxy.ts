import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import type { TestContext } from "node:test";

const PREFIX = "/games/one";

export interface Proxy {
  /** It has no slash at the end. */
  url: string;
  /** Breaks every connection, and each new one until `mend`. */
  cut(): void;
  mend(): void;
  /** Lets nothing more through the WebSockets that are open, without closing them. */
  freeze(): void;
}

/** Serves a server under a path prefix that it knows nothing of, until the test ends. */
export async function proxyTo(test: TestContext, serverUrl: string): Promise<Proxy> {
  const target = { host: "127.0.0.1", port: Number(new URL(serverUrl).port) };
  const sockets = new Set<Socket>();
  const upstreams: Socket[] = [];
  let isCut = false;
  const track = (socket: Socket) => {
    sockets.add(socket.setNoDelay().on("error", () => socket.destroy()));
    if (isCut) socket.destroy();
    return socket;
  };
  const inner = ({ url = "" }: IncomingMessage) =>
    url.startsWith(PREFIX) ? url.slice(PREFIX.length) || "/" : "/outside-the-prefix";

  const proxy = createServer((asked, answer) => {
    const { method, headers } = asked;
    const onward = request({ ...target, path: inner(asked), method, headers, agent: false });
    onward.on("response", (got) => got.pipe(answer.writeHead(got.statusCode ?? 502, got.headers)));
    asked.pipe(onward.on("error", () => answer.destroy()));
  });
  proxy.on("connection", track).on("upgrade", (asked: IncomingMessage, socket: Socket) => {
    const upstream = track(connect(target));
    const lines = Object.entries(asked.headers).map(([name, value]) => `${name}: ${String(value)}`);
    upstream.write([`GET ${inner(asked)} HTTP/1.1`, ...lines, "", ""].join("\r\n"));
    socket.pipe(upstream).pipe(socket);
    upstreams.push(upstream);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");

  const cut = () => {
    isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  test.after(() => {
    cut();
    proxy.close();
  });
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${PREFIX}`,
    cut,
    mend: () => (isCut = false),
    freeze: () => upstreams.forEach((upstream) => upstream.unpipe()),
  };
}

import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";
import { buffer } from "node:stream/consumers";
import type { TestContext } from "node:test";

const PREFIX = "/games/one";

/** `forward` passes the request on to the server, even if its sender has gone. */
type Handler = (answer: ServerResponse, forward: () => void) => void;

export interface Proxy {
  /** It has no slash at the end. */
  url: string;
  /** Breaks every connection, and each new one until `mend`. */
  cut(): void;
  /** Leaves every connection dead for good without closing it, and each new one until `mend`. */
  hang(): void;
  mend(): void;
  /** How many requests have gone into dead connections. */
  readonly swallowed: number;
  /** Hands the next request for that route to `handler`, and resolves when it has come. */
  intercept(route: string, handler: Handler): Promise<void>;
  /** Lets nothing more through the WebSockets that are open, without closing them. */
  freeze(): void;
}

/** Serves a server under a path prefix that it knows nothing of, until the test ends. */
export async function proxyTo(test: TestContext, serverUrl: string): Promise<Proxy> {
  const target = { host: "127.0.0.1", port: Number(new URL(serverUrl).port) };
  const sockets = new Set<Socket>();
  const upstreams: Socket[] = [];
  const tunnels: Socket[] = [];
  const dead = new Set<Socket>();
  const handlers = new Map<string, Handler>();
  let [isCut, isHung, swallowed] = [false, false, 0];
  const track = (socket: Socket) => {
    sockets.add(socket.setNoDelay().on("error", () => socket.destroy()));
    if (isCut) socket.destroy();
    if (isHung) dead.add(socket);
    return socket;
  };
  const inner = ({ url = "" }: IncomingMessage) =>
    url.startsWith(PREFIX) ? url.slice(PREFIX.length) || "/" : "/outside-the-prefix";

  const swallows = ({ socket }: IncomingMessage) => {
    if (dead.has(socket)) ++swallowed;
    return dead.has(socket);
  };

  const relay = async (asked: IncomingMessage, answer: ServerResponse) => {
    const [{ method, headers }, path, body] = [asked, inner(asked), await buffer(asked)];
    const forward = () => {
      const onward = request({ ...target, path, method, headers, agent: false });
      onward.on("response", (got) => {
        if (!dead.has(asked.socket)) got.pipe(answer.writeHead(got.statusCode ?? 502, got.headers));
      });
      onward.on("error", () => answer.destroy()).end(body);
    };
    const handler = handlers.get(path);
    handlers.delete(path);
    if (handler) handler(answer, forward);
    else forward();
  };
  const proxy = createServer((asked, answer) => {
    if (!swallows(asked)) relay(asked, answer).catch(() => answer.destroy());
  });
  proxy.keepAliveTimeout = 0; // Or it would close the dead connections.
  proxy.on("connection", track).on("upgrade", (asked: IncomingMessage, socket: Socket) => {
    if (swallows(asked)) return;
    const upstream = track(connect(target));
    const lines = Object.entries(asked.headers).map(([name, value]) => `${name}: ${String(value)}`);
    upstream.write([`GET ${inner(asked)} HTTP/1.1`, ...lines, "", ""].join("\r\n"));
    socket.pipe(upstream).pipe(socket);
    upstreams.push(upstream);
    tunnels.push(socket, upstream);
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
    hang: () => {
      isHung = true;
      for (const socket of sockets) dead.add(socket);
      for (const socket of tunnels) socket.unpipe();
    },
    mend: () => (isCut = isHung = false),
    get swallowed() {
      return swallowed;
    },
    intercept: (route, handler) =>
      new Promise((resolve) => {
        handlers.set(route, (answer, forward) => {
          handler(answer, forward);
          resolve();
        });
      }),
    freeze: () => upstreams.forEach((upstream) => upstream.unpipe()),
  };
}

/** A handler that answers as the server does when it refuses. */
export function refusal(status: number, code: string): Handler {
  const message = "this has reached limits.something (1)";
  return (answer) => answer.writeHead(status).end(JSON.stringify({ code, message }));
}

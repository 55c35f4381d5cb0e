import { attempt, SidestepError } from "../error.js";
import { withTimeout } from "./timeout.js";

export const PROTOCOL_VERSION = 1;

/** A request fails once nothing has come for this long. A large map may take longer in all. */
const SILENCE_MS = 10_000;

/** A browser makes a request that it might cache wait for an earlier one, even one that hangs. */
const FRESH: RequestInit = { cache: "no-store" };

// These keep the names that docs/openapi.yaml gives them, so that a backend's answer passes as is.

export interface WorldListing {
  name: string;
  kind: string;
  map: string;
  tick_rate: number;
  max_players: number;
  max_spectators: number;
  /** False if the world has no chat. */
  chat?: boolean;
  /** Walls hide entities. */
  line_of_sight?: boolean;
  /** Clients run some of its rules. */
  predicted_script?: boolean;
  /** It is a replay, which everyone joins as a spectator. */
  recording?: boolean;
}

export interface ServerInfo {
  /** Only a backend can reserve seats and list rooms. */
  needs_join_key: boolean;
  worlds: WorldListing[];
}

export interface RoomListing {
  name: string;
  world: string;
  /** A player who names no room may be sent there. */
  matchable: boolean;
  /** It takes no new players. */
  locked?: boolean;
  /** What its script, or the `match` that opened it, has set. */
  metadata?: Record<string, unknown>;
  players: number;
  spectators: number;
  max_players: number;
}

export interface JoinRequest {
  world?: string;
  room?: string;
  name?: string;
  /** Watch, with no entity. */
  spectator?: boolean;
  /** An earlier seat's secret, to take that player back. */
  resume?: string;
  /** Any JSON for the room's script, such as a password or a choice of team. */
  options?: unknown;
  /** With `false`, only a room that is open will do; otherwise the error is `unknown_room`. */
  create?: boolean;
  /** Opens an unlisted room. The seat's `room` is its code. */
  private?: boolean;
  /** Only a room whose `metadata` has these values will do, and a new room starts with them. */
  match?: Record<string, unknown>;
  /** An earlier seat's `guest`, to have that player's save. */
  guest?: string;
  /** Needs the join key. */
  user_id?: string;
  /** Any JSON for the room's script. Needs the join key. */
  data?: unknown;
}

export interface Seat {
  protocol: number;
  world: string;
  room: string;
  map: string;
  player: number;
  name: string;
  spectator: boolean;
  /** `room` is a code, which is all that it takes to join. */
  private?: boolean;
  /** False if the world has no chat. */
  chat?: boolean;
  /** Walls hide entities. */
  line_of_sight?: boolean;
  /** Clients run some of its rules, and so need Lua. */
  predicted_script?: boolean;
  /** The room is a replay. */
  recording?: boolean;
  /** A secret that takes this seat back. */
  resume: string;
  /** Whom the server takes the player for, if anybody. */
  user_id?: string;
  /** A secret that stands for a player with no account. */
  guest?: string;
  websocket_url: string;
}

/** A server's HTTP routes. Each call rejects with a `SidestepError`. */
export class Lobby {
  readonly #base: URL;

  /** `url` may have a path, if a proxy serves the game under one. */
  constructor(url: string | URL) {
    // `URL.canParse` came only with Chrome 120 and Safari 17.
    const base = attempt(() => new URL(url));
    if (base?.protocol !== "http:" && base?.protocol !== "https:") {
      throw new SidestepError("bad_url", `"${String(url)}" is not an http or https URL`);
    }
    if (!base.pathname.endsWith("/")) base.pathname += "/";
    this.#base = base;
  }

  /** It ends with a slash. */
  get url(): string {
    return this.#base.href;
  }

  /** The lobby of the server that a transfer from that seat names. */
  afterMove(seat: Seat, url: string): Lobby {
    if (url === "") return this;
    const other = new Lobby(url);
    const place = ({ host, pathname }: URL) => host + pathname;
    // The seat's own server, as it calls itself. See `socketUrl`.
    if (place(new URL("v1/play", other.#base)) === place(new URL(seat.websocket_url))) return this;
    if (this.#base.protocol === "https:" && other.#base.protocol !== "https:") {
      throw new SidestepError("bad_url", `a transfer leads from https to ${other.url}`);
    }
    return other;
  }

  info(): Promise<ServerInfo> {
    return this.#json<ServerInfo>("v1/worlds", "worlds", FRESH);
  }

  async worlds(): Promise<WorldListing[]> {
    return (await this.info()).worlds;
  }

  /** Those that are listed. `joinKey` is for backends: never ship it in a page. */
  async rooms(joinKey?: string): Promise<RoomListing[]> {
    const init = { ...FRESH, headers: bearer(joinKey) };
    return (await this.#json<{ rooms: RoomListing[] }>("v1/rooms", "rooms", init)).rooms;
  }

  /** Reserves a seat. `credential` is a player's JWT, or a backend's join key. */
  reserve(request: JoinRequest = {}, credential?: string, signal?: AbortSignal): Promise<Seat> {
    return this.#json<Seat>("v1/join", "websocket_url", {
      method: "POST",
      headers: bearer(credential),
      body: JSON.stringify({ ...request, protocol: PROTOCOL_VERSION }),
      signal,
    });
  }

  /** Resolves if the server is up and well. */
  async ping(signal?: AbortSignal): Promise<void> {
    await this.#fetch("healthz", { ...FRESH, signal });
  }

  /** A serialised `WorldData`. */
  map(
    hash: string,
    options: { signal?: AbortSignal; silenceMs?: number } = {},
  ): Promise<Uint8Array> {
    const { signal, silenceMs } = options;
    return this.#fetch(`v1/maps/${encodeURIComponent(hash)}`, { signal }, silenceMs);
  }

  /**
   * Only the ticket is taken from the seat. The address that we dialled is known to work, and the
   * server may not know what a proxy has put in front of its paths.
   */
  socketUrl(seat: Seat): string {
    const url = new URL(`v1/play${new URL(seat.websocket_url).search}`, this.#base);
    return url.href.replace(/^http/, "ws");
  }

  async #json<Answer>(path: string, key: keyof Answer & string, init?: RequestInit) {
    const answer = parseObject(await this.#fetch(path, init));
    if (!(key in answer)) throw this.#notSidestep(`its answer has no "${key}"`);
    return answer as Answer;
  }

  async #fetch(path: string, init?: RequestInit, silenceMs = SILENCE_MS): Promise<Uint8Array> {
    const { ok, status, body } = await withTimeout(
      silenceMs,
      init?.signal ?? undefined,
      (signal, progress) => download(new URL(path, this.#base), { ...init, signal }, progress),
    ).catch((cause: unknown) => {
      throw new SidestepError("unreachable", `nothing answers at ${this.#base.href}`, { cause });
    });
    if (ok) return body;
    const { code, message } = parseObject(body);
    if (typeof code === "string" && typeof message === "string") {
      throw new SidestepError(code, message, { status });
    }
    throw this.#notSidestep(`it answered ${status}`, status);
  }

  #notSidestep(detail: string, status?: number): SidestepError {
    const message = `no Sidestep server at ${this.#base.href}: ${detail}`;
    return new SidestepError("bad_response", message, { status });
  }
}

function bearer(credential: string | undefined): HeadersInit {
  return credential ? { Authorization: `Bearer ${credential}` } : {};
}

export async function download(url: URL, init: RequestInit, progress: () => void) {
  const { ok, status, body } = await fetch(url, init);
  progress();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  const reader = body?.getReader();
  for (let chunk; (chunk = (await reader?.read())?.value);) {
    chunks.push(chunk);
    progress();
  }
  return { ok, status, body: new Uint8Array(await new Blob(chunks).arrayBuffer()) };
}

function parseObject(bytes: Uint8Array): Record<string, unknown> {
  return { ...attempt(() => JSON.parse(new TextDecoder().decode(bytes)) as object) };
}

import { SidestepError } from "../error.js";

export const PROTOCOL_VERSION = 1;

const PATIENCE_MS = 30_000;

// These keep the names that docs/openapi.yaml gives them, so that a backend's answer passes as is.

export interface WorldListing {
  name: string;
  kind: string;
  map: string;
  tick_rate: number;
  max_players: number;
  max_spectators: number;
}

export interface RoomListing {
  name: string;
  world: string;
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
  /** A secret that takes this seat back. */
  resume: string;
  websocket_url: string;
}

/** A server's HTTP routes. Each call rejects with a `SidestepError`. */
export class Lobby {
  readonly #base: URL;

  /** `url` may have a path, if a proxy serves the game under one. */
  constructor(url: string | URL) {
    const base = parseUrl(url);
    if (base?.protocol !== "http:" && base?.protocol !== "https:") {
      throw new SidestepError("bad_url", `"${String(url)}" is not an http or https URL`);
    }
    if (!base.pathname.endsWith("/")) base.pathname += "/";
    this.#base = base;
  }

  async worlds(): Promise<WorldListing[]> {
    return (await this.#json<{ worlds: WorldListing[] }>("v1/worlds", "worlds")).worlds;
  }

  async rooms(): Promise<RoomListing[]> {
    return (await this.#json<{ rooms: RoomListing[] }>("v1/rooms", "rooms")).rooms;
  }

  /** Reserves a seat. `joinKey` is for backends: never ship it in a page. */
  reserve(request: JoinRequest = {}, joinKey?: string): Promise<Seat> {
    return this.#json<Seat>("v1/join", "websocket_url", {
      method: "POST",
      headers: joinKey ? { Authorization: `Bearer ${joinKey}` } : {},
      body: JSON.stringify({ ...request, protocol: PROTOCOL_VERSION }),
    });
  }

  /** A serialised `WorldData`. */
  map(hash: string): Promise<Uint8Array> {
    return this.#fetch(`v1/maps/${encodeURIComponent(hash)}`);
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

  async #fetch(path: string, init?: RequestInit): Promise<Uint8Array> {
    let response: Response;
    let body: Uint8Array;
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      response = await fetch(new URL(path, this.#base), { ...init, signal });
      body = new Uint8Array(await response.arrayBuffer());
    } catch (cause) {
      throw new SidestepError("unreachable", `nothing answers at ${this.#base.href}`, { cause });
    }
    if (response.ok) return body;
    const { code, message } = parseObject(body);
    if (typeof code === "string" && typeof message === "string") {
      throw new SidestepError(code, message);
    }
    throw this.#notSidestep(`it answered ${response.status}`);
  }

  #notSidestep(detail: string): SidestepError {
    return new SidestepError("bad_response", `no Sidestep server at ${this.#base.href}: ${detail}`);
  }
}

/** `URL.canParse` came only with Chrome 120 and Safari 17. */
function parseUrl(url: string | URL): URL | undefined {
  try {
    return new URL(url);
  } catch {
    return undefined;
  }
}

function parseObject(bytes: Uint8Array): Record<string, unknown> {
  try {
    return { ...(JSON.parse(new TextDecoder().decode(bytes)) as object) };
  } catch {
    return {};
  }
}

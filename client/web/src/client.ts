import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { Core, loadCore } from "./core.js";
import { Emitter } from "./emitter.js";
import { hasCode, Moved, SidestepError } from "./error.js";
import type { ClientEvents, Status, Tell } from "./events.js";
import type { Frame } from "./frame.js";
import { ClientMessageSchema } from "./generated/game_pb.js";
import type { Input } from "./input.js";
import { Connection, findWebSocket, type Player } from "./net/connection.js";
import type { Conditions } from "./net/delay_line.js";
import { holdGuest, releaseGuest, reserveAsGuest } from "./net/guests.js";
import { type JoinRequest, Lobby, PROTOCOL_VERSION, type Seat } from "./net/lobby.js";
import { Reconnector } from "./net/reconnector.js";
import { type Plain, writePlain } from "./plain.js";
import type { PredictedScript } from "./predicted_script.js";
import { Session } from "./session.js";
import type { State } from "./state.js";
import { Stats } from "./stats.js";
import type { Entity } from "./world/entity.js";
import { World } from "./world/world.js";

const RECONNECT_SECONDS = 30;

export interface ClientOptions {
  /** Whether to predict the player's own moves. The default is true. */
  predict?: boolean;
  /** How long to keep trying after a drop or a hang. The default is 30; 0 is not at all. */
  reconnectSeconds?: number;
  /** Gets a fresh seat from the server at `url` after a drop or a transfer, if that has to go through your backend. */
  resume?: (seat: Seat, signal: AbortSignal, url: string) => Promise<Seat>;
  /** For `join`: a JWT, to join as its subject. */
  token?: string;
  /** For `join`: whether to send the guest that is kept, and keep a new one. The default is true. */
  keepGuest?: boolean;
}

/** One player or spectator, who follows transfers from room to room. docs/web-client.md is its manual. */
export class Client extends Emitter<ClientEvents> {
  readonly stats: Readonly<Stats> = new Stats();
  /** Change these at any time to try a worse network. */
  readonly conditions: Conditions = { delayMs: 0, loss: 0 };
  readonly #player: Player = { held: { buttons: 0 }, conditions: this.conditions };
  readonly #leaving = new AbortController();
  readonly #reconnector: Reconnector;
  #lobby: Lobby;
  #seat: Seat;
  #map: { hash: string; bytes: Uint8Array } | undefined;
  #connection!: Connection;
  #status: Status = "reconnecting";
  #ending: SidestepError | undefined;
  #watchesMoveChains = false;
  /** Events wait here until whoever joined has had the chance to listen. */
  #early: (() => void)[] | undefined;

  private constructor(
    lobby: Lobby,
    seat: Seat,
    private readonly options: ClientOptions,
  ) {
    super();
    [this.#lobby, this.#seat] = [lobby, seat];
    holdGuest(seat.guest, this);
    this.on("predictedScript", ({ state }) => {
      // Without Lua it plays on, with corrections.
      if (state === "unused") this.#reconnectWithLua().catch(() => undefined);
    });
    const {
      resume = (old, signal) => this.#lobby.reserve({ resume: old.resume }, undefined, signal),
    } = options;
    this.#reconnector = new Reconnector(
      {
        ping: (signal) => this.#lobby.ping(signal),
        renew: (signal) => resume(this.#seat, signal, this.url),
        take: (fresh, timeoutMs) => this.#take(fresh, timeoutMs),
      },
      this.#leaving.signal,
    );
  }

  /** Reserves a seat and takes it. Resolves with the first snapshot, or rejects with a `SidestepError`. */
  static async join(url: string | URL, request: JoinRequest = {}, options: ClientOptions = {}) {
    const { token, keepGuest = true } = options;
    // `fetch` would fail with the token in its message.
    if (token !== undefined && !/^[\x21-\x7e]+$/.test(token)) {
      throw new SidestepError(
        "invalid_token",
        "the token is empty, or has a character that no JWT has",
      );
    }
    const lobby = new Lobby(url);
    const seat = await (keepGuest
      ? reserveAsGuest(lobby, request, token)
      : lobby.reserve(request, token));
    return Client.connect(url, seat, options);
  }

  /** Takes a seat that a backend has reserved. */
  static async connect(url: string | URL, seat: Seat, options: ClientOptions = {}) {
    const client = new Client(new Lobby(url), seat, options);
    const seconds = options.reconnectSeconds ?? RECONNECT_SECONDS;
    return client.#start(client.#reconnector.begin(seat, seconds));
  }

  /**
   * Takes back the seat of an earlier client. It keeps trying as after a drop, for `seconds` or
   * until `signal` is aborted.
   */
  static async resume(
    url: string | URL,
    seat: Seat,
    options: ClientOptions & { seconds?: number; signal?: AbortSignal } = {},
  ) {
    const { seconds = RECONNECT_SECONDS, signal } = options;
    signal?.throwIfAborted();
    const client = new Client(new Lobby(url), seat, options);
    const giveUp = () => client.#end(new SidestepError("dropped", "the player gave up waiting"));
    signal?.addEventListener("abort", giveUp);
    try {
      return await client.#start(client.#reconnector.run(seconds));
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
  }

  /** The server's address, with a slash at its end. A transfer may change it. */
  get url(): string {
    return this.#lobby.url;
  }

  get seat(): Seat {
    return this.#seat;
  }

  get status(): Status {
    return this.#status;
  }

  /** Why it ended, once it has. */
  get ending(): SidestepError | undefined {
    return this.#ending;
  }

  /** Whether the room has stopped ticking until the server's store is back. */
  get paused(): boolean {
    return this.#status === "connected" && this.#connection.session.paused;
  }

  /** A reconnection or a transfer replaces it. */
  get world(): World {
    return this.#connection.session.world;
  }

  /** The entities in view, by id, as of the newest snapshot. */
  get entities(): ReadonlyMap<number, Entity> {
    return this.#connection.session.entities;
  }

  /** The player's own entity, as of the newest snapshot. */
  get self(): Entity | undefined {
    return this.entities.get(this.#connection.session.entityId);
  }

  /** The room's table, the team's and the player's private one. A change replaces it. */
  get state(): State {
    return this.#connection.session.state;
  }

  /** The name of the client's team, if it is in one. */
  get team(): string | undefined {
    return this.#connection.session.team;
  }

  /** The id of the entity that a spectator's camera follows, or 0. */
  get following(): number {
    return this.#connection.session.following;
  }

  /** The newest snapshot's. */
  get tick(): number {
    return this.#connection.session.tick;
  }

  get isPredicting(): boolean {
    return this.#connection.session.core.call("is_predicting") !== 0;
  }

  get predictedScript(): PredictedScript {
    return this.#connection.session.predictedScript;
  }

  /** An estimate of the tick, with a fraction, that the room is in at `now`. */
  serverTick(now = performance.now()): number {
    return this.#connection.session.core.call("server_tick", now);
  }

  /** Holds this input, and lets go of what it leaves out. The client sends it every tick. */
  setInput({ buttons = 0, ...input }: Partial<Input>): void {
    const bits = typeof buttons === "number" ? buttons : this.world.bitsOf(buttons);
    this.#player.held = { ...input, buttons: bits };
    this.#connection.beat();
  }

  /** What to draw at `now`, which is on the clock of `performance.now`. */
  frame(now = performance.now()): Frame {
    this.#connection.beat();
    return this.#connection.session.frame(now);
  }

  /** Chats. It throws a `SidestepError` if the message cannot be sent, as `send` does. */
  say(text: string): void {
    this.#post({ body: { case: "chat", value: { text } } });
  }

  /** Sends a message to the room's script. */
  send(name: string, value: Plain = null): void {
    this.#post({ body: { case: "custom", value: { name, value: writePlain(value) } } });
  }

  /** Asks for a spectator's camera to follow the player with that id, or with 0 to stop. */
  follow(entity: number): void {
    this.#post({ body: { case: "follow", value: { entity } } });
  }

  /** Turns `moveChain` events on or off. */
  watchMoveChains(moveChains: boolean): void {
    this.#watchesMoveChains = moveChains;
    if (this.#status === "connected")
      this.#post({ body: { case: "debug", value: { moveChains } } });
  }

  /** Gives up the seat. */
  leave(): void {
    this.#quit(new SidestepError("left", "the player left"));
  }

  /** Disconnects and keeps the seat, so that `seat.resume` can take it back. */
  drop(): void {
    this.#quit(new SidestepError("dropped", "the player dropped the connection"));
  }

  async #start(arrival: Promise<void>): Promise<this> {
    try {
      await arrival;
      return this;
    } catch (error) {
      releaseGuest(this.#seat.guest, this);
      throw error;
    }
  }

  #quit(why: SidestepError): void {
    this.#connection.close(why);
    this.#end(why);
  }

  #post(message: MessageInitShape<typeof ClientMessageSchema>): void {
    if (this.#status !== "connected")
      throw new SidestepError("not_connected", "there is no connection");
    this.#connection.send(toBinary(ClientMessageSchema, create(ClientMessageSchema, message)));
  }

  async #take(seat: Seat, timeoutMs: number): Promise<void> {
    if (seat.protocol !== PROTOCOL_VERSION) {
      throw new SidestepError(
        "protocol_version",
        `this client speaks protocol ${PROTOCOL_VERSION}`,
      );
    }
    const predicts = (this.options.predict ?? true) && !seat.spectator;
    const withLua = predicts && seat.predicted_script === true;
    const [map] = await Promise.all([this.#mapOf(seat, timeoutMs), loadCore(withLua)]);
    // Read afresh each time, since the server will tell of every tile change again.
    const world = new World(map);
    const core = await Core.start(map, predicts, withLua);
    const socket = new (await findWebSocket())(this.#lobby.socketUrl(seat));

    const early: (() => void)[] = (this.#early = []);
    const session = new Session(world, core, this.stats, this.#tell);
    const connection = new Connection(socket, session, this.#player, timeoutMs);
    await connection.opened.catch((why: unknown) => {
      this.#turnTo(seat, why);
      throw why;
    });
    if (this.#ending) {
      connection.close(this.#ending);
      throw this.#ending;
    }
    const old = (this.#connection as Connection | undefined)?.session;
    if (old) early.unshift(() => this.#tellOfLostState(old));
    const [from, wasMoving] = [this.#seat, this.#status === "moving"];
    // Only the first answer names the guest.
    this.#seat = from.guest === undefined ? seat : { ...seat, guest: from.guest };
    this.#connection = connection;
    this.#status = "connected";
    // A drop may have swallowed the news of a transfer.
    if (old && (wasMoving || !isSamePlace(from, seat)))
      this.emit("moved", { from, to: this.#seat });
    // A listener may have left.
    if (this.status === "connected") this.emit("status", this.status);
    if (this.#watchesMoveChains) this.watchMoveChains(true);
    setTimeout(() => {
      this.#early = undefined;
      for (const emit of early) emit();
      void connection.ended.then((why) => this.#recover(why));
    });
  }

  async #mapOf(seat: Seat, silenceMs: number): Promise<Uint8Array> {
    if (this.#map?.hash !== seat.map) {
      this.#map = { hash: seat.map, bytes: await this.#lobby.map(seat.map, { silenceMs }) };
    }
    return this.#map.bytes;
  }

  /** For when a reload has given the room its first predicted script. Only a new core can run it. */
  async #reconnectWithLua(): Promise<void> {
    const connection = this.#connection;
    if (connection.session.core.hasLua || !this.isPredicting) return;
    if (this.options.reconnectSeconds === 0) return;
    await loadCore(true);
    connection.close(new SidestepError("connection_lost", "the room has a predicted script now"));
  }

  /** If that is why the seat's session has ended, the next request goes where the transfer says. */
  #turnTo(seat: Seat, why: unknown): void {
    if (why instanceof Moved) this.#lobby = this.#lobby.afterMove(seat, why.url);
  }

  /** A connection starts with empty tables, so it does not tell of what has gone from them. */
  #tellOfLostState({ state, team }: Session): void {
    for (const table of ["room", "team", "private"] as const) {
      const had = Object.keys(state[table]).length > 0 || (table === "team" && team !== undefined);
      if (had) this.emit("change", { table, entity: 0, tick: this.tick, paths: [[]] });
    }
  }

  readonly #tell: Tell = (name, event) => {
    if (this.#early) this.#early.push(() => this.emit(name, event));
    else this.emit(name, event);
  };

  async #recover(why: SidestepError): Promise<void> {
    const { reconnectSeconds = RECONNECT_SECONDS } = this.options;
    const isMoving = hasCode(why, "moved");
    const mayRetry = isMoving || (reconnectSeconds !== 0 && this.#reconnector.shouldRetry(why));
    if (this.#ending || !mayRetry) {
      this.#end(why);
      return;
    }
    try {
      this.#turnTo(this.#seat, why);
      this.#setStatus(isMoving ? "moving" : "reconnecting");
      // The next connection starts with an empty view, and is told if its room is paused.
      for (const entity of this.entities.values()) this.emit("vanish", entity);
      if (this.#connection.session.paused) this.emit("pause", { paused: false });
      await (isMoving
        ? this.#reconnector.follow(reconnectSeconds)
        : this.#reconnector.run(reconnectSeconds));
    } catch (cause) {
      const isOurs = cause instanceof SidestepError;
      this.#end(isOurs ? cause : new SidestepError(why.code, why.message, { cause }));
    }
  }

  #end(why: SidestepError): void {
    if (this.#ending) return;
    this.#ending = why;
    releaseGuest(this.#seat.guest, this);
    this.#leaving.abort(why);
    this.#setStatus("ended");
    this.emit("end", why);
  }

  #setStatus(status: Status): void {
    this.#status = status;
    this.emit("status", status);
  }
}

function isSamePlace(one: Seat, other: Seat): boolean {
  return one.world === other.world && one.room === other.room && one.player === other.player;
}

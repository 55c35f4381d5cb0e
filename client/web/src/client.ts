import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";

import { Core } from "./core.js";
import { Emitter } from "./emitter.js";
import { SidestepError } from "./error.js";
import type { ClientEvents, Status, Tell } from "./events.js";
import type { Frame } from "./frame.js";
import { ClientMessageSchema } from "./generated/game_pb.js";
import type { Input } from "./input.js";
import { Connection, findWebSocket, type Player } from "./net/connection.js";
import type { Conditions } from "./net/delay_line.js";
import { type JoinRequest, Lobby, PROTOCOL_VERSION, type Seat } from "./net/lobby.js";
import { Reconnector } from "./net/reconnector.js";
import { type Plain, writePlain } from "./plain.js";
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
  /** Gets a fresh seat after a drop, if that has to go through your backend. */
  resume?: (seat: Seat, signal: AbortSignal) => Promise<Seat>;
}

/** One player or spectator in one room. docs/web-client.md is its manual. */
export class Client extends Emitter<ClientEvents> {
  readonly stats: Readonly<Stats> = new Stats();
  /** Change these at any time to try a worse network. */
  readonly conditions: Conditions = { delayMs: 0, loss: 0 };
  readonly #player: Player = { held: { buttons: 0 }, conditions: this.conditions };
  readonly #leaving = new AbortController();
  readonly #reconnector: Reconnector;
  #seat: Seat;
  #map: { hash: string; bytes: Uint8Array } | undefined;
  #connection!: Connection;
  #status: Status = "reconnecting";
  #ending: SidestepError | undefined;
  #watchesMoveChains = false;
  /** Events wait here until whoever joined has had the chance to listen. */
  #early: (() => void)[] | undefined;

  private constructor(
    private readonly lobby: Lobby,
    seat: Seat,
    private readonly options: ClientOptions,
  ) {
    super();
    this.#seat = seat;
    const { resume = (old, signal) => lobby.reserve({ resume: old.resume }, undefined, signal) } =
      options;
    this.#reconnector = new Reconnector(
      {
        ping: (signal) => lobby.ping(signal),
        renew: (signal) => resume(this.#seat, signal),
        take: (fresh, timeoutMs) => this.#take(fresh, timeoutMs),
      },
      this.#leaving.signal,
    );
  }

  /** Reserves a seat and takes it. Resolves with the first snapshot, or rejects with a `SidestepError`. */
  static async join(url: string | URL, request: JoinRequest = {}, options: ClientOptions = {}) {
    return Client.connect(url, await new Lobby(url).reserve(request), options);
  }

  /** Takes a seat that a backend has reserved. */
  static async connect(url: string | URL, seat: Seat, options: ClientOptions = {}) {
    const client = new Client(new Lobby(url), seat, options);
    await client.#reconnector.begin(seat, options.reconnectSeconds ?? RECONNECT_SECONDS);
    return client;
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
      await client.#reconnector.run(seconds);
      return client;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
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

  /** A reconnection replaces it. */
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
    if (this.#map?.hash !== seat.map) {
      const bytes = await this.lobby.map(seat.map, { silenceMs: timeoutMs });
      this.#map = { hash: seat.map, bytes };
    }
    // Read afresh each time, since the server will tell of every tile change again.
    const world = new World(this.#map.bytes);
    const predicts = (this.options.predict ?? true) && !seat.spectator;
    const core = await Core.start(this.#map.bytes, predicts);
    const socket = new (await findWebSocket())(this.lobby.socketUrl(seat));

    const early: (() => void)[] = (this.#early = []);
    const session = new Session(world, core, this.stats, this.#tell);
    const connection = new Connection(socket, session, this.#player, timeoutMs);
    await connection.opened;
    if (this.#ending) {
      connection.close(this.#ending);
      throw this.#ending;
    }
    const old = (this.#connection as Connection | undefined)?.session;
    if (old) early.unshift(() => this.#tellOfLostState(old));
    [this.#seat, this.#connection] = [seat, connection];
    this.#setStatus("connected");
    if (this.#watchesMoveChains) this.watchMoveChains(true);
    setTimeout(() => {
      this.#early = undefined;
      for (const emit of early) emit();
      void connection.ended.then((why) => this.#recover(why));
    });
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
    if (this.#ending || reconnectSeconds === 0 || !this.#reconnector.shouldRetry(why)) {
      this.#end(why);
      return;
    }
    this.#setStatus("reconnecting");
    // The next connection starts with an empty view.
    for (const entity of this.entities.values()) this.emit("vanish", entity);
    try {
      await this.#reconnector.run(reconnectSeconds);
    } catch (cause) {
      const isOurs = cause instanceof SidestepError;
      this.#end(isOurs ? cause : new SidestepError(why.code, why.message, { cause }));
    }
  }

  #end(why: SidestepError): void {
    if (this.#ending) return;
    this.#ending = why;
    this.#leaving.abort(why);
    this.#setStatus("ended");
    this.emit("end", why);
  }

  #setStatus(status: Status): void {
    this.#status = status;
    this.emit("status", status);
  }
}

import type { SectorChange, Snapshot, SpentLines, TileChanges } from "../generated/game_pb.js";
import { PREDICTOR_BASE64 } from "../generated/predictor_wasm.js";
import type { Spot } from "../geometry.js";
import { FULL_TURN, type WireInput } from "../input.js";
import type { Planes } from "../world/planes.js";
import { nameStates, type States } from "../world/states.js";
import { type Entity, unreadable } from "../world/view.js";
import type { World } from "../world/world.js";

// The server's own movement code, as WebAssembly. sim/predict/predict.h describes each call.

type Call = (...numbers: number[]) => number;
type Calls =
  | "new"
  | "input"
  | "set_tile"
  | "set_plane"
  | "spend_line"
  | "see"
  | "reconcile"
  | "pose"
  | "planes"
  | "corrections";
type Exports = Record<`sidestep_predictor_${Calls}` | "sidestep_alloc" | "sidestep_free", Call> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
};

/** Those of a SidestepPose, in order. */
const POSE_FIELDS = [
  ...["x", "y", "predictedX", "predictedY", "facing", "level", "present", "solid"],
  ...["elevation", "predictedElevation", "move", "action", "stage", "aim"],
] as const;

export interface Pose {
  /** How to draw it. */
  shown: Spot & Pick<Entity, "facing" | "level" | "solid">;
  states: States & Pick<Entity, "aim">;
  /** Where the newest input leaves it. */
  predicted: Spot;
  /** False once it has been picked up. */
  present: boolean;
}

let compiled: Promise<WebAssembly.Module> | undefined;

async function instantiate(): Promise<Exports> {
  compiled ??= WebAssembly.compile(
    Uint8Array.from(atob(PREDICTOR_BASE64), (it) => it.charCodeAt(0)),
  );
  const module = await compiled;
  // The C++ library asks for these, and calls them only as it aborts.
  const imports: Record<string, Record<string, () => never>> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => {
      throw new Error(`the predictor called ${name}`);
    };
  }
  const wasm = (await WebAssembly.instantiate(module, imports)).exports as Exports;
  wasm._initialize();
  return wasm;
}

function withBytes(wasm: Exports, bytes: Uint8Array, use: (at: number, size: number) => number) {
  const at = wasm.sidestep_alloc(bytes.length) >>> 0;
  new Uint8Array(wasm.memory.buffer).set(bytes, at);
  const result = use(at, bytes.length);
  wasm.sidestep_free(at);
  return result;
}

/** One connection's predictor. It has an instance to itself, which is collected with it. */
export class Predictor {
  private constructor(
    private readonly wasm: Exports,
    private readonly self: number,
    private readonly world: World,
  ) {}

  /** Undefined if the rules are another release's, or WebAssembly is switched off. */
  static async start(world: World): Promise<Predictor | undefined> {
    if (typeof WebAssembly === "undefined") return undefined;
    const wasm = await instantiate();
    const self = withBytes(wasm, world.rules, wasm.sidestep_predictor_new);
    return self === 0 ? undefined : new Predictor(wasm, self, world);
  }

  get corrections(): number {
    return this.wasm.sidestep_predictor_corrections(this.self);
  }

  input(sequence: number, { stickX, stickY, buttons, aim }: WireInput, now: number): void {
    this.wasm.sidestep_predictor_input(this.self, sequence, stickX, stickY, buttons, aim, now);
  }

  changeTiles({ tick, level, columns, rows, kinds }: TileChanges): void {
    kinds.forEach((kind, at) => {
      const [column = 0, row = 0] = [columns[at], rows[at]];
      const isSound = this.wasm.sidestep_predictor_set_tile(
        this.self,
        tick,
        level,
        column,
        row,
        kind,
      );
      if (!isSound) throw unreadable("a tile change that the predictor cannot read");
    });
  }

  changeSector(tick: number, { state }: SectorChange): void {
    const { wasm, self } = this;
    const isSound = withBytes(wasm, state, (...bytes) =>
      wasm.sidestep_predictor_set_plane(self, tick, ...bytes),
    );
    if (!isSound) throw unreadable("a sector that the predictor cannot read");
  }

  spendLines({ tick, level, lines }: SpentLines): void {
    const spend = (line: number) =>
      this.wasm.sidestep_predictor_spend_line(this.self, tick, level, line);
    if (!lines.every(spend)) throw unreadable("a line that the world lacks");
  }

  reconcile(ownId: number, snapshot: Snapshot, entities: Iterable<Entity>, now: number): void {
    const { wasm, self } = this;
    for (const { id, x, y, elevation, facing, body } of entities) {
      const isSound = withBytes(wasm, body, (...bytes) =>
        wasm.sidestep_predictor_see(self, id, x, y, elevation, facing, ...bytes),
      );
      if (!isSound) throw unreadable("an entity that the predictor cannot read");
    }
    const { tick, lastInput, x, y, own } = snapshot;
    const isSound = withBytes(wasm, own, (...bytes) =>
      wasm.sidestep_predictor_reconcile(self, ownId, tick, lastInput, x, y, ...bytes, now),
    );
    if (!isSound) throw unreadable("a snapshot that the predictor cannot read");
  }

  /** Undefined if the entity is not being predicted. */
  pose(id: number, now: number): Pose | undefined {
    const at = this.wasm.sidestep_predictor_pose(this.self, id, now) >>> 0;
    if (at === 0) return undefined;
    const fields = new Float64Array(this.wasm.memory.buffer, at, POSE_FIELDS.length);
    const read = (name: (typeof POSE_FIELDS)[number]) => fields[POSE_FIELDS.indexOf(name)] ?? 0;
    return {
      shown: {
        ...{ x: read("x"), y: read("y"), elevation: read("elevation") },
        ...{ facing: read("facing"), level: read("level"), solid: read("solid") !== 0 },
      },
      states: {
        ...nameStates(this.world, read("move"), read("action"), read("stage")),
        aim: (read("aim") / FULL_TURN) * 2 * Math.PI,
      },
      predicted: {
        x: read("predictedX"),
        y: read("predictedY"),
        elevation: read("predictedElevation"),
      },
      present: read("present") !== 0,
    };
  }

  /** Of a sector of the player's level. Undefined if there is no prediction of it. */
  planes(sector: number, now: number): Planes | undefined {
    const at = this.wasm.sidestep_predictor_planes(this.self, sector, now) >>> 0;
    if (at === 0) return undefined;
    const [floor = 0, ceiling = 0] = new Float64Array(this.wasm.memory.buffer, at, 2);
    return { floor, ceiling };
  }
}

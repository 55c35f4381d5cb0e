import type { Facing, Snapshot, TileChanges } from "../generated/game_pb.js";
import { PREDICTOR_BASE64 } from "../generated/predictor_wasm.js";
import type { Point } from "../geometry.js";
import type { WireInput } from "../input.js";
import { type Entity, unreadable } from "../world/view.js";

// The server's own movement code, as WebAssembly. sim/predict/predict.h describes each call.

type Call = (...numbers: number[]) => number;
type Calls = "new" | "input" | "set_tile" | "see" | "reconcile" | "pose" | "corrections";
type Exports = Record<`sidestep_predictor_${Calls}` | "sidestep_alloc" | "sidestep_free", Call> & {
  memory: WebAssembly.Memory;
  _initialize(): void;
};

const POSE_FIELDS = 8;

export interface Pose {
  /** Where to draw it. */
  shown: Point;
  /** Where the newest input leaves it. */
  predicted: Point;
  facing: Facing;
  level: number;
  /** False once it has been picked up. */
  present: boolean;
  solid: boolean;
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
  ) {}

  /** Undefined if the rules are another release's, or WebAssembly is switched off. */
  static async start(rules: Uint8Array): Promise<Predictor | undefined> {
    if (typeof WebAssembly === "undefined") return undefined;
    const wasm = await instantiate();
    const self = withBytes(wasm, rules, wasm.sidestep_predictor_new);
    return self === 0 ? undefined : new Predictor(wasm, self);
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

  reconcile(ownId: number, snapshot: Snapshot, entities: Iterable<Entity>, now: number): void {
    const { wasm, self } = this;
    for (const { id, x, y, facing, body } of entities) {
      const isSound = withBytes(wasm, body, (...bytes) =>
        wasm.sidestep_predictor_see(self, id, x, y, facing, ...bytes),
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
    const fields = new Float64Array(this.wasm.memory.buffer, at, POSE_FIELDS);
    const [x = 0, y = 0, predictedX = 0, predictedY = 0, facing = 0, level = 0] = fields;
    const [present = false, solid = false] = Array.from(fields.subarray(6), Boolean);
    const predicted = { x: predictedX, y: predictedY };
    return { shown: { x, y }, predicted, facing, level, present, solid };
  }
}

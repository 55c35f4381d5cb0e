import { coreBytes } from "./core_bytes.js";
import { damaged, SidestepError } from "./error.js";
import { type Call, OPTION_PREDICT } from "./generated/core.js";

type Exports = Record<
  `sidestep_client_${Call}` | "sidestep_alloc" | "sidestep_free" | "_initialize",
  (...numbers: number[]) => number
> & { memory: WebAssembly.Memory };

interface Struct<Fields> {
  size: number;
  read(memory: DataView, at: number): Fields;
}

/** By whether it has Lua. */
const compiled = new Map<boolean, Promise<WebAssembly.Module>>();
/** From then on every client has it, whatever its seat says. */
let isLuaLoaded = false;

async function compile(gzipped: Uint8Array<ArrayBuffer>): Promise<WebAssembly.Module> {
  const bytes = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

/** Each is fetched once, unless that fails. */
export async function loadCore(withLua: boolean): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined") {
    throw new SidestepError(
      "no_webassembly",
      "the client needs WebAssembly, which is switched off",
    );
  }
  const module =
    compiled.get(withLua) ??
    coreBytes(withLua)
      .then(compile)
      .catch((cause: unknown) => {
        compiled.delete(withLua);
        throw new SidestepError("unreachable", "the client core could not be loaded", { cause });
      });
  compiled.set(withLua, module);
  await module;
  isLuaLoaded ||= withLua;
  return module;
}

async function instantiate(module: WebAssembly.Module): Promise<Exports> {
  // For the limit on a script's time.
  const readClock = (_clock: number, _precision: bigint, at: number) => {
    const nanoseconds = BigInt(Math.round(performance.now() * 1e6));
    new DataView(wasm.memory.buffer).setBigUint64(at >>> 0, nanoseconds, true);
    return 0;
  };
  // The C++ library asks for the others, and calls them only as it aborts.
  const refuse = (name: string) => () => {
    throw new Error(`the client core called ${name}`);
  };
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = name === "clock_time_get" ? readClock : refuse(name);
  }
  const wasm = (await WebAssembly.instantiate(module, imports)).exports as Exports;
  wasm._initialize();
  return wasm;
}

/**
 * One client of the core, which client/core/sidestep_core.h describes. It has a WebAssembly
 * instance to itself, which is collected with it.
 */
export class Core {
  readonly #client: number;

  private constructor(
    private readonly wasm: Exports,
    readonly hasLua: boolean,
    world: Uint8Array,
    options: number,
  ) {
    this.#client = this.withBytes(world, (...bytes) => wasm.sidestep_client_new(...bytes, options));
    if (this.#client === 0) throw damaged("a part of it is missing or out of range");
  }

  /** `world` is the body of `GET /v1/maps/HASH`. */
  static async start(world: Uint8Array, predicts: boolean, withLua = false): Promise<Core> {
    const hasLua = withLua || isLuaLoaded;
    const wasm = await instantiate(await loadCore(hasLua));
    return new Core(wasm, hasLua, world, predicts ? OPTION_PREDICT : 0);
  }

  /** Calls `sidestep_client_NAME` with this client and those arguments. */
  call(name: Call, ...numbers: number[]): number {
    return this.wasm[`sidestep_client_${name}`](this.#client, ...numbers);
  }

  /** Lends `use` a copy of the bytes, in the core's memory. */
  withBytes(bytes: Uint8Array, use: (at: number, size: number) => number): number {
    const at = this.wasm.sidestep_alloc(bytes.length) >>> 0;
    new Uint8Array(this.wasm.memory.buffer).set(bytes, at);
    const result = use(at, bytes.length);
    this.wasm.sidestep_free(at);
    return result;
  }

  // Each of these copies what is at an address.

  struct<Fields>(struct: Struct<Fields>, at: number): Fields {
    return struct.read(new DataView(this.wasm.memory.buffer), at >>> 0);
  }

  array<Fields>(struct: Struct<Fields>, at: number, length: number): Fields[] {
    const memory = new DataView(this.wasm.memory.buffer);
    return Array.from({ length }, (_, index) => struct.read(memory, at + index * struct.size));
  }

  bytes(at: number, size: number): Uint8Array {
    return new Uint8Array(this.wasm.memory.buffer, at, size).slice();
  }

  text(at: number): string {
    const rest = new Uint8Array(this.wasm.memory.buffer, at);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }
}

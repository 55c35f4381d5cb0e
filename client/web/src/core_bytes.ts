/**
 * The client core, as gzipped WebAssembly. Each build of it is a module of its own, so that a bundler which
 * splits code has a player download only the one that their room needs.
 */
export async function coreBytes(withLua: boolean): Promise<Uint8Array<ArrayBuffer>> {
  const { BASE64 } = await (withLua
    ? import("./generated/core_lua_wasm.js")
    : import("./generated/core_wasm.js"));
  return Uint8Array.from(atob(BASE64), (it) => it.charCodeAt(0));
}

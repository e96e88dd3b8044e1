import type { SharedMemory } from './board.ts';

const WASM_PAGE = 65_536;

export function allocatePlain(bytes: number): SharedMemory {
  return { buffer: new SharedArrayBuffer(bytes) };
}

export function allocateWasm(bytes: number): SharedMemory {
  const pages = Math.ceil(bytes / WASM_PAGE);
  return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true });
}

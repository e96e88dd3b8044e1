import type { SharedMemory } from '../board/board.ts';
import type { BoardPlan } from '../board/plan.ts';
import type { Kernel } from './kernel.ts';

export const SIMD_LANES = 128;

type Step = (start: number, stop: number, target: number) => void;

export function instantiate(module: object, memory: SharedMemory): object {
  return new WebAssembly.Instance(module, { slab: { memory: memory as WebAssembly.Memory } })
    .exports;
}

/** Runs the module that simd-source.ts printed. */
export class SimdKernel implements Kernel {
  readonly #exports: { step1: Step; step2: Step; count(at: number, stop: number): number };
  readonly #rowBytes: number;

  constructor(module: object, memory: SharedMemory, plan: BoardPlan) {
    this.#exports = instantiate(module, memory) as never;
    this.#rowBytes = plan.stride * 4;
  }

  step(source: number, target: number, rows: number): void {
    const above = source * 4 - this.#rowBytes;
    const paired = (rows & ~1) * this.#rowBytes;
    const all = rows * this.#rowBytes;
    if (paired > 0) this.#exports.step2(above, above + paired, target * 4);
    if (paired < all) this.#exports.step1(above + paired, above + all, target * 4 + paired);
  }

  count(at: number, rows: number): number {
    return this.#exports.count(at * 4, at * 4 + rows * this.#rowBytes);
  }
}

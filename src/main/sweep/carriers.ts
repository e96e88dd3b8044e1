import { InputError } from '../../core/errors.ts';
import { SIMD_LANES } from '../../core/kernels/simd.ts';
import type { SoupBatch } from '../../core/sweep/batch.ts';
import type { Carrier } from '../../worker/sweep/small-soups.ts';
import { equip } from '../engine/kernel-choice.ts';
import { checkSettings, type SimulationOptions } from '../engine/settings.ts';

/** Beyond this, an ensemble no longer fits the cache, and a lone soup fills the vectors well. */
const MOST_ENSEMBLE_CELLS = 256 * 256;
const MOST_KEPT = 64;

/** Soups that all run for the same time can take a lane each. */
export function suitsEnsemble({ width, height, untilSettled }: Omit<SoupBatch, 'seeds'>): boolean {
  return !untilSettled && width * height <= MOST_ENSEMBLE_CELLS;
}

/** Builds the boards and kernels that small soups are stepped on, once for each kind. */
export class Carriers {
  readonly #kept = new Map<string, Promise<Carrier>>();

  for(batch: SoupBatch): Promise<Carrier> {
    const { width, height, rule, edges, seeds } = batch;
    // A vector kernel is about this many times as fast as the alternative.
    const ensemble = suitsEnsemble(batch) && seeds.length >= (width < SIMD_LANES ? 8 : 80);
    const repeats = edges === 'wrap' && SIMD_LANES % width === 0;
    const slots = ensemble ? SIMD_LANES : repeats ? SIMD_LANES / width : 1;
    const key = [width, height, rule, edges, ensemble].join();
    if (this.#kept.size >= MOST_KEPT) this.#kept.clear();
    if (!this.#kept.has(key)) {
      // The native kernel is taken if it has been built. Few small soups would repay building it.
      const plain = {
        width,
        height,
        rule,
        edges,
        expectedGenerations: batch.untilSettled ? 0 : 100 * batch.generations,
      };
      const wide = { ...plain, width: slots * width, ensemble, kernel: 'simd' } as const;
      const carrier = build(key, slots > 1 ? wide : plain).catch((error: unknown) => {
        if (slots > 1 && error instanceof InputError) return build(key, plain);
        throw error;
      });
      this.#kept.set(key, carrier);
    }
    return this.#kept.get(key)!;
  }
}

async function build(key: string, options: SimulationOptions): Promise<Carrier> {
  const { plan, program } = await equip(
    checkSettings({ ...options, workers: 0, skip: false, onNote() {} }),
  );
  return { key, plan, program };
}

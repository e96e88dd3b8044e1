import { InputError } from '../../core/errors.ts';
import { SIMD_LANES } from '../../core/kernels/simd.ts';
import type { SoupBatch } from '../../core/sweep/batch.ts';
import type { Carrier } from '../../worker/sweep/small-soups.ts';
import { equip } from '../engine/kernel-choice.ts';
import { checkSettings, likelyGenerations, type SimulationOptions } from '../engine/settings.ts';

/** Beyond this, an ensemble no longer fits the cache, and a lone soup fills the vectors well. */
const MOST_ENSEMBLE_CELLS = 256 * 256;
const MOST_KEPT = 64;

/** Soups that all run for the same time can take a lane each. */
export function suitsEnsemble({ width, height, untilSettled }: Omit<SoupBatch, 'seeds'>): boolean {
  return !untilSettled && width * height <= MOST_ENSEMBLE_CELLS;
}

/** Builds the boards and kernels that small soups are stepped on, once for each kind. */
export class Carriers {
  readonly #kinds = new Map<string, { generations: number; carrier?: Promise<Carrier> }>();

  for(batch: SoupBatch): Promise<Carrier> {
    const { width, height, rule, edges, seeds } = batch;
    // With fewer soups, so many lanes are idle that the alternative is faster.
    const ensemble = suitsEnsemble(batch) && seeds.length >= (width < SIMD_LANES ? 8 : 64);
    const repeats = edges === 'wrap' && SIMD_LANES % width === 0;
    const slots = ensemble ? SIMD_LANES : repeats ? SIMD_LANES / width : 1;

    const name = [width, height, rule, edges, ensemble].join();
    if (this.#kinds.size >= MOST_KEPT) this.#kinds.clear();
    const kind = this.#kinds.get(name) ?? { generations: 0 };
    this.#kinds.set(name, kind);
    // The kernel is chosen again each time the work has doubled, until the native one pays.
    const before = kind.generations;
    kind.generations += seeds.length * likelyGenerations(batch);
    const doubled = Math.floor(Math.log2(kind.generations)) > Math.log2(before);
    if (!kind.carrier || (slots === 1 && doubled)) {
      const plain = { width, height, rule, edges, expectedGenerations: kind.generations };
      const wide = { ...plain, width: slots * width, ensemble, kernel: 'simd' } as const;
      // One after another, so that a kernel is compiled once.
      const earlier = kind.carrier ?? Promise.resolve();
      kind.carrier = earlier
        .then(() => build(name, slots > 1 ? wide : plain))
        .catch((error: unknown) => {
          if (slots > 1 && error instanceof InputError) return build(name, plain);
          throw error;
        });
    }
    return kind.carrier;
  }
}

async function build(name: string, options: SimulationOptions): Promise<Carrier> {
  const { plan, program } = await equip(
    checkSettings({ ...options, workers: 0, skip: false, onNote() {} }),
  );
  return { key: `${name},${program.name}`, plan, program };
}

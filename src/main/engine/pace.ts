import type { BoardPlan } from '../../core/board/plan.ts';
import type { Settings } from './settings.ts';

/** Long enough to hide the pool's round trip, short enough for smooth progress. */
const BATCH_SECONDS = 0.05;
/** A batch may grow to this, so as to hold a whole pass, and Ctrl-C still answers in a second. */
const LONGEST_BATCH_SECONDS = 0.4;
/** Bounds the populations that one batch returns, and the barrier's 32-bit counters. */
const MOST_GENERATIONS = 2 ** 16;
/** Cell updates a second that any kernel reaches, assumed until the first batch has been timed. */
const SAFE_RATE = 2e9;

/** The rows that a pass has in play, in both buffers, should fit a core's second-level cache. */
const PASS_BYTES = 2 ** 19;
const DEEPEST_PASS = 64;

/** Decides how many generations go into a pass over a band, and into a task for the pool. */
export class Pace {
  readonly depth: number;
  #secondsEach: number;

  constructor({ workers, depth }: Settings, plan: BoardPlan) {
    const bandRows = Math.floor(plan.height / Math.max(1, workers));
    this.depth = Math.max(1, Math.min(depth ?? usefulDepth(plan, bandRows), bandRows >> 1));
    this.#secondsEach = (plan.width * plan.height) / SAFE_RATE;
  }

  nextBatch(most: number): number {
    const fit = (seconds: number): number => Math.floor(seconds / this.#secondsEach);
    const passes = Math.floor(fit(BATCH_SECONDS) / this.depth);
    const wanted =
      passes > 0 ? passes * this.depth : Math.min(this.depth, fit(LONGEST_BATCH_SECONDS));
    return Math.max(1, Math.min(wanted, most, MOST_GENERATIONS));
  }

  record(generations: number, seconds: number): void {
    this.#secondsEach = Math.max(seconds, 1e-6) / generations;
  }
}

function usefulDepth({ lanes, stride }: BoardPlan, bandRows: number): number {
  const rowBytes = 2 * 4 * stride;
  // The scalar kernel never waits for memory, and neither does a band that stays in cache.
  if (lanes === 0 || bandRows * rowBytes <= PASS_BYTES) return 1;
  return Math.min(DEEPEST_PASS, Math.max(4, Math.floor(PASS_BYTES / rowBytes)), bandRows >> 2);
}

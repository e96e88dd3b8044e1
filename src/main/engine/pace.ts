import type { BoardPlan } from '../../core/board/plan.ts';
import { MOST_GENERATIONS, usefulDepth } from '../../worker/band-loop.ts';
import type { Settings } from './settings.ts';

/** Long enough to hide the pool's round trip, short enough for smooth progress. */
const BATCH_SECONDS = 0.05;
/** A batch may grow to this, so as to hold a whole pass, and Ctrl-C still answers in a second. */
const LONGEST_BATCH_SECONDS = 0.4;
/** Cell updates a second that any kernel reaches, assumed until the first batch has been timed. */
const SAFE_RATE = 2e9;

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

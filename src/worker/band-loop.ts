import { bandOf, type Band } from '../core/bands.ts';
import type { BoardPlan } from '../core/board/plan.ts';
import type { Workplace } from './workplace.ts';

/** Counts the population after `first` generations of a job, and every `every` from there. */
export interface Sampling {
  readonly first: number;
  readonly every: number;
}

export interface StepJob {
  readonly generations: number;
  /** Generations for each pass over a band. No band may have fewer than twice as many rows. */
  readonly depth: number;
  readonly sampling: Sampling | undefined;
}

/** In one job. It bounds the populations returned, and the barrier's 32-bit counters. */
export const MOST_GENERATIONS = 2 ** 16;
/** The rows of one kernel call: enough to hide the call's cost, few enough to stay in cache. */
const CHUNK_WORDS = 32_768;

/** The rows that a pass has in play, in both buffers, should fit a core's second-level cache. */
const PASS_BYTES = 2 ** 19;
const DEEPEST_PASS = 64;

/** How many generations to take in each pass over bands of this height. */
export function usefulDepth({ lanes, stride }: BoardPlan, bandRows: number): number {
  const rowBytes = 2 * 4 * stride;
  // The scalar kernel never waits for memory, and neither does a band that stays in cache.
  if (lanes === 0 || bandRows * rowBytes <= PASS_BYTES / 2) return 1;
  const fitting = Math.max(4, Math.floor(PASS_BYTES / rowBytes));
  return Math.max(1, Math.min(DEEPEST_PASS, fitting, bandRows >> 2));
}

/**
 * This thread's share of advancing the board. Generation g of the job is computed from buffer
 * `current + g - 1` into the other. Returns its share of each population that was asked for.
 */
export function stepBands(workplace: Workplace, job: StepJob): Float64Array {
  const { board, barrier } = workplace;
  const { height, stride } = board.plan;
  const { generations, depth } = job;
  const chunkRows = 2 * Math.ceil(CHUNK_WORDS / stride / 2);
  const bands = workplace.bandCount(height, Math.max(4 * depth, 2 * chunkRows));
  const stepper = new RowStepper(workplace, job, chunkRows);

  if (depth === 1) {
    // The plain case: every band moves on one generation, then all wait at the barrier.
    barrier.share(generations, bands, (done, band) => {
      const { from, to } = bandOf(height, bands, band);
      stepper.step(done + 1, from, to);
    });
  } else {
    barrier.share(2 * Math.ceil(generations / depth), bands, (phase, band) => {
      const done = Math.floor(phase / 2) * depth;
      const levels = Math.min(depth, generations - done);
      const rows = bandOf(height, bands, band);
      if (phase % 2 === 0) stepInterior(stepper, rows, done, levels, chunkRows);
      else stepSeam(stepper, rows, height, done, levels);
    });
  }
  return stepper.populations;
}

/**
 * Takes a band through several generations while its rows are in cache. Each generation trails the
 * one before by a row, so it overwrites only rows that are no longer needed, and gives up one more
 * row at each end, where it would need the next band's results.
 */
function stepInterior(
  stepper: RowStepper,
  { from, to }: Band,
  done: number,
  levels: number,
  chunkRows: number,
): void {
  for (let front = from; front < to; front += chunkRows) {
    const end = Math.min(to, front + chunkRows);
    for (let level = 0; level < levels; level++) {
      stepper.step(done + level + 1, Math.max(from + level, front - level), end - level);
    }
  }
}

/** Fills in the wedge that two bands' interiors left between them, around this band's first row. */
function stepSeam(
  stepper: RowStepper,
  { from }: Band,
  height: number,
  done: number,
  levels: number,
): void {
  const above = from === 0 ? height : from;
  for (let level = 1; level < levels; level++) {
    stepper.step(done + level + 1, above - level, above);
    stepper.step(done + level + 1, from, from + level);
  }
}

/** Calls the kernels on any range of rows, and keeps ghost rows and populations up to date. */
class RowStepper {
  readonly populations: Float64Array;
  readonly #workplace: Workplace;
  readonly #sampling: StepJob['sampling'];
  readonly #chunkRows: number;

  constructor(workplace: Workplace, { generations, sampling }: StepJob, chunkRows: number) {
    this.#workplace = workplace;
    this.#sampling = sampling;
    this.#chunkRows = chunkRows;
    const samples = sampling ? Math.floor((generations - sampling.first) / sampling.every) + 1 : 0;
    this.populations = new Float64Array(samples);
  }

  step(generation: number, from: number, to: number): void {
    const { board, kernels } = this.#workplace;
    const target = (board.current + generation) & 1;
    const sample = this.#sampleAt(generation);
    for (let y = from; y < to;) {
      const slab = board.slabOf(y);
      const end = Math.min(to, slab.to, y + this.#chunkRows);
      const kernel = kernels[slab.index];
      const written = slab.at(target, y);
      kernel.step(slab.at(target ^ 1, y), written, end - y);
      board.shareEdgeRows(slab, target, y, end);
      if (sample >= 0) this.populations[sample] += kernel.count(written, end - y);
      y = end;
    }
  }

  #sampleAt(generation: number): number {
    if (!this.#sampling) return -1;
    const { first, every } = this.#sampling;
    return (generation - first) % every === 0 ? (generation - first) / every : -1;
  }
}

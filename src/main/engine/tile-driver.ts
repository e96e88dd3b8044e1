import type { Board } from '../../core/board/board.ts';
import type { Rule } from '../../core/rule.ts';
import { STRIDE } from '../../core/settling/search.ts';
import { LONGEST_PASS, type TileMap } from '../../core/tiles/tile-map.ts';
import type { Sampling } from '../../worker/band-loop.ts';
import type { Batch } from './batch.ts';
import type { Crew } from './crew.ts';

/** Tiles for each thread in a batch: about 50 ms. */
const BATCH_TILES = 60_000;
/** Activity can flare up within a batch, and Ctrl-C must still answer. */
const MOST_PASSES = 200;
/** For each generation of a pass, in one batch. */
const MOST_SLEEPING_SAMPLES = 10_000;
/** Generations over which full passes repay waking the ash for them. */
const LONG_STEP = 600;
/** With fewer tiles than this in a pass, the barrier costs about what a pool saves. */
const LEAST_POOL_TILES = 256;

/** The work of a tile in one pass. Copying it in and out costs about as much as four generations. */
export function passWork(length: number): number {
  return length + 4;
}

/** Advances a packed board by passes over the tiles that are awake. */
export class TileDriver {
  readonly #board: Board;
  readonly #map: TileMap;
  readonly #crew: Crew;
  readonly #rule: Rule;
  #module: object | undefined;
  /** What the sleeping tiles were last computed for. A length of 0 stands for nothing. */
  #length = 0;
  #counting = false;
  /** The population at each generation of the last pass. */
  readonly #populations = new Float64Array(LONGEST_PASS);
  #lastPasses = 1;

  constructor(board: Board, map: TileMap, crew: Crew, rule: Rule) {
    this.#board = board;
    this.#map = map;
    this.#crew = crew;
    this.#rule = rule;
  }

  /** Forgets what it knew of the tiles. */
  reset(): void {
    this.#map.clear();
    this.#length = 0;
    this.#lastPasses = 1;
  }

  /** `work` is the tiles computed, each weighed as if it were the generations it took. */
  async step(most: number, sampling?: Sampling): Promise<Batch & { work: number }> {
    const module = (this.#module ??= (await import('./assemble.ts')).assembleTiles(
      this.#board.plan,
      this.#rule,
    ));
    const length = passLength(this.#length, most);
    this.#prepare(length, sampling !== undefined);
    const counting = this.#counting;

    const awake = this.#map.awake[this.#board.current].count();
    const wholePasses = Math.floor(most / length);
    if (awake === 0) return this.#sleep(wholePasses, sampling);
    const alone = awake < LEAST_POOL_TILES;
    const affordable = Math.ceil((BATCH_TILES * (alone ? 1 : this.#crew.threads)) / awake);
    this.#lastPasses = Math.min(affordable, MOST_PASSES, 2 * this.#lastPasses);
    const passes = Math.min(wholePasses, this.#lastPasses);

    const job = { module, passes, length, counting };
    const shares = alone
      ? [this.#crew.runHere('stepTiles', job)]
      : await this.#crew.run('stepTiles', job);

    const generations = passes * length;
    const populations: number[] = [];
    for (let done = 0; counting && done < generations; done++) {
      for (const { changes } of shares) this.#populations[done % length] += changes[done];
      if (sampling && done + 1 === sampling.first + populations.length * sampling.every)
        populations.push(this.#populations[done % length]);
    }
    const work = shares.reduce((sum, { tiles }) => sum + tiles, 0) * passWork(length);
    return { generations, swaps: passes, populations, work };
  }

  /** With every tile asleep, each pass is like the last. */
  #sleep(passes: number, sampling?: Sampling): Batch & { work: number } {
    const { first, every } = sampling ?? { first: Infinity, every: Infinity };
    const length = this.#length;
    const generations = length * Math.min(passes, MOST_SLEEPING_SAMPLES * every);
    const populations: number[] = [];
    for (let done = first; done <= generations; done += every)
      populations.push(this.#populations[(done - 1) % length]);
    return { generations, swaps: 0, populations, work: 0 };
  }

  /** A tile that sleeps through passes of one length may not through another, and has no counts. */
  #prepare(length: number, counting: boolean): void {
    if (length === this.#length && (this.#counting || !counting)) return;
    const { current } = this.#board;
    // Under a B0 rule even empty space changes.
    if (this.#rule.birth[0] === 0) this.#map.wakeAll(current);
    else this.#map.wakeOccupied(current);
    if (counting) this.#map.populations.fill(0);
    this.#populations.fill(0);
    this.#length = length;
    this.#counting = counting;
  }
}

/**
 * Changing the length wakes the ash, so a caller who takes short, even steps stays with 2. The
 * search for a repeat takes short steps too, but many, and always of whole passes.
 */
function passLength(present: number, remaining: number): number {
  const isEven = remaining % 2 === 0;
  if (remaining < LONGEST_PASS) return isEven ? 2 : remaining;
  return present === 2 && isEven && remaining < LONG_STEP && remaining % STRIDE !== 0
    ? 2
    : LONGEST_PASS;
}

import type { Board } from '../../core/board/board.ts';
import type { Snapshot } from '../../core/board/snapshot.ts';
import type { Rect } from '../../core/geometry.ts';
import { SIMD_LANES } from '../../core/kernels/simd.ts';
import { ActivitySample } from '../../core/tiles/activity.ts';
import { LONGEST_PASS, type TileMap } from '../../core/tiles/tile-map.ts';
import type { Sampling } from '../../worker/band-loop.ts';
import type { Batch } from './batch.ts';
import { passWork, type TileDriver } from './tile-driver.ts';

/** With this share of tiles awake, tiles take as long as 128-bit vectors do for the whole board. */
const EVEN_SHARE = 0.36;
/** The work of one generation of a tile in a full pass, in the driver's units. */
const WORK_PER_GENERATION = passWork(LONGEST_PASS) / LONGEST_PASS;
/** A change of layout and back costs about this much work a tile. */
const SWITCH_WORK = 60;
const FIRST_WAIT = 120;
const LONGEST_WAIT = 4000;

/** Decides when a board is stepped by tiles, passing over what has settled, and when by bands. */
export class Skipper {
  #tiled = false;
  readonly #board: Board;
  readonly #map: TileMap;
  readonly #driver: TileDriver;
  readonly #evenShare: number;
  /** Generations since the last switch. */
  #age = 0;
  /** The age at which to sample the activity, or to read the sample. */
  #due = FIRST_WAIT;
  #sample: ActivitySample | undefined;
  #wait = FIRST_WAIT;
  /** How much more the tiles have cost than bands would have, since they last cost less. */
  #debt = 0;

  constructor(board: Board, map: TileMap, driver: TileDriver) {
    this.#board = board;
    this.#map = map;
    this.#driver = driver;
    this.#evenShare = (EVEN_SHARE * SIMD_LANES) / board.plan.lanes;
  }

  get tiled(): boolean {
    return this.#tiled;
  }

  /** `empty` says that both buffers are all dead, so that no tile need be awake. */
  switchTo(tiled: boolean, empty: boolean = false): void {
    this.#tiled = tiled;
    this.#age = this.#debt = 0;
    this.#due = this.#wait;
    this.#sample = undefined;
    if (!tiled) return;
    this.#driver.reset();
    if (!empty) this.#map.wakeAll(this.#board.current);
  }

  /** The board is new: empty, or else anything at all. */
  restart(empty: boolean): void {
    this.#wait = FIRST_WAIT;
    this.switchTo(empty, empty);
  }

  /** Restores a snapshot, waking as little as it can. */
  restore(snapshot: Snapshot): void {
    const board = this.#board;
    if (this.#tiled && !board.inLanes && !snapshot.inLanes) {
      snapshot.patch((rect) => this.#map.wakeAround(board.current, rect));
    } else {
      snapshot.restore();
      this.restart(false);
    }
  }

  /** Cells were changed from outside. */
  disturb(rect: Rect): void {
    if (!this.#tiled) return;
    const { width, height } = this.#board.plan;
    if (rect.width * rect.height > width * height * this.#evenShare) this.switchTo(false);
    else this.#map.wakeAround(this.#board.current, rect);
  }

  async stepTiles(most: number, sampling?: Sampling): Promise<Batch> {
    const batch = await this.#driver.step(most, sampling);
    const { count } = this.#map;
    const even = batch.generations * WORK_PER_GENERATION * this.#evenShare;
    this.#age += batch.generations;
    this.#debt = Math.max(0, this.#debt + batch.work / count - even);
    if (this.#debt > SWITCH_WORK) {
      // A short stay was a mistake, so the next try waits longer.
      this.#wait = this.#age < 8 * this.#wait ? 4 * this.#wait : FIRST_WAIT;
      this.switchTo(false);
    }
    return batch;
  }

  /** Runs a batch of bands, cut short where the activity is to be sampled. */
  async stepBands(most: number, step: (most: number) => Promise<Batch>): Promise<Batch> {
    if (!this.#sample && this.#age >= this.#due && most >= LONGEST_PASS) {
      this.#sample = new ActivitySample(this.#board);
      this.#due = this.#age + LONGEST_PASS;
    }
    const batch = await step(this.#age < this.#due ? Math.min(most, this.#due - this.#age) : most);
    this.#age += batch.generations;
    return batch;
  }

  /** Call it after each batch, once the buffers have swapped. */
  review(): void {
    if (!this.#sample || this.#age < this.#due) return;
    const share = this.#sample.share();
    this.#sample = undefined;
    if (share < this.#evenShare) return this.switchTo(true);
    // The busier the board, the longer it will take to calm down.
    const longer = share > 0.95 ? 8 : 0.05 + Math.log2(share / this.#evenShare) / 4;
    const wait = Math.min(LONGEST_WAIT, Math.max(FIRST_WAIT, this.#age * longer));
    this.#due = this.#age + Math.round(wait);
  }
}

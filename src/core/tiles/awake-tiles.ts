import { lowestBit } from '../bits.ts';

/** A tile wakes by quarters of its height. Their four flags are read as one word. */
export const QUARTER_ROWS = 8;
/** Tiles side by side that one flag speaks for, so that a sparse row is quick to search. */
const STRETCH = 16;

/**
 * The tiles that one pass must compute. Threads share it without atomics: every flag has a byte
 * of its own, and they only ever race to set the same one.
 */
export class AwakeTiles {
  readonly #columns: number;
  readonly #stretchesInRow: number;
  readonly #flags: Uint8Array;
  readonly #tiles: Int32Array;
  readonly #stretches: Uint8Array;
  readonly #rows: Uint8Array;

  static byteLength(columns: number, rows: number): number {
    return 4 * Math.ceil((rows * (4 * columns + Math.ceil(columns / STRETCH) + 1)) / 4);
  }

  constructor(columns: number, rows: number, memory: SharedArrayBuffer, offset: number) {
    this.#columns = columns;
    this.#stretchesInRow = Math.ceil(columns / STRETCH);
    this.#flags = new Uint8Array(memory, offset, AwakeTiles.byteLength(columns, rows));
    this.#tiles = new Int32Array(memory, offset, columns * rows);
    const summaries = this.#flags.subarray(this.#tiles.byteLength);
    this.#rows = summaries.subarray(0, rows);
    this.#stretches = summaries.subarray(rows);
  }

  setAll(awake: boolean): void {
    this.#flags.fill(awake ? 1 : 0);
  }

  /** Wakes a tile's rows from `top` up to `bottom`. */
  add(column: number, row: number, top: number, bottom: number): void {
    this.#rows[row] = 1;
    this.#stretches[row * this.#stretchesInRow + ((column / STRETCH) | 0)] = 1;
    const first = 4 * (row * this.#columns + column);
    for (let quarter = (top / QUARTER_ROWS) | 0; quarter * QUARTER_ROWS < bottom; quarter++)
      this.#flags[first + quarter] = 1;
  }

  /** Visits each awake tile in a row, with the span of its awake rows, and puts it to sleep. */
  drainRow(
    row: number,
    visit: (column: number, row: number, top: number, bottom: number) => void,
  ): void {
    if (this.#rows[row] === 0) return;
    this.#rows[row] = 0;
    const tiles = this.#tiles;
    const columns = this.#columns;
    for (let left = 0, at = row * this.#stretchesInRow; left < columns; left += STRETCH, at++) {
      if (this.#stretches[at] === 0) continue;
      this.#stretches[at] = 0;
      for (let column = left; column < Math.min(columns, left + STRETCH); column++) {
        const quarters = tiles[row * columns + column];
        if (quarters === 0) continue;
        tiles[row * columns + column] = 0;
        const first = lowestBit(quarters) >> 3;
        const last = (31 - Math.clz32(quarters)) >> 3;
        visit(column, row, first * QUARTER_ROWS, (last + 1) * QUARTER_ROWS);
      }
    }
  }

  count(): number {
    const tiles = this.#tiles;
    const columns = this.#columns;
    let count = 0;
    for (let row = 0; row < this.#rows.length; row++) {
      if (this.#rows[row] === 0) continue;
      for (let tile = row * columns; tile < (row + 1) * columns; tile++)
        if (tiles[tile] !== 0) count++;
    }
    return count;
  }
}

import { countBits } from '../bits.ts';
import type { Board } from '../board/board.ts';
import { LONGEST_PASS, TILE_HEIGHT, TILE_WIDTH } from './tile-map.ts';

const STRIP_ROWS = TILE_HEIGHT + 2 * LONGEST_PASS;
/** Enough to tell a tenth from an eighth. */
const SAMPLED_TILES = 500;
const LEAST_STRIPS = 4;

/** Estimates the share of tiles that would be awake, from a few strips of a board in any layout. */
export class ActivitySample {
  readonly #board: Board;
  /** Each strip's rows as they were, by row number. */
  readonly #strips: Map<number, Int32Array>[] = [];

  /** Ask for `share` once the board is a pass further on. */
  constructor(board: Board) {
    const { width, height } = board.plan;
    const wanted = Math.max(LEAST_STRIPS, Math.ceil((SAMPLED_TILES * TILE_WIDTH) / width));
    // A small part of the board, so that the copies take little memory.
    const count = Math.min(wanted, Math.ceil(height / STRIP_ROWS / 8));
    this.#board = board;
    for (let index = 0; index < count; index++) {
      const top = Math.max(0, Math.floor(((index + 0.5) * height) / count - STRIP_ROWS / 2));
      const rows = new Map<number, Int32Array>();
      for (let y = top; y < Math.min(height, top + STRIP_ROWS); y += 2)
        rows.set(y, this.#row(y).slice());
      this.#strips.push(rows);
    }
  }

  share(): number {
    const board = this.#board;
    const { width, stride } = board.plan;
    const packed = board.newRow();
    let awake = 0;
    for (const rows of this.#strips) {
      const changes = new Int32Array(stride);
      for (const [y, before] of rows) addChanges(changes, before, this.#row(y));
      board.layout().read(changes, 0, packed);
      for (let x = 0; x < width; x += TILE_WIDTH) {
        const reach = [
          Math.max(0, x - LONGEST_PASS),
          Math.min(width, x + TILE_WIDTH + LONGEST_PASS),
        ];
        if (countBits(packed, reach[0], reach[1]) > 0) awake++;
      }
    }
    return awake / (this.#strips.length * Math.ceil(width / TILE_WIDTH));
  }

  #row(y: number): Int32Array {
    return this.#board.slabOf(y).rows(this.#board.current, y, y + 1);
  }
}

function addChanges(changes: Int32Array, before: Int32Array, after: Int32Array): void {
  for (let word = 0; word < changes.length; word++) changes[word] |= before[word] ^ after[word];
}

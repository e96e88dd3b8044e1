// A thread computes a tile in its own scratch memory, as a strip of rows for each generation. A row
// is one vector: two 64-bit lanes of cells in reading order. The cells at a lane's two ends go
// wrong, one more each generation, so a lane carries 8 spare cells on each side of its 48.

import { lowBits } from '../bits.ts';
import { LONGEST_PASS, TILE_HEIGHT } from './tile-map.ts';

/** Where the four words of a strip's row start, in cells from the tile's left edge. */
export const WORD_STARTS = [-8, 24, 40, 72];

// Words from the start of the scratch memory.
/** The cells of a row that belong to the tile. */
export const OWN_CELLS = 0;
/** Three packed words: the tile's columns in which a cell changed. */
export const CHANGED_COLUMNS = 4;
/** Not zero if any cell is alive. */
export const ANY_ALIVE = 7;
const FIRST_STRIP = 8;
/** One row more than the longest pass needs, since the kernel takes rows in pairs. */
const STRIP_WORDS = 4 * (TILE_HEIGHT + 2 * LONGEST_PASS + 1);

/** Whole cache lines, and one to spare, so that threads do not share any. */
export const SCRATCH_WORDS =
  16 * Math.ceil((FIRST_STRIP + (LONGEST_PASS + 1) * STRIP_WORDS) / 16 + 1);

/** A row, counted from the tile's first, after `level` generations of a pass. */
export function stripAt(level: number, row: number): number {
  return FIRST_STRIP + level * STRIP_WORDS + 4 * (row + LONGEST_PASS);
}

/** A word with the bits from `from` up to `to` set, as far as it has them. */
export function bitRange(from: number, to: number): number {
  const below = (count: number): number => (count <= 0 ? 0 : lowBits(Math.min(32, count)));
  return below(to) & ~below(from);
}

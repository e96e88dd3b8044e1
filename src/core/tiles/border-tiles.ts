// Moves tiles in and out of strips where the kernel cannot: at a board's edges and a slab's seams.

import { readBits } from '../bits.ts';
import type { Board } from '../board/board.ts';
import { wrap, type Rect } from '../geometry.ts';
import { ANY_ALIVE, bitRange, CHANGED_COLUMNS, stripAt, WORD_STARTS } from './strip.ts';

export function gatherBorder(
  board: Board,
  source: number,
  tile: Rect,
  reach: number,
  scratch: Int32Array,
): void {
  const { height, edges } = board.plan;
  let slab = board.slabs[0];
  for (let row = -reach; row < tile.height + reach; row++) {
    const y = wrap(tile.y + row, height);
    if (y < slab.from || y >= slab.to) slab = board.slabOf(y);
    const at = slab.at(source, y);
    const to = stripAt(0, row);
    for (let word = 0; word < 4; word++) {
      scratch[to + word] = readRound(slab.words, at, tile.x + WORD_STARTS[word], board.plan.width);
    }
  }
  if (edges === 'dead') killOutside(board, tile, 0, reach, scratch);
}

/** 32 cells of a row from cell `x` on, going round its ends. */
function readRound(words: Int32Array, at: number, x: number, width: number): number {
  const start = x < 0 ? x + width : x >= width ? x - width : x;
  const count = Math.min(32, width - start);
  const bits = readBits(words, at, start, count);
  return count === 32 ? bits : bits | (readBits(words, at, 0, 32 - count) << count);
}

/** Kills what lies beyond dead edges in a strip. */
export function killOutside(
  { plan }: Board,
  tile: Rect,
  level: number,
  reach: number,
  scratch: Int32Array,
): void {
  for (let word = 0; word < 4; word++) {
    const start = tile.x + WORD_STARTS[word];
    const inside = bitRange(-start, plan.width - start);
    for (let row = -reach, y = tile.y - reach; row < tile.height + reach; row++, y++) {
      scratch[stripAt(level, row) + word] &= y >= 0 && y < plan.height ? inside : 0;
    }
  }
}

/** Does what the kernel's `scatter` does. */
export function scatterBorder(
  board: Board,
  source: number,
  tile: Rect,
  level: number,
  scratch: Int32Array,
): number {
  const { width, stride } = board.plan;
  const first = tile.x >> 5;
  // The end of a row may still hold cells from the lane layout, and must count as empty.
  const count = tile.x + tile.width === width ? stride - first : 3;
  let slab = board.slabs[0];
  let changedRows = 0;
  scratch.fill(0, CHANGED_COLUMNS, ANY_ALIVE + 1);
  for (let row = 0, y = tile.y; row < tile.height; row++, y++) {
    if (y < slab.from || y >= slab.to) slab = board.slabOf(y);
    const old = slab.at(source, y) + first;
    const to = slab.at(source ^ 1, y) + first;
    const from = stripAt(level, row);
    for (let word = 0; word < count; word++) {
      const cells =
        32 * word < tile.width
          ? ownWord(scratch, from, word) & bitRange(0, tile.width - 32 * word)
          : 0;
      const change = word < 3 ? cells ^ slab.words[old + word] : 0;
      slab.words[to + word] = cells;
      scratch[ANY_ALIVE] |= cells;
      if (change === 0) continue;
      scratch[CHANGED_COLUMNS + word] |= change;
      changedRows |= 1 << row;
    }
  }
  return changedRows;
}

/** One of the three packed words that the tile has in the strip's row at `at`. */
function ownWord(scratch: Int32Array, at: number, word: number): number {
  const low = scratch[at + word];
  const high = scratch[at + word + 1];
  if (word === 0) return (low >>> 8) | (high << 24);
  return word === 1 ? ((low >>> 8) & 0xffff) | ((high >>> 8) << 16) : (low >>> 24) | (high << 8);
}

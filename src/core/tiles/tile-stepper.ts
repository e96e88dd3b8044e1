import { lowBits, lowestBit, readBits } from '../bits.ts';
import type { Board } from '../board/board.ts';
import { wrap } from '../geometry.ts';
import { LONGEST_PASS, TILE_HEIGHT, TILE_WIDTH, type TileMap } from './tile-map.ts';
import type { TileKernel } from './tile-source.ts';

/** Where the four words of a strip's row start, in cells from the tile's left edge. */
const WORD_STARTS = [-8, 24, 40, 72];
/** One row more than the longest pass needs, since the kernel takes rows in pairs. */
const STRIP_WORDS = 4 * (TILE_HEIGHT + 2 * LONGEST_PASS + 1);

/** The word at which a row lies in the strip for some generation of a pass. Row 0 is the tile's first. */
function stripAt(level: number, row: number): number {
  return 4 + level * STRIP_WORDS + 4 * (row + LONGEST_PASS);
}

/** A word with the bits from `from` up to `to` set, as far as it has them. */
function bitRange(from: number, to: number): number {
  const below = (count: number): number => (count <= 0 ? 0 : lowBits(Math.min(32, count)));
  return below(to) & ~below(from);
}

/**
 * Takes one tile of a packed board through a pass: copies it into a strip along with the cells
 * around it, runs the generations there, writes it to the other buffer and wakes what it disturbed.
 */
export class TileStepper {
  readonly #board: Board;
  readonly #map: TileMap;
  readonly #kernel: TileKernel;
  readonly #strips: Int32Array;
  // The tile in hand.
  #left = 0;
  #top = 0;
  #width = 0;
  #height = 0;

  constructor(board: Board, map: TileMap, module: object) {
    this.#board = board;
    this.#map = map;
    this.#kernel = new WebAssembly.Instance(module).exports as never;
    this.#strips = new Int32Array(this.#kernel.memory.buffer);
  }

  /** Advances a tile of buffer `source` by `length` generations. */
  step(column: number, row: number, source: number, length: number): void {
    const { width, height, edges } = this.#board.plan;
    const left = (this.#left = column * TILE_WIDTH);
    const top = (this.#top = row * TILE_HEIGHT);
    this.#width = Math.min(TILE_WIDTH, width - left);
    const rows = (this.#height = Math.min(TILE_HEIGHT, height - top));
    const atSide = left === 0 || left + TILE_WIDTH + 8 > width;
    const atDeadEdge = edges === 'dead' && (atSide || top === 0 || top + rows + length > height);

    this.#gather(source, length, atSide);
    for (let level = 1; level <= length; level++) {
      const spare = length - level;
      const above = 4 * stripAt(level - 1, -spare - 1);
      this.#kernel.step(above, above + 16 * (rows + 2 * spare), 4 * stripAt(level, -spare));
      if (atDeadEdge) this.#killOutside(level, spare);
    }
    this.#scatter(row * this.#map.columns + column, source, length);
  }

  /** Records the populations of the tile just stepped, and adds their changes to `changes`. */
  count(tile: number, length: number, changes: Float64Array, first: number): void {
    const strips = this.#strips;
    const { populations } = this.#map;
    for (let word = 0; word < 4; word++) {
      const [from, to] = word < 2 ? [0, Math.min(48, this.#width)] : [48, this.#width];
      strips[word] = bitRange(from - WORD_STARTS[word], to - WORD_STARTS[word]);
    }
    for (let level = 1; level <= length; level++) {
      const population = this.#kernel.count(
        4 * stripAt(level, 0),
        4 * stripAt(level, this.#height),
      );
      const index = tile * LONGEST_PASS + level - 1;
      changes[first + level - 1] += population - populations[index];
      populations[index] = population;
    }
  }

  #gather(source: number, length: number, atSide: boolean): void {
    const board = this.#board;
    const { height, stride, edges } = board.plan;
    const strips = this.#strips;
    const bottom = this.#top + this.#height + length;
    let to = stripAt(0, -length);
    for (let y = this.#top - length; y < bottom;) {
      const inside = y >= 0 && y < height;
      if (!inside && edges === 'dead') {
        strips.fill(0, to, (to += 4));
        y++;
        continue;
      }
      const wrapped = inside ? y : wrap(y, height);
      const slab = board.slabOf(wrapped);
      const { words } = slab;
      const rows = Math.min(bottom - y, slab.to - wrapped);
      const end = to + 4 * rows;
      let at = slab.at(source, wrapped);
      y += rows;
      if (atSide) {
        for (; to < end; to += 4, at += stride) {
          for (let word = 0; word < 4; word++) {
            strips[to + word] = this.#readOverEdge(words, at, this.#left + WORD_STARTS[word]);
          }
        }
        continue;
      }
      for (at += this.#left >> 5; to < end; to += 4, at += stride) {
        const first = words[at];
        const second = words[at + 1];
        const third = words[at + 2];
        strips[to] = (words[at - 1] >>> 24) | (first << 8);
        strips[to + 1] = (first >>> 24) | (second << 8);
        strips[to + 2] = (second >>> 8) | (third << 24);
        strips[to + 3] = (third >>> 8) | (words[at + 3] << 24);
      }
    }
  }

  /** 32 cells of a row from cell `x` on, which may lie partly or wholly off the board. */
  #readOverEdge(words: Int32Array, at: number, x: number): number {
    const { width, edges } = this.#board.plan;
    const start = x < 0 ? x + width : x >= width ? x - width : x;
    const count = Math.min(32, width - start);
    const wraps = edges === 'wrap';
    const before = wraps || start === x ? readBits(words, at, start, count) : 0;
    return count < 32 && (wraps || x < 0)
      ? before | (readBits(words, at, 0, 32 - count) << count)
      : before;
  }

  #killOutside(level: number, spare: number): void {
    const { width, height } = this.#board.plan;
    for (let word = 0; word < 4; word++) {
      const start = this.#left + WORD_STARTS[word];
      const inside = bitRange(-start, width - start);
      for (let row = -spare, y = this.#top - spare; row < this.#height + spare; row++, y++) {
        this.#strips[stripAt(level, row) + word] &= y >= 0 && y < height ? inside : 0;
      }
    }
  }

  #scatter(tile: number, source: number, length: number): void {
    const board = this.#board;
    const { stride } = board.plan;
    const strips = this.#strips;
    const [left, top, width] = [this.#left, this.#top, this.#width];
    const isLast = left + width === board.plan.width;
    const firstMask = bitRange(0, width);
    const secondMask = bitRange(0, width - 32);
    const thirdMask = bitRange(0, width - 64);
    let live = 0;
    // Which columns and which rows changed.
    let firstChanges = 0;
    let secondChanges = 0;
    let thirdChanges = 0;
    let changedRows = 0;

    let from = stripAt(length, 0);
    for (let row = 0; row < this.#height;) {
      const slab = board.slabOf(top + row);
      const { words } = slab;
      const end = Math.min(this.#height, slab.to - top);
      let old = slab.at(source, top + row) + (left >> 5);
      let to = slab.at(source ^ 1, top + row) + (left >> 5);
      for (; row < end; row++, from += 4, old += stride, to += stride) {
        const first = ((strips[from] >>> 8) | (strips[from + 1] << 24)) & firstMask;
        const second =
          (((strips[from + 1] >>> 8) & 0xffff) | ((strips[from + 2] >>> 8) << 16)) & secondMask;
        const third = ((strips[from + 2] >>> 24) | (strips[from + 3] << 8)) & thirdMask;
        const firstChange = first ^ words[old];
        const secondChange = (second ^ words[old + 1]) & secondMask;
        const thirdChange = (third ^ words[old + 2]) & thirdMask;
        firstChanges |= firstChange;
        secondChanges |= secondChange;
        thirdChanges |= thirdChange;
        changedRows |= Number((firstChange | secondChange | thirdChange) !== 0) << row;
        live |= first | second | third;
        // The end of a row may still hold cells from the lane layout, and must count as empty.
        if (isLast) for (let word = 1; word < stride - (left >> 5); word++) words[to + word] = 0;
        words[to] = first;
        if (width > 32) words[to + 1] = second;
        if (width > 64) words[to + 2] = third;
      }
    }

    this.#map.occupied[tile] = Number(live !== 0);
    if (changedRows === 0) return;
    const west = firstChanges !== 0 ? lowestBit(firstChanges) : secondChanges !== 0 ? 32 : 64;
    const east = thirdChanges !== 0 ? 96 - Math.clz32(thirdChanges) : secondChanges !== 0 ? 64 : 32;
    this.#map.wake(
      source ^ 1,
      left + west - length,
      top + lowestBit(changedRows) - length,
      left + east + length,
      top + 32 - Math.clz32(changedRows) + length,
    );
  }
}

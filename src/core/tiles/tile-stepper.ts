import { lowestBit } from '../bits.ts';
import type { Board, Slab } from '../board/board.ts';
import type { Rect } from '../geometry.ts';
import { instantiate } from '../kernels/simd.ts';
import { gatherBorder, killOutside, scatterBorder } from './border-tiles.ts';
import {
  ANY_ALIVE,
  bitRange,
  CHANGED_COLUMNS,
  OWN_CELLS,
  SCRATCH_WORDS,
  stripAt,
  WORD_STARTS,
} from './strip.ts';
import { LONGEST_PASS, TILE_HEIGHT, TILE_WIDTH, type TileMap } from './tile-map.ts';
import type { TileKernel } from './tile-source.ts';

/** Takes the tiles whose first row lies in one slab through a pass, one at a time. */
export class TileStepper {
  readonly #board: Board;
  readonly #slab: Slab;
  readonly #map: TileMap;
  readonly #kernel: TileKernel;
  readonly #scratch: Int32Array;
  /** The scratch memory's address, in bytes. */
  readonly #base: number;
  readonly #tile = { x: 0, y: 0, width: 0, height: 0 };

  /** `seat` tells this thread's scratch memory from the others'. */
  constructor(board: Board, slab: Slab, map: TileMap, module: object, seat: number) {
    this.#board = board;
    this.#slab = slab;
    this.#map = map;
    this.#kernel = instantiate(module, slab.memory) as TileKernel;
    this.#scratch = slab.scratch.subarray(seat * SCRATCH_WORDS, (seat + 1) * SCRATCH_WORDS);
    this.#base = this.#scratch.byteOffset;
  }

  /**
   * Advances a tile's rows from `top` up to `bottom`, from buffer `source` into the other, and
   * wakes whatever they disturbed.
   */
  step(
    column: number,
    row: number,
    top: number,
    bottom: number,
    source: number,
    length: number,
  ): void {
    const board = this.#board;
    const slab = this.#slab;
    const kernel = this.#kernel;
    const scratch = this.#scratch;
    const tile = this.#tile;
    const { width, height, edges } = board.plan;
    const x = (tile.x = column * TILE_WIDTH);
    const y = (tile.y = row * TILE_HEIGHT + top);
    const rows = bottom - top;
    tile.width = Math.min(TILE_WIDTH, width - x);
    tile.height = Math.min(rows, height - y);
    const atBorder =
      x === 0 ||
      x + TILE_WIDTH + 8 > width ||
      y - length < slab.from ||
      y + rows + length > slab.to;

    if (atBorder) gatherBorder(board, source, tile, length, scratch);
    else {
      const from = 4 * slab.at(source, y - length) + (x >> 3);
      kernel.gather(this.#address(0, -length), this.#address(0, rows + length), from);
    }
    for (let level = 1; level <= length; level++) {
      const reach = length - level;
      const above = this.#address(level - 1, -reach - 1);
      kernel.step(above, above + 16 * (tile.height + 2 * reach), this.#address(level, -reach));
      if (atBorder && edges === 'dead') killOutside(board, tile, level, reach, scratch);
    }
    const changedRows = atBorder
      ? scatterBorder(board, source, tile, length, scratch)
      : kernel.scatter(
          this.#address(length, 0),
          rows,
          4 * slab.at(source, y) + (x >> 3),
          4 * slab.at(source ^ 1, y) + (x >> 3),
          this.#base,
        );

    const index = row * this.#map.columns + column;
    if (scratch[ANY_ALIVE] !== 0) this.#map.occupied[index] = 1;
    else if (rows === TILE_HEIGHT) this.#map.occupied[index] = 0;
    if (changedRows !== 0) this.#wakeAround(tile, changedRows, source ^ 1, length);
  }

  /** Records the populations of the tile just stepped, and adds their changes to `changes`. */
  count(index: number, length: number, changes: Float64Array, first: number): void {
    const { width, height } = this.#tile;
    const { populations } = this.#map;
    for (let word = 0; word < 4; word++) {
      const start = WORD_STARTS[word];
      this.#scratch[OWN_CELLS + word] =
        word < 2
          ? bitRange(-start, Math.min(48, width) - start)
          : bitRange(48 - start, width - start);
    }
    for (let level = 1; level <= length; level++) {
      const population = this.#kernel.count(
        this.#address(level, 0),
        this.#address(level, height),
        this.#base,
      );
      const at = index * LONGEST_PASS + level - 1;
      changes[first + level - 1] += population - populations[at];
      populations[at] = population;
    }
  }

  #address(level: number, row: number): number {
    return this.#base + 4 * stripAt(level, row);
  }

  #wakeAround({ x, y }: Rect, changedRows: number, buffer: number, reach: number): void {
    const first = this.#scratch[CHANGED_COLUMNS];
    const third = this.#scratch[CHANGED_COLUMNS + 2];
    // A change in the middle word is out of the neighbours' reach, so its exact place does not matter.
    const west = first === 0 ? 32 : lowestBit(first);
    const east = Math.min(this.#tile.width, third === 0 ? 64 : 96 - Math.clz32(third));
    const north = lowestBit(changedRows);
    const south = 32 - Math.clz32(changedRows);
    this.#map.wake(
      buffer,
      x + west - reach,
      y + north - reach,
      x + east + reach,
      y + south + reach,
    );
  }
}

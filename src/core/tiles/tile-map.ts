import { wrap, type Rect, type Shape } from '../geometry.ts';
import { AwakeTiles, QUARTER_ROWS } from './awake-tiles.ts';

export const TILE_WIDTH = 96;
export const TILE_HEIGHT = 4 * QUARTER_ROWS;
/** Generations in a full pass, so that periods 1, 2, 3 and 6 all look still. */
export const LONGEST_PASS = 6;

/**
 * Which tiles of a board must be computed in the next pass. A tile sleeps while nothing within
 * reach of it changed in the last pass: it would only come out the same again, and both buffers
 * hold that already.
 */
export class TileMap {
  readonly memory: SharedArrayBuffer;
  readonly columns: number;
  readonly rows: number;
  readonly count: number;
  /** For a pass that reads buffer 0, and for one that reads buffer 1. */
  readonly awake: readonly AwakeTiles[];
  /** Tiles that may have a live cell. */
  readonly occupied: Uint8Array;
  /** Each tile's population at each generation of its last pass, while populations are wanted. */
  readonly populations: Uint16Array;
  readonly #board: Shape;

  constructor(board: Shape, memory?: SharedArrayBuffer) {
    this.#board = board;
    this.columns = Math.ceil(board.width / TILE_WIDTH);
    this.rows = Math.ceil(board.height / TILE_HEIGHT);
    const count = (this.count = this.columns * this.rows);
    const awakeBytes = AwakeTiles.byteLength(this.columns, this.rows);
    this.memory = memory ?? new SharedArrayBuffer(2 * awakeBytes + (2 * LONGEST_PASS + 1) * count);
    this.awake = [0, awakeBytes].map(
      (offset) => new AwakeTiles(this.columns, this.rows, this.memory, offset),
    );
    this.populations = new Uint16Array(this.memory, 2 * awakeBytes, LONGEST_PASS * count);
    this.occupied = new Uint8Array(this.memory, 2 * awakeBytes + this.populations.byteLength);
  }

  clear(): void {
    for (const awake of this.awake) awake.setAll(false);
    this.occupied.fill(0);
  }

  /** Wakes the tiles under the cells from (`left`, `top`) up to (`right`, `bottom`). */
  wake(buffer: number, left: number, top: number, right: number, bottom: number): void {
    const { width, height, edges } = this.#board;
    if (edges === 'dead') {
      left = Math.max(0, left);
      top = Math.max(0, top);
      right = Math.min(width, right);
      bottom = Math.min(height, bottom);
    }
    const awake = this.awake[buffer];
    for (let y = top; y < bottom;) {
      const wrappedY = wrap(y, height);
      const row = (wrappedY / TILE_HEIGHT) | 0;
      const tileTop = row * TILE_HEIGHT;
      const rows = Math.min(bottom - y, Math.min(height, tileTop + TILE_HEIGHT) - wrappedY);
      for (let x = left; x < right;) {
        const wrappedX = wrap(x, width);
        const column = (wrappedX / TILE_WIDTH) | 0;
        awake.add(column, row, wrappedY - tileTop, wrappedY - tileTop + rows);
        x += Math.min(width, (column + 1) * TILE_WIDTH) - wrappedX;
      }
      y += rows;
    }
  }

  /** Wakes whatever a change to these cells could reach in a pass. */
  wakeAround(buffer: number, { x, y, width, height }: Rect): void {
    const reach = LONGEST_PASS;
    const [left, top] = [wrap(x, this.#board.width), wrap(y, this.#board.height)];
    this.wake(buffer, left - reach, top - reach, left + width + reach, top + height + reach);
  }

  wakeAll(buffer: number): void {
    this.awake[buffer].setAll(true);
  }

  /** Wakes all but empty space. */
  wakeOccupied(buffer: number): void {
    const { occupied, columns } = this;
    for (let tile = occupied.indexOf(1); tile >= 0; tile = occupied.indexOf(1, tile + 1)) {
      const [x, y] = [(tile % columns) * TILE_WIDTH, Math.floor(tile / columns) * TILE_HEIGHT];
      this.wakeAround(buffer, { x, y, width: TILE_WIDTH, height: TILE_HEIGHT });
    }
  }
}

import { wrap, type Edges, type Rect, type Size } from '../geometry.ts';

export const TILE_WIDTH = 96;
export const TILE_HEIGHT = 32;
/** Generations in a full pass, so that periods 1, 2, 3 and 6 all look still. */
export const LONGEST_PASS = 6;

/**
 * Which tiles of a board must be computed in the next pass. A tile sleeps while nothing within
 * reach of it changed in the last pass: it would only come out the same again, and both buffers
 * hold that already. The threads share the map, and only ever race to set the same flag.
 */
export class TileMap {
  readonly memory: SharedArrayBuffer;
  readonly columns: number;
  readonly rows: number;
  readonly count: number;
  /** For a pass that reads buffer 0, and for one that reads buffer 1. */
  readonly awake: readonly Uint8Array[];
  /** The same for whole rows of tiles. */
  readonly rowAwake: readonly Uint8Array[];
  /** Tiles that may have a live cell. */
  readonly occupied: Uint8Array;
  /** Each tile's population at each generation of its last pass, while populations are wanted. */
  readonly populations: Uint16Array;
  readonly #board: Size & { readonly edges: Edges };

  constructor(board: Size & { readonly edges: Edges }, memory?: SharedArrayBuffer) {
    this.#board = board;
    this.columns = Math.ceil(board.width / TILE_WIDTH);
    this.rows = Math.ceil(board.height / TILE_HEIGHT);
    const count = (this.count = this.columns * this.rows);
    this.memory = memory ?? new SharedArrayBuffer((2 * LONGEST_PASS + 3) * count + 2 * this.rows);
    this.populations = new Uint16Array(this.memory, 0, LONGEST_PASS * count);
    let offset = this.populations.byteLength;
    const flags = (length: number): Uint8Array =>
      new Uint8Array(this.memory, (offset += length) - length, length);
    this.awake = [flags(count), flags(count)];
    this.rowAwake = [flags(this.rows), flags(this.rows)];
    this.occupied = flags(count);
  }

  clear(): void {
    for (const flags of [...this.awake, ...this.rowAwake, this.occupied]) flags.fill(0);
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
      const wrappedY = y >= 0 && y < height ? y : wrap(y, height);
      const row = (wrappedY / TILE_HEIGHT) | 0;
      this.rowAwake[buffer][row] = 1;
      for (let x = left; x < right;) {
        const wrappedX = x >= 0 && x < width ? x : wrap(x, width);
        const column = (wrappedX / TILE_WIDTH) | 0;
        awake[row * this.columns + column] = 1;
        x += Math.min(width, (column + 1) * TILE_WIDTH) - wrappedX;
      }
      y += Math.min(height, (row + 1) * TILE_HEIGHT) - wrappedY;
    }
  }

  /** Wakes whatever a change to these cells could reach in a pass. */
  wakeAround(buffer: number, { x, y, width, height }: Rect): void {
    const reach = LONGEST_PASS;
    const [left, top] = [wrap(x, this.#board.width), wrap(y, this.#board.height)];
    this.wake(buffer, left - reach, top - reach, left + width + reach, top + height + reach);
  }

  wakeAll(buffer: number): void {
    this.awake[buffer].fill(1);
    this.rowAwake[buffer].fill(1);
  }

  /** Wakes all but empty space. */
  wakeOccupied(buffer: number): void {
    const { occupied, columns } = this;
    for (let tile = occupied.indexOf(1); tile >= 0; tile = occupied.indexOf(1, tile + 1)) {
      const [x, y] = [(tile % columns) * TILE_WIDTH, Math.floor(tile / columns) * TILE_HEIGHT];
      this.wake(
        buffer,
        x - LONGEST_PASS,
        y - LONGEST_PASS,
        x + TILE_WIDTH + LONGEST_PASS,
        y + TILE_HEIGHT + LONGEST_PASS,
      );
    }
  }

  countAwake(buffer: number): number {
    const awake = this.awake[buffer];
    let count = 0;
    for (let row = 0; row < this.rows; row++) {
      if (this.rowAwake[buffer][row] === 0) continue;
      for (let tile = row * this.columns; tile < (row + 1) * this.columns; tile++)
        count += awake[tile];
    }
    return count;
  }
}

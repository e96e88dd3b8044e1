import { rowsOf, type BitmapBlock } from '../bands.ts';
import { forEachWord } from '../bits.ts';
import type { Rect } from '../geometry.ts';
import type { Board } from './board.ts';

/** A private copy of one generation of a board, in whichever layout the board then had. */
export class Snapshot {
  /** −1 while it holds nothing. */
  generation = -1;
  inLanes = false;
  readonly #board: Board;
  readonly #slabs: Int32Array[];
  /** Where the last comparison failed, and so where the next most likely will. */
  #suspectRow = 0;

  constructor(board: Board) {
    this.#board = board;
    this.#slabs = board.slabs.map(
      ({ from, to }) => new Int32Array((to - from) * board.plan.stride),
    );
  }

  take(generation: number): void {
    const board = this.#board;
    for (const slab of board.slabs) {
      this.#slabs[slab.index].set(slab.rows(board.current, slab.from, slab.to));
    }
    this.inLanes = board.inLanes;
    this.generation = generation;
  }

  /** Adds the cells that are alive on the board now. */
  include(): void {
    const board = this.#board;
    this.#convert(board.inLanes);
    for (const slab of board.slabs) {
      const [now, kept] = [slab.rows(board.current, slab.from, slab.to), this.#slabs[slab.index]];
      for (let at = 0; at < kept.length; at++) kept[at] |= now[at];
    }
  }

  /** Its own rows, packed, to be read or changed. */
  packedRows(): Int32Array[] {
    this.#convert(false);
    return Array.from({ length: this.#board.plan.height }, (_, y) => this.#row(y));
  }

  restore(): void {
    const board = this.#board;
    for (const slab of board.slabs) {
      slab.words.set(this.#slabs[slab.index], slab.at(board.current, slab.from));
    }
    board.inLanes = this.inLanes;
  }

  /** Restores only the cells that differ, and tells of them. Both must have packed rows. */
  patch(changed: (rect: Rect) => void): void {
    const { stride } = this.#board.plan;
    for (const slab of this.#board.slabs) {
      const [now, kept] = [
        slab.rows(this.#board.current, slab.from, slab.to),
        this.#slabs[slab.index],
      ];
      for (let at = 0; at < kept.length; at++) {
        if (now[at] === kept[at]) continue;
        now[at] = kept[at];
        changed({
          x: 32 * (at % stride),
          y: slab.from + Math.floor(at / stride),
          width: 32,
          height: 1,
        });
      }
    }
  }

  /** Whether the board has exactly these cells now. */
  matches(): boolean {
    const { height } = this.#board.plan;
    const sameLayout = this.#board.inLanes === this.inLanes;
    for (let count = 0, y = this.#suspectRow; count < height; count++, y = (y + 1) % height) {
      if (sameLayout ? this.#sameWords(y) : this.#sameCells(y)) continue;
      this.#suspectRow = y;
      return false;
    }
    return true;
  }

  readRow(y: number, packed: Int32Array): void {
    this.#board.layout(this.inLanes).read(this.#row(y), 0, packed);
  }

  /** Fills in rows of a snapshot that has never been taken. */
  paint(block: BitmapBlock): void {
    const { width } = this.#board.plan;
    for (const [y, row] of rowsOf(block)) {
      const words = this.#row(y);
      forEachWord(row, width, (x, bits) => (words[x >>> 5] = bits));
    }
  }

  #row(y: number): Int32Array {
    const { stride } = this.#board.plan;
    const { index, from } = this.#board.slabOf(y);
    return this.#slabs[index].subarray((y - from) * stride, (y - from + 1) * stride);
  }

  #convert(inLanes: boolean): void {
    if (inLanes === this.inLanes) return;
    const board = this.#board;
    const row = board.newRow();
    for (let y = 0; y < board.plan.height; y++) {
      this.readRow(y, row);
      board.layout(inLanes).write(this.#row(y), 0, row);
    }
    this.inLanes = inLanes;
  }

  #sameWords(y: number): boolean {
    const { stride } = this.#board.plan;
    const slab = this.#board.slabOf(y);
    const [now, kept] = [slab.words, this.#slabs[slab.index]];
    const nowAt = slab.at(this.#board.current, y);
    const keptAt = (y - slab.from) * stride;
    for (let word = 0; word < stride; word++) {
      if (now[nowAt + word] !== kept[keptAt + word]) return false;
    }
    return true;
  }

  #sameCells(y: number): boolean {
    const [now, kept] = [this.#board.newRow(), this.#board.newRow()];
    this.#board.readRow(y, now);
    this.readRow(y, kept);
    return now.every((word, index) => word === kept[index]);
  }
}

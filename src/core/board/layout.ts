import { orBits, readBits, transpose32, wordsFor } from '../bits.ts';

/** How the cells of one row lie in memory. Bits that hold no cell are always zero. */
export interface Layout {
  /** The bit of the row that holds cell `x`. */
  bitOf(x: number): number;
  /** Copies the row at word `at` into a packed row. */
  read(words: Int32Array, at: number, packed: Int32Array): void;
  /** Replaces the row at word `at` with a packed row. */
  write(words: Int32Array, at: number, packed: Int32Array): void;
}

/** Cells in reading order, 32 to a word. */
export class PackedLayout implements Layout {
  readonly #rowWords: number;

  constructor(rowWords: number) {
    this.#rowWords = rowWords;
  }

  bitOf(x: number): number {
    return x;
  }

  read(words: Int32Array, at: number, packed: Int32Array): void {
    for (let word = 0; word < packed.length; word++) packed[word] = words[at + word];
  }

  write(words: Int32Array, at: number, packed: Int32Array): void {
    words.set(packed, at);
    words.fill(0, at + packed.length, at + this.#rowWords);
  }
}

/**
 * A row cut into one run of consecutive cells for each bit (lane) of a vector. Run j lies in
 * lane j of the row's vectors, so a cell's neighbours are the same lane of the vectors on either
 * side, and a kernel needs no shifts.
 */
export class LaneLayout implements Layout {
  readonly lanes: number;
  readonly vectors: number;
  /** This many runs have a cell in every vector. The others have none in the last. */
  readonly longRuns: number;
  readonly #block = new Int32Array(32);

  constructor(width: number, lanes: number) {
    this.lanes = lanes;
    this.vectors = Math.ceil(width / lanes);
    this.longRuns = width - lanes * (this.vectors - 1);
  }

  /** A vector with the lanes of the long runs set. */
  longRunMask(): Int32Array {
    const mask = new Int32Array(wordsFor(this.lanes));
    for (let lane = 0; lane < this.longRuns; lane++) orBits(mask, 0, lane, 1);
    return mask;
  }

  bitOf(x: number): number {
    const lane =
      x < this.longRuns * this.vectors
        ? Math.floor(x / this.vectors)
        : Math.floor((x - this.longRuns) / (this.vectors - 1));
    return (x - this.#startOf(lane)) * this.lanes + lane;
  }

  read(words: Int32Array, at: number, packed: Int32Array): void {
    const block = this.#block;
    const vectorWords = this.lanes >> 5;
    packed.fill(0);
    for (let vector = 0; vector < this.vectors; vector += 32) {
      const count = Math.min(32, this.vectors - vector);
      for (let word = 0; word < vectorWords; word++) {
        const first = at + vector * vectorWords + word;
        let any = 0;
        for (let i = 0; i < count; i++) any |= block[i] = words[first + i * vectorWords];
        if (any === 0) continue;
        for (let i = count; i < 32; i++) block[i] = 0;
        transpose32(block);
        for (let i = 0; i < 32; i++) {
          if (block[i] !== 0) orBits(packed, 0, this.#startOf(word * 32 + i) + vector, block[i]);
        }
      }
    }
  }

  write(words: Int32Array, at: number, packed: Int32Array): void {
    const block = this.#block;
    const vectorWords = this.lanes >> 5;
    for (let vector = 0; vector < this.vectors; vector += 32) {
      const count = Math.min(32, this.vectors - vector);
      for (let word = 0; word < vectorWords; word++) {
        let any = 0;
        let start = this.#startOf(word * 32);
        for (let i = 0; i < 32; i++) {
          const length = word * 32 + i < this.longRuns ? this.vectors : this.vectors - 1;
          const cells = Math.min(32, length - vector);
          any |= block[i] = cells === 0 ? 0 : readBits(packed, 0, start + vector, cells);
          start += length;
        }
        if (any !== 0) transpose32(block);
        const first = at + vector * vectorWords + word;
        for (let i = 0; i < count; i++) words[first + i * vectorWords] = block[i];
      }
    }
  }

  #startOf(lane: number): number {
    return lane * (this.vectors - 1) + Math.min(lane, this.longRuns);
  }
}

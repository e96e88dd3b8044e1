import type { Band } from '../bands.ts';
import { wordsFor } from '../bits.ts';
import { LaneLayout, PackedLayout, type Layout } from './layout.ts';
import { MARGIN_WORDS, slabBytes, type BoardPlan } from './plan.ts';

/** A WebAssembly memory, or a plain shared buffer in the same shape. */
export interface SharedMemory {
  readonly buffer: ArrayBufferLike;
}

/** What a thread needs to attach to a board. It can be posted to a worker without copying. */
export interface BoardHandle {
  readonly plan: BoardPlan;
  readonly memories: readonly SharedMemory[];
  readonly state: Int32Array;
}

const CURRENT = 0;
const IN_LANES = 1;

export function newBoardState(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(8));
}

/** The rows of a board that share one memory. */
export class Slab implements Band {
  readonly index: number;
  readonly from: number;
  readonly to: number;
  readonly memory: SharedMemory;
  readonly words: Int32Array;
  /** The memory after both buffers, for the threads' own use. */
  readonly scratch: Int32Array;
  readonly #stride: number;

  constructor({ plan, memories }: BoardHandle, index: number) {
    this.index = index;
    this.from = plan.slabs[index].from;
    this.to = plan.slabs[index].to;
    this.memory = memories[index];
    this.words = new Int32Array(this.memory.buffer);
    this.#stride = plan.stride;
    this.scratch = this.words.subarray(slabBytes(plan, this) / 4);
  }

  /** The word at which row `y` starts in a buffer. Rows `from - 1` and `to` are the ghost rows. */
  at(buffer: number, y: number): number {
    return MARGIN_WORDS + (buffer * (this.to - this.from + 2) + y - this.from + 1) * this.#stride;
  }

  rows(buffer: number, from: number, to: number): Int32Array {
    return this.words.subarray(this.at(buffer, from), this.at(buffer, to));
  }
}

/** One thread's view of the two shared buffers, 0 and 1, that hold a board. */
export class Board {
  readonly plan: BoardPlan;
  readonly slabs: readonly Slab[];
  readonly #state: Int32Array;
  readonly #packed: Layout;
  readonly #lanes: Layout;

  constructor(handle: BoardHandle) {
    const { plan } = handle;
    this.plan = plan;
    this.slabs = plan.slabs.map((_, index) => new Slab(handle, index));
    this.#state = handle.state;
    this.#packed = new PackedLayout(plan.stride);
    // With one cell to a lane, the two layouts are the same.
    const isPacked = plan.lanes === 0 || plan.lanes === plan.width;
    this.#lanes = isPacked ? this.#packed : new LaneLayout(plan.width, plan.lanes);
  }

  /** The buffer that holds the present generation. */
  get current(): number {
    return this.#state[CURRENT];
  }

  swapBuffers(times: number): void {
    this.#state[CURRENT] ^= times & 1;
  }

  /** Whether rows are in the vector kernel's layout at present, or packed. */
  get inLanes(): boolean {
    return this.#state[IN_LANES] === 1;
  }

  set inLanes(value: boolean) {
    this.#state[IN_LANES] = Number(value);
  }

  layout(inLanes: boolean = this.inLanes): Layout {
    return inLanes ? this.#lanes : this.#packed;
  }

  slabOf(y: number): Slab {
    if (this.slabs.length === 1) return this.slabs[0];
    return this.slabs[Math.ceil(((y + 1) * this.slabs.length) / this.plan.height) - 1];
  }

  /** Visits the part of a range of rows that lies in each slab. */
  forEachSlab(
    from: number,
    to: number,
    visit: (slab: Slab, from: number, to: number) => void,
  ): void {
    for (let y = from; y < to;) {
      const slab = this.slabOf(y);
      const end = Math.min(to, slab.to);
      visit(slab, y, end);
      y = end;
    }
  }

  newRow(): Int32Array {
    return new Int32Array(wordsFor(this.plan.width));
  }

  readRow(y: number, packed: Int32Array): void {
    const slab = this.slabOf(y);
    this.layout().read(slab.words, slab.at(this.current, y), packed);
  }

  writeRow(y: number, packed: Int32Array): void {
    const slab = this.slabOf(y);
    this.layout().write(slab.words, slab.at(this.current, y), packed);
  }

  getCell(x: number, y: number): boolean {
    const slab = this.slabOf(y);
    const bit = this.layout().bitOf(x);
    return ((slab.words[slab.at(this.current, y) + (bit >>> 5)] >>> bit) & 1) === 1;
  }

  setCell(x: number, y: number, alive: boolean): void {
    const slab = this.slabOf(y);
    const bit = this.layout().bitOf(x);
    const index = slab.at(this.current, y) + (bit >>> 5);
    slab.words[index] = (slab.words[index] & ~(1 << bit)) | (Number(alive) << bit);
  }

  /**
   * After rows of a slab were written, copies its first or last row, if among them, to the ghost
   * row of the slab next to it. A lone slab is its own neighbour, which makes the torus.
   */
  shareEdgeRows(slab: Slab, buffer: number, from: number, to: number): void {
    const { edges, height } = this.plan;
    if (from === slab.from && (from > 0 || edges === 'wrap')) {
      const above = this.slabs[(slab.index || this.slabs.length) - 1];
      this.#copyRow(slab, slab.at(buffer, from), above, above.at(buffer, above.to));
    }
    if (to === slab.to && (to < height || edges === 'wrap')) {
      const below = this.slabs[to < height ? slab.index + 1 : 0];
      this.#copyRow(slab, slab.at(buffer, to - 1), below, below.at(buffer, below.from - 1));
    }
  }

  refreshGhostRows(): void {
    for (const slab of this.slabs) this.shareEdgeRows(slab, this.current, slab.from, slab.to);
  }

  #copyRow(source: Slab, from: number, target: Slab, to: number): void {
    const { stride } = this.plan;
    const [read, written] = [source.words, target.words];
    // A short loop beats the fixed cost of the built-in copy, which tiny boards would feel.
    if (stride > 64) written.set(read.subarray(from, from + stride), to);
    else for (let word = 0; word < stride; word++) written[to + word] = read[from + word];
  }
}

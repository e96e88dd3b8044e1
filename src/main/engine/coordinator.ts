import { emptyBlocks, type Band, type BitmapBlock } from '../../core/bands.ts';
import { newBoardState, type Board } from '../../core/board/board.ts';
import { Painter } from '../../core/board/painter.ts';
import type { Snapshot } from '../../core/board/snapshot.ts';
import { placePattern, type Pattern } from '../../core/pattern.ts';
import type { Soup } from '../../core/soup.ts';
import type { StepJob } from '../../worker/band-loop.ts';
import { Barrier } from '../../worker/barrier.ts';
import { Workplace, type Setup } from '../../worker/workplace.ts';
import { Crew } from './crew.ts';
import { equip } from './kernel-choice.ts';
import { Pace } from './pace.ts';
import type { KernelName, Settings } from './settings.ts';

/** What a board grew from: a soup, or any other board, known by its hash. */
export type Origin =
  | { readonly generation: 0; readonly soup: Soup; readonly seedWasDrawn?: boolean }
  | { readonly generation: number; readonly soup?: undefined; readonly hash: string };

/** Owns a board and its threads: splits each job among them, and swaps the buffers. */
export class Coordinator {
  readonly settings: Settings;
  readonly kernel: KernelName;
  readonly workplace: Workplace;
  readonly board: Board;
  readonly crew: Crew;
  generation = 0;
  /** Unknown once the board has been edited. */
  origin: Origin | undefined;
  /** Time spent stepping, in all. */
  seconds = 0;
  readonly #pace: Pace;
  #scratch = new Uint8Array(new SharedArrayBuffer(0));
  /** A new board is all dead already, and its memory is best left untouched. */
  #untouched = true;

  static async create(settings: Settings): Promise<Coordinator> {
    const { plan, program, memories } = await equip(settings);
    const setup: Setup = {
      board: { plan, memories, state: newBoardState() },
      program,
      barrier: new Barrier().counters,
      threads: Math.max(1, settings.workers),
    };
    const coordinator = new Coordinator(settings, setup);
    if (settings.workers > 0) await coordinator.crew.startPool(setup);
    return coordinator;
  }

  private constructor(settings: Settings, setup: Setup) {
    this.settings = settings;
    this.kernel = setup.program.name;
    this.workplace = new Workplace(setup);
    this.board = this.workplace.board;
    this.crew = new Crew(this.workplace);
    this.#pace = new Pace(settings, this.board.plan);
  }

  /** The board, for reading cells on this thread. */
  view(): Board {
    this.crew.checkIdle();
    return this.board;
  }

  /** The board, for changing cells on this thread. */
  edit(): Board {
    this.#untouched = false;
    this.origin = undefined;
    return this.view();
  }

  async fillSoup(soup: Soup, seedWasDrawn?: boolean): Promise<void> {
    this.edit().inLanes = this.board.plan.lanes > 0;
    this.generation = 0;
    this.origin = { generation: 0, soup, seedWasDrawn };
    await this.crew.run('fillSoup', { ...this.#allRows, soup });
  }

  async fillPattern(pattern: Pattern): Promise<void> {
    const { x, y } = placePattern(pattern, this.settings);
    await pattern.cells.paint(this.clear(x, y));
    this.generation = pattern.generation;
  }

  /** Copies the cells and generation of another board of this size. */
  async fillFrom(source: Coordinator): Promise<void> {
    const painter = this.clear();
    for await (const block of source.bitmapBlocks()) painter.block(block);
    this.generation = source.generation;
  }

  /** Goes back to an earlier generation of the same run. */
  restore(snapshot: Snapshot): void {
    this.view();
    snapshot.restore();
    this.generation = snapshot.generation;
  }

  /** Kills every cell, and returns a painter for new ones, which it moves by an offset. */
  clear(right: number = 0, down: number = 0): Painter {
    if (!this.#untouched) for (const slab of this.view().slabs) slab.words.fill(0);
    this.edit().inLanes = false;
    this.generation = 0;
    return new Painter(this.board, right, down);
  }

  /**
   * Advances by up to `most` generations: as many as take a moment, so that the caller can show
   * progress and stop. Gives the population of each generation that is a multiple of `every`.
   */
  async stepBatch(most: number, every?: number): Promise<Float64Array> {
    if (this.board.plan.lanes > 0 && !this.board.inLanes) {
      await this.crew.run('changeLayout', this.#allRows);
      this.board.inLanes = true;
    }
    this.#untouched = false;
    this.view().refreshGhostRows();

    const generations = this.#pace.nextBatch(most);
    const job: StepJob = {
      generations,
      depth: this.#pace.depth,
      sampling:
        every === undefined ? undefined : { first: every - (this.generation % every), every },
    };
    const start = performance.now();
    const shares = await this.crew.run('stepBands', job);
    const seconds = (performance.now() - start) / 1000;

    this.board.swapBuffers(generations);
    this.generation += generations;
    this.seconds += seconds;
    this.#pace.record(generations, seconds);
    return shares.reduce((sums, share) => sums.map((sum, index) => sum + share[index]));
  }

  async population(): Promise<number> {
    const shares = await this.crew.run('count', this.#allRows);
    return shares.reduce((sum, share) => sum + share);
  }

  /** Streams the board from the top. Each block's bytes are overwritten by the next. */
  async *bitmapBlocks(signal?: AbortSignal): AsyncGenerator<BitmapBlock> {
    for (const block of emptyBlocks(this.settings, (bytes) => this.scratch(bytes))) {
      signal?.throwIfAborted();
      await this.crew.run('exportBitmap', block);
      yield block;
    }
  }

  /** Memory for the workers' results. It is reused, since dropped shared memory lingers. */
  scratch(bytes: number): Uint8Array {
    if (bytes > this.#scratch.length) {
      const size = Math.max(bytes, 2 * this.#scratch.length);
      this.#scratch = new Uint8Array(new SharedArrayBuffer(size));
    }
    return this.#scratch.subarray(0, bytes);
  }

  get #allRows(): Band {
    return { from: 0, to: this.board.plan.height };
  }
}

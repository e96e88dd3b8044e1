import { bandOf } from '../core/bands.ts';
import { Board, type BoardHandle } from '../core/board/board.ts';
import type { Kernel } from '../core/kernels/kernel.ts';
import { TileMap } from '../core/tiles/tile-map.ts';
import type { TileStepper } from '../core/tiles/tile-stepper.ts';
import { Barrier } from './barrier.ts';
import { loadKernel, type KernelProgram } from './kernels.ts';

/** What each thread is given once, when it starts. */
export interface Setup {
  readonly board: BoardHandle;
  readonly program: KernelProgram;
  readonly barrier: Int32Array;
  /** The tile map's memory, if settled regions may be skipped. */
  readonly tiles: SharedArrayBuffer | undefined;
  /** Counts the threads that have started, which gives each a number. */
  readonly seats: Int32Array;
  readonly threads: number;
}

/** More bands than threads lets a fast core make up for a slow one. */
const BANDS_PER_THREAD = 8;

/** One thread's board, kernels and barrier. */
export class Workplace {
  readonly board: Board;
  /** One for each slab. */
  readonly kernels: Kernel[];
  readonly barrier: Barrier;
  readonly threads: number;
  readonly tileMap: TileMap | undefined;
  /** One for each slab, once tiles have been stepped. */
  tileSteppers: TileStepper[] | undefined;
  readonly seat: number;

  constructor(setup: Setup) {
    this.board = new Board(setup.board);
    this.kernels = this.board.slabs.map((slab) => loadKernel(setup.program, this.board.plan, slab));
    this.barrier = new Barrier(setup.barrier, setup.threads === 1);
    this.threads = setup.threads;
    this.seat = Atomics.add(setup.seats, 0, 1);
    this.tileMap = setup.tiles && new TileMap(this.board.plan, setup.tiles);
  }

  /** How many bands to cut `rows` rows into, if a band should have at least `leastRows`. */
  bandCount(rows: number, leastRows: number = 1): number {
    if (this.threads === 1) return 1;
    const perThread = Math.floor(rows / leastRows / this.threads);
    return Math.min(rows, this.threads * Math.max(1, Math.min(BANDS_PER_THREAD, perThread)));
  }

  /** Does this thread's share of a job that visits each row of a range once. */
  shareRows(from: number, to: number, work: (from: number, to: number) => void): void {
    const bands = this.bandCount(to - from);
    this.barrier.share(1, bands, (_, index) => {
      const band = bandOf(to - from, bands, index);
      work(from + band.from, from + band.to);
    });
  }
}

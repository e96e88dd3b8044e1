import { allocatePlain, allocateWasm } from '../../core/board/allocate.ts';
import { newBoardState, type Board, type SharedMemory } from '../../core/board/board.ts';
import { boardBytes, type BoardPlan } from '../../core/board/plan.ts';
import type { Snapshot } from '../../core/board/snapshot.ts';
import { newSearchState, type SearchState } from '../../core/settling/search.ts';
import type { Listener, RewindableTimeline } from '../../core/settling/timeline.ts';
import { MOST_GENERATIONS, stepBands, usefulDepth } from '../band-loop.ts';
import { Barrier } from '../barrier.ts';
import type { KernelProgram } from '../kernels.ts';
import { Workplace } from '../workplace.ts';

type RowMaker = (y: number, packed: Int32Array) => void;

/** A small board that one thread has to itself, and fills again and again. */
export class Rig implements RewindableTimeline {
  readonly board: Board;
  readonly #memory: SharedMemory;
  readonly #workplace: Workplace;
  #snapshots: SearchState | undefined;
  #makeRow: RowMaker = () => {};
  #generation = 0;

  /** Takes over the memory of a rig that is done with, if that will do. */
  constructor(plan: BoardPlan, program: KernelProgram, retired?: Rig) {
    const bytes = boardBytes(plan);
    const old = retired && retired.#memory;
    const fits = old && old.buffer.byteLength >= bytes && retired.board.plan.lanes >= plan.lanes;
    if (fits) new Uint8Array(old.buffer, 0, bytes).fill(0);
    // Rounded up, so that a sweep over many sizes drops few memories.
    this.#memory = fits
      ? old
      : (plan.lanes > 0 ? allocateWasm : allocatePlain)(2 ** Math.ceil(Math.log2(bytes)));
    this.#workplace = new Workplace({
      board: { plan, memories: [this.#memory], state: newBoardState() },
      program,
      barrier: new Barrier().counters,
      tiles: undefined,
      seats: new Int32Array(1),
      threads: 1,
    });
    this.board = this.#workplace.board;
  }

  /** Two empty snapshots. */
  snapshots(): SearchState {
    this.#snapshots ??= newSearchState(this);
    this.#snapshots.anchor.generation = this.#snapshots.probe.generation = -1;
    return this.#snapshots;
  }

  fill(makeRow: RowMaker): void {
    const { board } = this;
    const row = board.newRow();
    this.#makeRow = makeRow;
    this.#generation = 0;
    board.inLanes = board.plan.lanes > 0;
    for (let y = 0; y < board.plan.height; y++) {
      makeRow(y, row);
      board.writeRow(y, row);
    }
  }

  generation(): number {
    return this.#generation;
  }

  async advanceTo(generation: number, listener?: Listener): Promise<void> {
    const depth = usefulDepth(this.board.plan, this.board.plan.height);
    const sampling = listener && { first: 1, every: 1 };
    while (this.#generation < generation) {
      const generations = Math.min(MOST_GENERATIONS, generation - this.#generation);
      this.board.refreshGhostRows();
      for (const population of stepBands(this.#workplace, { generations, depth, sampling }))
        listener!(population);
      this.board.swapBuffers(generations);
      this.#generation += generations;
    }
  }

  async population(): Promise<number> {
    const { slabs, current, plan } = this.board;
    return this.#workplace.kernels[0].count(slabs[0].at(current, 0), plan.height);
  }

  restore(snapshot: Snapshot): void {
    snapshot.restore();
    this.#generation = snapshot.generation;
  }

  async rewind(): Promise<void> {
    this.fill(this.#makeRow);
  }
}

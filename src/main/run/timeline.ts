import { emptyBlocks, type BitmapBlock } from '../../core/bands.ts';
import type { RewindableTimeline, Timeline } from '../../core/settling/timeline.ts';
import { advanceTo } from '../engine/advance.ts';
import type { Coordinator } from '../engine/coordinator.ts';
import { Spool } from '../files/spool.ts';

export function timelineOf(coordinator: Coordinator, signal?: AbortSignal): Timeline {
  return {
    board: coordinator.board,
    generation: () => coordinator.generation,
    advanceTo: (generation, listener) =>
      advanceTo(coordinator, generation, {
        signal,
        every: listener && 1,
        onSample: (_, population) => listener?.(population),
      }),
    population: () => coordinator.population(),
    restore: (snapshot) => coordinator.restore(snapshot),
  };
}

/**
 * A timeline that starts from the board as it is now. A fresh soup can be made again; any other
 * start is kept in a spool, which costs a big board no memory.
 */
export async function openTimeline(
  coordinator: Coordinator,
  signal?: AbortSignal,
): Promise<RewindableTimeline & { close(): void }> {
  const start = coordinator.generation;
  const soup = start === 0 ? coordinator.origin?.soup : undefined;
  const spool = new Spool();
  if (!soup) for await (const { bitmap } of coordinator.bitmapBlocks()) spool.append(bitmap);
  function* spooledBlocks(): Generator<BitmapBlock> {
    let position = 0;
    for (const block of emptyBlocks(coordinator.settings)) {
      position += spool.copy(position, block.bitmap);
      yield block;
    }
  }

  return {
    ...timelineOf(coordinator, signal),
    rewind: () =>
      soup
        ? // A checkpoint may have brought its own seed since.
          coordinator.fillSoup(coordinator.origin?.soup ?? soup)
        : coordinator.fillBlocks(spooledBlocks(), start, coordinator.origin),
    close: () => spool.close(),
  };
}

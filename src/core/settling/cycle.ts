import type { Snapshot } from '../board/snapshot.ts';
import { LONGEST_PASS } from '../tiles/tile-map.ts';
import type { Cycle, Lookback, RewindableTimeline, Timeline } from './timeline.ts';

/**
 * Given a board that has come back to the probe, finds exactly when and how it repeats, and leaves
 * it at `settledAt`. It uses up both snapshots.
 */
export async function measureCycle(
  timeline: RewindableTimeline,
  lookback: Lookback,
): Promise<Cycle> {
  const period = await shortestPeriod(timeline, lookback);
  // Steps of whole passes let settled tiles sleep on.
  const lag = LONGEST_PASS % period === 0 ? LONGEST_PASS : period;
  let { anchor, probe } = lookback;
  let settledAt = probe.generation;

  // A long period is noticed late, when the anchor may be on the cycle too.
  if (anchor.generation >= 0) timeline.restore(anchor);
  if (anchor.generation < 0 || (await recurs(timeline, probe, lag))) {
    settledAt = probe.generation;
    await timeline.rewind();
    anchor.take(timeline.generation());
    if (await recurs(timeline, probe, lag)) settledAt = anchor.generation;
  }

  // A binary search: the anchor is always off the cycle, and `settledAt` on it.
  while (settledAt - anchor.generation > 1) {
    const half = Math.floor((settledAt - anchor.generation) / 2);
    timeline.restore(anchor);
    await timeline.advanceTo(anchor.generation + (half - (half % LONGEST_PASS) || half));
    if (await recurs(timeline, probe, lag)) settledAt = probe.generation;
    else [anchor, probe] = [probe, anchor];
  }
  timeline.restore(anchor);
  await timeline.advanceTo(settledAt);
  return { settledAt, period };
}

/** Whether the board comes back after `lag` generations. It leaves the board as it was in `copy`. */
async function recurs(timeline: Timeline, copy: Snapshot, lag: number): Promise<boolean> {
  copy.take(timeline.generation());
  await timeline.advanceTo(copy.generation + lag);
  return copy.matches();
}

async function shortestPeriod(timeline: Timeline, { probe }: Lookback): Promise<number> {
  const from = timeline.generation();
  const lag = from - probe.generation;
  for (let divisor = 1; 2 * divisor <= lag; divisor++) {
    if (lag % divisor !== 0) continue;
    await timeline.advanceTo(from + divisor);
    if (probe.matches()) return divisor;
  }
  return lag;
}

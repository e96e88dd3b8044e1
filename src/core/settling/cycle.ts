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
  let { anchor, probe } = lookback;
  let settledAt = probe.generation;
  // Steps of whole passes let settled tiles sleep on.
  const lag = LONGEST_PASS % period === 0 ? LONGEST_PASS : period;
  const recurs = async (): Promise<boolean> => {
    probe.take(timeline.generation());
    await timeline.advanceTo(probe.generation + lag);
    if (!probe.matches()) return false;
    settledAt = probe.generation;
    return true;
  };

  // A long period is noticed late, when the anchor may be on the cycle too.
  if (anchor.generation >= 0) timeline.restore(anchor);
  if (anchor.generation < 0 || (await recurs())) {
    await timeline.rewind();
    anchor.take(timeline.generation());
    await recurs();
  }

  while (settledAt - anchor.generation > 1) {
    timeline.restore(anchor);
    const half = Math.floor((settledAt - anchor.generation) / 2);
    await timeline.advanceTo(anchor.generation + (half - (half % LONGEST_PASS) || half));
    if (!(await recurs())) [anchor, probe] = [probe, anchor];
  }
  timeline.restore(anchor);
  await timeline.advanceTo(settledAt);
  return { settledAt, period };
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

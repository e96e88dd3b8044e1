import { countBits, readBits } from '../bits.ts';
import type { BoardPlan } from '../board/plan.ts';
import { wrap } from '../geometry.ts';
import type { Lookback, Timeline } from '../settling/timeline.ts';
import type { Classifier } from './classifier.ts';
import { takeClusters } from './clusters.ts';
import { UNCLASSIFIED, type Tally } from './tally.ts';

/** The longest period of an object: on a settled board, and on one that is not. */
const LONGEST_PERIOD = 120;
const LONGEST_UNSETTLED_PERIOD = 60;
/** Most leftovers are junk, so they get less time. */
const LONGEST_LEFTOVER_PERIOD = 15;
const CLUSTERS_BETWEEN_PAUSES = 200;

export interface Counting {
  readonly classifier: Classifier;
  readonly tally: Tally;
  /** Two snapshots to work in. */
  readonly lookback: Lookback;
  /** Called often, so that other work can go on. */
  readonly pause?: () => Promise<void>;
}

/** Counts the objects of a board that repeats with `period`, or has not settled, and leaves it as it was. */
export async function countObjects(
  timeline: Timeline,
  period: number | undefined,
  counting: Counting,
): Promise<void> {
  const { plan } = timeline.board;
  const { probe: present, anchor: envelope } = counting.lookback;
  const longestPeriod =
    period === undefined ? LONGEST_UNSETTLED_PERIOD : Math.min(period, LONGEST_PERIOD);

  // Some objects fall apart in some phases, but the cells that they ever use hang together.
  const start = timeline.generation();
  present.take(start);
  envelope.take(start);
  for (let ahead = 1; ahead < longestPeriod; ahead++) {
    await timeline.advanceTo(start + ahead);
    envelope.include();
  }
  timeline.restore(present);

  const [uncounted, clustered] = [present.packedRows(), envelope.packedRows()];
  await countClusters(clustered, uncounted, plan, longestPeriod, counting);
  // What is left may be objects whose paths only cross, or a spaceship whose path rings the torus.
  uncounted.forEach((row, y) => clustered[y].set(row));
  const failures = await countClusters(
    clustered,
    uncounted,
    plan,
    LONGEST_LEFTOVER_PERIOD,
    counting,
  );
  if (failures === 0) return;
  const cells = uncounted.reduce((sum, row) => sum + countBits(row, 0, plan.width), 0);
  counting.tally.add(UNCLASSIFIED, failures, cells);
}

/** Counts the live cells under each cluster, and takes them away. Returns how many clusters it could not. */
async function countClusters(
  clustered: readonly Int32Array[],
  uncounted: readonly Int32Array[],
  plan: BoardPlan,
  longestPeriod: number,
  { classifier, tally, pause }: Counting,
): Promise<number> {
  let failures = 0;
  let visited = 0;
  for (const cluster of takeClusters(clustered, plan)) {
    if (pause && ++visited % CLUSTERS_BETWEEN_PAUSES === 0) await pause();
    if (cluster?.length === 0) continue;
    const live: number[] = [];
    for (let at = 0; cluster && at < cluster.length; at += 2) {
      const [x, y] = [cluster[at], cluster[at + 1]];
      if (readBits(uncounted[wrap(y, plan.height)], 0, wrap(x, plan.width), 1)) live.push(x, y);
    }
    const found = live.length > 0 ? classifier.classify(live, longestPeriod) : null;
    if (!found) {
      failures++;
      continue;
    }
    for (const [apgcode, cells] of found) tally.add(apgcode, 1, cells);
    for (let at = 0; at < live.length; at += 2) {
      const x = wrap(live[at], plan.width);
      uncounted[wrap(live[at + 1], plan.height)][x >>> 5] &= ~(1 << x);
    }
  }
  return failures;
}

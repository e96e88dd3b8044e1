import { lowBits, lowestBit, readBits } from '../bits.ts';
import type { BoardPlan } from '../board/plan.ts';
import { wrap } from '../geometry.ts';

/** Cells further apart than this have no neighbour in common, so cannot affect each other. */
const REACH = 2;
const SPAN = 2 * REACH + 1;
/** The most cells in a cluster that is worth classifying. */
const LARGEST = 10_000;

/**
 * Takes the cells of packed rows away in clusters, and gives each as x, y, x, y, … Coordinates run
 * on past a torus's edge, so a cluster across the wrap keeps its shape. One that is too large is
 * given as undefined, and an empty list now and then lets the caller draw breath.
 */
export function* takeClusters(
  rows: readonly Int32Array[],
  plan: BoardPlan,
): Generator<number[] | undefined> {
  for (let y = 0; y < plan.height; y++) {
    const row = rows[y];
    for (let word = 0; word < row.length; word++) {
      while (row[word] !== 0) {
        const x = 32 * word + lowestBit(row[word]);
        row[word] &= row[word] - 1;
        let cells = [x, y];
        let whole = true;
        for (let next = 0; next < cells.length; next += 2) {
          takeNear(rows, plan, cells[next], cells[next + 1], cells);
          if (next < 2 * LARGEST || 2 * next < cells.length) continue;
          // Only the front is kept, since a cluster may fill the board.
          cells = cells.slice(next);
          next = 0;
          whole = false;
          yield [];
        }
        yield whole ? cells : undefined;
      }
    }
  }
}

function takeNear(
  rows: readonly Int32Array[],
  plan: BoardPlan,
  x: number,
  y: number,
  found: number[],
): void {
  const { width, height } = plan;
  const wraps = plan.edges === 'wrap';
  const inside = x >= REACH && x < width - REACH;
  for (let nearY = y - REACH; nearY <= y + REACH; nearY++) {
    if (!wraps && (nearY < 0 || nearY >= height)) continue;
    const row = rows[wrap(nearY, height)];
    for (
      let bits = inside ? readBits(row, 0, x - REACH, SPAN) : lowBits(SPAN);
      bits !== 0;
      bits &= bits - 1
    ) {
      const nearX = x - REACH + lowestBit(bits);
      const column = wraps ? wrap(nearX, width) : nearX;
      if (column < 0 || column >= width || readBits(row, 0, column, 1) === 0) continue;
      row[column >>> 5] &= ~(1 << column);
      found.push(nearX, nearY);
    }
  }
}

import { forEachBit, orBits } from '../bits.ts';
import { planBoard } from '../board/plan.ts';
import { boundsOf, type Place } from '../geometry.ts';
import { ScalarKernel } from '../kernels/scalar.ts';
import type { Rule } from '../rule.ts';

/** How some cells repeat when they are alone on the plane. */
export interface Orbit {
  /** One for each generation of the period, each in reading order. */
  readonly phases: readonly (readonly Place[])[];
  /** How far they move in a period. */
  readonly shift: Place;
}

/** Room for an oscillator to swell, or a spaceship to move. */
const MARGIN = 20;

/** Undefined unless the cells come back, in place or moved, within `longestPeriod` generations. */
export function orbitOf(
  cells: readonly Place[],
  rule: Rule,
  longestPeriod: number,
): Orbit | undefined {
  const box = boundsOf(cells);
  const plan = planBoard(
    { width: box.width + 2 * MARGIN, height: box.height + 2 * MARGIN },
    'dead',
    0,
  );
  const { width, height, stride } = plan;
  // Two buffers, with an empty row above and below each.
  const words = new Int32Array((2 * height + 3) * stride);
  const buffers = [stride, (height + 2) * stride];
  const kernel = new ScalarKernel(words, plan, rule);
  for (const [x, y] of cells)
    orBits(words, buffers[0] + (y - box.y + MARGIN) * stride, x - box.x + MARGIN, 1);

  const cellsAt = (at: number): Place[] => {
    const found: Place[] = [];
    for (let index = 0; index < height * stride; index++) {
      if (words[at + index] === 0) continue;
      forEachBit(words[at + index], (bit) =>
        found.push([32 * (index % stride) + bit, Math.floor(index / stride)]),
      );
    }
    return found;
  };
  const atBorder = ([x, y]: Place): boolean =>
    x === 0 || y === 0 || x === width - 1 || y === height - 1;

  const first = cellsAt(buffers[0]);
  const phases = [first];
  while (phases.length <= longestPeriod) {
    const target = buffers[phases.length & 1];
    kernel.step(buffers[~phases.length & 1], target, height);
    const next = cellsAt(target);
    if (next.length === 0 || next.some(atBorder)) return undefined;
    const shift: Place = [next[0][0] - first[0][0], next[0][1] - first[0][1]];
    const isMoved = ([x, y]: Place, index: number): boolean =>
      x === first[index][0] + shift[0] && y === first[index][1] + shift[1];
    if (next.length === first.length && next.every(isMoved)) return { phases, shift };
    phases.push(next);
  }
  return undefined;
}

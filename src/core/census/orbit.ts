import { forEachBit, orBits } from '../bits.ts';
import { planBoard } from '../board/plan.ts';
import { ScalarKernel } from '../kernels/scalar.ts';
import type { Rule } from '../rule.ts';

export type Cell = readonly [x: number, y: number];

/** How some cells repeat when they are alone on the plane. */
export interface Orbit {
  /** One for each generation of the period, each in reading order. */
  readonly phases: readonly (readonly Cell[])[];
  /** How far they move in a period. */
  readonly shift: Cell;
}

/** Room for an oscillator to swell, or a spaceship to move. */
const MARGIN = 20;

export function boundsOf(cells: readonly Cell[]): {
  left: number;
  top: number;
  right: number;
  bottom: number;
} {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of cells) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + 1);
    bottom = Math.max(bottom, y + 1);
  }
  return { left, top, right, bottom };
}

/** Undefined unless the cells come back, in place or moved, within `longestPeriod` generations. */
export function orbitOf(
  cells: readonly Cell[],
  rule: Rule,
  longestPeriod: number,
): Orbit | undefined {
  const { left, top, right, bottom } = boundsOf(cells);
  const plan = planBoard(
    { width: right - left + 2 * MARGIN, height: bottom - top + 2 * MARGIN },
    'dead',
    0,
  );
  const { width, height, stride } = plan;
  // Two buffers, with an empty row above and below each.
  const words = new Int32Array((2 * height + 3) * stride);
  const buffers = [stride, (height + 2) * stride];
  const kernel = new ScalarKernel(words, plan, rule);
  for (const [x, y] of cells)
    orBits(words, buffers[0] + (y - top + MARGIN) * stride, x - left + MARGIN, 1);

  const cellsAt = (at: number): Cell[] => {
    const found: Cell[] = [];
    for (let index = 0; index < height * stride; index++) {
      if (words[at + index] === 0) continue;
      forEachBit(words[at + index], (bit) =>
        found.push([32 * (index % stride) + bit, Math.floor(index / stride)]),
      );
    }
    return found;
  };
  const atBorder = ([x, y]: Cell): boolean =>
    x === 0 || y === 0 || x === width - 1 || y === height - 1;

  const first = cellsAt(buffers[0]);
  const phases = [first];
  while (phases.length <= longestPeriod) {
    const target = buffers[phases.length & 1];
    kernel.step(buffers[~phases.length & 1], target, height);
    const next = cellsAt(target);
    if (next.length === 0 || next.some(atBorder)) return undefined;
    const shift: Cell = [next[0][0] - first[0][0], next[0][1] - first[0][1]];
    const isMoved = ([x, y]: Cell, index: number): boolean =>
      x === first[index][0] + shift[0] && y === first[index][1] + shift[1];
    if (next.length === first.length && next.every(isMoved)) return { phases, shift };
    phases.push(next);
  }
  return undefined;
}

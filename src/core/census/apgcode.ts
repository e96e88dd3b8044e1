// Catagolue's names: a prefix, then the cells in the extended Wechsler format.

import { boundsOf, type Place } from '../geometry.ts';
import type { Orbit } from './orbit.ts';

const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyz';
const STRIP_ROWS = 5;

/** Of all phases and orientations, the shortest spelling wins, and then the first in ASCII order. */
export function apgcodeOf({ phases, shift }: Orbit): string {
  const moves = shift[0] !== 0 || shift[1] !== 0;
  const prefix =
    phases.length === 1 && !moves
      ? `xs${phases[0].length}`
      : `x${moves ? 'q' : 'p'}${phases.length}`;
  const best = phases
    .flatMap(orientations)
    .map(spell)
    .reduce((a, b) => (a.length < b.length || (a.length === b.length && a < b) ? a : b));
  return `${prefix}_${best}`;
}

function orientations(cells: readonly Place[]): Place[][] {
  return [cells, cells.map(([x, y]): Place => [y, x])].flatMap((turned) =>
    [1, -1].flatMap((across) =>
      [1, -1].map((down) => turned.map(([x, y]): Place => [across * x, down * y])),
    ),
  );
}

/** A digit for each column of five rows, a `z` between strips, and short forms for runs of zeros. */
function spell(cells: readonly Place[]): string {
  const { x: left, y: top, width, height } = boundsOf(cells);
  const strips = Array.from(
    { length: Math.ceil(height / STRIP_ROWS) },
    () => new Uint8Array(width),
  );
  for (const [x, y] of cells)
    strips[Math.floor((y - top) / STRIP_ROWS)][x - left] |= 1 << ((y - top) % STRIP_ROWS);
  return strips
    .map((strip) =>
      Array.from(strip, (column) => DIGITS[column])
        .join('')
        .replace(/0+$/, '')
        .replace(/0{2,39}/g, ({ length }) =>
          length > 3 ? `y${DIGITS[length - 4]}` : 'wx'[length - 2],
        ),
    )
    .join('z');
}

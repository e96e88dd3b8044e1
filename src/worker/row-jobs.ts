// Jobs that visit each row once, shared among the threads in bands.

import { fillBlock, type Band, type BitmapBlock } from '../core/bands.ts';
import { shadeRows, type ShadeMap } from '../core/pictures/shades.ts';
import { writeSoupRow, type Soup } from '../core/soup.ts';
import type { Workplace } from './workplace.ts';

export function fillSoup(workplace: Workplace, job: Band & { soup: Soup }): void {
  const { board } = workplace;
  const row = board.newRow();
  workplace.shareRows(job.from, job.to, (from, to) => {
    for (let y = from; y < to; y++) {
      writeSoupRow(job.soup, y, board.plan.width, row, 0);
      board.writeRow(y, row);
    }
  });
}

/** Returns this thread's share of the population. */
export function count(workplace: Workplace, job: Band): number {
  const { board, kernels } = workplace;
  let population = 0;
  workplace.shareRows(job.from, job.to, (bandFrom, bandTo) => {
    board.forEachSlab(bandFrom, bandTo, (slab, from, to) => {
      population += kernels[slab.index].count(slab.at(board.current, from), to - from);
    });
  });
  return population;
}

/** Rewrites rows from the board's present layout into the other one. */
export function changeLayout(workplace: Workplace, job: Band): void {
  const { board } = workplace;
  const layout = board.layout(!board.inLanes);
  const row = board.newRow();
  workplace.shareRows(job.from, job.to, (from, to) => {
    for (let y = from; y < to; y++) {
      const slab = board.slabOf(y);
      board.readRow(y, row);
      layout.write(slab.words, slab.at(board.current, y), row);
    }
  });
}

export function exportBitmap(workplace: Workplace, job: BitmapBlock): void {
  const { board } = workplace;
  workplace.shareRows(job.from, job.to, (from, to) =>
    fillBlock(job, board, board.plan.width, { from, to }),
  );
}

export function drawShades(workplace: Workplace, job: ShadeMap): void {
  workplace.shareRows(0, job.height, (from, to) => shadeRows(workplace.board, job, { from, to }));
}

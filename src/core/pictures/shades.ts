// Reduces a part of a board to a byte a pixel.

import type { Band } from '../bands.ts';
import { countBits } from '../bits.ts';
import type { Board } from '../board/board.ts';
import { wrap, type Rect, type Size } from '../geometry.ts';

/** Its size is in pixels. */
export interface ShadeMap extends Size {
  /** It may go round a torus any number of times, or reach past dead edges. */
  readonly region: Rect;
  /** The side of the square of cells behind each pixel. */
  readonly reduction: number;
  /** Reads only one row in this many, where speed matters more than the last detail. */
  readonly rowStep: number;
  /** From 0 for no live cells to 255 for nothing else. */
  readonly shades: Uint8Array;
}

/**
 * Over a large square, ash, at a density of 0.03, gets a third of the full shade. In a small one a
 * single object is already dense, so the curve is flatter, and activity still stands out from ash.
 */
function shadeOf(density: number, reduction: number): number {
  const knee = 0.07 + 3 / reduction ** 2;
  return Math.ceil(255 * Math.min(1, ((1 + knee) * density) / (density + knee)));
}

/** Draws some of a map's rows of pixels. */
export function shadeRows(board: Board, map: ShadeMap, { from, to }: Band): void {
  const { region, reduction, rowStep, width, shades } = map;
  const { height: boardHeight, edges } = board.plan;
  const row = board.newRow();
  const counts = new Float64Array(width);
  for (let line = from; line < to; line++) {
    const end = Math.min(region.height, (line + 1) * reduction);
    let rows = 0;
    counts.fill(0);
    for (let offset = line * reduction; offset < end; offset += rowStep) {
      const y = edges === 'wrap' ? wrap(region.y + offset, boardHeight) : region.y + offset;
      if (y < 0 || y >= boardHeight) continue;
      board.readRow(y, row);
      addCounts(board, row, map, counts);
      rows++;
    }
    for (let pixel = 0; pixel < width; pixel++) {
      const cells = rows * Math.min(reduction, region.width - pixel * reduction);
      shades[line * width + pixel] =
        counts[pixel] === 0 ? 0 : shadeOf(counts[pixel] / cells, reduction);
    }
  }
}

function addCounts({ plan }: Board, row: Int32Array, map: ShadeMap, counts: Float64Array): void {
  const { region, reduction } = map;
  const { width } = plan;
  const wraps = plan.edges === 'wrap';
  let x = wraps ? wrap(region.x, width) : region.x;
  for (let pixel = 0; pixel < counts.length; pixel++) {
    let end = x + Math.min(reduction, region.width - pixel * reduction);
    for (; wraps && end > width; x = 0, end -= width) counts[pixel] += countBits(row, x, width);
    counts[pixel] += countBits(row, Math.max(0, x), Math.min(width, end));
    x = end;
  }
}

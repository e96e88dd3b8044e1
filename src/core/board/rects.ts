import { checkInteger, InputError } from '../errors.ts';
import { checkPlace, checkSize, formatSize, wrap, type Rect, type Shape } from '../geometry.ts';
import type { Board } from './board.ts';

/** A rectangle takes a byte a cell, in one array. */
const MOST_CELLS = 2 ** 31 - 1;

/** A byte for each cell of a rectangle, row by row: 1 alive, 0 dead. */
export function readRect(board: Board, rect: Rect): Uint8Array {
  const cells = new Uint8Array(checkRect(rect));
  visitRect(board, rect, (index, x, y) => {
    cells[index] = Number(board.getCell(x, y));
  });
  return cells;
}

export function writeRect(board: Board, rect: Rect, cells: ArrayLike<number>): void {
  if (cells.length !== checkRect(rect)) {
    throw new InputError(
      `a ${formatSize(rect)} rectangle has ${rect.width * rect.height} cells, not ${cells.length}`,
    );
  }
  checkFits(rect, board.plan);
  visitRect(board, rect, (index, x, y) => board.setCell(x, y, Boolean(cells[index])));
}

/** A part of a board to make a picture of. */
export function checkRegion({ x, y, ...size }: Rect, board: Shape): Rect {
  checkPlace(x, y);
  const region = { x, y, ...checkSize(size) };
  checkFits(region, board);
  return region;
}

/** On a torus a rectangle may lie anywhere, so long as it does not overlap itself. */
export function checkFits(rect: Rect, board: Shape): void {
  const corner = board.edges === 'dead' ? rect : { x: 0, y: 0 };
  const fits =
    Math.min(corner.x, corner.y) >= 0 &&
    corner.x + rect.width <= board.width &&
    corner.y + rect.height <= board.height;
  if (fits) return;
  const tooLarge = rect.width > board.width || rect.height > board.height;
  const place = tooLarge ? '' : ` at column ${rect.x}, row ${rect.y}`;
  throw new InputError(
    `${formatSize(rect)} cells${place} do not fit the ${formatSize(board)} board`,
  );
}

function checkRect({ x, y, width, height }: Rect): number {
  checkPlace(x, y);
  checkInteger("a rectangle's width", width, 0);
  checkInteger("a rectangle's height", height, 0);
  return checkInteger("a rectangle's area", width * height, 0, MOST_CELLS);
}

/** Goes round a torus, and passes over what lies beyond dead edges. */
function visitRect(
  { plan }: Board,
  rect: Rect,
  visit: (index: number, x: number, y: number) => void,
): void {
  const wraps = plan.edges === 'wrap';
  const left = wraps ? wrap(rect.x, plan.width) : rect.x;
  for (let row = 0; row < rect.height; row++) {
    const y = wraps ? wrap(rect.y + row, plan.height) : rect.y + row;
    if (y < 0 || y >= plan.height) continue;
    for (let column = 0, x = left; column < rect.width; column++, x++) {
      if (wraps && x === plan.width) x = 0;
      if (x >= 0 && x < plan.width) visit(row * rect.width + column, x, y);
    }
  }
}

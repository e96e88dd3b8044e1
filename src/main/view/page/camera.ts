import { MOST_FRAME_SIDE, type BoardFacts, type Place, type Window } from '../protocol.ts';

const CLOSEST = 96;

/** What part of the board is in view. On a torus it may wander any distance. */
export class Camera {
  board: BoardFacts;
  /** The canvas, in CSS pixels. */
  width = 1;
  height = 1;
  /** The place at the centre, in cells. */
  x = 0;
  y = 0;
  /** Pixels to a cell. */
  scale = 1;
  /** Whether it shows the whole board, and should go on doing so in a resized window. */
  fitted = true;

  constructor(board: BoardFacts) {
    this.board = board;
  }

  fit(): void {
    this.x = this.board.width / 2;
    this.y = this.board.height / 2;
    this.scale = this.#fittingScale();
    this.fitted = true;
  }

  resize(width: number, height: number): void {
    this.width = Math.max(1, width);
    this.height = Math.max(1, height);
    if (this.fitted) this.fit();
  }

  /** Moves the picture by some pixels. */
  pan(right: number, down: number): void {
    this.x -= right / this.scale;
    this.y -= down / this.scale;
    this.fitted = false;
    if (this.board.edges === 'wrap') return;
    this.x = Math.max(0, Math.min(this.board.width, this.x));
    this.y = Math.max(0, Math.min(this.board.height, this.y));
  }

  /** What is under the pixel (`left`, `top`) stays there. */
  zoom(factor: number, left: number = this.width / 2, top: number = this.height / 2): void {
    const before = this.scale;
    this.scale = Math.max(this.#fittingScale() / 2, Math.min(CLOSEST, before * factor));
    const growth = 1 - this.scale / before;
    this.pan((left - this.width / 2) * growth, (top - this.height / 2) * growth);
  }

  toPixels(x: number, y: number): Place {
    return [
      (x - this.x) * this.scale + this.width / 2,
      (y - this.y) * this.scale + this.height / 2,
    ];
  }

  cellAt(left: number, top: number): Place {
    return [
      Math.floor(this.x + (left - this.width / 2) / this.scale),
      Math.floor(this.y + (top - this.height / 2) / this.scale),
    ];
  }

  /** The cells to ask for. Squares keep their places as the view moves, so the map does not shimmer. */
  window(): Window {
    // From far off, squares of two pixels make a calmer map, for a quarter of the work.
    const squarePixels = this.scale < 1 / 4 ? 2 : 1;
    const cellsAcross = Math.max(this.width, this.height) / this.scale;
    const reduction = Math.ceil(
      Math.max(squarePixels / this.scale, cellsAcross / (MOST_FRAME_SIDE - 2)),
    );
    const floor = (value: number): number => Math.floor(value / reduction) * reduction;
    const [x, y] = this.cellAt(0, 0).map(floor);
    const [right, bottom] = this.cellAt(this.width, this.height).map(floor);
    return { x, y, width: right - x + reduction, height: bottom - y + reduction, reduction };
  }

  #fittingScale(): number {
    const scale = Math.min(
      CLOSEST,
      0.96 * Math.min(this.width / this.board.width, this.height / this.board.height),
    );
    // Whole pixels make even cells.
    return scale >= 3 ? Math.floor(scale) : scale;
  }
}

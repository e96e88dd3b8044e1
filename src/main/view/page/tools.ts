import { MOST_CELLS_AT_ONCE, type Place, type Stamp } from '../protocol.ts';
import type { Camera } from './camera.ts';
import { element } from './dom.ts';
import { send } from './server.ts';

const TOOLS = ['move', 'draw', 'erase', 'place'] as const;

/** What a press on the board does. */
export class Tools {
  tool: (typeof TOOLS)[number] = 'move';
  readonly #camera: Camera;
  #stamp: readonly Place[] = [];
  /** The cells of a stroke that wait for the server to take the ones before. */
  #unsent: Place[] = [];
  #sending = false;

  constructor(camera: Camera, stamps: readonly Stamp[], changed: () => void) {
    this.#camera = camera;
    const select = element<HTMLSelectElement>('stamp');
    const choose = (tool: Tools['tool']): void => {
      this.tool = tool;
      for (const each of TOOLS) element(each).ariaPressed = String(each === tool);
      element('board').classList.toggle('moving', tool === 'move');
      changed();
    };
    const pickStamp = (): void => {
      const { cells, width, height } = stamps[select.selectedIndex];
      this.#stamp = cells.map(([x, y]) => [x - (width >> 1), y - (height >> 1)]);
    };

    select.append(...stamps.map(({ name }) => new Option(name, name, false, name === 'glider')));
    select.addEventListener('change', () => {
      pickStamp();
      choose('place');
    });
    element('turn').addEventListener('click', () => {
      this.#stamp = this.#stamp.map(([x, y]) => [-y, x]);
      choose('place');
    });
    for (const tool of TOOLS) element(tool).addEventListener('click', () => choose(tool));
    pickStamp();
    choose('move');
  }

  /** The cells that the tool would change at a place. */
  cellsAt([x, y]: Place): Place[] {
    if (this.tool === 'move') return [];
    return this.tool === 'place'
      ? this.#stamp.map(([right, down]) => [x + right, y + down])
      : [[x, y]];
  }

  /** Uses the tool along a straight line, or at its end for a pattern. */
  use(from: Place, to: Place): void {
    if (this.tool === 'move') return;
    if (this.tool === 'place') return void send({ type: 'place', cells: this.cellsAt(to) });
    const { width, height, edges } = this.#camera.board;
    const steps = Math.min(
      MOST_CELLS_AT_ONCE,
      Math.max(1, Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1])),
    );
    for (let step = 1; step <= steps; step++) {
      const [x, y] = [0, 1].map((axis) =>
        Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps),
      );
      if (edges === 'wrap' || (x >= 0 && y >= 0 && x < width && y < height))
        this.#unsent.push([x, y]);
    }
    if (!this.#sending) void this.#flush(this.tool);
  }

  async #flush(type: 'draw' | 'erase'): Promise<void> {
    this.#sending = true;
    while (this.#unsent.length > 0)
      await send({ type, cells: this.#unsent.splice(0, MOST_CELLS_AT_ONCE) });
    this.#sending = false;
  }
}

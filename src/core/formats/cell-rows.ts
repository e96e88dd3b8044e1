// Rows drawn with a character a cell, as several formats have them.

import { bitmapCell } from '../bits.ts';
import { InputError } from '../errors.ts';
import type { ByteBuffer } from './byte-buffer.ts';
import type { CellSink, Writer } from './format.ts';
import { code, isBlank, LF, quoteCharacter } from './text.ts';

const DEAD = 0;
const ALIVE = 1;
const OTHER = 2;

export class RowScanner {
  /** Cells so far in this row. */
  column = 0;
  readonly #sink: CellSink;
  readonly #states = new Uint8Array(256).fill(OTHER);
  readonly #advice: string;
  #afterBlank = false;

  /** The first character of each list is the usual one. */
  constructor(sink: CellSink, alive: string, dead: string) {
    this.#sink = sink;
    for (const character of alive) this.#states[code(character)] = ALIVE;
    for (const character of dead) this.#states[code(character)] = DEAD;
    this.#advice = `use ${alive[0]} for alive and ${dead[0]} for dead`;
  }

  /** Reads on along a row whose first cell is at (`left`, `y`). */
  scan(bytes: Uint8Array, from: number, to: number, left: number, y: number): void {
    const states = this.#states;
    let column = this.column;
    let run = 0;
    for (let index = from; index < to; index++) {
      const state = states[bytes[index]];
      if (state === OTHER || this.#afterBlank) {
        this.#passBlank(bytes, index, column);
        continue;
      }
      if (state === ALIVE) run++;
      else if (run > 0) {
        this.#sink.run(left + column - run, y, run);
        run = 0;
      }
      column++;
    }
    if (run > 0) this.#sink.run(left + column - run, y, run);
    this.column = column;
  }

  endRow(): void {
    this.column = 0;
    this.#afterBlank = false;
  }

  /** Blanks may end a row. Within one they might be dead cells or mere spacing, so they are refused. */
  #passBlank(bytes: Uint8Array, index: number, column: number): void {
    if (!isBlank(bytes[index])) {
      const what = this.#afterBlank ? 'a space' : quoteCharacter(bytes, index);
      throw new InputError(`${what} in column ${column + 1} is not a cell; ${this.#advice}`);
    }
    this.#afterBlank = true;
  }
}

/** Writes a byte for each cell, and a line feed after each row unless told otherwise. */
export function bytePerCellWriter(
  out: ByteBuffer,
  width: number,
  { alive, dead, lines = true }: { alive: number; dead: number; lines?: boolean },
): Writer {
  return {
    row(_, cells) {
      const bytes = out.reserve(width);
      const at = out.length;
      for (let x = 0; x < width; x++)
        bytes[at + x] = dead ^ ((alive ^ dead) & -bitmapCell(cells, x));
      out.length += width;
      if (lines) out.byte(LF);
    },
  };
}

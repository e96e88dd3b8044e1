// Rows drawn with a character a cell, as several formats have them.

import { bitmapCell } from '../bits.ts';
import { InputError } from '../errors.ts';
import type { Rect } from '../geometry.ts';
import type { ByteBuffer } from './byte-buffer.ts';
import type { CellSink, Writer } from './format.ts';
import { code, isBlank, LF, quoteCharacter } from './text.ts';

const DEAD = 0;
const ALIVE = 1;
const OTHER = 2;

export class RowScanner {
  /** The longest row, and one more than the last row's number. */
  readonly box = { x: 0, y: 0, width: 0, height: 0 };
  readonly #sink: CellSink;
  readonly #states = new Uint8Array(256).fill(OTHER);
  readonly #advice: string;
  #column = 0;
  #rows = 0;
  #afterBlank = false;
  /** A drawing may be indented as a whole, as when it is pasted from a page. */
  #indent: number | undefined;

  /** The first character of each list is the usual one. */
  constructor(sink: CellSink, alive: string, dead: string) {
    this.#sink = sink;
    for (const character of alive) this.#states[code(character)] = ALIVE;
    for (const character of dead) this.#states[code(character)] = DEAD;
    this.#advice = `use ${alive[0]} for alive and ${dead[0]} for dead`;
  }

  /** Reads on along a row whose first cell is at (`left`, `y`). */
  scan(bytes: Uint8Array, from: number, to: number, indent: number, left: number, y: number): void {
    if (this.#column === 0) {
      if (indent !== (this.#indent ??= indent)) {
        throw new InputError(`this row is not indented like the first; ${this.#advice}`);
      }
      this.#rows++;
    }
    const states = this.#states;
    let column = this.#column;
    for (let index = from; index < to;) {
      // Gathering a word at a time avoids a branch on each cell, which a soup makes unpredictable.
      const end = Math.min(to, index + 32);
      const start = column;
      let bits = 0;
      for (; index < end; index++) {
        const state = states[bytes[index]];
        if (state === OTHER || this.#afterBlank) this.#passBlank(bytes, index, column);
        else bits |= state << (column++ - start);
      }
      if (bits !== 0) this.#sink.word(left + start, y, bits);
    }
    this.#column = column;
    this.box.width = Math.max(this.box.width, column);
    this.box.height = y + 1;
    this.#sink.extend(this.box.width, this.#rows);
  }

  drawnBox(): Rect {
    if (this.#rows === 0) throw new InputError('the file is empty: it has no rows of cells');
    return this.box;
  }

  endRow(): void {
    this.#column = 0;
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

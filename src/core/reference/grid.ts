import { InputError, quote } from '../errors.ts';
import { wrap } from '../geometry.ts';

/** A rectangle of characters. Any integer index is valid: it wraps round to the other side. */
export class Grid {
  readonly #rows: string[][];

  /** Each line of `text` is a row, and each character a cell. */
  constructor(text: string) {
    const lines = text.replace(/^[\r\n]+|[\r\n]+$/g, '').split(/\r\n|\r|\n/);
    this.#rows = lines.map((line) => Array.from(line));

    const width = this.getWidth();
    if (width === 0) throw new InputError('the grid is empty; it needs at least one cell');
    this.#rows.forEach((cells, row) => {
      if (cells.length !== width) {
        throw new InputError(`line ${row + 1} has ${cells.length} cells, but line 1 has ${width}`);
      }
    });
  }

  getWidth(): number {
    return this.#rows[0].length;
  }

  getHeight(): number {
    return this.#rows.length;
  }

  getCell(row: number, col: number): string {
    return this.#rows[indexOf(row, this.getHeight())][indexOf(col, this.getWidth())];
  }

  setCell(row: number, col: number, value: string): void {
    if (typeof value !== 'string' || !/^[^\r\n]$/u.test(value)) {
      throw new InputError(`a cell holds one character, not ${quote(value)}`);
    }
    this.#rows[indexOf(row, this.getHeight())][indexOf(col, this.getWidth())] = value;
  }

  toString(): string {
    return this.#rows.map((cells) => cells.join('')).join('\n');
  }
}

function indexOf(index: number, length: number): number {
  if (!Number.isInteger(index)) {
    throw new InputError(`a row or column must be a whole number, not ${quote(index)}`);
  }
  return wrap(index, length);
}

import { InputError, quote } from '../errors.ts';
import type { CellSink, Format } from './format.ts';
import { LineReader, setWholeBoard } from './text.ts';

const SEPARATOR = / *[,;\t] *| +/;
const ALIVE = /^"?([XxOo*#+]|1(\.0*)?([eE][+-]0+)?)"?$/;
const DEAD = /^"?([.-]?|0(\.0*)?([eE][+-]0+)?)"?$/;

/** A text grid with something between its cells, as a spreadsheet saves one. */
export const table: Format = {
  name: 'csv',
  extensions: ['csv', 'tsv'],
  recognises(lines) {
    const rows = lines.map((line) => line.split(SEPARATOR));
    return (
      rows.every((row) => row.every((cell) => ALIVE.test(cell) || DEAD.test(cell))) &&
      // Two columns of digits are coordinates.
      rows.some((row) => row.length > (/^[\d\s,;"]*$/.test(row.join()) ? 2 : 1)) &&
      // Spaces separate cells only if every row has as many; otherwise they may be dead cells.
      (lines.some((line) => /[,;\t]/.test(line)) ||
        lines.every((line) => line.length === lines[0].length && !line.includes('  ')))
    );
  },
  reader: (sink) => new TableReader(sink),
};

class TableReader extends LineReader {
  readonly #sink: CellSink;
  #width = 0;
  #height = 0;
  /** Where dead cells are spelled out, an empty field at the end of a row is no cell at all. */
  #spellsDead = false;

  constructor(sink: CellSink) {
    super();
    this.#sink = sink;
  }

  /** A leading tab is an empty cell. */
  protected override isIndent(byte: number): boolean {
    return byte !== 0x09 && super.isIndent(byte);
  }

  /** Rows are taken whole, like the headers of other formats. */
  protected startsHeader(): boolean {
    return true;
  }

  protected header(_: string, untrimmed: string): void {
    const row = untrimmed.replace(/ +$/, '').split(SEPARATOR);
    this.#spellsDead ||= row.some((cell) => cell !== '' && DEAD.test(cell));
    while (this.#spellsDead && row.at(-1) === '') row.pop();
    if (row.length === 0) return;
    row.forEach((cell, x) => {
      if (ALIVE.test(cell)) this.#sink.run(x, this.#height, 1);
      else if (!DEAD.test(cell)) {
        throw new InputError(
          `${quote(cell)} in column ${x + 1} is not a cell; use X or 1 for alive, and . or 0 for dead`,
        );
      }
    });
    this.#width = Math.max(this.#width, row.length);
    this.#height++;
    this.#sink.extend(this.#width, this.#height);
  }

  protected cells(): void {}

  protected endLine(): void {}

  protected finish(): void {
    setWholeBoard(this.facts, { width: this.#width, height: this.#height });
  }
}

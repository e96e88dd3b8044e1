import { InputError } from '../errors.ts';
import { CONWAY } from '../rule.ts';
import { bytePerCellWriter, RowScanner } from './cell-rows.ts';
import type { CellSink, Format } from './format.ts';
import { code, LineReader } from './text.ts';

/** A line a row and a character a cell. The file is the whole torus. */
export const txt: Format = {
  name: 'txt',
  extensions: ['txt'],
  recognises: (lines) => lines.every((line) => /^[XxOo*#1+.0-]+$/.test(line)),
  reader: (sink) => new TxtReader(sink),
  writer: (out, { width }) => bytePerCellWriter(out, width, { alive: code('X'), dead: code('.') }),
  assumes: { rule: CONWAY, edges: 'wrap' },
};

class TxtReader extends LineReader {
  readonly #sink: CellSink;
  readonly #scanner: RowScanner;
  #y = 0;
  #width = 0;
  #height = 0;
  /** A grid may be indented as a whole, as when it is pasted from a page. */
  #margin: number | undefined;

  constructor(sink: CellSink) {
    super();
    this.#sink = sink;
    this.#scanner = new RowScanner(sink, 'XxOo*#1+', '.0-');
  }

  protected startsHeader(): boolean {
    return false;
  }

  protected header(): void {}

  protected cells(bytes: Uint8Array, from: number, to: number, indent: number): void {
    if (this.#scanner.column === 0 && indent !== (this.#margin ??= indent)) {
      throw new InputError('this row is not indented like the first; use . for dead cells');
    }
    this.#scanner.scan(bytes, from, to, 0, this.#y);
    this.#width = Math.max(this.#width, this.#scanner.column);
    this.#height = this.#y + 1;
    this.#sink.extend(this.#width, this.#height);
  }

  protected endLine(): void {
    this.#scanner.endRow();
    if (this.#height > 0) this.#y++;
  }

  protected finish(): void {
    const board = { width: this.#width, height: this.#height };
    Object.assign(this.facts, { board, box: { x: 0, y: 0, ...board }, origin: { x: 0, y: 0 } });
  }
}

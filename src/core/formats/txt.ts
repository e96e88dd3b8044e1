import { CONWAY } from '../rule.ts';
import { bytePerCellWriter, RowScanner } from './cell-rows.ts';
import type { CellSink, Format } from './format.ts';
import { code, LineReader, setWholeBoard } from './text.ts';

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
  readonly #scanner: RowScanner;
  #y = 0;

  constructor(sink: CellSink) {
    super();
    this.#scanner = new RowScanner(sink, 'XxOo*#1+', '.0-');
  }

  protected startsHeader(): boolean {
    return false;
  }

  protected header(): void {}

  protected cells(bytes: Uint8Array, from: number, to: number, indent: number): void {
    this.#scanner.scan(bytes, from, to, indent, 0, this.#y);
  }

  protected endLine(): void {
    this.#scanner.endRow();
    if (this.#scanner.box.height > 0) this.#y++;
  }

  protected finish(): void {
    const { width, height } = this.#scanner.drawnBox();
    setWholeBoard(this.facts, { width, height });
  }
}

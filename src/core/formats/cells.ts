import { CONWAY } from '../rule.ts';
import { bytePerCellWriter, RowScanner } from './cell-rows.ts';
import type { CellSink, Format } from './format.ts';
import { addComment, cleanComment, code, LineReader } from './text.ts';

/** LifeWiki's plain text: `!` comments, then rows, of which a blank line is one. */
export const cells: Format = {
  name: 'cells',
  extensions: ['cells'],
  recognises: (lines) =>
    lines[0]?.startsWith('!') || lines.every((line) => /^(!|[.Oo*Xx]+$)/.test(line)),
  reader: (sink) => new CellsReader(sink),
  writer(out, { width, height, generation }) {
    out.text(`!Generation ${generation} of a ${width}x${height} board\n`);
    return bytePerCellWriter(out, width, { alive: code('O'), dead: code('.') });
  },
  assumes: { rule: CONWAY, edges: 'wrap' },
};

class CellsReader extends LineReader {
  readonly #scanner: RowScanner;
  #y = 0;

  constructor(sink: CellSink) {
    super();
    this.#scanner = new RowScanner(sink, 'Oo*Xx', '.');
  }

  protected startsHeader(byte: number): boolean {
    return byte === code('!');
  }

  protected header(text: string): void {
    if (/^!\s*Name:/i.test(text))
      this.facts.name ??= cleanComment(text.slice(text.indexOf(':') + 1));
    else addComment(this.facts, text.slice(1));
    // Blank lines among the opening comments are not rows.
    if (this.#scanner.box.height === 0) this.#y = 0;
  }

  protected cells(bytes: Uint8Array, from: number, to: number, indent: number): void {
    this.#scanner.scan(bytes, from, to, indent, 0, this.#y);
  }

  protected endLine(): void {
    this.#scanner.endRow();
    this.#y++;
  }

  protected finish(): void {
    this.facts.box = this.#scanner.drawnBox();
  }
}

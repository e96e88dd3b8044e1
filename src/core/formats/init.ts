import { InputError } from '../errors.ts';
import { checkSize, formatSize } from '../geometry.ts';
import { CONWAY } from '../rule.ts';
import type { CellSink, Format } from './format.ts';
import { IntegerScanner, pairWriter } from './integers.ts';
import { addComment, code, LineReader, setWholeBoard } from './text.ts';

/** A university course's format: width and height, then `x y` for each live cell. Edges are dead. */
export const init: Format = {
  name: 'init',
  extensions: ['init'],
  recognises: (lines) => lines.every((line) => /^(#(?!Life)|[\d\s,;"]+$)/.test(line)),
  reader: (sink) => new InitReader(sink),
  writer(out, { width, height }) {
    out.text(`${width} ${height}\n`);
    return pairWriter(out, 0, 0);
  },
  assumes: { rule: CONWAY, edges: 'dead' },
};

class InitReader extends LineReader {
  readonly #sink: CellSink;
  readonly #scanner = new IntegerScanner((value) => this.#number(value));
  #first: number | undefined;

  constructor(sink: CellSink) {
    super();
    this.#sink = sink;
  }

  protected startsHeader(byte: number): boolean {
    return byte === code('#');
  }

  protected header(text: string): void {
    addComment(this.facts, text.slice(1));
  }

  protected cells(bytes: Uint8Array, from: number, to: number): void {
    this.#scanner.scan(bytes, from, to);
  }

  protected endLine(): void {
    this.#scanner.endNumber();
  }

  protected finish(): void {
    if (this.#first !== undefined) {
      throw new InputError(
        `the count of numbers is odd: ${this.#first} is missing the other half of its pair`,
      );
    }
    if (!this.facts.board) throw new InputError('the width and height are missing');
    this.facts.edges = 'dead';
  }

  #number(value: number): void {
    const x = this.#first;
    this.#first = x === undefined ? value : undefined;
    if (x === undefined) return;
    const { board } = this.facts;
    if (!board) {
      if (x < 1 || value < 1) {
        throw new InputError(
          `a ${x}x${value} board leaves every cell outside; is the line with the width and height missing?`,
        );
      }
      setWholeBoard(this.facts, checkSize({ width: x, height: value }));
    } else if (x < 0 || value < 0 || x >= board.width || value >= board.height) {
      throw new InputError(
        `the cell ${x} ${value} is outside the ${formatSize(board)} board; cells count from 0, and the first two numbers must be the width and height`,
      );
    } else this.#sink.run(x, value, 1);
  }
}

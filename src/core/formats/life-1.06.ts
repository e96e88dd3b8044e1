import { InputError } from '../errors.ts';
import { CONWAY } from '../rule.ts';
import type { CellSink, Format } from './format.ts';
import { IntegerScanner, pairWriter } from './integers.ts';
import { readLifeComment } from './life-1.05.ts';
import { setGollyOrigin } from './rule-line.ts';
import { code, LineReader } from './text.ts';

/** A signed `x y` pair on each line. */
export const life106: Format = {
  name: 'life106',
  extensions: ['lif', 'life'],
  recognises: (lines) =>
    /^#Life\s*1\.06/i.test(lines[0]) ||
    lines.every((line) => /^(#|[+-]?\d+[\s,;]+[+-]?\d+$)/.test(line)),
  reader: (sink) => new Life106Reader(sink),
  writer(out, { width, height }) {
    out.text('#Life 1.06\n');
    return pairWriter(out, width >> 1, height >> 1);
  },
  assumes: { rule: CONWAY, edges: 'wrap' },
};

class Life106Reader extends LineReader {
  readonly #sink: CellSink;
  readonly #scanner = new IntegerScanner((value) => {
    if (this.#numbers.push(value) > 2) throw notAPair();
  });
  readonly #numbers: number[] = [];

  constructor(sink: CellSink) {
    super();
    this.#sink = sink;
  }

  protected startsHeader(byte: number): boolean {
    return byte === code('#');
  }

  protected header(text: string): void {
    readLifeComment(text, this.facts);
  }

  protected cells(bytes: Uint8Array, from: number, to: number): void {
    this.#scanner.scan(bytes, from, to);
  }

  protected endLine(): void {
    this.#scanner.endNumber();
    const numbers = this.#numbers;
    if (numbers.length === 1) throw notAPair();
    if (numbers.length === 0) return;
    const y = numbers.pop()!;
    this.#sink.run(numbers.pop()!, y, 1);
  }

  protected finish(): void {
    setGollyOrigin(this.facts, 0, 0);
  }
}

function notAPair(): InputError {
  return new InputError('each line must hold one pair of numbers, x and y');
}

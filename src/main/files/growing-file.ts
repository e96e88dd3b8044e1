import {
  closeSync,
  fstatSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { writeFailure } from './errors.ts';

const BLOCK_BYTES = 2 ** 16;

/** A device or a pipe can be written to, but not read back or cut. */
export function isStream(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() === false;
}

/** A file of short ASCII lines that is written as a job goes, and cut back when the job is. */
export class GrowingFile {
  readonly path: string;
  readonly #descriptor: number;
  readonly #isStream: boolean;
  #pending = '';

  /** What the file holds already is kept. */
  constructor(path: string) {
    this.path = path;
    this.#isStream = isStream(path);
    this.#descriptor = this.#naming(() => openSync(path, this.#isStream ? 'a' : 'a+'));
  }

  get size(): number {
    return this.#isStream ? 0 : fstatSync(this.#descriptor).size;
  }

  add(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length > BLOCK_BYTES) this.flush();
  }

  flush(): void {
    const text = this.#pending;
    this.#pending = '';
    if (text !== '') this.#naming(() => writeFileSync(this.#descriptor, text));
  }

  /** Makes sure that all lines so far would survive a power cut. */
  sync(): void {
    this.flush();
    if (!this.#isStream) this.#naming(() => fsyncSync(this.#descriptor));
  }

  cut(size: number): void {
    this.flush();
    if (size < this.size) this.#naming(() => ftruncateSync(this.#descriptor, size));
  }

  read(from: number, length: number): string {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.toString('latin1', 0, readSync(this.#descriptor, bytes, 0, length, from));
  }

  /** Each whole line, and where it ends. */
  *lines(): Generator<{ line: string; end: number }> {
    for (let end = 0; end < this.size;) {
      const lines = this.read(end, BLOCK_BYTES).split('\n');
      // A line that fills a block is none of ours, and is given in pieces.
      if (lines.length > 1 || lines[0].length < BLOCK_BYTES) lines.pop();
      if (lines.length === 0) return;
      for (const line of lines) yield { line, end: (end += line.length + 1) };
    }
  }

  /** The last whole line that passes a test, and where it ends. */
  findLast(test: (line: string) => boolean): { line: string; end: number } | undefined {
    this.flush();
    for (let end = this.size; end > 0;) {
      const from = Math.max(0, end - BLOCK_BYTES);
      const lines = this.read(from, end - from).split('\n');
      end -= lines.pop()!.length;
      // The first line may have begun in the block before, and is then read again with it.
      for (const line of lines.slice(from > 0 && lines.length > 1 ? 1 : 0).reverse()) {
        if (test(line)) return { line, end };
        end -= line.length + 1;
      }
    }
    return undefined;
  }

  close(): void {
    try {
      this.flush();
    } finally {
      closeSync(this.#descriptor);
    }
  }

  #naming<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw writeFailure(this.path, error);
    }
  }
}

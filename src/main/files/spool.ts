import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const MOST_IN_MEMORY = 16 * 2 ** 20;
const CHUNK_BYTES = 2 ** 18;

const openFiles = new FinalizationRegistry<number>(closeSync);

/** Bytes kept to be read again: in memory while few, then in a temporary file that has no name. */
export class Spool {
  readonly #chunks: Uint8Array[] = [];
  #length = 0;
  #file: number | undefined;

  append(bytes: Uint8Array): void {
    this.#length += bytes.length;
    if (this.#length <= MOST_IN_MEMORY) this.#chunks.push(new Uint8Array(bytes));
    else writeFileSync((this.#file ??= this.#openFile()), bytes);
  }

  /** Each chunk lasts only until the next is asked for. */
  *read(): Generator<Uint8Array> {
    yield* this.#chunks;
    if (this.#file === undefined) return;
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let position = 0; ;) {
      const count = readSync(this.#file, buffer, 0, buffer.length, position);
      if (count === 0) return;
      position += count;
      yield buffer.subarray(0, count);
    }
  }

  close(): void {
    openFiles.unregister(this);
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
    this.#chunks.length = 0;
  }

  #openFile(): number {
    const path = join(tmpdir(), `lifeband-${randomUUID()}`);
    const file = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    openFiles.register(this, file, this);
    return file;
  }
}

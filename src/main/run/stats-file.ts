import { InputError, printable } from '../../core/errors.ts';
import { GrowingFile } from '../files/growing-file.ts';

const CSV_HEADER = 'generation,population,density';
const JSON_START = '{"generation":';

function generationOf(line: string): number {
  return Number(/^(?:\{"generation":)?(\d+),/.exec(line)?.[1]);
}

/** A row for each sampled generation, as CSV or JSON Lines. */
export class StatsFile {
  readonly file: GrowingFile;
  readonly #isJson: boolean;
  readonly #cells: number;
  #latest = -1;

  constructor(path: string, cells: number) {
    this.file = new GrowingFile(path);
    this.#isJson = /\.(jsonl|ndjson)$/i.test(path);
    this.#cells = cells;
  }

  add(generation: number, population: number): void {
    const density = population / this.#cells;
    this.#latest = generation;
    this.file.add(
      this.#isJson
        ? JSON.stringify({ generation, population, density })
        : `${generation},${population},${density}`,
    );
  }

  /** Makes this the last row. */
  endAt(generation: number, population: number): void {
    if (generation === this.#latest) return;
    if (generation < this.#latest) this.cutFrom(generation);
    this.add(generation, population);
  }

  /** Drops the rows from a generation on. Returns whether any are left. */
  cutFrom(generation: number): boolean {
    const last = generation > 0 ? this.#lastBefore(generation) : undefined;
    this.file.cut(last?.end ?? 0);
    this.#latest = last ? generationOf(last.line) : -1;
    if (!last && !this.#isJson) this.file.add(CSV_HEADER);
    return last !== undefined;
  }

  /** Refuses to go on with a file that is not what a run leaves on its way to `generation`. */
  checkReaches(generation: number, every: number): void {
    if (this.file.size === 0) return;
    const start = this.#isJson ? JSON_START : CSV_HEADER;
    const due = Math.floor((generation - 1) / every) * every;
    const last = this.#lastBefore(generation);
    if (this.file.read(0, start.length) === start && (!last || generationOf(last.line) >= due))
      return;
    throw new InputError(
      `${printable(this.file.path)} does not hold this run's statistics up to generation ${generation}; give the same --every as before, or another file`,
    );
  }

  #lastBefore(generation: number): ReturnType<GrowingFile['findLast']> {
    return this.file.findLast((line) => generationOf(line) < generation);
  }
}

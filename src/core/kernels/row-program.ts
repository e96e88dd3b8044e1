// The walk along rows in the lane layout, as three blocks of straight-line code that a generator
// places before, in and after its loop. A "column" is one vector from each of the rows in play.

import {
  addThird,
  halfAdd,
  type Decision,
  type Gates,
  type LineSum,
  type Wire,
} from './circuit.ts';

/** What a column's number counts from: the row's first vector, the loop's place, or the row's end. */
export type Anchor = 'start' | 'cursor' | 'end';

export interface RowPrinter extends Gates {
  /** The lanes that have a cell in a row's last vector; undefined where all have. */
  readonly longRuns: Wire | undefined;
  /** Row 0 is the first being computed, so row −1 is the one above it. */
  load(row: number, anchor: Anchor, column: number): Wire;
  store(row: number, column: number, value: Wire): void;
  /** Moves every bit to the next lane up or down: round the vector on a torus, else in from 0. */
  shiftLanes(value: Wire, direction: 'up' | 'down'): Wire;
  /** A variable that keeps its value from one block to the next. */
  variable(name: string): Wire;
  assign(variable: Wire, value: Wire): void;
}

type Column = (row: number) => Wire;

export class RowProgram {
  readonly #out: RowPrinter;
  readonly #decide: Decision;
  readonly #rows: readonly number[];
  /** For each row, the sums of the column before the cursor and of the one at it. */
  readonly #carried: readonly LineSum[][];

  constructor(out: RowPrinter, decide: Decision, rowsAtOnce: 1 | 2) {
    this.#out = out;
    this.#decide = decide;
    this.#rows = rowsAtOnce === 1 ? [0] : [0, 1];
    this.#carried = ['before', 'at'].map((column) =>
      this.#rows.map((row) => ({
        ones: out.variable(`${column}${row}ones`),
        twos: out.variable(`${column}${row}twos`),
      })),
    );
  }

  /** Sums the first column, and the one before it: each run's last cell, seen from the next run. */
  head(): void {
    const out = this.#out;
    const before: Column = (row) => {
      const last = out.load(row, 'end', -1);
      if (out.longRuns === undefined) return out.shiftLanes(last, 'up');
      return out.shiftLanes(out.or(last, out.andNot(out.load(row, 'end', -2), out.longRuns)), 'up');
    };
    this.#carry([this.#sum(before), this.#sum((row) => out.load(row, 'start', 0))]);
  }

  /** Computes `count` columns, an even number, at least two columns short of the row's end. */
  body(count: number): void {
    const column =
      (index: number): Column =>
      (row) =>
        this.#out.load(row, 'cursor', index);
    this.#carry(this.#compute(count, column, (_, next) => next));
  }

  /** Computes the last `count` columns. What follows a run's last cell is the next run's first. */
  tail(count: number): void {
    const out = this.#out;
    const { longRuns } = out;
    const after = new Map<number, Wire>();
    const afterEnd: Column = (row) => {
      if (!after.has(row)) after.set(row, out.shiftLanes(out.load(row, 'start', 0), 'down'));
      return after.get(row)!;
    };
    const column =
      (index: number): Column =>
      (row) => {
        if (index === count) return afterEnd(row);
        const cells = out.load(row, 'cursor', index);
        if (index < count - 1 || longRuns === undefined) return cells;
        return out.or(cells, out.andNot(afterEnd(row), longRuns));
      };
    this.#compute(count, column, (index, next) =>
      index === count - 1 && longRuns !== undefined ? out.and(next, longRuns) : next,
    );
  }

  /** Works two columns at a time, since they share part of the circuit. Returns the last two sums. */
  #compute(
    count: number,
    column: (index: number) => Column,
    finish: (index: number, next: Wire) => Wire,
  ): readonly LineSum[][] {
    const out = this.#out;
    let [left, first] = this.#carried;
    for (let index = 0; index < count; index += 2) {
      const second = this.#sum(column(index + 1));
      const pairs = this.#rows.map((row) => this.#decide(out, first[row], second[row]));
      const emit = (at: number, outer: readonly LineSum[]): void => {
        for (const row of this.#rows) {
          const next = pairs[row](out.load(row, 'cursor', at), outer[row]);
          out.store(row, at, finish(at, next));
        }
      };
      emit(index, left);
      if (index + 1 === count) break;
      const right = this.#sum(column(index + 2));
      emit(index + 1, right);
      [left, first] = [second, right];
    }
    return [left, first];
  }

  /** Each row's sum of three cells in a column. Two rows share the half sum of their own cells. */
  #sum(column: Column): LineSum[] {
    const half = halfAdd(this.#out, column(0), column(1));
    return this.#rows.map((row) => addThird(this.#out, half, column(row === 0 ? -1 : 2)));
  }

  #carry(sums: readonly LineSum[][]): void {
    this.#carried.forEach((variables, column) => {
      variables.forEach(({ ones, twos }, row) => {
        this.#out.assign(ones, sums[column][row].ones);
        this.#out.assign(twos, sums[column][row].twos);
      });
    });
  }
}

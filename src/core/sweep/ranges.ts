// Lists such as `1..100` and `0.05..0.8:0.05`.

import { InputError, quote } from '../errors.ts';
import { parseList } from '../values.ts';

/** From `from` up to `to`, which is included if a step lands on it. */
export interface Range {
  readonly from: number;
  readonly to: number;
  /** Default: 1. */
  readonly step?: number;
}

/** The most values in any list but the seeds, and the most combinations of them. */
export const MOST_GROUPS = 1_000_000;

export function parseRanges(text: string, parse: (text: string) => number): Range[] {
  return parseList(text, (item) => {
    const [, from, to = from, step] = /^(.*?)(?:\.\.(.*?)(?::(.*))?)?$/s.exec(item)!;
    const range = { from: parse(from), to: parse(to), step: step === undefined ? 1 : parse(step) };
    const fractional = !Number.isInteger(range.from) || !Number.isInteger(range.to);
    if (
      range.to < range.from ||
      range.step === 0 ||
      (range.from < range.to && fractional && !step)
    ) {
      throw new InputError(
        `a range goes upward, and between fractions needs a step, like 1..100 or 0.05..0.8:0.05, not ${quote(item)}`,
      );
    }
    return range;
  });
}

/** Steps in decimal, so that 0.1..0.3:0.1 ends on exactly 0.3. */
export function expandRanges(ranges: readonly Range[]): number[] {
  return ranges.flatMap(({ from, to, step = 1 }) => {
    if (from === to) return [from];
    const count = Math.floor((to - from) / step + 1e-9) + 1;
    if (count > MOST_GROUPS)
      throw new InputError(`a range may have at most ${MOST_GROUPS} values, not ${count}`);
    return Array.from({ length: count }, (_, index) =>
      Number((from + index * step).toPrecision(14)),
    );
  });
}

import { InputError, quote } from './errors.ts';

/** A Life-like rule: the neighbour counts, ascending, at which a cell is born and survives. */
export interface Rule {
  readonly birth: readonly number[];
  readonly survival: readonly number[];
}

export const CONWAY = 'B3/S23';

const NOTATIONS = [
  /^b(?<birth>\d*)[/_]?s(?<survival>\d*)$/,
  /^s(?<survival>\d*)[/_]?b(?<birth>\d*)$/,
  /^(?<survival>\d*)\/(?<birth>\d*)$/,
  /^b(?<birth>\d*)\/?$/,
  /^s(?<survival>\d*)\/?$/,
];

export function parseRule(text: string): Rule {
  const compact = String(text).toLowerCase().replace(/\s+/g, '');
  const lists = NOTATIONS.map((notation) => notation.exec(compact)?.groups).find(Boolean);
  if (!lists) throw new InputError(`${quote(text)} is not a rule; write one like B3/S23`);
  if (compact.includes('9')) {
    throw new InputError(`the rule ${quote(text)} counts 9 neighbours, but a cell has 8`);
  }
  return { birth: countsIn(lists.birth), survival: countsIn(lists.survival) };
}

export function formatRule({ birth, survival }: Rule): string {
  return `B${birth.join('')}/S${survival.join('')}`;
}

/** The definition of every Life-like automaton. */
export function willLive(rule: Rule, alive: boolean, neighbours: number): boolean {
  return (alive ? rule.survival : rule.birth).includes(neighbours);
}

function countsIn(digits: string = ''): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((count) => digits.includes(String(count)));
}

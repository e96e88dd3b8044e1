import type { Place } from '../geometry.ts';
import type { Rule } from '../rule.ts';
import type { Orbit } from './orbit.ts';

const BLOCK = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx): Place => [dx, dy]));

function keyOf(x: number, y: number): number {
  return 4096 * y + x;
}

class Partition {
  readonly #parents: number[] = [];

  add(): number {
    return this.#parents.push(this.#parents.length) - 1;
  }

  find(member: number): number {
    const parents = this.#parents;
    let at = member;
    while (parents[at] !== at) at = parents[at] = parents[parents[at]];
    return at;
  }

  join(members: readonly number[]): void {
    for (const member of members) this.#parents[this.find(member)] = this.find(members[0]);
  }
}

/**
 * Splits an orbit's first phase into objects that would each evolve the same way alone. Cells
 * belong together if they touch, if one comes of the other, or if between them they stop a birth.
 */
export function separate({ phases, shift }: Orbit, rule: Rule): Place[][] {
  const parts = new Partition();
  const members = phases.map((cells) => new Map(cells.map(([x, y]) => [keyOf(x, y), parts.add()])));
  /** The live neighbours of each cell that is dead, and stays dead. */
  const crowds: number[][] = [];

  phases.forEach((cells, phase) => {
    const around = new Map<number, number[]>();
    for (const [x, y] of cells) {
      for (const [dx, dy] of BLOCK) {
        const key = keyOf(x + dx, y + dy);
        around.set(key, [...(around.get(key) ?? []), members[phase].get(keyOf(x, y))!]);
      }
    }
    const isLast = phase === phases.length - 1;
    for (const [key, live] of around) {
      const child = isLast ? members[0].get(key - keyOf(...shift)) : members[phase + 1].get(key);
      if (child !== undefined) parts.join([child, ...live]);
      else if (members[phase].has(key)) parts.join(live);
      else crowds.push(live);
    }
  });

  const stopsBirth = (crowd: readonly number[]): boolean => {
    const owners = crowd.map((member) => parts.find(member));
    return owners.some((owner) =>
      rule.birth.includes(owners.filter((other) => other === owner).length),
    );
  };
  // Joining two parts can make a new count that a third one spoils.
  for (let joined = true; joined;) {
    joined = false;
    for (const crowd of crowds) {
      if (!stopsBirth(crowd)) continue;
      parts.join(crowd);
      joined = true;
    }
  }

  const objects = new Map<number, Place[]>();
  for (const cell of phases[0]) {
    const owner = parts.find(members[0].get(keyOf(...cell))!);
    if (!objects.has(owner)) objects.set(owner, []);
    objects.get(owner)!.push(cell);
  }
  return [...objects.values()];
}

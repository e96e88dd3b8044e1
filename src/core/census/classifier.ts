import type { Place } from '../geometry.ts';
import type { Rule } from '../rule.ts';
import { apgcodeOf } from './apgcode.ts';
import { orbitOf } from './orbit.ts';
import { separate } from './separate.ts';

export type Found = readonly (readonly [apgcode: string, cells: number])[];

const LONGEST_SIDE = 500;
const LARGEST_REMEMBERED = 100;
const MOST_REMEMBERED = 100_000;

/** Names the objects in clusters. Ash has few kinds of cluster, so it remembers its answers. */
export class Classifier {
  readonly #rule: Rule;
  readonly #known = new Map<string, Found | null>();

  constructor(rule: Rule) {
    this.#rule = rule;
  }

  /** Null unless the cells, given as x, y, x, y, …, repeat by themselves. */
  classify(coordinates: readonly number[], longestPeriod: number): Found | null {
    // Under a B0 rule nothing is ever alone.
    if (this.#rule.birth[0] === 0) return null;
    const relative = coordinates.map((value, index) => value - coordinates[index & 1]);
    if (relative.some((value) => Math.abs(value) > LONGEST_SIDE)) return null;
    const key = String.fromCharCode(longestPeriod, ...relative);
    let found = this.#known.get(key);
    if (found === undefined) {
      const cells = Array.from({ length: relative.length / 2 }, (_, index): Place => [
        relative[2 * index],
        relative[2 * index + 1],
      ]);
      found = this.#examine(cells, longestPeriod);
      if (this.#known.size >= MOST_REMEMBERED) this.#known.clear();
      // A large cluster is unlikely to come again, and its key is large too.
      if (cells.length <= LARGEST_REMEMBERED) this.#known.set(key, found);
    }
    return found;
  }

  #examine(cells: readonly Place[], longestPeriod: number): Found | null {
    const orbit = orbitOf(cells, this.#rule, longestPeriod);
    if (!orbit) return null;
    const objects = separate(orbit, this.#rule);
    // A part may have a shorter period than the whole.
    const orbits =
      objects.length === 1
        ? [orbit]
        : objects.map((part) => orbitOf(part, this.#rule, longestPeriod));
    if (orbits.includes(undefined)) return null;
    return orbits.map((own, index) => [apgcodeOf(own!), objects[index].length]);
  }
}

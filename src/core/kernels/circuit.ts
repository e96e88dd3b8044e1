// A rule as a boolean circuit. Each generator passes in gates that print its own language.

import { CONWAY, formatRule, willLive, type Rule } from '../rule.ts';
import { shortestFormula, type Formula, type Operator } from './formula.ts';

/** A value in the printed program, usually a variable's name. */
export type Wire = string;

/** `andNot(a, b)` is `a & ~b`. */
export interface Gates extends Record<Operator, (a: Wire, b: Wire) => Wire> {
  not(a: Wire): Wire;
}

/** The number of live cells among three in a line. */
export interface LineSum {
  readonly ones: Wire;
  readonly twos: Wire;
}

/**
 * Decides the middle cells of two neighbouring lines, which share the work on those two. It
 * returns the rest of the circuit: from one cell's state and its third line, to its next state.
 */
export type Decision = (
  gates: Gates,
  first: LineSum,
  second: LineSum,
) => (alive: Wire, outer: LineSum) => Wire;

/** Adds `outer` to two cells whose half sum may be shared with the next line along. */
export function addThird(gates: Gates, half: LineSum, outer: Wire): LineSum {
  return {
    ones: gates.xor(half.ones, outer),
    twos: gates.or(half.twos, gates.and(half.ones, outer)),
  };
}

export function halfAdd(gates: Gates, a: Wire, b: Wire): LineSum {
  return { ones: gates.xor(a, b), twos: gates.and(a, b) };
}

export function decisionFor(rule: Rule): Decision {
  return formatRule(rule) === CONWAY ? decideConway : decideByTotal(rule);
}

/**
 * Tests for a 3×3 total of 3, or 4 with the cell alive, without working the total out: four shared
 * gates and ten more a cell. A search over circuits found it, and the tests try every input.
 */
const decideConway: Decision = (gates, first, second) => {
  const onesDiffer = gates.xor(first.ones, second.ones);
  const twosDiffer = gates.xor(first.twos, second.twos);
  const bothTwos = gates.and(first.twos, second.twos);
  const unmixedFits = gates.xor(first.ones, twosDiffer);
  return (alive, outer) => {
    const oddOrAlive = gates.or(alive, gates.xor(outer.ones, onesDiffer));
    const onesMixed = gates.or(onesDiffer, gates.xor(outer.ones, first.ones));
    const wrongParity = gates.xor(gates.xor(outer.twos, twosDiffer), onesMixed);
    const inRange = gates.xor(bothTwos, gates.or(onesMixed, unmixedFits));
    return gates.and(gates.andNot(oddOrAlive, wrongParity), inRange);
  };
};

/** Works out the total of the 3×3 block, then applies the shortest formula over its bits. */
function decideByTotal(rule: Rule): Decision {
  // Case n stands for a total of n % 8, with the cell alive if n is 8 or more.
  let table = 0;
  let eightsTable = 0;
  for (const alive of [0, 1]) {
    for (let neighbours = 0; neighbours < 8; neighbours++) {
      const bit = ((neighbours + alive) % 8) + 8 * alive;
      if (willLive(rule, alive === 1, neighbours)) table |= 1 << bit;
    }
    // Modulo 8, eight neighbours look like none. This table marks where that is wrong.
    const differs = willLive(rule, alive === 1, 8) !== willLive(rule, alive === 1, 0);
    if (differs) eightsTable |= 1 << (9 * alive);
  }
  const formula = shortestFormula(table, 0xffff);
  const correction = shortestFormula(eightsTable, (1 << 0) | (1 << 8) | (1 << 9));

  return (gates, first, second) => {
    const pairLow = halfAdd(gates, first.ones, second.ones);
    const pairHigh = halfAdd(gates, first.twos, second.twos);
    return (alive, outer) => {
      const low = addThird(gates, pairLow, outer.ones);
      const middle = addThird(gates, halfAdd(gates, outer.twos, pairHigh.ones), low.twos);
      const high = halfAdd(gates, middle.twos, pairHigh.twos);
      const inputs = [low.ones, middle.ones, high.ones, alive];
      const next = print(gates, formula, inputs);
      if (eightsTable === 0) return next;
      return gates.xor(next, gates.and(high.twos, print(gates, correction, inputs)));
    };
  };
}

function print(gates: Gates, formula: Formula, inputs: readonly Wire[]): Wire {
  switch (formula.kind) {
    case 'zero':
      return gates.xor(inputs[0], inputs[0]);
    case 'input':
      return inputs[formula.index];
    case 'not':
      return gates.not(print(gates, formula.operand, inputs));
    default:
      return gates[formula.kind](
        print(gates, formula.left, inputs),
        print(gates, formula.right, inputs),
      );
  }
}

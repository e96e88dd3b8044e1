import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decisionFor } from '../../src/core/kernels/circuit.ts';
import { parseRule, willLive } from '../../src/core/rule.ts';
import { anyRule } from '../support/boards.ts';

const gate = (apply) => (a, b) => String(apply(Number(a), Number(b)) & 1);
const gates = {
  and: gate((a, b) => a & b),
  or: gate((a, b) => a | b),
  xor: gate((a, b) => a ^ b),
  andNot: gate((a, b) => a & ~b),
  not: gate((a) => ~a),
};
const sum = (count) => ({ ones: String(count & 1), twos: String(count >> 1) });

test("a rule's circuit is right for every input", () => {
  const check = (text) => {
    const rule = parseRule(text);
    const decide = decisionFor(rule);
    for (let input = 0; input < 128; input++) {
      const [own, shared, outer, alive] = [
        input & 3,
        (input >> 2) & 3,
        (input >> 4) & 3,
        input >> 6,
      ];
      if (own === (alive ? 0 : 3)) continue;
      const expected = String(Number(willLive(rule, alive === 1, own + shared + outer - alive)));
      expect(decide(gates, sum(own), sum(shared))(String(alive), sum(outer))).toBe(expected);
      expect(decide(gates, sum(shared), sum(own))(String(alive), sum(outer))).toBe(expected);
    }
  };
  fc.assert(fc.property(anyRule, check), {
    seed: 1,
    numRuns: 60,
    examples: [['B3/S23'], ['B08/S8']],
  });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run, type Simulation } from '../../../src/main/index.ts';
import { anyEdges, anyRule, draw, GLIDER, open, textOf, using } from '../../support/boards.ts';

/** Remembers every state, so it cannot miss the first repeat. */
async function remembering(simulation: Simulation, limit: number) {
  const seen = new Map<string, number>();
  const boards: string[] = [];
  for (let generation = 0; ; generation++) {
    const text = textOf(simulation);
    const settledAt = seen.get(text);
    if (settledAt !== undefined) return { boards, settledAt, period: generation - settledAt };
    seen.set(text, generation);
    boards.push(text);
    if (generation === limit) return { boards };
    await simulation.step();
  }
}

test('agrees with a search that remembers every state', async () => {
  const side = fc.integer({ min: 1, max: 11 });
  const board = fc.record({ width: side, height: side, rule: anyRule, edges: anyEdges });
  const limits = fc.oneof(fc.nat(30), fc.nat(400), fc.constant(1500));
  let found = 0;
  const property = fc.asyncProperty(board, fc.nat(), limits, (options, seed, limit) =>
    using(options, async (simulation) => {
      await simulation.fillSoup({ seed, density: 0.35 });
      const { boards, settledAt, period } = await remembering(simulation, limit);
      await simulation.fillSoup({ seed, density: 0.35 });
      const summary = await run(simulation, { untilSettled: true, generations: limit });

      const certain = period !== undefined && settledAt + period <= limit / 3;
      if (certain || summary.period !== null) {
        expect(summary).toMatchObject({ settledAt, period, generation: settledAt });
        found++;
      } else expect(summary).toMatchObject({ settledAt: null, generation: limit });
      const { generation } = summary;
      const index =
        period && generation >= settledAt
          ? settledAt + ((generation - settledAt) % period)
          : generation;
      expect(textOf(simulation)).toBe(boards[index]);
    }),
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
  expect(found).toBeGreaterThan(200);
});

test.each([
  [7, 11, 3 * 308],
  [7, 11, 1e6],
  [131, 9, 3 * 4716],
  [131, 9, 1e6],
])(
  'a glider on a %dx%d torus is found within %d generations',
  async (width, height, generations) => {
    const simulation = await open({ width, height });
    await simulation.fillPattern(GLIDER);
    expect(await run(simulation, { untilSettled: true, generations })).toMatchObject({
      settledAt: 0,
      period: 4 * width * height,
    });
  },
);

test('a steady population alone is no repeat', async () => {
  const simulation = await open({ width: 101, height: 100 });
  await simulation.fillPattern(GLIDER);
  expect(await run(simulation, { untilSettled: true, generations: 3000 })).toMatchObject({
    settledAt: null,
    period: null,
    generation: 3000,
  });
});

test('periods 2, 3 and 15 together make 30, once a diehard is gone', async () => {
  const simulation = await open({ width: 200, height: 80 });
  draw(simulation, 'XXX', 5, 5);
  draw(simulation, 'XXXXXXXXXX', 25, 10);
  draw(simulation, 'X.X.X\nX...X\nX...X\nX...X\nX.X.X', 60, 15);
  draw(simulation, '......X.\nXX......\n.X...XXX', 130, 30);
  expect(await run(simulation, { untilSettled: true })).toMatchObject({
    settledAt: 130,
    period: 30,
  });
});

test('the answer does not depend on the engine', async () => {
  const results = [];
  for (const engine of [
    { kernel: 'scalar' },
    { kernel: 'simd', workers: 3, slabRows: 40 },
  ] as const) {
    const simulation = await open({ width: 150, height: 90, ...engine });
    await simulation.fillSoup({ seed: 4 });
    const { settledAt, period, hash } = await run(simulation, { untilSettled: true });
    results.push({ settledAt, period, hash });
  }
  expect(results[0].settledAt).toBeGreaterThan(500);
  expect(results[1]).toEqual(results[0]);
});

test('an edit, which would falsify the search, is refused', async () => {
  const simulation = await open({ width: 20, height: 20 });
  const onProgress = () => simulation.setCell(0, 0, true);
  await expect(run(simulation, { untilSettled: true, onProgress })).rejects.toThrow(/during a run/);
  onProgress();
  expect(simulation.getCell(0, 0)).toBe(true);
});

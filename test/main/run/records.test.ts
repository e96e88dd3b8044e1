import { readdirSync, readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { loadPattern, run, Simulation } from '../../../src/main/index.ts';
import { draw, GLIDER, open, referenceFor, textOf } from '../../support/boards.ts';
import { scratch } from '../../support/tools.ts';

const DIEHARD = '......X.\nXX......\n.X...XXX';

function picture(path: string) {
  const { width, height, data } = decode(readFileSync(path));
  return { width, height, at: (x: number, y: number) => data[y * width + x] };
}

test('statistics have the first generation, every Nth and the last', async () => {
  const path = scratch();
  const simulation = await open({ width: 130, height: 20, workers: 2 });
  await simulation.fillSoup({ seed: 1 });
  await simulation.step(3);
  const game = referenceFor(simulation);
  const rows = [];
  for (let generation = 3; generation <= 25; generation++, game.updateGeneration()) {
    const population = game.getPopulation();
    if ([3, 10, 20, 25].includes(generation))
      rows.push({ generation, population, density: population / 2600 });
  }
  const copy = await simulation.copy({ workers: 0 });
  await run(simulation, { generations: 22, every: 10, stats: path('a.csv') });
  await run(copy, { generations: 22, every: 10, stats: path('a.jsonl') });

  const lines = (name) => readFileSync(path(name), 'utf8').trimEnd().split('\n');
  expect(lines('a.jsonl').map((line) => JSON.parse(line))).toEqual(rows);
  expect(lines('a.csv')).toEqual([Object.keys(rows[0]), ...rows.map(Object.values)].map(String));
});

test('statistics, frames and the plot end where the board settled', async () => {
  const path = scratch();
  const simulation = await open({ width: 60, height: 60 });
  await simulation.fillPattern(DIEHARD);
  const files = { stats: path('s.csv'), plot: path('p.svg'), frames: path('frames') };
  await run(simulation, { untilSettled: true, every: 100, ...files });
  expect(readFileSync(files.stats, 'utf8')).toMatch(/^generation.*\n0,7,.*\n100,.*\n130,0,0\n$/);
  expect(readdirSync(files.frames).map((name) => Number(/\d+/.exec(name)))).toEqual([0, 100, 130]);
  const plot = readFileSync(files.plot, 'utf8');
  expect(plot.match(/<circle/g)).toHaveLength(3);
  expect(plot).toMatch(/>generation<.*>density</s);
});

test('the plot of a long run stays small', async () => {
  const plot = scratch()('p.svg');
  const simulation = await open({ width: 8, height: 8 });
  await simulation.fillPattern(GLIDER);
  await run(simulation, { generations: 1e6, plot });
  expect(readFileSync(plot, 'utf8')).toMatch(/>1,000,000<.*logarithmic/s);
  expect(readFileSync(plot).length).toBeLessThan(30_000);
});

test('a small picture has crisp cells, and a region crosses the wrap', async () => {
  const path = scratch()('a.png');
  const simulation = await open({ width: 130, height: 20 });
  draw(simulation, GLIDER, -1, -1);
  await simulation.save(path, { region: { x: -2, y: 18, width: 8, height: 4 } });
  const { width, height, at } = picture(path);
  expect([width, height]).toEqual([1024, 512]);
  for (const corner of [0, 127]) {
    const rows = [0, 1, 2, 3].map((y) =>
      [0, 1, 2, 3, 4].map((x) => at(128 * x + corner, 128 * y + corner) / 255).join(''),
    );
    expect(rows).toEqual(['00000', '00100', '00010', '01110']);
  }
});

test('a huge picture is a density map in which ash shows', async () => {
  const path = scratch()('a.png');
  const simulation = await open({ width: 65_000, height: 100, workers: 2 });
  await simulation.fillSoup({ seed: 1, density: 0.03 });
  simulation.setRect({ x: 64_992, y: 96, width: 8, height: 4 }, new Uint8Array(32).fill(1));
  simulation.setRect({ x: 32, y: 32, width: 32, height: 32 }, new Uint8Array(1024));
  await simulation.save(path);
  const { width, height, at } = picture(path);
  expect([width, height, at(2031, 3), at(1, 1)]).toEqual([2032, 4, 255, 0]);
  expect(at(500, 1)).toBeGreaterThan(50);
});

test('a PBM keeps the rule, the edges and the generation', async () => {
  const path = scratch()('a.pbm');
  const facts = { rule: 'B36/S23', edges: 'dead' } as const;
  const simulation = await open({ width: 21, height: 9, ...facts });
  await simulation.fillSoup({ seed: 1 });
  await run(simulation, { generations: 5, output: [path] });
  const pattern = await loadPattern(path);
  expect(pattern).toMatchObject({ ...facts, generation: 5, comments: [] });
  expect(textOf(await Simulation.fromPattern(pattern))).toBe(textOf(simulation));
});

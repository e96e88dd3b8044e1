import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findBundled } from '../../src/main/files/bundled.ts';
import { bundledPatterns, loadPattern, Simulation } from '../../src/main/index.ts';
import { cropped, draw, open, textOf } from '../support/boards.ts';
import { ROOT } from '../support/command.ts';

async function load(name: string, side?: number) {
  const size = side ? { width: side, height: side } : {};
  const simulation = await Simulation.fromPattern(await loadPattern(findBundled(name)!.path), {
    ...size,
    workers: 0,
  });
  onTestFinished(() => simulation.close());
  return simulation;
}

async function series<T>(simulation: Simulation, length: number, look: () => T | Promise<T>) {
  const values: T[] = [];
  while (values.push(await look()) < length) await simulation.step();
  return values;
}

const populations = (simulation: Simulation, length: number) =>
  series(simulation, length, () => simulation.getPopulation());

test('the page lists every file', () => {
  const listed = bundledPatterns().map(({ path }) => basename(path));
  expect(new Set([...listed, 'README.md'])).toEqual(new Set(readdirSync(`${ROOT}patterns`)));
});

test.each([
  ['block', 1, 0, 0],
  ['blinker', 2, 0, 0],
  ['pulsar', 3, 0, 0],
  ['pentadecathlon', 15, 0, 0],
  ['glider', 4, 1, 1],
  ['lightweight-spaceship', 4, 2, 0],
])('%s has period %d, and moves by (%d, %d)', async (name, period, right, down) => {
  const simulation = await load(name, 40);
  const view = (turns: number) =>
    simulation.getRect({ x: turns * right, y: turns * down, width: 40, height: 40 }).join('');
  const start = view(0);
  const shapes = await series(simulation, 3 * period + 1, () => cropped(textOf(simulation)));
  expect([shapes.indexOf(shapes[0], 1), view(3)]).toEqual([period, start]);
});

test('the gun adds a glider every 30 generations', async () => {
  const counts = await populations(await load('gosper-glider-gun', 200), 121);
  expect([0, 30, 60, 90, 120].map((generation) => counts[generation])).toEqual([
    36, 41, 46, 51, 56,
  ]);
});

test.each([
  ['r-pentomino', 700, 5, 1103, 116],
  ['acorn', 3000, 7, 5206, 633],
  ['diehard', 100, 7, 130, 0],
])('%s settles when its page says', async (name, side, cells, generation, population) => {
  const simulation = await load(name, side);
  expect(await simulation.getPopulation()).toBe(cells);
  await simulation.step(generation - 1);
  const [before, ...after] = await populations(simulation, 20);
  expect([before === population, new Set(after)]).toEqual([false, new Set([population])]);
});

test('the replicator becomes two of itself', async () => {
  const simulation = await load('replicator', 20);
  const shape = cropped(textOf(simulation));
  await simulation.step(12);
  const twins = await open({ width: 20, height: 20 });
  draw(twins, shape, 6, 6);
  draw(twins, shape, 10, 10);
  expect([await simulation.getPopulation(), textOf(simulation)]).toEqual([24, textOf(twins)]);
});

test.each([
  ['simple', [6, 8, 6, 8]],
  ['x-pattern.init', [21, 20, 24, 20, 44, 16, 4, 4]],
])('%s has the populations of its course', async (name, expected) => {
  expect(await populations(await load(name), expected.length)).toEqual(expected);
});

test('myconfig blooms into four pulsars', async () => {
  const simulation = await load('myconfig');
  expect(await simulation.getPopulation()).toBe(17);
  const states = await series(simulation, 145, () => textOf(simulation));
  expect([new Set(states).size, states[144]]).toEqual([144, states[141]]);
  expect((await populations(simulation, 3)).toSorted((a, b) => a - b)).toEqual([208, 240, 304]);
  const pulsar = cropped(textOf(await load('pulsar', 20)));
  const square = (x: number, y: number) =>
    states[141]
      .split('\n')
      .slice(y, y + 13)
      .map((row) => row.slice(x, x + 13))
      .join('\n');
  expect([square(16, 1), square(32, 1), square(16, 27), square(32, 27)]).toEqual(
    Array(4).fill(pulsar),
  );
});

import { expect, test } from 'vitest';
import { GameOfLife, Grid } from '../../src/main/index.ts';
import { using } from '../support/boards.ts';

test('both kernels agree beyond 2^32 cells', async () => {
  const results = [];
  for (const kernel of ['scalar', 'simd'] as const) {
    results.push(
      await using({ width: 70_001, height: 70_000, kernel }, async (simulation) => {
        await simulation.fillSoup({ seed: 1, density: 0.9 });
        expect(await simulation.getPopulation()).toBeGreaterThan(2 ** 32);
        await simulation.fillSoup({ seed: 1 });
        await simulation.step(9);
        return [await simulation.hash(), await simulation.getPopulation()];
      }),
    );
  }
  expect(results[1]).toEqual(results[0]);
});

test('a board past 4 GiB matches the reference at every slab seam and round the corner', () =>
  using({ width: 140_001, height: 140_001 }, async (simulation) => {
    const [side, steps] = [48, 8];
    const patch = (y: number, margin: number) => {
      const size = side - 2 * margin;
      const cells = simulation.getRect({
        x: -size / 2,
        y: y - size / 2,
        width: size,
        height: size,
      });
      return Array.from(cells, (cell) => '.X'[cell])
        .join('')
        .match(new RegExp(`.{${size}}`, 'g'))!;
    };
    await simulation.fillSoup({ seed: 2 });
    const seams = simulation.coordinator.board.slabs.map(({ from }) => from);
    const games = seams.map((y) => new GameOfLife(new Grid(patch(y, 0).join('\n'))));
    await simulation.step(steps);
    expect(seams.length).toBeGreaterThan(4);
    games.forEach((game, index) => {
      for (let step = 0; step < steps; step++) game.updateGeneration();
      const middle = game
        .toString()
        .split('\n')
        .slice(steps, -steps)
        .map((row) => row.slice(steps, -steps));
      expect(patch(seams[index], steps)).toEqual(middle);
    });
  }));

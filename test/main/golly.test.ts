import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadPattern, Simulation } from '../../src/main/index.ts';
import { cropped, open, textOf } from '../support/boards.ts';
import { bgolly } from '../support/golly.ts';
import { lacks, scratch } from '../support/tools.ts';

/** Decodes bgolly's RLE without the product's own reader. */
function decode(rle: string) {
  const width = Number(/x = (\d+)/.exec(rle)![1]);
  const body = rle
    .replace(/^[#x].*|[\n!]/gm, '')
    .replace(/(\d+)(.)/g, (_, count, tag) => tag.repeat(count));
  return body
    .split('$')
    .map((row) => row.replaceAll('b', '.').replaceAll('o', 'X').padEnd(width, '.'))
    .join('\n');
}

describe.skipIf(lacks('bgolly'))('bgolly', () => {
  test.each([
    [131, 77, 'B3/S23', 'wrap'],
    [33, 64, 'B36/S23', 'wrap'],
    [256, 50, 'B3678/S34678', 'wrap'],
    [200, 45, 'B3/S23', 'dead'],
  ] as const)('agrees on %dx%d %s, edges %s', async (width, height, rule, edges) => {
    const path = scratch();
    const simulation = await open({ width, height, rule, edges });
    await simulation.fillSoup({ seed: 9 });
    await simulation.step(10);
    await simulation.save(path('in.rle'));
    bgolly(path('in.rle'), 310, path('out.rle'));
    await simulation.step(300);
    expect(cropped(textOf(simulation))).toBe(decode(readFileSync(path('out.rle'), 'utf8')));

    // bgolly writes no position. On a torus that changes nothing but where the cells are.
    const theirs = await Simulation.fromPattern(await loadPattern(path('out.rle')));
    expect(theirs).toMatchObject({ width, height, rule, edges });
    if (edges === 'wrap') await Promise.all([theirs.step(100), simulation.step(100)]);
    expect(await theirs.getPopulation()).toBe(await simulation.getPopulation());
    await theirs.close();
  });
});

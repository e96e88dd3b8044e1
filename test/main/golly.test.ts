import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { cropped, open, textOf } from '../support/boards.ts';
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
    const body = textOf(simulation)
      .replaceAll('.', 'b')
      .replaceAll('X', 'o')
      .replaceAll('\n', '$\n');
    const suffix = `${edges === 'wrap' ? 'T' : 'P'}${width},${height}`;
    writeFileSync(
      path('in.rle'),
      `x = ${width}, y = ${height}, rule = ${rule}:${suffix}\n${body}!\n`,
    );
    execFileSync('bgolly', ['-q', '-q', '-m', '300', '-o', path('out.rle'), path('in.rle')], {
      stdio: 'ignore',
    });
    await simulation.step(300);
    expect(cropped(textOf(simulation))).toBe(decode(readFileSync(path('out.rle'), 'utf8')));
  });
});

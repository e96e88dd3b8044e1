// Raw stepping, in cell updates a second.

import { availableParallelism } from 'node:os';
import { reference } from '../src/main/benchmark/contenders.ts';
import { ceiling } from './ceiling.ts';
import { compare, engine, soup, type BenchOptions, type Field } from './compare.ts';
import { avx23, bgolly } from './programs.ts';

export async function engines(options: BenchOptions): Promise<void> {
  for (const side of [512, 4096]) {
    const field: Field = {
      reference: side <= 512 ? reference(await soup(side)) : undefined,
      bgolly: side <= 512 ? await bgolly(await soup(side)) : undefined,
    };
    for (const kernel of ['scalar', 'simd'] as const) {
      field[kernel] = await engine(side, { kernel, workers: 0 });
      for (const workers of new Set([1, 2, availableParallelism()])) {
        field[`${kernel}, pool of ${workers}`] = await engine(side, { kernel, workers });
      }
    }
    const ratios = [
      ['scalar', 'reference'],
      ['simd', 'scalar'],
      ['simd', 'bgolly'],
    ] as const;
    await compare(`Engines at ${side}²`, field, ratios, options);
  }
}

export async function peers(options: BenchOptions): Promise<void> {
  const side = 16384;
  const field = {
    'simd ×1': await engine(side, { kernel: 'simd', workers: 1 }),
    'simd ×2': await engine(side, { kernel: 'simd', workers: 2 }),
    'avx23 ×1': avx23(options.lifealgo, side, 1),
    'avx23 ×2': avx23(options.lifealgo, side, 2),
    '128-bit ceiling ×1': await ceiling(128, 1),
  };
  const ratios = [
    ['simd ×1', '128-bit ceiling ×1'],
    ['simd ×1', 'avx23 ×1'],
    ['simd ×2', 'simd ×1'],
    ['simd ×2', 'avx23 ×2'],
  ] as const;
  await compare(`Peers at ${side}² (×N is threads)`, field, ratios, options);
}

export async function sizes(options: BenchOptions): Promise<void> {
  for (const workers of [1, 2]) {
    const field: Field = {};
    for (const side of [16384, 4096, 4097, 10001, 32768, 65535, 65536]) {
      field[`${side}²`] = await engine(side, { kernel: 'simd', workers });
    }
    await compare(`Sizes, simd, pool of ${workers}`, field, overFirst(field), options);
  }
}

export async function rules(options: BenchOptions): Promise<void> {
  const field: Field = {};
  // Life, HighLife, Day & Night, and a rule with one of the longest circuits.
  for (const rule of ['B3/S23', 'B36/S23', 'B3678/S34678', 'B0123567/S036']) {
    field[rule] = await engine(16384, { kernel: 'simd', workers: 1, rule });
  }
  await compare('Rules at 16384², simd, one worker', field, overFirst(field), options);
}

function overFirst(field: Field): [string, string][] {
  const [first, ...others] = Object.keys(field);
  return others.map((name) => [name, first]);
}

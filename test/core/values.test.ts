import { expect, test } from 'vitest';
import { parseCount, parseDensity, parseSize } from '../../src/core/values.ts';

test('counts', () => {
  for (const text of ['1500000', '1_500_000', '1.5e6', '15E5'])
    expect(parseCount('n', text)).toBe(1.5e6);
  for (const text of [
    '',
    '-1',
    '1.5',
    '0x10',
    '1,000',
    '1e99',
    '9007199254740993',
    '_1',
    '12abc',
  ]) {
    expect(() => parseCount('n', text), text).toThrow(/n must be a whole number/);
  }
});

test('sizes', () => {
  expect(parseSize('12X7')).toEqual({ width: 12, height: 7 });
  expect(parseSize('1e3')).toEqual({ width: 1000, height: 1000 });
  for (const text of ['0', '5x', '1x2x3', '2e9', 'big'])
    expect(() => parseSize(text), text).toThrow(/must/);
});

test('a percentage is the very same number as its fraction', () => {
  expect(['0.7%', '37 %', '.5', '1'].map(parseDensity)).toEqual([0.007, 0.37, 0.5, 1]);
  for (const text of ['37', '-0.1', '101%', ''])
    expect(() => parseDensity(text), text).toThrow(/density/);
});

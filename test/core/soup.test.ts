import { expect, test } from 'vitest';
import { open, using } from '../support/boards.ts';

async function cellsOf(seed: number, density: number, side = 256) {
  const simulation = await open({ width: side, height: side, kernel: 'scalar' });
  await simulation.fillSoup({ seed, density });
  return simulation.getRect({ x: 0, y: 0, width: side, height: side });
}

// Users publish seeds. These hashes must never change.
test.each([
  [1, 0.5, '818cf0f711c04add0af99f3cf2646cd8ec7e80b9b4ce923022f064af7d7ae83d'],
  [0, 0.37, '89904cdce510025d5171e33b632b0c12fbaea852a017d94014829042708a31f8'],
  [2 ** 53 - 1, 0.001, '540e19e988b64b6530ea703438620feca456dfc252152322f390531e0fdffd36'],
])('seed %d at density %d is the same soup on any engine', async (seed, density, hash) => {
  for (const engine of [
    { kernel: 'scalar' },
    { kernel: 'simd', workers: 3, slabRows: 7 },
  ] as const) {
    await using({ width: 300, height: 200, ...engine }, async (simulation) => {
      await simulation.fillSoup({ seed, density });
      expect(await simulation.hash()).toBe(hash);
    });
  }
});

test('the generator is the one that docs/soups.md describes', async () => {
  const word = (n: bigint) => BigInt.asUintN(32, n);
  const G = 0x9e3779b9n;
  const mix = (n: bigint) => {
    let v = word(n);
    v = word((v ^ (v >> 16n)) * 0x85ebca6bn);
    v = word((v ^ (v >> 13n)) * 0xc2b2ae35n);
    return v ^ (v >> 16n);
  };
  const [seed, density] = [2 ** 40 + 12345, 0.37];
  const alive = (x: number, y: number) => {
    let [a, b, c] = [word(BigInt(seed)), BigInt(seed) >> 32n, BigInt(y)];
    for (let round = 0; round < 3; round++) {
      a = mix(a + c + G);
      b = mix(b + a + G);
      c = mix(c + b + G);
    }
    let number = 0n;
    for (let k = 0; k < 32; k++) {
      const plane = mix(mix(BigInt(32 * Math.floor(x / 32) + k) * G + a) ^ b);
      number = 2n * number + ((plane >> BigInt(x % 32)) & 1n);
    }
    return Number(number < Math.round(density * 2 ** 32));
  };
  const expected = Uint8Array.from({ length: 70 * 70 }, (_, at) =>
    alive(at % 70, Math.floor(at / 70)),
  );
  expect(await cellsOf(seed, density, 70)).toEqual(expected);
});

test.each([0, 0.01, 0.37, 0.5, 0.9, 1])('density %d is met', async (density) => {
  const cells = await cellsOf(7, density);
  const deviation = Math.sqrt(cells.length * density * (1 - density));
  expect(Math.abs(cells.reduce((a, b) => a + b) - density * cells.length)).toBeLessThanOrEqual(
    4 * deviation,
  );
});

test('neighbouring cells, words, rows and seeds are unrelated', async () => {
  const [first, second] = [await cellsOf(1, 0.5), await cellsOf(2, 0.5)];
  for (const shift of [0, 1, 32, 256, 257, 512]) {
    for (const other of shift === 0 ? [second] : [first, second]) {
      const equal = first.filter((cell, at) => cell === other[(at + shift) % other.length]).length;
      expect(Math.abs(equal - first.length / 2)).toBeLessThan(4 * 128);
    }
  }
});

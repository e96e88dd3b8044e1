// Rows of cells come in two plain forms:
// - packed: 32-bit words, cell x in bit x % 32 of word x / 32. The engine computes on these.
// - bitmap: bytes, the leftmost cell in the top bit, as in a PBM file. Files and the hash use these.
// Both are padded with zeros.

export function wordsFor(cells: number): number {
  return Math.ceil(cells / 32);
}

export function bytesFor(cells: number): number {
  return Math.ceil(cells / 8);
}

/** A word with its lowest `count` bits set, for a count from 1 to 32. */
export function lowBits(count: number): number {
  return (-1 >>> (32 - count)) | 0;
}

/** The bits of a packed row's last word that hold cells. */
export function lastWordMask(width: number): number {
  return lowBits(((width - 1) & 31) + 1);
}

export function popcount(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Reads 1 to 32 cells from cell `x` of the packed row at word `at`. */
export function readBits(words: Int32Array, at: number, x: number, count: number): number {
  const index = at + (x >>> 5);
  const shift = x & 31;
  const low = words[index] >>> shift;
  return (shift + count > 32 ? low | (words[index + 1] << (32 - shift)) : low) & lowBits(count);
}

/** Sets the cells from `x` on that are set in `bits`, in the packed row at word `at`. */
export function orBits(words: Int32Array, at: number, x: number, bits: number): void {
  const index = at + (x >>> 5);
  const spill = (bits >>> 1) >>> (31 - (x & 31));
  words[index] |= bits << x;
  if (spill !== 0) words[index + 1] |= spill;
}

/** Turns a packed row into a bitmap row in place, or back, by mirroring each byte. */
export function mirrorBytes(row: Int32Array): void {
  for (let index = 0; index < row.length; index++) {
    const word = row[index];
    const nibbles = ((word >>> 4) & 0x0f0f0f0f) | ((word & 0x0f0f0f0f) << 4);
    const pairs = ((nibbles >>> 2) & 0x33333333) | ((nibbles & 0x33333333) << 2);
    row[index] = ((pairs >>> 1) & 0x55555555) | ((pairs & 0x55555555) << 1);
  }
}

/** Cell `x` of a bitmap row, as 0 or 1. */
export function bitmapCell(row: Uint8Array, x: number): number {
  return (row[x >>> 3] >>> (~x & 7)) & 1;
}

/** Transposes a 32×32 matrix of bits in place, by swapping ever smaller blocks. */
export function transpose32(matrix: Int32Array): void {
  swapBlocks(matrix, 16, 0x0000ffff);
  swapBlocks(matrix, 8, 0x00ff00ff);
  swapBlocks(matrix, 4, 0x0f0f0f0f);
  swapBlocks(matrix, 2, 0x33333333);
  swapBlocks(matrix, 1, 0x55555555);
}

function swapBlocks(matrix: Int32Array, side: number, mask: number): void {
  for (let row = 0; row < 32; row = (row + side + 1) & ~side) {
    const upper = matrix[row];
    const lower = matrix[row + side];
    const difference = ((upper >>> side) ^ lower) & mask;
    matrix[row] = upper ^ (difference << side);
    matrix[row + side] = lower ^ difference;
  }
}

/** The rows from `from` up to, but not including, `to`. */
export interface Band {
  readonly from: number;
  readonly to: number;
}

/** Band number `index` of `count`. Their heights differ by one row at most. */
export function bandOf(height: number, count: number, index: number): Band {
  return {
    from: Math.floor((height * index) / count),
    to: Math.floor((height * (index + 1)) / count),
  };
}

/** Whole rows of a board in the bitmap form, one after another. */
export interface BitmapBlock extends Band {
  readonly bitmap: Uint8Array;
}

export function* rowsOf({
  from,
  to,
  bitmap,
}: BitmapBlock): Generator<[y: number, row: Uint8Array]> {
  const rowBytes = bitmap.length / (to - from);
  for (let y = from; y < to; y++) {
    yield [y, bitmap.subarray((y - from) * rowBytes, (y - from + 1) * rowBytes)];
  }
}

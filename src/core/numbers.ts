export function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}

/** The least multiple of `step` that is greater than `value`. */
export function nextMultiple(value: number, step: number): number {
  return value - (value % step) + step;
}

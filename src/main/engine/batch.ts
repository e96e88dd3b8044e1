/** What a moment's stepping did. */
export interface Batch {
  readonly generations: number;
  /** How often the buffers changed roles. */
  readonly swaps: number;
  /** Of each generation that is a multiple of `every`. */
  readonly populations: ArrayLike<number>;
}

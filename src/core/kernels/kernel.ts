/** Computes on the rows of one slab. Positions are word offsets into the slab's memory. */
export interface Kernel {
  /** Writes the next generation of `rows` rows. It also reads the row above and the row below. */
  step(source: number, target: number, rows: number): void;
  /** The number of live cells in `rows` rows. */
  count(at: number, rows: number): number;
}

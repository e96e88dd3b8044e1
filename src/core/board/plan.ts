import { bandOf, type Band } from '../bands.ts';
import { wordsFor } from '../bits.ts';
import type { Edges, Size } from '../geometry.ts';

/** Everything about a board's memory that can be worked out before allocating it. */
export interface BoardPlan extends Size {
  readonly edges: Edges;
  /** Bits in the kernel's vectors, or 0 for a kernel that works on packed rows. */
  readonly lanes: number;
  /** Words from the start of one row to the start of the next. */
  readonly stride: number;
  readonly slabs: readonly Band[];
  /** Makes each lane a board of its own, with its own edges. Only the `simd` kernel can. */
  readonly ensemble?: boolean;
}

/** Well inside WebAssembly's 4 GiB, so that every byte offset is a positive 32-bit integer. */
const SLAB_BYTES = 2 ** 30;

/** Kernels may read one vector before the first row. */
export const MARGIN_WORDS = 16;

export function planBoard(
  { width, height }: Size,
  edges: Edges,
  lanes: number,
  slabRows?: number,
): BoardPlan {
  const rowWords = lanes === 0 ? wordsFor(width) : wordsFor(Math.ceil(width / lanes) * lanes);
  // Rows a multiple of 2 KiB apart would compete for the same few cache sets.
  const stride = rowWords % 512 === 0 ? rowWords + 16 : rowWords;
  const mostRows = slabRows ?? Math.max(1, Math.floor(SLAB_BYTES / (8 * stride)) - 2);
  const count = Math.ceil(height / mostRows);
  const slabs = Array.from({ length: count }, (_, index) => bandOf(height, count, index));
  return { width, height, edges, lanes, stride, slabs };
}

/** A slab holds both buffers for its rows, each with a ghost row above and below. */
export function slabBytes(plan: BoardPlan, { from, to }: Band): number {
  return 4 * (2 * MARGIN_WORDS + 2 * (to - from + 2) * plan.stride);
}

export function boardBytes(plan: BoardPlan): number {
  return plan.slabs.reduce((sum, rows) => sum + slabBytes(plan, rows), 0);
}

// What the page and the server say to each other. Both ends are built together, so it may change.

import type { Edges, Place, Rect, Size } from '../../core/geometry.ts';

export type { Place };

export type Command =
  | { readonly type: 'play' | 'pause' | 'step' | 'reset' | 'clear' }
  /** Generations a second, or null for flat out. */
  | { readonly type: 'speed'; readonly speed: number | null }
  | { readonly type: 'draw' | 'erase' | 'place'; readonly cells: readonly Place[] }
  /** As typed, to be read as flags are. */
  | ({ readonly type: 'soup' } & Readonly<
      Record<'size' | 'density' | 'seed' | 'rule' | 'edges', string>
    >);

/** What changes only when the board is replaced. */
export interface BoardFacts extends Size {
  readonly id: number;
  readonly title: string;
  readonly comments: readonly string[];
  readonly rule: string;
  readonly edges: Edges;
  readonly density: number | undefined;
  readonly engine: string;
  /** Where a small pattern lies on a large board, which is where to look first. */
  readonly focus: Rect | undefined;
}

export interface Status {
  /** Goes up with every change. */
  readonly version: number;
  readonly boardId: number;
  readonly generation: number;
  readonly population: number;
  readonly playing: boolean;
  readonly speed: number | null;
  /** Generations a second, as measured. */
  readonly rate: number;
  readonly history: readonly (readonly [generation: number, population: number])[];
  /** Why the engine stopped, if it failed. */
  readonly failure: string | undefined;
}

/** The part of the board that a page shows, and the side of the square of cells in each pixel. */
export interface Window extends Rect {
  readonly reduction: number;
}

export interface Stamp extends Size {
  readonly name: string;
  readonly cells: readonly Place[];
}

/** On a download whose format loses something. */
export const WARNING_HEADER = 'Lifeband-Warning';
export const MOST_FRAME_SIDE = 4096;
export const MOST_CELLS_AT_ONCE = 10_000;
export const MOST_UPLOAD_BYTES = 256 * 2 ** 20;

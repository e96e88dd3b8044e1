import { bandOf } from '../core/bands.ts';
import { TILE_HEIGHT } from '../core/tiles/tile-map.ts';
import { TileStepper } from '../core/tiles/tile-stepper.ts';
import type { Workplace } from './workplace.ts';

export interface TileJob {
  /** The tile kernel. Only a thread's first job makes use of it. */
  readonly module: object;
  readonly passes: number;
  /** Generations in each pass. */
  readonly length: number;
  readonly counting: boolean;
}

export interface TileShare {
  /** How many tiles this thread computed. */
  readonly tiles: number;
  /** For each generation, how their population differs from that of a pass before. */
  readonly changes: Float64Array;
}

/** This thread's share of advancing the tiles that are awake. A band is some rows of tiles. */
export function stepTiles(workplace: Workplace, job: TileJob): TileShare {
  const { board, barrier } = workplace;
  const { passes, length, counting } = job;
  const map = workplace.tileMap!;
  const steppers = (workplace.tileSteppers ??= board.slabs.map(
    (slab) => new TileStepper(board, slab, map, job.module, workplace.seat),
  ));
  const changes = new Float64Array(counting ? passes * length : 0);
  const bands = workplace.bandCount(map.rows);
  let tiles = 0;

  barrier.share(passes, bands, (pass, band) => {
    const source = (board.current + pass) & 1;
    const visit = (column: number, row: number, top: number, bottom: number): void => {
      const stepper = steppers[board.slabOf(row * TILE_HEIGHT).index];
      if (counting) {
        // Populations are kept for whole tiles.
        stepper.step(column, row, 0, TILE_HEIGHT, source, length);
        stepper.count(row * map.columns + column, length, changes, pass * length);
      } else stepper.step(column, row, top, bottom, source, length);
      tiles++;
    };
    const { from, to } = bandOf(map.rows, bands, band);
    for (let row = from; row < to; row++) map.awake[source].drainRow(row, visit);
  });
  return { tiles, changes };
}

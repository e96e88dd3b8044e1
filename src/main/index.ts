// Every export is a lasting promise.

export type { CensusEntry } from '../core/census/tally.ts';
export { InputError } from '../core/errors.ts';
export type { Edges, Rect, Size } from '../core/geometry.ts';
export type { Pattern } from '../core/pattern.ts';
export { GameOfLife, type GameOptions } from '../core/reference/game-of-life.ts';
export { Grid } from '../core/reference/grid.ts';
export type { Soup } from '../core/soup.ts';
export { benchmark, type BenchmarkOptions, type BenchmarkResult } from './benchmark/benchmark.ts';
export { census, type Census, type CensusOptions } from './census.ts';
export type { SimulationOptions } from './engine/settings.ts';
export { bundledPatterns, type BundledPattern } from './files/bundled.ts';
export { loadGrid } from './files/load-grid.ts';
export { loadPattern, parsePattern, type ReadOptions } from './files/read-pattern.ts';
export { serveQueue, type QueueWorkerOptions } from './queue/serve.ts';
export type { RunOptions } from './run/options.ts';
export { run, type RunSummary } from './run/run.ts';
export { Simulation, type Progress, type StepOptions } from './simulation.ts';
export type { Summary } from './summary.ts';
export type { Estimate, SweepGroup } from './sweep/groups.ts';
export type { SweepOptions } from './sweep/options.ts';
export { sweep, type SweepSummary } from './sweep/sweep.ts';
export { verify, type Difference, type Verdict, type VerifyOptions } from './verify.ts';
export { view, type Viewer, type ViewOptions } from './view/viewer.ts';

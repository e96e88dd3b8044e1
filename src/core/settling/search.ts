// Notices that a board has begun to repeat. Where it looks depends on the board alone, so neither
// the engine nor a stop and a resume can change the answer.

import { Snapshot } from '../board/snapshot.ts';
import { nextMultiple } from '../numbers.ts';
import { measureCycle } from './cycle.ts';
import { Recurrence } from './recurrence.ts';
import {
  renew,
  type Cycle,
  type Listener,
  type Lookback,
  type RewindableTimeline,
  type Timeline,
} from './timeline.ts';

/** Generations between looks: a multiple of every common period of ash. */
export const STRIDE = 120;
/** The probe is renewed when its age reaches this share of the run, which bounds the overshoot. */
const PROBE_LIFE = 1 / 16;

export interface SearchState extends Lookback {
  probePopulation: number;
}

/** The way forward, as a run that keeps records takes it. */
export interface Journey {
  advanceTo(generation: number, listener?: Listener): Promise<void>;
  /** Called once, before the search moves back and forth unobserved. */
  end?(): Promise<void>;
}

export function newSearchState({ board }: Pick<Timeline, 'board'>): SearchState {
  return { anchor: new Snapshot(board), probe: new Snapshot(board), probePopulation: 0 };
}

export class SettleSearch {
  readonly #timeline: RewindableTimeline;
  readonly #state: SearchState;
  readonly #start: number;

  /** `start` is the job's first generation. */
  constructor(timeline: RewindableTimeline, state: SearchState, start: number) {
    this.#timeline = timeline;
    this.#state = state;
    this.#start = start;
  }

  /** Leaves the board at `settledAt`, or else at generation `limit`. */
  async find(limit: number, journey: Journey = this.#timeline): Promise<Cycle | undefined> {
    const timeline = this.#timeline;
    const third = Math.floor((limit - this.#start) / 3);
    const recurrence = new Recurrence(third);
    const listenFrom = limit - recurrence.missing;

    let repeats = await this.#look();
    while (!repeats && timeline.generation() < limit) {
      const now = timeline.generation();
      const { probe } = this.#state;
      const nextLook = probe.generation + nextMultiple(now - probe.generation, STRIDE);
      if (now < listenFrom) await journey.advanceTo(Math.min(nextLook, listenFrom));
      else await journey.advanceTo(Math.min(nextLook, limit), recurrence.hear);
      repeats = await this.#look();
    }
    await journey.end?.();
    return repeats ? measureCycle(timeline, this.#state) : this.#lookPast(limit, third, recurrence);
  }

  /** Whether the board is back at the probe. If not, renews a probe that has grown old. */
  async #look(): Promise<boolean> {
    const state = this.#state;
    const now = this.#timeline.generation();
    const first = state.probe.generation < 0;
    const age = now - state.probe.generation;
    const before = state.probe.generation - this.#start;
    if (!first) {
      if (age === 0 || age % STRIDE !== 0) return false;
      if (state.probe.matches()) return true;
      if (age < PROBE_LIFE * before) return false;
    }
    const population = await this.#timeline.population();
    // An unchanged population suggests spaceships going round, which take long to come home.
    if (!first && population === state.probePopulation && age < before) return false;
    renew(state, now);
    state.probePopulation = population;
    return false;
  }

  /** Catches what the strides miss: a cycle that has only just begun, or has an awkward period. */
  async #lookPast(
    limit: number,
    third: number,
    recurrence: Recurrence,
  ): Promise<Cycle | undefined> {
    const timeline = this.#timeline;
    const state = this.#state;
    const comesBack = async (step: number, most: number): Promise<boolean> => {
      for (let lag = step; step > 0 && lag <= most; lag += step) {
        await timeline.advanceTo(limit + lag);
        if (state.probe.matches()) return true;
      }
      timeline.restore(state.probe);
      return false;
    };
    const measureWithin = async (bound: number): Promise<Cycle | undefined> => {
      const cycle = await measureCycle(timeline, state);
      if (cycle.settledAt + cycle.period <= bound) return cycle;
      await timeline.advanceTo(limit);
      return undefined;
    };

    if (state.probe.generation < limit) renew(state, limit);
    const common = [STRIDE, 30, 6, 2, 1].find((lag) => lag <= limit - this.#start) ?? 0;
    if (await comesBack(common, common)) return measureWithin(limit);

    if (recurrence.missing > 0) {
      // The run was resumed too late to hear them all.
      await timeline.advanceTo(limit + recurrence.missing, recurrence.hear);
      timeline.restore(state.probe);
    }
    // Later cycles would be found or missed by where the listening began, so none is reported.
    return (await comesBack(recurrence.step, third))
      ? measureWithin(this.#start + third)
      : undefined;
  }
}

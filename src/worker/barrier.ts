const CLAIMED = 0;
const FINISHED = 16; // On a cache line of its own.
const SLEEPERS = 32;
const BROKEN = 33;

/** About 50 µs: longer than a usual wait, yet harmless when workers outnumber cores. */
const SPINS = 10_000;

/**
 * Hands out a job's bands in order, and holds each phase back until the one before is finished.
 * It counts bands, not threads, so it never waits for a task that the pool has not started, and a
 * fast core simply takes more bands than a slow one.
 */
export class Barrier {
  readonly counters: Int32Array;
  readonly #alone: boolean;

  constructor(
    counters: Int32Array = new Int32Array(new SharedArrayBuffer(4 * 48)),
    alone: boolean = false,
  ) {
    this.#alone = alone;
    this.counters = counters;
  }

  /** Only while no thread is at work. */
  reset(): void {
    this.counters.fill(0);
  }

  /** Takes part in a job of `phases` × `bands` pieces of work. Every thread makes the same call. */
  share(phases: number, bands: number, work: (phase: number, band: number) => void): void {
    if (this.#alone) {
      // There is nobody to wait for, and a tiny board would feel the counters.
      for (let phase = 0; phase < phases; phase++)
        for (let band = 0; band < bands; band++) work(phase, band);
      return;
    }
    const { counters } = this;
    for (;;) {
      const ticket = Atomics.add(counters, CLAIMED, 1);
      if (ticket >= phases * bands) return;
      const phase = Math.floor(ticket / bands);
      if (!this.#awaitFinished(phase * bands)) return;

      work(phase, ticket % bands);

      const endsPhase = (Atomics.add(counters, FINISHED, 1) + 1) % bands === 0;
      if (endsPhase && Atomics.load(counters, SLEEPERS) > 0) Atomics.notify(counters, FINISHED);
    }
  }

  /** Releases every thread from a job that a failed one will never finish. */
  break(): void {
    Atomics.store(this.counters, BROKEN, 1);
    // A changed count also stops a thread that is just about to sleep.
    Atomics.store(this.counters, FINISHED, -(2 ** 30));
    Atomics.notify(this.counters, FINISHED);
  }

  #awaitFinished(count: number): boolean {
    const { counters } = this;
    for (let spin = 0; ; spin++) {
      const finished = Atomics.load(counters, FINISHED);
      if (finished >= count) return true;
      if (Atomics.load(counters, BROKEN) === 1) return false;
      if (spin < SPINS) continue;
      Atomics.add(counters, SLEEPERS, 1);
      Atomics.wait(counters, FINISHED, finished);
      Atomics.sub(counters, SLEEPERS, 1);
    }
  }
}

// The submitter knows all that matters, and the queue is only a means: jobs have fixed ids, so
// adding one twice does nothing, and one that the server has lost is simply added again.

import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import { printable } from '../../core/errors.ts';
import type { BatchResult } from '../../core/sweep/batch.ts';
import type { SweepOptions } from '../sweep/options.ts';
import type { Executor, Task } from '../sweep/schedule.ts';
import { briefly, unlessAborted } from '../waiting.ts';
import { connect, QUEUE_NAME, type Connection } from './connection.ts';
import { isResult, PROTOCOL_VERSION, type QueueJob } from './protocol.ts';

type Listeners = Pick<SweepOptions, 'signal' | 'onNote'>;

const POLL_MILLISECONDS = 50;
const SURVEY_MILLISECONDS = 1000;
/** Jobs in the queue for each that is being worked on. Few, so that sweeps take turns. */
const JOBS_PER_SLOT = 16;
const LEAST_JOBS = 64;
/** Clears up after a submitter that never came back. */
const KEPT = { age: 7 * 24 * 3600 };

export async function queueExecutor(url: string, listeners: Listeners): Promise<Executor> {
  return new Submitter(await connect(url, listeners.onNote, listeners.signal), listeners);
}

class Submitter implements Executor {
  readonly #connection: Connection;
  readonly #listeners: Listeners;
  readonly #queue: Queue<QueueJob, BatchResult>;
  #prefix: string | undefined;
  #finished = false;
  #window = LEAST_JOBS;
  #surveyedAt = performance.now();
  #alone = false;

  constructor(connection: Connection, listeners: Listeners) {
    this.#connection = connection;
    this.#listeners = listeners;
    // Events carry whole results, and nothing here reads them.
    this.#queue = new connection.bullmq.Queue(QUEUE_NAME, {
      connection: connection.redis,
      streams: { events: { maxLen: 1 } },
    });
    this.#queue.on('error', () => {}); // The connection tells of its own troubles.
  }

  async *results(tasks: Iterator<Task>, name: string): AsyncIterable<readonly [Task, BatchResult]> {
    this.#prefix = `${createHash('sha256').update(name).digest('hex').slice(0, 24)}-`;
    const ahead: Task[] = [];
    for (let next = tasks.next(); !next.done || ahead.length > 0;) {
      const known = ahead.length;
      for (; !next.done && ahead.length < this.#window; next = tasks.next()) ahead.push(next.value);
      await this.#add(ahead.slice(known));

      const result = await this.#collect(ahead);
      if (result) {
        const task = ahead.shift()!;
        yield [task, result];
        await this.#ask(() => this.#queue.remove(this.#prefix! + task.row));
      } else await unlessAborted(sleep(POLL_MILLISECONDS), this.#listeners.signal);
      if (performance.now() - this.#surveyedAt > SURVEY_MILLISECONDS) await this.#survey();
    }
    this.#finished = true;
  }

  async close(): Promise<void> {
    await briefly(this.#tidy(), this.#finished ? 10_000 : 500);
    await briefly(this.#queue.close(), 200);
    this.#connection.redis.disconnect();
  }

  async #add(tasks: readonly Task[]): Promise<void> {
    const jobs = tasks.map(({ row, batch }) => ({
      name: 'soups',
      data: { version: PROTOCOL_VERSION, ...batch },
      opts: { jobId: this.#prefix! + row, attempts: 3, removeOnComplete: KEPT, removeOnFail: KEPT },
    }));
    if (jobs.length > 0) await this.#ask(() => this.#queue.addBulk(jobs));
  }

  /** The first task's result, if it is ready. */
  async #collect(ahead: readonly Task[]): Promise<BatchResult | undefined> {
    const { row, batch } = ahead[0];
    const job = await this.#ask(() => this.#queue.getJob(this.#prefix! + row));
    if (!job) await this.#add(ahead);
    if (!job?.finishedOn) return undefined;
    if (isResult(batch, job.returnvalue)) return job.returnvalue;
    await this.#ask(() => job.remove());
    throw new Error(
      `a worker could not do its job: ${printable(job.failedReason || 'its result makes no sense')}`,
    );
  }

  async #survey(): Promise<void> {
    const active = await this.#ask(() => this.#queue.getActiveCount());
    // Some hosted servers do not list their clients.
    const workers = await this.#ask(() => this.#queue.getWorkersCount().catch(() => active));
    if (workers === 0 && !this.#alone) {
      this.#listeners.onNote?.(
        `no worker is connected to ${this.#connection.server}; waiting for "lifeband worker --queue URL"`,
      );
    }
    this.#alone = workers === 0;
    this.#window = Math.max(LEAST_JOBS, JOBS_PER_SLOT * active);
    this.#surveyedAt = performance.now();
  }

  /** Takes the sweep's jobs away. An unfinished one leaves its results, to be picked up on resuming. */
  async #tidy(): Promise<void> {
    if (this.#prefix === undefined) return;
    for (let busy = true; busy; await sleep(busy ? POLL_MILLISECONDS : 0)) {
      const ids = await this.#queue.getRanges([
        'waiting',
        'delayed',
        'failed',
        ...(this.#finished ? (['active', 'completed'] as const) : []),
      ]);
      const ours = ids.filter((id) => id.startsWith(this.#prefix!));
      // A job that is being done a second time is locked until it ends.
      busy = (await Promise.all(ours.map((id) => this.#queue.remove(id)))).includes(0);
    }
    await this.#connection.redis.del(this.#queue.keys.events);
  }

  /** Outlasts a server that is away, or still loading its data. */
  async #ask<T>(question: () => Promise<T>): Promise<T> {
    const { signal } = this.#listeners;
    for (;;) {
      try {
        return await unlessAborted(question(), signal);
      } catch (error) {
        signal?.throwIfAborted();
        if (!/LOADING|NOSCRIPT|Connection is closed|ECONN|EPIPE/.test(String(error))) throw error;
        await sleep(POLL_MILLISECONDS);
      }
    }
  }
}

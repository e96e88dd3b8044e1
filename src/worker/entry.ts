// What a thread of a board's pool loads.

import { workerData } from 'node:worker_threads';
import { runJob, type Job } from './jobs.ts';
import { Workplace, type Setup } from './workplace.ts';

const workplace = new Workplace(workerData as Setup);

export default function runTask(job: Job): unknown {
  return runJob(workplace, job);
}

import { extname } from 'node:path';
import type { Piscina } from 'piscina';

/**
 * Starts threads that load `src/worker/<entry>`. A failure outside any task goes to `onError`.
 * Idle threads do not keep the process alive.
 */
export async function startPool(
  entry: string,
  threads: number,
  workerData: unknown,
  onError: (error: Error) => void,
  youngMegabytes: number = 4,
): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  const pool = new Piscina({
    filename: new URL(`../../worker/${entry}${extname(import.meta.url)}`, import.meta.url).href,
    minThreads: threads,
    maxThreads: threads,
    idleTimeout: Infinity,
    recordTiming: false,
    workerData,
    // By default a thread reserves about 590 MB of address space, too much under `ulimit -v`.
    resourceLimits: { codeRangeSizeMb: 16, maxYoungGenerationSizeMb: youngMegabytes },
  });
  pool.on('error', onError);
  return pool;
}

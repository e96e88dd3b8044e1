import { readFileSync } from 'node:fs';
import { Redis } from 'ioredis';
import { expect, test } from 'vitest';
import { launch, lifeband } from '../support/command.ts';
import { startRedis } from '../support/redis.ts';
import { lacks, scratch, until } from '../support/tools.ts';

test.skipIf(lacks('redis-server')).each(['SIGKILL', 'SIGTERM'] as const)(
  'the job of a worker ended by %s is done by another',
  async (signal) => {
    const path = scratch();
    const { url } = await startRedis();
    const redis = new Redis(url);
    const line = 'sweep --sizes 4096,64 --seeds 1..4 -g 3000';
    await lifeband(`${line} -o local.csv`, { cwd: path() });

    const doomed = launch(`worker --queue ${url}`);
    const submitter = launch(`${line} -o queued.csv --queue ${url}`, { cwd: path() });
    await until(() => redis.llen('bull:lifeband:active'));
    doomed.child.kill(signal);
    redis.disconnect();
    launch(`worker --queue ${url}`);

    expect((await submitter.done).code).toBe(0);
    expect(readFileSync(path('queued.csv'), 'utf8')).toBe(readFileSync(path('local.csv'), 'utf8'));
  },
);

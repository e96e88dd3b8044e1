// Real servers that are unfit for the queue, from the start or from some moment on.

import { readFileSync } from 'node:fs';
import { Job, Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputError, serveQueue, sweep } from '../../src/main/index.ts';
import { launch, ROOT } from '../support/command.ts';
import { client, freePort, startRedis } from '../support/redis.ts';
import { lacks, scratch, until } from '../support/tools.ts';

const SOUPS = {
  sizes: [{ width: 16, height: 16 }],
  densities: [0.3, 0.5],
  seeds: [1],
  generations: 9,
};

/** A server with the user that the manual describes. */
async function setUp(settings: string[] = []) {
  const server = await startRedis('', settings);
  const admin = client(server.url);
  const manual = readFileSync(`${ROOT}docs/clusters.md`, 'utf8');
  await admin.call('ACL', .../^ACL (SETUSER .*)/m.exec(manual)![1].split(' '));
  return { server, admin, queue: server.url.replace('//', '//lifeband:PASSWORD@') };
}

/** Starts a worker or a sweep in this process. */
function begin<T>(work: (listeners: object) => Promise<T>) {
  const notes: string[] = [];
  const controller = new AbortController();
  const done = work({ signal: controller.signal, onNote: (note: string) => notes.push(note) });
  const ended = done.catch((error: unknown) => error);
  const stop = () => (controller.abort('stop'), ended);
  onTestFinished(() => stop().then(() => {}));
  const says = (words: RegExp) => until(() => notes.some((note) => words.test(note)));
  return { notes, done, stop, says };
}
const beginWorker = (queue: string) => begin((more) => serveQueue({ queue, workers: 1, ...more }));
const beginSweep = (queue: string, output: string) =>
  begin((more) => sweep({ ...SOUPS, queue, output, ...more }));

async function expectLocalRows(output: string) {
  await sweep({ ...SOUPS, output: `${output}.local.csv`, workers: 1 });
  expect(readFileSync(output, 'utf8')).toBe(readFileSync(`${output}.local.csv`, 'utf8'));
}

const allow = (rule: string) => (admin: Redis) => admin.call('ACL', 'SETUSER', 'lifeband', rule);
const set = (name: string, value: string) => (admin: Redis) => admin.config('SET', name, value);

const FAULTS = {
  full: [/out of memory.*maxmemory/, set('maxmemory', '1'), set('maxmemory', '0')],
  'a replica': [
    /read-only replica/,
    async (admin: Redis) => admin.replicaof('127.0.0.1', (await startRedis()).port),
    (admin: Redis) => admin.replicaof('NO', 'ONE'),
  ],
  'denying INFO': [/may not run INFO/, allow('-info'), allow('+info')],
  'denying scripts': [/may not run EVAL/, allow('-@scripting'), allow('+@scripting')],
  'denying a command of the scripts': [/may not run XADD/, allow('-xadd'), allow('+xadd')],
  'denying the keys': [/keys bull:lifeband:\*/, allow('resetkeys'), allow('~bull:lifeband:*')],
  'short of replicas': [
    /NOREPLICAS/,
    set('min-replicas-to-write', '1'),
    set('min-replicas-to-write', '0'),
  ],
} as const;

const clusterMode = async () => [
  '--cluster-enabled',
  'yes',
  '--cluster-port',
  `${await freePort()}`,
];

async function expectBothRefuse(queue: string, cause: RegExp) {
  for (const { done, notes } of [beginWorker(queue), beginSweep(queue, scratch()('a.csv'))]) {
    await expect(done).rejects.toThrow(InputError);
    await expect(done).rejects.toThrow(cause);
    expect(notes).toEqual([]);
  }
}

async function errorsOf(admin: Redis) {
  return Number(/total_error_replies:(\d+)/.exec(await admin.info('stats'))![1]);
}

describe.skipIf(lacks('redis-server'))('a server', () => {
  test.each(Object.keys(FAULTS))('that is %s is refused at the start', async (name) => {
    const [cause, spoil] = FAULTS[name];
    const { admin, queue } = await setUp();
    await spoil(admin);
    await expectBothRefuse(queue, cause);
  });

  test('in cluster mode is refused, with or without its slots', async () => {
    const { admin, queue } = await setUp(await clusterMode());
    await expectBothRefuse(queue, /cluster mode/);
    await admin.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
    await expectBothRefuse(queue, /cluster mode/);
    await expectBothRefuse(`${queue}/1`, /cluster mode/);
  });

  test.each(['full', 'a replica', 'denying a command of the scripts'])(
    'that is %s for a while is named, spared and waited for',
    async (name) => {
      const [cause, spoil, mend] = FAULTS[name];
      const { admin, queue } = await setUp();
      const output = scratch()('a.csv');
      // On two databases, so that neither can finish early.
      const [worker, submitter] = [beginWorker(`${queue}/1`), beginSweep(queue, output)];
      await Promise.all([worker.says(/taking jobs/), submitter.says(/no worker.*database 0/)]);
      await spoil(admin);
      // Cuts short the worker's wait for a job.
      const waiting = /^id=(\d+).* flags=b/m.exec(String(await admin.client('LIST')));
      if (waiting) await admin.client('UNBLOCK', waiting[1]);
      await submitter.says(cause);
      // An idle worker runs few commands, and hears of a denied one only with its next job.
      if (!name.startsWith('denying')) await worker.says(cause);
      expect(await errorsOf(admin)).toBeLessThan(50);

      await mend(admin);
      await submitter.says(/works again/);
      const other = beginSweep(`${queue}/1`, `${output}.other.csv`);
      beginWorker(queue);
      await Promise.all([submitter.done, other.done]);
      await expectLocalRows(output);
      expect(submitter.notes.filter((note) => cause.test(note))).toHaveLength(1);
      expect([...worker.notes, ...submitter.notes].join()).not.toMatch(/lost/);
      expect(await worker.stop()).toBe('stop');
    },
  );

  test('that refuses a result gets it later, without the work being done again', async () => {
    const [cause, spoil, mend] = FAULTS['short of replicas'];
    const { admin, queue } = await setUp();
    const jobs = new Queue('lifeband', { connection: admin });
    const batch = { width: 16, height: 16, rule: 'B3/S23', edges: 'wrap', density: 0.5 };
    const job = await jobs.add('soups', { version: 1, ...batch, seeds: [1], generations: 9 });
    const completing = vi.spyOn(Job.prototype, 'moveToCompleted');
    completing.mockImplementationOnce(async function (this: Job, ...args) {
      completing.mockRestore();
      await spoil(admin);
      return this.moveToCompleted(...args);
    });
    await beginWorker(queue).says(cause);
    await mend(admin);
    await until(() => job.isCompleted());
    expect((await jobs.getJob(job.id!))!.attemptsStarted).toBe(1);
  });

  test('that ran a script half-way loses no job', async () => {
    const { admin, queue } = await setUp();
    const output = scratch()('a.csv');
    const submitter = beginSweep(queue, output);
    await until(async () => (await admin.llen('bull:lifeband:wait')) === 2);
    // As a script leaves them that has taken them from one list, and may not put them in the next.
    await admin.del('bull:lifeband:wait');
    beginWorker(queue);
    await submitter.done;
    await expectLocalRows(output);
  });

  test('that does not list its clients still serves, and the sweep says that it waits', async () => {
    const { admin, queue } = await setUp();
    await allow('-client')(admin);
    const submitter = beginSweep(queue, scratch()('a.csv'));
    await submitter.says(/no worker/);
    beginWorker(queue);
    expect((await submitter.done).soups).toBe(2);
  });

  test('that comes back as a cluster leaves both commands open to SIGTERM', async () => {
    const server = await startRedis();
    const worker = launch(`worker --queue ${server.url}/1`);
    const submitter = launch(`sweep -o a.csv --queue ${server.url}`, { cwd: scratch()() });
    await until(() => worker.output.stderr && submitter.output.stderr.includes('no worker'));
    await server.restart(await clusterMode());
    for (const { child, output, done } of [worker, submitter]) {
      await until(() => output.stderr.includes('cluster mode'));
      child.kill('SIGTERM');
      expect((await done).code).toBe(143);
    }
  });
});

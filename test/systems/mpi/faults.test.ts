import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkAgreement } from '../../../src/main/mpi/agreement.ts';
import { shareOf } from '../../../src/main/mpi/machine.ts';
import { BIN, lifeband, start, summaryOf } from '../../support/command.ts';
import { commandOn, LAUNCHERS, mpiexec, noMpi, onRanks } from '../../support/mpi.ts';
import { scratch, until } from '../../support/tools.ts';

const ENDLESS = 'run -s 256 --seed 1 -r B34/S34 --checkpoint c.pbm --resume';

/** The Node process of a rank, among those that a launcher started. */
function processOf(parent: number, rank: number) {
  const children = readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8');
  for (const child of children.split(' ').filter(Boolean).map(Number)) {
    const variables = readFileSync(`/proc/${child}/environ`, 'utf8');
    const isRank = new RegExp(`\0(PMI|OMPI_COMM_WORLD)_RANK=${rank}\0`).test(`\0${variables}`);
    const found = isRank ? child : processOf(child, rank);
    if (found) return found;
  }
}

/** Signals rank 1 of a run, and checks the checkpoint that it leaves. */
async function signalRank(signal: string, launcher) {
  const cwd = scratch()();
  const job = onRanks(2, `${ENDLESS} -g 1e12 --checkpoint-every 3000`, { cwd, launcher });
  await until(() => existsSync(`${cwd}/c.pbm`) || job.child.exitCode !== null);
  process.kill(processOf(job.child.pid!, 1), signal);
  const ending = await job.done;
  const saved = await summaryOf('run c.pbm -g 0', { cwd });
  const resumed = await summaryOf(`${ENDLESS} -g ${saved.generation}`, { cwd });
  expect(resumed.hash).toBe(saved.hash);
  return { ...ending, generation: saved.generation };
}

async function expectOneMessage({ done }, message: RegExp) {
  const { code, stdout, stderr } = await done;
  expect(stderr.match(/^lifeband: .*/gm), stderr).toEqual([expect.stringMatching(message)]);
  expect(stdout).not.toMatch(/hash/);
  expect(code).not.toBe(0);
}

describe.skipIf(noMpi)('under MPI', () => {
  describe.each(Object.keys(LAUNCHERS))('with %s', (launcher) => {
    test('a rank that is killed ends the job, and the checkpoint is whole', async () => {
      const { code, stderr } = await signalRank('SIGKILL', launcher);
      expect(code).not.toBe(0);
      expect(stderr).toMatch(/rank 1 was killed/);
    });

    test('SIGTERM to one rank saves a checkpoint', async () => {
      const { stderr, generation } = await signalRank('SIGTERM', launcher);
      expect(stderr).toContain(`stopped by SIGTERM at generation ${generation};`);
    });

    test("the other implementation's library is refused", async () => {
      const env = { MPICC: launcher === 'mpich' ? 'mpicc.openmpi' : 'mpicc.mpich' };
      await expectOneMessage(onRanks(2, 'run -s 64', { launcher, env }), /started 2 ranks, but/);
    });
  });

  test.each([
    ['run -s 64x2', {}, /3 ranks cannot share a board of 2 rows/],
    ['run -s 4000000', {}, /strip needs .* memory/],
    ['run -s 64 --edges round', {}, /wrap/],
    ['run missing.rle', {}, /no such file/],
    ['run -s 64', { MPICC: 'no-such-mpicc' }, /MPICC names "no-such-mpicc", which was not found/],
  ])('%s is refused once', async (line, env, message) => {
    await expectOneMessage(onRanks(3, line, { env }), message);
  });

  // The ranks race as they leave, so one job is not enough to tell.
  test.each([4, 5, 6])('%i ranks that talk over TCP all leave', async (ranks) => {
    const env = { MPIR_CVAR_NOLOCAL: '1', UCX_TLS: 'tcp,self', UCX_NET_DEVICES: 'lo' };
    const { code, stdout, stderr } = await onRanks(ranks, 'run -s 256 -g 10', { env }).done;
    expect(stderr).not.toMatch(/did not shut down/);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/hash/)]);
  });

  test('ranks with different options are refused', async () => {
    const groups = [1, 2].map((seed) => commandOn(1, `run --mpi -s 64 --seed ${seed}`));
    await expectOneMessage(mpiexec(groups), /differ in --seed: rank 0 has 1, and rank 1 has 2/);
  });

  test('copies without --mpi are warned of once', async () => {
    const { stderr } = await mpiexec([commandOn(2, 'run -s 64 -g 1')]).done;
    expect(stderr.match(/2 copies were launched/g)).toHaveLength(1);
  });

  test('a rank that is bound to fewer cores than it has workers is warned of', async () => {
    const args = ['-c', '0', process.execPath, BIN, ...'run --mpi -s 64 -g 1 -w 2'.split(' ')];
    const { stderr } = await start('taskset', args).done;
    expect(stderr).toMatch(/bound to 1 core, with 2 workers/);
  });
});

test('nothing of MPI is loaded without --mpi', async () => {
  const env = { ...process.env, NODE_DEBUG: 'esm' };
  const { stderr } = await lifeband('run -s 64 -g 1', { env });
  const loaded = Array.from(stderr.matchAll(/Storing file:\/\/(\S+\/dist\/\S+)/g), ([, path]) =>
    readFileSync(path, 'utf8'),
  ).join('');
  // The bundle names each of its sources.
  expect(loaded).toContain('// src/main/engine/coordinator.ts');
  expect(loaded).not.toContain('// src/main/mpi/');
});

test('ranks of different versions are named', () => {
  const terms = ['0.1.0', '0.1.0', '0.2.0'].map((version) => ({ version }));
  expect(() => checkAgreement(terms)).toThrow('rank 0 has "0.1.0", and rank 2 has "0.2.0"');
});

test('ranks share the cores of their own machine and binding', () => {
  const at = (host: string, binding: string, cores: number) => ({ host, binding, cores });
  const all = [at('a', '0-7', 8), at('a', '0-7', 8), at('b', '0-3', 4), at('b', '4-7', 4)];
  expect(all.map((own) => shareOf(own, all))).toEqual(
    Array(4).fill({ sharers: 2, cores: 4, coresInUse: 8 }),
  );
});

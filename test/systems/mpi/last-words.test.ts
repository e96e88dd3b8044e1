// MPICH's launcher exits as soon as it hears of an abort, and drops the output that it has not read.

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { launch } from '../../support/command.ts';
import { noMpi } from '../../support/mpi.ts';
import { scratch, until } from '../../support/tools.ts';

/** Ample for a rank that does not wait to go on and abort. */
const LAG_MILLISECONDS = 300;

/** A rank with a bad option, whose launcher is the test. */
function refusingRank() {
  const { child, output, done } = launch('run --mpi --no-such-option', {
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    env: { ...process.env, PMI_FD: '3', PMI_RANK: '0', PMI_SIZE: '2' },
  });
  const heard = { commands: '' };
  child.stdio[3].on('data', (data) => (heard.commands += data));
  return { line: child.stdio[3], heard, output, done };
}

test('a refusal aborts the job only once the launcher has answered', async () => {
  const { line, heard, output, done } = refusingRank();
  await until(() => heard.commands && output.stderr);
  await sleep(LAG_MILLISECONDS);
  expect(output.stderr).toMatch(/no-such-option/);
  expect(heard.commands).toBe('cmd=init pmi_version=1 pmi_subversion=1\n');
  line.write('cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n');
  expect((await done).code).toBe(2);
  expect(heard.commands).toMatch(/\ncmd=abort exitcode=2\n$/);
});

test('a launcher that never answers is still told to abort', async () => {
  const { heard, done } = refusingRank();
  expect((await done).code).toBe(2);
  expect(heard.commands).toMatch(/cmd=abort exitcode=2\n$/);
});

test.skipIf(noMpi)('a killed rank aborts the job only once its message has been read', async () => {
  const path = scratch();
  execFileSync('mkfifo', [path('stderr')]);
  const pipe = await open(path('stderr'), 'r+');
  onTestFinished(() => pipe.close());
  async function read() {
    const { buffer, bytesRead } = await pipe.read();
    return buffer.toString('utf8', 0, bytesRead);
  }
  const endless = 'run -s 256 -r B34/S34 -g 1e12 -q --checkpoint c.pbm --checkpoint-every 3000';
  const { child } = launch(`${endless} --mpi`, {
    cwd: path(),
    stdio: ['pipe', 'pipe', pipe.fd],
    env: { ...process.env, MPICC: 'mpicc.mpich' },
  });
  await until(() => existsSync(path('c.pbm')) || child.exitCode !== null);
  child.kill('SIGKILL');
  await sleep(LAG_MILLISECONDS);
  expect(await read()).toMatch(/^lifeband: rank 0 was killed.*\n$/);
  expect(await read()).toMatch(/Abort/);
});

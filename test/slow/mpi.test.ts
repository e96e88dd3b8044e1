import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectSame, noMpi, onRanks } from '../support/mpi.ts';
import { scratch } from '../support/tools.ts';

test.skipIf(noMpi)("three ranks find the period of a glider's way round the torus", async () => {
  const line =
    'run glider -s 768x1152 --kernel simd --until-settled --stats s.csv --every 500 --activity';
  expect(await expectSame(3, line)).toMatchObject({ skipped: true, period: 9216 });
});

test.skipIf(noMpi)('a job ends, with its results, though MPI never shuts down', async () => {
  const MPICC = scratch()('mpicc');
  writeFileSync(MPICC, '#!/bin/sh\nexec mpicc.mpich -DMPI_Finalize=pause "$@"\n', { mode: 0o700 });
  const { stdout, stderr } = await onRanks(2, 'run -s 64 -g 1', { env: { MPICC } }).done;
  expect(stdout).toMatch(/hash/);
  expect(stderr.match(/the job is over, but MPI did not shut down/g)).toHaveLength(1);
});

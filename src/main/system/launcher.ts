// What an MPI launcher tells each process, before any MPI is loaded.

import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { briefly } from './waiting.ts';

const ANSWER_MILLISECONDS = 2000;

export interface Launch {
  readonly launcher: string;
  readonly rank: number;
  readonly ranks: number;
}

/** Slurm comes last, since a job's `mpiexec` may itself start its helpers with `srun`. */
const VARIABLES = [
  ['Open MPI', 'OMPI_COMM_WORLD_RANK', 'OMPI_COMM_WORLD_SIZE'],
  ['MPICH', 'PMI_RANK', 'PMI_SIZE'],
  ['Slurm', 'SLURM_PROCID', 'SLURM_STEP_NUM_TASKS'],
] as const;

export function findLaunch(): Launch | undefined {
  const { env } = process;
  return VARIABLES.map(([launcher, rank, ranks]) => ({
    launcher,
    rank: Number(env[rank]),
    ranks: Number(env[ranks]),
  })).find(({ rank, ranks }) => rank < ranks);
}

/** MPICH's line to its launcher, which is a descriptor that the process inherits. */
export function launcherDescriptor(): number | undefined {
  return process.env.PMI_FD ? Number(process.env.PMI_FD) : undefined;
}

/**
 * For a rank that is about to exit without having joined. Open MPI then ends the other ranks, but
 * MPICH would leave them waiting for it, unless it is told in its PMI protocol.
 */
export async function abortLaunch(exitCode: number): Promise<void> {
  const descriptor = launcherDescriptor();
  if (descriptor === undefined) return;
  await briefly(greetLauncher(descriptor), ANSWER_MILLISECONDS);
  try {
    writeSync(descriptor, `cmd=abort exitcode=${exitCode}\n`);
  } catch {
    // The launcher has gone already.
  }
}

/**
 * An abort makes the launcher drop the output that it has not read. It reads output and commands in
 * one loop, so once it has answered a command, what was printed earlier is safe.
 */
async function greetLauncher(descriptor: number): Promise<void> {
  const { Socket } = await import('node:net');
  const line = new Socket({ fd: descriptor });
  line.on('error', () => {}).write('cmd=init pmi_version=1 pmi_subversion=1\n');
  await once(line, 'data');
}

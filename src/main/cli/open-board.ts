import { InputError } from '../../core/errors.ts';
import { placePattern, type Pattern } from '../../core/pattern.ts';
import { defaultWorkers } from '../engine/settings.ts';
import { Simulation } from '../simulation.ts';
import type { BoardFlags } from './options.ts';
import { printNote, printWarning } from './terminal.ts';

const SOUP_SIZE = { width: 4096, height: 4096 };

interface BoardNeeds {
  readonly alwaysPool?: boolean;
}

/** Creates and fills the board that a command line describes. */
export async function openBoard(
  file: string | undefined,
  flags: BoardFlags,
  { alwaysPool = false }: BoardNeeds = {},
): Promise<Simulation> {
  checkFlagsApply(file, flags);
  const pattern = file === undefined ? undefined : await readPattern(file, flags);
  const size = flags.size ?? pattern?.board ?? SOUP_SIZE;
  if (pattern) placePattern(pattern, size);

  const simulation = await Simulation.create({
    ...size,
    rule: flags.rule ?? pattern?.rule,
    edges: flags.edges ?? pattern?.edges,
    workers: flags.workers ?? (alwaysPool ? Math.max(2, defaultWorkers(size)) : undefined),
    kernel: flags.kernel,
    onNote: printNote,
  });
  if (pattern) await simulation.fillPattern(pattern);
  else await simulation.fillSoup(flags);
  return simulation;
}

function checkFlagsApply(file: string | undefined, flags: BoardFlags): void {
  const stray = (file === undefined ? (['format'] as const) : (['seed', 'density'] as const)).find(
    (name) => flags[name] !== undefined,
  );
  if (stray === undefined) return;
  throw new InputError(
    file === undefined
      ? `--${stray} is for a pattern file, and none was given`
      : `--${stray} is for a random soup; leave out either it or the file`,
  );
}

async function readPattern(file: string, { format }: BoardFlags): Promise<Pattern> {
  const { loadPattern, parsePattern } = await import('../files/read-pattern.ts');
  const pattern = await (file === '-'
    ? parsePattern(process.stdin, { format, name: 'standard input' })
    : loadPattern(file, { format }));
  for (const warning of pattern.warnings) printWarning(`${file}: ${warning}`);
  return pattern;
}

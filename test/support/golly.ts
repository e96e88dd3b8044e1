import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Runs a file to an absolute generation. */
export function bgolly(input: string, generation: number, output: string) {
  const isHistory = readFileSync(input, 'latin1').includes('LifeHistory');
  const algorithm = isHistory
    ? 'RuleLoader'
    : /\.mc(\.gz)?$/.test(input)
      ? 'HashLife'
      : 'QuickLife';
  execFileSync(
    'bgolly',
    [
      '-q',
      '-q',
      '-s',
      '/usr/share/golly/Rules/',
      '-a',
      algorithm,
      '-m',
      String(generation),
      '-o',
      output,
      input,
    ],
    { stdio: 'ignore' },
  );
}

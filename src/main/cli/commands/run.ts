import type { Command } from 'commander';
import {
  addBoardFlags,
  examples,
  FILE_HELP,
  generationsFlag,
  type BoardFlags,
} from '../options.ts';
import { progressBar } from '../progress.ts';
import { printSummary } from '../summary-text.ts';
import { print, printWarning } from '../terminal.ts';

interface RunFlags extends BoardFlags {
  readonly generations?: number;
  readonly output?: readonly string[];
  readonly json?: boolean;
}

export function addRun(program: Command): void {
  addBoardFlags(program.command('run'))
    .summary('advance a soup or a pattern, and report on it')
    .description('Advance a random soup or a pattern, and print its population, hash and speed.')
    .argument('[FILE]', `${FILE_HELP} (default: a random soup)`)
    .addOption(generationsFlag('how many to advance (default: 1000)'))
    .option(
      '-o, --output <FILE>',
      'save the final board; may repeat',
      (path, paths: string[] | undefined) => [...(paths ?? []), path],
    )
    .option('--json', 'print the summary as one JSON object')
    .addHelpText(
      'after',
      examples('run --size 16384 --seed 1 -g 1000', 'run board.txt -g 4 -o next.txt'),
    )
    .action(run);
}

async function run(file: string | undefined, flags: RunFlags): Promise<void> {
  const { openBoard } = await import('../open-board.ts');
  const { markOf, summarise } = await import('../../summary.ts');
  const { checkWritable } = await import('../../files/atomic-file.ts');
  const { lossIn, outputFormat, encodeBoard } = await import('../../files/write-board.ts');
  const outputs = (flags.output ?? []).filter((path) => path !== '-');
  const piped = flags.output?.includes('-');
  for (const path of outputs) {
    outputFormat(path);
    checkWritable(path);
  }
  const generations = flags.generations ?? 1000;
  const { simulation } = await openBoard(file, flags, { generations });
  for (const path of outputs) {
    const loss = lossIn(outputFormat(path), simulation);
    if (loss) printWarning(`${path} ${loss}`);
  }
  const start = markOf(simulation.coordinator);
  await simulation.step(generations, {
    onProgress: progressBar('cells', simulation.width * simulation.height),
  });
  for (const path of outputs) await simulation.save(path);
  if (piped)
    for await (const chunk of encodeBoard(simulation.coordinator, outputFormat('.rle')))
      await print(chunk);
  printSummary(await summarise(simulation.coordinator, start), {
    json: flags.json,
    stream: piped ? process.stderr : process.stdout,
  });
}

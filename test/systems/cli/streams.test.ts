import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { census, loadPattern, run, sweep } from '../../../src/main/index.ts';
import { open } from '../../support/boards.ts';
import { BIN, expectRefusal, launch, lifeband, start } from '../../support/command.ts';
import { lacks, scratch, until } from '../../support/tools.ts';

const { O_NONBLOCK, O_RDONLY } = fs.constants;
const SWEEP = { sizes: [{ width: 16, height: 16 }], seeds: [1, 2], generations: 9, workers: 1 };
const ENDLESS = 'run -s 64 --seed 1 -g 1e12';

const read = (path: string) => fs.readFileSync(path, 'latin1');

async function soup() {
  const simulation = await open({ width: 32, height: 32 });
  await simulation.fillSoup({ seed: 1 });
  return simulation;
}

function shell(script: string, cwd: string) {
  const define = 'lifeband() { "$NODE" "$BIN" "$@"; }';
  const env = { ...process.env, NODE: process.execPath, BIN };
  return start('sh', ['-c', `${define}; ${script}`], { cwd, env });
}

function fifo(path: string) {
  execFileSync('mkfifo', [path]);
  return path;
}

/** Holds a FIFO open, and reads nothing until it is asked to. */
function idleReader(path: string) {
  const descriptor = fs.openSync(path, O_RDONLY | O_NONBLOCK);
  onTestFinished(() => fs.closeSync(descriptor));
  return () => fs.readFileSync(descriptor, 'latin1');
}

const WRITERS = {
  statistics: async (stats) => run(await soup(), { generations: 3, stats }),
  'a plot': async (plot) => run(await soup(), { generations: 3, plot }),
  'a board': async (path) => run(await soup(), { generations: 3, output: [path] }),
  'a census': async (output) => census(await soup(), { output }),
  "a sweep's rows": (output) => sweep({ ...SWEEP, output }),
  "a sweep's census": (path) => sweep({ ...SWEEP, output: '/dev/null', census: path }),
  "a sweep's plot": (plot) => sweep({ ...SWEEP, output: '/dev/null', plot }),
};

describe.skipIf(process.platform === 'win32').each(Object.entries(WRITERS))('%s', (what, write) => {
  const extension = what.endsWith('plot') ? 'svg' : what === 'a board' ? 'rle' : 'csv';

  test('goes through a descriptor from where that stands, and leaves it open', async () => {
    const path = scratch();
    await write(path(`plain.${extension}`));
    fs.symlinkSync('/dev/fd', path('folder'));
    const [placed, appending] = [fs.openSync(path('log'), 'w'), fs.openSync(path('log'), 'a')];
    fs.symlinkSync(`folder/${appending}`, path('link'));
    fs.writeSync(placed, 'before\n');
    await write(`${process.platform === 'linux' ? '/proc/self' : '/dev'}/fd/${placed}`);
    fs.writeSync(placed, 'between\n');
    await write(path('link'));
    for (const descriptor of [placed, appending]) fs.closeSync(descriptor);
    const plain = read(path(`plain.${extension}`));
    expect(read(path('log'))).toBe(`before\n${plain}between\n${plain}`);
  });

  test('goes through a link whose target is not there yet', async () => {
    const path = scratch();
    fs.mkdirSync(path('deep/er'), { recursive: true });
    fs.symlinkSync('deep/er', path('folder'));
    fs.symlinkSync('folder/../target', path('next'));
    fs.symlinkSync('next', path(`link.${extension}`));
    await write(path(`link.${extension}`));
    await write(path(`plain.${extension}`));
    expect(fs.readlinkSync(path(`link.${extension}`))).toBe('next');
    expect(read(path('deep/target'))).toBe(read(path(`plain.${extension}`)));
  });
});

describe.skipIf(process.platform === 'win32')('streams', () => {
  test('a log keeps what it had', async () => {
    const path = scratch();
    await shell('seq 2 >log; lifeband run -s 4 -d 0 -g 1 --stats /dev/stdout >>log', path()).done;
    expect(read(path('log'))).toMatch(/^1\n2\ngeneration,population,density\n0,0,0\n1,0,0\nboard /);
  });

  test.each([
    ['run -s 4 -d 0 -g 1 --stats -', /^generation,population,density\n0,0,0\n1,0,0\n$/, /^board /],
    ['census -s 32 --seed 1 -o -', /^apgcode,.*\n(.*,\d+\n)+$/, /^board [^]*apgcode/],
    ['sweep --sizes 8 --seeds 1 --json -o -', /^width,.*\n8,8,.*\n$/, /^\{"soups":1,/],
    ['sweep --sizes 32 --seeds 1 -o /dev/null --census -', /^apgcode,.*\n(.*,\d+\n)+$/, /32x32/],
  ])('%s moves the summary aside', async (line, results, summary) => {
    const cwd = scratch()();
    const { code, stdout, stderr } = await lifeband(line, { cwd });
    expect([code, fs.readdirSync(cwd)]).toEqual([0, []]);
    expect(stdout).toMatch(results);
    expect(stderr).toMatch(summary);
  });

  test.runIf(process.platform === 'linux')('redirections leave every result whole', async () => {
    const path = scratch();
    const script = `go() { lifeband run -s 8 --seed 1 --json "$@"; }
      go --until-settled --stats rows -o board.rle
      go --until-settled --stats /dev/stdout >own
      go -g 16 --stats same >same
      go -g 16 -o same.rle >same.rle
      go -g 16 --stats /dev/stdout -o - | cat >both
      for g in 5 16; do go -g $g --checkpoint c.pbm --resume --stats /dev/fd/3 3>>resumed; done
      echo kept >log; go --until-settled --stats /dev/stdout >>log`;
    expect((await shell(script, path()).done).code).toBe(2);
    const [rows, board] = [read(path('rows')), read(path('board.rle'))];
    for (const text of [read(path('own')), read(path('same'))]) {
      expect(text.slice(0, rows.length)).toBe(rows);
      expect(JSON.parse(text.slice(rows.length))).toMatchObject({ generation: 16 });
    }
    const others = ['same.rle', 'both', 'resumed', 'log'].map((name) => read(path(name)));
    expect(others).toEqual([board, rows + board, rows, 'kept\n']);
  });

  test.each([
    ['run --stats - --until-settled', /plain file.*standard output is a stream/],
    ['run --checkpoint /dev/stdout', /must be a plain file/],
    ['sweep -o - --resume', /--resume needs a plain file/],
    ['census -o /dev/fd/99', /descriptor 99 is not open for writing/],
  ])('%s is refused', (line, message) => expectRefusal(line, message));

  test.runIf(process.platform === 'linux')(
    "Node's own descriptors are not written to",
    async () => {
      const script = 'for n in 3 4 5 6 7; do lifeband run -s 4 --stats /dev/fd/$n; echo $?; done';
      expect((await shell(script, scratch()()).done).stdout).toBe('2\n'.repeat(5));
    },
  );

  test.runIf(process.platform === 'linux')('descriptors survive ulimit -v', async () => {
    const path = scratch();
    const script = 'ulimit -v 4000000; lifeband run -s 4 -d 0 -g 0 --stats /dev/fd/3 3>log';
    expect(await shell(script, path()).done).toMatchObject({ code: 0, stderr: '' });
    expect(read(path('log'))).toBe('generation,population,density\n0,0,0\n');
  });

  test('a slow reader, who comes late, gets every row', async () => {
    const path = scratch();
    const running = run(await soup(), { generations: 30_000, stats: fifo(path('pipe')) });
    const { stdout } = await shell('sleep 0.1; (sleep 0.1; cat) <pipe', path()).done;
    await running;
    await run(await soup(), { generations: 30_000, stats: path('plain') });
    expect(stdout === read(path('plain'))).toBe(true);
  });
});

describe.skipIf(process.platform === 'win32')('a reader that has gone', () => {
  test.each([
    `${ENDLESS} --stats /dev/stdout`,
    'run -s 4096 --seed 1 -g 0 -o - --json 2>/dev/null',
    'sweep --sizes 8 --seeds 1..1e9 -o -',
  ])('ends %s with exit 0', async (line) => {
    const { stderr } = await shell(`(lifeband ${line}; echo $? >&2) | head -1`, scratch()()).done;
    expect(stderr).toBe('0\n');
  });

  test('leaves a checkpoint', async () => {
    const path = scratch();
    const { child, done } = launch(`${ENDLESS} --stats - --checkpoint a.pbm`, { cwd: path() });
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await done).toMatchObject({ code: 0, stderr: '' });
    expect((await loadPattern(path('a.pbm'))).generation).toBeGreaterThan(0);
  });

  test('costs a job none of its other results', async () => {
    const path = scratch();
    start('head', ['-1', fifo(path('pipe'))]);
    await run(await soup(), { generations: 50_000, stats: path('pipe'), output: [path('a.rle')] });
    expect((await loadPattern(path('a.rle'))).generation).toBe(50_000);

    start('head', ['-1', path('pipe')]);
    const seeds = [{ from: 1, to: 3000 }];
    const done = await sweep({ ...SWEEP, seeds, output: path('pipe'), plot: path('a.svg') });
    expect([done.soups, fs.existsSync(path('a.svg'))]).toEqual([3000, true]);
  });
});

describe.skipIf(process.platform === 'win32')('a blocked output', () => {
  /** The first frame shows that the run has begun. */
  async function stop(script: string, signal: NodeJS.Signals, path: ReturnType<typeof scratch>) {
    const records = '--checkpoint a.pbm --frames film';
    const { child, done } = shell(`exec "$NODE" "$BIN" ${ENDLESS} ${records} ${script}`, path());
    await until(() => fs.existsSync(path('film/frame-000000000.png')));
    child.kill(signal);
    return done;
  }

  test.each([
    ['SIGHUP', 129],
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ] as const)('that nobody has opened lets %s save the checkpoint', async (signal, code) => {
    const path = scratch();
    const ended = await stop(`--stats ${fifo(path('pipe'))}`, signal, path);
    expect(ended).toMatchObject({
      code,
      stderr: expect.stringMatching(/a plain file for --stats/),
    });
    expect(ended.stderr).toContain(`generation ${(await loadPattern(path('a.pbm'))).generation};`);
  });

  test.each(['--stats pipe', '--stats /dev/stdout >pipe 2>&1', '--stats /dev/fd/3 3>pipe'])(
    'that is full lets a signal save the checkpoint: %s',
    async (flags) => {
      const path = scratch();
      const rows = idleReader(fifo(path('pipe')));
      const script = `exec "$NODE" "$BIN" ${ENDLESS} --checkpoint a.pbm --checkpoint-every 100 ${flags}`;
      const { child, done } = shell(script, path());
      await until(() => fs.existsSync(path('a.pbm')));
      const first = await stalledAt(path('a.pbm'));
      child.kill('SIGTERM');
      expect((await done).code).toBe(143);
      expect((await loadPattern(path('a.pbm'))).generation).toBeGreaterThan(first);
      expect(rows()).toMatch(/\n\d+,\d+,[\d.]+\n(lifeband: .*\n)?$/);
    },
  );

  test('that is a socket lets a signal through', async () => {
    const { child, done } = launch(`${ENDLESS} --stats -`);
    await new Promise((resolve) => child.stdout.once('data', () => resolve(child.stdout.pause())));
    await sleep(300);
    child.on('exit', () => child.stdout.resume()).kill('SIGTERM');
    expect((await done).code).toBe(143);
  });

  test('of any other kind gives way to a signal', async () => {
    const path = scratch();
    const [csv, svg, rle] = ['a.csv', 'a.svg', 'a.rle'].map((name) => fifo(path(name)));
    const boards = await Promise.all([soup(), soup(), soup()]);
    const signal = AbortSignal.timeout(1000);
    const jobs = await Promise.allSettled([
      run(boards[0], { generations: 1, plot: svg, signal }),
      run(boards[1], { generations: 1, output: [rle], signal }),
      census(boards[2], { output: csv, signal }),
      sweep({ ...SWEEP, output: csv, signal }),
      sweep({ ...SWEEP, output: path('rows'), census: csv, signal }),
    ]);
    expect(jobs).toEqual(jobs.map(() => ({ status: 'rejected', reason: signal.reason })));
  });
});

test.skipIf(process.platform === 'win32')('a silent input gives way to a signal', async () => {
  const path = fifo(scratch()('pipe'));
  const { child, done } = launch(`run ${path}`);
  const writer = await fs.promises.open(path, 'w');
  onTestFinished(() => writer.close());
  await sleep(100);
  child.kill('SIGTERM');
  expect((await done).code ?? child.signalCode).toBeOneOf([143, 'SIGTERM']);
});

/** Node cannot make a terminal. This one shows a first status line, and then hangs up or stops. */
const TERMINAL = `
import os, pty, sys, time
child, terminal = pty.fork()
if child == 0: os.execv(sys.argv[2], sys.argv[2:])
while b'%' not in os.read(terminal, 4096): pass
if sys.argv[1] == 'hangs up': os.close(terminal)
else: os.write(terminal, b'\\x13'); time.sleep(0.4); os.kill(child, 15)
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))`;

test.skipIf(process.platform === 'win32' || lacks('python3')).each([
  ['hangs up', 129],
  ['is stopped by Ctrl-S', 143],
])('a terminal that %s lets the checkpoint be saved', async (fate, code) => {
  const path = scratch();
  const command = [process.execPath, BIN, ...`${ENDLESS} --checkpoint a.pbm`.split(' ')];
  const options = { cwd: path(), env: { ...process.env, TERM: 'xterm' } };
  const { stdout } = await start('python3', ['-c', TERMINAL, fate, ...command], options).done;
  expect([stdout, fs.readdirSync(path())]).toEqual([`${code}\n`, ['a.pbm']]);
});

/** The generation at which a checkpoint stops being renewed. */
async function stalledAt(checkpoint: string) {
  for (let last = -1; ; await sleep(300)) {
    const { generation } = await loadPattern(checkpoint);
    if (generation === last) return generation;
    last = generation;
  }
}

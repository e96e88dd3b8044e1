import { spawn, type SpawnOptions } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { inProcess } from './in-process.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = `${ROOT}dist/main/cli/bin.js`;

type Options = SpawnOptions & { input?: string | Uint8Array };

export function start(program: string, args: string[], { input, ...options }: Options = {}) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (data) => (output.stdout += data));
  child.stderr?.on('data', (data) => (output.stderr += data));
  child.stdin.on('error', () => {}).end(input);
  onTestFinished(() => void child.kill('SIGKILL'));
  const done = new Promise<typeof output & { code: number | null }>((resolve) => {
    child.on('close', (code) => resolve({ ...output, code }));
  });
  return { child, output, done };
}

/** Starts the built command. */
export function launch(line: string, options?: Options) {
  return start(process.execPath, [BIN, ...line.split(' ').filter(Boolean)], options);
}

export function lifeband(line: string, options?: Options) {
  return launch(line, options).done;
}

/** Spares the start of a process, unless the command needs an input, an environment or an output of its own. */
function cheaply(line: string, options: Options = {}) {
  const { cwd, ...more } = options;
  const needsProcess = Object.keys(more).length > 0 || / -( |$)| \/dev\//.test(line);
  return needsProcess ? lifeband(line, options) : inProcess(line, { cwd: cwd as string });
}

export async function summaryOf(line: string, options?: Options) {
  const { code, stdout, stderr } = await cheaply(`${line} --json`, options);
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Bad input: exit 2, one line on standard error, and no results. */
export async function expectRefusal(line: string, message: RegExp, options?: Options) {
  const { code, stdout, stderr } = await cheaply(line, options);
  expect(stderr).toMatch(message);
  expect({ code, stdout, lines: stderr.trim().split('\n').length }).toEqual({
    code: 2,
    stdout: '',
    lines: 1,
  });
}

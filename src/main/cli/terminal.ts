// Results go to standard output; progress, notes and errors to standard error.

import { once } from 'node:events';
import { styleText } from 'node:util';
import { printable } from '../../core/errors.ts';

type Style = Parameters<typeof styleText>[0];

let quiet = false;
let statusShown = false;

export function setQuiet(value: boolean): void {
  quiet = value;
}

export function styled(style: Style, text: string, stream: NodeJS.WriteStream): string {
  const colour = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  return colour ? styleText(style, text, { validateStream: false }) : text;
}

function showsStatus(): boolean {
  return !quiet && process.stderr.isTTY && process.env.TERM !== 'dumb';
}

/** Draws a line that the next one replaces. */
export function showStatus(line: string): void {
  if (!showsStatus()) return;
  process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  statusShown = true;
}

export function clearStatus(): void {
  if (statusShown) process.stderr.write('\r\x1b[K');
  statusShown = false;
}

/** Also hides the password of a URL, which a message about a mistyped command might repeat. */
export function safeForTerminal(message: string): string {
  return printable(message.replace(/(rediss?:\/*)\S*@/gi, '$1***@'));
}

function printLabelled(style: Style, label: string, message: string): void {
  clearStatus();
  process.stderr.write(
    `${styled(style, `${label}:`, process.stderr)} ${safeForTerminal(message)}\n`,
  );
}

export function printNote(message: string): void {
  if (!quiet) printLabelled('cyan', 'note', message);
}

export function printWarning(message: string): void {
  if (!quiet) printLabelled('yellow', 'warning', message);
}

export function printError(message: string): void {
  printLabelled('red', 'lifeband', message);
}

/** Waits for a slow reader, so that long output takes no more memory than short. */
export async function print(content: string | Uint8Array): Promise<void> {
  clearStatus();
  if (typeof content !== 'string') await new Promise((done) => process.stdout.write(content, done));
  else if (!process.stdout.write(content)) await once(process.stdout, 'drain');
}

import { clearStatus } from './terminal.ts';

const EXIT_CODES = { SIGINT: 130, SIGTERM: 143 } as const;
type SignalName = keyof typeof EXIT_CODES;

/** One Ctrl-C can arrive twice: from the terminal, and passed on by npm or a restarted command. */
const ECHO_MILLISECONDS = 1000;

export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: SignalName) {
    super(`stopped by ${signal}`);
    this.exitCode = EXIT_CODES[signal];
  }
}

let listener: AbortController | undefined;
let abortedAt = 0;

/** A signal ends the process at once, except during `gracefully`, where only a second one does. */
export function listenForSignals(): void {
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.on(name, () => {
      if (listener?.signal.aborted === false) {
        abortedAt = performance.now();
        listener.abort(new Interrupted(name));
      } else if (!listener || performance.now() - abortedAt > ECHO_MILLISECONDS) {
        clearStatus();
        process.exit(EXIT_CODES[name]);
      }
    });
  }
}

/** Runs work that has something to finish or save when it is interrupted, and advice to give. */
export async function gracefully<T>(
  work: (signal: AbortSignal) => Promise<T>,
  advice?: () => string,
): Promise<T> {
  listener = new AbortController();
  try {
    const result = await work(listener.signal);
    listener.signal.throwIfAborted();
    return result;
  } catch (error) {
    if (error instanceof Interrupted && advice) error.message += ` ${advice()}`;
    throw error;
  } finally {
    listener = undefined;
  }
}

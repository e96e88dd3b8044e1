import type { Redis } from 'ioredis';
import { InputError, messageOf } from '../../core/errors.ts';
import { codeOf } from '../files/errors.ts';
import { unlessAborted } from '../waiting.ts';

export const QUEUE_NAME = 'lifeband';

const CONNECT_MILLISECONDS = 8000;
const RECONNECT_MILLISECONDS = 500;

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
  /** The host and port, which unlike the URL are safe to print. */
  readonly server: string;
}

/** The first attempt must succeed. After that, a lost server is waited for without end. */
export async function connect(
  url: string,
  onNote?: (note: string) => void,
  signal?: AbortSignal,
): Promise<Connection> {
  const { server, options } = parseUrl(url);
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch(
    (error: unknown) => {
      if (!codeOf(error)?.endsWith('MODULE_NOT_FOUND')) throw error;
      throw new InputError('--queue needs two optional packages; run "npm install bullmq ioredis"');
    },
  );

  let state: 'new' | 'up' | 'down' = 'new';
  const redis = new Redis({
    ...options,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (state === 'new' ? null : RECONNECT_MILLISECONDS),
  });
  let failure: unknown;
  redis.on('error', (error) => (failure ??= error));
  try {
    const answered = redis.connect().then(() => redis.ping());
    await unlessAborted(unlessAborted(answered, AbortSignal.timeout(CONNECT_MILLISECONDS)), signal);
    if (failure) throw failure;
  } catch (error) {
    redis.disconnect();
    signal?.throwIfAborted();
    throw new InputError(`cannot use the queue server at ${server}: ${explain(failure ?? error)}`);
  }

  state = 'up';
  redis.on('reconnecting', () => {
    if (state === 'up') onNote?.(`lost the queue server at ${server}; waiting for it`);
    state = 'down';
  });
  redis.on('ready', () => {
    if (state === 'down') onNote?.('the queue server is back');
    state = 'up';
  });
  return { bullmq, redis, server };
}

function parseUrl(text: string): { server: string; options: object } {
  try {
    const { protocol, hostname, port, username, password, pathname, search, hash } = new URL(text);
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^\/?\d*$/.test(pathname) || search || hash)
      throw new Error();
    const host = hostname.replace(/^\[|\]$/g, '');
    const isName = /[a-z]/i.test(host) && !host.includes(':');
    return {
      server: `${hostname}:${port || 6379}`,
      options: {
        host,
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || undefined,
        tls: protocol === 'rediss:' ? { servername: isName ? host : undefined } : undefined,
      },
    };
  } catch {
    // The text is not repeated, since it may hold a password.
    throw new InputError(
      'the queue must be a URL like redis://host:6379 or rediss://user:password@host/0, with any odd characters in the password percent-encoded',
    );
  }
}

function explain(error: unknown): string {
  const message = messageOf(error);
  if (/NOAUTH|WRONGPASS|AUTH/.test(message)) return 'it wants a password, or refused this one';
  if (codeOf(error) === 'ECONNREFUSED') return 'the connection was refused; is it running?';
  if (codeOf(error) === 'ENOTFOUND' || codeOf(error) === 'EAI_AGAIN')
    return 'there is no such host';
  if (/CERT|SIGNATURE/.test(codeOf(error) ?? ''))
    return `${message}; NODE_EXTRA_CA_CERTS names a certificate to trust`;
  return (error as Error).name === 'TimeoutError' ? 'it did not answer' : message.split('\n')[0];
}

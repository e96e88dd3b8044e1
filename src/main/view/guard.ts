import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

/** Any port, since a forwarded one may differ. Any other name may be an attacker's, rebound. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;

/** What a request asks for, after the token; or undefined if it is not to be served at all. */
export function admit(
  { url = '', headers }: IncomingMessage,
  token: string,
): { route: string; query: URLSearchParams } | undefined {
  const { host = '', origin } = headers;
  if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`))
    return undefined;

  const [, given = '', route, query] = /^\/([^/]*)\/([^?]*)\??(.*)$/.exec(url) ?? [];
  const [offered, wanted] = [Buffer.from(given), Buffer.from(token)];
  if (offered.length !== wanted.length || !timingSafeEqual(offered, wanted)) return undefined;
  return { route, query: new URLSearchParams(query) };
}

export const SAFE_HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  // The address holds the token.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
};

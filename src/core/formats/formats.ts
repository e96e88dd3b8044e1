import { InputError, quote } from '../errors.ts';
import type { Format } from './format.ts';
import { cells } from './cells.ts';
import { init } from './init.ts';
import { life105 } from './life-1.05.ts';
import { life106 } from './life-1.06.ts';
import { macrocell } from './macrocell.ts';
import { pbm, pgm } from './netpbm.ts';
import { rle } from './rle.ts';
import { table } from './table.ts';
import { txt } from './txt.ts';

/** Where a file's start suits several, and its extension does not decide, the first one wins. */
export const FORMATS: readonly Format[] = [
  pbm,
  pgm,
  macrocell,
  txt,
  life105,
  rle,
  cells,
  table,
  init,
  life106,
];

/** Files that people may well try, and that deserve better than a complaint about a character. */
const FOREIGN: readonly (readonly [RegExp, string])[] = [
  [/^\x89PNG|^GIF8|^\xff\xd8\xff|^P[36]\s/, 'a picture; convert it to PBM or PGM'],
  [/^PK/, 'a zip archive or a workbook; unpack it, or save it as text'],
  [/^#MCell/i, 'an MCell file; save it from Golly as RLE'],
  [/^(-- |local |import )/, 'a script; run it in Golly, and save the result as RLE'],
  [/^\s*<(!doctype|html)/i, 'a web page; download the pattern file itself'],
];

/** The extension that tells a file's format: lower case, and looking past any `.gz`. */
export function extensionOf(fileName: string): string {
  return /\.([^./\\]+)$/.exec(fileName.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
}

/** The formats that a name or an extension may mean. */
export function formatsCalled(name: string): Format[] {
  return FORMATS.filter((format) => format.name === name || format.extensions.includes(name));
}

/** The formats that a user's choice allows. */
export function checkFormat(choice: string): Format[] {
  const formats = formatsCalled(String(choice).toLowerCase().replace(/^\./, ''));
  if (formats.length > 0) return formats;
  const names = FORMATS.map((format) => format.name).join(', ');
  throw new InputError(`the format must be one of ${names}, not ${quote(choice)}`);
}

/** `head` is the start of the file as Latin-1 text; `whole` says that nothing follows it. */
export function detectFormat(
  head: string,
  whole: boolean,
  fileName: string,
  allowed: readonly Format[] = FORMATS,
): Format {
  const lines = head
    .split(/[\r\n]+/)
    .map((line) => line.replaceAll('\x1a', '').trim())
    .filter((line) => line !== '');
  if (lines.length === 0 && whole) throw new InputError('the file is empty');
  const foreign = FOREIGN.find(([signature]) => signature.test(head));
  if (foreign) throw new InputError(`this is ${foreign[1]}`);
  if (!whole && lines.length > 1) lines.pop();

  const named = formatsCalled(extensionOf(fileName)).filter((format) => allowed.includes(format));
  const candidates = [...named, ...allowed];
  // Where nothing fits, the likeliest reader gives the best account of what is wrong.
  return (
    candidates.find((format) => format.recognises(lines)) ??
    named[0] ??
    allowed.find((format) => format.recognises(lines.slice(0, 1))) ??
    (allowed.includes(txt) ? txt : allowed[0])
  );
}

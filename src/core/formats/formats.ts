import { checkChoice, InputError } from '../errors.ts';
import type { Format } from './format.ts';
import { txt } from './txt.ts';

/** Where a file's start suits several, and its extension does not decide, the first one wins. */
export const FORMATS: readonly Format[] = [txt];

/** By name or by extension, in any letter case. */
export function formatNamed(name: string): Format {
  const wanted = String(name).toLowerCase().replace(/^\./, '');
  const format = FORMATS.find((each) => each.name === wanted || each.extensions.includes(wanted));
  if (format) return format;
  const names = FORMATS.map((each) => each.name);
  return formatNamed(checkChoice('the format', name, names));
}

/** The extension that tells a file's format: lower case, and looking past any `.gz`. */
export function extensionOf(fileName: string): string {
  return /\.([^./\\]+)$/.exec(fileName.toLowerCase().replace(/\.gz$/, ''))?.[1] ?? '';
}

/** `head` is the start of the file as text; `whole` says that nothing follows it. */
export function detectFormat(head: string, whole: boolean, fileName: string): Format {
  const lines = head
    .split(/[\r\n]+/)
    .map((line) => line.replaceAll('\x1a', '').trim())
    .filter((line) => line !== '');
  if (lines.length === 0 && whole) throw new InputError('the file is empty');
  if (!whole && lines.length > 1) lines.pop();

  const named = FORMATS.find((format) => format.extensions.includes(extensionOf(fileName)));
  if (named?.recognises(lines)) return named;
  // Failing all else, a reader gives a better account of what is wrong than a guess could.
  return FORMATS.find((format) => format.recognises(lines)) ?? named ?? txt;
}

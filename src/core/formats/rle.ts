import { InputError, quote } from '../errors.ts';
import { formatSize, MAX_SIDE, type Size } from '../geometry.ts';
import { parseCount } from '../values.ts';
import type { CellSink, Format } from './format.ts';
import { RleWriter } from './rle-writer.ts';
import { parseGeneration, readRuleLine, setGollyOrigin } from './rule-line.ts';
import { addComment, cleanComment, code, isBlank, LineReader, quoteCharacter } from './text.ts';

/** Run-length encoding, as LifeWiki and Golly have it. */
export const rle: Format = {
  name: 'rle',
  extensions: ['rle'],
  recognises(lines) {
    const body = lines.filter((line) => !line.startsWith('#'));
    if (body.length === 0) return lines.some((line) => /^#[CcNOr]( |XRLE)/.test(line));
    if (/^x\s*=/i.test(body[0])) return true;
    return /^[\d\sboxyA-X.]*[$!]/.test(body.join('')) && !body[0].startsWith('!');
  },
  reader: (sink) => new RleReader(sink),
  writer: (out, heading) => new RleWriter(out, heading),
};

// What each byte of the body means. The digits stand for themselves.
const DEAD = 10;
const ALIVE = 11;
const ROW_END = 12;
const OTHER = 13;

function meanings(alive: string, dead: string): Uint8Array {
  const table = new Uint8Array(256).fill(OTHER);
  for (let digit = 0; digit <= 9; digit++) table[code('0') + digit] = digit;
  for (const tag of alive) table[code(tag)] = ALIVE;
  for (const tag of dead) table[code(tag)] = DEAD;
  table[code('$')] = ROW_END;
  return table;
}

class RleReader extends LineReader {
  readonly #sink: CellSink;
  #meanings = meanings('oAxy', 'b.');
  #declared: Size | undefined;
  #position: { x: number; y: number } | undefined;
  /** An `#r` line counts only if the header names no rule. */
  #commentRule: string | undefined;
  #inBody = false;
  #x = 0;
  #y = 0;
  #count = 0;
  #widest = 0;
  #rows = 0;

  constructor(sink: CellSink) {
    super();
    this.#sink = sink;
  }

  override push(bytes: Uint8Array): void {
    super.push(bytes);
    this.#sink.extend(Math.max(this.#widest, this.#x), this.#rows);
  }

  protected startsHeader(byte: number): boolean {
    return byte === code('#') || (!this.#inBody && !this.#declared && (byte | 0x20) === code('x'));
  }

  protected header(text: string): void {
    if (text.startsWith('#')) this.#comment(text);
    else if (text.includes('=')) this.#sizeLine(text);
    else {
      // An old file with no header, whose first cell is a live x.
      const bytes = new TextEncoder().encode(text);
      this.cells(bytes, 0, bytes.length);
    }
  }

  protected cells(bytes: Uint8Array, from: number, to: number): void {
    if (!this.#inBody) this.#startBody();
    for (let index = from; index < to && !this.finished; index++) {
      index = this.#readShortRuns(bytes, index, to);
      if (index < to) this.#readByte(bytes, index);
    }
  }

  /**
   * Gathers runs into one word of cells, and returns where it stopped. It does not branch on what
   * a byte means, since in a soup that is a coin toss.
   */
  #readShortRuns(bytes: Uint8Array, from: number, to: number): number {
    const table = this.#meanings;
    let count = this.#count;
    let bits = 0;
    let used = 0;
    let index = from;
    for (; index < to; index++) {
      const meaning = table[bytes[index]];
      const isTag = (DEAD - 1 - meaning) >> 31;
      const length = (count + ((count - 1) >>> 31)) & isTag;
      if (meaning >= ROW_END || count + used > 29) break;
      bits |= (((1 << length) - 1) & -(meaning & 1)) << used;
      used += length;
      count = (10 * count + meaning) & ~isTag;
    }
    if (bits !== 0) {
      this.#sink.word(this.#x, this.#y, bits);
      this.#rows = this.#y + 1;
    }
    this.#x += used;
    this.#count = count;
    return index;
  }

  #readByte(bytes: Uint8Array, index: number): void {
    const meaning = this.#meanings[bytes[index]];
    if (meaning < DEAD) {
      this.#count = 10 * this.#count + meaning;
      if (this.#count > MAX_SIDE)
        throw new InputError(`a run is longer than the limit of ${MAX_SIDE} cells`);
      return;
    }
    const length = Math.max(1, this.#count);
    if (meaning === ALIVE) {
      this.#sink.run(this.#x, this.#y, length);
      this.#rows = this.#y + 1;
    }
    if (meaning === ROW_END) {
      this.#widest = Math.max(this.#widest, this.#x);
      this.#y += length;
      this.#x = 0;
    } else if (meaning !== OTHER) this.#x += length;
    else if (bytes[index] === code('!')) this.finished = true;
    else if (isBlank(bytes[index])) return;
    else throw strayTag(bytes, index);
    this.#count = 0;
  }

  protected endLine(): void {}

  protected finish(): void {
    const { facts } = this;
    const declared = this.#declared;
    if (!this.finished) {
      const reachedLastRow =
        declared && this.#inBody && this.#y + Math.sign(this.#x) >= declared.height;
      if (!reachedLastRow || this.#count > 0) {
        throw new InputError('the file is cut short: it ends before its last row, with no "!"');
      }
      facts.warnings.push('the closing "!" is missing, so the last row may be cut short');
    }
    if (this.#position) setGollyOrigin(facts, this.#position.x, this.#position.y);

    const body = { width: Math.max(this.#widest, this.#x), height: this.#rows };
    const width = Math.max(body.width, declared?.width ?? 0);
    const height = Math.max(body.height, declared?.height ?? 0);
    facts.box = { x: 0, y: 0, width, height };
    if (declared && (width > declared.width || height > declared.height)) {
      facts.warnings.push(
        `the header says ${formatSize(declared)}, but the cells take ${formatSize(facts.box)}`,
      );
    }
  }

  #startBody(): void {
    this.#inBody = true;
    if (this.facts.rule === undefined && this.#commentRule) this.#setRule(this.#commentRule);
  }

  #setRule(text: string): void {
    if (readRuleLine(text, this.facts)) this.#meanings = meanings('oACE', 'b.BDF');
  }

  #sizeLine(text: string): void {
    const match = /^x\s*=\s*(\d+)[\s,;]+y\s*=\s*(\d+)[\s,;]*(?:rule\s*=(.*))?$/i.exec(text);
    if (!match)
      throw new InputError(
        `the header should look like "x = 3, y = 3, rule = B3/S23", not ${quote(text)}`,
      );
    this.#declared = {
      width: parseCount("the header's x", match[1], 0, MAX_SIDE),
      height: parseCount("the header's y", match[2], 0, MAX_SIDE),
    };
    if (match[3]?.trim()) this.#setRule(match[3].trimEnd().replace(/[,;]$/, ''));
  }

  #comment(text: string): void {
    if (text.startsWith('#CXRLE')) {
      const position = /\bPos\s*=\s*(-?\d+)\s*,\s*(-?\d+)/i.exec(text);
      const generation = /\bGen\s*=\s*(\S+)/i.exec(text);
      if (position) this.#position = { x: Number(position[1]), y: Number(position[2]) };
      if (generation) this.facts.generation = parseGeneration(generation[1]);
    } else if (/^#r\s/.test(text)) this.#commentRule = text.slice(2);
    else if (text.startsWith('#N')) this.facts.name ??= cleanComment(text.slice(2));
    else addComment(this.facts, text.replace(/^#[CcDO]?/, ''));
  }
}

function strayTag(bytes: Uint8Array, index: number): InputError {
  const isState = /[B-Xp-w]/.test(String.fromCharCode(bytes[index]));
  const why = isState ? 'is a cell of a rule with more than two states' : 'has no meaning in RLE';
  return new InputError(`${quoteCharacter(bytes, index)} ${why}; use o for alive and b for dead`);
}

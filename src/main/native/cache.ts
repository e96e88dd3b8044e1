import { createHash, randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { extname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { printable } from '../../core/errors.ts';
import { decisionFor } from '../../core/kernels/circuit.ts';
import { nativeSource } from '../../core/kernels/native-source.ts';
import { formatRule, type Rule } from '../../core/rule.ts';
import { reasonOf } from '../files/errors.ts';
import { makeFolder } from '../files/folder.ts';
import { findCompiler, runProgram, type Compiler } from './compiler.ts';
import { describeProcessor } from './processor.ts';

/** A temporary file this old belongs to no living build. */
const ABANDONED_MILLISECONDS = 3_600_000;

function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}

/**
 * One build of the native kernel in the user's cache. Its file is named for all that went into it,
 * and then for its own bytes, so that a damaged one is never loaded.
 */
export class NativeBuild {
  readonly #rule: Rule;
  readonly #lanes: number;
  readonly #source: string;
  readonly #compiler: Compiler;
  readonly #folder: string;
  readonly #key: string;

  constructor(rule: Rule, lanes: number) {
    if (process.platform === 'win32' || !['x64', 'arm64'].includes(process.arch)) {
      throw new Error('it needs Linux or macOS, on x64 or arm64');
    }
    const base = process.env.XDG_CACHE_HOME ?? '';
    this.#rule = rule;
    this.#lanes = lanes;
    this.#compiler = findCompiler();
    this.#source = nativeSource(decisionFor(rule), lanes);
    this.#folder = join(isAbsolute(base) ? base : join(homedir(), '.cache'), 'lifeband');
    this.#key = digest([this.#source, this.#compiler.identity, describeProcessor()].join('\0'));
  }

  /** The path of the module, if it has been built. */
  find(): string | undefined {
    try {
      this.#checkPrivate();
      return this.#files(`${this.#key}-`).find(
        (path) => path === this.#pathFor(readFileSync(path)),
      );
    } catch {
      return undefined; // Building will say what is wrong.
    }
  }

  /** Many processes may build at once: each renames a whole, checked file into place. */
  async compile(): Promise<string> {
    this.#prepareFolder();
    const temporary = join(this.#folder, `building-${randomUUID()}`);
    try {
      const { program, args } = this.#compiler;
      await runProgram(`${program} failed`, program, [...args, temporary], this.#source);
      await this.#check(temporary);
      const path = this.#pathFor(readFileSync(temporary));
      chmodSync(temporary, 0o700);
      renameSync(temporary, path);
      return path;
    } finally {
      rmSync(temporary, { force: true });
    }
  }

  /** In a process of its own, since a bad build may crash. */
  #check(path: string): Promise<void> {
    const extension = extname(import.meta.url);
    const script = fileURLToPath(new URL(`self-check${extension}`, import.meta.url));
    const loader = extension === '.ts' ? process.execArgv : [];
    const args = [...loader, script, path, formatRule(this.#rule), String(this.#lanes)];
    return runProgram('its build failed the check against scalar', process.execPath, args);
  }

  #prepareFolder(): void {
    try {
      makeFolder(this.#folder, 0o700);
      accessSync(this.#folder, constants.W_OK);
      this.#checkPrivate();
    } catch (error) {
      throw new Error(
        `its cache ${printable(this.#folder)} cannot be used: ${reasonOf(error)}; XDG_CACHE_HOME moves it`,
      );
    }
    for (const path of this.#files('building-')) {
      const changed = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - changed > ABANDONED_MILLISECONDS) rmSync(path, { force: true });
    }
  }

  /** Whoever can write to the folder can run code as this user. */
  #checkPrivate(): void {
    const { uid, mode } = statSync(this.#folder);
    if (uid !== process.getuid!() || (mode & 0o022) !== 0)
      throw new Error('other users can write to it');
  }

  #files(prefix: string): string[] {
    const names = readdirSync(this.#folder).filter((name) => name.startsWith(prefix));
    return names.map((name) => join(this.#folder, name));
  }

  #pathFor(module: Uint8Array): string {
    return join(this.#folder, `${this.#key}-${digest(module)}.node`);
  }
}

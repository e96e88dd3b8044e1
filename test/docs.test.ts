import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lifeband, ROOT, start } from './support/command.ts';
import { scratch } from './support/tools.ts';

function blocks(page: string, language: string) {
  const text = readFileSync(ROOT + page, 'utf8');
  return Array.from(
    text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm')),
    ([, code]) => code,
  );
}

test.each(['README.md', 'docs/tutorial.md', 'docs/library.md'])(
  'the programs in %s print what it says',
  async (page) => {
    const path = scratch();
    mkdirSync(path('node_modules'));
    symlinkSync(ROOT, path('node_modules/lifeband'));
    const programs = blocks(page, 'js');
    expect(programs).not.toEqual([]);
    for (const code of programs) {
      writeFileSync(path('example.mjs'), code);
      const stdout = Array.from(code.matchAll(/\/\/ → (.*)/g), ([, line]) => `${line}\n`).join('');
      expect(await start(process.execPath, ['example.mjs'], { cwd: path() }).done).toEqual({
        code: 0,
        stdout,
        stderr: '',
      });
    }
  },
);

test.each(['README.md', 'docs/tutorial.md', 'docs/long-runs.md'])(
  'the commands in %s work',
  async (page) => {
    const cwd = scratch()();
    const lines = Array.from(
      blocks(page, 'sh')
        .join('')
        .replaceAll('\\\n', '')
        .matchAll(/(?:^lifeband|npm start --) ([^#\n]*)/gm),
      ([, line]) => line,
    );
    expect(lines).not.toEqual([]);
    // The viewer runs until it is stopped, and has its own tests.
    for (const line of lines.filter((each) => !each.startsWith('view'))) {
      const { code, stderr } = await lifeband(line, { cwd });
      expect(code, `${line}: ${stderr}`).toBe(0);
    }
  },
);

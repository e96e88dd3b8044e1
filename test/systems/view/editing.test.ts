import { readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { view } from '../../../src/main/index.ts';
import { open } from '../../support/boards.ts';
import { browsing, cellsWhere, EMPTY, press, shows, SIDE, stroke } from '../../support/browser.ts';
import { lacks, scratch } from '../../support/tools.ts';

describe.skipIf(lacks('chromium'))('editing in a browser', () => {
  const visit = browsing();

  /** Through the browser's own handling of a drag, which picks each target. */
  async function drop(page, data) {
    const input = await page.context().newCDPSession(page);
    const send = (type: string, x: number) =>
      input.send('Input.dispatchDragEvent', {
        type,
        x,
        y: 300,
        data: { items: [], dragOperationsMask: 1, ...data },
      });
    await send('dragEnter', 300);
    for (let x = 301; x < 306; x++) {
      await send('dragOver', x);
      expect(await page.isVisible('#dropping')).toBe(true);
    }
    await send('drop', 306);
  }

  test('a file dropped on the board opens, and text is placed', async () => {
    const { page } = await visit(EMPTY);
    const file = scratch()('line.rle');
    writeFileSync(file, `x = 3, y = 1, rule = B3/S23:T${SIDE},${SIDE}\n3o!`);
    await drop(page, { files: [file] });
    await shows(page, 'title').toBe('line.rle');
    await drop(page, { items: [{ mimeType: 'text/plain', data: 'xs4_33' }] });
    await expect.poll(() => page.getAttribute('#place', 'aria-pressed')).toBe('true');
    await stroke(page, [2, 2]);
    await shows(page, 'population').toBe('7');
    expect(await page.isVisible('#dropping')).toBe(false);
  });

  test('no drawing is lost to Reset, Clear, a rule or a new soup', async () => {
    const { page } = await visit(`view -s ${SIDE} --seed 1`);
    const expectBoard = async (title: string, population: string | RegExp) => {
      await shows(page, 'title').toBe(title);
      await shows(page, 'population').toMatch(population);
    };
    await page.click('#clear');
    await expectBoard('Empty board', /^0$/);
    await page.keyboard.press('d');
    await stroke(page, [1, 1], [3, 1], [5, 1]);
    await stroke(page, [1, 8], [2, 8]);
    await page.keyboard.press('r');
    await expectBoard('Drawing', /^7$/);
    await page.click('#undo');
    await expectBoard('Drawing', /^5$/);
    await page.click('#clear');
    await expectBoard('Empty board', /^0$/);
    await page.keyboard.press('r');
    await expectBoard('Drawing', /^5$/);

    await page.getByLabel('Rule').fill('HighLife');
    await page.keyboard.press('Enter');
    await shows(page, 'facts').toContain('B36/S23');
    await expectBoard('Drawing', /^5$/);
    await page.keyboard.press('Control+z');
    await shows(page, 'facts').toContain('B3/S23');
    await page.keyboard.press('Control+y');
    await shows(page, 'facts').toContain('B36/S23');
    await page.getByLabel('Seed').fill('2');
    await page.getByRole('button', { name: 'Start soup' }).click();
    await expectBoard('Soup, seed 2', /\d\d/);
    for (const keys of [
      'Control+z',
      'Control+z',
      'Control+Shift+z',
      'Control+y',
      'Control+z',
      'Control+z',
    ])
      await page.keyboard.press(keys);
    await shows(page, 'facts').toContain('B3/S23');
    await expectBoard('Drawing', /^5$/);
  });

  test('pasted text has a preview, and a selection is copied, pictured and deleted', async () => {
    const { page } = await visit(EMPTY, { permissions: ['clipboard-read', 'clipboard-write'] });
    await page.evaluate(() => navigator.clipboard.writeText('My glider:\n\n.O.\n..O\nOOO\n'));
    await page.keyboard.press('Control+v');
    const isTinted = (red: number) => red > 60 && red < 200;
    await expect
      .poll(() => cellsWhere(page, isTinted))
      .toEqual([
        [6, 5],
        [7, 6],
        [5, 7],
        [6, 7],
        [7, 7],
      ]);
    await stroke(page, [3, 3]);
    await shows(page, 'population').toBe('5');

    await page.dblclick('#population');
    await page.keyboard.press('s');
    await stroke(page, [2, 2], [5, 4]);
    await page.keyboard.press('Control+c');
    await shows(page, 'message-text').toBe('Copied as RLE.');
    expect(await page.evaluate(() => navigator.clipboard.readText())).toContain(
      'x = 4, y = 3, rule = B3/S23\nbo$2bo$3o!',
    );
    const [picture] = await Promise.all([
      page.waitForEvent('download'),
      page.click('#picture-selection'),
    ]);
    expect(decode(readFileSync(await picture.path()))).toMatchObject({ width: 1024, height: 768 });
    await page.keyboard.press('Delete');
    await shows(page, 'population').toBe('0');
    await page.click('#deselect');
    expect(await page.isVisible('#selected')).toBe(false);

    await page.keyboard.press('n');
    await page.selectOption('#format', 'lif');
    await page.click('#download');
    await shows(page, 'message-text').toContain('does not record the size or the generation');
    expect(await page.getAttribute('#message', 'class')).toBe('note');
  });

  test('a stroke keeps its kind when commands are late, and holds the run', async () => {
    const { page } = await visit(EMPTY);
    await page.route('**/command', (route) => sleep(150).then(() => route.continue()));
    await page.keyboard.press('d');
    await stroke(page, [1, 1], [4, 1], [8, 1]);
    await page.keyboard.press('e');
    await stroke(page, [1, 1], [3, 1]);
    await page.keyboard.press('m');
    await expect
      .poll(() => cellsWhere(page), { timeout: 30_000 })
      .toEqual([4, 5, 6, 7, 8].map((x) => [x, 1]));

    await page.unrouteAll({ behavior: 'wait' });
    await page.click('#clear');
    await page.keyboard.press('d');
    await page.keyboard.press('Space');
    await shows(page, 'generation').toMatch(/[1-9]/);
    // A lone cell would die in the next generation.
    await press(page, [5, 5]);
    await shows(page, 'population').toBe('1');
    await sleep(300);
    expect(await page.textContent('#population')).toBe('1');
    await page.mouse.up();
    await shows(page, 'population').toBe('0');
  });

  test('Draw zooms in, a cleared board slows down, and the list of patterns keeps no keys', async () => {
    const { page } = await visit('view -s 3000 --seed 1');
    await shows(page, 'speed-label').toBe('flat out');
    await page.click('#clear');
    await shows(page, 'speed-label').toBe('20/s');
    await page.focus('#stamp');
    await page.keyboard.press('t');
    expect(await page.getAttribute('#place', 'aria-pressed')).toBe('true');
    await shows(page, 'scale').toMatch(/^10 px a cell/);
    await page.keyboard.press('f');
    await shows(page, 'scale').toMatch(/cells a pixel/);
    await page.keyboard.press('d');
    await shows(page, 'scale').toMatch(/^10 px a cell/);
    expect(await page.inputValue('#stamp')).toBe('glider');
  });

  test('a board that Undo cannot keep is cleared only if the user agrees', async () => {
    const { page } = await visit(EMPTY);
    const simulation = await open({ width: 200, height: 200 });
    await simulation.fillSoup({ seed: 1 });
    await simulation.step();
    const viewer = await view(simulation, { undoBytes: 1000 });
    await page.goto(viewer.url);
    await shows(page, 'generation').toBe('1');
    for (const answer of ['dismiss', 'accept']) {
      expect(await simulation.getPopulation()).toBeGreaterThan(0);
      await Promise.all([
        page.waitForEvent('dialog').then((dialog) => dialog[answer]()),
        page.click('#clear'),
      ]);
    }
    await shows(page, 'population').toBe('0');
    await viewer.close();
  });
});

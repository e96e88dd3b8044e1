import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { launch } from '../../support/command.ts';
import { lacks, until } from '../../support/tools.ts';

const SIDE = 12;

describe.skipIf(lacks('chromium'))('in a browser', () => {
  let browser: Browser;
  beforeAll(async () => {
    const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], {
      encoding: 'utf8',
    }).trim();
    browser = await chromium.launch({ executablePath });
  }, 60_000);
  afterAll(() => browser.close());

  async function visit(line: string) {
    const { output } = launch(`${line} --no-open`);
    await until(() => output.stdout.endsWith('\n'));
    const url = output.stdout.trim();
    const context = await browser.newContext({
      colorScheme: 'dark',
      viewport: { width: 1100, height: 700 },
    });
    onTestFinished(() => context.close());
    const trouble: string[] = [];
    context.on('weberror', (error) => trouble.push(error.error().message));
    context.on(
      'request',
      (request) => request.url().startsWith(url) || trouble.push(request.url()),
    );
    const page = await context.newPage();
    await page.goto(url);
    await page.locator('#generation').filter({ hasText: /\d/ }).waitFor();
    return { page, context, url, trouble };
  }

  const shows = (page: Page, id: string) =>
    expect.poll(() => page.textContent(`#${id}`), { timeout: 30_000 });

  /** The middle of a cell of a fitted board, in the canvas. */
  async function middleOf(page: Page) {
    const { width, height } = (await page.locator('#board').boundingBox())!;
    const scale = Number(/(\d+) px a cell/.exec((await page.textContent('#scale'))!)![1]);
    return (x: number, y: number) => ({
      x: width / 2 + (x + 0.5 - SIDE / 2) * scale,
      y: height / 2 + (y + 0.5 - SIDE / 2) * scale,
    });
  }

  async function brightCells(page: Page) {
    const middle = await middleOf(page);
    const cells = Array.from({ length: SIDE * SIDE }, (_, index) => [
      index % SIDE,
      Math.floor(index / SIDE),
    ]);
    const reds = await page.evaluate(
      (points) => {
        const context = document.querySelector('canvas')!.getContext('2d')!;
        return points.map(({ x, y }) => context.getImageData(x, y, 1, 1).data[0]);
      },
      cells.map(([x, y]) => middle(x, y)),
    );
    return cells.filter((_, index) => reds[index] > 200);
  }

  test('a drawn glider moves, in the pixels, for a second tab too, and comes back on reset', async () => {
    const { page, context, url, trouble } = await visit(`view -s ${SIDE} -d 0`);
    const glider = [
      [3, 2],
      [4, 3],
      [2, 4],
      [3, 4],
      [4, 4],
    ];
    const middle = await middleOf(page);
    await page.getByRole('button', { name: 'Draw' }).click();
    for (const [x, y] of [...glider, [9, 9]])
      await page.click('#board', { position: middle(x, y) });
    await page.keyboard.press('e');
    await page.click('#board', { position: middle(9, 9) });
    await page.keyboard.press('m');
    await expect.poll(() => brightCells(page), { timeout: 30_000 }).toEqual(glider);

    for (let step = 0; step < 4; step++) await page.keyboard.press('n');
    await shows(page, 'generation').toBe('4');
    expect(await brightCells(page)).toEqual(glider.map(([x, y]) => [x + 1, y + 1]));

    const second = await context.newPage();
    await second.goto(url);
    await shows(second, 'generation').toBe('4');
    await second.getByRole('button', { name: 'Reset' }).click();
    await page.bringToFront();
    await shows(page, 'generation').toBe('0');
    expect([await brightCells(page), trouble]).toEqual([glider, []]);
  });

  test('files and soups replace the board, errors do not, and text stays text', async () => {
    const { page } = await visit(`view -s ${SIDE} -d 0`);
    const choose = (name: string, content: string) =>
      page.setInputFiles('#file', { name, mimeType: 'text/plain', buffer: Buffer.from(content) });
    await page.selectOption('#stamp', 'r-pentomino');
    await page.click('#board');
    await shows(page, 'population').toBe('5');
    await choose('bad.rle', 'x = 3, y = 3, rule = B9\no!');
    await shows(page, 'error-text').toMatch(/^bad.rle, line 1: .*9 neighbours/);
    expect(await page.textContent('#population')).toBe('5');

    await choose('a.rle', '#N <i>name</i>\n#C <img src=x>\nx = 3, y = 1, rule = B3/S23:T9,9\n3o!');
    await shows(page, 'title').toBe('<i>name</i>');
    expect([await page.textContent('#comments'), await page.isVisible('#error')]).toEqual([
      '<img src=x>',
      false,
    ]);
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(/T9,9\n.*3o/s);

    await page.getByRole('button', { name: 'Clear board' }).click();
    await shows(page, 'population').toBe('0');
    await page.keyboard.press('r');
    await shows(page, 'population').toBe('3');

    await page.getByLabel('Size').fill('300x200');
    await page.getByLabel('Seed').fill('7');
    await page.getByRole('button', { name: 'Start soup' }).click();
    await shows(page, 'title').toBe('Soup, seed 7');
    await shows(page, 'facts').toMatch(/^300 × 200 torus/);
  });

  test('play shows generations 0 to N, then pauses and asks for nothing', async () => {
    const { page } = await visit('play simple.init 5 Graphic --fps 20');
    await shows(page, 'generation').toBe('5');
    await shows(page, 'play-label').toBe('Play');
    const frames: string[] = [];
    page.on('request', (request) => request.url().includes('frame') && frames.push(request.url()));
    await page.waitForTimeout(300);
    expect([
      frames,
      await page.textContent('#generation'),
      await page.textContent('#population'),
    ]).toEqual([[], '5', '8']);
    await page.keyboard.press('Space');
    await shows(page, 'generation').toMatch(/\d\d/);
  });
});

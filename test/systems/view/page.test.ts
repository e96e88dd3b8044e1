import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { browsing, drawAndRun, EMPTY, shows, SIDE } from '../../support/browser.ts';
import { lacks } from '../../support/tools.ts';

describe.skipIf(lacks('chromium'))('in a browser', () => {
  const visit = browsing();

  test('a drawn glider moves, in the pixels, for a second tab too, and comes back on reset', async () =>
    drawAndRun(await visit(EMPTY)));

  test('files and soups replace the board, errors do not, and text stays text', async () => {
    const { page } = await visit(`view -s ${SIDE} -d 0`);
    const choose = (name: string, content: string) =>
      page.setInputFiles('#file', { name, mimeType: 'text/plain', buffer: Buffer.from(content) });
    await page.selectOption('#stamp', 'r-pentomino');
    await page.click('#board');
    await shows(page, 'population').toBe('5');
    await choose('bad.rle', 'x = 3, y = 3, rule = B9\no!');
    await shows(page, 'message-text').toMatch(/^bad.rle, line 1: .*9 neighbours/);
    expect(await page.textContent('#population')).toBe('5');

    await choose('a.rle', '#N <i>name</i>\n#C <img src=x>\nx = 3, y = 1, rule = B3/S23:T9,9\n3o!');
    await shows(page, 'title').toBe('<i>name</i>');
    expect([await page.textContent('#comments'), await page.isVisible('#message')]).toEqual([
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

  test('a game shows its N, and a chart of what happened while nobody looked', async () => {
    const { page, url } = await visit('play diehard 140 Graphic --fps 200');
    await shows(page, 'game-end').toBe(' of 140');
    await page.goto('about:blank');
    const frame = `${url}frame?x=0&y=0&width=1&height=1&reduction=1`;
    await expect
      .poll(async () => (await fetch(frame)).text(), { timeout: 30_000 })
      .toContain('"generation":140');
    await page.goto(url);
    await shows(page, 'chart-value').toBe('least 0, greatest 40');
    await page.hover('#chart', { position: { x: 10, y: 50 } });
    await shows(page, 'chart-value').toBe('generation 0: 7');
  });

  test('one can go to a generation, the ash, an object and a place, which a reload keeps', async () => {
    const { page } = await visit('view -s 64 --seed 370');
    const go = async (label: string, value: string) => {
      await page.getByLabel(label, { exact: true }).fill(value);
      await page.keyboard.press('Enter');
    };
    await go('Generation', '1e12');
    await shows(page, 'task-text').toBe('Going to generation 1,000,000,000,000');
    await page.click('#stop');
    await page.locator('#task').waitFor({ state: 'hidden' });
    for (const generation of ['300', '20']) {
      await go('Generation', generation);
      await shows(page, 'generation').toBe(generation);
    }
    await page.click('#settle');
    await shows(page, 'message-text').toMatch(/^Settled at generation [\d,]+, with period 6/);
    await page.click('#count');
    await page.getByRole('button', { name: 'pulsar' }).click();
    await shows(page, 'scale').toMatch(/centre x 36, y 14$/);

    await go('x, y', '5, 60');
    await page.click('#theme');
    await shows(page, 'scale').toMatch(/centre x 5, y 60$/);
    await page.reload();
    await shows(page, 'scale').toMatch(/centre x 5, y 60$/);
    expect(await page.getAttribute('html', 'class')).toBe('dark');
    await page.keyboard.press('d');
    await page.keyboard.press('ArrowRight');
    await shows(page, 'scale').toMatch(/centre x 6, y 60$/);
  });

  test('a held Space toggles once, and a server that hangs is shown until it is back', async () => {
    const { page, child } = await visit(`view -s ${SIDE} --seed 1`);
    for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('Space');
    await page.keyboard.up('Space');
    await shows(page, 'rate').toMatch(/\d/);
    child.kill('SIGSTOP');
    await page.locator('#offline').waitFor();
    await shows(page, 'rate').toBe('–');
    await shows(page, 'play-label').toBe('Play');
    child.kill('SIGCONT');
    await page.locator('#offline').waitFor({ state: 'hidden' });
    await shows(page, 'play-label').toBe('Pause');
  });

  test('on a phone, the board, the tools and an error are in view together', async () => {
    const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
    const { page } = await visit('play r-pentomino 9 Graphic -s 2000 --fps 0.0125', phone);
    await page.locator('#fit').tap();
    await page.locator('#legend').waitFor();
    await page.locator('#board').tap({ position: { x: 50, y: 80 } });
    await shows(page, 'scale').toMatch(/^5.\d cells a pixel · x \d+, y \d+$/);
    await page.getByLabel('Density').fill('200%');
    await page.getByRole('button', { name: 'Start soup' }).tap();
    await shows(page, 'message-text').toMatch(/not "200%"$/);
    for (const id of ['message', 'board', 'draw', 'redo', 'speed']) {
      const { x, y, width, height } = (await page.locator(`#${id}`).boundingBox())!;
      expect([x >= 0, y >= 0, x + width <= 390, y + height <= 844, height >= 32], id).not.toContain(
        false,
      );
    }
    expect(await page.textContent('#speed-label')).toBe('0.0125/s');

    await page.setViewportSize({ width: 844, height: 390 });
    const [redo, panel] = await Promise.all(
      ['#redo', 'aside'].map((id) => page.locator(id).boundingBox()),
    );
    expect(redo!.x + redo!.width).toBeLessThan(panel!.x);
    await page.keyboard.press('[');
    await page.keyboard.press(']');
    await shows(page, 'speed-label').toBe('1/s');
  });
});

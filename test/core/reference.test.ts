import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { GameOfLife, Grid, loadGrid } from '../../src/main/index.ts';
import { scratch } from '../support/tools.ts';

describe('Grid', () => {
  test('stores any characters, and wraps any integer index', () => {
    const grid = new Grid('abc\r\nd🙂f\n');
    expect([grid.getWidth(), grid.getHeight()]).toEqual([3, 2]);
    expect([grid.getCell(1, 1), grid.getCell(-1, -1), grid.getCell(-8, 301)]).toEqual([
      '🙂',
      'f',
      'b',
    ]);
    grid.setCell(2, -3, 'z');
    expect(grid.toString()).toBe('zbc\nd🙂f');
  });

  test('refuses what is not a rectangle of characters', () => {
    expect(() => new Grid('')).toThrow(/empty/);
    expect(() => new Grid('ab\nc')).toThrow(/line 2 has 1 cells/);
    expect(() => new Grid('a').getCell(0.5, 0)).toThrow(/whole number/);
    expect(() => new Grid('a').setCell(0, 0, 'bc')).toThrow(/one character/);
  });

  test.each(['utf8', 'utf16le'] as const)('loads an untidy %s file', (encoding) => {
    const path = scratch()('grid.txt');
    writeFileSync(path, '\ufeff\r\n.X. \r\nX\r\n\r\n', encoding);
    expect(loadGrid(path).toString()).toBe('.X.\nX..');
    expect(() => loadGrid(`${path}.gone`)).toThrow(/cannot read .*no such file/);
  });
});

describe('GameOfLife', () => {
  const history = (text: string, generations: number, options = {}) => {
    const game = new GameOfLife(new Grid(text), options);
    return Array.from({ length: generations }, () => (game.updateGeneration(), game.toString()));
  };

  test('counts neighbours across the wrap, but not beyond dead edges', () => {
    const grid = new Grid('X..X\n....\nX..X');
    expect(new GameOfLife(grid).countLiveNeighbors(0, 0)).toBe(3);
    expect(new GameOfLife(grid, { edges: 'dead' }).countLiveNeighbors(0, 0)).toBe(0);
    expect(new GameOfLife(grid).getPopulation()).toBe(4);
    expect(new GameOfLife(new Grid('X')).countLiveNeighbors(0, 0)).toBe(8);
  });

  test('a block stays and a blinker blinks', () => {
    const block = '....\n.XX.\n.XX.\n....';
    expect(new Set(history(block, 4))).toEqual(new Set([block]));
    const [flat, upright] = [
      '.....\n.....\n.XXX.\n.....\n.....',
      '.....\n..X..\n..X..\n..X..\n.....',
    ];
    expect(history(flat, 6)).toEqual([upright, flat, upright, flat, upright, flat]);
  });

  test('a glider moves a cell every four generations, and comes home', () => {
    const start = '.X....\n..X...\nXXX...\n......\n......\n......';
    const states = history(start, 48);
    expect(states[3]).toBe('......\n..X...\n...X..\n.XXX..\n......\n......');
    expect([states.indexOf(start), states.lastIndexOf(start)]).toEqual([23, 47]);
  });

  test('follows other rules, B0 literally', () => {
    expect(history('..\n..', 2, { rule: 'B0/S' })).toEqual(['XX\nXX', '..\n..']);
  });

  test('refuses other characters', () => {
    expect(() => new GameOfLife(new Grid('.o'))).toThrow(/not "o"/);
  });
});

// Checks all that a page sends.

import { checkChoice, checkInteger, InputError, quote } from '../../core/errors.ts';
import {
  MOST_CELLS_AT_ONCE,
  MOST_FRAME_SIDE,
  type Command,
  type Place,
  type Window,
} from './protocol.ts';

const FARTHEST = 2 ** 40;
const TYPES = [
  'play',
  'pause',
  'step',
  'reset',
  'clear',
  'speed',
  'draw',
  'erase',
  'place',
  'soup',
] as const;

export function checkCommand(json: string): Command {
  let message: Record<string, unknown>;
  try {
    message = JSON.parse(json) ?? {};
  } catch {
    throw new InputError('a command must be JSON');
  }
  const text = (name: string): string => {
    const value = message[name];
    if (typeof value === 'string' && value.length <= 200) return value.trim();
    throw new InputError(`the ${name} must be a short text`);
  };
  const type = checkChoice('a command', text('type'), TYPES);
  switch (type) {
    case 'speed':
      return {
        type,
        speed: message.speed === null ? null : checkInteger('the speed', message.speed, 1, 1e6),
      };
    case 'draw':
    case 'erase':
    case 'place':
      return { type, cells: checkCells(message.cells) };
    case 'soup':
      return {
        type,
        size: text('size'),
        density: text('density'),
        seed: text('seed'),
        rule: text('rule'),
        edges: text('edges'),
      };
    default:
      return { type };
  }
}

function checkCells(cells: unknown): Place[] {
  checkInteger('the count of cells', Array.isArray(cells) && cells.length, 1, MOST_CELLS_AT_ONCE);
  return (cells as unknown[]).map((cell) => {
    if (!Array.isArray(cell) || cell.length !== 2)
      throw new InputError(`${quote(JSON.stringify(cell))} is not a cell`);
    return [
      checkInteger('a column', cell[0], -FARTHEST, FARTHEST),
      checkInteger('a row', cell[1], -FARTHEST, FARTHEST),
    ];
  });
}

export function checkWindow(query: URLSearchParams): Window {
  const field = (name: string, least: number, most: number): number =>
    checkInteger(`the window's ${name}`, Number(query.get(name) ?? NaN), least, most);
  const reduction = field('reduction', 1, 2 ** 24);
  return {
    x: field('x', -FARTHEST, FARTHEST),
    y: field('y', -FARTHEST, FARTHEST),
    width: field('width', 1, MOST_FRAME_SIDE * reduction),
    height: field('height', 1, MOST_FRAME_SIDE * reduction),
    reduction,
  };
}

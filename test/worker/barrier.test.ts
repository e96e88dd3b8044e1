import { expect, test } from 'vitest';
import { Barrier } from '../../src/worker/barrier.ts';

test('one thread finishes a job that the others never start', () => {
  const done: string[] = [];
  new Barrier().share(2, 3, (phase, band) => done.push(`${phase}.${band}`));
  expect(done).toEqual(['0.0', '0.1', '0.2', '1.0', '1.1', '1.2']);
});

test('a broken barrier hands out no more work', () => {
  const barrier = new Barrier();
  const done: number[] = [];
  barrier.share(5, 1, (phase) => {
    done.push(phase);
    if (phase === 1) barrier.break();
  });
  expect(done).toEqual([0, 1]);
});

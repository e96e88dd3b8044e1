import { createHash } from 'node:crypto';
import type { Coordinator } from './coordinator.ts';

/** The SHA-256 of the board as a bare binary PBM. */
export async function hashBoard(coordinator: Coordinator): Promise<string> {
  const { width, height } = coordinator.settings;
  const hash = createHash('sha256').update(`P4\n${width} ${height}\n`);
  for await (const { bitmap } of coordinator.bitmapBlocks()) hash.update(bitmap);
  return hash.digest('hex');
}

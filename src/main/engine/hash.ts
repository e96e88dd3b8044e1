import { createHash } from 'node:crypto';
import type { BitmapBlock } from '../../core/bands.ts';
import { pbmHeader } from '../../core/formats/netpbm-header.ts';
import type { Size } from '../../core/geometry.ts';
import type { Coordinator } from './coordinator.ts';

/** The SHA-256 of a board as a bare binary PBM. */
export async function hashBlocks(size: Size, blocks: AsyncIterable<BitmapBlock>): Promise<string> {
  const hash = createHash('sha256').update(pbmHeader(size));
  for await (const { bitmap } of blocks) hash.update(bitmap);
  return hash.digest('hex');
}

export function hashBoard(coordinator: Coordinator, signal?: AbortSignal): Promise<string> {
  return hashBlocks(coordinator.settings, coordinator.bitmapBlocks(signal));
}

import { SIMD_LANES } from '../../core/kernels/simd.ts';
import type { Settings } from '../engine/settings.ts';
import { NativeBuild } from './cache.ts';

/** Cell updates for each thread, over which `native` saves about the time that compiling takes. */
const WORTH_COMPILING = 4e10;

/** The path of a native module, built if need be, unless `auto` is better off without. */
export async function obtainNative(settings: Settings, lanes: number): Promise<string | undefined> {
  const { kernel, rule, width, height, workers, expectedGenerations = 1000 } = settings;
  // With vectors no wider than WebAssembly's, and the same instructions, there is nothing to gain.
  if (kernel === 'auto' && lanes === SIMD_LANES && process.arch === 'x64') return undefined;
  const wanted =
    kernel === 'native' ||
    width * height * expectedGenerations >= WORTH_COMPILING * Math.max(1, workers);
  try {
    const build = new NativeBuild(rule, lanes);
    return build.find() ?? (wanted ? await build.compile() : undefined);
  } catch (error) {
    if (wanted) throw error;
    return undefined;
  }
}

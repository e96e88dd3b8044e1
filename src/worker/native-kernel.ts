import { LaneLayout } from '../core/board/layout.ts';
import type { BoardPlan } from '../core/board/plan.ts';
import type { Kernel } from '../core/kernels/kernel.ts';

interface NativeModule {
  attach(words: Int32Array, shape: Int32Array): Kernel;
}

/** Loads a build of native-source.ts, to work in place on a slab. The slab must be page-aligned. */
export function loadNativeKernel(path: string, words: Int32Array, plan: BoardPlan): Kernel {
  const module = { exports: {} as NativeModule };
  process.dlopen(module, path);

  const layout = new LaneLayout(plan.width, plan.lanes);
  const stride = (32 * plan.stride) / plan.lanes;
  // The C struct `Shape`, starting with room for a pointer. A small array could otherwise be moved.
  const fields = [
    0,
    0,
    stride,
    layout.vectors,
    Number(plan.edges === 'wrap'),
    ...layout.longRunMask(),
  ];
  const shape = new Int32Array(new ArrayBuffer(4 * fields.length));
  shape.set(fields);
  return module.exports.attach(words, shape);
}

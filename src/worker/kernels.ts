import type { Slab } from '../core/board/board.ts';
import type { BoardPlan } from '../core/board/plan.ts';
import type { Kernel } from '../core/kernels/kernel.ts';
import { ScalarKernel } from '../core/kernels/scalar.ts';
import { SimdKernel } from '../core/kernels/simd.ts';
import type { Rule } from '../core/rule.ts';
import { loadNativeKernel } from './native-kernel.ts';

/** A kernel as the main thread built it, ready to be posted to the workers. */
export type KernelProgram =
  | { readonly name: 'scalar'; readonly rule: Rule }
  | { readonly name: 'simd'; readonly module: object }
  | { readonly name: 'native'; readonly path: string };

export function loadKernel(program: KernelProgram, plan: BoardPlan, slab: Slab): Kernel {
  switch (program.name) {
    case 'scalar':
      return new ScalarKernel(slab.words, plan, program.rule);
    case 'simd':
      return new SimdKernel(program.module, slab.memory, plan);
    case 'native':
      return loadNativeKernel(program.path, slab.words, plan);
  }
}

import compile from 'watr/compile';
import type { BoardPlan } from '../../core/board/plan.ts';
import { decisionFor } from '../../core/kernels/circuit.ts';
import { simdFunctions } from '../../core/kernels/simd-source.ts';
import { watModule } from '../../core/kernels/wat.ts';
import type { Rule } from '../../core/rule.ts';
import { tileModule } from '../../core/tiles/tile-source.ts';

export function assembleSimd(plan: BoardPlan, rule: Rule): object {
  return new WebAssembly.Module(compile(watModule(simdFunctions(plan, decisionFor(rule)))));
}

export function assembleTiles(rule: Rule): object {
  return new WebAssembly.Module(compile(tileModule(decisionFor(rule))));
}

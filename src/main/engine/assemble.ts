import compile from 'watr/compile';
import type { BoardPlan } from '../../core/board/plan.ts';
import { decisionFor } from '../../core/kernels/circuit.ts';
import { simdFunctions } from '../../core/kernels/simd-source.ts';
import { watModule } from '../../core/kernels/wat.ts';
import type { Rule } from '../../core/rule.ts';
import { tileFunctions } from '../../core/tiles/tile-source.ts';

function assemble(functions: readonly string[]): object {
  return new WebAssembly.Module(compile(watModule(functions)));
}

export function assembleSimd(plan: BoardPlan, rule: Rule): object {
  return assemble(simdFunctions(plan, decisionFor(rule)));
}

export function assembleTiles(plan: BoardPlan, rule: Rule): object {
  return assemble(tileFunctions(plan.stride, decisionFor(rule)));
}

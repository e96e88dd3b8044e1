// Prints the `simd` kernel as WebAssembly text, for one rule and one board plan.

import { LaneLayout } from '../board/layout.ts';
import type { BoardPlan } from '../board/plan.ts';
import type { Decision, Wire } from './circuit.ts';
import { RowProgram, type Anchor, type RowPrinter } from './row-program.ts';
import { WatFunction } from './wat.ts';

const VECTOR_BYTES = 16;
const COLUMNS_PER_TURN = 8;

/** `$start` and `$cursor` point into the row above, so that every offset is positive. */
class WatRowPrinter extends WatFunction implements RowPrinter {
  readonly longRuns: Wire | undefined;
  readonly vectors: number;
  readonly #plan: BoardPlan;

  constructor(plan: BoardPlan) {
    super();
    const layout = new LaneLayout(plan.width, plan.lanes);
    this.#plan = plan;
    this.vectors = layout.vectors;
    if (layout.longRuns < plan.lanes) {
      this.longRuns = `(v128.const i32x4 ${layout.longRunMask().join(' ')})`;
    }
  }

  load(row: number, anchor: Anchor, column: number): Wire {
    const offset = this.#offset(row + 1, anchor === 'end' ? this.vectors + column : column);
    const pointer = anchor === 'cursor' ? '$cursor' : '$start';
    return this.value(`(v128.load offset=${offset} (local.get ${pointer}))`);
  }

  store(row: number, column: number, value: Wire): void {
    this.emit(`(v128.store offset=${this.#offset(row, column)} (local.get $target) ${value})`);
  }

  shiftLanes(value: Wire, direction: 'up' | 'down'): Wire {
    const incoming = this.#plan.edges === 'wrap' ? value : '(v128.const i64x2 0 0)';
    if (this.#plan.ensemble) return incoming;
    const halves = direction === 'up' ? `${incoming} ${value}` : `${value} ${incoming}`;
    const crossing = `(i8x16.shuffle 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 ${halves})`;
    const [along, back] = direction === 'up' ? ['shl', 'shr_u'] : ['shr_u', 'shl'];
    return this.or(
      `(i64x2.${along} ${value} (i32.const 1))`,
      `(i64x2.${back} ${crossing} (i32.const 63))`,
    );
  }

  #offset(row: number, column: number): number {
    return row * this.#plan.stride * 4 + column * VECTOR_BYTES;
  }
}

/** Computes rows from the one below `$start` until `$start` reaches `$stop`, all in bytes. */
function stepFunction(plan: BoardPlan, decide: Decision, rowsAtOnce: 1 | 2): string {
  const out = new WatRowPrinter(plan);
  const program = new RowProgram(out, decide, rowsAtOnce);
  const turns = Math.floor(Math.max(0, out.vectors - 2) / COLUMNS_PER_TURN);
  const loopBytes = turns * COLUMNS_PER_TURN * VECTOR_BYTES;
  const rowsBytes = rowsAtOnce * plan.stride * 4;

  out.doWhile(() => {
    out.emit('(local.set $cursor (local.get $start))');
    out.emit(`(local.set $loopEnd (i32.add (local.get $start) (i32.const ${loopBytes})))`);
    program.head();
    if (turns > 0) {
      out.doWhile(() => {
        program.body(COLUMNS_PER_TURN);
        out.advance('cursor', COLUMNS_PER_TURN * VECTOR_BYTES);
        out.advance('target', COLUMNS_PER_TURN * VECTOR_BYTES);
      }, '(i32.ne (local.get $cursor) (local.get $loopEnd))');
    }
    program.tail(out.vectors - turns * COLUMNS_PER_TURN);
    out.advance('start', rowsBytes);
    out.advance('target', rowsBytes - loopBytes);
  }, '(i32.ne (local.get $start) (local.get $stop))');

  return out.print(`(export "step${rowsAtOnce}")
    (param $start i32) (param $stop i32) (param $target i32)
    (local $cursor i32) (local $loopEnd i32)`);
}

/** Counts the bits from byte `$at` up to byte `$stop`. */
function countFunction({ stride }: BoardPlan): string {
  const bytesPerTurn = [64, 32, 16].find((bytes) => (stride * 4) % bytes === 0)!;
  const out = new WatFunction();
  out.doWhile(() => {
    out.emit('(local.get $total)');
    for (let offset = 0; offset < bytesPerTurn; offset += 8) {
      out.emit(`(i64.popcnt (i64.load offset=${offset} (local.get $at)))`);
      if (offset > 0) out.emit('(i64.add)');
    }
    out.emit('(local.set $total (i64.add))');
    out.advance('at', bytesPerTurn);
  }, '(i32.ne (local.get $at) (local.get $stop))');
  out.emit('(f64.convert_i64_s (local.get $total))');
  return out.print(
    '(export "count") (param $at i32) (param $stop i32) (result f64) (local $total i64)',
  );
}

export function simdFunctions(plan: BoardPlan, decide: Decision): string[] {
  return [stepFunction(plan, decide, 1), stepFunction(plan, decide, 2), countFunction(plan)];
}

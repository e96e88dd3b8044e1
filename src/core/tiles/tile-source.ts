// Prints the tile kernel as WebAssembly text. It works on a strip of rows, each one vector: two
// 64-bit lanes of cells in reading order. The cells at a lane's two ends go wrong, one more each
// generation, so a lane carries 8 spare cells on each side of its 48.

import { addThird, halfAdd, type Decision, type LineSum, type Wire } from '../kernels/circuit.ts';
import { WatFunction } from '../kernels/wat.ts';

export interface TileKernel {
  readonly memory: { readonly buffer: ArrayBuffer };
  /** Computes pairs of rows from the one below byte `above`, until `above` reaches `stop`. */
  step(above: number, stop: number, target: number): void;
  /** Counts the cells of the rows from byte `at` up to `stop` that the row at byte 0 has too. */
  count(at: number, stop: number): number;
}

function stepFunction(decide: Decision): string {
  const out = new WatFunction();
  const load = (row: number): Wire =>
    out.value(`(v128.load offset=${16 * row} (local.get $above))`);
  const sum = (row: number): LineSum => {
    const cells = load(row);
    const [west, east] = ['shl', 'shr_u'].map((shift) =>
      out.value(`(i64x2.${shift} ${cells} (i32.const 1))`),
    );
    return addThird(out, halfAdd(out, west, east), cells);
  };
  const [upper, first] = ['upper', 'first'].map((name) => ({
    ones: out.variable(`${name}Ones`),
    twos: out.variable(`${name}Twos`),
  }));
  const carry = (variables: LineSum, value: LineSum): void => {
    out.assign(variables.ones, value.ones);
    out.assign(variables.twos, value.twos);
  };

  carry(upper, sum(0));
  carry(first, sum(1));
  out.doWhile(() => {
    const second = sum(2);
    const next = decide(out, first, second);
    out.emit(`(v128.store (local.get $target) ${next(load(1), upper)})`);
    const lower = sum(3);
    out.emit(`(v128.store offset=16 (local.get $target) ${next(load(2), lower)})`);
    carry(upper, second);
    carry(first, lower);
    out.advance('above', 32);
    out.advance('target', 32);
  }, '(i32.lt_u (local.get $above) (local.get $stop))');
  return out.print('(export "step") (param $above i32) (param $stop i32) (param $target i32)');
}

const COUNT_FUNCTION = `(func (export "count") (param $at i32) (param $stop i32) (result i32)
  (local $total i64) (local $low i64) (local $high i64)
  (local.set $low (i64.load (i32.const 0)))
  (local.set $high (i64.load (i32.const 8)))
  (loop
    (local.set $total (i64.add (local.get $total) (i64.add
      (i64.popcnt (i64.and (local.get $low) (i64.load (local.get $at))))
      (i64.popcnt (i64.and (local.get $high) (i64.load offset=8 (local.get $at)))))))
    (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $stop))))
  (i32.wrap_i64 (local.get $total)))`;

export function tileModule(decide: Decision): string {
  return `(module (memory (export "memory") 1 1)\n${stepFunction(decide)}\n${COUNT_FUNCTION})`;
}

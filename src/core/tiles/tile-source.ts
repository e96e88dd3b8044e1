// Prints the tile kernel as WebAssembly text. It works on packed rows and on strips.

import { addThird, halfAdd, type Decision, type LineSum, type Wire } from '../kernels/circuit.ts';
import { WatFunction } from '../kernels/wat.ts';
import { ANY_ALIVE, CHANGED_COLUMNS, OWN_CELLS } from './strip.ts';

/** Positions are in bytes. */
export interface TileKernel {
  /** Fills a strip's rows, up to `stop`, from the board's. `from` is the tile's left edge. */
  gather(at: number, stop: number, from: number): void;
  /** Computes pairs of rows from the one below `above`, until `above` reaches `stop`. */
  step(above: number, stop: number, target: number): void;
  /** Writes a tile to the board, and notes how it differs from `old`. Returns a bit for each changed row. */
  scatter(at: number, height: number, old: number, target: number, scratch: number): number;
  /** The tile's own live cells in a strip's rows. */
  count(at: number, stop: number, scratch: number): number;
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

function advanced(name: string, amount: number): string {
  return `(i32.add (local.get $${name}) (i32.const ${amount}))`;
}

function gatherFunction(rowBytes: number): string {
  return `(func (export "gather") (param $at i32) (param $stop i32) (param $from i32)
  (local.set $from ${advanced('from', -1)})
  (loop
    (v128.store (local.get $at)
      (i8x16.shuffle 0 1 2 3 4 5 6 7 6 7 8 9 10 11 12 13 (v128.load (local.get $from)) (v128.const i64x2 0 0)))
    (local.set $from ${advanced('from', rowBytes)})
    (br_if 0 (i32.lt_u (local.tee $at ${advanced('at', 16)}) (local.get $stop)))))`;
}

function scatterFunction(rowBytes: number): string {
  return `(func (export "scatter") (param $at i32) (param $height i32) (param $old i32) (param $target i32) (param $scratch i32) (result i32)
  (local $row i32) (local $rows i32) (local $cells v128) (local $change v128) (local $changes v128) (local $alive v128)
  (loop
    (local.set $cells (i8x16.swizzle (v128.load (local.get $at))
      (v128.const i8x16 1 2 3 4 5 6 9 10 11 12 13 14 -1 -1 -1 -1)))
    (local.set $change (v128.xor (local.get $cells)
      (v128.and (v128.load (local.get $old)) (v128.const i32x4 -1 -1 -1 0))))
    (local.set $changes (v128.or (local.get $changes) (local.get $change)))
    (local.set $alive (v128.or (local.get $alive) (local.get $cells)))
    (local.set $rows (i32.or (local.get $rows) (i32.shl (v128.any_true (local.get $change)) (local.get $row))))
    (v128.store64_lane 0 (local.get $target) (local.get $cells))
    (v128.store32_lane offset=8 2 (local.get $target) (local.get $cells))
    (local.set $at ${advanced('at', 16)})
    (local.set $old ${advanced('old', rowBytes)})
    (local.set $target ${advanced('target', rowBytes)})
    (br_if 0 (i32.lt_u (local.tee $row ${advanced('row', 1)}) (local.get $height))))
  (v128.store offset=${4 * CHANGED_COLUMNS} (local.get $scratch) (local.get $changes))
  (i32.store offset=${4 * ANY_ALIVE} (local.get $scratch) (v128.any_true (local.get $alive)))
  (local.get $rows))`;
}

const COUNT_FUNCTION = `(func (export "count") (param $at i32) (param $stop i32) (param $scratch i32) (result i32)
  (local $total i64) (local $low i64) (local $high i64)
  (local.set $low (i64.load offset=${4 * OWN_CELLS} (local.get $scratch)))
  (local.set $high (i64.load offset=${4 * OWN_CELLS + 8} (local.get $scratch)))
  (loop
    (local.set $total (i64.add (local.get $total) (i64.add
      (i64.popcnt (i64.and (local.get $low) (i64.load (local.get $at))))
      (i64.popcnt (i64.and (local.get $high) (i64.load offset=8 (local.get $at)))))))
    (br_if 0 (i32.lt_u (local.tee $at ${advanced('at', 16)}) (local.get $stop))))
  (i32.wrap_i64 (local.get $total)))`;

export function tileFunctions(stride: number, decide: Decision): string[] {
  return [
    gatherFunction(4 * stride),
    stepFunction(decide),
    scatterFunction(4 * stride),
    COUNT_FUNCTION,
  ];
}

import type { Gates, Wire } from './circuit.ts';

/** Collects the WebAssembly text of one function, giving each vector value a local of its own. */
export class WatFunction implements Gates {
  readonly #locals = new Set<string>();
  readonly #lines: string[] = [];

  and(a: Wire, b: Wire): Wire {
    return this.value(`(v128.and ${a} ${b})`);
  }

  or(a: Wire, b: Wire): Wire {
    return this.value(`(v128.or ${a} ${b})`);
  }

  xor(a: Wire, b: Wire): Wire {
    return this.value(`(v128.xor ${a} ${b})`);
  }

  andNot(a: Wire, b: Wire): Wire {
    return this.value(`(v128.andnot ${a} ${b})`);
  }

  not(a: Wire): Wire {
    return this.value(`(v128.not ${a})`);
  }

  variable(name: string): Wire {
    this.#locals.add(`(local $${name} v128)`);
    return `(local.get $${name})`;
  }

  assign(variable: Wire, value: string): void {
    this.emit(`${variable.replace('local.get', 'local.set').slice(0, -1)} ${value})`);
  }

  value(expression: string): Wire {
    const variable = this.variable(`v${this.#locals.size}`);
    this.assign(variable, expression);
    return variable;
  }

  emit(line: string): void {
    this.#lines.push(line);
  }

  /** Adds a constant to an i32 local. */
  advance(name: string, amount: number): void {
    this.emit(`(local.set $${name} (i32.add (local.get $${name}) (i32.const ${amount})))`);
  }

  /** Repeats what `body` emits while `condition` holds, testing it after each turn. */
  doWhile(body: () => void, condition: string): void {
    this.emit('(loop');
    body();
    this.emit(`(br_if 0 ${condition}))`);
  }

  /** `signature` holds the name, parameters, result and any locals that are not vectors. */
  print(signature: string): string {
    return [`(func ${signature}`, ...this.#locals, ...this.#lines, ')'].join('\n');
  }
}

export function watModule(functions: readonly string[]): string {
  return `(module (import "slab" "memory" (memory 1 65536 shared))\n${functions.join('\n')})`;
}

// Prints the `native` kernel as C, for one rule and one vector size. The board's shape is given at
// run time, so one build serves every board. It needs no headers: vectors are a GCC and Clang
// extension, and Node-API's binary interface is stable.

import type { Decision, Wire } from './circuit.ts';
import { RowProgram, type Anchor, type RowPrinter } from './row-program.ts';

class CRowPrinter implements RowPrinter {
  readonly longRuns: Wire = 'longRuns';
  readonly lines: string[] = [];

  and = (a: Wire, b: Wire): Wire => this.#value(`${a} & ${b}`);
  or = (a: Wire, b: Wire): Wire => this.#value(`${a} | ${b}`);
  xor = (a: Wire, b: Wire): Wire => this.#value(`${a} ^ ${b}`);
  andNot = (a: Wire, b: Wire): Wire => this.#value(`${a} & ~${b}`);
  not = (a: Wire): Wire => this.#value(`~${a}`);

  load(row: number, anchor: Anchor, column: number): Wire {
    const base = { start: '0', cursor: 'cursor', end: 'vectors' }[anchor];
    return this.#value(`source[${row} * stride + ${base} + ${column}]`);
  }

  store(row: number, column: number, value: Wire): void {
    this.lines.push(`target[${row} * stride + cursor + ${column}] = ${value};`);
  }

  shiftLanes(value: Wire, direction: 'up' | 'down'): Wire {
    return this.#value(`${direction}(${value}, wraps)`);
  }

  variable(name: string): Wire {
    this.lines.push(`Vector ${name};`);
    return name;
  }

  assign(variable: Wire, value: Wire): void {
    this.lines.push(`${variable} = ${value};`);
  }

  block(opening: string, body: () => void): void {
    this.lines.push(`${opening} {`);
    body();
    this.lines.push('}');
  }

  #value(expression: string): Wire {
    const name = `v${this.lines.length}`;
    this.lines.push(`Vector ${name} = ${expression};`);
    return name;
  }
}

function stepFunction(decide: Decision, rowsAtOnce: 1 | 2): string {
  const out = new CRowPrinter();
  const program = new RowProgram(out, decide, rowsAtOnce);
  const next = `source += ${rowsAtOnce} * stride, target += ${rowsAtOnce} * stride`;
  out.block(`for (; rows > 0; rows -= ${rowsAtOnce}, ${next})`, () => {
    out.lines.push('long cursor = 0;');
    program.head();
    // Single rows are too rare to be worth the compiler's time on a long loop.
    for (const columns of rowsAtOnce === 2 ? [8, 2] : [2]) {
      out.block(`for (; cursor + ${columns + 2} <= vectors; cursor += ${columns})`, () =>
        program.body(columns),
      );
    }
    for (let left = 1; left <= 3; left++) {
      out.block(`if (vectors - cursor == ${left})`, () => program.tail(left));
    }
  });
  return `static void step${rowsAtOnce}(const Shape *shape, const Vector *restrict source, Vector *restrict target, long rows) {
const long stride = shape->stride, vectors = shape->vectors;
const Vector longRuns = *(const LooseVector *)shape->longRuns;
const Vector wraps = (Vector){0} - (Word)shape->wraps;
${out.lines.join('\n')}
}`;
}

export function nativeSource(decide: Decision, lanes: number): string {
  const words = lanes / 64;
  const list = (item: (index: number) => string | number): string =>
    Array.from({ length: words }, (_, index) => item(index)).join(', ');
  // `entering` is the word that takes in a bit from the vector's other end.
  const shift = (
    name: string,
    along: string,
    back: string,
    from: number,
    entering: number,
  ): string =>
    `static inline Vector ${name}(Vector v, Vector wraps) {
  const Vector inner = {${list((index) => (index === entering ? 0 : '~0ull'))}};
  Vector crossing = SHUFFLE(v, ${list((index) => (index + from + words) % words)});
  return v ${along} 1 | (crossing ${back} 63 & (inner | wraps));
}`;

  return `typedef unsigned long long Word;
typedef Word Vector __attribute__((vector_size(${lanes / 8}), may_alias));
typedef Vector LooseVector __attribute__((aligned(4)));
typedef struct { char *memory; int stride, vectors, wraps, longRuns[${lanes / 32}]; } Shape;

#ifdef __clang__
#define SHUFFLE(v, ...) __builtin_shufflevector(v, v, __VA_ARGS__)
#else
#define SHUFFLE(v, ...) __builtin_shuffle(v, (Vector){__VA_ARGS__})
/* The gates are in an order that needs few registers, which these passes would undo. */
#pragma GCC optimize("no-tree-reassoc", "no-tree-ter", "no-tree-pre", "no-predictive-commoning")
#endif

${shift('up', '<<', '>>', -1, 0)}
${shift('down', '>>', '<<', 1, words - 1)}
${stepFunction(decide, 1)}
${stepFunction(decide, 2)}
${NODE_API}`;
}

/** Exports `attach(words, shape)`, which gives `step` and `count` for one slab. */
const NODE_API = `
typedef void *Env, *Value, *Call;
typedef unsigned long Size;
int napi_get_cb_info(Env, Call, Size *count, Value *arguments, Value *self, void **data);
int napi_get_value_uint32(Env, Value, unsigned *);
int napi_get_typedarray_info(Env, Value, int *type, Size *length, void **data, Value *buffer, Size *offset);
int napi_create_double(Env, double, Value *);
int napi_create_object(Env, Value *);
int napi_create_function(Env, const char *name, Size, Value (*)(Env, Call), void *data, Value *);
int napi_set_named_property(Env, Value, const char *name, Value);
int madvise(void *, Size, int advice);
enum { MADV_HUGEPAGE = 14 };

static const Shape *unpack(Env env, Call call, Size count, unsigned *numbers) {
  Value values[3];
  void *shape;
  Size room = count;
  napi_get_cb_info(env, call, &room, values, 0, &shape);
  for (Size i = 0; i < count; i++) napi_get_value_uint32(env, values[i], numbers + i);
  return shape;
}

static Value step(Env env, Call call) {
  unsigned numbers[3];
  const Shape *shape = unpack(env, call, 3, numbers);
  const Vector *source = (Vector *)(shape->memory + 4l * numbers[0]);
  Vector *target = (Vector *)(shape->memory + 4l * numbers[1]);
  long paired = numbers[2] & ~1u;
  step2(shape, source, target, paired);
  if (numbers[2] & 1) step1(shape, source + paired * shape->stride, target + paired * shape->stride, 1);
  return 0;
}

static inline Word bitsIn(Vector v) {
  Word total = 0;
  for (Size i = 0; i < sizeof v / sizeof(Word); i++) total += __builtin_popcountll(v[i]);
  return total;
}

/* A full adder that leaves the sum in place, and returns the carry. */
static inline Vector add(Vector *sum, Vector a, Vector b) {
  Vector half = a ^ b, carry = (a & b) | (half & *sum);
  *sum ^= half;
  return carry;
}

static Value count(Env env, Call call) {
  unsigned numbers[2];
  const Shape *shape = unpack(env, call, 2, numbers);
  const Vector *at = (Vector *)(shape->memory + 4l * numbers[0]);
  const Vector *end = at + (Size)numbers[1] * shape->stride;
  /* Adds vectors bit by bit, so that only one in eight has to be counted. */
  Vector ones = {0}, twos = {0}, fours = {0};
  Word total = 0;
  for (; end - at >= 8; at += 8) {
    Vector a = add(&ones, at[0], at[1]), b = add(&ones, at[2], at[3]), first = add(&twos, a, b);
    Vector c = add(&ones, at[4], at[5]), d = add(&ones, at[6], at[7]), second = add(&twos, c, d);
    total += 8 * bitsIn(add(&fours, first, second));
  }
  total += 4 * bitsIn(fours) + 2 * bitsIn(twos) + bitsIn(ones);
  for (; at < end; at++) total += bitsIn(*at);
  Value result;
  napi_create_double(env, total, &result);
  return result;
}

static void offer(Env env, Value object, const char *name, Value (*function)(Env, Call), void *data) {
  Value value;
  napi_create_function(env, name, -1, function, data, &value);
  napi_set_named_property(env, object, name, value);
}

static Value attach(Env env, Call call) {
  Value arrays[2], kernel;
  Size room = 2, words;
  void *memory, *shape;
  napi_get_cb_info(env, call, &room, arrays, 0, 0);
  napi_get_typedarray_info(env, arrays[0], 0, &words, &memory, 0, 0);
#ifdef __linux__
  /* Huge pages are much quicker to touch for the first time. It is only advice, and may fail. */
  madvise(memory, 4 * words, MADV_HUGEPAGE);
#endif
  napi_get_typedarray_info(env, arrays[1], 0, 0, &shape, 0, 0);
  ((Shape *)shape)->memory = memory;
  napi_create_object(env, &kernel);
  offer(env, kernel, "step", step, shape);
  offer(env, kernel, "count", count, shape);
  /* The functions point into both arrays, so the kernel keeps them alive. */
  napi_set_named_property(env, kernel, "words", arrays[0]);
  napi_set_named_property(env, kernel, "shape", arrays[1]);
  return kernel;
}

Value napi_register_module_v1(Env env, Value exports) {
  offer(env, exports, "attach", attach, 0);
  return exports;
}
`;

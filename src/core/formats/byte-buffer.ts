const encoder = new TextEncoder();

/** A growing run of bytes. Hot loops call `reserve`, then write to `bytes` and move `length`. */
export class ByteBuffer {
  bytes: Uint8Array = new Uint8Array(1024);
  length = 0;

  reserve(count: number): Uint8Array {
    if (this.length + count > this.bytes.length) {
      const larger = new Uint8Array(Math.max(this.length + count, 2 * this.bytes.length));
      larger.set(this.bytes.subarray(0, this.length));
      this.bytes = larger;
    }
    return this.bytes;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length).set(bytes, this.length);
    this.length += bytes.length;
  }

  text(text: string): void {
    this.append(encoder.encode(text));
  }

  /** A whole number, in decimal. */
  integer(value: number): void {
    const bytes = this.reserve(17);
    if (value < 0) bytes[this.length++] = 0x2d;
    let rest = Math.abs(value);
    for (let power = 1; power <= rest || power === 1; power *= 10) this.length++;
    let at = this.length;
    do {
      const next = Math.floor(rest / 10);
      bytes[--at] = 0x30 + rest - 10 * next;
      rest = next;
    } while (rest > 0);
  }

  byte(value: number): void {
    this.reserve(1)[this.length++] = value;
  }

  /** Empties the buffer. The bytes returned last only until it is next written to. */
  take(): Uint8Array {
    const taken = this.bytes.subarray(0, this.length);
    this.length = 0;
    return taken;
  }
}

import { closeSync, openSync, readSync } from 'node:fs';
import { cpus } from 'node:os';

let description: string | undefined;

/** The processor's model and features. Machines that share a home folder may differ in them. */
export function describeProcessor(): string {
  description ??= [process.platform, process.arch, linuxProcessor() ?? cpus()[0]?.model].join('\n');
  return description;
}

function linuxProcessor(): string | undefined {
  try {
    // The first core will do: reading them all takes a while on a big machine.
    const file = openSync('/proc/cpuinfo', 'r');
    const bytes = Buffer.alloc(8192);
    const first = bytes.toString('latin1', 0, readSync(file, bytes)).split('\n\n')[0];
    closeSync(file);
    return first.match(/^(model name|flags|Features|CPU part|isa)\s*:.*/gm)?.join('\n');
  } catch {
    return undefined;
  }
}

/** The bits in the processor's widest vectors, or fewer if a row would not fill one. */
export function nativeLanes(width: number): number {
  const isIntel = process.arch === 'x64';
  const features = describeProcessor();
  // Where features are not listed, 256 is a safe guess: the compiler splits what it must.
  const widest = !isIntel
    ? 128
    : /\bavx512f\b/.test(features)
      ? 512
      : /^flags(?!.*\bavx2\b)/m.test(features)
        ? 128
        : 256;
  return Math.min(widest, 2 ** Math.floor(Math.log2(width)));
}

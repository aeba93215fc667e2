/** Names that stay bytes. Nearly all of a graph's are only ever compared, and decoding them would take longer than that. */

import { memoized } from "../../support/lists.ts";

const decoder = new TextDecoder();

/** With a fixed one, a file could be made of names that all collide. */
const seed = Math.floor(Math.random() * 2 ** 30);

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = seed;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  return hash;
}

function sameRun(a: Uint8Array, from: number, b: Uint8Array, start: number, end: number): boolean {
  for (let at = start; at < end; at++, from++) if (a[from] !== b[at]) return false;
  return true;
}

/** Numbers runs of bytes from 0 on, as they come. Equal runs have one number. */
export class Names {
  /** The latest name with each hash. */
  private readonly byHash = new Map<number, number>();
  /** For each name: the one before it with its hash, or else -1; the bytes that hold it; and where it lies in those. */
  private readonly earlier: number[] = [];
  private readonly sources: Uint8Array[] = [];
  private readonly starts: number[] = [];
  private readonly lengths: number[] = [];
  private readonly texts = new Map<number, string>();

  numberOf(bytes: Uint8Array, start: number, end: number): number {
    const hash = hashOf(bytes, start, end);
    const latest = this.byHash.get(hash) ?? -1;
    for (let name = latest; name >= 0; name = this.earlier[name]) {
      if (this.lengths[name] !== end - start) continue;
      if (sameRun(this.sources[name], this.starts[name], bytes, start, end)) return name;
    }
    const name = this.starts.push(start) - 1;
    this.lengths.push(end - start);
    this.sources.push(bytes);
    this.earlier.push(latest);
    this.byHash.set(hash, name);
    return name;
  }

  textOf(name: number): string {
    return memoized(this.texts, name, () => {
      const start = this.starts[name];
      return decoder.decode(this.sources[name].subarray(start, start + this.lengths[name]));
    });
  }

  /** For a run that comes up often, such as the name of an op. */
  text(bytes: Uint8Array, start: number, end: number): string {
    return this.textOf(this.numberOf(bytes, start, end));
  }
}

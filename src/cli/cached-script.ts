import { accessSync, constants, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";

/**
 * A script in ASCII, with V8's code cache in a file beside it. Node 20 keeps no such cache by itself, and parsing and
 * compiling would be a quarter of a small conversion.
 */
export class CachedScript {
  readonly path: string;
  /** Stands for V8's version and flags, and for the processor. */
  private readonly tag: number = cachedDataVersionTag();
  private readonly cachePath: string;
  private readonly script: Script;

  constructor(path: string) {
    this.path = path;
    this.cachePath = `${path}.${this.tag}.cache`;
    const cachedData = existsSync(this.cachePath) ? readFileSync(this.cachePath) : undefined;
    this.script = new Script(readFileSync(path, "latin1"), { filename: path, cachedData });
  }

  get isFromCache(): boolean {
    return this.script.cachedDataRejected === false;
  }

  canSaveCache(): boolean {
    try {
      accessSync(dirname(this.cachePath), constants.W_OK);
      return true;
    } catch {
      return false;
    }
  }

  run(): unknown {
    return this.script.runInThisContext();
  }

  /** Does nothing if V8's flags have changed since the script was read, as the cache would not fit the next run. */
  saveCache(): void {
    if (cachedDataVersionTag() !== this.tag) return;
    try {
      const draft = `${this.cachePath}.${process.pid}`;
      writeFileSync(draft, this.script.createCachedData());
      renameSync(draft, this.cachePath);
    } catch {
      // The next run compiles, and tries again.
    }
  }
}

#!/usr/bin/env node
/**
 * Starts the bundled command from V8's code cache, as parsing and compiling it is a quarter of a small conversion.
 * Node 20 keeps no such cache by itself.
 */

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { optimizeScriptsSparingly } from "./engine.ts";

/** The build sets this. It holds a hash of the bundle, as V8 itself would take the cache of any that is as long. */
declare const bundleName: string;

const bundle = join(__dirname, bundleName);
const cache = `${bundle}.${process.version}-${process.arch}.cache`;
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
// The build checks that the bundle is ASCII, which needs no decoding.
const script = new Script(readFileSync(bundle, "latin1"), { filename: bundle, cachedData });

function save(): void {
  try {
    const draft = `${cache}.${process.pid}`;
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, cache);
  } catch {
    // Where the package cannot be written to, every run compiles.
  }
}

(script.runInThisContext() as (load: NodeJS.Require, filename: string) => void)(require, bundle);

// A cache fits only the flags that it was taken with. That goes for Node's own too, so none changes any sooner.
if (process.argv[2] === "convert" && (script.cachedDataRejected !== false || process.env.LITESMITH_WARM_UP)) {
  // The cache holds the functions that have run, so it is taken after a conversion. The build adds to it, run by run.
  const tag = cachedDataVersionTag();
  process.once("exit", (code) => code === 0 && cachedDataVersionTag() === tag && save());
} else if (process.argv[2] === "convert") {
  optimizeScriptsSparingly();
}

#!/usr/bin/env node
/**
 * Starts the bundled command from V8's code cache, as parsing and compiling it is a quarter of a small conversion.
 * Node 20 keeps no such cache by itself.
 */

import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedDataVersionTag, setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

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

/**
 * Node 20's V8 sends a function to its optimizer so early that optimizing takes as long as the conversion, and most of
 * it is never repaid. Later versions have a cheaper tier for such functions, and other flags.
 */
function optimizeLater(): void {
  if (!process.versions.node.startsWith("20.")) return;
  const wasm = process.argv.includes("--calibration") ? (process.env.WF ?? "--wasm-tiering-budget=150000000") : "";
  setFlagsFromString(`${process.env.VF ?? "--interrupt-budget=400000 --semi-space-growth-factor=1"} ${wasm}`.trim());
}

(script.runInThisContext() as (load: NodeJS.Require, filename: string) => void)(require, bundle);

// A cache fits only the flags that it was taken with. That goes for Node's own too, so they change once it has loaded.
if (process.argv[2] === "convert" && (script.cachedDataRejected !== false || process.env.LITESMITH_WARM_UP)) {
  // The cache holds the functions that have run, so it is taken after a conversion. The build adds to it, run by run.
  const tag = cachedDataVersionTag();
  process.once("exit", (code) => code === 0 && cachedDataVersionTag() === tag && save());
} else {
  optimizeLater();
}

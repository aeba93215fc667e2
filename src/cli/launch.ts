#!/usr/bin/env node
/** Starts the bundled command. Its script `usual` converts a SavedModel, and `rest` is read only if more is needed. */

import { join } from "node:path";
import { memoized } from "../support/lists.ts";
import { CachedScript } from "./cached-script.ts";
import { tuneForConverting } from "./engine.ts";

/** The build sets these. Each holds a hash of its script, as V8 itself would take the cache of any that is as long. */
declare const scriptFiles: Readonly<Record<"usual" | "rest", string>>;

/** For each chunk of a script, by its path, what gives its exports. */
type Chunks = Record<string, () => unknown>;
type Body = (offer: (chunks: Chunks) => void, require: (path: string) => unknown, filename: string) => void;

const isConversion = process.argv[2] === "convert";
const offered: Chunks = {};
const loaded = new Map<string, unknown>();

/** Returns whether the script's cache is to be saved. It holds the functions that have run, so only a conversion's is. */
function run(name: keyof typeof scriptFiles): boolean {
  const script = new CachedScript(join(__dirname, "command", scriptFiles[name]));
  (script.run() as Body)((chunks) => Object.assign(offered, chunks), load, script.path);
  // The build adds to a cache, run by run.
  const isWanted = !script.isFromCache || process.env.LITESMITH_WARM_UP === name;
  const isSaved = isConversion && isWanted && script.canSaveCache();
  if (isSaved) process.once("exit", (code) => code === 0 && script.saveCache());
  return isSaved;
}

function load(path: string): unknown {
  if (!/^\.\/[^/]*\.js$/.test(path)) return require(path);
  if (!(path in offered)) run("rest");
  return memoized(loaded, path, offered[path]);
}

const awaitsSaving = run("usual");
// A cache fits only the flags that it was taken with. That goes for Node's own too, so none changes any sooner.
if (isConversion && !awaitsSaving) tuneForConverting();

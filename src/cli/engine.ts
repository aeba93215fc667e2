/**
 * V8 is tuned for programs that run long. By its defaults, optimizing takes as much time as the conversion itself, on
 * cores that the conversion needs. Flags hold for the whole process, so the command sets them and the library does not.
 */

import { setFlagsFromString } from "node:v8";

/** Later versions have other flags, and a cheaper tier for code that is only warm. */
function setOnNode20(flags: string): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString(flags);
}

const forConverting = [
  "--interrupt-budget=200000",
  "--no-turbo-inlining",
  "--no-baseline-batch-compilation",
  // Fresh memory costs more to come by than a small young generation costs to collect.
  "--semi-space-growth-factor=1",
  "--no-allocation-site-pretenuring",
  // Nothing waits on a conversion to respond, so collecting in steps would only add work.
  "--no-incremental-marking",
];

export function tuneForConverting(): void {
  setOnNode20(forConverting.join(" "));
}

/** LiteRT's kernels are still optimized, but not the large functions that load a model. What never runs is not checked. */
export function optimizeWasmSparingly(): void {
  setOnNode20("--wasm-tiering-budget=150000000 --wasm-lazy-validation");
}

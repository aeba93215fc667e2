/** Fills the command's code caches, which hold only functions that have run, by converting small models in the usual ways. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../package.json" with { type: "json" };
import { type Files, formats, Network } from "../test/support/networks/index.ts";
import { writeFiles } from "../test/support/write-files.ts";
import { commonLayers } from "./warm-up-model.ts";

const image = new Network([1, 8, 8, 32], (n, x) => [n.add(x, n.tanh(n.normalization(n.convolution(x, 3))))]);
const common = await commonLayers();
/** Each is the script whose cache grows, a model, and flags. */
const conversions: [string, Files, ...string[]][] = [
  ["usual", common],
  ["usual", common, "--quantize", "dynamic"],
  ["rest", common, "--quantize", "dynamic"],
  ["rest", await formats.keras(image)],
];

const folder = mkdtempSync(join(tmpdir(), "litesmith-"));
try {
  for (const [index, [script, files, ...flags]] of conversions.entries()) {
    const model = writeFiles(join(folder, String(index)), files);
    const words = [manifest.bin.litesmith, "convert", model, "-o", join(folder, "model.tflite"), ...flags];
    execFileSync(process.execPath, words, { env: { ...process.env, LITESMITH_WARM_UP: script } });
  }
} finally {
  rmSync(folder, { recursive: true });
}

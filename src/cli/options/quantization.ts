/** From the flags for quantization to the library's options. */

import { headOf } from "../../formats/format.ts";
import { fileSource } from "../../node/index.ts";
import type { QuantizationOptions } from "../../pipeline/options/quantization.ts";
import type { ModelSource } from "../../support/io.ts";
import { printable } from "../../support/text.ts";
import { optimizeWasmSparingly } from "../engine.ts";
import { passedFlags, type QuantizationFlags } from "../flags/quantization.ts";
import { readJson } from "../input-files.ts";
import { sparing } from "../output-files.ts";
import { readSamplesAsFlagged } from "./samples.ts";

export async function quantizationAsFlagged(
  flags: QuantizationFlags,
  output: string,
): Promise<QuantizationOptions> {
  return {
    ...Object.fromEntries(passedFlags.map((name) => [name, flags[name]])),
    reportLayers: flags.report,
    recipe: flags.recipe === undefined ? undefined : await readRecipeFile(flags.recipe),
    ...(flags.calibration && (await readCalibration(flags.calibration, flags, output))),
  };
}

/** It is checked here too, where a message can name the file. */
async function readRecipeFile(path: string): Promise<unknown> {
  const { readRecipe } = await import("../../transforms/quantize/recipe.ts");
  const json = readJson(path);
  readRecipe(json, printable(path));
  return json;
}

async function readCalibration(
  paths: readonly string[],
  flags: QuantizationFlags,
  output: string,
): Promise<QuantizationOptions> {
  const sources = new Map(
    paths.map((path) => [path, sparing(fileSource(path), output, "the calibration data")]),
  );
  const statistics = [...sources.keys()].filter((path) => holdsJson(sources.get(path)!));
  const sets = [...sources]
    .filter(([path]) => !statistics.includes(path))
    .map(([, source]) => readSamplesAsFlagged(source, flags));
  const { SampleSets } = await import("../../pipeline/quantization/calls.ts");
  // Only now, as the script that this import reads has a cache for the flags as they were.
  if (sets.length > 0) optimizeWasmSparingly();
  return {
    calibration: sets.length > 0 ? new SampleSets(sets) : undefined,
    statistics: statistics.length > 0 ? await Promise.all(statistics.map(readStatistics)) : undefined,
  };
}

export function holdsJson(source: ModelSource): boolean {
  const file = source.entry === undefined ? undefined : source.open(source.entry);
  return file !== undefined && (/^\s*\{/.test(headOf(file).text) || /\.json$/i.test(source.entry!));
}

async function readStatistics(path: string): Promise<unknown> {
  const { statisticsLabels } = await import("../../pipeline/quantization/statistics-file.ts");
  const json = readJson(path);
  statisticsLabels.set(Object(json) as object, printable(path));
  return json;
}

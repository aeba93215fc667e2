/** The stage that quantizes a compiled model. */

import * as tfl from "../../dialects/tfl/index.ts";
import { nodeNames } from "../../ir/location.ts";
import type { Module } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { runPasses } from "../../rewrite/pass.ts";
import { ConversionError } from "../../support/errors.ts";
import { minimum } from "../../support/lists.ts";
import { respellForXnnpack } from "../../transforms/quantize/delegation.ts";
import { equalizeChannels } from "../../transforms/quantize/equalize.ts";
import { operatorName } from "../../transforms/quantize/kernels.ts";
import type { Job } from "../job.ts";
import { aimsAtXnnpack } from "../options.ts";
import { checkFloats, checkNoise, checkWishes } from "./checks.ts";
import { gatherEvidence } from "./evidence.ts";
import type { Outcome } from "./executor.ts";
import { layerNoise, outputNoise } from "./noise.ts";
import { Quantizer } from "./quantizer.ts";
import type { QuantizationReport } from "./report.ts";
import { type Part, partsOf, partsToKeep } from "./search.ts";
import { type Session, Wishes } from "./session.ts";

export async function quantize(
  module: Module,
  job: Job,
): Promise<{ module: Module; report: QuantizationReport }> {
  const { effort, minSqnr, reportLayers } = job.options;
  const wishes = new Wishes(job.options);
  checkWishes(module, wishes, job);
  const { statistics, calls, references } = await gatherEvidence(module, job, wishes);
  const session = { module, job, lanes: await job.lanes("quantized") };
  const hasRanges = calls > 0 || module.body.walk().some((op) => op.record === tfl.Quantize);

  job.progress("quantizing");
  if (effort !== "fast" && calls > 0)
    equalizeChannels(module, statistics, (op) => wishes.of(op).mode === "int8");
  const quantizer = new Quantizer(module, statistics, wishes, job.options);
  const kept = minSqnr === undefined ? undefined : await search(session, quantizer, references, minSqnr);
  const {
    module: quantized,
    floats,
    needed,
  } = references.length > 0 ? quantizer.copy(kept) : quantizer.inPlace();
  checkFloats(floats, hasRanges, job);

  job.progress("checking");
  // Layers are compared with the float model's one for one, so that comes before they are respelled.
  const layers = reportLayers ? await layerNoise(quantized, needed, references, session) : undefined;
  respell(quantized, job);
  const outputs = references.length > 0 ? await outputNoise(quantized, references, session) : [];
  checkNoise(outputs, job);
  const report = {
    samples: calls,
    checkedSamples: references.length,
    outputs,
    floatOperators: Array.from(floats, ([op, reason]) => ({
      node: nameOf(op),
      operator: operatorName(op),
      reason,
    })),
    ...(kept && { keptLayers: kept.flatMap(({ layers }) => layers.map(nameOf)) }),
    ...(layers && { layers }),
  };
  job.finish();
  return { module: quantized, report };
}

function respell(quantized: Module, { options }: Job): void {
  if (aimsAtXnnpack(options)) runPasses(quantized, [respellForXnnpack]);
}

function nameOf({ location }: Operation): string {
  return nodeNames(location).at(0) ?? "";
}

async function search(
  session: Session,
  quantizer: Quantizer,
  references: readonly Outcome[],
  target: number,
): Promise<Part[]> {
  const { module, job } = session;
  const trial = async (kept: readonly Part[]): Promise<number> => {
    const quantized = quantizer.copy(kept).module;
    respell(quantized, job);
    const outputs = await outputNoise(quantized, references, session);
    return minimum(outputs.map(({ sqnr }) => sqnr));
  };
  const kept = await partsToKeep(partsOf(module), target, trial, (fraction) =>
    job.progress("choosing layers", fraction),
  );
  if (kept) return kept;
  throw new ConversionError(`the outputs do not reach ${target} dB even with every layer in float32`, {
    hint: "Ask for less with --min-sqnr, or leave the inputs and outputs float.",
  });
}

/** What quantization refuses, and what it warns of. */

import { describeLocation } from "../../ir/location.ts";
import type { Module } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { ConversionError, UsageError } from "../../support/errors.ts";
import { plural, quote } from "../../support/text.ts";
import { isBlockwise } from "../../tensor/type.ts";
import { unreached } from "../../transforms/quantize/assign.ts";
import { operatorName } from "../../transforms/quantize/kernels.ts";
import type { Job } from "../job.ts";
import type { OutputNoise } from "./report.ts";
import type { Wishes } from "./session.ts";

/** Below this, an output is more likely damaged than usable. */
const lowSqnr = 15;

const mostListed = 20;

export function checkWishes(module: Module, wishes: Wishes, job: Job): void {
  const ops = module.body.walk();
  wishes.rules.forEach((rule, index) => {
    if (!ops.some((op) => rule.matches(op)))
      job.warn(`rules[${index}] of the recipe matches no operator; --report lists the layers' names`);
  });
  const { inputRanges, to } = job.options;
  const counts = module.entries().map(({ regions }) => regions[0].arguments.length);
  if (inputRanges && !counts.includes(inputRanges.length)) {
    throw new UsageError(
      `there is a range for ${plural(inputRanges.length, "input")}, but the model has ${counts[0]}`,
    );
  }
  if (to === "mlir" && wishes.all.some(({ blockSize }) => blockSize))
    throw new UsageError("MLIR text cannot hold weights in blocks");
}

export function checkFloats(floats: ReadonlyMap<Operation, string>, hasRanges: boolean, job: Job): void {
  const missed = [...floats.values()].filter((reason) => reason === unreached).length;
  if (missed > 0 && !hasRanges) {
    throw new ConversionError("integer activations need ranges, and the model has none from training", {
      hint: "Give a few hundred typical inputs with --calibration FILE.npz, or use --quantize dynamic, which needs none.",
    });
  }
  if (floats.size === 0) return;
  if (!job.options.integerOnly) {
    if (missed > 0)
      job.warn(
        `calibration never reached ${plural(missed, "operator")}, which stay float; give --calibration samples for every branch and signature`,
      );
    return;
  }
  const lines = [...floats]
    .slice(0, mostListed)
    .map(([op, reason]) => `  ${operatorName(op)} at ${describeLocation(op.location)}: ${reason}`);
  if (floats.size > mostListed) lines.push(`  and ${floats.size - mostListed} more`);
  throw new ConversionError(
    [`${plural(floats.size, "operator")} cannot compute in integers:`, ...lines].join("\n"),
    {
      hint: "Leave out --integer-only to keep them float, or cut them off with --inputs or --outputs.",
    },
  );
}

/** It follows the fitting to a device, which may unpack the blocks. */
export function checkBlocks(quantized: Module, job: Job): void {
  // A runtime that was named has been seen to.
  if (job.options.minRuntime) return;
  if (quantized.body.walk().some(({ results }) => results.some(({ type }) => isBlockwise(type)))) {
    job.warn(
      "TFLite 2.19 and earlier crash on weights in blocks; leave out --block-size unless the device has a later runtime",
    );
  }
}

export function checkNoise(outputs: readonly OutputNoise[], job: Job): void {
  for (const { name, sqnr } of outputs.filter((output) => output.sqnr < lowSqnr)) {
    job.warn(
      `the output ${quote(name)} has a signal-to-noise ratio of only ${sqnr.toFixed(1)} dB; --report shows where it is lost, and --min-sqnr keeps those layers float`,
    );
  }
}

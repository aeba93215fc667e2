import { writeTflite } from "../formats/tflite/index.ts";
import type { Note } from "../formats/tflite/notes.ts";
import type { Module } from "../ir/module.ts";
import type { HostLoader } from "../runtime/host.ts";
import type { ByteSink, ModelSource } from "../support/io.ts";
import { compile } from "./compile.ts";
import { blamingFile, Job } from "./job.ts";
import { checkOptions, type ConvertOptions, writesText } from "./options.ts";
import { hasMetadata } from "./options/metadata.ts";
import { quantizes } from "./options/quantization.ts";
import type { CalibrationStatistics } from "./quantization/report.ts";
import { type ConvertReport, reportSignatures } from "./report.ts";

/**
 * Converts a model, by default to `.tflite`. The sink is closed on success and aborted on failure. A model that cannot be
 * converted rejects with a `ConversionError`.
 */
export function convert(
  source: ModelSource,
  sink: ByteSink,
  options?: ConvertOptions,
): Promise<ConvertReport> {
  return convertOn(undefined, source, sink, options);
}

/**
 * Measures a model on `options.calibration`, and gives JSON for the option `statistics` of a later conversion. The
 * other options should be those of that conversion.
 */
export function calibrate(source: ModelSource, options: ConvertOptions): Promise<CalibrationStatistics> {
  return calibrateOn(undefined, source, options);
}

/** @internal */
export async function calibrateOn(
  host: HostLoader | undefined,
  source: ModelSource,
  options: ConvertOptions,
): Promise<CalibrationStatistics> {
  return (await import("./quantization/calibrate.ts")).calibrate(source, options, host);
}

/** @internal `onWritten` sees the module that the file holds. */
export async function convertOn(
  host: HostLoader | undefined,
  source: ModelSource,
  sink: ByteSink,
  options: ConvertOptions = {},
  onWritten?: (module: Module) => void,
): Promise<ConvertReport> {
  const job = new Job(options, host);
  try {
    checkOptions(options);
    const { module, report } = await runStages(source, sink, job);
    options.signal?.throwIfAborted();
    onWritten?.(module);
    await sink.close?.();
    return report;
  } catch (error) {
    await sink.abort?.();
    throw blamingFile(error, source);
  } finally {
    job.finish();
  }
}

/** A stage that most conversions do without is loaded on demand. */
async function runStages(
  source: ModelSource,
  sink: ByteSink,
  job: Job,
): Promise<{ module: Module; report: ConvertReport }> {
  // The first thread starts while the model is compiled.
  await job.lanes("float");
  const compiled = await compile(source, job);
  const quantized = quantizes(job.options)
    ? await (await import("./quantization/index.ts")).quantize(compiled, job)
    : undefined;
  const module = quantized?.module ?? compiled;
  const { minRuntime } = job.options;
  if (minRuntime) (await import("./stages/min-runtime.ts")).fitRuntime(module, minRuntime, job);
  const sparseTensors = job.options.sparsify
    ? (await import("./stages/sparsity.ts")).storeSparsely(module, job)
    : undefined;
  const placed = job.options.targets && (await import("./stages/placement.ts")).place(module, job);
  if (minRuntime) (await import("./stages/min-runtime.ts")).checkRuntime(module, minRuntime, job);
  if (quantized) (await import("./quantization/checks.ts")).checkBlocks(module, job);

  job.progress("writing", 0);
  const { operators, bytes, minRuntimeVersion } = await write(module, sink, job, placed?.notes ?? []);
  const report = {
    signatures: reportSignatures(module),
    operators,
    bytes,
    minRuntimeVersion,
    ...(quantized && { quantization: quantized.report }),
    ...(sparseTensors !== undefined && { sparseTensors }),
    ...(placed && { placement: placed.report }),
    ...(placed?.plan?.arena && { arena: placed.plan.arena }),
    warnings: job.warnings,
  };
  return { module, report };
}

async function write(
  module: Module,
  sink: ByteSink,
  job: Job,
  notes: readonly Note[],
): Promise<Pick<ConvertReport, "operators" | "bytes" | "minRuntimeVersion">> {
  const { to, metadata, minRuntime } = job.options;
  if (writesText(job.options)) return (await import("./stages/text-output.ts")).writeText(module, sink, job);
  const onProgress = (written: number, total: number): void => job.progress("writing", written / total);
  const described = hasMetadata(metadata)
    ? (await import("../formats/tflite/metadata.ts")).describeModel(module, metadata, job.warn)
    : {};
  const writeModel = to === "c" ? (await import("../formats/c/index.ts")).writeC : writeTflite;
  return writeModel(module, sink, {
    ...described,
    notes: [...(described.notes ?? []), ...notes],
    minRuntime,
    onProgress,
  });
}

/** Describes a model: a `.tflite` file as it is, and any other as it would be converted, or as far as that gets. */

import type { Graph } from "../formats/graph/graph.ts";
import { carriedModel } from "../formats/tflite/carried.ts";
import { type MetadataReport, reportMetadata } from "../formats/tflite/metadata-reader.ts";
import { minRuntimeVersionOf } from "../formats/tflite/writer.ts";
import type { Module } from "../ir/module.ts";
import type { Operation } from "../ir/operation.ts";
import type { Pass } from "../rewrite/pass.ts";
import { ConversionError, UsageError } from "../support/errors.ts";
import type { ModelSource } from "../support/io.ts";
import { placementOf } from "../targets/placement/report.ts";
import type { PlacementReport } from "../targets/reports.ts";
import { checkLegal, legalObjection } from "../transforms/check-legal.ts";
import { passesFor, read } from "./compile.ts";
import { graphOf } from "./inspect/graph.ts";
import { measure, type Measures } from "./inspect/measures.ts";
import { blamingFile, Job } from "./job.ts";
import { checkOptions, type ConvertOptions } from "./options.ts";
import { reportSignatures, type SignatureReport } from "./report.ts";
import { place, targetsOf } from "./stages/placement.ts";

/** What a model holds. It is plain JSON. */
export interface InspectReport extends Measures {
  /** `file` is a `.tflite` file as it is, and `unconverted` a model at the point where its conversion stops. */
  readonly describes: "file" | "converted" | "unconverted";
  /** What stops the conversion, in the words of its error. */
  readonly obstacle?: string;
  readonly signatures: readonly SignatureReport[];
  readonly minRuntimeVersion?: string;
  readonly metadata?: MetadataReport;
  /** With the option `targets`. */
  readonly placement?: PlacementReport;
  readonly warnings: readonly string[];
}

export interface Inspection {
  readonly report: InspectReport;
  graph(): Graph;
}

/** What came of trying to convert. */
interface Trial {
  obstacle?: string;
  minRuntimeVersion?: string;
  /** Why each op that is left after lowering cannot be written. */
  readonly problems: Map<Operation, string | undefined>;
}

/** It rejects only if the model cannot be read at all, or the options are wrong. */
export async function inspect(source: ModelSource, options: ConvertOptions = {}): Promise<Inspection> {
  try {
    checkOptions(options);
    return await runStages(source, new Job(options));
  } catch (error) {
    throw blamingFile(error, source);
  }
}

async function runStages(source: ModelSource, job: Job): Promise<Inspection> {
  const targets = job.options.targets && targetsOf(job.options);
  // A reader warns of what a conversion would drop, which is nothing to a file that is only looked at.
  const reading = new Job(job.options);
  const module = await read(source, reading);
  const isAsItIs = carriedModel(module) !== undefined && job.options.inputShapes === undefined;
  if (!isAsItIs) reading.warnings.forEach(job.warn);

  const { obstacle, minRuntimeVersion, problems }: Trial = isAsItIs
    ? { minRuntimeVersion: minRuntimeVersionOf(module), problems: new Map() }
    : await tryConverting(module, job);
  const placement = targets && obstacle === undefined ? placementOf(module, targets) : undefined;
  placement?.warnings.forEach(job.warn);
  const metadata = metadataIn(module, job);
  const outcome = obstacle === undefined ? "converted" : "unconverted";
  return {
    report: {
      describes: isAsItIs ? "file" : outcome,
      obstacle,
      signatures: reportSignatures(module),
      ...measure(module),
      minRuntimeVersion,
      metadata,
      placement: placement?.report,
      warnings: job.warnings,
    },
    graph: () =>
      graphOf(module, (op) => ({ device: placement?.devices.get(op)?.name, problem: problems.get(op) })),
  };
}

async function tryConverting(module: Module, job: Job): Promise<Trial> {
  const problems: Trial["problems"] = new Map();
  const noteProblems: Pass = {
    name: "note-problems",
    run(_, { refusals }) {
      for (const op of module.body.walk()) problems.set(op, legalObjection(op, refusals));
    },
  };
  const passes = await passesFor(module, new Map(Object.entries(job.options.inputShapes ?? {})), job);
  try {
    job.run(
      module,
      passes.flatMap((pass) => (pass === checkLegal ? [noteProblems, pass] : [pass])),
    );
    if (job.options.targets) place(module, job);
    return { minRuntimeVersion: minRuntimeVersionOf(module), problems };
  } catch (error) {
    return { obstacle: problemIn(error).message, problems };
  }
}

/** Any error that is not the model's fault is thrown on. */
function problemIn(error: unknown): ConversionError {
  if (error instanceof ConversionError && !(error instanceof UsageError)) return error;
  throw error;
}

/** Metadata that cannot be read is only worth a warning. */
function metadataIn(module: Module, job: Job): MetadataReport | undefined {
  try {
    return reportMetadata(module);
  } catch (error) {
    job.warn(problemIn(error).problem);
    return undefined;
  }
}

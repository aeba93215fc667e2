/** `litesmith opt`: runs passes by name on any model, and prints the result as MLIR. */

import { type Head, headOf } from "../../formats/format.ts";
import { isMlirText, knownFormats } from "../../formats/known-formats.ts";
import { forOtherTools } from "../../formats/mlir/print-options.ts";
import { readMlirText, textOf } from "../../formats/mlir/reader.ts";
import { carriedModel } from "../../formats/tflite/carried.ts";
import { describeOp } from "../../ir/analysis.ts";
import type { Module } from "../../ir/module.ts";
import type { RuleEvent } from "../../rewrite/driver.ts";
import { type Pass, runPasses } from "../../rewrite/pass.ts";
import { Rewriter } from "../../rewrite/rewriter.ts";
import { ConversionError, UsageError } from "../../support/errors.ts";
import { displayPath, type ModelSource } from "../../support/io.ts";
import { printable } from "../../support/text.ts";
import { type PrintOptions, printModule } from "../../text/printer.ts";
import { streamModule } from "../../text/stream.ts";
import { encodeText } from "../../text/strings.ts";
import { adoptBuiltins } from "../../transforms/adopt-builtins.ts";
import { setInputShapes } from "../../transforms/input-shapes.ts";
import { read } from "../compile.ts";
import { blamingFile, Job } from "../job.ts";
import type { ConvertOptions } from "../options.ts";
import { readOpLibrary } from "../passes/own-ops.ts";

export interface OptOptions extends Pick<PrintOptions, "locations" | "elideAbove"> {
  /** Which part of a model to read, and the libraries to add to it. */
  readonly model: ConvertOptions;
  readonly passes: readonly Pass[];
  readonly splitInputFile?: boolean;
  readonly generic?: boolean;
  readonly printAfterAll?: boolean;
  readonly explain?: boolean;
  readonly timing?: boolean;
  /** Takes all that is not the result, a line or a module at a time. */
  readonly log: (text: string) => void;
}

/** The text of one module, or why there is none. */
export type Outcome = Iterable<Uint8Array> | ConversionError;

export const sectionMark = "// -----";

/** An outcome for each section of the input. Each is worked out as it is asked for. */
export async function* opt(source: ModelSource, options: OptOptions): AsyncGenerator<Outcome> {
  const times = new Map<string, number>();
  const spend = (name: string, milliseconds: number): void =>
    void times.set(name, (times.get(name) ?? 0) + milliseconds);
  for (const load of sectionsOf(source, options)) {
    try {
      const started = performance.now();
      const module = await load();
      spend("reading", performance.now() - started);
      transform(module, options, spend);
      const printing = printOptions(options);
      yield options.elideAbove === undefined
        ? streamModule(module, printing).pieces
        : [encodeText(printModule(module, printing))];
    } catch (error) {
      if (!(error instanceof ConversionError) || error instanceof UsageError) throw error;
      yield blamingFile(error, source) as ConversionError;
    }
  }
  if (options.timing)
    for (const [name, time] of times) options.log(`${time.toFixed(1).padStart(8)} ms  ${name}`);
}

/** Text is taken as it is, and need not be a model that could be converted. */
function sectionsOf(source: ModelSource, options: OptOptions): (() => Module | Promise<Module>)[] {
  const { model, splitInputFile, log } = options;
  const file = source.entry === undefined ? undefined : source.open(source.entry);
  const chooses = [model.signatures, model.tags, model.inputs, model.outputs].some(
    (names) => names !== undefined,
  );
  if (!file || chooses || !isText(headOf(file))) {
    if (splitInputFile) throw new UsageError("only a whole file of MLIR text can be split");
    return [() => readWhole(source, new Job(model), log)];
  }
  const text = textOf(file);
  let line = 1;
  return (splitInputFile ? text.split(/^\/\/ -----\r?$/m) : [text]).map((section) => {
    const firstLine = line;
    line += section.split("\n").length - 1;
    return () => readMlirText(section, displayPath(source, source.entry!), firstLine);
  });
}

async function readWhole(source: ModelSource, job: Job, log: OptOptions["log"]): Promise<Module> {
  const module = await read(source, job);
  for (const warning of job.warnings) log(`warning: ${warning}`);
  return module;
}

/** Text in no other format counts as MLIR, so that a mistake at its very start is pointed out too. */
function isText(head: Head): boolean {
  const format = knownFormats.find((each) => each.matches(head));
  return format ? format.matches === isMlirText : !head.bytes.includes(0);
}

function printOptions({ generic, locations, elideAbove }: OptOptions): PrintOptions {
  return { ...forOtherTools, locations, elideAbove, ...(generic && { syntaxes: undefined }) };
}

function transform(
  module: Module,
  options: OptOptions,
  spend: (name: string, milliseconds: number) => void,
): void {
  const { model, passes, explain, printAfterAll, log } = options;
  addLibraries(module, (model.opLibraries ?? []).map(readOpLibrary));
  const shapes = new Map(Object.entries(model.inputShapes ?? {}));
  const warn = (warning: string): void => log(`warning: ${warning}`);
  if (shapes.size > 0) runPasses(module, [setInputShapes(shapes, warn)]);
  // As in a conversion, passes see the operators of a `.tflite` file only once they are `tfl` ops.
  if (carriedModel(module)) runPasses(module, [adoptBuiltins(warn)]);

  const events = new Set<string>();
  let started = 0;
  runPasses(module, passes, {
    verifyEach: true,
    trace: explain ? (event) => events.add(describeEvent(event)) : undefined,
    beforePass: () => void (started = performance.now()),
    afterPass(name) {
      spend(name, performance.now() - started);
      for (const event of events) log(`${name}: ${event}`);
      events.clear();
      if (printAfterAll) log(`// ----- After ${name}\n${printModule(module, printOptions(options))}`);
    },
  });
}

/** A declaration that several libraries have is added once. */
function addLibraries(module: Module, libraries: readonly Module[]): void {
  const b = new Rewriter(module.body);
  for (const library of libraries) {
    const present = module.symbols();
    for (const [name, fn] of library.symbols()) {
      if (fn.record.dialect === "tfr" && (fn.regions.length > 0 || !present.has(name))) b.move(fn);
    }
  }
}

function describeEvent({ rule, op, reason }: RuleEvent): string {
  return `${printable(rule)} ${reason === undefined ? `fired on ${describeOp(op)}` : `declined ${describeOp(op)}: ${reason}`}`;
}

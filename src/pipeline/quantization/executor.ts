/** Runs a module on a stream of calls, several at a time, and takes statistics on the way. */

import { Interpreter } from "../../interpret/interpreter.ts";
import { constantOf } from "../../ir/core-ops.ts";
import type { Module } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { Collector } from "../../math/statistics/collector.ts";
import { merge, type Statistics } from "../../math/statistics/measures.ts";
import type { Lanes } from "../../runtime/lanes.ts";
import type { RawTensor } from "../../runtime/litert.ts";
import { constantFrom, rawFrom } from "../../runtime/raw-tensors.ts";
import type { Constant } from "../../tensor/constant.ts";
import { asReal, asStored } from "../../tensor/quantized.ts";
import type { Probes } from "../../transforms/quantize/probes.ts";
import { type Split, split, unsplit } from "./split.ts";

/** Inputs for the entry at this position. Quantized ones are given as real numbers. */
export interface Call {
  readonly entry: number;
  readonly inputs: readonly Constant[];
  /** The share of all the calls that are made with this one, where that can be told. */
  readonly done?: number;
}

export interface Outcome {
  readonly call: Call;
  /** The real numbers of the values that were wanted. */
  readonly values: readonly Constant[];
}

export interface ExecutorOptions {
  /** Without lanes, all runs in the interpreter. */
  readonly lanes?: Lanes;
  readonly probes?: Probes;
  /** Values of the entry's own block. The default is its outputs. */
  wanted?(entry: Operation): readonly Value[];
  warn(warning: string): void;
}

interface Pending {
  readonly call: Call;
  readonly plan: Split;
  /** Undefined if LiteRT failed. */
  readonly returned: Promise<readonly RawTensor[] | undefined>;
}

export class Executor {
  private readonly options: ExecutorOptions;
  private readonly entries: readonly Operation[];
  private readonly wanted: readonly (readonly Value[])[];
  private readonly interpreter: Interpreter;
  private readonly collector = new Collector();
  private readonly laneCount: number;
  /** For each entry, the split for its last call's shapes. */
  private readonly plans: { readonly shapes: string; readonly plan: Split }[] = [];
  private usesLiteRt: boolean;

  constructor(module: Module, options: ExecutorOptions) {
    this.options = options;
    this.entries = module.entries();
    this.wanted = this.entries.map((entry) => options.wanted?.(entry) ?? entry.regions[0].yielded);
    this.interpreter = new Interpreter(module);
    this.interpreter.observe = (value, constant) => this.observe(value, constant);
    const weightBytes = module.body
      .walk()
      .reduce((sum, op) => sum + (constantOf(op.result)?.byteLength ?? 0), 0);
    this.laneCount = options.lanes?.countFor(weightBytes) ?? 0;
    this.usesLiteRt = this.laneCount > 0;
  }

  /** The outcomes come in the order of the calls, which is also the order in which they change the model's state. */
  async *run(calls: AsyncIterable<Call> | Iterable<Call>): AsyncGenerator<Outcome> {
    const pending: Pending[] = [];
    let count = 0;
    for await (const call of calls) {
      pending.push(this.start(call, count++ % this.laneCount));
      if (pending.length > 2 * this.laneCount) yield await this.finish(pending.shift()!);
    }
    for (const each of pending) yield await this.finish(each);
  }

  /** What the probes have measured. The executor is spent. */
  async statistics(): Promise<Statistics> {
    const statistics = this.collector.finish();
    for (const more of (await this.options.lanes?.drain()) ?? []) merge(statistics, more);
    return statistics;
  }

  private start(call: Call, lane: number): Pending {
    const plan = this.planFor(call);
    if (!plan.program) return { call, plan, returned: Promise.resolve([]) };
    const { arguments: parameters } = this.entries[call.entry].regions[0];
    const inputs = plan.taken.map((index) => rawFrom(asStored(call.inputs[index], parameters[index].type)));
    const returned = this.options
      .lanes!.at(lane)
      .run(plan.program, inputs)
      .catch((error: Error) => {
        if (this.usesLiteRt)
          this.options.warn(`the slower interpreter stood in for LiteRT, which said: ${error.message}`);
        this.usesLiteRt = false;
        return undefined;
      });
    return { call, plan, returned };
  }

  private planFor({ entry, inputs }: Call): Split {
    if (!this.usesLiteRt) return unsplit(this.entries[entry]);
    const sizes = inputs.map(({ shape }) => shape);
    const shapes = JSON.stringify(sizes);
    if (this.plans[entry]?.shapes !== shapes) {
      const plan = split(
        this.entries[entry],
        sizes,
        this.options.probes ?? new Map(),
        new Set(this.wanted[entry]),
      );
      this.plans[entry] = { shapes, plan };
    }
    return this.plans[entry].plan;
  }

  private async finish({ call, plan: intended, returned: promised }: Pending): Promise<Outcome> {
    const returned = await promised;
    const plan = returned ? intended : unsplit(this.entries[call.entry]);
    const scope = new Map<Value, Constant>();
    const hold = (value: Value, constant: Constant): void =>
      void scope.set(value, asReal(constant, value.type));
    for (const value of this.entries[call.entry].regions[0].arguments) {
      hold(value, call.inputs[value.index]);
      this.observe(value, scope.get(value)!);
    }
    for (const [value, known] of plan.known) hold(value, known.alias());
    returned?.forEach((tensor, position) => hold(plan.returned[position], constantFrom(tensor)));
    this.interpreter.resume(plan.rest, scope);
    return { call, values: this.wanted[call.entry].map((value) => scope.get(value)!) };
  }

  private observe(value: Value, constant: Constant): void {
    const probes = this.options.probes?.get(value);
    if (probes) this.collector.observe(probes, constant.shape, constant.bytes());
  }
}

/** Runs a model in LiteRT and takes statistics of its tensors. Its methods take and give only what a thread can post. */

import { transfer } from "comlink";
import { Collector } from "../math/statistics/collector.ts";
import type { Statistics } from "../math/statistics/measures.ts";
import { lazy, product } from "../support/lists.ts";
import type { Constant } from "../tensor/constant.ts";
import {
  type LoadedModel,
  type RawTensor,
  type Reservation,
  type Runtime,
  startRuntime,
  type WasmLoader,
} from "./litert.ts";
import { constantFrom, rawFrom } from "./raw-tensors.ts";
import type { Script, Step } from "./steps.ts";

export class Observer {
  private readonly runtime: () => Promise<Runtime>;
  private collector = new Collector();
  private reservation?: Reservation;
  private model?: LoadedModel;
  private script?: Script;

  constructor(loadWasm: WasmLoader) {
    this.runtime = lazy(() => startRuntime(loadWasm));
  }

  async start(): Promise<void> {
    await this.runtime();
  }

  /** Drops the present model, and makes room for the next, which comes in pieces so that no one holds it twice. */
  async reserve(size: number): Promise<void> {
    this.model?.dispose();
    this.model = undefined;
    this.reservation = (await this.runtime()).reserve(size);
  }

  /** The buffer goes back, to be filled again. */
  append(buffer: ArrayBuffer, length: number): ArrayBuffer {
    this.reservation!.append(new Uint8Array(buffer, 0, length));
    return transfer(buffer, [buffer]);
  }

  /** The model has a signature, at fixed sizes, for each run in the script. */
  load(script: Script): void {
    this.model = this.reservation!.load();
    this.script = script;
  }

  /** A call of which nothing is measured. */
  rehearse(inputs: readonly RawTensor[]): void {
    new Call(this.model!, inputs).follow(this.script!.steps);
  }

  /** The tensors that are to be returned. */
  run(inputs: readonly RawTensor[]): RawTensor[] {
    const { steps, returned } = this.script!;
    const call = new Call(this.model!, inputs, this.collector);
    call.follow(steps);
    const tensors = returned.map((register) => rawFrom(call.registers[register]));
    return transfer(
      tensors,
      tensors.map(({ bytes }) => bytes.buffer as ArrayBuffer),
    );
  }

  /** What was measured since the last time. */
  drain(): Statistics {
    const statistics = this.collector.finish();
    this.collector = new Collector();
    return statistics;
  }
}

class Call {
  readonly registers: Constant[];
  private readonly model: LoadedModel;
  private readonly collector: Collector | undefined;

  constructor(model: LoadedModel, inputs: readonly RawTensor[], collector?: Collector) {
    this.model = model;
    this.registers = inputs.map(constantFrom);
    this.collector = collector;
  }

  follow(steps: readonly Step[]): void {
    for (const step of steps) this.take(step);
  }

  private take(step: Step): void {
    const { registers } = this;
    switch (step.kind) {
      case "run":
        return this.run(step);
      case "set":
        return void (registers[step.register] = constantFrom(step.tensor));
      case "copy":
        return step.from
          .map((register) => registers[register])
          .forEach((tensor, position) => (registers[step.to[position]] = tensor));
      case "observe": {
        const tensor = registers[step.register];
        return this.collector?.observe(step.probes, tensor.shape, tensor.bytes());
      }
      case "loop":
        for (this.follow(step.condition); registers[step.test].bytes()[0]; this.follow(step.condition)) {
          this.follow(step.body);
        }
    }
  }

  private run({ signature, inputs, watches }: Extract<Step, { kind: "run" }>): void {
    const constants = inputs.map((register) => this.registers[register]);
    this.model.visit(signature, constants, (output, position) => {
      const { parts, register } = watches[position];
      let end = 0;
      for (const { shape, probes } of parts)
        this.collector?.observe(probes, shape, output.bytes.subarray(end, (end += 4 * product(shape))));
      if (register !== undefined)
        this.registers[register] = constantFrom({ ...output, bytes: output.bytes.slice() });
    });
  }
}

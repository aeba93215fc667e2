/** Runs a model in LiteRT and takes statistics of its outputs. Its methods take and give only what a thread can post. */

import { transfer } from "comlink";
import { Collector } from "../math/statistics/collector.ts";
import type { Probe, Statistics } from "../math/statistics/measures.ts";
import { lazy, product } from "../support/lists.ts";
import { Constant } from "../tensor/constant.ts";
import {
  type LoadedModel,
  type RawTensor,
  type Reservation,
  type Runtime,
  startRuntime,
  type WasmLoader,
} from "./litert.ts";

/** What is to become of one output. */
export interface Watch {
  /** The tensors that lie end to end in it. Those that have probes are float32. */
  readonly parts: readonly { readonly shape: readonly number[]; readonly probes: readonly Probe[] }[];
  readonly isReturned: boolean;
}

export class Observer {
  private readonly runtime: () => Promise<Runtime>;
  private collector = new Collector();
  private reservation?: Reservation;
  private model?: LoadedModel;
  private watches: readonly Watch[] = [];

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

  append(piece: Uint8Array): void {
    this.reservation!.append(piece);
  }

  /** The model has one signature, at fixed sizes, with a watch for each output. */
  load(watches: readonly Watch[]): void {
    this.model = this.reservation!.load();
    this.watches = watches;
  }

  /** A run whose outputs are not looked at. */
  rehearse(inputs: readonly RawTensor[]): void {
    this.visit(inputs, () => {});
  }

  /** The outputs that are to be returned. */
  run(inputs: readonly RawTensor[]): RawTensor[] {
    const returned: RawTensor[] = [];
    this.visit(inputs, (output, position) => {
      const { parts, isReturned } = this.watches[position];
      let end = 0;
      for (const { shape, probes } of parts)
        this.collector.observe(probes, shape, output.bytes.subarray(end, (end += 4 * product(shape))));
      if (isReturned) returned.push({ ...output, bytes: output.bytes.slice() });
    });
    return transfer(
      returned,
      returned.map(({ bytes }) => bytes.buffer as ArrayBuffer),
    );
  }

  /** What was measured since the last time. */
  drain(): Statistics {
    const statistics = this.collector.finish();
    this.collector = new Collector();
    return statistics;
  }

  private visit(inputs: readonly RawTensor[], visitor: (output: RawTensor, position: number) => void): void {
    const model = this.model!;
    const constants = inputs.map(({ dtype, shape, bytes }) => Constant.view(dtype, shape, bytes));
    model.visit(model.signatures[0].key, constants, visitor);
  }
}

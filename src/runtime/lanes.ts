/** The observers that samples are spread over, each on its own thread where the host has those. */

import { type Remote, transfer, wrap } from "comlink";
import { writeTflite } from "../formats/tflite/index.ts";
import { constantOf } from "../ir/core-ops.ts";
import type { Module } from "../ir/module.ts";
import type { Operation } from "../ir/operation.ts";
import type { Statistics } from "../math/statistics/measures.ts";
import type { Host, Thread } from "./host.ts";
import type { RawTensor } from "./litert.ts";
import { Observer } from "./observer.ts";
import type { Script } from "./steps.ts";

/** A module of builtins at fixed sizes, and the script that runs its entries. */
export interface Program {
  readonly module: Module;
  readonly script: Script;
}

/** Each lane holds the weights twice, as XNNPACK packs them. There are no more lanes than fit in this. */
const mostBytes = 4 * 2 ** 30;

export class Lanes {
  readonly host: Host;
  private readonly started: Lane[] = [];

  constructor(host: Host) {
    this.host = host;
    // The first starts at once, while the model is still being compiled.
    this.at(0);
  }

  countFor(weightBytes: number): number {
    return Math.max(1, Math.min(this.host.threads?.count ?? 1, Math.floor(mostBytes / 2 / weightBytes)));
  }

  /** Any other lane starts when it is first asked for. */
  at(index: number): Lane {
    return (this.started[index] ??= new Lane(this.host));
  }

  drain(): Promise<Statistics[]> {
    return Promise.all(this.started.map((lane) => lane.drain()));
  }

  stop(): void {
    for (const lane of this.started.splice(0)) lane.stop();
  }
}

class Lane {
  private readonly thread?: Thread;
  private readonly observer: Observer | Remote<Observer>;
  private program?: Program;
  /** Settles when all that was asked of the lane is done. */
  private idle: Promise<unknown> = Promise.resolve();

  constructor({ loadWasm, threads }: Host) {
    this.thread = threads?.start();
    this.observer = this.thread ? wrap<Observer>(this.thread.endpoint) : new Observer(loadWasm);
    // A failure to start shows again in the first run.
    this.queue(() => this.observer.start()).catch(() => {});
  }

  run(program: Program, inputs: readonly RawTensor[]): Promise<RawTensor[]> {
    return this.queue(async () => {
      if (this.program !== program) await this.load(program, inputs);
      return this.observer.run(inputs);
    });
  }

  drain(): Promise<Statistics> {
    return this.queue(async () => this.observer.drain());
  }

  stop(): void {
    this.thread?.stop();
  }

  private queue<T>(work: () => Promise<T>): Promise<T> {
    const done = this.idle.then(() => (this.thread ? Promise.race([work(), this.thread.death]) : work()));
    this.idle = done.catch(() => {});
    return done;
  }

  private async load(program: Program, inputs: readonly RawTensor[]): Promise<void> {
    const { observer } = this;
    this.program = undefined;
    // One buffer goes to and fro, as fresh memory for each piece would take longer than the copying.
    let buffer = new ArrayBuffer(0);
    const write = async (chunk: Uint8Array): Promise<void> => {
      if (buffer.byteLength < chunk.length) buffer = new ArrayBuffer(chunk.length);
      new Uint8Array(buffer).set(chunk);
      buffer = await observer.append(transfer(buffer, [buffer]), chunk.length);
    };
    await writeTflite(program.module, { write }, { onStart: (size) => observer.reserve(size) });
    await observer.load(program.script);
    // It takes a second run to tell an output that is garbage, and none may be measured.
    if (program.module.body.walk().some(maySizeLate)) await observer.rehearse(inputs);
    this.program = program;
  }
}

/** Whether the op's kernel may learn the sizes of its results only as it runs. */
export function maySizeLate({ record: { definition, traits }, operands }: Operation): boolean {
  if (!definition.builtin || traits.elementwise) return false;
  if (definition.builtin.sizes) return definition.builtin.sizes === "late";
  return operands
    .slice(traits.reshapes ? 1 : 0)
    .some(
      (operand) => (operand.type.element === "i32" || operand.type.element === "i64") && !constantOf(operand),
    );
}

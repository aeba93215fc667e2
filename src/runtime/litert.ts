/** Runs `.tflite` files in LiteRT, the real runtime, compiled to Wasm. */

import type { Signature } from "../ir/module.ts";
import { ConversionError, UsageError } from "../support/errors.ts";
import { memoized, product, sameItems } from "../support/lists.ts";
import { plural, quote, suggest } from "../support/text.ts";
import { Constant } from "../tensor/constant.ts";
import { fromBytes } from "../tensor/data.ts";
import { type DType, dtypes } from "../tensor/dtype.ts";
import { describeType } from "../tensor/type.ts";
import type { Entry, InputShapes, OutputShapes, Port } from "./adapt.ts";
import {
  type Bindings,
  borrow,
  type CompiledModel,
  drain,
  elementTypes,
  type Handle,
  type RankedType,
  type RawModel,
  type TensorBuffer,
} from "./bindings.ts";
import { BeyondWasm, failureTo, lateOutput } from "./failures.ts";
import { copyToHeap, type HeapFile, HeapWriter } from "./heap-file.ts";

/** Makes an instance of LiteRT's Emscripten module, which prints through `settings`. */
export type WasmLoader = (settings: {
  print(line: string): void;
  printErr(line: string): void;
}) => Promise<Bindings>;

export interface Runtime {
  /** Open sizes are fixed from here on: at `shapes`, or else at the file's defaults. */
  load(bytes: Uint8Array, shapes?: InputShapes, outputShapes?: OutputShapes): Promise<LoadedModel>;
  /** For a file with fixed sizes and distinct outputs, which then goes straight into LiteRT's memory. */
  reserve(size: number): Reservation;
}

export interface Reservation {
  append(piece: Uint8Array): void;
  load(): LoadedModel;
}

export interface RawTensor {
  readonly dtype: DType;
  readonly shape: readonly number[];
  readonly bytes: Uint8Array;
}

/** Sees an output where it lies, in LiteRT's memory, and so must copy whatever it keeps. */
type Visitor<T> = (output: RawTensor, position: number) => T;

export interface LoadedModel {
  readonly signatures: readonly Signature[];
  /** Inputs and outputs are in the signature's order; quantized ones are their integers. Variables persist. */
  run(signatureKey: string, inputs: readonly Constant[]): Constant[];
  /**
   * As `run`, for a reserved model with no state, and with no copy of the outputs. One that a kernel sizes only as it
   * runs is garbage in the first call, and makes the second fail.
   */
  visit(signatureKey: string, inputs: readonly Constant[], visitor: Visitor<void>): void;
  /** Frees the model's memory. */
  dispose(): void;
}

/** Starting takes a while, so keep one runtime for each thread. */
export async function startRuntime(loadWasm: WasmLoader): Promise<Runtime> {
  const log: string[] = [];
  const wasm = await loadWasm({ print() {}, printErr: (line) => log.push(line) });
  wasm.setupLogging();
  wasm.setErrorReporter((message) => {
    throw new Error(message);
  });
  const instance = { wasm, log, environment: wasm.LiteRtEnvironment.create(null) };
  return {
    load: async (bytes, shapes = () => undefined, outputShapes) =>
      new Model(instance, copyToHeap(wasm, bytes, shapes, outputShapes)),
    reserve(size) {
      const writer = new HeapWriter(wasm, size);
      return { append: (piece) => writer.append(piece), load: () => new Model(instance, writer.finish()) };
    },
  };
}

interface Instance {
  readonly wasm: Bindings;
  readonly environment: Handle;
  /** What LiteRT has printed since the present call began. */
  readonly log: string[];
}

/** A kernel's failure is only printed, so a call has failed if it throws or prints an error. */
function guarded<T>({ log }: Instance, activity: string, call: () => T): T {
  const printedErrors = (): string[] => log.filter((line) => line.startsWith("ERROR"));
  log.length = 0;
  let result: T;
  try {
    result = call();
  } catch (error) {
    if (error instanceof ConversionError) throw error;
    throw failureTo(activity, [...printedErrors(), ...String(error).split("\n")]);
  }
  if (printedErrors().length > 0) throw failureTo(activity, printedErrors());
  return result;
}

/** The memory that LiteRT reads an input from. */
interface HeldInput {
  readonly dtype: DType;
  readonly buffer: TensorBuffer;
  contents?: Constant;
}

class Model implements LoadedModel {
  readonly signatures: readonly Signature[];
  private readonly instance: Instance;
  private readonly entries: readonly Entry[];
  private readonly model: RawModel;
  private readonly compiled: CompiledModel;
  /** The entries whose outputs are known to arrive. */
  private readonly probed = new Set<Entry>();
  private readonly heldInputs = new Map<Port, HeldInput>();
  /** What `dispose` frees, last first. */
  private readonly owned: Handle[] = [];

  constructor(instance: Instance, { address, length, entries }: HeapFile) {
    const { wasm, environment } = (this.instance = instance);
    const loading = <T>(step: () => T): T => guarded(instance, "load the model", step);
    try {
      this.own({ delete: () => wasm._free(address) });
      this.model = loading(() => this.own(wasm.loadModel(environment, address, length)));
      this.compiled = loading(() => this.own(this.compile()));
      this.entries = entries;
    } catch (error) {
      this.dispose();
      throw error;
    }
    this.signatures = this.entries.map(({ key, inputs, outputs }) => ({
      key,
      inputs: inputs.map(({ name }) => name),
      outputs: outputs.map(({ name }) => name),
    }));
  }

  run(signatureKey: string, inputs: readonly Constant[]): Constant[] {
    if (this.owned.length === 0) throw new Error("the model has been disposed of");
    const entry = this.entries.find(({ key }) => key === signatureKey);
    if (entry === undefined) {
      const hint = suggest(
        signatureKey,
        this.entries.map(({ key }) => key),
      );
      throw new UsageError(`the model has no signature ${quote(signatureKey)}`, { hint });
    }
    if (inputs.length !== entry.inputs.length) {
      const wanted = plural(entry.inputs.length, "input");
      throw new UsageError(`${quote(signatureKey)} takes ${wanted}, not ${inputs.length}`);
    }
    const results = this.invoke(this.compiled, entry, inputs, copied);
    if (!this.probed.has(entry)) this.probe(entry, inputs, results);
    const values = new Map(entry.computed.map((tensor, position) => [tensor, results[position]]));
    entry.inputs.forEach(({ tensor }, position) => values.set(tensor, inputs[position]));
    return entry.outputs.map(({ tensor }) => values.get(tensor)!);
  }

  visit(signatureKey: string, inputs: readonly Constant[], visitor: Visitor<void>): void {
    const entry = this.entries.find(({ key }) => key === signatureKey)!;
    this.invoke(this.compiled, entry, inputs, visitor);
  }

  dispose(): void {
    while (this.owned.length > 0) this.owned.pop()!.delete();
  }

  private own<H extends Handle>(handle: H): H {
    this.owned.push(handle);
    return handle;
  }

  private compile(): CompiledModel {
    const { wasm, environment } = this.instance;
    return wasm.compileModel(environment, this.model, { accelerator: "wasm", cpuOptions: { numThreads: 1 } });
  }

  /**
   * An output whose size is known only in the run is garbage in the first, and only the second one shows it.
   * Both are made on a copy here, so that the model's variables stay as they are.
   */
  private probe(entry: Entry, inputs: readonly Constant[], results: readonly Constant[]): void {
    borrow(this.compile(), (copy) => {
      try {
        this.invoke(copy, entry, inputs, () => {});
        const again = this.invoke(copy, entry, inputs, ({ shape }) => shape);
        if (again.every((shape, position) => sameItems(shape, results[position].shape))) return;
      } catch (error) {
        // Any other failure is one of the copy's own state.
        if (!(error instanceof BeyondWasm)) return;
      }
      throw new BeyondWasm(lateOutput);
    });
    this.probed.add(entry);
  }

  private invoke<R>(
    compiled: CompiledModel,
    entry: Entry,
    inputs: readonly Constant[],
    visitor: Visitor<R>,
  ): R[] {
    const index = this.entries.indexOf(entry);
    const running = <T>(step: () => T): T => guarded(this.instance, `run ${quote(entry.key)}`, step);
    let outputs: TensorBuffer[] = [];
    try {
      // A run that fails only prints its error, and still gives buffers that must be freed.
      running(() => (outputs = compiled.run(index, this.buffersFor(entry, inputs))));
      return running(() =>
        outputs.map((buffer, position) => this.lend(buffer, (output) => visitor(output, position))),
      );
    } finally {
      for (const buffer of outputs) buffer.delete();
    }
  }

  /** An input that is the same as in the last call, as much of a loop's state is, is not copied again. */
  private buffersFor(entry: Entry, inputs: readonly Constant[]): TensorBuffer[] {
    return inputs.map((input, position) => {
      const port = entry.inputs[position];
      const held = memoized(this.heldInputs, port, (): HeldInput => {
        const type = this.model.getInputTensorType(this.entries.indexOf(entry), position);
        return borrow(type, () => ({
          dtype: dtypeOf(type),
          buffer: this.own(this.allocate(type, port.shape)),
        }));
      });
      // LiteRT itself checks nothing, and would take the bytes of any tensor.
      if (input.dtype !== held.dtype || !sameItems(input.shape, port.shape)) {
        const wanted = describeType({ element: held.dtype, shape: port.shape });
        throw new UsageError(
          `the input ${quote(port.name)} must be ${wanted}, not ${describeType(input.type)}`,
        );
      }
      if (held.contents !== input) this.copyIn(held.buffer, input);
      held.contents = input;
      return held.buffer;
    });
  }

  private allocate(declared: RankedType, shape: readonly number[]): TensorBuffer {
    const { wasm, environment } = this.instance;
    const bytes = product(shape) * dtypes[dtypeOf(declared)].bytes;
    const memory = wasm.LiteRtTensorBufferType.HOST_MEMORY;
    const dims = new wasm.VectorInt32();
    for (const dim of shape) dims.push_back(dim);
    const layout = borrow(dims, () => wasm.LiteRtLayout.create(dims));
    const type = borrow(layout, () => wasm.LiteRtRankedTensorType.create(declared.elementType(), layout));
    return borrow(type, () => wasm.LiteRtTensorBuffer.createManaged(environment, memory, type, bytes));
  }

  private copyIn(buffer: TensorBuffer, input: Constant): void {
    const { wasm } = this.instance;
    // Reading a constant may itself take long or fail, so it is done ahead of the lock.
    const bytes = input.bytes();
    const address = buffer.lock(wasm.LiteRtTensorBufferLockMode.WRITE);
    wasm.HEAPU8.set(bytes, address);
    buffer.unlock();
  }

  private lend<R>(buffer: TensorBuffer, use: (output: RawTensor) => R): R {
    const { wasm } = this.instance;
    const [dtype, shape] = borrow(buffer.tensorType(), (type) => [dtypeOf(type), shapeOf(type)] as const);
    const address = buffer.lock(wasm.LiteRtTensorBufferLockMode.READ);
    try {
      return use({
        dtype,
        shape,
        bytes: wasm.HEAPU8.subarray(address, address + product(shape) * dtypes[dtype].bytes),
      });
    } finally {
      buffer.unlock();
    }
  }
}

function copied({ dtype, shape, bytes }: RawTensor): Constant {
  return Constant.fromData(dtype, shape, fromBytes(dtype, bytes.slice()));
}

function dtypeOf(type: RankedType): DType {
  const dtype = elementTypes.get(type.elementType().value);
  if (dtype === undefined) throw new BeyondWasm("it takes or gives strings, handles or 4-bit integers");
  return dtype;
}

function shapeOf(type: RankedType): number[] {
  return borrow(type.layout(), (layout) => drain(layout.dimensions()));
}

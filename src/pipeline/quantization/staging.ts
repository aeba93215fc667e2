/** Turns ops into the steps of a lane. Each stretch between loops becomes a signature of one module. */

import * as tfl from "../../dialects/tfl/index.ts";
import { isOperandOnly } from "../../formats/tflite/tensors.ts";
import { Builder } from "../../ir/builder.ts";
import { NoValue, Return } from "../../ir/core-ops.ts";
import { Module } from "../../ir/module.ts";
import { Block, type Operation, type Value } from "../../ir/operation.ts";
import type { Term } from "../../math/primitive.ts";
import { Rewriter } from "../../rewrite/rewriter.ts";
import { maySizeLate } from "../../runtime/lanes.ts";
import { rawFrom } from "../../runtime/raw-tensors.ts";
import type { Step } from "../../runtime/steps.ts";
import { ConversionError } from "../../support/errors.ts";
import { memoized } from "../../support/lists.ts";
import { Constant } from "../../tensor/constant.ts";
import { sameElement, sameShape, type TensorType, tensorType } from "../../tensor/type.ts";
import type { Probes } from "../../transforms/quantize/probes.ts";
import { bundled, type Watched } from "./bundles.ts";
import { crossesToLiteRt, rebuilt } from "./resizing.ts";

interface Register {
  readonly index: number;
  readonly type: TensorType;
}

/** Where a lane finds a value. */
type Place = Constant | Register;

interface Staged {
  readonly steps: Step[];
  /** The ops that LiteRT cannot take, and those that depend on them. */
  readonly rest: Set<Operation>;
}

export class Staging {
  private readonly probes: Probes;
  private readonly wanted: ReadonlySet<Value>;
  private readonly places = new Map<Value, Place>();
  private readonly signatures: Block[] = [];
  private registerCount = 0;

  /** The values that are `wanted` get a place, as do those that are used outside their own stretch. */
  constructor(probes: Probes, wanted: ReadonlySet<Value>) {
    this.probes = probes;
    this.wanted = wanted;
  }

  addInput(value: Value, type: TensorType): void {
    this.places.set(value, this.newRegister(type));
  }

  placeOf(value: Value): Place | undefined {
    return this.places.get(value);
  }

  stage(ops: readonly Operation[], steps: Step[] = []): Staged {
    const staged = { steps, rest: new Set<Operation>() };
    const stretch: Operation[] = [];
    for (const op of ops) {
      if (op.record !== tfl.While) {
        stretch.push(op);
        continue;
      }
      this.addStretch(stretch.splice(0), staged);
      if (!this.addLoop(op, steps)) staged.rest.add(op);
    }
    this.addStretch(stretch, staged);
    return staged;
  }

  finish(): Module {
    const module = new Module();
    const named = (values: readonly Value[], stem: string): string[] =>
      values.map((_, index) => `${stem}${index}`);
    this.signatures.forEach((block, position) => {
      const ports = { inputs: named(block.arguments, "in"), outputs: named(block.yielded, "out") };
      module.addFunction(keyAt(position), block, { key: keyAt(position), ...ports });
    });
    return module;
  }

  private addStretch(ops: readonly Operation[], { steps, rest }: Staged): void {
    const inside = new Set<Operation | undefined>(ops);
    const outer = [...new Set(ops.flatMap((op) => op.operands))].filter(
      ({ producer }) => !inside.has(producer),
    );
    const inputs = outer.flatMap((value) => {
      const place = this.places.get(value);
      return place && !(place instanceof Constant) ? [{ value, ...place }] : [];
    });
    const block = new Block(inputs.map(({ type }) => type));
    const b = new Rewriter(block);
    const terms = new Map<Value, Term>(inputs.map(({ value }, at) => [value, b.term(block.arguments[at])]));
    const add = (op: Operation): void => {
      const results = op.record === NoValue ? [] : rebuilt(op, terms, b);
      results?.forEach((term, index) => terms.set(op.results[index], term));
      if (!results) rest.add(op);
    };
    for (const value of outer) {
      const place = this.places.get(value);
      if (place instanceof Constant) terms.set(value, place);
      else if (value.producer && isOperandOnly(value.producer)) add(value.producer);
    }
    ops.forEach(add);

    const isNeeded = (value: Value): boolean =>
      this.wanted.has(value) || value.uses.some(({ user }) => !inside.has(user) || rest.has(user));
    const outputs = new Map<Value, Value[]>();
    for (const value of ops.flatMap((op) => op.results)) {
      const term = terms.get(value);
      if (!term || !(this.probes.has(value) || isNeeded(value))) continue;
      const built = term instanceof Constant ? undefined : b.value(term);
      if (!built) this.bind(value, term as Constant, steps);
      else if (!built.producer) this.bind(value, inputs[built.index], steps);
      else if (!isOperandOnly(built.producer)) memoized(outputs, built, () => []).push(value);
    }
    const computed = block.operations().flatMap(({ results }) => results.filter((each) => outputs.has(each)));
    const watched = computed.map((built): Watched => {
      const values = outputs.get(built)!;
      const register = values.some(isNeeded) ? this.newRegister(built.type) : undefined;
      if (register) for (const value of values) this.places.set(value, register);
      const probes = values.flatMap((value) => this.probes.get(value) ?? []);
      return { value: built, probes, register: register?.index };
    });
    if (watched.length > 0) steps.push(this.runOf(block, indicesOf(inputs), watched));
  }

  private runOf(block: Block, inputs: readonly number[], watched: readonly Watched[]): Step {
    const outputs = bundled(watched, block);
    new Builder(block).create(Return, { operands: outputs.map(({ value }) => value) });
    const signature = keyAt(this.signatures.push(block) - 1);
    return { kind: "run", signature, inputs, watches: outputs.map(({ watch }) => watch) };
  }

  /** Returns whether LiteRT can take the whole loop. If not, nothing is added. */
  private addLoop(loop: Operation, steps: Step[]): boolean {
    const earlier = this.signatures.length;
    const own: Step[] = [];
    const variables = this.tryLoop(loop, own);
    if (!variables || this.signatures.slice(earlier).some((block) => block.operations().some(maySizeLate))) {
      this.signatures.length = earlier;
      return false;
    }
    for (const step of own) steps.push(step);
    for (const result of loop.results) this.bind(result, variables[result.index], steps);
    return true;
  }

  /** The places of the loop's variables, if those keep their sizes from one round to the next. */
  private tryLoop({ operands, regions: [condition, body] }: Operation, steps: Step[]): Place[] | undefined {
    // A size that the loop only carries must stay a constant, for the sizes in its body to be fixed.
    const places = operands.map((operand) => this.places.get(operand));
    const isFixed = (index: number): boolean =>
      places[index] instanceof Constant && body.yielded[index] === body.arguments[index];
    const changing = [...operands.keys()].filter((index) => !isFixed(index));
    const pick = (values: readonly Value[]): Value[] => changing.map((index) => values[index]);
    const initial = this.registersOf(pick(operands), steps);
    if (!initial) return undefined;
    const variables = initial.map(({ type }) => this.newRegister(type));
    changing.forEach((index, position) => (places[index] = variables[position]));

    const test = this.tryRegion(condition, places as Place[], condition.yielded);
    const round = this.tryRegion(body, places as Place[], pick(body.yielded));
    const isSame = ({ type }: Register, position: number): boolean =>
      sameElement(type.element, variables[position].type.element) &&
      sameShape(type.shape, variables[position].type.shape);
    if (!test || !round?.results.every(isSame)) return undefined;
    const assign = (from: readonly Register[]): Step => ({
      kind: "copy",
      from: indicesOf(from),
      to: indicesOf(variables),
    });
    steps.push(assign(initial), {
      kind: "loop",
      condition: test.steps,
      test: test.results[0].index,
      body: [...round.steps, assign(round.results)],
    });
    return places as Place[];
  }

  private tryRegion(
    region: Block,
    inputs: readonly Place[],
    wanted: readonly Value[],
  ): { steps: Step[]; results: Register[] } | undefined {
    const steps: Step[] = [];
    for (const value of region.arguments) this.bind(value, inputs[value.index], steps);
    try {
      if (this.stage(region.operations().slice(0, -1), steps).rest.size > 0) return undefined;
    } catch (error) {
      // A body need not suit the sizes of a loop that never runs it. If it does run, the interpreter says what is wrong.
      if (error instanceof ConversionError) return undefined;
      throw error;
    }
    const results = this.registersOf(wanted, steps);
    return results && { steps, results };
  }

  /** For a value that no run gives. */
  private bind(value: Value, place: Place, steps: Step[]): void {
    this.places.set(value, place);
    const probes = this.probes.get(value);
    const register = probes && this.registerOf(value, steps);
    if (register) steps.push({ kind: "observe", register: register.index, probes });
  }

  private registersOf(values: readonly Value[], steps: Step[]): Register[] | undefined {
    const registers = values.map((value) => this.registerOf(value, steps));
    return registers.every((register) => register !== undefined) ? registers : undefined;
  }

  /** Undefined unless the value is one that a lane can hold. */
  private registerOf(value: Value, steps: Step[]): Register | undefined {
    const { producer } = value;
    const place = producer?.record === tfl.QConst ? tfl.QConst.view(producer).value : this.places.get(value);
    if (!(place instanceof Constant)) return place;
    const type = tensorType(value.type.element, place.shape);
    if (!crossesToLiteRt(type)) return undefined;
    const register = this.newRegister(type);
    steps.push({ kind: "set", register: register.index, tensor: rawFrom(place) });
    return register;
  }

  private newRegister({ element, shape }: TensorType): Register {
    return { index: this.registerCount++, type: tensorType(element, shape) };
  }
}

function keyAt(position: number): string {
  return `stretch_${position}`;
}

function indicesOf(registers: readonly Register[]): number[] {
  return registers.map(({ index }) => index);
}

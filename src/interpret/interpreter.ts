/**
 * The reference interpreter. It runs any mix of dialects by the ops' own records, and is not meant to be fast.
 *
 * It computes over real numbers. A quantized value is held as the real numbers that it stands for, so a quantized op
 * differs from its float form only in that its result is rounded.
 */

import { describeOp, resultList } from "../ir/analysis.ts";
import { constantOf, ConstantOp, NoValue } from "../ir/core-ops.ts";
import type { Machine } from "../ir/definition.ts";
import type { Module } from "../ir/module.ts";
import type { Block, Operation, Value } from "../ir/operation.ts";
import { diagnosed, invalid, unsupported } from "../support/errors.ts";
import { memoized } from "../support/lists.ts";
import { quote } from "../support/text.ts";
import { Constant, smallBytes } from "../tensor/constant.ts";
import { isFloat } from "../tensor/dtype.ts";
import { deferredRealValues, realValues } from "../tensor/quantized.ts";
import {
  describeType,
  detached,
  isHandle,
  isQuantized,
  type QuantizedElement,
  realType,
  refine,
} from "../tensor/type.ts";

type Scope = Map<Value, Constant>;

export const noDefinition = "the interpreter has no definition of it";

export class Interpreter {
  /** What variables and tables hold, by name. */
  readonly state: Machine["state"] = new Map();
  /** Hears of each argument and result as it gets its value, at any depth. */
  observe?: (value: Value, constant: Constant) => void;
  private readonly symbols: ReadonlyMap<string, Operation>;
  /** The type that a constant has been rounded to, so that what a loop only carries is not rounded at every step. */
  private readonly rounded = new WeakMap<Constant, QuantizedElement>();
  private readonly widened = new Map<QuantizedElement, WeakMap<Constant, Constant>>();

  /** Runs the module's globals, which set up the state that its functions then share. */
  constructor(module: Module) {
    this.symbols = module.symbols();
    for (const op of module.body.operations()) if (op.record.definition.evaluate) this.execute(op, new Map());
  }

  call(name: string, inputs: readonly Constant[]): readonly Constant[] {
    const body = this.symbols.get(name)?.regions[0] ?? invalid(`there is no function ${quote(name)}`);
    if (inputs.length !== body.arguments.length) {
      invalid(`${quote(name)} takes ${body.arguments.length} inputs, but got ${inputs.length}`);
    }
    return this.runBlock(body, inputs, new Map());
  }

  /** Runs some of a block's ops, in a scope that holds the results of the others, and adds their own to it. */
  resume(ops: readonly Operation[], scope: Scope): void {
    for (const op of ops) if (op.record !== NoValue) this.execute(op, scope);
  }

  private runBlock(block: Block, inputs: readonly Constant[], scope: Scope): Constant[] {
    block.arguments.forEach((value, index) => this.bind(scope, value, inputs[index]));
    for (let op = block.first; op && !op.record.traits.terminator; op = op.next) {
      if (op.record !== NoValue) this.execute(op, scope);
    }
    return block.yielded.map((value) => scope.get(value)!);
  }

  private execute(op: Operation, scope: Scope): void {
    try {
      const results = this.evaluate(op, scope);
      for (const value of op.results) this.bind(scope, value, results[value.index]);
    } catch (error) {
      throw diagnosed(error, { node: describeOp(op) });
    }
  }

  private evaluate(op: Operation, scope: Scope): readonly Constant[] {
    const { record, attributes } = op;
    const { definition } = record;
    // Weights are read by the ops that use them, which may have them at hand from a loop's last step.
    const weights = record === ConstantOp ? constantOf(op.result) : undefined;
    if (weights && weights.byteLength > smallBytes) return [weights.alias()];
    const operands = record.byName(op.operands.map((operand) => scope.get(operand)));
    if (definition.evaluate) {
      const machine: Machine = {
        regions: op.regions.length,
        runRegion: (index, inputs) => this.runBlock(op.regions[index], inputs, scope),
        call: (name, inputs) => this.call(name, inputs),
        state: this.state,
      };
      return definition.evaluate(operands, attributes, machine);
    }
    if (!definition.compute) unsupported(noDefinition);
    const results = resultList(definition.compute(operands, attributes)) as readonly Constant[];
    return results.map((result) => Constant.fromData(result.dtype, result.shape, result.data()));
  }

  /** Every value is checked against its type, so each run also tests shape inference. */
  private bind(scope: Scope, value: Value, given: Constant): void {
    const { element } = value.type;
    const constant = isQuantized(element) ? this.realValuesOf(given, element) : given;
    if (!isHandle(element) && refine(detached(realType(value.type)), constant.type) === undefined) {
      invalid(`a value of type ${describeType(value.type)} turned out to be ${describeType(constant.type)}`);
    }
    scope.set(value, constant);
    this.observe?.(value, constant);
  }

  /** Stored integers give the same key each time, so that a loop does not widen its weights at every step. */
  private realValuesOf(given: Constant, element: QuantizedElement): Constant {
    if (this.rounded.get(given) === element) return given;
    if (isFloat(given.dtype)) {
      const rounded = realValues(given, element);
      this.rounded.set(rounded, element);
      return rounded;
    }
    const widened = memoized(this.widened, element, () => new WeakMap<Constant, Constant>());
    const real = memoized(widened, given, () => deferredRealValues(given, element));
    return real.byteLength > smallBytes ? real.alias() : real;
  }
}

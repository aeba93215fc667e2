/**
 * Spells quantized StableHLO out in floats. The specification defines each op as its float form with the result
 * rounded, so every value becomes the real numbers that it stands for, and a rounding follows each op that needs one.
 * The ordinary lowering and the optimizer then apply, after which `fuse-quantized` makes integer builtins again.
 */

import * as hlo from "../../dialects/stablehlo/index.ts";
import * as tfl from "../../dialects/tfl/index.ts";
import { describeOp } from "../../ir/analysis.ts";
import type { Builder, Input } from "../../ir/builder.ts";
import { type Module, signatureOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { typesOf } from "../../ir/queries.ts";
import type { OpRecord } from "../../ir/record.ts";
import * as m from "../../math/index.ts";
import { isNear, touchesQuantized } from "../../rewrite/match.ts";
import type { Pass } from "../../rewrite/pass.ts";
import { Rewriter } from "../../rewrite/rewriter.ts";
import { ConversionError, diagnosed } from "../../support/errors.ts";
import { repeat } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import { Constant } from "../../tensor/constant.ts";
import { integerRange } from "../../tensor/dtype.ts";
import { deferredRealValues } from "../../tensor/quantized.ts";
import { isQuantized, type QuantizedElement, realType, sameElement, tensorType } from "../../tensor/type.ts";
import { toBuiltins } from "../primitives/index.ts";

type Elements = ReadonlyMap<Value, QuantizedElement>;

/** Whether `QUANTIZE` and `DEQUANTIZE` take the type. */
function hasKernels({ storage, expressed, axis, zeroPoints }: QuantizedElement): boolean {
  const isStored = storage === "i8" || storage === "ui8" || (storage === "i16" && zeroPoints[0] === 0);
  return isStored && expressed === "f32" && axis === undefined;
}

function quantize(x: Input, element: QuantizedElement, b: Builder): m.Term {
  return b.op(tfl.Quantize, { input: x }, {}, tensorType({ ...element, range: undefined }, x.type.shape));
}

function rangeOf({ range, storage }: QuantizedElement): readonly [least: number, greatest: number] {
  const [least, greatest] = integerRange(storage);
  return range ?? [Number(least), Number(greatest)];
}

/** The nearest real numbers that the type can stand for. */
function rounded(x: m.Term, element: QuantizedElement, b: Builder): m.Term {
  if (x instanceof Constant) return deferredRealValues(x, element);
  const { scales, zeroPoints, axis, expressed } = element;
  const perChannel = (numbers: readonly number[]): Constant =>
    Constant.of(
      expressed,
      axis === undefined ? [] : [numbers.length, ...repeat(1, m.rankOf(x) - 1 - axis)],
      numbers,
    );
  const [low, high] = rangeOf(element).map((end) =>
    perChannel(scales.map((scale, channel) => scale * (end - (zeroPoints[channel] ?? zeroPoints[0])))),
  );
  const clamped = (): m.Term => m.min(m.max(x, low), high);
  if (hasKernels(element)) {
    return b.op(tfl.Dequantize, { input: quantize(element.range ? clamped() : x, element, b) });
  }
  return m.mul(m.round(m.div(clamped(), perChannel(scales))), perChannel(scales));
}

const products: readonly OpRecord[] = [hlo.DotGeneral, hlo.Dot, hlo.Convolution, hlo.DynamicConv];
const unbounded: readonly OpRecord[] = [hlo.Divide, hlo.Power];
const sums: readonly OpRecord[] = [hlo.Add, hlo.Subtract];
const choices: readonly OpRecord[] = [hlo.Maximum, hlo.Minimum];

/** Whether the op's exact result is one that its type holds. An accumulator of 32 bits is taken not to overflow. */
function isExact({ record, operands }: Operation, element: QuantizedElement, elements: Elements): boolean {
  if (record.traits.elements === "moved") return true;
  const given = operands.map((operand) => elements.get(operand));
  if (given.length === 0 || !given.every((each) => each !== undefined)) return false;
  const hasScales = (scales: readonly number[]): boolean =>
    scales.length === element.scales.length && scales.every((scale, at) => isNear(scale, element.scales[at]));
  if (choices.includes(record)) return given.every((each) => sameElement(each, element));
  if (element.storage !== "i32") return false;
  if (sums.includes(record)) return given.every(({ scales }) => hasScales(scales));
  const [lhs, rhs] = given;
  return (
    products.includes(record) &&
    lhs.axis === undefined &&
    hasScales(rhs.scales.map((scale) => scale * lhs.scales[0]))
  );
}

/** Gives the present users of a value what `make` builds from it. */
function interpose(value: Value, make: () => m.Term, b: Rewriter): void {
  const uses = value.uses.map(({ user, index }) => ({ user, index }));
  const replacement = b.value(make());
  for (const { user, index } of uses) b.setOperand(user, index, replacement);
}

function spellOut(op: Operation, elements: Elements, b: Rewriter): void {
  const element = elements.get(op.result);
  const converts = op.record === hlo.UniformQuantize || op.record === hlo.UniformDequantize;
  if (converts || op.record === hlo.Constant) {
    b.moveBefore(op);
    const source = converts ? b.term(op.operands[0]) : hlo.Constant.view(op).value;
    b.replace(op, [element ? rounded(source, element, b) : source]);
    return;
  }
  for (const result of op.results) {
    const own = elements.get(result);
    if (!own || isExact(op, own, elements)) continue;
    b.moveBefore(op.next!);
    b.location = op.location;
    // QUANTIZE does not saturate at infinity, so what may be that gets an explicit range, and with it a clamp.
    const bounded = unbounded.includes(op.record) ? { ...own, range: rangeOf(own) } : own;
    interpose(result, () => rounded(b.term(result), bounded, b), b);
  }
}

/** The model's own inputs and outputs keep their types. */
function convertAtEdges(
  entry: Operation,
  outputs: readonly Value["type"][],
  elements: Elements,
  b: Rewriter,
): void {
  const [body] = entry.regions;
  const names = signatureOf(entry);
  const checked = (element: QuantizedElement, name: string): QuantizedElement => {
    if (hasKernels(element)) return element;
    const hint =
      "Inputs and outputs can be quantized to 8 or 16 bits, with one scale. Export the model with floats there.";
    throw new ConversionError(`no builtin takes the quantized type of ${quote(name)}`, { hint });
  };
  b.moveBefore(body.first!);
  for (const input of body.arguments) {
    const element = elements.get(input);
    if (!element) continue;
    b.setType(input, tensorType(checked(element, names.inputs[input.index]), input.type.shape));
    interpose(input, () => b.op(tfl.Dequantize, { input }), b);
  }
  b.moveBefore(body.last!);
  outputs.forEach(({ element }, index) => {
    if (!isQuantized(element)) return;
    b.setOperand(
      body.last!,
      index,
      b.value(quantize(body.yielded[index], checked(element, names.outputs[index]), b)),
    );
  });
}

/** Whether the module has quantized types, and all in StableHLO: builtins that take them must be left as they are. */
export function isQuantizedStablehlo(module: Module): boolean {
  const ops = module.body.walk().filter(touchesQuantized);
  return ops.length > 0 && !ops.some(({ record }) => record.dialect === tfl.dialect.name);
}

export const spellOutQuantization: Pass = {
  name: "spell-out-quantization",
  run(module) {
    const b = new Rewriter(module.body, toBuiltins);
    const ops = module.body.walk();
    const entries = module.entries().map((entry) => ({ entry, outputs: typesOf(entry.regions[0].yielded) }));
    const elements = new Map<Value, QuantizedElement>();
    for (const value of ops.flatMap((op) => [
      ...op.results,
      ...op.regions.flatMap((region) => region.arguments),
    ])) {
      if (!isQuantized(value.type.element)) continue;
      elements.set(value, value.type.element);
      b.setType(value, realType(value.type));
    }
    // Exactness is judged by the operands' own types, so users come before what they use is replaced.
    for (const op of ops.toReversed()) {
      try {
        if (op.parent && hlo.isStablehlo(op.record)) spellOut(op, elements, b);
      } catch (error) {
        throw diagnosed(error, { node: describeOp(op) });
      }
    }
    for (const { entry, outputs } of entries) convertAtEdges(entry, outputs, elements, b);
  },
};

/** Views of float arithmetic with constants, so that rules need not care how a source spelled it. */

import * as tfl from "../../dialects/tfl/index.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { OpRecord } from "../../ir/record.ts";
import * as m from "../../math/index.ts";
import { constantOf, splatOf, touchesQuantized } from "../../rewrite/match.ts";
import { Constant } from "../../tensor/constant.ts";
import { sameShape } from "../../tensor/type.ts";

/** `activation(input * scale + shift)`, where the constants do not broadcast the input. */
export interface Affine {
  readonly input: Value;
  readonly scale?: Constant;
  readonly shift?: Constant;
  readonly activation: tfl.Activation;
}

export const affineOps: readonly OpRecord[] = [tfl.Add, tfl.Sub, tfl.Mul, tfl.Div, tfl.Neg];

const minusOne = Constant.scalar("f32", -1);

export function affineOf(op: Operation | undefined): Affine | undefined {
  if (!op || !affineOps.includes(op.record) || op.result.type.element !== "f32") return undefined;
  if (touchesQuantized(op) || !tfl.activationRanges.has(activationOf(op))) return undefined;
  const { record, operands } = op;
  if (record === tfl.Neg) return affine(op, operands[0], minusOne);

  const isConstantFirst = constantOf(operands[0]) !== undefined;
  const input = operands[isConstantFirst ? 1 : 0];
  const constant = constantOf(operands[isConstantFirst ? 0 : 1]);
  if (!constant || !keepsShape(input, op.result, constant)) return undefined;
  if (record === tfl.Add) return affine(op, input, undefined, constant);
  if (record === tfl.Mul) return affine(op, input, constant);
  if (record === tfl.Div)
    return isConstantFirst ? undefined : affine(op, input, m.div(1, constant) as Constant);
  return isConstantFirst
    ? affine(op, input, minusOne, constant)
    : affine(op, input, undefined, m.neg(constant) as Constant);
}

function affine(op: Operation, input: Value, scale: Constant | undefined, shift?: Constant): Affine {
  return { input, scale, shift, activation: activationOf(op) };
}

function keepsShape(input: Value, result: Value, constant: Constant): boolean {
  return constant.shape.length === 0 || sameShape(input.type.shape, result.type.shape);
}

export function activationOf(op: Operation): tfl.Activation {
  return (op.attributes.fused_activation_function as tfl.Activation | undefined) ?? "NONE";
}

/** A constant that varies only along the last axis, as one number for each of `channels`. */
export function perChannel(constant: Constant, channels: number): Constant | undefined {
  if (constant.count === 1) return Constant.splat(constant, [channels]);
  return constant.count === channels && constant.shape.at(-1) === channels
    ? constant.reshape([channels])
    : undefined;
}

export function everyElement(constant: Constant, test: (value: number) => boolean): boolean {
  const values = (constant.repeated ?? constant).numbers();
  for (let index = 0; index < values.length; index++) if (!test(values[index])) return false;
  return true;
}

/** `input * scale + shift`, by numbers. */
export interface Line {
  readonly input: Value;
  readonly scale: number;
  readonly shift: number;
}

/** The most steps that any spelling of an activation takes between two of its landmarks. */
const mostSteps = 6;

/** The ways to see `value` as a line in some earlier value, nearest first, beginning with itself. */
export function linesOf(value: Value): Line[] {
  const lines: Line[] = [{ input: value, scale: 1, shift: 0 }];
  while (lines.length < mostSteps) {
    const outer = lines[lines.length - 1];
    const inner = affineOf(outer.input.producer);
    const step = inner?.activation === "NONE" ? lineOf(inner) : undefined;
    // Adding a large number and taking it away again is a way to round, so a line has one shift at most.
    if (step === undefined || (step.shift !== 0 && outer.shift !== 0)) break;
    lines.push({
      input: step.input,
      scale: outer.scale * step.scale,
      shift: outer.scale * step.shift + outer.shift,
    });
  }
  return lines;
}

/** What comes before the activation, if its constants are splats. */
export function lineOf({ input, scale, shift }: Affine): Line | undefined {
  const factor = scale ? splatOf(scale) : 1;
  const offset = shift ? splatOf(shift) : 0;
  return factor === undefined || offset === undefined ? undefined : { input, scale: factor, shift: offset };
}

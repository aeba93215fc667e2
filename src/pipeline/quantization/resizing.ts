/** Builds ops anew at the sizes of one call, for LiteRT, which cannot resize a model itself. */

import { isOperandOnly } from "../../formats/tflite/tensors.ts";
import { describeOp } from "../../ir/analysis.ts";
import { NoValue } from "../../ir/core-ops.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { knownConstant, type Term } from "../../math/primitive.ts";
import type { Rewriter } from "../../rewrite/rewriter.ts";
import { elementTypes } from "../../runtime/bindings.ts";
import { diagnosed } from "../../support/errors.ts";
import { Constant } from "../../tensor/constant.ts";
import { isStatic } from "../../tensor/size.ts";
import { isQuantized, type TensorType, tensorType } from "../../tensor/type.ts";

const passable = new Set<unknown>(elementTypes.values());

export function crossesToLiteRt({ element, shape }: TensorType): boolean {
  return (
    passable.has(isQuantized(element) ? element.storage : element) && isStatic(shape) && !shape.includes(0)
  );
}

/** The op's results at the new sizes, or undefined if it is one for the interpreter. */
export function rebuilt(op: Operation, terms: ReadonlyMap<Value, Term>, b: Rewriter): Term[] | undefined {
  const { record, operands, results, attributes } = op;
  if (record.traits.effect || op.regions.length > 0) return undefined;
  if (!operands.every((operand) => terms.has(operand) || operand.producer?.record === NoValue))
    return undefined;
  const isAnyQuantized = results.some(({ type }) => isQuantized(type.element));
  const declared = isAnyQuantized
    ? results.map(({ type }) => tensorType(type.element, undefined))
    : undefined;
  b.location = op.location;
  try {
    const inputs = operands.map((operand) => terms.get(operand));
    const built = b
      .build(record, inputs, attributes, declared)
      .map((term) => knownConstant(term.type) ?? term);
    const made = built.filter((term) => !(term instanceof Constant)).map((term) => b.value(term));
    if (isOperandOnly(op) || made.every(({ type }) => crossesToLiteRt(type))) return built;
    b.withdraw(made[0].producer!);
    return undefined;
  } catch (error) {
    throw diagnosed(error, {
      node: describeOp(op),
      hint: "Check that the model can take the samples' shapes.",
    });
  }
}

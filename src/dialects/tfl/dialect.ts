/** What the records of TFLite's builtin operators share. The dialect itself is in `ir`, which needs its `no_value`. */

import * as attr from "../../ir/attribute-specs.ts";
import type { BuiltinVersion, View } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import type { DType } from "../../tensor/dtype.ts";
import { isQuantized } from "../../tensor/type.ts";

export { tfl as dialect } from "../../ir/core-ops.ts";

/** XNNPACK claims a float operator whatever its rank, and then fails on more axes than this. */
export const delegatedRank = 6;

export const moved = { elements: "moved" } as const;
export const jumps = { jumps: true } as const;
export const wrapped = { elements: "wrapped" } as const;

/** The commonest entries for `quantization`. */
export const int8Only = { types: ["i8"] } as const;
export const int8And16 = { types: ["i8", "i16"] } as const;
export const atOneScale = { ...int8And16, scale: "same" } as const;
export const selecting = { ...atOneScale, selects: true } as const;
export const rescaling = { ...int8And16, rescales: "each" } as const;

export const padding = attr.choice(["SAME", "VALID"], "SAME");

/** The type in which a value's elements are stored, whether or not they are quantized. */
export function storageOf(value: Value | undefined): DType | undefined {
  const element = value?.type.element;
  if (element === undefined || typeof element === "string") return element;
  return isQuantized(element) ? element.storage : undefined;
}

export function version<V = View>(
  number: number,
  since: string,
  when: (op: V) => boolean,
): BuiltinVersion<V> {
  return { version: number, since, when };
}

/** A condition for `version`: an operand, by default the first, is stored as one of these types. */
export function takes(types: DType | readonly DType[], operand = 0): (view: View) => boolean {
  const listed: readonly unknown[] = typeof types === "string" ? [types] : types;
  return ({ op }) => listed.includes(storageOf(op.operands[operand]));
}

/** A condition for `version`: the first operand is quantized, and stored as this type. */
export function takesQuantized(storage: DType): (view: View) => boolean {
  return (view) => isQuantized(view.op.operands[0].type.element) && takes(storage)(view);
}

/** A condition for `version`: the first operand is float, and the weights in this one are not. */
export function isHybrid(weights = 1): (view: View) => boolean {
  return (view) => takes("f32")(view) && takes(["i4", "i8"], weights)(view);
}

export function isPerAxis({ type: { element } }: Value): boolean {
  return isQuantized(element) && element.axis !== undefined;
}

/** A condition for `version`: some operand has more axes than this. */
export function rankAbove(rank: number): (view: View) => boolean {
  return ({ op }) => op.operands.some((operand) => (operand.type.shape?.length ?? 0) > rank);
}

/** The commonest history: version 2 brought int8, and version 3 int16. */
export function integerVersions(int8Since: string, int16Since?: string): BuiltinVersion<View>[] {
  const int8 = version(2, int8Since, takes("i8"));
  return int16Since === undefined ? [int8] : [version(3, int16Since, takes("i16")), int8];
}

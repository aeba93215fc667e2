/** Constants, and changes of element type. */

import * as attr from "../../ir/attribute-specs.ts";
import * as m from "../../math/index.ts";
import { invalid, unsupported } from "../../support/errors.ts";
import { type DType, isFloat } from "../../tensor/dtype.ts";
import { deferredRealValues } from "../../tensor/quantized.ts";
import { dtypeOf, isQuantized, tensorType } from "../../tensor/type.ts";
import { declaredElement, result_type } from "./declared.ts";
import { dialect } from "./dialect.ts";

/** Of a quantized constant, `value` holds the stored integers. */
export const Constant = dialect.op("constant", {
  attributes: { value: attr.tensor(), result_type },
  compute: (_, { value, result_type: { type } }) =>
    isQuantized(type.element) ? deferredRealValues(value, type.element) : value,
});

/** Anything but zero is true, NaN too. */
export function convert(x: m.Term, dtype: DType): m.Term {
  if (dtype !== "i1" || x.type.element === "i1") return m.cast(x, dtype);
  return m.notEqual(m.holdsComplex(x.type) ? m.real(x) : x, 0);
}

export const Convert = dialect.op("convert", {
  operands: ["operand"],
  attributes: { result_type },
  traits: { elementwise: true },
  compute: ({ operand }, { result_type: declared }) => convert(operand, declaredElement(declared)),
});

export const BitcastConvert = dialect.op("bitcast_convert", {
  operands: ["operand"],
  attributes: { result_type },
  traits: { elements: "native" },
  compute({ operand }, { result_type: declared }) {
    const dtype = declaredElement(declared);
    if ((dtype === "i1") !== (operand.type.element === "i1")) unsupported("booleans are not whole bytes");
    return m.bitcast(operand, dtype);
  },
});

/** The bits of exponent and of fraction that each float has. */
const floatFormats: Partial<Record<DType, readonly [exponent: number, fraction: number]>> = {
  f16: [5, 10],
  bf16: [8, 7],
  f32: [8, 23],
};

/** Rounds away the last bits of a float32's fraction, with ties to even. A carry rightly runs into the exponent. */
function dropBits(x: m.Term, count: number): m.Term {
  const bits = m.bitcast(x, "i32");
  const isOdd = m.floorMod(m.shiftRight(bits, count), 2);
  const raised = m.add(m.add(bits, 2 ** (count - 1) - 1), isOdd);
  return m.bitcast(m.mul(m.shiftRight(raised, count), 2 ** count), "f32");
}

/** What is too large for the exponent becomes infinite, and what would be subnormal becomes zero. */
function limitExponent(x: m.Term, exponentBits: number): m.Term {
  const greatest = 2 ** (exponentBits - 1) - 1;
  const size = m.abs(x);
  const bounded = m.select(m.greaterEqual(size, 2 ** (greatest + 1)), m.mul(x, Infinity), x);
  return m.select(m.less(size, 2 ** (1 - greatest)), m.mul(x, 0), bounded);
}

export const ReducePrecision = dialect.op("reduce_precision", {
  operands: ["operand"],
  attributes: { exponent_bits: attr.int32(), mantissa_bits: attr.int32() },
  traits: { elementwise: true },
  compute({ operand }, { exponent_bits, mantissa_bits }) {
    const dtype = dtypeOf(operand.type);
    if (!isFloat(dtype) || exponent_bits < 1 || mantissa_bits < 0) invalid("it describes no float");
    const [exponent, fraction] = floatFormats[dtype] ?? unsupported(`no builtin rounds ${dtype}`);
    if (exponent_bits >= exponent && mantissa_bits >= fraction) return operand;
    const x = m.cast(operand, "f32");
    const rounded = mantissa_bits < fraction ? dropBits(x, 23 - mantissa_bits) : x;
    const limited = exponent_bits < exponent ? limitExponent(rounded, exponent_bits) : rounded;
    return m.cast(m.select(m.isNan(x), x, limited), dtype);
  },
});

/** As with the builtins, these have no `compute`: folding them would undo the quantization. */
function betweenRealAndStored(name: string) {
  return dialect.op(name, {
    operands: ["operand"],
    attributes: { result_type },
    infer: ({ operand }, { result_type: declared }) => [tensorType(declaredElement(declared), operand.shape)],
    // The interpreter holds real numbers, and rounds each result to its type.
    evaluate: ({ operand }) => [operand],
  });
}

export const UniformQuantize = betweenRealAndStored("uniform_quantize");
export const UniformDequantize = betweenRealAndStored("uniform_dequantize");

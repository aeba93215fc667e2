/** Arithmetic, comparison and logic. */

import { invalid } from "../support/errors.ts";
import { Constant } from "../tensor/constant.ts";
import { isFloat } from "../tensor/dtype.ts";
import { roundToEven } from "../tensor/half.ts";
import { addDims, type Dim, divideDims, isFixed, multiplyDims, subtractDims } from "../tensor/size.ts";
import { dtypeOf, tensorType } from "../tensor/type.ts";
import { broadcastShapes } from "./broadcasting.ts";
import { scaledInBulk } from "./bulk/weights.ts";
import { complex, isRealConstant, partByPart, partsOf, real } from "./complex.ts";
import {
  asTerms,
  type Binary,
  binary,
  derivedUnary,
  type Operand,
  type Unary,
  unary,
  unlessNeutral,
} from "./elementwise.ts";
import { inPlace } from "./float-loops.ts";
import { apply, type Primitive, type Term } from "./primitive.ts";

export const add: Binary = binary("add", {
  onComplex: (operands) => partByPart(operands, ([x, y]) => add(x, y)),
  real: (x, y) => x + y,
  floats: inPlace.add,
  integer: (x, y) => x + y,
  symbolic: addDims,
  shortcut: ([x, y], _, result) => unlessNeutral(x, y, 0, result) ?? unlessNeutral(y, x, 0, result),
});

export const sub: Binary = binary("sub", {
  onComplex: (operands) => partByPart(operands, ([x, y]) => sub(x, y)),
  real: (x, y) => x - y,
  floats: inPlace.sub,
  integer: (x, y) => x - y,
  symbolic: subtractDims,
  shortcut: ([x, y], _, result) => unlessNeutral(x, y, 0, result),
});

/** Extends a product that is linear in each of two real tensors to complex ones. */
export function complexProduct(x: Term, y: Term, times: (x: Term, y: Term) => Term): Term {
  if (isRealConstant(y)) return partByPart([x], ([part]) => times(part, real(y)));
  if (isRealConstant(x)) return partByPart([y], ([part]) => times(real(x), part));
  const [[a, b], [c, d]] = [partsOf(x), partsOf(y)];
  return complex(sub(times(a, c), times(b, d)), add(times(a, d), times(b, c)));
}

export const mul: Binary = binary("mul", {
  onComplex: ([x, y]) => complexProduct(x, y, mul),
  real: (x, y) => x * y,
  floats: inPlace.mul,
  integer: (x, y) => x * y,
  symbolic: multiplyDims,
  shortcut: ([x, y], _, result) =>
    unlessNeutral(x, y, 1, result) ??
    unlessNeutral(y, x, 1, result) ??
    (x instanceof Constant && y instanceof Constant ? (scaledInBulk(x, y) ?? scaledInBulk(y, x)) : undefined),
});

function rejectZeroDivisor([, divisor]: readonly Constant[]): void {
  if (!isFloat(divisor.dtype) && divisor.bigints().includes(0n)) invalid("it divides an integer by zero");
}

/** The remainder with the divisor's sign. A divisor of zero is rejected elsewhere, so any answer will do. */
function flooredRemainder(x: bigint, y: bigint): bigint {
  return y === 0n ? 0n : ((x % y) + y) % y;
}

function complexQuotient([x, y]: readonly Term[]): Term {
  if (isRealConstant(y)) return partByPart([x], ([part]) => div(part, real(y)));
  const [re, im] = partsOf(y);
  // Scaled to about 1, the divisor's parts can be squared.
  const scale = max(abs(re), abs(im));
  const [c, d] = [div(re, scale), div(im, scale)];
  const divisor = add(mul(c, re), mul(d, im));
  return partByPart([mul(x, complex(c, neg(d)))], ([part]) => div(part, divisor));
}

/** Integers round toward zero. */
export const div: Binary = binary("div", {
  onComplex: complexQuotient,
  real: (x, y) => x / y,
  integer: (x, y) => (y === 0n ? 0n : x / y),
  shortcut: ([x, y], _, result) => unlessNeutral(x, y, 1, result),
  check: rejectZeroDivisor,
});

export const floorDiv = binary("floor division", {
  real: (x, y) => Math.floor(Math.fround(x / y)),
  integer: (x, y) => (y === 0n ? 0n : (x - flooredRemainder(x, y)) / y),
  symbolic: divideDims,
  check: rejectZeroDivisor,
});

export const floorMod = binary("floor remainder", {
  real(x, y) {
    const truncated = x % y;
    return truncated !== 0 && truncated < 0 !== y < 0 ? truncated + y : truncated;
  },
  integer: flooredRemainder,
  check: rejectZeroDivisor,
});

export const pow = binary("pow", {
  // JavaScript alone takes 1 ** NaN and (±1) ** Infinity for NaN.
  real: (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y),
  integer(x, y) {
    let power = 1n;
    for (let bit = 63n; bit >= 0n; bit--)
      power = BigInt.asIntN(64, power * power * ((y >> bit) & 1n ? x : 1n));
    return power;
  },
  shortcut: ([x, y], _, result) => unlessNeutral(x, y, 1, result),
});

const eitherIfEqual = (x: Dim, y: Dim): Dim | undefined => (x === y ? x : undefined);

export const max = binary("max", {
  real: Math.max,
  floats: inPlace.max,
  integer: (x, y) => (x > y ? x : y),
  symbolic: eitherIfEqual,
});
export const min = binary("min", {
  real: Math.min,
  floats: inPlace.min,
  integer: (x, y) => (x < y ? x : y),
  symbolic: eitherIfEqual,
});

export const neg: Unary = unary("neg", {
  onComplex: (operands) => partByPart(operands, ([x]) => neg(x)),
  real: (x) => -x,
  integer: (x) => -x,
  symbolic: (x) => multiplyDims(x, -1),
});
export const abs = unary("abs", { real: Math.abs, integer: (x) => (x < 0n ? -x : x) });
export const sign = unary("sign", { real: Math.sign, integer: (x) => BigInt(x > 0n) - BigInt(x < 0n) });
export const floor = unary("floor", { real: Math.floor });
export const ceil = unary("ceil", { real: Math.ceil });
/** Ties go to the even neighbour. */
export const round = unary("round", { real: roundToEven });
export const sqrt = unary("sqrt", { real: Math.sqrt });
export const rsqrt = unary("rsqrt", { real: (x) => 1 / Math.sqrt(x), floats: inPlace.rsqrt });
export const square = derivedUnary("square", (x) => mul(x, x));

export const SquaredDifference: Primitive = {
  name: "squared difference",
  infer: ([x, y]) => tensorType(dtypeOf(x), broadcastShapes(x.shape, y.shape)),
  define: ([x, y]) => square(sub(x, y)),
  onComplex([x, y]) {
    const difference = sub(x, y);
    const [re, im] = partsOf(difference);
    return mul(difference, complex(re, neg(im)));
  },
};

export function squaredDifference(x: Operand, y: Operand): Term {
  return apply(SquaredDifference, asTerms(x, y), undefined);
}

function comparison(name: string, test: <T>(x: T, y: T) => boolean, takesText = false): Binary {
  return binary(name, {
    real: test,
    integer: test,
    text: takesText ? test : undefined,
    compares: true,
    symbolic(x, y) {
      const difference = subtractDims(x, y);
      return isFixed(difference) ? Number(test(difference, 0)) : undefined;
    },
  });
}

export const equal = comparison("equal", (x, y) => x === y, true);
export const notEqual = comparison("not equal", (x, y) => x !== y, true);
export const less = comparison("less", (x, y) => x < y);
export const lessEqual = comparison("less or equal", (x, y) => x <= y);
export const greater = comparison("greater", (x, y) => x > y);
export const greaterEqual = comparison("greater or equal", (x, y) => x >= y);

export const and = binary("logical and", {
  integer: (x, y) => x !== 0n && y !== 0n,
  symbolic: (x, y) => (x === 0 || y === 0 ? 0 : undefined),
  shortcut: ([x, y], _, result) => unlessNeutral(x, y, 1, result) ?? unlessNeutral(y, x, 1, result),
});

export const or = binary("logical or", {
  integer: (x, y) => x !== 0n || y !== 0n,
  symbolic: (x, y) => (x === 1 || y === 1 ? 1 : undefined),
  shortcut: ([x, y], _, result) => unlessNeutral(x, y, 0, result) ?? unlessNeutral(y, x, 0, result),
});

export const not = unary("logical not", { integer: (x) => x === 0n });

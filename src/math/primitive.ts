/**
 * Primitives, and how a call to one is carried out.
 *
 * An op's `compute` calls primitives on terms. If every term is a constant, so is the result: that is folding
 * and interpreting. Otherwise the call goes to the domain of the other terms, which infers a type, counts the
 * cost or builds an op.
 */

import { invalid } from "../support/errors.ts";
import { limits } from "../support/limits.ts";
import { product } from "../support/lists.ts";
import { Constant, smallBytes } from "../tensor/constant.ts";
import type { Data } from "../tensor/data.ts";
import type { DType } from "../tensor/dtype.ts";
import { type Dim, formatShape, isFixed, isStatic, Open } from "../tensor/size.ts";
import { dtypeOf, knownLimit, type TensorType } from "../tensor/type.ts";

/** A tensor whose elements are not at hand. */
export interface Traced {
  readonly type: TensorType;
  readonly domain: Domain;
}

export type Term = Constant | Traced;

export interface Domain {
  /** Carries out a call, whose result is already known to have the type `result`. */
  apply<P>(primitive: Primitive<P>, operands: readonly Term[], parameters: P, result: TensorType): Term;
}

export interface StaticType {
  readonly dtype: DType;
  readonly shape: readonly number[];
}

/** A tensor function with one result. It has a `kernel`, a `define`, or both. `P` is plain JSON. */
export interface Primitive<P = void> {
  readonly name: string;
  /** The shape rule. It throws `InvalidOperation` if the operands cannot go together. */
  infer(operands: readonly TensorType[], parameters: P): TensorType;
  /** The shape of the result on constants, for a primitive whose sizes depend on its operands' elements. */
  measure?(operands: readonly Constant[], parameters: P): readonly number[];
  /** Computes the elements. */
  kernel?(operands: readonly Constant[], parameters: P, result: StaticType): Data;
  /** The meaning in simpler primitives, used to evaluate if there is no kernel, and to lower if there is no builtin. */
  define?(operands: readonly Term[], parameters: P, result: TensorType): Term;
  /** The meaning on complex operands, in real arithmetic on their parts. */
  onComplex?(operands: readonly Term[], parameters: P): Term;
  /** An answer that takes no work, such as the operand itself when the call changes nothing. */
  shortcut?(operands: readonly Term[], parameters: P, result: TensorType): Term | undefined;
  /** Rejects constants that the kernel would fail on, now, while the op is still there to blame. */
  check?(operands: readonly Constant[], parameters: P): void;
  /** Arithmetic operations per element of the result. The default is that of `define`, or else 1. */
  cost?(operands: readonly TensorType[], parameters: P): Dim;
  /** Set if elements are only moved: from the first operand, or from all. Partly known integers then move too. */
  readonly moves?: "first" | "all";
  /** Set if the result is the first operand's elements in the same order, in another shape. */
  readonly reshapes?: true;
}

export function apply<P>(primitive: Primitive<P>, operands: readonly Term[], parameters: P): Term {
  const types: TensorType[] = [];
  let traced: Traced | undefined;
  for (let index = 0; index < operands.length; index++) {
    const operand = operands[index];
    const { type } = operand;
    if (primitive.onComplex && holdsComplex(type)) return primitive.onComplex(operands, parameters);
    if (!(operand instanceof Constant)) traced ??= operand;
    types.push(type);
  }
  let result = primitive.infer(types, parameters);
  const shortcut = primitive.shortcut?.(operands, parameters, result);
  if (shortcut !== undefined) return shortcut;
  if (traced === undefined) return evaluate(primitive, operands as readonly Constant[], parameters, result);
  if (primitive.moves) result = withMovedElements(primitive, types, parameters, result);
  return knownConstant(result) ?? traced.domain.apply(primitive, operands, parameters, result);
}

export function holdsComplex({ element }: TensorType): boolean {
  return element === "c64" || element === "c128";
}

export function isTraced(term: Term): term is Traced {
  return !(term instanceof Constant);
}

/** The domain of shape inference: a call gives its type and nothing else. */
const types: Domain = { apply: (_primitive, _operands, _parameters, result) => abstract(result) };

/** A term of which only the type is known. */
export function abstract(type: TensorType): Traced {
  return { type, domain: types };
}

/** A primitive that is defined by others. It has a name so that a target with an operator for it can use that. */
export function derived<P = void>(
  name: string,
  define: (operands: readonly Term[], parameters: P) => Term,
): Primitive<P> {
  return { name, define, infer: (operands, parameters) => define(operands.map(abstract), parameters).type };
}

/** The constant that a type describes completely, if it does. */
export function knownConstant(type: TensorType): Constant | undefined {
  const { known, shape } = type;
  return isStatic(known) && isStatic(shape) ? Constant.of(dtypeOf(type), shape, known) : undefined;
}

/** Whether `known` follows the elements of a tensor of this type. */
export function canBeKnown({ element, shape }: TensorType): boolean {
  const isIndex = element === "i32" || element === "i64" || element === "i1";
  return isIndex && isStatic(shape) && product(shape) <= knownLimit;
}

/** The elements of a tensor that `canBeKnown`, with a new symbol for each that is not. */
export function elementsOf(type: TensorType): readonly Dim[] {
  return type.known ?? Array.from({ length: product(type.shape as number[]) }, () => Open.integer());
}

function evaluate<P>(
  primitive: Primitive<P>,
  operands: readonly Constant[],
  parameters: P,
  type: TensorType,
): Term {
  if (primitive.kernel === undefined) return primitive.define!(operands, parameters, type);
  const shape = primitive.measure?.(operands, parameters) ?? type.shape;
  if (!isStatic(shape)) throw new Error(`${primitive.name} left a size open on constant operands`);
  primitive.check?.(operands, parameters);
  const result = { dtype: dtypeOf(type), shape };
  const defer = (): Constant =>
    Constant.deferred(result.dtype, result.shape, {
      read() {
        if (product(shape) > limits.foldedElements) {
          invalid(`a constant of shape ${formatShape(shape)} is over the limit for one that is computed`);
        }
        return primitive.kernel!(operands, parameters, result);
      },
      work: operands.reduce((work, operand) => work + operand.work, 1),
    });
  const large = operands.find((operand) => operand.byteLength > smallBytes);
  if (large === undefined) return defer();
  const inputs = operands.map(({ key, shape }) => [key, shape]);
  return large.derive(JSON.stringify([primitive.name, parameters, inputs]), defer);
}

/** Runs a moving primitive's kernel on the positions of symbols, to see where each ends up. */
function withMovedElements<P>(
  primitive: Primitive<P>,
  operands: readonly TensorType[],
  parameters: P,
  result: TensorType,
): TensorType {
  if (!canBeKnown(result) || !operands.every(canBeKnown)) return result;
  const pool: Dim[] = [];
  const stand: Constant[] = [];
  for (const [index, type] of operands.entries()) {
    const isMoved = index === 0 || primitive.moves === "all";
    const positions = isMoved ? elementsOf(type).map((element) => pool.push(element) - 1) : undefined;
    const operand = positions ? Constant.of("i32", type.shape as number[], positions) : knownConstant(type);
    if (operand === undefined) return result;
    stand.push(operand);
  }
  const moved = apply(primitive, stand, parameters).type.known!;
  return { ...result, known: moved.map((position) => (isFixed(position) ? pool[position] : position)) };
}

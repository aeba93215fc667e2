/** Shape inference and folding of one op, which are the same thing: running `compute` on what is known. */

import { abstract, type Term } from "../math/primitive.ts";
import { diagnosed, Unsupported } from "../support/errors.ts";
import { printable } from "../support/text.ts";
import { Constant } from "../tensor/constant.ts";
import {
  detached,
  isQuantized,
  isUnknown,
  noneType,
  realType,
  refine,
  type TensorType,
  tensorType,
  unknownType,
} from "../tensor/type.ts";
import type { Attributes } from "./attribute.ts";
import { constantOf } from "./core-ops.ts";
import type { RegionTyper } from "./definition.ts";
import { describeLocation, type Location } from "./location.ts";
import { type Block, type Operation, Value } from "./operation.ts";
import type { OpRecord } from "./record.ts";

/** What is known of a tensor: its elements, the value that it is, or only its type. */
export type Fact = Constant | Value | TensorType;

/** A fold may make a constant this large out of small ones. Past it, the model computes the tensor instead. */
const mostGrowthBytes = 4 << 20;

export function typeOf(fact: Fact): TensorType {
  return fact instanceof Constant || fact instanceof Value ? fact.type : fact;
}

/** What `compute` returns, as a list. */
export function resultList(computed: Term | readonly Term[]): readonly Term[] {
  return Array.isArray(computed) ? computed : [computed as Term];
}

/** How a message names an op. */
export function describeOp({ record, location }: { record: OpRecord; location: Location }): string {
  return `${describeLocation(location)} (${printable(record.name)})`;
}

/**
 * What is known of each result: a constant if it folds, an operand if the op only passes that on, or else a type.
 * Undefined if nothing can be said yet. Throws `InvalidOperation` if the op can never run.
 */
export function analyze(
  record: OpRecord,
  operands: readonly Fact[],
  attributes: Attributes,
  regions: readonly RegionTyper[] = [],
): readonly Fact[] | undefined {
  const { definition } = record;
  const facts = operands.map(withConstant);
  const types = facts.map(typeOf);
  const isAnyUnknown = types.some(isUnknown);
  try {
    if (definition.infer) {
      if (regions.length === 0 && isAnyUnknown) return undefined;
      const given = types.map((type) => (type === noneType ? undefined : type));
      return definition.infer(record.byName(given), attributes, regions);
    }
    if (!definition.compute || isAnyUnknown) return undefined;
    return types.some(holdsQuantized)
      ? inferQuantized(record, types, attributes)
      : trace(record, facts, attributes);
  } catch (error) {
    if (error instanceof Unsupported) return undefined;
    throw error;
  }
}

function withConstant(fact: Fact): Fact {
  return fact instanceof Value ? (constantOf(fact) ?? fact) : fact;
}

function holdsQuantized({ element }: TensorType): boolean {
  return isQuantized(element);
}

function termOf(fact: Fact): Term | undefined {
  if (fact instanceof Constant) return fact;
  const type = typeOf(fact);
  return type === noneType ? undefined : abstract(type);
}

function trace(record: OpRecord, facts: readonly Fact[], attributes: Attributes): Fact[] {
  const terms = facts.map(termOf);
  return resultList(record.definition.compute!(record.byName(terms), attributes)).map((term) => {
    if (term instanceof Constant) return growsTooMuch(term, facts) ? term.type : term;
    return facts[terms.indexOf(term)] ?? term.type;
  });
}

function growsTooMuch(result: Constant, operands: readonly Fact[]): boolean {
  if (result.byteLength <= mostGrowthBytes || operands.length === 0) return false;
  const given = operands.reduce((count, fact) => count + (fact instanceof Constant ? fact.count : 0), 0);
  return result.count > 2 * given;
}

/** `compute` is over real numbers, so of a quantized op it tells only the shapes, and the kind of element. */
function inferQuantized(record: OpRecord, types: readonly TensorType[], attributes: Attributes): Fact[] {
  return trace(record, types.map(realType), attributes).map(typeOf);
}

/** A result's type with an inferred one added. A quantized element stays, as inference sees only real numbers. */
export function refineResult(declared: TensorType, inferred: TensorType): TensorType | undefined {
  const { element } = declared;
  const keepsElement = isQuantized(element) && inferred.element === element.expressed;
  return refine(declared, keepsElement ? tensorType(element, inferred.shape) : inferred);
}

/** The outcome of `analyzeOp`. */
export interface Analysis {
  readonly results: readonly Fact[] | undefined;
  /** For each region, the types of its arguments, where the op's record tells them. */
  readonly regionArguments: readonly (readonly TensorType[] | undefined)[];
}

/** Analyzes an op in place, changing nothing. `factOf` overrides what the IR says about values. */
export function analyzeOp(op: Operation, factOf: (value: Value) => Fact = (value) => value): Analysis {
  const regionArguments: (readonly TensorType[] | undefined)[] = [];
  const typers = op.regions.map((region, index): RegionTyper => (types) => {
    regionArguments[index] = types;
    return inferRegion(region, types, factOf);
  });
  try {
    return { results: analyze(op.record, op.operands.map(factOf), op.attributes, typers), regionArguments };
  } catch (error) {
    throw diagnosed(error, { node: describeOp(op) });
  }
}

/** What a region would give back for such arguments. The guess may be too hopeful, so the IR is left alone. */
export function inferRegion(
  region: Block,
  types: readonly TensorType[],
  outer: (value: Value) => Fact = (value) => value,
): TensorType[] {
  const facts = new Map<Value, Fact>(
    region.arguments.map((value, index) => [value, types[index] ?? unknownType]),
  );
  const factOf = (value: Value): Fact => facts.get(value) ?? outer(value);
  for (let op = region.first; op; op = op.next) {
    const { results } = analyzeOp(op, factOf);
    for (const result of op.results) {
      const fact = results?.[result.index] ?? unknownType;
      const isType = !(fact instanceof Constant || fact instanceof Value);
      facts.set(result, isType ? (refineResult(detached(result.type), fact) ?? fact) : fact);
    }
  }
  return region.yielded.map((value) => typeOf(factOf(value)));
}

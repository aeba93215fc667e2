import * as tf from "../dialects/tf/index.ts";
import type { Module } from "../ir/module.ts";
import type { Value } from "../ir/operation.ts";
import { type Dim, isFixed, isStatic, type Open } from "../tensor/size.ts";

export type SizeTest = (dim: Dim) => boolean;

/** Tells the sizes that ordinary inputs can make 0: what a mask or a slice keeps, and what a loop grows from nothing. */
export function emptiness(module: Module): SizeTest {
  /** The first value that has a size decides for it. */
  const verdicts = new Map<Open, boolean>();
  const decide = ({ type }: Value, verdict: boolean): void => {
    for (const dim of type.shape ?? []) {
      if (!isFixed(dim) && !verdicts.has(dim.root)) verdicts.set(dim.root, verdict);
    }
  };
  const mayBeZero: SizeTest = (dim) => !isFixed(dim) && dim.offset <= 0 && verdicts.get(dim.root) === true;
  const mayBeEmpty = ({ type }: Value): boolean =>
    type.shape?.some((dim) => dim === 0 || mayBeZero(dim)) ?? false;

  for (const { record, operands, results, regions } of module.body.walk()) {
    if (regions.length === 0 && results.every(({ type }) => isStatic(type.shape))) continue;
    // A window does not slide over an empty image in the first place.
    const inherits = record.traits.window === undefined && operands.some(mayBeEmpty);
    for (const value of [...results, ...regions.flatMap((region) => region.arguments)]) {
      const isCarried = record === tf.WhileRegion;
      decide(
        value,
        isCarried ? mayBeEmpty(operands[value.index]) : inherits || record.traits.mayGiveNothing === true,
      );
    }
  }
  return mayBeZero;
}

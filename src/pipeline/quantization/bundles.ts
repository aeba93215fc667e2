/** Joins watched tensors into few outputs, as LiteRT's time for a run grows with the square of their number. */

import * as tfl from "../../dialects/tfl/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { Block, Value } from "../../ir/operation.ts";
import type { Probe } from "../../math/statistics/measures.ts";
import type { Watch } from "../../runtime/steps.ts";
import { product } from "../../support/lists.ts";
import { Constant } from "../../tensor/constant.ts";

/** A value of a program, at fixed sizes, and what is wanted of it. */
export interface Watched {
  readonly value: Value;
  readonly probes: readonly Probe[];
  /** Where it is kept, if it is needed later. */
  readonly register: number | undefined;
}

export interface Output {
  readonly value: Value;
  readonly watch: Watch;
}

const bundleLength = 20;

/** For each output that a program has, one more takes about as long as copying this many elements. */
const elementsPerOutput = 250;

const shapeOf = (value: Value): readonly number[] => value.type.shape as number[];

/** `watched` is in the order of its ops. */
export function bundled(watched: readonly Watched[], block: Block): Output[] {
  const isSmall = ({ value, register }: Watched): boolean =>
    register === undefined &&
    value.type.element === "f32" &&
    product(shapeOf(value)) <= elementsPerOutput * watched.length;
  const small = watched.filter(isSmall);
  const outputs = watched.filter((each) => !isSmall(each)).map((each) => outputOf([each], block));
  for (let first = 0; first < small.length; first += bundleLength)
    outputs.push(outputOf(small.slice(first, first + bundleLength), block));
  return outputs;
}

function outputOf(members: readonly Watched[], block: Block): Output {
  const parts = members.map(({ value, probes }) => ({ shape: shapeOf(value), probes }));
  const watch = { parts, register: members[0].register };
  if (members.length === 1) return { value: members[0].value, watch };
  // Joining them early lets the runtime use their memory again.
  const [b, { next }] = [new Builder(block), members.at(-1)!.value.producer!];
  if (next) b.moveBefore(next);
  const shape = Constant.vector("i32", [-1]);
  const values = members.map(({ value: input }) => b.op(tfl.Reshape, { input, shape }));
  return { value: b.value(b.op(tfl.Concatenation, { values }, { axis: 0 })), watch };
}

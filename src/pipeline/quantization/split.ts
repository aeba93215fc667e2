/**
 * Splits a signature, at the sizes of one call, in two. What has fixed sizes and no state goes to LiteRT. The rest,
 * such as branches and whatever follows them, is for the interpreter.
 */

import { isOperandOnly } from "../../formats/tflite/tensors.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { Program } from "../../runtime/lanes.ts";
import { Constant } from "../../tensor/constant.ts";
import { tensorType } from "../../tensor/type.ts";
import type { Probes } from "../../transforms/quantize/probes.ts";
import { crossesToLiteRt } from "./resizing.ts";
import { Staging } from "./staging.ts";

export interface Split {
  /** Undefined if there is nothing for LiteRT to do. */
  readonly program?: Program;
  /** The positions of the call's inputs that the program takes. */
  readonly taken: readonly number[];
  /** The entry's values that the program returns. */
  readonly returned: readonly Value[];
  /** The values that the rest needs and that, at these sizes, are known ahead of any run. */
  readonly known: ReadonlyMap<Value, Constant>;
  readonly rest: readonly Operation[];
}

/** All in the interpreter. */
export function unsplit({ regions: [body] }: Operation): Split {
  return { taken: [], returned: [], known: new Map(), rest: body.operations().slice(0, -1) };
}

export function split(
  entry: Operation,
  shapes: readonly (readonly number[])[],
  probes: Probes,
  wanted: ReadonlySet<Value>,
): Split {
  const [body] = entry.regions;
  const ops = body.operations().slice(0, -1);
  const types = body.arguments.map(({ type, index }) => tensorType(type.element, shapes[index]));
  const taken = [...types.keys()].filter((index) => crossesToLiteRt(types[index]));
  const staging = new Staging(probes, wanted);
  for (const index of taken) staging.addInput(body.arguments[index], types[index]);
  const { steps, rest } = staging.stage(ops);
  const module = staging.finish();
  if (module.functions().length === 0) return unsplit(entry);

  const known = new Map<Value, Constant>();
  const returned = new Map<Value, number>();
  for (const op of ops.filter((each) => !rest.has(each))) {
    for (const value of op.results) {
      if (!wanted.has(value) && !value.uses.some(({ user }) => rest.has(user))) continue;
      const place = staging.placeOf(value);
      if (place instanceof Constant) known.set(value, place);
      else if (isOperandOnly(op)) rest.add(op);
      else returned.set(value, place!.index);
    }
  }
  return {
    program: { module, script: { steps, returned: [...returned.values()] } },
    taken,
    returned: [...returned.keys()],
    known,
    rest: ops.filter((op) => rest.has(op)),
  };
}

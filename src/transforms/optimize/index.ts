/** The optimizer: every rule on builtins, and the merging of common ops, until neither finds more. */

import type { Operation } from "../../ir/operation.ts";
import { toBuiltins } from "../../lowerings/primitives/index.ts";
import { applyRules } from "../../rewrite/driver.ts";
import { touchesQuantized } from "../../rewrite/match.ts";
import type { Pass } from "../../rewrite/pass.ts";
import type { Rule } from "../../rewrite/rule.ts";
import { mergeCommonOps } from "../common-subexpressions.ts";
import { canonicalRules } from "../canonicalize.ts";
import { arithmeticRules } from "./arithmetic.ts";
import { centreFirst } from "./centring.ts";
import { clampRules } from "./clamps.ts";
import { gateRules } from "./gates.ts";
import { recogniseL2Norm } from "./l2-norm.ts";
import { recogniseL2Pool } from "./l2-pool.ts";
import { linearRules, scaleAfter } from "./linear.ts";
import { momentRules } from "./moments.ts";
import { rectifierRules } from "./rectifiers.ts";
import { redundancyRules } from "./redundant.ts";
import { reshapeRules } from "./reshapes.ts";
import { sequenceRules } from "./sequences.ts";
import { SharedWeights } from "./shared-weights.ts";
import { softmaxRules } from "./softmax.ts";
import { strideEarly } from "./strides.ts";
import { transposeRules } from "./transposes.ts";
import { windowRules } from "./windows.ts";

/** Where several rules match an op, the earliest wins, so whole patterns come before their pieces. */
function optimizationRules(shared: SharedWeights): readonly Rule[] {
  return [
    ...redundancyRules,
    ...gateRules,
    ...rectifierRules,
    recogniseL2Norm,
    recogniseL2Pool,
    ...softmaxRules,
    ...momentRules,
    centreFirst,
    ...windowRules,
    ...linearRules(shared),
    ...clampRules,
    strideEarly,
    ...arithmeticRules,
    ...sequenceRules,
    ...reshapeRules,
    ...transposeRules,
    ...canonicalRules,
  ];
}

/** Rules reason about real numbers. A quantized op also rounds and saturates, by scales that belong to its tensors. */
function admits(op: Operation): boolean {
  return !touchesQuantized(op);
}

/** Each further round can only gain less, and a bound keeps the pass linear. */
const mostRounds = 4;

export const optimize: Pass = {
  name: "optimize",
  run(module, context) {
    mergeCommonOps(module);
    for (let round = 0; round < mostRounds; round++) {
      const shared = new SharedWeights(module, scaleAfter);
      const fired = applyRules(module.body, optimizationRules(shared), {
        ...context,
        lowerings: toBuiltins,
        admits,
      });
      // The users of a shared weight may have come to agree on a scale.
      if (!mergeCommonOps(module) && (shared.isEmpty || !fired)) break;
    }
  },
};

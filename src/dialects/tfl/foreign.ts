/** Builtins that no lowering makes, and that come in with the files of other converters. */

import * as m from "../../math/index.ts";
import { unsupported } from "../../support/errors.ts";
import { dialect } from "./dialect.ts";

export const ZerosLike = dialect.op("zeros_like", {
  operands: ["input"],
  compute: ({ input }) => m.fullLike(input),
  builtin: { name: "ZEROS_LIKE", code: 93, since: "1.12", types: ["f32", "i32", "i64"] },
});

/** Its condition is a scalar, has the operands' shape, or picks whole rows, which is not described here. */
export const Select = dialect.op("select", {
  operands: ["condition", "x", "y"],
  compute({ condition, x, y }) {
    const rank = condition.type.shape?.length;
    if (rank !== 0 && rank !== x.type.shape?.length) unsupported("its condition picks whole rows");
    return m.select(condition, x, y);
  },
  builtin: {
    name: "SELECT",
    code: 64,
    since: "1.14",
    types: ["f32", "i1", "i16", "i32", "i64"],
    typedOperand: 1,
    maxRank: 4,
  },
});

export const EmbeddingLookup = dialect.op("embedding_lookup", {
  operands: ["lookup", "value"],
  compute: ({ lookup, value }) => m.gather(value, lookup, 0),
  builtin: {
    name: "EMBEDDING_LOOKUP",
    sizes: "early",
    code: 7,
    since: "1.13",
    types: ["f32"],
    typedOperand: 1,
  },
});

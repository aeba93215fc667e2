/** Builtins that build a larger tensor out of smaller ones. */

import * as attr from "../../ir/attribute-specs.ts";
import * as m from "../../math/index.ts";
import { delegatedRank, dialect, integerVersions, moved, rankAbove, takes, version } from "./dialect.ts";

export const Concatenation = dialect.op("concatenation", {
  operands: ["...values"],
  attributes: { axis: attr.int32(0) },
  traits: moved,
  compute: ({ values }, { axis }) => m.concat(values, axis),
  builtin: {
    name: "CONCATENATION",
    sizes: "early",
    code: 2,
    since: "1.5",
    options: [10, "axis"],
    versions: [version(4, "2.14", takes("ui32")), ...integerVersions("1.14", "2.3")],
    types: ["f32", "i1", "i8", "i16", "i32", "i64", "ui8", "ui32"],
    maxRank: delegatedRank,
    axes: { along: "axis" },
  },
});

export const Pack = dialect.op("pack", {
  operands: ["...values"],
  attributes: { values_count: attr.int32(0), axis: attr.int32(0) },
  traits: moved,
  compute: ({ values }, { axis }) => m.stack(values, axis),
  builtin: {
    name: "PACK",
    sizes: "early",
    code: 83,
    since: "1.11",
    options: [59, "values_count", "axis"],
    versions: [version(4, "2.13", takes("ui32")), ...integerVersions("1.14", "2.3")],
    types: ["f32", "i8", "i16", "i32", "i64", "ui8", "ui32"],
  },
});

const padKernel = {
  versions: [version(4, "2.6", rankAbove(4)), ...integerVersions("1.14", "2.4")],
  types: ["f32", "i8", "i16", "i32", "i64", "ui8"],
  maxRank: 5,
  axes: { neutral: { padding: 0 } },
} as const;

export const Pad = dialect.op("pad", {
  operands: ["input", "padding"],
  traits: moved,
  compute: ({ input, padding }) => m.pad(input, padding),
  builtin: { name: "PAD", code: 34, since: "1.5", ...padKernel },
});

export const PadV2 = dialect.op("padv2", {
  operands: ["input", "padding", "constant_values"],
  traits: moved,
  compute: ({ input, padding, constant_values }) => m.pad(input, padding, constant_values),
  builtin: { name: "PADV2", code: 60, since: "1.9", ...padKernel },
});

export const Tile = dialect.op("tile", {
  operands: ["input", "multiples"],
  traits: moved,
  compute: ({ input, multiples }) => m.tile(input, multiples),
  implements: m.Tile,
  builtin: {
    name: "TILE",
    code: 69,
    since: "1.10.1",
    versions: [version(3, "2.8", takes("i8")), version(2, "2.2", takes("string"))],
    types: ["f32", "i1", "i8", "i32", "i64", "ui8", "string"],
  },
});

export const Fill = dialect.op("fill", {
  operands: ["dims", "input"],
  traits: moved,
  compute: ({ dims, input }) => m.broadcast(input, dims),
  builtin: {
    name: "FILL",
    code: 94,
    since: "1.13",
    versions: [
      version(4, "2.12", takes("f16", 1)),
      version(3, "2.5", takes(["i8", "i16"], 1)),
      version(2, "2.3", takes(["i1", "string"], 1)),
    ],
    types: ["f16", "f32", "i1", "i8", "i16", "i32", "i64", "string"],
    typedOperand: 1,
  },
});

export const BroadcastTo = dialect.op("broadcast_to", {
  operands: ["input", "shape"],
  traits: moved,
  compute: ({ input, shape }) => m.broadcast(input, shape),
  builtin: {
    name: "BROADCAST_TO",
    code: 130,
    since: "2.5",
    // No runtime has a version 1.
    versions: [version(3, "2.5", takes(["i8", "i16"])), version(2, "2.5", () => true)],
    types: ["f16", "f32", "f64", "i1", "i8", "i16", "i32", "i64", "ui8", "ui16", "ui32", "ui64", "c64"],
    maxRank: 8,
  },
});

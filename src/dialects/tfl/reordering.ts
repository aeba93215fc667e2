/** Builtins that put elements in another order, which does not depend on their values. */

import * as attr from "../../ir/attribute-specs.ts";
import * as m from "../../math/index.ts";
import { dialect, integerVersions, moved, takes, version } from "./dialect.ts";

export const ReverseV2 = dialect.op("reverse_v2", {
  operands: ["input", "axis"],
  traits: moved,
  compute: ({ input, axis }) => m.reverse(input, axis),
  builtin: {
    name: "REVERSE_V2",
    code: 105,
    since: "1.14",
    versions: [version(3, "2.5", takes("i8")), version(2, "2.2", takes("i1"))],
    types: ["f32", "i1", "i8", "i16", "i32", "i64", "ui8"],
    maxRank: 8,
  },
});

export const ReverseSequence = dialect.op("reverse_sequence", {
  operands: ["input", "seq_lengths"],
  attributes: { seq_dim: attr.int32(0), batch_dim: attr.int32(0) },
  traits: moved,
  compute: ({ input, seq_lengths }, { seq_dim, batch_dim }) =>
    m.reverseSequence(input, seq_lengths, seq_dim, batch_dim),
  builtin: {
    name: "REVERSE_SEQUENCE",
    sizes: "early",
    code: 112,
    since: "1.14",
    options: [87, "seq_dim", "batch_dim"],
    types: ["f32", "i16", "i32", "i64", "ui8"],
  },
});

export const MirrorPad = dialect.op("mirror_pad", {
  operands: ["input", "pad"],
  attributes: { mode: attr.choice(m.mirrorModes, "REFLECT") },
  traits: moved,
  compute: ({ input, pad }, { mode }) => m.mirrorPad(input, pad, mode),
  builtin: {
    name: "MIRROR_PAD",
    code: 100,
    since: "1.13.1",
    options: [77, "mode"],
    versions: integerVersions("2.3", "2.12"),
    types: ["f32", "i8", "i16", "i32", "i64", "ui8"],
  },
});

const blockTypes = ["f32", "i8", "i32", "i64", "ui8"] as const;

export const DepthToSpace = dialect.op("depth_to_space", {
  operands: ["input"],
  attributes: { block_size: attr.int32(0) },
  traits: moved,
  compute: ({ input }, { block_size }) => m.depthToSpace(input, block_size),
  builtin: {
    name: "DEPTH_TO_SPACE",
    code: 5,
    since: "2.1",
    options: [94, "block_size"],
    versions: integerVersions("2.5"),
    types: blockTypes,
  },
});

export const SpaceToDepth = dialect.op("space_to_depth", {
  operands: ["input"],
  attributes: { block_size: attr.int32(0) },
  traits: moved,
  compute: ({ input }, { block_size }) => m.spaceToDepth(input, block_size),
  builtin: {
    name: "SPACE_TO_DEPTH",
    code: 26,
    since: "1.5",
    options: [19, "block_size"],
    versions: integerVersions("1.14"),
    types: blockTypes,
  },
});

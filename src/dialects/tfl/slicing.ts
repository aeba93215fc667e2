/** Builtins that take part of a tensor. */

import * as attr from "../../ir/attribute-specs.ts";
import * as m from "../../math/index.ts";
import { subscriptMasks } from "../common/subscript-masks.ts";
import { delegatedRank, dialect, integerVersions, moved, rankAbove, takes, version } from "./dialect.ts";

const sliceable = ["f32", "i1", "i8", "i16", "i32", "i64", "ui8", "ui32", "string"] as const;

export const Slice = dialect.op("slice", {
  operands: ["input", "begin", "size"],
  traits: { ...moved, mayGiveNothing: true },
  compute: ({ input, begin, size }) => m.slice(input, begin, size),
  builtin: {
    name: "SLICE",
    code: 65,
    since: "1.14",
    versions: [
      version(6, "2.14", takes("ui32")),
      version(5, "2.5", rankAbove(4)),
      version(4, "2.4", takes("i16")),
      version(3, "1.14", takes("string")),
      ...integerVersions("1.14"),
    ],
    types: sliceable,
    maxRank: 5,
    axes: { neutral: { begin: 0, size: -1 } },
  },
});

export const StridedSlice = dialect.op("strided_slice", {
  operands: ["input", "begin", "end", "strides"],
  attributes: subscriptMasks(attr.int32),
  traits: { ...moved, mayGiveNothing: true },
  compute: ({ input, begin, end, strides }, masks) => m.maskedSubscript(input, begin, end, strides, masks),
  builtin: {
    name: "STRIDED_SLICE",
    code: 45,
    since: "1.6",
    options: [32, "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"],
    versions: [
      version(7, "2.14", takes("ui32")),
      {
        version: 6,
        since: "2.6",
        when: ({ ellipsis_mask, new_axis_mask }) => (ellipsis_mask | new_axis_mask) !== 0,
      },
      version(5, "2.5", takes("string")),
      version(4, "2.2", rankAbove(4)),
      version(3, "2.1", takes("i1")),
      ...integerVersions("1.14"),
    ],
    types: sliceable,
    maxRank: 5,
    axes: {
      neutral: { begin: 0, end: 0, strides: 1, begin_mask: 1, end_mask: 1, shrink_axis_mask: 0 },
      drops: "shrink_axis_mask",
    },
  },
});

export const Split = dialect.op("split", {
  operands: ["split_dim", "value"],
  attributes: { num_splits: attr.int32(0) },
  results: ["...outputs"],
  resultCount: ({ num_splits }) => num_splits,
  traits: moved,
  compute: ({ split_dim, value }, { num_splits }) =>
    m.splitEvenly(value, m.integer(split_dim, "axis"), num_splits),
  builtin: {
    name: "SPLIT",
    code: 49,
    since: "1.5",
    options: [35, "num_splits"],
    versions: [
      version(4, "2.3", takes("i16", 1)),
      version(3, "1.14", takes("i32", 1)),
      version(2, "1.14", takes("i8", 1)),
    ],
    types: ["f32", "i8", "i16", "i32", "i64", "ui8"],
    typedOperand: 1,
    maxRank: delegatedRank,
    axes: { along: "split_dim" },
  },
});

export const SplitV = dialect.op("split_v", {
  operands: ["value", "size_splits", "split_dim"],
  attributes: { num_splits: attr.int32(0) },
  results: ["...outputs"],
  resultCount: ({ num_splits }) => num_splits,
  traits: moved,
  compute: ({ value, size_splits, split_dim }) =>
    m.split(value, m.integer(split_dim, "axis"), m.unpackSizes(size_splits)),
  builtin: {
    name: "SPLIT_V",
    code: 102,
    since: "1.13.1",
    options: [79, "num_splits"],
    versions: integerVersions("2.3"),
    types: ["f32", "i8", "i16", "i32", "i64", "ui8"],
  },
});

export const Unpack = dialect.op("unpack", {
  operands: ["input"],
  attributes: { num: attr.int32(0), axis: attr.int32(0) },
  results: ["...outputs"],
  resultCount: ({ num }) => num,
  traits: moved,
  compute: ({ input }, { num, axis }) => m.unstack(input, axis, num),
  builtin: {
    name: "UNPACK",
    sizes: "early",
    code: 88,
    since: "1.11",
    options: [64, "num", "axis"],
    versions: [
      version(4, "2.3", takes("i16")),
      version(3, "2.2", takes("i1")),
      version(2, "1.14", takes(["i8", "ui8"])),
    ],
    types: ["f32", "i1", "i8", "i16", "i32", "ui8"],
  },
});

export const Gather = dialect.op("gather", {
  operands: ["params", "indices"],
  attributes: { axis: attr.int32(0), batch_dims: attr.int32(0) },
  traits: moved,
  compute: ({ params, indices }, { axis, batch_dims }) => m.gather(params, indices, axis, batch_dims),
  builtin: {
    name: "GATHER",
    sizes: "early",
    code: 36,
    since: "1.6",
    options: [23, "axis", "batch_dims"],
    versions: [
      version(6, "2.13", takes("i16", 1)),
      { version: 5, since: "2.5", when: ({ batch_dims }) => batch_dims !== 0 },
      version(4, "2.4", takes("i16")),
      version(3, "1.15", takes("i1")),
      ...integerVersions("1.14"),
    ],
    types: ["f32", "i1", "i8", "i16", "i32", "i64", "ui8", "string"],
    rejects: ({ params }) =>
      params.type.element === "string" && params.type.shape?.length !== 1
        ? "GATHER takes strings only in a vector"
        : undefined,
  },
});

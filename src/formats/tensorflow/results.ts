/** Finds a node's results by the names and numbers that other nodes use for them. */

import type { Value } from "../../ir/operation.ts";
import type { OpRecord } from "../../ir/record.ts";
import { invalid } from "../../support/errors.ts";
import { none } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import type { Endpoint } from "./graph.ts";

/** A run of results that share a name. */
export interface ResultGroup {
  readonly name: string;
  readonly count: number;
}

/** A node that has been imported. */
export interface Results {
  readonly values: readonly Value[];
  /** Where there are fewer than two, names say nothing. */
  readonly groups: readonly ResultGroup[];
}

/** How `total` results divide among a record's slots. Several lists share them equally. */
export function declaredGroups({ results }: OpRecord, total: number): readonly ResultGroup[] {
  if (results.length < 2) return none;
  const lists = results.filter((slot) => slot.arity === "list").length;
  const listLength = (total - (results.length - lists)) / lists;
  return results.map(({ name, arity }) => ({ name, count: arity === "list" ? listLength : 1 }));
}

/** The results of an op that we have no record of, as far as their uses tell. */
export function usedGroups(uses: readonly Endpoint[]): ResultGroup[] {
  const counts = new Map<string, number>();
  for (const { output = "", index } of uses) counts.set(output, Math.max(counts.get(output) ?? 0, index + 1));
  return Array.from(counts, ([name, count]) => ({ name, count }));
}

export function resultAt({ values, groups }: Results, { node, output, index }: Endpoint): Value {
  const position = output === undefined || groups.length < 2 ? index : positionIn(groups, output, index);
  if (position !== undefined && position < values.length) return values[position];
  const name = output === undefined ? index : quote(`${output}:${index}`);
  return invalid(`the node ${quote(node.name)} has no output ${name}`);
}

function positionIn(groups: readonly ResultGroup[], output: string, index: number): number | undefined {
  let start = 0;
  for (const { name, count } of groups) {
    if (name === output) return index < count ? start + index : undefined;
    start += count;
  }
  return undefined;
}

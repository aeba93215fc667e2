/** Which resource the node of a variable or table stands for, and what a part of the graph assigns to each. */

import { ConversionError, diagnosed, invalid } from "../../support/errors.ts";
import { limits } from "../../support/limits.ts";
import { memoized } from "../../support/lists.ts";
import { quote } from "../../support/text.ts";
import { type Endpoint, type Graph, needed, type Node } from "./graph.ts";
import type { Library, LibraryFunction } from "./library.ts";
import { Feeds, type Goal, reach } from "./schedule.ts";
import { AttrValue } from "./schema.ts";

export interface Variable {
  /** The same for all nodes that stand for one resource, and for no others. */
  readonly identity: string;
  readonly name: string;
  readonly node: Node;
}

/** The shared name with which TensorFlow asks for a resource that is not shared. */
export const anonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

export function isVariable({ op }: Node): boolean {
  return op === "VarHandleOp" || op === "VariableV2" || op === "Variable";
}

const tableOps = new Set(
  ["HashTable", "MutableHashTable", "MutableHashTableOfTensors"].flatMap((op) => [op, `${op}V2`]),
);

export function isTable({ op }: Node): boolean {
  return tableOps.has(op);
}

/** Each device has its own resources. The parts of its name that say what is the default anyway are dropped. */
export function plainDevice(device: string): string {
  if (device === "") return device;
  const parts = device.toLowerCase().replace("device:", "").split("/");
  return parts.filter((part) => !/^(job:localhost|(replica|task|cpu)(:[0*])?|)$/.test(part)).join("/");
}

/** `owner` is the function that holds the node. */
export function variableOf(node: Node, owner: LibraryFunction | undefined): Variable {
  const container = node.text("container");
  const sharedName = node.text("shared_name");
  const isShared = sharedName !== "" && sharedName !== anonymous;
  const name = isShared ? sharedName : node.name;
  // An empty name defaults to the node's, under which other nodes of the main graph can share the resource.
  const defaultsToNode = isTable(node)
    ? Boolean(node.attribute("use_node_name_sharing")?.integer(AttrValue.bool))
    : owner === undefined;
  const isPrivate = sharedName === anonymous || (!isShared && !defaultsToNode);
  const scope = isPrivate ? (owner?.name ?? "") : null;
  const identity = JSON.stringify([isTable(node), plainDevice(node.device), container, name, scope]);
  return { identity, name: container === "" ? name : `${container}/${name}`, node };
}

export function noSavedValue({ name, node }: Variable, hint: string): ConversionError {
  return new ConversionError(`the variable ${quote(name)} has no saved value`, {
    node: node.describe(),
    hint,
  });
}

/** The main graph, or one call of a function. */
export interface Frame {
  readonly graph: Graph;
  readonly owner?: LibraryFunction;
  /** What the caller passed for each argument. */
  readonly passed: Feeds<Origin>;
}

/** The node that really makes a value, behind any identities and arguments. */
export interface Origin {
  readonly frame: Frame;
  readonly node: Node;
  readonly index: number;
}

export function originOf(frame: Frame, endpoint: Endpoint): Origin {
  for (let steps = 0; steps <= frame.graph.size; steps++) {
    const passed = frame.passed.get(endpoint);
    if (passed) return passed;
    const node = needed(endpoint.node);
    if (node.op !== "Identity" || node.inputs.length !== 1) return { frame, node, index: endpoint.index };
    endpoint = node.inputs[0];
  }
  return invalid(`the graph has a cycle through ${quote(endpoint.node.name)}`);
}

const assigners = new Set(["AssignVariableOp", "Assign", "LookupTableImportV2", "LookupTableImport"]);

/**
 * The values that are assigned to each variable, by its identity, on the way to a goal and through calls. For a
 * table they are its keys and its values.
 */
export function findAssignments(graph: Graph, library: Library, goal: Goal): Map<string, Origin[]> {
  const assignments = new Map<string, Origin[]>();
  let visits = 0;
  const visitNode = (frame: Frame, node: Node, depth: number): void => {
    if (assigners.has(node.op) && node.inputs.length >= 2) {
      const target = originOf(frame, node.inputs[0]);
      if (!isVariable(target.node) && !isTable(target.node)) return;
      const { identity } = variableOf(target.node, target.frame.owner);
      const origins = memoized(assignments, identity, () => []);
      for (let at = 1; at < node.inputs.length; at++) origins.push(originOf(frame, node.inputs[at]));
      return;
    }
    const callee = library.calleeOf(node);
    if (!callee || callee.parameters.length !== node.inputs.length) return;
    const passed = Feeds.of(callee.parameters, (index) => originOf(frame, node.inputs[index]));
    visit({ graph: callee.graph, owner: callee, passed }, callee.graph.nodes(), depth + 1);
  };
  const visit = (frame: Frame, nodes: readonly Node[], depth: number): void => {
    if (depth > limits.nesting) invalid(`calls nest deeper than the limit of ${limits.nesting}`);
    for (const node of nodes) {
      try {
        if (++visits > limits.operations)
          invalid(`calls run more nodes than the limit of ${limits.operations}`);
        visitNode(frame, node, depth);
      } catch (error) {
        throw diagnosed(error, { node: node.describe() });
      }
    }
  };
  const main = { graph, passed: new Feeds<Origin>() };
  visit(main, reach(graph, main.passed, goal).nodes, 0);
  return assignments;
}

/** Which nodes of a graph run, and in what order. */

import { ConversionError } from "../../support/errors.ts";
import { memoized } from "../../support/lists.ts";
import { quoteAll } from "../../support/text.ts";
import { type Endpoint, type Graph, needed, type Node } from "./graph.ts";

/** The values that come from outside a graph: a function's arguments, or the tensors that are fed. */
export class Feeds<T> {
  /** By a node's position, and then by the index of its result. */
  private readonly values = new Map<number, T[]>();

  /** For a function's arguments. */
  static of<T>(parameters: readonly Node[], valueAt: (index: number) => T): Feeds<T> {
    const feeds = new Feeds<T>();
    parameters.forEach(({ position }, index) => feeds.values.set(position, [valueAt(index)]));
    return feeds;
  }

  set({ node, index }: Endpoint, value: T): void {
    memoized(this.values, node.position, (): T[] => [])[index] = value;
  }

  get({ node, output, index }: Endpoint): T | undefined {
    return output === undefined ? this.values.get(node.position)?.[index] : undefined;
  }

  /** Whether the node is replaced by what is fed, so that nothing need wait for it. */
  replaces(node: Node): boolean {
    return this.values.has(node.position);
  }
}

/** What is wanted of a graph. */
export interface Goal {
  readonly outputs: readonly Endpoint[];
  /** Nodes that are run for their effects. */
  readonly targets: readonly Node[];
}

function unfed(
  feeds: Feeds<unknown>,
  inputs: readonly Endpoint[],
  controls: readonly Node[],
  user?: Node,
): Node[] {
  const nodes: Node[] = [];
  for (let at = 0; at < inputs.length; at++) {
    if (feeds.get(inputs[at]) === undefined) nodes.push(needed(inputs[at].node, user));
  }
  for (let at = 0; at < controls.length; at++) {
    if (!feeds.replaces(controls[at])) nodes.push(needed(controls[at], user));
  }
  return nodes;
}

interface Reached {
  /** In the file's order. */
  readonly nodes: Node[];
  /** By a node's position, those that it needs directly. */
  readonly needs: readonly (readonly Node[])[];
}

/** The nodes that the goal needs. */
export function reach(graph: Graph, feeds: Feeds<unknown>, goal: Goal): Reached {
  const nodes = Array<Node>(graph.size);
  const needs = Array<Node[]>(graph.size);
  const pending = unfed(feeds, goal.outputs, goal.targets);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (nodes[node.position]) continue;
    const direct = unfed(feeds, node.inputs, node.controls, node);
    nodes[node.position] = node;
    needs[node.position] = direct;
    for (let at = 0; at < direct.length; at++) pending.push(direct[at]);
  }
  return { nodes: nodes.filter(Boolean), needs };
}

const dataflowKinds = new Map(
  ["Switch", "_SwitchN", "Merge", "Enter", "Exit", "NextIteration", "LoopCond", "ControlTrigger"].flatMap(
    (kind) => [kind, `Ref${kind}`].map((op) => [op, kind] as const),
  ),
);

/** Which of TensorFlow 1's control-flow ops a node is, be it for references or for values. */
export function dataflowKind(node: Node): string | undefined {
  return dataflowKinds.get(node.op);
}

const open = 1;
const done = 2;

/**
 * The nodes that the goal needs, in the file's order except where one must move ahead of its user. Nothing waits
 * for a `NextIteration`, whose value belongs to a later round of its loop.
 */
export function schedule(graph: Graph, feeds: Feeds<unknown>, goal: Goal): Node[] {
  const { nodes, needs } = reach(graph, feeds, goal);
  const states = new Uint8Array(graph.size);
  const visitedNeeds = new Uint32Array(graph.size);
  const order: Node[] = [];
  const path: Node[] = [];
  const enter = (node: Node): void => {
    if (states[node.position] === open) throw cycleError(path.slice(path.indexOf(node)));
    states[node.position] = open;
    path.push(node);
  };
  nodes.forEach((root) => {
    if (states[root.position] !== done) enter(root);
    while (path.length > 0) {
      const { position } = path[path.length - 1];
      if (visitedNeeds[position] < needs[position].length) {
        const next = needs[position][visitedNeeds[position]++];
        if (states[next.position] !== done && dataflowKind(next) !== "NextIteration") enter(next);
      } else {
        states[position] = done;
        order.push(path.pop()!);
      }
    }
  });
  return order;
}

function cycleError(cycle: readonly Node[]): ConversionError {
  return new ConversionError(`the graph has a cycle through ${quoteAll(cycle.map((node) => node.name))}`, {
    hint: "No node can depend on its own result. Export the model again.",
  });
}

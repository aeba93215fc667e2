/** Which nodes of a graph run, and in what order. */

import { ConversionError } from "../../support/errors.ts";
import { quoteAll } from "../../support/text.ts";
import type { Endpoint, Graph, Node } from "./graph.ts";

/** The values that come from outside a graph: a function's arguments, or the tensors that are fed. */
export class Feeds<T> {
  private readonly byNode = new Map<string, Map<number, T>>();

  set({ node, index }: Endpoint, value: T): void {
    this.byNode.set(node, (this.byNode.get(node) ?? new Map<number, T>()).set(index, value));
  }

  get({ node, output, index }: Endpoint): T | undefined {
    return output === undefined ? this.byNode.get(node)?.get(index) : undefined;
  }

  /** Whether the node is replaced by what is fed, so that nothing need wait for it. */
  replaces(node: string): boolean {
    return this.byNode.has(node);
  }
}

/** What is wanted of a graph. */
export interface Goal {
  readonly outputs: readonly Endpoint[];
  /** Nodes that are run for their effects. */
  readonly targets: readonly string[];
}

function needed(graph: Graph, feeds: Feeds<unknown>, { outputs, targets }: Goal, user?: Node): Node[] {
  const nodes: Node[] = [];
  for (let at = 0; at < outputs.length; at++) {
    if (feeds.get(outputs[at]) === undefined) nodes.push(graph.get(outputs[at].node, user));
  }
  for (let at = 0; at < targets.length; at++) {
    if (!feeds.replaces(targets[at])) nodes.push(graph.get(targets[at], user));
  }
  return nodes;
}

/** The nodes that the goal needs, in the file's order, each with those that it needs directly. */
export function reach(graph: Graph, feeds: Feeds<unknown>, goal: Goal): Map<Node, readonly Node[]> {
  const needs = graph.nodes.map((): Node[] | undefined => undefined);
  const pending = needed(graph, feeds, goal);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (needs[node.position]) continue;
    const direct = needed(graph, feeds, { outputs: node.inputs, targets: node.controls }, node);
    needs[node.position] = direct;
    for (let at = 0; at < direct.length; at++) pending.push(direct[at]);
  }
  const reached = new Map<Node, readonly Node[]>();
  needs.forEach((direct, position) => direct && reached.set(graph.nodes[position], direct));
  return reached;
}

const dataflowOp = /^(?:Ref)?(Switch|_SwitchN|Merge|Enter|Exit|NextIteration|LoopCond|ControlTrigger)$/;

/** Which of TensorFlow 1's control-flow ops a node is, be it for references or for values. */
export function dataflowKind(node: Node): string | undefined {
  return dataflowOp.exec(node.op)?.[1];
}

const open = 1;
const done = 2;

/**
 * The nodes that the goal needs, in the file's order except where one must move ahead of its user. Nothing waits
 * for a `NextIteration`, whose value belongs to a later round of its loop.
 */
export function schedule(graph: Graph, feeds: Feeds<unknown>, goal: Goal): Node[] {
  const reached = reach(graph, feeds, goal);
  const states = new Uint8Array(graph.nodes.length);
  const visitedNeeds = new Uint32Array(graph.nodes.length);
  const order: Node[] = [];
  const path: Node[] = [];
  const enter = (node: Node): void => {
    if (states[node.position] === open) throw cycleError(path.slice(path.indexOf(node)));
    if (states[node.position] === done) return;
    states[node.position] = open;
    path.push(node);
  };
  for (const root of reached.keys()) {
    enter(root);
    while (path.length > 0) {
      const node = path[path.length - 1];
      const next = reached.get(node)!.at(visitedNeeds[node.position]++);
      if (next) {
        if (!next.op.endsWith("NextIteration")) enter(next);
      } else {
        states[node.position] = done;
        order.push(path.pop()!);
      }
    }
  }
  return order;
}

function cycleError(cycle: readonly Node[]): ConversionError {
  return new ConversionError(`the graph has a cycle through ${quoteAll(cycle.map((node) => node.name))}`, {
    hint: "No node can depend on its own result. Export the model again.",
  });
}

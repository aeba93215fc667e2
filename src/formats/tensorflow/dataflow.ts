/** Imports a graph that has TensorFlow 1's control flow, as a `tf_executor.graph`. */

import * as executor from "../../dialects/tf-executor.ts";
import type { Builder } from "../../ir/builder.ts";
import { nodeLocation } from "../../ir/location.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import type { OpRecord } from "../../ir/record.ts";
import { diagnosed, invalid } from "../../support/errors.ts";
import { repeat } from "../../support/lists.ts";
import { plural } from "../../support/text.ts";
import { type TensorType, tensorType, unknownType } from "../../tensor/type.ts";
import type { Endpoint, Node } from "./graph.ts";
import type { References } from "./references.ts";
import { resultAt, type ResultGroup, type Results } from "./results.ts";
import { dataflowKind, type Feeds, type Goal } from "./schedule.ts";
import { AttrValue } from "./schema.ts";

/** What the importer lends. */
export interface Host {
  readonly builder: Builder;
  readonly feeds: Feeds<Value>;
  readonly references: References;
  importNode(node: Node, inputs: readonly Value[]): Results;
  /** That many unknown types, within the limit on a graph's size. */
  resultTypes(count: number): TensorType[];
}

const named = (...names: string[]): ResultGroup[] => names.map((name) => ({ name, count: 1 }));

/** Returns the goal's outputs. `nodes` are in the order of `schedule`. */
export function importDataflow(nodes: readonly Node[], goal: Goal, host: Host): readonly Value[] {
  const { builder } = host;
  const region = builder.region([], executor.Fetch, () => new DataflowImporter(host).import(nodes, goal));
  const types = repeat(unknownType, goal.outputs.length);
  return builder.create(executor.Graph, { types, regions: [region] }).results;
}

class DataflowImporter {
  private readonly host: Host;
  private readonly imported = new Map<Node, Results & { readonly control: Value }>();

  constructor(host: Host) {
    this.host = host;
  }

  /** Returns what is fetched. */
  import(nodes: readonly Node[], { outputs, targets }: Goal): Value[] {
    const isBackEdge = (node: Node): boolean => dataflowKind(node) === "NextIteration";
    const backEdges = nodes.filter(isBackEdge);
    const tokens = backEdges.map((node) => this.at(node, () => this.addSource(node)));
    for (const node of nodes) if (!isBackEdge(node)) this.at(node, () => this.addNode(node));
    backEdges.forEach((node, index) => this.at(node, () => this.addSink(node, tokens[index])));
    return [...outputs.map((output) => this.read(this.valueOf(output), [])), ...this.controlsOf(targets)];
  }

  private at<T>(node: Node, build: () => T): T {
    try {
      this.host.builder.location = nodeLocation(node.name);
      return build();
    } catch (error) {
      throw diagnosed(error, { node: node.describe() });
    }
  }

  private addSource(node: Node): Value {
    const types = [unknownType, executor.tokenType, executor.controlType];
    const [output, token, control] = this.host.builder.create(executor.NextIterationSource, {
      types,
    }).results;
    this.imported.set(node, { values: [output], groups: [], control });
    return token;
  }

  private addSink(node: Node, token: Value): void {
    const operands = [token, ...this.operandsOf(node, 1)];
    this.host.builder.create(executor.NextIterationSink, { operands });
  }

  private addNode(node: Node): void {
    const add = (
      record: OpRecord,
      inputs: number,
      outputs: number,
      attributes = {},
      groups = named(),
    ): void => {
      const operands = this.operandsOf(node, inputs);
      const types = [...this.host.resultTypes(outputs), executor.controlType];
      if (record === executor.Merge) types[1] = tensorType("i32", []);
      const { results } = this.host.builder.create(record, {
        operands,
        attributes: record.withDefaults(attributes),
        types,
      });
      const carriers = results.slice(0, record === executor.Merge ? 1 : -1);
      for (const result of carriers) this.host.references.passOn(operands[0], result);
      this.imported.set(node, { values: results.slice(0, -1), groups, control: results.at(-1)! });
    };
    const kind = dataflowKind(node);
    if (kind === "Switch") add(executor.Switch, 2, 2, {}, named("output_false", "output_true"));
    else if (kind === "Merge")
      add(executor.Merge, node.inputs.length || 1, 2, {}, named("output", "value_index"));
    else if (kind === "Exit") add(executor.Exit, 1, 1);
    else if (kind === "LoopCond") add(executor.LoopCond, 1, 1);
    else if (kind === "ControlTrigger") add(executor.ControlTrigger, 0, 0);
    else if (kind === "Enter") {
      const is_constant = Boolean(node.attribute("is_constant")?.integer(AttrValue.bool));
      add(executor.Enter, 1, 1, { frame_name: node.text("frame_name"), is_constant });
    } else if (kind === "_SwitchN") {
      const num_outs = node.attribute("num_outs")?.integer(AttrValue.integer) || invalid("it has no outputs");
      add(executor.SwitchN, 2, num_outs, { num_outs });
    } else this.addIsland(node);
  }

  private addIsland(node: Node): void {
    const inputs = node.inputs.map((input) => this.valueOf(input));
    let groups: readonly ResultGroup[] = [];
    const { results } = this.island(this.controlsOf(node.controls), () => {
      const inner = this.host.importNode(node, inputs);
      groups = inner.groups;
      return inner.values;
    });
    this.imported.set(node, { values: results.slice(0, -1), groups, control: results.at(-1)! });
  }

  private island(controls: readonly Value[], fill: () => readonly Value[]): Operation {
    const { builder, references } = this.host;
    const region = builder.region([], executor.Yield, fill);
    const types = [...region.yielded.map((value) => value.type), executor.controlType];
    const island = builder.create(executor.Island, { operands: controls, types, regions: [region] });
    region.yielded.forEach((value, index) => references.passOn(value, island.results[index]));
    return island;
  }

  /** The inputs and then the controls. Only the `Ref` forms of the ops carry a reference on unread. */
  private operandsOf(node: Node, count: number): Value[] {
    if (node.inputs.length !== count) {
      invalid(`it has ${plural(node.inputs.length, "operand")}, but takes ${count}`);
    }
    const controls = this.controlsOf(node.controls);
    const inputs = node.inputs.map((input, index) => {
      const isCarried = node.op.startsWith("Ref") && (index === 0 || node.op === "RefMerge");
      return isCarried ? this.valueOf(input) : this.read(this.valueOf(input), controls);
    });
    return [...inputs, ...controls];
  }

  private read(value: Value, controls: readonly Value[]): Value {
    const { builder, references } = this.host;
    return references.has(value)
      ? this.island(controls, () => [references.read(value, builder)]).result
      : value;
  }

  private valueOf(endpoint: Endpoint): Value {
    return this.host.feeds.get(endpoint) ?? resultAt(this.imported.get(endpoint.node)!, endpoint);
  }

  private controlsOf(nodes: readonly Node[]): Value[] {
    return nodes
      .filter((node) => !this.host.feeds.replaces(node))
      .map((node) => this.imported.get(node)!.control);
  }
}
